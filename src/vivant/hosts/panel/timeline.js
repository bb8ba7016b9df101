/** Play, pause, and a ruler that scrubs. */
/** @import { Status } from "../../paint/canvas/nodes.d.ts" */
/** @import { SceneNotice } from "./messages.d.ts" */
import { iconButton, make, showIcon, slideTo } from "./elements.js";

// Seconds on the ruler of a scene with no end. It doubles when the scene gets there.
const FIRST_SPAN = 30;
// Drawing it makes the whole page paint. So it may lag by this many seconds, if that still gives the
// playhead this many stops.
const LONGEST_LAG = 0.1;
const FEWEST_STOPS = 240;
const MOST_MARKS = 8;
const MARK_GAPS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600];

export class Timeline {
  #pause;
  #seek;
  #scene = { length: /** @type {number | null} */ (null), repeats: false, rate: 60 };
  #span = 0;
  #t = 0;
  #drawnAt = 0;
  #isPaused = false;
  #isScrubbing = false;
  #play = iconButton("pause", "Pause", () => this.toggle());
  #clock = make("input", { className: "vv-clock", ariaLabel: "Time", inputMode: "decimal" });
  #slider = make("input", { type: "range", ariaLabel: "Timeline" });
  #marks = make("div", { className: "vv-marks", ariaHidden: "true" });

  /** @param {(paused: boolean) => void} pause @param {(t: number) => void} seek */
  constructor(pause, seek) {
    this.#pause = pause;
    this.#seek = seek;
    const [slider, clock] = [this.#slider, this.#clock];
    const rewind = iconButton("rewind", "Back to the start", () => this.#goTo(0));
    const ruler = make("div", { className: "vv-ruler" }, this.#marks, slider);
    this.#play.classList.add("vv-play");
    this.element = make("div", { className: "vv-timeline" }, this.#play, rewind, clock, ruler);

    slider.oninput = () => this.#goTo(slider.valueAsNumber / this.#scene.rate);
    slider.onpointerdown = () => this.#scrub();
    slider.onkeydown = ({ key }) => key.startsWith("Arrow") && this.hold(true);
    clock.onfocus = () => clock.select();
    clock.onchange = () => {
      const t = clock.value.split(":").reduce((sum, part) => 60 * sum + Number(part), 0);
      clock.blur();
      if (!(t >= 0 && t < Infinity)) return this.#draw();
      this.hold(true);
      this.#goTo(t);
    };
  }

  toggle() {
    this.hold(!this.#isPaused);
  }

  /** @param {boolean} paused */
  hold(paused) {
    this.#isPaused = paused;
    this.#pause(paused);
    this.#draw();
  }

  /** Pauses on the frame as a render gives it, without what the pointer did. Returns its time. */
  settle() {
    this.hold(true);
    this.#goTo(this.#t);
    return this.#t;
  }

  /** @param {SceneNotice} scene */
  describe({ length, repeats, rate }) {
    [this.#scene, this.#span] = [{ length, repeats, rate }, 0];
    this.#draw();
  }

  /** @param {Status} status */
  confirm({ t, paused, seeking }) {
    this.element.ariaBusy = `${seeking}`;
    if (this.#isScrubbing) return;
    const { length, repeats } = this.#scene;
    const hasToggled = paused !== this.#isPaused;
    [this.#t, this.#isPaused] = [length && repeats && t > length ? t % length : t, paused];
    if (length && !repeats && !paused && t >= length) this.#goTo(0);
    else if (paused || seeking || hasToggled || this.#hasMoved) this.#draw();
  }

  get #hasMoved() {
    return Math.abs(this.#t - this.#drawnAt) >= Math.min(LONGEST_LAG, this.#span / FEWEST_STOPS);
  }

  /** The scene holds still under the pointer, and then plays on if it was playing. */
  #scrub() {
    const done = new AbortController();
    const release = () => {
      done.abort();
      this.#isScrubbing = false;
      this.#pause(this.#isPaused);
    };
    for (const type of ["pointerup", "pointercancel", "blur"]) {
      window.addEventListener(type, release, { signal: done.signal });
    }
    this.#isScrubbing = true;
    this.#pause(true);
  }

  /** @param {number} t */
  #goTo(t) {
    this.#t = t;
    this.#seek(t);
    this.#draw();
  }

  #draw() {
    const [t, { length, rate }] = [this.#t, this.#scene];
    this.#drawnAt = t;
    // It never shrinks under a user who is moving along it.
    let span = length ?? (t > 0 || this.#isScrubbing ? this.#span : 0);
    span ||= FIRST_SPAN;
    while (!length && span < t) span *= 2;
    if (span !== this.#span) this.#rule(span);
    slideTo(this.#slider, Math.floor(t * rate + 1e-6));
    if (!this.#clock.matches(":focus")) this.#clock.value = clockText(t, 2);
    this.#slider.ariaValueText = `${Math.floor(t)} seconds`;
    if (this.#isPaused) showIcon(this.#play, "play", "Play");
    else showIcon(this.#play, "pause", "Pause");
  }

  /** @param {number} span */
  #rule(span) {
    this.#span = span;
    this.#slider.max = `${Math.ceil(span * this.#scene.rate)}`;
    const least = span / MOST_MARKS;
    const gap = MARK_GAPS.find((each) => each >= least) ?? 3600 * Math.ceil(least / 3600);
    const marks = Array.from({ length: Math.floor(span / gap + 1e-9) + 1 }, (_, index) => {
      const t = index * gap;
      const mark = make("span", {}, span < 60 ? `${Number(t.toFixed(1))}s` : clockText(t, 0));
      mark.style.left = `${(100 * t) / span}%`;
      return mark;
    });
    this.#marks.replaceChildren(...marks);
  }
}

/** Such as 1:05.25. @param {number} t @param {number} decimals */
function clockText(t, decimals) {
  const rounded = Number(t.toFixed(decimals));
  const seconds = (rounded % 60).toFixed(decimals).padStart(decimals ? 3 + decimals : 2, "0");
  return `${Math.floor(rounded / 60)}:${seconds}`;
}
