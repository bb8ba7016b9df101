/** Runs a field's steps with no WebGL2: each on a row of pixels at a time, and with no `eval`. */
/** @import { Host } from "../extensions.d.ts" */
/** @import { Evaluator, Field } from "./field.d.ts" */

/** @typedef {(a: Float64Array, b: Float64Array, c: Float64Array, out: Float64Array) => void} Kernel */

const LANE_COUNT = 128;
const BAYER = [0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5];

/**
 * Each has a loop of its own, since one loop that calls them all is several times slower.
 * A truth is 1 or 0, and an unsigned number is held as the signed one with its bits.
 * @type {Record<string, Kernel>}
 */
// biome-ignore format: a table
const KERNELS = {
  add(a, b, _, o) { for (let i = 0; i < LANE_COUNT; i++) o[i] = a[i] + b[i]; },
  sub(a, b, _, o) { for (let i = 0; i < LANE_COUNT; i++) o[i] = a[i] - b[i]; },
  mul(a, b, _, o) { for (let i = 0; i < LANE_COUNT; i++) o[i] = a[i] * b[i]; },
  div(a, b, _, o) { for (let i = 0; i < LANE_COUNT; i++) o[i] = a[i] / b[i]; },
  min(a, b, _, o) { for (let i = 0; i < LANE_COUNT; i++) o[i] = Math.min(a[i], b[i]); },
  max(a, b, _, o) { for (let i = 0; i < LANE_COUNT; i++) o[i] = Math.max(a[i], b[i]); },
  atan2(a, b, _, o) { for (let i = 0; i < LANE_COUNT; i++) o[i] = Math.atan2(a[i], b[i]); },
  neg(a, _b, _, o) { for (let i = 0; i < LANE_COUNT; i++) o[i] = -a[i]; },
  abs(a, _b, _, o) { for (let i = 0; i < LANE_COUNT; i++) o[i] = Math.abs(a[i]); },
  floor(a, _b, _, o) { for (let i = 0; i < LANE_COUNT; i++) o[i] = Math.floor(a[i]); },
  sqrt(a, _b, _, o) { for (let i = 0; i < LANE_COUNT; i++) o[i] = Math.sqrt(a[i]); },
  sin(a, _b, _, o) { for (let i = 0; i < LANE_COUNT; i++) o[i] = Math.sin(a[i]); },
  exp2(a, _b, _, o) { for (let i = 0; i < LANE_COUNT; i++) o[i] = Math.exp(a[i] * Math.LN2); },
  log2(a, _b, _, o) { for (let i = 0; i < LANE_COUNT; i++) o[i] = Math.log2(a[i]); },
  select(a, b, c, o) { for (let i = 0; i < LANE_COUNT; i++) o[i] = a[i] ? b[i] : c[i]; },
  lt(a, b, _, o) { for (let i = 0; i < LANE_COUNT; i++) o[i] = a[i] < b[i] ? 1 : 0; },
  le(a, b, _, o) { for (let i = 0; i < LANE_COUNT; i++) o[i] = a[i] <= b[i] ? 1 : 0; },
  eq(a, b, _, o) { for (let i = 0; i < LANE_COUNT; i++) o[i] = a[i] === b[i] ? 1 : 0; },
  or(a, b, _, o) { for (let i = 0; i < LANE_COUNT; i++) o[i] = a[i] | b[i]; },
  not(a, _b, _, o) { for (let i = 0; i < LANE_COUNT; i++) o[i] = 1 - a[i]; },
  uint(a, _b, _, o) { for (let i = 0; i < LANE_COUNT; i++) o[i] = a[i] | 0; },
  uadd(a, b, _, o) { for (let i = 0; i < LANE_COUNT; i++) o[i] = (a[i] + b[i]) | 0; },
  umul(a, b, _, o) { for (let i = 0; i < LANE_COUNT; i++) o[i] = Math.imul(a[i], b[i]); },
  uxor(a, b, _, o) { for (let i = 0; i < LANE_COUNT; i++) o[i] = a[i] ^ b[i]; },
  uand(a, b, _, o) { for (let i = 0; i < LANE_COUNT; i++) o[i] = a[i] & b[i]; },
};
/** @type {Record<string, string>} */
const SAME_KERNEL = { and: "uand", float: "uint" };

/** @param {Host} host @returns {Evaluator} */
export function interpreter({ newContext }) {
  const ctx = newContext(1, 1);
  const { canvas } = ctx;
  return {
    speed: 7e5,
    // About two seconds, for which the page stands still.
    mostWork: 2e9,
    evaluate(field, across, down) {
      [canvas.width, canvas.height] = [across, down];
      ctx.putImageData(interpreted(field, across, down), 0, 0);
      return canvas;
    },
  };
}

