// Making and finding elements. Text only ever goes in as text, so nothing that a player types is HTML.

import { SHADES } from "./protocol.js";

/** @type {<T extends HTMLElement>(id: string, type: new () => T) => T} */
export function find(id, type) {
	const element = document.getElementById(id);
	if (!(element instanceof type)) throw new Error(`the page has no ${id}`);
	return element;
}

/** @param {string} id */
export const part = (id) => find(id, HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
	const element = Object.assign(document.createElement(tag), properties);
	element.append(...children);
	return element;
}

/** @type {<T extends HTMLElement>(element: T, colour: string | undefined) => T} */
export function tint(element, colour) {
	element.style.setProperty("--shade", colour ? SHADES[colour] : null);
	return element;
}

/** @type {(name: string, colour: string) => HTMLElement} */
export function nameTag(name, colour) {
	return tint(make("span", { className: "name" }, make("bdi", {}, name)), colour);
}

/** @type {(element: HTMLElement, text: string) => void} */
export function setText(element, text) {
	if (element.textContent !== text) element.textContent = text;
}

/** @type {WeakMap<HTMLElement, string>} */
const shown = new WeakMap();

/**
 * Builds an element's children again only if `data` has changed, so that focus and taps survive.
 * @type {<T>(element: HTMLElement, data: T, build: (data: T) => (Node | string)[]) => void}
 */
export function fill(element, data, build) {
	const key = JSON.stringify(data);
	if (shown.get(element) === key) return;
	shown.set(element, key);
	element.replaceChildren(...build(data));
}

/**
 * Keeps a list of controls in step with some names, and never moves one under a finger. A new name goes
 * at the end, and one that has gone stays, disabled, until the list is emptied.
 * @type {(list: HTMLElement, names: string[], build: (name: string) => HTMLElement) => Map<string, HTMLElement>}
 */
export function growList(list, names, build) {
	const rows = new Map();
	for (const row of /** @type {HTMLCollectionOf<HTMLElement>} */ (list.children)) rows.set(row.dataset.name, row);
	for (const name of names.filter((one) => !rows.has(one))) {
		const row = list.appendChild(build(name));
		row.dataset.name = name;
		rows.set(name, row);
	}
	const present = new Set(names);
	for (const [name, row] of rows) (row.querySelector("button") ?? row).toggleAttribute("disabled", !present.has(name));
	return rows;
}

/**
 * Radio buttons that look like their colours.
 * @type {(group: string, colours: string[], describe: (colour: string) => string) => HTMLElement[]}
 */
export function swatches(group, colours, describe) {
	return colours.map((colour) => {
		const label = describe(colour);
		const input = make("input", { type: "radio", name: group, value: colour, title: label });
		input.setAttribute("aria-label", label);
		return tint(input, colour);
	});
}
