// The screen at the end of a match.

/** @import { Snapshot } from "./types.js" */
import { part, setText, tint } from "./dom.js";
import { championOf, describeNote, nameOfSide } from "./narration.js";
import { showResults, showToday } from "./scoreboard.js";
import { isServerBot } from "./snapshot.js";

/** @param {Snapshot} snapshot */
export function showChampion(snapshot) {
	const { match, you, players } = snapshot;
	const results = match?.results ?? [];
	const champion = championOf(results);
	setText(part("champion-name"), champion ? nameOfSide(champion) : "Nobody");
	tint(part("champion-name"), champion?.colour ?? "green");
	setText(part("champion-note"), describeNote(match?.note));
	showResults(part("results"), results, you?.name);
	showToday(part("champion-today"), snapshot);

	const clients = players.filter((player) => !isServerBot(player) && !player.isAway);
	const ready = clients.filter((player) => player.isReady).length;
	const count = `${ready} of ${clients.length} ready`;
	part("rematch").hidden = !you;
	part("rematch").setAttribute("aria-pressed", String(you?.isReady));
	setText(part("rematch"), you?.isReady ? `✓ ${count}` : "Play again");
}
