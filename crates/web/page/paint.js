// How each thing on the board looks. The pen's unit is one cell, and a cell's centre is its own
// coordinates.

/** @import { Cell, Direction, Snapshot } from "./types.js" */
/** @import { Viewport } from "./camera.js" */
import { MARGIN } from "./camera.js";
import { clamp, OFFSETS } from "./geometry.js";
import { secondsLeft } from "./snapshot.js";

/** @typedef {CanvasRenderingContext2D} Pen */

const GROUND = "#151b2b";
const CHEQUER = "#192033";
const WALL = "#566094";
const STONE = "#98a0b3";
const FRUIT = "#ff4040";
const INK = "#0b0e17";
const RING_WARNING_SECONDS = 3;
/** In pixels. Smaller cells have no pattern. */
const MIN_CHEQUER = 7;

/** @type {(pen: Pen, centre: Cell, radius: number, colour: string) => void} */
function disc(pen, { x, y }, radius, colour) {
	pen.fillStyle = colour;
	pen.beginPath();
	pen.arc(x, y, radius, 0, 2 * Math.PI);
	pen.fill();
}

/**
 * The band between two depths, in rings from the edge.
 * @type {(pen: Pen, snapshot: Snapshot, outer: number, inner: number) => void}
 */
function band(pen, { settings: { size } }, outer, inner) {
	const middle = (outer + inner) / 2;
	pen.lineWidth = inner - outer;
	pen.strokeRect(middle - 0.5, middle - 0.5, size.cols - 2 * middle, size.rows - 2 * middle);
}

/**
 * Whatever is painted after this is clipped to the board.
 * @type {(pen: Pen, snapshot: Snapshot, view: Viewport) => void}
 */
export function paintGround(pen, snapshot, view) {
	const { size, wrap } = snapshot.settings;
	pen.strokeStyle = WALL;
	pen.setLineDash(wrap ? [0.25, 0.75] : []);
	band(pen, snapshot, wrap ? -MARGIN / 2 : -MARGIN, 0);
	pen.setLineDash([]);
	pen.beginPath();
	pen.rect(-0.5, -0.5, size.cols, size.rows);
	pen.clip();
	pen.fillStyle = GROUND;
	pen.fill();
	if (view.scale < MIN_CHEQUER) return;

	pen.fillStyle = CHEQUER;
	const left = Math.floor(view.left);
	for (let y = Math.floor(view.top); y < view.top + view.height; y += 1) {
		for (let x = left + ((left + y) & 1); x < view.left + view.width; x += 2) {
			pen.fillRect(x - 0.5, y - 0.5, 1, 1);
		}
	}
}

/** @type {(pen: Pen, snapshot: Snapshot, nowMs: number) => void} */
export function paintObstacles(pen, snapshot, nowMs) {
	const { stones, wallCount, round } = snapshot;
	pen.fillStyle = WALL;
	pen.beginPath();
	for (const { x, y } of stones.slice(0, wallCount)) pen.rect(x - 0.5, y - 0.5, 1, 1);
	pen.fill();
	pen.fillStyle = STONE;
	pen.beginPath();
	for (const { x, y } of stones.slice(wallCount)) pen.roundRect(x - 0.43, y - 0.43, 0.86, 0.86, 0.25);
	pen.fill();
	if (!round) return;

	pen.strokeStyle = WALL;
	if (round.inset > 0) band(pen, snapshot, 0, round.inset);
	const hasRings = round.phase === "playing" && !round.isTimed;
	if (hasRings && (secondsLeft(snapshot) ?? Infinity) <= RING_WARNING_SECONDS) {
		pen.strokeStyle = `rgba(255, 150, 30, ${0.4 + 0.2 * Math.sin(nowMs / 110)})`;
		band(pen, snapshot, round.inset, round.inset + 1);
	}
}

