// Work kept in this browser's IndexedDB, which holds more than localStorage does.

/** @typedef {{id: string, name: string, saved: number, tab?: string, title?: string, spare?: string, parent?: string, number?: number}} Entry */
/** @typedef {Omit<Entry, "saved"> & {text: string | null}} Work */

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const done = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function open() {
  const request = indexedDB.open("lsviz", 1);
  request.onupgradeneeded = () => {
    request.result.createObjectStore("entries", { keyPath: "id" });
    request.result.createObjectStore("documents");
  };
  return done(request);
}

let database = open();
database.catch(() => {}); // Each use reports it.

/** The list is apart from the documents, so that listing reads none of them. @param {IDBTransactionMode} mode */
async function stores(mode) {
  const begin = async () => (await database).transaction(["entries", "documents"], mode);
  // Safari closes the database of a tab that it has put to sleep, and any browser does when its data are cleared.
  const transaction = await begin().catch(() => (database = open()).then(begin));
  const finished = new Promise((resolve, reject) => Object.assign(transaction, { oncomplete: resolve, onabort: reject }));
  return { entries: transaction.objectStore("entries"), documents: transaction.objectStore("documents"), finished };
}

/** Newest first. @returns {Promise<Entry[]>} */
export async function list() {
  return (await done((await stores("readonly")).entries.getAll())).sort((a, b) => b.saved - a.saved);
}

/** @param {string} id @returns {Promise<Work | undefined>} */
export async function get(id) {
  const { entries, documents } = await stores("readonly");
  const [entry, text] = await Promise.all([done(entries.get(id)), done(documents.get(id))]);
  return entry && { ...entry, text };
}

/** @param {Work & Entry} work */
export async function put({ text, ...entry }) {
  const { entries, documents, finished } = await stores("readwrite");
  entries.put(entry);
  documents.put(text, entry.id);
  await finished;
}

/** @param {Entry[]} unwanted */
export async function remove(unwanted) {
  const { entries, documents, finished } = await stores("readwrite");
  for (const { id } of unwanted) {
    entries.delete(id);
    documents.delete(id);
  }
  await finished;
}

// A class's record lies among the documents, with no entry of its own.

/** @typedef {{id: string, text: string, saved: number}} Taught */

const CLASSES = IDBKeyRange.bound("class/", "class0");

/** Newest first. @returns {Promise<Taught[]>} */
export async function classes() {
  return (await done((await stores("readonly")).documents.getAll(CLASSES))).sort((a, b) => b.saved - a.saved);
}

/** @param {Taught} taught */
export async function putClass(taught) {
  const { documents, finished } = await stores("readwrite");
  documents.put(taught, `class/${taught.id}`);
  await finished;
}

/** @param {Taught[]} unwanted */
export const removeClasses = (unwanted) => remove(unwanted.map(({ id }) => ({ id: `class/${id}`, name: "", saved: 0 })));
