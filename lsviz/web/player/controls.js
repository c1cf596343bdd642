// Draws Python's controls with the browser's own widgets. Each is made once, so that the focus and typing last.

import { showChoices } from "../board/choices.js";
import { element } from "../board/dom.js";
import { Sliders } from "../board/sliders.js";
import { makeForm } from "./form.js";

/** @import {Board} from "../board/board.js" */
/** @template T @typedef {{root: HTMLElement, show(part: T, view: PlayerData): void}} Control */
/** @typedef {{board: Board, send(command: Command, box?: string): void}} Sender */

const same = (/** @type {unknown} */ one, /** @type {unknown} */ other) => JSON.stringify(one) === JSON.stringify(other);

/** Builds the children again only when what they are made from has changed. @param {HTMLElement} place */
function filling(place) {
  let shown = "";
  return (/** @type {unknown} */ from, /** @type {() => Node[]} */ make) => {
    if (shown !== (shown = JSON.stringify(from))) place.replaceChildren(...make());
  };
}

/** Pills, which are radio buttons or ticks. @param {string} label @param {"radio" | "checkbox"} type */
function pills(label, type) {
  const place = element("div", { className: "lsviz-pills" });
  const [fill, name] = [filling(place), String(Math.random())];
  return {
    root: element("fieldset", {}, element("legend", {}, label), place),
    /** @param {string[]} words @param {boolean[]} chosen @param {(index: number, on: boolean) => void} choose */
    show(words, chosen, choose) {
      fill(words, () => words.map((each) => element("label", {}, element("input", { type, name }), each)));
      place.querySelectorAll("input").forEach((input, i) => Object.assign(input, { checked: chosen[i], onchange: () => choose(i, input.checked) }));
    },
  };
}

/** @param {Sender} sender @param {() => void} [done] @returns {Control<Parts["cards"]>} */
function cards(sender, done) {
  const root = element("div", { className: "lsviz-cards" });
  const fill = filling(root);
  /** @param {Card} card */
  const face = ({ title, picture, detail, leading }) =>
    element("button", { type: "button" }, element("img", { src: picture, alt: "" }), element(leading ? "b" : "span", {}, title), element("small", {}, detail));
  return {
    root,
    show(part) {
      fill(part.cards.map(({ title, picture }) => title + picture), () => part.cards.map(face));
      root.querySelectorAll("button").forEach((button, i) => {
        button.onclick = ({ detail }) => {
          if (detail < 2) sender.send(part.cards[i].command);
          done?.();
        };
      });
    },
  };
}

