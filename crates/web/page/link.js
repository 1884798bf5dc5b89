// A place in a room, kept through lost connections: it acknowledges, predicts and reconnects.

/** @import * as T from "./types.js" */
import { Connection } from "./connection.js";
import { toOptions } from "./options.js";
import { leadOf, Predictor } from "./prediction.js";
import { SnapshotBuilder } from "./snapshot.js";

const PLAYER_ACK_MS = 240;
const SPECTATOR_ACK_MS = 990;
const MAX_UNACKNOWLEDGED = 10;
/** A new player answers each of this many beats, so that the lead is right by the first move. */
const EAGER_BEATS = 10;
/** Three heartbeats missed. */
const STALL_MS = 750;
const FIRST_BACKOFF_MS = 100;
const MAX_BACKOFF_MS = 2000;
const SHUT_OUT_MS = 5000;
/** These do no harm twice, so are sent again if their connection turns out to have been dead. */
const REPEATABLE = ["respawn", "pause", "ready", "lock", "team", "colour"];
const MAX_PENDING = 10;

/**
 * @typedef {object} LinkEvents
 * @property {(snapshot: T.Snapshot, prediction: T.Prediction | null) => void} onSnapshot
 * @property {(prediction: T.Prediction) => void} onMove Your snake has moved on between two frames.
 * @property {(update: T.Update) => void} onUpdate For every update, before any snapshot.
 * @property {(trouble: string | null) => void} onTrouble
 * @property {(why: T.Refusal) => void} onShutOut A spectator has been put out, and waits to be let in.
 * @property {(why: T.Refusal) => void} onFailure Trying again would make no difference.
 */

/** Which beats to acknowledge. The server times round trips by them, so none is sent late. */
class AckSchedule {
	#received = 0;
	#acknowledged = 0;
	#sentAt = -Infinity;

	/**
	 * Counts a beat, and returns the count to acknowledge if that is due.
	 * @type {(isSeated: boolean) => number | null}
	 */
	onBeat(isSeated) {
		this.#received += 1;
		const now = performance.now();
		const isNewPlayer = isSeated && this.#received <= EAGER_BEATS;
		const isTime = now - this.#sentAt >= (isSeated ? PLAYER_ACK_MS : SPECTATOR_ACK_MS);
		const isBehind = this.#received - this.#acknowledged >= MAX_UNACKNOWLEDGED;
		if (!(isNewPlayer || isTime || isBehind)) return null;
		this.#acknowledged = this.#received;
		this.#sentAt = now;
		return this.#received;
	}
}

export class Link {
	/** What would get this seat back, and make the room again if the server had no record of it. */
	join;
	#password;
	/** @type {LinkEvents} */
	events;
	/** @type {Connection | undefined} */
	#connection;
	/** @type {T.Snapshot | undefined} The latest on this connection. */
	#snapshot;
	#predictor = new Predictor();
	/** @type {T.Intent[]} To be sent on the next connection, unless a beat comes on this one. */
	#pending = [];
	/** This is set while your snake has yet to move on from the latest frame. */
	#moveTimer = 0;
	#backoffMs = FIRST_BACKOFF_MS;
	/** For a stall while there is a connection, and otherwise for the next attempt. */
	#timer = 0;

	/**
	 * @param {T.Join} join
	 * @param {string} password
	 * @param {LinkEvents} events
	 */
	constructor(join, password, events) {
		this.join = join;
		this.#password = password;
		this.events = events;
		this.followVisibility();
	}

	/** Whether what is sent now goes out at once, and does not wait for a new connection. */
	get isLive() {
		return this.#snapshot !== undefined;
	}

	/** @param {T.Intent} intent */
	send(intent) {
		if (this.isLive) this.#connection?.send(intent);
		const isWorthKeeping = REPEATABLE.includes(intent.kind) || (intent.kind === "say" && !this.isLive);
		if (isWorthKeeping) this.#pending = [...this.#pending, intent].slice(-MAX_PENDING);
	}

