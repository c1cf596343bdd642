// The parts of the page that Python mounts. Each is called again whenever its data change.

import { showChoices } from "../board/choices.js";
import { element } from "../board/dom.js";
import { dressed, followSize, isDark } from "../board/plotly.js";
import { Sliders } from "../board/sliders.js";
import { start } from "./app.js";
import { showButtons } from "./buttons.js";
import { CellPicker } from "./cell_picker.js";
import { copyText } from "./exports.js";
import { Preview } from "./picture_preview.js";
import { PlateWells } from "./plate.js";
import { plotlyLoaded } from "./plotly_loader.js";

/** @import {App} from "./app.js" */

/** @type {(app: Promise<App>) => void} */
let begin;
/** One for the page's whole life, so that a remount by Streamlit loses nothing. @type {Promise<App>} */
const ready = new Promise((resolve) => (begin = resolve));
let begun = false;

/** @template T @param {(app: App, place: HTMLElement, data: T) => void} show */
const part = (show) => async (/** @type {Component} */ { parentElement }, /** @type {T} */ data) => void show(await ready, parentElement, data);

/** @param {HTMLElement} place @param {HTMLElement} root */
const hold = (place, root) => root.parentElement === place || place.append(root);

/** @param {Component} component @param {AppData} data */
export async function board(component, data) {
  if (!begun) begin(start(component, data));
  begun = true;
  const app = await ready;
  app.widgets.component = component;
  hold(component.parentElement, app.board.root);
}

export const drawn = part((app, _, /** @type {{run: number, aim?: Aim}} */ { run, aim }) => {
  app.aim = aim;
  app.widgets.finished(run);
});

export const table = part((app, place, /** @type {TableData} */ data) => {
  hold(place, app.table.root);
  app.table.show(data);
  app.tablePlace.arrange();
});

/** @type {WeakMap<HTMLElement, Sliders>} */
const slidersIn = new WeakMap();

export const sliders = part((app, place, /** @type {SliderData} */ data) => {
  const shown = slidersIn.get(place) ?? new Sliders(place, app.board);
  slidersIn.set(place, shown);
  shown.show(data);
});

export const preview = part((app, place, /** @type {boolean} */ isLarge) => {
  if (!place.querySelector(".lsviz-preview")) new Preview(place, app, isLarge);
});

/** @type {WeakMap<HTMLElement, CellPicker>} */
const pickersIn = new WeakMap();

export const cells = part((app, place, /** @type {PickerData} */ data) => {
  const shown = pickersIn.get(place) ?? new CellPicker(place, (command) => app.commit(command));
  pickersIn.set(place, shown);
  shown.show(data);
});

/** @type {WeakMap<HTMLElement, PlateWells>} */
const platesIn = new WeakMap();

export const plate = part((app, place, /** @type {PlateData} */ data) => {
  const shown = platesIn.get(place) ?? new PlateWells(place, app.widgets.values);
  platesIn.set(place, shown);
  shown.show(data);
});

export const choices = part((app, place, /** @type {ChoiceData} */ data) => showChoices(place, app.board, data));

export const buttons = part((app, place, /** @type {{html: string}} */ { html }) => showButtons(place, app, html));

export const door = part((app, place, /** @type {boolean} */ presenting) => app.present.showButton(place, presenting));

export const opener = part((app, place, /** @type {{label: string, purpose: string}} */ { label, purpose }) => {
  if (!place.querySelector(".lsviz-opener")) place.append(app.files.opener(label, purpose));
});

export const copy = part((app, place, /** @type {{label: string, text: string}} */ { label, text }) => {
  const button = place.querySelector("button") ?? place.appendChild(element("button", { className: "lsviz-copy", type: "button" }, label));
  const confirm = () => {
    app.board.messages.say("");
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = label), 1500);
  };
  button.value = text;
  button.onclick = () => copyText(app, button).then(confirm, ({ message }) => app.board.messages.say(message));
});

/** @type {WeakMap<HTMLElement, ResizeObserver>} */
const resizers = new WeakMap();

/**
 * A chart that is only looked at.
 * @param {Component} component
 * @param {{figure: Still, look: Look, height: number, label: string}} data
 */
export function still({ parentElement }, { figure, look, height, label }) {
  const shown = parentElement.querySelector(".lsviz-still");
  const chart = /** @type {PlotlyDiv} */ (shown ?? parentElement.appendChild(element("div", { className: "lsviz-still", role: "img" })));
  chart.ariaLabel = label;
  chart.style.height = `${height}px`;
  const draw = () => {
    const { legend, layout } = figure.settings.findLast(({ width }) => width <= chart.clientWidth) ?? figure.settings[0];
    const sized = { ...structuredClone(layout), width: chart.clientWidth || undefined, height };
    const turned = chart._fullLayout?.scene?._scene?.getCamera();
    if (turned && sized.scene) sized.scene.camera = turned;
    return Plotly.react(chart, dressed({ data: [...figure.data, ...legend], layout: sized }, look, isDark(chart)));
  };
  resizers.get(chart)?.disconnect();
  resizers.set(chart, followSize(chart, draw));
  plotlyLoaded.then(draw);
  return () => plotlyLoaded.then(() => Plotly.purge(chart));
}
