/** The audio worklet that hands a microphone's samples to `microphone.js`. */

const scope = /** @type {any} */ (globalThis);
// Samples in a message: about 10 ms.
const BATCH = 512;

class Capture extends scope.AudioWorkletProcessor {
  /** @type {number[]} */
  #samples = [];

  /** @param {Float32Array[][]} inputs */
  process([[channel = new Float32Array(128)]]) {
    for (const each of channel)
      this.#samples.push(Math.round(32767 * Math.min(Math.max(each, -1), 1)));
    if (this.#samples.length >= BATCH) this.port.postMessage(this.#samples.splice(0));
    return true;
  }
}

scope.registerProcessor("vivant-capture", Capture);