/** It shades as `paint/glsl.py` does. @param {Field} field @param {number} across @param {number} down */
function interpreted(field, across, down) {
  const [a, b, c, d, e, f, kx, ky, left, top, right, bottom] = field.place;
  const [alpha, , , corner] = field.place.slice(20);
  const [xs, ys] = [new Float64Array(LANE_COUNT), new Float64Array(LANE_COUNT)];
  const { actions, color } = linked(field, xs, ys);
  const image = new ImageData(across, down);
  const { data } = image;
  for (let first = 0; first < across * down; first += LANE_COUNT) {
    for (let i = 0; i < LANE_COUNT; i++) {
      const x = ((((first + i) % across) + 0.5) * field.width) / across;
      const y = ((Math.floor((first + i) / across) + 0.5) * field.height) / down;
      xs[i] = a * x + c * y + e;
      ys[i] = b * x + d * y + f;
    }
    for (const action of actions) action();
    for (let i = 0, pixel = first; i < LANE_COUNT && pixel < across * down; i++, pixel++) {
      const wide = unit((xs[i] - left) * kx + 0.5) + unit((right - xs[i]) * kx + 0.5) - 1;
      const tall = unit((ys[i] - top) * ky + 0.5) + unit((bottom - ys[i]) * ky + 0.5) - 1;
      const cell = (((pixel % across) + corner) & 3) + 4 * ((pixel / across + (corner >> 2)) & 3);
      const dither = (BAYER[cell] + 0.5) / 16;
      // It becomes NaN with any channel, and is then stored as 0.
      let share = alpha * wide * tall;
      for (let channel = 0; channel < 4; channel++) {
        const level = 255 * unit(color[channel][i]);
        data[4 * pixel + channel] = Math.floor(level * (channel < 3 ? 1 : share) + dither);
        share += 0 * level;
      }
    }
  }
  return image;
}

/** @param {number} value */
function unit(value) {
  return Math.min(Math.max(value, 0), 1);
}

/**
 * What to call in order, and where the channels then are.
 * @param {Field} field @param {Float64Array} xs @param {Float64Array} ys
 */
function linked(field, xs, ys) {
  /** @type {[[string, ...number[]][], number[]]} */
  const [steps, outputs] = JSON.parse(new TextDecoder().decode(field.steps));
  const inputs = new Float32Array(field.inputs);
  const sample = sampler(field);
  /** @type {Float64Array[]} */
  const values = [];
  /** @type {(() => void)[]} */
  const actions = [];
  for (const [op, first, second, third] of steps) {
    const [a, b, c] = [values[first], values[second], values[third]];
    const kernel = KERNELS[SAME_KERNEL[op] ?? op];
    let out = new Float64Array(op === "under" ? 4 * LANE_COUNT : LANE_COUNT);
    if (kernel) actions.push(() => kernel(a, b, c, out));
    else if (op === "x" || op === "y") out = /** @type {typeof out} */ (op === "x" ? xs : ys);
    else if (op === "input") out.fill(inputs[first]);
    else if (op === "channel") out = /** @type {typeof out} */ (a.subarray(second * LANE_COUNT));
    else if (op === "under") actions.push(() => sample(a, b, out));
    else if (op === "ushr") {
      actions.push(() => {
        for (let i = 0; i < LANE_COUNT; i++) out[i] = a[i] >>> second;
      });
    } else if (op === "load") {
      const array = new Float32Array(field.arrays[second]);
      actions.push(() => {
        for (let i = 0; i < LANE_COUNT; i++) out[i] = array[Math.min(a[i] >>> 0, array.length - 1)];
      });
    } else out.fill(op === "const" ? first : first | 0);
    values.push(out);
  }
  return { actions, color: outputs.map((step) => values[step]) };
}

/** Bilinear and premultiplied, a channel after another. @param {Field} field */
function sampler({ place, under }) {
  const [a, b, c, d, e, f, width, height] = place.slice(12);
  const data = under?.ctx.getImageData(0, 0, width, height).data ?? [];
  /** @param {Float64Array} xs @param {Float64Array} ys @param {Float64Array} out */
  return (xs, ys, out) => {
    for (let i = 0; i < LANE_COUNT; i++) {
      const u = a * xs[i] + c * ys[i] + e - 0.5;
      const v = b * xs[i] + d * ys[i] + f - 0.5;
      const start = Number.isNaN(xs[i]) || Number.isNaN(ys[i]) ? NaN : 0;
      for (let channel = 0; channel < 4; channel++) out[channel * LANE_COUNT + i] = start;
      for (let corner = 0; corner < 4; corner++) {
        const x = Math.floor(u) + (corner & 1);
        const y = Math.floor(v) + (corner >> 1);
        if (!(x >= 0 && x < width && y >= 0 && y < height)) continue;
        const at = 4 * (y * width + x);
        const share = ((1 - Math.abs(u - x)) * (1 - Math.abs(v - y)) * data[at + 3]) / 255;
        for (let channel = 0; channel < 4; channel++)
          out[channel * LANE_COUNT + i] += channel < 3 ? (share * data[at + channel]) / 255 : share;
      }
    }
  };
}
