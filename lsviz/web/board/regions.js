// The board's text. Python writes and escapes the HTML; this only puts it in its place.

import { find } from "./dom.js";

export const LAYOUT = `
<div class="lsviz-headline">
  <div data-region="equation" tabindex="0" role="group" aria-label="Equation"></div>
  <div data-region="scores"></div>
</div>
<div class="lsviz-message" role="alert" hidden></div>
<div class="lsviz-body">
  <div class="lsviz-stage">
    <div class="lsviz-toolbar"><span data-region="alterations"></span></div>
    <div class="lsviz-hero"></div>
  </div>
  <div class="lsviz-aside" tabindex="0" role="region" aria-label="Results">
    <div class="lsviz-others"></div>
    <div data-region="derived"></div><div data-region="change"></div><div data-region="layers"></div>
    <div data-region="coefficients" tabindex="0" role="group" aria-label="Coefficients"></div>
    <div data-region="meaning"></div>
    <div data-region="notes"></div><div data-region="footnote"></div>
  </div>
</div>
<div class="lsviz-spoken" role="status"></div>`;

const parser = document.createElement("template");

/**
 * Changes only the text that differs, since new elements make the browser restyle much of the page.
 * @param {Node} shown @param {Node} wanted
 */
function update(shown, wanted) {
  const [old, fresh] = [[...shown.childNodes], [...wanted.childNodes]];
  fresh.forEach((node, i) => {
    const was = old[i];
    // A number's tooltip changes with it.
    if (was instanceof HTMLElement && node instanceof HTMLElement && was.title && node.title) was.title = node.title;
    if (was instanceof HTMLDetailsElement && node instanceof HTMLDetailsElement) node.open = was.open;
    if (!was) shown.appendChild(node);
    else if (was.isEqualNode(node)) return;
    else if (was instanceof Text && node instanceof Text) was.data = node.data;
    else if (was.cloneNode().isEqualNode(node.cloneNode())) update(was, node);
    else was.replaceWith(node);
  });
  for (const spare of old.slice(fresh.length)) spare.remove();
}

export class Regions {
  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    /** @type {Record<string, string>} */
    this.shown = {};
  }

  /** @param {Record<string, string>} regions @param {boolean} whole Whether a missing region is an empty one. */
  show(regions, whole) {
    for (const name of Object.keys(whole ? { ...this.shown, ...regions } : regions)) {
      const html = regions[name] ?? "";
      if (html === this.shown[name]) continue;
      parser.innerHTML = this.shown[name] = html;
      update(find(this.root, `[data-region="${name}"]`), parser.content);
    }
  }

  /** For screen readers. @param {string} text */
  speak(text) {
    const status = find(this.root, ".lsviz-spoken");
    if (status.textContent !== text) status.textContent = text;
  }

  summary() {
    const parts = this.root.querySelectorAll('.lsviz-headline :is(p, dt, dd), [data-region="alterations"] span');
    return [...parts].map((part) => part.textContent).join(", ");
  }
}
