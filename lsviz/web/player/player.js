// The player: the board, with the controls that Python describes in each view.

import { Board } from "../board/board.js";
import { element } from "../board/dom.js";

export class Player {
  /** plotly.js must be loaded before the first reply. @param {HTMLElement} root @param {Transport} transport @param {Save[]} saves */
  constructor(root, transport, saves = []) {
    this.root = root;
    this.saves = saves;
    root.classList.add("lsviz-player");
    this.board = new Board(root.appendChild(element("div")), transport);
    this.board.addEventListener("settled", () => (root.dataset.lsviz = "ready"));
    transport.send({ type: "hello", sizes: this.board.sizes() });
  }
}
