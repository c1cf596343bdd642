// What the recipient can save.

import { save } from "../board/dom.js";
import { asPng, drawPicture } from "../board/picture_drawing.js";

/** @import {Engine} from "./engine.js" */

const MAYBE_BARRED = "If no file arrived, this site bars downloads. Open the page in a tab of its own.";

/** @param {Engine} engine @param {boolean} isHomework @param {() => string} rest All that follows a page's top. @returns {Save[]} */
export function saves(engine, isHomework, rest) {
  /** @param {string} label @param {string} ending @param {(text: string) => Blob | Promise<Blob>} make @returns {Save} */
  const way = (label, ending, make) => ({
    label,
    async run() {
      const { name, text, remark } = await engine.saved(ending);
      save(await make(text), `${name}.${ending}`);
      if (self !== top && origin === "null" && location.protocol !== "file:") throw new Error(MAYBE_BARRED); // A sandbox refuses in silence.
      return remark;
    },
  });
  const usual = [
    way("As a live page, like this one", "html", (text) => new Blob([text, rest()], { type: "text/html" })),
    way("As a .lsviz file, for the app", "lsviz", (text) => new Blob([text], { type: "application/octet-stream" })),
    way("As a picture", "png", async (text) => asPng(await drawPicture(JSON.parse(text)))),
  ];
  const toHandIn = way("To hand in: my name, answers and figures", "answers.html", (text) => new Blob([text], { type: "text/html" }));
  return isHomework ? [toHandIn, ...usual.slice(0, -1)] : usual; // That has the pictures.
}
