// The sounds, each a few notes made with Web Audio, and the mute.

/** @import { Cue } from "./cues.js" */
/** @import { Snapshot } from "./types.js" */
import { cuesBetween } from "./cues.js";
import { find } from "./dom.js";
import * as storage from "./storage.js";

const VOLUME = 0.15;
const DEATH_VIBRATION_MS = 150;

/** @typedef {[start: number, length: number, fromHz: number, toHz?: number]} Note Times are in seconds. */

/** @type {Record<Cue, {wave: OscillatorType, notes: Note[]}>} */
// biome-ignore format: a sound reads best as one line.
const SOUNDS = {
	count: { wave: "sine", notes: [[0, 0.12, 440]] },
	go: { wave: "sine", notes: [[0, 0.3, 880]] },
	meal: { wave: "triangle", notes: [[0, 0.08, 520, 780]] },
	gold: { wave: "triangle", notes: [[0, 0.1, 988], [0.08, 0.1, 1319], [0.16, 0.35, 1976]] },
	bite: { wave: "square", notes: [[0, 0.07, 900, 140], [0.09, 0.22, 620, 45], [0.09, 0.22, 93, 40]] },
	death: { wave: "sawtooth", notes: [[0, 0.45, 220, 50]] },
	win: { wave: "triangle", notes: [[0, 0.15, 523], [0.12, 0.15, 659], [0.24, 0.15, 784], [0.36, 0.5, 1047]] },
};

export class Sound {
	#switch = find("use-sound", HTMLInputElement);
	/** @type {AudioContext | undefined} */
	#context;

	constructor() {
		this.#switch.checked = !storage.isMuted.get();
		this.#switch.onchange = () => storage.isMuted.set(!this.#switch.checked);
		// A browser lets sound start only during a tap or a key, and stops it when a phone is locked.
		for (const type of ["pointerup", "keydown"]) addEventListener(type, () => this.#wake());
	}

	#wake() {
		this.#context ??= new AudioContext();
		this.#context.resume().catch(() => {});
	}

	/** @type {(before: Snapshot, now: Snapshot) => void} */
	follow(before, now) {
		if (now.deaths.some(({ id }) => id === now.you?.id) && this.#context) navigator.vibrate?.(DEATH_VIBRATION_MS);
		if (!this.#switch.checked || this.#context?.state !== "running") return;
		for (const cue of cuesBetween(before, now)) {
			for (const note of SOUNDS[cue].notes) play(this.#context, SOUNDS[cue].wave, note);
		}
	}
}

/** @type {(context: AudioContext, type: OscillatorType, note: Note) => void} */
function play(context, type, [delay, length, fromHz, toHz = fromHz]) {
	const start = context.currentTime + delay;
	const oscillator = new OscillatorNode(context, { type });
	oscillator.frequency.setValueAtTime(fromHz, start).exponentialRampToValueAtTime(toHz, start + length);
	const envelope = new GainNode(context);
	envelope.gain.setValueAtTime(VOLUME, start).exponentialRampToValueAtTime(VOLUME / 50, start + length);
	oscillator.connect(envelope).connect(context.destination);
	oscillator.start(start);
	oscillator.stop(start + length);
}
