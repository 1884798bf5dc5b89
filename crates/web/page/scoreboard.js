// The table beside the board, and the one at the end of a match.

/** @import { PlayerRank, Result, Snapshot, TeamRank } from "./types.js" */
import { fill, make, nameTag } from "./dom.js";
import { nameOfSide } from "./narration.js";
import { rankPlayers, rankTeams } from "./ranking.js";

/** A room can have hundreds. Your own row is shown whatever its place. */
const MAX_ROWS = 12;

/**
 * @typedef {object} Row
 * @property {string} name
 * @property {string} colour
 * @property {number[]} numbers
 * @property {string} look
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

/** @type {(rank: PlayerRank, snapshot: Snapshot) => Row} */
function playerRow({ player, score, kills, roundFruit }, { round, you }) {
	return {
		name: player.isAway ? `${player.name} (away)` : player.name,
		colour: player.colour,
		numbers: round ? [player.wins, round.isTimed ? roundFruit : kills] : [score ?? 0, kills],
		look: [score === null ? "out" : "", player === you ? "you" : ""].join(" "),
	};
}

/** @type {(rank: TeamRank, snapshot: Snapshot) => Row} */
function teamRow({ members, wins, roundFruit }, { round }) {
	const { player } = members[0];
	const kills = members.reduce((sum, member) => sum + member.kills, 0);
	const numbers = [wins, round?.isTimed ? roundFruit : kills];
	return { name: nameOfSide(player), colour: player.colour, numbers, look: "team" };
}

/** @type {(table: HTMLElement, snapshot: Snapshot) => void} */
export function showScoreboard(table, snapshot) {
	const { round, you } = snapshot;
	const players = rankPlayers(snapshot);
	const shown = new Set(players.filter(({ player }, index) => index < MAX_ROWS || player === you));
	/** @param {PlayerRank[]} ranks */
	const rowsOf = (ranks) => ranks.filter((rank) => shown.has(rank)).map((rank) => playerRow(rank, snapshot));
	const inTeams = rankTeams(players).flatMap((team) => [teamRow(team, snapshot), ...rowsOf(team.members)]);
	const rows = inTeams.length > 0 ? inTeams : rowsOf(players);
	showTable(table, round ? ["wins", round.isTimed ? "fruit" : "kills"] : ["score", "kills"], rows);
}

/** @type {(table: HTMLElement, results: Result[]) => void} */
export function showResults(table, results) {
	const rows = results.map(({ name, colour, wins, kills, fruit, isChampion }) => {
		return { name, colour, numbers: [wins, kills, fruit], look: isChampion ? "team" : "" };
	});
	showTable(table, ["wins", "kills", "fruit"], rows);
}
