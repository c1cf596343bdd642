// Brings into view what a control has just added: its results beside the chart, its settings under it, and Predict's answer.

import { closest, find } from "../board/dom.js";

/** @import {App} from "./app.js" */

const MARGIN = 8; // Pixels.
const HIGHEST_TABS = 0.5; // Of the window, so that the chart stays in sight.
const RESULTS = '.lsviz-others > *, :is([data-region="change"], [data-region="layers"]) > *';

/** What it is about, whatever its numbers. @param {HTMLElement} part */
const subject = (part) => part.dataset.chart ?? part.textContent.replace(/[^\p{L}]/gu, "").slice(0, 40);

/** As many as fit, from the top. @param {HTMLElement[]} parts @param {HTMLElement} scroller */
function scrollTo(parts, scroller) {
  if (!parts.length) return;
  const boxes = parts.map((part) => part.getBoundingClientRect());
  const { top, bottom } = scroller.getBoundingClientRect();
  const below = Math.max(...boxes.map((box) => box.bottom)) + MARGIN - bottom;
  scroller.scrollTop += Math.min(Math.max(below, 0), Math.min(...boxes.map((box) => box.top)) - top);
}

/** On a laptop, Predict opens at the foot of the window, with its answer out of sight. */
function revealAnswers() {
  const growth = new ResizeObserver(([{ target }]) => {
    if (!target.querySelector(".st-key-answers")) return;
    const page = find(document, '[data-testid="stMain"]');
    const { top, bottom } = target.getBoundingClientRect();
    page.scrollTop += Math.max(Math.min(bottom + MARGIN - page.clientHeight, top - HIGHEST_TABS * page.clientHeight), 0);
  });
  // The answer comes in pieces. It is followed until the user does something else.
  for (const type of ["pointerdown", "wheel", "keydown"]) addEventListener(type, () => growth.disconnect(), { capture: true, passive: true });
  addEventListener("click", (event) => {
    const tabs = closest(event, ".stTabs :is([role=tab], button)")?.closest(".stTabs");
    if (tabs) growth.observe(tabs);
  }, true);
}

/** @param {App} app */
export function revealAdditions(app) {
  revealAnswers();
  const { board } = app;
  const aside = find(board.root, ".lsviz-aside");
  const results = () => [.../** @type {NodeListOf<HTMLElement>} */ (aside.querySelectorAll(RESULTS))];
  /** @type {{known: string[], table: unknown} | null} */
  let before = null;
  /** @type {Element | null | undefined} */
  let lever = null;

  app.addEventListener("control", () => {
    before ??= { known: results().map(subject), table: board.shown?.aim.table };
    lever = document.activeElement?.closest(".st-key-teach .stElementContainer:has([role=switch]:checked)");
  });
  board.addEventListener("settled", () => {
    if (!before) return;
    const { known, table } = before;
    before = null;
    const page = find(document, '[data-testid="stMain"]');
    if (table !== board.shown?.aim.table) return [aside, page].forEach((part) => part.scrollTo(0, 0));
    const added = results().filter((part) => !known.includes(subject(part)));
    const isBeside = aside.offsetTop === find(board.root, ".lsviz-stage").offsetTop;
    // Under the chart, the page itself must scroll. The chart's own marks and a lesson's words come first.
    if (isBeside) scrollTo(added, aside);
    else if (added.some((part) => part.dataset.chart?.match(/^(?!main)/)) && !document.querySelector(".st-key-above .st-key-lesson")) {
      scrollTo(added, page);
    }
  });
  app.addEventListener("drawn", () => {
    const settings = lever?.nextElementSibling;
    if (settings?.matches('[data-testid="stLayoutWrapper"]')) settings.scrollIntoView({ block: "nearest" });
    lever = null;
  });
}
