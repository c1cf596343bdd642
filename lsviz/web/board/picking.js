// What lies under the pointer, and the command for putting it somewhere else.

import { heightAt } from "./space.js";

/** @import {Panel, Plot} from "./plot.js" */

/**
 * Something that can be picked up: a data point (`row`), a handle, or a point about to be added.
 * @typedef {{panel: Panel, at: Spot, row?: number, handle?: string, name?: string, like?: number}} Thing
 */

/** The pointer's panel, and its place there in pixels. @param {Plot} plot @param {MouseEvent} event */
export function locate(plot, event) {
  for (const panel of plot.panels()) {
    const at = within(plot, panel, event);
    if (at.x >= 0 && at.y >= 0 && at.x <= panel.across.length && at.y <= panel.up.length) return { panel, at };
  }
  return null;
}

/** @param {Plot} plot @param {Panel} panel @param {MouseEvent} event */
export function within(plot, { across, up }, event) {
  const box = plot.root.getBoundingClientRect();
  return { x: event.clientX - box.left - across.offset, y: event.clientY - box.top - up.offset };
}

/** @param {Panel} panel @returns {Thing[]} */
export function pointsOf(panel) {
  const { info: { points }, across, up } = panel;
  if (!points) return [];
  return points.rows.map((row, i) => ({ panel, row, at: { x: across.pixel(points.x[i]), y: up.pixel(points.y[i]) } }));
}

/** @param {Plot} plot @param {Panel} panel @returns {Thing[]} */
export function handlesOf(plot, panel) {
  return (plot.marks[panel.index] ?? [])
    .filter((mark) => mark.handle)
    .map(({ handle, text, x, y }) => ({ panel, handle, name: text, at: { x: panel.across.pixel(x[0]), y: panel.up.pixel(y[0]) } }));
}

/** @param {Thing[]} things @param {Spot} at @param {number} reach */
export function nearest(things, at, reach = Infinity) {
  let best = null;
  for (const thing of things) {
    const distance = Math.hypot(thing.at.x - at.x, thing.at.y - at.y);
    if (distance <= reach) [best, reach] = [thing, distance];
  }
  return best;
}

/** Where Python has the centre of the peak with this handle. Undefined for any other. @param {string} [handle] */
export const peakAt = (handle) => (handle?.startsWith("peak/") ? Number(handle.slice("peak/".length)) : undefined);

/** @param {Panel} panel */
export const isEditable = ({ info }) => Boolean(info.points && (info.x.column || info.y.column));

/** The height on the screen of the floor under a point in 3D. @param {PanelInfo} info @param {number | undefined} row */
const floorOf = ({ lift, points }, row) => Number(lift?.floors[Number(points?.rows.indexOf(Number(row)))]);

/**
 * Where a thing can go: inside its panel, and only along the axes that stand for real columns.
 * @param {Thing} thing @param {Spot} to
 */
export function allowed({ panel: { info, across, up }, at, row, handle }, to) {
  if (info.lift) {
    const floor = floorOf(info, row);
    return { x: at.x, y: Math.min(Math.max(at.y + (to.y - at.y) * info.lift.pace, floor - 0.995 * info.lift.rise), floor - 0.005 * info.lift.rise) };
  }
  const inside = (/** @type {number} */ pixel, /** @type {number} */ length) => Math.min(Math.max(pixel, 1), length - 1);
  return {
    x: handle || info.x.column ? inside(to.x, across.length) : at.x,
    y: handle || info.y.column ? inside(to.y, up.length) : at.y,
  };
}

/** @param {Thing} thing @param {Spot} to @returns {Command} */
export function commandFor({ panel: { info, across, up }, at, row, handle, like }, to) {
  const { lift } = info;
  if (lift) {
    const [value, next] = [to.y, to.y - lift.pace].map((y) => heightAt(lift, (floorOf(info, row) - y) / lift.rise));
    return { type: "move", row, to: to.y === at.y ? [] : [{ column: info.y.column, value, pixel: next - value }] };
  }
  const [x, y] = /** @type {const} */ ([["x", across], ["y", up]]).map(([side, scale]) => ({
    column: info[side].column,
    value: scale.value(to[side]),
    pixel: Math.abs(scale.value(to[side] + 1) - scale.value(to[side])),
    adjusted_along: side === "y" ? info.adjusted : "",
  }));
  if (handle) return { type: "grip", handle, x: x.value, y: y.value, pixel: x.pixel };
  if (row === undefined) return { type: "add", at: [x, y], like };
  // A straight pull leaves the other coordinate exactly as it was measured.
  const moved = [to.x !== at.x && x, to.y !== at.y && y];
  return { type: "move", row, to: moved.filter((position) => position && position.column) };
}
