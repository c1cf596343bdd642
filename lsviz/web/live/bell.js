// How the page tells a busy worker that commands are waiting. Such a worker gets no messages, and a file can have
// no shared memory. But it can see at any time that an address no longer loads. So each message names a bell,
// which is the address of an empty script, and the page rings it by revoking it.

/** @param {BlobPart} source */
export const scriptAddress = (source) => URL.createObjectURL(new Blob([source], { type: "text/javascript" }));

const load = /** @type {any} */ (globalThis).importScripts?.bind(globalThis);

/** @param {string} address */
function loads(address) {
  try {
    load(address);
    return true;
  } catch {
    return false;
  }
}

/** The page's end. */
export class Ringer {
  constructor() {
    this.bell = scriptAddress(";");
    this.channel = new MessageChannel();
  }

  ring() {
    URL.revokeObjectURL(this.bell);
    this.channel.port1.postMessage(this.bell);
    this.bell = scriptAddress(";");
  }
}

/** Runs in a worker of its own, and revokes the twin of each bell that the page rings. Either may come first. */
function deputy() {
  const halves = new Map();
  const pair = (/** @type {string} */ bell, twin = "") => {
    if (!halves.has(bell)) return void halves.set(bell, twin);
    URL.revokeObjectURL(twin || halves.get(bell));
    halves.delete(bell);
  };
  onmessage = ({ data, ports: [port] }) => (port ? (port.onmessage = (rung) => pair(rung.data)) : pair(data.bell, data.twin));
}

/** The worker's end. Under a file, Chromium lets it load only addresses of its own, which the page cannot revoke. */
export class Ear {
  /** @param {string} bell One that has not been rung. @param {MessagePort} rings */
  constructor(bell, rings) {
    [this.bell, this.watched] = ["", ""];
    this.deputy = loads(bell) ? null : new Worker(scriptAddress(`(${deputy})()`));
    if (this.deputy) this.deputy.postMessage(null, [rings]);
    else rings.close();
    this.listenFor(bell);
    this.isDeaf = !loads(this.watched); // Or it would never let a search finish.
  }

  /** @param {string} bell */
  listenFor(bell) {
    if (bell === this.bell) return;
    this.bell = bell;
    this.watched = this.deputy ? scriptAddress(";") : bell;
    this.deputy?.postMessage({ bell, twin: this.watched });
  }

  hears() {
    return !this.isDeaf && !loads(this.watched);
  }
}
