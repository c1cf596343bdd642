// Two keys in Streamlit's pop-up menus: Esc would throw away what was typed, and Tab would pass the menu by.

import { closest } from "../board/dom.js";

export const MENU = '[data-testid="stPopoverBody"]';
const OPENER = '[data-testid="stPopoverButton"][aria-expanded="true"]';
const CONTROL = ':is(button, input, textarea, summary):not([tabindex="-1"], :disabled)';

let wasOpen = false;

export const menuIsOpen = () => Boolean(document.querySelector(MENU));

export const closeMenu = () => /** @type {HTMLElement | null} */ (document.querySelector(OPENER))?.click();

/** Whether the key being pressed found a menu open, which it may have closed since. */
export const menuWasOpen = () => wasOpen;

addEventListener("keydown", (event) => {
  const menu = document.querySelector(MENU);
  wasOpen = Boolean(menu);
  if (event.key === "Escape") closest(event, `${MENU} :is(input:not([aria-expanded="true"]), textarea)`)?.blur();
  const first = /** @type {HTMLElement | null | undefined} */ (menu?.querySelector(CONTROL));
  if (first && event.key === "Tab" && !event.shiftKey && closest(event, OPENER)) {
    event.preventDefault();
    first.focus();
  }
}, true);
