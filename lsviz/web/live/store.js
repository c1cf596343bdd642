// Keeps the recipient's work in the browser, where that is allowed.
//
// On a site, a page's work is filed under its address and its contents. But some browsers give all files on a
// computer one store, which any other page that is opened from a file could read. So there the work is
// encrypted with a secret that only this file holds.

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const done = (request) =>
  new Promise((resolve, reject) => Object.assign(request, { onsuccess: () => resolve(request.result), onerror: () => reject(request.error) }));

const encoded = (/** @type {string} */ text) => new TextEncoder().encode(text);

export class Store {
  /** @param {Opening} opening */
  constructor({ digest, secret }) {
    this.secret = location.protocol === "file:" ? secret.slice(16) : "";
    this.name = this.secret ? secret.slice(0, 16) : `${location.pathname} ${digest}`;
    /** Writes take turns, so that the last one stands. @type {Promise<unknown>} */
    this.turn = Promise.resolve();
  }

  /** Opened for each use, since a browser may close it at any time. @template T @param {IDBTransactionMode} mode @param {(store: IDBObjectStore) => IDBRequest<T>} use */
  async inStore(mode, use) {
    const opening = indexedDB.open("lsviz live pages", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore("work");
    const database = await done(opening);
    const transaction = database.transaction("work", mode);
    const request = use(transaction.objectStore("work"));
    database.close();
    await new Promise((oncomplete, onabort) => Object.assign(transaction, { oncomplete, onabort }));
    return request.result;
  }

  async key() {
    return crypto.subtle.importKey("raw", await crypto.subtle.digest("SHA-256", encoded(this.secret)), "AES-GCM", false, ["encrypt", "decrypt"]);
  }

  /** This page's, the newest first. @returns {Promise<KeptRecord[]>} */
  async read() {
    const found = await this.inStore("readonly", (store) => store.getAll(IDBKeyRange.bound([this.name], [this.name, []])));
    /** @param {{iv: Uint8Array<ArrayBuffer>, sealed: ArrayBuffer}} each */
    const opened = async ({ iv, sealed }) => JSON.parse(new TextDecoder().decode(await crypto.subtle.decrypt({ name: "AES-GCM", iv }, await this.key(), sealed)));
    const records = this.secret ? await Promise.all(found.map(opened)) : found;
    return records.sort((one, other) => other.time - one.time);
  }

  /** @param {KeptRecord} record */
  remove({ id }) {
    return this.inStore("readwrite", (store) => store.delete([this.name, id]));
  }

  /** @param {KeptRecord} work */
  async sealed(work) {
    const iv = crypto.getRandomValues(new Uint8Array(12));
    return { iv, sealed: await crypto.subtle.encrypt({ name: "AES-GCM", iv }, await this.key(), encoded(JSON.stringify(work))) };
  }

  /** @param {KeptRecord} work */
  write(work) {
    const put = async () => {
      const value = this.secret ? await this.sealed(work) : work;
      await this.inStore("readwrite", (store) => store.put(value, [this.name, work.id]));
    };
    return (this.turn = this.turn.then(put, put));
  }
}
