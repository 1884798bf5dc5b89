// A headless Chromium for the Rust tests to drive. Each line on stdin is `[action, ...arguments]`
// in JSON, and is answered on stdout with `{value}` or `{error}`. It takes Chromium's path.

import { createInterface } from "node:readline";
import { chromium } from "playwright-core";
import { findMisplaced } from "./layout.js";
import { countTurns } from "./turns.js";

const PATIENCE_MS = 45_000;
const PHONE = { viewport: { width: 390, height: 844 }, deviceScaleFactor: 2, isMobile: true, hasTouch: true };
const QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];

const browser = await chromium.launch({ executablePath: process.argv[2], args: QUIET });
/** Errors in any page, which include what its content security policy has stopped. */
const errors = [];
let page;
let devTools;
/** On the page's clock. */
let lastTapAt = -1000;

const touch = (type, touchPoints) => devTools.send("Input.dispatchTouchEvent", { type, touchPoints });
const control = (role, name) => page.getByRole(role, { name, exact: true }).last();
const afterLastTap = () => page.waitForFunction((since) => performance.now() - since > 500, lastTapAt);
const visible = (text) => page.getByText(text).filter({ visible: true }).first();

async function openTab(context, url) {
	page = await context.newPage();
	page.on("pageerror", (error) => errors.push(error.message));
	page.on("console", (message) => {
		const isRefused = /^WebSocket connection|ERR_CONNECTION_(REFUSED|RESET)/.test(message.text());
		if (message.type() === "error" && !isRefused) errors.push(message.text());
	});
	page.on("load", () => {
		lastTapAt = -1000;
	});
	devTools = await context.newCDPSession(page);
	await page.goto(url);
}

const actions = {
	/** On another device, which remembers nothing. It is a phone unless a screen is given. */
	async open(url, viewport) {
		const context = await browser.newContext(viewport ? { viewport } : PHONE);
		context.setDefaultTimeout(PATIENCE_MS);
		await openTab(context, url);
	},
	/** On the same device. A headless browser hides no tab by itself. */
	async newTab(url) {
		await page.evaluate(() => {
			Object.defineProperty(document, "hidden", { value: true });
			document.dispatchEvent(new Event("visibilitychange"));
		});
		await openTab(page.context(), url);
	},
	async go(url) {
		await page.goto(url);
	},
	async reload() {
		await page.reload();
	},
	resize: (width, height) => page.setViewportSize({ width, height }),
	fill: (label, text) => page.getByLabel(label, { exact: true }).fill(text),
	choose: (label, option) => page.getByRole("combobox", { name: label }).selectOption({ label: option }),
	/** As one who has read the button, and so is not taken to be tapping twice. */
	async tap(role, name) {
		await afterLastTap();
		await control(role, name).tap();
		lastTapAt = await page.evaluate(() => performance.now());
	},
	/** Both taps are sent at once, so that a busy machine cannot part them. */
	async tapTwice(name) {
		await afterLastTap();
		await control("button", name).evaluate((button) => {
			const { x, y } = button.getBoundingClientRect();
			const place = { clientX: x + 9, clientY: y + 9, detail: 1, bubbles: true };
			const [first, second] = [1, 2].map(() => new MouseEvent("click", place));
			button.dispatchEvent(first);
			document.elementFromPoint(place.clientX, place.clientY).dispatchEvent(second);
		});
		lastTapAt = await page.evaluate(() => performance.now());
	},
	async back() {
		await page.evaluate(() => history.back());
	},
	/** For every page that this device loads from now on, before the page's own. */
	async addScript(script) {
		await page.addInitScript(script);
	},
	press: (key) => page.keyboard.press(key),
	type: (text) => page.keyboard.type(text),
	shows: (text) => visible(text).waitFor(),
	evaluate: (expression) => page.evaluate(expression),
	/** One finger, which is put down at the first point, moved to any other, and never lifted. */
	touch: (x, y, isFirst) => touch(isFirst ? "touchStart" : "touchMove", [{ x, y }]),
	lift: () => touch("touchEnd", []),
	/** Stops or restarts the page's scripts, as a locked phone does. */
	async freeze(isFrozen) {
		await devTools.send("Debugger.enable");
		await devTools.send(isFrozen ? "Debugger.pause" : "Debugger.resume");
	},
	async screenshot(path) {
		await page.screenshot({ path });
	},
	findMisplaced: (selectors) => page.evaluate(findMisplaced, selectors),
	countTurns: (count) => countTurns(page, count),
	errors: () => errors,
};

for await (const line of createInterface({ input: process.stdin })) {
	const [action, ...parameters] = JSON.parse(line);
	try {
		console.log(JSON.stringify({ value: (await actions[action](...parameters)) ?? null }));
	} catch (error) {
		const text = await page?.innerText("body").catch(() => "");
		console.log(JSON.stringify({ error: `${error.message}\n${errors.join("\n")}\nThe page says:\n${text}` }));
	}
}
await browser.close();
