// The board: puts Python's picture on the page, and keeps it up with the user's hand.

import { closest, element, find } from "./dom.js";
import { Editor } from "./editor.js";
import { fitHeadline, fitTables, holdHeadline } from "./fitting.js";
import { KEYS, listenToKeys, listenToTurningKeys } from "./keyboard.js";
import { Line, MOST_CHARACTERS } from "./line.js";
import { Messages } from "./messages.js";
import { Plot } from "./plot.js";
import { listenToPointer } from "./pointer.js";
import { Progress } from "./progress.js";
import { LAYOUT, Regions } from "./regions.js";
import { Space } from "./space.js";
import { Toolbar } from "./toolbar.js";

// The share of a drag's time that the landscape in 3D may take, so that it never holds up the rest.
const SPACE_SHARE = 0.05;
// Writing and laying out over a dozen coefficients would hold up the curve, so they sit out some frames.
const LONG_TEXT = 12; // Rows.
const LONG_TEXT_MS = 200;

/** Its events: "commit"; "view", once it has caught up; "progress"; "settled"; and "rows", in every frame. */
export class Board extends EventTarget {
  /** plotly.js must be loaded before the first reply. @param {HTMLElement} root @param {Transport} transport */
  constructor(root, transport) {
    super();
    this.root = Object.assign(root, { className: "lsviz-board", innerHTML: LAYOUT, ariaBusy: "true" });
    this.line = new Line(transport);
    transport.onmessage = (reply) => this.receive(reply);
    this.regions = new Regions(root);
    this.messages = new Messages(find(root, ".lsviz-message"), this.line.count);
    const cancel = element("button", { type: "button", onclick: () => this.commit({ type: "cancel" }) }, "Cancel");
    this.search = new Progress("lsviz-searching", cancel);
    root.append(this.search.root);
    /** @type {Map<string, Plot>} */
    this.plots = new Map();
    /** The newest from Python. @type {BoardData | null} */
    this.data = null;
    /** The last that was drawn. @type {BoardData | null} */
    this.shown = null;
    this.version = -1;
    this.redrawing = false;
    /** @type {Frame | null} */
    this.live = null;
    this.spacesDue = 0;
    this.textDue = 0;
    this.catchUp = 0;
    this.noted = false; // The notes are in, which are the last of a view.
    this.resizing = false; // Python has been asked to lay the charts out for the sizes that they now have.
    /** The texts whose sizes are watched, besides the charts'. @type {Set<Element>} */
    this.observed = new Set();
    // Not at once, since fitting the text changes sizes that have just been reported.
    this.observer = new ResizeObserver(() => {
      if (this.data && this.isAtRest() && !this.fits(this.data)) this.showBusy({ resizing: true });
      requestAnimationFrame(() => this.refit());
    });
    this.editor = new Editor(this);
    this.toolbar = new Toolbar(this);
    find(this.root, ".lsviz-toolbar").prepend(...this.toolbar.parts);
    this.listen();
  }

  listen() {
    this.root.addEventListener("click", (event) => {
      const action = closest(event, "[data-action]")?.dataset.action;
      if (action && event.detail < 2) this.commit(JSON.parse(action)); // The next button may be in its place.
    });
    for (const type of ["pointerover", "mouseleave", "focusin"]) {
      this.root.addEventListener(type, (event) => {
        const rows = closest(event, "[data-rows]")?.dataset.rows;
        if (!rows && !this.editor.pointedAt.size) return;
        this.editor.pointedAt = new Set(rows?.split(",").map(Number) ?? []);
        this.redrawSoon();
      });
    }
    this.root.addEventListener("keydown", (event) => this.undoOnKey(event));
  }

  /** @param {KeyboardEvent} event */
  undoOnKey(event) {
    const key = event.key?.toLowerCase();
    const typing = closest(event, "textarea, input:not([type=checkbox], [type=range], .lsviz-table :not([data-typing]))");
    if (event.defaultPrevented || !(event.ctrlKey || event.metaKey) || typing || this.editor.busy || !["z", "y"].includes(key)) return;
    event.preventDefault();
    this.commit({ type: key === "y" || event.shiftKey ? "redo" : "undo" });
  }

  /** The one way in which anything is changed. @param {Command} command @param {{aim?: Aim, box?: string}} from */
  commit(command, { aim = this.shown?.aim, box } = {}) {
    if (String(command.text ?? command.value).length > MOST_CHARACTERS) {
      return this.messages.say("That is over 10 MB of text. Save it as a file, and open that.");
    }
    this.line.commit({ command, aim, box });
    this.showBusy({ noted: false });
    this.dispatchEvent(new Event("commit"));
  }

