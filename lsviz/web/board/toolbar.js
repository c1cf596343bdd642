// The strip above the chart: the tools, what can be done with the selection, and one line of hint.

import { element } from "./dom.js";
import { KEYS } from "./keyboard.js";
import { peakAt } from "./picking.js";

/** @import {Board} from "./board.js" */

/** Each tool's label and hint. @type {Record<string, string[]>} */
const TOOLS = {
  peaks: ["Peaks", "Click to add a peak. Drag across to set the range"],
  move: ["Move", "Drag a point"],
  add: ["Add", "Click the chart to add a point, or type in the table"],
  zoom: ["Zoom", "Scroll to zoom, drag to pan"],
};

/** @param {string} label @param {(event: MouseEvent) => unknown} onclick @param {string | null} ariaLabel */
const button = (label, onclick, ariaLabel = null) => element("button", { type: "button", onclick, ariaLabel }, label);

export class Toolbar {
  /** @param {Board} board */
  constructor(board) {
    const { editor } = board;
    this.editor = editor;
    this.tools = Object.entries(TOOLS).map(([tool, [label]]) => {
      const pick = () => {
        editor.tool = tool;
        board.settle();
      };
      return Object.assign(button(label, pick), { value: tool });
    });
    this.hint = element("span", { className: "lsviz-hint" });
    this.leaveOut = button("", ({ detail }) => detail > 1 || editor.commitSelection("leave out")); // By then it says Bring back.
    this.selection = element("span", {}, this.leaveOut, button("Delete", () => editor.commitSelection("delete")));
    this.removePeak = button("Remove", () => editor.removePeak());
    this.zooms = element("span", {}, button("+", () => board.zoom(0.7), "Zoom in"), button("−", () => board.zoom(1 / 0.7), "Zoom out"));
    this.reset = button("Show all", () => board.commit({ type: "zoom", ranges: {} }));
    this.parts = [
      element("span", { className: "lsviz-tools", role: "group", ariaLabel: "Tool" }, ...this.tools),
      this.zooms, this.reset, this.hint, this.selection, this.removePeak,
      element("span", { className: "lsviz-keys" }, KEYS),
    ];
  }

  /** @param {BoardData} data */
  update({ leftOut, locked, zoomed, plots, frame, peaks }) {
    const { tool, selected } = this.editor;
    const editable = plots.some(({ panels }) => panels.some(({ points, y }) => points && y.column));
    const addable = plots.some(({ panels }) => panels.some(({ points, x, y }) => points && x.column && y.column));
    for (const each of this.tools) {
      each.ariaPressed = String(each.value === tool);
      each.hidden = (each.value === "add" && !addable) || (each.value === "peaks" && !peaks);
    }
    const usual = editable || tool === "zoom" || tool === "peaks" ? TOOLS[tool][1] : locked ? "The data are locked" : "Edit the data in the table";
    const guessing = tool === "move" && frame.marks.main?.[0].some(({ handle }) => handle?.startsWith("curve/"));
    const inviting = editable && tool === "move" && !frame.regions.alterations && !zoomed;
    const hint = guessing ? "Drag the purple handles to move your guess" : inviting ? `${usual}, and the fit follows` : usual;
    const peak = frame.marks.main?.[0]?.find(({ handle }) => handle === this.editor.chosenHandle && peakAt(handle) !== undefined);
    const text = selected.size ? `${selected.size} selected` : (peak?.text ?? hint);
    this.removePeak.hidden = !peak;
    if (this.hint.textContent !== text) this.hint.textContent = text;
    this.selection.hidden = !selected.size || locked;
    if (selected.size) {
      const out = new Set(leftOut);
      this.leaveOut.textContent = [...selected].every((row) => out.has(row)) ? "Bring back" : "Leave out";
    }
    this.zooms.hidden = tool !== "zoom";
    this.reset.hidden = !zoomed && tool !== "zoom";
  }
}
