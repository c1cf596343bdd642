// Until Python has started, the player shows the view that the file was made with, and pictures in its charts' places.

import { element, find } from "../board/dom.js";
import { fitHeadline, fitTables } from "../board/fitting.js";

/** @import {Player} from "../player/player.js" */

const FADE_MS = 250;

/** The picture whose size is nearest, stretched to the box. Its words and points keep their shapes. @param {HTMLElement} cover @param {SVGSVGElement[]} pictures */
function stretch(cover, pictures) {
  const scales = (/** @type {SVGSVGElement} */ { viewBox: { baseVal } }) => [cover.clientWidth / baseVal.width, cover.clientHeight / baseVal.height];
  const strain = (/** @type {SVGSVGElement} */ picture) => Math.hypot(...scales(picture).map(Math.log));
  const nearest = pictures.reduce((best, each) => (strain(each) < strain(best) ? each : best));
  const [across, down] = scales(nearest);
  if (!across || !down) return;
  const shown = /** @type {SVGSVGElement} */ (nearest.cloneNode(true));
  cover.replaceChildren(shown);
  if (pictures.length < 2) return; // A 3D view keeps its proportions.
  shown.setAttribute("preserveAspectRatio", "none");
  const size = Math.min(across, down, 1);
  for (const text of shown.querySelectorAll("text")) text.setAttribute("transform", `${text.getAttribute("transform")}scale(${size / across} ${size / down})`);
}

export class StandIn {
  /** @param {Player} player @param {PlayerData} view @param {HTMLElement} still */
  constructor(player, view, still) {
    const { board, root } = (this.player = player);
    root.dataset.lsviz = "starting";
    board.root.dataset.tool = "move";
    player.show(view);
    board.regions.show(view.frame.regions, true);
    board.toolbar.update(view);
    this.covers = board.placePlots(view).map((plot) => {
      const drawn = [...still.querySelectorAll("[data-chart]")].find((each) => each.getAttribute("data-chart") === plot.root.dataset.chart);
      const pictures = /** @type {SVGSVGElement[]} */ ([...(drawn?.querySelectorAll(":scope > * > svg") ?? [])]);
      return { cover: plot.root.appendChild(element("div", { className: "lsviz-cover" })), pictures };
    });
    this.waiting = /** @type {HTMLElement[]} */ ([...root.querySelectorAll(".lsviz-actions, .lsviz-scene > .lsviz-across, .lsviz-tabs, .lsviz-levers, .lsviz-toolbar > :not(.lsviz-hint), [data-region] button")]);
    for (const each of this.waiting) each.inert = true;
    // The board's own listeners are on each chart, and know of no chart yet.
    this.listening = new AbortController();
    const hold = (/** @type {Event} */ event) => event.stopPropagation();
    for (const type of ["pointerdown", "pointermove", "pointerup", "click", "dblclick", "keydown", "wheel"]) {
      find(board.root, ".lsviz-body").addEventListener(type, hold, { capture: true, signal: this.listening.signal });
    }
    this.status = element("span", { className: "lsviz-status", role: "status" }, "Starting…");
    board.toolbar.hint.before(this.status);
    this.observer = new ResizeObserver(() => requestAnimationFrame(() => this.fit()));
    this.observer.observe(root);
    this.fit();
  }

  /** @param {string} words */
  say(words) {
    this.status.textContent = words;
  }

  fit() {
    if (this.listening.signal.aborted) return;
    fitHeadline(this.player.board.root);
    fitTables(this.player.board.root, true);
    for (const { cover, pictures } of this.covers) stretch(cover, pictures);
  }

  /** Python has answered. If it could draw nothing, Undo must work all the same. */
  release() {
    for (const each of this.waiting) each.inert = false;
  }

  /** The charts have been drawn under the pictures. */
  leave() {
    this.listening.abort();
    this.observer.disconnect();
    this.status.remove();
    for (const { cover } of this.covers) {
      cover.style.pointerEvents = "none";
      cover.animate({ opacity: 0 }, FADE_MS).onfinish = () => cover.remove();
    }
  }
}
