// Keeps the record of a class in the teacher's browser, so that the class outlasts the server and the tab.

import * as shelf from "./shelf.js";

const KEPT_MS = 7 * 24 * 3600 * 1000; // Its answers to lessons are kept nowhere else.

const isOld = (/** @type {shelf.Taught} */ { saved }) => Date.now() - saved > KEPT_MS;

export class KeptClasses {
  constructor() {
    this.stamp = "";
    /** For a restart in a browser that can keep nothing. @type {shelf.Taught | undefined} */
    this.last = undefined;
  }

  /** @param {string} [id] The newest, if none is given. */
  async find(id) {
    const all = await shelf.classes().catch(() => []);
    await shelf.removeClasses(all.filter(isOld)).catch(() => {});
    const known = [...all, ...(this.last ? [this.last] : [])].sort((a, b) => b.saved - a.saved);
    return (this.last = known.find((each) => (!id || each.id === id) && !isOld(each)));
  }

  /** Without its text, it is as it was. @param {KeptClass | undefined} taught @param {boolean} cleared */
  async keep(taught, cleared) {
    const before = this.last?.id === taught?.id ? this.last : undefined;
    const text = taught?.text ?? before?.text;
    this.stamp = taught?.stamp ?? "";
    this.last = taught && text ? { id: taught.id, text, saved: (!taught.running && before?.saved) || Date.now() } : undefined;
    if (cleared) await shelf.removeClasses(await shelf.classes());
    if (this.last && (taught?.running || taught?.text)) await shelf.putClass(this.last);
  }
}
