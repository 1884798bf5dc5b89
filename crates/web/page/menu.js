// The sheet behind the Menu button: the owner's controls, the invitation, and the way out. It
// never covers the board.

/** @import { News } from "./news.js" */
/** @import { Intent, Player, Snapshot } from "./types.js" */
import { fill, find, make, nameTag, part, setText } from "./dom.js";
import { MAIN_ROOM } from "./options.js";
import { isServerBot } from "./snapshot.js";
import * as storage from "./storage.js";

/**
 * @typedef {object} MenuActions
 * @property {(intent: Intent) => void} send
 * @property {(isAway: boolean) => void} setAway
 * @property {() => void} leave
 */

/** A snake that leaves the board again within 30 seconds of coming back is lost. This has time to spare. */
const AWAY_AGAIN_MS = 35_000;

export class Menu {
	#sheet = part("menu");
	#actions;
	/** @type {Snapshot | undefined} */
	#snapshot;
	/** @type {"leave" | "end" | null} The button that is waiting to be pressed again. */
	#asking = null;
	/** @type {"pause" | "away" | null} What is keeping your snake safe while this is open. */
	#hold = null;
	#mayGoAwayAtMs = 0;

	/** @param {MenuActions} actions */
	constructor(actions) {
		const { send, leave } = actions;
		this.#actions = actions;
		part("open-menu").onclick = () => this.toggle();
		for (const id of ["manage", "invite", "banner-invite", "alone-invite"]) part(id).onclick = () => this.open();
		part("close-menu").onclick = () => this.close();
		part("leave").onclick = () => this.#askFirst("leave", leave);
		part("lock").onclick = () => send({ kind: "lock", isOn: !this.#snapshot?.match?.isLocked });
		part("hand-over").onclick = () => {
			const heir = find("heir", HTMLSelectElement).value;
			// First, since only the owner can resume.
			this.close();
			send({ kind: "handOver", text: heir });
		};
		part("end").onclick = () => this.#askFirst("end", () => this.#end());

		const arrows = find("use-arrows", HTMLInputElement);
		const showArrows = () => part("room").classList.toggle("with-arrows", arrows.checked);
		arrows.checked = storage.showsArrows.get() ?? false;
		arrows.onchange = () => storage.showsArrows.set(showArrows());
		showArrows();
	}

	get isOpen() {
		return !this.#sheet.hidden;
	}

	/** Leaving would take you out of a match. */
	get hasMuchToLose() {
		return this.#snapshot?.you !== undefined && this.#snapshot.match?.state === "playing";
	}

	toggle() {
		if (this.isOpen) this.close();
		else this.open();
	}

	/** @param {"leave" | null} [asking] A question to start with. */
	open(asking = null) {
		if (!this.isOpen) this.#hold = holdFor(this.#snapshot, performance.now() >= this.#mayGoAwayAtMs);
		if (this.#hold === "pause") this.#actions.send({ kind: "pause", isOn: true });
		if (this.#hold === "away") this.#actions.setAway(true);
		this.#asking = asking;
		this.#showLabels();
		this.#sheet.hidden = false;
		part("room").classList.add("has-menu");
		this.#sheet.scrollTop = 0;
		part("close-menu").focus();
	}

	close() {
		if (this.#hold === "pause") this.#actions.send({ kind: "pause", isOn: false });
		if (this.#hold === "away") {
			this.#actions.setAway(false);
			this.#mayGoAwayAtMs = performance.now() + AWAY_AGAIN_MS;
		}
		this.#hold = null;
		this.#sheet.hidden = true;
		part("room").classList.remove("has-menu");
	}

	/** For when the room is about to be left. The others play on. */
	reset() {
		if (this.#hold === "away") this.#hold = null;
		this.#mayGoAwayAtMs = 0;
		this.#snapshot = undefined;
		part("owner-controls").hidden = true;
		this.close();
	}

	/** @type {(snapshot: Snapshot, news: News) => void} */
	show(snapshot, news) {
		const { hecklers } = news;
		showSpeakers(news);
		const hasResumed = this.#snapshot?.isPaused && !snapshot.isPaused;
		if (hasResumed && this.#hold === "pause") this.#hold = null;
		this.#snapshot = snapshot;
		const { you, match, players, hasControls } = snapshot;
		this.#showLabels();
		part("arrows-choice").hidden = !you;
		part("owner-controls").hidden = !hasControls;
		if (!hasControls) return;
		part("end").hidden = match?.state === "lobby";
		part("lock").hidden = snapshot.settings.isSolo;
		setText(part("lock"), match?.isLocked ? "Unlock the room" : "Lock the room");

		const others = players.filter((player) => player !== you && !isServerBot(player));
		const tags = others.map(({ name, colour }) => ({ name, colour }));
		fill(part("removals"), [tags, [...hecklers]], () => [
			...tags.map(({ name, colour }) => this.#removal("kick", name, nameTag(name, colour))),
			...[...hecklers].map((name) => {
				const row = this.#removal("kickSpectator", name, `${name} (watching)`);
				row.onclick = (event) => event.target instanceof HTMLButtonElement && hecklers.delete(name);
				return row;
			}),
		]);

		const canHandOver = !match?.hasStandIn && snapshot.room.name !== MAIN_ROOM;
		const names = others.filter((player) => canHandOver && !player.isBot).map((player) => player.name);
		part("handing-over").hidden = names.length === 0;
		fill(part("heir"), names, () => names.map((name) => make("option", { value: name }, name)));
	}

	/** @type {(kind: "kick" | "kickSpectator", name: string, label: Node | string) => HTMLElement} */
	#removal(kind, name, label) {
		const button = make("button", { onclick: () => this.#actions.send({ kind, text: name }) }, "Remove");
		button.setAttribute("aria-label", `Remove ${name}`);
		return make("li", {}, label, button);
	}

	/** @type {(button: "leave" | "end", action: () => void) => void} */
	#askFirst(button, action) {
		if (!this.hasMuchToLose || this.#asking === button) action();
		else this.#asking = button;
		this.#showLabels();
	}

	#end() {
		this.#actions.send({ kind: "end" });
		this.#hold = null;
		this.close();
	}

	#showLabels() {
		const end = this.#snapshot?.match?.state === "done" ? "Back to the lobby" : "End the match";
		setText(part("end"), this.#asking === "end" ? "Yes, end it for everyone" : end);
		setText(part("leave"), this.#asking === "leave" ? "Yes, leave in mid-match" : "Leave");
		setText(part("close-menu"), this.#hold ? "Resume" : "Close");
		const isMoving = !this.#hold && this.#snapshot?.yourSnake && !this.#snapshot.isPaused;
		const warning = isMoving ? "Your snake is still moving" : "";
		setText(part("menu-note"), this.#hold === "away" ? "Your snake waits off the board for up to 30 seconds" : warning);
	}
}

/** @param {News} news */
function showSpeakers(news) {
	const rows = [...new Set([...news.speakers, ...news.hidden])].map((name) => {
		return { name, label: news.hidden.has(name) ? "Show their chat" : "Hide their chat" };
	});
	fill(part("speakers"), rows, () =>
		rows.map(({ name, label }) => {
			const onclick = () => {
				news.toggleSpeaker(name);
				showSpeakers(news);
			};
			return make("li", {}, make("bdi", {}, name), make("button", { onclick }, label));
		}),
	);
}

/**
 * A game is paused if you may pause it. Otherwise your snake leaves the board, unless that would
 * cost you a round or your run.
 * @param {Snapshot | undefined} snapshot
 * @param {boolean} mayGoAway
 */
function holdFor(snapshot, mayGoAway) {
	if (!snapshot || (snapshot.isPaused && !snapshot.resumesIn)) return null;
	const { settings, hasControls, match, yourSnake, round } = snapshot;
	const mayPause = match ? hasControls && match.state === "playing" : settings.isSolo && yourSnake;
	if (mayPause) return "pause";
	return yourSnake && !round && mayGoAway ? "away" : null;
}
