/** Dynamic resolution. With no GPU, fields that move get as many pixels as there is time for. */
/** @import { Painting } from "../extensions.d.ts" */
/** @import { Evaluator, Field } from "./field.d.ts" */

// Milliseconds for all the fields of a frame, which share it by their areas.
const BUDGET = 24;
// Less than this looks worse than a lower frame rate does.
const LEAST_SCALE = 1 / 4;
// A scale moves by this factor at the least, so that it does not flicker.
const STEP = 1.15;
// A browser's clock cannot measure less.
const SHORTEST_TIME = 2;

export class RenderScale {
  /** By program. The cost is in milliseconds a pixel. @type {WeakMap<object, {cost: number, scale: number}>} */
  #programs = new WeakMap();
  #frame = 0;
  /** In this frame so far, and in the last. */
  #areas = [0, 0];

  /** @param {Evaluator} evaluator @param {Field} field @param {Painting} painting */
  choose({ speed, mostWork }, { width, height, steps, stepCount }, { frame, isFleeting }) {
    const most = Math.min(Math.sqrt(mostWork / (stepCount * width * height)), 1);
    if (!speed || !isFleeting) return most;
    if (frame !== this.#frame) [this.#frame, this.#areas] = [frame, [0, this.#areas[0]]];
    this.#areas[0] += width * height;
    const known = this.#programs.get(steps) ?? { cost: stepCount / speed, scale: 0 };
    this.#programs.set(steps, known);
    const fitting = Math.sqrt(BUDGET / known.cost / Math.max(...this.#areas));
    if (fitting > STEP * known.scale || STEP * fitting < known.scale) known.scale = fitting;
    return Math.min(Math.max(known.scale, LEAST_SCALE), most);
  }

  /** Learns from the time that some work takes. @param {Field} field @param {number} pixels @param {() => void} work */
  measure({ steps }, pixels, work) {
    const start = performance.now();
    work();
    const [known, taken] = [this.#programs.get(steps), performance.now() - start];
    if (!known || Math.max(taken, known.cost * pixels) < SHORTEST_TIME) return;
    // One slow frame, as before the browser has optimised the code, changes it little.
    known.cost *= Math.min(Math.max(taken / pixels / known.cost, 0.3), 2) ** 0.25;
  }
}
