// What lies under the points: the axes, and in 2D each center's cell.

/** @import { Axis, Place } from "../payloads.d.ts" */
/** @import { Context, Theme } from "./dom.js" */
/** @import { View } from "./view.js" */

import { configure, line, rectangle, stroke } from "./dom.js";
import { figure, ticks } from "./numbers.js";

/** @param {number[]} values */
function labelled(values) {
  const largest = Math.max(...values.map(Math.abs));
  const step = values.length > 1 ? values[1] - values[0] : largest;
  const digits = Math.max(1, Math.min(15, Math.floor(Math.log10(largest / step || 1)) + 2));
  return values.map((value) => ({ value, text: figure(value, digits) }));
}

/** @param {string} name */
const clipped = (name) => (name.length > 28 ? `${name.slice(0, 27)}…` : name);

/** @param {Context} context @param {View} view @param {Axis[]} axes */
function flatAxes(context, view, [across, up]) {
  const { width, height } = view;
  const [low, high] = [view.unproject([0, height]), view.unproject([width, 0])];
  [across, up].forEach(({ offset, scale }, axis) => {
    const [from, to] = [offset + scale * low[axis], offset + scale * high[axis]];
    for (const { value, text } of labelled(ticks(from, to, (axis ? height : width) / 60))) {
      const place = (value - offset) / scale;
      const at = view.project([place, place])[axis];
      const room = axis
        ? at > 34 && at < height - 24
        : at > 30 && at < width - 50 - context.measureText(clipped(across.name)).width;
      if (!room) continue;
      if (axis) line(context, [0, at], [4, at]);
      else line(context, [at, height], [at, height - 4]);
      context.textAlign = axis ? "left" : "center";
      context.fillText(text, axis ? 7 : at, axis ? at : height - 12);
    }
  });
  context.textAlign = "left";
  context.fillText(`↑ ${clipped(up.name)}`, 6, 12);
  context.textAlign = "right";
  context.fillText(`${clipped(across.name)} →`, width - 6, height - 12);
}

/** @param {Context} context @param {View} view @param {Axis[]} axes */
function boxAxes(context, view, axes) {
  const { low, high } = view.box;
  /** @param {number} bits */
  const corner = (bits) => view.project([0, 1, 2].map((a) => (bits & (1 << a) ? high : low)[a]));
  const middle = view.project(low.map((value, axis) => (value + high[axis]) / 2));
  context.textAlign = "center";
  axes.forEach(({ name, offset, scale }, axis) => {
    const starts = [0, 1, 2, 3, 4, 5, 6, 7].filter((bits) => !(bits & (1 << axis)));
    const edges = starts.map((bits) => [corner(bits), corner(bits | (1 << axis))]);
    context.globalAlpha = 0.18;
    for (const edge of edges) stroke(context, edge);
    // Name the edge that is lowest on screen, or for the upright axis the leftmost.
    /** @param {Place[]} edge */
    const rank = ([a, b]) => (axis === 2 ? a[0] + b[0] : -a[1] - b[1]);
    const [a, b] = edges.reduce((best, edge) => (rank(edge) < rank(best) ? edge : best));
    const [x, y] = [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];
    // Places are 32-bit floats, so a true 0 comes back as up to a millionth of the range.
    const noise = 1e-6 * Math.abs(scale * (high[axis] - low[axis]));
    const ends = [low, high].map((end) => offset + scale * end[axis]);
    const [from, to] = ends.map((end) => figure(Math.abs(end) < noise ? 0 : end));
    const away = 12 / (Math.hypot(x - middle[0], y - middle[1]) || 1);
    const angle = Math.atan((b[1] - a[1]) / (b[0] - a[0] || -1e-9));
    context.save();
    context.globalAlpha = 0.7;
    context.translate(x + (x - middle[0]) * away, y + (y - middle[1]) * away);
    context.rotate(axis === 2 ? -Math.PI / 2 : angle);
    context.fillText(`${clipped(name)}: ${from} to ${to}`, 0, 0);
    context.restore();
  });
}

/** @param {Context} context @param {View} view @param {Axis[]} axes @param {Theme} colours */
export function drawAxes(context, view, axes, { ink, font }) {
  context.save();
  configure(context, { strokeStyle: ink, fillStyle: ink, globalAlpha: 0.65, lineWidth: 1 });
  configure(context, { font: `12px ${font}`, textBaseline: "middle" });
  (view.dim === 2 ? flatAxes : boxAxes)(context, view, axes);
  context.restore();
}

/**
 * The part of a polygon that is nearer to `own` than to `other`.
 * @param {Place[]} polygon @param {Place} own @param {Place} other
 */
function nearer(polygon, own, other) {
  const [dx, dy] = [other[0] - own[0], other[1] - own[1]];
  /** @param {Place} place */
  const side = ([x, y]) => (x - own[0] - dx / 2) * dx + (y - own[1] - dy / 2) * dy;
  if (polygon.every((corner) => side(corner) <= 0)) return polygon;
  return polygon.flatMap((from, index) => {
    const to = polygon[(index + 1) % polygon.length];
    const [a, b] = [side(from), side(to)];
    const crossing = from.map((value, axis) => value + ((to[axis] - value) * a) / (a - b));
    return [...(a <= 0 ? [from] : []), ...(a <= 0 !== b <= 0 ? [crossing] : [])];
  });
}

/**
 * @param {Context} context @param {View} view
 * @param {{ at: Place, colour: string }[]} centers @param {Theme} colours
 */
export function drawCells(context, { width, height }, centers, { ink }) {
  const frame = rectangle([-2, -2], [width + 2, height + 2]);
  context.save();
  configure(context, { strokeStyle: ink, lineWidth: 1, globalAlpha: 0.11 });
  for (const { at, colour } of centers) {
    const cell = centers.reduce((part, other) => nearer(part, at, other.at), frame);
    stroke(context, cell, true);
    context.fillStyle = colour;
    context.fill();
  }
  context.restore();
}
