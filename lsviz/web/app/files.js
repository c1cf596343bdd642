// Sends a chosen or dropped file to the server, and shows how far it has got.

import { closest, element } from "../board/dom.js";
import { Progress } from "../board/progress.js";

/** @import {Board} from "../board/board.js" */
/** @import {Socket} from "./socket.js" */

const SENDING = 0.7; // Its share of the bar. The rest is for reading and fitting.
const REFUSALS = /** @type {Record<number, string>} */ ({
  0: "The file did not arrive. Choose it again.",
  413: "This server takes only smaller files. Ask whoever runs it.",
});

export class Files {
  /** @param {Board} board @param {Socket} socket */
  constructor(board, socket) {
    this.board = board;
    this.socket = socket;
    this.progress = new Progress("lsviz-opening");
    /** @type {XMLHttpRequest | null} */
    this.sending = null;
    // Anywhere on the page, or the browser would leave it to show the file.
    addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
    addEventListener("drop", (event) => {
      const files = [...(event.dataTransfer?.files ?? [])];
      if (!files.length) return;
      event.preventDefault();
      this.choose(files, closest(event, "[data-purpose]")?.dataset.purpose ?? "data");
    });
  }

  /** The button that chooses a file. @param {string} label @param {string} purpose */
  opener(label, purpose) {
    const input = element("input", { type: "file", multiple: purpose === "data" });
    input.onchange = () => {
      if (input.files?.length) this.choose([...input.files], purpose);
      input.value = ""; // So that the same file can be chosen again after it was changed.
    };
    const opener = element("label", { className: "lsviz-opener" }, input, element("b", {}, "Choose a file"), element("small", {}, label));
    opener.dataset.purpose = purpose;
    return opener;
  }

  /** Several go as one, after a line that lists them. @param {File[]} files @param {string} purpose */
  choose(files, purpose) {
    if (files.length === 1 || purpose !== "data") return this.open(files[0], purpose);
    const list = JSON.stringify(files.map(({ name, size }) => [name, size]));
    return this.open(new File([list, "\n", ...files], `${files.length} files`), "runs");
  }

  /** @param {File} file @param {string} purpose */
  async open(file, purpose) {
    this.sending?.abort();
    const request = (this.sending = new XMLHttpRequest());
    this.progress.show(`Sending ${file.name}…`);
    try {
      await this.socket.fetch("room", { size: String(file.size) });
      if (this.sending !== request) return;
      await this.send(request, file);
      this.board.commit({ type: "take", name: file.name, purpose });
      await new Promise((go) => ["view", "progress"].forEach((type) => this.board.addEventListener(type, go, { once: true })));
    } catch (error) {
      this.board.messages.say(/** @type {Error} */ (error).message);
    }
    if (this.sending === request) this.progress.show("");
  }

  /** Unlike fetch, this reports an upload's progress. @param {XMLHttpRequest} request @param {File} file */
  send(request, file) {
    request.open("POST", this.socket.address("file", { name: file.name }));
    for (const [name, value] of Object.entries(this.socket.headers())) request.setRequestHeader(name, value);
    request.upload.onprogress = ({ loaded }) => this.progress.show(`Sending ${file.name}…`, (SENDING * loaded) / (file.size || 1));
    request.upload.onload = () => this.progress.show(`Reading ${file.name}…`, SENDING);
    return new Promise((resolve, reject) => {
      request.onload = request.onerror = () => {
        const { status, responseText } = request;
        if (status === 200) resolve(null);
        else reject(new Error(status === 422 ? responseText : (REFUSALS[status] ?? REFUSALS[0])));
      };
      request.send(file);
    });
  }
}
