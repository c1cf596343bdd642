// The player's panels, of which one at most is open: beside the board, or on a phone under the chart.

import { element, find } from "../board/dom.js";
import { Table } from "../board/table.js";
import { Controls } from "./controls.js";

/** @import {Sender} from "./controls.js" */

export class Panels {
  /** @param {Sender} sender */
  constructor(sender) {
    this.board = sender.board;
    this.controls = new Controls("lsviz-down", sender);
    this.table = new Table(element("div"), sender.board);
    this.tabs = element("div", { className: "lsviz-tabs", role: "group", ariaLabel: "Panels" });
    this.root = element("section", { className: "lsviz-panel", hidden: true }, this.table.root, this.controls.root);
    this.open = "";
    /** @type {PlayerData | null} */
    this.view = null;
  }

  /** @param {PlayerData} view */
  show(view) {
    const [names, before] = [Object.keys(view.around.panels), this.view];
    this.view = view;
    if (String(names) !== String(Object.keys(before?.around.panels ?? {}))) {
      this.tabs.replaceChildren(...names.map((name) => element("button", { type: "button", onclick: () => this.turnTo(name === this.open ? "" : name) }, name)));
    }
    if (before && view.around.lesson !== before.around.lesson) this.turnTo("");
    else if (view.blank && !before?.blank) {
      this.turnTo("Table");
      if (before && this.open) find(this.table.root, "input[type=text]")?.focus({ preventScroll: true });
    } else if (this.open === "Data" && view.aim.table !== before?.aim.table) this.bringChartIntoSight();
    else {
      if (!before && names.includes("Concentrations")) this.open = "Concentrations"; // They are what the page is for.
      this.draw();
    }
  }

  /** @param {string} name */
  turnTo(name) {
    this.open = name;
    this.root.scrollTo(0, 0);
    this.bringChartIntoSight();
  }

  /** On a phone the panel covers the foot of the window. */
  bringChartIntoSight() {
    this.draw();
    if (getComputedStyle(/** @type {Element} */ (this.root.parentElement)).display === "contents") return;
    (this.open ? find(this.board.root, ".lsviz-headline") : this.root.closest(".lsviz-player"))?.scrollIntoView({ block: "start" });
  }

  draw() {
    const { view, root, table } = this;
    if (!view) return;
    const parts = view.around.panels[this.open];
    if (!parts) this.open = "";
    for (const tab of this.tabs.children) tab.ariaExpanded = String(tab.textContent === this.open);
    Object.assign(root, { hidden: !parts, ariaLabel: this.open });
    /** @type {HTMLElement} */ (root.closest(".lsviz-frame")).dataset.open = this.open;
    table.root.hidden = this.open !== "Table";
    if (!table.root.hidden) table.show(view.table);
    this.controls.show(parts ?? [], view);
  }
}
