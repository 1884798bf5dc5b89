// One WebSocket: the greeting, the request, and then whole messages in both directions.

/** @import { Intent, Listing, Refusal, Request, Update } from "./types.js" */
import { Patcher } from "./changes.js";
import { decodeUpdate, encodeIntent, encodeRequest, GREETING, refusalIn } from "./protocol.js";

const LENGTH_BYTES = 4;
const UNREACHABLE = "the server cannot be reached";
const HANDSHAKE_TIMEOUT_MS = 5000;
/** After this long without a message, a new connection is a better bet than this one. */
const SILENCE_TIMEOUT_MS = 3000;

/**
 * The last socket never opened. After a few such, Firefox holds new ones back for up to a minute, so
 * no other is tried until the server has answered a plain request.
 */
let isServerInDoubt = false;

export class Connection {
	/** @type {WebSocket | undefined} */
	#socket;
	#isClosed = false;
	#unread = new Uint8Array();
	#patcher = new Patcher();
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
		this.#expectWithin(HANDSHAKE_TIMEOUT_MS);
		if (isServerInDoubt) this.#probe();
		else this.#open();
	}

	async #probe() {
		const response = await fetch("icon.svg", { cache: "no-store" }).catch(() => null);
		if (this.#isClosed) return;
		if (response?.ok) this.#open();
		else this.#lose(UNREACHABLE);
	}

	#open() {
		const socket = new WebSocket(new URL("socket", location.href).href.replace("http", "ws"));
		let hasOpened = false;
		socket.binaryType = "arraybuffer";
		socket.onopen = () => {
			hasOpened = true;
			isServerInDoubt = false;
			this.#write(GREETING);
		};
		socket.onmessage = (event) => this.#receive(new Uint8Array(event.data));
		socket.onclose = () => {
			isServerInDoubt = !hasOpened;
			this.#lose(UNREACHABLE);
		};
		this.#socket = socket;
	}

	/** @param {Intent} intent */
	send(intent) {
		if (!this.#request) this.#write(encodeIntent(intent));
	}

	close() {
		clearTimeout(this.#timer);
		this.#isClosed = true;
		if (!this.#socket) return;
		this.#socket.onmessage = null;
		this.#socket.onclose = null;
		this.#socket.close();
	}

	/** @param {number[]} message */
	#write(message) {
		const bytes = new Uint8Array(LENGTH_BYTES + message.length);
		new DataView(bytes.buffer).setUint32(0, message.length);
		bytes.set(message, LENGTH_BYTES);
		if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(bytes);
	}

	/** @param {Uint8Array} bytes */
	#receive(bytes) {
		this.#expectWithin(SILENCE_TIMEOUT_MS);
		let unread = new Uint8Array(this.#unread.length + bytes.length);
		unread.set(this.#unread);
		unread.set(bytes, this.#unread.length);
		while (unread.length >= LENGTH_BYTES && !this.#isClosed) {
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
		const update = decodeUpdate(this.#patcher.expand(message));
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

/**
 * The public rooms, and whether the server protects names.
 * @type {(password: string) => Promise<{rooms: Listing[], protectsNames: boolean} | Refusal>}
 */
export async function listRooms(password) {
	const answer = await ask({ kind: "listRooms" }, password);
	if (!Array.isArray(answer)) return answer;
	return {
		rooms: answer.flatMap((update) => (update.kind === "listing" ? [update.value] : [])),
		protectsNames: answer.some((update) => update.kind === "protectsNames"),
	};
}
