// Asks the server for a live page, and shows how far it has got. The bar outlasts the Share menu.

import { Progress } from "../board/progress.js";
import { save } from "../board/dom.js";

/** @import {App} from "./app.js" */

const ASK_EVERY_MS = 400;

export class LivePage {
  progress = new Progress("lsviz-making");
  isMaking = false;

  /** @param {App} app @param {{name: string}} order Its other fields are the sender's choices. */
  async download(app, { name, ...choices }) {
    if (this.isMaking) throw new Error("A live page is still being made. If you have changed anything since, ask again when it has come.");
    this.isMaking = true;
    this.progress.show("Making the live page…");
    const file = app.board.whenCurrent().then(() => app.socket.fetch("live_page", choices)).then((response) => response.blob());
    const ended = file.then(() => true, () => true);
    const pause = () => new Promise((go) => setTimeout(go, ASK_EVERY_MS));
    while (!(await Promise.race([ended, pause()]))) await Promise.race([ended, this.follow(app).catch(() => {})]);
    this.isMaking = false;
    this.progress.show("");
    save(await file, name);
  }

  /** @param {App} app */
  async follow(app) {
    const [share, words] = await (await app.socket.fetch("making", {})).json();
    if (words && this.isMaking) this.progress.show(`${words}…`, share);
  }
}
