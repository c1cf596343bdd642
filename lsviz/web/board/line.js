// The board's end of its transport: numbered commands, and the previews of a gesture.

const FRAME_MS = 1000 / 60;
const MOST_IN_FLIGHT = 45;
export const MOST_CHARACTERS = 10 * 2 ** 20; // Of pasted text.

export class Line {
  /** @param {Transport} transport */
  constructor(transport) {
    this.transport = transport;
    this.count = transport.count ?? 0;
    this.asked = 0;
    this.unwanted = 0;
    /** When each preview that is on its way was asked for. @type {Map<number, number>} */
    this.inFlight = new Map();
    this.roundTrip = Infinity;
    /** @type {PreviewRequest | null} */
    this.next = null;
  }

  /** @param {Omit<Numbered, "number">} entry */
  commit(entry) {
    this.next = null;
    this.inFlight.clear(); // A command takes the place of a preview that has not been begun.
    this.transport.send({ type: "commands", entries: [{ ...entry, number: ++this.count }] });
  }

  /** Enough are in flight to fill the link, and no more: the newest of the others waits. @param {PreviewRequest} request */
  ask(request) {
    this.next = request;
    const wait = this.roundTrip + (this.transport.holdsBack ?? 0);
    if (this.inFlight.size > Math.min(wait / FRAME_MS + 1, MOST_IN_FLIGHT)) return;
    this.inFlight.set(++this.asked, performance.now());
    this.transport.send({ ...request, type: "preview", number: this.asked });
    this.next = null;
  }

  /** Whether that frame is still wanted. The session skips those that were overtaken. @param {number} number */
  answered(number) {
    this.roundTrip = Math.min(this.roundTrip, performance.now() - (this.inFlight.get(number) ?? -Infinity));
    for (const each of this.inFlight.keys()) if (each <= number) this.inFlight.delete(each);
    if (this.next) this.ask(this.next);
    return number > this.unwanted;
  }

  /** Drop whatever is on its way: the board now shows something newer. */
  forget() {
    Object.assign(this, { next: null, unwanted: this.asked, roundTrip: Infinity });
    this.inFlight.clear();
  }
}
