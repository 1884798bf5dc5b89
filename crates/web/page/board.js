// The canvas: it keeps what moves between one snapshot and the next, and paints at the screen's rate.

/** @import { Cell, Direction, Prediction, Snake, Snapshot } from "./types.js" */
/** @import { Viewport } from "./camera.js" */
import { viewport, viewportInside } from "./camera.js";
import { isCrowd } from "./crowd.js";
import { clamp, includes, isSame } from "./geometry.js";
import { Motion } from "./motion.js";
import * as paint from "./paint.js";
import { SHADES } from "./protocol.js";
import { rankPlayers } from "./ranking.js";

const WRECK_MS = 700;
const WOUND_MS = 900;
/** More is only slower to paint. */
const MAX_PIXEL_RATIO = 2;

/** @typedef {{lines: Cell[][], at: Cell, sinceMs: number, isYours: boolean}} Wreck */
/** @typedef {{at: Cell, lost: Cell[], colour: string, sinceMs: number}} Wound What is shown of a bite. */

/** The share of its way that the view goes in each picture, as it follows the rings in. */
const ZOOM_EASING = 0.05;
/** With a crowd in sight, more names than this would hide the game. */
const NAMED_IN_CROWD = 12;

export class BoardView {
	/** The rings that the view has closed in by, when it follows no snake. */
	#inset = 0;
	#canvas;
	#pen;
	#paintFloor;
	/** @type {Snapshot | undefined} */
	#snapshot;
	/** @type {Prediction | null} */
	#prediction = null;
	/** @type {Map<number, Motion>} By player. */
	#motions = new Map();
	/** @type {Wreck[]} */
	#wrecks = [];
	/** @type {Wound[]} */
	#wounds = [];
	/** @type {Cell | null} Your head, or where it last was. */
	#focus = null;
	/** @type {Snake[]} In a crowd, these are in the order of the scoreboard. */
	#leaders = [];
	#advancedAtMs = 0;
	#animation = 0;

	/**
	 * @param {HTMLCanvasElement} canvas
	 * @param {(pen: paint.Pen, view: Viewport) => void} [paintFloor] It adds to the ground, under all else.
	 */
	constructor(canvas, paintFloor) {
		this.#paintFloor = paintFloor;
		this.#canvas = canvas;
		this.#pen = /** @type {paint.Pen} */ (canvas.getContext("2d"));
	}

	/** @type {(snapshot: Snapshot, prediction: Prediction | null) => void} */
	show(snapshot, prediction) {
		this.#advance();
		for (const { id, at } of snapshot.deaths) {
			const lines = this.#motions.get(id)?.lines() ?? [];
			this.#wrecks.push({ lines, at, sinceMs: this.#advancedAtMs, isYours: id === snapshot.you?.id });
		}
		for (const { id, at } of snapshot.bites) {
			const victim = this.#snapshot?.snakes.find(({ player }) => player.id === id);
			if (!victim) continue;
			const lost = victim.body.slice(victim.body.findIndex((cell) => isSame(cell, at)));
			this.#wounds.push({ at, lost, colour: SHADES[victim.player.colour], sinceMs: this.#advancedAtMs });
		}
		// Yours is left until you play again, so that you can see what happened.
		const keepsYours = !snapshot.yourSnake && !snapshot.round;
		this.#wrecks = this.#wrecks.filter((wreck) => this.#ageOf(wreck) < 1 || (wreck.isYours && keepsYours));

		const motions = new Map();
		for (const snake of snapshot.snakes) {
			const motion = this.#motions.get(snake.player.id) ?? new Motion();
			motion.moveTo(snake === snapshot.yourSnake && prediction ? prediction.body : snake.body);
			motions.set(snake.player.id, motion);
		}
		this.#motions = motions;
		this.#leaders = isCrowd(snapshot) ? inOrderOfMerit(snapshot) : [];
		this.#snapshot = snapshot;
		this.#prediction = prediction;
		this.#animation ||= requestAnimationFrame(() => this.#animate());
	}

	/**
	 * Your snake has moved on between two frames, or has a turn that its eyes can show.
	 * @param {Prediction} prediction
	 */
	showYours(prediction) {
		this.#advance();
		this.#prediction = prediction;
		this.#motions.get(this.#snapshot?.you?.id ?? -1)?.moveTo(prediction.body);
	}

