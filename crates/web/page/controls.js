// Swipes and keys, as directions.

/** @import { Direction } from "./types.js" */

/** In CSS pixels. */
const SWIPE_DISTANCE = 14;
/** A stroke must go this much further one way than the other, so a diagonal does not flicker. */
const SWIPE_BIAS = 1.4;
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
		strokes.set(event.pointerId, { x: event.clientX, y: event.clientY });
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
