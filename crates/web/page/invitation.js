// The link and the QR code that bring another browser to this room.

/** @import { Snapshot, Update } from "./types.js" */
import { fill, make } from "./dom.js";

const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

export class Invitation {
	#page = new URL(".", location.href);

	/** @param {Update} update */
	onUpdate(update) {
		// A loopback address would be no use to anyone else.
		if (update.kind === "address" && LOOPBACK.test(location.hostname)) {
			this.#page.hostname = update.value.slice(0, update.value.lastIndexOf(":"));
		}
		if (update.kind === "webPage" && update.value.url) this.#page = new URL(update.value.url);
	}

	/** @type {(figure: HTMLElement, snapshot: Snapshot) => void} */
	show(figure, { room, match }) {
		const link = new URL(`?${new URLSearchParams({ room: room.name })}`, this.#page).href;
		const title = match?.isLocked ? "The room is locked" : "Scan to play";
		fill(figure, [link, title], () => [
			make("img", { src: `qr.svg?${new URLSearchParams({ link })}`, alt: "A QR code that joins this room" }),
			make("figcaption", {}, make("strong", {}, title), link.replace(/^http:\/\//, "")),
		]);
	}
}
