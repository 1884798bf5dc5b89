// The screen of a room, for a player or a spectator: its lobby, its game or its champion.

/** @import { LinkEvents } from "./link.js" */
/** @import * as T from "./types.js" */
import { keepScreenOn, letScreenSleep } from "./awake.js";
import { showChampion } from "./champion.js";
import { ChatBox } from "./chat.js";
import { directionOfKey, isForInputMethod, isTyping, listenForSwipes, listenToArrows } from "./controls.js";
import { rememberCode } from "./credentials.js";
import { part, setText } from "./dom.js";
import { plainJoin, SOLO_GAME } from "./home.js";
import { Invitation } from "./invitation.js";
import { Link } from "./link.js";
import { Lobby } from "./lobby.js";
import { Menu } from "./menu.js";
import { headline, sentence } from "./narration.js";
import { News } from "./news.js";
import { clearNotices, showNotice } from "./notices.js";
import { offersBots, showOffers } from "./offers.js";
import { isAsAsked, MAIN_ROOM } from "./options.js";
import { shrinkToFit } from "./shape.js";
import { isAlone } from "./snapshot.js";
import { Sound } from "./sound.js";
import { Stage } from "./stage.js";
import * as storage from "./storage.js";

/** Between two signs that an owner is still there. */
const ACTIVITY_MS = 1000;
/** Time to see how a match was won, before its champion's screen. */
const LAST_LOOK_MS = 2000;
/** Much can change how much room a list has, so a wall looks again now and then. */
const REFIT_TICKS = 10;

export class RoomScreen {
	#root = part("room");
	#action = part("banner-action");
	#stage = new Stage();
	#news = new News(part("news"));
	#invitation = new Invitation();
	#sound = new Sound();
	#chat;
	#lobby;
	#menu;
	#onEntered;
	#onMoved;
	#onExit;
	/** @type {Link | undefined} */
	#link;
	/** @type {Link | undefined} Behind a game against bots: the room in which you wait for company or a seat. */
	#waitingRoom;
	#password = "";
	/** @type {T.Snapshot | undefined} */
	#snapshot;
	/** @type {T.Options} */
	#asked = {};
	#championAtMs = 0;
	#activeAtMs = 0;

