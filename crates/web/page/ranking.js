// The order in which the scoreboard lists players and teams, which is the terminal's too.

/** @import { Player, PlayerRank, Snapshot, TeamRank } from "./types.js" */

/** @type {(player: Player, snapshot: Snapshot) => PlayerRank} */
function rankOf(player, { snakes, tallies, match }) {
	const score = snakes.find((snake) => snake.player === player)?.score ?? null;
	const tally = tallies.find((one) => one.seat === player.seat);
	const roundFruit = match ? (tally?.roundFruit ?? 0) + (score ?? 0) : 0;
	return { player, score, kills: tally?.kills ?? 0, roundFruit };
}

/**
 * Best first. Equals stay in their order of joining.
 * @param {Snapshot} snapshot
 */
export function rankPlayers(snapshot) {
	/** @param {PlayerRank} rank */
	function tieBreak({ score, roundFruit }) {
		if (snapshot.round?.isTimed) return roundFruit;
		// Fruit decides nothing here, so it does not shuffle the list.
		if (snapshot.match) return Number(score !== null);
		return score ?? -1;
	}
	const ranks = snapshot.players.map((player) => rankOf(player, snapshot));
	return ranks.sort((one, other) => other.player.wins - one.player.wins || tieBreak(other) - tieBreak(one));
}

/**
 * Best first, each with its players in the order given. Empty in a room without teams.
 * @type {(players: PlayerRank[]) => TeamRank[]}
 */
export function rankTeams(players) {
	const numbers = new Set(players.flatMap(({ player }) => player.team ?? []));
	const teams = [...numbers].map((team) => {
		const members = players.filter(({ player }) => player.team === team);
		const roundFruit = members.reduce((sum, member) => sum + member.roundFruit, 0);
		return { team, members, wins: members[0].player.wins, roundFruit };
	});
	return teams.sort(
		(one, other) => other.wins - one.wins || other.roundFruit - one.roundFruit || one.team - other.team,
	);
}
