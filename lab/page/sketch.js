/** Drawing into an SVG, in the scene's units. Widths, dots and text keep their size in pixels. */

/** @typedef {import("./state.js").Point} Point */

/** @type {(from: Point, step: Point, steps?: number) => Point} */
export const along = (from, step, steps = 1) => [from[0] + steps * step[0], from[1] + steps * step[1]];

/** @type {(vector: Point, factor: number) => Point} */
export const scaled = (vector, factor) => along([0, 0], vector, factor);

/** @type {(a: Point, b: Point) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1];

/** @type {(vector: Point) => Point} */
export const unit = (vector) => scaled(vector, 1 / Math.hypot(vector[0], vector[1]));

/** @type {(vector: Point) => Point} */
export const turnedRight = ([x, y]) => [y, -x];

export class Sketch {
  /**
   * Clears the SVG.
   * @param {Element} svg
   * @param {Point} center in pixels
   * @param {number} scale pixels for each unit
   */
  constructor(svg, center, scale) {
    this.svg = svg;
    this.center = center;
    this.scale = scale;
    svg.replaceChildren();
  }

  /** @param {Point} point */
  place([x, y]) {
    return [this.center[0] + x * this.scale, this.center[1] - y * this.scale];
  }

  /**
   * @param {string} tag
   * @param {string} style classes
   * @param {Record<string, number | string>} attributes
   */
  add(tag, style, attributes) {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries({ class: style, ...attributes })) element.setAttribute(name, String(value));
    return this.svg.appendChild(element);
  }

  /**
   * @param {string} style
   * @param {Point[][]} lines
   */
  lines(style, lines, isClosed = false) {
    const paths = lines.map((points) => `M${points.map((point) => this.place(point)).join(" ")}${isClosed ? "Z" : ""}`);
    this.add("path", style, { d: paths.join(""), "fill-rule": "evenodd" });
  }

  /**
   * @param {string} style
   * @param {Point[]} points
   */
  line(style, ...points) {
    this.lines(style, [points]);
  }

  /**
   * @param {string} style
   * @param {Point} center
   * @param {number} radius
   */
  circle(style, center, radius) {
    const [cx, cy] = this.place(center);
    this.add("circle", style, { cx, cy, r: radius * this.scale });
  }

  /**
   * @param {string} style
   * @param {Point} center
   */
  dot(style, center, pixels = 7) {
    this.circle(style, center, pixels / this.scale);
  }

  /**
   * @param {string} style
   * @param {Point} tip
   * @param {Point} direction
   */
  head(style, tip, direction) {
    const way = scaled(unit(direction), 1 / this.scale), base = along(tip, way, -9), side = turnedRight(way);
    this.lines(style, [[along(tip, way, 7), along(base, side, 7), along(base, side, -7)]], true);
  }

  /**
   * @param {string} style
   * @param {Point} point
   * @param {string} text
   * @param {Point} way in which it stands off from the point
   */
  label(style, point, text, way = [0, 1], pixels = 24) {
    const [x, y] = this.place(along(point, unit(way), pixels / this.scale));
    this.add("text", style, { x, y }).textContent = text;
  }
}
