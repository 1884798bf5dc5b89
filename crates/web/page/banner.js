// What is said over the board.

/** @import { Snapshot } from "./types.js" */
import { part, setText, tint } from "./dom.js";
import {
	describeAim,
	describeMatchPoint,
	describeNote,
	describeOutcome,
	describePlaceInLine,
	describeScore,
	sentence,
} from "./narration.js";
import { atMatchPoint, secondsLeft } from "./snapshot.js";

/**
 * @typedef {object} Banner
 * @property {"box" | "strip" | "count"} look Only a box may hide the game.
 * @property {string} title
 * @property {string} [detail]
 * @property {string} [stakes]
 * @property {string} [colour] The colour of the player whom it is about.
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
	if (yourSnake?.wait)
		return {
			look: "count",
			title: String(Math.ceil((yourSnake.wait * snapshot.periodMs) / 1000)),
			detail: describeAim(snapshot.mode),
		};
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
			return countdown(snapshot);
		case "over": {
			const isLast = match?.state === "done" || seconds === null;
			const detail = isLast ? undefined : `Next round in ${seconds}`;
			return {
				look: "box",
				title: `${describeOutcome(snapshot) ?? "The round is over"}!`,
				detail,
				colour: winnersColour(snapshot),
			};
		}
		default:
			if (!snapshot.you || snapshot.yourSnake) return null;
			if (yourCrash && round?.isTimed) return { look: "strip", title: yourCrash };
			if (snapshot.settings.isSolo && !match) return { look: "strip", title: yourCrash ?? "", action: "Next round" };
			return { look: "strip", title: yourCrash ?? "", detail: "You play in the next round" };
	}
}

/** @type {(snapshot: Snapshot) => Banner} */
function countdown(snapshot) {
	const { mode, settings } = snapshot;
	const close = atMatchPoint(snapshot);
	return {
		look: "count",
		title: String(secondsLeft(snapshot)),
		detail: settings.mode === "party" ? `${sentence(mode)}! ${describeAim(mode)}` : describeAim(mode),
		stakes: describeMatchPoint(snapshot),
		colour: close.length === 1 ? close[0].colour : undefined,
	};
}

/** @type {(snapshot: Snapshot) => Banner} */
export function bannerForReplay(snapshot) {
	return { look: "strip", title: `Replay: ${describeOutcome(snapshot) ?? ""}`, colour: winnersColour(snapshot) };
}

/** @param {Snapshot} snapshot */
function winnersColour({ players, outcome }) {
	return players.find(({ id }) => id === outcome?.winner)?.colour;
}

/** @param {Banner | null} banner */
export function showBanner(banner) {
	part("banner").className = banner?.look ?? "";
	tint(part("banner"), banner?.colour);
	setText(part("banner-title"), banner?.title ?? "");
	setText(part("banner-detail"), banner?.detail ?? "");
	setText(part("banner-stakes"), banner?.stakes ?? "");
	part("banner-action").hidden = !banner?.action;
	setText(part("banner-action"), banner?.action ?? "");
	part("banner-invite").hidden = !banner?.invites;
}
