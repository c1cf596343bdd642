// Makes Streamlit's widgets senders of commands, and has Streamlit draw the page after each view.
//
// Streamlit's server hears only the latest value of every widget, so it can neither count clicks nor order
// them, nor tell a choice from an echo. Its widget manager in the browser knows all three.

import { Echoes } from "./echoes.js";
import { menuIsOpen } from "./menus.js";
import { above, holdOpenLists } from "./open_list.js";
import { onConnection } from "./plotly_loader.js";

const SETTERS = ["setBoolValue", "setStringValue", "setStringArrayValue", "setDoubleArrayValue"];

/** A widget's id ends in its key. @param {string} id */
const keyOf = (id) => id.replace(/^\$\$ID-\w+-/, "");
/** @param {string} key @returns {Sender | null} */
const senderOf = (key) => (key.startsWith("do{") ? JSON.parse(key.slice(2)) : null);

export class Widgets {
  /**
   * @param {Component} component The board's, which carries `state` to Python with every run.
   * @param {object} app
   * @param {(command: Command, box?: string) => void} app.commit
   * @param {() => boolean} app.isCurrent Whether the board has the view of every command.
   * @param {() => object} app.state
   * @param {() => void} app.onChange
   */
  constructor(component, app) {
    this.component = component;
    this.app = app;
    /** What each widget shows, by its key. @type {Map<string, any>} */
    this.values = new Map();
    this.runs = 0;
    this.drawn = 0;
    this.wanted = false;
    this.urgent = false;
    this.isSecondClick = false;
    const streamlit = above(component.parentElement, ({ stateNode }) => stateNode?.widgetMgr && stateNode);
    streamlit.maybeShowErrorDialog = () => {}; // lsviz has its own words for a lost connection.
    this.echoes = new Echoes(streamlit);
    this.listen(streamlit.widgetMgr);
    holdOpenLists(streamlit, () => this.redraw());
    onConnection(() => this.redraw()); // Streamlit does not run again after it reconnects.
    for (const type of ["mousedown", "keydown", "touchstart"]) {
      addEventListener(type, (event) => (this.isSecondClick = /** @type {UIEvent} */ (event).detail > 1), true);
    }
  }

  /** @param {any} manager */
  listen(manager) {
    /** @param {string} name @param {(original: Function, ...given: any[]) => unknown} instead */
    const wrap = (name, instead) => (manager[name] = instead.bind(null, manager[name].bind(manager)));
    for (const name of SETTERS) {
      wrap(name, (original, id, value, source) => {
        const was = manager.getStringArrayValue({ id }) ?? [];
        this.values.set(keyOf(id), value);
        if (source.fromUser) this.echoes.chose(id, value, this.runs);
        if (source.fromUser && !source.formId) this.changed(keyOf(id), value, was);
        original(id, value, source);
      });
    }
    wrap("setTriggerValue", (original, id, ...rest) => {
      const sender = senderOf(keyOf(id));
      if (sender) this.pressed(sender);
      if (sender && !sender.rerun) return Promise.resolve();
      if (menuIsOpen()) this.echoes.heard(Infinity); // This button may close its menu.
      this.urgent = true; // A click is forgotten unless it is sent at once.
      this.note(true);
      return original(id, ...rest);
    });
    wrap("submitForm", (original, id, ...rest) => {
      this.pressed(/** @type {Sender} */ (senderOf(id)));
      return original(id, ...rest);
    });
    // A run that came before the view would write old values over the user's new ones.
    wrap("sendUpdateWidgetsMessage", (original) => {
      if (!this.urgent && !this.app.isCurrent()) return this.note(true);
      this.component.setStateValue("ask", { ...this.app.state(), run: ++this.runs });
      this.urgent = false;
      original();
      this.note(false);
    });
  }

  /** @param {string} key @param {any} value @param {string[]} was */
  changed(key, value, was) {
    const sender = senderOf(key);
    const chosen = Array.isArray(value) ? (value[0] ?? null) : value;
    this.note(true);
    if (!sender || (sender.only && chosen !== sender.only)) return;
    const { values = {}, many, only, box } = sender;
    const meaning = (/** @type {any} */ option) => (Object.hasOwn(values, option) ? values[option] : option);
    const without = (/** @type {string[]} */ some, /** @type {string[]} */ others) => some.filter((each) => !others.includes(each)).map(meaning);
    const fields = only ? {} : many ? { added: without(value, was), removed: without(was, value) } : { value: meaning(chosen) };
    // A menu may close before the refusal could be read under its box.
    this.app.commit({ ...this.filled(sender), ...fields }, box && !menuIsOpen() ? key : "");
  }

  /** @param {Sender} sender */
  pressed(sender) {
    if (sender.again || !this.isSecondClick) this.app.commit(this.filled(sender));
  }

  /** @param {Sender} sender */
  filled({ command, reads = {} }) {
    const read = Object.entries(reads).map(([field, key]) => [field, this.values.get(key) ?? command[field]]);
    return { ...command, ...Object.fromEntries(read) };
  }

  redraw() {
    this.note(true);
    this.component.setStateValue("ask", {});
  }

  /** @param {boolean} wanted Whether there is anything that no run has yet been asked to show. */
  note(wanted) {
    this.wanted = wanted;
    this.app.onChange();
  }

  /** The last thing on the page has been drawn, in this run. @param {number} run */
  finished(run) {
    this.drawn = run;
    this.echoes.heard(run);
    this.app.onChange();
  }

  get isDrawn() {
    return !this.wanted && this.runs > 0 && this.drawn === this.runs;
  }
}
