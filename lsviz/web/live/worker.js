// The page's worker: passes messages between the page and Python's `live.host`.

import { Ear } from "./bell.js";
import { startPython } from "./python.js";

const SIGINT = 2;
const TICK_MS = 120;

/** @type {string[]} */
let waiting = [];
/** @type {Ear} */
let ear;
/** @type {Promise<any>} */
let engine;
/** @type {any} */
let python;
/** @type {any} */
let host;

/** Pyodide looks here for a signal very often, taking it for shared memory. */
const clock = {
  looks: 0,
  due: 0,
  get 0() {
    if (++this.looks % 32 || performance.now() < this.due) return 0;
    this.due = performance.now() + TICK_MS;
    return SIGINT;
  },
  set 0(_) {},
};

const page = {
  tick: (/** @type {boolean} */ on) => python.setInterruptBuffer(on ? clock : undefined),
  reply: (/** @type {string} */ text) => postMessage({ reply: text }),
  keep: (/** @type {string} */ text, /** @type {boolean} */ changed) => postMessage({ kept: { text, changed } }),
  is_calling: () => ear.hears(),
};

function answer() {
  const texts = waiting;
  waiting = [];
  if (texts.length) host.receive(texts);
}

/** @param {ToWorker} message */
async function take(message) {
  if ("parts" in message) {
    ear = new Ear(message.bell, message.rings);
    engine = startPython(message.parts).then((started) => (python = started).pyimport("lsviz.live.host"));
    await engine;
  } else if ("work" in message) {
    host = (await engine).start(page, message.work, message.kept, message.isReload);
    postMessage({ started: true });
  } else if ("save" in message) {
    answer();
    postMessage({ saved: host.saved(message.save) });
  } else {
    ear.listenFor(message.bell);
    // After the others that have arrived meanwhile, so that Python can skip the previews that are overtaken.
    if (waiting.push(message.text) === 1) await new Promise((go) => setTimeout(go)).then(answer);
  }
}

onmessage = ({ data }) => take(data).catch((error) => postMessage({ fault: String(error) }));
