// The sheet behind the Menu button: the owner's controls, the invitation, and the way out. It
// never covers the board.

/** @import { News } from "./news.js" */
/** @import { Intent, Snapshot } from "./types.js" */
import { find, growList, make, part, setText } from "./dom.js";
import { MAIN_ROOM } from "./options.js";
import { isServerBot } from "./snapshot.js";
import * as storage from "./storage.js";

const LISTS = ["heir", "removals", "hecklers", "speakers"];

export class Menu {
	#sheet = part("menu");
	#send;
	#news;
	/** @type {Snapshot | undefined} */
	#snapshot;
	/** @type {"leave" | "end" | null} This button is waiting to be pressed again. */
	#asking = null;
	/** The game was paused for the menu, and goes on when it closes. */
	#hasPaused = false;

	/**
	 * @param {(intent: Intent) => void} send
	 * @param {() => void} leave
	 * @param {News} news
	 */
	constructor(send, leave, news) {
		this.#send = send;
		this.#news = news;
		part("open-menu").onclick = () => this.toggle();
		part("manage").onclick = () => this.open();
		for (const id of ["invite", "banner-invite", "alone-invite"]) part(id).onclick = () => this.#invite();
		part("close-menu").onclick = () => this.close();
		part("leave").onclick = () => this.#askFirst("leave", leave);
		part("lock").onclick = () => send({ kind: "lock", isOn: !this.#snapshot?.match?.isLocked });
		part("hand-over").onclick = () => {
			const heir = find("heir", HTMLSelectElement).value;
			// This is first, since only the owner can resume.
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

	/** Leaving would cost you a match, a snake or a place in line. */
	get hasMuchToLose() {
		if (!this.#snapshot) return false;
		const { you, match, yourSnake, personal } = this.#snapshot;
		return (
			personal.placeInLine !== null ||
			(match ? you !== undefined && match.state === "playing" : yourSnake !== undefined)
		);
	}

	toggle() {
		if (this.isOpen) this.close();
		else this.open();
	}

	/** @param {"leave" | null} [asking] The menu starts with this question. */
	open(asking = null) {
		if (!this.isOpen) {
			this.#hasPaused = mayPause(this.#snapshot);
			if (this.#hasPaused) this.#send({ kind: "pause", isOn: true });
			for (const id of LISTS) part(id).replaceChildren();
		}
		this.#asking = asking;
		this.#sheet.hidden = false;
		this.#sheet.classList.remove("inviting");
		part("room").classList.add("has-menu");
		this.#update();
		this.#sheet.scrollTop = 0;
		part("close-menu").focus();
	}

	#invite() {
		this.open();
		this.#sheet.classList.add("inviting");
	}

	close() {
		if (this.#hasPaused) this.#send({ kind: "pause", isOn: false });
		this.#hasPaused = false;
		this.#sheet.hidden = true;
		part("room").classList.remove("has-menu");
	}

	/** The room is about to be left. The others play on. */
	reset() {
		this.#snapshot = undefined;
		part("owner-controls").hidden = true;
		this.close();
	}

	/** @param {Snapshot} snapshot */
	show(snapshot) {
		if (this.#snapshot?.isPaused && !snapshot.isPaused) this.#hasPaused = false;
		this.#snapshot = snapshot;
		if (this.isOpen) this.#update();
	}

	#update() {
		const snapshot = this.#snapshot;
		const end = snapshot?.match?.state === "done" ? "Back to the lobby" : "End the match";
		setText(part("end"), this.#asking === "end" ? "Yes, end it for everyone" : end);
		const sure = snapshot?.match?.state === "playing" ? "Yes, leave in mid-match" : "Yes, leave";
		setText(part("leave"), this.#asking === "leave" ? sure : "Leave");
		setText(part("close-menu"), this.#hasPaused ? "Resume" : "Close");
		const isMoving = !this.#hasPaused && snapshot?.yourSnake && !snapshot.isPaused;
		setText(part("menu-note"), isMoving ? "Your snake is still moving" : "");
		part("arrows-choice").hidden = !snapshot?.you;
		part("owner-controls").hidden = !snapshot?.hasControls;
		if (snapshot?.hasControls) this.#showControls(snapshot);
		this.#showSpeakers();
	}

	/** @param {Snapshot} snapshot */
	#showControls({ you, match, players, settings, room }) {
		part("end").hidden = match?.state === "lobby";
		part("lock").hidden = settings.isSolo;
		setText(part("lock"), match?.isLocked ? "Unlock the room" : "Lock the room");

		const others = players.filter((player) => player !== you && !isServerBot(player));
		growList(
			part("removals"),
			others.map(({ name }) => name),
			(name) => this.#removal("kick", name, name),
		);
		growList(part("hecklers"), [...this.#news.hecklers], (name) =>
			this.#removal("kickSpectator", name, `${name} (watching)`),
		);

		const heirs = others.filter((player) => !player.isBot).map(({ name }) => name);
		part("handing-over").hidden = match?.hasStandIn || room.name === MAIN_ROOM;
		growList(part("heir"), heirs, (name) => new Option(name, name));
		part("hand-over").toggleAttribute("disabled", !heirs.includes(find("heir", HTMLSelectElement).value));
	}

	/** @type {(kind: "kick" | "kickSpectator", name: string, label: string) => HTMLElement} */
	#removal(kind, name, label) {
		const button = make("button", { onclick: () => this.#send({ kind, text: name }) }, "Remove");
		button.setAttribute("aria-label", `Remove ${name}`);
		return make("li", {}, make("bdi", {}, label), button);
	}

	#showSpeakers() {
		const { speakers, hidden } = this.#news;
		const rows = growList(part("speakers"), [...new Set([...speakers, ...hidden])], (name) => {
			const onclick = () => {
				this.#news.toggleSpeaker(name);
				this.#showSpeakers();
			};
			return make("li", {}, make("bdi", {}, name), make("button", { onclick }));
		});
		for (const [name, row] of rows)
			setText(row.querySelector("button") ?? row, hidden.has(name) ? "Show their chat" : "Hide their chat");
	}

	/** @type {(button: "leave" | "end", action: () => void) => void} */
	#askFirst(button, action) {
		const isSafe = !this.hasMuchToLose || (button === "leave" && this.#snapshot?.match?.state !== "playing");
		if (isSafe || this.#asking === button) action();
		else this.#asking = button;
		this.#update();
	}

	#end() {
		this.#send({ kind: "end" });
		this.#hasPaused = false;
		this.close();
	}
}

/** @param {Snapshot | undefined} snapshot */
function mayPause(snapshot) {
	if (!snapshot || (snapshot.isPaused && !snapshot.resumesIn)) return false;
	const { settings, hasControls, match, yourSnake } = snapshot;
	return match ? hasControls && match.state === "playing" : settings.isSolo && yourSnake !== undefined;
}
