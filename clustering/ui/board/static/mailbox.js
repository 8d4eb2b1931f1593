// The one way from the browser to Python. Events are numbered and resent until they are
// acknowledged, because Streamlit merges quick updates into one.

const client = Math.random().toString(36).slice(2);
const RESEND_MS = 1500;
let [queue, count, deliver, timer] = [[], 0, null, 0];

function flush() {
  clearTimeout(timer);
  if (!queue.length) return;
  deliver?.("events", { client, queue, sent: Date.now() });
  timer = setTimeout(flush, RESEND_MS);
}

export function report(event) {
  queue = [...queue, { ...event, number: ++count }];
  flush();
  return count;
}

export const reported = () => count;

export function connect({ data, setStateValue }) {
  deliver = setStateValue;
  queue = queue.filter((event) => event.number > data.ack);
  if (!queue.length) clearTimeout(timer);
  // Replacing the address, unlike st.query_params, leaves the Back button usable.
  const query = new URLSearchParams(data.address).toString();
  if (location.search.slice(1) !== query) {
    history.replaceState(history.state, "", location.pathname + (query && `?${query}`));
  }
}
