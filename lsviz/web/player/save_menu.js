// The ways in which the player's host can save the work.

import { element } from "../board/dom.js";

/** @import {Board} from "../board/board.js" */

/** @param {Save[]} saves @param {Board} board */
export function saveMenu(saves, board) {
  const summary = element("summary", {}, "Save");
  const menu = element("details", { className: "lsviz-save" }, summary);
  const close = () => {
    menu.open = false;
    summary.focus();
  };
  /** @param {Save} save */
  const entry = (save) => {
    const onclick = async () => {
      close();
      await board.whenCurrent();
      const words = await save.run().catch(({ message }) => message);
      if (typeof words === "string" && words) board.messages.say(words);
    };
    return element("button", { type: "button", onclick }, save.label);
  };
  menu.append(element("div", {}, ...saves.map(entry)));
  menu.onkeydown = ({ key }) => void (key === "Escape" && close());
  menu.ontoggle = () => menu.open && addEventListener("click", (event) => event.composedPath().includes(menu) || (menu.open = false), { once: true });
  return menu;
}
