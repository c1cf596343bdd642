// One player in a notebook's page, which has its own keys, theme and styles.

import { element, find } from "../board/dom.js";
import { Player } from "../player/player.js";
import { saves } from "./saves.js";
import { KernelTransport } from "./transport.js";

/** @import {Kernel} from "./widget.js" */

const WAITING = "Waiting for Python, which is busy or has stopped. If it has stopped, run this cell again.";

/**
 * @param {HTMLElement} frame @param {string} styles @param {Kernel} kernel
 * @param {number} version The number of commands that the session has had. @param {AbortSignal} closing
 */
export function play(frame, styles, kernel, version, closing) {
  // A shadow root keeps the notebook's styles out, and also those that Plotly has added to the page.
  const plotlys = /** @type {HTMLStyleElement} */ (document.getElementById("plotly.js-style-global")).sheet?.cssRules ?? [];
  const [host, root] = [frame.appendChild(element("div", { className: "lsviz-starting" })), element("div")];
  host.attachShadow({ mode: "open" }).append(element("style", {}, ...[...plotlys].map((rule) => rule.cssText), styles), root);
  const transport = new KernelTransport(kernel, version);
  const { board } = new Player(root, transport, saves(kernel));
  const reveal = () => {
    find(frame, ".lsviz-until-live").remove();
    host.className = "";
    const notice = root.appendChild(element("div", { className: "lsviz-waiting", role: "status" }));
    kernel.onWait = (isLate) => (notice.textContent = isLate ? WAITING : "");
  };
  board.addEventListener("settled", reveal, { once: true });

  // The widget's other screens send commands too.
  transport.onversion = (newest) => (board.line.count = Math.max(board.line.count, newest));
  kernel.onOther = (reply) => {
    if (reply.version <= board.line.count) return;
    transport.onversion(reply.version);
    transport.send({ type: "hello", sizes: board.sizes() });
  };
  keepKeys(host, frame);

  const followTheme = () => {
    const theme = themeAround(frame);
    if (theme === root.dataset.theme) return;
    root.dataset.theme = theme;
    board.settle();
  };
  const watching = setInterval(followTheme, 500); // Every host marks its theme in another way, and some time before it shows.
  followTheme();
  closing.addEventListener("abort", () => {
    clearInterval(watching);
    board.observer.disconnect();
    for (const plot of board.plots.values()) plot.remove(); // A page may have only a few WebGL contexts.
    board.plots.clear();
  });
}

/** Light text means a dark page. A canvas reads a colour however it is written. @param {HTMLElement} frame */
function themeAround(frame) {
  const pen = /** @type {CanvasRenderingContext2D} */ (element("canvas", { width: 1, height: 1 }).getContext("2d", { willReadFrequently: true }));
  pen.fillStyle = getComputedStyle(frame).color;
  pen.fillRect(0, 0, 1, 1);
  return pen.getImageData(0, 0, 1, 1).data[1] > 128 ? "dark" : "light";
}

/** In a notebook A adds a cell and Z takes one back, so only Save is passed on. @param {HTMLElement} host @param {HTMLElement} frame */
function keepKeys(host, frame) {
  host.dataset.lmSuppressShortcuts = "true"; // JupyterLab hears of a key before its target does.
  host.addEventListener("keydown", (event) => {
    event.stopPropagation();
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    if (!frame.dispatchEvent(new KeyboardEvent("keydown", event))) event.preventDefault();
  });
}
