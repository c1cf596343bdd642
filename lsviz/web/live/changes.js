// Keeps the recipient's changes, says so at the foot of the page, and offers the way back.

import { element, find } from "../board/dom.js";
import { Store } from "./store.js";

/** @import {Player} from "../player/player.js" */

const STORAGE_MS = 3000; // Some browsers neither allow storage nor refuse it.

export class Changes {
  /** @param {Player} player @param {Opening} opening */
  constructor(player, opening) {
    this.player = player;
    this.store = new Store(opening);
    this.words = element("span");
    const back = element("button", { type: "button", onclick: () => this.goBack() }, opening.starter ? "Start again" : "Back to the page as sent");
    this.notice = element("p", { hidden: true }, this.words, " ", back);
    find(document, "#lsviz-foot").append(this.notice);
  }

  /** Those from an earlier visit. */
  async earlier() {
    /** @type {KeptWork | undefined} */
    const work = await Promise.race([this.store.read().catch(() => undefined), new Promise((go) => setTimeout(go, STORAGE_MS))]);
    if (work) this.tell(work, true);
    return work;
  }

  /** @param {KeptWork} work */
  async keep(work) {
    const [{ dataset }, writing] = [this.player.root, this.store.write(work)];
    dataset.keeping = "";
    this.tell(work, await writing.then(() => true, () => false));
    if (this.store.turn === writing) delete dataset.keeping;
  }

  /** @param {KeptWork} work @param {boolean} isKept */
  tell({ changed }, isKept) {
    this.words.textContent = isKept ? "Changes are kept in this browser." : "Changes are not kept here: use Save.";
    this.notice.hidden = !changed;
  }

  /** A step that Undo takes back, unless the changes are what keeps the page from starting. */
  async goBack() {
    const { board, root } = this.player;
    if (root.dataset.lsviz !== "failed") return board.commit({ type: "as sent" });
    await this.keep({ text: "", changed: false });
    location.reload();
  }
}
