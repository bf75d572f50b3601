/** Moving the ray and the plane, by pointer or by keys. */

import { ARROWS, clamp, formatVector } from "./page.js";
import { along, dot, scaled, turnedRight, unit } from "./sketch.js";
import { VIEW, isArrow, isInView, state, update } from "./state.js";

/** @typedef {import("./state.js").Point} Point */
/** @typedef {"o" | "d" | "q" | "n"} Handle */

/** @type {Record<Handle, string>} */
const NAMES = { o: "The ray’s origin", d: "The ray’s direction", q: "The plane’s point", n: "The plane’s normal" };

const MARGIN = 0.25, SNAP = 0.14;

/** @type {(point: Point) => Point} */
export const keptInView = ([x, y]) => [clamp(x, MARGIN - VIEW.x, VIEW.x - MARGIN), clamp(y, MARGIN - VIEW.y, VIEW.y - MARGIN)];

/** @type {(handle: Handle) => Point} */
const baseOf = (handle) => (handle === "d" ? state.o : handle === "n" ? state.q : [0, 0]);

/** @type {(handle: Handle) => Point} */
const placeOf = (handle) => keptInView(along(baseOf(handle), state[handle]));

/**
 * Onto the line that makes a degenerate case, if it is near. Binary fractions keep that case exact.
 * @param {Handle} handle
 * @param {Point} value
 */
function snapped(handle, value) {
  const through = handle === "o" ? state.q : handle === "q" ? state.o : [0, 0];
  const way = turnedRight(handle === "n" ? state.d : state.n), offset = along(value, through, -1);
  const onLine = along(through, way, Math.round((64 * dot(offset, way)) / dot(way, way)) / 64);
  return Math.abs(dot(offset, unit(turnedRight(way)))) < SNAP ? onLine : value;
}

/**
 * @param {Handle} handle
 * @param {Point} place
 * @param {boolean} snaps
 */
function move(handle, place, snaps) {
  const onGrid = along(keptInView(place), baseOf(handle), -1).map((at) => Math.round(16 * at) / 16 + 0);
  const value = snaps ? snapped(handle, onGrid) : onGrid;
  if (handle === "d" || handle === "n" ? isArrow(value) : isInView(value)) update({ [handle]: value });
}

/**
 * @param {HTMLElement} view
 * @param {Handle} handle
 */
function makeHandle(view, handle) {
  const button = view.appendChild(Object.assign(document.createElement("button"), { type: "button", className: "handle" }));
  button.dataset.handle = handle;
  /** @type {(event: PointerEvent) => Point} */
  const pointed = (event) => {
    const box = view.getBoundingClientRect();
    const pixels = [event.clientX - box.left - box.width / 2, box.top + box.height / 2 - event.clientY];
    return scaled(pixels, (2 * VIEW.x) / view.clientWidth);
  };
  let grip = [0, 0];
  button.onpointerdown = (event) => {
    grip = along(placeOf(handle), pointed(event), -1);
    button.setPointerCapture(event.pointerId);
  };
  button.onpointermove = (event) => {
    if (button.hasPointerCapture(event.pointerId)) move(handle, along(pointed(event), grip), true);
  };
  button.onkeydown = (event) => {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    move(handle, along(placeOf(handle), ARROWS[event.key], event.shiftKey ? 1 / 16 : 1 / 4), false);
  };
  return () => {
    const [x, y] = placeOf(handle);
    button.style.left = `${50 + (50 * x) / VIEW.x}%`;
    button.style.top = `${50 - (50 * y) / VIEW.y}%`;
    button.setAttribute("aria-label", `${NAMES[handle]}, ${formatVector(state[handle])}. Arrow keys move it.`);
  };
}

/**
 * Returns a function that puts the handles in their places.
 * @param {HTMLElement} view
 */
export function makeHandles(view) {
  const placers = /** @type {Handle[]} */ (Object.keys(NAMES)).map((handle) => makeHandle(view, handle));
  return () => placers.forEach((place) => place());
}
