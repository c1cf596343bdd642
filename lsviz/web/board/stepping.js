// The keys that step through scenes.

import { closest } from "./dom.js";

/** A clicker sends PageUp and PageDown. @type {Record<string, number>} */
const STEPS = { ArrowLeft: -1, ArrowRight: 1, PageUp: -1, PageDown: 1 };
const USES_ARROWS = "input:not([type=checkbox]), textarea, select, [role=slider], [role=tab], [role=radio], [role=listbox], [role=dialog]";

/** @param {KeyboardEvent} event @param {{commit(command: Command): void}} sender */
export function stepOnKey(event, sender) {
  const by = STEPS[event.key];
  if (!by || event.defaultPrevented || event.repeat || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (closest(event, event.key.startsWith("Arrow") ? USES_ARROWS : "textarea, [role=listbox]")) return;
  event.preventDefault();
  sender.commit({ type: "step", by });
}
