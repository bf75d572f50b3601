/** Renders the latest order in short spells, so that a newer one can take its place. */

import { startEngine } from "./engine.js";

/** @typedef {{module: WebAssembly.Module, edition: number, ground: number[], samples: number, width: number, height: number}} Order */
/** @typedef {{edition: number, samples: number, bitmap: ImageBitmap}} Frame */

const SPELL_MILLISECONDS = 30, PREVIEW_SHRINK = 3;

/** @type {Order} */
let latest;
/** @type {import("./engine.js").Engine} */
let engine;

/** @type {(edition: number, width: number, height: number, samples: number) => Promise<void>} */
async function send(edition, width, height, samples) {
  const rgb = engine.bytes(engine.call("develop").number("address"), 3 * width * height), image = new ImageData(width, height);
  const rgba = image.data.fill(255);
  for (let pixel = 0; pixel < width * height; pixel++) {
    for (let channel = 0; channel < 3; channel++) rgba[4 * pixel + channel] = rgb[3 * pixel + channel];
  }
  const bitmap = await createImageBitmap(image);
  postMessage({ edition, samples, bitmap }, { transfer: [bitmap] });
}

/** Lets newer orders in. A timer would add milliseconds to each spell. */
function breathe() {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}

/** @param {Order} order */
async function render(order) {
  const { edition, width, height, samples } = order;
  engine.call("set_ground", ...order.ground);
  engine.call("start_picture", width / PREVIEW_SHRINK, height / PREVIEW_SHRINK, 1);
  engine.call("expose", Infinity);
  await send(edition, width / PREVIEW_SHRINK, height / PREVIEW_SHRINK, 0);
  engine.call("start_picture", width, height, samples);
  for (let shown = 0; shown < samples; ) {
    await breathe();
    if (latest !== order) return;
    const taken = engine.call("expose", SPELL_MILLISECONDS).number("samples");
    if (taken > shown) await send(edition, width, height, (shown = taken));
  }
}

/** @type {Promise<void> | undefined} */
let queue;

/** @param {MessageEvent<Order>} event */
onmessage = ({ data }) => {
  latest = data;
  const ready = queue || startEngine(data.module).then((started) => void (engine = started));
  queue = ready.then(() => (latest === data ? render(data) : undefined));
};
