// The link, on a made-up socket and a made-up clock.

import assert from "node:assert/strict";
import { afterEach, beforeEach, mock, test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { Link } from "../page/link.js";
import { encodeIntent, encodeRequest, GREETING } from "../page/protocol.js";
import { record, text } from "../page/wire.js";

const TOKEN = Array(16).fill(9);
const WELCOME = [3, 7, ...TOKEN];
/** A room of 20x30 with 8 seats, in which matches are first to 3. */
const ROOM = [4, ...text("den"), ...record([...text("royale"), 20, 30, 8, 0, 100, 0, 0, 0, 3, 0, 90])];
/** Ada, who is pink and the owner. */
const ROSTER = [6, 1, ...record([0, 7, ...text("ada"), 0, 0, 0, 0, 3, 0, 0, 1])];
const EMPTY_FRAME = [0, 10, 0, 0];
/** At tick 10 her snake is going right from [5, 5], with a lead of 2. */
const FRAME = [0, 10, 1, 0, 10, 10, 1, 3, 2, 1, 0, 0, 2, 0, 0];
const HEARTBEAT = [1];
const PERIOD_OF_100_MS = [5, 0xfc, 0, 0xe1, 0xf5, 5, 0, 1, 0, 0];
const LEAD_OF_130_MS = [9, 0, 0, 1, 0, 0, 0, 1, 130];
const refusal = (reason, why) => [2, reason, ...text(why)];
const withLength = (message) => [0, 0, 0, message.length, ...message];

let sockets;
let now;

/** The test is the server at its far end. */
class FakeSocket {
	static OPEN = 1;
	readyState = FakeSocket.OPEN;
	sent = [];

	constructor() {
		sockets.push(this);
	}

	send(bytes) {
		this.sent.push([...bytes.subarray(4)]);
	}

	close() {
		this.readyState = 3;
	}

	deliver(bytes) {
		this.onmessage?.({ data: Uint8Array.from(bytes).buffer });
	}

	say(...messages) {
		this.deliver(messages.flatMap(withLength));
	}

	admit(frame = FRAME) {
		this.onopen();
		this.say(GREETING, WELCOME, ROOM, ROSTER, frame);
	}
}

beforeEach(() => {
	sockets = [];
	now = 0;
	globalThis.WebSocket = FakeSocket;
	globalThis.location = { href: "http://snake.example/" };
	globalThis.document = { hidden: false };
	mock.timers.enable({ apis: ["setTimeout"] });
	mock.method(performance, "now", () => now);
	// The least jitter, which halves each wait.
	mock.method(Math, "random", () => 0);
});

afterEach(() => mock.reset());

function pass(ms) {
	for (let passed = 0; passed < ms; passed += 1) {
		now += 1;
		mock.timers.tick(1);
	}
}

function open(isSpectator = false) {
	const seen = { snapshots: [], moves: [], trouble: null, failure: null };
	const join = {
		name: "ada",
		room: "den",
		isSpectator,
		options: {},
		token: null,
		colour: null,
		nameClaim: "ask",
		canAskForCode: true,
		mustBeNew: false,
		mustExist: false,
	};
	const link = new Link(join, "", {
		onSnapshot: (snapshot) => seen.snapshots.push(snapshot),
		onMove: (prediction) => seen.moves.push(prediction.body[0]),
		onUpdate() {},
		onShutOut() {},
		onTrouble: (trouble) => Object.assign(seen, { trouble }),
		onFailure: (failure) => Object.assign(seen, { failure }),
	});
	return { link, seen };
}

const acks = (socket) => socket.sent.slice(2).flatMap(([kind, count]) => (kind === 0 ? [count] : []));

test("the request waits for the greeting, and messages may be split anywhere", () => {
	const { link, seen } = open();
	const request = encodeRequest({ kind: "join", join: link.join }, "");
	const [socket] = sockets;
	socket.onopen();
	link.send({ kind: "respawn" });
	assert.deepEqual(socket.sent, [GREETING]);
	for (const byte of [GREETING, WELCOME, ROOM, ROSTER, FRAME].flatMap(withLength)) socket.deliver([byte]);
	assert.deepEqual(socket.sent[1], request);
	assert.deepEqual(seen.snapshots[0].yourSnake.head, { x: 5, y: 5 });
});

test("a player answers its first ten beats, then one in each 240 ms", () => {
	open();
	const [socket] = sockets;
	socket.admit();
	for (let beat = 2; beat <= 16; beat += 1) {
		pass(100);
		socket.say(FRAME);
	}
	assert.deepEqual(acks(socket), [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 13, 16]);
});

test("the snake moves on when a key could no longer reach the tick, and the server is told if it is turning", () => {
	const { link, seen } = open();
	const [socket] = sockets;
	socket.admit(HEARTBEAT);
	socket.say(PERIOD_OF_100_MS, LEAD_OF_130_MS, FRAME);
	pass(69);
	assert.equal(link.steer("up").facing, "up");
	assert.deepEqual(socket.sent.at(-1), encodeIntent({ kind: "turn", turn: { direction: "up", tick: 12 } }));
	assert.deepEqual(seen.moves, []);
	pass(2);
	assert.deepEqual(seen.moves, [{ x: 6, y: 4 }]);
	assert.deepEqual(socket.sent.at(-1), encodeIntent({ kind: "turnsSent", tick: 12 }));
});

test("a wall whose room is closed waits for it to be made again, and does not make it", () => {
	const { link, seen } = open(true);
	sockets[0].admit(EMPTY_FRAME);
	sockets[0].say(refusal(0, "the host has closed this room"));
	pass(5000);
	assert.deepEqual([seen.failure, sockets.length, link.join.mustExist], [null, 2, true]);
});

test("a stall is shown after 750 ms and cleared by a beat, and 3 s of silence ends the connection", () => {
	const { seen } = open();
	sockets[0].admit();
	pass(749);
	assert.equal(seen.trouble, null);
	pass(1);
	assert.match(seen.trouble, /Waiting for the server/);
	sockets[0].say(HEARTBEAT);
	assert.equal(seen.trouble, null);
	pass(3000);
	assert.match(seen.trouble, /Reconnecting: the server has stopped answering/);
});

test("it comes back with its token, and with all that would make the room again", () => {
	const { link } = open();
	sockets[0].admit();
	sockets[0].onclose();
	pass(50);
	sockets[1].onopen();
	sockets[1].say(GREETING);
	const { token, colour, nameClaim, options } = link.join;
	assert.deepEqual([token, colour, nameClaim, options.mode, options.firstTo], [TOKEN, "pink", "no", "royale", 3]);
	assert.deepEqual(sockets[1].sent[1], encodeRequest({ kind: "join", join: link.join }, ""));
});

test("each wait is twice the last up to a limit, and a beat starts them afresh", () => {
	open();
	function waitAfterFailure() {
		const start = now;
		const failed = sockets.at(-1);
		failed.onopen();
		failed.onclose();
		while (sockets.at(-1) === failed) pass(1);
		return now - start;
	}
	assert.deepEqual(Array.from({ length: 7 }, waitAfterFailure), [50, 100, 200, 400, 800, 1000, 1000]);
	sockets.at(-1).admit();
	assert.equal(waitAfterFailure(), 50);
});

test("after a socket that never opened, no other is tried until the server answers a request", async () => {
	const fetched = mock.method(globalThis, "fetch", () => Promise.reject(new Error("refused")));
	open();
	sockets[0].onclose();
	for (let attempt = 1; attempt <= 5; attempt += 1) {
		while (fetched.mock.callCount() < attempt) pass(1);
		await setImmediate();
	}
	assert.equal(sockets.length, 1);
	fetched.mock.mockImplementation(() => Promise.resolve({ ok: true }));
	pass(1000);
	await setImmediate();
	sockets[1].admit();
});

test("chat and readiness that meet a lost connection are sent on the next, once", () => {
	const { link } = open();
	const ready = { kind: "ready", isOn: true };
	const say = { kind: "say", text: "hi" };
	sockets[0].admit();
	link.send(ready);
	sockets[0].onclose();
	link.send(say);
	pass(50);
	sockets[1].admit();
	sockets[1].say(FRAME);
	const commands = (socket) => socket.sent.slice(2).filter(([kind]) => kind !== 0);
	assert.deepEqual(commands(sockets[1]), [ready, say].map(encodeIntent));
	sockets[1].onclose();
	pass(50);
	sockets[2].admit();
	assert.deepEqual(commands(sockets[2]), []);
});

test("a refusal is final, unless it says to try again", () => {
	const { seen } = open();
	sockets[0].admit();
	sockets[0].say(refusal(3, "the server has stopped"));
	pass(50);
	sockets[1].admit();
	sockets[1].say(refusal(0, "the owner has removed you"));
	pass(5000);
	assert.deepEqual(seen.failure, { reason: "failed", text: "the owner has removed you" });
	assert.equal(sockets.length, 2);
});

test("a hidden page drops a player's connection, snake or no snake, and makes another when it is shown", () => {
	const { link } = open();
	sockets[0].admit(EMPTY_FRAME);
	document.hidden = true;
	link.followVisibility();
	pass(5000);
	assert.deepEqual([sockets.length, sockets[0].readyState], [1, 3]);
	document.hidden = false;
	link.followVisibility();
	assert.equal(sockets.length, 2);
});

test("leaving says so, and nothing follows", () => {
	const { link } = open();
	sockets[0].admit(EMPTY_FRAME);
	link.leave();
	pass(5000);
	assert.deepEqual(sockets[0].sent.at(-1), encodeIntent({ kind: "leave" }));
	assert.deepEqual([sockets.length, sockets[0].readyState], [1, 3]);
});
