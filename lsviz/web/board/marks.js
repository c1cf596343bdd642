// Draws marks as SVG over and under a Plotly chart, which is several times quicker than asking Plotly to.

import { setAttributes, svgElement } from "./dom.js";

const FAR = 20_000; // Pixels. Browsers slow down on coordinates much further out.
const FAR_FILLED = 1500; // And much sooner where they fill a shape.

/** Between an axis's values and pixels from its panel's left or top edge. */
export class Scale {
  /** @param {PlotlyAxis} axis @param {boolean} upward */
  constructor(axis, upward) {
    const [low, high] = axis.range.map((end) => axis.r2l(end));
    this.axis = axis;
    this.offset = axis._offset;
    this.length = axis._length;
    this.start = upward ? high : low;
    this.rate = ((upward ? -1 : 1) * axis._length) / (high - low);
  }

  /** NaN where the value has no place. @param {number | null} value */
  pixel(value) {
    if (value === null) return NaN;
    const pixel = (this.axis.c2l(value) - this.start) * this.rate;
    return Math.round(Math.max(-FAR, Math.min(FAR, pixel)) * 1000) / 1000;
  }

  /** @param {number} pixel */
  value(pixel) {
    return this.axis.l2c(this.start + pixel / this.rate);
  }
}

const tenths = (/** @type {number} */ pixels) => Math.round(10 * pixels) / 10;

/** @param {Mark} mark @param {Scale} across @param {Scale} up @param {number} reach Half a whisker's cap. */
function path({ shape, x, y, x2 = x, y2 = y }, across, up, reach) {
  let d = "";
  let joined = false;
  for (let i = 0; i < x.length; i++) {
    const px = across.pixel(x[i]);
    let py = up.pixel(y[i]);
    if (shape === "area" && y[i] !== null && Number.isNaN(py)) py = FAR; // Below a log axis.
    if (shape === "area") py = Math.max(-FAR_FILLED, Math.min(up.length + FAR_FILLED, py));
    if (Number.isNaN(px + py)) {
      joined = false;
    } else if (shape === "dots") {
      d += `M${px} ${py}h0`;
    } else if (shape === "line" || shape === "area") {
      d += `${joined ? "L" : "M"}${px} ${py}`;
      joined = true;
    } else {
      const dx = tenths(across.pixel(x2[i]) - px);
      const dy = tenths(up.pixel(y2[i]) - py);
      if (Number.isNaN(dx + dy)) continue;
      d += `M${tenths(px)} ${tenths(py)}l${dx} ${dy}`;
      if (shape === "whiskers") {
        const cap = Math.abs(dx) > Math.abs(dy) ? `m0 ${-reach}v${2 * reach}` : `m${-reach} 0h${2 * reach}`;
        d += `${cap}M${px} ${py}${cap}`;
      }
      if (shape === "squares") d += `l${dy} ${-dx}l${-dx} ${-dy}z`;
    }
  }
  return d;
}

/** Makes a layer's children the given labels, which Python has placed. @param {Element} layer @param {Label[]} labels */
export function drawLabels(layer, labels) {
  labels.forEach(({ role, text, x, y, size }, i) => {
    const node = layer.children[i] ?? layer.appendChild(svgElement("text"));
    const words = /** @type {Text} */ (node.firstChild ?? node.appendChild(new Text()));
    if (words.data !== text) words.data = text;
    setAttributes(node, { "data-lsviz": role, x, y, dy: "0.33em", "font-size": size });
  });
  while (layer.children.length > labels.length) layer.lastElementChild?.remove();
}

/** What each node shows, since most marks outlast the frames of a slider. @type {WeakMap<Element, [Mark, string]>} */
const drawn = new WeakMap();

/**
 * Makes a layer's children the given marks, reusing its nodes.
 * @param {Element} layer @param {Mark[]} marks @param {Record<string, Style>} styles
 * @param {Scale} across @param {Scale} up @param {number} scale
 */
export function drawMarks(layer, marks, styles, across, up, scale) {
  setAttributes(layer, { x: across.offset, y: up.offset, width: across.length, height: up.length });
  const framing = [scale, ...[across, up].flatMap(({ start, rate, length }) => [start, rate, length])].join();
  marks.forEach((mark, i) => {
    const node = layer.children[i] ?? layer.appendChild(svgElement("path"));
    const [was, framed] = drawn.get(node) ?? [];
    if (was === mark && framed === framing) return;
    drawn.set(node, [mark, framing]);
    const style = styles[mark.role];
    const colour = mark.colour ?? style.colour;
    const width = (mark.width ?? style.width) * scale;
    setAttributes(node, {
      "data-lsviz": mark.role,
      "data-handle": mark.handle ?? "",
      d: path(mark, across, up, 5 * scale),
      stroke: colour,
      "stroke-width": width,
      "stroke-opacity": style.opacity,
      "stroke-dasharray": style.dash,
      "stroke-linecap": mark.shape === "dots" ? "round" : "butt",
      "shape-rendering": mark.shape === "sticks" && !mark.x2 ? "crispEdges" : "auto",
      fill: style.fill ? colour : "none",
      "fill-opacity": style.fill,
    });
  });
  while (layer.children.length > marks.length) layer.lastElementChild?.remove();
}
