// The player's transport in a notebook. See notebook/screens.py for its other end.

/** @import {Kernel} from "./widget.js" */

/** @implements {Transport} */
export class KernelTransport {
  /** @param {Kernel} kernel @param {number} count */
  constructor(kernel, count) {
    this.kernel = kernel;
    this.count = count;
    this.holdsBack = 40; // Jupyter's socket keeps a reply until TCP has acknowledged the "busy" before it.
    this.painted = Promise.resolve(0);
    /** @type {(reply: Reply) => void} */
    this.onmessage = () => {};
    /** Told of the session's version before each reply. @type {(version: number) => void} */
    this.onversion = () => {};
  }

  /** @param {Outgoing} message */
  async send(message) {
    const { texts = [], version, fits } = await this.kernel.ask("answer", { message });
    if (message.type === "preview") {
      // Jupyter delivers replies in bunches. Of two frames that came together, only the second would be seen.
      const turn = this.painted;
      this.painted = turn.then(() => new Promise(requestAnimationFrame));
      await turn;
    }
    this.onversion(version);
    for (const text of texts) this.onmessage(JSON.parse(text));
    const { model } = this.kernel;
    if (fits > Number(model.get("_fits_seen"))) {
      model.set("_fits_seen", fits);
      model.save_changes();
    }
  }
}
