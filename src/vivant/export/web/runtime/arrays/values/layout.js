/**
 * Where an array's elements lie.
 *
 * Every dtype is held as doubles, so one loop serves them all and mixed types need no cast. The
 * doubles are in a plain Array: unlike a typed array, it costs next to nothing to allocate.
 * Offsets and strides count doubles. A complex number takes two, side by side.
 */

import { unsupported, valueError } from "../../core/errors.js";
import { toArray } from "../../core/iteration.js";
import { toIndex } from "../../core/numbers.js";
import { hasAxes } from "./conversion.js";
import { NDArray } from "./ndarray.js";

/** @typedef {import("./dtypes.js").DType} DType */

/** Engines keep a longer Array as a hash table. */
const MOST_DOUBLES = 2 ** 25;

/** @type {number[]} */
export const NO_AXES = [];

/** V8 makes an Array of up to this length inline. A longer one is quicker to copy from zeros. */
const MOST_YOUNG = 16_360;
/** From this length on, copying zeros is quicker than storing them. */
const FEWEST_COPIED = 256;
/** Few enough to stay in the processor's cache. */
const SPARE_ZEROS = 4096;

/** @type {number[]} */
let spareZeros = [];

/**
 * Every store is laid out by the engine in one way, as holey doubles, or loops would slow down.
 * The first value stored decides that, and `fill` can undo it.
 * @param {number} count
 * @returns {number[]}
 */
export function holeyDoubles(count) {
  const data = new Array(count || 1);
  data[0] = 0.5;
  return data;
}

/**
 * Large stores that are no longer used, the latest last. Engines are slow to make them, and one
 * that has just been read is still in the processor's cache.
 * @type {number[][]}
 */
const RECYCLED = [];
// Beyond the first few, there is room only for so many doubles in all.
const MOST_RECYCLED = 4;
const MOST_RECYCLED_DOUBLES = 2 ** 17;
const FEWEST_RECYCLED = 1024;

/** @param {number[]} data which nothing refers to any more */
export function recycleDoubles(data) {
  if (data.length < FEWEST_RECYCLED) return;
  RECYCLED.push(data);
  let total = 0;
  for (let n = RECYCLED.length - 1; n >= 0; n--) {
    total += RECYCLED[n].length;
    const count = RECYCLED.length - n;
    if (count > 4 * MOST_RECYCLED || (count > MOST_RECYCLED && total > MOST_RECYCLED_DOUBLES)) {
      RECYCLED.splice(0, n + 1);
      return;
    }
  }
}

/**
 * Room for `count` doubles, to be filled in.
 * @param {number} count
 */
export function allocateDoubles(count) {
  for (let n = count < FEWEST_RECYCLED ? -1 : RECYCLED.length - 1; n >= 0; n--) {
    if (RECYCLED[n].length === count) return RECYCLED.splice(n, 1)[0];
  }
  return count > MOST_YOUNG ? zeroDoubles(count) : holeyDoubles(count);
}

/** @param {number} count */
export function zeroDoubles(count) {
  if (count > MOST_DOUBLES) throw unsupported(`an array of ${count} numbers`);
  if (count >= FEWEST_COPIED) {
    if (!spareZeros.length) spareZeros = filledWithZeros(SPARE_ZEROS);
    const rest = spareZeros.slice(0, count % SPARE_ZEROS);
    if (count < SPARE_ZEROS) return rest;
    return spareZeros.concat(...Array(Math.floor(count / SPARE_ZEROS) - 1).fill(spareZeros), rest);
  }
  return filledWithZeros(count);
}

/** @param {number} count */
function filledWithZeros(count) {
  const data = holeyDoubles(count);
  for (let i = 0; i < count; i++) data[i] = 0;
  return data;
}

/**
 * An array to be filled in.
 * @param {DType} dtype
 * @param {number[]} shape
 * @param {number[] | null} [order] its axes from the slowest to the fastest, if not as in C
 */
export function emptyArray(dtype, shape, order = null) {
  const data = allocateDoubles(countOf(shape) * dtype.slots);
  return new NDArray(dtype, data, 0, shape, denseStrides(shape, dtype.slots, order), null);
}

const UNIT_STRIDE = [1];

