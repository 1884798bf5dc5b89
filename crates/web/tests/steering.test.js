// Lag hiding, gliding and the camera, without a browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { viewport } from "../page/camera.js";
import { Motion } from "../page/motion.js";
import { Predictor } from "../page/prediction.js";

const size = { rows: 20, cols: 30 };
const cells = (...pairs) => pairs.map(([x, y]) => ({ x, y }));

/** At tick 10, a snake that is going right from [x, 5], with a lead of 2. */
function snapshot(x, changes = {}) {
	const body = cells([x, 5], [x - 1, 5], [x - 2, 5]);
	const yourSnake = { head: body[0], body, heading: "right", wait: 0, lead: 2, turnsDone: 0, ...changes };
	return {
		tick: 10,
		periodMs: 100,
		personal: { leadMs: null },
		settings: { size, wrap: false },
		round: null,
		stones: [],
		fruit: [],
		gold: [],
		yourSnake,
	};
}

test("a turn is stamped for the step after the one drawn, and is drawn until the server has it", () => {
	const predictor = new Predictor();
	assert.deepEqual(predictor.predict(snapshot(5)).body[0], { x: 7, y: 5 });
	assert.deepEqual(predictor.stampTurn(snapshot(5), "up"), { direction: "up", tick: 13 });
	assert.equal(predictor.predict(snapshot(5)).facing, "up");

	const next = { ...snapshot(6), tick: 11 };
	predictor.reconcile(next);
	assert.deepEqual(predictor.predict(next).body, cells([7, 4], [7, 5], [6, 5]));
	predictor.reconcile(snapshot(6, { turnsDone: 1 }));
	assert.equal(predictor.predict(next).facing, "right");
});

test("with a lead of 130 ms the snake is drawn one tick ahead, and two once it has moved on", () => {
	const predictor = new Predictor();
	const frame = { ...snapshot(5), personal: { leadMs: 130 } };
	assert.deepEqual(predictor.predict(frame).body[0], { x: 6, y: 5 });
	assert.equal(new Predictor().stampTurn(frame, "up").tick, 12);
	predictor.movedOnTo = 12;
	assert.deepEqual(predictor.predict(frame).body[0], { x: 7, y: 5 });
	assert.equal(predictor.stampTurn(frame, "up").tick, 13);
});

test("a repeat, a reversal and a fourth turn ahead are not sent, but a new snake can be aimed any way", () => {
	const predictor = new Predictor();
	const ticks = ["right", "left", "up", "left", "down", "right"].map(
		(way) => predictor.stampTurn(snapshot(5), way)?.tick,
	);
	assert.deepEqual(ticks, [undefined, undefined, 13, 14, 15, undefined]);
	const coiled = snapshot(5, { body: cells([5, 5], [5, 5], [5, 5]), wait: 8 });
	assert.equal(new Predictor().stampTurn(coiled, "left").tick, 13);
});

test("the server is told of each move near an obstacle or with a turn on its way", () => {
	const predictor = new Predictor();
	assert.equal(predictor.isInDanger(snapshot(23)), false);
	assert.equal(predictor.isInDanger(snapshot(24)), true);
	assert.equal(predictor.isInDanger({ ...snapshot(5), stones: cells([9, 5]) }), true);
	predictor.stampTurn(snapshot(5), "up");
	assert.equal(predictor.isInDanger(snapshot(5)), true);
});

test("a snake glides round a corner, and its tail stays while it grows", () => {
	const motion = new Motion();
	motion.moveTo(cells([5, 5], [4, 5], [3, 5]));
	motion.advance(1);
	motion.moveTo(cells([5, 6], [5, 5], [4, 5], [4, 5]));
	motion.advance(0.5);
	assert.deepEqual(motion.lines(), [cells([5, 5.5], [5, 5], [4, 5], [3.5, 5])]);
	motion.advance(0.5);
	motion.moveTo(cells([5, 7], [5, 6], [5, 5], [4, 5]));
	motion.advance(0.25);
	assert.deepEqual(motion.lines(), [cells([5, 6.25], [5, 6], [5, 5], [4, 5])]);
});

test("a snake that wraps leaves by one edge and comes in by the other", () => {
	const motion = new Motion();
	motion.moveTo(cells([0, 5], [29, 5], [28, 5]));
	motion.advance(0.75);
	assert.deepEqual(motion.lines(), [cells([-0.25, 5], [-1, 5]), cells([29.75, 5], [29, 5], [28, 5])]);
});

test("the camera follows only where cells would be too small, and stops at the wall", () => {
	const phone = { width: 380, height: 380 };
	const large = { rows: 100, cols: 100 };
	assert.equal(viewport(phone, size, { x: 0, y: 0 }).isCropped, false);
	assert.equal(viewport(phone, large, null).isCropped, false);
	const view = viewport(phone, large, { x: 50, y: 0 });
	assert.equal(view.left + view.width / 2, 50.5);
	assert.ok(view.top < 0 && view.top > -1 && view.scale >= 10);
});
