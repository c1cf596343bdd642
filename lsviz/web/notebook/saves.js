// The player's Save menu in a notebook. The files go to the browser, since the kernel may be far away.

import { asPng, drawPicture } from "../app/picture_drawing.js";
import { element } from "../board/dom.js";

/** @import {Kernel} from "./widget.js" */

/** @param {Kernel} kernel @returns {Save[]} */
export function saves(kernel) {
  /** @param {string} want */
  async function made(want) {
    const { bytes, refusal } = await kernel.ask(want);
    if (refusal) throw new Error(refusal);
    return bytes;
  }
  const png = async () => asPng(await drawPicture(await new Response(await made("picture")).json()));
  return [
    { label: "Work, for the app (.lsviz)", run: async () => save(await made("file"), "fit.lsviz") },
    { label: "Picture (.png)", run: async () => save(await png(), "fit.png") },
  ];
}

/** @param {Blob} blob @param {string} name */
function save(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
