// One picture of a board: its heading, its canvas, and its centers as they glide.

/** @import { MarkName, Place, State } from "../payloads.d.ts" */
/** @import { Board, Stamp } from "./board.js" */
/** @import { Theme } from "./dom.js" */
/** @import { Look } from "./marks.js" */
/** @typedef {{ from: Place, to: Place, start: number }} Glide */
/** @typedef {{ at: Place, colour: string, label: string, size: number }} Center */

import { drawAxes, drawCells } from "./backdrop.js";
import { calm, contextOf, element, setText, surface } from "./dom.js";
import { drawSketch, MARKS, markScale } from "./marks.js";
import { paintPoints, pointRadius } from "./points.js";

const GLIDE_MS = 450;
const FLASH_MS = 600;
const UNSEEN_PX = 0.1; // a glide with less than this to go is worth no more frames

/** @param {Place} a @param {Place} b */
const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

export class Panel {
  /** @type {State & Partial<Stamp> & { count?: number }} A stream draws only `count` rows. */
  state = {};
  /** @type {Map<number, Glide>} By slot. */
  glides = new Map();
  /** @type {{ at: Place, start: number }[]} */
  flashes = [];
  /** @type {ImageData | null} */
  image = null;
  layer = element("canvas");
  painted = ""; // what the layer was last painted for
  frameNumber = -1;

  /** @param {Board} board */
  constructor(board) {
    this.board = board;
    this.root = element("figure", "ks-panel", board.row);
    this.heading = element("figcaption", "ks-heading", this.root);
    this.title = element("span", "ks-title", this.heading);
    this.note = element("span", "ks-note", this.heading);
    this.frame = element("div", "ks-frame", this.root);
    this.canvas = element("canvas", "", this.frame);
    this.canvas.setAttribute("role", "img");
    this.message = element("div", "ks-message", this.frame);
  }

  /**
   * Show a new state; its centers glide from wherever those of the same colour are now.
   * @param {Panel["state"]} state
   */
  set(state) {
    const { centers = [], slots = [] } = state;
    const [now, before] = [performance.now(), this.glides];
    this.state = state;
    this.painted = "";
    this.glides = new Map();
    centers.forEach((to, index) => {
      const old = before.get(slots[index]);
      const stays = old?.to.every((value, axis) => value === to[axis]);
      const glide = old && stays ? old : { from: old ? this.place(old, now) : to, to, start: now };
      this.glides.set(slots[index], glide);
    });
    setText(this.title, state.title);
    setText(this.note, state.note);
    setText(this.message, state.message);
    this.heading.hidden = !state.title && this.board.panels.length === 1;
    this.title.title = state.about ?? "";
    this.title.style.borderColor = state.accent ?? "";
    this.title.classList.toggle("ks-keyed", Boolean(state.accent));
    const name = [state.title || "The points", `${this.glides.size} centers`, state.note];
    this.canvas.setAttribute("aria-label", name.filter(Boolean).join(", "));
  }

  /** @param {Place} at */
  flash(at) {
    if (!calm()) this.flashes = [...this.flashes.slice(-5), { at, start: performance.now() }];
  }

  /** @param {Glide} glide @param {number} now */
  place({ from, to, start }, now) {
    const time = calm() ? 1 : Math.min(1, Math.max(0, now - start) / GLIDE_MS);
    const eased = 1 - (1 - time) ** 3;
    return to.map((value, axis) => from[axis] + (value - from[axis]) * eased);
  }

  get count() {
    return Math.min(this.state.count ?? Infinity, this.board.cloud.n);
  }

  get live() {
    return this.state.live ?? this.board.base.live;
  }

  paintLayer() {
    const { board, canvas, layer, state } = this;
    const stamp = [board.view.version, board.version, canvas.width, canvas.height].join();
    if (this.painted === stamp) return;
    this.painted = stamp;
    if (this.image?.width !== canvas.width || this.image.height !== canvas.height) {
      [layer.width, layer.height] = [canvas.width, canvas.height];
      this.image = new ImageData(canvas.width, canvas.height);
    }
    const heat = state.tint === "heat" && board.heat;
    const look = {
      count: this.count,
      live: this.live,
      bytes: heat ? heat.shade : state.tint === "heat" ? null : state.labels,
      colours: heat ? board.palette.heatColours : board.palette.clusterColours,
      sizes: heat ? heat.sizes : state.sizes,
      radius: pointRadius(this.count, board.view),
    };
    paintPoints(this.image, board.cloud, board.view, look, board.hidden);
    contextOf(layer).putImageData(this.image, 0, 0);
  }

  /**
   * Draws a frame, and returns whether anything is still moving.
   * @param {number} now @param {Theme} colours
   */
  draw(now, colours) {
    const { board, state } = this;
    const { view, base, cloud, palette } = board;
    const context = surface(this.canvas, view.width, view.height);
    const size = this.glides.size > 24 ? 6 : 9;
    const heated = state.tint === "heat";
    /** @type {Map<number, Center>} */
    const centers = new Map();
    let gliding = false;
    for (const [slot, glide] of this.glides) {
      const at = view.project(this.place(glide, now));
      const colour = heated ? "transparent" : palette.clusters[slot % palette.clusters.length];
      gliding ||= apart(at, view.project(glide.to)) > UNSEEN_PX;
      centers.set(slot, { at, colour, label: `${slot}`, size });
    }
    if (base.cells && state.voronoi && !heated) {
      drawCells(context, view, [...centers.values()], colours);
    }
    this.paintLayer();
    context.drawImage(this.layer, 0, 0, view.width, view.height);
    drawAxes(context, view, base.axes, colours);

    const scale = markScale(view);
    /** @param {MarkName} kind @param {Place} place @param {Look} [look] */
    const mark = (kind, place, look) =>
      MARKS[kind](context, colours, view.project(place), { ...look, scale });
    for (const place of state.seeds ?? []) mark("seed", place);
    for (const { at, slot } of state.ghosts ?? []) {
      const [from, goal] = [view.project(at), this.glides.get(slot)];
      const end = goal && view.project(goal.to);
      if (!end || apart(from, end) > 4) mark("ghost", at, { to: centers.get(slot)?.at, size });
    }
    const gone = state.gone ?? [];
    for (const place of gone) mark("gone", place, { size: gone.length > 12 ? 2.6 : 6 });
    for (const row of board.hidden.keys()) mark("gone", cloud.at(row));
    for (const center of centers.values())
      MARKS.center(context, colours, center.at, { ...center, scale });
    for (const [place, label] of state.names ?? []) mark("name", place, { label });
    for (const place of state.chosen ?? []) mark("chosen", place);
    if (board.hover >= 0 && board.hover < cloud.n) mark("chosen", cloud.at(board.hover));
    this.flashes = this.flashes.filter(({ start }) => now - start < FLASH_MS);
    for (const { at, start } of this.flashes) {
      mark("flash", at, { age: Math.max(0, now - start) / FLASH_MS });
    }
    if (board.sketch) drawSketch(context, colours, board.sketch);
    return this.flashes.length > 0 || gliding;
  }
}
