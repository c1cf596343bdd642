// A plate's wells, of which a rectangle is chosen by a drag, by taps on two corners, or by Shift and the arrows.

import { closest, element } from "../board/dom.js";

/** @typedef {[row: number, column: number]} Spot */

/** @type {Record<string, Spot>} */
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1], Home: [0, -99], End: [0, 99], PageUp: [-99, 0], PageDown: [99, 0] };

export class PlateWells {
  /** @param {HTMLElement} place @param {Map<string, unknown>} values Where the page's buttons read the choice. */
  constructor(place, values) {
    this.values = values;
    this.table = element("table", { className: "lsviz-plate", role: "grid", ariaLabel: "The plate's wells", ariaMultiSelectable: "true" });
    /** @type {HTMLElement[][]} */
    this.cells = [];
    /** @type {Spot | null} */
    this.anchor = null;
    /** @type {Spot} */
    this.cursor = [0, 0];
    this.isDragging = false;
    this.awaitsCorner = false; // One well has been clicked, and nothing else since.
    this.table.onpointerdown = (event) => this.press(event);
    this.table.onpointermove = (event) => this.isDragging && this.choose(this.spotAt(event), true);
    this.table.onpointerup = () => this.release();
    this.table.onpointercancel = () => (this.isDragging = false);
    this.table.onkeydown = (event) => this.key(event);
    this.table.addEventListener("focusin", (event) => this.anchor || this.isDragging || this.choose(this.spotOf(closest(event, "td")), false));
    this.table.addEventListener("focusout", ({ relatedTarget }) => (this.awaitsCorner &&= this.table.contains(/** @type {Node} */ (relatedTarget))));
    place.append(this.table);
  }

  /** The cells are changed in place, so that a drag and the focus outlast a view. @param {PlateData} data */
  show(data) {
    if (this.data?.aim.table !== data.aim.table) this.anchor = null;
    this.data = data;
    if (!this.cells.length) {
      this.cells = data.wells.map((row) => row.map(() => element("td", {}, element("b"), element("span"))));
      const numbers = data.wells[0].map((_, column) => element("th", { scope: "col" }, String(column + 1)));
      const rows = this.cells.map((cells, row) => element("tr", {}, element("th", { scope: "row" }, data.letters[row]), ...cells));
      this.table.append(element("thead", {}, element("tr", {}, element("th", { ariaLabel: "Row" }), ...numbers)), element("tbody", {}, ...rows));
    }
    data.wells.forEach((wells, row) => wells.forEach(({ name, label, reading, kind, out, shade, title }, column) => {
      const cell = Object.assign(this.cells[row][column], { title, ariaLabel: title });
      Object.assign(cell.dataset, { well: name, kind, out });
      cell.style.setProperty("--shade", String(shade));
      [cell.children[0].textContent, cell.children[1].textContent] = [label, reading];
    }));
    this.draw();
  }

  /** @param {Element | null | undefined} cell @returns {Spot | null} */
  spotOf(cell) {
    const row = this.cells.findIndex((cells) => cells.some((each) => each === cell));
    return row < 0 ? null : [row, this.cells[row].findIndex((each) => each === cell)];
  }

  /** The nearest well, even if the hand has left the plate. @param {PointerEvent} event @returns {Spot} */
  spotAt({ clientX, clientY }) {
    const row = this.cells.findLastIndex(([cell]) => cell.getBoundingClientRect().top <= clientY);
    return [row, this.cells[0].findLastIndex((cell) => cell.getBoundingClientRect().left <= clientX)];
  }

  /** @param {PointerEvent} event */
  press(event) {
    const spot = this.spotOf(closest(event, "td"));
    if (!spot || event.button) return;
    // A mouse has the drag and Shift. For it a second click chooses afresh, or a slip would take in a block.
    const isSecond = event.shiftKey || (this.awaitsCorner && event.pointerType !== "mouse");
    this.isDragging = true;
    this.table.setPointerCapture(event.pointerId);
    this.choose(spot, isSecond);
  }

  release() {
    if (!this.isDragging) return;
    this.cells[this.cursor[0]][this.cursor[1]].focus({ preventScroll: true });
    this.isDragging = false;
    this.awaitsCorner = String(this.anchor) === String(this.cursor);
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const step = STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    event.stopPropagation();
    this.choose([this.cursor[0] + step[0], this.cursor[1] + step[1]], event.shiftKey);
    this.cells[this.cursor[0]][this.cursor[1]].focus();
  }

  /** @param {Spot | null} spot @param {boolean} extending */
  choose(spot, extending) {
    if (!spot) return;
    const within = (/** @type {number} */ at, /** @type {unknown[]} */ line) => Math.max(0, Math.min(line.length - 1, at));
    this.cursor = [within(spot[0], this.cells), within(spot[1], this.cells[0])];
    this.anchor = (extending && this.anchor) || this.cursor;
    this.draw();
  }

  draw() {
    const { anchor, cursor, data } = this;
    if (!data) return;
    const isBetween = (/** @type {0 | 1} */ axis, /** @type {number} */ at) => anchor !== null && (at - anchor[axis]) * (at - cursor[axis]) <= 0;
    this.cells.forEach((cells, row) => cells.forEach((cell, column) => {
      cell.ariaSelected = String(isBetween(0, row) && isBetween(1, column));
      cell.tabIndex = row === cursor[0] && column === cursor[1] ? 0 : -1;
    }));
    this.values.set(data.key, anchor ? [anchor, cursor].map(([row, column]) => data.wells[row][column].name).join(":") : "");
  }
}
