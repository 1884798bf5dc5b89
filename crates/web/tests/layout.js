// Finds what a player cannot see or reach.

/**
 * Runs in the page. It names each of these elements that is missing, off the screen or under something
 * else, or whose text is cut short.
 */
export function findMisplaced(selectors) {
	function faultOf(element) {
		const box = element.getBoundingClientRect();
		if (!box.width || !box.height) return "is not shown";
		const isInside = box.left >= 0 && box.top >= 0 && box.right <= innerWidth + 1 && box.bottom <= innerHeight + 1;
		if (!isInside) return "is off the screen";
		if (element.scrollWidth > element.clientWidth + 1 && element.clientWidth > 0)
			return `cuts short "${element.textContent}"`;
		for (const share of [0.1, 0.5, 0.9]) {
			const top = document.elementFromPoint(box.left + box.width / 2, box.top + box.height * share);
			// Words are meant to be said over the board.
			const isOwn = element.contains(top) || (element.id === "board" && top.closest("#banner, #outcome"));
			if (!isOwn) return `is under ${top.closest("[id]").id}`;
		}
		return null;
	}
	// A notice lets taps through, and still hides what is behind it.
	const alerts = document.getElementById("alerts")?.style ?? {};
	alerts.pointerEvents = "auto";
	const faults = selectors.map((selector) => {
		const elements = [...document.querySelectorAll(selector)];
		return [selector, elements.length > 0 ? elements.map(faultOf).find(Boolean) : "is missing"];
	});
	alerts.pointerEvents = "";
	return faults.filter(([, fault]) => fault).map((pair) => pair.join(" "));
}
