// What lies over the points. Each kind of mark has its own shape, so none relies on colour.

/** @import { MarkName, Place } from "../payloads.d.ts" */
/** @import { Context, Theme } from "./dom.js" */
/**
 * @typedef {object} Look
 * @property {string} [colour]
 * @property {string} [label]
 * @property {number} [size]
 * @property {number} [scale] See `markScale`.
 * @property {Place} [to]
 * @property {number} [age]
 */
/** @typedef {(context: Context, colours: Theme, at: Place, look?: Look) => void} Mark */
/** @typedef {{ path: Place[], closed?: boolean, radius?: number }} Sketch */

import { configure, endOf, line, stroke } from "./dom.js";

/**
 * Marks shrink on a small panel, where they would hide the points.
 * @param {{ width: number, height: number }} panel
 */
export const markScale = ({ width, height }) =>
  Math.max(0.6, Math.min(1, Math.sqrt(width * height) / 440));

/** @param {Context} context @param {Place} at @param {number} radius */
function ring(context, [x, y], radius) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.stroke();
}

/** @param {Place} at @param {number} r */
const diamond = ([x, y], r) => [
  [x, y - r],
  [x + r, y],
  [x, y + r],
  [x - r, y],
];

/**
 * Draws twice, first wide in the paper's colour, so that the mark stands out from the points.
 * @param {Context} context @param {Theme} colours @param {number} width @param {() => void} draw
 */
function outlined(context, { ink, paper }, width, draw) {
  configure(context, { strokeStyle: paper, lineWidth: width + 2.5 });
  draw();
  configure(context, { strokeStyle: ink, lineWidth: width });
  draw();
}

/** @type {Record<MarkName, Mark>} */
export const MARKS = {
  center(context, colours, at, { colour = colours.paper, label = "", size = 9, scale = 1 } = {}) {
    outlined(context, colours, 1.8 * scale, () => stroke(context, diamond(at, size * scale), true));
    context.fillStyle = colour;
    context.fill();
    context.stroke();
    MARKS.name(context, colours, at, { label, size: Math.max(size * scale, Math.min(size, 7.5)) });
  },
  name(context, { ink, paper, font }, at, { label = "", size = 12 } = {}) {
    configure(context, { font: `700 ${size + 3}px ${font}`, textAlign: "left", lineJoin: "round" });
    configure(context, { strokeStyle: paper, fillStyle: ink, lineWidth: 3.5 });
    context.strokeText(label, at[0] + size, at[1] - size / 2);
    context.fillText(label, at[0] + size, at[1] - size / 2);
  },
  ghost(context, colours, at, { to, size = 9, scale = 1 } = {}) {
    context.setLineDash([3, 3]);
    outlined(context, colours, 1.3, () => {
      if (to) line(context, at, to);
      stroke(context, diamond(at, size * scale - 1), true);
    });
    context.setLineDash([]);
  },
  seed(context, colours, at, { scale = 1 } = {}) {
    outlined(context, colours, 1.4 * scale, () => ring(context, at, 4.5 * scale));
  },
  gone(context, colours, [x, y], { size: full = 6, scale = 1 } = {}) {
    const size = full * scale;
    outlined(context, colours, size / 2.6, () => {
      line(context, [x - size, y - size], [x + size, y + size]);
      line(context, [x - size, y + size], [x + size, y - size]);
    });
  },
  chosen(context, colours, [x, y], { scale = 1 } = {}) {
    const side = 11 * scale;
    outlined(context, colours, 1.5, () =>
      context.strokeRect(x - side / 2, y - side / 2, side, side),
    );
  },
  big(context, colours, at) {
    configure(context, { strokeStyle: colours.ink, lineWidth: 4 });
    ring(context, at, 2);
  },
  flash(context, colours, at, { age = 0, scale = 1 } = {}) {
    context.globalAlpha = 1 - age;
    outlined(context, colours, 2.5, () => ring(context, at, (7 + 34 * age) * scale));
    context.globalAlpha = 1;
  },
};

/** @param {Context} context @param {Theme} colours @param {Sketch} sketch */
export function drawSketch(context, colours, { path, closed, radius }) {
  context.save();
  configure(context, { strokeStyle: colours.ink, fillStyle: colours.ink, lineWidth: 1.2 });
  if (radius) {
    ring(context, endOf(path), radius);
    configure(context, { lineWidth: 2 * radius, lineCap: "round", lineJoin: "round" });
    context.globalAlpha = 0.14;
  } else context.setLineDash([5, 4]);
  stroke(context, path, closed);
  context.globalAlpha = 0.08;
  if (closed) context.fill();
  context.restore();
}
