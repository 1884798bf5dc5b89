// Turns the board a quarter clockwise, so that a wide one fills an upright phone.

/** @import { Cell, Direction, Prediction, Size, Snake, Snapshot } from "./types.js" */
import { DIRECTIONS } from "./geometry.js";

/** @type {(direction: Direction, quarters: number) => Direction} */
export function turnDirection(direction, quarters) {
	return DIRECTIONS[(DIRECTIONS.indexOf(direction) + quarters + 4) % 4];
}

/** @type {(size: Size) => (cell: Cell) => Cell} */
const turnOn =
	({ rows }) =>
	({ x, y }) => ({ x: rows - 1 - y, y: x });

/** @type {(snapshot: Snapshot) => Snapshot} */
export function turnSnapshot(snapshot) {
	const { size } = snapshot.settings;
	const turn = turnOn(size);
	/** @type {(snake: Snake) => Snake} */
	const turnSnake = (snake) => ({
		...snake,
		head: turn(snake.head),
		body: snake.body.map(turn),
		heading: turnDirection(snake.heading, 1),
	});
	const snakes = snapshot.snakes.map(turnSnake);
	return {
		...snapshot,
		settings: { ...snapshot.settings, size: { rows: size.cols, cols: size.rows } },
		snakes,
		yourSnake: snakes.find((snake) => snake.player === snapshot.you),
		fruit: snapshot.fruit.map(turn),
		gold: snapshot.gold.map(turn),
		stones: snapshot.stones.map(turn),
		deaths: snapshot.deaths.map((death) => ({ ...death, at: turn(death.at) })),
		bites: snapshot.bites.map((bite) => ({ ...bite, at: turn(bite.at) })),
	};
}

/** @type {(prediction: Prediction, size: Size) => Prediction} */
export function turnPrediction({ body, facing, eaten }, size) {
	return { body: body.map(turnOn(size)), facing: turnDirection(facing, 1), eaten: eaten.map(turnOn(size)) };
}
