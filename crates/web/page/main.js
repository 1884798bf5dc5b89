// The page's address says which screen it shows: `?room=NAME` plays there, and `&watch` watches.

/** @import { Join, Refusal } from "./types.js" */
import { HomeScreen, plainJoin } from "./home.js";
import { MAIN_ROOM } from "./options.js";
import { RoomScreen } from "./room.js";
import * as storage from "./storage.js";

/** No name is longer, and one that was much longer would not fit in a request. */
const MAX_NAME_LENGTH = 64;

const home = new HomeScreen(onJoin);
const room = new RoomScreen(onExit);

/** @type {(join: Join, password: string) => void} */
function onJoin(join, password) {
	storage.password.set(password);
	const query = `?${new URLSearchParams({ room: join.room })}${join.isSpectator ? "&watch" : ""}`;
	// Back leads to the first screen, and never to a room over again.
	if (location.search) history.replaceState(null, "", query);
	else history.pushState(null, "", query);
	enter(join, password);
}

/** @param {Refusal} [why] */
function onExit(why) {
	const query = new URLSearchParams(location.search);
	history.replaceState(null, "", location.pathname);
	goHome(query.get("room"), why);
	home.prefer(why && query.has("watch") ? "watch" : "play");
}

/** @type {(join: Join, password: string) => void} */
function enter(join, password) {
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
	if (wanted && wanted.length > MAX_NAME_LENGTH) {
		goHome(null, { reason: "usage", text: "the room's name in that link is too long" });
	} else if (wanted && (name || isSpectator)) {
		const held = storage.seat.get();
		const isBack = held?.room === wanted && held.isSpectator === isSpectator;
		// A wall screen does not take the name of whoever last played from its browser.
		const join = plainJoin(isSpectator ? "" : name, wanted, isSpectator);
		enter(isBack ? { ...join, ...held } : join, storage.password.get() ?? "");
	} else {
		goHome(wanted);
	}
}

addEventListener("popstate", followAddress);
followAddress();
