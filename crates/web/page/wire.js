// The values that messages are made of, in bincode's standard encoding.

const ONE_BYTE_LIMIT = 251;
/** A message that ends early is read as if it went on with this many zeros. */
const MAX_MISSING_BYTES = 64;
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const encoder = new TextEncoder();

export class Reader {
	#bytes;
	#position = 0;

	/** @param {Uint8Array} bytes */
	constructor(bytes) {
		this.#bytes = bytes;
	}

	byte() {
		if (this.#position >= this.#bytes.length + MAX_MISSING_BYTES) {
			throw new Error("a message is cut short");
		}
		return this.#bytes[this.#position++] ?? 0;
	}

	/** @param {number} count */
	bytes(count) {
		return this.#repeat(count, () => this.byte());
	}

	bool() {
		return this.byte() !== 0;
	}

	uint() {
		const first = this.byte();
		if (first < ONE_BYTE_LIMIT) return first;
		const width = 2 << (first - ONE_BYTE_LIMIT);
		return this.bytes(width).reduceRight((sum, byte) => sum * 256 + byte);
	}

	int() {
		const zigzag = this.uint();
		return zigzag % 2 === 0 ? zigzag / 2 : -(zigzag + 1) / 2;
	}

	text() {
		return decoder.decode(this.#counted());
	}

	/**
	 * @template {string} T
	 * @param {readonly T[]} names
	 * @returns {T | "unknown"}
	 */
	choice(names) {
		return names[this.uint()] ?? "unknown";
	}

	/** @type {<T>(read: (from: Reader) => T) => T | null} */
	option(read) {
		return this.bool() ? read(this) : null;
	}

	/** @type {<T>(read: (from: Reader) => T) => T[]} */
	list(read) {
		return this.#repeat(this.uint(), read);
	}

	/** @type {<T>(read: (from: Reader) => T) => T} */
	record(read) {
		return read(new Reader(this.#counted()));
	}

	/** @type {<T>(read: (from: Reader) => T) => T[]} */
	records(read) {
		return this.list(() => this.record(read));
	}

	#counted() {
		return Uint8Array.from(this.bytes(this.uint()));
	}

	/** @type {<T>(count: number, read: (from: Reader) => T) => T[]} */
	#repeat(count, read) {
		const values = [];
		while (values.length < count) values.push(read(this));
		return values;
	}
}

/** @param {number} number Of up to 32 bits. */
export function uint(number) {
	if (number < ONE_BYTE_LIMIT) return [number];
	const low = [number & 0xff, (number >>> 8) & 0xff];
	if (number <= 0xffff) return [ONE_BYTE_LIMIT, ...low];
	return [ONE_BYTE_LIMIT + 1, ...low, (number >>> 16) & 0xff, number >>> 24];
}

/** @param {boolean} value */
export function bool(value) {
	return [Number(value)];
}

/** @param {string} value */
export function text(value) {
	return record([...encoder.encode(value)]);
}

/** @type {<T>(value: T | null | undefined, write: (value: T) => number[]) => number[]} */
export function option(value, write) {
	return value === null || value === undefined ? [0] : [1, ...write(value)];
}

/** @param {number[]} bytes */
export function record(bytes) {
	return [...uint(bytes.length), ...bytes];
}
