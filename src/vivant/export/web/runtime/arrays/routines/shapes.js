/** Making arrays, and rearranging their axes and elements. */

import { typeError, unsupported, valueError } from "../../core/errors.js";
import { toArray } from "../../core/iteration.js";
import { str } from "../../types/format.js";
import { strType } from "../../types/str.js";
import { tuple } from "../../types/tuple.js";
import {
  assignArray,
  assignWhere,
  castArray,
  contiguousArray,
  copyElements,
} from "../values/casting.js";
import { hasAxes, operandOf, scalarType, toNDArray } from "../values/conversion.js";
import {
  BOOL,
  FLOAT64,
  INT64,
  promoteTypes,
  requireSameKind,
  textType,
  toDType,
} from "../values/dtypes.js";
import {
  allAxes,
  broadcastShapes,
  broadcastStride,
  countOf,
  emptyArray,
  isContiguous,
  NO_AXES,
  namedOrder,
  permuteAxes,
  requireBroadcast,
  shapeText,
  sharedOrder,
  sliceAxis,
  toAxes,
  toAxis,
  toIntegers,
  toShape,
  viewOf,
  zeroArray,
} from "../values/layout.js";
import { NDArray } from "../values/ndarray.js";

/**
 * `np.array` and `np.asarray`
 * @param {Value} value
 * @param {Value} spelling
 * @param {boolean} mustCopy
 * @param {Value} letter the order in memory
 */
export function makeArray(value, spelling, mustCopy, letter) {
  const dtype = spelling === null || spelling === strType ? null : toDType(spelling);
  const a = toNDArray(value, dtype, true);
  if (spelling === strType && a.dtype.level >= 0) {
    if (a !== value) throw unsupported("an array of text from a list of numbers");
    return numbersAsText(a);
  }
  const isInOrder = letter === "C" ? isContiguous(a) : letter !== "F" || isContiguous(a.$T);
  const isShared = a === value || !!value?.$__array__;
  if (isInOrder && !(mustCopy && isShared) && (dtype ?? a.dtype) === a.dtype) return a;
  return castArray(a, dtype ?? a.dtype, letter);
}

/**
 * `a.astype(str)`, which has room for the longest number of its type.
 * @param {NDArray} a
 */
function numbersAsText(a) {
  const { level, itemsize } = a.dtype;
  const digits = [3, 5, 10, 0, 20][itemsize >> 1];
  const type = textType(4 * [5, digits, digits + 1, 32, 64][level]);
  return reshapeArray(toNDArray(toArray(ravelArray(a)).map(str), type), a.shape);
}

/**
 * `np.zeros` and `np.zeros_like`
 * @param {Value} shape
 * @param {Value} spelling
 * @param {Value} letter the order in memory
 * @param {NDArray} [like] whose order that refers to
 */
export function makeZeros(shape, spelling, letter, like) {
  const lengths = toShape(shape);
  const order =
    like?.shape.length === lengths.length
      ? namedOrder(like, letter)
      : letter === "F"
        ? allAxes(lengths.length).reverse()
        : null;
  return zeroArray(toDType(spelling), lengths, order);
}

/**
 * 0, 1, 2 and so on, as int64 or float64.
 * @param {Value} count
 * @param {boolean} isFloating
 */
export function countUp(count, isFloating) {
  const result = emptyArray(isFloating ? FLOAT64 : INT64, toShape(count));
  for (let n = 0; n < result.size; n++) result.data[n] = n;
  return result;
}

/**
 * A view if the strides allow it, and otherwise a copy.
 * @param {NDArray} a
 * @param {Value} lengths one of which may be -1
 * @returns {NDArray}
 */
