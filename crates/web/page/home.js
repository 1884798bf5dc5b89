// The first screen: a name, a colour and a room.

/** @import { Join, Listing, Refusal } from "./types.js" */
import { ask } from "./connection.js";
import { codeFor, playerKey, rememberCode } from "./credentials.js";
import { fill, find, make, part, setText, swatches } from "./dom.js";
import { sentence } from "./narration.js";
import { MAIN_ROOM } from "./options.js";
import { COLOURS } from "./protocol.js";
import { SettingsForm } from "./settings.js";
import { StandingsPanel } from "./standings.js";
import * as storage from "./storage.js";

/** What suits a party. The server fills in the rest. */
const NEW_ROOM = { mode: "royale", seats: 12, firstTo: 3 };
const REFRESH_MS = 3000;
const MAX_ROOMS_SHOWN = 30;

/** @type {(name: string, room: string, isSpectator: boolean) => Join} */
export function plainJoin(name, room, isSpectator) {
	return {
		name: name || "screen",
		room,
		isSpectator,
		colour: storage.preferences.get()?.colour ?? null,
		options: {},
		token: null,
		wasOwner: false,
		placeInLine: null,
		deed: null,
		key: playerKey(),
		nameCode: codeFor(name),
		canAskForCode: true,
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
	/** @type {Listing[]} */
	#listings = [];
	#onJoin;
	#timer = 0;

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
		part("protect").onclick = () => this.#protect();
		this.#name.oninput = () => {
			part("code-row").hidden = true;
			setText(part("protected"), "");
		};
		setText(part("encryption"), location.protocol === "https:" ? "Encrypted" : "This page is not encrypted");
	}

	/** @type {(room: string | null, why?: Refusal) => void} */
	show(room, why) {
		const remembered = storage.preferences.get();
		this.#root.hidden = false;
		this.#name.value ||= remembered?.name ?? "";
		this.#room.value = room ?? remembered?.room ?? MAIN_ROOM;
		this.#password.value ||= storage.password.get() ?? "";
		for (const input of part("colours").querySelectorAll("input")) {
			input.checked = input.value === remembered?.colour;
		}
		const needsPassword = why?.reason === "password";
		const isFirstAsking = needsPassword && !this.#password.value;
		showProblem(isFirstAsking ? "this server needs a password" : (why?.text ?? ""));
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
		this.#refresh();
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

	hide() {
		this.#root.hidden = true;
		clearTimeout(this.#timer);
	}

	/** @param {boolean} isSpectator */
	async #submit(isSpectator) {
		const name = this.#name.value.trim();
		const room = this.#room.value.trim() || MAIN_ROOM;
		const listing = this.#listings.find((one) => one.name.toLowerCase() === room.toLowerCase());
		// Guests who have come early may be in a room without matches, which the server will change.
		const isTaken = listing !== undefined && listing.players > 0 && listing.settings.firstTo > 0;
		if (this.#isNew.open && (isTaken || room.toLowerCase() === MAIN_ROOM)) {
			showProblem(`there is a room called ${room} already; give yours another name`);
			this.#room.select();
			return;
		}
		const colour = /** @type {HTMLInputElement | null} */ (part("colours").querySelector(":checked"))?.value ?? null;
		storage.preferences.set({ name, colour, room });
		const join = { ...plainJoin(name, room, isSpectator), colour };
		if (!part("code-row").hidden) {
			join.nameCode = this.#code.value.trim() || null;
			join.canAskForCode = join.nameCode !== null;
		}
		if (this.#isNew.open) {
			join.options = { ...(await this.#form.options()), isPrivate: find("private", HTMLInputElement).checked };
		}
		// A second tap may have got there first.
		if (!this.#root.hidden) this.#onJoin(join, this.#password.value.trim());
	}

	async #protect() {
		const button = find("protect", HTMLButtonElement);
		if (!this.#name.reportValidity()) return;
		const name = this.#name.value.trim();
		// A second tap would be told that the name is taken.
		button.disabled = true;
		const answer = await ask({ kind: "protect", name, code: codeFor(name) }, this.#password.value.trim());
		button.disabled = false;
		showProblem(Array.isArray(answer) ? "" : answer.text);
		const first = Array.isArray(answer) ? answer[0] : undefined;
		if (first?.kind !== "nameCode") return;
		rememberCode(name, first.value);
		const advice = `The name ${name} is protected. Keep its code, which other devices will ask for: `;
		part("protected").replaceChildren(advice, make("strong", {}, first.value));
	}

	/** It never tries what is only half typed, which would use up this address's guesses. */
	async #refresh() {
		const answer = await ask({ kind: "listRooms" }, storage.password.get() ?? "");
		clearTimeout(this.#timer);
		if (this.#root.hidden) return;
		if (Array.isArray(answer)) {
			this.#showRooms(answer.flatMap((update) => (update.kind === "listing" ? [update.value] : [])));
			part("protect").hidden = !answer.some((update) => update.kind === "protectsNames");
		} else if (answer.reason === "password") {
			part("password-row").hidden = false;
			return;
		} else if (answer.reason !== "unavailable") {
			showProblem(answer.text);
			return;
		}
		this.#timer = setTimeout(() => this.#refresh(), REFRESH_MS);
	}

	/** @param {Listing[]} listings */
	#showRooms(listings) {
		this.#listings = listings;
		part("open-rooms").hidden = false;
		fill(part("room-list"), listings.slice(0, MAX_ROOMS_SHOWN), (rooms) =>
			rooms.map(({ name, settings, players }) => {
				const match = settings.firstTo > 0 ? `, first to ${settings.firstTo}` : "";
				const details = make("small", {}, `${settings.mode}${match} · ${players}/${settings.seats}`);
				const onclick = () => this.#choose(name);
				return make("li", {}, make("button", { onclick }, make("bdi", {}, name), details));
			}),
		);
	}

	/** @param {string} room */
	#choose(room) {
		this.#room.value = room;
		this.#isNew.open = false;
		find("join", HTMLFormElement).requestSubmit();
	}
}

/** @param {string} text */
function showProblem(text) {
	setText(part("problem"), sentence(text));
	if (text) part("problem").scrollIntoView({ block: "nearest" });
}