/**
 * @param {number[]} shape
 * @param {number} slots
 * @param {number[] | null} order
 * @returns {number[]}
 */
export function denseStrides(shape, slots, order) {
  if (shape.length === 1 && slots === 1) return UNIT_STRIDE;
  const strides = new Array(shape.length);
  for (let n = shape.length - 1, count = slots; n >= 0; n--) {
    const axis = order ? order[n] : n;
    strides[axis] = count;
    count = (count * shape[axis]) | 0;
  }
  return strides;
}

/**
 * @param {DType} dtype
 * @param {number[]} shape
 * @param {number[] | null} [order]
 */
export function zeroArray(dtype, shape, order = null) {
  const data = zeroDoubles(countOf(shape) * dtype.slots);
  return new NDArray(dtype, data, 0, shape, denseStrides(shape, dtype.slots, order), null);
}

/**
 * Another look at the same elements.
 * @param {NDArray} a
 * @param {number[]} shape
 * @param {number[]} strides
 */
export function viewOf(a, shape, strides, offset = a.offset, dtype = a.dtype) {
  const view = new NDArray(dtype, a.data, offset, shape, strides, a.base ?? a);
  view.isWriteable = a.isWriteable;
  return view;
}

/**
 * @param {NDArray} a
 * @param {number} axis
 * @param {number} start
 * @param {number} count
 */
export function sliceAxis(a, axis, start, count) {
  const shape = a.shape.slice();
  shape[axis] = count | 0;
  return viewOf(a, shape, a.strides, a.offset + start * a.strides[axis]);
}

/**
 * @param {NDArray} a
 * @param {number[]} axes
 */
export function permuteAxes(a, axes) {
  const shape = new Array(axes.length);
  const strides = new Array(axes.length);
  for (let n = 0; n < axes.length; n++) {
    shape[n] = a.shape[axes[n]];
    strides[n] = a.strides[axes[n]];
  }
  return viewOf(a, shape, strides);
}

/** @param {number} count */
export function allAxes(count) {
  const axes = new Array(count);
  for (let n = 0; n < count; n++) axes[n] = n;
  return /** @type {number[]} */ (axes);
}

/**
 * The stride along an axis of the shape that `a` is broadcast to.
 * @param {NDArray} a
 * @param {number} axis
 * @param {number} ndim of that shape
 */
export function broadcastStride(a, axis, ndim) {
  const own = axis - ndim + a.shape.length;
  return own < 0 || a.shape[own] === 1 ? 0 : a.strides[own];
}

/**
 * The order of axes that these arrays share in memory, from the slowest to the fastest, or null
 * for C's. Results keep it, as in NumPy, because it decides the order in which they are summed.
 * @param {number} ndim
 * @param {NDArray[]} arrays
 */
export function sharedOrder(ndim, arrays) {
  let order = null;
  for (let n = ndim - 2; n >= 0; n--) {
    let place = n;
    for (let m = n + 1; m < ndim; m++) {
      let isFaster = false;
      let isSlower = false;
      for (let k = 0; k < arrays.length; k++) {
        const a = arrays[k];
        const own = Math.abs(broadcastStride(a, n, ndim));
        const other = Math.abs(broadcastStride(a, order ? order[m] : m, ndim));
        if (own && own < other) isFaster = true;
        else if (own && other) isSlower = true;
      }
      if (isSlower) break;
      if (isFaster) place = m;
    }
    if (place > n) {
      order ??= allAxes(ndim);
      for (let m = n; m < place; m++) order[m] = order[m + 1];
      order[place] = n;
    }
  }
  return order;
}

/**
 * The order of axes that one of NumPy's letters C, F, A and K stands for.
 * @param {NDArray} a
 * @param {Value} letter
 */
export function namedOrder(a, letter) {
  const ndim = a.shape.length;
  if (ndim < 2 || letter === "C") return null;
  if (letter === "K" || letter === null) return sharedOrder(ndim, [a]);
  if (letter !== "F" && letter !== "A") throw valueError("order must be 'C', 'F', 'A' or 'K'");
  const isFortran = letter === "F" || (!isContiguous(a) && isContiguous(a.$T));
  return isFortran ? allAxes(ndim).reverse() : null;
}

/**
 * Whether the elements follow one another in C's order.
 * @param {NDArray} a
 */
