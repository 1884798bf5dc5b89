// A recorded game: its frames, which are unpacked a part at a time, as the page's own snapshots.

/** @import * as T from "../page/types.js" */
import { COLOURS } from "../page/protocol.js";

/**
 * @typedef {{title: string, frameCount: number, framesInPart: number, parts: string[]}} PackedGame
 * @typedef {T.Snake & {health: number, thinkMs?: number, shout?: string}} Snake
 * @typedef {Omit<T.Snapshot, "snakes"> & {snakes: Snake[], rules: string | null, hazards: T.Cell[]}} Frame
 */

/** Frames with no period of their own, such as a turn-based game's, are shown for this long. */
const DEFAULT_PERIOD_MS = 250;
const PARTS_KEPT = 3;

export class Game {
	#packed;
	/** @type {Map<number, Promise<Frame[]>>} The oldest is first. */
	#parts = new Map();

	/** @param {PackedGame} packed */
	constructor(packed) {
		this.#packed = packed;
		this.last = packed.frameCount - 1;
	}

	/** @param {number} index */
	async frame(index) {
		const number = Math.floor(index / this.#packed.framesInPart);
		const part = this.#parts.get(number) ?? unpack(this.#packed.parts[number]);
		this.#parts.set(number, part);
		for (const old of [...this.#parts.keys()].slice(0, -PARTS_KEPT)) this.#parts.delete(old);
		return (await part)[index % this.#packed.framesInPart];
	}
}

/** @param {string} base64 */
async function unpack(base64) {
	const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
	const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
	const text = await new Response(stream).text();
	const lines = text
		.trimEnd()
		.split("\n")
		.map((line) => JSON.parse(line));
	const frames = lines.map(toFrame);
	for (const [index, { walls_from }] of lines.entries()) {
		if (walls_from === undefined) continue;
		const { stones, wallCount } = frames[walls_from];
		Object.assign(frames[index], { wallCount, stones: stones.slice(0, wallCount).concat(frames[index].stones) });
	}
	return frames;
}

/** @param {[number, number]} pair */
const toCell = ([x, y]) => ({ x, y });

/** @type {(event: any) => any} */
const withCell = (event) => ({ ...event, at: toCell(event.at) });

/**
 * `docs/json.md` has the fields of the line. Whoever recorded it is not the one who is watching.
 * @type {(line: any) => Frame}
 */
function toFrame(line) {
	const { round, match, mode } = line;
	// An old recording has no list of players.
	const players = (line.players.length > 0 ? line.players : line.snakes).map(toPlayer);
	const snakes = line.snakes.map((/** @type {any} */ snake) => toSnake(snake, players));
	return {
		...line,
		settings: { size: { rows: line.rows, cols: line.cols }, wrap: line.wrap },
		periodMs: line.period_ms || DEFAULT_PERIOD_MS,
		round: round && {
			...round,
			until: round.ticks_left === null ? null : line.tick + round.ticks_left,
			isTimed: match !== null && !["royale", "trail"].includes(mode),
		},
		match: match && { ...match, firstTo: match.first_to, teams: line.teams },
		outcome: line.draw || line.winner !== null ? { winner: line.winner } : null,
		players,
		snakes,
		tallies: line.players.map((/** @type {any} */ player) => toTally(player, snakes)),
		fruit: line.fruit.map(toCell),
		gold: line.gold.map(toCell),
		stones: line.stones.map(toCell),
		hazards: line.hazards.map(toCell),
		wallCount: line.walls.length,
		deaths: line.deaths.map(withCell),
		bites: line.bites.map(withCell),
		you: undefined,
	};
}

/** @type {(player: any) => T.Player} */
function toPlayer(player) {
	return {
		team: null,
		wins: 0,
		points: 0,
		colour: COLOURS[player.seat % COLOURS.length],
		...player,
		isAway: player.away,
	};
}

/** @type {(snake: any, players: T.Player[]) => Snake} */
function toSnake(snake, players) {
	const body = snake.body.map(toCell);
	const player = players.find(({ id }) => id === snake.id) ?? toPlayer(snake);
	return { ...snake, body, head: body[0], player, hasFang: snake.fang, thinkMs: snake.think_ms };
}

/**
 * The line counts the run that is going on, which a tally leaves out.
 * @type {(player: any, snakes: Snake[]) => T.Tally}
 */
function toTally(player, snakes) {
	const score = snakes.find((snake) => snake.player.id === player.id)?.score ?? 0;
	return {
		...player,
		roundFruit: player.round_fruit - score,
		total: player.total - score,
		lastScore: player.last_score,
	};
}
