// The scenes that this browser keeps, in IndexedDB. Every visit writes under ids of its own, so no
// two tabs overwrite each other. A scene that goes on from an older one hides that from the list.

/** @import { Handed } from "../payloads.d.ts" */
/** @typedef {Handed & { id: string, time: number, hidden?: boolean }} Kept */

const SAMPLES = 4; // unedited scenes in the list; work is never dropped
const HIDDEN = 40; // older versions, which a tab that is still open may want back
/** @type {Promise<IDBDatabase> | undefined} */
let opened;

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const answer = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/**
 * Does work in one transaction, and waits until it is written.
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(scenes: IDBObjectStore, parts: IDBObjectStore) => Promise<T>} work
 */
async function transact(mode, work) {
  if (!opened) {
    const request = indexedDB.open("kstable", 1);
    request.onupgradeneeded = () => {
      request.result.createObjectStore("scenes", { keyPath: "id" });
      request.result.createObjectStore("parts");
    };
    opened = answer(request);
  }
  const transaction = (await opened).transaction(["scenes", "parts"], mode);
  const written = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const stores = [transaction.objectStore("scenes"), transaction.objectStore("parts")];
  const [result] = await Promise.all([work(stores[0], stores[1]), written]);
  return result;
}

/** @param {IDBObjectStore} scenes @returns {Promise<Kept[]>} The latest first. */
const all = async (scenes) => (await answer(scenes.getAll())).sort((a, b) => b.time - a.time);

/** @returns {Promise<Kept[]>} The scenes to choose from, the latest first. */
export const recent = () =>
  transact("readonly", async (scenes) => (await all(scenes)).filter((each) => !each.hidden));

/** @param {string} id @returns {Promise<Kept | undefined>} */
export const find = (id) => transact("readonly", (scenes) => answer(scenes.get(id)));

/** @param {Kept} scene @returns {Promise<Map<string, ArrayBuffer>>} */
export const partsOf = (scene) =>
  transact("readonly", async (_, parts) => {
    const found = await Promise.all(scene.parts.map((id) => answer(parts.get(id))));
    return new Map(scene.parts.map((id, index) => [id, found[index] ?? new ArrayBuffer(0)]));
  });

/** @param {Kept[]} kept The latest first. @returns {Kept[]} Those that need not stay. */
function surplus(kept) {
  const samples = kept.filter((each) => !each.hidden && !each.work);
  const first = samples.filter((each) => samples.find(({ name }) => name === each.name) === each);
  const staying = new Set(first.slice(0, SAMPLES));
  const old = kept.filter((each) => each.hidden).slice(HIDDEN);
  return [...samples.filter((each) => !staying.has(each)), ...old];
}

/** @param {Kept} scene @param {Map<string, ArrayBuffer>} contents @param {string} [parent] */
export const put = (scene, contents, parent) =>
  transact("readwrite", async (scenes, parts) => {
    const isNew = !(await answer(scenes.getKey(scene.id)));
    const stored = new Set(await answer(parts.getAllKeys()));
    scenes.put(scene);
    for (const [id, content] of contents) if (!stored.has(id)) parts.put(content, id);
    if (!isNew && scene.parts.every((id) => stored.has(id))) return;
    const older = parent && isNew && (await answer(scenes.get(parent)));
    if (older) scenes.put({ ...older, hidden: true });
    const kept = await all(scenes);
    const dropped = surplus(kept);
    for (const { id } of dropped) scenes.delete(id);
    const used = new Set(kept.flatMap((each) => (dropped.includes(each) ? [] : each.parts)));
    for (const id of stored) if (!used.has(`${id}`)) parts.delete(id);
  });

export const forget = () =>
  transact("readwrite", async (scenes, parts) => {
    scenes.clear();
    parts.clear();
  });
