// Settings as a room has them, and options, which ask for some of them.

/** @import { Options, Settings } from "./types.js" */

export const MAIN_ROOM = "main";
const NO_MAP = "none";

/**
 * Asks for exactly these settings.
 * @type {(settings: Settings) => Options}
 */
export function toOptions(settings) {
	const { firstTo, teams, roundSecs, ...others } = settings;
	if (firstTo === 0) return others;
	return { ...others, firstTo, roundSecs, teams: teams || undefined };
}

/** @type {(settings: Settings, asked: Options) => boolean} */
export function isAsAsked(settings, asked) {
	const { size, ...others } = asked;
	const hasSize = !size || (size.rows === settings.size.rows && size.cols === settings.size.cols);
	const actual = { ...settings, map: settings.map ?? NO_MAP };
	const wanted = Object.entries(others).filter(([, value]) => value !== undefined && value !== null);
	return hasSize && wanted.every(([key, value]) => Reflect.get(actual, key) === value);
}

/**
 * The room to offer on a later visit. A copy of `main` may be full or gone by then.
 * @param {string | null} room
 */
export function forNextTime(room) {
	return room !== null && isCopyOfMain(room) ? MAIN_ROOM : room;
}

/** @param {string} room */
export function isCopyOfMain(room) {
	return /^main-\d+$/.test(room);
}
