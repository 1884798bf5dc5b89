// What tells the server who is playing: this browser's player key, and the codes of protected names.
// A browser keeps them apart for each origin, so no other server sees them.

import * as storage from "./storage.js";

const KEY_BYTES = 16;
/** It is used until the page is left, if the browser remembers nothing. */
const newKey = [...crypto.getRandomValues(new Uint8Array(KEY_BYTES))];

export function playerKey() {
	const stored = storage.playerKey.get();
	if (Array.isArray(stored) && stored.length === KEY_BYTES) return stored;
	storage.playerKey.set(newKey);
	return newKey;
}

/** @param {string} name */
export function codeFor(name) {
	return new Map(storage.nameCodes.get()).get(name.toLowerCase()) ?? null;
}

/** @type {(name: string, code: string) => void} */
export function rememberCode(name, code) {
	storage.nameCodes.set([...new Map(storage.nameCodes.get()).set(name.toLowerCase(), code)]);
}
