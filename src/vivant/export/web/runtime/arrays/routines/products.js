/** Sums of products: `@`, the Fourier transform, and what `einsum` and `convolve` come down to. */

import { valueError } from "../../core/errors.js";
import { applyOperation } from "../elementwise/apply.js";
import { ADD, MULTIPLY } from "../elementwise/arithmetic.js";
import { storeComplex } from "../elementwise/complex.js";
import { runLoop } from "../elementwise/loops.js";
import { castArray } from "../values/casting.js";
import { toNDArray, unwrapped } from "../values/conversion.js";
import { COMPLEX128, FLOAT32, FLOAT64, promoteTypes } from "../values/dtypes.js";
import {
  allocateDoubles,
  broadcastShapes,
  shapeText,
  toAxes,
  viewOf,
  zeroArray,
} from "../values/layout.js";
import { reduceArray } from "./reductions.js";
import { withNewAxis } from "./shapes.js";

/** @typedef {import("../elementwise/loops.js").Loop} Loop */
/** @typedef {import("../values/ndarray.js").NDArray} NDArray */

/** @type {Loop} */
const productSumLoop = (n, o, i, si, x, j, sj, y, k, sk) => {
  n |= 0;
  i |= 0;
  si |= 0;
  j |= 0;
  sj |= 0;
  k |= 0;
  sk |= 0;
  if (si)
    for (; n > 0; n = (n - 1) | 0, i = (i + si) | 0, j = (j + sj) | 0, k = (k + sk) | 0)
      o[i] += x[j] * y[k];
  else {
    let sum = o[i];
    for (; n > 0; n = (n - 1) | 0, j = (j + sj) | 0, k = (k + sk) | 0) sum += x[j] * y[k];
    o[i] = sum;
  }
};

/** @type {Loop} */
const singleProductSumLoop = (n, o, i, si, x, j, sj, y, k, sk) => {
  n |= 0;
  i |= 0;
  si |= 0;
  j |= 0;
  sj |= 0;
  k |= 0;
  sk |= 0;
  for (; n > 0; n = (n - 1) | 0, i = (i + si) | 0, j = (j + sj) | 0, k = (k + sk) | 0)
    o[i] = Math.fround(o[i] + Math.fround(x[j] * y[k]));
};

/**
 * `(a * b).sum(axes, dtype)`, in the order of the indices and with no array of the products.
 * @param {NDArray} a
 * @param {NDArray} b
 * @param {Value} along
 * @returns {Value}
 */
export function sumOfProducts(a, b, along) {
  const dtype = promoteTypes(a.dtype, b.dtype);
  if (dtype !== FLOAT64 && dtype !== FLOAT32) {
    return reduceArray(ADD, applyOperation(MULTIPLY, a, b), along, dtype, false, null);
  }
  const shape = broadcastShapes(a.shape, b.shape);
  const axes = toAxes(along, shape.length);
  const result = zeroArray(
    dtype,
    shape.filter((_, axis) => !axes.includes(axis)),
  );
  let next = 0;
  const strides = shape.map((_, axis) => (axes.includes(axis) ? 0 : result.strides[next++]));
  const loop = dtype === FLOAT64 ? productSumLoop : singleProductSumLoop;
  runLoop(loop, viewOf(result, shape, strides), a, b, true);
  return unwrapped(result);
}

/**
 * `np.matmul`
 * @param {Value} x
 * @param {Value} y
 * @returns {Value}
 */
export function matrixProduct(x, y) {
  const a = toNDArray(x);
  const b = toNDArray(y);
  const m = a.shape.length;
  const n = b.shape.length;
  if (!m || !n || a.shape[m - 1] !== b.shape[Math.max(n - 2, 0)]) {
    throw valueError(`matmul: shapes ${shapeText(a.shape)} and ${shapeText(b.shape)} do not match`);
  }
  if (n === 1) return sumOfProducts(a, b, -1);
  return sumOfProducts(withNewAxis(a, m), m === 1 ? b : withNewAxis(b, n - 2), -2);
}

/**
 * The Fourier transform along the last axis, whose length is a power of two.
 * @param {NDArray} a
 */
export function fourierRows(a) {
  const result = castArray(a, COMPLEX128, "C");
  const { data } = result;
  const span = 2 * a.shape[a.shape.length - 1];
  const turns = allocateDoubles(span);
  for (let n = 0; n < span; n += 2) {
    storeComplex(turns, n, Math.cos((Math.PI * n) / span), -Math.sin((Math.PI * n) / span));
  }
  const spare = allocateDoubles(span);
  for (let start = 0; start < 2 * result.size; start += span) {
    // Each of Stockham's passes joins pairs of transforms, and leaves them in their order.
    for (let run = span >> 1; run > 1; run >>= 1) {
      for (let n = 0; n < span; n++) spare[n] = data[start + n];
      for (let group = 0; 2 * group < span; group += run) {
        const cos = turns[2 * group];
        const sin = turns[2 * group + 1];
        for (let n = 2 * group, i = start + group; n < 2 * group + run; n += 2, i += 2) {
          const re = cos * spare[n + run] - sin * spare[n + run + 1];
          const im = cos * spare[n + run + 1] + sin * spare[n + run];
          storeComplex(data, i, spare[n] + re, spare[n + 1] + im);
          storeComplex(data, i + (span >> 1), spare[n] - re, spare[n + 1] - im);
        }
      }
    }
  }
  return result;
}
