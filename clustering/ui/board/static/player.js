// Playback in the browser: play, step, scrub and speed, with charts that follow the playhead.

/** @import { Film } from "../payloads.d.ts" */
/** @import { Board } from "./board.js" */
/** @import { Theme } from "./dom.js" */

import { Chart } from "./chart.js";
import { button, configure, element, setText } from "./dom.js";
import { openFilm, Slides } from "./films.js";

const NOTCHES = 2000;

export class Player {
  /** @type {ReturnType<typeof openFilm>} */
  film = new Slides([]);
  /** @type {Chart[]} */
  charts = [];
  id = ""; // the film's
  frame = -1; // that of the film's feed, as is the order
  order = 0;
  time = 0;
  playing = false;
  /** @type {number | null} */
  lastTick = null;

  /** @param {Board} board */
  constructor(board) {
    this.board = board;
    const bar = element("div", "ks-strip ks-player");
    this.caption = element("p", "ks-caption");
    this.shelf = element("div", "ks-charts", board.root);
    board.row.before(bar, this.caption);
    this.toggle = button(bar, "Play", "", () => this.play(!this.playing));
    this.toggle.classList.add("ks-primary", "ks-play");
    const steps = element("div", "ks-group", bar);
    button(steps, "Back", "One step back", () => this.seek(Math.floor(this.time) - 1));
    button(steps, "Step", "One step forward", () => this.seek(Math.floor(this.time) + 1));
    const hint = "Jump to the next arrival that changes the centers";
    const jump = () => this.seek(this.film.nextChange(this.time));
    this.jump = button(steps, "Next change", hint, jump);
    this.slider = element("input", "ks-scrub", bar);
    configure(this.slider, { type: "range", min: "0", ariaLabel: "Playhead" });
    this.slider.addEventListener("input", () => this.seek(this.sliderTime));
    this.clock = element("span", "ks-clock", bar);
    this.speed = configure(element("select", "", bar), { ariaLabel: "Speed" });
    for (const speed of [0.25, 0.5, 1, 2, 4]) {
      this.speed.add(new Option(`${speed}×`, `${speed}`, false, speed === 1));
    }
    this.logField = element("label", "ks-field", bar);
    this.logField.title = "Most changes come early, and a log scale gives them room";
    this.logBox = element("input", "", this.logField);
    configure(this.logBox, { type: "checkbox", checked: true });
    this.logField.append("Log time");
    this.logBox.addEventListener("change", () => board.redraw());
  }

  get log() {
    return this.film.timed && this.logBox.checked;
  }

  get notches() {
    return this.film.timed ? NOTCHES : this.film.last;
  }

  /** The time that the slider's thumb stands for. */
  get sliderTime() {
    return this.timeAt(this.slider.valueAsNumber / this.notches);
  }

  /** @param {number} share */
  timeAt(share) {
    const { first, last } = this.film;
    return Math.round(this.log ? last ** share : first + share * (last - first));
  }

  /**
   * A film with the id of the one before keeps the playhead, so a setting can change under it.
   * @param {Film} film
   */
  load(film) {
    this.film = openFilm(film, this.board.base.dim);
    if (film.id !== this.id) [this.time, this.playing] = [film.start ?? this.film.last, false];
    this.id = film.id;
    this.time = Math.min(this.time, this.film.last);
    this.jump.hidden = this.logField.hidden = !this.film.timed;
    this.slider.max = `${this.notches}`;
    this.shelf.replaceChildren();
    this.charts = film.charts.map((chart) => new Chart(this.shelf, chart, this));
  }

  /** @param {boolean} playing */
  play(playing) {
    if (playing && this.time >= this.film.last) this.time = this.film.first;
    this.playing = playing;
    this.lastTick = null;
    this.board.redraw();
  }

  /** @param {number} time */
  seek(time) {
    this.time = Math.max(this.film.first, Math.min(this.film.last, time));
    this.play(false);
  }

  /**
   * Moves one notch on or back, or one row where a notch is less than that.
   * @param {number} direction 1 or -1
   */
  nudge(direction) {
    const time = Math.floor(this.time);
    const notch = this.timeAt(this.shareOf(time) + direction / (this.notches || 1)) - time;
    this.seek(time + direction * Math.max(1, Math.abs(notch)));
  }

  /** @param {number} time */
  shareOf(time) {
    const { first, last } = this.film;
    return (this.log ? Math.log(time) / Math.log(last) : (time - first) / (last - first)) || 0;
  }

  /**
   * Moves the playhead on, updates the panels and charts, and returns whether it is playing.
   * @param {number} now @param {Theme} colours
   */
  tick(now, colours) {
    const { film } = this;
    if (this.playing) {
      const passed = Math.min(now - (this.lastTick ?? now), 250);
      const seconds = (passed / 1000) * Number(this.speed.value);
      this.time = Math.min(film.last, film.advance(this.time, seconds, this.log));
      this.lastTick = now;
      this.playing = this.time < film.last;
    }
    const time = Math.floor(this.time);
    const { clock, caption } = film.show(time, this.board.panels);
    setText(this.clock, clock);
    setText(this.caption, caption);
    setText(this.toggle, this.playing ? "Pause" : "Play");
    // Leave the thumb alone while it means this time, or it would jump under a drag.
    if (this.sliderTime !== time) this.slider.value = `${this.shareOf(time) * this.notches}`;
    this.slider.ariaValueText = clock;
    for (const chart of this.charts) chart.draw(time, colours);
    return this.playing;
  }
}
