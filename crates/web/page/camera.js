// What part of the board is in sight, and how large.

/** @import { Cell, Size } from "./types.js" */
import { clamp } from "./geometry.js";

/** In CSS pixels. A player's board that would have smaller cells is followed instead. */
const MIN_CELL = 10;
const FOLLOWED_CELL = 16;
/** The least that is kept in sight as the view closes in with the rings. */
const MIN_CELLS_IN_SIGHT = 24;
/** Left for the wall, in cells. */
export const MARGIN = 0.3;

/**
 * @typedef {object} Viewport The top left corner and the extent are in cells.
 * @property {number} scale
 * @property {number} left
 * @property {number} top
 * @property {number} width
 * @property {number} height
 * @property {boolean} isCropped
 */

/**
 * @param {{width: number, height: number}} screen In CSS pixels.
 * @param {Size} size
 * @param {Cell | null} focus Null for the whole board, however small that makes it.
 * @returns {Viewport}
 */
export function viewport(screen, { rows, cols }, focus) {
	const toFit = Math.min(screen.width / (cols + 2 * MARGIN), screen.height / (rows + 2 * MARGIN));
	const isCropped = focus !== null && toFit < MIN_CELL;
	const scale = isCropped ? FOLLOWED_CELL : toFit;
	const width = screen.width / scale;
	const height = screen.height / scale;
	const left = startOfView(cols, width, focus?.x ?? 0);
	const top = startOfView(rows, height, focus?.y ?? 0);
	return { scale, left, top, width, height, isCropped };
}

/**
 * All that is inside so many rings, which need not be a whole number.
 * @type {(screen: {width: number, height: number}, size: Size, inset: number) => Viewport}
 */
export function viewportInside(screen, { rows, cols }, inset) {
	const cut = clamp(inset - 1, 0, Math.max(0, (Math.min(rows, cols) - MIN_CELLS_IN_SIGHT) / 2));
	const view = viewport(screen, { rows: rows - 2 * cut, cols: cols - 2 * cut }, null);
	return { ...view, left: view.left + cut, top: view.top + cut };
}

/**
 * The width over the height that an upright screen gives the board. One that is followed is square.
 * @type {(screenWidth: number, size: Size) => number}
 */
export function shapeFor(screenWidth, { rows, cols }) {
	const shape = (cols + 2 * MARGIN) / (rows + 2 * MARGIN);
	return screenWidth / (cols + 2 * MARGIN) < MIN_CELL ? Math.min(shape, 1) : shape;
}

/** @type {(cells: number, inSight: number, focus: number) => number} */
function startOfView(cells, inSight, focus) {
	if (cells + 2 * MARGIN <= inSight) return (cells - inSight) / 2;
	return clamp(focus + 0.5 - inSight / 2, -MARGIN, cells + MARGIN - inSight);
}
