// What the recipient can save.

import { save } from "../board/dom.js";
import { asPng, drawPicture } from "../board/picture_drawing.js";

/** @import {Engine} from "./engine.js" */

/** @param {Engine} engine @param {() => string} rest All that follows a page's top. @returns {Save[]} */
export function saves(engine, rest) {
  return [
    {
      label: "As a live page, like this one",
      async run() {
        const { name, text } = await engine.saved("page");
        save(new Blob([text, rest()], { type: "text/html" }), `${name}.html`);
      },
    },
    {
      label: "As a .lsviz file, for the app",
      async run() {
        const { name, text } = await engine.saved("file");
        save(new Blob([text], { type: "application/octet-stream" }), `${name}.lsviz`);
      },
    },
    {
      label: "As a picture",
      async run() {
        const { name, text } = await engine.saved("picture");
        save(await asPng(await drawPicture(JSON.parse(text))), `${name}.png`);
      },
    },
  ];
}
