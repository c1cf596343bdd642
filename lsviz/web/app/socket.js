// The board's transport in the app. It delivers every command, across lost connections, reloads and restarts.

import { plotlyLoaded } from "./plotly_loader.js";

/** @import {Journal} from "./journal.js" */

const BEAT_MS = 1000;
const MOST_SILENT_BEATS = 3;
const FIRST_PATIENCE = 15;

/** @implements {Transport} */
export class Socket {
  /**
   * @param {Journal} journal
   * @param {string} offered The token of the session that this page was first drawn for.
   * @param {() => Promise<Numbered>} resume The command that gives a new session the work.
   * @param {(stalled: boolean) => void} onBeat
   */
  constructor(journal, offered, resume, onBeat) {
    this.journal = journal;
    this.offered = offered;
    this.resume = resume;
    this.count = journal.state.count;
    this.welcomed = false;
    this.silentBeats = 0;
    this.patience = FIRST_PATIENCE;
    /** @type {(reply: Reply) => void} */
    this.onmessage = () => {};
    this.onnews = () => {};
    /** @type {() => Sizes} */
    this.sizes = () => ({});
    this.socket = this.connect();
    setInterval(() => {
      onBeat(++this.silentBeats > MOST_SILENT_BEATS);
      if (this.socket.readyState === WebSocket.CLOSED || this.isGivenUp()) this.socket = this.connect();
      else if (this.socket.readyState === WebSocket.OPEN) this.socket.send('{"type":"ping"}');
    }, BEAT_MS);
  }

  /** A socket can die without closing. But a large view may only be slow, so each one gets longer. */
  isGivenUp() {
    if (this.silentBeats < this.patience) return false;
    Object.assign(this.socket, { onopen: null, onmessage: null, onclose: null }).close();
    Object.assign(this, { welcomed: false, patience: 2 * this.patience });
    return true;
  }

  connect() {
    const socket = new WebSocket(new URL("../../line", import.meta.url).href.replace(/^http/, "ws"));
    socket.onopen = () => socket.send(JSON.stringify({ type: "hello", tokens: [this.journal.state.token, this.offered], sizes: this.sizes() }));
    socket.onclose = () => (this.welcomed = false);
    socket.onmessage = ({ data }) => {
      const reply = JSON.parse(data);
      this.silentBeats = 0;
      if (reply.type === "view") this.patience = FIRST_PATIENCE;
      if (reply.type === "welcome") this.catchUp(socket, reply.token, reply.version);
      else if (reply.type === "news") this.onnews();
      else if (reply.type !== "pong") plotlyLoaded.then(() => this.onmessage(reply));
    };
    return socket;
  }

  /** Sends the session all that it has not had. @param {WebSocket} socket @param {string} token @param {number} version */
  async catchUp(socket, token, version) {
    const { journal } = this;
    const opening = version < journal.state.number ? [await this.resume()] : [];
    if (socket.readyState !== WebSocket.OPEN) return;
    journal.update({ token });
    const unheard = journal.state.entries.filter(({ number }) => number > (opening[0]?.number ?? version));
    for (const entries of [...opening, ...unheard].map((entry) => [entry])) socket.send(JSON.stringify({ type: "commands", entries }));
    if (!opening.length && !unheard.length) socket.send('{"type":"commands","entries":[]}');
    this.welcomed = true;
  }

  /** @param {Outgoing} message */
  send(message) {
    if (message.type === "commands" && message.entries.length) this.journal.add(message.entries);
    if (this.welcomed) this.socket.send(JSON.stringify(message));
  }

  /** One of the server's routes. A refusal is thrown, in words for the user. @param {string} route @param {Record<string, string>} query @param {Blob} [body] */
  async fetch(route, query, body) {
    const response = await fetch(this.address(route, query), { method: "POST", headers: this.headers(), body }).catch(() => null);
    if (response?.ok) return response;
    throw new Error(response && [403, 422].includes(response.status) ? await response.text() : "The server did not answer. Try again.");
  }

  /** @param {string} route @param {Record<string, string>} query */
  address(route, query) {
    return new URL(`../../${route}?${new URLSearchParams(query)}`, import.meta.url);
  }

  headers() {
    return { "x-lsviz-token": this.journal.state.token };
  }
}
