// The page's codec, on the golden bytes that the Rust one is tested on.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { decodeUpdate, encodeIntent, encodeRequest } from "../page/protocol.js";

const rust = readFileSync(new URL("../../../protocol/tests/wire.rs", import.meta.url), "utf8").replace(/[\s\\]/g, "");
const token = Array(16).fill(0xab);

/** Fails unless the Rust tests have these same bytes. */
function golden(hex) {
	const digits = hex.replaceAll(" ", "");
	assert.ok(rust.includes(`"${digits}"`), `${hex} is not in wire.rs`);
	return Uint8Array.from(Buffer.from(digits.replaceAll("TOKEN", "ab".repeat(16)), "hex"));
}

const size = { rows: 20, cols: 30 };
const settings = {
	...{ mode: "ada", size, seats: 8, bots: 0, tickMs: 100, wrap: false, isSolo: false, isPrivate: false },
	...{ firstTo: 0, teams: 0, roundSecs: 0, map: null, botLevel: "normal" },
};
const snake = {
	...{ seat: 1, head: { x: 7, y: 4 }, steps: ["left", "down"], stacked: 1, heading: "right" },
	...{ score: 1, wait: 0, lead: 2, turnsDone: 255 },
};
const player = {
	...{ seat: 1, id: 3, name: "ada", isBot: true, isAway: false, pingMs: 40, wins: 2 },
	...{ colour: "blue", team: null, isReady: false, isOwner: false, points: 0 },
};
const result = {
	name: "ada",
	colour: "orange",
	team: 2,
	wins: 3,
	kills: 4,
	fruit: 5,
	isChampion: true,
	place: 0,
	points: 0,
};
const match = {
	firstTo: 0,
	state: "lobby",
	round: 0,
	isLocked: false,
	resumesIn: null,
	results: [],
	note: null,
	teams: [],
	hasStandIn: false,
};
const standing = { rank: 1, name: "ada", points: 9, matches: 3, won: 2, rating: 1500 };
const code = "0000-0000-000A";
const personal = (savedScore) => ({
	placeInLine: null,
	lastScore: 5,
	savedScore,
	best: 0,
	hasControls: false,
	leadMs: null,
});
const round = { phase: "playing", until: 300, inset: 1, isTimed: false };

const UPDATES = [
	[
		"00 fb2c01 01 01 0e08 012d 01 01 01 00 02 ff 01 1812",
		"frame",
		{ tick: 300, snakes: [snake], fruit: [{ x: 12, y: 9 }] },
	],
	["01", "heartbeat"],
	["02 02 03616461", "refusal", { reason: "password", text: "ada" }],
	["03 03 TOKEN", "welcome", { id: 3, token }],
	[
		"04 03616461 11 03616461 141e 08 00 64 01 00 01 000000 0000 00",
		"room",
		{ name: "ada", settings: { ...settings, wrap: true, isPrivate: true }, hasChat: false },
	],
	["05 fc00e1f505 01 08 01 02 01fb2c01 01 00 00", "status", { periodMs: 100, isPaused: true, round, resumesIn: null }],
	["06 01 0f 01 03 03616461 01 00 0128 02 01 00 00 00", "roster", [player]],
	["07 01 0e01", "stones", { kept: 0, added: [{ x: 7, y: -1 }] }],
	["08 fb2c01", "watching", 300],
	["09 00 0105 06 01 00 09 0102 01 00 00 00", "personal", personal({ best: 9, rank: 2, isNewBest: true })],
	["09 00 0105 06 01 01 03616461 00 00 00", "personal", personal({ unsaved: "ada" })],
	["09 00 00 01 00 00 00 011e", "personal", { ...personal(null), lastScore: null, leadMs: 30 }],
	["21 16", "sshPort", 22],
	["22 03", "line", 3],
	["23 03616461", "silenced", "ada"],
	[
		"0a 03 03616461 03 0104 0e01 02",
		"death",
		{ id: 3, name: "ada", cause: "body", by: 4, at: { x: 7, y: -1 }, score: 2 },
	],
	["0b 0103", "outcome", { winner: 3 }],
	["0b 00", "outcome", { winner: null }],
	[
		"0c 03616461 11 03616461 141e 08 00 64 00 00 00 000000 0000 02 fb2c01",
		"listing",
		{ name: "ada", settings, players: 2, spectators: 300 },
	],
	["0f", "done"],
	["10 fb2c01 01 0e01", "stones", { kept: 300, added: [{ x: 7, y: -1 }] }],
	["11 01 04 01 02 09 04", "tallies", [{ seat: 1, kills: 2, fruit: 9, roundFruit: 4, total: 0, lastScore: 0 }]],
	["11 01 06 00 00 00 00 09 04", "tallies", [{ seat: 0, kills: 0, fruit: 0, roundFruit: 0, total: 9, lastScore: 4 }]],
	["12 00", "match", null],
	[
		"12 01 03 02 04 01 0102 01 0e 03616461 02 0102 03 04 05 01 00 00 00 0100 00 00 00",
		"match",
		{ ...match, firstTo: 3, state: "done", round: 4, isLocked: true, resumesIn: 2, results: [result] },
	],
	[
		"12 01 00 00 00 00 00 01 0e 03616461 02 0102 03 04 05 01 01 09 01 06 01 026869 015a 01 03 02 03 09 01 01TOKEN",
		"match",
		{
			...match,
			results: [{ ...result, place: 1, points: 9 }],
			note: { text: "hi", secondsLeft: 90 },
			teams: [{ team: 2, wins: 3, points: 9 }],
			hasStandIn: true,
		},
	],
	["13 03616461 026869 0101 00", "chat", { name: "ada", text: "hi", colour: "blue", isFromHost: false }],
	["14 026e6f", "notice", "no"],
	["15 03613a31", "address", "a:1"],
	["17 09", "walls", 9],
	["18 50 01026869", "webPage", { port: 80, url: "hi" }],
	["19 01 03616461 09 03 02 fbb80b", "standing", standing],
	[
		"1a 01026869 01 0b 01 03616461 09 03 02 fbb80b 01 0b 01 03616461 09 03 02 fbb80b",
		"today",
		{ headline: "hi", standings: [standing], month: [standing] },
	],
	[
		"1f 01 05747261696c 01 04666f7274 01 0204 01 03",
		"party",
		{ mode: "trail", map: "fort", gold: [{ x: 1, y: 2 }], fangs: [3] },
	],
	["20 01 02 0608 05", "bite", { id: 1, by: 2, at: { x: 3, y: 4 }, lost: 5 }],
	["1b 0e303030302d303030302d30303041", "nameCode", code],
	["1c", "protectsNames"],
	["02 04 026e6f", "refusal", { reason: "nameCode", text: "no" }],
];

