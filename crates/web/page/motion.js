// Turns a snake's steps into a glide. It is drawn a little behind the cells that it has, sliding
// into the newest at one cell a tick, so nothing is ever guessed or taken back.

/** @import { Cell } from "./types.js" */
import { clamp, isSame } from "./geometry.js";

/** The furthest behind that it is drawn. What is over one cell evens out frames that come unevenly. */
const MAX_LAG = 1.25;
/** A head that has gone further than this has jumped, and does not glide. */
const MAX_STEPS = 3;

export class Motion {
	/** @type {Cell[]} The snake's cells from its head, and then a few that its tail has left. */
	#path = [];
	#length = 0;
	#headLag = 0;
	#tailLag = 0;

	/** @param {Cell[]} body */
	moveTo(body) {
		const cells = body.filter((cell, index) => !isSame(cell, body[index - 1]));
		const headSteps = cells.slice(0, MAX_STEPS + 1).findIndex((cell) => isSame(cell, this.#path[0]));
		if (headSteps < 0) {
			this.#path = cells;
			this.#headLag = Math.min(1, cells.length - 1);
			this.#tailLag = 0;
		} else {
			const tailSteps = this.#length + headSteps - cells.length;
			const firstLeft = cells.length - headSteps;
			this.#path = cells.concat(this.#path.slice(firstLeft, firstLeft + MAX_STEPS));
			this.#headLag = Math.min(this.#headLag + headSteps, MAX_LAG);
			const mostTailLag = Math.min(MAX_LAG, this.#path.length - cells.length);
			this.#tailLag = clamp(this.#tailLag + tailSteps, 0, mostTailLag);
		}
		this.#length = cells.length;
	}

	/** @param {number} ticks The time that has passed. */
	advance(ticks) {
		this.#headLag = Math.max(0, this.#headLag - ticks);
		this.#tailLag = Math.max(0, this.#tailLag - ticks);
	}

	/**
	 * The line to draw, from the head. There is more than one where it goes off an edge and wraps.
	 * @returns {Cell[][]}
	 */
	lines() {
		const start = Math.min(this.#headLag, this.#path.length - 1);
		const end = Math.max(start, this.#length - 1 + this.#tailLag);
		const lines = [];
		/** @type {Cell[]} */
		let line = [];
		for (let index = Math.floor(start); index < Math.max(end, Math.floor(start) + 1); index += 1) {
			const cell = this.#path[index];
			const next = this.#path[index + 1] ?? cell;
			const offset = { x: unwrap(next.x - cell.x), y: unwrap(next.y - cell.y) };
			const first = Math.max(start - index, 0);
			const last = Math.min(end - index, 1);
			if (line.length === 0) line.push(along(cell, offset, first));
			line.push(along(cell, offset, last));
			if (!isSame(along(cell, offset, 1), next)) {
				lines.push(line);
				line = [along(next, offset, first - 1), along(next, offset, last - 1)];
			}
		}
		return [...lines, line];
	}
}

/**
 * A step from one edge to the other is one cell the other way.
 * @param {number} difference
 */
function unwrap(difference) {
	return Math.abs(difference) > 1 ? -Math.sign(difference) : difference;
}

/** @type {(cell: Cell, offset: Cell, share: number) => Cell} */
function along(cell, offset, share) {
	return { x: cell.x + offset.x * share, y: cell.y + offset.y * share };
}
