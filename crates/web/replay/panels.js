// The words beside a replay's board: its snakes, what has happened, and a contest's standings.

/** @import { Player } from "../page/types.js" */
/** @import { Frame } from "./frames.js" */
import { fill, make, nameTag, part, setText } from "../page/dom.js";
import { describeBite, describeDeath, describeOutcome, plainText } from "../page/narration.js";
import { showScoreboard } from "../page/scoreboard.js";

/** @typedef {{cells: string[], file: string | null}} StandingsRow */

const NEWS_LINES = 4;

/**
 * `recent` ends with the frame that is shown.
 * @param {Frame[]} recent
 */
export function showFrame(recent) {
	const frame = recent[recent.length - 1];
	setText(part("tick"), `${frame.rules ? "turn" : "tick"} ${frame.tick}`);
	setText(part("facts"), [frame.rules ?? frame.mode, frame.map].filter(Boolean).join(" · "));
	setText(part("outcome"), describeOutcome(frame) ?? "");
	if (frame.rules || frame.snakes.some(({ thinkMs }) => thinkMs !== undefined)) showBots(frame);
	else showScoreboard(part("snakes"), frame);
	part("news").replaceChildren(...recent.flatMap(newsOf).slice(-NEWS_LINES));
}

/** @param {Frame} frame */
function newsOf(frame) {
	const deaths = frame.deaths.map((death) => describeDeath(death, frame));
	const bites = frame.bites.map((bite) => describeBite(bite, frame));
	return [...bites, ...deaths].map((sentence) => make("p", {}, `${frame.tick}: ${plainText(sentence)}`));
}

/** @param {Frame} frame */
function showBots(frame) {
	const headings = ["bot", "length", frame.rules ? "health" : "score", "ms"];
	const rows = frame.players.flatMap((player) => rowsOf(player, frame));
	fill(part("snakes"), [frame.players, frame.snakes], () => [head(headings), make("tbody", {}, ...rows)]);
}

/** @type {(player: Player, frame: Frame) => HTMLElement[]} */
function rowsOf(player, { snakes, rules }) {
	const snake = snakes.find((one) => one.player === player);
	const numbers = [snake?.body.length, rules ? snake?.health : snake?.score, snake?.thinkMs];
	const cells = numbers.map((number) => make("td", {}, String(number ?? "")));
	const name = make("th", {}, nameTag(player.name, player.colour));
	const row = make("tr", { className: snake ? "" : "out" }, name, ...cells);
	if (!snake?.shout) return [row];
	return [row, make("tr", { className: "shout" }, make("td", { colSpan: 4 }, make("bdi", {}, snake.shout)))];
}

/** @param {string[]} headings */
function head(headings) {
	return make("thead", {}, make("tr", {}, ...headings.map((heading) => make("th", {}, heading))));
}

/** @param {StandingsRow[]} rows */
export function showStandings([headings, ...rows]) {
	if (!headings) return;
	const body = rows.map(({ cells: [name, ...numbers], file }, index) => {
		const link = make("a", { href: `./${encodeURIComponent(file ?? "")}` }, name);
		const label = make("div", {}, make("span", { className: "place" }, String(index + 1)), link);
		return make("tr", {}, make("th", {}, label), ...numbers.map((number) => make("td", {}, number)));
	});
	part("standings").append(head(headings.cells), make("tbody", {}, ...body));
}
