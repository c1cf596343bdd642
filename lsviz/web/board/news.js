// In a class, the picture changes without the user. It is asked for only while their hand is at rest,
// since a view that came during a drag would move the axes from under it.

/** @import {Board} from "./board.js" */

const LOOK_AGAIN_MS = 100;

export class News {
  /** @param {Board} board @param {() => void} ask */
  constructor(board, ask) {
    this.board = board;
    this.ask = ask;
    this.waiting = 0;
    this.pressed = false; // A button that was drawn afresh under the finger would lose its click.
    board.root.addEventListener("pointerdown", () => (this.pressed = true), true);
    for (const type of ["pointerup", "pointercancel", "blur"]) addEventListener(type, () => (this.pressed = false), type !== "blur");
  }

  heard() {
    clearTimeout(this.waiting);
    if (this.pressed || this.board.editor.busy || this.board.resizing) this.waiting = setTimeout(() => this.heard(), LOOK_AGAIN_MS);
    else this.ask();
  }
}
