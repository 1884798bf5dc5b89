// The messages of version 2 that the page sends or shows. Fields are read in the order written.

/** @import * as T from "./types.js" */
import { DIRECTIONS } from "./geometry.js";
import { bool, option, Reader, record, text, uint } from "./wire.js";

export const GREETING = [0x53, 0x4e, 0x41, 0x4b, 0, 2];
/** In their order on the wire, with the shades that the terminal gives them. */
export const SHADES = /** @type {Record<string, string>} */ ({
	green: "#00d75f",
	blue: "#005fff",
	orange: "#ff8700",
	pink: "#ff87d7",
	cyan: "#00d7d7",
	yellow: "#ffd700",
	purple: "#8700ff",
	tan: "#d7af87",
	magenta: "#ff00ff",
	lime: "#afd700",
	lavender: "#8787ff",
	red: "#d7005f",
});
export const COLOURS = Object.keys(SHADES);
export const TEAM_COLOURS = ["blue", "orange", "green", "pink"];
const LEVELS = ["normal", "easy", "hard"];
const REASONS = ["failed", "usage", "password", "unavailable", "nameCode", "nameInUse"];
const NAME_CLAIMS = ["no", "ask", "yes"];
/** This fills a place on the wire that the server ignores. */
const UNUSED = 0;
const PHASES = ["waiting", "countdown", "playing", "over"];
const CAUSES = ["wall", "stone", "self", "body", "head"];
const MATCH_STATES = ["lobby", "playing", "done"];
/** The numbers of the roster, the tallies and the match, and of a patch to one of them. */
export const PATCHABLE = [6, 17, 18];
const PATCH = 30;
const TAKES_CHANGES = true;
const INTENTS = [
	..."ack turn respawn pause leave say ready team colour".split(" "),
	..."start end kick lock set kickSpectator handOver active turnsSent".split(" "),
];

/** @param {Reader} from */
const readUint = (from) => from.uint();
/** @param {Reader} from */
const readBool = (from) => from.bool();
/** @param {Reader} from */
const readText = (from) => from.text();
/** @param {Reader} from */
const readColour = (from) => from.choice(COLOURS);

/**
 * A room's settings in their order on the wire: each one's key, how it is read, and how it is
 * written as an option. The two without a writer cannot be asked for that way.
 * @type {[string, (from: Reader) => unknown, ((value: any) => number[])?][]}
 */
const SETTINGS = [
	["mode", readText, text],
	["size", (from) => ({ rows: from.uint(), cols: from.uint() }), ({ rows, cols }) => [...uint(rows), ...uint(cols)]],
	["seats", readUint, uint],
	["bots", readUint, uint],
	["tickMs", readUint, uint],
	["wrap", readBool, bool],
	["isSolo", readBool],
	["isPrivate", readBool],
	["firstTo", readUint, uint],
	["teams", readUint, uint],
	["roundSecs", readUint, uint],
	["map", (from) => from.option(readText), text],
	["botLevel", (from) => from.choice(LEVELS), (level) => uint(LEVELS.indexOf(level))],
];

// To the server

/** @param {string} colour */
const writeColour = (colour) => uint(COLOURS.indexOf(colour));

/** @param {number[]} token */
const writeToken = (token) => token;

/** @param {T.Options} options */
function writeOptions(options) {
	return SETTINGS.flatMap(([key, , write]) => (write ? option(Reflect.get(options, key), write) : []));
}

/** @param {T.Join} join */
function writeJoin(join) {
	const role = join.isSpectator ? 2 : 0;
	const room = join.room === null ? [1] : [0, ...text(join.room), ...bool(join.options.isPrivate ?? false)];
	return [
		...text(join.name),
		role,
		...room,
		...record(writeOptions(join.options)),
		...option(join.token, writeToken),
		...option(join.colour, writeColour),
		UNUSED,
		UNUSED,
		UNUSED,
		...option(join.key, writeToken),
		...option(join.nameCode, text),
		...bool(join.canAskForCode),
		...bool(join.mustBeNew),
		UNUSED,
		...bool(TAKES_CHANGES),
		join.mayOverflow ? 1 : 0,
		NAME_CLAIMS.indexOf(join.nameClaim),
		...bool(join.mustExist),
	];
}

/** @param {T.Request} request */
function writeRequest(request) {
	switch (request.kind) {
		case "join":
			return [0, ...writeJoin(request.join)];
		case "listRooms":
			return [2];
		case "listStandings":
			return [6, ...option(request.room, text), ...option(request.sinceSecs, uint)];
		case "protect":
			return [7, ...text(request.name), ...option(request.code, text)];
	}
}

/**
 * @param {T.Request} request
 * @param {string} password Empty for none.
 */
export function encodeRequest(request, password) {
	return [...option(password || null, text), ...writeRequest(request)];
}

/** @param {T.Intent} intent */
export function encodeIntent(intent) {
	return [INTENTS.indexOf(intent.kind), ...writeIntentFields(intent)];
}

