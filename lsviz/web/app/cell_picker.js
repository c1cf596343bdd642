// A file's cells, in which a rectangle is chosen by a drag, or by a click, tap or Enter on two corners.

import { closest, element } from "../board/dom.js";

/** A place among the cells on show. Column 0 holds the lines' numbers. @typedef {{line: number, column: number}} Spot */

const FAR = 1e6;
/** @type {Record<string, [number, number]>} */
const STEPS = {
  ...{ ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] },
  ...{ PageUp: [-10, 0], PageDown: [10, 0], Home: [-FAR, 0], End: [FAR, 0] },
};

/** @param {number} value @param {number} low @param {number} high */
const within = (value, low, high) => Math.max(low, Math.min(high, value));
/** @param {Spot} one @param {Spot} other */
const same = (one, other) => one.line === other.line && one.column === other.column;

export class CellPicker {
  /** @param {HTMLElement} place @param {(command: Command) => void} commit */
  constructor(place, commit) {
    this.commit = commit;
    this.hint = element("p", { ariaLive: "polite" });
    this.table = element("table", { role: "grid", ariaLabel: "The file's cells", ariaMultiSelectable: "true" });
    this.box = element("div", {}, this.table);
    /** @type {HTMLElement[][]} */
    this.cells = [];
    /** @type {Spot} */
    this.cursor = { line: 0, column: 1 };
    /** The first corner, while the second is awaited. @type {Spot | null} */
    this.corner = null;
    this.dragged = false;
    this.table.onpointerdown = (event) => this.press(event);
    this.table.onpointerover = (event) => this.corner && !event.buttons && this.moveTo(this.spotOf(closest(event, "[data-line]")));
    this.table.onclick = (event) => this.dragged || event.detail > 1 || this.pick(this.spotOf(closest(event, "[data-line]")));
    this.table.onkeydown = (event) => this.key(event);
    place.append(element("div", { className: "lsviz-picker" }, this.hint, this.box));
  }

  /** @param {PickerData} data */
  show(data) {
    const [before, focused] = [this.data, /** @type {HTMLElement} */ (document.activeElement)];
    const hadFocus = this.table.contains(focused);
    /** Other lines may be on show now. @param {Spot} spot */
    const carried = ({ line, column }) => ({
      line: Math.max(data.lines.findLastIndex(({ number }) => number <= (before?.lines[line].number ?? 0)), 0),
      column: Math.min(column, data.columns.length),
    });
    this.data = data;
    const rows = data.lines.map(({ number, cells, part }, line) => {
      const made = cells.map((text, j) => {
        const className = `${data.used[j] ? part : ""} ${data.columns[j].afterGap ? "after-gap" : ""}`;
        return element("td", { className, title: text.length > 20 ? text : "", ariaSelected: String(data.used[j] && part !== "") }, text);
      });
      const row = [element("th", { scope: "row", title: `The names are on line ${number}` }, String(number)), ...made];
      row.forEach((cell, column) => Object.assign(cell.dataset, { line, column }));
      return row;
    });
    const body = data.lines.flatMap(({ hidden }, line) => [
      ...(hidden ? [element("tr", { className: "gap" }, element("td", { colSpan: data.columns.length + 1 }, element("span", {}, `⋮ ${hidden}`)))] : []),
      element("tr", {}, ...rows[line]),
    ]);
    const head = element("tr", {}, element("td"), ...data.columns.map((column) => this.heading(column, data.kinds)));
    this.table.replaceChildren(element("thead", {}, head), element("tbody", {}, ...body));
    this.cells = rows;
    this.corner &&= carried(this.corner);
    this.moveTo(before ? carried(this.cursor) : { line: data.lines.findIndex(({ part }) => part), column: Math.max(data.used.indexOf(true), 0) + 1 });
    if (!before) this.box.scrollTop = this.cell.offsetTop - this.box.clientHeight / 2;
    if (hadFocus || !before) ([...this.table.querySelectorAll("select")].find(({ name }) => name === focused.getAttribute("name")) ?? this.cell).focus({ preventScroll: true });
  }

  /** @param {PickerData["columns"][0]} column @param {string[]} kinds */
  heading({ letter, name, kind, afterGap }, kinds) {
    const menu = element("select", { name: letter, ariaLabel: `${name} holds` }, ...kinds.map((each) => new Option(each, each, false, each === kind)));
    menu.onchange = () => this.send("kinds", { [name]: menu.value });
    return element("th", { scope: "col", className: afterGap ? "after-gap" : "" }, letter, kind ? menu : "");
  }

  get cell() {
    return this.cells[this.cursor.line][this.cursor.column];
  }

