// What a student has typed and not yet sent outlasts a reload, which a phone may do by itself.

/** @import {Player} from "../player/player.js" */
/** @import {Pocket} from "./pocket.js" */

/** @param {Player} player @param {Pocket} pocket */
export function keepDrafts(player, pocket) {
  const boxes = () => /** @type {HTMLInputElement[]} */ ([...player.root.querySelectorAll(".lsviz-form :is(input, textarea)")]);
  const restore = () => {
    const { draft } = pocket.state;
    if (!draft || draft.table !== player.shown?.aim.table) return;
    boxes().forEach((box, i) => (box.value = draft.texts[i] ?? ""));
    boxes()[0]?.dispatchEvent(new Event("input", { bubbles: true }));
  };
  player.board.addEventListener("view", restore, { once: true });
  player.root.addEventListener("input", ({ target }) => {
    if (boxes().some((box) => box === target)) pocket.update({ draft: { table: player.shown?.aim.table, texts: boxes().map(({ value }) => value) } });
  });
  player.board.addEventListener("commit", () => {
    const last = pocket.state.entries.at(-1);
    if (last?.box && "to" in last.command) pocket.update({ draft: undefined });
  });
}
