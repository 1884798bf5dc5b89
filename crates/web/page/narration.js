// What has happened, in words, as the viewer would say it.

/** @import { Bite, ChatLine, Death, Note, Personal, Result, Sentence, Snapshot } from "./types.js" */
import { finishingPlace, isCrowd, showsPlace } from "./crowd.js";
import { TEAM_COLOURS } from "./protocol.js";
import { rankPlayers } from "./ranking.js";
import { atMatchPoint, secondsLeft } from "./snapshot.js";

/** @type {Record<string, string>} The terminal says the same of how each mode is won. */
const AIMS = {
	classic: "Eat the most",
	speed: "Eat the most, as it gets faster",
	stone: "Eat the most, and mind the stones",
	royale: "Stay alive as the walls close in",
	feast: "Eat the most: a crash leaves fruit",
	trail: "Stay alive: tails never move",
	party: "A different game in every round",
};

/** @param {string} mode */
export function describeAim(mode) {
	return AIMS[mode] ?? AIMS.classic;
}

/**
 * The server's messages start in lower case, and name a setting by its flag.
 * @param {string} text
 */
export function sentence(text) {
	const plain = text.replace(/`([a-z-]+)`/g, "$1");
	return plain.charAt(0).toUpperCase() + plain.slice(1);
}

/** @type {(side: {name: string, team: number | null}) => string} */
export function nameOfSide({ name, team }) {
	return team === null ? name : `Team ${TEAM_COLOURS[team - 1]}`;
}

