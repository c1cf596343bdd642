// The page's end of its worker, and so the player's transport.

import { Ringer, scriptAddress } from "./bell.js";
import { bytesOf } from "./unpacking.js";

/** One of the texts that the file holds. @param {string} name */
export function part(name) {
  const text = document.getElementById(`lsviz-${name}`)?.textContent;
  if (!text) throw new Error("Part of this file is missing. Ask for it again.");
  return text;
}

/** @implements {Transport} */
export class Engine {
  constructor() {
    /** @type {(reply: Reply) => void} */
    this.onmessage = () => {};
    /** @type {(kept: KeptWork) => void} */
    this.onkept = () => {};
    /** @type {(fault: string) => void} */
    this.onfault = () => {};
    /** Only once Python has the work. @type {Worker | null} */
    this.worker = null;
    /** @type {Outgoing[]} */
    this.early = [];
    this.ringer = new Ringer();
    /** Those who wait for something to be saved, in order. @type {((answer: string) => void)[]} */
    this.saving = [];
  }

  /** @param {Promise<string>} kept @param {boolean} isReload @param {Promise<unknown>} canDraw */
  async start(kept, isReload, canDraw) {
    const worker = new Worker(scriptAddress(bytesOf(part("worker"))));
    const names = ["wasm", "pyodide", "library", "packages", "engine"];
    const { bell, channel: { port2: rings } } = this.ringer;
    worker.postMessage({ parts: Object.fromEntries(names.map((name) => [name, part(name)])), bell, rings }, [rings]);
    const started = new Promise((resolve, reject) => {
      worker.onerror = ({ message }) => reject(new Error(message));
      worker.onmessage = ({ data }) => (data.fault ? reject(new Error(data.fault)) : resolve(null));
    });
    const sent = kept.then((text) => worker.postMessage({ work: part("work"), kept: text, isReload }));
    await Promise.all([started, sent, canDraw]);
    worker.onmessage = ({ data }) => this.take(data);
    this.worker = worker;
  }

  /** @param {Sizes} sizes */
  greet(sizes) {
    this.send({ type: "hello", sizes });
    for (const message of this.early.splice(0)) if (message.type === "commands") this.send(message);
  }

  /** @param {Outgoing} message */
  send(message) {
    if (!this.worker) return void this.early.push(message);
    // A search starts again after it has given way, so merely looking does not disturb it.
    if (message.type === "commands" && message.entries.some(({ command }) => !["zoom", "turn"].includes(command.type))) this.ringer.ring();
    this.worker.postMessage({ text: JSON.stringify(message), bell: this.ringer.bell });
  }

  /** @param {FromWorker} message */
  take({ reply, kept, saved, fault }) {
    if (reply) this.onmessage(JSON.parse(reply));
    else if (kept) this.onkept(kept);
    else if (saved) this.saving.shift()?.(saved);
    else if (fault) {
      this.saving.length = 0;
      this.onfault(fault);
    }
  }

  /** @param {string} ending @returns {Promise<{name: string, text: string}>} */
  async saved(ending) {
    this.worker?.postMessage({ save: ending });
    const answer = JSON.parse(await new Promise((go) => this.saving.push(go)));
    if (answer.refusal) throw new Error(answer.refusal);
    return answer;
  }
}
