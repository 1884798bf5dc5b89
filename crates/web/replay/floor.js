// What only a replay has on the floor of its board: hazards, and coordinates.

/** @import { Viewport } from "../page/camera.js" */
/** @import { Pen } from "../page/paint.js" */
/** @import { Frame } from "./frames.js" */

/** A number needs this many pixels, so on a large board only some cells have one. */
const MIN_LABEL_PIXELS = 18;
const LABEL_STEPS = [1, 2, 5, 10, 20];

/** @type {(pen: Pen, frame: Frame) => void} */
export function paintHazards(pen, { hazards }) {
	pen.fillStyle = "#a040c066";
	for (const { x, y } of hazards) pen.fillRect(x - 0.5, y - 0.5, 1, 1);
}

/**
 * The numbers run along the left side, and along the row in which y is 0.
 * @type {(pen: Pen, frame: Frame, view: Viewport, countsUp: boolean) => void}
 */
export function paintCoordinates(pen, { settings: { size } }, { scale }, countsUp) {
	const step = LABEL_STEPS.find((cells) => cells * scale >= MIN_LABEL_PIXELS) ?? 50;
	/** @type {(number: number, x: number, y: number) => void} */
	const label = (number, x, y) => pen.fillText(String(number), x * scale, (countsUp ? size.rows - 1 - y : y) * scale);
	pen.save();
	pen.scale(1 / scale, 1 / scale);
	pen.font = `${Math.max(10, 0.4 * scale)}px system-ui, sans-serif`;
	pen.textAlign = "center";
	pen.textBaseline = "middle";
	pen.fillStyle = "#7f8ab0";
	for (let x = 0; x < size.cols; x += step) label(x, x, 0);
	for (let y = step; y < size.rows; y += step) label(y, 0, y);
	pen.restore();
}
