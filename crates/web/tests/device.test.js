import assert from "node:assert/strict";
import test from "node:test";
import { keepScreenOn, letScreenSleep } from "../page/awake.js";
import * as storage from "../page/storage.js";

test("a choice lasts for as long as the page in a browser that stores nothing", () => {
	assert.equal(storage.turnsBoard.get(), null);
	storage.turnsBoard.set({ solo: false });
	assert.deepEqual(storage.turnsBoard.get(), { solo: false });
});

test("every wake lock is given back when the room is left", async () => {
	const held = new Set();
	const request = async () => {
		const lock = { release: () => held.delete(lock) };
		held.add(lock);
		return lock;
	};
	Object.defineProperty(globalThis, "navigator", { value: { wakeLock: { request } } });
	keepScreenOn();
	keepScreenOn();
	await new Promise(setImmediate);
	assert.equal(held.size, 1);
	letScreenSleep();
	await new Promise(setImmediate);
	assert.equal(held.size, 0);
});
