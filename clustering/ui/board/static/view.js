// The camera. It is orthographic with equal scales, and 2D is 3D seen from above.

/** @import { Box, Place } from "../payloads.d.ts" */

const MARGIN = 26;
const PITCH = 0.45;

export class View {
  /** @type {Place} */
  center = [];
  /** @type {number[]} Half of the box's size along each axis. */
  half = [];
  /** @type {number[][]} */
  basis = [];
  /** @type {number[][]} */
  matrix = [];
  width = 1;
  height = 1;
  yaw = 0;
  pitch = 0;
  zoom = 1;
  radius = 1;
  scale = 1;
  version = 0;

  /** @param {number} dim @param {Box} box */
  constructor(dim, box) {
    this.dim = dim;
    this.box = box;
    this.fit(box);
  }

  /** @param {Box} box */
  fit(box) {
    this.box = box;
    this.center = box.low.map((low, axis) => (low + box.high[axis]) / 2);
    this.half = box.low.map((low, axis) => (box.high[axis] - low) / 2);
    [this.yaw, this.pitch] = this.dim === 3 ? [0.6, PITCH] : [0, Math.PI / 2];
    this.zoom = 1;
    this.update();
  }

  /** @param {number} width @param {number} height */
  resize(width, height) {
    if (width === this.width && height === this.height) return;
    [this.width, this.height] = [width, height];
    this.update();
  }

  update() {
    const { sin, cos } = Math;
    const { yaw, pitch, width, height, half } = this;
    this.basis = [
      [cos(yaw), sin(yaw), 0],
      [sin(yaw) * sin(pitch), -cos(yaw) * sin(pitch), -cos(pitch)],
      [sin(yaw) * cos(pitch), -cos(yaw) * cos(pitch), sin(pitch)],
    ];
    this.radius = Math.hypot(...half) || 1;
    // A box in 3D gets the room that it needs at the first pitch, however it is turned.
    const around = Math.hypot(half[0], half[1]);
    const [across, up] =
      this.dim === 3 ? [around, around * sin(PITCH) + half[2] * cos(PITCH)] : half;
    const margin = Math.min(MARGIN, Math.min(width, height) / 11) / (this.dim === 3 ? 2 : 1);
    const fitting = Math.min((width / 2 - margin) / across, (height / 2 - margin) / up);
    this.scale =
      this.zoom * (fitting > 0 && fitting < Infinity ? fitting : Math.min(width, height) / 2);
    const middle = [width / 2, height / 2, 0];
    // Rows give x and y on screen, and nearness to the viewer, from (x, y, z, 1).
    this.matrix = this.basis.map((row, index) => {
      const scaled = row.map((value) => value * this.scale);
      return [...scaled, middle[index] - scaled.reduce((sum, v, a) => sum + v * this.center[a], 0)];
    });
    this.version++;
  }

  /** @param {Place} place */
  project([x, y, z = 0]) {
    return this.matrix.map(([a, b, c, d]) => a * x + b * y + c * z + d);
  }

  /** @param {Place} at */
  unproject([x, y], depth = 0) {
    const along = [x - this.width / 2, y - this.height / 2, depth];
    return this.center.map((value, axis) =>
      along.reduce((sum, step, row) => sum + (step * this.basis[row][axis]) / this.scale, value),
    );
  }

  /** @param {number} dx @param {number} dy */
  pan(dx, dy) {
    this.center = this.unproject([this.width / 2 - dx, this.height / 2 - dy]);
    this.update();
  }

  /** @param {number} dx @param {number} dy */
  orbit(dx, dy) {
    this.yaw -= dx / 140;
    this.pitch = Math.max(-1.55, Math.min(1.55, this.pitch + dy / 140));
    this.update();
  }

  /** @param {number} factor */
  magnify(factor, about = [this.width / 2, this.height / 2]) {
    const anchor = this.unproject(about);
    this.zoom = Math.max(0.05, Math.min(1e12, this.zoom * factor));
    this.update();
    const [x, y] = this.project(anchor);
    this.pan(about[0] - x, about[1] - y);
  }

  /**
   * Magnifies, and brings a place halfway to the middle of the panel.
   * @param {Place} place @param {number} factor
   */
  approach([x, y, z = 0], factor) {
    this.center = [x, y, z].map((goal, axis) => goal + (this.center[axis] - goal) / (2 * factor));
    this.magnify(factor);
  }
}