  /** @param {{noted?: boolean, resizing?: boolean}} change */
  showBusy(change) {
    Object.assign(this, change);
    this.root.ariaBusy = String(this.resizing || !this.noted);
  }

  /** Whether that version reflects everything that the user has done. */
  isCurrent(version = this.version) {
    return version >= this.line.count;
  }

  async whenCurrent() {
    if (!this.isCurrent()) await new Promise((go) => this.addEventListener("view", go, { once: true }));
  }

  /** @param {Reply} reply */
  receive(reply) {
    if (reply.type === "frame") {
      if (this.line.answered(reply.number) && reply.frame) this.showLive(reply.frame);
    } else if (reply.type === "progress") {
      this.search.show(reply.words, reply.share);
      this.dispatchEvent(new Event("progress"));
    } else if (reply.type === "notes") {
      if (!this.isCurrent(reply.version)) return;
      this.regions.show({ notes: reply.html }, false);
      this.showBusy({ noted: true });
    } else if (reply.type === "drawing") {
      this.line.answered(reply.number);
      if (reply.version !== this.data?.version) return;
      Object.assign(this.data, { plots: reply.plots, frame: reply.frame });
      this.settle();
    } else {
      this.version = reply.version;
      if (reply.type === "view") this.data = reply;
      this.search.show("");
      this.messages.follow(reply.message);
      this.settle();
      if (this.isCurrent()) this.dispatchEvent(new Event("view"));
    }
  }

  isAtRest() {
    return !this.editor.busy && this.isCurrent();
  }

  /** Draws Python's newest picture, unless the user has already done more than it shows. */
  settle() {
    const { data, editor } = this;
    if (!data || !this.isAtRest()) return;
    // The text comes first, and every chart takes its place before any is drawn, since those set the sizes.
    this.regions.show({ ...data.frame.regions, notes: this.regions.shown.notes }, true);
    const plots = this.placePlots(data);
    this.line.forget();
    clearTimeout(this.catchUp);
    this.live = null;
    if (!this.layOut(data)) return;
    if (data.aim.table !== this.shown?.aim.table) {
      editor.tool = data.blank ? "add" : "move";
      editor.selected.clear();
    }
    if (data.peaks && !data.blank && (!this.shown?.peaks || data.aim.table !== this.shown.aim.table)) editor.tool = "peaks";
    else if (!data.peaks && editor.tool === "peaks") editor.tool = "move";
    if (!data.frame.marks.main?.[0]?.some(({ handle }) => handle === editor.chosenHandle)) editor.chosenHandle = undefined;
    const hasHandles = (/** @type {BoardData | null} */ of) => Object.values(of?.frame.marks ?? {}).flat(2).some(({ handle }) => handle);
    // A near miss on a handle must not add a point.
    if (editor.tool === "add" && hasHandles(data) && !hasHandles(this.shown)) editor.tool = "move";
    const rows = data.plots.flatMap(({ panels: [first] }) => (!first?.lift && first?.points?.rows) || []);
    if (editor.selectsNewPoint) editor.selected = new Set(rows.slice(-1));
    else if (editor.selected.size) editor.selected = new Set(rows.filter((row) => editor.selected.has(row)));
    editor.selectsNewPoint = false;
    editor.dropped = [];
    if (data !== this.shown) editor.pointedAt.clear(); // Their note may have gone.
    this.root.dataset.tool = editor.tool;
    this.toolbar.update(data);
    plots.forEach((plot, i) => {
      const info = data.plots[i];
      Object.assign(plot, { marks: data.frame.marks[info.name] ?? [], labels: data.frame.labels[info.name] ?? [] });
      plot.show(info, data, editor.tool === "zoom");
    });
    this.redraw();
    if (data !== this.shown) this.regions.speak(this.regions.summary());
    this.shown = data;
    this.dispatchEvent(new Event("settled"));
  }

  /** Each chart's width and height. Before the first view, those of the place where the usual one will be. @returns {Sizes} */
  sizes() {
    const boxes = this.plots.size ? [...this.plots] : [/** @type {const} */ (["main", { root: find(this.root, ".lsviz-hero") }])];
    return Object.fromEntries(boxes.map(([name, { root }]) => [name, [root.clientWidth, root.clientHeight]]));
  }

  /** Whether Python has laid the charts out for the sizes that they have. @param {BoardData} data */
  fits(data) {
    const sizes = this.sizes();
    return data.plots.every(({ name, size }) => !size || !sizes[name]?.[0] || String(size) === String(sizes[name]));
  }

