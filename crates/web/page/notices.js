// What the viewer is being told, for a few seconds each.

import { make, part } from "./dom.js";

const NOTICE_MS = 6000;
const MAX_NOTICES = 3;

/** @param {string} text */
export function showNotice(text) {
	const others = [...part("notice").children].filter((other) => other.textContent !== text);
	const notice = make("p", {}, text);
	part("notice").replaceChildren(...others.slice(1 - MAX_NOTICES), notice);
	setTimeout(() => notice.remove(), NOTICE_MS);
}

export function clearNotices() {
	part("notice").replaceChildren();
}
