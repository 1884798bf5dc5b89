// The link and the QR code that bring another browser to this room.

/** @import { Snapshot, Update } from "./types.js" */
import { fill, make, setText } from "./dom.js";
import { MAIN_ROOM } from "./options.js";
import { isServerBot } from "./snapshot.js";

const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;
const COPIED_MS = 2000;

export class Invitation {
	#page = new URL(".", location.href);
	/** @type {number | null} */
	#sshPort = null;

	/** @param {Update} update */
	onUpdate(update) {
		// The server may have restarted with another address.
		if (update.kind === "welcome") {
			this.#page = new URL(".", location.href);
			this.#sshPort = null;
		}
		if (update.kind === "sshPort") this.#sshPort = update.value;
		// A loopback address would be no use to anyone else.
		if (update.kind === "address" && LOOPBACK.test(location.hostname)) {
			this.#page.hostname = update.value.slice(0, update.value.lastIndexOf(":"));
		}
		if (update.kind === "webPage" && update.value.url) this.#page = new URL(update.value.url);
	}

	/** @param {string} room */
	#sshCommand(room) {
		if (this.#sshPort === null) return "";
		const login = `-p ${this.#sshPort} NAME@${this.#page.hostname.replace(/[[\]]/g, "")}`;
		// Any other name would have to be quoted for two shells. Its room can be found in the menu.
		return room !== MAIN_ROOM && /^\w[\w-]*$/.test(room) ? `ssh -t ${login} -- --room ${room}` : `ssh ${login}`;
	}

	/** @type {(figure: HTMLElement, snapshot: Snapshot) => void} */
	show(figure, { room, match, settings, you, players, inLine }) {
		const isFull = players.filter((player) => !isServerBot(player)).length >= settings.seats;
		// Or a friend would be seated in a copy.
		const wait = isFull && !match && (you || inLine > 0) && room.name === MAIN_ROOM ? "&wait" : "";
		const link = new URL(`?${new URLSearchParams({ room: room.name })}${wait}`, this.#page).href;
		const whenFull = inLine > 0 ? `Full, with ${inLine} in line: scan to join it` : "Full: scan to get the next seat";
		// Anyone else who comes to a full `main` is seated in a copy.
		const offer = isFull && (wait || match || room.name !== MAIN_ROOM) ? whenFull : "Scan to play";
		const ssh = this.#sshCommand(room.name);
		const title = match?.isLocked ? "The room is locked" : offer;
		figure.hidden = settings.isSolo;
		fill(figure, [link, title, ssh], () => [
			make("img", { src: `qr.svg?${new URLSearchParams({ link })}`, alt: "A QR code that joins this room" }),
			make("figcaption", {}, make("strong", {}, title), link.replace(/^http:\/\//, ""), make("code", {}, ssh)),
			sharingButtons(link),
		]);
	}
}

/** @param {string} link */
function sharingButtons(link) {
	const copy = make("button", { type: "button" }, "Copy link");
	copy.onclick = () => {
		setText(copy, copyText(link) ? "Copied ✓" : "Select it to copy");
		setTimeout(() => setText(copy, "Copy link"), COPIED_MS);
	};
	// Only a page that is served over HTTPS can share. Declining to is no error.
	const share = make("button", { type: "button", hidden: !navigator.share }, "Share");
	share.onclick = () => navigator.share({ url: link }).catch(() => {});
	return make("div", { className: "buttons" }, copy, share);
}

/**
 * The clipboard's newer interface is missing over plain HTTP, and this one works everywhere.
 * @param {string} text
 */
function copyText(text) {
	const field = make("input", { value: text, readOnly: true, className: "unseen" });
	document.body.append(field);
	field.select();
	field.setSelectionRange(0, text.length);
	const isCopied = document.execCommand("copy");
	field.remove();
	return isCopied;
}
