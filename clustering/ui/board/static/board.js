// The board: one or two panels under one camera. Python sends a base with the points, and then
// feeds it results as they come in. Both carry the number of the script run, their frame.

/** @import { Base, Feed, Heat, ToolName } from "../payloads.d.ts" */
/** @import * as mailbox from "./mailbox.js" */
/** @import { Sketch } from "./marks.js" */
/** @import { Gesture } from "./tools.js" */
/** @typedef {Pick<Feed, "frame" | "order">} Stamp Which feed something came from. */

import { Cloud } from "./cloud.js";
import { configure, element, theme } from "./dom.js";
import { listen } from "./gestures.js";
import { listenForKeys } from "./keys.js";
import { Palette } from "./palette.js";
import { Panel } from "./panel.js";
import { listenForPinches } from "./pinch.js";
import { Player } from "./player.js";
import { buildCamera, buildKey, buildTools } from "./toolbar.js";
import { View } from "./view.js";

/** @type {Map<string, View>} By data set, so that a camera outlives edits and page switches. */
const views = new Map();

/** @param {Base} base @param {Cloud} cloud */
function viewOf({ data, dim, box }, cloud) {
  const view = views.get(data) ?? new View(dim, box ?? cloud.box());
  views.set(data, view);
  return view;
}

/** @param {Base} base */
const toolbarOf = ({ tools, toolbar, dim }) => [tools, toolbar, dim].join();

export class Board {
  root = Object.assign(element("div", "ks ks-board"), { board: this });
  tools = element("div", "ks-strip", this.root);
  row = element("div", "ks-row", this.root);
  tip = configure(element("div", "ks-tip"), { hidden: true });
  /** @type {Panel[]} */
  panels = [];
  /** @type {Player | null} */
  player = null;
  /** @type {(Heat & Stamp & { sizes: Uint8Array, stale?: boolean }) | null} */
  heat = null;
  /** @type {Map<number, number>} Rows clicked away, until Python has answered their events. */
  hidden = new Map();
  /** @type {Sketch | null} */
  sketch = null;
  /** @type {ToolName} */
  tool = "look";
  /** @type {ToolName | null} The tool last chosen, which a base may not offer. */
  wanted = null;
  version = 0;
  hover = -1;
  brush = 28;
  request = 0;
  shownKey = "";

  /** @param {typeof mailbox.report} report @param {Base} base @param {Feed[]} feeds */
  constructor(report, base, feeds = []) {
    this.report = report;
    this.base = base;
    this.feeds = feeds;
    this.cloud = new Cloud(base.dim, base.points, base.added);
    this.view = viewOf(base, this.cloud);
    this.palette = new Palette(base.palette);
    const foot = element("div", "ks-strip ks-foot", this.root);
    this.key = element("div", "ks-key", foot);
    buildCamera(this, foot);
    buildTools(this);
    this.buildPanels();
    listenForPinches(this);
    listenForKeys(this);
    new ResizeObserver(() => this.redraw()).observe(this.row);
    // The style sheet gives `color` a transition, which is how a change of theme gets noticed.
    this.root.addEventListener("transitionend", () => this.redraw());
  }

  get settled() {
    return this.panels.every((panel) => panel.frameNumber === this.base.frame);
  }

  buildPanels() {
    this.row.replaceChildren();
    this.panels = Array.from({ length: this.base.panels }, () => new Panel(this));
    for (const panel of this.panels) listen(this, panel);
  }

  /** @param {Base} base */
  replaceBase(base) {
    const old = this.base;
    this.base = base;
    this.cloud = new Cloud(base.dim, base.points, base.added);
    this.view = viewOf(base, this.cloud);
    if (old.data !== base.data || old.panels !== base.panels) {
      this.buildPanels();
      this.heat = null;
      this.hidden.clear();
      this.palette = new Palette(base.palette);
    }
    if (this.heat) this.heat.stale = true;
    for (const [row, number] of this.hidden) if (number <= base.ack) this.hidden.delete(row);
    if (toolbarOf(old) !== toolbarOf(base)) buildTools(this);
  }

  /** @param {ParentNode} parent @param {Base} base */
  show(parent, base) {
    if (this.base.frame > base.frame) return;
    if (this.root.parentNode !== parent) parent.replaceChildren(this.root);
    if (base !== this.base) this.replaceBase(base);
    this.root.classList.toggle("ks-aside", base.aside);
    this.root.dataset.name = base.name;
    this.version++;
    for (const feed of this.feeds.splice(0).sort((a, b) => a.order - b.order)) this.feed(feed);
    this.redraw();
  }

  /** @param {Feed} feed */
  feed(feed) {
    const { frame, order, heat, film, state } = feed;
    if (frame > this.base.frame) return void this.feeds.push(feed);
    if (frame < this.base.frame) return;
    /** @param {Partial<Stamp> | null} holder */
    const newest = (holder) => holder?.frame !== frame || (holder.order ?? 0) <= order;
    if (heat && newest(this.heat)) {
      this.heat = { ...heat, frame, order, sizes: heat.shade.map((shade) => 26 + shade / 6) };
      if (this.panels.some((panel) => panel.state.tint === "heat")) this.version++;
    }
    if (film && newest(this.player)) {
      this.player ??= new Player(this);
      configure(this.player, { frame, order }).load(film);
      for (const panel of this.panels) panel.frameNumber = frame;
    }
    const panel = feed.panel === undefined ? null : this.panels[feed.panel];
    if (panel && newest(panel.state)) {
      panel.set({ ...state, frame, order });
      panel.frameNumber = frame;
    }
    this.redraw();
  }

  /** @param {Gesture} gesture */
  send(gesture) {
    const number = this.report({
      ...gesture,
      workspace: this.base.workspace,
      data: this.base.data,
    });
    if (gesture.type === "delete") {
      this.hidden.set(gesture.row, number);
      this.version++;
    }
  }

  redraw() {
    this.request ||= requestAnimationFrame((now) => {
      this.request = 0;
      if (this.draw(now)) this.redraw();
    });
  }

  /** @param {number} now */
  draw(now) {
    const { base, heat, panels, player, root } = this;
    const frame = panels[0]?.frame;
    if (!frame?.clientWidth || !frame.clientHeight) return false;
    const colours = theme(root);
    this.view.resize(frame.clientWidth, frame.clientHeight);
    this.cloud.project(this.view);
    // A film that is being replaced may not fit the new points.
    const playing = player?.frame === base.frame && player.tick(now, colours);
    const moving = panels.map((panel) => panel.draw(now, colours));
    const tints = panels.map((panel) => panel.state.tint);
    const key = JSON.stringify([base.key, colours, tints, heat?.name, heat?.low, heat?.high]);
    if (key !== this.shownKey) buildKey(this, colours);
    this.shownKey = key;
    for (const panel of panels) {
      panel.root.classList.toggle("ks-busy", panel.frameNumber !== base.frame);
    }
    root.dataset.settled = `${this.settled}`;
    root.dataset.rows = `${base.rows}`;
    root.dataset.ack = `${base.ack}`;
    return playing || moving.includes(true);
  }
}
