/** Starts the engine and the four parts. */

import { compileEngine, startEngine } from "./engine.js";
import { startGround } from "./ground.js";
import { startMarch } from "./march.js";
import { attachInputs, find } from "./page.js";
import { startPlane } from "./plane.js";
import { startShape } from "./shape.js";
import { DEFAULTS, readAddress, update } from "./state.js";

const notice = find(document, "#notice");

/** @param {string} text */
function tell(text) {
  notice.className = "";
  notice.textContent = text;
  notice.hidden = !text;
}

async function start() {
  const damage = readAddress(), module = await compileEngine(), engine = await startEngine(module);
  attachInputs();
  startGround(engine, module);
  for (const startPart of [startPlane, startMarch, startShape]) startPart(engine);
  find(document, "#reset").onclick = () => (update(DEFAULTS), tell(""));
  tell(damage && `The link is damaged at “${damage.slice(0, 80)}”, so this is the default view.`);
  if (damage) notice.scrollIntoView();
}

start().catch((error) => tell(`The engine could not start: ${error.message}`));
