/** Finding elements, showing numbers, and tying inputs to the state. */

import { RANGES, state, update, watch } from "./state.js";

/**
 * @param {ParentNode} parent
 * @param {string} selector
 */
export const find = (parent, selector) => /** @type {HTMLElement} */ (parent.querySelector(selector));

/**
 * @param {number} value
 * @param {number} decimals
 */
export function format(value, decimals = 3) {
  const size = Math.abs(value);
  const isExtreme = size >= 1e6 || (size > 0 && size < 10 ** -decimals);
  const digits = size === Infinity ? "∞" : isExtreme ? size.toExponential(2) : String(Number(size.toFixed(decimals)));
  return Number.isNaN(value) ? "none" : (value < 0 ? "−" : "") + digits;
}

/**
 * What is only rounding beside the other coordinates is shown as 0.
 * @param {number[]} vector
 */
export function formatVector(vector) {
  const noise = 1e-12 * Math.max(...vector.map(Math.abs));
  return vector.some(Number.isNaN) ? "none" : `(${vector.map((at) => format(Math.abs(at) < noise ? 0 : at)).join(", ")})`;
}

/**
 * Fills the outputs of those names.
 * @param {ParentNode} section
 * @param {Record<string, string>} texts
 */
export function show(section, texts) {
  for (const [name, text] of Object.entries(texts)) {
    const output = find(section, `[data-show="${name}"]`);
    if (output.textContent !== text) output.textContent = text;
  }
}

/**
 * @param {ParentNode} section
 * @param {Record<string, () => void>} actions
 */
export function attachActions(section, actions) {
  for (const [name, act] of Object.entries(actions)) find(section, `[data-action="${name}"]`).onclick = act;
}

/** @param {HTMLInputElement} input */
function attachSlider(input) {
  const key = /** @type {import("./state.js").Key} */ (input.name), isDoubling = key === "spp";
  const [least, most, step] = RANGES[key];
  Object.assign(input, { min: isDoubling ? Math.log2(least) : least, max: isDoubling ? Math.log2(most) : most, step });
  input.oninput = () => update({ [key]: isDoubling ? 2 ** input.valueAsNumber : input.valueAsNumber });
  watch([key], () => {
    const value = Number(state[key]), text = format(value) + (["tilt", "sun", "elevation"].includes(key) ? "°" : "");
    input.valueAsNumber = isDoubling ? Math.log2(value) : value;
    input.setAttribute("aria-valuetext", text);
    find(document, `[data-setting="${key}"]`).textContent = text;
  });
}

export function attachInputs() {
  for (const input of document.querySelectorAll("input")) {
    const key = /** @type {import("./state.js").Key} */ (input.name), isRadio = input.type === "radio";
    if (input.type === "range") {
      attachSlider(input);
      continue;
    }
    input.onchange = () => update({ [key]: isRadio ? input.value : input.checked });
    watch([key], () => (input.checked = isRadio ? state[key] === input.value : Boolean(state[key])));
  }
  // A screen reader would otherwise speak every number at every step of a drag.
  for (const output of document.querySelectorAll("output")) {
    if (!output.closest(".verdict")) output.setAttribute("aria-live", "off");
  }
}

/** @type {Record<string, number[]>} */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
