// Who said what, who hit whom, and what the host has announced.

/** @import { ChatLine, Sentence, Snapshot } from "./types.js" */
import { isNews } from "./crowd.js";
import { make, nameTag, part, tint } from "./dom.js";
import { describeArrivals, describeBite, describeDeath, describeSpeaker } from "./narration.js";

/** Counted apart, so that a run of crashes does not push out what people have said. */
const KEPT = { said: 50, event: 4 };
const MAX_NAMES = 12;
const ANNOUNCEMENT_MS = 20_000;

export class News {
	#list;
	#announcementTimer = 0;
	/** @type {Snapshot | undefined} */
	#before;
	/** @type {Set<string>} Spectators who have spoken, whom an owner can therefore remove. */
	hecklers = new Set();
	/** @type {Set<string>} The others who have spoken lately. */
	speakers = new Set();
	/** @type {Set<string>} Those whose chat the viewer does not want to see. */
	hidden = new Set();

	/** @param {HTMLElement} list */
	constructor(list) {
		this.#list = list;
	}

	clear() {
		this.#list.replaceChildren();
		this.#before = undefined;
		this.hecklers.clear();
		this.speakers.clear();
		part("announcement").replaceChildren();
	}

	/**
	 * Hides what they have said and will say, or if it is hidden, shows what they say from now on.
	 * @param {string} name
	 */
	toggleSpeaker(name) {
		if (this.hidden.delete(name)) return;
		this.hidden.add(name);
		this.forget(name);
	}

	/**
	 * Takes what has been said under a name off the screen.
	 * @param {string} name
	 */
	forget(name) {
		for (const line of this.#list.querySelectorAll("p")) {
			if (line.dataset.speaker === name) line.remove();
		}
	}

	clearEvents() {
		for (const line of this.#list.querySelectorAll(".event")) line.remove();
	}

	/** @param {Snapshot} snapshot */
	show(snapshot) {
		// The lobby's own list shows who is there.
		const before = snapshot.match?.state === "lobby" ? undefined : this.#before;
		const arrivals = before ? describeArrivals(before, snapshot) : [];
		const bites = snapshot.bites.filter((bite) => isNews(bite, snapshot));
		const deaths = snapshot.deaths.filter((death) => isNews(death, snapshot));
		const events = [
			...bites.map((bite) => describeBite(bite, snapshot)),
			...deaths.map((death) => describeDeath(death, snapshot)),
			...arrivals.map((text) => [text]),
		];
		for (const event of events.slice(-KEPT.event)) this.#add("event", ...event.map(inColour));
		this.#before = snapshot;
		for (const line of snapshot.chat) {
			if (line.isFromHost) this.#announce(line);
			else this.#addChat(line, snapshot);
		}
		if (snapshot.spectators === 0) this.hecklers.clear();
	}

	/** @type {(line: ChatLine, snapshot: Snapshot) => void} */
	#addChat(line, { you }) {
		const { name, text, colour } = line;
		if (!colour) this.hecklers = new Set([...this.hecklers, name].slice(-MAX_NAMES));
		if (name !== you?.name) this.speakers = new Set([...this.speakers.add(name)].slice(-MAX_NAMES));
		if (this.hidden.has(name)) return;
		const speaker = describeSpeaker(line);
		const who = colour ? nameTag(speaker, colour) : make("bdi", { className: "muted" }, speaker);
		this.#add("said", who, " ", make("bdi", {}, text)).dataset.speaker = name;
	}

	/** @param {ChatLine} line */
	#announce(line) {
		const speaker = make("strong", {}, `${describeSpeaker(line)}:`);
		part("announcement").replaceChildren(speaker, " ", make("bdi", {}, line.text));
		clearTimeout(this.#announcementTimer);
		this.#announcementTimer = setTimeout(() => part("announcement").replaceChildren(), ANNOUNCEMENT_MS);
	}

	/** @type {(kind: "said" | "event", ...parts: (Node | string)[]) => HTMLElement} */
	#add(kind, ...parts) {
		// An event fades, as chat does on a wall, and then gives its place back.
		const line = make("p", { className: kind, onanimationend: () => line.remove() }, ...parts);
		this.#list.append(line);
		const ofItsKind = this.#list.querySelectorAll(`.${kind}`);
		if (ofItsKind.length > KEPT[kind]) ofItsKind[0].remove();
		return line;
	}
}

/** @param {Sentence[number]} part */
function inColour(part) {
	if (typeof part === "string") return part;
	return part.colour ? tint(make("bdi", { className: "tinted" }, part.name), part.colour) : part.name;
}
