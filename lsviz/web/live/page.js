// The live page: shows the player at once, starts Python behind it, and keeps what the recipient does.

import { element, find } from "../board/dom.js";
import { Player } from "../player/player.js";
import { Engine, part } from "./engine.js";
import { Keeper } from "./keeping.js";
import { saves } from "./saves.js";
import { StandIn } from "./standing_in.js";
import { unpacked } from "./unpacking.js";

const STORAGE_MS = 3000; // Some browsers neither allow storage nor refuse it.
const NOT_STARTED = "This browser could not start the page, so the picture stays still. Try a newer browser, or ask for the file again.";
const STOPPED = "The page has stopped, perhaps for lack of memory. Reload it to carry on.";

async function loadPlotly() {
  const src = URL.createObjectURL(await unpacked(part("plotly")).blob());
  await new Promise((onload, onerror) => document.head.append(element("script", { src, onload, onerror })));
}

/** Says at the foot of the page what has become of the changes. @param {Player} player @param {boolean} starter */
function keptNotice({ board }, starter) {
  const words = element("span");
  const back = element("button", { type: "button", onclick: () => board.commit({ type: "as sent" }) }, starter ? "Start again" : "Back to the page as sent");
  const root = element("p", { hidden: true }, words, " ", back);
  find(document, "#lsviz-foot").append(root);
  return (/** @type {boolean} */ changed, /** @type {boolean} */ kept) => {
    words.textContent = kept ? "Changes are kept in this browser." : "Changes are not kept here: use Save.";
    root.hidden = !changed;
  };
}

/** @param {Player} player @param {Engine} engine @param {Opening} opening */
async function start(player, engine, opening) {
  const { board, root } = player;
  const [keeper, tell] = [new Keeper(opening), keptNotice(player, opening.starter)];
  /** @type {Promise<KeptWork | undefined>} */
  const kept = Promise.race([keeper.read().catch(() => undefined), new Promise((go) => setTimeout(go, STORAGE_MS))]);
  const isReload = /** @type {PerformanceNavigationTiming} */ (performance.getEntriesByType("navigation")[0])?.type === "reload";
  engine.onkept = async (work) => {
    const writing = keeper.write(work);
    root.dataset.keeping = "";
    tell(work.changed, await writing.then(() => true, () => false));
    if (keeper.turn === writing) delete root.dataset.keeping;
  };
  engine.onfault = (fault) => {
    console.error(fault);
    board.messages.say(STOPPED);
  };
  await engine.start(kept.then((work) => work?.text ?? ""), isReload, Promise.resolve().then(loadPlotly));
  engine.greet(board.sizes());
  await new Promise((go) => board.addEventListener("settled", go, { once: true }));
  if (!isReload && (await kept)?.changed) board.messages.say("Your changes from last time are back.");
  document.addEventListener("keydown", (event) => event.target === document.body && player.onKey(event));
}

export async function open() {
  /** @type {Opening} */
  const opening = JSON.parse(part("opening"));
  const [engine, still, root] = [new Engine(), find(document, "#lsviz-still"), element("main")];
  let foot = "";
  still.before(root);
  const player = new Player(root, engine, saves(engine, () => `${foot}\n${find(document, "#lsviz-parts").outerHTML}\n</body>\n</html>\n`));
  const standIn = new StandIn(player, opening.view, still);
  still.remove();
  player.board.addEventListener("settled", () => standIn.leave(), { once: true });
  await new Promise((go) => addEventListener("DOMContentLoaded", go));
  try {
    foot = find(document, "#lsviz-foot").outerHTML;
    await start(player, engine, opening);
  } catch (error) {
    console.error(error);
    root.dataset.lsviz = "failed";
    standIn.say("A still picture");
    player.board.messages.say(NOT_STARTED);
  }
}
