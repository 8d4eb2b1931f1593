// What lies over the points. Each kind of mark has its own shape, so none relies on colour.

import { stroke } from "./dom.js";

function ring(context, [x, y], radius) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.stroke();
}

const diamond = ([x, y], r) => [
  [x, y - r],
  [x + r, y],
  [x, y + r],
  [x - r, y],
];

/** Draws twice, first wide in the paper's colour, so that the mark stands out from the points. */
function outlined(context, { ink, paper }, width, draw) {
  for (const [strokeStyle, lineWidth] of [
    [paper, width + 2.5],
    [ink, width],
  ]) {
    Object.assign(context, { strokeStyle, lineWidth });
    draw();
  }
}

export const MARKS = {
  center(context, colours, at, { colour = colours.paper, label = "", size = 9 } = {}) {
    outlined(context, colours, 1.8, () => stroke(context, diamond(at, size), true));
    context.fillStyle = colour;
    context.fill();
    context.stroke();
    MARKS.name(context, colours, at, { label, size });
  },
  name(context, colours, at, { label, size = 12 }) {
    Object.assign(context, {
      font: `700 ${size + 3}px ${colours.font}`,
      textAlign: "left",
      lineJoin: "round",
    });
    Object.assign(context, { strokeStyle: colours.paper, fillStyle: colours.ink, lineWidth: 3.5 });
    context.strokeText(label, at[0] + size, at[1] - size / 2);
    context.fillText(label, at[0] + size, at[1] - size / 2);
  },
  ghost(context, colours, at, { to, size = 9 } = {}) {
    context.setLineDash([3, 3]);
    outlined(context, colours, 1.3, () => {
      if (to) stroke(context, [at, to]);
      stroke(context, diamond(at, size - 1), true);
    });
    context.setLineDash([]);
  },
  seed(context, colours, at) {
    outlined(context, colours, 1.4, () => ring(context, at, 4.5));
  },
  gone(context, colours, [x, y], { size = 6 } = {}) {
    outlined(context, colours, size / 2.6, () => {
      stroke(context, [
        [x - size, y - size],
        [x + size, y + size],
      ]);
      stroke(context, [
        [x - size, y + size],
        [x + size, y - size],
      ]);
    });
  },
  chosen(context, colours, [x, y]) {
    outlined(context, colours, 1.5, () => context.strokeRect(x - 5.5, y - 5.5, 11, 11));
  },
  big(context, colours, at) {
    Object.assign(context, { strokeStyle: colours.ink, lineWidth: 4 });
    ring(context, at, 2);
  },
  flash(context, colours, at, { age = 0 } = {}) {
    context.globalAlpha = 1 - age;
    outlined(context, colours, 2.5, () => ring(context, at, 7 + 34 * age));
    context.globalAlpha = 1;
  },
};

export function drawSketch(context, colours, { path, closed, radius }) {
  context.save();
  Object.assign(context, { strokeStyle: colours.ink, fillStyle: colours.ink, lineWidth: 1.2 });
  if (radius) {
    ring(context, path.at(-1), radius);
    Object.assign(context, {
      lineWidth: 2 * radius,
      lineCap: "round",
      lineJoin: "round",
      globalAlpha: 0.14,
    });
  } else context.setLineDash([5, 4]);
  stroke(context, path, closed);
  context.globalAlpha = 0.08;
  if (closed) context.fill();
  context.restore();
}
