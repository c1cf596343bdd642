// What leaves the page: files, pictures and copied text. Each waits for all that the user has done before it.

import { element } from "../board/dom.js";
import { asPng, drawPicture, fetchPicture } from "./picture.js";

/** @import {App} from "./app.js" */

const NO_CLIPBOARD = "Browsers copy pictures only over https or on the computer that runs lsviz. Download the PNG instead.";

/** @param {string} words @returns {() => never} */
const fail = (words) => () => {
  throw new Error(words);
};

/** @param {Blob} blob @param {string} name */
function save(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {App} app @param {{kind: string, name: string}} order */
export async function download(app, { kind, name }) {
  save(await (await app.export(kind)).blob(), name);
}

/** @param {App} app @param {{form: "png" | "svg" | "pdf" | "copy", name: string}} order */
export async function sharePicture(app, { form, name }) {
  if (form === "copy" && !navigator.clipboard) throw new Error(NO_CLIPBOARD);
  const made = fetchPicture(app).then(drawPicture).then(async (picture) => {
    if (form === "pdf") return (await app.socket.fetch("pdf", {}, picture.svg)).blob();
    return form === "svg" ? picture.svg : asPng(picture);
  });
  if (form !== "copy") return save(await made, `${name}.${form}`);
  // The item is handed over unfinished, since Safari allows the write only during the click itself.
  const item = new ClipboardItem({ "image/png": made });
  await navigator.clipboard.write([item]).catch(fail("This browser would not copy the picture. Download the PNG instead."));
  app.board.messages.say("Copied. Paste it into a slide or a document.");
}

/**
 * A class reaches a laptop over plain http, where navigator.clipboard is absent.
 * @param {App} app @param {HTMLButtonElement} button Its value is the text. @param {string} label
 */
export async function copyText(app, button, label) {
  if (!app.widgets.isDrawn) await new Promise((go) => app.addEventListener("drawn", go, { once: true }));
  if (!button.isConnected) return app.board.messages.say("The menu closed before that could be copied. Try again.");
  /** @param {ClipboardEvent} event */
  const fill = (event) => {
    event.clipboardData?.setData("text/plain", button.value);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  button.textContent = document.execCommand("copy") ? "Copied" : "Not copied: click again";
  document.removeEventListener("copy", fill);
  setTimeout(() => (button.textContent = label), 1500);
}
