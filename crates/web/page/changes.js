// Rebuilds a frame, or a long piece of state, from its difference from the one before.

/** @import * as T from "./types.js" */
import { opposite, step } from "./geometry.js";
import { decodePatch, PATCHABLE } from "./protocol.js";

/**
 * The new list. Each item that is kept goes through `onKept`, in order.
 * @template Item
 * @param {Item[]} old
 * @param {T.Splice<Item>[]} splices
 * @param {(item: Item) => Item} [onKept]
 */
function splice(old, splices, onKept = (item) => item) {
	const parts = [];
	let next = 0;
	for (const { keep, remove, insert } of splices) {
		parts.push(old.slice(next, next + keep).map(onKept), insert);
		next += keep + remove;
	}
	if (next > old.length) throw new Error("a change is to something that was never sent");
	parts.push(old.slice(next).map(onKept));
	return parts.flat();
}

/** @type {(changes: T.FrameChanges, old: T.Frame, board: T.Board) => T.Frame} */
export function applyChanges(changes, old, board) {
	const headings = changes.headings.values();
	const snakes = splice(old.snakes, changes.snakes, (snake) => {
		const heading = headings.next().value ?? snake.heading;
		const eaten = Number(changes.eaters.includes(snake.seat));
		const body = snake.wait === 0 ? moved(snake, heading, changes.tailsStay, board) : snake;
		// The server's bots have no connection, so their count stays at 0.
		const hasCountedTurn = heading !== snake.heading && snake.turnsDone !== 0;
		return {
			...body,
			stacked: body.stacked + eaten,
			heading,
			score: snake.score + eaten,
			wait: Math.max(0, snake.wait - 1),
			turnsDone: (snake.turnsDone + Number(hasCountedTurn)) % 256,
		};
	});
	return { tick: changes.tick, snakes, fruit: splice(old.fruit, changes.fruit) };
}

/** @type {(snake: T.PackedSnake, heading: T.Direction, tailStays: boolean, board: T.Board) => T.PackedSnake} */
function moved(snake, heading, tailStays, board) {
	const steps = [opposite(heading), ...snake.steps];
	let { stacked } = snake;
	if (!tailStays && stacked > 0) stacked -= 1;
	else if (!tailStays) steps.pop();
	return { ...snake, head: step(board, snake.head, heading), steps, stacked };
}

/** It keeps the last message of each kind that can be patched. */
export class Patcher {
	/** @type {Map<number, number[]>} */
	#last = new Map();

	/**
	 * The message that a patch stands for. Any other message is itself.
	 * @param {Uint8Array} message
	 */
	expand(message) {
		if (PATCHABLE.includes(message[0])) this.#last.set(message[0], [...message]);
		const patch = decodePatch(message);
		if (!patch) return message;
		const whole = splice(this.#last.get(patch.kind) ?? [], patch.splices);
		this.#last.set(patch.kind, whole);
		return Uint8Array.from(whole);
	}
}
