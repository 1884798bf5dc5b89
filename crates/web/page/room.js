// The screen of a room, for a player or a spectator: its lobby, its game or its champion.

/** @import * as T from "./types.js" */
import { bannerFor } from "./banner.js";
import { BoardView } from "./board.js";
import { shapeFor } from "./camera.js";
import { directionOfKey, isTyping, listenForSwipes } from "./controls.js";
import { rememberCode } from "./credentials.js";
import { find, make, part, setText, tint } from "./dom.js";
import { Invitation } from "./invitation.js";
import { Link } from "./link.js";
import { Lobby } from "./lobby.js";
import { Menu } from "./menu.js";
import {
	championOf,
	describeDeath,
	describeNote,
	describeOutcome,
	headline,
	nameOfSide,
	sentence,
} from "./narration.js";
import { News } from "./news.js";
import { isAsAsked } from "./options.js";
import { showResults, showScoreboard, showTonight } from "./scoreboard.js";
import * as storage from "./storage.js";

const NOTICE_MS = 6000;
const MAX_NOTICES = 3;
/** Between two signs that an owner is still there. */
const ACTIVITY_MS = 1000;
/** Time to see how a match was won, before its champion's screen. */
const LAST_LOOK_MS = 2000;

export class RoomScreen {
	#root = part("room");
	#draft = find("draft", HTMLInputElement);
	#action = part("banner-action");
	#board = new BoardView(find("board", HTMLCanvasElement));
	#news = new News(part("news"));
	#invitation = new Invitation();
	#lobby;
	#menu;
	#onExit;
	/** @type {Link | undefined} */
	#link;
	/** @type {T.Snapshot | undefined} */
	#snapshot;
	/** @type {string | null} */
	#yourCrash = null;
	/** @type {T.Options} */
	#asked = {};
	#championAtMs = 0;
	#activeAtMs = 0;
	#lastSaid = "";

	/** @param {(why?: T.Refusal) => void} onExit */
	constructor(onExit) {
		const send = /** @param {T.Intent} intent */ (intent) => this.#link?.send(intent);
		this.#onExit = onExit;
		this.#lobby = new Lobby(send);
		this.#menu = new Menu(send, () => onExit());
		listenForSwipes(this.#root, (direction) => this.#steer(direction));
		addEventListener("keydown", (event) => this.#onKey(event));
		for (const type of ["keydown", "pointerdown"]) addEventListener(type, () => this.#onActivity());
		document.addEventListener("visibilitychange", () => this.#onVisibilityChange());
		this.#action.onclick = () => this.#act();
		part("chat").onsubmit = (event) => this.#say(event);
	}

	/** @type {(join: T.Join, password: string) => void} */
	enter(join, password) {
		this.#root.hidden = false;
		this.#root.classList.toggle("wall", join.isSpectator);
		this.#root.dataset.view = "joining";
		this.#asked = join.token ? {} : join.options;
		this.#link = new Link(join, password, {
			onSnapshot: (snapshot, prediction) => this.#show(snapshot, prediction),
			onUpdate: (update) => this.#onUpdate(update),
			onTrouble: (trouble) => setText(part("trouble"), trouble ?? ""),
			onFailure: this.#onExit,
		});
		keepScreenOn();
	}

	leave() {
		this.#link?.leave();
		this.#link = undefined;
		this.#snapshot = undefined;
		this.#yourCrash = null;
		this.#board.stop();
		this.#news.clear();
		this.#menu.close();
		setText(part("trouble"), "");
		part("notice").replaceChildren();
		this.#root.hidden = true;
	}

	// What the server says

	/** @param {T.Update} update */
	#onUpdate(update) {
		this.#invitation.onUpdate(update);
		if (update.kind === "welcome") this.#onWelcome();
		if (update.kind !== "notice") return;
		this.#showNotice(sentence(update.value));
		this.#lobby.onRefused();
		this.#draft.value ||= this.#lastSaid;
	}

	#onWelcome() {
		this.#lobby.onConnecting();
		const join = this.#link?.join;
		// A wrong one would have been refused.
		if (join?.nameCode && join.canAskForCode && !join.isSpectator) rememberCode(join.name, join.nameCode);
	}

