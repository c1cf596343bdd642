// The page's worker: passes messages between the page and Python's `live.host`.

import { startPython } from "./python.js";

const SIGINT = 2;
const TICK_MS = 120;

const scope = /** @type {any} */ (globalThis);
const load = scope.importScripts.bind(scope);

/** @type {string[]} */
let waiting = [];
let bell = "";
/** @type {Promise<any>} */
let engine;
/** @type {any} */
let python;
/** @type {any} */
let host;

/**
 * A busy worker gets no messages, and a file has no shared memory. But it can see at any time that an address
 * has been revoked, which the page does to say that it has sent more commands.
 * @param {string} address
 */
function isRevoked(address) {
  try {
    load(address);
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
  tick: (/** @type {boolean} */ on) => python.setInterruptBuffer(on ? clock : undefined),
  reply: (/** @type {string} */ text) => postMessage({ reply: text }),
  keep: (/** @type {string} */ text, /** @type {boolean} */ changed) => postMessage({ kept: { text, changed } }),
  is_calling: () => isRevoked(bell),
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
    if (isRevoked(message.bell)) page.is_calling = () => false; // This browser would never let a search finish.
    host = (await engine).start(page, message.work, message.kept, message.isReload);
    postMessage({ started: true });
  } else if ("save" in message) {
    answer();
    postMessage({ saved: host.saved(message.save) });
  } else {
    bell = message.bell;
    // After the others that have arrived meanwhile, so that Python can skip the previews that are overtaken.
    if (waiting.push(message.text) === 1) await new Promise((go) => setTimeout(go)).then(answer);
  }
}

onmessage = ({ data }) => take(data).catch((error) => postMessage({ fault: String(error) }));
