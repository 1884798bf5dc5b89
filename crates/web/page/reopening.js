// A wall screen whose room the host has closed. It does not make the room again, but waits for it.

import { listRooms } from "./connection.js";

const INTERVAL_MS = 3000;

/**
 * Null if the server will not say.
 * @type {(room: string, password: string) => Promise<boolean | null>}
 */
async function isInUse(room, password) {
	const answer = await listRooms(password);
	if (!("rooms" in answer)) return answer.reason === "failed" || answer.reason === "password" ? null : false;
	return answer.rooms.some((one) => one.name === room && one.players + one.spectators > 0);
}

/**
 * False at once if the room is still there, since then it was the viewer who was removed.
 * @type {(room: string, password: string, onWaiting: () => void, signal: AbortSignal) => Promise<boolean>}
 */
export async function waitForReopening(room, password, onWaiting, signal) {
	let answer = await isInUse(room, password);
	if (answer !== false || signal.aborted) return false;
	onWaiting();
	while (answer === false && !signal.aborted) {
		await new Promise((resolve) => setTimeout(resolve, INTERVAL_MS));
		answer = await isInUse(room, password);
	}
	return answer === true;
}
