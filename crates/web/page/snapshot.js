// Puts a server's updates together into snapshots.

/** @import * as T from "./types.js" */
import { applyChanges } from "./changes.js";
import { depth, includes, step } from "./geometry.js";

/** How far beyond its lead an obstacle counts as near a snake. */
const NEAR_CELLS = 4;

export class SnapshotBuilder {
	#id = -1;
	/** @type {T.RoomInfo | undefined} */
	#room;
	/** @type {T.Frame | undefined} */
	#lastFrame;
	/** @type {T.PartyRound | null} */
	#party = null;
	/** @type {T.Status} */
	#status = { periodMs: 100, isPaused: false, round: null, resumesIn: null };
	/** @type {Pick<T.Snapshot, "players" | "tallies" | "stones" | "wallCount" | "spectators" | "inLine" | "personal" | "match" | "today" | "outcome" | "deaths" | "bites" | "chat">} */
	#state = {
		players: [],
		tallies: [],
		stones: [],
		wallCount: 0,
		spectators: 0,
		inLine: 0,
		personal: { placeInLine: null, lastScore: null, savedScore: null, best: 0, hasControls: false, leadMs: null },
		match: null,
		today: { headline: null, standings: [], month: [] },
		outcome: null,
		deaths: [],
		bites: [],
		chat: [],
	};

	/**
	 * A frame completes a snapshot; the other updates are kept for it.
	 * @param {T.Update} update
	 */
	apply(update) {
		const state = this.#state;
		if (update.kind === "frame") return this.#complete(update.value);
		if (update.kind === "frameChanges") return this.#applyChanges(update.value);
		if (update.kind === "welcome") this.#id = update.value.id;
		if (update.kind === "room") this.#room = update.value;
		if (update.kind === "status") this.#status = update.value;
		if (update.kind === "roster") state.players = update.value;
		if (update.kind === "tallies") state.tallies = update.value;
		if (update.kind === "walls") state.wallCount = update.value;
		if (update.kind === "watching") state.spectators = update.value;
		if (update.kind === "line") state.inLine = update.value;
		if (update.kind === "personal") state.personal = update.value;
		if (update.kind === "match") state.match = update.value;
		if (update.kind === "today") state.today = update.value;
		if (update.kind === "outcome") state.outcome = update.value;
		if (update.kind === "death") state.deaths.push(update.value);
		if (update.kind === "bite") state.bites.push(update.value);
		if (update.kind === "party") this.#party = update.value;
		if (update.kind === "chat") state.chat.push(update.value);
		if (update.kind === "stones") {
			state.stones = state.stones.slice(0, update.value.kept).concat(update.value.added);
		}
		return undefined;
	}

	/**
	 * Whether an update is a notice that only repeats the match's note, which comes before it.
	 * @param {T.Update} update
	 */
	isNoted(update) {
		return update.kind === "notice" && update.value === this.#state.match?.note?.text;
	}

	/** @type {(changes: T.FrameChanges) => T.Snapshot} */
	#applyChanges(changes) {
		if (!this.#room || !this.#lastFrame) throw new Error("changes came before any frame");
		for (const death of changes.deaths) {
			const player = this.#state.players.find(({ id }) => id === death.id);
			if (!player) throw new Error("a death has no player");
			this.#state.deaths.push({ ...death, name: player.name });
		}
		return this.#complete(applyChanges(changes, this.#lastFrame, this.#room.settings));
	}

	/** @type {(frame: T.Frame) => T.Snapshot} */
	#complete(frame) {
		const room = this.#room;
		if (!room) throw new Error("a frame came before its room");
		const state = this.#state;
		const { round } = this.#status;
		if (round && round.phase !== "over") state.outcome = null;

		const bySeat = new Map(state.players.map((player) => [player.seat, player]));
		const { mode, map, gold, fangs } = this.#party ?? { ...room.settings, gold: [], fangs: [] };
		const armed = new Set(fangs);
		const snakes = frame.snakes.map((snake) =>
			unpack(snake, bySeat.get(snake.seat), armed.has(snake.seat), room.settings),
		);
		const you = state.players.find((player) => player.id === this.#id);
		const snapshot = {
			...state,
			...this.#status,
			...frame,
			room,
			settings: room.settings,
			mode,
			map,
			gold,
			snakes,
			you,
			hasControls: you?.isOwner || state.personal.hasControls,
			yourSnake: snakes.find((snake) => snake.player.id === this.#id),
		};
		this.#lastFrame = frame;
		state.deaths = [];
		state.bites = [];
		state.chat = [];
		// A round's outcome stands until the next round. A full board's is for one frame.
		if (!round) state.outcome = null;
		return snapshot;
	}
}

/** @type {(snake: T.PackedSnake, player: T.Player | undefined, hasFang: boolean, board: T.Board) => T.Snake} */
function unpack(snake, player, hasFang, board) {
	if (!player) throw new Error("a snake has no player");
	const body = [snake.head];
	let cell = snake.head;
	for (const direction of snake.steps) {
		cell = step(board, cell, direction);
		body.push(cell);
	}
	return { ...snake, player, hasFang, body: body.concat(Array(snake.stacked).fill(cell)) };
}

/**
 * Whether a cell is a stone, off the board, or in a ring that has closed.
 * @type {(snapshot: T.Snapshot, cell: T.Cell) => boolean}
 */
export function isBlocked({ settings, round, stones }, cell) {
	return depth(settings.size, cell) < (round?.inset ?? 0) || includes(stones, cell);
}

/**
 * Whether a wall, a stone or its own body is a short way straight ahead of your snake.
 * @param {T.Snapshot} snapshot
 */
export function isNearObstacle(snapshot) {
	const snake = snapshot.yourSnake;
	if (!snake) return false;
	let cell = snake.head;
	for (let distance = 0; distance < snake.lead + NEAR_CELLS; distance += 1) {
		cell = step(snapshot.settings, cell, snake.heading);
		if (isBlocked(snapshot, cell) || includes(snake.body, cell)) return true;
	}
	return false;
}

/**
 * To the next phase or ring, or the end of a timed round.
 * @param {T.Snapshot} snapshot
 */
export function secondsLeft({ round, tick, periodMs }) {
	if (!round || round.until === null) return null;
	return Math.max(0, Math.ceil(((round.until - tick) * periodMs) / 1000));
}

/** @param {T.Player} player */
export function isServerBot({ isBot, pingMs, isAway }) {
	return isBot && pingMs === null && !isAway;
}

/**
 * You have a seat in a room that others could join, and nobody has.
 * @param {T.Snapshot} snapshot
 */
export function isAlone({ you, players, settings }) {
	return you !== undefined && !settings.isSolo && players.every((player) => player === you || isServerBot(player));
}

/**
 * One player of each side that would be champion by winning this round.
 * @param {T.Snapshot} snapshot
 */
export function atMatchPoint({ match, players }) {
	const close = players.filter(({ wins }) => wins > 0 && wins + 1 === match?.firstTo);
	return close.filter((player) => player.team === null || player === close.find(({ team }) => team === player.team));
}
