// Where the table stands, so that whoever types in it sees the chart and the equation move.
//
// It rises from its tab into the room under the results, if its columns fit there, at worst without the fitted
// values. Where it is reached only by scrolling, the board shrinks to what the window has left above the tabs.
// Streamlit's elements keep their order.

import { closest, find } from "../board/dom.js";

/** @import {Board} from "../board/board.js" */
/** @import {Table} from "../board/table.js" */

// In rem.
const LEAST_RESULTS = 13; // Those of a line, so that a blank table stays put when its first fit comes.
const GAP = 1.5; // A sentence may gain a line in a drag.
const SLACK = 3; // The table does not rise by less.
const LEAST_TABLE = 10.5;
const [USUAL_TYPE, SMALL_TYPE] = [0.92, 0.87]; // As in the style sheet.
const EDGES = 0.2;
const LEAST_BOARD = 12;
const BOARD_SHARE = 0.55; // Of the window, or of what a phone's keyboard leaves.
const SCROLL_ENDS_MS = 150;

/** @param {Element} part */
const box = (part) => part.getBoundingClientRect();
/** @param {number} count */
const rem = (count) => count * parseFloat(getComputedStyle(document.documentElement).fontSize);

/** A length that the style sheet reads, and an attribute that says so. @param {HTMLElement} part @param {string} name @param {number | null} pixels */
function mark(part, name, pixels) {
  part.toggleAttribute(`data-${name}`, pixels !== null);
  part.style.setProperty(`--${name}`, pixels === null ? null : `${pixels}px`);
}

export class TablePlace {
  /** @param {Board} board @param {Table} table */
  constructor(board, table) {
    this.board = board;
    this.table = table;
    this.aside = find(board.root, ".lsviz-aside");
    /** How far down the results' column the table starts, if it is there. @type {number | null} */
    this.depth = null;
    /** The board as it was when typing began. @type {{width: number, height: number, table: unknown} | null} */
    this.frame = null;
    this.isPressed = false;
    this.movedOn = false; // The user has scrolled the page, or pressed something away from the board and the table.
    this.needsRoom = false; // The user has entered a cell or typed in it, or a keyboard has opened.
    let timer = 0;
    const soon = (delay = 0) => {
      clearTimeout(timer);
      timer = setTimeout(() => this.arrange(), delay);
    };
    const observer = new ResizeObserver(() => soon());
    for (const part of [board.root, table.root, ...this.aside.children]) observer.observe(part);
    board.addEventListener("settled", () => soon());
    const makeRoom = () => {
      this.needsRoom = true;
      soon();
    };
    table.root.addEventListener("focusin", () => this.freeze());
    table.root.addEventListener("focusout", () => soon());
    for (const type of ["focusin", "input"]) table.root.addEventListener(type, makeRoom);
    visualViewport?.addEventListener("resize", makeRoom);
    visualViewport?.addEventListener("scroll", () => soon(SCROLL_ENDS_MS));
    // Before the pointer has let go and clicked, nothing may move from under it.
    for (const type of ["pointerdown", "pointerup", "pointercancel"]) {
      addEventListener(type, (event) => {
        this.isPressed = type === "pointerdown" && !(/** @type {PointerEvent} */ (event).button);
        if (this.isPressed) this.movedOn = !closest(event, ".lsviz-board, .st-key-rows");
        else soon();
      }, true);
    }
    addEventListener("scroll", ({ target }) => {
      if (!this.frame || !(/** @type {Node} */ (target).contains(board.root))) return;
      this.movedOn = true;
      soon(SCROLL_ENDS_MS);
    }, true);
  }

