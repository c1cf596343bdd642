// The page's end of its worker, and so the player's transport.

import { element } from "../board/dom.js";
import { bytesOf } from "./unpacking.js";

/** One of the texts that the file holds. @param {string} name */
export function part(name) {
  const text = document.getElementById(`lsviz-${name}`)?.textContent;
  if (!text) throw new Error("Part of this file is missing. Ask for it again.");
  return text;
}

/** A port through the relay, and one straight to the worker. */
async function startWorker() {
  const [relayed, direct] = [new MessageChannel(), new MessageChannel()];
  const frame = element("iframe", { id: "lsviz-sandbox", ariaHidden: "true", tabIndex: -1, srcdoc: `<script>${part("relay")}</script>` });
  frame.sandbox.add("allow-scripts");
  await new Promise((onload) => document.body.append(Object.assign(frame, { onload })));
  frame.contentWindow?.postMessage(bytesOf(part("worker")), "*", [relayed.port2, direct.port2]);
  return [relayed.port1, direct.port1];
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
    /** Only once Python has the work. @type {MessagePort | null} */
    this.relay = null;
    /** The commands from before then. @type {Outgoing[]} */
    this.early = [];
    /** Those who wait for something to be saved, in order. @type {((answer: string) => void)[]} */
    this.saving = [];
  }

  /** @param {Promise<{text: string, isOwn: boolean}>} kept @param {() => Promise<unknown>} meanwhile */
  async start(kept, meanwhile) {
    const [relay, worker] = await startWorker();
    const names = ["wasm", "pyodide", "library", "packages", "engine"];
    worker.postMessage({ parts: Object.fromEntries(names.map((name) => [name, part(name)])) });
    const started = new Promise((resolve, reject) => {
      relay.onmessage = worker.onmessage = ({ data }) => (data.fault ? reject(new Error(data.fault)) : resolve(null));
    });
    const sent = kept.then(({ text, isOwn }) => worker.postMessage({ work: part("work"), kept: text, isReload: isOwn }));
    await Promise.all([started, sent, meanwhile()]);
    relay.onmessage = worker.onmessage = ({ data }) => this.take(data);
    this.relay = relay;
  }

  /** The player's own greeting came too soon to have the charts' sizes. @param {Sizes} sizes */
  greet(sizes) {
    this.send({ type: "hello", sizes });
    for (const message of this.early.splice(0)) this.send(message);
  }

  /** @param {Outgoing} message */
  send(message) {
    if (!this.relay && message.type === "commands") this.early.push(message);
    // A search starts again after it has given way, so merely looking does not disturb it.
    const interrupts = message.type === "commands" && message.entries.some(({ command }) => !["zoom", "turn"].includes(command.type));
    this.relay?.postMessage({ text: JSON.stringify(message), interrupts });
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

  /** @param {string} ending @returns {Promise<{name: string, text: string, remark?: string}>} */
  async saved(ending) {
    this.relay?.postMessage({ save: ending });
    const answer = JSON.parse(await new Promise((go) => this.saving.push(go)));
    if (answer.refusal) throw new Error(answer.refusal);
    return answer;
  }
}
