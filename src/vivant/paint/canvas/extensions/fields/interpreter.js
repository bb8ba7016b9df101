/** Runs lowered steps where a page forbids WebAssembly: each on a run of pixels at a time. */
/** @import { Backend } from "./field.d.ts" */

/** @typedef {(out: any, a: any, b: any, c: any) => void} Kernel */

const RUN = 64;

/**
 * Each has a loop of its own, since one loop that calls them all is several times slower.
 * They take floats, except from `uadd` on.
 * @type {Record<string, Kernel>}
 */
// biome-ignore format: a table
const KERNELS = {
  add(o, a, b) { for (let i = 0; i < RUN; i++) o[i] = a[i] + b[i]; },
  sub(o, a, b) { for (let i = 0; i < RUN; i++) o[i] = a[i] - b[i]; },
  mul(o, a, b) { for (let i = 0; i < RUN; i++) o[i] = a[i] * b[i]; },
  div(o, a, b) { for (let i = 0; i < RUN; i++) o[i] = a[i] / b[i]; },
  min(o, a, b) { for (let i = 0; i < RUN; i++) o[i] = Math.min(a[i], b[i]); },
  max(o, a, b) { for (let i = 0; i < RUN; i++) o[i] = Math.max(a[i], b[i]); },
  neg(o, a) { for (let i = 0; i < RUN; i++) o[i] = -a[i]; },
  abs(o, a) { for (let i = 0; i < RUN; i++) o[i] = Math.abs(a[i]); },
  floor(o, a) { for (let i = 0; i < RUN; i++) o[i] = Math.floor(a[i]); },
  sqrt(o, a) { for (let i = 0; i < RUN; i++) o[i] = Math.sqrt(a[i]); },
  lt(o, a, b) { for (let i = 0; i < RUN; i++) o[i] = a[i] < b[i] ? -1 : 0; },
  le(o, a, b) { for (let i = 0; i < RUN; i++) o[i] = a[i] <= b[i] ? -1 : 0; },
  eq(o, a, b) { for (let i = 0; i < RUN; i++) o[i] = a[i] === b[i] ? -1 : 0; },
  uint(o, a) { o.set(a); },
  uadd(o, a, b) { for (let i = 0; i < RUN; i++) o[i] = a[i] + b[i]; },
  umul(o, a, b) { for (let i = 0; i < RUN; i++) o[i] = Math.imul(a[i], b[i]); },
  umin(o, a, b) { for (let i = 0; i < RUN; i++) o[i] = Math.min(a[i] >>> 0, b[i] >>> 0); },
  uxor(o, a, b) { for (let i = 0; i < RUN; i++) o[i] = a[i] ^ b[i]; },
  uand(o, a, b) { for (let i = 0; i < RUN; i++) o[i] = a[i] & b[i]; },
  or(o, a, b) { for (let i = 0; i < RUN; i++) o[i] = a[i] | b[i]; },
  not(o, a) { for (let i = 0; i < RUN; i++) o[i] = ~a[i]; },
  select(o, a, b, c) { for (let i = 0; i < RUN; i++) o[i] = a[i] ? b[i] : c[i]; },
  ushr(o, a, count) { for (let i = 0; i < RUN; i++) o[i] = a[i] >>> count; },
  gather(o, a, words) { for (let i = 0; i < RUN; i++) o[i] = words[a[i]]; },
  float(o, a) { o.set(a); },
};
/** @type {Record<string, string>} */
const SAME_KERNEL = { and: "uand", atMost: "min", atLeast: "max", roundDown: "floor" };
const KERNEL_NAMES = Object.keys(KERNELS);

/** @type {Backend} */
export function interpretedRow(steps, memory) {
  const wholes = steps.map(() => new Int32Array(RUN));
  const floats = wholes.map((each) => new Float32Array(each.buffer));
  let [words, column, row] = [new Int32Array(), 0, 0];
  const actions = steps.map(([given, first, second, third], n) => {
    const name = SAME_KERNEL[given] ?? given;
    const [kernel, out] = [KERNELS[name], wholes[n]];
    if (name === "uniform") return () => out[0] === words[first] || out.fill(words[first]);
    if (name === "row") return () => out.fill(row);
    if (name === "column") return () => out.set(out.map((_, i) => column + i));
    if (name === "gather") return () => kernel(out, wholes[first], words, null);
    const rank = KERNEL_NAMES.indexOf(name);
    const from = rank < KERNEL_NAMES.indexOf("uadd") ? floats : wholes;
    const into = rank < KERNEL_NAMES.indexOf("lt") || name === "float" ? floats[n] : out;
    const [a, b, c] = [from[first], name === "ushr" ? second : from[second], from[third]];
    return () => kernel(into, a, b, c);
  });
  return (y, address, count) => {
    [words, row] = [new Int32Array(memory.buffer), y];
    for (column = 0; column < count; column += RUN) {
      for (const action of actions) action();
      words.set(wholes[steps.length - 1], address / 4 + column);
    }
  };
}
