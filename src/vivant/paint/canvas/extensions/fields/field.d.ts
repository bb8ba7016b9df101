import type { Target } from "../../painter/targets.js";

/** One field on a box of pixels. `paint/glsl.py` says what the parts mean. */
export interface Field {
  width: number;
  height: number;
  place: number[];
  /** GLSL, in UTF-8. While a program is held it is the same buffer, as are `steps` and `arrays`. */
  shader: ArrayBuffer;
  /** The program's steps and its outputs, as JSON. */
  steps: ArrayBuffer;
  stepCount: number;
  inputs: ArrayBuffer;
  arrays: ArrayBuffer[];
  under: Target | null;
}

export interface Evaluator {
  /** Steps that it runs in a millisecond at first, until that is measured. 0 for a GPU. */
  speed: number;
  /** Steps that it runs for one field at the most, however long the picture stays. */
  mostWork: number;
  /**
   * The field's box as this many pixels, at the top left of a canvas that it will use again.
   * The part of the work that grows with their number goes through `timed`.
   */
  evaluate(
    field: Field,
    across: number,
    down: number,
    timed: (work: () => void) => void,
  ): OffscreenCanvas;
}

/** An operation and its operands, as in `picture/fields/program.py`. */
export type Step = [string, ...number[]];

/**
 * Every value is 32 bits with no type, and a truth is all ones. The last step is the pixel, as
 * straight RGBA. `constants` are the bits of the words that follow the inputs in memory.
 *
 * Beside a program's plain operations there are `column` and `row`, `uniform` and `gather` for a
 * word of memory, `umin`, and `atLeast` and `atMost`, whose second operand is never NaN.
 * `roundDown` is a `floor` that changes too often for what follows from it to be worth keeping.
 */
export interface Lowered {
  steps: Step[];
  constants: number[];
}

/** Gives a function that writes one row's `count` pixels at an address in memory. */
export type Backend = (
  steps: Step[],
  memory: { buffer: ArrayBuffer },
) => (row: number, address: number, count: number) => void;