  arrange() {
    const { board, table, frame, movedOn, needsRoom } = this;
    if (this.isPressed || board.editor.busy) return;
    this.movedOn = this.needsRoom = false;
    // Whoever scrolls the table out of the window is on the way to the results.
    if (movedOn && !needsRoom && this.room() < 0) /** @type {HTMLElement | null} */ (table.body.querySelector(":focus"))?.blur();
    const place = /** @type {HTMLElement | null} */ (document.querySelector(".st-key-rows:has(.lsviz-table)"));
    const typing = table.body.contains(document.activeElement);
    // Not as soon as the table is left: that may be to take hold of a point.
    const stays = typing || (board.root.hasAttribute("data-shrunk") && !movedOn);
    if (!place || !stays || frame?.width !== box(board.root).width || frame.table !== table.shown?.aim.table) this.release();
    if (place && !this.frame) this.rise(place);
    if (typing) this.holdBoard(needsRoom);
  }

  /** @param {HTMLElement} place The table and its page numbers. */
  rise(place) {
    const { aside, table, board } = this;
    const column = box(aside);
    const fits = (/** @type {boolean} */ withFitted, type = SMALL_TYPE) => table.leastWidth(rem(type), withFitted) <= column.width - rem(EDGES);
    if (column.left === box(board.root).left || !fits(false)) this.depth = null;
    else {
      const end = Math.max(...[...aside.children].flatMap((part) => [part, ...part.children]).map((part) => box(part).bottom));
      const needed = Math.max(end - column.top + aside.scrollTop, rem(LEAST_RESULTS));
      const depth = Math.min(needed, column.height) + rem(GAP);
      if (this.depth === null || depth > this.depth + rem(GAP) || depth < this.depth - rem(SLACK)) this.depth = depth;
    }
    const rise = this.depth === null ? null : box(/** @type {Element} */ (place.parentElement)).top - column.top - this.depth;
    mark(/** @type {HTMLElement} */ (place.closest(".stTabs")), "risen", rise === null ? null : column.width);
    mark(place, "rise", rise);
    place.toggleAttribute("data-tight", fits(false) && !fits(true, rise === null ? USUAL_TYPE : SMALL_TYPE));
  }

  /** Keeps the board's height on the page, and both it and a few rows within the window. @param {boolean} mayScroll */
  holdBoard(mayScroll) {
    const { board: { root }, table, aside } = this;
    const holder = /** @type {HTMLElement} */ (root.parentElement);
    const { offsetTop: top, height } = /** @type {VisualViewport} */ (visualViewport);
    holder.style.height = `${this.freeze().height}px`;
    const boardLacks = Math.min(BOARD_SHARE * height - (box(holder).bottom - top), top - box(holder).top);
    const tableLacks = rem(LEAST_TABLE) - this.room();
    if (mayScroll) find(document, '[data-testid="stMain"]').scrollTop += Math.max(tableLacks, Math.min(-boardLacks, 0));
    mark(table.root, "cramped", Math.max(this.room(), rem(LEAST_TABLE)));
    if (mayScroll) document.activeElement?.scrollIntoView({ block: "nearest" });
    const isCut = box(holder).top < top - 1;
    mark(root, "shrunk", isCut ? top : null);
    mark(root, "held", isCut ? Math.max(Math.round(box(holder).bottom - top), rem(LEAST_BOARD)) : this.freeze().height);
    mark(aside, "above-table", this.depth === null ? null : box(table.root).top - box(aside).top - rem(0.3));
  }

  /** From the top of the table to the foot of the window. */
  room() {
    const { offsetTop, height } = /** @type {VisualViewport} */ (visualViewport);
    return offsetTop + height - box(this.table.root).top - rem(0.5);
  }

  freeze() {
    const { width, height } = box(find(document, ".st-key-board"));
    return (this.frame ??= { width, height, table: this.table.shown?.aim.table });
  }

  release() {
    const { root } = this.board;
    this.frame = null;
    root.parentElement?.style.removeProperty("height");
    for (const name of ["shrunk", "held"]) mark(root, name, null);
    mark(this.aside, "above-table", null);
    mark(this.table.root, "cramped", null);
  }
}
