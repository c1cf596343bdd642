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
    <div data-region="change"></div><div data-region="layers"></div>
    <div data-region="coefficients" tabindex="0" role="group" aria-label="Coefficients"></div>
    <div data-region="meaning"></div>
    <div data-region="notes"></div><div data-region="footnote"></div><div class="lsviz-kept"></div>
  </div>
</div>
<div class="lsviz-spoken" role="status"></div>`;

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
      if (html !== this.shown[name]) find(this.root, `[data-region="${name}"]`).innerHTML = this.shown[name] = html;
    }
  }

  /** @param {string} text */
  message(text) {
    Object.assign(find(this.root, ".lsviz-message"), { textContent: text, hidden: !text });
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
