/** Basic, integer-array and boolean indexing, and what else picks elements by their offsets. */

import { indexError } from "../../core/errors.js";
import { toIndex } from "../../core/numbers.js";
import { Ellipsis } from "../../core/objects.js";
import { Slice } from "../../types/slice.js";
import { Tuple } from "../../types/tuple.js";
import { applyOperation } from "../elementwise/apply.js";
import {
  assignArray,
  assignable,
  contiguousArray,
  copyElements,
  movePlanes,
  readableAs,
  requireWriteable,
} from "../values/casting.js";
import {
  hasAxes,
  operandOf,
  scalarAt,
  storeItem,
  toNDArray,
  unwrapped,
} from "../values/conversion.js";
import { BOOL, FLOAT64, INT64, promoteTypes } from "../values/dtypes.js";
import {
  allAxes,
  allocateDoubles,
  broadcastShapes,
  countOf,
  elementOffsets,
  emptyArray,
  isSameView,
  NO_AXES,
  permuteAxes,
  toAxis,
  viewOf,
} from "../values/layout.js";
import { isWide, residueStore, WIDE } from "../values/long.js";
import { NDArray } from "../values/ndarray.js";
import { Scalar } from "../values/scalars.js";
import { countTrue } from "./shapes.js";

/** @typedef {import("../elementwise/apply.js").Operation} Operation */

/**
 * What arrays of indices select. Each of the `picked` offsets is the start of one copy of `rest`.
 * @typedef {object} Selection
 * @property {NDArray} rest a view with the axes that are kept
 * @property {number[]} picked
 * @property {number[]} shape of `picked`
 * @property {number} place how many of the kept axes come before those of `shape`
 */

/**
 * @param {number} index
 * @param {number} length
 */
function axisIndex(index, length) {
  if (index >= length || index < -length) {
    throw indexError(`index ${index} is out of bounds for an axis with size ${length}`);
  }
  return (index < 0 ? index + length : index) | 0;
}

/**
 * @param {Value} key
 * @returns {number} NaN unless it is one integer
 */
function plainIndex(key) {
  if (typeof key === "number") return Number.isSafeInteger(key) ? key : NaN;
  if (key instanceof Scalar) return key.dtype.isInteger ? key.v : NaN;
  return key?.$__index__ && !(key instanceof NDArray) ? toIndex(key) : NaN;
}

/**
 * @param {NDArray} a
 * @param {number} index
 * @returns {Value}
 */
export function rowOf(a, index) {
  const at = a.offset + index * a.strides[0];
  if (a.shape.length === 1) return scalarAt(a, at);
  return viewOf(a, a.shape.slice(1), a.strides.slice(1), at);
}

/**
 * @param {NDArray} a
 * @param {Value} key
 * @returns {number} where the element lies, or -1 unless the key is one integer for each axis
 */
function elementAt(a, key) {
  const { shape, strides } = a;
  const items = key instanceof Tuple ? key.items : null;
  if ((items ? items.length : 1) !== shape.length) return -1;
  let at = a.offset;
  for (let axis = 0; axis < shape.length; axis++) {
    const index = plainIndex(items ? items[axis] : key);
    if (Number.isNaN(index)) return -1;
    at += axisIndex(index, shape[axis]) * strides[axis];
  }
  return at | 0;
}

/**
 * `a[key]`
 * @param {NDArray} a
 * @param {Value} key
 * @returns {Value}
 */
export function getItems(a, key) {
  const at = elementAt(a, key);
  if (at >= 0) return scalarAt(a, at);
  if (Number.isSafeInteger(key) && a.shape.length) return rowOf(a, axisIndex(key, a.shape[0]));
  const found = selectItems(a, key);
  if (found instanceof NDArray) return found;
  const { rest, picked, shape, place } = found;
  const result = emptyArray(a.dtype, shape.concat(rest.shape));
  gatherItems(result, rest, ONLY_START, picked, elementOffsets(rest.shape, rest.strides));
  return place ? permuteAxes(result, swappedAxes(result, shape.length, place)) : unwrapped(result);
}

/**
 * `a[key] = value`
 * @param {NDArray} a
 * @param {Value} key
 * @param {Value} value
 */
export function setItems(a, key, value) {
  requireWriteable(a);
  const at = elementAt(a, key);
  if (at >= 0) {
    if (a.dtype === FLOAT64 && typeof value === "number") a.data[at] = value;
    else storeItem(a, at, value);
    return;
  }
  const found = selectItems(a, key);
  if (found instanceof NDArray) {
    // `a[key] += b` ends by storing a view in itself.
    if (!(value instanceof NDArray && isSameView(found, value))) assignArray(found, value);
    return;
  }
  const { rest, picked } = found;
  const offsets = elementOffsets(rest.shape, rest.strides);
  const source = valuesFor(found, assignable(a, selectedShape(found), value), a.dtype);
  if (isWide(a)) residueStore(source);
  movePlanes(rest, source, (to, from) => scatterPlane(to, from, picked, offsets, a.dtype.slots));
}

const ONLY_START = [0];

