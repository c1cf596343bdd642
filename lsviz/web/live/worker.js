// The page's worker: passes messages between the page and Python's `live.host`.

import { startPython } from "./python.js";

const SIGINT = 2;
const TICK_MS = 120;

const load = /** @type {any} */ (globalThis).importScripts.bind(globalThis);

/** @type {MessagePort} */
let port;
/** @type {string[]} */
let waiting = [];
/** See relay.js. */
let bell = "";
let isDeaf = false;
/** @type {Promise<any>} */
let engine;
/** @type {any} */
let python;
/** @type {any} */
let host;

function hasRung() {
  try {
    load(bell);
    return false;
  } catch {
    return true;
  }
}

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
  reply: (/** @type {string} */ text) => port.postMessage({ reply: text }),
  keep: (/** @type {string} */ text, /** @type {boolean} */ changed, title = "", piece = "") => port.postMessage({ kept: { text, changed, title, piece } }),
  tick: (/** @type {boolean} */ on) => python.setInterruptBuffer(on ? clock : undefined),
  is_calling: () => !isDeaf && hasRung(),
};

function answer() {
  const texts = waiting;
  waiting = [];
  if (texts.length) host.receive(texts);
}

/** @param {ToWorker} message */
async function take(message) {
  if ("parts" in message) {
    engine = startPython(message.parts).then((started) => (python = started).pyimport("lsviz.live.host"));
    await engine;
  } else if ("work" in message) {
    host = (await engine).start(page, message.work, message.kept, message.isReload);
    port.postMessage({});
  } else if ("save" in message) {
    answer();
    port.postMessage({ saved: host.saved(message.save) });
  } else {
    bell = message.bell;
    // After the others that have arrived meanwhile, so that Python can skip the previews that are overtaken.
    if (waiting.push(message.text) === 1) await new Promise((go) => setTimeout(go)).then(answer);
  }
}

onmessage = ({ data, ports }) => {
  [port, bell] = [ports[0], data.bell];
  isDeaf = hasRung(); // A browser in which it never loads would let no search finish.
  const receive = (/** @type {MessageEvent} */ event) => take(event.data).catch((error) => port.postMessage({ fault: String(error) }));
  [onmessage, port.onmessage] = [receive, receive];
};
