// Saves a board as a PNG: its panels with their headings and marks, and its key.

import { surface, theme } from "./dom.js";

const PAD = 12;

export function savePicture(board) {
  const { ink, paper, font } = theme(board.root);
  const { width, height } = board.view;
  const canvas = document.createElement("canvas");
  const total = board.panels.length * (width + PAD) + PAD;
  const context = surface(canvas, total, height + 88);
  context.fillStyle = paper;
  context.fillRect(0, 0, total, height + 88);
  Object.assign(context, { fillStyle: ink, textBaseline: "middle", font: `600 15px ${font}` });
  board.panels.forEach((panel, index) => {
    const x = PAD + index * (width + PAD);
    context.fillText(
      [panel.state.title, panel.state.note].filter(Boolean).join(" · "),
      x,
      18,
      width,
    );
    context.drawImage(panel.canvas, x, 34, width, height);
  });
  context.font = `13px ${font}`;
  let [x, y] = [PAD, height + 50];
  for (const item of board.key.children) {
    if (x > PAD && x + item.offsetWidth > total) [x, y] = [PAD, y + 22];
    for (const part of item.childNodes) {
      if (part.nodeType === Node.TEXT_NODE) context.fillText(part.data, x, y);
      else if (part.tagName === "CANVAS") context.drawImage(part, x, y - 10, 20, 20);
      else {
        const ramp = context.createLinearGradient(x, 0, x + part.offsetWidth, 0);
        board.base.palette.heat.forEach((stop, i, all) =>
          ramp.addColorStop(i / (all.length - 1), stop),
        );
        context.fillStyle = ramp;
        context.fillRect(x, y - 5, part.offsetWidth, 10);
        context.fillStyle = ink;
      }
      x += 4 + (part.offsetWidth ?? context.measureText(part.data).width);
    }
    x += PAD;
  }
  canvas.toBlob((blob) => {
    const href = URL.createObjectURL(blob);
    Object.assign(document.createElement("a"), { href, download: "kstable.png" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
}
