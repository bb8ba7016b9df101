/** Plays a scene's sound file. The picture keeps to its clock, through `SoundClock` in `sound.py`. */
/** @import { Request, Status } from "../../protocol.d.ts" */
/** @import { SenseHost, SoundConfig } from "../senses.d.ts" */
import { SoundButton } from "./button.js";

// Seconds. A picture this far from its sound has been moved or has fallen behind.
const SLACK = 0.25;
// Seconds between asking for a frame and seeing it.
const FRAME_LATENCY = 0.02;

export class Playback {
  #host;
  #audio = new Audio();
  #button;
  /** Whether the visitor wants to hear it. */
  #isOn = false;
  #isOnScreen = true;
  #isFetching = false;
  /** @type {Status | null} */
  #status = null;
  /** The times that it has repeated, and where it was last seen within the file. */
  #turns = 0;
  #last = 0;
  /** Where it has been moved to, until the session is told. @type {number | undefined} */
  #placed;
  /** The time that each request was told, since it was last moved. @type {WeakMap<Request, number>} */
  #told = new WeakMap();

  /** @param {SenseHost<SoundConfig>} host @param {AbortSignal} signal ends it */
  constructor(host, signal) {
    this.#host = host;
    const { config, element } = host;
    const audio = Object.assign(this.#audio, { preload: "none", loop: config.period !== null });
    audio.src = host.url(config.files.mp3);
    audio.onloadedmetadata = () => this.#makeSeekable(signal);
    audio.onerror = () => this.#fail();
    audio.onended = () => config.isEditor || this.#turn(false);
    this.#button = new SoundButton(host.overlay, () => this.#turn(!this.#isOn));
    host.overlay.append(audio);
    let isMuted = false;
    /** @param {Event} event */
    const onClick = (event) => {
      if (event.composedPath().includes(this.#button.element)) isMuted = !this.#isOn;
      else if (!isMuted && !this.#isOn) this.#turn(true);
    };
    (config.isEditor ? window : element).addEventListener("click", onClick, { signal });
    document.addEventListener("visibilitychange", () => this.#update(), { signal });
    const sight = new IntersectionObserver((entries) => {
      this.#isOnScreen = entries[entries.length - 1].isIntersecting;
      this.#update();
    });
    sight.observe(element);
    signal.addEventListener("abort", () => {
      sight.disconnect();
      audio.pause();
      audio.remove();
      this.#button.element.remove();
    });
    if (config.isEditor && navigator.userActivation?.hasBeenActive) this.#turn(true);
  }

  /** @param {Request} request */
  news(request) {
    const audio = this.#audio;
    if (audio.paused) return null;
    const period = this.#host.config.period ?? 0;
    if (audio.currentTime < this.#last - period / 2) this.#turns++;
    this.#last = audio.currentTime;
    const t = this.#turns * period + this.#last + FRAME_LATENCY;
    const news = {
      t,
      now: performance.now() / 1000,
      ...(this.#placed === undefined ? {} : { placed: this.#placed }),
    };
    this.#told.set(request, t);
    this.#placed = undefined;
    return news;
  }

  /** @param {Status} status @param {Request} request that it answers */
  keepTo(status, request) {
    this.#status = status;
    this.#update(Math.abs(status.t - (this.#told.get(request) ?? status.t)) > SLACK);
  }

  /** @param {boolean} isOn */
  #turn(isOn) {
    const { config, send } = this.#host;
    this.#isOn = isOn;
    this.#button.show(isOn);
    if (isOn && !config.isEditor && this.#isOver(this.#status?.t ?? 0))
      send({ type: "seek", t: 0 });
    if (isOn && this.#audio.error) this.#audio.load();
    // Safari lets an element play only if it has once been asked to within a click.
    if (isOn) this.#audio.play().catch(() => null);
    this.#audio.pause();
    this.#update();
  }

  /** @param {number} t */
  #isOver(t) {
    const { period, seconds } = this.#host.config;
    return period === null && t > Math.max(seconds - SLACK, SLACK);
  }

  #update(isAstray = false) {
    const [status, audio] = [this.#status, this.#audio];
    // A visitor who wants no motion may still want the sound.
    const isStill =
      !this.#host.config.isEditor && matchMedia("(prefers-reduced-motion: reduce)").matches;
    const isHeld = status?.seeking || status?.stopped || (status?.paused && !isStill);
    const isSeen = this.#isOnScreen && !document.hidden;
    if (!status || !this.#isOn || this.#isFetching || !isSeen || isHeld) audio.pause();
    else if (audio.paused || (isAstray && !status.paused)) this.#place(status.t);
  }

  /** @param {number} t */
  #place(t) {
    const [audio, { period }] = [this.#audio, this.#host.config];
    if (this.#isOver(t)) return audio.pause();
    this.#turns = period ? Math.floor(t / period) : 0;
    audio.currentTime = this.#last = period ? t % period : t;
    [this.#placed, this.#told] = [t, new WeakMap()];
    audio.play().catch(({ name }) => name === "NotAllowedError" && this.#turn(false));
  }

  /** From a server that sends no ranges, a browser plays only from the start. @param {AbortSignal} signal */
  async #makeSeekable(signal) {
    const audio = this.#audio;
    if (audio.src.startsWith("blob:") || (audio.seekable.length && audio.seekable.end(0))) return;
    this.#isFetching = true;
    audio.pause();
    try {
      const address = URL.createObjectURL(await (await fetch(audio.src, { signal })).blob());
      signal.addEventListener("abort", () => URL.revokeObjectURL(address));
      audio.src = address;
    } catch {
      if (!signal.aborted) this.#fail();
    }
    this.#isFetching = false;
    if (!signal.aborted) this.#update();
  }

  #fail() {
    const cause = this.#audio.error?.message || "it did not arrive";
    this.#host.say(`The sound cannot be played: ${cause}.`);
    this.#turn(false);
  }
}
