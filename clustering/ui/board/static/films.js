// The two things that a player can play. Both are worked out in Python; these only look them up.

import { countUpTo, figure } from "./dom.js";

/** A list of finished pictures, each with a caption. */
class Slides {
  first = 0;

  constructor({ slides }) {
    this.slides = slides;
    this.last = slides.length - 1;
  }

  advance(time, seconds) {
    return time + seconds * Math.max(1, this.last / 25);
  }

  show(time, panels) {
    const slide = this.slides[Math.floor(time)];
    if (slide !== this.shown) panels.forEach((panel, index) => panel.set(slide.panels[index]));
    this.shown = slide;
    return { clock: `Step ${Math.floor(time) + 1} of ${this.last + 1}`, caption: slide.caption };
  }
}

/** One algorithm's changes over a stream, and its rows' colours at the playhead. */
class Track {
  constructor(track, dim) {
    Object.assign(this, track, { dim, applied: Infinity });
  }

  centersAt(change) {
    const [from, to] = change < 0 ? [0, 0] : this.centerStarts.subarray(change, change + 2);
    const slots = [...this.slots.subarray(from, to)];
    const at = (index) => [
      ...this.centers.subarray((from + index) * this.dim, (from + index + 1) * this.dim),
    ];
    return { slots, centers: slots.map((_, index) => at(index)) };
  }

  show(time, count, panel) {
    const due = countUpTo(this.times, time);
    if (due !== this.applied) {
      if (due < this.applied) [this.labels, this.applied] = [this.onArrival.slice(), 0];
      else
        for (let change = Math.max(this.applied, due - 3); change < due; change++) {
          panel.flash([...this.causes.subarray(change * this.dim, (change + 1) * this.dim)]);
        }
      for (let at = this.switchStarts[this.applied]; at < this.switchStarts[due]; at++) {
        this.labels[this.switchRows[at]] = this.switchLabels[at];
      }
      const before = this.centersAt(due - 2);
      const ghosts = before.centers.map((at, index) => ({ at, slot: before.slots[index] }));
      Object.assign(this, { applied: due, picture: { ...this.centersAt(due - 1), ghosts } });
    }
    const opened = this.opened[due - 1] ?? 0;
    const stopped = time > this.arrivals ? `, stopped at ${figure(this.arrivals)} rows` : "";
    const note = `${figure(opened)} center${opened === 1 ? "" : "s"} opened${stopped}`;
    const { title, about, accent, labels } = this;
    panel.set({
      ...this.picture,
      title,
      about,
      accent,
      labels,
      note,
      count: Math.min(count, labels.length),
    });
  }
}

/** Arrivals in order, and for each panel a track. */
class Stream {
  first = 1;
  timed = true;

  constructor({ arrivals, watched, tracks }, dim) {
    Object.assign(this, {
      watched,
      last: arrivals,
      tracks: tracks.map((track) => new Track(track, dim)),
    });
  }

  advance(time, seconds, log) {
    const share = seconds / 24; // of the whole stream
    return log
      ? time + Math.max(time * (this.last ** share - 1), 2.5 * seconds)
      : time + share * this.last;
  }

  nextChange(time) {
    return Math.min(...this.tracks.map(({ times }) => times[countUpTo(times, time)] ?? this.last));
  }

  show(time, panels) {
    const seen = Math.floor(time);
    const count = countUpTo(this.watched, seen - 1);
    if (seen !== this.shown)
      this.tracks.forEach((track, index) => track.show(seen, count, panels[index]));
    this.shown = seen;
    return { clock: `${figure(seen)} of ${figure(this.last)} rows` };
  }
}

export const openFilm = (film, dim) => (film.slides ? new Slides(film) : new Stream(film, dim));
