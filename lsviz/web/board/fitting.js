// Fits the headline and the tables to their room by measuring them, so that nothing is cut off.

import { find } from "./dom.js";

// The equation's type, as shares of its largest size.
const ON_ONE_LINE = [1, 0.85];
const WRAPPED = [0.72, 0.65, 0.58, 0.52];
const LAST_RESORT = [0.46, 0.4, 0.35, 0.3];
const SMALL_PIXELS = 12.5;
const MOST_COLUMNS = 4;
// What a table gives up, in this order. The style sheet says what each word does.
const TABLE_FITS = ["", "wrap", "stack", "stack wrap", "stack wrap small", "stack wrap small tiny"];

/** @param {Element} box */
const overflows = (box) => box.scrollWidth > box.clientWidth;

/** The largest type that the headline has room for. It grows only if the smallest is too large. @param {HTMLElement} root */
export function fitHeadline(root) {
  const [headline, equation] = [find(root, ".lsviz-headline"), find(root, '[data-region="equation"]')];
  const lines = equation.querySelectorAll("p").length;
  const set = (/** @type {number} */ share, columns = 1) => {
    equation.style.cssText = `--fit: ${share}; --columns: ${columns}; white-space: ${columns > 1 || ON_ONE_LINE.includes(share) ? "nowrap" : "normal"}`;
    return overflows(equation) ? Infinity : headline.offsetHeight;
  };
  /** Leaves it in the number of columns that makes it lowest. @param {number} share */
  const lowest = (share) => {
    const heights = Array.from({ length: lines > 3 ? MOST_COLUMNS : 1 }, (_, i) => set(share, i + 1));
    return heights.length < 2 ? heights[0] : set(share, heights.indexOf(Math.min(...heights)) + 1);
  };
  const pixels = () => parseFloat(getComputedStyle(equation).fontSize);

  headline.style.height = "auto";
  const style = getComputedStyle(headline); // A host that has turned rem into pixels gives its rate as --rem.
  const room = parseFloat(style.getPropertyValue("--room")) * parseFloat(style.getPropertyValue("--rem") || getComputedStyle(document.documentElement).fontSize);
  if (![...ON_ONE_LINE, ...WRAPPED].some((share) => lowest(share) <= Math.ceil(room))) {
    for (const share of LAST_RESORT) {
      const isSmallEnough = headline.offsetHeight <= innerHeight / 4 || pixels() < SMALL_PIXELS;
      if (isSmallEnough && !overflows(equation)) break;
      lowest(share);
    }
  }
  // It keeps this height through a drag.
  headline.style.height = `${headline.offsetHeight}px`;
  root.style.setProperty("--headline", headline.style.height);
}

/** In a drag the headline may not grow, so an equation that does is set smaller. @param {HTMLElement} root */
export function holdHeadline(root) {
  const [headline, equation] = [find(root, ".lsviz-headline"), find(root, '[data-region="equation"]')];
  let share = Number(equation.style.getPropertyValue("--fit"));
  while (share > 0.2 && (overflows(equation) || headline.scrollHeight > headline.clientHeight + 1)) {
    equation.style.setProperty("--fit", String((share *= 0.95)));
  }
}

/** In a drag a table only tightens, so that its rows do not hop. @param {HTMLElement} root @param {boolean} afresh */
export function fitTables(root, afresh) {
  for (const region of /** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll(".lsviz-aside > :has(table)"))) {
    const height = (/** @type {string} */ fit) => {
      if (region.dataset.fit !== fit) region.dataset.fit = fit;
      return overflows(region) ? Infinity : region.scrollHeight;
    };
    const fit = TABLE_FITS.slice(afresh ? 0 : TABLE_FITS.indexOf(region.dataset.fit ?? "")).find((each) => height(each) < Infinity);
    if (afresh && fit === "wrap" && height("wrap") <= height("stack")) height("wrap");
  }
}
