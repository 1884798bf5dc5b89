// Who said what, who hit whom, and what the host has announced.

/** @import { ChatLine, Snapshot } from "./types.js" */
import { make, nameTag, part } from "./dom.js";
import { describeArrivals, describeDeath, describeSpeaker } from "./narration.js";

/** Counted apart, so that a run of crashes does not push out what people have said. */
const KEPT = { said: 50, event: 4 };
const MAX_HECKLERS = 12;
const ANNOUNCEMENT_MS = 20_000;

export class News {
	#list;
	#announcementTimer = 0;
	/** @type {Snapshot | undefined} */
	#before;
	/** @type {Set<string>} Spectators who have spoken, whom an owner can therefore remove. */
	hecklers = new Set();

	/** @param {HTMLElement} list */
	constructor(list) {
		this.#list = list;
	}

	clear() {
		this.#list.replaceChildren();
		this.#before = undefined;
		this.hecklers.clear();
		part("announcement").replaceChildren();
	}

	clearEvents() {
		for (const line of this.#list.querySelectorAll(".event")) line.remove();
	}

	/** @param {Snapshot} snapshot */
	show(snapshot) {
		// The lobby's own list shows who is there.
		const before = snapshot.match?.state === "lobby" ? undefined : this.#before;
		const arrivals = before ? describeArrivals(before, snapshot) : [];
		const deaths = snapshot.deaths.map((death) => describeDeath(death, snapshot));
		for (const event of [...deaths, ...arrivals].slice(-KEPT.event)) this.#add("event", event);
		this.#before = snapshot;
		for (const line of snapshot.chat) this.#addChat(line);
		if (snapshot.spectators === 0) this.hecklers.clear();
	}

	/** @param {ChatLine} line */
	#addChat(line) {
		const { name, text, colour, isFromHost } = line;
		const speaker = describeSpeaker(line);
		const said = make("bdi", {}, text);
		if (isFromHost) {
			part("announcement").replaceChildren(make("strong", {}, `${speaker}:`), " ", said);
			clearTimeout(this.#announcementTimer);
			this.#announcementTimer = setTimeout(() => part("announcement").replaceChildren(), ANNOUNCEMENT_MS);
		} else if (colour) {
			this.#add("said", nameTag(speaker, colour), " ", said);
		} else {
			this.#add("said", make("bdi", { className: "muted" }, speaker), " ", said);
			this.hecklers = new Set([...this.hecklers, name].slice(-MAX_HECKLERS));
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
