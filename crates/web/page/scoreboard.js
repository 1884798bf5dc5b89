// The tables: beside the board, at the end of a match, and of standings.

/** @import { PlayerRank, Result, Snapshot, Standing, TeamRank } from "./types.js" */
import { fill, make, nameTag } from "./dom.js";
import { nameOfSide } from "./narration.js";
import { TEAM_COLOURS } from "./protocol.js";
import { rankPlayers, rankTeams } from "./ranking.js";

/** A room can have hundreds. Your own row is shown whatever its place. */
const MAX_ROWS = 16;
/** A match of up to so many lists everyone. */
const MAX_RESULTS = 40;
const MAX_STANDINGS = 50;

/**
 * @typedef {object} Row
 * @property {number} [place]
 * @property {string} name
 * @property {string} [colour]
 * @property {number[]} numbers
 * @property {string} look
 */

/**
 * @param {HTMLElement} table
 * @param {string[]} headings
 * @param {Row[]} rows
 * @param {number} [leftOut] How many more there are.
 */
function showTable(table, headings, rows, leftOut = 0) {
	fill(table, { headings, rows, leftOut }, () => {
		if (rows.length === 0) return [];
		const more = leftOut > 0 ? [make("caption", {}, `and ${leftOut} more`)] : [];
		const head = ["player", ...headings].map((heading) => make("th", { scope: "col" }, heading));
		return [...more, make("thead", {}, make("tr", {}, ...head)), make("tbody", {}, ...rows.map(tableRow))];
	});
}

/** @param {Row} row */
function tableRow({ place, name, colour, numbers, look }) {
	const label = make("div", {}, colour ? nameTag(name, colour) : make("bdi", {}, name));
	if (place) label.prepend(make("span", { className: "place" }, String(place)));
	const who = make("th", { scope: "row" }, label);
	return make("tr", { className: look }, who, ...numbers.map((number) => make("td", {}, String(number))));
}

/**
 * Fruit has a column only where it decides the round.
 * @type {<T>(round: Snapshot["round"], wins: T, fruit: T) => T[]}
 */
function inRound(round, wins, fruit) {
	return round?.isTimed ? [wins, fruit] : [wins];
}

/** @type {(rank: PlayerRank, snapshot: Snapshot) => Row} */
function playerRow({ player, score, latestScore, total, roundFruit }, { round, you }) {
	return {
		name: player.isAway ? `${player.name} (away)` : player.name,
		colour: player.colour,
		numbers: round ? inRound(round, player.wins, roundFruit) : [latestScore, total],
		look: [score === null ? "out" : "", player === you ? "you" : ""].join(" "),
	};
}

/** @type {(rank: TeamRank, snapshot: Snapshot) => Row} */
function teamRow({ team, wins, roundFruit }, { round }) {
	const numbers = inRound(round, wins, roundFruit);
	return { name: nameOfSide({ name: "", team }), colour: TEAM_COLOURS[team - 1], numbers, look: "team" };
}

/** @type {(table: HTMLElement, snapshot: Snapshot) => void} */
export function showScoreboard(table, snapshot) {
	const { round, you } = snapshot;
	const players = rankPlayers(snapshot);
	const shown = new Set(players.filter(({ player }, index) => index < MAX_ROWS || player === you));
	/** @param {PlayerRank[]} ranks */
	const rowsOf = (ranks) => ranks.filter((rank) => shown.has(rank)).map((rank) => playerRow(rank, snapshot));
	// The teams come first, so that a small screen has them all in sight.
	const teams = rankTeams(players, snapshot);
	const inOrder = teams.length > 0 ? teams.flatMap((team) => team.members) : players;
	const rows = [...teams.map((team) => teamRow(team, snapshot)), ...rowsOf(inOrder)];
	const headings = round ? inRound(round, "wins", "ate") : ["score", "total"];
	showTable(table, headings, rows, players.length - shown.size);
}

/** @type {(table: HTMLElement, results: Result[], yourName: string | undefined) => void} */
export function showResults(table, results, yourName) {
	const limit = results.length > MAX_RESULTS ? MAX_ROWS : MAX_RESULTS;
	const shown = results.filter(({ name }, index) => index < limit || name === yourName);
	const rows = shown.map(({ place, name, colour, wins, points, isChampion }) => {
		const look = [isChampion ? "team" : "", name === yourName ? "you" : ""].join(" ");
		return { place, name, colour, numbers: [wins, points], look };
	});
	showTable(table, ["wins", "points"], rows, results.length - shown.length);
}

/**
 * @param {HTMLElement} table
 * @param {Standing[]} standings
 * @param {string | undefined} yourName
 * @param {("points" | "matches" | "won" | "rating")[]} columns
 */
export function showStandings(table, standings, yourName, columns, limit = MAX_STANDINGS) {
	/** @param {Standing} row */
	const isYou = (row) => row.name.toLowerCase() === yourName?.toLowerCase();
	const shown = standings.filter((row, index) => index < limit || isYou(row));
	const rows = shown.map((row) => ({
		place: row.rank,
		name: row.name,
		numbers: columns.map((column) => row[column]),
		look: [row.rank === 1 ? "team" : "", isYou(row) ? "you" : ""].join(" "),
	}));
	showTable(table, columns, rows, standings.length - shown.length);
}

/**
 * Fills a box with the room's tables for today and for the month, as far as it has any.
 * @type {(box: HTMLElement, snapshot: Snapshot) => void}
 */
export function showToday(box, { today, you }) {
	box.hidden = today.month.length === 0;
	const periods = [
		{ title: today.headline ?? "", standings: today.standings },
		{ title: "The last 30 days", standings: today.month },
	];
	fill(box, [today, you?.name], () =>
		periods
			.filter(({ standings }) => standings.length > 0)
			.map(({ title, standings }) => {
				const table = make("table", {});
				showStandings(table, standings, you?.name, ["points"], MAX_ROWS);
				return make("section", { className: "today" }, make("h2", {}, title), table);
			}),
	);
}
