// The page's answers to the cases that the terminal is tested on too.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { isNews, showsPlace } from "../page/crowd.js";
import {
	describeAim,
	describeArrivals,
	describeBite,
	describeDeath,
	describeMatchPoint,
	describeOutcome,
	describeSpeaker,
	plainText,
} from "../page/narration.js";
import { Predictor } from "../page/prediction.js";
import { COLOURS, TEAM_COLOURS } from "../page/protocol.js";
import { rankPlayers, rankTeams } from "../page/ranking.js";
import { isNearObstacle, secondsLeft } from "../page/snapshot.js";

const file = JSON.parse(readFileSync(new URL("../../../tests/agreement.json", import.meta.url), "utf8"));
const toCells = (pairs) => pairs.map(([x, y]) => ({ x, y }));
const toPairs = (cells) => cells?.map(({ x, y }) => [x, y]) ?? null;

function toSnake(changes, players) {
	const snake = { ...file.usual.snake, ...changes };
	const body = toCells(snake.body);
	const player = players.find((one) => one.id === snake.id);
	return { ...snake, body, head: body[0], turnsDone: snake.turns_done, player };
}

function toRound({ round, tick, match, mode }) {
	if (!round) return null;
	const until = round.ticks_left === null ? null : tick + round.ticks_left;
	return { ...round, until, isTimed: Boolean(match) && mode === "classic" };
}

/** From a frame as `--json` prints it. */
function toSnapshot(changes) {
	const frame = { ...file.usual.frame, ...changes };
	const extras = Array.from({ length: frame.extras ?? 0 }, (_, index) => ({ id: 100 + index, name: `extra ${index}` }));
	const players = [...frame.players, ...extras].map((player) => ({
		...file.usual.player,
		...player,
		seat: player.id,
		isAway: player.away ?? false,
	}));
	const snakes = frame.snakes.map((snake) => toSnake(snake, players));
	const scoreOf = (id) => snakes.find((snake) => snake.id === id)?.score ?? 0;
	const colourOf = (name) => players.find((player) => player.name === name)?.colour ?? null;
	return {
		...frame,
		settings: { size: { rows: frame.rows, cols: frame.cols }, wrap: frame.wrap },
		periodMs: frame.period_ms,
		isPaused: frame.paused ?? false,
		personal: { leadMs: frame.lead_ms ?? null },
		round: toRound(frame),
		match: frame.match && { ...frame.match, firstTo: frame.match.first_to, teams: frame.teams ?? [] },
		outcome: frame.draw || frame.winner !== null ? { winner: frame.winner } : null,
		fruit: toCells(frame.fruit),
		gold: toCells(frame.gold ?? []),
		stones: toCells(frame.stones),
		players,
		snakes,
		tallies: players.map(({ id, kills, round_fruit, total, last_score }) => ({
			seat: id,
			kills,
			roundFruit: round_fruit - scoreOf(id),
			total: total - scoreOf(id),
			lastScore: last_score,
		})),
		chat: frame.chat.map(({ name, host }) => ({ name, colour: colourOf(name), isFromHost: host ?? false })),
		you: players.find((player) => player.id === frame.you),
		yourSnake: snakes.find((snake) => snake.id === frame.you),
	};
}

function observe({ frame, steps = [] }) {
	let now = toSnapshot(frame);
	const predictor = new Predictor();
	const sent = [];
	for (const step of steps) {
		if (typeof step === "number") {
			predictor.movedOnTo = step;
		} else if (typeof step === "string") {
			sent.push(predictor.stampTurn(now, step)?.tick ?? null);
		} else {
			now = toSnapshot(step);
			predictor.reconcile(now);
		}
	}
	const prediction = predictor.predict(now);
	const players = rankPlayers(now);
	return {
		sent,
		is_news: now.deaths.map((death) => isNews(death, now)),
		first_places: players.slice(0, 4).map(({ place }) => place),
		shows_place: showsPlace(now),
		body: toPairs(prediction?.body),
		facing: prediction?.facing,
		eaten: toPairs(prediction?.eaten),
		is_near_obstacle: isNearObstacle(now),
		order: players.map(({ player }) => player.name),
		scores: players.map(({ latestScore, total }) => [latestScore, total]),
		arrivals: describeArrivals(toSnapshot(frame), now),
		teams: rankTeams(players, now).map(({ team }) => team),
		deaths: now.deaths.map((death) => plainText(describeDeath(death, now))),
		bites: now.bites?.map((bite) => plainText(describeBite(bite, now))),
		match_point: describeMatchPoint(now) || null,
		outcome: describeOutcome(now),
		speakers: now.chat.map(describeSpeaker),
		seconds_left: secondsLeft(now),
	};
}

for (const oneCase of file.cases) {
	test(oneCase.name, () => {
		const observed = observe(oneCase);
		for (const [what, expected] of Object.entries(oneCase.expect)) assert.deepEqual(observed[what], expected);
	});
}

test("the page has the same colours", () => {
	assert.deepEqual(COLOURS, file.colours);
	assert.deepEqual(TEAM_COLOURS, file.team_colours);
});

test("the page says the same of each mode", () => {
	for (const [mode, aim] of Object.entries(file.aims)) assert.equal(describeAim(mode), aim);
});
