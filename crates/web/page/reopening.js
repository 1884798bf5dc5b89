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
	const namesakes = answer.rooms.filter((one) => one.name.toLowerCase() === room.toLowerCase());
	return namesakes.some((one) => one.players + one.spectators > 0);
}

/**
 * False if it cannot be told, or the wait is called off.
 * @type {(room: string, password: string, signal: AbortSignal) => Promise<boolean>}
 */
export async function waitForReopening(room, password, signal) {
	/** @type {boolean | null} */
	let answer = false;
	while (answer === false && !signal.aborted) {
		await new Promise((resolve) => setTimeout(resolve, INTERVAL_MS));
		answer = await isInUse(room, password);
	}
	return answer === true;
}
