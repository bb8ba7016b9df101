/**
 * Inner loops, and the walk that runs one over arrays of any shape.
 * `| 0` spares each counter a check for overflow, which is a third of a loop's time. On entry, it
 * keeps one caller that passes a whole number as a double from making the loop three times as slow.
 */

import { broadcastStride } from "../values/layout.js";

/** @typedef {import("../values/ndarray.js").NDArray} NDArray */

/**
 * Computes `count` results. The output and each of two inputs is a store, an offset and a stride.
 * A store holds doubles, or 64-bit integers for the loops that are named `long`.
 * @typedef {(count: number, o: any, i: number, si: number, x: any, j: number, sj: number,
 *   y: any, k: number, sk: number) => void} Loop
 */

/**
 * @specialize
 * @param {(x: any) => any} f
 * @returns {Loop}
 */
export function unaryLoop(f) {
  return (n, o, i, si, x, j, sj) => {
    n |= 0;
    i |= 0;
    si |= 0;
    j |= 0;
    sj |= 0;
    for (; n > 0; n = (n - 1) | 0, i = (i + si) | 0, j = (j + sj) | 0) o[i] = f(x[j]);
  };
}

/**
 * @specialize
 * @param {(x: any, y: any) => any} f
 * @returns {Loop}
 */
export function binaryLoop(f) {
  return (n, o, i, si, x, j, sj, y, k, sk) => {
    n |= 0;
    i |= 0;
    si |= 0;
    j |= 0;
    sj |= 0;
    k |= 0;
    sk |= 0;
    if (si || n < 2)
      for (; n > 0; n = (n - 1) | 0, i = (i + si) | 0, j = (j + sj) | 0, k = (k + sk) | 0)
        o[i] = f(x[j], y[k]);
    else {
      // Only a reduction stores in one place, and it is quicker to do so once.
      let result = x[j];
      for (; n > 0; n = (n - 1) | 0, k = (k + sk) | 0) result = f(result, y[k]);
      o[i] = result;
    }
  };
}

/**
 * @specialize
 * @param {(o: number[], i: number, a: number, b: number, c: number, d: number) => unknown} f
 *   stores the result for a + bi and c + di
 * @returns {Loop}
 */
export function complexLoop(f) {
  return (n, o, i, si, x, j, sj, y, k, sk) => {
    n |= 0;
    i |= 0;
    si |= 0;
    j |= 0;
    sj |= 0;
    k |= 0;
    sk |= 0;
    for (; n > 0; n = (n - 1) | 0, i = (i + si) | 0, j = (j + sj) | 0, k = (k + sk) | 0)
      f(o, i, x[j], x[j + 1], y[k], y[k + 1]);
  };
}

export const copyLoop = unaryLoop((x) => x);

/** A shorter inner loop costs more to start than to run. */
const SHORT_LOOP = 8;

/** Each axis of a walk, from the innermost: its length, its three strides and its position. */
const WALK = new Int32Array(5 * 65);

/**
 * Run a loop for every element of `out`, to whose shape `a` and `b` broadcast.
 * In a reduction `out` repeats along some axes, and the walk follows the memory of `b`.
 * @param {Loop} loop
 * @param {NDArray} out
 * @param {NDArray} a
 */
export function runLoop(loop, out, a, b = a, isReduction = false) {
  if (out.shape.length > 1) {
    if (out.size) walkAxes(loop, out, a, b, planWalk(out, a, b, isReduction ? 3 : 1));
    return;
  }
  const si = out.size > 1 ? out.strides[0] : 0;
  const sj = a.size > 1 ? a.strides[0] : 0;
  const sk = b.size > 1 ? b.strides[0] : 0;
  loop(out.size, out.data, out.offset, si, a.data, a.offset, sj, b.data, b.offset, sk);
}

/**
 * Fill `WALK` with the axes in the order of memory, joined where they can be.
 * @param {NDArray} out
 * @param {NDArray} a
 * @param {NDArray} b
 * @param {number} guide which of the strides to order them by
 * @returns {number} where they end
 */
function planWalk(out, a, b, guide) {
  const ndim = out.shape.length;
  let end = 0;
  for (let axis = ndim - 1; axis >= 0; axis--) {
    if (out.shape[axis] === 1 && (axis || end)) continue;
    WALK[end] = out.shape[axis];
    WALK[end + 1] = out.strides[axis];
    WALK[end + 2] = broadcastStride(a, axis, ndim);
    WALK[end + 3] = broadcastStride(b, axis, ndim);
    const stride = Math.abs(WALK[end + guide]);
    for (let n = end; n && stride && stride < Math.abs(WALK[n - 5 + guide]); n -= 5) {
      swapWalkAxes(n, n - 5);
    }
    end += 5;
  }
  let last = 0;
  let longest = 0;
  let repeating = WALK[1] ? 0 : 1;
  for (let n = 5; n < end; n += 5) {
    const length = WALK[last];
    if (
      WALK[n + 1] === length * WALK[last + 1] &&
      WALK[n + 2] === length * WALK[last + 2] &&
      WALK[n + 3] === length * WALK[last + 3]
    ) {
      WALK[last] *= WALK[n];
    } else {
      last += 5;
      swapWalkAxes(last, n);
      if (!WALK[last + 1]) repeating++;
    }
    if (WALK[last] > WALK[longest]) longest = last;
  }
  // With one axis to reduce along, any nesting adds in the same order.
  if (WALK[0] < SHORT_LOOP && repeating < 2) swapWalkAxes(0, longest);
  return last + 5;
}

/**
 * @param {number} n
 * @param {number} m
 */
function swapWalkAxes(n, m) {
  for (let field = 0; field < 4 && n !== m; field++) {
    const held = WALK[n + field];
    WALK[n + field] = WALK[m + field];
    WALK[m + field] = held;
  }
}

/**
 * @param {Loop} loop
 * @param {NDArray} out
 * @param {NDArray} a
 * @param {NDArray} b
 * @param {number} end
 */
function walkAxes(loop, out, a, b, end) {
  let i = out.offset;
  let j = a.offset;
  let k = b.offset;
  for (let n = 5; n < end; n += 5) WALK[n + 4] = 0;
  for (let n = 0; n < end; ) {
    loop(WALK[0], out.data, i, WALK[1], a.data, j, WALK[2], b.data, k, WALK[3]);
    for (n = 5; n < end; n += 5) {
      const isDone = ++WALK[n + 4] === WALK[n];
      const steps = isDone ? 1 - WALK[n] : 1;
      i = (i + steps * WALK[n + 1]) | 0;
      j = (j + steps * WALK[n + 2]) | 0;
      k = (k + steps * WALK[n + 3]) | 0;
      if (!isDone) break;
      WALK[n + 4] = 0;
    }
  }
}
