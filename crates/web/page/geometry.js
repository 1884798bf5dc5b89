// Cells and directions.

/** @import { Board, Cell, Direction, Size } from "./types.js" */

/** @type {Direction[]} In their order on the wire, which is clockwise. */
export const DIRECTIONS = ["up", "right", "down", "left"];
export const OFFSETS = {
	up: { x: 0, y: -1 },
	right: { x: 1, y: 0 },
	down: { x: 0, y: 1 },
	left: { x: -1, y: 0 },
};

/** @param {Direction} direction */
export function opposite(direction) {
	return DIRECTIONS[(DIRECTIONS.indexOf(direction) + 2) % 4];
}

/** @type {(board: Board, cell: Cell, direction: Direction) => Cell} */
export function step({ size, wrap }, cell, direction) {
	const x = cell.x + OFFSETS[direction].x;
	const y = cell.y + OFFSETS[direction].y;
	if (!wrap) return { x, y };
	return { x: (x + size.cols) % size.cols, y: (y + size.rows) % size.rows };
}

/** @type {(cell: Cell, other: Cell | undefined) => boolean} */
export function isSame(cell, other) {
	return cell.x === other?.x && cell.y === other.y;
}

/** @type {(cells: Cell[], cell: Cell) => boolean} */
export function includes(cells, cell) {
	return cells.some((other) => isSame(cell, other));
}

/**
 * How many rings of cells lie outside this one: 0 on the edge, negative off the board.
 * @type {(size: Size, cell: Cell) => number}
 */
export function depth({ rows, cols }, { x, y }) {
	return Math.min(x, y, cols - 1 - x, rows - 1 - y);
}

/** @type {(value: number, low: number, high: number) => number} */
export function clamp(value, low, high) {
	return Math.max(low, Math.min(value, high));
}
