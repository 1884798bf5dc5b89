// The page's address says which screen it shows: `?room=NAME` plays there, `&watch` watches, and
// `?solo` plays alone. `&wait` joins the line of a full `main`, and no copy of it.

/** @import { Join, Refusal } from "./types.js" */
import { ignoreDoubleTaps } from "./controls.js";
import { HomeScreen, plainJoin } from "./home.js";
import { fitsName } from "./limits.js";
import { forNextTime, MAIN_ROOM } from "./options.js";
import { RoomScreen } from "./room.js";
import { followShape } from "./shape.js";
import * as storage from "./storage.js";

/** The state of a room's entry in the history. */
const IN_ROOM = "room";

// First, so that the screens hear of a resize after it does.
followShape();
const home = new HomeScreen(onJoin);
const room = new RoomScreen(() => home.onEntered(), onMoved, onExit);
/** That of the room last entered. */
let roomAddress = "";

/** @type {(join: Join, password: string) => void} */
function onJoin(join, password) {
	storage.password.set(password);
	enter(join, password);
}

/**
 * So that a reload comes back here, and a friend who is sent the address does too.
 * @param {string} name
 */
function onMoved(name) {
	roomAddress = `?${new URLSearchParams({ room: name })}`;
	history.replaceState(IN_ROOM, "", roomAddress);
}

/** @param {Refusal} [why] */
function onExit(why) {
	const query = new URLSearchParams(location.search);
	history.replaceState(null, "", location.pathname);
	goHome(why ? query.get("room") : forNextTime(query.get("room")), why);
	home.prefer(why && query.has("watch") ? "watch" : "play");
}

/** @type {(join: Join, password: string) => void} */
function enter(join, password) {
	const query = join.room === null ? "solo" : new URLSearchParams({ room: join.room });
	roomAddress = `?${query}${join.isSpectator ? "&watch" : ""}`;
	// Back leads to the first screen, so that the page gets to ask, and never to a room over again.
	if (history.state === IN_ROOM) {
		history.replaceState(IN_ROOM, "", roomAddress);
	} else {
		history.replaceState(null, "", location.pathname);
		history.pushState(IN_ROOM, "", roomAddress);
	}
	home.hide();
	room.leave();
	room.enter(join, password);
}

/** @type {(name: string | null, why?: Refusal) => void} */
function goHome(name, why) {
	room.leave();
	storage.seat.set(null);
	home.show(name, why);
}

function followAddress() {
	const query = new URLSearchParams(location.search);
	const isSpectator = query.has("watch");
	const wanted = query.get("room")?.trim() || (isSpectator ? MAIN_ROOM : null);
	const name = storage.preferences.get()?.name ?? "";
	const password = storage.password.get() ?? "";
	const held = storage.seat.get();
	if (query.has("solo") && held?.room === null) {
		enter({ ...plainJoin(name, null, false), ...held }, password);
	} else if (wanted && !fitsName(wanted)) {
		goHome(null, { reason: "usage", text: "the room's name in that link is too long" });
	} else if (wanted && (name || isSpectator)) {
		const isBack = held?.room === wanted && held.isSpectator === isSpectator;
		// A wall screen does not take the name of whoever last played from its browser.
		const join = plainJoin(isSpectator ? "" : name, wanted, isSpectator);
		enter(isBack ? { ...join, ...held } : join, password);
	} else {
		goHome(wanted);
	}
}

addEventListener("popstate", () => {
	if (room.askBeforeLeaving()) history.pushState(IN_ROOM, "", roomAddress);
	else followAddress();
});
ignoreDoubleTaps();
followAddress();
