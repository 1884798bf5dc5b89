// A game on the screen: its board, which may be turned or be showing a replay, and what is said over it.

/** @import { Direction, Prediction, Snapshot } from "./types.js" */
import { ActionReplay } from "./action-replay.js";
import { bannerFor, bannerForReplay, showBanner } from "./banner.js";
import { BoardView } from "./board.js";
import { shapeFor } from "./camera.js";
import { find, part, setText } from "./dom.js";
import { describeDeath, describeFangs, describeOutcome, plainText } from "./narration.js";
import { showScoreboard } from "./scoreboard.js";
import * as storage from "./storage.js";
import { turnDirection, turnPrediction, turnSnapshot } from "./turning.js";

export class Stage {
	#board = new BoardView(find("board", HTMLCanvasElement));
	#turnSwitch = find("turn-board", HTMLInputElement);
	replay = new ActionReplay();
	/** @type {Snapshot | undefined} */
	#snapshot;
	/** @type {Snapshot | undefined} This frame of a replay is on the board. */
	#replayed;
	/** @type {string | null} This says how your last snake ended, until you have another. */
	#yourCrash = null;
	#isTurned = false;

	constructor() {
		this.#turnSwitch.onchange = () => {
			storage.turnsBoard.set({ ...storage.turnsBoard.get(), [kindOf(this.#snapshot)]: this.#turnSwitch.checked });
			if (this.#snapshot) this.show(this.#snapshot, null);
		};
	}

	clear() {
		this.#board.stop();
		this.replay.stop();
		this.#snapshot = undefined;
		this.#yourCrash = null;
	}

	/**
	 * Takes every snapshot, whether or not the game is on the screen.
	 * @param {Snapshot} snapshot
	 */
	follow(snapshot) {
		const death = snapshot.deaths.findLast((one) => one.id === snapshot.you?.id);
		if (death) this.#yourCrash = plainText(describeDeath(death, snapshot));
		else if (snapshot.yourSnake) this.#yourCrash = null;
		else if (!snapshot.round) this.#yourCrash ??= describeOutcome(snapshot);
		if (!matchMedia("(prefers-reduced-motion)").matches) this.replay.follow(snapshot);
	}

	/** @type {(snapshot: Snapshot, prediction: Prediction | null) => void} */
	show(snapshot, prediction) {
		this.#snapshot = snapshot;
		const { frame } = this.replay;
		const isTurned = this.#wantsTurning(snapshot);
		// Nothing glides from one view to another.
		if (isTurned !== this.#isTurned || Boolean(frame) !== Boolean(this.#replayed)) this.#board.stop();
		this.#isTurned = isTurned;
		const shown = isTurned ? turnSnapshot(frame ?? snapshot) : (frame ?? snapshot);
		if (!frame) this.#board.show(shown, prediction && this.#asShown(prediction));
		else if (frame !== this.#replayed) this.#board.show(shown, null);
		this.#replayed = frame;

		part("room").style.setProperty("--board-shape", String(shapeFor(innerWidth, shown.settings.size)));
		// A box goes on the other half of the board from your wreck.
		const death = shown.deaths.find((one) => one.id === shown.you?.id);
		if (death) part("stage").dataset.wreck = death.at.y < shown.settings.size.rows / 2 ? "high" : "low";
		else if (shown.yourSnake) part("stage").dataset.wreck = "";
		showBanner(frame ? bannerForReplay(snapshot) : bannerFor(snapshot, this.#yourCrash));
		showScoreboard(part("scoreboard"), snapshot);
		setText(part("fang-hint"), describeFangs(snapshot));
	}

	/** @param {Prediction} prediction */
	showYours(prediction) {
		if (this.#snapshot && !this.#replayed) this.#board.showYours(this.#asShown(prediction));
	}

	/**
	 * Gives the direction on the server's board of one on the screen.
	 * @param {Direction} direction
	 */
	onBoard(direction) {
		return turnDirection(direction, this.#isTurned ? -1 : 0);
	}

	/** @param {Prediction} prediction */
	#asShown(prediction) {
		return this.#isTurned && this.#snapshot ? turnPrediction(prediction, this.#snapshot.settings.size) : prediction;
	}

	/**
	 * With company it is not turned unasked, since it would then differ from the wall's.
	 * @param {Snapshot} snapshot
	 */
	#wantsTurning(snapshot) {
		const { rows, cols } = snapshot.settings.size;
		const wouldHelp = cols > rows && document.documentElement.classList.contains("upright");
		this.#turnSwitch.checked = storage.turnsBoard.get()?.[kindOf(snapshot)] ?? snapshot.settings.isSolo;
		part("turn-choice").hidden = !wouldHelp;
		return wouldHelp && this.#turnSwitch.checked;
	}
}

/** @param {Snapshot | undefined} snapshot */
function kindOf(snapshot) {
	return snapshot?.settings.isSolo ? "solo" : "shared";
}
