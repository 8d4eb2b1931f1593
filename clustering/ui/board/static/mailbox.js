// The one way from the browser to Python. Events are numbered and resent until they are
// acknowledged, because Streamlit merges quick updates into one. They are held on to until the
// kept scene includes them, so that each runs exactly once even if the session is lost.

/** @import { Component, Mail } from "../payloads.d.ts" */

import { greet, remember, safeUpTo, update } from "./keeper.js";

const RESEND_MS = 1500;
/** @type {{ number: number }[]} */
let events = [];
/** @type {Component["setStateValue"] | undefined} */
let deliver;
/** @type {Mail | undefined} */
let latest;
/** @type {Set<string>} */
const known = new Set();
let session = ""; // the one that has been greeted
let greeting = "";
let count = 0;
let acknowledged = 0;
let timer = 0;

/** Sends what is not acknowledged. Even with nothing to send, that asks for another run. */
export function poke() {
  const queue = events.filter((event) => event.number > acknowledged);
  if (session === latest?.session) deliver?.("events", { session, queue, sent: Date.now() });
}

function flush() {
  clearTimeout(timer);
  if (!events.some((event) => event.number > acknowledged)) return;
  poke();
  timer = setTimeout(flush, RESEND_MS);
}

/**
 * Sends an event, and returns its number.
 * @param {{ type: string, workspace: string, data?: string }} event
 */
export function report(event) {
  events = [...events, { ...event, number: ++count }];
  flush();
  return count;
}

export const reported = () => count;

/**
 * Whether a later session has replaced this one. A new one's picture can overtake its first mail.
 * @param {string} id
 */
export const isOver = (id) => id !== latest?.session && known.has(id);

/** @param {Mail} mail */
function take(mail) {
  acknowledged = mail.ack;
  events = events.filter((event) => event.number > Math.min(mail.ack, safeUpTo()));
  if (!mail.address) return;
  // Replacing the address, unlike st.query_params, leaves the Back button usable.
  const query = new URLSearchParams(mail.address).toString();
  if (location.search.slice(1) !== query) {
    history.replaceState(history.state, "", location.pathname + (query && `?${query}`));
  }
  remember({ link: mail.address.scene ?? null });
  update(mail);
}

/** @param {Mail} mail The first from a new session. */
async function meet(mail) {
  greeting = mail.session;
  /** @type {boolean | undefined} */
  let resumed;
  while (resumed === undefined && greeting === mail.session) {
    resumed = await greet(mail).catch(() => new Promise((go) => setTimeout(go, RESEND_MS)));
  }
  if (greeting !== mail.session) return;
  // Events that were meant for a scene that is gone must not fall on another.
  if (session && !resumed) events = [];
  session = mail.session;
  acknowledged = resumed ? safeUpTo() : 0;
  if (resumed || mail.waiting) poke();
  else if (latest) take(latest);
  flush();
}

/** @param {Mail} mail @param {Component["setStateValue"]} setStateValue */
export function connect(mail, setStateValue) {
  deliver = setStateValue;
  latest = mail;
  known.add(mail.session);
  if (mail.session !== greeting) meet(mail);
  else if (mail.session !== session) return;
  else if (mail.waiting) poke();
  else take(mail);
}
