// Stamps the points straight into pixels, which is many times quicker than a canvas path for each.

/** @import { Cloud } from "./cloud.js" */
/** @import { View } from "./view.js" */

/**
 * @typedef {object} PointsLook
 * @property {number} count How many rows to draw, from the first on.
 * @property {Uint8Array | null} live
 * @property {Uint8Array | null} [bytes] Each row's colour.
 * @property {Uint8Array} colours RGB for each byte.
 * @property {Uint8Array | null} [sizes]
 * @property {number} radius
 */

const PLAIN_SIZE = 32;
/** @type {Map<number, Int32Array>} */
const discs = new Map();

/**
 * The offsets and opacities of a disc's pixels, for a radius in quarter pixels.
 * @param {number} quarters
 */
function disc(quarters) {
  const known = discs.get(quarters);
  if (known) return known;
  const radius = quarters / 4;
  const reach = Math.ceil(radius);
  const cells = [];
  for (let dy = -reach; dy <= reach; dy++) {
    for (let dx = -reach; dx <= reach; dx++) {
      const cover = Math.min(1, radius + 0.5 - Math.hypot(dx, dy));
      if (cover > 0.15) cells.push(dx, dy, Math.round(cover * 225));
    }
  }
  const made = Int32Array.from(cells);
  discs.set(quarters, made);
  return made;
}

/** @param {number} n @param {View} view */
export function pointRadius(n, { zoom, width, height }) {
  const room = ((width * height) / (n + 20)) ** 0.25;
  return Math.max(0.6, Math.min(6, 0.7 * room * Math.max(1, zoom) ** 0.3));
}

/**
 * Rows in rising order of a byte each, by counting.
 * @param {number} count @param {(row: number) => number} byteOf
 */
function ordered(count, byteOf) {
  const [starts, order] = [new Int32Array(257), new Int32Array(count)];
  for (let row = 0; row < count; row++) starts[byteOf(row) + 1]++;
  for (let byte = 1; byte < 257; byte++) starts[byte] += starts[byte - 1];
  for (let row = 0; row < count; row++) order[starts[byteOf(row)]++] = row;
  return order;
}

/**
 * @param {ImageData} image @param {Cloud} cloud @param {View} view
 * @param {PointsLook} look @param {Map<number, number>} hidden
 */
export function paintPoints(image, cloud, view, look, hidden) {
  const { width, height, data } = image;
  const { count, live, bytes, colours, sizes, radius } = look;
  const { x, y, depth } = cloud;
  const [ratio, solid] = [devicePixelRatio, cloud.dim === 3];
  const span = 127.5 / (view.radius * view.scale);
  /** @param {number} row */
  const nearness = (row) => Math.max(0, Math.min(255, 127.5 + depth[row] * span)) | 0;
  const order = solid
    ? ordered(count, nearness)
    : sizes && ordered(count, (row) => sizes[row] ?? 0);
  const skipping = hidden.size > 0;
  let lastQuarters = 2;
  let cells = disc(lastQuarters);
  data.fill(0);
  for (let index = 0; index < count; index++) {
    const row = order ? order[index] : index;
    if ((live && !live[row]) || (skipping && hidden.has(row))) continue;
    const cx = Math.floor(x[row] * ratio);
    const cy = Math.floor(y[row] * ratio);
    if (!(cx > -40 && cy > -40 && cx < width + 40 && cy < height + 40)) continue;
    let size = radius * ratio;
    if (sizes) size *= (sizes[row] ?? PLAIN_SIZE) / PLAIN_SIZE;
    if (solid) size *= 0.65 + nearness(row) / 365;
    const quarters = Math.max(2, Math.min(72 * ratio, size * 4 + 0.5)) | 0;
    if (quarters !== lastQuarters) {
      lastQuarters = quarters;
      cells = disc(quarters);
    }
    const colour = 3 * (bytes ? (bytes[row] ?? 255) : 255);
    const red = colours[colour];
    const green = colours[colour + 1];
    const blue = colours[colour + 2];
    for (let cell = 0; cell < cells.length; cell += 3) {
      const px = cx + cells[cell];
      const py = cy + cells[cell + 1];
      if (px < 0 || py < 0 || px >= width || py >= height) continue;
      const at = 4 * (py * width + px);
      const alpha = cells[cell + 2];
      const total = alpha + (((255 - alpha) * data[at + 3]) >> 8);
      const share = ((alpha << 8) / total) | 0;
      data[at] += ((red - data[at]) * share) >> 8;
      data[at + 1] += ((green - data[at + 1]) * share) >> 8;
      data[at + 2] += ((blue - data[at + 2]) * share) >> 8;
      data[at + 3] = total;
    }
  }
}
