/** Part 2: stepping by a distance field. */

import { attachActions, find, format, show } from "./page.js";
import { FAR, attachSideView, drawMeeting, drawPlane, drawRay, fromPlaneFrame } from "./side_view.js";
import { along, dot, scaled } from "./sketch.js";
import { FIELDS, isArrow, state, update } from "./state.js";

/** @typedef {import("./sketch.js").Sketch} Sketch */

const LEVELS = [0, 1, 2, 3];

/** @type {Map<string, number[][][][]>} */
const contours = new Map();

/**
 * @param {Sketch} sketch
 * @param {import("./engine.js").Engine} engine
 */
function drawField(sketch, engine) {
  drawPlane(sketch, state.field === "plane");
  if (state.field === "plane") {
    sketch.lines("plane faint", LEVELS.map((level) => [[-FAR, level], [FAR, level]].map(fromPlaneFrame)));
    return;
  }
  /** @param {number[]} xyz */
  const inPoints = (xyz) => Array.from({ length: xyz.length / 3 }, (_, i) => xyz.slice(3 * i, 3 * i + 2));
  const levels =
    contours.get(state.field) ||
    LEVELS.map((level) => engine.call("outline", FIELDS.indexOf(state.field), level).all("loop").map(inPoints));
  contours.set(state.field, levels);
  levels.forEach((loops, level) => {
    sketch.lines(level ? "plane faint" : "plane bold wash", loops.map((loop) => loop.map(fromPlaneFrame)), true);
  });
}

/**
 * @param {Sketch} sketch
 * @param {number[][]} steps each with its x, y, distance and t
 * @param {boolean} marksLast
 */
function drawSteps(sketch, steps, marksLast) {
  steps.forEach(([x, y, distance], place) => {
    const radius = Math.abs(distance), isMarked = marksLast && place === steps.length - 1;
    if (Math.hypot(x, y) > FAR || (radius * sketch.scale < 0.5 && !isMarked)) return;
    sketch.circle(isMarked ? "ray thin wash" : "ray thin pale", [x, y], radius);
    sketch.dot(isMarked ? "ray dot" : "ray solid", [x, y], isMarked ? 6 : 2.5);
    if (isMarked) sketch.label("ray", [x, y], format(distance), [0, -1], 20);
  });
}

/** @param {number} factor by which the direction's part along the normal grows */
function tilt(factor) {
  const { d, n } = state, tilted = along(d, n, ((factor - 1) * dot(d, n)) / dot(n, n));
  const kept = scaled(tilted, Math.hypot(d[0], d[1]) / Math.hypot(tilted[0], tilted[1]));
  if (isArrow(kept)) update({ d: kept });
}

/** @type {(plain: number[], shown: number) => string} */
function remarkOn([count, t, hasStalled], shown) {
  if (hasStalled) return "The plain march ran out of steps before it had an answer.";
  const rest = count > shown ? ` The first ${shown} steps are drawn.` : "";
  return (t === Infinity ? "The ray misses." : "Each step leaves some distance, so the last ones are tiny.") + rest;
}

/** @param {import("./engine.js").Engine} engine */
export function startMarch(engine) {
  const section = find(document, "#march"), playButton = find(section, '[data-action="play"]');
  // Infinity shows the whole march.
  let shown = Infinity, known = 0, timer = 0;

  const redraw = attachSideView(section, engine, ["field"], (sketch) => {
    const march = engine.call("march", FIELDS.indexOf(state.field)), all = march.all("step"), steps = all.slice(0, shown);
    const plain = march.vector("plain"), quick = march.vector("quick"), analytic = march.number("analytic");
    const [, , distance, t] = steps[steps.length - 1] || [NaN, NaN, NaN, NaN];
    known = all.length;
    drawField(sketch, engine);
    drawRay(sketch, shown < known ? t : quick[1]);
    drawSteps(sketch, steps, shown < Infinity);
    if (quick[1] < Infinity && shown >= known) drawMeeting(sketch, along(state.o, state.d, quick[1]), true);
    show(section, {
      step: `${steps.length} of ${plain[0]}`,
      "step-t": format(t, 5),
      "step-distance": format(distance, 5),
      "plain-steps": String(plain[0]),
      "plain-t": plain[2] ? "gave up" : format(plain[1], 5),
      "quick-steps": String(quick[0]),
      "quick-t": format(quick[1], 5),
      analytic: format(analytic, 5),
      remark: remarkOn(plain, known),
    });
  });

  function pause() {
    clearTimeout(timer);
    timer = 0;
    playButton.textContent = "Play";
  }

  /** @param {number} count */
  function showSteps(count) {
    shown = Math.max(count, 1);
    redraw();
  }

  const next = () => showSteps(shown >= known ? 1 : shown + 1);

  // It speeds up, since the later steps are too small to follow.
  function play() {
    next();
    playButton.textContent = "Pause";
    timer = setTimeout(() => (shown < known ? play() : (pause(), showSteps(Infinity))), 30 + 1200 / (1 + shown / 2));
  }

  attachActions(section, {
    play: () => (timer ? pause() : play()),
    step: () => (pause(), next()),
    back: () => (pause(), showSteps(Math.min(shown, known) - 1)),
    flatten: () => (pause(), showSteps(Infinity), tilt(0.5)),
    steepen: () => (pause(), showSteps(Infinity), tilt(2)),
  });
}
