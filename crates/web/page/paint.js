// How each thing on the board looks. The pen's unit is one cell, and a cell's centre is its own
// coordinates.

import { MARGIN } from "./camera.js";
/** @import { Cell, Direction, Size, Snapshot } from "./types.js" */
/** @import { Viewport } from "./camera.js" */
import { isCrowd } from "./crowd.js";
import { clamp, OFFSETS } from "./geometry.js";
import { SHADES } from "./protocol.js";
import { secondsLeft } from "./snapshot.js";

/** @typedef {CanvasRenderingContext2D} Pen */

const GROUND = "#151b2b";
const CHEQUER = "#192033";
const WALL = "#566094";
const STONE = "#98a0b3";
const FRUIT = "#ff4040";
const GOLD = "#ffd75f";
const INK = "#0b0e17";
const RING_WARNING_SECONDS = 3;
/** In pixels. Smaller cells have no pattern. */
const MIN_CHEQUER = 7;
/** How many cells of the view the longer side of the overview covers. */
const OVERVIEW_CELLS = 4.5;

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
	const { stones, wallCount } = snapshot;
	pen.fillStyle = WALL;
	pen.beginPath();
	for (const { x, y } of stones.slice(0, wallCount)) pen.rect(x - 0.5, y - 0.5, 1, 1);
	pen.fill();
	// A thick round outline makes a rounded square, for which older browsers have no call.
	pen.strokeStyle = STONE;
	pen.lineJoin = "round";
	pen.lineWidth = 0.5;
	pen.beginPath();
	for (const { x, y } of stones.slice(wallCount)) pen.rect(x - 0.18, y - 0.18, 0.36, 0.36);
	pen.stroke();
	pen.lineJoin = "miter";
	paintRings(pen, snapshot, nowMs);
}

/**
 * Those that have closed, and one that is about to.
 * @type {(pen: Pen, snapshot: Snapshot, nowMs: number, leastWidth?: number) => void}
 */
function paintRings(pen, snapshot, nowMs, leastWidth = 1) {
	const { round } = snapshot;
	if (!round) return;
	pen.strokeStyle = WALL;
	if (round.inset > 0) band(pen, snapshot, 0, round.inset);
	const hasRings = round.phase === "playing" && !round.isTimed;
	if (hasRings && (secondsLeft(snapshot) ?? Infinity) <= RING_WARNING_SECONDS) {
		pen.strokeStyle = `rgba(255, 150, 30, ${0.4 + 0.2 * Math.sin(nowMs / 110)})`;
		band(pen, snapshot, round.inset, round.inset + leastWidth);
	}
}

/** @type {(pen: Pen, cell: Cell) => void} */
export function paintFruit(pen, { x, y }) {
	disc(pen, { x, y: y + 0.04 }, 0.38, FRUIT);
	disc(pen, { x: x - 0.13, y: y - 0.07 }, 0.09, "#ffb3b3");
	disc(pen, { x: x + 0.14, y: y - 0.35 }, 0.12, "#5fd75f");
}

/** @type {(pen: Pen, centre: Cell, points: number, outer: number, inner: number, turn: number) => void} */
function star(pen, { x, y }, points, outer, inner, turn) {
	pen.beginPath();
	for (let corner = 0; corner < 2 * points; corner += 1) {
		const radius = corner % 2 === 0 ? outer : inner;
		const angle = turn + (Math.PI * corner) / points;
		pen.lineTo(x + radius * Math.sin(angle), y - radius * Math.cos(angle));
	}
	pen.fill();
}

/** @type {(pen: Pen, cell: Cell, nowMs: number) => void} */
export function paintGold(pen, cell, nowMs) {
	disc(pen, cell, 0.85 + 0.15 * Math.sin(nowMs / 150), `${GOLD}33`);
	pen.fillStyle = GOLD;
	star(pen, cell, 5, 0.62, 0.27, 0.2 * Math.sin(nowMs / 300));
}

/**
 * Two long teeth and a halo, which go under the head.
 * @type {(pen: Pen, head: Cell, facing: Direction) => void}
 */
export function paintFang(pen, head, facing) {
	disc(pen, head, 0.95, `${GOLD}40`);
	disc(pen, head, 0.68, GOLD);
	pen.save();
	pen.translate(head.x, head.y);
	pen.rotate(Math.atan2(OFFSETS[facing].y, OFFSETS[facing].x));
	pen.fillStyle = "#fff";
	pen.fill(new Path2D("M.2-.55L1.3-.3L.3-.02ZM.2 .55L1.3 .3L.3 .02Z"));
	pen.restore();
}

/**
 * A flash, and the part that was bitten off as it flies apart. `age` goes from 0 to 1.
 * @type {(pen: Pen, wound: {at: Cell, lost: Cell[], colour: string}, age: number) => void}
 */
