/** Sorting, and looking up in what is sorted. */

import { unsupported, valueError } from "../../core/errors.js";
import { toNumber } from "../../core/numbers.js";
import { castArray, contiguousArray, copyElements, partOf } from "../values/casting.js";
import { toNDArray, unwrapped } from "../values/conversion.js";
import { COMPLEX128, FLOAT64, INT64 } from "../values/dtypes.js";
import { allAxes, emptyArray, isSameShape } from "../values/layout.js";
import { isWide, residuePlane } from "../values/long.js";
import { takeItems } from "./indexing.js";
import { ravelArray, withAxisLast } from "./shapes.js";

/** @typedef {import("../values/ndarray.js").NDArray} NDArray */

/**
 * An array in C's order, whose doubles compare as its elements do.
 * @param {NDArray} a
 */
export function orderedDoubles(a) {
  if (a.dtype.level < 0 || a.dtype.slots > 1 || isWide(a)) {
    throw unsupported(`ordering ${isWide(a) ? "integers beyond 2**52" : a.dtype.name} in this way`);
  }
  return contiguousArray(a);
}

/**
 * NumPy's order, in which NaN comes last.
 * @param {number} x
 * @param {number} y
 */
function comesBefore(x, y) {
  return x < y || (!(x >= y) && !Number.isNaN(x));
}

/** Runs of this length are sorted by insertion, and then merged. */
const INSERTION_RUN = 8;

/**
 * Sort indices stably by the keys that they pick.
 * @param {number[]} order
 * @param {number[]} keys
 * @param {number} start where the key of index 0 is
 */
function mergeSort(order, keys, start) {
  const count = order.length;
  for (let n = 1; n < count; n++) {
    const index = order[n];
    const key = keys[start + index];
    let m = n;
    for (; m % INSERTION_RUN && comesBefore(key, keys[start + order[m - 1]]); m--)
      order[m] = order[m - 1];
    order[m] = index;
  }
  let merged = count > INSERTION_RUN ? order.slice() : order;
  for (let run = INSERTION_RUN; run < count; run *= 2) {
    for (let n = 0; n < count; ) {
      const middle = Math.min(n + run, count);
      const end = Math.min(middle + run, count);
      for (let i = n, j = middle; n < end; n++) {
        const isRight =
          i === middle || (j < end && comesBefore(keys[start + order[j]], keys[start + order[i]]));
        merged[n] = isRight ? order[j++] : order[i++];
      }
    }
    [order, merged] = [merged, order];
  }
  return order;
}

/**
 * `np.lexsort`: a stable order by the last key, then by the one before it.
 * @param {NDArray[]} given keys of one shape
 * @param {Value} along
 */
export function sortedIndices(given, along) {
  const keys = given.map((key) => withAxisLast(key, along));
  const planes = keys
    .flatMap((key) => {
      if (isWide(key)) return [residuePlane(key), castArray(key, FLOAT64)];
      return allAxes(key.dtype.slots).map((n) => partOf(key, key.dtype.slots - 1 - n));
    })
    .map(orderedDoubles);
  const result = emptyArray(INT64, keys[0].shape);
  const length = result.shape[result.shape.length - 1];
  for (let start = 0; start < result.size; start += length) {
    let order = allAxes(length);
    for (const { data, offset } of planes) order = mergeSort(order, data, offset + start);
    for (let n = 0; n < length; n++) result.data[start + n] = order[n];
  }
  const indices = emptyArray(INT64, given[0].shape);
  copyElements(withAxisLast(indices, along), result);
  return indices;
}

/**
 * `np.sort`
 * @param {NDArray} a
 * @param {Value} along
 */
export function sortedArray(a, along) {
  const result = castArray(a, a.dtype);
  const rows = withAxisLast(result, along);
  const order = sortedIndices([rows], -1);
  const length = order.shape[order.shape.length - 1];
  for (let n = 0; n < order.size; n++) order.data[n] += n - (n % length);
  copyElements(rows, takeItems(ravelArray(rows), order, 0));
  return result;
}

/**
 * How many of the sorted doubles come before `x`, or with `isRight`, do not come after it.
 * @param {number[]} data
 * @param {number} start
 * @param {number} count
 * @param {number} x
 * @param {boolean} isRight
 */
