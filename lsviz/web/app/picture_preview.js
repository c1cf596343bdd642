// Shows the picture as it will be saved. In the large preview its box can be moved, and a click labels a point.

import { element } from "../board/dom.js";
import { drawPicture } from "../board/picture_drawing.js";
import { fetchPicture } from "./exports.js";

/** @import {App} from "./app.js" */

const REACH = 14; // Pixels from a point, within which a click picks it.
const STEP = 0.02; // Of the picture's width, for an arrow key.
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Preview {
  /** @param {HTMLElement} place @param {App} app @param {boolean} isLarge */
  constructor(place, app, isLarge) {
    this.app = app;
    this.isLarge = isLarge;
    /** @type {Drawn | undefined} */
    this.picture = undefined;
    /** Where the box has been taken, until the picture has it there. @type {[number, number] | undefined} */
    this.moved = undefined;
    this.drawing = this.stale = this.holding = false;
    this.image = element("img", { alt: "The picture as it will be saved", draggable: false });
    this.handle = element("button", { type: "button", hidden: true, ariaLabel: "The box of results. Drag it, or use the arrow keys" });
    this.sheet = element("div", { className: "lsviz-sheet", hidden: true }, this.image, this.handle);
    this.isWanted = isLarge;
    this.offer = element("button", { className: "lsviz-copy", type: "button", hidden: true }, "Show the picture");
    this.offer.onclick = () => {
      this.isWanted = true;
      this.refresh();
    };
    this.words = element("p", { className: "lsviz-quiet", role: "status" });
    this.root = element("div", { className: `lsviz-preview${isLarge ? " lsviz-large" : ""}` }, element("div", {}, this.sheet, this.offer), this.words);
    place.append(this.root);
    if (isLarge) this.listen();
    const release = isLarge ? this.takeMessages() : () => {};
    const onView = () => {
      if (this.root.isConnected) return this.refresh();
      app.board.removeEventListener("view", onView); // The menu has closed.
      release();
      URL.revokeObjectURL(this.image.src);
    };
    app.board.addEventListener("view", onView);
    this.refresh();
  }

  /** The wide menu covers the board's messages, so they are shown here. Returns the way to stop. */
  takeMessages() {
    const { board } = this.app;
    const shown = element("p", { className: "lsviz-problem", role: "alert", hidden: true });
    const clear = () => (shown.hidden = true);
    const observer = new MutationObserver(() => {
      const { textContent } = board.messages.place;
      if (!textContent || !this.root.isConnected) return;
      Object.assign(shown, { textContent, hidden: false });
      board.messages.say("");
    });
    observer.observe(board.messages.place, { childList: true });
    board.addEventListener("commit", (shown.onclick = clear));
    this.root.append(shown);
    return () => {
      observer.disconnect();
      board.removeEventListener("commit", clear);
    };
  }

  /** One drawing at a time, and only the last is shown. */
  async refresh() {
    this.stale = true;
    if (this.drawing) return;
    this.drawing = true;
    this.root.ariaBusy = "true";
    while (this.stale && this.root.isConnected) {
      this.stale = false;
      await this.draw().catch(({ message }) => (this.words.textContent = message));
    }
    this.drawing = false;
    this.root.ariaBusy = "false";
  }

  /** The page stands still while many markers are drawn, and the menu may have been opened for something else. */
  async draw() {
    const picture = await fetchPicture(this.app);
    this.offer.hidden = this.isWanted || !picture.is_slow;
    if (this.stale || !this.offer.hidden) return;
    const drawn = await drawPicture(picture);
    if (!this.stale) this.show(drawn);
  }

  /** @param {Drawn} picture */
  show(picture) {
    URL.revokeObjectURL(this.image.src);
    this.picture = picture;
    this.image.src = URL.createObjectURL(picture.svg);
    const { width, height } = picture.figure.layout;
    this.sheet.style.setProperty("--shape", String(width / height));
    this.sheet.hidden = false;
    const remarks = picture.remarks.map((remark) => element("b", {}, ` ${remark}`));
    this.words.replaceChildren(...(this.isLarge ? [picture.about, ...remarks] : []));
    if (!this.holding) this.moved = undefined;
    this.placeHandle();
  }

  placeHandle() {
    const [box] = (this.isLarge && this.picture?.box) || [];
    this.handle.hidden = !box;
    if (!box || !this.picture) return;
    const { width, height } = this.picture.figure.layout;
    const [left, top] = this.moved ?? box;
    const percent = (/** @type {number} */ part, /** @type {number} */ whole) => `${(100 * part) / whole}%`;
    Object.assign(this.handle.style, {
      left: percent(left, width),
      top: percent(top, height),
      width: percent(box[2], width),
      height: percent(box[3], height),
      // On its way, it carries its own part of the picture.
      backgroundImage: this.moved ? `url(${this.image.src})` : "",
      backgroundSize: `${percent(width, box[2])} ${percent(height, box[3])}`,
      backgroundPosition: `${percent(box[0], width - box[2])} ${percent(box[1], height - box[3])}`,
    });
  }

  listen() {
    const { handle, image } = this;
    handle.onpointerdown = (down) => {
      const [left, top] = this.moved ?? this.picture?.box?.[0] ?? [0, 0];
      const [startX, startY] = this.at(down);
      handle.setPointerCapture(down.pointerId);
      handle.onpointermove = (event) => {
        const [x, y] = this.at(event);
        this.move(left + x - startX, top + y - startY);
      };
    };
    handle.onlostpointercapture = () => {
      handle.onpointermove = null;
      this.drop();
    };
    handle.onkeydown = (event) => {
      if (!(event.key in ARROWS) || !this.picture?.box) return;
      event.preventDefault();
      event.stopPropagation();
      const [left, top] = this.moved ?? this.picture.box[0];
      const step = STEP * this.picture.figure.layout.width * (event.shiftKey ? 5 : 1);
      this.move(left + step * ARROWS[event.key][0], top + step * ARROWS[event.key][1]);
    };
    handle.onkeyup = handle.onblur = () => handle.onpointermove || this.drop();
    image.onpointermove = (event) => (image.style.cursor = this.pointNear(event) ? "pointer" : "");
    image.onclick = (event) => {
      const point = this.pointNear(event);
      if (!point || event.detail > 1) return;
      point[3] = !point[3];
      this.app.commit({ type: "label point", row: point[0], value: point[3] ? "" : null });
    };
  }

  /** @param {number} left @param {number} top */
  move(left, top) {
    if (!this.picture?.box) return;
    const [box, room] = this.picture.box;
    const within = (/** @type {number} */ value, /** @type {number} */ i) => Math.max(room[i], Math.min(value, room[i] + room[i + 2] - box[i + 2]));
    this.moved = [within(left, 0), within(top, 1)];
    this.holding = true;
    this.placeHandle();
  }

  /** A drag, or a key held down, is one step of undo. */
  drop() {
    const { moved, holding, picture } = this;
    this.holding = false;
    if (!moved || !holding || !picture?.box) return;
    const [box, room] = picture.box;
    const [across, down] = moved.map((value, i) => Math.min(1, (value - room[i]) / Math.max(room[i + 2] - box[i + 2], 1)));
    this.stale = this.drawing; // What is being drawn has the box where it was.
    this.app.commit({ type: "move box", value: [across, 1 - down] });
  }

  /** In the picture's own pixels. @param {MouseEvent} event */
  at({ clientX, clientY }) {
    const { left, top, width } = this.image.getBoundingClientRect();
    const scale = this.picture?.figure.layout.width / width;
    return [(clientX - left) * scale, (clientY - top) * scale, scale];
  }

  /** @param {MouseEvent} event */
  pointNear(event) {
    const [x, y, scale] = this.at(event);
    const distance = (/** @type {Picture["points"][0]} */ point) => Math.hypot(point[1] - x, point[2] - y);
    return this.picture?.points.filter((point) => distance(point) < REACH * scale).sort((a, b) => distance(a) - distance(b))[0];
  }
}
