// Boxes that are sent together. What is typed stays until Python has taken it.

import { element } from "../board/dom.js";

/** @import {Control, Sender} from "./controls.js" */

/** @param {Parts["form"]} first @param {Sender} sender @returns {Control<Parts["form"]>} */
export function makeForm({ label, command, fields }, sender) {
  const name = JSON.stringify(command);
  const inputs = fields.map(({ longest, lines }) =>
    element(lines > 1 ? "textarea" : "input", { maxLength: longest, autocomplete: "off", enterKeyHint: "send" }));
  const button = element("button", { type: "button", className: "lsviz-primary" }, label);
  const refusal = element("p", { className: "lsviz-problem", role: "alert", hidden: true });
  const boxes = inputs.map((input, i) => element("label", { className: "lsviz-field" }, element("span", {}, fields[i].label), input));
  // Not a <form>, which a live page's policy and a notebook's sandbox forbid.
  const root = element("div", { className: "lsviz-form" }, ...boxes, button, refusal);
  let [typed, sending] = [false, false];
  const send = () => {
    if (sending || button.disabled) return;
    const value = inputs.map((input) => input.value);
    sender.send({ ...command, value: fields[0].lines > 1 ? value[0] : value }, name);
    [typed, sending] = [false, true];
  };
  root.oninput = () => root.toggleAttribute("data-unsent", (typed = true));
  button.onclick = ({ detail }) => detail < 2 && send();
  root.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing || event.target === button) return;
    event.preventDefault();
    const empty = inputs.find((input) => !input.value.trim());
    if (empty) empty.focus();
    else send();
  };
  return {
    root,
    show(part, { refusals }) {
      const why = refusals[name] ?? "";
      Object.assign(refusal, { textContent: why, hidden: !why });
      root.toggleAttribute("data-unsent", (typed ||= sending && Boolean(why)));
      if (!typed) inputs.forEach((input, i) => (input.value = part.fields[i].text));
      button.disabled = part.disabled;
      sending = false;
    },
  };
}
