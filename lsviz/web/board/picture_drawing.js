// Draws the picture once, as an SVG of its true size. The preview, the PNG and the PDF are all made from that.

import { element } from "./dom.js";

const CANNOT_DRAW = "This browser could not draw the picture.";
const END_OF_HEADER = 33; // A PNG's signature and its first chunk.

/** @param {Picture} picture @returns {Promise<Drawn>} */
export async function drawPicture(picture) {
  const { data, layout } = picture.figure;
  const { width, height } = layout;
  const config = { plotGlPixelRatio: Math.max(2, Math.min(4, picture.dots[0] / width)) };
  const text = await Plotly.toImage({ data, layout, config }, { format: "svg", width, height, imageDataOnly: true }).catch(() => "");
  const root = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  if (root.localName !== "svg" || root.querySelector("parsererror")) throw new Error(CANNOT_DRAW);
  root.setAttribute("width", `${picture.centimetres[0]}cm`);
  root.setAttribute("height", `${picture.centimetres[1]}cm`);
  root.setAttribute("preserveAspectRatio", "none"); // The figure's pixels are whole, and its centimetres are not.
  return { ...picture, svg: new Blob([new XMLSerializer().serializeToString(root)], { type: "image/svg+xml" }) };
}

/** @param {Drawn} picture */
export async function asPng({ svg, dots: [width, height], dots_in_a_metre }) {
  const image = element("img", { src: URL.createObjectURL(svg) });
  const canvas = element("canvas", { width, height });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  canvas.getContext("2d")?.drawImage(image, 0, 0, width, height);
  /** @type {Blob | null} */
  const png = await new Promise((go) => canvas.toBlob(go));
  if (!png) throw new Error(CANNOT_DRAW);
  return withResolution(await png.arrayBuffer(), dots_in_a_metre);
}

/** A pHYs chunk, in place of any that the browser wrote, makes Word set it at its size. @param {ArrayBuffer} png @param {number} dots */
function withResolution(png, dots) {
  const own = new Uint8Array(21);
  const fields = new DataView(own.buffer);
  own.set([0, 0, 0, 9, ...new TextEncoder().encode("pHYs"), 0, 0, 0, 0, 0, 0, 0, 0, 1]);
  fields.setUint32(8, dots);
  fields.setUint32(12, dots);
  fields.setInt32(17, checksum(own.subarray(4, 17)));
  const parts = [png.slice(0, END_OF_HEADER), own];
  for (let start = END_OF_HEADER, chunks = new DataView(png); start < png.byteLength; ) {
    const end = start + 12 + chunks.getUint32(start);
    if (chunks.getUint32(start + 4) !== fields.getUint32(4)) parts.push(png.slice(start, end));
    start = end;
  }
  return new Blob(parts, { type: "image/png" });
}

/** CRC-32. @param {Uint8Array} bytes */
function checksum(bytes) {
  let sum = -1;
  for (const byte of bytes) {
    sum ^= byte;
    for (let bit = 0; bit < 8; bit++) sum = (sum >>> 1) ^ (sum & 1 ? 0xedb88320 : 0);
  }
  return ~sum;
}
