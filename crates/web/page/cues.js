// Which moments are worth a sound. A player hears what happens to them, and a spectator hears all
// but the eating.

/** @import { Snapshot } from "./types.js" */
import { isNews } from "./crowd.js";
import { secondsLeft } from "./snapshot.js";

/** @typedef {"count" | "go" | "meal" | "gold" | "bite" | "death" | "win"} Cue */

/** @type {(before: Snapshot, now: Snapshot) => Cue[]} */
export function cuesBetween(before, now) {
	/** @param {number} id */
	const isHeard = (id) => (now.you ? id === now.you.id : isNews({ id, by: null }, now));
	const armed = new Set(before.snakes.filter((snake) => snake.hasFang).map((snake) => snake.seat));
	const winner = now.players.find(({ id }) => id === now.outcome?.winner);
	const isYourWin = winner === now.you || (winner?.team !== null && winner?.team === now.you?.team);
	/** @type {Record<Cue, boolean>} */
	const happened = {
		count: countdownOf(now) !== null && countdownOf(now) !== countdownOf(before),
		go: countdownOf(now) === null && countdownOf(before) !== null,
		meal: (now.yourSnake?.score ?? 0) > (before.yourSnake?.score ?? Infinity),
		gold:
			before.gold.length > 0 &&
			now.snakes.some(({ hasFang, seat, player }) => hasFang && !armed.has(seat) && isHeard(player.id)),
		bite: now.bites.some((bite) => isNews(bite, now)),
		death: now.deaths.some(({ id }) => isHeard(id)),
		win: winner !== undefined && !before.outcome && (isYourWin || !now.you),
	};
	return /** @type {Cue[]} */ (Object.keys(happened)).filter((cue) => happened[cue]);
}

/** @param {Snapshot} snapshot */
function countdownOf(snapshot) {
	const { resumesIn, round, yourSnake, periodMs } = snapshot;
	if (!round && yourSnake?.wait) return Math.ceil((yourSnake.wait * periodMs) / 1000);
	return resumesIn ?? (round?.phase === "countdown" ? secondsLeft(snapshot) : null);
}
