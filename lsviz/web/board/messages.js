// Why something was refused. Each message shows once, and long enough to be read by someone who types on.

const LEAST_MS = 4000;

export class Messages {
  /** @param {HTMLElement} place @param {number} first Earlier messages were shown before a reload. */
  constructor(place, first) {
    this.place = place;
    this.seen = first - 1;
    this.since = 0;
    this.timer = 0;
    place.onclick = () => this.say("");
  }

  /** @param {Message} message */
  follow({ number, text, stands }) {
    const isNew = Boolean(text) && number > this.seen;
    if (isNew) this.say(text);
    this.seen = Math.max(this.seen, number);
    if (stands || this.place.hidden) return;
    const unread = isNew || /** @type {Document | ShadowRoot} */ (this.place.getRootNode()).activeElement?.closest(".lsviz-table");
    this.timer ||= setTimeout(() => this.say(""), unread ? this.since + LEAST_MS - performance.now() : 0);
  }

  /** @param {string} text */
  say(text) {
    clearTimeout(this.timer);
    [this.timer, this.since] = [0, performance.now()];
    Object.assign(this.place, { textContent: text, hidden: !text });
  }
}
