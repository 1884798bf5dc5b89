// In a large room, what concerns the viewer. `crowd.rs` is the same for the terminal.

/** @import { Snapshot } from "./types.js" */

/** With more players than this, news of everyone would scroll past unread. */
const MAX_SMALL_ROOM = 32;
/** When a round is down to so many, everyone is watching them. */
const FINALISTS = 8;
const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });
const SUFFIXES = /** @type {Record<string, string>} */ ({ one: "st", two: "nd", few: "rd", other: "th" });

/** @param {Snapshot} snapshot */
export function isCrowd({ players }) {
	return players.length > MAX_SMALL_ROOM;
}

/** @type {(deathOrBite: {id: number, by: number | null}, snapshot: Snapshot) => boolean} */
export function isNews({ id, by }, snapshot) {
	const isYours = snapshot.you !== undefined && [id, by].includes(snapshot.you.id);
	const isFinal = isKnockout(snapshot) && snapshot.snakes.length < FINALISTS;
	return !isCrowd(snapshot) || isYours || isFinal;
}

/**
 * The place, such as "21st", of whoever has just gone out of a crowd's round.
 * @param {Snapshot} snapshot
 */
export function finishingPlace(snapshot) {
	const hasTeams = snapshot.players.some((player) => player.team !== null);
	if (!isCrowd(snapshot) || !isKnockout(snapshot) || hasTeams) return null;
	const place = snapshot.snakes.length + 1;
	return `${place}${SUFFIXES[ORDINALS.select(place)]}`;
}

/**
 * Whether your place on the scoreboard is worth a line. While a crowd is being knocked out, how many
 * are left says more.
 * @param {Snapshot} snapshot
 */
export function showsPlace(snapshot) {
	return isCrowd(snapshot) && !(isKnockout(snapshot) && snapshot.round?.phase === "playing");
}

/** @param {Snapshot} snapshot */
function isKnockout({ round }) {
	return round !== null && !round.isTimed;
}