	/** @param {string} text */
	#showNotice(text) {
		const others = [...part("notice").children].filter((other) => other.textContent !== text);
		const notice = make("p", {}, text);
		part("notice").replaceChildren(...others.slice(1 - MAX_NOTICES), notice);
		setTimeout(() => notice.remove(), NOTICE_MS);
	}

	/** @type {(snapshot: T.Snapshot, prediction: T.Prediction | null) => void} */
	#show(snapshot, prediction) {
		this.#follow(snapshot);
		const { room, settings, match, you } = snapshot;
		const view = this.#viewOf(snapshot);
		if (view === "game") this.#showGame(snapshot, prediction);
		else this.#board.stop();
		if (view === "lobby") this.#lobby.show(snapshot);
		if (view === "champion") showChampion(snapshot);
		if (view !== this.#root.dataset.view) this.#changeView(view);

		setText(part("room-name"), room.name);
		setText(
			part("facts"),
			[settings.mode, settings.map, match && `first to ${match.firstTo}`].filter(Boolean).join(" · "),
		);
		setText(part("headline"), headline(snapshot));
		part("chat").hidden = !room.hasChat;
		this.#news.show(snapshot);
		this.#menu.show(snapshot, this.#news.hecklers);
		this.#invitation.show(part("invitation"), snapshot);
		this.#invitation.show(part("menu-invitation"), snapshot);
		if (snapshot.chat.some((line) => line.name === (you?.name ?? this.#link?.join.name))) this.#lastSaid = "";
	}

	/**
	 * Notes what cannot be told from one snapshot alone.
	 * @param {T.Snapshot} snapshot
	 */
	#follow(snapshot) {
		const before = this.#snapshot;
		this.#snapshot = snapshot;
		if (!before && !isAsAsked(snapshot.settings, this.#asked)) {
			this.#showNotice(`${snapshot.room.name} was already open, and keeps its own settings`);
		}
		const death = snapshot.deaths.findLast((one) => one.id === snapshot.you?.id);
		if (death) this.#yourCrash = describeDeath(death, snapshot);
		else if (snapshot.yourSnake) this.#yourCrash = null;
		else if (!snapshot.round) this.#yourCrash ??= describeOutcome(snapshot);
		if (before?.round?.phase === "playing" && !before.isPaused) this.#championAtMs = performance.now() + LAST_LOOK_MS;
		const parts = /** @type {const} */ (["players", "personal", "match", "room"]);
		const hasChanged = parts.some((name) => snapshot[name] !== before?.[name]);
		if (this.#link && hasChanged) storage.seat.set(this.#link.join);
	}

	/** @param {T.Snapshot} snapshot */
	#viewOf({ match }) {
		if (match?.state === "lobby") return "lobby";
		return match?.state === "done" && performance.now() >= this.#championAtMs ? "champion" : "game";
	}

	/** @param {string} view */
	#changeView(view) {
		this.#root.dataset.view = view;
		// What was open was about a screen that has gone, and would hide the board.
		if (view === "game") this.#menu.close();
		if (view === "game" && !this.#draft.value) this.#draft.blur();
		if (view === "lobby") this.#news.clearEvents();
		if (view === "lobby" && document.activeElement !== this.#draft) part("ready").focus({ preventScroll: true });
	}

	/** @type {(snapshot: T.Snapshot, prediction: T.Prediction | null) => void} */
	#showGame(snapshot, prediction) {
		this.#root.style.setProperty("--board-shape", String(shapeFor(innerWidth, snapshot.settings.size)));
		this.#board.show(snapshot, prediction);
		showScoreboard(part("scoreboard"), snapshot);

		const banner = bannerFor(snapshot, this.#yourCrash);
		part("banner").className = banner?.look ?? "";
		setText(part("banner-title"), banner?.title ?? "");
		setText(part("banner-detail"), banner?.detail ?? "");
		this.#action.hidden = !banner?.action;
		setText(this.#action, banner?.action === "resume" ? "Resume" : "Play again");
	}

	// What the viewer does

	/** @param {T.Direction} direction */
	#steer(direction) {
		const prediction = this.#link?.steer(direction);
		if (prediction) this.#board.aim(prediction);
	}

	/** An owner who does nothing loses the controls, and many taps send nothing else. */
	#onActivity() {
		const mayBeOwner = this.#snapshot?.hasControls || this.#snapshot?.match?.hasStandIn;
		if (!mayBeOwner || performance.now() - this.#activeAtMs < ACTIVITY_MS) return;
		this.#activeAtMs = performance.now();
		this.#link?.send({ kind: "active" });
	}

	#act() {
		this.#link?.send(this.#snapshot?.isPaused ? { kind: "pause", isOn: false } : { kind: "respawn" });
	}

	/** @param {Event} event */
	#say(event) {
		event.preventDefault();
		this.#lastSaid = this.#draft.value.trim();
		if (this.#lastSaid) this.#link?.send({ kind: "say", text: this.#lastSaid });
		this.#draft.value = "";
		// The letters steer again, and a phone puts its keyboard away.
		if (this.#root.dataset.view === "game") this.#draft.blur();
	}

	/** @param {KeyboardEvent} event */
	#onKey(event) {
		const snapshot = this.#snapshot;
		if (!snapshot || event.ctrlKey || event.metaKey || event.altKey) return;
		const direction = snapshot.yourSnake && directionOfKey(event);
		if (direction) {
			this.#steer(direction);
		} else if (isTyping(event)) {
			if (event.key === "Escape") this.#draft.blur();
			return;
		} else if (this.#menu.isOpen || event.repeat || !this.#onCommand(event, snapshot)) {
			return;
		}
		event.preventDefault();
	}

	/**
	 * False for a key that is left to the browser.
	 * @type {(event: KeyboardEvent, snapshot: T.Snapshot) => boolean}
	 */
	#onCommand(event, snapshot) {
		const key = event.key.toLowerCase();
		const isOnControl = event.target instanceof HTMLElement && event.target.matches("button, select, input");
		const isConfirm = key === "r" || (!isOnControl && (key === "enter" || key === " "));
		if (event.target instanceof HTMLSelectElement) return false;
		if (key === "t") this.#draft.focus();
		else if (key === "escape") this.#menu.open();
		else if (key === "p" && snapshot.hasControls) this.#link?.send({ kind: "pause", isOn: !snapshot.isPaused });
		else if (isConfirm && this.#root.dataset.view === "lobby") part("ready").click();
		else if (isConfirm && !this.#action.hidden) this.#act();
		else return false;
		return true;
	}

	#onVisibilityChange() {
		this.#link?.followVisibility();
		if (this.#link && !document.hidden) keepScreenOn();
	}
}

/** @param {T.Snapshot} snapshot */
function showChampion(snapshot) {
	const results = snapshot.match?.results ?? [];
	const champion = championOf(results);
	const title = part("champion-name");
	setText(title, champion ? nameOfSide(champion) : "Nobody");
	tint(title, champion?.colour ?? "green");
	setText(part("champion-note"), describeNote(snapshot.match?.note));
	showResults(part("results"), results);
	showTonight(part("champion-tonight"), snapshot);
}

/** Browsers allow it only over HTTPS or on loopback, and may refuse even then. */
function keepScreenOn() {
	navigator.wakeLock?.request("screen").catch(() => {});
}
