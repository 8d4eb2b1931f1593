// The points that a board's panels share: where each falls on screen, and which is under the pointer.

/** @import { Box, Place } from "../payloads.d.ts" */
/** @import { View } from "./view.js" */

export class Cloud {
  /** @type {View | null} The view that x, y and depth are for, at `version`. */
  view = null;
  version = 0;

  /** @param {number} dim @param {Float32Array} points @param {Float32Array} added */
  constructor(dim, points, added) {
    this.dim = dim;
    this.values = points;
    if (added.length) {
      this.values = new Float32Array(points.length + added.length);
      this.values.set(points);
      this.values.set(added, points.length);
    }
    this.n = this.values.length / dim;
    this.x = new Float32Array(this.n);
    this.y = new Float32Array(this.n);
    this.depth = new Float32Array(this.n);
  }

  /** @param {number} row */
  at(row) {
    return [...this.values.subarray(row * this.dim, (row + 1) * this.dim)];
  }

  /**
   * The box around the live points; the unit box if there are none.
   * @param {Uint8Array | null} [live] @returns {Box}
   */
  box(live) {
    const { dim, values, n } = this;
    const box = { low: [0, 0, 0], high: [0, 0, 0] };
    for (let axis = 0; axis < dim; axis++) {
      let [low, high] = [Infinity, -Infinity];
      for (let row = 0; row < n; row++) {
        if (live && !live[row]) continue;
        const value = values[row * dim + axis];
        if (value < low) low = value;
        if (value > high) high = value;
      }
      [box.low[axis], box.high[axis]] = low <= high ? [low, high] : [-1, 1];
    }
    return box;
  }

  /** @param {View} view */
  project(view) {
    if (this.view === view && this.version === view.version) return;
    [this.view, this.version] = [view, view.version];
    const { dim, values, n } = this;
    [this.x, this.y, this.depth].slice(0, dim).forEach((out, index) => {
      const [a, b, c, d] = view.matrix[index];
      for (let row = 0, at = 0; row < n; row++, at += dim) {
        out[row] = a * values[at] + b * values[at + 1] + (dim === 3 ? c * values[at + 2] : 0) + d;
      }
    });
  }

  /**
   * The shown row nearest to a place on screen and within reach, or -1. Ties go to the front.
   * @param {Place} at @param {number} reach
   * @param {Uint8Array | null} live @param {number} count @param {Map<number, number>} hidden
   */
  pick([px, py], reach, live, count, hidden) {
    const { x, y, depth } = this;
    let [found, best] = [-1, reach * reach];
    for (let row = 0; row < count; row++) {
      const distance = (x[row] - px) ** 2 + (y[row] - py) ** 2;
      if (distance > best || (live && !live[row]) || hidden.has(row)) continue;
      if (distance < best || found < 0 || depth[row] > depth[found])
        [found, best] = [row, distance];
    }
    return found;
  }
}
