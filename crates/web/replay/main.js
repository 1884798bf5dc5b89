// Plays the games that are in this file, one after another.

/** @import { Frame, PackedGame } from "./frames.js" */
/** @import { StandingsRow } from "./panels.js" */
import { BoardView } from "../page/board.js";
import { find, part, setText } from "../page/dom.js";
import { clamp } from "../page/geometry.js";
import { paintCoordinates, paintHazards } from "./floor.js";
import { Game } from "./frames.js";
import { showFrame, showStandings } from "./panels.js";

/** The news goes back this many frames. */
const RECENT_FRAMES = 100;
const BETWEEN_GAMES_MS = 3000;

/** @type {{title: string, standings: StandingsRow[], notes: string, games: PackedGame[]}} */
const data = JSON.parse(part("data").textContent);
const games = find("games", HTMLSelectElement);
const scrubber = find("scrubber", HTMLInputElement);
const speed = find("speed", HTMLSelectElement);
const coordinates = find("coordinates", HTMLSelectElement);

class Player {
	#game = new Game(data.games[0]);
	#index = -1;
	/** @type {Frame | undefined} */
	#frame;
	#isPaused = false;
	#timer = 0;
	#board = new BoardView(find("board", HTMLCanvasElement), (pen, view) => {
		if (!this.#frame) return;
		paintHazards(pen, this.#frame);
		if (coordinates.value) paintCoordinates(pen, this.#frame, view, coordinates.value === "up");
	});

	/** @param {number} number */
	async open(number) {
		games.selectedIndex = number;
		this.#game = new Game(data.games[number]);
		this.#index = -1;
		scrubber.max = String(this.#game.last);
		await this.goTo(0);
	}

	/** @param {number} wanted */
	async goTo(wanted) {
		const game = this.#game;
		const index = clamp(wanted, 0, game.last);
		const isJump = index !== this.#index + 1 || index === 0;
		this.#index = index;
		scrubber.valueAsNumber = index;
		clearTimeout(this.#timer);
		const count = Math.min(RECENT_FRAMES, index + 1);
		const recent = await Promise.all(Array.from({ length: count }, (_, at) => game.frame(index + 1 - count + at)));
		// The viewer may have moved on while that was unpacked.
		if (game !== this.#game || index !== this.#index) return;

		this.#frame = recent[count - 1];
		const periodMs = this.#frame.periodMs / Number(speed.value);
		if (isJump) this.#board.stop();
		// A wreck is drawn from the frame before.
		if (isJump && count > 1) this.#board.show({ ...recent[count - 2], deaths: [], bites: [] }, null);
		this.#board.show({ ...this.#frame, periodMs }, null);
		showFrame(recent);
		this.#goOnAfter(periodMs);
	}

	/** @param {number} periodMs */
	#goOnAfter(periodMs) {
		clearTimeout(this.#timer);
		const nextGame = games.selectedIndex + 1;
		if (this.#index === this.#game.last && nextGame === games.length) this.#isPaused = true;
		setText(part("pause"), this.#isPaused ? "Play" : "Pause");
		if (this.#isPaused) return;
		if (this.#index < this.#game.last) this.#timer = setTimeout(() => this.goTo(this.#index + 1), periodMs);
		else this.#timer = setTimeout(() => this.open(nextGame), BETWEEN_GAMES_MS);
	}

	/** @param {number} frames */
	step(frames) {
		this.#isPaused = true;
		this.goTo(this.#index + frames);
	}

	togglePause() {
		this.#isPaused = !this.#isPaused;
		if (!this.#isPaused && this.#index === this.#game.last) this.goTo(0);
		else this.#goOnAfter(0);
	}

	/** A Battlesnake's author counts y upwards, and any other bot's counts it down. */
	chooseDefaults() {
		// Battlesnake's board is small, and its games would be over in seconds.
		if (this.#frame?.rules) speed.value = "0.5";
		const snakes = this.#frame?.snakes ?? [];
		if (snakes.some(({ thinkMs }) => thinkMs !== undefined)) coordinates.value = "down";
		if (snakes.some(({ shout }) => shout !== undefined)) coordinates.value = "up";
	}
}

/** @param {Player} player */
function listenToControls(player) {
	games.onchange = () => player.open(games.selectedIndex);
	scrubber.oninput = () => player.goTo(scrubber.valueAsNumber);
	part("pause").onclick = () => player.togglePause();
	part("back").onclick = () => player.step(-1);
	part("forward").onclick = () => player.step(1);
	addEventListener("keydown", (event) => {
		if (event.target instanceof HTMLSelectElement || event.ctrlKey || event.metaKey || event.altKey) return;
		if (event.key === " " || event.key === "p") player.togglePause();
		else if (event.key === "ArrowLeft" || event.key === ",") player.step(-1);
		else if (event.key === "ArrowRight" || event.key === ".") player.step(1);
		else return;
		event.preventDefault();
	});
}

document.title = data.title || data.games[0]?.title;
setText(part("title"), data.title);
setText(part("notes"), data.notes);
showStandings(data.standings);
games.append(...data.games.map(({ title }) => new Option(title)));
if (data.games.length > 0) {
	const player = new Player();
	listenToControls(player);
	player.open(0).then(() => player.chooseDefaults());
} else {
	setText(part("facts"), "There is no game to show.");
}
