// Keeps the work in the browser after every change, and brings it back in a new tab or after a restart.
// Each tab writes only to entries of its own, so that two tabs never overwrite each other.

import { element } from "../board/dom.js";
import { KeptClasses } from "./kept_class.js";
import * as shelf from "./shelf.js";

/** @import {Journal} from "./journal.js" */
/** @import {Socket} from "./socket.js" */

const MOST_ENTRIES = 20;
const NOT_KEPT = "Closing this tab would lose this work: save it as a file under Share.";
const TOO_LARGE = `These data are too large to keep in the browser. ${NOT_KEPT}`;
const LOST = "The connection was lost, and with it the data that were too large to keep. Open them again.";

export class Autosave {
  /** @param {Journal} journal @param {(command: Command) => void} commit */
  constructor(journal, commit) {
    this.classes = new KeptClasses();
    this.journal = journal;
    this.commit = commit;
    this.warning = element("p", { className: "lsviz-note", hidden: true });
    this.earlier = element("div");
    /** The newest entry, for a restart in a browser that can keep nothing. @type {KeptEntry | undefined} */
    this.last = undefined;
    this.saving = Promise.resolve();
  }

  /** @param {boolean} fromNewest Whether a new tab starts from the newest work. */
  async begin(fromNewest) {
    const entries = await shelf.list().catch(() => []);
    // The first command of a tab is always to resume, if only from nothing.
    if (!this.journal.state.count) {
      const taught = location.hash ? undefined : (await this.classes.find())?.id; // A link is opened for itself.
      this.journal.update({ count: 1, number: 1, shown: (fromNewest && entries[0]?.id) || "", taught });
    }
    this.offer(entries);
  }

  /** @returns {Promise<Numbered>} */
  async resume() {
    const { tab, count, number, shown, place, lost } = this.journal.state;
    const entry = this.last?.id === shown ? { ...this.last, tab } : await shelf.get(shown).catch(() => undefined);
    const work = entry ? this.asKept(entry) : null;
    if (lost) this.warn(LOST);
    // The entry is written before the journal is trimmed, and may already hold some of its commands.
    const heard = lost ? count : Math.max(number, work?.own ? (entry?.number ?? 0) : 0);
    const record = this.journal.state.taught && (await this.classes.find(this.journal.state.taught));
    const taught = record ? { text: record.text, seconds_ago: (Date.now() - record.saved) / 1000 } : null;
    return { number: heard, command: { type: "resume", work, place: lost ? undefined : place, taught } };
  }

  /** @param {shelf.Work} entry */
  asKept({ id, text, title, tab }) {
    return { id, text, title, own: tab === this.journal.state.tab };
  }

  /** @param {Socket} socket */
  follow(socket) {
    this.saving = this.saving.then(async () => {
      const since = String(this.journal.state.number);
      // If the server does not answer, the journal still has it all.
      const kept = await socket.fetch("kept", { since, stamp: this.classes.stamp }).then((reply) => reply.json()).catch(() => null);
      if (kept) await this.keep(kept);
    });
    return this.saving;
  }

  /** @param {Kept} kept */
  async keep({ number, cleared, shown, place, entries, class: taught }) {
    const { state } = this.journal;
    const small = entries.filter(({ text }) => text);
    const tooLarge = [...state.tooLarge.filter((id) => !small.some((entry) => entry.id === id)), ...entries.filter(({ text }) => !text).map(({ id }) => id)];
    const lost = tooLarge.includes(shown);
    this.last = small.at(-1) ?? this.last;
    const listed = await this.write(small, cleared).catch(() => null);
    await this.classes.keep(taught, cleared).catch(() => {});
    this.journal.update({ taught: taught?.id, number, place, lost, tooLarge: [...new Set(tooLarge)], shown: lost ? state.shown : shown });
    if (lost || entries.length || cleared) this.warn(lost ? TOO_LARGE : listed ? "" : `This browser could not keep your work. ${NOT_KEPT}`);
    this.offer((!place.learning && listed) || []);
  }

  /** Gives the list as it then stands. @param {KeptEntry[]} entries @param {boolean} cleared */
  async write(entries, cleared) {
    const { tab } = this.journal.state;
    if (cleared) await shelf.remove(await shelf.list());
    for (const entry of entries) await shelf.put({ ...entry, tab, saved: Date.now() });
    const listed = await shelf.list();
    const isFollowed = (/** @type {shelf.Entry} */ entry, /** @type {(newer: shelf.Entry) => unknown} */ by) => listed.slice(0, listed.indexOf(entry)).some(by);
    // Data that were opened and not worked on give way when they are opened again.
    const wanted = listed.filter((entry) => !(entry.spare && entry.tab === tab && isFollowed(entry, ({ spare }) => spare === entry.spare)));
    while (wanted.length > MOST_ENTRIES) {
      wanted.splice(wanted.findLastIndex((entry) => isFollowed(entry, ({ parent }) => parent === entry.id)), 1); // Or else the oldest.
    }
    await shelf.remove(listed.filter((entry) => !wanted.includes(entry)));
    return wanted;
  }

  /** @param {string} text */
  warn(text) {
    Object.assign(this.warning, { textContent: text, hidden: !text });
  }

  /** Lists the other entries, one click each. @param {shelf.Entry[]} entries */
  offer(entries) {
    const { shown, lost } = this.journal.state;
    const buttons = entries.filter(({ id }) => lost || id !== shown).map(({ id, name, saved }) => {
      const onclick = async (/** @type {MouseEvent} */ { detail }) => {
        const entry = detail < 2 && (await shelf.get(id));
        if (entry) this.commit({ type: "open kept", work: this.asKept(entry) });
      };
      const when = new Date(saved).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
      return element("button", { type: "button", onclick }, `${name} · ${when}`);
    });
    // Unfolded when the page has opened something else in place of that work.
    const list = element("details", { open: !shown }, element("summary", {}, "Earlier work"), ...buttons);
    if (list.textContent !== this.earlier.textContent) this.earlier.replaceChildren(...(buttons.length ? [list] : []));
  }
}
