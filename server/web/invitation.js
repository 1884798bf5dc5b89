// The link and the QR code that bring another browser to this room.

/** @import { Update } from "./types.js" */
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

	/** @type {(figure: HTMLElement, room: string) => void} */
	show(figure, room) {
		const link = new URL(`?${new URLSearchParams({ room })}`, this.#page).href;
		fill(figure, link, () => [
			make("img", { src: `qr.svg?${new URLSearchParams({ link })}`, alt: "A QR code that joins this room" }),
			make("figcaption", {}, make("strong", {}, "Scan to play"), link.replace(/^http:\/\//, "")),
		]);
	}
}
