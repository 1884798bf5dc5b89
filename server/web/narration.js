// What has happened, in words, as the viewer would say it.

/** @import { Death, Personal, Result, Snapshot } from "./types.js" */
import { secondsLeft } from "./snapshot.js";

/**
 * The server's messages start in lower case, and name a setting by its flag.
 * @param {string} text
 */
export function sentence(text) {
	const plain = text.replace(/^--/, "");
	return plain.charAt(0).toUpperCase() + plain.slice(1);
}

/** @type {(side: {name: string, colour: string, team: number | null}) => string} */
export function nameOfSide({ name, colour, team }) {
	return team === null ? name : `Team ${colour}`;
}

/** @param {Result[]} results */
export function championOf(results) {
	return results.find((result) => result.isChampion);
}

/** @type {(death: Death, snapshot: Snapshot) => string} */
export function describeDeath(death, { you, players }) {
	const isYours = death.id === you?.id;
	const who = isYours ? "You" : death.name;
	const rival = players.find((player) => player.id === death.by);
	const whom = rival && rival === you ? "you" : (rival?.name ?? "a rival");
	/** @type {Record<string, string>} */
	const causes = {
		wall: "hit the wall",
		stone: "hit a stone",
		self: `bit ${isYours ? "your" : "their"} own body`,
		body: `ran into ${whom}`,
		head: `hit ${whom} head-on`,
	};
	return `${who} ${causes[death.cause] ?? "crashed"}`;
}

/** @param {Snapshot} snapshot */
export function describeOutcome({ outcome, players, you }) {
	if (!outcome) return null;
	if (outcome.winner === null) return "A draw";
	const winner = players.find((player) => player.id === outcome.winner);
	if (!winner) return "Someone wins";
	return winner === you && winner.team === null ? "You win" : `${nameOfSide(winner)} wins`;
}

/** @param {Personal} personal */
export function describePlaceInLine({ placeInLine }) {
	return placeInLine === null ? "" : `The room is full: you are number ${placeInLine} in line`;
}

/** @param {Personal} personal */
export function describeScore({ lastScore, standing }) {
	const score = `Score ${lastScore}`;
	if (!standing || ("best" in standing && standing.best === 0)) return score;
	if ("unsaved" in standing) return `${score}, not saved: ${standing.unsaved}`;
	const rank = standing.rank === null ? "" : `, number ${standing.rank} here`;
	return standing.isNewBest ? `${score}: a new best${rank}` : `${score}; your best is ${standing.best}`;
}

/**
 * The few words that matter most at this moment.
 * @param {Snapshot} snapshot
 */
export function headline(snapshot) {
	const { round, match, yourSnake, personal } = snapshot;
	if (match?.state === "lobby" || match?.state === "done") return match.isLocked ? "locked" : "";
	if (!round) {
		const best = personal.best > 0 ? ` · best ${personal.best}` : "";
		return snapshot.you ? `score ${yourSnake?.score ?? personal.lastScore ?? 0}${best}` : "";
	}
	const number = match ? `round ${match.round}` : "";
	if (round.phase !== "playing") return number;
	const seconds = secondsLeft(snapshot) ?? 0;
	const clock = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
	return [number, round.isTimed ? clock : `${snapshot.snakes.length} left`].filter(Boolean).join(" · ");
}
