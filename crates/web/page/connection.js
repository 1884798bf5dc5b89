// One WebSocket: the greeting, the request, and then whole messages in both directions.

/** @import { Intent, Refusal, Request, Update } from "./types.js" */
import { decodeUpdate, encodeIntent, encodeRequest, GREETING, refusalIn } from "./protocol.js";

const LENGTH_BYTES = 4;
const HANDSHAKE_TIMEOUT_MS = 5000;
/** After this long without a message, a new connection is a better bet than this one. */
const SILENCE_TIMEOUT_MS = 3000;

export class Connection {
	#socket;
	#unread = new Uint8Array();
	/** @type {number[] | null} It waits for the server's greeting. */
	#request;
	#onUpdate;
	#onEnd;
	#timer = 0;

	/**
	 * @param {Request} request
	 * @param {string} password
	 * @param {(update: Update) => void} onUpdate
	 * @param {(why: Refusal) => void} onEnd Called once, unless it is closed from this end.
	 */
	constructor(request, password, onUpdate, onEnd) {
		this.#request = encodeRequest(request, password);
		this.#onUpdate = onUpdate;
		this.#onEnd = onEnd;
		this.#socket = new WebSocket(new URL("socket", location.href).href.replace("http", "ws"));
		this.#socket.binaryType = "arraybuffer";
		this.#socket.onopen = () => this.#write(GREETING);
		this.#socket.onmessage = (event) => this.#receive(new Uint8Array(event.data));
		this.#socket.onclose = () => this.#lose("the server cannot be reached");
		this.#expectWithin(HANDSHAKE_TIMEOUT_MS);
	}

	/** @param {Intent} intent */
	send(intent) {
		if (!this.#request) this.#write(encodeIntent(intent));
	}

	close() {
		clearTimeout(this.#timer);
		this.#socket.onmessage = null;
		this.#socket.onclose = null;
		this.#socket.close();
	}

	get #isOpen() {
		return this.#socket.readyState === WebSocket.OPEN;
	}

	/** @param {number[]} message */
	#write(message) {
		const bytes = new Uint8Array(LENGTH_BYTES + message.length);
		new DataView(bytes.buffer).setUint32(0, message.length);
		bytes.set(message, LENGTH_BYTES);
		if (this.#isOpen) this.#socket.send(bytes);
	}

	/** @param {Uint8Array} bytes */
	#receive(bytes) {
		this.#expectWithin(SILENCE_TIMEOUT_MS);
		let unread = new Uint8Array(this.#unread.length + bytes.length);
		unread.set(this.#unread);
		unread.set(bytes, this.#unread.length);
		while (unread.length >= LENGTH_BYTES && this.#socket.onmessage) {
			const end = LENGTH_BYTES + new DataView(unread.buffer, unread.byteOffset).getUint32(0);
			if (unread.length < end) break;
			this.#handle(unread.subarray(LENGTH_BYTES, end));
			unread = unread.subarray(end);
		}
		this.#unread = unread;
	}

	/** @param {Uint8Array} message */
	#handle(message) {
		if (this.#request) {
			const refusal = refusalIn(message);
			if (refusal) this.#end({ reason: "greeting", text: refusal });
			else this.#write(this.#request);
			this.#request = null;
			return;
		}
		const update = decodeUpdate(message);
		if (update.kind === "refusal") this.#end(update.value);
		else this.#onUpdate(update);
	}

	/** @param {number} ms */
	#expectWithin(ms) {
		clearTimeout(this.#timer);
		this.#timer = setTimeout(() => this.#lose("the server has stopped answering"), ms);
	}

	/** @param {string} text */
	#lose(text) {
		this.#end({ reason: "unavailable", text });
	}

	/** @param {Refusal} why */
	#end(why) {
		this.close();
		this.#onEnd(why);
	}
}

/**
 * The whole answer to any request but a join.
 * @type {(request: Request, password: string) => Promise<Update[] | Refusal>}
 */
export function ask(request, password) {
	return new Promise((resolve) => {
		/** @type {Update[]} */
		const answer = [];
		/** @param {Update} update */
		const onUpdate = (update) => {
			answer.push(update);
			if (update.kind !== "done") return;
			connection.close();
			resolve(answer);
		};
		const connection = new Connection(request, password, onUpdate, resolve);
	});
}
