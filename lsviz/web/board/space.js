// A 3D view. Plotly draws it at rest; Python says where it is seen from, and where its words and points are.

import { setAttributes, svgElement } from "./dom.js";
import { Scale } from "./marks.js";
import { Plot } from "./plot.js";

const DEGREES_IN_A_PIXEL = 0.4;
const STEEPEST = 89;

/** An axis whose values are pixels. @param {number} length */
function inPixels(length) {
  const same = (/** @type {number | string} */ value) => Number(value);
  return new Scale({ _offset: 0, _length: length, tickmode: "", range: [0, length], r2l: same, c2l: same, l2c: same }, false);
}

export class Space extends Plot {
  /** @param {string} name */
  constructor(name) {
    super(() => {});
    this.name = name;
    this.captions = this.root.appendChild(svgElement("svg"));
    this.captions.classList.add("lsviz-captions");
    this.root.classList.add("lsviz-space");
    /** As the hand has left it, which Python may not have heard yet. @type {Angle} */
    this.angle = { around: 0, above: 0 };
    this.turning = false; // The points' places on the screen are out of date.
    this.flattened = false;
    this.viewport = "";
    this.size = [0, 0];
  }

  /** @param {PlotInfo} info @param {BoardData} data */
  show(info, data) {
    const scene = data.frame.scenes[this.name];
    Object.assign(this, { angle: scene.angle, size: info.size, turning: false, flattened: false });
    super.show(info, data, false);
    this.showScene(scene);
  }

  /** @param {Scene} scene */
  showScene({ viewport, captions }) {
    const scene = this.div._fullLayout?.scene?._scene;
    if (scene?.glplot && this.viewport !== JSON.stringify(viewport)) {
      // Not by `relayout`, which would build every trace again for a change of size.
      scene.setViewport(viewport);
      this.viewport = JSON.stringify(viewport);
    }
    captions.forEach(({ role, text, x, y, size, turn }, i) => {
      const node = this.captions.children[i] ?? this.captions.appendChild(svgElement("text"));
      if (node.textContent !== text) node.textContent = text;
      setAttributes(node, { "data-lsviz": role, transform: `translate(${x} ${y}) rotate(${turn})`, dy: "0.33em", "font-size": size });
    });
    while (this.captions.children.length > captions.length) this.captions.lastElementChild?.remove();
  }

  /** @param {Frame} frame @returns {void} */
  showFrame(frame) {
    super.showFrame(frame);
    if (frame.scenes[this.name]) this.showScene(frame.scenes[this.name]);
    if (!frame.marks[this.name] || this.flattened) return;
    // Until the gesture ends, marks stand in for all but the points.
    Object.assign(this, { flattened: true, drawn: "changed" });
    const moving = this.div.data.flatMap(({ uid }, i) => (uid === "points3d" ? [] : [i]));
    if (moving.length) Plotly.restyle(this.div, { opacity: 0 }, moving);
  }

  /** Replaces the traces of a view that has no marks to stand in for them. @param {object[]} data */
  showTraces(data) {
    this.drawn = "changed";
    Plotly.react(this.div, { data, layout: this.div.layout });
  }

  /** Turns it as a hand would that moved so far. @param {Angle} from @param {number} dx @param {number} dy @returns {Command} */
  turn(from, dx, dy) {
    const around = from.around - dx * DEGREES_IN_A_PIXEL;
    const above = Math.max(-STEEPEST, Math.min(STEEPEST, from.above + dy * DEGREES_IN_A_PIXEL));
    const tenths = (/** @type {number} */ degrees) => Math.round(10 * degrees) / 10;
    this.angle = { around: tenths(around - 360 * Math.round(around / 360)), above: tenths(above) };
    this.turning = true;
    return { type: "turn", space: this.name, to: this.angle };
  }

  panels() {
    if (this.turning) return [];
    return this.infos.map((info, index) => ({ info, index, across: inPixels(this.size[0]), up: inPixels(this.size[1]) }));
  }

  /** Its x are those of the side views, and its y is its own. */
  ranges(factor = 1) {
    const lift = this.infos[0]?.lift;
    return lift ? { [this.infos[0].y.zoom]: [-1, 1].map((side) => heightAt(lift, (1 + side * factor) / 2)) } : {};
  }
}

/** The value at a share of the way from the floor to the top. @param {Lift} lift @param {number} share */
export function heightAt({ range: [low, high], log }, share) {
  return log ? low * (high / low) ** share : low + share * (high - low);
}
