// The widget's own module. A notebook may save it with every widget, so it only reaches the kernel and fetches the rest.

const PATIENCE_MS = 2500;
const STILL = "This is a still picture, since Python is busy or has stopped. If it has stopped, run this cell again.";

/** Requests to the kernel, from one of the places where a widget is shown. */
export class Kernel {
  /** @param {WidgetModel} model @param {(isLate: boolean) => void} onWait */
  constructor(model, onWait) {
    this.model = model;
    this.onWait = onWait;
    this.screen = String(crypto.getRandomValues(new Uint32Array(2)));
    this.asked = 0;
    this.timer = 0;
    /** @type {Map<number, (reply: KernelReply) => void>} */
    this.waiting = new Map();
    /** Told of the replies to the widget's other screens. @type {(reply: KernelReply) => void} */
    this.onOther = () => {};
    model.on("msg:custom", this.receive);
  }

  /** @param {string} want @returns {Promise<KernelReply>} */
  ask(want, more = {}) {
    this.timer ||= this.later();
    return new Promise((answer) => {
      this.waiting.set(++this.asked, answer);
      try {
        this.model.send({ ...more, want, screen: this.screen, number: this.asked });
      } catch {
        this.onWait(true); // The kernel has been restarted or shut down.
      }
    });
  }

  receive = (/** @type {KernelReply} */ reply, /** @type {DataView<ArrayBuffer>[]} */ buffers) => {
    if (reply.screen !== this.screen) return this.onOther(reply);
    this.waiting.get(reply.number)?.({ ...reply, buffers });
    this.waiting.delete(reply.number);
    clearTimeout(this.timer);
    this.timer = this.waiting.has(this.asked) ? this.later() : 0;
    this.onWait(false);
  };

  later() {
    return setTimeout(() => this.onWait(true), PATIENCE_MS);
  }

  close() {
    clearTimeout(this.timer);
    this.model.off("msg:custom", this.receive);
  }
}

/** It crosses once for each page: widgets take turns, and one whose kernel falls silent loses its turn. @param {Kernel} kernel */
async function bundle(kernel) {
  /** @type {{turn?: Promise<unknown>, module?: Promise<Bundle>}} */
  const shared = (/** @type {any} */ (globalThis)[Symbol.for(`lsviz ${kernel.model.get("_bundle")}`)] ??= {});
  const fetched = Promise.resolve(shared.turn).then(async () => {
    const reply = shared.module ? null : await kernel.ask("bundle");
    if (reply) shared.module ??= unpacked(new Blob(reply.buffers));
  });
  shared.turn = Promise.race([fetched, new Promise((pass) => setTimeout(pass, 4 * PATIENCE_MS))]);
  await fetched;
  return /** @type {Promise<Bundle>} */ (shared.module);
}

/** @param {Blob} bytes */
async function unpacked(bytes) {
  const code = await new Response(bytes.stream().pipeThrough(new DecompressionStream("gzip"))).blob();
  const address = URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
  return import(address).finally(() => URL.revokeObjectURL(address));
}

/** @param {{model: WidgetModel, el: HTMLElement}} view */
function render({ model, el }) {
  const closing = new AbortController();
  // The same still is the output before this one. In JupyterLab, a copy of the notebook must keep its own.
  const name = model.get("_name");
  const saved = `.${name}:not(.jp-OutputArea *), .jp-OutputArea:has(.lsviz-notebook) .${name}`;
  el.innerHTML = `<div class="lsviz-notebook" style="position: relative"><style>${saved} { display: none; }</style>
    <div class="lsviz-until-live">${model.get("_still")}<small role="status"></small></div></div>`;
  const frame = /** @type {HTMLElement} */ (el.firstElementChild);
  const notice = /** @type {HTMLElement} */ (frame.querySelector("[role=status]"));
  const kernel = new Kernel(model, (isLate) => (notice.textContent = isLate ? STILL : ""));
  kernel.ask("version").then(async ({ version }) => {
    const { play, styles } = await bundle(kernel);
    if (!closing.signal.aborted) play(frame, styles, kernel, version, closing.signal);
  });
  return () => {
    kernel.close();
    closing.abort();
  };
}

export default { render };
