// What else there is to do, for someone who is alone in a room or waiting in its line.

/** @import { Snapshot } from "./types.js" */
import { part, setText } from "./dom.js";
import { isCopyOfMain } from "./options.js";
import { isAlone } from "./snapshot.js";

/**
 * Not where there are some to play already.
 * @param {Snapshot} snapshot
 */
export function offersBots(snapshot) {
	return snapshot.personal.placeInLine !== null || (isAlone(snapshot) && snapshot.players.length === 1);
}

/** @param {Snapshot} snapshot */
export function showOffers(snapshot) {
	const isInLine = snapshot.personal.placeInLine !== null;
	part("offers").hidden = !isInLine && !isAlone(snapshot);
	setText(part("why-waiting"), isInLine ? "While you wait:" : "Nobody else is here.");
	part("alone-invite").hidden = isInLine;
	part("play-bots").hidden = !offersBots(snapshot);
	part("find-seat").hidden = !isInLine || !isCopyOfMain(snapshot.room.name);
	part("other-rooms").hidden = !isInLine;
}
