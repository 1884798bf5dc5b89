// The dialog behind the Menu button: the owner's controls, the invitation, and the way out.

/** @import { Intent, Snapshot } from "./types.js" */
import { fill, find, make, nameTag, part, setText } from "./dom.js";
import { MAIN_ROOM } from "./options.js";

export class Menu {
	#dialog = find("menu", HTMLDialogElement);
	#send;
	/** @type {Snapshot | undefined} */
	#snapshot;
	/** @type {"leave" | "end" | null} The button that is waiting to be pressed again. */
	#asking = null;

	/**
	 * @param {(intent: Intent) => void} send
	 * @param {() => void} leave
	 */
	constructor(send, leave) {
		this.#send = send;
		part("open-menu").onclick = () => this.open();
		part("manage").onclick = () => this.open();
		part("close-menu").onclick = () => this.close();
		part("leave").onclick = () => this.#askFirst("leave", leave);
		part("lock").onclick = () => send({ kind: "lock", isOn: !this.#snapshot?.match?.isLocked });
		part("resume").onclick = () => this.#closeWith({ kind: "pause", isOn: false });
		part("hand-over").onclick = () =>
			this.#closeWith({ kind: "handOver", text: find("heir", HTMLSelectElement).value });
		part("end").onclick = () => this.#askFirst("end", () => this.#closeWith({ kind: "end" }));
	}

	get isOpen() {
		return this.#dialog.open;
	}

	/** It hides the board, so an owner's match waits for it. */
	open() {
		if (this.#snapshot?.hasControls && this.#snapshot.match?.state === "playing") {
			this.#send({ kind: "pause", isOn: true });
		}
		this.#asking = null;
		this.#showLabels();
		this.#dialog.showModal();
	}

	close() {
		this.#dialog.close();
	}

	/** @type {(snapshot: Snapshot, hecklers: Set<string>) => void} */
	show(snapshot, hecklers) {
		this.#snapshot = snapshot;
		const { you, match, players, hasControls } = snapshot;
		this.#showLabels();
		part("owner-controls").hidden = !hasControls;
		if (!hasControls) return;
		part("resume").hidden = !snapshot.isPaused;
		part("end").hidden = match?.state === "lobby";
		setText(part("lock"), match?.isLocked ? "Unlock the room" : "Lock the room");

		const others = players.filter((player) => player !== you).map(({ name, colour }) => ({ name, colour }));
		fill(part("removals"), [others, [...hecklers]], () => [
			...others.map(({ name, colour }) => this.#removal("kick", name, nameTag(name, colour))),
			...[...hecklers].map((name) => this.#removal("kickSpectator", name, `${name} (watching)`)),
		]);

		const canHandOver = !match?.hasStandIn && snapshot.room.name !== MAIN_ROOM;
		const heirs = players.filter((player) => canHandOver && player !== you && !player.isBot);
		const names = heirs.map((player) => player.name);
		part("handing-over").hidden = names.length === 0;
		fill(part("heir"), names, () => names.map((name) => make("option", { value: name }, name)));
	}

	/** @type {(kind: "kick" | "kickSpectator", name: string, label: Node | string) => HTMLElement} */
	#removal(kind, name, label) {
		const onclick = () => this.#send({ kind, text: name });
		return make("li", {}, label, make("button", { onclick, ariaLabel: `Remove ${name}` }, "Remove"));
	}

	/**
	 * Only for a player in mid-match.
	 * @type {(button: "leave" | "end", action: () => void) => void}
	 */
	#askFirst(button, action) {
		const hasMuchToLose = this.#snapshot?.you && this.#snapshot.match?.state === "playing";
		if (!hasMuchToLose || this.#asking === button) action();
		else this.#asking = button;
		this.#showLabels();
	}

	#showLabels() {
		const end = this.#snapshot?.match?.state === "done" ? "Back to the lobby" : "End the match";
		setText(part("end"), this.#asking === "end" ? "Yes, end it for everyone" : end);
		setText(part("leave"), this.#asking === "leave" ? "Yes, leave in mid-match" : "Leave the room");
	}

	/** @param {Intent} intent */
	#closeWith(intent) {
		this.#send(intent);
		this.close();
	}
}