	/**
	 * @param {() => void} onEntered
	 * @param {(room: string) => void} onMoved To a copy of the room that was asked for.
	 * @param {(why?: T.Refusal) => void} onExit
	 */
	constructor(onEntered, onMoved, onExit) {
		this.#onMoved = onMoved;
		this.#onEntered = onEntered;
		/** @param {T.Intent} intent */
		const send = (intent) => {
			this.#link?.send(intent);
			return this.#link?.isLive ?? false;
		};
		this.#onExit = onExit;
		this.#lobby = new Lobby(send);
		this.#chat = new ChatBox(send);
		const leave = () => (this.#waitingRoom ? this.#goBack() : onExit());
		this.#menu = new Menu(send, leave, this.#news);
		part("other-rooms").onclick = leave;
		part("find-seat").onclick = () => this.#findSeat();
		part("play-bots").onclick = () => this.#playBots();
		listenToArrows(part("arrows"), (direction) => this.#steer(direction));
		addEventListener("resize", () => this.#fitWall());
		listenForSwipes(this.#root, (direction) => this.#steer(direction));
		addEventListener("keydown", (event) => this.#onKey(event));
		for (const type of ["keydown", "pointerdown"]) addEventListener(type, () => this.#onActivity());
		document.addEventListener("visibilitychange", () => this.#onVisibilityChange());
		this.#action.onclick = () => this.#act();
		part("rematch").onclick = () => this.#askForRematch();
	}

	/** @type {(join: T.Join, password: string) => void} */
	enter(join, password) {
		this.#root.hidden = false;
		this.#root.classList.toggle("wall", join.isSpectator);
		this.#root.dataset.view = "joining";
		this.#asked = join.token || join.room === null ? {} : join.options;
		this.#password = password;
		this.#link = new Link(join, password, this.#events);
		keepScreenOn();
	}

	/** @type {LinkEvents} */
	#events = {
		onSnapshot: (snapshot, prediction) => this.#show(snapshot, prediction),
		onMove: (prediction) => this.#stage.showYours(prediction),
		onUpdate: (update) => this.#onUpdate(update),
		onTrouble: (trouble) => this.#onTrouble(trouble),
		onShutOut: (why) => this.#onShutOut(why),
		onFailure: (why) => this.#onExit(why),
	};

	#findSeat() {
		if (!this.#link) return;
		const join = { ...sameIdentity(this.#link.join, MAIN_ROOM), mayOverflow: true };
		this.leave();
		this.enter(join, this.#password);
	}

	#playBots() {
		const room = this.#link;
		if (!room || this.#waitingRoom) return;
		const wasInLine = this.#snapshot?.personal.placeInLine !== null;
		this.#clear();
		this.#asked = {};
		this.#waitingRoom = room;
		room.events = {
			...this.#events,
			onSnapshot: (snapshot) => {
				const why = wasInLine ? "You have a seat" : "Someone has joined you";
				const isOver = wasInLine ? snapshot.you : !isAlone(snapshot);
				if (isOver) this.#goBack(`${why}, so your game against bots is over`);
			},
			onMove: () => {},
			onUpdate: () => {},
			onTrouble: () => {},
		};
		const join = { ...sameIdentity(room.join, null), options: SOLO_GAME };
		this.#link = new Link(join, this.#password, {
			...this.#events,
			onFailure: (why) => this.#goBack(sentence(why.text)),
		});
		showNotice(`You will be taken back as soon as ${wasInLine ? "you have a seat" : "someone joins"}`);
	}

	/** @param {string} [why] */
	#goBack(why) {
		this.#clear();
		this.#link?.leave();
		this.#link = this.#waitingRoom;
		this.#waitingRoom = undefined;
		if (this.#link) this.#link.events = this.#events;
		if (why) showNotice(why);
	}

	/** Asks someone who has much to lose whether they mean it, and returns whether it has asked. */
	askBeforeLeaving() {
		if (this.#menu.hasMuchToLose) this.#menu.open("leave");
		return this.#menu.hasMuchToLose;
	}

	leave() {
		letScreenSleep();
		this.#clear();
		this.#link?.leave();
		this.#link = undefined;
		this.#waitingRoom?.leave();
		this.#waitingRoom = undefined;
		this.#root.hidden = true;
	}

	#clear() {
		this.#menu.reset();
		this.#snapshot = undefined;
		this.#stage.clear();
		this.#news.clear();
		this.#chat.clear();
		setText(part("trouble"), "");
		clearNotices();
		part("offers").hidden = true;
	}

	// What the server says

	/** @param {T.Update} update */
	#onUpdate(update) {
		this.#invitation.onUpdate(update);
		if (update.kind === "welcome") this.#onWelcome();
		if (update.kind === "room" && this.#link?.join.mayOverflow) this.#onMoved(update.value.name);
		if (update.kind === "silenced") this.#news.forget(update.value);
		if (update.kind !== "notice") return;
		showNotice(sentence(update.value));
		this.#lobby.onRefused();
		this.#chat.offerAgain();
	}

	/** @param {string | null} trouble */
	#onTrouble(trouble) {
		const isLost = trouble?.startsWith("Reconnecting");
		if (isLost && !part("trouble").textContent.startsWith("Reconnecting")) this.#chat.offerAgain();
		setText(part("trouble"), trouble ?? "");
	}

	/** @param {T.Refusal} why */
	#onShutOut(why) {
		this.#clear();
		this.#root.dataset.view = "closed";
		setText(part("closed"), `${sentence(why.text)}. This screen will show the room again as soon as it can.`);
	}

	#onWelcome() {
		this.#onEntered();
		this.#lobby.onConnecting();
		const join = this.#link?.join;
		// A wrong one would have been refused.
		if (join?.nameCode && join.canAskForCode && !join.isSpectator) rememberCode(join.name, join.nameCode);
	}

	/** @type {(snapshot: T.Snapshot, prediction: T.Prediction | null) => void} */
	#show(snapshot, prediction) {
		const before = this.#snapshot;
		this.#snapshot = snapshot;
		this.#follow(before, snapshot);
		if (before) this.#sound.follow(before, snapshot);
		const { room, settings, match, you } = snapshot;
		this.#stage.follow(snapshot);
		const view = this.#viewOf(snapshot);
		if (view === "game") this.#stage.show(snapshot, prediction);
		else this.#stage.clear();
		if (view === "lobby") this.#lobby.show(snapshot);
		if (view === "champion") showChampion(snapshot);
		const isNewView = view !== this.#root.dataset.view;
		if (isNewView) this.#changeView(view);
		this.#root.classList.toggle("steering", snapshot.yourSnake !== undefined);
		this.#root.classList.toggle("seated", you !== undefined);

		setText(part("room-name"), settings.isSolo ? "Snake" : room.name);
		const { mode, map } = view === "game" ? snapshot : settings;
		setText(part("facts"), [mode, map, match && `first to ${match.firstTo}`].filter(Boolean).join(" · "));
		setText(part("headline"), headline(snapshot));
		showOffers(snapshot);
		this.#chat.show(snapshot, you?.name ?? this.#link?.join.name);
		this.#news.show(snapshot);
		this.#menu.show(snapshot);
		this.#invitation.show(part("invitation"), snapshot);
		this.#invitation.show(part("menu-invitation"), snapshot);
		const hasGrown = snapshot.players.length !== before?.players.length || snapshot.today !== before.today;
		if (isNewView || hasGrown || snapshot.tick % REFIT_TICKS === 0) this.#fitWall();
	}

	#fitWall() {
		if (!this.#link?.join.isSpectator) return;
		for (const id of ["scores", "lobby-people", "lobby-today", "champion"]) shrinkToFit(part(id));
		this.#lobby.countHidden();
	}

	/**
	 * Notes what cannot be told from one snapshot alone.
	 * @type {(before: T.Snapshot | undefined, snapshot: T.Snapshot) => void}
	 */
	#follow(before, snapshot) {
		if (!before && !isAsAsked(snapshot.settings, this.#asked)) {
			showNotice(`${snapshot.room.name} was already open, and keeps its own settings`);
		}
		if (before?.round?.phase === "playing" && !before.isPaused) this.#championAtMs = performance.now() + LAST_LOOK_MS;
		const parts = /** @type {const} */ (["players", "personal", "match", "room"]);
		const hasChanged = parts.some((name) => snapshot[name] !== before?.[name]);
		if (this.#link && hasChanged && !this.#waitingRoom) storage.seat.set(this.#link.join);
	}

	/** @param {T.Snapshot} snapshot */
	#viewOf({ match, players }) {
		if (players.length === 0 && !match) return "empty";
		if (match?.state === "lobby") return "lobby";
		const isLastLook = performance.now() < this.#championAtMs || this.#stage.replay.isUnderWay;
		return match?.state === "done" && !isLastLook ? "champion" : "game";
	}

	/** @param {string} view */
	#changeView(view) {
		this.#root.dataset.view = view;
		// What was open was about a screen that has gone.
		if (view === "game") this.#menu.close();
		this.#chat.setInPlay(view === "game");
		for (const id of ["lobby", "champion"]) part(id).scrollTop = 0;
		if (view === "lobby") this.#news.clearEvents();
		if (view === "lobby" && !this.#chat.hasFocus) part("ready").focus({ preventScroll: true });
	}

	// What the viewer does

	/** @param {T.Direction} direction */
	#steer(direction) {
		const prediction = this.#link?.steer(this.#stage.onBoard(direction));
		if (!prediction) return;
		this.#stage.showYours(prediction);
		this.#root.classList.add("has-steered");
	}

	/** A match starts without an owner who does nothing, and many taps send nothing else. */
	#onActivity() {
		if (this.#link && !navigator.wakeLock) keepScreenOn();
		if (!this.#snapshot?.hasControls || performance.now() - this.#activeAtMs < ACTIVITY_MS) return;
		this.#activeAtMs = performance.now();
		this.#link?.send({ kind: "active" });
	}

	/** It only ever makes you ready, since an eager player taps twice. */
	#askForRematch() {
		this.#championAtMs = 0;
		this.#stage.replay.stop();
		this.#link?.send({ kind: "ready", isOn: true });
	}

	#act() {
		this.#menu.close();
		this.#link?.send(this.#snapshot?.isPaused ? { kind: "pause", isOn: false } : { kind: "respawn" });
	}

	/** @param {KeyboardEvent} event */
	#onKey(event) {
		const snapshot = this.#snapshot;
		if (!snapshot || event.ctrlKey || event.metaKey || event.altKey || isForInputMethod(event)) return;
		const direction = snapshot.yourSnake && directionOfKey(event);
		if (direction) {
			this.#steer(direction);
		} else if (isTyping(event)) {
			if (event.key === "Escape") this.#chat.blur();
			return;
		} else if (event.key === "Escape") {
			if (!event.repeat) this.#menu.toggle();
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
		const mayPause = snapshot.hasControls || snapshot.settings.isSolo;
		if (event.target instanceof HTMLSelectElement) return false;
		if (key === "t") this.#chat.focus();
		else if (key === "b" && offersBots(snapshot)) this.#playBots();
		else if (key === "p" && mayPause) this.#link?.send({ kind: "pause", isOn: !snapshot.isPaused });
		else if (isConfirm && this.#root.dataset.view === "lobby") part("ready").click();
		else if (isConfirm && snapshot.you && snapshot.match?.state === "done") this.#askForRematch();
		else if (isConfirm && !this.#action.hidden) this.#act();
		else return false;
		return true;
	}

	#onVisibilityChange() {
		this.#link?.followVisibility();
		this.#waitingRoom?.followVisibility();
		if (this.#link && !document.hidden) keepScreenOn();
	}
}

/**
 * Whoever has been let in under a name, with its code or without, is not asked about it again.
 * @type {(admitted: T.Join, room: string | null) => T.Join}
 */
function sameIdentity({ name, nameCode }, room) {
	return { ...plainJoin(name, room, false), nameCode, canAskForCode: false };
}
