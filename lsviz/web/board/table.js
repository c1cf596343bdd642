// The table. Its cells are reused, so that typing is never cut off.

import { closest, element } from "./dom.js";

/** @import {Board} from "./board.js" */

/** @param {Element} line */
const inputs = (line) => [.../** @type {NodeListOf<HTMLInputElement>} */ (line.querySelectorAll("input[type=text]"))];
/** @param {Element} part */
const lineOf = (part) => /** @type {HTMLTableRowElement} */ (part.closest("tr"));
/** @param {Element} part */
const rowOf = (part) => Number(lineOf(part).dataset.row);
/** @param {number} row @returns {TableRow} */
const blank = (row) => ({ row, cells: [], results: [], used: true });

const LEAST_EM = 3.2;
const MOST_EM = 10.2;
const ruler = /** @type {CanvasRenderingContext2D} */ (element("canvas").getContext("2d"));

/** The width in em that a column needs for its cells, and for the bold words of its title. @param {string} family @param {string} title @param {string[]} cells */
function widthOf(family, title, cells) {
  const widest = (/** @type {number} */ weight, /** @type {string[]} */ texts) => {
    ruler.font = `${weight} 100px ${family}`;
    return Math.max(0, ...[...new Set(texts.map((text) => text.replace(/\d/g, "0")))].map((text) => ruler.measureText(text).width / 100));
  };
  return Math.min(Math.max(LEAST_EM, 0.9 + widest(600, title.split(" ")), 1 + widest(400, cells)), MOST_EM);
}

/** @param {HTMLTableRowElement} line @param {TableRow} data @param {Set<string>} edited */
function fill(line, { row, cells, results, used }, edited = new Set()) {
  line.classList.toggle("blank", !cells.length);
  line.classList.toggle("left-out", !used);
  Object.assign(line.querySelector("[type=checkbox]") ?? {}, { checked: used });
  inputs(line).forEach((input, i) => {
    input.dataset.saved = cells[i] ?? "";
    if (!("typing" in input.dataset) && input.value !== input.dataset.saved) input.value = input.dataset.saved;
    input.classList.toggle("edited", edited.has(`${row} ${input.name}`));
  });
  line.querySelectorAll(".result").forEach((cell, i) => {
    if (cell.textContent !== (results[i] ?? "")) cell.textContent = results[i] ?? "";
    if (i) cell.setAttribute("title", results[1] ? `fitted ${results[0]}` : ""); // Its column may be left out.
  });
}

export class Table {
  /** @param {HTMLElement} root @param {Board} board */
  constructor(root, board) {
    this.board = board;
    this.head = element("thead");
    this.body = element("tbody");
    this.root = Object.assign(root, { className: "lsviz-table", tabIndex: -1 });
    root.append(element("table", { ariaLabel: "Data" }, this.head, this.body));
    /** @type {TableData | null} */
    this.shown = null;
    /** In em. They are set with the columns, so that typing moves nothing. @type {number[]} */
    this.widths = [];
    /** Those of the fitted values and the residuals, which only grow. @type {number[]} */
    this.results = [];
    this.listen();
    board.addEventListener("rows", (event) => this.follow(/** @type {CustomEvent} */ (event).detail));
    // A gesture that was called off leaves its numbers in the cells, and Python has nothing new to send.
    board.addEventListener("settled", () => root.hasAttribute("data-previewed") && this.shown && this.show(this.shown));
  }

  /** @param {Command} command */
  commit(command) {
    this.board.commit(command, { aim: this.shown?.aim });
  }

  /** In pixels, in type of this size. @param {number} em @param {boolean} withFitted */
  leastWidth(em, withFitted) {
    return em * [...this.widths, ...this.results.slice(withFitted ? 0 : 1), 1.7].reduce((sum, width) => sum + width);
  }

