// Plays one short match in a browser other than Chromium, and fails if anything goes wrong. It takes
// `firefox` or `webkit`, the path of Firefox or of WebKit's driver, and the page's address.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout } from "node:timers/promises";
import puppeteer from "puppeteer-core";

const PATIENCE_MS = 60_000;
const [kind, program, address] = process.argv.slice(2);

/** Returns the first answer that is neither an error nor false. */
async function eventually(what, check) {
	const deadline = performance.now() + PATIENCE_MS;
	for (;;) {
		const answer = await check().catch(() => false);
		if (answer) return answer;
		assert(performance.now() < deadline, `gave up waiting for ${what}`);
		await setTimeout(50);
	}
}

async function startFirefox() {
	const browser = await puppeteer.launch({ browser: "firefox", executablePath: program });
	const page = await browser.newPage();
	return {
		go: (url) => page.goto(url),
		evaluate: (expression) => page.evaluate(expression),
		press: (letter) => page.keyboard.press(letter),
		close: () => browser.close(),
	};
}

/** The driver cannot say which port it has taken, so it is given one. */
async function freePort() {
	const server = createServer().listen(0, "127.0.0.1");
	await once(server, "listening");
	const { port } = server.address();
	await once(server.close(), "close");
	return port;
}

async function startWebKit() {
	const port = await freePort();
	const driver = spawn(program, ["--host=127.0.0.1", `--port=${port}`], { stdio: "ignore" });
	process.on("exit", () => driver.kill());
	async function call(method, path, body) {
		const response = await fetch(`http://127.0.0.1:${port}/${path}`, { method, body: JSON.stringify(body) });
		const { value } = await response.json();
		assert(response.ok, JSON.stringify(value));
		return value;
	}
	await eventually("the driver", () => call("GET", "status"));
	const session = `session/${(await call("POST", "session", { capabilities: {} })).sessionId}`;
	const stroke = (value) => ["keyDown", "keyUp"].map((type) => ({ type, value }));
	return {
		go: (url) => call("POST", `${session}/url`, { url }),
		evaluate: (expression) => call("POST", `${session}/execute/sync`, { script: `return ${expression}`, args: [] }),
		press: (letter) =>
			call("POST", `${session}/actions`, { actions: [{ type: "key", id: "keys", actions: stroke(letter) }] }),
		async close() {
			await call("DELETE", session);
			driver.kill();
		},
	};
}

async function play({ go, evaluate, press }) {
	const part = (id) => `document.getElementById("${id}")`;
	const shows = (text) => eventually(text, () => evaluate(`document.body.innerText.includes("${text}")`));
	await go(`http://${address}/`);
	await shows("Open rooms");
	await evaluate("void (errors = [], onerror = onunhandledrejection = (error) => errors.push(String(error)))");
	await evaluate(`void (${part("name")}.value = "ada", ${part("play")}.click())`);
	await shows("I am ready");

	await evaluate(`${part("open-menu")}.click()`);
	assert((await evaluate(`${part("close-menu")}.offsetHeight`)) < 60, "the menu is stretched");
	await evaluate(`${part("close-menu")}.click()`);
	await evaluate(`${part("ready")}.click()`);
	await shows("2 left");
	await press("p");
	await shows("has paused the match");
	const board = part("board");
	const middle = `${board}.getContext("2d").getImageData(${board}.width / 2, ${board}.height / 2, 1, 1).data`;
	await eventually("a painted board", () => evaluate(`${middle}[3] === 255`));
	await press("p");
	await shows("is the champion!");
	assert.deepEqual(await evaluate("errors"), []);
}

const browser = await (kind === "firefox" ? startFirefox() : startWebKit());
try {
	await play(browser);
} catch (error) {
	console.error(await browser.evaluate("document.body.innerText"));
	throw error;
} finally {
	await browser.close();
}
