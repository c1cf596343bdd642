// A student's page: the player, joined to a class.

import { element, find } from "../board/dom.js";
import { News } from "../board/news.js";
import { Player } from "../player/player.js";
import { Connection } from "./connection.js";
import { keepDrafts } from "./drafts.js";
import { Pocket } from "./pocket.js";

/** Leaving a box is what sends its text. */
const leaveBox = () => /** @type {HTMLElement | null} */ (document.querySelector("input:focus, textarea:focus"))?.blur();

/** plotly.js loads while the student is let in. @param {string} styles */
export function join(styles) {
  document.head.append(element("style", {}, styles));
  const src = new URL("plotly.min.js", /** @type {HTMLScriptElement} */ (document.currentScript).src).href;
  const [root, standing] = [find(document, "main"), find(document, ".lsviz-standing")];
  const drawable = new Promise((onload, onerror) => document.head.append(element("script", { src, onload, onerror })));
  drawable.catch(() => setTimeout(() => location.reload(), 3000));
  const connection = new Connection(new Pocket(String(document.documentElement.dataset.code)), drawable);
  const player = new Player(root, connection);
  const news = new News(player.board, () => connection.say({ type: "next" }));
  keepDrafts(player, connection.pocket);
  connection.sizes = () => player.board.sizes();
  connection.onnews = (moved) => {
    if (moved) leaveBox();
    news.heard();
  };
  connection.onstanding = (words, isOver) => {
    standing.textContent = words || (player.shown ? "" : "Joining the class…");
    root.inert = isOver;
    document.body.toggleAttribute("data-over", isOver);
  };
  player.board.addEventListener("view", () => (standing.textContent = ""), { once: true });
  addEventListener("keydown", (event) => event.target === document.body && player.onKey(event));
  for (const type of ["beforeunload", "pagehide"]) addEventListener(type, leaveBox);
  addEventListener("visibilitychange", () => document.hidden && leaveBox());
  // A browser that crashed may have forgotten its last commands, and their numbers must not be used again.
  player.board.addEventListener("view", () => (player.board.line.count = Math.max(player.board.line.count, player.board.version)));
}
