// Hides lag as the terminal client does. Your snake is drawn where it will be by the time a turn
// made now reaches the server, and each turn is stamped for that tick. This is geometry only: the
// server decides.

/** @import { Direction, Prediction, Snake, Snapshot, Turn } from "./types.js" */
import { clamp, includes, isSame, opposite, step } from "./geometry.js";
import { isBlocked, isNearObstacle } from "./snapshot.js";

/** How many ticks past the position drawn a turn may be stamped. */
const TYPE_AHEAD = 3;

/**
 * Says how many ticks ahead your snake is drawn when a frame comes, and after a delay. That ends when
 * a key could no longer reach the coming tick.
 * @type {(snapshot: Snapshot, snake: Snake) => {atFrame: number, afterDelay: number, delayMs: number}}
 */
export function leadOf({ personal, periodMs }, snake) {
	const periods = Math.min(snake.lead, (personal.leadMs ?? Infinity) / periodMs);
	const afterDelay = Math.ceil(periods);
	return { atFrame: Math.floor(periods), afterDelay, delayMs: (afterDelay - periods) * periodMs };
}

/** For one connection, since the server counts turns from the start of each. */
export class Predictor {
	/** @type {Turn[]} Sent, and not yet taken or dropped by the server. Oldest first. */
	#pending = [];
	#turnsSent = 0;
	/** Your snake has moved on to this tick, since the frame or before it. */
	movedOnTo = 0;

	/** @type {(snapshot: Snapshot, snake: Snake) => number} */
	#ticksAhead(snapshot, snake) {
		const { atFrame, afterDelay } = leadOf(snapshot, snake);
		return clamp(this.movedOnTo - snapshot.tick, atFrame, afterDelay);
	}

	/**
	 * Forgets the turns that a snapshot accounts for.
	 * @param {Snapshot} snapshot
	 */
	reconcile({ yourSnake }) {
		const stillPending = yourSnake ? (this.#turnsSent - yourSnake.turnsDone) & 0xff : 0;
		this.#pending.splice(0, this.#pending.length - stillPending);
	}

	/**
	 * The turn to send, unless the server would only discard it.
	 * @type {(snapshot: Snapshot, direction: Direction) => Turn | null}
	 */
	stampTurn(snapshot, direction) {
		const snake = snapshot.yourSnake;
		if (!snake || snapshot.isPaused) return null;
		const drawnTick = snapshot.tick + this.#ticksAhead(snapshot, snake);
		const previous = this.#pending.at(-1) ?? { direction: snake.heading, tick: 0 };
		const turn = { direction, tick: Math.max(drawnTick, previous.tick) + 1 };

		// Until it moves, a snake can be aimed again and again, and its neck stays where it is.
		const willHaveMoved = turn.tick > snapshot.tick + snake.wait + 1;
		const isReversal = willHaveMoved
			? direction === opposite(previous.direction)
			: isSame(step(snapshot.settings, snake.head, direction), snake.body[1]);
		const isTooFarAhead = turn.tick - drawnTick > TYPE_AHEAD;
		if (direction === previous.direction || isReversal || isTooFarAhead) return null;
		this.#turnsSent += 1;
		this.#pending.push(turn);
		return turn;
	}

	/**
	 * Worked out afresh from each snapshot, so a wrong guess lasts one frame.
	 * @type {(snapshot: Snapshot) => Prediction | null}
	 */
	predict(snapshot) {
		const snake = snapshot.yourSnake;
		if (!snake) return null;
		const prediction = { body: [...snake.body], facing: snake.heading, eaten: [] };
		const turns = [...this.#pending];
		for (let ticksAhead = 1; ticksAhead <= this.#ticksAhead(snapshot, snake); ticksAhead += 1) {
			if (turns[0]?.tick <= snapshot.tick + ticksAhead) {
				prediction.facing = turns[0].direction;
				turns.shift();
			}
			if (ticksAhead <= snake.wait) continue;
			advance(prediction, snapshot);
			if (isBlocked(snapshot, prediction.body[0])) return prediction;
		}
		prediction.facing = turns[0]?.direction ?? prediction.facing;
		return prediction;
	}

	/**
	 * The server stops a snake short of an obstacle until it knows that it has all the turns for that
	 * tick. So it is told whenever an obstacle is near, or a turn may bring one near.
	 * @param {Snapshot} snapshot
	 */
	isInDanger(snapshot) {
		return this.#pending.length > 0 || isNearObstacle(snapshot);
	}
}

/** @type {(prediction: Prediction, snapshot: Snapshot) => void} */
function advance({ body, facing, eaten }, snapshot) {
	const head = step(snapshot.settings, body[0], facing);
	body.pop();
	body.unshift(head);
	if (includes(snapshot.gold, head)) eaten.push(head);
	if (includes(snapshot.fruit, head) && !includes(eaten, head)) {
		eaten.push(head);
		body.push(body[body.length - 1]);
	}
}
