// Presses arrow keys in a page that is playing, and counts the turns that the server made on the
// cell which the snake's head was being drawn into.

/** Runs in the page. It listens in on what the board is given to draw. */
async function watchTurns() {
	const { BoardView } = await import("./board.js");
	const { isSame } = await import("./geometry.js");
	const tally = { turns: 0, landed: 0, heading: null, isMoving: false };
	let pressed = [];
	let drawn;
	let confirmed;

	const show = BoardView.prototype.show;
	BoardView.prototype.show = function (snapshot, prediction) {
		show.call(this, snapshot, prediction);
		const snake = snapshot.yourSnake;
		if (!snake) pressed = [];
		if (snake && confirmed && snake.heading !== confirmed) {
			const turn = pressed.shift();
			tally.turns += 1;
			tally.landed += Number(turn?.direction === snake.heading && isSame(turn.cell, snake.body[1]));
		}
		drawn = prediction?.body[0];
		confirmed = snake?.heading;
		tally.isMoving = snake?.wait === 0;
		tally.heading = pressed.at(-1)?.direction ?? confirmed;
	};
	const move = BoardView.prototype.showYours;
	BoardView.prototype.showYours = function (prediction) {
		move.call(this, prediction);
		drawn = prediction.body[0];
	};
	const onKey = (event) => pressed.push({ cell: drawn, direction: event.key.slice("Arrow".length).toLowerCase() });
	addEventListener("keydown", onKey, { capture: true });
	window.tally = tally;
}

/** Turning this way makes a staircase, which does not run into itself. */
const STAIRCASE = { right: "ArrowDown", left: "ArrowUp", up: "ArrowLeft", down: "ArrowRight" };

export async function countTurns(page, count) {
	await page.evaluate(watchTurns);
	for (;;) {
		// Long enough that two keys never fall on one cell.
		await page.waitForTimeout(300 + 300 * Math.random());
		const tally = await page.evaluate("tally");
		if (tally.turns >= count) return tally;
		if (tally.isMoving) await page.keyboard.press(STAIRCASE[tally.heading]);
		if (!tally.heading) await page.keyboard.press("r");
	}
}
