// Keeps this tab's scene: fetches it whenever it changes, and hands it back to a new session.

/** @import { Handed, Mail, Offer } from "../payloads.d.ts" */
/** @import { Kept } from "./store.js" */
/** @typedef {{ scene: Kept, parts: Map<string, ArrayBuffer> }} Whole */
/**
 * @typedef {object} Tab What outlasts a reload.
 * @property {string} [id] The scene that was last kept.
 * @property {string} [lost] The name of a later scene, which was not.
 * @property {string | null} [link] The link that this tab itself put into its address.
 * @property {string} [opening] What the command line asked for then.
 */

import { warn, withdraw } from "./banner.js";
import * as store from "./store.js";

const REFUSED = "This browser will not keep your scene, so a reload would lose it.";
const TOO_LARGE = "This table is too large for the browser to keep, so a reload would lose it.";
const RETRY_MS = 2000;
const COOKIE = "kstable-kept=1; path=/; samesite=strict; max-age="; // a hint for the server

/** @type {Whole | null} It stays in memory too, in case the browser refuses to store it. */
let held = null;
/** @type {string | undefined} The kept scene that the open one goes on from. */
let parent;
/** @type {Mail | null} */
let latest = null;
/** @type {Map<string, string>} For each scene, the stamp that was last dealt with. */
const stamps = new Map();
let busy = false;
let unsafe = false; // whether there is work that is not stored
/** @type {Tab} */
const tab = attempt(() => JSON.parse(sessionStorage.getItem("kstable") ?? "")) ?? {};

/** @template T @param {() => T} use Storage, which the browser may refuse. */
function attempt(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** @param {Tab} changes */
export function remember(changes) {
  attempt(() => sessionStorage.setItem("kstable", JSON.stringify(Object.assign(tab, changes))));
}

/** @param {number} seconds */
// biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API needs HTTPS
const hint = (seconds) => attempt(() => (document.cookie = COOKIE + seconds));

/** @param {string} path @param {RequestInit} [options] */
const ask = (path, options) => fetch(new URL(`../../kept/${path}`, import.meta.url), options);

/** @param {string} path */
async function get(path) {
  const response = await ask(path);
  if (!response.ok) throw new Error("the server no longer has this scene");
  return response;
}

/** @param {string} session @param {Offer} offer @param {boolean} open */
async function keep(session, { id, work }, open) {
  /** @type {Handed | null} */
  const handed = await (await get(`${session}/${id}`)).json();
  if (!handed) return open && warn(TOO_LARGE, true);
  const [scene, parts] = [{ ...handed, id, time: Date.now() }, new Map()];
  for (const part of scene.parts) {
    const known = held?.parts.get(part);
    parts.set(part, known ?? (await (await get(`${session}/${id}/${part}`)).arrayBuffer()));
  }
  if (open) held = { scene, parts };
  try {
    await store.put(scene, parts, open ? parent : undefined);
  } catch {
    return open && work && warn(REFUSED, true);
  }
  if (!open) return;
  hint(400 * 24 * 3600);
  remember({ id, lost: undefined });
  [parent, unsafe] = [undefined, false];
  dispatchEvent(new Event("kstable-kept"));
}

async function catchUp() {
  if (busy) return;
  busy = true;
  try {
    for (;;) {
      const { session = "", scenes = [] } = latest ?? {};
      const due = scenes.find(({ id, stamp }) => stamps.get(id) !== stamp);
      if (!due) break;
      await keep(session, due, due === scenes.at(-1));
      stamps.set(due.id, due.stamp);
    }
  } catch {
    setTimeout(catchUp, RETRY_MS); // the connection is down, or the scene has moved on
  } finally {
    busy = false;
  }
}

/** @param {Mail} mail */
export function update(mail) {
  const open = mail.scenes[mail.scenes.length - 1];
  const before = latest?.scenes.at(-1);
  if (before && before.id !== open.id) withdraw();
  if (open.id !== tab.id) {
    unsafe = open.work;
    remember({ lost: open.work && !parent ? open.name : undefined });
  }
  remember({ opening: mail.opening });
  latest = mail;
  catchUp();
}

/** The number of the last event whose effect is safe in this tab. */
export const safeUpTo = () => held?.scene.ack ?? 0;

/** @param {string} path @param {Whole} whole @returns {Promise<boolean>} Whether it was opened. */
async function hand(path, { scene, parts }) {
  const sizes = Object.fromEntries([...parts].map(([id, part]) => [id, part.byteLength]));
  const body = new Blob([scene.document, "\n", JSON.stringify(sizes), "\n", ...parts.values()]);
  const response = await ask(path, { method: "POST", body });
  // The session is gone, or a proxy cannot reach it. Another will come.
  if (response.status === 404 || response.status > 501) throw new Error("no session");
  if (response.ok) parent = scene.id;
  else {
    const cause = response.status === 422 ? await response.text() : `error ${response.status}`;
    warn(`“${scene.name}” is still kept under Scene, but did not open: ${cause}.`);
  }
  return response.ok;
}

/** @param {Kept} scene */
const whole = async (scene) => ({ scene, parts: await store.partsOf(scene) });

/** @param {Mail} mail @returns {Promise<Whole | null>} What a page that was just loaded opens. */
async function stored({ opening }) {
  const link = new URLSearchParams(location.search).get("scene");
  if ((link && link !== tab.link) || (opening && opening !== tab.opening)) return null;
  if (tab.lost) return null;
  const scene = tab.id ? await store.find(tab.id) : !link && (await store.recent())[0];
  return scene ? whole(scene) : null;
}

/**
 * Hands the tab's scene to a session that is new to it.
 * @param {Mail} mail
 * @returns {Promise<boolean>} Whether the session goes on where the tab's events left off.
 */
export async function greet(mail) {
  const open = latest?.scenes.at(-1);
  const current = !open || open.id === held?.scene.id || parent === held?.scene.id;
  const found = open ? current && held : await stored(mail).catch(() => null);
  if (!found && (open ? open.work : tab.lost && !tab.link)) {
    warn(`“${open?.name ?? tab.lost}” could not be kept, and is no longer open.`);
  }
  if (!found) return false;
  if (!open) found.scene.ack = 0; // this page numbers its events afresh
  held = found;
  return hand(`${mail.session}?ack=${found.scene.ack}`, found);
}

/** @param {Kept} scene */
export const reopen = async (scene) => hand(latest?.session ?? "", await whole(scene));

/** The id under which the open scene is kept. */
export const openId = () => latest?.scenes.at(-1)?.id;

export async function forget() {
  await store.forget();
  hint(0);
}

addEventListener("beforeunload", (event) => {
  if (unsafe) event.preventDefault();
});