	/**
	 * Returns how the snake is now to be drawn, if the turn was worth sending.
	 * @param {T.Direction} direction
	 */
	steer(direction) {
		const turn = this.#snapshot && this.#predictor.stampTurn(this.#snapshot, direction);
		if (!turn || !this.#snapshot) return null;
		this.send({ kind: "turn", turn });
		return this.#predictor.predict(this.#snapshot);
	}

	leave() {
		this.#connection?.send({ kind: "leave" });
		this.#disconnect();
	}

	/**
	 * A player whose tab is hidden is away, so their snake does not run on and crash, and nobody
	 * waits for them to be ready. The server holds their place.
	 */
	followVisibility() {
		if (document.hidden && !this.join.isSpectator) this.#disconnect();
		else if (!this.#connection) this.#connect();
	}

	#disconnect() {
		clearTimeout(this.#timer);
		clearTimeout(this.#moveTimer);
		this.#moveTimer = 0;
		this.#connection?.close();
		this.#connection = undefined;
		this.#snapshot = undefined;
	}

	#connect() {
		this.#disconnect();
		const builder = new SnapshotBuilder();
		const acks = new AckSchedule();
		this.#predictor = new Predictor();
		/** @param {T.Update} update */
		const onUpdate = (update) => {
			if (!builder.isNoted(update)) this.events.onUpdate(update);
			if (update.kind === "welcome") {
				this.join.token = update.value.token;
				this.join.canAskForCode = false;
				this.join.mustExist = false;
				if (this.join.nameClaim === "ask") this.join.nameClaim = "no";
			}
			const snapshot = builder.apply(update);
			if (snapshot || update.kind === "heartbeat") this.#onBeat(acks, snapshot);
		};
		const request = /** @type {const} */ ({ kind: "join", join: this.join });
		this.#connection = new Connection(request, this.#password, onUpdate, (why) => this.#onEnd(why));
	}

	/** @type {(acks: AckSchedule, snapshot: T.Snapshot | undefined) => void} */
	#onBeat(acks, snapshot) {
		if (this.#snapshot) this.#pending = [];
		if (snapshot) {
			// A frame that comes early brings the move with it.
			if (this.#moveTimer) this.#moveOn();
			this.#snapshot = snapshot;
			for (const intent of this.#pending.splice(0)) this.send(intent);
			this.#predictor.reconcile(snapshot);
			const snake = snapshot.yourSnake;
			if (snake?.lead) this.#moveTimer = setTimeout(() => this.#moveOn(), leadOf(snapshot, snake).delayMs);
		}
		// Before any drawing, since the server is timing it.
		const count = acks.onBeat(this.#snapshot?.you !== undefined);
		if (count !== null) this.#connection?.send({ kind: "ack", count });

		this.#backoffMs = FIRST_BACKOFF_MS;
		clearTimeout(this.#timer);
		this.#timer = setTimeout(() => this.events.onTrouble("Waiting for the server…"), STALL_MS);
		this.events.onTrouble(null);
		if (!snapshot) return;
		this.#remember(snapshot);
		this.events.onSnapshot(snapshot, this.#predictor.predict(snapshot));
		if (document.hidden) this.followVisibility();
	}

	#moveOn() {
		clearTimeout(this.#moveTimer);
		this.#moveTimer = 0;
		const snapshot = this.#snapshot;
		if (!snapshot?.yourSnake) return;
		const tick = snapshot.tick + leadOf(snapshot, snapshot.yourSnake).afterDelay;
		this.#predictor.movedOnTo = tick;
		if (this.#predictor.isInDanger(snapshot)) this.send({ kind: "turnsSent", tick });
		const prediction = this.#predictor.predict(snapshot);
		if (prediction) this.events.onMove(prediction);
	}

	/** @param {T.Snapshot} snapshot */
	#remember({ room, settings, you }) {
		if (this.join.mayOverflow) this.join.room = room.name;
		this.join.mayOverflow = false;
		this.join.options = toOptions(settings);
		if (you && you.team === null) this.join.colour = you.colour;
	}

	/** @param {T.Refusal} why */
	#onEnd(why) {
		this.#disconnect();
		// A greeting does not say whether its refusal will pass. For one who had a seat, it may.
		const mayPass = why.reason === "unavailable" || (why.reason === "greeting" && this.join.token !== null);
		// Nobody is at a wall screen to try again when its room is open, or its address is no longer banned.
		const isShutOut = this.join.isSpectator && /closed this room|banned your address/.test(why.text);
		if (!mayPass && !isShutOut) {
			this.events.onFailure(why);
			return;
		}
		this.events.onTrouble(`Reconnecting: ${why.text}`);
		if (isShutOut) {
			Object.assign(this.join, { token: null, options: {}, mustBeNew: false, mustExist: !why.text.includes("banned") });
			this.#backoffMs = SHUT_OUT_MS;
			this.events.onShutOut(why);
		}
		// Without the jitter, all would come back to a restarted server at once.
		this.#timer = setTimeout(() => this.#connect(), this.#backoffMs * (0.5 + Math.random() / 2));
		this.#backoffMs = Math.min(2 * this.#backoffMs, MAX_BACKOFF_MS);
	}
}