/** @param {T.Intent} intent */
function writeIntentFields(intent) {
	if ("count" in intent) return uint(intent.count);
	if ("tick" in intent) return uint(intent.tick);
	if ("turn" in intent) return [DIRECTIONS.indexOf(intent.turn.direction), ...uint(intent.turn.tick)];
	if ("isOn" in intent) return bool(intent.isOn);
	if ("text" in intent) return text(intent.text);
	if ("team" in intent) return uint(intent.team);
	if ("colour" in intent) return writeColour(intent.colour);
	if ("options" in intent) return writeOptions(intent.options);
	return [];
}

// From the server

/** @param {Reader} from */
const readCell = (from) => ({ x: from.int(), y: from.int() });

/**
 * Groups of two bits, of which the first says how many at the end are padding.
 * @param {Reader} from
 */
function readSteps(from) {
	const bytes = from.bytes(from.uint());
	const groups = bytes.flatMap((byte) => [0, 2, 4, 6].map((shift) => (byte >> shift) & 3));
	return groups.slice(1, groups.length - groups[0]).map((group) => DIRECTIONS[group]);
}

/** @type {(from: Reader) => T.PackedSnake} */
const readSnake = (from) => ({
	seat: from.uint(),
	head: readCell(from),
	steps: readSteps(from),
	stacked: from.uint(),
	heading: DIRECTIONS[from.uint()],
	score: from.uint(),
	wait: from.uint(),
	lead: from.byte(),
	turnsDone: from.byte(),
});

/** @type {<Item>(from: Reader, readItem: (from: Reader) => Item) => T.Splice<Item>[]} */
const readSplices = (from, readItem) =>
	from.list(() => ({ keep: from.uint(), remove: from.uint(), insert: from.list(readItem) }));

/** @type {(from: Reader) => T.FrameChanges} */
const readFrameChanges = (from) => ({
	tick: from.uint(),
	snakes: readSplices(from, readSnake),
	headings: readSteps(from),
	eaters: from.list(readUint),
	tailsStay: from.bool(),
	fruit: readSplices(from, readCell),
	deaths: from.list(() => ({ id: from.uint(), ...readCrash(from) })),
});

/** @param {Reader} from */
function readSettings(from) {
	const entries = SETTINGS.map(([key, read]) => [key, read(from)]);
	return /** @type {T.Settings} */ (Object.fromEntries(entries));
}

/** @type {(from: Reader) => T.Round} */
const readRound = (from) => ({
	phase: from.choice(PHASES),
	until: from.option(readUint),
	inset: from.byte(),
	isTimed: from.bool(),
});

/** @type {(from: Reader) => T.Status} */
const readStatus = (from) => ({
	periodMs: from.uint() / 1e6,
	isPaused: from.bool(),
	round: from.record((inner) => inner.option(readRound)),
	resumesIn: from.option(() => from.byte()),
});

/** @type {(from: Reader) => T.Player} */
const readPlayer = (from) => ({
	seat: from.uint(),
	id: from.uint(),
	name: from.text(),
	isBot: from.bool(),
	isAway: from.bool(),
	pingMs: from.option(readUint),
	wins: from.uint(),
	colour: readColour(from),
	team: from.option(readUint),
	isReady: from.bool(),
	isOwner: from.bool(),
	points: from.uint(),
});

/** @type {(from: Reader) => T.SavedScore | null} */
function readSavedScore(from) {
	switch (from.choice(["saved", "unsaved"])) {
		case "saved":
			return { best: from.uint(), rank: from.option(readUint), isNewBest: from.bool() };
		case "unsaved":
			return { unsaved: from.text() };
		default:
			return null;
	}
}

/** @type {(from: Reader) => T.Personal} */
const readPersonal = (from) => ({
	placeInLine: from.option(readUint),
	lastScore: from.option(readUint),
	savedScore: from.record((inner) => inner.option(readSavedScore)),
	best: from.uint(),
	hasControls: from.bool(),
	leadMs: from.option(readUint),
});

/** @type {(from: Reader) => Omit<T.Death, "id" | "name">} */
const readCrash = (from) => ({
	cause: from.choice(CAUSES),
	by: from.option(readUint),
	at: readCell(from),
	score: from.uint(),
});

/** @type {(from: Reader) => T.Listing} */
const readListing = (from) => ({
	name: from.text(),
	settings: from.record(readSettings),
	players: from.uint(),
	spectators: from.uint(),
});

/** @type {(from: Reader) => T.Tally} */
const readTally = (from) => ({
	seat: from.uint(),
	kills: from.uint(),
	fruit: from.uint(),
	roundFruit: from.uint(),
	total: from.uint(),
	lastScore: from.uint(),
});

/** @type {(from: Reader) => T.Result} */
const readResult = (from) => ({
	name: from.text(),
	colour: readColour(from),
	team: from.option(readUint),
	wins: from.uint(),
	kills: from.uint(),
	fruit: from.uint(),
	isChampion: from.bool(),
	place: from.uint(),
	points: from.uint(),
});

