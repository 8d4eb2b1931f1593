// The one way from the browser to Python. Events are numbered and resent until they are
// acknowledged, because Streamlit merges quick updates into one.

/** @import { Component, Mail } from "../payloads.d.ts" */

const client = Math.random().toString(36).slice(2);
const RESEND_MS = 1500;
/** @type {{ number: number }[]} */
let queue = [];
/** @type {Component["setStateValue"] | undefined} */
let deliver;
let count = 0;
let timer = 0;

function flush() {
  clearTimeout(timer);
  if (!queue.length) return;
  deliver?.("events", { client, queue, sent: Date.now() });
  timer = setTimeout(flush, RESEND_MS);
}

/**
 * Sends an event, and returns its number.
 * @param {{ type: string, desk: string, data?: string }} event
 */
export function report(event) {
  queue = [...queue, { ...event, number: ++count }];
  flush();
  return count;
}

export const reported = () => count;

/** @param {Mail} mail @param {Component["setStateValue"]} setStateValue */
export function connect({ ack, address }, setStateValue) {
  deliver = setStateValue;
  queue = queue.filter((event) => event.number > ack);
  if (!queue.length) clearTimeout(timer);
  // Replacing the address, unlike st.query_params, leaves the Back button usable.
  const query = new URLSearchParams(address).toString();
  if (location.search.slice(1) !== query) {
    history.replaceState(history.state, "", location.pathname + (query && `?${query}`));
  }
}
