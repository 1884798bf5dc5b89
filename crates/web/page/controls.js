// Swipes, on-screen arrows and keys, as directions; and taps that were not meant.

/** @import { Direction } from "./types.js" */

/** In CSS pixels. */
const SWIPE_DISTANCE = 14;
/** A stroke must go this much further one way than the other, so a diagonal does not flicker. */
const SWIPE_BIAS = 1.4;
const DOUBLE_TAP_MS = 450;
const DOUBLE_TAP_DISTANCE = 30;
/** What a browser reports for a key that an input method has taken. */
const INPUT_METHOD_KEY_CODE = 229;
/** @type {Record<string, Direction>} */
const ARROWS = { ArrowUp: "up", ArrowRight: "right", ArrowDown: "down", ArrowLeft: "left" };
/** @type {Record<string, Direction>} By their place on the keyboard, whatever is printed on them. */
const LETTERS = {
	KeyW: "up",
	KeyD: "right",
	KeyS: "down",
	KeyA: "left",
	KeyK: "up",
	KeyL: "right",
	KeyJ: "down",
	KeyH: "left",
};

/**
 * A swipe acts as soon as it has gone far enough, and the next starts from there.
 * @type {(area: HTMLElement, steer: (direction: Direction) => void) => void}
 */
export function listenForSwipes(area, steer) {
	/** @type {Map<number, {x: number, y: number, direction?: Direction}>} By finger. */
	const strokes = new Map();
	area.addEventListener("pointerdown", (event) => {
		const isOnControl = event.target instanceof Element && event.target.closest("#arrows, #menu");
		if (!isOnControl) strokes.set(event.pointerId, { x: event.clientX, y: event.clientY });
	});
	area.addEventListener("pointermove", (event) => {
		const stroke = strokes.get(event.pointerId);
		const direction = stroke && directionOf(event.clientX - stroke.x, event.clientY - stroke.y);
		if (!direction) return;
		if (direction !== stroke.direction) steer(direction);
		strokes.set(event.pointerId, { x: event.clientX, y: event.clientY, direction });
	});
	for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
		addEventListener(type, (event) => strokes.delete(event.pointerId));
	}
}

/** @type {(across: number, down: number) => Direction | undefined} */
function directionOf(across, down) {
	const longer = Math.max(Math.abs(across), Math.abs(down));
	const shorter = Math.min(Math.abs(across), Math.abs(down));
	const isClear = longer >= SWIPE_BIAS * shorter || longer >= 3 * SWIPE_DISTANCE;
	if (longer < SWIPE_DISTANCE || !isClear) return undefined;
	if (longer === Math.abs(across)) return across > 0 ? "right" : "left";
	return down > 0 ? "down" : "up";
}

/**
 * An arrow acts as it is touched, since lifting the finger would take a tick.
 * @type {(pad: HTMLElement, steer: (direction: Direction) => void) => void}
 */
export function listenToArrows(pad, steer) {
	for (const button of pad.querySelectorAll("button")) {
		button.onpointerdown = () => steer(/** @type {Direction} */ (button.value));
	}
}

/** A second tap would undo the first, or land on whatever has taken its button's place. */
export function ignoreDoubleTaps() {
	/** @type {MouseEvent | undefined} */
	let last;
	/** @param {MouseEvent} tap */
	function onClick(tap) {
		const isByKey = tap.detail === 0;
		if (isByKey || !(tap.target instanceof Element && tap.target.closest("button"))) return;
		const isNear = last && Math.hypot(tap.clientX - last.clientX, tap.clientY - last.clientY) < DOUBLE_TAP_DISTANCE;
		if (last && isNear && tap.timeStamp - last.timeStamp < DOUBLE_TAP_MS) {
			tap.preventDefault();
			tap.stopPropagation();
		} else {
			last = tap;
		}
	}
	addEventListener("click", onClick, { capture: true });
	addEventListener("input", () => {
		last = undefined;
	});
}

/** @param {KeyboardEvent} event */
export function isForInputMethod(event) {
	return event.isComposing || event.keyCode === INPUT_METHOD_KEY_CODE;
}

/** @param {KeyboardEvent} event */
export function isTyping(event) {
	return event.target instanceof HTMLInputElement && event.target.type === "text";
}

/**
 * The arrows steer even while you type, so that chat never costs a life.
 * @type {(event: KeyboardEvent) => Direction | undefined}
 */
export function directionOfKey(event) {
	return ARROWS[event.key] ?? (isTyping(event) ? undefined : LETTERS[event.code]);
}
