// One player in a notebook's page, which has its own keys, theme and styles.

import { element, find } from "../board/dom.js";
import { isDark } from "../board/plotly.js";
import { Player } from "../player/player.js";
import { KernelTransport } from "./transport.js";

/** @import {Kernel} from "./widget.js" */

/**
 * @param {HTMLElement} frame @param {string} styles @param {Kernel} kernel
 * @param {number} version The number of commands that the session has had. @param {AbortSignal} closing
 */
export function play(frame, styles, kernel, version, closing) {
  // marimo puts a widget in a shadow root, which the rules that Plotly adds to the page do not reach.
  const plotlys = /** @type {HTMLStyleElement} */ (document.getElementById("plotly.js-style-global")).sheet?.cssRules ?? [];
  const root = element("div");
  frame.append(element("style", { textContent: [...plotlys].map((rule) => rule.cssText).join("") + styles }), root);
  const transport = new KernelTransport(kernel, version);
  const { board } = new Player(root, transport, [{ label: "lsviz file", run: () => saveFile(kernel) }]);
  board.addEventListener("settled", () => find(frame, ".lsviz-still-fit").remove(), { once: true });

  transport.onversion = (newest) => (board.line.count = Math.max(board.line.count, newest));
  kernel.onOther = (reply) => reply.version > board.version && transport.send({ type: "hello", sizes: board.sizes() });
  keepKeys(root, frame);

  const followTheme = () => {
    const theme = isDark(frame) ? "dark" : "light";
    if (theme === root.dataset.theme) return;
    root.dataset.theme = theme;
    board.settle();
  };
  const themes = new MutationObserver(() => requestAnimationFrame(followTheme));
  for (const holder of [document.documentElement, document.body]) themes.observe(holder, { attributes: true });
  followTheme();
  closing.addEventListener("abort", () => {
    themes.disconnect();
    board.observer.disconnect();
    for (const plot of board.plots.values()) plot.remove(); // A page may have only a few WebGL contexts.
    board.plots.clear();
  });
}

/** In a notebook A adds a cell and Z takes one back, so only Save is passed on. @param {HTMLElement} root @param {HTMLElement} frame */
function keepKeys(root, frame) {
  root.dataset.lmSuppressShortcuts = "true"; // JupyterLab hears of a key before its target does.
  root.addEventListener("keydown", (event) => {
    event.stopPropagation();
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    if (!frame.dispatchEvent(new KeyboardEvent("keydown", event))) event.preventDefault();
  });
}

/** @param {Kernel} kernel */
async function saveFile(kernel) {
  const { bytes, name, refusal } = await kernel.ask("file");
  if (refusal) throw new Error(refusal);
  const href = URL.createObjectURL(bytes);
  element("a", { href, download: `${name}.lsviz` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
