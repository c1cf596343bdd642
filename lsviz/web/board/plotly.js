// Dresses a figure for the page's theme, and keeps it to the size of its box.

/** Light text means a dark page. @param {Element} within */
export function isDark(within) {
  return Number(getComputedStyle(within).color.match(/\d+/)?.[0]) > 128;
}

/** @param {{data: object[], layout: object}} figure @param {Look} look @param {boolean} dark */
export function dressed({ data, layout }, look, dark) {
  return { data, layout: { ...layout, template: dark ? look.dark : look.light }, config: { ...look.config } };
}

/** Redraws a chart whenever its box changes size. @param {PlotlyDiv} div @param {() => unknown} draw */
export function followSize(div, draw) {
  let size = "";
  const redraw = () => div.clientWidth && div._fullLayout && draw();
  const observer = new ResizeObserver(([{ contentRect: { width, height } }]) => {
    // Not at once: a redraw can move a scroll bar, and so resize a box whose size has just been reported.
    if (size && size !== `${width} ${height}`) requestAnimationFrame(redraw);
    size = `${width} ${height}`;
  });
  observer.observe(div);
  return observer;
}
