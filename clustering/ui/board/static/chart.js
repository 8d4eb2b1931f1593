// A small chart that follows the playhead: what has been played is solid, and the rest is faint.

import { brief, countUpTo, element, setText, stroke, surface, ticks } from "./dom.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [38, 10, 6, 18];
const DASHES = { solid: [], dashed: [6, 4], dotted: [2, 3] };
const decades = (low, high, most) => {
  const [first, last] = [Math.ceil(Math.log10(low) - 1e-9), Math.floor(Math.log10(high) + 1e-9)];
  const step = Math.max(1, Math.ceil((last - first + 1) / most));
  return Array.from(
    { length: Math.floor((last - first) / step) + 1 },
    (_, index) => 10 ** (first + index * step),
  );
};

export class Chart {
  layer = document.createElement("canvas");

  constructor(parent, spec) {
    this.spec = spec;
    const root = element("figure", "ks-chart", parent);
    element("figcaption", "ks-title", root, spec.title).title = spec.about ?? "";
    this.canvas = Object.assign(element("canvas", "", root), {
      role: "img",
      ariaLabel: spec.title,
    });
    const key = element("div", "ks-key", root);
    this.readouts = spec.series.map(({ name, colour, dash = "solid" }) => {
      if (!name) return null;
      const item = element("span", "ks-item", key);
      element("span", "ks-swatch", item).style.borderTop = `2.5px ${dash} ${colour}`;
      item.append(name);
      return element("b", "", item);
    });
    const finite = spec.series
      .flatMap(({ y }) => [...y])
      .filter((y) => Number.isFinite(y) && (y > 0 || !spec.log));
    this.high = finite.reduce((a, b) => Math.max(a, b), 0) || 1;
    this.low = spec.log
      ? Math.min(
          this.high / 1.2,
          finite.reduce((a, b) => Math.min(a, b), Infinity),
        )
      : 0;
  }

  paint(width, height, player) {
    const { low, high, spec } = this;
    const share = (y) =>
      spec.log ? Math.log(Math.max(y, low) / low) / Math.log(high / low) : y / high;
    this.x = (time) => LEFT + player.shareOf(time) * (width - LEFT - RIGHT);
    this.y = (value) => height - BOTTOM - share(value) * (height - TOP - BOTTOM);
    const context = surface(this.layer, width, height);
    for (const { x, y, colour, style, dash = "solid", faint } of spec.series) {
      Object.assign(context, {
        strokeStyle: colour,
        lineWidth: style === "stems" || faint ? 1 : 2,
      });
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

  axes(context, width, height, player, { ink, font }) {
    const { low, high, spec } = this;
    const { first, last, timed } = player.film;
    Object.assign(context, {
      font: `11px ${font}`,
      fillStyle: ink,
      strokeStyle: ink,
      textBaseline: "middle",
    });
    context.textAlign = "right";
    for (const value of spec.log && high > 30 * low
      ? decades(low, high, 4)
      : ticks(low, high, 3.5)) {
      context.globalAlpha = 0.1;
      stroke(context, [
        [LEFT, this.y(value)],
        [width - RIGHT, this.y(value)],
      ]);
      context.globalAlpha = 0.7;
      context.fillText(brief(value), LEFT - 4, this.y(value), LEFT - 4);
    }
    Object.assign(context, { textAlign: "center", globalAlpha: 0.7 });
    const shift = timed ? 0 : 1; // steps are numbered from 1
    const times = player.log
      ? decades(1, last, 6)
      : ticks(first + shift, last + shift, 5).filter(Number.isInteger);
    for (const time of times) context.fillText(brief(time), this.x(time - shift), height - 8);
  }

  draw(time, player, colours) {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const stamp = [width, height, player.log, colours.ink].join();
    if (!width || !height || (stamp === this.stamp && time === this.time)) return;
    if (stamp !== this.stamp) this.paint(width, height, player);
    Object.assign(this, { stamp, time });
    const [context, head] = [surface(this.canvas, width, height), this.x(time)];
    context.globalAlpha = 1;
    context.drawImage(this.layer, 0, 0, width, height);
    Object.assign(context, { fillStyle: colours.paper, globalAlpha: 0.6 });
    context.fillRect(head + 1, 0, width, height);
    this.axes(context, width, height, player, colours);
    stroke(context, [
      [head, 0],
      [head, height - BOTTOM],
    ]);
    this.spec.series.forEach(({ x, y }, index) => {
      const value = y[countUpTo(x, time) - 1];
      if (this.readouts[index])
        setText(this.readouts[index], Number.isFinite(value) ? brief(value) : "");
    });
  }
}
