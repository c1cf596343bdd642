// A student's transport. It delivers every command, across a phone's sleep, reloads, and the teacher's restarts.

/** @import {Pocket} from "./pocket.js" */

const BEAT_MS = 1000;
const BEATS_TO_A_PING = 4;
const STALLED_BEATS = 7;
const FIRST_PATIENCE = 10;
const ELSEWHERE = "The class is open in another tab. Reload to go on here.";
const STALLED = "Reconnecting… What you do is kept, and will be sent.";
const GONE = "The class cannot be reached. Check your Wi-Fi, or ask whether it has ended.";
const GONE_BEATS = 60;

/** @implements {Transport} */
export class Connection {
  /** @param {Pocket} pocket @param {Promise<unknown>} drawable */
  constructor(pocket, drawable) {
    this.pocket = pocket;
    this.drawable = drawable;
    this.count = pocket.state.count;
    this.welcomed = false;
    this.over = false;
    this.silentBeats = 0;
    this.absentBeats = 0;
    this.patience = FIRST_PATIENCE;
    /** Why the class last turned this student away. */
    this.refusal = "";
    /** @type {(reply: Reply) => void} */
    this.onmessage = () => {};
    /** @type {(moved: boolean) => void} */
    this.onnews = () => {};
    /** @type {(words: string, isOver: boolean) => void} */
    this.onstanding = () => {};
    /** @type {() => Sizes} */
    this.sizes = () => ({});
    this.socket = this.connect();
    setInterval(() => this.beat(), BEAT_MS);
    // A phone that wakes has a socket that only looks open.
    for (const type of ["online", "visibilitychange"]) {
      addEventListener(type, () => (this.silentBeats = Math.max(this.silentBeats, this.patience - BEATS_TO_A_PING)));
    }
  }

  beat() {
    if (this.pocket.isTaken()) this.receive({ type: "refusal", words: ELSEWHERE, final: true });
    if (this.over) return;
    const beats = ++this.silentBeats;
    this.absentBeats = this.welcomed ? 0 : this.absentBeats + 1;
    if (beats >= this.patience) {
      // A large view may only be slow, so each socket gets longer.
      Object.assign(this.socket, { onopen: null, onmessage: null, onclose: null }).close();
      Object.assign(this, { welcomed: false, silentBeats: 0, patience: Math.min(this.patience + FIRST_PATIENCE, 6 * FIRST_PATIENCE) });
      this.socket = this.connect();
    } else if (this.socket.readyState === WebSocket.CLOSED) {
      Object.assign(this, { silentBeats: 0, socket: this.connect() });
      this.onstanding(this.trouble(), false);
    } else if (this.welcomed && beats >= BEATS_TO_A_PING) {
      this.socket.send('{"type":"ping"}');
    }
    if (beats > STALLED_BEATS) this.onstanding(this.trouble(), false);
  }

  trouble() {
    return this.refusal || (this.absentBeats > GONE_BEATS ? GONE : STALLED);
  }

  connect() {
    const socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}${location.pathname}/line`);
    socket.onopen = () => {
      const { secret, receipt, heard } = this.pocket.state;
      socket.send(JSON.stringify({ type: "knock", secret, receipt, heard }));
    };
    socket.onclose = () => (this.welcomed = false);
    socket.onmessage = ({ data }) => this.receive(JSON.parse(data));
    return socket;
  }

  /** @param {Reply | ClassReply} reply */
  receive(reply) {
    if (this.over) return;
    if (this.silentBeats > STALLED_BEATS) this.onstanding("", false);
    this.silentBeats = 0;
    if (reply.type === "welcome") this.catchUp(reply.version);
    else if (reply.type === "news") this.onnews(reply.moved);
    else if (reply.type === "receipt") this.pocket.update({ receipt: reply.receipt, heard: reply.heard });
    else if (reply.type === "refusal") {
      Object.assign(this, { refusal: reply.words, over: reply.final, welcomed: false });
      this.onstanding(reply.words, reply.final);
      this.socket.close();
    } else if (reply.type !== "pong") {
      if (reply.type === "view") this.patience = FIRST_PATIENCE;
      this.drawable.then(() => this.onmessage(reply));
    }
  }

  /** The greeting comes last, so that answers go to the scene that they were given in. @param {number} version */
  catchUp(version) {
    Object.assign(this, { welcomed: true, refusal: "" });
    for (const entry of this.pocket.state.entries) if (entry.number > version) this.say({ type: "commands", entries: [entry] });
    this.say({ type: "hello", sizes: this.sizes() });
    this.onstanding("", false);
  }

  /** @param {Outgoing} message */
  send(message) {
    const { pocket } = this;
    if (this.over) return;
    if (message.type === "commands") {
      const entries = message.entries.map(withinSize);
      pocket.update({ entries: [...pocket.state.entries, ...entries], count: entries[entries.length - 1].number });
      this.say({ ...message, entries });
    } else this.say(message);
  }

  /** @param {Outgoing | {type: "next"}} message */
  say(message) {
    if (this.welcomed) this.socket.send(JSON.stringify(message));
  }
}

/** One that closed the socket would be sent again for ever. @param {Numbered} entry @returns {Numbered} */
function withinSize(entry) {
  const most = Number(document.documentElement.dataset.longest);
  return new Blob([JSON.stringify(entry)]).size < most ? entry : { number: entry.number, command: { type: "too long" } };
}