/**
 * The axes of `a`, with the first two runs of them changing places.
 * @param {NDArray} a
 * @param {number} first
 * @param {number} second
 */
function swappedAxes(a, first, second) {
  const axes = allAxes(a.shape.length);
  for (let n = 0; n < first + second; n++) axes[n] = (n + first) % (first + second);
  return axes;
}

/** @param {Selection} selection */
function selectedShape({ rest, shape, place }) {
  return rest.shape.slice(0, place).concat(shape, rest.shape.slice(place));
}

/**
 * One value for each element that is selected, in the order of `picked` and then of `rest`.
 * @param {Selection} selection
 * @param {NDArray} values
 */
function valuesFor(selection, values, dtype = values.dtype) {
  const { rest, shape, place } = selection;
  const result = emptyArray(dtype, shape.concat(rest.shape));
  copyElements(
    place ? permuteAxes(result, swappedAxes(result, shape.length, place)) : result,
    values,
  );
  return result;
}

/**
 * Fill a new array with the elements at every sum of three offsets.
 * @param {NDArray} result
 * @param {NDArray} a
 * @param {number[]} before
 * @param {number[]} picked
 * @param {number[]} after
 */
function gatherItems(result, a, before, picked, after) {
  const { slots } = a.dtype;
  const stride = (after.length * slots) | 0;
  movePlanes(result, a, (target, source) => {
    const o = target.data;
    const x = source.data;
    for (let b = 0; b < before.length; b++) {
      for (let c = 0; c < after.length; c++) {
        const start = (source.offset + before[b] + after[c]) | 0;
        let i = (target.offset + b * picked.length * stride + c * slots) | 0;
        for (let n = 0; n < picked.length; n++, i = (i + stride) | 0)
          o[i] = x[(start + picked[n]) | 0];
      }
    }
  });
}

/**
 * @param {NDArray} target
 * @param {NDArray} source
 * @param {number[]} picked
 * @param {number[]} after
 * @param {number} slots from one of the source's elements to the next
 */
function scatterPlane(target, source, picked, after, slots) {
  const o = target.data;
  const x = source.data;
  for (let c = 0; c < after.length; c++) {
    const start = target.offset + after[c];
    let j = source.offset + c * slots;
    for (let n = 0; n < picked.length; n++, j += after.length * slots) o[start + picked[n]] = x[j];
  }
}

/**
 * @param {Value} item
 * @returns {Value} an integer, a slice, None, the ellipsis, or an array of integers or booleans
 */
function normalIndex(item) {
  if (item instanceof Slice || item === null || item === Ellipsis) return item;
  const index = plainIndex(item);
  if (!Number.isNaN(index)) return index;
  const isArray = item instanceof NDArray || hasAxes(item) || typeof item === "boolean";
  const indices = isArray || item instanceof Scalar ? toNDArray(item) : null;
  if (indices && (indices.dtype.isInteger || indices.dtype === BOOL)) return indices;
  if (indices && !indices.size && indices !== item) return readableAs(indices, INT64);
  throw indexError("only integers, slices, `...`, None and integer or boolean arrays are indices");
}

/**
 * @param {NDArray} a
 * @param {Value} key
 * @returns {NDArray | Selection} a view, unless the key holds an array
 */
function selectItems(a, key) {
  const items = key instanceof Tuple ? key.items.map(normalIndex) : [normalIndex(key)];
  let spare = a.shape.length;
  for (let n = 0; n < items.length; n++) {
    const item = items[n];
    if (item instanceof NDArray && item.dtype === BOOL) spare -= item.shape.length;
    else if (item !== null && item !== Ellipsis) spare--;
  }
  if (spare < 0) throw indexError(`too many indices for a ${a.shape.length}-dimensional array`);
  const shape = [];
  const strides = [];
  let { offset } = a;
  let axis = 0;
  let picks = null;
  // The picked axes stand where their indices do, unless something else comes between those.
  let place = -1;
  let lastPick = -1;
  for (let n = 0; n <= items.length; n++) {
    const item = n < items.length ? items[n] : Ellipsis;
    if (item instanceof Slice) {
      const { start, step, count } = item.resolve(a.shape[axis]);
      if (count) offset += start * a.strides[axis];
      shape.push(count | 0);
      strides.push(((count > 1 ? step : 1) * a.strides[axis++]) | 0);
    } else if (item === null) {
      shape.push(1);
      strides.push(0);
    } else if (item === Ellipsis) {
      if (n < items.length && items.indexOf(item) < n) throw indexError("more than one ellipsis");
      for (; spare > 0; spare--, axis++) {
        shape.push(a.shape[axis]);
        strides.push(a.strides[axis]);
      }
    } else {
      place = place < 0 ? shape.length : lastPick === n - 1 ? place : 0;
      lastPick = n;
      if (item instanceof NDArray) {
        const isMask = item.dtype === BOOL;
        const own = isMask ? maskOffsets(a, axis, item) : indexOffsets(a, axis, item);
        const next = { picked: own, shape: isMask ? [own.length] : item.shape };
        picks = picks ? addOffsets(picks, next) : next;
        axis += isMask ? item.shape.length : 1;
      } else offset += axisIndex(item, a.shape[axis]) * a.strides[axis++];
    }
  }
  const rest = viewOf(a, shape, strides, offset);
  return picks ? { rest, picked: picks.picked, shape: picks.shape, place } : rest;
}

