// The player: the board, with the controls that Python describes in each view.

import { Board } from "../board/board.js";
import { element } from "../board/dom.js";
import { stepOnKey } from "../board/stepping.js";
import { Controls } from "./controls.js";
import { Panels } from "./panels.js";
import { saveMenu } from "./save_menu.js";

export class Player {
  /** plotly.js must be loaded before the first reply. @param {HTMLElement} root @param {Transport} transport @param {Save[]} saves */
  constructor(root, transport, saves = []) {
    const board = (this.board = new Board(element("div"), transport));
    /** That of the view which the controls show. @type {PlayerData | null} */
    this.shown = null;
    const sender = { board, send: (/** @type {Command} */ command, /** @type {string=} */ box) => board.commit(command, { aim: this.shown?.aim, box }) };
    this.title = element("h1");
    this.actions = new Controls("lsviz-across", sender);
    this.scene = new Controls("lsviz-scene", sender);
    this.levers = new Controls("lsviz-levers", sender);
    this.panels = new Panels(sender);
    const actions = element("div", { className: "lsviz-actions" }, this.actions.root, ...(saves.length ? [saveMenu(saves, board)] : []));
    const dock = element("div", { className: "lsviz-dock" }, this.panels.tabs, this.panels.root, this.levers.root);
    const stand = element("div", { className: "lsviz-stand" }, board.root);
    this.root = Object.assign(root, { tabIndex: -1 });
    root.classList.add("lsviz-player");
    root.append(element("div", { className: "lsviz-frame" }, this.title, actions, this.scene.root, stand, dock));

    // The controls come first, since they set the room that the chart has.
    const receive = transport.onmessage;
    transport.onmessage = (reply) => {
      if (reply.type === "view" && board.isCurrent(reply.version)) this.show(/** @type {PlayerData} */ (reply));
      // No controls come with a failure, and Undo is the way out of it.
      if (reply.type === "failure") for (const each of this.actions.root.querySelectorAll("button")) Object.assign(each, { ariaDisabled: "false", ariaBusy: "false" });
      receive(reply);
    };
    board.addEventListener("settled", () => (root.dataset.lsviz = "ready"));
    root.addEventListener("keydown", (event) => this.onKey(event));
    transport.send({ type: "hello", sizes: board.sizes() });
  }

  /** A host that has the page to itself may pass on the keys that are pressed outside. @param {KeyboardEvent} event */
  onKey(event) {
    this.board.undoOnKey(event);
    if (this.root.querySelector(".lsviz-scene .lsviz-place")) stepOnKey(event, this.board);
  }

  /** @param {PlayerData} view */
  show(view) {
    const { around } = view;
    const hadFocus = this.root.matches(":focus-within");
    this.title.textContent = around.title;
    this.root.toggleAttribute("data-locked", view.locked);
    this.root.toggleAttribute("data-may-reveal", around.mayReveal);
    this.actions.show(around.actions, view);
    this.scene.show(around.scene, view);
    this.levers.show(around.levers, view);
    this.panels.show(view);
    this.shown = view;
    if (hadFocus && !this.root.matches(":focus-within")) this.root.focus({ preventScroll: true });
  }
}
