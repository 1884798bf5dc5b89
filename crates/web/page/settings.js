// A room's settings as a form, for a new room and for an owner. The server works out its rows and
// its choices, so nothing here knows any setting.

/** @import { Form, FormRow, Options, RoomKind } from "./types.js" */
import { fill, make, setText } from "./dom.js";
import { describeAim } from "./narration.js";

const PATIENCE_MS = 2500;
const RETRY_MS = 500;

// The server writes a size as a pair.
/** @type {(key: string, value: any) => unknown} */
const toPair = (key, value) => (key === "size" && value ? [value.rows, value.cols] : value);
/** @type {(key: string, value: any) => unknown} */
const fromPair = (key, value) => (key === "size" && value ? { rows: value[0], cols: value[1] } : value);

/**
 * It tries until it has an answer, and says so while it has none.
 * @type {(room: RoomKind, wanted: Options, seatsTaken: number, choice: Record<string, string>, note: HTMLElement) => Promise<Form>}
 */
async function fetchForm(room, wanted, seatsTaken, choice, note) {
	const query = new URLSearchParams({ room, wanted: JSON.stringify(wanted, toPair), ...choice });
	query.set("seats_taken", String(seatsTaken));
	for (;;) {
		const patience = new AbortController();
		setTimeout(() => patience.abort(), PATIENCE_MS);
		try {
			const response = await fetch(`choices.json?${query}`, { signal: patience.signal });
			return JSON.parse(await response.text(), fromPair);
		} catch {
			setText(note, "Waiting for the server’s settings…");
			await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
		}
	}
}

export class SettingsForm {
	#container;
	#onChoice;
	/** @type {Map<string, {label: HTMLElement, select: HTMLSelectElement}>} By the setting's name. */
	#fields = new Map();
	/** @type {RoomKind} */
	#room = "new";
	/** @type {Form} */
	#form = { rows: [], note: null, options: {}, wanted: {} };
	#note = make("p", { className: "note" });
	#aim = make("p", { className: "muted" });
	#seatsTaken = 0;
	/** Each request builds on the answer to the last. */
	#requests = Promise.resolve();

	/**
	 * @param {HTMLElement} container
	 * @param {(options: Options) => void} [onChoice]
	 */
	constructor(container, onChoice) {
		this.#container = container;
		this.#onChoice = onChoice;
		this.#note.setAttribute("role", "status");
		container.before(this.#aim);
		container.after(this.#note);
	}

	/** As it is now, which may be before the server has answered. */
	get current() {
		return this.#form;
	}

	/** Once the server has answered for every choice so far. */
	async options() {
		await this.#requests;
		return this.#form.options;
	}

	/** @type {(room: RoomKind, wanted: Options) => void} */
	startFrom(room, wanted) {
		this.#requests = this.#requests.then(async () => {
			this.#room = room;
			// Until the answer comes, the rows are about some other settings.
			this.#container.classList.add("stale");
			this.#show(await fetchForm(room, wanted, this.#seatsTaken, {}, this.#note));
		});
	}

	/**
	 * No choice is offered that leaves fewer seats.
	 * @param {number} count
	 */
	setSeatsTaken(count) {
		if (count === this.#seatsTaken) return;
		this.#seatsTaken = count;
		this.#requests = this.#requests.then(async () => {
			this.#show(await fetchForm(this.#room, this.#form.wanted, count, {}, this.#note));
		});
	}

	/** @type {(setting: string, value: string) => void} */
	#choose(setting, value) {
		// A choice is shown only once it can be sent to the room.
		this.#show(this.#form);
		this.#requests = this.#requests.then(async () => {
			const form = await fetchForm(this.#room, this.#form.wanted, this.#seatsTaken, { setting, value }, this.#note);
			this.#show(form);
			this.#onChoice?.(form.options);
		});
	}

	/** @param {Form} form */
	#show(form) {
		this.#form = form;
		this.#container.classList.remove("stale");
		setText(this.#note, form.note ?? "");
		setText(this.#aim, form.options.mode ? describeAim(form.options.mode) : "");
		const labels = form.rows.map((row) => this.#showRow(row));
		// The rows that stay are not moved, since that would take the focus from one of them.
		for (const { label } of this.#fields.values()) {
			if (!labels.includes(label)) label.remove();
		}
		for (const [index, label] of labels.entries()) {
			if (!label.parentNode) this.#container.insertBefore(label, this.#container.children[index] ?? null);
		}
	}

	/** @param {FormRow} row */
	#showRow(row) {
		const { label, select } = this.#fields.get(row.name) ?? this.#addField(row);
		// Making them again would close a list that is open.
		fill(select, row, () => {
			const options = row.choices.map(({ value, phrase }) => new Option(phrase, value));
			const isListed = row.choices.some(({ phrase }) => phrase === row.phrase);
			return isListed ? options : [...options, make("option", { disabled: true }, row.phrase)];
		});
		select.selectedIndex = [...select.options].findIndex((option) => option.text === row.phrase);
		return label;
	}

	/** @param {FormRow} row */
	#addField({ name, label }) {
		const select = make("select", {});
		select.onchange = () => this.#choose(name, select.value);
		const field = { label: make("label", {}, make("span", {}, label), select), select };
		this.#fields.set(name, field);
		return field;
	}
}
