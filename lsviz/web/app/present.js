// The way into Present mode and out again.

import { closest, element } from "../board/dom.js";
import { menuWasOpen } from "./menus.js";

/** @import {App} from "./app.js" */

// At 1280 × 720, type of this many times the usual size can be read from the back of a room.
const AT_720 = 1.5;
const RESTS_AFTER = 3000; // Milliseconds.
const TEXT_BOX = "input:not([type=checkbox], [type=radio], [type=range]), textarea";

function scale() {
  const share = Math.min(innerWidth / 1280, innerHeight / 720);
  return Math.round(10 * Math.min(Math.max(AT_720 * share, 1), 5)) / 10;
}

export class Present {
  /** @param {App} app */
  constructor({ board }) {
    this.board = board;
    this.on = false;
    this.leaving = false;
    this.resizing = 0;
    this.resting = 0;
    board.addEventListener("view", () => {
      this.on = Boolean(board.data?.presenting);
      this.wake();
    });
    // Closing a menu leaves the focus on its button, which must hold the controls only for someone who tabs.
    const noteTabbing = (/** @type {boolean} */ on) => document.documentElement.toggleAttribute("data-tabbing", on);
    addEventListener("keydown", (event) => event.key === "Tab" && noteTabbing(true), true);
    addEventListener("pointerdown", () => noteTabbing(false), true);
    for (const type of ["pointermove", "pointerdown"]) addEventListener(type, () => this.wake());
    addEventListener("resize", () => {
      clearTimeout(this.resizing);
      this.resizing = setTimeout(() => this.on && board.commit({ type: "present", scale: scale() }), 150);
    });
    document.addEventListener("fullscreenchange", () => this.followScreen());
    addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || menuWasOpen()) return;
      if (this.on && event.key === "Escape") this.turn(false);
      else if (["p", "P"].includes(event.key) && !closest(event, `${TEXT_BOX}, [role=listbox]`)) this.turn(!this.on);
    });
  }

  /** In full screen the browser keeps Esc for itself, and only tells of the result. */
  followScreen() {
    if (document.fullscreenElement) {
      if (!this.on) document.exitFullscreen(); // Present was left before the screen had filled.
    } else if (this.on && !document.activeElement?.matches(TEXT_BOX)) {
      this.turn(false); // An iPad also ends full screen to show its keyboard, and then the window will do.
    }
  }

  /** @param {boolean} on */
  turn(on) {
    Object.assign(this, { on, leaving: !on });
    // Where full screen is absent or refused, the window will do.
    if (on) document.documentElement.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) document.exitFullscreen();
    this.board.commit({ type: "present", scale: on ? scale() : 0 });
  }

  /** Shows the controls for a while. The style sheet fades them when the pointer rests. */
  wake() {
    if (!this.on) return;
    const page = document.documentElement;
    page.toggleAttribute("data-resting", false);
    clearTimeout(this.resting);
    this.resting = setTimeout(() => page.toggleAttribute("data-resting", true), RESTS_AFTER);
  }

  /** @param {HTMLElement} place @param {boolean} on */
  showButton(place, on) {
    const button = place.querySelector("button") ?? place.appendChild(element("button"));
    Object.assign(button, {
      className: "lsviz-copy",
      type: "button",
      textContent: on ? "Leave" : "Present",
      title: on ? "Leave Present mode (Esc)" : "Fill the screen with the chart (P)",
      ariaKeyShortcuts: on ? "Escape" : "P",
      onclick: (/** @type {MouseEvent} */ { detail }) => detail < 2 && this.turn(!on),
    });
    if (on || !this.leaving) return;
    this.leaving = false;
    button.focus();
  }
}
