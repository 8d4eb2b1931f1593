// A small chart that follows the playhead: what has been played is solid, and the rest is faint.

/** @import { ChartSpec } from "../payloads.d.ts" */
/** @import { Context, Theme } from "./dom.js" */
/** @import { Player } from "./player.js" */

import { configure, element, line, setText, surface } from "./dom.js";
import { brief, countUpTo, decades, figure, ticks } from "./numbers.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [38, 10, 6, 18];
const DASHES = { solid: [], dashed: [6, 4], dotted: [2, 3] };

export class Chart {
  layer = element("canvas");
  width = 0;
  height = 0;
  stamp = "";
  time = -1;

  /** @param {ParentNode} parent @param {ChartSpec} spec @param {Player} player */
  constructor(parent, spec, player) {
    this.spec = spec;
    this.player = player;
    const root = element("figure", "ks-chart", parent);
    element("figcaption", "ks-title", root, spec.title).title = spec.about ?? "";
    this.canvas = configure(element("canvas", "", root), { role: "img", ariaLabel: spec.title });
    if (spec.across) element("div", "ks-hint", root, spec.across.title).style.textAlign = "center";
    const key = element("div", "ks-key", root);
    this.readouts = spec.series.map(({ name, colour, dash = "solid" }) => {
      if (!name) return null;
      const item = element("span", "ks-item", key);
      element("span", "ks-swatch", item).style.borderTop = `2.5px ${dash} ${colour}`;
      item.append(name);
      return element("b", "", item);
    });
    const values = spec.series.flatMap(({ y }) => [...y]);
    const finite = values.filter((y) => Number.isFinite(y) && (y > 0 || !spec.log));
    const least = finite.reduce((a, b) => Math.min(a, b), Infinity);
    this.high = finite.reduce((a, b) => Math.max(a, b), 0) || 1;
    this.low = spec.log ? Math.min(this.high / 1.2, least) : 0;
  }

  /** @param {number} time */
  x(time) {
    return LEFT + this.player.shareOf(time) * (this.width - LEFT - RIGHT);
  }

  /** @param {number} value */
  y(value) {
    const { low, high, height, spec } = this;
    const share = spec.log
      ? Math.log(Math.max(value, low) / low) / Math.log(high / low)
      : value / high;
    return height - BOTTOM - share * (height - TOP - BOTTOM);
  }

  paint() {
    const { width, height, spec } = this;
    const context = surface(this.layer, width, height);
    for (const { x, y, colour, style, dash = "solid", faint } of spec.series) {
      configure(context, { strokeStyle: colour, lineWidth: style === "stems" || faint ? 1 : 2 });
      context.globalAlpha = style === "stems" ? 0.28 : faint ? 0.55 : 1;
      context.setLineDash(DASHES[dash]);
      context.beginPath();
      for (let index = 0; index < x.length; index++) {
        const across = this.x(x[index]);
        if (style === "stems") context.moveTo(across, height - BOTTOM);
        else if (style === "steps" && index) context.lineTo(across, this.y(y[index - 1]));
        context.lineTo(across, this.y(y[index]));
      }
      context.stroke();
    }
  }

  /** @param {Context} context @param {Theme} colours */
  axes(context, { ink, font }) {
    const { low, high, width, height, spec, player } = this;
    const { first, last, timed } = player.film;
    configure(context, { font: `11px ${font}`, fillStyle: ink, strokeStyle: ink });
    configure(context, { textBaseline: "middle", textAlign: "right" });
    const values = spec.log && high > 30 * low ? decades(low, high, 4) : ticks(low, high, 3.5);
    for (const value of values) {
      context.globalAlpha = 0.1;
      line(context, [LEFT, this.y(value)], [width - RIGHT, this.y(value)]);
      context.globalAlpha = 0.7;
      context.fillText(brief(value), LEFT - 4, this.y(value), LEFT - 4);
    }
    configure(context, { textAlign: "center", globalAlpha: 0.7 });
    const shift = timed ? 0 : 1; // steps are numbered from 1
    const own = spec.across?.values;
    const times = player.log
      ? decades(1, last, 6)
      : ticks(first + (own ? 0 : shift), last + (own ? 0 : shift), 5).filter(Number.isInteger);
    for (const time of times) {
      context.fillText(brief(own?.[time] ?? time), this.x(own ? time : time - shift), height - 8);
    }
  }

  /** @param {number} time @param {Theme} colours */
  draw(time, colours) {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const stamp = [width, height, this.player.log, colours.ink].join();
    if (!width || !height || (stamp === this.stamp && time === this.time)) return;
    [this.width, this.height] = [width, height];
    if (stamp !== this.stamp) this.paint();
    [this.stamp, this.time] = [stamp, time];
    const [context, head] = [surface(this.canvas, width, height), this.x(time)];
    context.globalAlpha = 1;
    context.drawImage(this.layer, 0, 0, width, height);
    configure(context, { fillStyle: colours.paper, globalAlpha: 0.6 });
    context.fillRect(head + 1, 0, width, height);
    this.axes(context, colours);
    line(context, [head, 0], [head, height - BOTTOM]);
    this.spec.series.forEach(({ x, y, style }, index) => {
      const [readout, known] = [this.readouts[index], countUpTo(x, time) - 1];
      // Steps hold until the next, up to their end. Any other value is for its own row alone.
      const holds = x[known] === time || (style === "steps" && known < x.length - 1);
      const when = holds || !this.player.film.timed ? "" : ` at row ${figure(x[known] ?? 0)}`;
      if (readout) setText(readout, Number.isFinite(y[known]) ? brief(y[known]) + when : "");
    });
  }
}
