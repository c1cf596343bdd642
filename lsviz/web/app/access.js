// Two mends for keyboards and screen readers: the focus keeps its place, and labels are spoken as they are shown.

import { MENU } from "./menus.js";

const OPENER = '[data-testid="stPopoverButton"]';
const ESCAPED = '[aria-label*="\\\\"]:not([class^="lsviz-"] *, [class^="lsviz-"], [role="option"])';

/** What has the focus, and then where it should go if that goes away. @type {HTMLElement[]} */
let places = [];

/**
 * Never another control, which a second press of the key would work.
 * @param {Element | null} part @returns {HTMLElement[]}
 */
function around(part) {
  if (!part || part === document.body) return [];
  const before = part.previousElementSibling;
  const heir = before?.matches("div, p, span, tr") ? [before] : [];
  return /** @type {HTMLElement[]} */ ([part, ...heir, ...around(part.parentElement)]);
}

function note() {
  const focused = document.activeElement;
  const menu = focused?.closest(MENU);
  const opener = menu && document.querySelector(`${OPENER}[aria-expanded="true"]`);
  places = [...around(focused).filter((part) => !menu || menu.contains(part)), ...around(opener ?? null)];
}

/** @param {HTMLElement} part */
const isThere = (part) => part.isConnected && !part.closest("[hidden], :disabled");

/** A menu's button is made anew when its label changes. @param {HTMLElement} part */
function successor(part) {
  const key = part.matches(OPENER) && part.closest('[class*="st-key-"]')?.className.match(/st-key-\S+/);
  return /** @type {HTMLElement | null} */ (key && document.querySelector(`.${CSS.escape(key[0])} ${OPENER}`)) || part;
}

function keepFocus() {
  const [lost, ...others] = places;
  if (!lost || isThere(lost) || ![lost, document.body].includes(/** @type {HTMLElement} */ (document.activeElement))) return;
  places = [];
  for (const place of [lost, ...others].map(successor).filter(isThere)) {
    if (!place.matches("button, [tabindex]")) Object.assign(place, { tabIndex: -1 }).dataset.standIn = "";
    place.focus({ preventScroll: true });
    if (document.activeElement === place) return;
    forget(place);
  }
}

/** @param {HTMLElement} place */
function forget(place) {
  if (place.hasAttribute("data-stand-in")) for (const name of ["tabindex", "data-stand-in"]) place.removeAttribute(name);
}

/** @type {WeakMap<Element, string>} */
const spoken = new WeakMap();

/** Streamlit gives screen readers a label's Markdown, with the escapes of `widgets.literal`. @param {Element} part */
function unescape(part) {
  if (part.ariaLabel === spoken.get(part)) return;
  spoken.set(part, (part.ariaLabel = String(part.ariaLabel).replace(/\\([!-/:-@[-`{-~])|\u2060/g, "$1")));
}

addEventListener("focusin", note);
addEventListener("focusout", ({ target }) => document.hasFocus() && setTimeout(() => target === document.activeElement || forget(/** @type {HTMLElement} */ (target))));
addEventListener("click", note, true); // A click on nothing gives the focus up on purpose.

new MutationObserver((changes) => {
  keepFocus();
  for (const { target, addedNodes, attributeName } of changes) {
    for (const part of attributeName === "aria-label" ? [target] : addedNodes) {
      if (part instanceof HTMLElement) [...(part.matches(ESCAPED) ? [part] : []), ...part.querySelectorAll(ESCAPED)].forEach(unescape);
    }
  }
}).observe(document.body, { subtree: true, childList: true, attributeFilter: ["aria-label", "disabled", "hidden"] });
document.querySelectorAll(ESCAPED).forEach(unescape);
