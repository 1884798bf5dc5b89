// What kind of screen this is, as classes on the document.

/** In CSS pixels. No phone is so large, whichever way up. */
const MIN_LARGE_SIDE = 480;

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

const SCALES = [1, 0.88, 0.77, 0.67, 0.58, 0.5, 0.43];

/**
 * Nobody scrolls a wall. This sets `--fit` to the largest scale at which all of a box is in sight.
 * @param {HTMLElement} box
 */
export function shrinkToFit(box) {
	for (const scale of SCALES) {
		box.style.setProperty("--fit", String(scale));
		if (box.scrollHeight <= box.clientHeight + 1) return;
	}
}