export function reshapeArray(a, lengths) {
  const shape = toIntegers(lengths);
  const free = shape.findIndex((length) => length < 0);
  if (free >= 0) shape[free] = 1;
  const known = countOf(shape);
  if (free >= 0) shape[free] = (a.size / known) | 0;
  if (countOf(shape) !== a.size || shape.some((length) => length < 0) || (free >= 0 && !known)) {
    const wanted = shapeText(toIntegers(lengths));
    throw valueError(`cannot reshape array of size ${a.size} into shape ${wanted}`);
  }
  const strides = new Array(shape.length);
  let axis = a.shape.length;
  let stride = a.dtype.slots;
  // How many evenly spaced elements of the old axes the new ones have yet to use.
  let run = 1;
  for (let n = shape.length - 1; n >= 0; n--) {
    while (a.size && run % shape[n]) {
      if (a.shape[--axis] === 1) continue;
      if (run === 1) stride = a.strides[axis];
      if (a.strides[axis] !== stride * run) return reshapeArray(castArray(a, a.dtype, "C"), shape);
      run *= a.shape[axis];
    }
    strides[n] = stride;
    stride = (stride * shape[n]) | 0;
    run = (run / shape[n]) | 0;
  }
  return viewOf(a, shape, strides);
}

/** @param {Value} value */
export function ravelArray(value) {
  const a = contiguousArray(toNDArray(value));
  return viewOf(a, [a.size], [a.dtype.slots]);
}

/**
 * @param {NDArray} a
 * @param {Value} order
 */
export function transposeArray(a, order) {
  const axes = toAxes(order, a.shape.length);
  if (axes.length !== a.shape.length) throw valueError("axes don't match array");
  return permuteAxes(a, order === null ? axes.reverse() : axes);
}

/**
 * @param {NDArray} a
 * @param {Value} lengths
 */
export function broadcastArray(a, lengths) {
  const shape = toShape(lengths);
  requireBroadcast(a.shape, shape);
  const view = viewOf(
    a,
    shape,
    shape.map((_, axis) => broadcastStride(a, axis, shape.length)),
  );
  view.isWriteable = false;
  return view;
}

/** @param {Value} shapes */
export function commonShape(shapes) {
  return tuple(toArray(shapes).map(toShape).reduce(broadcastShapes, NO_AXES).slice());
}

/**
 * `np.result_type`, in which Python's numbers are weak.
 * @param {Value} values
 */
export function commonDType(values) {
  const dtypes = toArray(values).map((value) =>
    value instanceof NDArray || hasAxes(value)
      ? toNDArray(value).dtype
      : (scalarType(value) ?? toDType(value)),
  );
  return dtypes.reduce((found, dtype) =>
    found.strong !== found && dtype.strong !== dtype
      ? found.level > dtype.level
        ? found
        : dtype
      : promoteTypes(found, dtype),
  ).strong;
}

/**
 * @param {NDArray} a
 * @param {number} axis
 */
export function withNewAxis(a, axis) {
  const shape = a.shape.slice();
  const strides = a.strides.slice();
  shape.splice(axis, 0, 1);
  strides.splice(axis, 0, 0);
  return viewOf(a, shape, strides);
}

/**
 * `np.concatenate`, or `np.stack` if the axis is new.
 * @param {Value} values
 * @param {Value} along
 * @param {Value} spelling
 * @param {boolean} isNewAxis
 */
export function joinArrays(values, along, spelling, isNewAxis) {
  if (!hasAxes(values)) throw typeError("the arrays to join must be given as a sequence");
  let arrays = toArray(values).map((value) => toNDArray(value));
  if (!arrays.length) throw valueError("need at least one array to concatenate");
  const ndim = arrays[0].shape.length + +isNewAxis;
  if (!ndim) throw valueError("zero-dimensional arrays cannot be concatenated");
  const axis = toAxis(along, ndim);
  if (isNewAxis) arrays = arrays.map((a) => withNewAxis(a, axis));
  const shape = arrays[0].shape.slice();
  let { dtype } = arrays[0];
  shape[axis] = 0;
  for (const a of arrays) {
    if (a.shape.length !== ndim || shape.some((length, n) => n !== axis && length !== a.shape[n])) {
      const shapes = `${shapeText(arrays[0].shape)} and ${shapeText(a.shape)}`;
      throw valueError(`arrays of shapes ${shapes} cannot be joined along axis ${axis}`);
    }
    shape[axis] += a.shape[axis];
    dtype = promoteTypes(dtype, a.dtype);
  }
  if (spelling !== null) requireSameKind(dtype, toDType(spelling));
  const result = emptyArray(toDType(spelling ?? dtype), shape, sharedOrder(ndim, arrays));
  let start = 0;
  for (const a of arrays) {
    copyElements(sliceAxis(result, axis, start, a.shape[axis]), a);
    start += a.shape[axis];
  }
  return result;
}

