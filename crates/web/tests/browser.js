// A headless Chromium for the Rust tests to drive. Each line on stdin is `[action, ...arguments]`
// in JSON, and is answered on stdout with `{value}` or `{error}`. It takes Chromium's path.

import { createInterface } from "node:readline";
import { chromium } from "playwright-core";
import { countTurns } from "./turns.js";

const PATIENCE_MS = 45_000;
const PHONE = { viewport: { width: 390, height: 844 }, deviceScaleFactor: 2, isMobile: true, hasTouch: true };
const QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];

const browser = await chromium.launch({ executablePath: process.argv[2], args: QUIET });
/** Errors in any page, which include what its content security policy has stopped. */
const errors = [];
let page;
let devTools;

const touch = (type, touchPoints) => devTools.send("Input.dispatchTouchEvent", { type, touchPoints });
const visible = (text) => page.getByText(text).filter({ visible: true }).first();

async function openTab(context, url) {
	page = await context.newPage();
	page.on("pageerror", (error) => errors.push(error.message));
	page.on("console", (message) => {
		const isRefusedSocket = message.text().startsWith("WebSocket connection");
		if (message.type() === "error" && !isRefusedSocket) errors.push(message.text());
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
	tap: (role, name) => page.getByRole(role, { name, exact: true }).last().tap(),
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
