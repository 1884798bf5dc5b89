// The standings on the first screen.

import { ask } from "./connection.js";
import { find, part, setText } from "./dom.js";
import { sentence } from "./narration.js";
import { showStandings } from "./scoreboard.js";
import * as storage from "./storage.js";

export class StandingsPanel {
	#root = find("standings", HTMLDetailsElement);
	#period = find("standings-period", HTMLSelectElement);
	#scope = find("standings-scope", HTMLSelectElement);
	#questionsAsked = 0;

	constructor() {
		this.#root.ontoggle = () => this.refresh();
		this.#root.onchange = () => this.refresh();
		part("room-wanted").addEventListener("change", () => this.refresh());
	}

	async refresh() {
		if (!this.#root.open) return;
		const typedRoom = find("room-wanted", HTMLInputElement).value.trim();
		const room = this.#scope.value === "room" ? typedRoom || null : null;
		const sinceSecs = Number(this.#period.value) || null;
		this.#questionsAsked += 1;
		const question = this.#questionsAsked;
		const answer = await ask({ kind: "listStandings", room, sinceSecs }, storage.password.get() ?? "");
		if (question !== this.#questionsAsked) return;

		const updates = Array.isArray(answer) ? answer : [];
		const standings = updates.flatMap((update) => (update.kind === "standing" ? [update.value] : []));
		const whyEmpty = Array.isArray(answer) ? "No matches to count" : sentence(answer.text);
		const notices = updates.flatMap((update) => (update.kind === "notice" ? [sentence(update.value)] : []));
		setText(part("no-standings"), standings.length === 0 ? whyEmpty : notices.join(" "));
		const you = find("name", HTMLInputElement).value.trim();
		showStandings(part("standings-table"), standings, you, ["points", "matches", "won", "rating"]);
	}
}
