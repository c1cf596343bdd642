// What leaves the page: files, pictures and copied text. Each waits for all that the user has done before it.

import { save } from "../board/dom.js";
import { asPng, drawPicture } from "../board/picture_drawing.js";

/** @import {App} from "./app.js" */

const NO_CLIPBOARD = "Browsers copy pictures only over https or on the computer that runs lsviz. Download the PNG instead.";
const NOT_COPIED = "Nothing was copied: the browser did not allow it. Click again, or let this site use the clipboard.";

/** @param {string} words @returns {() => never} */
const fail = (words) => () => {
  throw new Error(words);
};

/** @param {App} app @returns {Promise<Picture>} */
export const fetchPicture = async (app) => (await app.export("picture")).json();

/** It is handed over unfinished, since Safari allows the write only during the click itself. @param {string} type @param {Promise<Blob>} blob */
async function copy(type, blob) {
  blob.catch(() => {}); // The write reports it, if there is one.
  await navigator.clipboard.write([new ClipboardItem({ [type]: blob })]);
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
  await copy("image/png", made).catch(fail("This browser would not copy the picture. Download the PNG instead."));
  app.board.messages.say("Copied. Paste it into a slide or a document.");
}

/** The older way, and the only one over plain http, as when a class reaches a laptop. @param {string} text */
function copyByCommand(text) {
  const listening = new AbortController();
  /** @param {Event} event */
  const fill = (event) => {
    /** @type {ClipboardEvent} */ (event).clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  // With nothing selected, Safari copies only for a page that has answered the first of these.
  for (const type of ["beforecopy", "copy"]) document.addEventListener(type, fill, { signal: listening.signal });
  const copied = document.execCommand("copy");
  listening.abort();
  if (!copied) throw new Error(NOT_COPIED);
}

/** @param {App} app @param {HTMLButtonElement} button Its value is the text, once the page is drawn. */
export async function copyText(app, button) {
  const text = (async () => {
    // Not by an event: Safari counts what follows as part of the click only if timers lead to it, within a second.
    do await new Promise((go) => setTimeout(go, 30));
    while (!app.widgets.isDrawn);
    if (!button.isConnected) throw new Error("The menu closed before that could be copied. Try again.");
    return button.value;
  })();
  await copy("text/plain", text.then((words) => new Blob([words], { type: "text/plain" }))).catch(async () => copyByCommand(await text));
}
