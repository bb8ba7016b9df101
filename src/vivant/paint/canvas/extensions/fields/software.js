/** Runs fields on the CPU. All their data lies in one memory, which `lowering.js` lays out. */
/** @import { Backend, Evaluator, Field } from "./field.d.ts" */
/** @import { Host } from "../extensions.d.ts" */
/** @import { Context, Target } from "../../painter/targets.js" */
import { interpretedRow } from "./interpreter.js";
import { lowered, PLACE } from "./lowering.js";
import { simdRow } from "./simd.js";

const PAGE_BYTES = 65536;
// A backend writes whole runs of pixels, and so past the end of the last row.
const SPARE_WORDS = 64;

/** Null where a page forbids WebAssembly, or a browser lacks its vectors. @param {Host} host */
export function simdEvaluator(host) {
  try {
    const memory = new WebAssembly.Memory({ initial: 0 });
    simdRow([["row"]], memory);
    const grow = (/** @type {number} */ bytes) => memory.grow(Math.ceil(bytes / PAGE_BYTES));
    return { speed: 3e6, mostWork: 2e10, evaluate: evaluating(host, simdRow, memory, grow) };
  } catch {
    return null;
  }
}

/** @param {Host} host @returns {Evaluator} */
export function interpreter(host) {
  const memory = { buffer: new ArrayBuffer(0) };
  const grow = (/** @type {number} */ bytes) => {
    memory.buffer = new ArrayBuffer(memory.buffer.byteLength + bytes);
  };
  return { speed: 7e5, mostWork: 2e9, evaluate: evaluating(host, interpretedRow, memory, grow) };
}

/**
 * @param {Host} host @param {Backend} backend @param {{buffer: ArrayBuffer}} memory
 * @param {(bytes: number) => unknown} grow @returns {Evaluator["evaluate"]}
 */
function evaluating({ newContext }, backend, memory, grow) {
  const ctx = newContext(1, 1);
  const reader = newContext(1, 1, true);
  /** Turned and upright. @type {WeakMap<ArrayBuffer, {constants: number[], row: ReturnType<Backend>}[]>} */
  const programs = new WeakMap();

  /** @param {Field} field */
  function compiled({ steps: json, place, inputs }) {
    const variants = programs.get(json) ?? [];
    const isUpright = !place[1] && !place[2] && !place[13] && !place[14];
    if (!variants[+isUpright]) {
      const [given, outputs] = JSON.parse(new TextDecoder().decode(json));
      const { steps, constants } = lowered(given, outputs, inputs.byteLength / 4, isUpright);
      variants[+isUpright] = { constants, row: backend(steps, memory) };
      programs.set(json, variants);
    }
    return variants[+isUpright];
  }

  /** By way of a copy, since a canvas that is read gets slower to paint on. @param {Target} target */
  function straightPixels({ ctx: source, bounds }) {
    fit(reader, bounds[2], bounds[3]);
    reader.clearRect(...bounds);
    reader.drawImage(source.canvas, 0, 0);
    return reader.getImageData(...bounds).data.buffer;
  }

  return (field, across, down, timed) => {
    const { place, inputs, arrays, under } = field;
    const { constants, row } = compiled(field);
    const shaded = under && straightPixels(under);
    const parts = [
      inputs,
      Int32Array.from(constants).buffer,
      shaded ?? new ArrayBuffer(0),
      ...arrays,
    ];
    const starts = [PLACE.inputs];
    for (const part of parts) starts.push(starts[starts.length - 1] + part.byteLength / 4);
    const out = starts[parts.length];
    const lacking = 4 * (out + across * down + SPARE_WORDS) - memory.buffer.byteLength;
    if (lacking > 0) grow(lacking);
    const [words, floats] = [new Int32Array(memory.buffer), new Float32Array(memory.buffer)];
    parts.forEach((part, n) => {
      words.set(new Int32Array(part), starts[n]);
    });
    floats.set(place);
    words.set(starts.slice(3, -1), PLACE.bases);
    words[PLACE.underBase] = starts[2];
    floats.set([field.width / across, field.height / down], PLACE.zoom);
    timed(() => {
      for (let y = 0; y < down; y++) row(y, 4 * (out + y * across), across);
    });
    fit(ctx, across, down);
    const pixels = new Uint8ClampedArray(memory.buffer, 4 * out, 4 * across * down);
    ctx.putImageData(new ImageData(pixels, across), 0, 0);
    return ctx.canvas;
  };
}

/** @param {Context} ctx @param {number} width @param {number} height */
function fit({ canvas }, width, height) {
  if (canvas.width !== width || canvas.height !== height)
    [canvas.width, canvas.height] = [width, height];
}
