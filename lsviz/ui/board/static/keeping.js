// Keeps the work in the browser after every change, and brings it back after a reload or a restart.
// Each tab writes only to an entry of its own, so that two tabs never overwrite each other.

import { element } from "./dom.js";
import { commit } from "./queue.js";
import * as shelf from "./shelf.js";

const MOST_ENTRIES = 20;
const NOT_KEPT = "A reload would lose this work: save it as a file under Share.";
const TOO_LARGE = `These data are too large to keep in the browser. ${NOT_KEPT}`;

/** The command that opens the link in the address bar, if there is one. @returns {Command | null} */
export function linkCommand() {
  const text = location.hash.slice(1);
  if (!text.startsWith("lsviz=")) return null;
  // Or a reload would open the link again, over the edits made since.
  history.replaceState(null, "", location.pathname + location.search);
  return { type: "open", source: "link", text };
}

export class Keeper {
  /** @param {HTMLElement} place */
  constructor(place) {
    this.warning = element("p", { className: "lsviz-note", hidden: true });
    this.earlier = element("div");
    place.append(this.warning, this.earlier);
    // A duplicated tab inherits its twin's sessionStorage, so only a reload may go on writing to its entry.
    const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    if (navigation?.type !== "reload") sessionStorage.removeItem("lsviz-own");
    /** The open work as last kept, for a server that has lost it. @type {string | undefined} */
    this.text = undefined;
    this.seen = "";
    /** What this tab's entry holds. @type {Keeping | null} */
    this.kept = null;
    this.saving = Promise.resolve();
  }

  /** What a new session should open in place of its first page. @param {Keeping} keeping */
  async opening({ resume }) {
    const link = linkCommand();
    const entries = await shelf.list().catch(() => []);
    const shown = sessionStorage.getItem("lsviz-shown");
    const entry = entries.find(({ id }) => id === shown) ?? (resume ? entries[0] : undefined);
    if (link) sessionStorage.clear();
    else if (entry && !this.text) {
      sessionStorage.setItem("lsviz-shown", entry.id);
      this.text = await shelf.get(entry.id);
    }
    this.offer(entries);
    return link ?? (this.text ? { type: "open", source: "resumed", text: this.text } : null);
  }

  /** @param {Keeping} keeping @param {string} token */
  follow(keeping, token) {
    const { order, revision } = keeping;
    const state = `${token} ${revision} ${order}`;
    if (state === this.seen) return;
    this.seen = state;
    this.saving = this.saving
      .then(async () => {
        if (order === "forget") await this.forget();
        else if (state !== this.seen) return; // A newer change is waiting.
        else if (order === "too large") this.warn(TOO_LARGE);
        else if (order === "keep") await this.keep(keeping, token);
        else this.kept = keeping;
      })
      .catch(() => this.warn(`This browser could not keep your work. ${NOT_KEPT}`));
  }

  /** @param {Keeping} keeping @param {string} token */
  async keep(keeping, token) {
    const response = await fetch(new URL("../kept", import.meta.url), { method: "POST", headers: { "x-lsviz-token": token } });
    if (response.status === 413) return this.warn(TOO_LARGE);
    if (!response.ok) throw new Error(response.statusText);
    this.text = await response.text();
    // Other data get an entry of their own, which leaves the work on the last ones within reach.
    const replaces = this.kept?.table === keeping.table || (this.kept?.untouched && this.kept.order === "keep");
    const id = (replaces && sessionStorage.getItem("lsviz-own")) || crypto.getRandomValues(new Uint32Array(3)).join("-");
    this.kept = keeping;
    await shelf.put({ id, name: keeping.name, saved: Date.now() }, this.text);
    for (const key of ["lsviz-own", "lsviz-shown"]) sessionStorage.setItem(key, id);
    const entries = await shelf.list();
    await shelf.remove(entries.splice(MOST_ENTRIES));
    this.warn("");
    this.offer(entries);
  }

  async forget() {
    this.text = undefined;
    sessionStorage.clear();
    await shelf.remove(await shelf.list());
    this.warn("");
    this.offer([]);
  }

  /** @param {string} text */
  warn(text) {
    Object.assign(this.warning, { textContent: text, hidden: !text });
  }

  /** Lists the other entries, one click each. @param {shelf.Entry[]} entries */
  offer(entries) {
    const others = entries.filter(({ id }) => id !== sessionStorage.getItem("lsviz-shown"));
    const buttons = others.map(({ id, name, saved }) => {
      const onclick = async () => {
        sessionStorage.removeItem("lsviz-own");
        commit({ type: "open", source: "earlier", text: (await shelf.get(id)) ?? "" });
      };
      const when = new Date(saved).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
      return element("button", { type: "button", onclick }, `${name}, ${when}`);
    });
    // Unfolded when the page has opened something else in place of that work.
    const list = element("details", { open: !this.text }, element("summary", {}, "Earlier work"), ...buttons);
    this.earlier.replaceChildren(...(buttons.length ? [list] : []));
  }
}
