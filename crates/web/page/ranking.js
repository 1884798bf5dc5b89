// The order in which the scoreboard lists players and teams, which is the terminal's too.

/** @import { Player, PlayerRank, Snapshot, Tally, TeamRank } from "./types.js" */
import { isCrowd } from "./crowd.js";

/** @type {(player: Player, score: number | null, tally: Tally | undefined, snapshot: Snapshot) => PlayerRank} */
function rankOf(player, score, tally, { match }) {
	const roundFruit = match ? (tally?.roundFruit ?? 0) + (score ?? 0) : 0;
	const latestScore = score ?? tally?.lastScore ?? 0;
	const total = match ? 0 : (tally?.total ?? 0) + (score ?? 0);
	return { place: 0, player, score, latestScore, total, kills: tally?.kills ?? 0, roundFruit };
}

/**
 * Best first. Equals stay in their order of joining, and in a crowd they share a place.
 * @param {Snapshot} snapshot
 */
export function rankPlayers(snapshot) {
	/** @param {PlayerRank} rank */
	function inThisRound({ score, latestScore, roundFruit }) {
		if (!snapshot.round) return latestScore;
		if (snapshot.round.isTimed) return roundFruit;
		// Fruit decides nothing here, so it does not shuffle the list.
		if (snapshot.match) return Number(score !== null);
		return score ?? -1;
	}
	const scores = new Map(snapshot.snakes.map(({ player, score }) => [player, score]));
	const tallies = new Map(snapshot.tallies.map((tally) => [tally.seat, tally]));
	const ranks = snapshot.players.map((one) => rankOf(one, scores.get(one) ?? null, tallies.get(one.seat), snapshot));
	/** @param {PlayerRank} rank */
	const isDead = (rank) => Number(rank.score === null);
	// The next sort leaves equals in this order.
	if (!snapshot.round) ranks.sort((one, other) => other.total - one.total || isDead(one) - isDead(other));
	// In its first round a crowd has nothing else to be led by.
	else if (isCrowd(snapshot)) ranks.sort((one, other) => other.kills - one.kills);
	const sorted = sortByMerit(ranks, snapshot, (rank) => ({ ...rank.player, inThisRound: inThisRound(rank) }));
	/** @param {PlayerRank} rank */
	const merit = (rank) => [rank.player.wins, rank.player.points, inThisRound(rank)].join();
	for (const [index, rank] of sorted.entries()) {
		const above = sorted[index - 1];
		rank.place = isCrowd(snapshot) && above && merit(above) === merit(rank) ? above.place : index + 1;
	}
	return sorted;
}

/**
 * Best first, each with its players in the order given, and with any whose players have all left.
 * Empty in a room without teams.
 * @type {(players: PlayerRank[], snapshot: Snapshot) => TeamRank[]}
 */
export function rankTeams(players, snapshot) {
	const teams = (snapshot.match?.teams ?? []).map((score) => {
		const members = players.filter(({ player }) => player.team === score.team);
		const roundFruit = members.reduce((sum, member) => sum + member.roundFruit, 0);
		return { ...score, members, roundFruit };
	});
	return sortByMerit(teams, snapshot, (team) => ({ ...team, inThisRound: team.roundFruit }));
}

/**
 * Wins come first. Then comes the round while it is being played, and the points when it is not.
 * @template T
 * @param {T[]} sides
 * @param {Snapshot} snapshot
 * @param {(side: T) => {wins: number, points: number, inThisRound: number}} meritOf
 */
function sortByMerit(sides, { round }, meritOf) {
	const merits = sides.map((side) => ({ side, ...meritOf(side) }));
	merits.sort((one, other) => {
		const byRound = other.inThisRound - one.inThisRound;
		const live = round?.phase === "playing" ? byRound : 0;
		return other.wins - one.wins || live || other.points - one.points || byRound;
	});
	return merits.map(({ side }) => side);
}
