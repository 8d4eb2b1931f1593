// Zooming by a button or a key, which has no pointer to say where.

/** @import { Board } from "./board.js" */

const STEP = 1.5;
const MOST_SAMPLED = 5000;

/** @param {number[]} rows @param {Float32Array} values */
function median(rows, values) {
  const stride = Math.ceil(rows.length / MOST_SAMPLED);
  const sample = rows.filter((_, index) => index % stride === 0).map((row) => values[row]);
  return Float32Array.from(sample).sort()[sample.length >> 1];
}

/**
 * The row to zoom toward, or -1 if none is shown: the one nearest to the median of the rows around
 * the panel's middle. Rows farther out have no say, so that panning chooses where to go. It is a
 * row, and not the median itself, which may lie in the gap between two clusters.
 * @param {Board} board
 */
function target({ cloud, view, hidden, panels: [{ live, count }] }) {
  cloud.project(view);
  const { x, y } = cloud;
  const [across, down] = [view.width / 2, view.height / 2];
  const reach = Math.min(across, down) / 2;
  const near = [];
  for (let row = 0; row < count; row++) {
    if (live && !live[row]) continue;
    if (Math.abs(x[row] - across) < reach && Math.abs(y[row] - down) < reach) near.push(row);
  }
  const at = near.length ? [median(near, x), median(near, y)] : [across, down];
  return cloud.pick(at, Infinity, live, count, hidden);
}

/** @param {Board} board */
export function zoomIn(board) {
  const { cloud, view } = board;
  const row = target(board);
  if (row < 0) view.magnify(STEP);
  else view.approach(cloud.at(row), STEP);
}

/** @param {Board} board */
export const zoomOut = (board) => board.view.magnify(1 / STEP);