function bisectDoubles(data, start, count, x, isRight) {
  let low = 0;
  let high = count;
  while (low < high) {
    const middle = (low + high) >> 1;
    const there = data[start + middle];
    if (there < x || (!(there > x) && (isRight ? !comesBefore(x, there) : comesBefore(there, x))))
      low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * `np.searchsorted`
 * @param {NDArray} sorted
 * @param {NDArray} values
 * @param {boolean} isRight
 */
export function searchSorted(sorted, values, isRight) {
  if (sorted.shape.length !== 1) throw valueError("the sorted array must have one axis");
  const { data, offset, size } = orderedDoubles(sorted);
  const sought = orderedDoubles(values);
  const result = emptyArray(INT64, values.shape);
  for (let n = 0; n < result.size; n++) {
    result.data[n] = bisectDoubles(data, offset, size, sought.data[sought.offset + n], isRight);
  }
  return unwrapped(result);
}

/**
 * `np.interp`
 * @param {NDArray} values
 * @param {NDArray} places
 * @param {NDArray} heights
 * @param {Value} left
 * @param {Value} right
 */
export function interpolateLinearly(values, places, heights, left, right) {
  if (!heights.dtype.isComplex) {
    return unwrapped(interpolateReals(values, places, heights, left, right, false));
  }
  const result = emptyArray(COMPLEX128, values.shape);
  for (const part of [0, 1]) {
    const [before, after] = [left, right].map((end) =>
      end === null ? end : partOf(toNDArray(end, COMPLEX128), part),
    );
    const reals = interpolateReals(values, places, partOf(heights, part), before, after, true);
    copyElements(partOf(result, part), reals);
  }
  return unwrapped(result);
}

/**
 * @param {NDArray} values
 * @param {NDArray} places
 * @param {NDArray} heights
 * @param {Value} left
 * @param {Value} right
 * @param {boolean} isPart of complex numbers, for which NumPy multiplies by the reciprocal of a gap
 */
function interpolateReals(values, places, heights, left, right, isPart) {
  const count = places.size;
  if (places.shape.length !== 1 || !count || !isSameShape(places.shape, heights.shape)) {
    throw valueError("xp and fp must have one axis, of the same length, and not be empty");
  }
  const { data: xs, offset: x0 } = contiguousArray(values);
  const { data: xp, offset: p0 } = contiguousArray(places);
  const { data: fp, offset: f0 } = heights;
  const stride = heights.strides[0];
  const before = left === null ? fp[f0] : toNumber(left);
  const after = right === null ? fp[f0 + (count - 1) * stride] : toNumber(right);
  const result = emptyArray(FLOAT64, values.shape);
  const density = (count - 1) / (xp[p0 + count - 1] - xp[p0]);
  /** @type {(j: number, x: number) => boolean} */
  const isWithin = (j, x) => j + 1 < count && x >= xp[p0 + j] && x < xp[p0 + j + 1];
  for (let n = 0, j = 0; n < result.size; n++) {
    const x = xs[x0 + n];
    let y = x > xp[p0 + count - 1] ? after : x < xp[p0] ? before : count > 1 ? x : fp[f0];
    if (x >= xp[p0] && x <= xp[p0 + count - 1]) {
      // The last interval is likely to serve again, and otherwise places are often evenly spaced.
      if (!isWithin(j, x)) j = ((x - xp[p0]) * density) | 0;
      if (!isWithin(j, x)) j = bisectDoubles(xp, p0, count, x, true) - 1;
      y = fp[f0 + j * stride];
      if (j + 1 < count && x !== xp[p0 + j]) {
        const next = fp[f0 + (j + 1) * stride];
        const gap = xp[p0 + j + 1] - xp[p0 + j];
        const slope = isPart ? (next - y) * (1 / gap) : (next - y) / gap;
        const forward = slope * (x - xp[p0 + j]) + y;
        if (!Number.isNaN(forward)) y = forward;
        else if (y !== next) y = slope * (x - xp[p0 + j + 1]) + next;
      }
    }
    result.data[n] = y;
  }
  return result;
}
