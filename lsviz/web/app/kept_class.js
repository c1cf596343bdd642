// Keeps the record of a class in the teacher's browser, so that the class outlasts the server and the tab.

import * as shelf from "./shelf.js";

const MOST_CLASSES = 5;

export class KeptClasses {
  /** @param {number} seconds For how long after its last sign of life a class is carried on. */
  constructor(seconds) {
    this.seconds = seconds;
    this.stamp = "";
    /** For a restart in a browser that can keep nothing. @type {shelf.Taught | undefined} */
    this.last = undefined;
  }

  /** Yesterday's class must not open its door by itself. @param {string} [id] The newest, if none is given. */
  async recent(id) {
    const all = [...(this.last ? [this.last] : []), ...(await shelf.classes().catch(() => []))].sort((a, b) => b.saved - a.saved);
    return all.find((each) => (!id || each.id === id) && Date.now() - each.saved < 1000 * this.seconds);
  }

  /** Without its text, it is as it was. @param {KeptClass | undefined} taught @param {boolean} cleared */
  async keep(taught, cleared) {
    const text = taught && (taught.text ?? this.last?.text);
    const isNew = taught?.id !== this.last?.id;
    this.stamp = taught?.stamp ?? "";
    this.last = text ? { id: taught.id, text, saved: Date.now() } : undefined;
    if (cleared || isNew) await shelf.removeClasses((await shelf.classes()).slice(cleared ? 0 : MOST_CLASSES));
    if (this.last) await shelf.putClass(this.last);
  }
}
