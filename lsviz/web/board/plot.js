// One chart of the board: Plotly's axes and points, between two SVG layers of live marks.

import { element, setAttributes, svgElement } from "./dom.js";
import { Scale, drawLabels, drawMarks } from "./marks.js";
import { dressed, isDark } from "./plotly.js";

/** @typedef {{info: PanelInfo, index: number, across: Scale, up: Scale}} Panel */

/** Marks that the browser makes for itself. @type {Record<string, Style>} */
const OWN_STYLES = {
  selected: { colour: "#858b96", width: 22, dash: "", opacity: 0.45, fill: 0, front: false },
  box: { colour: "#858b96", width: 1, dash: "4,3", opacity: 1, fill: 0.12, front: true },
  vacated: { colour: "var(--st-background-color)", width: 15, dash: "", opacity: 0.8, fill: 0, front: true },
};

export class Plot {
  /** @param {(plot: Plot) => void} onZoom */
  constructor(onZoom) {
    this.under = svgElement("svg");
    this.over = svgElement("svg");
    this.words = svgElement("svg");
    this.div = /** @type {PlotlyDiv} */ (element("div", { className: "lsviz-plotly" }));
    this.root = element("div", { className: "lsviz-plot" }, this.under, this.div, this.over, this.words);
    this.onZoom = onZoom;
    this.displaced = false; // Its points have been moved from where Plotly put them.
    this.drawn = "";
    this.scale = 1;
    /** @type {PanelInfo[]} */
    this.infos = [];
    /** @type {Record<string, Style>} */
    this.styles = {};
    /** Python's marks, by panel. @type {Mark[][]} */
    this.marks = [];
    /** @type {Label[]} */
    this.labels = [];
    /** The selection and the point in hand. @type {(panel: Panel) => Mark[]} */
    this.ownMarks = () => [];
  }

  /** @param {PlotInfo} info @param {BoardData} data @param {boolean} zooming */
  show({ figure, panels }, { look, styles }, zooming) {
    if (this.displaced) this.movePoints(this.infos.map(({ points }) => points));
    this.displaced = false;
    this.infos = panels;
    this.styles = { ...styles, ...OWN_STYLES };
    this.scale = look.scale;
    const dark = isDark(this.root);
    const wanted = `${dark} ${zooming} ${look.scale} ${figure}`;
    if (wanted === this.drawn) return;
    const first = !this.drawn;
    this.drawn = wanted;
    const full = dressed(JSON.parse(figure), look, dark);
    const flat = !("scene" in full.layout);
    Object.assign(full.config, { scrollZoom: zooming, doubleClick: false });
    if (flat) Object.assign(full.layout, { dragmode: zooming && "pan" });
    if (flat && !first) Plotly.Fx.unhover(this.div); // A finger never moves off a point, so its old label would stay.
    Plotly.react(this.div, full).then(() => this.draw());
    if (first && flat) {
      this.div.on("plotly_afterplot", () => this.draw());
      this.div.on("plotly_relayouting", () => {
        // Python's ticks were for the range as it was. Plotly chooses them until the hand lets go.
        for (const { info, across, up } of this.panels()) for (const { axis } of info.x.named ? [up] : [across, up]) axis.tickmode = "auto";
        this.draw();
      });
      this.div.on("plotly_relayout", (change) => {
        this.draw();
        if (Object.keys(change).some((key) => key.includes(".range"))) this.onZoom(this);
      });
    }
  }

  /** @param {Frame} frame */
  showFrame({ marks, labels, places, replacing }) {
    const name = String(this.root.dataset.chart);
    const kept = (/** @type {number} */ panel) => (replacing && this.marks[panel]?.filter(({ role }) => !replacing.includes(role))) ?? [];
    this.marks = marks[name]?.map((own, panel) => [...kept(panel), ...own]) ?? this.marks;
    this.labels = labels[name] ?? this.labels;
    if (places[name]?.some(Boolean)) this.movePoints(places[name]);
  }

  /** Moves Plotly's own markers, which keeps their shapes and takes no redraw. @param {(Places | null)[]} byPanel */
  movePoints(byPanel) {
    this.displaced = true;
    for (const { info, index, across, up } of this.panels()) {
      const places = byPanel[index];
      if (!places || !info.points || !info.adjusted) continue;
      const found = new Map(places.rows.map((row, i) => [row, i]));
      this.div.querySelectorAll(`.tracepoints${info.x.name.slice("xaxis".length)} .point`).forEach((node) => {
        const i = found.get(Number(info.points?.rows[/** @type {any} */ (node).__data__.i])) ?? -1;
        const [x, y] = [across.pixel(places.x[i] ?? null), up.pixel(places.y[i] ?? null)];
        if (!Number.isNaN(x + y)) setAttributes(node, { transform: `translate(${x},${y})` });
      });
    }
  }

  /** @returns {Panel[]} */
  panels() {
    const layout = this.div._fullLayout;
    if (!layout || this.infos.some(({ x, y }) => !layout[x.name]?._length || !layout[y.name])) return [];
    return this.infos.map((info, index) => ({
      info,
      index,
      across: new Scale(layout[info.x.name], false),
      up: new Scale(layout[info.y.name], true),
    }));
  }

  draw() {
    const panels = this.panels();
    drawLabels(this.words, this.labels);
    for (const svg of [this.under, this.over]) {
      while (svg.children.length > panels.length) svg.lastElementChild?.remove();
      for (const panel of panels) {
        const marks = [...(this.marks[panel.index] ?? []), ...this.ownMarks(panel)];
        const here = marks.filter((mark) => this.styles[mark.role].front === (svg === this.over));
        here.sort((a, b) => Number(b.role === "vacated") - Number(a.role === "vacated"));
        const layer = svg.children[panel.index] ?? svg.appendChild(svgElement("svg"));
        drawMarks(layer, here, this.styles, panel.across, panel.up, this.scale);
      }
    }
  }

  /** The visible range of every axis, by its key, widened by `factor`. */
  ranges(factor = 1) {
    /** @type {Record<string, number[]>} */
    const ranges = {};
    for (const { info, across, up } of this.panels()) {
      for (const [axis, scale] of /** @type {const} */ ([[info.x, across], [info.y, up]])) {
        const ends = [-1, 1].map((side) => scale.value((scale.length * (1 + side * factor)) / 2));
        ranges[axis.zoom] = ends.sort((a, b) => a - b);
      }
    }
    return ranges;
  }

  remove() {
    Plotly.purge(this.div);
    this.root.remove();
  }
}
