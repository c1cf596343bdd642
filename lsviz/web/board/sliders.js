// Sliders that move the board live, and can play through their values. A whole gesture is one step of undo.

import { element } from "./dom.js";

/** @import {Board} from "./board.js" */

class Slider {
  /** @param {Board} board @param {Setting} setting */
  constructor(board, setting) {
    this.board = board;
    this.setting = setting;
    /** @type {Aim | undefined} */
    this.aim = undefined;
    this.playing = new AbortController();
    this.moving = false;
    this.keyIsDown = false;
    this.timer = 0;
    this.range = element("input", { type: "range", ariaLabel: setting.label });
    this.box = element("input", { type: "text", autocomplete: "off", ariaLabel: `${setting.label}, typed` });
    this.once = element("button", { type: "button", onclick: () => this.stepOn() });
    this.play = element("button", { type: "button", onclick: () => (this.timer ? this.release() : this.startPlaying()) });
    this.root = element("div", { className: "lsviz-slider" }, element("span", { textContent: setting.label }), this.box, this.range);
    this.listen();
    if (setting.playing) this.root.append(element("div", {}, this.once, this.play));
  }

  listen() {
    const { range, box } = this;
    range.oninput = () => this.move(range.valueAsNumber);
    range.onkeydown = () => void (this.keyIsDown = true);
    range.onchange = () => this.keyIsDown || this.release();
    range.onpointerup = range.onkeyup = () => this.release();
    range.onpointercancel = range.onblur = () => this.timer || this.release();
    box.onchange = () => (box.value.trim() ? this.commit(box.value) : this.show(this.setting));
    box.oninput = () => void (box.dataset.typing = "");
    box.addEventListener("change", () => delete box.dataset.typing);
  }

  stepOn() {
    const value = this.range.valueAsNumber + 1;
    if (value > (this.setting.playing?.last ?? 0)) return;
    this.range.max = String(Math.max(value, Number(this.range.max)));
    this.move(value);
    this.release();
  }

  startPlaying() {
    const { pause = 0, stride = 1 } = this.setting.playing ?? {};
    const isAtEnd = () => this.range.valueAsNumber >= this.setting.high;
    const next = () => Math.min(this.range.valueAsNumber + stride, this.setting.high);
    this.move(isAtEnd() ? 0 : next());
    this.play.textContent = "Pause";
    this.timer = setInterval(() => (isAtEnd() ? this.release() : this.move(next())), pause);
    // The board belongs to a playing slider, so reaching for anything else pauses it.
    const { signal } = (this.playing = new AbortController());
    for (const type of ["pointerdown", "pointerup", "input", "keydown"]) addEventListener(type, (event) => this.isPausedBy(event) && this.release(), { capture: true, signal });
  }

  /** A finger that goes on to scroll is never heard to lift. A mouse scrolls by the bar. @param {Event} event */
  isPausedBy(event) {
    const target = /** @type {Element} */ (event.composedPath()[0]);
    if (event instanceof KeyboardEvent) return target !== this.play || ![" ", "Enter"].includes(event.key);
    const mayScroll = event instanceof PointerEvent && (event.pointerType === "touch" ? event.type === "pointerdown" : event.offsetX > (target.clientWidth || Infinity));
    return target !== this.play && !mayScroll;
  }

  /** A gesture ends with whatever it was made for. @param {Command} command @param {Aim} aim */
  belongTo(command, aim) {
    if (JSON.stringify(command) !== JSON.stringify(this.setting.command)) this.release();
    this.setting.command = command;
    this.aim = aim;
  }

  /** @param {Setting} setting */
  show(setting) {
    this.setting = setting;
    if (this.moving) return;
    Object.assign(this.range, { min: setting.low, max: setting.high, step: setting.step, value: setting.value });
    if (!("typing" in this.box.dataset)) this.box.value = String(setting.stops?.[setting.value] ?? setting.value);
    this.range.ariaValueText = setting.stops?.[setting.value] ?? null;
    if (!setting.playing) return;
    const { one, all, last } = setting.playing;
    this.once.textContent = one;
    this.play.textContent = all;
    this.once.ariaDisabled = String(setting.value >= last);
  }

  /** @param {number} value */
  move(value) {
    this.moving = true;
    const sent = this.setting.stops?.[value] ?? value;
    this.range.value = String(value);
    this.box.value = String(sent);
    this.board.editor.busy = true;
    this.board.preview({ action: { ...this.setting.command, value: sent } });
  }

  release() {
    this.keyIsDown = false;
    if (!this.moving) return;
    clearInterval(this.timer);
    this.moving = false;
    this.timer = 0;
    this.play.textContent = this.setting.playing?.all ?? "";
    this.playing.abort();
    this.board.editor.busy = false;
    this.commit(this.setting.stops ? this.box.value : Number(this.box.value));
  }

  /** @param {number | string} value */
  commit(value) {
    this.board.commit({ ...this.setting.command, value }, { aim: this.aim });
  }
}

export class Sliders {
  /** @param {HTMLElement} root @param {Board} board */
  constructor(root, board) {
    this.root = root;
    this.board = board;
    /** @type {Map<string, Slider>} */
    this.byLabel = new Map();
    /** @type {HTMLElement | undefined} */
    this.readout = undefined;
  }

  /** @param {string[]} lines */
  read(lines) {
    if (!this.readout) {
      this.readout = element("div", { className: "lsviz-readout", role: "status" }, ...lines.map(() => element("p", {}, "")));
      this.root.prepend(this.readout);
      const follow = (/** @type {Event} */ event) => {
        const { readout } = /** @type {CustomEvent} */ (event).detail;
        if (!this.root.isConnected) this.forgetReadout(follow);
        else if (readout) this.read(readout);
      };
      this.board.addEventListener("rows", follow);
    }
    [...this.readout.children].forEach((line, i) => {
      const text = /** @type {Text} */ (line.firstChild);
      if (text.data !== lines[i]) text.data = lines[i];
    });
  }

  /** @param {(event: Event) => void} listener */
  forgetReadout(listener) {
    this.board.removeEventListener("rows", listener);
    this.readout?.remove();
    this.readout = undefined;
  }

  /** @param {SliderData} data */
  show({ aim, version, sliders, readout }) {
    const { root, board, byLabel: earlier } = this;
    if (readout && (!this.readout || (board.isCurrent(version) && !board.editor.busy))) this.read(readout);
    this.byLabel = new Map();
    for (const [label, slider] of earlier) if (!sliders.some((setting) => setting.label === label)) slider.root.remove();
    sliders.forEach((setting, i) => {
      const slider = earlier.get(setting.label) ?? new Slider(board, setting);
      const there = root.querySelectorAll(".lsviz-slider")[i];
      if (there !== slider.root) root.insertBefore(slider.root, there ?? null);
      slider.belongTo(setting.command, aim);
      if (!earlier.has(setting.label) || board.isCurrent(version)) slider.show(setting);
      this.byLabel.set(setting.label, slider);
    });
  }
}
