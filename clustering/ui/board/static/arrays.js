// Turns the array references in a payload into typed arrays, fetching each large one only once.

/** @import { ArrayReference } from "../payloads.d.ts" */

/** @type {Record<ArrayReference["$array"], new (buffer: ArrayBuffer) => ArrayBufferView>} */
const TYPES = { uint8: Uint8Array, int32: Int32Array, float32: Float32Array };
const KEPT = 24;
/** @type {Map<string, Promise<ArrayBufferView>>} */
const fetched = new Map();

/** @param {ArrayReference} reference */
function load(reference) {
  const Type = TYPES[reference.$array];
  if ("base64" in reference) {
    return new Type(Uint8Array.from(atob(reference.base64), (c) => c.charCodeAt(0)).buffer);
  }
  const key = reference.$array + reference.token;
  const array = fetched.get(key) ?? download(reference.token).then((buffer) => new Type(buffer));
  fetched.delete(key);
  fetched.set(key, array);
  array.catch(() => fetched.delete(key));
  const [oldest] = fetched.keys();
  if (fetched.size > KEPT) fetched.delete(oldest);
  return array;
}

/** @param {string} token */
async function download(token) {
  const response = await fetch(new URL(`../../arrays/${token}`, import.meta.url));
  if (!response.ok) throw new Error("the server no longer has this picture");
  return response.arrayBuffer();
}

/** @param {object} value @returns {value is ArrayReference} */
const isReference = (value) => "$array" in value;

/** @param {unknown} payload @returns {Promise<unknown>} */
export async function unpack(payload) {
  /** @type {Promise<unknown>[]} */
  const waits = [];
  /** @param {unknown} value @param {(found: unknown) => void} put @returns {unknown} */
  const walk = (value, put) => {
    if (value === null || typeof value !== "object") return put(value);
    if (isReference(value)) return waits.push(Promise.resolve(load(value)).then(put));
    const copy = /** @type {Record<string, unknown>} */ (Array.isArray(value) ? [] : {});
    for (const [key, item] of Object.entries(value)) walk(item, (found) => (copy[key] = found));
    put(copy);
  };
  /** @type {unknown} */
  let result;
  walk(payload, (found) => (result = found));
  await Promise.all(waits);
  return result;
}