export function isContiguous(a) {
  let next = a.dtype.slots;
  for (let n = a.shape.length - 1; n >= 0 && a.size; n--) {
    if (a.shape[n] > 1 && a.strides[n] !== next) return false;
    next *= a.shape[n];
  }
  return true;
}

/**
 * Where each element lies, in C's order.
 * @param {number[]} shape
 * @param {number[]} strides
 */
export function elementOffsets(shape, strides, start = 0) {
  const offsets = new Array(countOf(shape));
  if (offsets.length) offsets[0] = start;
  for (let axis = shape.length - 1, done = 1; axis >= 0 && offsets.length; axis--) {
    const end = done * shape[axis];
    for (let i = done; i < end; i++) offsets[i] = (offsets[i - done] + strides[axis]) | 0;
    done = end;
  }
  return /** @type {number[]} */ (offsets);
}

/** @param {number[]} shape */
export function countOf(shape) {
  let count = 1;
  for (let n = 0; n < shape.length; n++) count *= shape[n];
  return count;
}

/**
 * @param {number[]} a
 * @param {number[]} b
 */
export function isSameShape(a, b) {
  if (a.length !== b.length) return false;
  for (let n = 0; n < a.length; n++) if (a[n] !== b[n]) return false;
  return true;
}

/**
 * It is `a` itself wherever `b` does not enlarge it.
 * @param {number[]} a
 * @param {number[]} b
 * @returns {number[]}
 */
export function broadcastShapes(a, b) {
  const long = a.length < b.length ? b : a;
  const short = long === a ? b : a;
  let shape = long;
  for (let n = 0, m = long.length - short.length; n < short.length; n++, m++) {
    if (short[n] === long[m] || short[n] === 1) continue;
    if (long[m] !== 1) {
      const both = `${shapeText(a)} ${shapeText(b)}`;
      throw valueError(`operands could not be broadcast together with shapes ${both}`);
    }
    if (shape === long) shape = long.slice();
    shape[m] = short[n];
  }
  return shape;
}

/**
 * @param {number[]} from
 * @param {number[]} to
 */
export function requireBroadcast(from, to) {
  if (!isSameShape(broadcastShapes(to, from), to)) {
    throw valueError(
      `could not broadcast from shape ${shapeText(from)} into shape ${shapeText(to)}`,
    );
  }
}

/** @param {number[]} shape */
export function shapeText(shape) {
  return `(${shape}${shape.length === 1 ? "," : ""})`;
}

/**
 * One integer or a sequence of them.
 * @param {Value} value
 * @returns {number[]}
 */
export function toIntegers(value) {
  const items = typeof value !== "number" && hasAxes(value) ? toArray(value) : [value];
  const integers = new Array(items.length);
  for (let n = 0; n < items.length; n++) {
    const integer = toIndex(items[n]);
    // Engines are much slower with an Array that has held a whole number as a double.
    integers[n] = (integer | 0) === integer ? integer | 0 : integer;
  }
  return integers;
}

/** @param {Value} value */
export function toShape(value) {
  const shape = toIntegers(value);
  if (shape.some((length) => length < 0)) throw valueError("negative dimensions are not allowed");
  return shape;
}

/**
 * @param {Value} value
 * @param {number} ndim
 */
export function toAxis(value, ndim) {
  const axis = toIndex(value);
  if (axis < -ndim || axis >= ndim) {
    throw valueError(`axis ${axis} is out of bounds for array of dimension ${ndim}`);
  }
  return (axis < 0 ? axis + ndim : axis) | 0;
}

/**
 * @param {Value} value None for all of them
 * @param {number} ndim
 */
export function toAxes(value, ndim) {
  if (value === null) return allAxes(ndim);
  const axes = toIntegers(value).map((axis) => toAxis(axis, ndim));
  if (axes.some((axis, n) => axes.indexOf(axis) < n)) throw valueError("repeated axis");
  return axes;
}

/**
 * @param {NDArray} a
 * @param {NDArray} b
 */
export function isSameView(a, b) {
  const startsAlike = a.data === b.data && a.offset === b.offset && a.dtype === b.dtype;
  return startsAlike && isSameShape(a.shape, b.shape) && isSameShape(a.strides, b.strides);
}
