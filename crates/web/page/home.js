// The first screen: a name, a colour and a room.

/** @import { Join, Listing, Refusal } from "./types.js" */
import { ask, listRooms } from "./connection.js";
import { codeFor, playerKey, rememberCode } from "./credentials.js";
import { find, growList, make, part, setText, swatches } from "./dom.js";
import { fitsName } from "./limits.js";
import { sentence } from "./narration.js";
import { forNextTime, MAIN_ROOM } from "./options.js";
import { COLOURS } from "./protocol.js";
import { SettingsForm } from "./settings.js";
import { StandingsPanel } from "./standings.js";
import * as storage from "./storage.js";

/** The server fills in the rest. */
const NEW_ROOM = { mode: "party", seats: 12 };
export const SOLO_GAME = { mode: "classic", bots: 3 };
const REFRESH_MS = 3000;
const MAX_ROOMS_SHOWN = 30;

/** @type {(name: string, room: string | null, isSpectator: boolean) => Join} */
export function plainJoin(name, room, isSpectator) {
	const mustWait = new URLSearchParams(location.search).has("wait");
	return {
		name: name || (isSpectator ? "screen" : "you"),
		room,
		isSpectator,
		colour: storage.preferences.get()?.colour ?? null,
		options: {},
		token: null,
		key: playerKey(),
		nameCode: codeFor(name),
		canAskForCode: true,
		mustBeNew: false,
		mustExist: false,
		nameClaim: "ask",
		mayOverflow: !isSpectator && !mustWait && room?.toLowerCase() === MAIN_ROOM,
	};
}

export class HomeScreen {
	#root = part("home");
	#name = find("name", HTMLInputElement);
	#room = find("room-wanted", HTMLInputElement);
	#password = find("password", HTMLInputElement);
	#code = find("code", HTMLInputElement);
	#standings = new StandingsPanel();
	#isNew = find("new-room", HTMLDetailsElement);
	#form = new SettingsForm(part("new-settings"));
	#soloForm = new SettingsForm(part("solo-settings"));
	#onJoin;
	#timer = 0;
	#hasEntered = false;

