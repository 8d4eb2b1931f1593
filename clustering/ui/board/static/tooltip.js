// The label beside the row under the pointer.

/** @import { Place } from "../payloads.d.ts" */
/** @import { Board } from "./board.js" */
/** @import { Panel } from "./panel.js" */

import { setText } from "./dom.js";
import { figure } from "./numbers.js";

/** @param {Board} board */
export function hideTip(board) {
  board.hover = -1;
  board.tip.hidden = true;
}

/** @param {Board} board @param {Panel} panel @param {Place} at */
export function showTip(board, panel, [x, y]) {
  const { base, heat, hover: row, tip } = board;
  tip.hidden = row < 0;
  if (row < 0) return;
  const loaded = base.points.length / base.dim;
  const id = row < loaded ? (base.ids?.[row] ?? row) : base.firstAdded + row - loaded;
  const { labels, clusterOf } = panel.state;
  const cluster =
    labels?.[row] === 255 ? "in no cluster" : `cluster ${(clusterOf ?? labels)?.[row]}`;
  const lines = [labels?.[row] === undefined ? `Row ${id}` : `Row ${id}, ${cluster}`];
  if (heat && Number.isFinite(heat.values[row])) {
    lines.push(heat.stale ? "Estimating…" : heat.tip.replace("{}", figure(heat.values[row], 2)));
  }
  const place = board.cloud.at(row);
  lines.push(
    base.axes.map(({ offset, scale }, axis) => figure(offset + scale * place[axis], 5)).join(", "),
  );
  setText(tip, lines.join("\n"));
  if (tip.parentNode !== panel.frame) panel.frame.append(tip);
  const { width, height } = board.view;
  tip.style.left = `${Math.max(0, x > width / 2 ? x - 14 - tip.offsetWidth : x + 14)}px`;
  tip.style.top = `${Math.max(0, y > height / 2 ? y - 10 - tip.offsetHeight : y + 14)}px`;
}
