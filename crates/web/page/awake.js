// Keeps the screen from locking while a room is on it.

import { make } from "./dom.js";

/** @type {HTMLVideoElement | undefined} */
let video;

/** A browser may refuse until the page has been touched, so this is called again at every touch. */
export function keepScreenOn() {
	if (navigator.wakeLock) {
		navigator.wakeLock.request("screen").catch(() => {});
		return;
	}
	// Plain HTTP has no wake lock, but a screen stays on while a video is playing on it.
	video ??= makeVideo();
	video.play().catch(() => {});
}

export function letScreenSleep() {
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
