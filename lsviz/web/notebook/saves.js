// The player's Save menu in a notebook. The files go to the browser, since the kernel may be far away.

import { save } from "../board/dom.js";
import { asPng, drawPicture } from "../board/picture_drawing.js";

/** @import {Kernel} from "./widget.js" */

/** @param {Kernel} kernel @returns {Save[]} */
export function saves(kernel) {
  /** @param {string} want */
  async function made(want) {
    const { buffers, refusal } = await kernel.ask(want);
    if (refusal) throw new Error(refusal);
    return new Blob(buffers);
  }
  const png = async () => asPng(await drawPicture(await new Response(await made("picture")).json()));
  return [
    { label: "As a .lsviz file, for the app", run: async () => save(await made("file"), "fit.lsviz") },
    { label: "As a picture", run: async () => save(await png(), "fit.png") },
  ];
}
