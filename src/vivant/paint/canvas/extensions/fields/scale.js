/** Dynamic resolution. With no GPU, fields that move get as many pixels as there is time for. */
/** @import { Painting } from "../extensions.d.ts" */
/** @import { Evaluator } from "./field.d.ts" */

// Milliseconds for all the fields of a frame.
const BUDGET = 24;
// Less than this looks worse than a lower frame rate does.
const LEAST_SCALE = 1 / 4;
// The scale moves by this factor at the least, so that it does not flicker.
const STEP = 1.2;
// A shorter time is mostly overhead, and says nothing of the speed.
const SHORTEST_TIME = 4;

export class RenderScale {
  #scale = 1;
  /** Steps a millisecond. */
  #speed = 0;
  #frame = 0;
  /** At full size, in this frame so far and in the last. */
  #work = [0, 0];

  /** @param {Evaluator} evaluator @param {number} work at full size @param {Painting} painting */
  choose({ speed, mostWork }, work, { frame, isFleeting }) {
    const most = Math.min(Math.sqrt(mostWork / work), 1);
    if (!speed || !isFleeting) return most;
    if (frame !== this.#frame) [this.#frame, this.#work] = [frame, [0, this.#work[0]]];
    this.#work[0] += work;
    this.#speed ||= speed;
    const fitting = Math.sqrt((BUDGET * this.#speed) / Math.max(...this.#work));
    if (fitting > STEP * this.#scale || STEP * fitting < this.#scale) this.#scale = fitting;
    return Math.min(Math.max(this.#scale, LEAST_SCALE), most);
  }

  /** @param {number} work as done @param {number} milliseconds */
  note(work, milliseconds) {
    if (milliseconds < SHORTEST_TIME || !this.#speed) return;
    // One slow frame, as when a shader is first used, changes it little.
    this.#speed *= Math.min(Math.max(work / milliseconds / this.#speed, 0.3), 3) ** 0.25;
  }
}
