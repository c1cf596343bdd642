// Why something was refused. Each message shows once, and long enough to be read by someone who types on.

const LEAST_MS = 4000;

export class Messages {
  /** @param {HTMLElement} place */
  constructor(place) {
    this.place = place;
    this.seen = "";
    this.since = 0;
    this.timer = 0;
    place.onclick = () => this.say("");
  }

  /** @param {Message} message @param {string} token */
  follow({ number, text, stands }, token) {
    if (text && this.seen !== `${token} ${number}`) this.say(text);
    this.seen = `${token} ${number}`;
    if (!stands && !this.place.hidden) this.timer ||= setTimeout(() => this.say(""), this.since + LEAST_MS - performance.now());
  }

  /** @param {string} text */
  say(text) {
    clearTimeout(this.timer);
    [this.timer, this.since] = [0, performance.now()];
    Object.assign(this.place, { textContent: text, hidden: !text });
  }
}