/** @type {(from: Reader) => T.Note} */
const readNote = (from) => ({ text: from.text(), secondsLeft: from.option(readUint) });

/** @type {(from: Reader) => T.TeamScore} */
const readTeamScore = (from) => ({ team: from.uint(), wins: from.uint(), points: from.uint() });

/** @type {(from: Reader) => T.Standing} */
const readStanding = (from) => ({
	rank: from.uint(),
	name: from.text(),
	points: from.uint(),
	matches: from.uint(),
	won: from.uint(),
	rating: from.int(),
});

/** @type {(from: Reader) => T.Match} */
const readMatch = (from) => ({
	firstTo: from.uint(),
	state: from.choice(MATCH_STATES),
	round: from.uint(),
	isLocked: from.bool(),
	resumesIn: from.option(() => from.byte()),
	results: from.records(readResult),
	note: from.record((inner) => inner.option(readNote)),
	teams: from.records(readTeamScore),
	hasStandIn: from.bool(),
});

/** @type {(from: Reader) => T.ChatLine} */
const readChat = (from) => ({
	name: from.text(),
	text: from.text(),
	colour: from.option(readColour),
	isFromHost: from.bool(),
});

/** @type {(from: Reader) => T.PartyRound} */
const readPartyRound = (from) => ({
	mode: from.text(),
	map: from.option(readText),
	gold: from.list(readCell),
	fangs: from.list(readUint),
});

/** @type {Record<number, (from: Reader) => T.Update>} */
const UPDATES = {
	0: (from) => ({
		kind: "frame",
		value: { tick: from.uint(), snakes: from.list(readSnake), fruit: from.list(readCell) },
	}),
	1: () => ({ kind: "heartbeat" }),
	2: (from) => ({ kind: "refusal", value: { reason: from.choice(REASONS), text: from.text() } }),
	3: (from) => ({ kind: "welcome", value: { id: from.uint(), token: from.bytes(16) } }),
	4: (from) => ({
		kind: "room",
		value: { name: from.text(), settings: from.record(readSettings), hasChat: from.bool() },
	}),
	5: (from) => ({ kind: "status", value: readStatus(from) }),
	6: (from) => ({ kind: "roster", value: from.records(readPlayer) }),
	7: (from) => ({ kind: "stones", value: { kept: 0, added: from.list(readCell) } }),
	8: (from) => ({ kind: "watching", value: from.uint() }),
	9: (from) => ({ kind: "personal", value: readPersonal(from) }),
	10: (from) => ({ kind: "death", value: { id: from.uint(), name: from.text(), ...readCrash(from) } }),
	11: (from) => ({ kind: "outcome", value: { winner: from.option(readUint) } }),
	12: (from) => ({ kind: "listing", value: readListing(from) }),
	15: () => ({ kind: "done" }),
	16: (from) => ({ kind: "stones", value: { kept: from.uint(), added: from.list(readCell) } }),
	17: (from) => ({ kind: "tallies", value: from.records(readTally) }),
	18: (from) => ({ kind: "match", value: from.option(readMatch) }),
	19: (from) => ({ kind: "chat", value: readChat(from) }),
	20: (from) => ({ kind: "notice", value: from.text() }),
	21: (from) => ({ kind: "address", value: from.text() }),
	23: (from) => ({ kind: "walls", value: from.uint() }),
	24: (from) => ({ kind: "webPage", value: { port: from.uint(), url: from.option(readText) } }),
	25: (from) => ({ kind: "standing", value: readStanding(from) }),
	26: (from) => ({
		kind: "today",
		value: {
			headline: from.option(readText),
			standings: from.records(readStanding),
			month: from.records(readStanding),
		},
	}),
	27: (from) => ({ kind: "nameCode", value: from.text() }),
	28: () => ({ kind: "protectsNames" }),
	29: (from) => ({ kind: "frameChanges", value: readFrameChanges(from) }),
	31: (from) => ({ kind: "party", value: from.option(readPartyRound) }),
	32: (from) => ({ kind: "bite", value: { id: from.uint(), by: from.uint(), at: readCell(from), lost: from.uint() } }),
	33: (from) => ({ kind: "sshPort", value: from.uint() }),
	34: (from) => ({ kind: "line", value: from.uint() }),
	35: (from) => ({ kind: "silenced", value: from.text() }),
};

/**
 * @param {Uint8Array} message
 * @returns {T.Update}
 */
export function decodeUpdate(message) {
	const from = new Reader(message);
	return UPDATES[from.uint()]?.(from) ?? { kind: "unknown" };
}

/**
 * Null for any other message.
 * @param {Uint8Array} message
 */
export function decodePatch(message) {
	const from = new Reader(message);
	if (from.uint() !== PATCH) return null;
	return { kind: from.byte(), splices: readSplices(from, () => from.byte()) };
}

/**
 * The reason that a server's greeting gives for going no further, or nothing.
 * @param {Uint8Array} greeting
 */
export function refusalIn(greeting) {
	return new TextDecoder().decode(greeting.subarray(GREETING.length));
}
