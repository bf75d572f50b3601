/** The side view that the first three parts share: a grid, the plane, the ray and their handles. */

import { keptInView, makeHandles } from "./handles.js";
import { find } from "./page.js";
import { Sketch, along, dot, scaled, turnedRight, unit } from "./sketch.js";
import { VIEW, isInView, state, watch } from "./state.js";

/** @typedef {import("./state.js").Point} Point */

/** Beyond any corner of the view, from anywhere in it. */
export const FAR = 16;

/** @type {(point: Point) => Point} */
export const fromPlaneFrame = ([x, y]) => along(along(state.q, unit(turnedRight(state.n)), x), unit(state.n), y);

/**
 * Gives the engine the ray and the plane, and calls `draw`, whenever they, the view's size or one of the keys change.
 * Returns a function that does so at once.
 * @param {HTMLElement} section
 * @param {import("./engine.js").Engine} engine
 * @param {import("./state.js").Key[]} keys
 * @param {(sketch: Sketch) => void} draw
 */
export function attachSideView(section, engine, keys, draw) {
  const view = find(section, ".view"), svg = view.appendChild(document.createElementNS("http://www.w3.org/2000/svg", "svg"));
  svg.setAttribute("aria-hidden", "true");
  const placeHandles = makeHandles(view);
  const ticks = Array.from({ length: 2 * VIEW.x - 1 }, (_, i) => i + 1 - VIEW.x);
  let width = view.clientWidth, height = view.clientHeight;

  function redraw() {
    engine.call("set_ray", ...state.o, keys.includes("z") ? state.z : 0, ...state.d, Number(state.limit));
    engine.call("set_plane", ...state.q, ...state.n);
    const sketch = new Sketch(svg, [width / 2, height / 2], width / (2 * VIEW.x));
    sketch.lines("grid", ticks.flatMap((at) => [[[at, -FAR], [at, FAR]], [[-FAR, at], [FAR, at]]]));
    draw(sketch);
    placeHandles();
  }

  new ResizeObserver(() => {
    width = view.clientWidth;
    height = view.clientHeight;
    redraw();
  }).observe(view);
  watch(["o", "d", "q", "n", "limit", ...keys], redraw);
  return redraw;
}

/**
 * @param {Sketch} sketch
 * @param {boolean} isSolid or else only a guide
 */
export function drawPlane(sketch, isSolid) {
  const [left, right] = [[-FAR, 0], [FAR, 0]].map(fromPlaneFrame);
  if (isSolid) sketch.line("plane wash", left, right, fromPlaneFrame([FAR, -FAR]), fromPlaneFrame([-FAR, -FAR]));
  sketch.line(isSolid ? "plane bold" : "plane dashed", left, right);
}

/**
 * The ray as far as `t`, and both arrows.
 * @param {Sketch} sketch
 * @param {number} t
 */
export function drawRay(sketch, t) {
  const { o, d, q, n } = state, far = FAR / Math.hypot(d[0], d[1]);
  sketch.line("ray dashed faint", along(o, d, -far), along(o, d, far));
  sketch.line("ray thin", o, along(o, d, Math.min(t, state.limit ? 1 : far, far)));
  for (const { color, from, arrow, names } of [
    { color: "plane", from: q, arrow: n, names: "QN" },
    { color: "ray", from: o, arrow: d, names: "OD" },
  ]) {
    const tip = along(from, arrow), side = turnedRight(arrow);
    sketch.line(`${color} bold`, from, tip);
    sketch.head(`${color} solid`, tip, arrow);
    sketch.dot(`${color} dot`, from);
    sketch.label(`${color} name`, from, names[0], color === "ray" ? scaled(side, -1) : scaled(arrow, -1));
    sketch.label(`${color} name`, tip, names[1], color === "ray" ? scaled(side, -1) : side);
  }
}

/**
 * A point of the ray's line. One beyond the view is marked where the line leaves it.
 * @param {Sketch} sketch
 * @param {Point} point
 * @param {boolean} isHit
 */
export function drawMeeting(sketch, point, isHit) {
  const color = isHit ? "hit" : "miss";
  if (point.some(Number.isNaN)) return;
  if (isInView(point)) {
    sketch.dot(`${color} ${isHit ? "dot" : "hollow"}`, point, 8);
    sketch.label(`${color} name`, point, "P", along(unit(turnedRight(state.n)), unit(state.n), dot(state.d, state.n) < 0 ? -1 : 1));
    return;
  }
  const way = unit(along(point, state.o, -1)), corner = keptInView(way.map((at) => (at < 0 ? -FAR : FAR)));
  const reach = Math.min(...[0, 1].map((axis) => (way[axis] ? (corner[axis] - state.o[axis]) / way[axis] : FAR)));
  const edge = along(state.o, way, reach);
  sketch.head(`${color} solid beyond`, edge, way);
  sketch.label(`${color} name`, edge, "P", along(scaled(way, -1), [0, edge[1] > 0 ? -1 : 1]));
}
