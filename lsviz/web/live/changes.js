// Keeps the recipient's changes, says so at the foot of the page, and offers the way back.
//
// A visit writes only records of its own, so that two tabs, or a visit that began without its storage, erase nothing.

import { element, find } from "../board/dom.js";
import { Store } from "./store.js";

/** @import {Player} from "../player/player.js" */

const STORAGE_MS = 3000; // Some browsers neither allow storage nor refuse it.
const MOST_RECORDS = 20; // With a title, and as many without.

export class Changes {
  /** @param {Player} player @param {Opening} opening */
  constructor(player, opening) {
    this.player = player;
    this.store = new Store(opening);
    /** Of this visit's records, by their piece of work. @type {Map<string, string>} */
    this.ids = new Map();
    /** The newest first. @type {KeptRecord[]} */
    this.records = [];
    this.words = element("span");
    const back = element("button", { type: "button", onclick: () => this.goBack() }, opening.starter ? "Start again" : "Back to the page as sent");
    this.notice = element("p", { hidden: true }, this.words, " ", back);
    this.others = element("select", { hidden: true, ariaLabel: "Earlier work" });
    this.others.onchange = () => player.board.commit({ type: "take up", text: this.others.value });
    find(document, "#lsviz-foot").append(this.others, this.notice);
  }

  /** After a reload this tab's own, or else the newest. */
  async earlier() {
    const reading = this.store.read().catch(() => []);
    reading.then((found) => {
      this.records.push(...found.filter(({ id }) => !this.records.some((own) => own.id === id)));
      for (const titled of [true, false]) this.records.filter(({ title }) => Boolean(title) === titled).slice(MOST_RECORDS).forEach((old) => this.store.remove(old));
    });
    await Promise.race([reading, new Promise((go) => setTimeout(go, STORAGE_MS))]);
    const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    const own = navigation?.type === "reload" ? this.records.find(({ id }) => id === history.state?.lsviz) : undefined;
    const work = own ?? this.records[0];
    if (own) this.ids.set("", own.id);
    if (work) this.tell(work, true);
    return { text: work?.text ?? "", isOwn: Boolean(own) };
  }

  /** @param {KeptWork} work */
  async keep(work) {
    const id = this.ids.get(work.piece) ?? crypto.getRandomValues(new Uint32Array(2)).join();
    const record = { ...work, id, time: Date.now() };
    this.ids.set(work.piece, id);
    this.records = [record, ...this.records.filter((other) => other.id !== id)];
    const [{ dataset }, writing] = [this.player.root, this.store.write(record)];
    dataset.keeping = "";
    this.tell(work, await writing.then(() => history.replaceState({ lsviz: id }, "")).then(() => true, () => false));
    if (this.store.turn === writing) delete dataset.keeping;
  }

  /** @param {KeptWork} work @param {boolean} isKept */
  tell({ changed, text }, isKept) {
    this.words.textContent = isKept ? "Changes are kept in this browser." : "Changes are not kept here: use Save.";
    this.notice.hidden = !changed;
    const others = this.records.filter((each) => each.title && each.text !== text);
    const when = (/** @type {number} */ time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const heading = element("option", { hidden: true }, "Earlier work");
    this.others.replaceChildren(heading, ...others.map((each) => new Option(`${each.title} · ${when(each.time)}`, each.text)));
    this.others.hidden = !others.length;
  }

  /** A step that Undo takes back. If the changes keep the page from starting, they become earlier work. */
  async goBack() {
    const { board, root } = this.player;
    if (root.dataset.lsviz !== "failed") return board.commit({ type: "as sent" });
    await this.keep({ text: "", changed: false, title: "", piece: "failed" });
    location.reload();
  }
}
