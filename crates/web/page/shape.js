// What kind of screen this is, as classes on the document.

/** In CSS pixels. No phone is so large, whichever way up. */
const MIN_LARGE_SIDE = 445;

export function followShape() {
	let lastWidth = 0;
	function measure() {
		// An on-screen keyboard takes height, and must not turn the layout round.
		const isForKeyboard = innerWidth === lastWidth && document.activeElement instanceof HTMLInputElement;
		lastWidth = innerWidth;
		if (isForKeyboard) return;
		const { classList } = document.documentElement;
		classList.toggle("upright", innerHeight >= innerWidth);
		classList.toggle("large", Math.min(innerWidth, innerHeight) >= MIN_LARGE_SIDE);
	}
	addEventListener("resize", measure);
	measure();
}

const SMALLEST_SCALE = 0.3;
const SCALE_STEP = 0.93;

/**
 * Nobody scrolls a wall. This sets `--fit` to the largest scale at which all of a box is in sight.
 * @param {HTMLElement} box
 */
export function shrinkToFit(box) {
	for (let scale = 1; scale >= SMALLEST_SCALE; scale *= SCALE_STEP) {
		box.style.setProperty("--fit", String(scale));
		if (box.scrollHeight <= box.clientHeight + 1) return;
	}
}