  /** Fits the text, and says whether the charts fit what it leaves. If not, Python is asked. @param {BoardData} data */
  layOut(data) {
    fitHeadline(this.root);
    fitTables(this.root, true);
    const texts = new Set(this.root.querySelectorAll(".lsviz-headline, .lsviz-headline > * > *, .lsviz-aside table"));
    for (const old of this.observed) if (!texts.has(old)) this.observer.unobserve(old);
    for (const text of texts) if (!this.observed.has(text)) this.observer.observe(text);
    this.observed = texts;
    this.showBusy({ resizing: !this.fits(data) });
    if (this.resizing) this.line.ask({ sizes: this.sizes() });
    return !this.resizing;
  }

  /** After the window has changed the size of something, or a drag's numbers have. */
  refit() {
    if (this.data && this.isAtRest()) {
      if (this.layOut(this.data) && this.data !== this.shown) this.settle();
    } else {
      holdHeadline(this.root);
      fitTables(this.root, false);
    }
  }

  /** @param {BoardData} data */
  placePlots(data) {
    for (const [name, plot] of this.plots) {
      if (data.plots.some((info) => info.name === name)) continue;
      this.observer.unobserve(plot.root);
      plot.remove();
      this.plots.delete(name);
    }
    return data.plots.map((info, i) => {
      const plot = this.plots.get(info.name) ?? this.newPlot(info.name, info.name in data.frame.scenes);
      const place = find(this.root, i ? ".lsviz-others" : ".lsviz-hero");
      if (plot.root.parentElement !== place) place.append(plot.root);
      plot.root.dataset.chart = info.name;
      if (!i) place.parentElement?.style.setProperty("--rows", String(info.rows ?? 0));
      return plot;
    });
  }

  /** @param {string} name @param {boolean} in3d */
  newPlot(name, in3d) {
    const plot = in3d ? new Space(name) : new Plot(() => this.zoom(1));
    plot.ownMarks = (panel) => this.editor.marks(panel, plot.marks[panel.index] ?? []);
    Object.assign(plot.root, { role: "application", tabIndex: 0, ariaLabel: in3d ? "3D view" : name === "main" ? "Chart" : name });
    plot.root.setAttribute("aria-description", in3d ? "The arrow keys turn it" : KEYS);
    listenToPointer(plot, this.editor);
    if (plot instanceof Space) listenToTurningKeys(plot, this.editor);
    else listenToKeys(plot, this.editor);
    this.observer.observe(plot.root);
    this.plots.set(name, plot);
    return plot;
  }

  /** @param {number} factor */
  zoom(factor) {
    this.commit({ type: "zoom", ranges: Object.assign({}, ...[...this.plots.values()].map((plot) => plot.ranges(factor))) });
  }

  /** @param {{action?: Command, turn?: Command, hover?: number}} request */
  preview(request) {
    if (this.resizing && "hover" in request) return; // It could overtake the sizes, and no view would follow it.
    const hasSpace = Boolean(request.action) && [...this.plots.values()].some((plot) => !plot.infos.length);
    const hasLongText = Boolean(this.editor.held) && find(this.root, '[data-region="coefficients"]').querySelectorAll("tbody tr").length > LONG_TEXT;
    const now = performance.now();
    this.line.ask({ ...request, spaces: hasSpace && now > this.spacesDue, text: !hasLongText || now > this.textDue });
    clearTimeout(this.catchUp);
    // When the hand rests, whatever sat out the last frame catches up.
    if (hasSpace || hasLongText) this.catchUp = setTimeout(() => this.editor.held && this.line.ask({ ...request, spaces: hasSpace }), 120);
  }

  /** @param {Frame} frame */
  showLive(frame) {
    if (frame.regions.coefficients) this.textDue = performance.now() + LONG_TEXT_MS;
    const { live } = this;
    this.live = { ...frame, spaces: { ...live?.spaces, ...frame.spaces }, regions: { ...live?.regions, ...frame.regions } };
    this.redrawSoon();
  }

  redrawSoon() {
    if (this.redrawing) return;
    this.redrawing = true;
    requestAnimationFrame(() => {
      this.redrawing = false;
      this.redraw();
    });
  }

  redraw() {
    const { live } = this;
    this.live = null;
    for (const [name, plot] of this.plots) {
      if (!plot.drawn) continue; // It has its place, and waits to be laid out for it.
      if (live) plot.showFrame(live);
      if (plot instanceof Space && live?.spaces?.[name]) {
        const began = performance.now();
        plot.showTraces(live.spaces[name]);
        this.spacesDue = Infinity;
        requestAnimationFrame(() => requestAnimationFrame(() => (this.spacesDue = began + (performance.now() - began) / SPACE_SHARE)));
      }
      plot.draw();
    }
    if (live) this.regions.show(live.regions, false);
    if (this.data) this.toolbar.update(this.data);
    this.dispatchEvent(new CustomEvent("rows", { detail: { cells: live?.cells ?? [], readout: live?.readout, selected: this.editor.selected } }));
  }
}
