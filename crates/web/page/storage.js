// What the browser remembers. It may be set to remember nothing, and the page then works all the same.

/**
 * @template T
 * @param {"localStorage" | "sessionStorage"} area
 * @param {string} key
 */
function slot(area, key) {
	/** @type {T | null} If the browser refuses a value, it lasts here for as long as the page. */
	let refused = null;
	return {
		/** @returns {T | null} */
		get() {
			try {
				return refused ?? JSON.parse(window[area].getItem(key) ?? "null");
			} catch {
				return null;
			}
		},
		/** @param {T | null} value */
		set(value) {
			try {
				window[area].setItem(key, JSON.stringify(value));
				refused = null;
			} catch {
				refused = value;
			}
		},
	};
}

/** @type {ReturnType<typeof slot<{name: string, colour: string | null, room: string}>>} */
export const preferences = slot("localStorage", "snake.preferences");
/** @type {ReturnType<typeof slot<boolean>>} */
export const showsArrows = slot("localStorage", "snake.arrows");
/** @type {ReturnType<typeof slot<boolean>>} */
export const isMuted = slot("localStorage", "snake.muted");
/** @type {ReturnType<typeof slot<{solo?: boolean, shared?: boolean}>>} */
export const turnsBoard = slot("localStorage", "snake.turned");
/** @type {ReturnType<typeof slot<string>>} Kept only for as long as the tab. */
export const password = slot("sessionStorage", "snake.password");
/** @type {ReturnType<typeof slot<import("./types.js").Join>>} For getting a seat back after a reload. */
export const seat = slot("sessionStorage", "snake.seat");
/** @type {ReturnType<typeof slot<number[]>>} */
export const playerKey = slot("localStorage", "snake.key");
/** @type {ReturnType<typeof slot<[string, string][]>>} Names in lower case, and their codes. */
export const nameCodes = slot("localStorage", "snake.codes");
