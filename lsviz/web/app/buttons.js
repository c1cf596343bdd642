// Python's HTML with buttons in it, where there are too many for Streamlit to draw quickly.

import { closest, element } from "../board/dom.js";

/** @import {App} from "./app.js" */

/** @param {HTMLElement} place @param {App} app @param {string} html */
export function showButtons(place, app, html) {
  const root = /** @type {HTMLElement} */ (place.querySelector(".lsviz-buttons") ?? place.appendChild(element("div", { className: "lsviz-buttons" })));
  const buttons = () => [...root.querySelectorAll("button")];
  const focused = buttons().findIndex((button) => button === document.activeElement);
  const { scrollTop = 0, scrollLeft = 0 } = root.firstElementChild ?? {};
  root.innerHTML = html;
  root.firstElementChild?.scrollTo(scrollLeft, scrollTop);
  buttons()[focused]?.focus({ preventScroll: true });
  root.onclick = (event) => {
    const { action, shows } = closest(event, "[data-action]")?.dataset ?? {};
    if (!action || event.detail > 1) return;
    app.commit(JSON.parse(action));
    if (shows) app.board.root.scrollIntoView({ block: "nearest", behavior: "smooth" });
  };
}