/** @type {(pen: Pen, cell: Cell) => void} */
export function paintFruit(pen, { x, y }) {
	disc(pen, { x, y: y + 0.04 }, 0.38, FRUIT);
	disc(pen, { x: x - 0.13, y: y - 0.07 }, 0.09, "#ffb3b3");
	disc(pen, { x: x + 0.14, y: y - 0.35 }, 0.12, "#5fd75f");
}

/** @type {(pen: Pen, lines: Cell[][], width: number, colour: string) => void} */
export function paintLines(pen, lines, width, colour) {
	pen.lineCap = "round";
	pen.lineJoin = "round";
	pen.lineWidth = width;
	pen.strokeStyle = colour;
	pen.beginPath();
	for (const line of lines) {
		// A line of no length is not drawn by every browser.
		pen.moveTo(line[0].x + 0.001, line[0].y);
		for (const { x, y } of line) pen.lineTo(x, y);
	}
	pen.stroke();
}

/**
 * Yours has a white edge, which tells it from a teammate's and needs no eye for colour.
 * @type {(pen: Pen, lines: Cell[][], facing: Direction, colour: string, isYours: boolean) => void}
 */
export function paintSnake(pen, lines, facing, colour, isYours) {
	const head = lines[0][0];
	if (isYours) {
		paintLines(pen, lines, 0.92, "#fff");
		disc(pen, head, 0.57, "#fff");
	}
	paintLines(pen, lines, isYours ? 0.68 : 0.76, colour);
	disc(pen, head, 0.46, colour);
	const ahead = OFFSETS[facing];
	for (const side of [-0.21, 0.21]) {
		/** @param {number} forward */
		const eye = (forward) => ({
			x: head.x + ahead.x * forward + ahead.y * side,
			y: head.y + ahead.y * forward + ahead.x * side,
		});
		disc(pen, eye(0.12), 0.17, "#fff");
		disc(pen, eye(0.19), 0.1, INK);
	}
}

/** @type {(pen: Pen, at: Cell, radius: number) => void} */
export function paintCrash(pen, { x, y }, radius) {
	pen.strokeStyle = FRUIT;
	pen.lineWidth = 0.2;
	pen.beginPath();
	pen.arc(x, y, radius, 0, 2 * Math.PI);
	pen.stroke();
}

/**
 * Beside a head, and kept on the board.
 * @type {(pen: Pen, text: string, head: Cell, view: Viewport, cols: number) => void}
 */
export function paintLabel(pen, text, head, { scale, height }, cols) {
	// By the height of the screen, so that it can be read from across a room.
	const pixels = Math.max(13, (height * scale) / 38);
	const half = pixels / scale / 2;
	pen.save();
	pen.scale(1 / scale, 1 / scale);
	pen.font = `700 ${pixels}px system-ui, sans-serif`;
	pen.textAlign = "center";
	pen.textBaseline = "middle";
	const margin = pen.measureText(text).width / 2;
	const x = clamp(head.x * scale, margin, (cols - 1) * scale - margin);
	const y = (head.y + (head.y > 1 + 2 * half ? -1 : 1) * (0.7 + half)) * scale;
	pen.lineWidth = 4;
	pen.strokeStyle = INK;
	pen.strokeText(text, x, y);
	pen.fillStyle = "#fff";
	pen.fillText(text, x, y);
	pen.restore();
}

/**
 * At the edge of the view, on the way to fruit that is out of sight.
 * @type {(pen: Pen, fruit: Cell, view: Viewport) => void}
 */
export function paintPointer(pen, fruit, { left, top, width, height }) {
	const x = clamp(fruit.x, left + 0.2, left + width - 1.2);
	const y = clamp(fruit.y, top + 0.2, top + height - 1.2);
	if (Math.hypot(fruit.x - x, fruit.y - y) < 1) return;
	pen.save();
	pen.translate(x, y);
	pen.rotate(Math.atan2(fruit.y - y, fruit.x - x));
	pen.fillStyle = FRUIT;
	pen.fill(new Path2D("M.5 0L-.4 .45L-.2 0L-.4-.45Z"));
	pen.restore();
}
