// The table beside the board, and the one at the end of a match.

/** @import { Player, Result, Snapshot } from "./types.js" */
import { fill, make, nameTag } from "./dom.js";
import { nameOfSide } from "./narration.js";

/** A room can have hundreds. Your own row is shown whatever its place. */
const MAX_ROWS = 12;

/**
 * @typedef {object} Row
 * @property {string} name
 * @property {string} colour
 * @property {number[]} numbers
 * @property {string} look
 * @property {boolean} [isOut] It has lost this round.
 */

/** @type {(table: HTMLElement, headings: string[], rows: Row[]) => void} */
function showTable(table, headings, rows) {
	fill(table, { headings, rows }, () => {
		const head = ["player", ...headings].map((heading) => make("th", { scope: "col" }, heading));
		const body = rows.map(({ name, colour, numbers, look }) => {
			const cells = numbers.map((number) => make("td", {}, String(number)));
			return make("tr", { className: look }, make("th", { scope: "row" }, nameTag(name, colour)), ...cells);
		});
		return [make("thead", {}, make("tr", {}, ...head)), make("tbody", {}, ...body)];
	});
}

/** @type {(player: Player, snapshot: Snapshot) => Row} */
function rowOf(player, { snakes, tallies, round, you }) {
	const snake = snakes.find((one) => one.player === player);
	const tally = tallies.find((one) => one.seat === player.seat);
	const score = snake?.score ?? 0;
	const kills = tally?.kills ?? 0;
	const inRound = round?.isTimed ? score + (tally?.roundFruit ?? 0) : kills;
	return {
		name: player.isAway ? `${player.name} (away)` : player.name,
		colour: player.colour,
		numbers: round ? [player.wins, inRound] : [score, kills],
		isOut: !snake && round?.isTimed === false,
		look: [snake ? "" : "out", player === you ? "you" : ""].join(" "),
	};
}

/** @type {(row: Row, other: Row) => number} */
function byMerit(row, other) {
	const bySurvival = Number(row.isOut ?? false) - Number(other.isOut ?? false);
	return other.numbers[0] - row.numbers[0] || bySurvival || other.numbers[1] - row.numbers[1];
}

/**
 * Each team, and under it its players.
 * @type {(rows: Row[]) => Row[]}
 */
function inTeams(rows) {
	const teams = [...new Set(rows.map((row) => row.colour))].map((colour) => {
		const members = rows.filter((row) => row.colour === colour);
		const total = members.reduce((sum, row) => sum + row.numbers[1], 0);
		const name = nameOfSide({ name: "", colour, team: 1 });
		return { name, colour, numbers: [members[0].numbers[0], total], look: "team", members };
	});
	return teams.sort(byMerit).flatMap(({ members, ...team }) => [team, ...members]);
}

/** @type {(table: HTMLElement, snapshot: Snapshot) => void} */
export function showStandings(table, snapshot) {
	const { round, settings } = snapshot;
	const all = snapshot.players.map((player) => rowOf(player, snapshot)).sort(byMerit);
	/** @type {(row: Row) => boolean} */
	const isShown = (row) => all.indexOf(row) < MAX_ROWS || row.look.includes("you");
	const rows = (settings.teams > 0 ? inTeams(all) : all).filter(isShown);
	showTable(table, round ? ["wins", round.isTimed ? "fruit" : "kills"] : ["score", "kills"], rows);
}

/** @type {(table: HTMLElement, results: Result[]) => void} */
export function showResults(table, results) {
	const rows = results.map(({ name, colour, wins, kills, fruit, isChampion }) => {
		return { name, colour, numbers: [wins, kills, fruit], look: isChampion ? "team" : "" };
	});
	showTable(table, ["wins", "kills", "fruit"], rows);
}
