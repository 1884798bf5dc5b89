// A room's settings as a form, for a new room and for an owner. The server checks every change.

/** @import { Choices, Options, Settings, Size } from "./types.js" */
import { make } from "./dom.js";

const NO_MAP = "none";
const MAX_SEATS = 32;
const PACES = { 200: "gentle", 140: "easy", 100: "normal", 70: "fast", 50: "wild" };
const SIZES = [
	{ rows: 8, cols: 8 },
	{ rows: 14, cols: 20 },
	{ rows: 20, cols: 30 },
	{ rows: 30, cols: 45 },
	{ rows: 45, cols: 70 },
	{ rows: 100, cols: 100 },
];

/**
 * @typedef {object} Field
 * @property {string} label
 * @property {(settings: Settings) => string} describe Also how two values are compared.
 * @property {(settings: Settings) => Options[]} offer Each is all that would have to change.
 * @property {(settings: Settings) => boolean} [applies]
 */

/** @type {(first: number, last: number) => number[]} */
const range = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);
/** @param {Size} size */
const describeSize = ({ rows, cols }) => `${rows}×${cols}`;

/** @type {(choices: Choices, fewestWins: number) => Field[]} */
function fieldsFor({ modes, maps, cellsPerSeat }, fewestWins) {
	/** @param {Settings} settings */
	const modeOf = (settings) => modes.find((mode) => mode.name === settings.mode);
	/** @param {Size} size */
	const mostSeats = ({ rows, cols }) => Math.min(MAX_SEATS, Math.floor((rows * cols) / cellsPerSeat));
	/** @type {(settings: Settings, seats: number) => Options} */
	const withSeats = ({ bots }, seats) => ({ seats, bots: Math.min(bots, seats) });
	return [
		{
			label: "Mode",
			describe: ({ mode }) => mode,
			offer: ({ wrap }) => modes.map((mode) => ({ mode: mode.name, wrap: wrap && mode.allowsWrap })),
		},
		{
			label: "Match",
			describe: ({ firstTo }) => (firstTo > 0 ? `first to ${firstTo}` : "none: come and go"),
			offer: () => range(fewestWins, 20).map((firstTo) => ({ firstTo })),
		},
		{
			label: "Teams",
			describe: ({ teams }) => (teams > 0 ? `${teams} teams` : "no teams"),
			offer: () => [0, 2, 3, 4].map((teams) => ({ teams })),
			applies: ({ firstTo }) => firstTo > 0,
		},
		{
			label: "Round",
			describe: ({ roundSecs }) => `${roundSecs} seconds`,
			offer: () => [10, 20, 30, 45, 60, 90, 120, 180, 300, 600].map((roundSecs) => ({ roundSecs })),
			applies: (settings) => settings.firstTo > 0 && modeOf(settings)?.isTimed === true,
		},
		{
			label: "Seats",
			describe: ({ seats }) => `${seats} seats`,
			offer: (settings) => range(2, mostSeats(settings.size)).map((seats) => withSeats(settings, seats)),
		},
		{
			label: "Bots",
			describe: ({ bots }) => (bots === 1 ? "1 bot" : `${bots || "no"} bots`),
			offer: ({ seats }) => range(0, Math.min(seats, MAX_SEATS)).map((bots) => ({ bots })),
		},
		{
			label: "Level",
			describe: ({ botLevel }) => `${botLevel} bots`,
			offer: () => ["easy", "normal", "hard"].map((botLevel) => ({ botLevel })),
			applies: ({ bots }) => bots > 0,
		},
		{
			label: "Map",
			describe: ({ map }) => (map && map !== NO_MAP ? `map ${map}` : "no map"),
			offer: () => [{ map: NO_MAP }, ...maps.map(({ name, size }) => ({ map: name, size }))],
		},
		{
			label: "Board",
			describe: ({ size }) => describeSize(size),
			offer: (settings) =>
				SIZES.map((size) => ({ size, map: NO_MAP, ...withSeats(settings, Math.min(settings.seats, mostSeats(size))) })),
		},
		{
			label: "Pace",
			describe: ({ tickMs }) => `${Reflect.get(PACES, tickMs) ?? "custom"}, ${tickMs} ms`,
			offer: () => Object.keys(PACES).map((ms) => ({ tickMs: Number(ms) })),
		},
		{
			label: "Edges",
			describe: ({ wrap }) => (wrap ? "wrap" : "walls"),
			offer: () => [{ wrap: false }, { wrap: true }],
			applies: (settings) => modeOf(settings)?.allowsWrap === true,
		},
	];
}

/**
 * Asks for exactly these settings.
 * @type {(settings: Settings) => Options}
 */
export function toOptions(settings) {
	const { firstTo, teams, roundSecs, ...others } = settings;
	if (firstTo === 0) return others;
	return { ...others, firstTo, roundSecs, teams: teams || undefined };
}

/** @type {(settings: Settings, asked: Options) => boolean} */
export function isAsAsked(settings, asked) {
	const actual = { ...settings, map: settings.map ?? NO_MAP };
	const wanted = Object.entries(asked).filter(([, value]) => value !== undefined && value !== null);
	return wanted.every(([key, value]) => JSON.stringify(Reflect.get(actual, key)) === JSON.stringify(value));
}

export class SettingsForm {
	#rows;
	/** @type {Settings | undefined} */
	#settings;

	/**
	 * @param {HTMLElement} container
	 * @param {Choices} choices
	 * @param {"new" | "open"} room One that is open with matches cannot give them up.
	 * @param {(changes: Options) => void} onChange
	 */
	constructor(container, choices, room, onChange) {
		this.#rows = fieldsFor(choices, room === "new" ? 0 : 1).map((field) => {
			const select = make("select", {});
			select.addEventListener("change", () => onChange(JSON.parse(select.value)));
			const label = make("label", {}, make("span", {}, field.label), select);
			container.append(label);
			return { field, label, select };
		});
	}

	/** @param {Settings} settings */
	show(settings) {
		this.#settings = settings;
		for (const { field, label, select } of this.#rows) {
			label.hidden = field.applies?.(settings) === false;
			const current = field.describe(settings);
			const options = field.offer(settings).map((changes) => {
				const text = field.describe({ ...settings, ...changes });
				return new Option(text, JSON.stringify(changes), false, text === current);
			});
			const isOffered = options.some((option) => option.selected);
			select.replaceChildren(...options, ...(isOffered ? [] : [new Option(current, "{}", false, true)]));
		}
	}

	/** After a change that the server refused. */
	revert() {
		if (this.#settings) this.show(this.#settings);
	}

	/** @param {Settings} settings */
	summarize(settings) {
		const fields = this.#rows.map((row) => row.field);
		return fields.filter((field) => field.applies?.(settings) ?? true).map((field) => field.describe(settings));
	}
}