export function paintBite(pen, { at, lost, colour }, age) {
	const spread = 1 - (1 - age) ** 3;
	pen.globalAlpha = 1 - age;
	for (const [index, { x, y }] of lost.entries()) {
		const angle = 2.4 * index;
		disc(
			pen,
			{ x: x + 1.5 * spread * Math.cos(angle), y: y + 1.5 * spread * Math.sin(angle) },
			0.4 * (1 - age),
			colour,
		);
	}
	pen.globalAlpha = 0.8 * (1 - spread);
	pen.fillStyle = GOLD;
	star(pen, at, 9, 1.5 + 3.5 * spread, 0.7 + 1.3 * spread, age);
	pen.globalAlpha = 1;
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

/** @typedef {{x: number, y: number, width: number, height: number}} Box In pixels, by its centre. */

/** @type {(one: Box, other: Box) => boolean} */
function overlaps(one, other) {
	const isLevel = Math.abs(one.y - other.y) < (one.height + other.height) / 2;
	return isLevel && Math.abs(one.x - other.x) < (one.width + other.width) / 2;
}

/**
 * Each goes above or below its head, and on the board. One that has no clear place is left out.
 * @type {(pen: Pen, labels: {text: string, head: Cell, isLoud?: boolean}[], view: Viewport, size: Size) => void}
 */
export function paintLabels(pen, labels, view, { rows, cols }) {
	const { scale } = view;
	// By the height of the screen, so that they can be read from across a room.
	const usualPixels = Math.max(13, (Math.min(view.height, rows + 1) * scale) / 38);
	pen.save();
	pen.scale(1 / scale, 1 / scale);
	/** @type {Box[]} */
	const taken = [];
	for (const { text, head, isLoud } of labels) {
		const pixels = isLoud ? 2 * usualPixels : usualPixels;
		const height = 1.2 * pixels;
		pen.font = `700 ${pixels}px system-ui, sans-serif`;
		pen.fillStyle = isLoud ? GOLD : "#fff";
		const width = pen.measureText(text).width + pixels / 2;
		const x = clamp(head.x * scale, width / 2 - scale / 2, (cols - 0.5) * scale - width / 2);
		const boxes = [-1, 1].map((side) => ({ x, y: head.y * scale + side * (0.6 * scale + height / 2), width, height }));
		const onBoard = boxes.filter(({ y }) => y > height / 2 - scale / 2 && y < (rows - 0.5) * scale - height / 2);
		const box = onBoard.find((one) => !taken.some((other) => overlaps(one, other)));
		if (!box) continue;
		taken.push(box);
		paintText(pen, text, box);
	}
	pen.restore();
}

/**
 * It is clipped, since a letter can have a tower of accents.
 * @type {(pen: Pen, text: string, box: Box) => void}
 */
function paintText(pen, text, { x, y, width, height }) {
	pen.save();
	pen.beginPath();
	pen.rect(x - width / 2, y - 0.6 * height, width, 1.2 * height);
	pen.clip();
	pen.textAlign = "center";
	pen.textBaseline = "middle";
	pen.lineWidth = 4;
	pen.strokeStyle = INK;
	pen.strokeText(text, x, y);
	pen.fillText(text, x, y);
	pen.restore();
}

/**
 * The whole board, small, in a top corner of the view that your head is not near.
 * @type {(pen: Pen, snapshot: Snapshot, view: Viewport, head: Cell, nowMs: number) => void}
 */
export function paintOverview(pen, snapshot, view, head, nowMs) {
	const { rows, cols } = snapshot.settings.size;
	const scale = OVERVIEW_CELLS / Math.max(rows, cols);
	const isHeadRight = head.x - view.left > 0.7 * view.width;
	const left = isHeadRight ? Math.max(view.left, 0) : Math.min(view.left + view.width, cols) - cols * scale - 1;
	pen.save();
	pen.translate(left, Math.max(view.top, 0));
	pen.scale(scale, scale);
	pen.globalAlpha = 0.7;
	pen.fillStyle = INK;
	pen.fillRect(-0.5, -0.5, cols, rows);
	pen.globalAlpha = 1;
	pen.lineJoin = "miter";
	const dot = 0.16 / scale;
	paintRings(pen, snapshot, nowMs, 2 * dot);
	pen.lineWidth = dot / 2;
	pen.strokeStyle = STONE;
	pen.strokeRect(-0.5, -0.5, cols, rows);
	pen.fillStyle = STONE;
	for (const { x, y } of snapshot.stones) pen.fillRect(x - 0.5, y - 0.5, 1, 1);
	for (const cell of snapshot.gold) disc(pen, cell, dot, GOLD);
	const rivalsDot = isCrowd(snapshot) ? dot / 2 : dot;
	for (const snake of snapshot.snakes) disc(pen, snake.head, rivalsDot, SHADES[snake.player.colour]);
	disc(pen, head, 1.5 * dot, "#fff");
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
