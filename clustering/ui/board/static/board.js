// The board: one or two panels under one camera. Python sends a base with the points, and then
// feeds it results as they come in. Both carry the number of the script run, their frame.

import { Cloud } from "./cloud.js";
import { element, theme } from "./dom.js";
import { listen } from "./gestures.js";
import { Panel } from "./panel.js";
import { Player } from "./player.js";
import { clusterColours, heatColours } from "./points.js";
import { buildCamera, buildKey, buildTools } from "./toolbar.js";
import { View } from "./view.js";

const views = new Map(); // by data set, so that a camera outlives edits and page switches

export class Board {
  panels = [];
  feeds = [];
  hidden = new Map(); // rows clicked away, until Python has answered
  version = 0;
  hover = -1;
  brush = 28;

  constructor(report) {
    this.report = report;
    this.root = Object.assign(element("div", "ks ks-board"), { board: this });
    this.tools = element("div", "ks-strip", this.root);
    this.row = element("div", "ks-row", this.root);
    const foot = element("div", "ks-strip ks-foot", this.root);
    this.key = element("div", "ks-key", foot);
    this.tip = Object.assign(element("div", "ks-tip"), { hidden: true });
    buildCamera(this, foot);
    new ResizeObserver(() => this.redraw()).observe(this.row);
    // The style sheet gives `color` a transition, which is how a change of theme gets noticed.
    this.root.addEventListener("transitionend", () => this.redraw());
  }

  get settled() {
    return this.panels.every((panel) => panel.frameNumber === this.base.frame);
  }

  show(parent, base) {
    const old = this.base;
    if (old?.frame > base.frame) return;
    if (this.root.parentNode !== parent) parent.replaceChildren(this.root);
    this.base = base;
    base.palette.clusters = base.palette.clusters.split(" ");
    this.cloud = new Cloud(base.dim, base.points, base.added);
    if (!views.has(base.data))
      views.set(base.data, new View(base.dim, base.box ?? this.cloud.box()));
    this.view = views.get(base.data);
    if (old?.data !== base.data || this.panels.length !== base.panels) {
      this.row.replaceChildren();
      this.panels = Array.from({ length: base.panels }, () => new Panel(this));
      for (const panel of this.panels) listen(this, panel);
      this.heat = null;
      this.hidden.clear();
      [this.clusterColours, this.heatColours] = [
        clusterColours(base.palette),
        heatColours(base.palette),
      ];
    }
    if (this.heat) this.heat.stale = true;
    for (const [row, number] of this.hidden) if (number <= base.ack) this.hidden.delete(row);
    if (["tools", "toolbar", "dim"].some((name) => `${old?.[name]}` !== `${base[name]}`))
      buildTools(this);
    this.root.style.setProperty("--ks-spare", `${base.spare}px`);
    this.root.classList.toggle("ks-aside", base.aside);
    this.root.dataset.name = base.name;
    this.version++;
    for (const feed of this.feeds.splice(0).sort((a, b) => a.order - b.order)) this.feed(feed);
    this.redraw();
  }

  feed(feed) {
    if (!this.base || feed.frame > this.base.frame) return void this.feeds.push(feed);
    if (feed.frame < this.base.frame) return;
    const newest = (holder) => !(holder?.frame === feed.frame && holder.order > feed.order);
    const stamp = { frame: feed.frame, order: feed.order };
    if (feed.heat && newest(this.heat)) {
      this.heat = { ...feed.heat, ...stamp, sizes: feed.heat.shade.map((shade) => 26 + shade / 6) };
      if (this.panels.some((panel) => panel.state.tint === "heat")) this.version++;
    }
    if (feed.film && newest(this.player)) {
      Object.assign((this.player ??= new Player(this)), stamp).load(feed.film);
      for (const panel of this.panels) panel.frameNumber = feed.frame;
    }
    const panel = this.panels[feed.panel];
    if (panel && newest(panel.state)) {
      panel.set({ ...feed.state, ...stamp });
      panel.frameNumber = feed.frame;
    }
    this.redraw();
  }

  send(gesture) {
    const number = this.report({ ...gesture, desk: this.base.desk, data: this.base.data });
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

  draw(now) {
    const frame = this.panels[0]?.frame;
    if (!frame?.clientWidth || !frame.clientHeight) return false;
    const colours = theme(this.root);
    this.view.resize(frame.clientWidth, frame.clientHeight);
    this.cloud.project(this.view);
    // A film that is being replaced may not fit the new points.
    const playing = this.player?.frame === this.base.frame && this.player.tick(now, colours);
    const moving = this.panels.map((panel) => panel.draw(now, colours));
    const tints = this.panels.map((panel) => panel.state.tint);
    const key = JSON.stringify([
      this.base.key,
      colours,
      tints,
      this.heat?.name,
      this.heat?.low,
      this.heat?.high,
    ]);
    if (key !== this.shownKey) buildKey(this, colours);
    this.shownKey = key;
    for (const panel of this.panels)
      panel.root.classList.toggle("ks-busy", panel.frameNumber !== this.base.frame);
    Object.assign(this.root.dataset, {
      settled: this.settled,
      rows: this.base.rows,
      ack: this.base.ack,
    });
    return playing || moving.includes(true);
  }
}
