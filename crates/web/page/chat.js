// The line that you type. It is offered again if it may not have been heard.

/** @import { Intent, Snapshot } from "./types.js" */
import { find, part } from "./dom.js";
import { fitsChat } from "./limits.js";

export class ChatBox {
	#draft = find("draft", HTMLInputElement);
	#isInPlay = false;
	/** Sent, and not yet heard back. */
	#unheard = "";
	#offered = "";

	/** @param {(intent: Intent) => boolean} send It returns false if the line is kept for a new connection. */
	constructor(send) {
		this.#draft.oninput = () => {
			this.#draft.setCustomValidity(fitsChat(this.#draft.value) ? "" : "That is too long for one line of chat");
		};
		part("chat").onsubmit = (event) => {
			event.preventDefault();
			const text = this.#draft.value.trim();
			this.#unheard = text && send({ kind: "say", text }) ? text : "";
			this.#draft.value = "";
			// The letters steer again, and a phone puts its keyboard away.
			if (this.#isInPlay) this.#draft.blur();
		};
	}

	get hasFocus() {
		return document.activeElement === this.#draft;
	}

	focus() {
		this.#draft.focus();
	}

	blur() {
		this.#draft.blur();
	}

	clear() {
		this.#draft.value = "";
		this.#draft.setCustomValidity("");
		this.#unheard = "";
	}

	offerAgain() {
		this.#draft.value ||= this.#unheard;
		this.#offered ||= this.#unheard;
		this.#unheard = "";
	}

	/**
	 * Someone at a keyboard may be about to type, and their letters must not become commands.
	 * @param {boolean} isInPlay
	 */
	setInPlay(isInPlay) {
		this.#isInPlay = isInPlay;
		const hasKeyboard = matchMedia("(pointer: fine)").matches;
		this.#draft.placeholder = isInPlay && hasKeyboard ? "Chat (arrows steer)" : "Chat";
		if (isInPlay && !hasKeyboard) this.#draft.blur();
	}

	/** @type {(snapshot: Snapshot, yourName: string | undefined) => void} */
	show({ room, settings, chat }, yourName) {
		part("chat").hidden = !room.hasChat || settings.isSolo;
		for (const line of chat.filter(({ name }) => name === yourName)) {
			this.#unheard = "";
			// It was heard after all.
			if (line.text === this.#offered && this.#draft.value === line.text) this.#draft.value = "";
			this.#offered = "";
		}
	}
}
