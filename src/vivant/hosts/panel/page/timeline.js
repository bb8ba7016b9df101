/** Play, pause, and a ruler that scrubs. */
/** @import { SceneEvent, Status } from "../../../live/protocol.d.ts" */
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
  #send;
  #scene = { length: /** @type {number | null} */ (null), repeats: false, rate: 60 };
  #span = 0;
  #t = 0;
  #drawnAt = 0;
  #isPaused = false;
  #isScrubbing = false;
  #play = iconButton("pause", "Pause", () => this.toggle());
  #clock = make("input", { className: "vv-clock", ariaLabel: "Time" });
  #slider = make("input", { type: "range", ariaLabel: "Timeline" });
  #marks = make("div", { className: "vv-marks", ariaHidden: "true" });

  /** @param {(...events: SceneEvent[]) => void} send */
  constructor(send) {
    this.#send = send;
    const [slider, clock] = [this.#slider, this.#clock];
    const rewind = iconButton("rewind", "Back to the start", () => this.#goTo(0));
    const ruler = make("div", { className: "vv-ruler" }, this.#marks, slider);
    this.#play.classList.add("vv-play");
    this.element = make("div", { className: "vv-timeline" }, this.#play, rewind, clock, ruler);

    slider.oninput = () => this.#goTo(slider.valueAsNumber / this.#scene.rate);
    slider.onpointerdown = () => this.#scrub();
    slider.onkeydown = ({ key }) => {
      if (/^(Arrow.*|End)$/.test(key)) this.hold(true);
    };
    clock.onfocus = () => clock.select();
    clock.oninput = () => clock.setCustomValidity("");
    clock.onblur = () => this.#draw();
    clock.onchange = () => {
      const t = secondsIn(clock.value);
      clock.setCustomValidity(t < Infinity ? "" : "Type a time, such as 2.5, 3s or 1:30.");
      if (!clock.reportValidity()) return;
      clock.blur();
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
    this.#send({ type: "pause", paused });
    this.#draw();
  }

  /** @param {boolean} paused as Python has it */
  showPaused(paused) {
    if (this.#isScrubbing || paused === this.#isPaused) return;
    this.#isPaused = paused;
    this.#draw();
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
    this.#t = length && repeats && t > length ? t % length : t;
    if (length && !repeats && !paused && t >= length) this.#goTo(0);
    else if (paused || seeking || this.#hasMoved) this.#draw();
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
      this.#send({ type: "pause", paused: this.#isPaused });
    };
    for (const type of ["pointerup", "pointercancel", "blur"]) {
      window.addEventListener(type, release, { signal: done.signal });
    }
    this.#isScrubbing = true;
    this.#send({ type: "pause", paused: true });
  }

  /** @param {number} t */
  #goTo(t) {
    this.#t = t;
    this.#send({ type: "seek", t });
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
    if (!this.#clock.matches(":focus"))
      this.#clock.value = clockText(stepTime(t, rate), rate > 100 ? 3 : 2);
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

/** The time of the step that shows at `t`, rounded up, since less names the step before. @param {number} t @param {number} rate */
function stepTime(t, rate) {
  const parts = rate > 100 ? 1000 : 100;
  return Math.ceil((parts * Math.floor(t * rate + 1e-6)) / rate - 1e-6) / parts;
}

/** From a time as `--at` takes it: 2.5, 500ms, 1m30s or 1:30. Otherwise NaN. @param {string} text */
function secondsIn(text) {
  const word = text.trim().toLowerCase();
  if (/^(\d+:){0,2}(\d+\.?\d*|\.\d+)$/.test(word)) {
    return word.split(":").reduce((sum, part) => 60 * sum + Number(part), 0);
  }
  const span = /(\d+\.?\d*|\.\d+)\s*(ms|s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:r|ours?)?)\s*/g;
  if (!word || word.replace(span, "")) return Number.NaN;
  const seconds = (/** @type {string} */ unit) =>
    unit === "ms" ? 0.001 : 60 ** "smh".indexOf(unit[0]);
  return [...word.matchAll(span)].reduce((sum, [, n, unit]) => sum + Number(n) * seconds(unit), 0);
}

/** Such as 1:05.25. @param {number} t @param {number} decimals */
function clockText(t, decimals) {
  const rounded = Number(t.toFixed(decimals));
  const seconds = (rounded % 60).toFixed(decimals).padStart(decimals ? 3 + decimals : 2, "0");
  return `${Math.floor(rounded / 60)}:${seconds}`;
}
