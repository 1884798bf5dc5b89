// The screen between matches: who is here and ready, your colour or team, and the settings.

/** @import { Intent, Player, RoomInfo, Snapshot } from "./types.js" */
import { isCrowd } from "./crowd.js";
import { fill, find, make, nameTag, part, setText, swatches } from "./dom.js";
import { championOf, describeAim, describeNote, describePlaceInLine, nameOfSide } from "./narration.js";
import { isAsAsked, MAIN_ROOM } from "./options.js";
import { COLOURS, TEAM_COLOURS } from "./protocol.js";
import { showToday } from "./scoreboard.js";
import { SettingsForm } from "./settings.js";

export class Lobby {
	#form;
	#ready = find("ready", HTMLButtonElement);
	#sides = part("sides");
	/** @type {RoomInfo | undefined} */
	#room;
	/** The server has yet to confirm the owner's last choice. */
	#isPending = false;

	/** @param {(intent: Intent) => void} send */
	constructor(send) {
		this.#form = new SettingsForm(part("room-settings"), (options) => {
			this.#isPending = true;
			send({ kind: "set", options });
		});
		this.#ready.onclick = () => send({ kind: "ready", isOn: this.#ready.getAttribute("aria-pressed") !== "true" });
		part("start").onclick = () => send({ kind: "start" });
		this.#sides.onchange = (event) => {
			const colour = /** @type {HTMLInputElement} */ (event.target).value;
			if (this.#room?.settings.teams) send({ kind: "team", team: TEAM_COLOURS.indexOf(colour) + 1 });
			else send({ kind: "colour", colour });
		};
	}

	onRefused() {
		if (this.#room) this.#resetForm(this.#room);
	}

	/** Forgets a choice that the server may never hear of. */
	onConnecting() {
		this.#room = undefined;
	}

	/** @param {RoomInfo} room */
	#resetForm({ name, settings }) {
		this.#isPending = false;
		const shared = name === MAIN_ROOM ? "main" : "open";
		this.#form.startFrom(settings.isSolo ? "solo" : shared, settings);
	}

	/**
	 * The form is kept while the room follows it, since it remembers what the owner wanted.
	 * @param {RoomInfo} room
	 */
	#follow(room) {
		if (room === this.#room) return;
		if (this.#room && isAsAsked(room.settings, this.#form.current.options)) this.#isPending = false;
		else if (!this.#room || !this.#isPending) this.#resetForm(room);
		this.#room = room;
	}

	/** @param {Snapshot} snapshot */
	show(snapshot) {
		const { you, players } = snapshot;
		this.#follow(snapshot.room);
		if (you?.isOwner) this.#form.setSeatsTaken(players.filter((player) => !player.isBot).length);
		const summary = this.#form.current.rows.map((row) => row.phrase);
		setText(part("aim"), you?.isOwner ? "" : describeAim(snapshot.settings.mode));
		fill(part("summary"), summary, () => summary.map((text) => make("li", {}, text)));

		const champion = championOf(snapshot.match?.results ?? []);
		setText(part("last-match"), champion ? `${nameOfSide(champion)} won the last match` : "");
		setText(part("lobby-note"), describeNote(snapshot.match?.note));
		showToday(part("lobby-today"), snapshot);
		setText(part("in-line"), describePlaceInLine(snapshot.personal));
		const ready = players.filter((player) => player.isReady).length;
		const watching = snapshot.spectators - snapshot.inLine;
		const others = [snapshot.inLine && `${snapshot.inLine} in line`, watching && `${watching} watching`];
		setText(part("counts"), [`${players.length} here`, `${ready} ready`, ...others].filter(Boolean).join(", "));
		const byTeam = [...players].sort((player, other) => (player.team ?? 0) - (other.team ?? 0));
		const cards = byTeam.map((player) => describe(player, snapshot));
		fill(part("players"), cards, () => cards.map(card));

		part("players").classList.toggle("crowd", isCrowd(snapshot));
		part("invite").hidden = snapshot.settings.isSolo;
		for (const id of ["your-part", "lobby-actions"]) part(id).hidden = !you;
		for (const id of ["owners-part", "start", "manage"]) part(id).hidden = !you?.isOwner;
		part("summary").hidden = you?.isOwner ?? false;
		if (you) this.#showYourPart(snapshot, you);
	}

	/** Nobody scrolls a wall, so it says how many names are out of sight. */
	countHidden() {
		const { bottom } = part("lobby-people").getBoundingClientRect();
		const hidden = [...part("players").children].filter((one) => one.getBoundingClientRect().bottom > bottom + 1);
		setText(part("more-players"), hidden.length > 0 ? `and ${hidden.length} more` : "");
	}

	/** @type {(snapshot: Snapshot, you: Player) => void} */
	#showYourPart({ settings: { teams }, players }, you) {
		this.#ready.setAttribute("aria-pressed", String(you.isReady));
		setText(this.#ready, you.isReady ? "Ready ✓" : "I am ready");
		setText(part("sides-legend"), teams > 0 ? "Your team" : "Your colour");
		const colours = teams > 0 ? TEAM_COLOURS.slice(0, teams) : COLOURS;
		fill(this.#sides, colours, () => swatches("side", colours, (colour) => (teams > 0 ? `Team ${colour}` : colour)));

		const taken = new Set(players.filter((player) => player !== you && !player.isBot).map((one) => one.colour));
		for (const input of this.#sides.querySelectorAll("input")) {
			input.checked = input.value === you.colour;
			input.disabled = teams === 0 && taken.has(input.value) && !input.checked;
		}
	}
}

/** @type {(player: Player, snapshot: Snapshot) => {name: string, colour: string, notes: string, state: string}} */
function describe(player, { you, match }) {
	const title = match?.hasStandIn ? "stand-in" : "owner";
	const notes = [player === you && "you", player.isOwner && title, player.isBot && "bot"];
	const readiness = player.isReady ? "ready" : "waiting";
	const state = player.isAway ? "away" : readiness;
	return { name: player.name, colour: player.colour, notes: notes.filter(Boolean).join(", "), state };
}

/** @param {ReturnType<typeof describe>} player */
function card({ name, colour, notes, state }) {
	const status = make("span", { className: "state" }, state === "waiting" ? "" : state);
	return make("li", { className: state }, nameTag(name, colour), make("small", {}, notes), status);
}
