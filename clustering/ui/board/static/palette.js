// Python's colours, in the forms that the drawing needs.

/** @import { PaletteSpec } from "../payloads.d.ts" */

/** @param {string} hex */
const channels = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

/**
 * RGB for each of 256 bytes: the clusters' colours, and a neutral one for the rest.
 * @param {string[]} clusters @param {string} neutral
 */
function clusterColours(clusters, neutral) {
  const colours = Array.from({ length: 256 }, (_, byte) => channels(clusters[byte] ?? neutral));
  return Uint8Array.from(colours.flat());
}

/**
 * RGB for each of 256 bytes, along a ramp.
 * @param {string[]} ramp
 */
function heatColours(ramp) {
  const stops = ramp.map(channels);
  return Uint8Array.from({ length: 768 }, (_, index) => {
    const place = (Math.floor(index / 3) / 256) * (stops.length - 1);
    const [from, to] = [0, 1].map((step) => stops[Math.floor(place) + step][index % 3]);
    return from + (to - from) * (place % 1);
  });
}

export class Palette {
  /** @param {PaletteSpec} spec */
  constructor({ clusters, neutral, heat }) {
    this.clusters = clusters.split(" ");
    this.clusterColours = clusterColours(this.clusters, neutral);
    this.heatColours = heatColours(heat);
  }
}
