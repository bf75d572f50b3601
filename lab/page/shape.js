/** Part 3: the test that makes a plane into a shape. */

import { clamp, find, format, show } from "./page.js";
import { attachSideView, drawMeeting, drawPlane, drawRay, fromPlaneFrame } from "./side_view.js";
import { Sketch, along, scaled, turnedRight } from "./sketch.js";
import { SHAPES, state } from "./state.js";

/** @typedef {import("./engine.js").Answer} Answer */

/**
 * Each of these draws a shape's test into the inset, and returns its words and the shape as the side view cuts it.
 * @typedef {(inset: Element, met: Answer) => {name: string, test: string, pass: string, fail: string, cut: number[][]}} Test
 */

/**
 * The plane seen from its front, with the point where the ray's line meets it.
 * @param {Element} inset
 * @param {Answer} met
 * @param {(sketch: Sketch, point: number[]) => void} drawShape
 */
function drawFace(inset, met, drawShape) {
  const sketch = new Sketch(inset, [160, 95], 36), across = met.number("across"), point = [clamp(across, -4.1, 4.1), -state.z];
  const isMet = Number.isFinite(across);
  sketch.line("ray dashed faint", [-5, -state.z], [5, -state.z]);
  drawShape(sketch, isMet ? point : [0, 0]);
  sketch.label("soft", [-3.3, 2.25], "Front view", [0, 1], 0);
  if (isMet && point[0] !== across) sketch.head("miss solid", point, [across, 0]);
  else if (isMet) sketch.dot(met.number("object") < 0 ? "miss hollow" : "hit dot", point, 6);
}

/** @type {(value: number) => string} */
const formatLength = (value) => format(Number.isFinite(value) ? value : NaN, 2);

/** @type {Test} */
function testDisc(inset, met) {
  const radius = met.number("radius"), half = Math.sqrt(radius ** 2 - state.z ** 2);
  drawFace(inset, met, (sketch, point) => {
    sketch.circle("plane thin wash", [0, 0], radius);
    sketch.line("soft thin", [0, 0], point);
    sketch.dot("plane solid", [0, 0], 3);
  });
  return {
    name: "From the centre",
    test: `${formatLength(met.number("spoke"))}, of at most ${format(radius)}`,
    pass: "The point is within the radius.",
    fail: "The point is beyond the radius.",
    cut: half >= 0 ? [[-half, 0], [half, 0]] : [],
  };
}

/** @type {Test} */
function testEdges(inset, met) {
  const edges = met.all("edge").map(([x, z, height], i, all) => {
    const [nextX, nextZ] = all[(i + 1) % all.length];
    return { from: [x, -z], step: [nextX - x, z - nextZ], height };
  });
  drawFace(inset, met, (sketch) => {
    sketch.line("plane wash", ...edges.map(({ from }) => from));
    for (const { from, step, height } of edges) {
      const color = height < 0 ? "miss" : "plane";
      sketch.line(`${color} thin`, from, along(from, step));
      if (Number.isFinite(height)) sketch.label(color, along(from, step, 0.5), format(height, 2), turnedRight(step), 15);
    }
  });
  const shares = edges.map(({ from, step }) => ({ from, step, share: (-state.z - from[1]) / step[1] }));
  return {
    name: "Inside each edge by",
    test: edges.map(({ height }) => formatLength(height)).join(", "),
    pass: "The point is on the inner side of every edge.",
    fail: "The point is on the outer side of an edge.",
    cut: shares.filter(({ share }) => share >= 0 && share <= 1).map(({ from, step, share }) => [from[0] + share * step[0], 0]),
  };
}

/** @type {Test} */
function testSlabs(inset, met) {
  const slabs = met.all("slab"), [enter, leave] = met.vector("overlap"), sketch = new Sketch(inset, [0, 0], 1);
  const times = [0, 1, ...slabs.flatMap((slab) => slab.slice(0, 2))].filter(Number.isFinite);
  const least = Math.min(...times), span = Math.max(...times) - least;
  /** @type {(t: number, y: number) => number[]} */
  const at = (t, y) => [clamp(105 + (185 * (t - least)) / span, 88, 308), -y];
  if (enter <= leave) sketch.lines("hit thin wash", [[at(enter, 14), at(leave, 14), at(leave, 152), at(enter, 152)]], true);
  sketch.line("ray dashed", at(0, 14), at(0, 162));
  sketch.label("ray", at(0, 174), "t = 0", [0, 1], 0);
  [1, 0, 2].forEach((axis, row) => {
    const [from, to] = slabs[axis], y = 44 + 46 * row;
    sketch.label("soft", [44, -y], ["Ends", "Top, base", "Sides"][axis], [0, 1], 0);
    if (from <= to) sketch.line("plane heavy", at(from, y), at(to, y));
    const middle = from <= to ? scaled(along(at(from, y), at(to, y)), 0.5) : [198, -y];
    const words = from > to ? "never" : to === Infinity ? "always" : `${format(from, 2)} to ${format(to, 2)}`;
    sketch.label("plane", [clamp(middle[0], 120, 265), middle[1]], words, [0, 1], 16);
  });
  const [[, , left, right], [, , base, top]] = slabs;
  return {
    name: "Last in, first out",
    test: `${format(enter)}, ${format(leave)}`,
    pass: "The ray enters the last slab before it leaves the first.",
    fail: enter > leave ? "The ray is never in all three slabs at once." : "The box lies outside the ray’s range.",
    cut: [[left, top], [right, top], [right, base], [left, base]],
  };
}

/** @param {import("./engine.js").Engine} engine */
export function startShape(engine) {
  const section = find(document, "#shape");
  attachSideView(section, engine, ["shape", "onesided", "z"], (sketch) => {
    const onPlane = engine.call("meet_plane"), isBox = state.shape === "box";
    const met = engine.call("meet_shape", SHAPES.indexOf(state.shape), Number(state.onesided)), isHit = met.number("object") >= 0;
    const runTest = isBox ? testSlabs : state.shape === "disc" ? testDisc : testEdges;
    const { name, test, pass, fail, cut } = runTest(find(section, ".inset"), met);
    const meetsPlane = ["hit", "origin_on_plane"].includes(onPlane.text("case"));
    const whyNot = meetsPlane || isBox ? fail : "The ray does not meet the plane at all.";

    drawPlane(sketch, false);
    if (cut.length) sketch.lines(isBox ? "plane bold wash" : "plane heavy", [cut.map(fromPlaneFrame)], isBox);
    drawRay(sketch, met.number("t"));
    if (isHit || !isBox) drawMeeting(sketch, (isHit ? met : onPlane).vector("position").slice(0, 2), isHit);
    section.classList.toggle("is-hit", isHit);
    show(section, {
      verdict: !isHit ? "Miss" : met.number("front") ? "Hit on the front" : "Hit on the back",
      reason: isHit ? pass : met.number("culled") ? "The ray meets the back, and passes through." : whyNot,
      "plane-t": format(onPlane.number("t")),
      "test-name": name,
      test,
      t: format(met.number("t")),
    });
  });
}
