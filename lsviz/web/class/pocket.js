// What a student's browser keeps for one class: who they are, the receipt for their answers, and commands not yet heard.

const PREFIX = "lsviz-class/";
const KEPT_MS = 7 * 24 * 3600 * 1000;

export class Pocket {
  /** @param {string} code */
  constructor(code) {
    this.key = PREFIX + code;
    const secret = crypto.getRandomValues(new Uint32Array(4)).join("-");
    /** @type {PocketState} */
    this.state = { secret, receipt: "", count: 0, entries: [], heard: 0, tab: "", saved: 0 };
    try {
      Object.assign(this.state, JSON.parse(localStorage.getItem(this.key) ?? "{}"));
      for (const [key, text] of Object.entries(localStorage)) {
        if (key.startsWith(PREFIX) && JSON.parse(text).saved < Date.now() - KEPT_MS) localStorage.removeItem(key);
      }
    } catch {} // A browser that keeps nothing can still take part, until it reloads.
    this.tab = String(Math.random());
    this.update({ tab: this.tab });
  }

  /** Two tabs would number their commands alike, so the one that was opened last is the student's. */
  isTaken() {
    try {
      return (JSON.parse(localStorage.getItem(this.key) ?? "{}").tab ?? this.tab) !== this.tab;
    } catch {
      return false;
    }
  }

  /** @param {Partial<PocketState>} changes */
  update(changes) {
    const state = Object.assign(this.state, changes, { saved: Date.now() });
    state.entries = state.entries.filter(({ number }) => number > state.heard);
    if (!changes.tab && this.isTaken()) return;
    try {
      localStorage.setItem(this.key, JSON.stringify(state));
    } catch {}
  }
}