/**
 * The indices that `np.repeat` takes.
 * @param {Value} repeats
 * @param {number} length
 */
export function repeatedIndices(repeats, length) {
  const counts = assignArray(emptyArray(INT64, [length]), repeats).data;
  let total = 0;
  for (let n = 0; n < length; n++) {
    if (counts[n] < 0) throw valueError("repeats may not contain negative values.");
    total += counts[n];
  }
  const result = emptyArray(INT64, toShape(total));
  for (let n = 0, i = 0; n < length; n++) {
    for (let left = counts[n]; left > 0; left--) result.data[i++] = n;
  }
  return result;
}

/**
 * `np.where` with three arguments.
 * @param {Value} condition
 * @param {Value} x
 * @param {Value} y
 */
export function chooseWhere(condition, x, y) {
  const mask = operandOf(condition);
  const a = operandOf(x);
  const b = operandOf(y);
  const shape = broadcastShapes(broadcastShapes(mask.shape, a.shape), b.shape);
  const order = sharedOrder(shape.length, [mask, a, b]);
  const result = emptyArray(promoteTypes(a.dtype, b.dtype), shape, order);
  return assignWhere(copyElements(result, b), a, mask);
}

/** @param {NDArray} mask */
export function countTrue(mask) {
  const { data, offset, size } = contiguousArray(mask);
  let count = 0;
  for (let n = 0; n < size; n++) count += data[offset + n];
  return count | 0;
}

/**
 * `np.flatnonzero`
 * @param {Value} value
 */
export function flatNonzero(value) {
  const mask = contiguousArray(toNDArray(value, BOOL));
  const { data, offset, size } = mask;
  const result = emptyArray(INT64, [countTrue(mask)]);
  for (let n = 0, i = 0; n < size; n++) if (data[offset + n]) result.data[i++] = n;
  return result;
}

/**
 * @param {NDArray} a
 * @param {boolean} isWriteable
 */
export function setWriteable(a, isWriteable) {
  if (isWriteable && a.base && !a.base.isWriteable) {
    throw valueError("cannot set WRITEABLE flag to True of this array");
  }
  a.isWriteable = isWriteable;
  return null;
}

/** @param {NDArray} a */
export function isWriteableArray(a) {
  return a.isWriteable;
}

/** @param {Value} value */
export function shapeOfValue(value) {
  return hasAxes(value) || value?.$__array__ ? toNDArray(value).$shape : tuple([]);
}

/**
 * @param {Value} value
 * @param {number} ndim
 */
export function withLeadingAxes(value, ndim) {
  let a = toNDArray(value);
  while (a.shape.length < ndim) a = withNewAxis(a, 0);
  return a;
}

/**
 * @param {NDArray} a
 * @param {Value} along
 */
export function withAxisLast(a, along) {
  const axes = allAxes(a.shape.length);
  axes.push(...axes.splice(toAxis(along, axes.length), 1));
  return permuteAxes(a, axes);
}

/**
 * @param {NDArray} a
 * @param {number} shift
 * @param {Value} along
 */
export function rollAxis(a, shift, along) {
  const axis = toAxis(along, a.shape.length);
  const length = a.shape[axis];
  const moved = (((shift % length) + length) % length) | 0;
  const kept = length - moved;
  const result = emptyArray(a.dtype, a.shape, namedOrder(a, "K"));
  copyElements(sliceAxis(result, axis, moved, kept), sliceAxis(a, axis, 0, kept));
  copyElements(sliceAxis(result, axis, 0, moved), sliceAxis(a, axis, kept, moved));
  return result;
}

/** @type {(a: NDArray, b: NDArray) => boolean} */
export function haveOneMemory(a, b) {
  return a.data === b.data;
}
