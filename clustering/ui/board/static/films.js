// The two things that a player can play. Both are worked out in Python; these only look them up.

/** @import { Film, Slide, State, StreamSpec, TrackSpec } from "../payloads.d.ts" */
/** @import { Panel } from "./panel.js" */
/** @typedef {{ clock: string, caption?: string }} Words What a player says about a moment. */

import { countUpTo, figure } from "./numbers.js";

/** A list of finished pictures, each with a caption. */
export class Slides {
  first = 0;
  timed = false;
  /** @type {Slide | null} */
  shown = null;

  /** @param {Slide[]} slides */
  constructor(slides) {
    this.slides = slides;
    this.last = slides.length - 1;
  }

  /** @param {number} time @param {number} seconds */
  advance(time, seconds) {
    return time + seconds * Math.max(1, this.last / 25);
  }

  /** @param {number} time */
  nextChange(time) {
    return Math.floor(time) + 1;
  }

  /** @param {number} time @param {Panel[]} panels @returns {Words} */
  show(time, panels) {
    const slide = this.slides[Math.floor(time)];
    if (slide !== this.shown) {
      for (const [index, panel] of panels.entries()) panel.set(slide.panels[index]);
    }
    this.shown = slide;
    return { clock: `Step ${Math.floor(time) + 1} of ${this.last + 1}`, caption: slide.caption };
  }
}

/** One algorithm's changes over a stream, and its rows' colours at the playhead. */
class Track {
  applied = Infinity; // how many changes the labels hold; too many, so that they get reset
  labels = new Uint8Array();
  /** @type {State} */
  picture = {};

  /** @param {TrackSpec} spec @param {number} dim */
  constructor(spec, dim) {
    this.spec = spec;
    this.dim = dim;
  }

  /** @param {Float32Array} places @param {number} index */
  placeIn(places, index) {
    return [...places.subarray(index * this.dim, (index + 1) * this.dim)];
  }

  /** @param {number} change */
  centersAt(change) {
    const { spec } = this;
    const [from, to] = change < 0 ? [0, 0] : spec.centerStarts.subarray(change, change + 2);
    const slots = [...spec.slots.subarray(from, to)];
    return { slots, centers: slots.map((_, index) => this.placeIn(spec.centers, from + index)) };
  }

  /**
   * Brings the labels and the picture to just after the first `due` changes.
   * @param {number} due @param {Panel} panel
   */
  apply(due, panel) {
    const { onArrival, causes, switchStarts, switchRows, switchLabels } = this.spec;
    if (due < this.applied) {
      this.labels = onArrival.slice();
      this.applied = 0;
    } else {
      for (let change = Math.max(this.applied, due - 3); change < due; change++) {
        panel.flash(this.placeIn(causes, change));
      }
    }
    for (let at = switchStarts[this.applied]; at < switchStarts[due]; at++) {
      this.labels[switchRows[at]] = switchLabels[at];
    }
    const before = this.centersAt(due - 2);
    const ghosts = before.centers.map((at, index) => ({ at, slot: before.slots[index] }));
    this.picture = { ...this.centersAt(due - 1), ghosts };
    this.applied = due;
  }

  /** @param {number} time @param {number} arrived @param {Panel} panel */
  show(time, arrived, panel) {
    const { title, about, accent, arrivals, times, changes, opens, voronoi } = this.spec;
    const due = countUpTo(times, time);
    if (due !== this.applied) this.apply(due, panel);
    const opened = this.spec.opened[countUpTo(changes, time) - 1] ?? 0;
    const stopped = time > arrivals ? `, stopped at ${figure(arrivals)} rows` : "";
    const note = `${figure(opened)} ${opens}${opened === 1 ? "" : "s"} opened${stopped}`;
    const { picture, labels } = this;
    const count = Math.min(arrived, labels.length);
    panel.set({ ...picture, title, about, accent, labels, voronoi, note, count });
  }
}

/** Arrivals in order, and for each panel a track. */
class Stream {
  first = 1;
  timed = true;
  shown = -1;

  /** @param {StreamSpec} spec @param {number} dim */
  constructor({ arrivals, watched, tracks }, dim) {
    this.last = arrivals;
    this.watched = watched;
    this.tracks = tracks.map((track) => new Track(track, dim));
  }

  /** @param {number} time @param {number} seconds @param {boolean} log */
  advance(time, seconds, log) {
    const share = seconds / 24; // of the whole stream
    if (!log) return time + share * this.last;
    return time + Math.max(time * (this.last ** share - 1), 2.5 * seconds);
  }

  /** @param {number} time */
  nextChange(time) {
    const next = this.tracks.map(({ spec: { changes } }) => changes[countUpTo(changes, time)]);
    return Math.min(...next.map((each) => each ?? this.last));
  }

  /** @param {number} time @param {Panel[]} panels @returns {Words} */
  show(time, panels) {
    const seen = Math.floor(time);
    const count = countUpTo(this.watched, seen - 1);
    if (seen !== this.shown) {
      for (const [index, track] of this.tracks.entries()) track.show(seen, count, panels[index]);
    }
    this.shown = seen;
    return { clock: `${figure(seen)} of ${figure(this.last)} rows` };
  }
}

/** @param {Film} film @param {number} dim */
export const openFilm = (film, dim) =>
  "slides" in film ? new Slides(film.slides) : new Stream(film, dim);
