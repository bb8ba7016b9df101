/** `ufunc.reduce`, `ufunc.accumulate`, and the places of extremes. */

import { unsupported, valueError } from "../../core/errors.js";
import { truthy } from "../../core/objects.js";
import { applyOperation, longLoopOf } from "../elementwise/apply.js";
import { ADD, MAXIMUM, MINIMUM, MULTIPLY } from "../elementwise/arithmetic.js";
import { EQUAL } from "../elementwise/logic.js";
import { runLoop } from "../elementwise/loops.js";
import {
  assignArray,
  assignWhere,
  castArray,
  copyElements,
  readableAs,
  roundToType,
} from "../values/casting.js";
import { operandOf, scalarAt, toNDArray, unwrapped } from "../values/conversion.js";
import { INT64, toDType, UINT64 } from "../values/dtypes.js";
import {
  allAxes,
  emptyArray,
  isContiguous,
  NO_AXES,
  permuteAxes,
  sharedOrder,
  sliceAxis,
  toAxes,
  toAxis,
  viewOf,
} from "../values/layout.js";
import { isWide, narrowLongs, toLongs } from "../values/long.js";
import { orderedDoubles } from "./sorting.js";

/** @typedef {import("../elementwise/loops.js").Loop} Loop */
/** @typedef {import("../values/ndarray.js").NDArray} NDArray */
/** @typedef {import("../values/dtypes.js").DType} DType */
/** @typedef {import("../elementwise/apply.js").Operation} Operation */

/** NumPy sums runs of up to this many doubles in eight lanes, and halves longer ones. */
const PAIRWISE_RUN = 128;
const LANES = new Float64Array(8);

/**
 * A sum in NumPy's order, which decides its last bits.
 * @param {number[]} x
 * @param {number} start
 * @param {number} count
 * @param {number} stride
 * @param {number} lanes 8, or 4 for the parts of complex numbers
 * @param {boolean} isSingle
 * @returns {number}
 */
function pairwiseSum(x, start, count, stride, lanes, isSingle) {
  /** @param {number} sum */
  const rounded = (sum) => (isSingle ? Math.fround(sum) : sum);
  if (count * 8 > PAIRWISE_RUN * lanes) {
    const half = (count >> 1) & -lanes;
    const first = pairwiseSum(x, start, half, stride, lanes, isSingle);
    return rounded(
      first + pairwiseSum(x, start + half * stride, count - half, stride, lanes, isSingle),
    );
  }
  const whole = count & -lanes;
  let total = 0;
  if (whole) {
    for (let lane = 0; lane < lanes; lane++) {
      let sum = x[start + lane * stride];
      for (let n = lane + lanes; n < whole; n += lanes) sum = rounded(sum + x[start + n * stride]);
      LANES[lane] = sum;
    }
    for (let left = lanes >> 1; left; left >>= 1) {
      for (let n = 0; n < left; n++) LANES[n] = rounded(LANES[2 * n] + LANES[2 * n + 1]);
    }
    total = LANES[0];
  }
  for (let n = whole; n < count; n++) total = rounded(total + x[start + n * stride]);
  return total;
}

/**
 * @param {DType} dtype
 * @returns {Loop}
 */
function pairwiseLoop(dtype) {
  const { slots } = dtype;
  const isSingle = dtype.itemsize < 8 * slots;
  return (n, o, i, si, x, j, sj, y, k, sk) => {
    if (si) ADD.loopFor(dtype)(n, o, i, si, x, j, sj, y, k, sk);
    for (let part = 0; part < slots && !si; part++) {
      const sum = o[i + part] + pairwiseSum(y, k + part, n, sk, 8 / slots, isSingle);
      o[i + part] = isSingle ? Math.fround(sum) : sum;
    }
  };
}

/**
 * The type that a reduction works in. Sums and products of small integers widen.
 * @param {Operation} op
 * @param {DType} dtype
 * @param {Value} asked
 */
function reducingType(op, dtype, asked) {
  if (op.gives) throw unsupported(`${op.name} as a reduction`);
  const widens = (op === ADD || op === MULTIPLY) && dtype.level < 3 && dtype.level >= 0;
  return op.typeFor(
    asked === null && widens ? (dtype.kind === "u" ? UINT64 : INT64) : toDType(asked ?? dtype),
  );
}

/**
 * Run a loop that feeds on its own results, as 64-bit integers if doubles cannot hold them.
 * @param {Operation} op
 * @param {Loop} loop
 * @param {NDArray} first what the result starts as, which is used up
 * @param {NDArray} a
 * @param {(loop: Loop, result: NDArray, a: NDArray) => void} run
 */
function foldArray(op, loop, first, a, run) {
  const { dtype } = first;
  if (!dtype.isLong || !(isWide(first) || isWide(a))) {
    const result = dtype.isLong ? castArray(first, dtype) : first;
    run(loop, result, a);
    if (!op.needsRounding(dtype) || roundToType(result)) return result;
  }
  const longs = toLongs(first, dtype);
  run(longLoopOf(op), longs, toLongs(a, dtype));
  return narrowLongs(longs);
}