  /** @param {TableData} data @param {boolean} afresh */
  measure({ columns, rows, count }, afresh) {
    const family = getComputedStyle(this.board.root).fontFamily;
    if (afresh) {
      const own = columns.map(({ title }, i) => widthOf(family, title, rows.map(({ cells }) => cells[i])));
      this.widths = [0.8 + 0.5 * Math.max(3, String(count).length), 1.7, ...own];
    }
    const results = ["fitted", "residual"].map((title, i) => widthOf(family, title, rows.map(({ results }) => results[i] ?? "")));
    this.results = results.map((width, i) => Math.max(width, afresh ? 0 : this.results[i]));
    const [row, fit, ...cells] = this.widths.map((width) => `${width}em`);
    const lengths = { columns: `${row} ${fit} ${cells.map((least) => `minmax(${least}, var(--widest))`).join(" ")}`, fitted: `${this.results[0]}em`, residual: `${this.results[1]}em`, least: `${this.leastWidth(1, true)}em` };
    for (const [name, length] of Object.entries(lengths)) this.root.style.setProperty(`--${name}`, length);
  }

  listen() {
    const { body } = this;
    body.addEventListener("input", ({ target }) => {
      const input = /** @type {HTMLInputElement} */ (target);
      if (input.type === "checkbox") return this.commit({ type: "leave out", rows: [rowOf(input)] });
      input.dataset.typing = "";
      // The next line is made at once, for those who type faster than the server answers.
      const next = rowOf(input) + 1;
      if (!lineOf(input).nextElementSibling && this.shown?.next !== null) fill(body.appendChild(this.newLine(next)), blank(next));
    });
    body.addEventListener("focusout", ({ target }) => this.finishTyping(/** @type {HTMLInputElement} */ (target)));
    body.addEventListener("click", (event) => {
      const button = closest(event, "button");
      if (button && event.detail < 2) this.commit({ type: "delete", rows: [rowOf(button)] });
    });
    body.addEventListener("keydown", (event) => this.onKey(event));
    body.addEventListener("paste", (event) => {
      const input = /** @type {HTMLInputElement} */ (event.target);
      const text = event.clipboardData?.getData("text").replace(/\r?\n$/, "") ?? "";
      if (!/[\t\n]/.test(text)) return;
      event.preventDefault();
      delete input.dataset.typing;
      const names = inputs(lineOf(input)).map(({ name }) => name);
      this.commit({ type: "paste", row: rowOf(input), columns: names.slice(names.indexOf(input.name)), text });
    });
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const input = /** @type {HTMLInputElement} */ (event.target);
    const line = lineOf(input);
    const step = { Enter: line.nextElementSibling, ArrowDown: line.nextElementSibling, ArrowUp: line.previousElementSibling }[event.key];
    if (event.key === "Escape") {
      if ("typing" in input.dataset) input.value = input.dataset.saved ?? "";
      delete input.dataset.typing;
      this.root.focus();
    }
    if (step === undefined || input.type !== "text") return;
    event.preventDefault();
    this.finishTyping(input);
    // Enter starts a new row at its first cell, as a spreadsheet does after tabbing along one.
    const isFull = inputs(line).every(({ value, readOnly }) => value || readOnly);
    const place = inputs(line).findIndex((each) => (event.key === "Enter" && step?.matches(".blank") && isFull ? !each.readOnly : each === input));
    if (!step) return;
    inputs(step)[place].select();
    inputs(step)[place].scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** @param {HTMLInputElement} input */
  finishTyping(input) {
    if (!("typing" in input.dataset)) return;
    delete input.dataset.typing;
    input.dataset.saved = input.value;
    this.commit({ type: "type", cells: [{ row: rowOf(input), column: input.name, text: input.value }] });
  }

  /** A line belongs to one row for good, so that what is typed in it cannot land in another. @param {number} row */
  newLine(row) {
    const cells = (this.shown?.columns ?? []).map(({ name, title, editable }) =>
      element("td", {}, element("input", { type: "text", name, readOnly: !editable, tabIndex: editable ? 0 : -1, autocomplete: "off", ariaLabel: `${title}, row ${row + 1}` })));
    const line = element("tr", {},
      element("th", { scope: "row" }, String(row + 1)),
      element("td", {}, element("input", { type: "checkbox", tabIndex: -1, ariaLabel: `Fit row ${row + 1}` })),
      ...cells,
      element("td", { className: "result" }), element("td", { className: "result" }),
      element("td", {}, element("button", { type: "button", tabIndex: -1, ariaLabel: `Delete row ${row + 1}` }, "×")));
    line.dataset.row = String(row);
    return line;
  }

  /** @param {{cells: NonNullable<Frame["cells"]>, selected: Set<number>}} detail */
  follow({ cells, selected }) {
    for (const [row, name, text] of cells) {
      const line = this.body.querySelector(`[data-row="${row}"]`);
      Object.assign((line && inputs(line).find((input) => input.name === name)) ?? {}, { value: text });
      this.root.toggleAttribute("data-previewed", true);
    }
    if (!cells.length) for (const line of this.body.rows) line.classList.toggle("selected", selected.has(rowOf(line)));
  }

  /** @param {TableData} data */
  show(data) {
    if (this.shown && !this.board.isCurrent(data.version)) return;
    const { body, shown } = this;
    const focused = /** @type {HTMLInputElement | null} */ (body.querySelector("input[type=text]:focus"));
    const sameRows = data.aim.table === shown?.aim.table;
    const typing = sameRows && focused && "typing" in focused.dataset;
    // The row being typed into may be one that Python has not heard of yet; a blank one follows it.
    const last = Math.max(data.next ?? 0, typing ? rowOf(focused) + 1 : 0, sameRows && focused?.closest(".blank") ? rowOf(focused) : 0);
    this.shown = data;
    this.root.toggleAttribute("data-previewed", false);
    const rebuilt = !sameRows || JSON.stringify(shown.columns) !== JSON.stringify(data.columns);
    if (rebuilt || !focused) this.measure(data, rebuilt);
    if (rebuilt) {
      const titles = ["row", "fit", ...data.columns.map(({ title }) => title), "fitted", "residual", "delete"];
      this.head.replaceChildren(element("tr", {}, ...titles.map((title) => element("th", { scope: "col" }, element("span", {}, title)))));
      delete focused?.dataset.typing;
      body.replaceChildren();
    }
    const isOtherPage = !data.rows.some(({ row }) => shown?.rows.some((old) => old.row === row));
    if (!sameRows || (isOtherPage && !focused)) this.root.scrollTo(0, 0);
    const rows = [...data.rows];
    for (let row = data.next ?? Infinity; row <= last; row++) rows.push(blank(row));
    this.showRows(rows, new Set(data.edited.map(([row, name]) => `${row} ${name}`)));
    if (rebuilt && sameRows && focused) this.carryOn(focused, Boolean(typing));
  }

  /** @param {TableRow[]} rows @param {Set<string>} edited */
  showRows(rows, edited) {
    const { body } = this;
    const wanted = new Set(rows.map(({ row }) => row));
    for (const line of [...body.rows]) if (!wanted.has(rowOf(line))) line.remove();
    rows.forEach((row, i) => {
      const there = body.rows[i];
      fill(there && rowOf(there) === row.row ? there : body.insertBefore(this.newLine(row.row), there ?? null), row, edited);
    });
  }

  /** The columns have changed under the user's hand. @param {HTMLInputElement} old @param {boolean} typing */
  carryOn(old, typing) {
    const line = this.body.querySelector(`[data-row="${rowOf(old)}"]`);
    const input = line && inputs(line)[inputs(lineOf(old)).indexOf(old)];
    if (!input) return;
    if (typing) Object.assign(input, { value: old.value }).dataset.typing = "";
    input.focus();
    input.setSelectionRange(old.selectionStart, old.selectionEnd);
  }
}
