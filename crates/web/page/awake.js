// Keeps the screen from locking while a room is on it.

import { make } from "./dom.js";

/** @type {HTMLVideoElement | undefined} */
let video;
/** @type {Promise<WakeLockSentinel | undefined> | undefined} */
let lock;

/** A browser may refuse until the page has been touched, and forgets when the page is hidden. */
export function keepScreenOn() {
	if (navigator.wakeLock) {
		letScreenSleep();
		lock = navigator.wakeLock.request("screen").catch(() => undefined);
		return;
	}
	// Plain HTTP has no wake lock, but a screen stays on while a video is playing on it.
	video ??= makeVideo();
	video.play().catch(() => {});
}

export function letScreenSleep() {
	lock?.then((held) => held?.release());
	video?.pause();
}

function makeVideo() {
	const canvas = make("canvas", { width: 2, height: 2 });
	const pen = canvas.getContext("2d");
	const element = make("video", { id: "awake", muted: true, loop: true, playsInline: true });
	element.srcObject = canvas.captureStream();
	// A stream has no picture until its canvas has been drawn on.
	pen?.fillRect(0, 0, 2, 2);
	return document.body.appendChild(element);
}