	/** @param {(join: Join, password: string) => void} onJoin */
	constructor(onJoin) {
		this.#onJoin = onJoin;
		part("colours").append(...swatches("colour", COLOURS, (colour) => colour));
		this.#isNew.ontoggle = () => {
			if (this.#form.current.rows.length === 0) this.#form.startFrom("new", NEW_ROOM);
		};
		part("join").onsubmit = (event) => {
			event.preventDefault();
			this.#submit(event.submitter?.id === "watch");
		};
		part("claim-yes").onclick = () => this.#submit(false, "yes");
		part("claim-no").onclick = () => this.#submit(false, "no");
		this.#soloForm.startFrom("solo", SOLO_GAME);
		part("play-alone").onclick = () => this.#playAlone();
		this.#password.onchange = () => this.#refresh(this.#password.value.trim());
		part("protect").onclick = () => this.#protect();
		this.#name.oninput = () => {
			part("code-row").hidden = true;
			setText(part("protected"), "");
		};
		part("join").oninput = () => showQuestion("");
		setText(part("encryption"), location.protocol === "https:" ? "Encrypted" : "This page is not encrypted");
	}

	/** @type {(room: string | null, why?: Refusal) => void} */
	show(room, why) {
		const remembered = storage.preferences.get();
		this.#root.hidden = false;
		part("room-list").replaceChildren();
		// Unless it was refused, the room that the form asked for is no longer new.
		if (!why || this.#hasEntered) this.#isNew.open = false;
		this.#hasEntered = false;
		this.#name.value ||= remembered?.name ?? "";
		this.#room.value = room ?? remembered?.room ?? MAIN_ROOM;
		this.#password.value ||= storage.password.get() ?? "";
		for (const input of part("colours").querySelectorAll("input")) {
			input.checked = input.value === remembered?.colour;
		}
		const needsPassword = why?.reason === "password";
		const isFirstAsking = needsPassword && !this.#password.value;
		const isQuestion = why?.reason === "nameInUse";
		const problem = isQuestion ? "" : (why?.text ?? "");
		showProblem(isFirstAsking ? "this server needs a password" : problem);
		showQuestion(isQuestion ? why.text : "");
		if (needsPassword) {
			part("password-row").hidden = false;
			storage.password.set(null);
			this.#password.select();
		} else if (why?.reason === "nameCode") {
			part("code-row").hidden = false;
			this.#code.select();
		} else if (!this.#name.value) {
			this.#name.focus();
		}
		this.#refresh(storage.password.get() ?? "");
		this.#standings.refresh();
	}

	/**
	 * The first button is the one that Enter presses.
	 * @param {"play" | "watch"} id
	 */
	prefer(id) {
		const first = part(id);
		first.parentElement?.prepend(first);
		first.className = "primary";
		first.nextElementSibling?.classList.remove("primary");
	}

	onEntered() {
		this.#hasEntered = true;
	}

	hide() {
		this.#root.hidden = true;
		clearTimeout(this.#timer);
	}

	/** @type {(isSpectator: boolean, nameClaim?: Join["nameClaim"]) => Promise<void>} */
	async #submit(isSpectator, nameClaim = "ask") {
		const room = this.#room.value.trim() || MAIN_ROOM;
		const join = this.#joinFor(room, isSpectator);
		if (!join) return;
		join.nameClaim = nameClaim;
		if (this.#isNew.open) {
			join.options = { ...(await this.#form.options()), isPrivate: find("private", HTMLInputElement).checked };
			join.mustBeNew = true;
		}
		this.#enter(join);
	}

	async #playAlone() {
		const join = this.#joinFor(null, false);
		if (join) this.#enter({ ...join, options: await this.#soloForm.options() });
	}

	/**
	 * It remembers what has been typed. Null, and it says why, if that is too long to send.
	 * @type {(room: string | null, isSpectator: boolean) => Join | null}
	 */
	#joinFor(room, isSpectator) {
		const name = this.#name.value.trim();
		if (!fitsName(name) || !fitsName(room ?? "")) {
			showProblem(`${fitsName(name) ? "the room's name" : "your name"} is too long`);
			return null;
		}
		const colour = /** @type {HTMLInputElement | null} */ (part("colours").querySelector(":checked"))?.value ?? null;
		const remembered = storage.preferences.get();
		storage.preferences.set({
			name: name || (remembered?.name ?? ""),
			colour,
			room: forNextTime(room) ?? remembered?.room ?? MAIN_ROOM,
		});
		const join = { ...plainJoin(name, room, isSpectator), colour };
		if (!part("code-row").hidden) {
			join.nameCode = this.#code.value.trim() || null;
			join.canAskForCode = join.nameCode !== null;
		}
		return join;
	}

	/** @param {Join} join */
	#enter(join) {
		// A second tap may have got there first.
		if (!this.#root.hidden) this.#onJoin(join, this.#password.value.trim());
	}

	async #protect() {
		const button = find("protect", HTMLButtonElement);
		if (!this.#name.reportValidity()) return;
		const name = this.#name.value.trim();
		if (!fitsName(name)) return showProblem("your name is too long");
		// A second tap would be told that the name is taken.
		button.disabled = true;
		const answer = await ask({ kind: "protect", name, code: codeFor(name) }, this.#password.value.trim());
		button.disabled = false;
		showProblem(Array.isArray(answer) ? "" : answer.text);
		const first = Array.isArray(answer) ? answer[0] : undefined;
		if (first?.kind !== "nameCode") return;
		rememberCode(name, first.value);
		const advice = `The name ${name} is protected. Write down its code, which other devices will ask for, and which this one may forget: `;
		part("protected").replaceChildren(advice, make("strong", {}, first.value));
		part("protected").scrollIntoView({ block: "nearest" });
	}

	/**
	 * It never tries what is only half typed, which would use up this address's guesses.
	 * @param {string} password
	 */
	async #refresh(password) {
		const answer = await listRooms(password);
		clearTimeout(this.#timer);
		if (this.#root.hidden) return;
		this.#showRooms("rooms" in answer ? answer.rooms : []);
		const needsPassword = "reason" in answer && answer.reason === "password";
		setText(part("server-trouble"), "reason" in answer && (password || !needsPassword) ? sentence(answer.text) : "");
		if (needsPassword) {
			part("password-row").hidden = false;
			return;
		}
		if ("rooms" in answer) {
			storage.password.set(password);
			part("protect").hidden = !answer.protectsNames;
		}
		this.#timer = setTimeout(() => this.#refresh(password), REFRESH_MS);
	}

	/** @param {Listing[]} listings */
	#showRooms(listings) {
		const shown = listings.slice(0, MAX_ROOMS_SHOWN);
		const rows = growList(
			part("room-list"),
			shown.map(({ name }) => name),
			(name) => {
				const onclick = () => this.#choose(name);
				return make("li", {}, make("button", { onclick }, make("bdi", {}, name), make("small", {})));
			},
		);
		for (const { name, settings, players } of shown) {
			const match = settings.firstTo > 0 ? `, first to ${settings.firstTo}` : "";
			const details = rows.get(name)?.querySelector("small");
			if (details) setText(details, `${settings.mode}${match} · ${players}/${settings.seats}`);
		}
		part("open-rooms").hidden = rows.size === 0;
	}

	/** @param {string} room */
	#choose(room) {
		this.#room.value = room;
		this.#isNew.open = false;
		part("play").click();
	}
}

/** @param {string} text */
function showProblem(text) {
	setText(part("problem"), sentence(text));
	if (text) part("problem").scrollIntoView({ block: "nearest" });
}

/**
 * The question's answers take the place of the form's own buttons.
 * @param {string} text
 */
function showQuestion(text) {
	setText(part("claim-question"), text);
	part("claim").hidden = !text;
	part("ways-in").hidden = Boolean(text);
	if (text) part("claim").scrollIntoView({ block: "nearest" });
}
