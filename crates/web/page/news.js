// Who said what, and who hit whom.

/** @import { ChatLine, Snapshot } from "./types.js" */
import { make, nameTag } from "./dom.js";
import { describeDeath, describeSpeaker } from "./narration.js";

/** Counted apart, so that a run of crashes does not push out what people have said. */
const KEPT = { said: 12, event: 4 };

export class News {
	#list;
	/** @type {Set<string>} Spectators who have spoken, whom an owner can therefore remove. */
	hecklers = new Set();

	/** @param {HTMLElement} list */
	constructor(list) {
		this.#list = list;
	}

	clear() {
		this.#list.replaceChildren();
		this.hecklers.clear();
	}

	clearEvents() {
		for (const line of this.#list.querySelectorAll(".event")) line.remove();
	}

	/** @param {Snapshot} snapshot */
	show(snapshot) {
		for (const death of snapshot.deaths.slice(-KEPT.event)) {
			this.#add("event", describeDeath(death, snapshot));
		}
		for (const line of snapshot.chat) this.#addChat(line);
	}

	/** @param {ChatLine} line */
	#addChat(line) {
		const { name, text, colour, isFromHost } = line;
		const speaker = describeSpeaker(line);
		const said = make("bdi", {}, text);
		if (isFromHost) {
			this.#add("said", make("strong", { className: "host" }, `${speaker}:`), " ", said);
		} else if (colour) {
			this.#add("said", nameTag(speaker, colour), " ", said);
		} else {
			this.#add("said", make("bdi", { className: "muted" }, speaker), " ", said);
			this.hecklers = new Set([...this.hecklers, name].slice(-KEPT.said));
		}
	}

	/** @type {(kind: "said" | "event", ...parts: (Node | string)[]) => void} */
	#add(kind, ...parts) {
		// An event fades, and then gives its place back.
		const line = make("p", { className: kind, onanimationend: () => line.remove() }, ...parts);
		this.#list.append(line);
		const ofItsKind = this.#list.querySelectorAll(`.${kind}`);
		if (ofItsKind.length > KEPT[kind]) ofItsKind[0].remove();
	}
}
