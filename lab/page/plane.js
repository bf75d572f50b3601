/** Part 1: the equation and its cases. */

import { find, format, formatVector, show } from "./page.js";
import { attachSideView, drawMeeting, drawPlane, drawRay } from "./side_view.js";
import { along, scaled, turnedRight, unit } from "./sketch.js";
import { DEFAULTS, isInView, state, update } from "./state.js";

/**
 * Each has an origin and a direction that bring it about, along the plane and along its normal.
 * @type {Record<string, {name: string, reason: string, o: number[], d: number[]}>}
 */
const CASES = {
  hit: { name: "Hit", reason: "The plane lies ahead, since t is positive.", o: [-4, 2.5], d: [1.5, -0.75] },
  behind: { name: "Behind", reason: "The line meets the plane, but at a negative t: the ray is moving away.", o: [0.5, 1], d: [2, 0.5] },
  parallel: { name: "Parallel", reason: "The denominator is zero: the ray never gets any nearer.", o: [-4, 2], d: [2, 0] },
  in_plane: { name: "In the plane", reason: "Zero over zero: every t fits. A scene counts it as a miss.", o: [-4, 0], d: [2, 0] },
  origin_on_plane: { name: "Origin on the plane", reason: "The numerator is zero: a hit at t = 0.", o: [-3, 0], d: [1, 1.5] },
  out_of_range: { name: "Out of range", reason: "The plane lies ahead, but the ray ends before it.", o: [-4, 2.5], d: [1.5, -0.75] },
};

/**
 * It keeps the reader's plane if the ray then fits in the view.
 * @param {string} name
 */
function setUpCase(name) {
  const setUps = [state, DEFAULTS].map(({ q, n }) => {
    const up = scaled(n, Math.ceil(16 / Math.hypot(n[0], n[1])) / 16);
    const [o, d] = [CASES[name].o, CASES[name].d].map(([x, y]) => along(scaled(turnedRight(up), x), up, y));
    return { q, n, o: along(q, o), d, limit: name === "out_of_range" };
  });
  update(setUps.find(({ o, d }) => isInView(o) && isInView(along(o, d))) || setUps[1]);
}

/**
 * @param {import("./sketch.js").Sketch} sketch
 * @param {number} distance
 */
function drawDistance(sketch, distance) {
  const foot = along(state.o, unit(state.n), -distance);
  sketch.line("soft dashed", state.o, foot);
  if (Math.abs(distance) * sketch.scale < 50) return;
  sketch.label("soft", scaled(along(state.o, foot), 0.5), format(distance), turnedRight(state.n), 0);
}

/** @param {import("./engine.js").Engine} engine */
export function startPlane(engine) {
  const section = find(document, "#plane");
  const buttons = Object.keys(CASES).map((name) => ({ name, button: find(section, `[data-case="${name}"]`) }));
  for (const { name, button } of buttons) button.onclick = () => setUpCase(name);

  attachSideView(section, engine, [], (sketch) => {
    const met = engine.call("meet_plane"), kind = met.text("case"), position = met.vector("position").slice(0, 2);
    const isHit = kind === "hit" || kind === "origin_on_plane";
    drawPlane(sketch, true);
    drawDistance(sketch, met.number("distance"));
    drawRay(sketch, kind === "hit" ? met.number("t") : Infinity);
    drawMeeting(sketch, position, isHit);
    section.classList.toggle("is-hit", isHit);
    for (const { name, button } of buttons) button.setAttribute("aria-pressed", String(name === kind));
    show(section, {
      case: CASES[kind].name,
      reason: CASES[kind].reason,
      numerator: format(met.number("numerator")),
      denominator: format(met.number("denominator")),
      t: kind === "in_plane" ? "any" : format(met.number("t")),
      origin: formatVector(state.o),
      direction: formatVector(state.d),
      point: formatVector(state.q),
      normal: formatVector(state.n),
      position: formatVector(position),
      face: !isHit ? "none" : met.number("front") ? "front" : "back",
      distance: format(met.number("distance")),
      approach: format(met.number("approach")),
    });
  });
}