  /** @param {Element | null | undefined} cell @returns {Spot | null} */
  spotOf(cell) {
    return cell instanceof HTMLElement && cell.dataset.line ? { line: Number(cell.dataset.line), column: Number(cell.dataset.column) } : null;
  }

  /** A finger scrolls, so only a mouse drags. @param {PointerEvent} event */
  press(event) {
    const start = this.spotOf(closest(event, "td"));
    this.dragged = false;
    if (!start || event.button || event.pointerType !== "mouse") return;
    const stop = new AbortController();
    let pointer = event;
    const follow = () => {
      const { left, top } = this.box.getBoundingClientRect();
      const x = within(pointer.clientX, this.cells[0][0].getBoundingClientRect().right + 2, left + this.box.clientWidth - 2);
      const y = within(pointer.clientY, top + (this.table.tHead?.offsetHeight ?? 0) + 3, top + this.box.clientHeight - 2);
      const { right, bottom } = this.table.getBoundingClientRect();
      const end = this.spotOf(document.elementFromPoint(Math.min(x, right - 2), Math.min(y, bottom - 2)));
      if (end && (this.dragged ||= !same(start, end))) {
        const isNew = this.corner !== start || !same(end, this.cursor);
        this.corner = start;
        if (isNew) this.moveTo(end);
      }
      if (this.dragged) this.box.scrollBy((pointer.clientX - x) / 2, (pointer.clientY - y) / 2);
    };
    const timer = setInterval(follow, 30); // A still hand beyond the edge goes on scrolling.
    /** @param {PointerEvent} last */
    const release = (last) => {
      clearInterval(timer);
      stop.abort();
      if (last.type === "pointercancel") return;
      pointer = last;
      follow();
      if (this.dragged) this.pick(this.cursor);
    };
    addEventListener("pointermove", (moved) => (pointer = moved), stop);
    addEventListener("pointerup", release, stop);
    addEventListener("pointercancel", release, stop);
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const step = STEPS[event.key];
    if (closest(event, "select")) return;
    this.dragged = false;
    if (step) {
      if (event.shiftKey && this.cursor.column) this.corner ??= this.cursor;
      const size = event.ctrlKey || event.metaKey ? FAR : 1;
      this.moveTo({ line: this.cursor.line + size * step[0], column: this.cursor.column + size * step[1] });
      this.cell.focus({ preventScroll: true });
      this.cell.scrollIntoView({ block: "nearest", inline: "nearest" });
    } else if (event.key === "Enter" || event.key === " ") this.pick(this.cursor);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  /** Picking the first corner again gives it up. @param {Spot | null} spot */
  pick(spot) {
    const { corner, data } = this;
    if (!spot || !data) return;
    const address = (/** @type {Spot} */ { line, column }) => `${data.columns[column - 1].letter}${data.lines[line].number}`;
    const isSecond = corner && spot.column && !same(corner, spot);
    if (!isSecond) this.corner = corner || !spot.column ? null : spot;
    this.moveTo(spot);
    this.cell.focus({ preventScroll: true });
    if (!spot.column) this.send("header_row", data.lines[spot.line].number);
    if (!isSecond) return;
    this.corner = null; // The rectangle stays lit until the answer comes.
    this.send("cells", `${address(corner)}:${address(spot)}`);
  }

  /** @param {string} option @param {unknown} value */
  send(option, value) {
    if (this.data) this.commit({ ...this.data.command, option, value });
  }

  /** @param {Spot | null} spot */
  moveTo(spot) {
    if (!spot || !this.data) return;
    const { corner, cells } = this;
    const cursor = { line: within(spot.line, 0, cells.length - 1), column: within(spot.column, corner ? 1 : 0, cells[0].length - 1) };
    this.cursor = cursor;
    const isBetween = (/** @type {"line" | "column"} */ axis, /** @type {number} */ at) => corner !== null && (at - corner[axis]) * (at - cursor[axis]) <= 0;
    cells.forEach((row, line) => row.forEach((cell, column) => cell.classList.toggle("picked", isBetween("line", line) && isBetween("column", column))));
    for (const cell of this.table.querySelectorAll("[tabindex='0']")) cell.setAttribute("tabindex", "-1");
    this.cell.tabIndex = 0;
    this.table.classList.toggle("picking", corner !== null);
    const hint = corner && !this.dragged ? this.data.hints.begun : this.data.hints.rest;
    if (this.hint.textContent === hint) return;
    this.hint.style.minHeight = corner ? `${this.hint.getBoundingClientRect().height}px` : ""; // The cells must not move.
    this.hint.textContent = hint;
  }
}
