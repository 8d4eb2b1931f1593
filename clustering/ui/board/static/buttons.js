// A row of buttons whose presses go through the mailbox, so that none is lost.

import { button, element, setText } from "./dom.js";
import { report } from "./mailbox.js";

const PACE_MS = 90;
const rows = new Map();
const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));

class Buttons {
  root = element("div", "ks ks-buttons");
  made = new Map();
  running = null;

  constructor(settled) {
    this.settled = settled;
  }

  show({ desk, actions }) {
    Object.assign(this, { desk, actions });
    for (const [id, node] of this.made) {
      if (!actions.some((action) => action.id === id)) this.made.delete(id), node.remove();
    }
    for (const action of actions) {
      const { id } = action;
      if (!this.made.has(id))
        this.made.set(
          id,
          button(this.root, "", "", () => this.press(id)),
        );
      const node = this.made.get(id);
      if (this.running?.id !== id) setText(node, action.label);
      node.title = action.hint;
      // Only dimmed: a press may be meant for the edit that is still on its way.
      node.classList.toggle("ks-idle", !action.enabled);
      node.classList.toggle("ks-primary", action.primary);
    }
  }

  async press(id) {
    const stopping = this.running?.id === id;
    const find = () => this.actions.find((action) => action.id === id);
    const { type, repeat, label } = find();
    const run = (this.running = repeat > 1 && !stopping ? { id } : null);
    this.show(this);
    if (repeat === 1) report({ type, desk: this.desk });
    for (let done = 0; run && done < repeat; done++) {
      if (this.running !== run || !this.root.isConnected || !find()?.enabled) break;
      setText(this.made.get(id), `Stop (${done + 1} of ${repeat})`);
      report({ type, desk: this.desk });
      await pause(PACE_MS);
      while (this.root.isConnected && !this.settled(this.desk)) await pause(10);
    }
    if (run && this.running === run) {
      this.running = null;
      if (this.made.has(id)) setText(this.made.get(id), label);
    }
  }
}

export function showButtons(parent, data, settled) {
  if (!rows.has(data.name)) rows.set(data.name, new Buttons(settled));
  const row = rows.get(data.name);
  row.show(data);
  if (row.root.parentNode !== parent) parent.replaceChildren(row.root);
}

addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.target.closest?.("input, textarea")) return;
  const type = { z: event.shiftKey ? "redo" : "undo", y: "redo" }[event.key.toLowerCase()];
  const row = [...rows.values()].find((each) => each.root.isConnected);
  if (!type || !row) return;
  event.preventDefault();
  report({ type, desk: row.desk });
});
