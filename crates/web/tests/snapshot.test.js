// Snapshots, as they are put together from updates.

import assert from "node:assert/strict";
import { test } from "node:test";
import { SnapshotBuilder } from "../page/snapshot.js";

const cells = (...pairs) => pairs.map(([x, y]) => ({ x, y }));
const ada = { id: 7, seat: 2, name: "ada" };
const snake = { seat: 2, head: { x: 0, y: 4 }, steps: ["left", "down"], stacked: 1 };

/** A builder that has been welcomed as ada to a board that wraps, and ways to go on from there. */
function inRoom() {
	const builder = new SnapshotBuilder();
	const tell = (kind, value) => builder.apply({ kind, value });
	tell("welcome", { id: 7 });
	tell("room", { name: "den", settings: { size: { rows: 20, cols: 30 }, wrap: true } });
	tell("roster", [ada]);
	return { tell, frame: (snakes = []) => tell("frame", { tick: 1, snakes, fruit: [] }) };
}

test("a body is unpacked across an edge, and belongs to whoever has its seat", () => {
	const snapshot = inRoom().frame([snake]);
	assert.deepEqual(snapshot.yourSnake.body, cells([0, 4], [29, 4], [29, 5], [29, 5]));
	assert.equal(snapshot.yourSnake.player, ada);
	assert.equal(snapshot.you, ada);
});

test("someone who loses their seat is no longer a player, though another takes it", () => {
	const { tell, frame } = inRoom();
	tell("roster", [{ ...ada, id: 8 }]);
	const snapshot = frame([snake]);
	assert.deepEqual([snapshot.you, snapshot.yourSnake, snapshot.snakes.length], [undefined, undefined, 1]);
});

test("state stands until it is replaced, and deaths and chat are in one snapshot only", () => {
	const { tell, frame } = inRoom();
	assert.equal(tell("watching", 3), undefined);
	tell("death", { id: 7 });
	tell("chat", { text: "hi" });
	const snapshots = [frame(), frame()];
	const counts = snapshots.map(({ spectators, deaths, chat }) => [spectators, deaths.length, chat.length]);
	assert.deepEqual(counts[0], [3, 1, 1]);
	assert.deepEqual(counts[1], [3, 0, 0]);
});

test("a change to the stones keeps the start of the list, and leaves earlier snapshots alone", () => {
	const { tell, frame } = inRoom();
	tell("stones", { kept: 0, added: cells([1, 1], [2, 2]) });
	const before = frame();
	tell("stones", { kept: 1, added: cells([3, 3]) });
	assert.deepEqual(frame().stones, cells([1, 1], [3, 3]));
	assert.deepEqual(before.stones, cells([1, 1], [2, 2]));
});

test("a full board's outcome lasts one frame, and a round's lasts until the next round", () => {
	const { tell, frame } = inRoom();
	const win = { winner: 7 };
	tell("outcome", win);
	assert.deepEqual([frame().outcome, frame().outcome], [win, null]);

	tell("status", { round: { phase: "over" } });
	tell("outcome", win);
	assert.deepEqual([frame().outcome, frame().outcome], [win, win]);
	tell("status", { round: { phase: "countdown" } });
	assert.equal(frame().outcome, null);
});

test("a frame before its room, or a snake with no player, is an error", () => {
	assert.throws(() => new SnapshotBuilder().apply({ kind: "frame", value: { snakes: [] } }), /before its room/);
	assert.throws(() => inRoom().frame([{ ...snake, seat: 3 }]), /no player/);
});
