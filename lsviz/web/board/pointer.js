// Mouse, pen and touch on a chart: drag, add, click to select, box select and hover.

import { allowed, commandFor, handlesOf, isEditable, locate, nearest, peakAt, pointsOf, within } from "./picking.js";
import { Space } from "./space.js";

/** @import {Plot} from "./plot.js" */
/** @import {Thing} from "./picking.js" */
/** @import {Editor} from "./editor.js" */

const SLACK = 3; // Pixels of wobble that are still a click, or still a straight pull.
const LEAST_RANGE = 12; // Pixels.
const DOUBLE_CLICK_MS = 500;

/** @param {Thing} thing */
const isMovable = (thing) => Boolean(thing.handle || isEditable(thing.panel));

/** @param {Plot} plot @param {Editor} editor */
export function listenToPointer(plot, editor) {
  const { root } = plot;
  let grips = false;
  let added = { time: -Infinity, x: 0 }; // The last peak.

  /** @param {PointerEvent} event */
  function under(event) {
    const place = editor.tool === "zoom" ? null : locate(plot, event);
    if (!place) return null;
    const reach = (event.pointerType === "touch" ? 22 : 11) * plot.scale * (plot instanceof Space ? 0.75 : 1); // There a miss turns the view.
    const handle = nearest(handlesOf(plot, place.panel), place.at, reach + 3);
    return { ...place, thing: handle ?? (editor.tool === "peaks" ? null : nearest(pointsOf(place.panel), place.at, reach)) };
  }

  /**
   * Follows one pointer until it lets go. `end` is told whether it moved, or null if it was called off.
   * @param {PointerEvent} down @param {(event: PointerEvent) => void} move @param {(moved: boolean | null) => void} end
   */
  function follow(down, move, end) {
    const listening = new AbortController();
    const options = { signal: listening.signal, capture: true };
    let moved = false;
    const finish = (/** @type {boolean | null} */ result) => {
      listening.abort();
      editor.busy = grips = false;
      end(result);
    };
    editor.busy = true;
    root.setPointerCapture(down.pointerId);
    Plotly.Fx.unhover(plot.div);
    addEventListener("pointermove", (event) => {
      if (event.pointerId !== down.pointerId) return;
      moved ||= Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > SLACK;
      if (moved) move(event);
    }, options);
    addEventListener("pointerup", (event) => event.pointerId === down.pointerId && finish(moved), options);
    addEventListener("pointercancel", () => finish(null), options);
    const callOff = (/** @type {Event} */ event) => {
      event.stopPropagation(); // This Esc is spent, and must not also end a presentation.
      finish(null);
    };
    addEventListener("keydown", (event) => event.key === "Escape" && callOff(event), options);
    addEventListener("fullscreenchange", callOff, options); // In full screen, all that the page hears of Esc.
  }

  /** @param {PointerEvent} down @param {Thing} thing */
  function drag(down, thing) {
    const adding = thing.row === undefined && !thing.handle;
    let to = thing.at;
    grips = adding || isMovable(thing);
    if (adding) editor.hold(thing, to, commandFor(thing, to));
    follow(down, (event) => {
      const [dx, dy] = [event.clientX - down.clientX, event.clientY - down.clientY].map((d) => (Math.abs(d) > SLACK ? d : 0));
      to = allowed(thing, { x: thing.at.x + dx, y: thing.at.y + dy });
      if (isMovable(thing)) editor.hold(thing, to, commandFor(thing, to));
    }, (moved) => {
      if (moved === null) return editor.letGo();
      if (adding || (moved && isMovable(thing))) return editor.drop(thing, to, commandFor(thing, to));
      editor.letGo();
      if (thing.row !== undefined) editor.toggle(thing.row, down.shiftKey || down.pointerType === "touch");
      else if (peakAt(thing.handle) !== undefined) editor.select([], thing.handle === editor.chosenHandle ? undefined : thing.handle);
    });
  }

  /** @param {PointerEvent} down @param {import("./plot.js").Panel} panel @param {Spot} from */
  function boxSelect(down, panel, from) {
    const before = down.shiftKey ? [...editor.selected] : [];
    const points = pointsOf(panel);
    follow(down, (event) => {
      const to = within(plot, panel, event);
      const inside = points.filter(({ at }) => (at.x - from.x) * (at.x - to.x) <= 0 && (at.y - from.y) * (at.y - to.y) <= 0);
      editor.box = { panel, from, to };
      editor.select([...before, ...inside.map(({ row }) => Number(row))]);
    }, (moved) => {
      editor.box = null;
      editor.select(moved ? [...editor.selected] : before);
      editor.letGo();
    });
  }

  /**
   * A click adds a peak, and a drag across sets the range.
   * @param {PointerEvent} down @param {import("./plot.js").Panel} panel @param {Spot} at
   */
  function markPeaks(down, panel, at) {
    const { across, up } = panel;
    const seen = editor.board.shown?.peaks;
    let end = at.x;
    follow(down, (event) => {
      end = Math.min(Math.max(within(plot, panel, event).x, 0), across.length);
      editor.box = Math.abs(end - at.x) < LEAST_RANGE ? null : { panel, from: { x: at.x, y: 0 }, to: { x: end, y: up.length } };
      editor.board.redrawSoon();
    }, (moved) => {
      const isRange = moved && editor.box;
      const isRepeat = down.timeStamp - added.time < DOUBLE_CLICK_MS && Math.abs(at.x - added.x) < LEAST_RANGE;
      editor.box = null;
      if (isRange) {
        const pixel = Math.abs(across.value(at.x + 1) - across.value(at.x));
        editor.board.commit({ type: "range peaks", column: seen?.column, ends: [at.x, end].map((x) => across.value(x)), pixel, seen });
      } else if (moved === false && !isRepeat && peakAt(editor.chosenHandle) === undefined) {
        added = { time: down.timeStamp, x: at.x };
        editor.dropped.push({ thing: { panel, at, handle: "peak" }, to: at });
        editor.placePeak({ to: across.value(at.x) });
      }
      editor.select([]);
      editor.letGo();
    });
  }

  /** @param {PointerEvent} down @param {Space} space */
  function turn(down, space) {
    const from = space.angle;
    space.labels = [];
    follow(down, (event) => {
      editor.board.preview({ turn: space.turn(from, event.clientX - down.clientX, event.clientY - down.clientY) });
    }, (moved) => {
      if (moved) return editor.board.commit(space.turn(space.angle, 0, 0));
      space.angle = from;
      if (moved === false) editor.select([]);
      editor.letGo();
    });
  }

  root.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || editor.busy) return;
    const found = under(event);
    if (!found && !(plot instanceof Space)) return;
    event.preventDefault();
    root.focus({ preventScroll: true, focusVisible: false });
    if (found?.thing && event.timeStamp - added.time < DOUBLE_CLICK_MS) return; // The new peak's own handle.
    if (found?.thing) return drag(event, found.thing);
    if (plot instanceof Space) return turn(event, plot);
    if (!found) return;
    const { panel, at } = found;
    if (editor.tool === "peaks" && root.dataset.chart === "main") markPeaks(event, panel, at);
    else if (editor.tool === "add" && panel.info.points && panel.info.x.column && panel.info.y.column) {
      drag(event, { panel, at, like: nearest(pointsOf(panel), at)?.row });
    } else boxSelect(event, panel, at);
  }, true);

  root.addEventListener("wheel", (event) => {
    if (editor.tool !== "zoom" || !plot.infos[0]?.lift) return;
    event.preventDefault();
    if (editor.board.isAtRest()) editor.board.zoom(event.deltaY < 0 ? 0.85 : 1 / 0.85);
  }, { passive: false });

  // A finger on a point must not scroll the page; anywhere else it may. Safari decides at the first pixel.
  root.addEventListener("touchmove", (event) => (grips || editor.inHand()) && event.preventDefault(), { passive: false });

  root.addEventListener("pointermove", (event) => {
    if (editor.busy || event.pointerType === "touch") return;
    const thing = under(event)?.thing;
    root.dataset.over = thing ? (isMovable(thing) ? "movable" : "point") : "";
    editor.hover(thing?.row);
  });
  root.addEventListener("pointerleave", () => editor.busy || editor.hover(undefined));
}
