// The live page: shows the player at once, and starts Python behind it.

import { element, find } from "../board/dom.js";
import { Player } from "../player/player.js";
import { Changes } from "./changes.js";
import { Engine, part } from "./engine.js";
import { saves } from "./saves.js";
import { StandIn } from "./standing_in.js";
import { unpacked } from "./unpacking.js";

const NOT_STARTED = "The page could not start, so the picture stays still. Try a newer browser, or ask for the file again.";
const STOPPED = "The page has stopped, perhaps for lack of memory. Reload it to carry on.";

async function loadPlotly() {
  const src = URL.createObjectURL(await unpacked(part("plotly")).blob());
  await new Promise((onload, onerror) => document.head.append(element("script", { src, onload, onerror })));
}

/** @param {Player} player @param {Engine} engine @param {Changes} changes */
async function start(player, engine, changes) {
  const { board } = player;
  engine.onkept = (work) => changes.keep(work);
  await engine.start(changes.earlier(), loadPlotly);
  engine.greet(board.sizes());
  await new Promise((go) => board.addEventListener("view", go, { once: true }));
  document.addEventListener("keydown", (event) => event.target === document.body && player.onKey(event));
}

export async function open() {
  /** @type {Opening} */
  const opening = JSON.parse(part("opening"));
  const [engine, still, root] = [new Engine(), find(document, "#lsviz-still"), element("main")];
  let foot = "";
  const player = new Player(root, engine, saves(engine, opening.homework, () => `${foot}\n${find(document, "#lsviz-parts").outerHTML}\n</body>\n</html>\n`));
  const { board } = player;
  still.before(root);
  const standIn = new StandIn(player, opening.view, still);
  still.remove();
  board.addEventListener("view", () => standIn.release(), { once: true });
  board.addEventListener("settled", () => standIn.leave(), { once: true });

  /** @param {unknown} fault @param {string} words */
  const fail = (fault, words) => {
    console.error(fault);
    root.dataset.lsviz = "failed";
    standIn.say("A still picture");
    board.messages.say(words);
  };
  engine.onfault = (fault) => fail(fault, STOPPED);
  await new Promise((go) => addEventListener("DOMContentLoaded", go));
  try {
    foot = find(document, "#lsviz-foot").outerHTML; // Before anything is added to it.
    await start(player, engine, new Changes(player, opening));
  } catch (error) {
    fail(error, NOT_STARTED);
  }
}
