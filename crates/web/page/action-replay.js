// The moment that decided a round of a match, shown again at half speed before the next round.
// `action_replay.rs` is the same for the terminal.

/** @import { Snapshot } from "./types.js" */

const LENGTH_MS = 1500;
/** This much of it is from after the round's end, so that the crash is not its last picture. */
const AFTERMATH_MS = 300;
/** The round's result is shown for this long first. */
const DELAY_MS = 1000;
const SLOWNESS = 2;

export class ActionReplay {
	/** @type {Snapshot[]} These have yet to be shown again, oldest first. */
	#frames = [];
	#lastTickOfRound = 0;
	#ticksOnFrame = 0;
	/** @type {Snapshot | undefined} There is a frame only while the replay is running. */
	frame;

	/** Whether there is more to be seen of the round that has ended. */
	get isUnderWay() {
		return this.#frames.length > 0 || this.frame !== undefined;
	}

	/** @param {Snapshot} live */
	follow(live) {
		const phase = live.match && !live.round?.isTimed && !live.isPaused ? live.round?.phase : undefined;
		if (phase === "playing") {
			this.#lastTickOfRound = live.tick;
			this.#record(live);
		} else if (phase === "over" && this.isUnderWay) {
			this.#play(live);
		} else {
			this.stop();
		}
	}

	stop() {
		this.#frames = [];
		this.frame = undefined;
	}

	/** @param {Snapshot} live */
	#record(live) {
		this.#frames.push({ ...live, periodMs: live.periodMs * SLOWNESS });
		this.#frames = this.#frames.slice(-Math.ceil(LENGTH_MS / live.periodMs));
	}

	/** @param {Snapshot} live */
	#play(live) {
		const sinceEndMs = (live.tick - this.#lastTickOfRound) * live.periodMs;
		this.#ticksOnFrame += 1;
		if (sinceEndMs <= Math.max(AFTERMATH_MS, live.periodMs)) {
			this.#record(live);
		} else if (sinceEndMs > DELAY_MS && this.#ticksOnFrame >= SLOWNESS) {
			this.#ticksOnFrame = 0;
			this.frame = this.#frames.shift();
		}
	}
}
