/** All that the reader has set up. The address bar holds whatever differs from the defaults. */

/** @typedef {number[]} Point */

export const VIEW = { x: 6, y: 4 };
export const PICTURE = { width: 720, height: 450 };
export const FIELDS = ["plane", "sphere", "box", "torus", "blob"];
export const SHAPES = ["disc", "triangle", "polygon", "box"];

export const DEFAULTS = {
  o: [-4.5, 2.5], d: [1.5, -1], q: [0, -1], n: [0.25, 1.5], limit: false,
  field: "plane",
  shape: "disc", onesided: false, z: 0.5,
  orbit: 20, pitch: 7, height: 0, tilt: 0, checker: 1, filter: true, sun: -50, elevation: 40, spp: 32,
  pixel: /** @type {Point} */ ([]),
};

/** @typedef {typeof DEFAULTS} State */
/** @typedef {keyof State} Key */

/**
 * The least, the most and a slider's step.
 * @type {Record<string, number[]>}
 */
export const RANGES = {
  z: [-2.25, 2.25, 0.125], orbit: [-180, 180, 1], pitch: [-5, 85, 1], height: [-2, 1, 0.05], tilt: [-20, 20, 1],
  checker: [0.25, 8, 0.25], sun: [-180, 180, 5], elevation: [5, 90, 5], spp: [1, 256, 1],
};

/** @param {Point} point */
export const isInView = ([x, y]) => Math.abs(x) <= VIEW.x && Math.abs(y) <= VIEW.y;

/** @param {Point} vector */
export const isArrow = ([x, y]) => Math.hypot(x, y) >= 1 / 32 && Math.hypot(x, y) <= 4 * VIEW.x;

/** @param {Point} pixel */
const isPixel = ([x, y]) => [x, y].every((at) => Number.isInteger(at) && at >= 0) && x < PICTURE.width && y < PICTURE.height;

/** @type {Record<string, (pair: Point) => boolean>} */
const PAIRS = { o: isInView, q: isInView, d: isArrow, n: isArrow, pixel: isPixel };

/** @type {Record<string, string[]>} */
const WORDS = { field: FIELDS, shape: SHAPES };

/** @param {string} text */
const parseNumber = (text) => (/^-?\d+(\.\d+)?(e[-+]?\d+)?$/.test(text) ? Number(text) : NaN);

/**
 * Undefined if the text is no value of that key.
 * @param {Key} key
 * @param {string} text
 */
function parseValue(key, text) {
  if (key in WORDS) return WORDS[key].find((word) => word === text);
  if (key in PAIRS) {
    const pair = text.split(",").map(parseNumber);
    return pair.length === 2 && PAIRS[key](pair) ? pair : undefined;
  }
  if (!(key in RANGES)) return text === "true" || text === "false" ? text === "true" : undefined;
  const value = parseNumber(text), [least, most] = RANGES[key];
  return value >= least && value <= most && (key !== "spp" || Number.isInteger(value)) ? value : undefined;
}

const KEYS = /** @type {Key[]} */ (Object.keys(DEFAULTS));

/** @type {State} */
export const state = { ...DEFAULTS };

/** Takes the state from the address, and returns the part that is damaged, if any. Keys of others are passed over. */
export function readAddress() {
  const query = new URLSearchParams(location.search);
  const given = KEYS.filter((key) => query.has(key)).map((key) => ({ key, text: query.get(key) || "" }));
  const damaged = given.find(({ key, text }) => parseValue(key, text) === undefined);
  if (damaged) return `${damaged.key}=${damaged.text}`;
  for (const { key, text } of given) Object.assign(state, { [key]: parseValue(key, text) });
  return "";
}

function writeAddress() {
  const changed = KEYS.filter((key) => String(state[key]) !== String(DEFAULTS[key]));
  const query = changed.map((key) => `${key}=${state[key]}`).join("&");
  history.replaceState(null, "", location.pathname + (query && `?${query}`) + location.hash);
}

/** @type {{keys: Key[], show: () => void}[]} */
const watchers = [];
let addressTimer = 0;

/**
 * Calls `show` now, and whenever one of the keys changes.
 * @param {Key[]} keys
 * @param {() => void} show
 */
export function watch(keys, show) {
  watchers.push({ keys, show });
  show();
}

/** @param {Partial<State>} changes */
export function update(changes) {
  const changed = KEYS.filter((key) => key in changes && String(changes[key]) !== String(state[key]));
  Object.assign(state, changes);
  for (const { keys, show } of watchers) if (keys.some((key) => changed.includes(key))) show();
  // Browsers refuse more than a few changes of address a second.
  clearTimeout(addressTimer);
  addressTimer = setTimeout(writeAddress, 200);
}
