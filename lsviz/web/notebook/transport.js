// The player's transport in a notebook. See notebook/screens.py for its other end.

/** @import {Kernel} from "./widget.js" */

/** @implements {Transport} */
export class KernelTransport {
  /** @param {Kernel} kernel @param {number} count */
  constructor(kernel, count) {
    this.kernel = kernel;
    this.count = count;
    /** @type {(reply: Reply) => void} */
    this.onmessage = () => {};
    /** Told of the session's version before each reply. @type {(version: number) => void} */
    this.onversion = () => {};
  }

  /** @param {Outgoing} message */
  async send(message) {
    const { texts = [], version, fits } = await this.kernel.ask("answer", { message });
    this.onversion(version);
    for (const text of texts) this.onmessage(JSON.parse(text));
    const { model } = this.kernel;
    if (fits > Number(model.get("_fits_seen"))) {
      model.set("_fits_seen", fits);
      model.save_changes();
    }
  }
}
