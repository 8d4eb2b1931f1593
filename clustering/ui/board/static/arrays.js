// Turns the array references in a payload into typed arrays, fetching each large one only once.

const TYPES = { uint8: Uint8Array, int32: Int32Array, float32: Float32Array };
const KEPT = 24;
const fetched = new Map();

function load({ $array: type, base64, token }) {
  if (!token) return new TYPES[type](Uint8Array.from(atob(base64), (c) => c.charCodeAt(0)).buffer);
  const key = type + token;
  const array = fetched.get(key) ?? download(token).then((buffer) => new TYPES[type](buffer));
  fetched.delete(key);
  fetched.set(key, array);
  array.catch(() => fetched.delete(key));
  if (fetched.size > KEPT) fetched.delete(fetched.keys().next().value);
  return array;
}

async function download(token) {
  const response = await fetch(new URL(`../../arrays/${token}`, import.meta.url));
  if (!response.ok) throw new Error("the server no longer has this picture");
  return response.arrayBuffer();
}

export async function unpack(payload) {
  const waits = [];
  const walk = (value, put) => {
    if (value?.$array) return waits.push(Promise.resolve(load(value)).then(put));
    if (value === null || typeof value !== "object") return put(value);
    const copy = Array.isArray(value) ? [] : {};
    for (const key in value) walk(value[key], (found) => (copy[key] = found));
    put(copy);
  };
  let result;
  walk(payload, (found) => (result = found));
  await Promise.all(waits);
  return result;
}
