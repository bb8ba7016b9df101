/** The microphone's samples, for `SoundSensor` in `sound.py`. They go to the session alone. */
/** @import { SenseHost, SoundConfig } from "../senses.d.ts" */

// Seconds of samples that wait for a scene which is paused or out of sight.
const MOST_WAITING = 0.25;
/** By the name of the browser's error. @type {Record<string, string>} */
const MICROPHONE_FAULTS = {
  NotAllowedError: "The microphone was refused. Allow it for this page, and reload.",
  NotFoundError: "There is no microphone.",
  NotReadableError: "The microphone cannot be opened. Another program may have it.",
};

export class Microphone {
  #host;
  #signal;
  /** @type {number[]} */
  #samples = [];
  /** @type {AudioContext | null} */
  #context = null;
  /** @type {MediaStreamTrack | null} */
  #track = null;
  #isMissing = false;

  /** @param {SenseHost<SoundConfig>} host @param {AbortSignal} signal turns it off */
  constructor(host, signal) {
    this.#host = host;
    this.#signal = signal;
    if (!navigator.mediaDevices) {
      host.say("The microphone needs a page that is served by HTTPS, or from localhost.");
      return;
    }
    signal.addEventListener("abort", () => this.#close());
    // Some browsers keep a context silent until the visitor has clicked.
    window.addEventListener("click", () => this.#context?.resume(), { signal, capture: true });
    const onChange = () => this.#isMissing && this.#open();
    navigator.mediaDevices.addEventListener("devicechange", onChange, { signal });
    this.#open();
  }

  news() {
    const samples = this.#samples.splice(0);
    return samples.length && this.#context ? { samples, rate: this.#context.sampleRate } : null;
  }

  async #open() {
    this.#isMissing = false;
    try {
      // These would take music for noise, and hide how loud it is.
      const audio = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
      const stream = await navigator.mediaDevices.getUserMedia({ audio });
      [this.#track] = stream.getAudioTracks();
      this.#signal.throwIfAborted();
      this.#track.onended = () => this.#lose("The microphone has stopped.", true);
      await this.#listenTo(stream);
    } catch (error) {
      const { name, message } = /** @type {Error} */ (error);
      this.#lose(
        MICROPHONE_FAULTS[name] ?? `The microphone failed: ${message}`,
        name === "NotFoundError",
      );
    }
  }

  /** @param {MediaStream} stream */
  async #listenTo(stream) {
    const context = new AudioContext();
    this.#context = context;
    await context.audioWorklet.addModule(this.#host.url(this.#host.config.files["capture.js"]));
    const mono = /** @type {const} */ ({ channelCount: 1, channelCountMode: "explicit" });
    const capture = new AudioWorkletNode(context, "vivant-capture", mono);
    capture.port.onmessage = ({ data }) => {
      const excess = this.#samples.push(...data) - Math.round(MOST_WAITING * context.sampleRate);
      this.#samples.splice(0, excess);
    };
    // It gives out silence, but a node that leads nowhere may never run.
    context.createMediaStreamSource(stream).connect(capture).connect(context.destination);
  }

  /** @param {string} cause @param {boolean} mayReturn */
  #lose(cause, mayReturn) {
    this.#close();
    this.#isMissing = mayReturn;
    if (!this.#signal.aborted) this.#host.say(cause);
  }

  #close() {
    this.#track?.stop();
    this.#context?.close();
    this.#track = this.#context = null;
  }
}