/** @param {number} seconds */
function clock(seconds) {
	return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/**
 * With the time that is left, if it is waiting for something.
 * @param {Note | null | undefined} note
 */
export function describeNote(note) {
	if (!note) return "";
	return sentence(note.secondsLeft === null ? note.text : `${note.text} (${clock(note.secondsLeft)})`);
}

/** @param {Result[]} results */
export function championOf(results) {
	return results.find((result) => result.isChampion);
}

/**
 * Someone who has just left is still named by their death.
 * @type {(id: number | null, snapshot: Snapshot) => string | undefined}
 */
function nameOf(id, { players, deaths }) {
	return [...players, ...deaths].find((one) => one.id === id)?.name;
}

/**
 * A spectator may have a player's name, so is marked.
 * @param {ChatLine} line
 */
export function describeSpeaker({ name, colour, isFromHost }) {
	if (isFromHost) return "The host says";
	return colour ? name : `${name} (watching)`;
}

/** @type {(id: number | null, you: string, stranger: string, snapshot: Snapshot) => Sentence[number]} */
function mention(id, you, stranger, snapshot) {
	const name = id === snapshot.you?.id ? you : (nameOf(id, snapshot) ?? stranger);
	return { name, colour: snapshot.players.find((player) => player.id === id)?.colour };
}

/** @param {Sentence} parts */
export function plainText(parts) {
	return parts.map((part) => (typeof part === "string" ? part : part.name)).join("");
}

/** @type {(death: Death, snapshot: Snapshot) => Sentence} */
export function describeDeath({ id, by, cause }, snapshot) {
	const whom = mention(by, "you", "a rival", snapshot);
	/** @type {Record<string, Sentence>} */
	const causes = {
		wall: [" hit the wall"],
		stone: [" hit a stone"],
		hunger: [" died of hunger"],
		hazard: [" died in a hazard"],
		self: [` ran into ${id === snapshot.you?.id ? "your" : "their"} own body`],
		body: [" ran into ", whom],
		head: [" hit ", whom, " head-on"],
	};
	// After "you", it would read as your own place.
	const place = by === snapshot.you?.id ? null : finishingPlace(snapshot);
	return [
		mention(id, "You", "Someone", snapshot),
		...(causes[cause] ?? [" crashed"]),
		place ? `, and came ${place}` : "",
	];
}

/** @type {(bite: Bite, snapshot: Snapshot) => Sentence} */
export function describeBite({ id, by, lost }, snapshot) {
	const who = mention(by, "You", "Someone", snapshot);
	if (id === by) return [who, ` bit off ${id === snapshot.you?.id ? "your" : "their"} own tail`];
	return [who, ` bit ${lost} off `, mention(id, "you", "a rival", snapshot)];
}

/** @param {Snapshot} snapshot */
export function describeMatchPoint(snapshot) {
	const names = atMatchPoint(snapshot).map((one) =>
		one === snapshot.you && one.team === null ? "you" : nameOfSide(one),
	);
	if (names.length === 0) return "";
	return `Match point for ${names.length > 2 ? `${names.length} sides` : names.join(" and ")}`;
}

/**
 * Says what gold and fangs are for, while that matters.
 * @param {Snapshot} snapshot
 */
export function describeFangs({ settings, yourSnake, round }) {
	if (settings.mode !== "party" || !round || round.phase === "over") return "";
	return yourSnake?.hasFang
		? "You have a fang! Run into a snake’s body to bite it"
		: "Gold ★ gives a fang, which bites through snakes";
}

/**
 * Who else has come or gone between two snapshots. It goes by name, since a server that restarts
 * gives out new ids. In a crowd, that is no news.
 * @type {(before: Snapshot, now: Snapshot) => string[]}
 */
export function describeArrivals(before, now) {
	if (isCrowd(before) || isCrowd(now)) return [];
	/** @param {Snapshot} snapshot */
	const others = ({ players, you }) => players.filter((player) => player !== you);
	/** @param {Snapshot} snapshot */
	const byName = ({ players }) => new Map(players.map((player) => [player.name, player]));
	const wereHere = byName(before);
	const areHere = byName(now);

	const gone = others(before).filter(({ name }) => !areHere.has(name));
	const news = gone.map(({ name }) => `${name} left`);
	for (const { name, isAway } of others(now)) {
		const earlier = wereHere.get(name);
		if (!earlier) news.push(`${name} joined`);
		else if (earlier.isAway !== isAway) news.push(`${name} is ${isAway ? "away" : "back"}`);
	}
	return news;
}

/** @param {Snapshot} snapshot */
export function describeOutcome(snapshot) {
	const { outcome, players, you } = snapshot;
	if (!outcome) return null;
	if (outcome.winner === null) return "A draw";
	const winner = players.find((player) => player.id === outcome.winner);
	if (!winner) return `${nameOf(outcome.winner, snapshot) ?? "Someone"} wins`;
	return winner === you && winner.team === null ? "You win" : `${nameOfSide(winner)} wins`;
}

/** @param {Personal} personal */
export function describePlaceInLine({ placeInLine }) {
	return placeInLine === null ? "" : `The room is full: you are number ${placeInLine} in line`;
}

/** @param {Personal} personal */
export function describeScore({ lastScore, savedScore }) {
	const score = `Score ${lastScore}`;
	if (!savedScore || ("best" in savedScore && savedScore.best === 0)) return score;
	if ("unsaved" in savedScore) return `${score}, not saved: ${savedScore.unsaved}`;
	const rank = savedScore.rank === null ? "" : `, number ${savedScore.rank} here`;
	return savedScore.isNewBest ? `${score}: a new best${rank}` : `${score}; your best is ${savedScore.best}`;
}

/** @param {Snapshot} snapshot */
function describePlace(snapshot) {
	if (!showsPlace(snapshot) || snapshot.you?.team !== null) return "";
	const yours = rankPlayers(snapshot).find(({ player }) => player === snapshot.you);
	return `you ${yours?.place}/${snapshot.players.length}`;
}

/**
 * The few words that matter most at this moment.
 * @param {Snapshot} snapshot
 */
export function headline(snapshot) {
	const { round, match, yourSnake, personal } = snapshot;
	if (match?.state === "lobby" || match?.state === "done") return match.isLocked ? "locked" : "";
	const stakes = atMatchPoint(snapshot).length > 0 && round?.phase !== "over" ? "match point" : "";
	const facts = [stakes];
	if (!round && snapshot.you) {
		facts.push(`score ${yourSnake?.score ?? personal.lastScore ?? 0}`);
		if (personal.best > 0) facts.push(`best ${personal.best}`);
	}
	if (round?.phase === "playing") {
		facts.push(round.isTimed ? clock(secondsLeft(snapshot) ?? 0) : `${snapshot.snakes.length} left`);
	}
	return [...facts, describePlace(snapshot)].filter(Boolean).join(" · ");
}