const INTENTS = [
	["00 fb2c01", { kind: "ack", count: 300 }],
	["01 02 fb2c01", { kind: "turn", turn: { direction: "down", tick: 300 } }],
	["02", { kind: "respawn" }],
	["03 01", { kind: "pause", isOn: true }],
	["04", { kind: "leave" }],
	["05 026869", { kind: "say", text: "hi" }],
	["06 01", { kind: "ready", isOn: true }],
	["07 02", { kind: "team", team: 2 }],
	["08 0b", { kind: "colour", colour: "red" }],
	["09", { kind: "start" }],
	["0a", { kind: "end" }],
	["0b 03616461", { kind: "kick", text: "ada" }],
	["0c 01", { kind: "lock", isOn: true }],
	[
		"0d 0000000000 0100 0103 0102 015a 0000",
		{ kind: "set", options: { wrap: false, firstTo: 3, teams: 2, roundSecs: 90 } },
	],
	["0d 000000000000 000000 0104666f7274 0102", { kind: "set", options: { map: "fort", botLevel: "hard" } }],
	["0e 03616461", { kind: "kickSpectator", text: "ada" }],
	["0f 03616461", { kind: "handOver", text: "ada" }],
	["10", { kind: "active" }],
	["11 fb2c01", { kind: "turnsSent", tick: 300 }],
	["00 fc70110100", { kind: "ack", count: 70_000 }],
];

test("every update is read from its golden bytes, whatever follows them", () => {
	for (const [hex, kind, value] of UPDATES) {
		const expected = value === undefined ? { kind } : { kind, value };
		assert.deepEqual(decodeUpdate(golden(hex)), expected);
		assert.deepEqual(decodeUpdate(Uint8Array.of(...golden(hex), 5, 0xff)), expected);
	}
});

test("every intent and request is written as its golden bytes", () => {
	for (const [hex, intent] of INTENTS) assert.deepEqual(encodeIntent(intent), [...golden(hex)]);
	assert.deepEqual(encodeRequest({ kind: "listRooms" }, ""), [...golden("00 02")]);
	const options = { mode: "stone", size, seats: 8, bots: 2, tickMs: 300, wrap: true, isPrivate: true };
	const join = {
		name: "ada",
		isSpectator: false,
		room: "ada",
		options,
		token,
		colour: null,
		nameClaim: "no",
		mustExist: false,
		canAskForCode: false,
		mustBeNew: false,
	};
	const bytes = golden(
		"00 00 03616461 01 00 03616461 01 19 010573746f6e65 01141e 0108 0102 01fb2c01 0101 000000 0000 01TOKEN 00 00 00 00 00 00 00 00 00 00 00 00 00",
	);
	// Those are a script's that takes no changes, which the page never is.
	assert.deepEqual(encodeRequest({ kind: "join", join }, ""), [...bytes.with(6, 0).with(-4, 1)]);
});

test("what the page says of players and standings is written as its golden bytes", () => {
	const join = {
		name: "ada",
		isSpectator: false,
		room: "ada",
		options: {},
		key: token,
		nameCode: code,
		canAskForCode: true,
		mustBeNew: true,
		nameClaim: "ask",
		mustExist: true,
		mayOverflow: true,
	};
	for (const [request, hex] of [
		[{ kind: "listStandings", room: "ada", sinceSecs: 300 }, "00 06 0103616461 01fb2c01"],
		[{ kind: "protect", name: "ada", code }, "00 07 03616461 010e303030302d303030302d30303041"],
		[
			{ kind: "join", join },
			"00 00 03616461 00 00 03616461 00 0b 0000000000 00 000000 0000 00 00 00 00 00 01TOKEN 010e303030302d303030302d30303041 01 01 00 01 01 01 01",
		],
	]) {
		assert.deepEqual(encodeRequest(request, ""), [...golden(hex)]);
	}
});

test("a newer server's messages are skipped, an older one's padded, and an endless list refused", () => {
	assert.deepEqual(decodeUpdate(Uint8Array.of(0x63, 0xff)), { kind: "unknown" });
	assert.equal(decodeUpdate(Uint8Array.of(2, 0x63)).value.reason, "unknown");
	const shortPlayer = decodeUpdate(Uint8Array.of(6, 1, 4, 1, 3, 1, 0x61)).value[0];
	assert.deepEqual(shortPlayer, { ...player, name: "a", isBot: false, pingMs: null, wins: 0, colour: "green" });
	assert.throws(() => decodeUpdate(Uint8Array.of(7, 0xfc, 0xff, 0xff, 0xff, 0xff)), /cut short/);
});
