// What is said over the board.

/** @import { Snapshot } from "./types.js" */
import { describeNote, describeOutcome, describePlaceInLine, describeScore } from "./narration.js";
import { secondsLeft } from "./snapshot.js";

/**
 * @typedef {object} Banner
 * @property {"box" | "strip" | "count"} look Only a box may hide the game.
 * @property {string} title
 * @property {string} [detail]
 * @property {"Play again" | "Next round" | "Resume"} [action]
 * @property {boolean} [invites] It offers the invitation too.
 */

/**
 * @param {Snapshot} snapshot
 * @param {string | null} yourCrash How your last snake ended, until you have another.
 * @returns {Banner | null}
 */
export function bannerFor(snapshot, yourCrash) {
	const { you, yourSnake, round, match, personal, settings } = snapshot;
	if (snapshot.isPaused) {
		if (snapshot.resumesIn) return { look: "count", title: String(snapshot.resumesIn) };
		// Nobody can end a wait for a side that is away, except by ending the match.
		const canResume = (snapshot.hasControls || settings.isSolo) && !match?.note?.secondsLeft;
		const detail = [describeNote(match?.note), describePlaceInLine(personal)].filter(Boolean).join(". ");
		return { look: "box", title: "Paused", detail, action: canResume ? "Resume" : undefined };
	}
	if (personal.placeInLine !== null) return { look: "strip", title: describePlaceInLine(personal) };
	if (round) return bannerInRound(snapshot, yourCrash);
	if (!you || yourSnake) return null;
	if (personal.lastScore === null) return { look: "strip", title: "Waiting for a safe place" };
	const title = yourCrash ?? "Your run is over";
	return { look: "box", title, detail: describeScore(personal), action: "Play again", invites: !settings.isSolo };
}

/** @type {(snapshot: Snapshot, yourCrash: string | null) => Banner | null} */
function bannerInRound(snapshot, yourCrash) {
	const { round, match } = snapshot;
	const seconds = secondsLeft(snapshot);
	switch (round?.phase) {
		case "waiting":
			return { look: "box", title: "Waiting for a rival", detail: describeNote(match?.note), invites: true };
		case "countdown":
			return { look: "count", title: String(seconds) };
		case "over": {
			const isLast = match?.state === "done" || seconds === null;
			const detail = isLast ? undefined : `Next round in ${seconds}`;
			return { look: "box", title: `${describeOutcome(snapshot) ?? "The round is over"}!`, detail };
		}
		default:
			if (!snapshot.you || snapshot.yourSnake) return null;
			if (yourCrash && round?.isTimed) return { look: "strip", title: yourCrash };
			if (snapshot.settings.isSolo) return { look: "strip", title: yourCrash ?? "", action: "Next round" };
			return { look: "strip", title: yourCrash ?? "", detail: "You play in the next round" };
	}
}