/**
 * @param {Operation} op
 * @param {Value} value
 * @param {Value} along
 * @param {Value} spelling
 * @param {Value} keepdims
 * @param {Value} initial
 * @returns {Value}
 */
export function reduceArray(op, value, along, spelling, keepdims, initial) {
  const given = toNDArray(value);
  const dtype = reducingType(op, given.dtype, spelling);
  let a = readableAs(given, dtype);
  const ndim = a.shape.length;
  const axes = !ndim && (along === 0 || along === -1) ? NO_AXES : toAxes(along, ndim);
  const kept = a.shape.slice();
  for (const axis of axes) kept[axis] = 1;
  const order = sharedOrder(ndim, [a]);
  const first = emptyArray(dtype, kept, order);
  if (initial !== null) assignArray(first, initial);
  else if (op.identity !== undefined) copyElements(first, identityOf(op));
  else {
    if (axes.some((axis) => !a.shape[axis])) {
      throw valueError(`zero-size array to reduction operation ${op.name} which has no identity`);
    }
    if (axes.length > 1 && !op.isExact) throw valueError(`'${op.name}' is not reorderable`);
    copyElements(first, viewOf(a, kept, a.strides));
    if (!op.isExact && !axes.length) return unwrapped(first);
    if (!op.isExact) a = sliceAxis(a, axes[0], 1, a.shape[axes[0]] - 1);
  }
  let loop = op.loopFor(dtype);
  if (op === ADD && dtype.level > 2) {
    const inner = (order ?? allAxes(ndim)).findLast((axis) => a.shape[axis] > 1) ?? -1;
    if (axes.includes(inner)) loop = pairwiseLoop(dtype);
    // NumPy copies such axes into one buffer, and so sums across them as one run.
    if (axes.length > 1 && axes.includes(inner) && !isContiguous(a)) a = castArray(a, a.dtype);
  }
  const result = foldArray(op, loop, first, a, (each, into, source) => {
    const strides = into.strides.slice();
    for (const axis of axes) strides[axis] = 0;
    const target = viewOf(into, source.shape, strides);
    runLoop(each, target, target, source, true);
  });
  if (truthy(keepdims)) return unwrapped(result);
  if (axes.length === ndim) return scalarAt(result, 0);
  return permuteAxes(
    result,
    allAxes(ndim).filter((axis) => !axes.includes(axis)),
  );
}

/** @param {Operation} op */
function identityOf(op) {
  return op.identity === -1 ? operandOf(-1) : operandOf(op.identity === 1);
}

/**
 * @param {Operation} op
 * @param {NDArray} given
 * @param {Value} along
 * @param {Value} spelling
 */
export function accumulateArray(op, given, along, spelling) {
  const dtype = reducingType(op, given.dtype, spelling);
  const axis = toAxis(along, given.shape.length);
  const first = castArray(given, dtype);
  const steps = given.shape[axis] - 1;
  if (steps < 1) return first;
  return foldArray(op, op.loopFor(dtype), first, first, (loop, result) => {
    const later = sliceAxis(result, axis, 1, steps);
    runLoop(loop, later, sliceAxis(result, axis, 0, steps), later);
  });
}

/**
 * `np.argmax` (1) or `np.argmin` (-1) along the last axis.
 * @param {NDArray} given
 * @param {number} sign
 * @returns {NDArray}
 */
export function extremeIndices(given, sign) {
  if (isWide(given)) {
    const extreme = reduceArray(sign > 0 ? MAXIMUM : MINIMUM, given, -1, null, true, null);
    return extremeIndices(applyOperation(EQUAL, given, extreme), 1);
  }
  const { data, offset, shape } = orderedDoubles(given);
  const length = shape[shape.length - 1];
  if (!length) throw valueError("attempt to get argmax or argmin of an empty sequence");
  const result = emptyArray(INT64, shape.slice(0, -1));
  for (let row = 0, start = offset; row < result.size; row++, start += length) {
    let best = 0;
    let most = sign * data[start];
    for (let n = 1; n < length && !Number.isNaN(most); n++) {
      if (!(sign * data[start + n] <= most)) {
        best = n;
        most = sign * data[start + n];
      }
    }
    result.data[row] = best;
  }
  return result;
}

/**
 * An array in which what `where` leaves out makes no difference to a reduction.
 * @param {Operation} op
 * @param {Value} value
 * @param {Value} where
 * @param {Value} initial
 */
export function maskForReduction(op, value, where, initial) {
  const a = toNDArray(value);
  if (op.identity === undefined && !(op.isExact && initial !== null)) {
    throw valueError(`reduction operation '${op.name}' needs an 'initial' to use 'where'`);
  }
  const neutral = op.identity === undefined ? initial : identityOf(op);
  return assignWhere(assignArray(castArray(a, a.dtype), neutral), a, where);
}