/**
 * @param {NDArray} a
 * @param {number} axis
 * @param {NDArray} indices
 * @returns {number[]}
 */
function indexOffsets(a, axis, indices) {
  const { data, offset, size } = contiguousArray(indices);
  const length = a.shape[axis];
  const stride = a.strides[axis];
  const offsets = new Array(size);
  for (let n = 0; n < size; n++) offsets[n] = (axisIndex(data[offset + n], length) * stride) | 0;
  return offsets;
}

/**
 * @param {NDArray} a
 * @param {number} axis
 * @param {NDArray} mask
 */
function maskOffsets(a, axis, mask) {
  if (mask.shape.some((length, n) => length !== a.shape[axis + n])) {
    throw indexError("boolean index did not match the shape of the indexed array");
  }
  const { data, offset, shape } = contiguousArray(mask);
  const strides = a.strides.slice(axis, axis + shape.length);
  const isEven = strides.every((each, n) => !n || strides[n - 1] === each * shape[n]);
  const all = isEven ? null : elementOffsets(shape, strides);
  const stride = strides.at(-1) ?? 0;
  /** @type {number[]} */
  const offsets = new Array(countTrue(mask));
  for (let n = 0, i = 0; i < offsets.length; n++) {
    if (data[offset + n] !== 0) offsets[i++] = all ? all[n] : (n * stride) | 0;
  }
  return offsets;
}

/**
 * The offsets of two arrays of indices, broadcast together.
 * @param {{picked: number[], shape: number[]}} first
 * @param {{picked: number[], shape: number[]}} second
 */
function addOffsets(first, second) {
  /** @type {number[]} */
  let shape;
  try {
    shape = broadcastShapes(first.shape, second.shape);
  } catch {
    throw indexError("shape mismatch: indexing arrays could not be broadcast together");
  }
  const picked = new Array(countOf(shape)).fill(0);
  for (const each of [first, second]) {
    const steps = shape.map((_, axis) => {
      const own = axis - shape.length + each.shape.length;
      return own < 0 || each.shape[own] === 1 ? 0 : countOf(each.shape.slice(own + 1));
    });
    const from = each.picked.length === picked.length ? null : elementOffsets(shape, steps);
    for (let n = 0; n < picked.length; n++) picked[n] += each.picked[from ? from[n] : n];
  }
  return { picked, shape };
}

/**
 * `np.take` along an axis, with indices that must be in range.
 * @param {NDArray} a
 * @param {Value} indices
 * @param {Value} along
 */
export function takeItems(a, indices, along) {
  const { shape, strides } = a;
  const axis = toAxis(along, shape.length);
  const chosen = normalIndex(hasAxes(indices) ? indices : toNDArray(indices));
  const [before, after] = [shape.slice(0, axis), shape.slice(axis + 1)];
  const result = emptyArray(a.dtype, before.concat(chosen.shape, after));
  const picked = indexOffsets(a, axis, chosen);
  const inner = elementOffsets(after, strides.slice(axis + 1));
  gatherItems(result, a, elementOffsets(before, strides), picked, inner);
  return unwrapped(result);
}

/**
 * `ufunc.at`: apply an operation in place, once for each time that an element is selected.
 * @param {Operation} op
 * @param {NDArray} a
 * @param {Value} key
 * @param {Value} [operand]
 */
export function applyAt(op, a, key, operand) {
  requireWriteable(a);
  const found = selectItems(a, key);
  if (found instanceof NDArray) {
    applyOperation(op, found, operand, found);
    return;
  }
  const given = operand === undefined ? operandOf(false) : toNDArray(operand);
  const values = valuesFor(found, assignable(a, selectedShape(found), given));
  const { rest, picked } = found;
  const offsets = elementOffsets(rest.shape, rest.strides);
  const { data, dtype } = a;
  const isSameType = op.typeFor(promoteTypes(dtype, values.dtype)) === dtype && !op.gives;
  const isDirect = isSameType && (dtype === FLOAT64 || dtype === INT64) && !isWide(values);
  const loop = isDirect ? op.loopFor(dtype) : null;
  const result = allocateDoubles(1);
  for (let n = 0, k = 0; n < picked.length; n++) {
    for (let c = 0; c < offsets.length; c++, k += values.dtype.slots) {
      const at = rest.offset + picked[n] + offsets[c];
      loop?.(1, result, 0, 0, data, at, 0, values.data, k, 0);
      if (loop && dtype === FLOAT64) data[at] = result[0];
      else if (loop && Math.abs(result[0]) < WIDE && !isWide(a)) data[at] = result[0] + 0;
      else {
        const element = viewOf(a, NO_AXES, NO_AXES, at);
        const value = operand === undefined ? operand : scalarAt(values, k);
        copyElements(element, applyOperation(op, element, value));
      }
    }
  }
}
