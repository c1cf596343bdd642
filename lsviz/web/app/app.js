// The app's one board, joined to its server, to the browser's storage and to the Streamlit page around it.

import { Board } from "../board/board.js";
import { element, find } from "../board/dom.js";
import { stepOnKey } from "../board/stepping.js";
import { Table } from "../board/table.js";
import "./access.js";
import { Autosave } from "./autosave.js";
import { download, sharePicture } from "./exports.js";
import { Files } from "./files.js";
import { Journal } from "./journal.js";
import { LivePage } from "./live_page.js";
import { closeMenu } from "./menus.js";
import { plotlyLoaded } from "./plotly_loader.js";
import { Present } from "./present.js";
import { revealAdditions } from "./reveal.js";
import { Socket } from "./socket.js";
import { TablePlace } from "./table_place.js";
import { followViews } from "./views.js";
import { Widgets } from "./widgets.js";

const STALLED = "The server is not answering. Your changes are kept here, and will be made when it is back.";
const NARROW = matchMedia("(max-width: 767px)"); // Where Streamlit's sidebar becomes a drawer.

/** @param {Component} component @param {AppData} data */
export async function start(component, data) {
  const journal = new Journal();
  const autosave = new Autosave(journal, (command) => app.commit(command));
  await autosave.begin(data.resume);
  const app = new App(component, data, journal, autosave);
  return app;
}

/** Its events: "control", before a widget's command; and "drawn", once the page shows every command. */
export class App extends EventTarget {
  /** @param {Component} component @param {AppData} data @param {Journal} journal @param {Autosave} autosave */
  constructor(component, { token }, journal, autosave) {
    super();
    const stalled = element("div", { className: "lsviz-stalled", role: "alert", hidden: true }, STALLED);
    this.socket = new Socket(journal, token, () => autosave.resume(), (isStalled) => (stalled.hidden = !isStalled));
    this.board = new Board(element("div"), this.socket);
    this.socket.sizes = () => this.board.sizes();
    this.table = new Table(element("div"), this.board);
    this.files = new Files(this.board, this.socket);
    this.livePage = new LivePage();
    this.present = new Present(this);
    this.keeping = 0;
    /** That of the page around the board. @type {Aim | undefined} */
    this.aim = undefined;
    this.widgets = new Widgets(component, {
      commit: (command, box) => this.commit(command, box),
      isCurrent: () => this.socket.welcomed && this.board.isCurrent(),
      state: () => ({ token: journal.state.token, narrow: NARROW.matches }),
      onChange: () => this.showState(),
    });
    this.board.root.append(stalled, this.files.progress.root, this.livePage.progress.root);
    find(this.board.root, ".lsviz-aside").append(element("div", { className: "lsviz-kept" }, autosave.warning, autosave.earlier));
    this.tablePlace = new TablePlace(this.board, this.table);
    revealAdditions(this);
    this.board.addEventListener("commit", () => this.widgets.note(true));
    const keep = async () => {
      this.keeping += 1;
      await autosave.follow(this.socket);
      this.keeping -= 1;
      this.showState();
    };
    followViews(this.board, this.socket, () => {
      this.widgets.redraw();
      return keep();
    });
    // The view may be minutes away.
    this.board.addEventListener("progress", () => this.keeping || !journal.state.entries.length || keep());
    plotlyLoaded.catch(() => this.board.messages.say("The chart could not be loaded. Check the connection, and reload the page."));
    this.listenToPage();
  }

  listenToPage() {
    const openLink = () => {
      const text = location.hash.slice(1);
      if (!text.startsWith("lsviz=")) return;
      this.commit({ type: "open link", text });
      history.replaceState(null, "", location.pathname + location.search); // Or a reload would open it again.
    };
    openLink();
    addEventListener("hashchange", openLink);
    addEventListener("keydown", (event) => this.board.undoOnKey(event));
    addEventListener("keydown", (event) => document.querySelector(".st-key-stepper") && stepOnKey(event, this));
    // Leaving a box is what sends its text.
    addEventListener("beforeunload", () => /** @type {HTMLElement | null} */ (document.activeElement)?.blur());
    NARROW.addEventListener("change", () => this.widgets.redraw());
  }

  /** @param {Command} command @param {string} [box] */
  commit(command, box) {
    const own = { download, picture: sharePicture, "live page": this.livePage.download.bind(this.livePage) }[command.type];
    if (own) return void own(this, /** @type {any} */ (command)).catch(({ message }) => this.board.messages.say(message));
    if (command.type === "start class") {
      command = { ...command, key: crypto.getRandomValues(new Uint32Array(6)).join("-") };
      setTimeout(closeMenu); // It would cover the address.
    }
    this.dispatchEvent(new Event("control"));
    this.board.commit(command, { box, aim: this.aim });
  }

  /** A file that holds all that the user has done so far. @param {string} kind */
  async export(kind) {
    await this.board.whenCurrent();
    return this.socket.fetch("export", { kind });
  }

  /** Until the page is first drawn for this session, its widgets may be those of other work. */
  showState() {
    const { isDrawn } = this.widgets;
    const page = document.documentElement;
    if (isDrawn && !page.hasAttribute("data-listening")) page.toggleAttribute("data-listening", true);
    this.board.root.dataset.page = isDrawn && !this.keeping ? "settled" : "behind";
    if (isDrawn) this.dispatchEvent(new Event("drawn"));
  }
}