	stop() {
		cancelAnimationFrame(this.#animation);
		this.#animation = 0;
		this.#motions.clear();
		this.#wrecks = [];
		this.#wounds = [];
		this.#focus = null;
	}

	/** @param {Wreck} wreck */
	#ageOf(wreck) {
		return (this.#advancedAtMs - wreck.sinceMs) / WRECK_MS;
	}

	#advance() {
		const nowMs = performance.now();
		const ticks = (nowMs - this.#advancedAtMs) / (this.#snapshot?.periodMs ?? 1);
		for (const motion of this.#motions.values()) motion.advance(ticks);
		this.#advancedAtMs = nowMs;
		this.#wounds = this.#wounds.filter(({ sinceMs }) => nowMs - sinceMs < WOUND_MS);
	}

	#animate() {
		this.#animation = requestAnimationFrame(() => this.#animate());
		this.#advance();
		const snapshot = this.#snapshot;
		if (!snapshot || this.#canvas.clientHeight === 0) return;
		this.#updateFocus(snapshot);
		this.#pen.save();
		this.#paint(snapshot, this.#prepareCanvas(snapshot));
		this.#pen.restore();
	}

	/** @param {Snapshot} snapshot */
	#updateFocus({ yourSnake, round }) {
		// In a timed round you are back in a moment.
		const stays = round?.isTimed || this.#wrecks.some((wreck) => wreck.isYours);
		if (yourSnake) this.#focus = this.#linesOf(yourSnake)[0][0];
		else if (!stays) this.#focus = null;
		const inset = round?.inset ?? 0;
		this.#inset = Math.min(inset, this.#inset + (inset - this.#inset) * ZOOM_EASING);
	}

	/** @param {Snapshot} snapshot */
	#prepareCanvas(snapshot) {
		const canvas = this.#canvas;
		const screen = { width: canvas.clientWidth, height: canvas.clientHeight };
		const ratio = Math.min(devicePixelRatio, MAX_PIXEL_RATIO);
		const width = Math.round(screen.width * ratio);
		const height = Math.round(screen.height * ratio);
		if (canvas.width !== width || canvas.height !== height) {
			canvas.width = width;
			canvas.height = height;
			// That has emptied the pen's saved state.
			this.#pen.save();
		}
		this.#pen.clearRect(0, 0, width, height);
		const { size } = snapshot.settings;
		const view = this.#focus ? viewport(screen, size, this.#focus) : viewportInside(screen, size, this.#inset);
		this.#pen.scale(view.scale * ratio, view.scale * ratio);
		this.#pen.translate(0.5 - view.left, 0.5 - view.top);
		return view;
	}

	/** @param {Snake} snake */
	#linesOf(snake) {
		return this.#motions.get(snake.player.id)?.lines() ?? [[snake.head]];
	}

	/** @type {(snapshot: Snapshot, view: Viewport) => void} */
	#paint(snapshot, view) {
		const pen = this.#pen;
		paint.paintGround(pen, snapshot, view);
		this.#paintFloor?.(pen, view);
		paint.paintObstacles(pen, snapshot, this.#advancedAtMs);
		/** @param {Cell} cell */
		const isLeft = (cell) => !includes(this.#prediction?.eaten ?? [], cell);
		const fruit = snapshot.fruit.filter(isLeft);
		for (const wound of this.#wounds) paint.paintBite(pen, wound, (this.#advancedAtMs - wound.sinceMs) / WOUND_MS);
		for (const cell of fruit) paint.paintFruit(pen, cell);
		for (const cell of snapshot.gold.filter(isLeft)) paint.paintGold(pen, cell, this.#advancedAtMs);
		for (const wreck of this.#wrecks) this.#paintWreck(wreck);

		const { yourSnake } = snapshot;
		for (const snake of snapshot.snakes) {
			if (snake !== yourSnake) this.#paintSnake(snake, snake.heading, false);
		}
		if (yourSnake) this.#paintSnake(yourSnake, this.#prediction?.facing ?? yourSnake.heading, true);
		this.#paintLabels(snapshot, view);
		if (!view.isCropped || !this.#focus) return;
		paint.paintOverview(pen, snapshot, view, this.#focus, this.#advancedAtMs);
		if (fruit.length > 0) paint.paintPointer(pen, nearest(fruit, this.#focus), view);
	}

	/** @type {(snake: Snake, facing: Direction, isYours: boolean) => void} */
	#paintSnake(snake, facing, isYours) {
		const lines = this.#linesOf(snake);
		if (snake.hasFang) paint.paintFang(this.#pen, lines[0][0], facing);
		paint.paintSnake(this.#pen, lines, facing, SHADES[snake.player.colour], isYours);
	}

	/** @param {Wreck} wreck */
	#paintWreck(wreck) {
		const age = clamp(this.#ageOf(wreck), 0, 1);
		this.#pen.globalAlpha = Math.max(1 - age, wreck.isYours ? 0.6 : 0);
		paint.paintLines(this.#pen, wreck.lines, 0.6, "#7c8499");
		paint.paintCrash(this.#pen, wreck.at, 0.4 + 0.8 * age);
		this.#pen.globalAlpha = 1;
	}

	/** @type {(snapshot: Snapshot, view: Viewport) => void} */
	#paintLabels(snapshot, view) {
		const { yourSnake } = snapshot;
		const namesAll = !yourSnake || snapshot.isPaused || snapshot.round?.phase === "countdown";
		let rivals = snapshot.snakes.filter((snake) => namesAll && snake !== yourSnake);
		if (isCrowd(snapshot) && !view.isCropped) {
			rivals = this.#leaders.filter((snake) => namesAll && snake !== yourSnake).slice(0, NAMED_IN_CROWD);
		}
		// Yours comes first, and so gets a place.
		const named = yourSnake && (namesAll || yourSnake.wait > 0) ? [yourSnake, ...rivals] : rivals;
		const labels = named.map((snake) => ({
			text: snake === yourSnake ? "You" : snake.player.name,
			head: this.#linesOf(snake)[0][0],
		}));
		const bites = this.#wounds.map(({ at }) => ({ text: "CHOMP!", head: at, isLoud: true }));
		paint.paintLabels(this.#pen, [...bites, ...labels], view, snapshot.settings.size);
	}
}

/** @type {(cells: Cell[], to: Cell) => Cell} */
function nearest(cells, to) {
	/** @param {Cell} cell */
	const distance = (cell) => Math.hypot(cell.x - to.x, cell.y - to.y);
	return cells.reduce((best, cell) => (distance(cell) < distance(best) ? cell : best));
}

/** @param {Snapshot} snapshot */
function inOrderOfMerit(snapshot) {
	const byPlayer = new Map(snapshot.snakes.map((snake) => [snake.player, snake]));
	return rankPlayers(snapshot).flatMap(({ player }) => byPlayer.get(player) ?? []);
}
