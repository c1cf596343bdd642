// Every text under `root` that the browser has drawn on another, over a panel's points, or cut off.
(root) => {
  const SLACK = 1; // Pixels.
  const LEAST_TYPE = 8;
  const faults = [];

  /** A line's box, without the space above and below its letters. */
  function ink({ left, right, top, bottom }, size, turned) {
    const spare = Math.max(((turned ? right - left : bottom - top) - 0.95 * size) / 2, 0);
    return turned ? { left: left + spare, right: right - spare, top, bottom } : { left, right, top: top + spare, bottom: bottom - spare };
  }
  const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > SLACK && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > SLACK;

  const lines = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode;
    const parent = node.parentElement;
    const unseen = "style, script, .lsviz-spoken, .lsviz-hint, .lsviz-message, .hoverlayer, details:not([open]) > :not(summary)";
    if (!node.data.replace(/[\s\u200b]/g, "") || parent.closest(unseen) || !parent.checkVisibility({ visibilityProperty: true })) continue;
    const text = parent.closest("text");
    const range = new Range();
    range.selectNodeContents(node);
    const size = parseFloat(getComputedStyle(parent).fontSize);
    const turned = Boolean(text) && Math.abs(text.getCTM().b) > 0.5;
    if (parseFloat(getComputedStyle(text ?? parent).fontSize) < LEAST_TYPE && !parent.closest("sup, sub")) faults.push(`too small to read: ${node.data}`);
    if (text && Math.abs(text.getCTM().a * text.getCTM().b) > 0.02) {
      // An upright box around a slanting line is mostly empty, so each letter gets its own.
      for (let i = 0; i < node.length; i++) {
        range.setStart(node, i);
        range.setEnd(node, i + 1);
        const { left, top, width, height } = range.getBoundingClientRect();
        const [x, y, reach] = [left + width / 2, top + height / 2, 0.35 * size];
        lines.push({ left: x - reach, right: x + reach, top: y - reach, bottom: y + reach, words: node.data, owner: text, parent });
      }
      continue;
    }
    for (const box of range.getClientRects()) if (box.width) lines.push({ ...ink(box, size, turned), words: node.data, owner: text ?? node, parent });
  }

  for (const line of lines) {
    for (let box = line.parent; root.contains(box); box = box.parentElement) {
      const clips = box.matches(".lsviz-headline, .lsviz-plot, svg") || getComputedStyle(box).overflowX !== "visible" || box === root;
      if (!clips) continue;
      const { left, right, top, bottom } = box.getBoundingClientRect();
      const scrolls = box.matches('.lsviz-aside, [data-region="coefficients"]'); // Up and down, as a page does.
      const outside = line.left < left - SLACK || line.right > right + SLACK;
      const beyond = line.top < top - SLACK || line.bottom > bottom + SLACK;
      if (outside || (beyond && !scrolls)) faults.push(`cut off: ${line.words}`);
      if (beyond || outside) line.gone = true;
      if (line.gone) break;
    }
  }
  const seen = lines.filter(({ gone }) => !gone);
  seen.forEach((a, i) => {
    for (const b of seen.slice(i + 1)) if (a.owner !== b.owner && meet(a, b)) faults.push(`${a.words} | lies on | ${b.words}`);
  });

  for (const div of [root, ...root.querySelectorAll(".js-plotly-plot")].filter((each) => each._fullLayout?.xaxis && each.checkVisibility())) {
    const layout = div._fullLayout;
    const { left, top, width, height } = div.getBoundingClientRect();
    if (Math.abs(layout.width - width) + Math.abs(layout.height - height) > 2 * SLACK) faults.push("a chart does not fill its place");
    if (layout.legend?._height > layout.legend?._effHeight) faults.push("a legend scrolls");
    for (const { xaxis, yaxis } of Object.values(layout._plots)) {
      const [x, y] = [left + xaxis._offset, top + yaxis._offset];
      const panel = { left: x, right: x + xaxis._length, top: y, bottom: y + yaxis._length };
      const beside = ({ parent }) => !parent.closest('[data-lsviz="label"], .annotation');
      for (const line of seen) if (beside(line) && meet(line, panel)) faults.push(`over the points: ${line.words}`);
      if (Math.min(xaxis._length, yaxis._length) < 20) faults.push("a panel is squeezed to nothing");
    }
  }
  return [...new Set(faults)];
}
