// Playback in the browser: play, step, scrub and speed, with charts that follow the playhead.

import { Chart } from "./chart.js";
import { button, element, setText } from "./dom.js";
import { openFilm } from "./films.js";

const NOTCHES = 2000;

export class Player {
  playing = false;
  charts = [];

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
    this.jump = button(
      steps,
      "Next change",
      "Jump to the next arrival that changes the centers",
      () => this.seek(this.film.nextChange(this.time)),
    );
    this.slider = Object.assign(element("input", "ks-scrub", bar), {
      type: "range",
      min: 0,
      ariaLabel: "Playhead",
    });
    this.slider.addEventListener("input", () =>
      this.seek(this.timeAt(this.slider.value / this.slider.max)),
    );
    this.clock = element("span", "ks-clock", bar);
    this.speed = Object.assign(element("select", "", bar), { ariaLabel: "Speed" });
    for (const speed of [0.25, 0.5, 1, 2, 4])
      this.speed.add(new Option(`${speed}×`, speed, false, speed === 1));
    this.logField = element("label", "ks-field", bar);
    this.logField.title = "Most changes come early, and a log scale gives them room";
    this.logBox = Object.assign(element("input", "", this.logField), {
      type: "checkbox",
      checked: true,
    });
    this.logField.append("Log time");
    this.logBox.addEventListener("change", () => board.redraw());
  }

  get log() {
    return this.film.timed && this.logBox.checked;
  }

  /** A film with the id of the one before keeps the playhead, so a setting can change under it. */
  load(film) {
    this.film = openFilm(film, this.board.base.dim);
    if (film.id !== this.id) [this.time, this.playing] = [film.start ?? this.film.last, false];
    this.id = film.id;
    this.time = Math.min(this.time, this.film.last);
    this.jump.hidden = this.logField.hidden = !this.film.timed;
    this.slider.max = this.film.timed ? NOTCHES : this.film.last;
    this.shelf.replaceChildren();
    this.charts = film.charts.map((chart) => new Chart(this.shelf, chart));
  }

  play(playing) {
    if (playing && this.time >= this.film.last) this.time = this.film.first;
    Object.assign(this, { playing, then: null });
    this.board.redraw();
  }

  seek(time) {
    this.time = Math.max(this.film.first, Math.min(this.film.last, time));
    this.play(false);
  }

  shareOf(time) {
    const { first, last } = this.film;
    return (this.log ? Math.log(time) / Math.log(last) : (time - first) / (last - first)) || 0;
  }

  timeAt(share) {
    const { first, last } = this.film;
    return Math.round(this.log ? last ** share : first + share * (last - first));
  }

  /** Moves the playhead on, updates the panels and charts, and returns whether it is playing. */
  tick(now, colours) {
    const { film } = this;
    if (this.playing) {
      const seconds = (Math.min(now - (this.then ?? now), 250) / 1000) * this.speed.value;
      this.time = Math.min(film.last, film.advance(this.time, seconds, this.log));
      [this.then, this.playing] = [now, this.time < film.last];
    }
    const time = Math.floor(this.time);
    const { clock, caption } = film.show(time, this.board.panels);
    setText(this.clock, clock);
    setText(this.caption, caption);
    setText(this.toggle, this.playing ? "Pause" : "Play");
    // Leave the thumb alone while it means this time, or the arrow keys could never move it on.
    if (this.timeAt(this.slider.value / this.slider.max) !== time)
      this.slider.value = this.shareOf(time) * this.slider.max;
    this.slider.ariaValueText = clock;
    for (const chart of this.charts) chart.draw(time, this, colours);
    return this.playing;
  }
}
