/** Sums of products: `@`, and what `einsum` and `convolve` come down to. */

import { valueError } from "../../core/errors.js";
import { applyOperation } from "../elementwise/apply.js";
import { ADD, MULTIPLY } from "../elementwise/arithmetic.js";
import { runLoop } from "../elementwise/loops.js";
import { toNDArray, unwrapped } from "../values/conversion.js";
import { FLOAT32, FLOAT64, promoteTypes } from "../values/dtypes.js";
import { broadcastShapes, shapeText, toAxes, viewOf, zeroArray } from "../values/layout.js";
import { reduceArray } from "./reductions.js";
import { withNewAxis } from "./shapes.js";

/** @typedef {import("../elementwise/loops.js").Loop} Loop */
/** @typedef {import("../values/ndarray.js").NDArray} NDArray */

/** @type {Loop} */
const productSumLoop = (n, o, i, si, x, j, sj, y, k, sk) => {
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
