// Saves a board as a PNG: its panels with their headings and marks, and its key.

/** @import { Board } from "./board.js" */
/** @import { Context } from "./dom.js" */

import { configure, element, surface, theme } from "./dom.js";

const PAD = 12;

/**
 * Draws a part of the key (words, a mark or the heat's ramp), and returns its width.
 * @param {Context} context @param {Node} part @param {number} x @param {number} y
 * @param {string[]} stops
 */
function drawPart(context, part, x, y, stops) {
  if (!(part instanceof HTMLElement)) {
    const text = part.textContent ?? "";
    context.fillText(text, x, y);
    return context.measureText(text).width;
  }
  if (part instanceof HTMLCanvasElement) context.drawImage(part, x, y - 10, 20, 20);
  else {
    const ramp = context.createLinearGradient(x, 0, x + part.offsetWidth, 0);
    for (const [index, stop] of stops.entries())
      ramp.addColorStop(index / (stops.length - 1), stop);
    context.save();
    context.fillStyle = ramp;
    context.fillRect(x, y - 5, part.offsetWidth, 10);
    context.restore();
  }
  return part.offsetWidth;
}

/** @param {Blob | null} blob */
function download(blob) {
  if (!blob) throw new Error("the browser could not make the picture");
  const href = URL.createObjectURL(blob);
  configure(element("a"), { href, download: "kstable.png" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {Board} board */
export function savePicture(board) {
  const { ink, paper, font } = theme(board.root);
  const { width, height } = board.view;
  const canvas = element("canvas");
  const total = board.panels.length * (width + PAD) + PAD;
  const context = surface(canvas, total, height + 88);
  context.fillStyle = paper;
  context.fillRect(0, 0, total, height + 88);
  configure(context, { fillStyle: ink, textBaseline: "middle", font: `600 15px ${font}` });
  board.panels.forEach((panel, index) => {
    const x = PAD + index * (width + PAD);
    const heading = [panel.state.title, panel.state.note].filter(Boolean).join(" · ");
    context.fillText(heading, x, 18, width);
    context.drawImage(panel.canvas, x, 34, width, height);
  });
  context.font = `13px ${font}`;
  const stops = board.base.palette.heat;
  let [x, y] = [PAD, height + 50];
  for (const item of board.key.children) {
    if (!(item instanceof HTMLElement)) continue;
    if (x > PAD && x + item.offsetWidth > total) [x, y] = [PAD, y + 22];
    for (const part of item.childNodes) x += 4 + drawPart(context, part, x, y, stops);
    x += PAD;
  }
  canvas.toBlob(download);
}
