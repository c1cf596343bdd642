// The keyboard on a focused chart: choose a point or a handle, move it, add, leave out and delete.

import { allowed, commandFor, handlesOf, isEditable, nearest, pointsOf } from "./picking.js";

/** @import {Plot} from "./plot.js" */
/** @import {Space} from "./space.js" */
/** @import {Thing} from "./picking.js" */
/** @import {Editor} from "./editor.js" */

export const KEYS =
  "← → choose a point · ↑ ↓ and Shift + ← → move it · A adds one · Space leaves it out · Delete removes it";

const STEP = 6; // Pixels.
/** @type {Record<string, Spot>} */
const ARROWS = { ArrowLeft: { x: -1, y: 0 }, ArrowRight: { x: 1, y: 0 }, ArrowUp: { x: 0, y: -1 }, ArrowDown: { x: 0, y: 1 } };

/** @param {Plot} plot @param {Editor} editor */
export function listenToKeys(plot, editor) {
  /** @type {Thing | undefined} */
  let chosen;
  /** A run of one held key is one step of undo. @type {{thing: Thing, to: Spot} | null} */
  let moving = null;

  const things = () =>
    plot.panels().flatMap((panel) => [...handlesOf(plot, panel), ...pointsOf(panel).sort((a, b) => a.at.x - b.at.x)]);

  /** The chosen thing's place among them all, following the selection if the pointer has changed it. @param {Thing[]} all */
  function position(all) {
    const [row] = editor.selected;
    const panel = chosen?.panel.index ?? 0;
    return all.findIndex((thing) =>
      thing.panel.index === panel && (row === undefined ? thing.handle && thing.handle === chosen?.handle : thing.row === row));
  }

  /** @param {number} direction */
  function choose(direction) {
    const all = things();
    const now = position(all);
    chosen = all.at(now < 0 ? Math.min(direction, 0) : (now + direction) % all.length);
    editor.select(chosen?.row === undefined ? [] : [chosen.row], chosen?.handle);
    if (chosen) editor.board.regions.speak(chosen.name ?? `Row ${Number(chosen.row) + 1}`);
  }

  /** @param {Spot} direction */
  function move(direction) {
    const all = things();
    const thing = moving?.thing ?? all[position(all)];
    if (!thing) return choose(1);
    if (!thing.handle && !isEditable(thing.panel)) return;
    const from = moving?.to ?? thing.at;
    moving = { thing, to: allowed(thing, { x: from.x + STEP * direction.x, y: from.y + STEP * direction.y }) };
    editor.busy = true;
    editor.hold(thing, moving.to, commandFor(thing, moving.to));
  }

  function release() {
    if (!moving) return;
    editor.busy = false;
    editor.drop(moving.thing, moving.to, commandFor(moving.thing, moving.to));
    moving = null;
  }

  function add() {
    const panel = plot.panels().find(({ info }) => info.points && info.x.column && info.y.column);
    if (!panel) return;
    const at = { x: panel.across.length / 2, y: panel.up.length / 2 };
    if (editor.tool === "peaks") {
      const [row] = editor.selected;
      return editor.placePeak({ to: panel.across.value((pointsOf(panel).find((each) => each.row === row)?.at ?? at).x) });
    }
    const thing = { panel, at, like: nearest(pointsOf(panel), at)?.row };
    editor.selectsNewPoint = true;
    editor.drop(thing, at, commandFor(thing, at));
  }

  plot.root.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || (editor.busy && !moving)) return;
    const arrow = ARROWS[event.key];
    if (["Delete", "Backspace"].includes(event.key) && editor.removePeak()) return event.preventDefault();
    // After a click on the chart, with nothing chosen, the keys still belong to the page.
    if (!editor.selected.size && !plot.root.matches("[data-keyboard]")) return;
    if (arrow?.x && !event.shiftKey) choose(arrow.x);
    else if (arrow) move(arrow);
    else if (event.key === "a" || event.key === "A") add();
    else if (!actOnSelection(event, editor) && event.key !== " ") return;
    event.preventDefault();
    event.stopPropagation();
  });
  plot.root.addEventListener("keyup", release);
  plot.root.addEventListener("blur", release);
  plot.root.addEventListener("focus", () => plot.root.toggleAttribute("data-keyboard", plot.root.matches(":focus-visible")));
}

/** A 3D view's points are reached in its side views, so here the arrows turn it. @param {Space} space @param {Editor} editor */
export function listenToTurningKeys(space, editor) {
  const { root } = space;
  root.addEventListener("keydown", (event) => {
    const arrow = ARROWS[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey || editor.busy) return;
    // After a click, the arrows still belong to the page, where they step through a talk.
    if (arrow && "turnable" in root.dataset) editor.board.commit(space.turn(space.angle, 4 * STEP * arrow.x, 4 * STEP * arrow.y));
    else if (!actOnSelection(event, editor)) return;
    event.preventDefault();
    event.stopPropagation();
  });
  root.addEventListener("focus", () => root.toggleAttribute("data-turnable", root.matches(":focus-visible")));
}

/** Whether the key was one for that. @param {KeyboardEvent} event @param {Editor} editor */
function actOnSelection({ key }, editor) {
  if (!editor.selected.size) return false;
  if (key === " ") editor.commitSelection("leave out");
  else if (key === "Delete" || key === "Backspace") editor.commitSelection("delete");
  else if (key === "Escape") editor.select([]);
  else return false;
  return true;
}