/** @type {{[Type in keyof Parts]: (first: Parts[Type], sender: Sender) => Control<Parts[Type]>}} */
const MAKERS = {
  switch({ label, look }, sender) {
    const input = element("input", { type: "checkbox", role: look === "toggle" ? "switch" : null });
    return {
      root: element("label", { className: "lsviz-switch" }, input, label),
      show({ on, disabled, command, values }) {
        Object.assign(input, { checked: on, disabled, onchange: () => sender.send({ ...command, value: values[Number(input.checked)] }) });
      },
    };
  },

  choice({ label, look }, sender) {
    if (look === "pills") {
      const row = pills(label, "radio");
      return {
        root: row.root,
        show: ({ options, chosen, command }) =>
          row.show(options.map(([words]) => words), options.map(([, value]) => same(value, chosen)), (i) => sender.send({ ...command, value: options[i][1] })),
      };
    }
    const menu = element("select");
    const fill = filling(menu);
    return {
      root: element("label", { className: "lsviz-field" }, element("span", {}, label), menu),
      show({ options, chosen, command }) {
        fill(options, () => [...options.map(([words]) => new Option(words)), element("option", { hidden: true, disabled: true }, "Choose one")]);
        const found = options.findIndex(([, value]) => same(value, chosen));
        const index = found < 0 ? options.length : found;
        if (menu.selectedIndex !== index) menu.selectedIndex = index;
        menu.onchange = () => sender.send({ ...command, value: options[menu.selectedIndex][1] });
      },
    };
  },

  several({ label }, sender) {
    const row = pills(label, "checkbox");
    return {
      root: row.root,
      show: ({ options, chosen, command }) =>
        row.show(options, options.map((name) => chosen.includes(name)), (i, on) => sender.send({ ...command, [on ? "added" : "removed"]: [options[i]] })),
    };
  },

  kinds(_, { board }) {
    const root = element("div");
    return { root, show: (part, { version }) => showChoices(root, board, { ...part, version }) };
  },

  box({ label, command, look, send: words }, sender) {
    const name = JSON.stringify(command);
    const input = element(look === "cells" || look === "lines" ? "textarea" : "input", { autocomplete: "off", autocapitalize: "off", spellcheck: false, enterKeyHint: "done" });
    const refusal = element("p", { className: "lsviz-problem", role: "alert", hidden: true });
    let [typing, sent] = [false, false];
    const send = () => {
      if (typing) sender.send({ ...command, value: input.value }, name);
      [typing, sent] = [false, true];
    };
    input.oninput = (event) => {
      typing = true;
      if (look === "cells" && /** @type {InputEvent} */ (event).inputType === "insertFromPaste") send();
    };
    input.onchange = input.onblur = send;
    const field = element("label", { className: "lsviz-field" }, element("span", {}, label), input);
    const button = words ? [element("button", { type: "button", className: "lsviz-secondary", onclick: send }, words)] : [];
    return {
      root: element("div", { className: `lsviz-box-${look}` }, field, ...button, refusal),
      show({ text, placeholder }, { refusals }) {
        const why = (sent && refusals[name]) || "";
        Object.assign(refusal, { textContent: why, hidden: !why });
        input.placeholder = placeholder;
        if (!typing && !why && input.value !== text) input.value = text;
      },
    };
  },

  button({ label, look }, sender) {
    const root = element("button", { type: "button", className: `lsviz-${look}` }, label);
    return {
      root,
      show({ command, disabled, again }) {
        // Not `disabled`, which would drop the focus, and the clicks that come before the view does.
        Object.assign(root, { ariaDisabled: String(disabled), ariaBusy: "false" });
        root.onclick = ({ detail }) => {
          if ((detail > 1 && !again) || (root.ariaDisabled === "true" && sender.board.isCurrent())) return;
          root.ariaBusy = "true";
          sender.send(command);
        };
      },
    };
  },

  form: makeForm,

  sliders({ name }, { board }) {
    const root = element("div", { className: `lsviz-sliders lsviz-sliders-${name}` });
    const shown = new Sliders(root, board);
    return { root, show: ({ sliders, readout }, { aim, version }) => shown.show({ aim, version, sliders, readout }) };
  },

  cards: (_, sender) => cards(sender),

  gallery(_, sender) {
    const summary = element("summary");
    const root = element("details", { className: "lsviz-gallery" }, summary);
    const inner = cards(sender, () => {
      root.open = false;
      summary.focus();
    });
    root.append(inner.root);
    return {
      root,
      show(part, view) {
        summary.textContent = part.label;
        inner.show(part, view);
      },
    };
  },

  text() {
    const root = element("div", { className: "lsviz-text" });
    let shown = "";
    return { root, show: ({ html }) => void (html === shown || (root.innerHTML = shown = html)) };
  },

  group({ across }, sender) {
    const inner = new Controls(across ? "lsviz-across" : "lsviz-down", sender);
    return { root: inner.root, show: ({ parts }, view) => inner.show(parts, view) };
  },
};

/** What stays the same for as long as a control is the same one. @param {Part} part */
function identity(part) {
  if (part.type === "gallery") return part.type;
  if (part.type === "form") return JSON.stringify([part.command, part.fields.map(({ label }) => label)]);
  return [part.type, "label" in part && part.label, "name" in part && part.name, "across" in part && part.across, part.type === "box" && JSON.stringify(part.command)].join();
}

export class Controls {
  /** @param {string} className @param {Sender} sender */
  constructor(className, sender) {
    this.root = element("div", { className });
    this.sender = sender;
    /** @type {Map<string, Control<any>>} */
    this.made = new Map();
  }

  /** @param {Part[]} parts @param {PlayerData} view */
  show(parts, view) {
    const earlier = this.made;
    this.made = new Map();
    for (const part of parts) {
      let key = identity(part);
      while (this.made.has(key)) key += "+";
      const control = earlier.get(key) ?? MAKERS[part.type](/** @type {never} */ (part), this.sender);
      control.show(part, view);
      this.made.set(key, control);
    }
    for (const [key, { root }] of earlier) if (!this.made.has(key)) root.remove();
    [...this.made.values()].forEach(({ root }, i) => this.root.children[i] === root || this.root.insertBefore(root, this.root.children[i] ?? null));
  }
}
