// A row of buttons whose presses go through the mailbox, so that none is lost.

/** @import { Action, ButtonRow } from "../payloads.d.ts" */
/** @typedef {(workspace: string) => boolean} Settled Whether a workspace's boards show its last event. */

import { button, element, setText } from "./dom.js";
import { report } from "./mailbox.js";

const PACE_MS = 90;
/** @type {Map<string, Buttons>} */
const rows = new Map();
/** @param {number} ms */
const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));

class Buttons {
  root = element("div", "ks ks-buttons");
  workspace = "";
  /** @type {Action[]} */
  actions = [];
  /** @type {Map<string, HTMLButtonElement>} */
  made = new Map();
  /** @type {{ id: string } | null} */
  running = null;

  /** @param {Settled} settled */
  constructor(settled) {
    this.settled = settled;
  }

  /** @param {Pick<ButtonRow, "workspace" | "actions">} row */
  show({ workspace, actions }) {
    this.workspace = workspace;
    this.actions = actions;
    for (const [id, node] of this.made) {
      if (this.find(id)) continue;
      this.made.delete(id);
      node.remove();
    }
    for (const action of actions) {
      const { id } = action;
      const node = this.made.get(id) ?? button(this.root, "", "", () => this.press(id));
      this.made.set(id, node);
      if (this.running?.id !== id) setText(node, action.label);
      node.title = action.hint;
      // Only dimmed: a press may be meant for the edit that is still on its way.
      node.classList.toggle("ks-idle", !action.enabled);
      node.classList.toggle("ks-primary", action.primary);
    }
  }

  /** @param {string} id */
  find(id) {
    return this.actions.find((action) => action.id === id);
  }

  /** @param {string} id @param {string} label */
  relabel(id, label) {
    const node = this.made.get(id);
    if (node) setText(node, label);
  }

  /** @param {string} id */
  async press(id) {
    const action = this.find(id);
    if (!action) return;
    const { type, repeat, label } = action;
    const stopping = this.running?.id === id;
    const run = repeat > 1 && !stopping ? { id } : null;
    this.running = run;
    this.show(this);
    if (repeat === 1) report({ type, workspace: this.workspace });
    for (let done = 0; run && done < repeat; done++) {
      if (this.running !== run || !this.root.isConnected || !this.find(id)?.enabled) break;
      this.relabel(id, `Stop (${done + 1} of ${repeat})`);
      report({ type, workspace: this.workspace });
      await pause(PACE_MS);
      while (this.root.isConnected && !this.settled(this.workspace)) await pause(10);
    }
    if (run && this.running === run) {
      this.running = null;
      this.relabel(id, label);
    }
  }
}

/** @param {ParentNode} parent @param {ButtonRow} data @param {Settled} settled */
export function showButtons(parent, data, settled) {
  const row = rows.get(data.name) ?? new Buttons(settled);
  rows.set(data.name, row);
  row.show(data);
  if (row.root.parentNode !== parent) parent.replaceChildren(row.root);
}

/** The workspace that the page's buttons edit, if it has any. */
export const shownWorkspace = () =>
  [...rows.values()].find((row) => row.root.isConnected)?.workspace;
