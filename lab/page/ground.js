/** Part 4: the picture, its camera, its downloads and the hit behind a pixel. */

import { ARROWS, attachActions, clamp, find, format, formatVector, show } from "./page.js";
import { PICTURE, RANGES, state, update, watch } from "./state.js";

/** In the order that the engine takes them. */
const GROUND = /** @type {const} */ (["orbit", "pitch", "height", "tilt", "checker", "filter", "sun", "elevation"]);
const OBJECTS = ["plane", "sphere", "box", "mesh"];
const { width, height } = PICTURE;

const groundValues = () => GROUND.map((key) => Number(state[key]));

/** @type {(orbit: number, pitch: number) => void} */
function look(orbit, pitch) {
  update({ orbit: Math.round(orbit - 360 * Math.round(orbit / 360)), pitch: clamp(Math.round(pitch), RANGES.pitch[0], RANGES.pitch[1]) });
}

/** @type {(x: number, y: number) => void} */
const choosePixel = (x, y) => update({ pixel: [clamp(Math.floor(x), 0, width - 1), clamp(Math.floor(y), 0, height - 1)] });

/** @param {HTMLCanvasElement} canvas */
function attachCamera(canvas) {
  let grip = { x: 0, y: 0, orbit: 0, pitch: 0, hasMoved: false };
  canvas.onpointerdown = (event) => {
    grip = { x: event.clientX, y: event.clientY, orbit: state.orbit, pitch: state.pitch, hasMoved: false };
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    if (!canvas.hasPointerCapture(event.pointerId)) return;
    const x = event.clientX - grip.x, y = event.clientY - grip.y;
    grip.hasMoved = grip.hasMoved || Math.hypot(x, y) > 5;
    if (grip.hasMoved) look(grip.orbit - x / 3, grip.pitch + y / 5);
  };
  canvas.onpointerup = (event) => {
    if (!grip.hasMoved) choosePixel((event.offsetX * width) / canvas.clientWidth, (event.offsetY * height) / canvas.clientHeight);
  };
  canvas.onkeydown = (event) => {
    const [x, y] = ARROWS[event.key] || [0, 0], [column, row] = state.pixel.length ? state.pixel : [width / 2, height / 2];
    if (event.key === "Enter") choosePixel(width / 2, height / 2);
    else if (!(event.key in ARROWS)) return;
    else if (event.shiftKey) choosePixel(column + 10 * x, row - 10 * y);
    else look(state.orbit + 5 * x, state.pitch + 2 * y);
    event.preventDefault();
  };
}

/**
 * @param {HTMLElement} section
 * @param {import("./engine.js").Engine} engine
 */
function showHit(section, engine) {
  const crosshair = find(section, ".crosshair"), [x, y] = state.pixel;
  crosshair.hidden = !state.pixel.length;
  if (crosshair.hidden) {
    show(section, { pixel: "click one", object: "", t: "", position: "", normal: "", uv: "" });
    return;
  }
  crosshair.style.left = `${(100 * (x + 0.5)) / width}%`;
  crosshair.style.top = `${(100 * (y + 0.5)) / height}%`;
  engine.call("set_ground", ...groundValues());
  const hit = engine.call("pick", width, height, x, y), object = hit.number("object");
  const triangle = OBJECTS[object] === "mesh" ? `, triangle ${hit.number("primitive")}` : "";
  show(section, {
    pixel: formatVector(state.pixel),
    object: object < 0 ? "none: the sky" : `${object}, the ${OBJECTS[object]}${triangle}, ${hit.number("front") ? "front" : "back"}`,
    t: format(hit.number("t")),
    position: formatVector(hit.vector("position")),
    normal: formatVector(hit.vector("normal")),
    uv: formatVector(hit.vector("uv")),
  });
}

/** @type {(name: string, content: Blob | null) => void} */
function download(name, content) {
  if (!content) return;
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/**
 * @param {import("./engine.js").Engine} engine
 * @param {WebAssembly.Module} module
 */
export function startGround(engine, module) {
  const section = find(document, "#ground"), canvas = /** @type {HTMLCanvasElement} */ (find(section, "canvas"));
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const worker = new Worker("worker.js", { type: "module" });
  let edition = 0;

  /** @param {MessageEvent<import("./worker.js").Frame>} event */
  worker.onmessage = ({ data }) => {
    context.drawImage(data.bitmap, 0, 0, width, height);
    data.bitmap.close();
    if (!performance.getEntriesByName("first picture").length) performance.mark("first picture");
    if (data.edition === edition) show(section, { tally: `${data.samples} of ${state.spp} samples` });
  };
  watch([...GROUND, "spp"], () => {
    show(section, { tally: `0 of ${state.spp} samples` });
    worker.postMessage({ module, edition: ++edition, ground: groundValues(), samples: state.spp, width, height });
  });
  watch([...GROUND, "pixel"], () => showHit(section, engine));
  attachCamera(canvas);
  attachActions(section, {
    "save-picture": () => canvas.toBlob((blob) => download("grounded.png", blob)),
    "save-scene"() {
      engine.call("set_ground", ...groundValues());
      const text = engine.call("write_scene", width, height, state.spp).text("scene");
      download("grounded.yaml", new Blob([text], { type: "application/yaml" }));
    },
  });
}
