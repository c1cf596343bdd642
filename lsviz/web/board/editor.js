// The state of the user's hand: the tool, the selection, and the point being moved.

import { peakAt } from "./picking.js";

/** @import {Board} from "./board.js" */
/** @import {Panel} from "./plot.js" */
/** @import {Thing} from "./picking.js" */

/** @typedef {{thing: Thing, to: Spot}} Placed */

export class Editor {
  /** @param {Board} board */
  constructor(board) {
    this.board = board;
    this.tool = "move";
    this.busy = false;
    this.selectsNewPoint = false;
    /** @type {Set<number>} */
    this.selected = new Set();
    /** @type {string | undefined} */
    this.chosenHandle = undefined;
    /** Rows that a note is about. @type {Set<number>} */
    this.pointedAt = new Set();
    /** @type {number | undefined} */
    this.hovered = undefined;
    /** @type {{panel: Panel, from: Spot, to: Spot} | null} */
    this.box = null;
    /** @type {Placed | null} */
    this.held = null;
    /** Dropped, and not yet in Python's picture. @type {Placed[]} */
    this.dropped = [];
  }

  inHand() {
    return this.held !== null || (this.busy && this.box !== null);
  }

  /** @param {number[]} rows @param {string} [handle] */
  select(rows, handle) {
    this.selected = new Set(rows);
    this.chosenHandle = handle;
    this.board.redrawSoon();
  }

  /** @param {number} row @param {boolean} keepOthers */
  toggle(row, keepOthers) {
    const others = keepOthers ? [...this.selected].filter((other) => other !== row) : [];
    this.select(this.selected.has(row) && (keepOthers || this.selected.size === 1) ? others : [...others, row]);
  }

  /** @param {"leave out" | "delete"} type */
  commitSelection(type) {
    if (this.selected.size) this.board.commit({ type, rows: [...this.selected] });
    if (type === "delete") this.select([]);
  }

  /** With no `was` it adds a peak, and with no `to` it removes one. @param {{was?: number, to?: number}} places */
  placePeak(places) {
    this.select([]);
    this.board.commit({ type: "place peak", seen: this.board.shown?.peaks, ...places });
  }

  /** Whether one was chosen. */
  removePeak() {
    const was = peakAt(this.chosenHandle);
    if (was !== undefined) this.placePeak({ was });
    return was !== undefined;
  }

  /** @param {number | undefined} row */
  hover(row) {
    if (row === this.hovered || !this.board.isCurrent()) return;
    this.hovered = row;
    if (row === undefined) this.board.settle();
    else this.board.preview({ hover: row });
  }

  /** @param {Thing} thing @param {Spot} to @param {Command} action */
  hold(thing, to, action) {
    this.held = { thing, to };
    if (peakAt(thing.handle) === undefined) this.board.preview({ action }); // A peak's fit is a search.
    this.board.redrawSoon();
  }

  /** @param {Thing} thing @param {Spot} to @param {Command} command */
  drop(thing, to, command) {
    const { info: { points }, across, up } = thing.panel;
    if (points && thing.row !== undefined) {
      // The point can be picked up again at once, before Python has answered.
      const i = points.rows.indexOf(thing.row);
      [points.x[i], points.y[i]] = [across.value(to.x), up.value(to.y)];
    }
    this.dropped.push({ thing, to });
    this.held = null;
    this.hovered = thing.row;
    const was = peakAt(thing.handle);
    if (was === undefined) this.board.commit(command);
    else this.placePeak({ was, to: across.value(to.x) });
    this.board.redrawSoon();
  }

  letGo() {
    this.held = null;
    this.board.settle();
  }

  /** @param {Panel} panel @param {Mark[]} drawn Python's marks in this panel. @returns {Mark[]} */
  marks({ info, across, up }, drawn) {
    /** @param {string} role @param {Spot[]} spots @param {Mark["shape"]} shape @returns {Mark} */
    const mark = (role, spots, shape = "dots") => ({
      role, shape, x: spots.map(({ x }) => across.value(x)), y: spots.map(({ y }) => up.value(y)),
    });
    const isHere = (/** @type {Panel} */ { info: { x, y } }) => x.key === info.x.key && y.key === info.y.key;
    const marks = drawn.filter(({ handle }) => handle && handle === this.chosenHandle)
      .map(({ x, y }) => /** @type {Mark} */ ({ role: "selected", shape: "dots", x, y, width: 30 }));
    const { points } = info;
    if (points && this.selected.size + this.pointedAt.size) {
      const lit = (/** @type {number} */ _, /** @type {number} */ i) =>
        this.selected.has(points.rows[i]) || this.pointedAt.has(points.rows[i]);
      marks.push({ role: "selected", shape: "dots", x: points.x.filter(lit), y: points.y.filter(lit) });
    }
    const placed = [...this.dropped, ...(this.held ? [this.held] : [])].filter(({ thing }) => !thing.handle && isHere(thing.panel));
    const latest = placed.filter(({ thing: { row } }, i) => row === undefined || !placed.slice(i + 1).some((p) => p.thing.row === row));
    if (info.lift && points) {
      // Whichever chart it was taken from, the point has left its place here.
      const taken = [...this.dropped, ...(this.held ? [this.held] : [])].filter(({ thing }) => !isHere(thing.panel));
      const left = taken.map(({ thing }) => points.rows.indexOf(Number(thing.row))).filter((i) => i >= 0);
      marks.push(mark("vacated", left.map((i) => ({ x: points.x[i], y: points.y[i] }))));
      const under = this.busy || this.dropped.length ? -1 : points.rows.indexOf(Number(this.hovered));
      if (under >= 0) marks.push(mark("held", [{ x: points.x[under], y: points.y[under] }])); // It can be lifted.
    }
    if (info.adjusted && drawn.some(({ role }) => role === "held")) {
      // The point itself has moved. Pulled sideways it keeps its value, and so may rise or sink by itself.
      marks.push(mark("held", latest.filter(({ thing, to }) => thing.row === undefined || to.y !== thing.at.y).map(({ to }) => to)));
    } else if (placed.length) {
      marks.push(mark("vacated", placed.filter(({ thing }) => thing.row !== undefined).map(({ thing }) => thing.at)));
      marks.push(mark("held", latest.map(({ to }) => to)));
    }
    for (const { thing, to } of [...this.dropped, ...(this.held ? [this.held] : [])]) {
      if (!thing.handle?.startsWith("peak") || !isHere(thing.panel)) continue;
      // Until Python has fitted it, a peak's outline goes with the hand. It is the mark before its handle.
      const outline = drawn[drawn.findIndex(({ handle }) => handle === thing.handle) - 1];
      if (outline) marks.push({ ...outline, role: "guess", x: outline.x.map((x) => across.value(across.pixel(x) + to.x - thing.at.x)) });
      marks.push(mark("owner", [{ x: to.x, y: thing.at.y }]));
    }
    if (this.box && isHere(this.box.panel)) {
      const { from, to } = this.box;
      marks.push(mark("box", [from, { x: to.x, y: from.y }, to, { x: from.x, y: to.y }, from], "area"));
    }
    return marks;
  }
}
