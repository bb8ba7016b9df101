/** From Python's values to arrays, and back. */

import { overflowError, typeError, unsupported, valueError } from "../../core/errors.js";
import { toArray } from "../../core/iteration.js";
import { Float, float, int, toNumber } from "../../core/numbers.js";
import { truthy, typeOf } from "../../core/objects.js";
import { Bytes } from "../../types/bytes.js";
import { Complex, complexType } from "../../types/complex.js";
import { Dict } from "../../types/dict.js";
import { Range } from "../../types/range.js";
import { floatType, intType } from "../../types/scalars.js";
import { Tuple } from "../../types/tuple.js";
import { castArray, copyElements, roundFloat } from "./casting.js";
import {
  BOOL,
  FLOAT64,
  INT64,
  promoteTypes,
  textType,
  UINT64,
  WEAK_COMPLEX,
  WEAK_FLOAT,
  WEAK_INT,
} from "./dtypes.js";
import { allocateDoubles, emptyArray, isSameShape, NO_AXES, viewOf } from "./layout.js";
import { isWide, residueStore, WIDE } from "./long.js";
import { NDArray } from "./ndarray.js";
import { NP_FALSE, NP_TRUE, Scalar } from "./scalars.js";

/** @typedef {import("./dtypes.js").DType} DType */

/**
 * Whether NumPy would look inside a value for more.
 * @param {Value} value
 */
export function hasAxes(value) {
  if (typeof value !== "object" || value === null || value instanceof Float) return false;
  if (Array.isArray(value) || value instanceof Tuple || value instanceof Range) return true;
  if (value instanceof NDArray) return value.shape.length > 0;
  const isOwnKind = value instanceof Scalar || value instanceof Dict || value instanceof Bytes;
  return !isOwnKind && !!value.$__len__ && !!value.$__getitem__ && !value.$__text__;
}

/**
 * The dtype of a single value, which is weak for a Python number, or null.
 * @param {Value} value
 */
export function scalarType(value) {
  if (typeof value === "number") return Number.isSafeInteger(value) ? WEAK_INT : WEAK_FLOAT;
  if (value instanceof Scalar) return value.dtype;
  if (value instanceof Float) return WEAK_FLOAT;
  if (typeof value === "boolean") return BOOL;
  if (typeof value === "bigint") return WEAK_INT;
  if (value instanceof Complex) return WEAK_COMPLEX;
  const isIntEnum = value?.$__index__ && Object.hasOwn(value, "$_value_");
  return isIntEnum ? INT64 : null;
}

/**
 * A value as an operand: like `np.asarray`, but a Python number keeps its weak type.
 * @param {Value} value
 * @returns {NDArray}
 */
export function operandOf(value) {
  if (value instanceof NDArray) return value;
  const dtype = scalarType(value);
  if (!dtype) return toNDArray(value);
  const result = new NDArray(dtype, allocateDoubles(dtype.slots), 0, NO_AXES, NO_AXES, null);
  if (dtype === WEAK_FLOAT) result.data[0] = typeof value === "number" ? value : value.v;
  else if (dtype === WEAK_INT) storeInteger(result, 0, value);
  else storeItem(result, 0, value);
  return result;
}

/**
 * `np.asarray`
 * @param {Value} value
 * @param {DType | null} [dtype]
 * @param {boolean} [isForItems] whether an array is to be left as it is, whatever its type
 * @returns {NDArray}
 */
export function toNDArray(value, dtype = null, isForItems = false) {
  if (value instanceof NDArray) {
    return !dtype || isForItems || dtype === value.dtype ? value : castArray(value, dtype);
  }
  if (value instanceof Scalar) return toNDArray(operandOf(value), dtype);
  if (value?.$__array__) return toNDArray(value.$__array__(), dtype);
  /** @type {number[]} */
  const shape = [];
  let first = value;
  while (!(first instanceof NDArray) && hasAxes(first)) {
    const items = toArray(first);
    shape.push(items.length);
    first = items[0];
  }
  if (first instanceof NDArray) shape.push(...first.shape);
  const result = emptyArray(dtype ?? commonType(value, null)?.strong ?? FLOAT64, shape);
  storeNested(result, 0, 0, value);
  return result;
}

/**
 * @param {Value} value
 * @param {DType | null} found the type of what came before it
 * @returns {DType | null}
 */
function commonType(value, found) {
  let own = value instanceof NDArray ? value.dtype : scalarType(value)?.strong;
  if (typeof value === "bigint" && value >= 2 ** 63) own = UINT64;
  if (typeof value === "string") own = textType(4 * ([...value].length || 1));
  if (own) return found ? promoteTypes(found, own) : own;
  if (!hasAxes(value)) throw unsupported(`an array of ${typeOf(value).$__name__} objects`);
  const items = toArray(value);
  for (let n = 0; n < items.length; n++) found = commonType(items[n], found);
  return found;
}

/**
 * @param {NDArray} a
 * @param {number} axis
 * @param {number} at
 * @param {Value} value
 */
function storeNested(a, axis, at, value) {
  const { shape, strides } = a;
  if (value instanceof NDArray) {
    const part = viewOf(a, shape.slice(axis), strides.slice(axis), at);
    if (!isSameShape(part.shape, value.shape)) throw raggedError();
    copyElements(part, value);
  } else if (axis === shape.length) {
    storeItem(a, at, value);
  } else {
    const items = hasAxes(value) ? toArray(value) : null;
    if (items?.length !== shape[axis]) throw raggedError();
    for (let n = 0; n < items.length; n++) {
      const item = items[n];
      if (typeof item === "number" && a.dtype === FLOAT64 && axis + 1 === shape.length) {
        a.data[at + n] = item;
      } else storeNested(a, axis + 1, at + n * strides[axis], item);
    }
  }
}

function raggedError() {
  return valueError("setting an array element with a sequence. The shape is inhomogeneous.");
}

/**
 * Store one value at an offset, as assigning to an element does.
 * @param {NDArray} a
 * @param {number} at
 * @param {Value} value
 */
export function storeItem(a, at, value) {
  const { data, dtype } = a;
  if (value instanceof Scalar && (value.dtype === dtype || dtype === FLOAT64)) {
    data[at] = value.v;
    if (dtype.isComplex) data[at + 1] = value.w;
    else if (dtype.isLong && (Math.abs(value.v) >= WIDE || isWide(a)))
      residueStore(a)[at] = value.w;
  } else if (hasAxes(value) && (!dtype.isComplex || value instanceof NDArray)) {
    throw raggedError();
  } else if (value instanceof NDArray || (value instanceof Scalar && dtype.kind !== "i")) {
    copyElements(viewOf(a, NO_AXES, NO_AXES, at), operandOf(value));
  } else if (dtype.kind === "f") {
    const x = typeof value === "string" ? floatType(value) : (value ?? NaN);
    data[at] = roundFloat(toNumber(x), dtype);
  } else if (dtype.isInteger) {
    const integer = Number.isSafeInteger(value) ? value : intType(value);
    requireInRange(integer, dtype);
    storeInteger(a, at, integer);
  } else if (dtype === BOOL) {
    data[at] = +truthy(value);
  } else if (dtype.isComplex) {
    const { re, im } = value instanceof Complex ? value : complexType(value);
    data[at] = roundFloat(re, dtype);
    data[at + 1] = roundFloat(im, dtype);
  } else {
    if (typeof value !== "string") throw unsupported("an array of both text and numbers");
    const letters = [...value];
    for (let n = 0; n < dtype.slots; n++) data[at + n] = letters[n]?.codePointAt(0) ?? 0;
  }
}

/**
 * @param {number | bigint} integer
 * @param {DType} dtype
 */
export function requireInRange(integer, dtype) {
  if (integer < dtype.min || integer >= dtype.limit) {
    throw overflowError(`Python integer ${integer} out of bounds for ${dtype.name}`);
  }
}

/**
 * @param {NDArray} a
 * @param {number} at
 * @param {number | bigint} integer
 */
function storeInteger(a, at, integer) {
  const nearest = Number(integer);
  a.data[at] = nearest;
  if (Math.abs(nearest) >= WIDE || isWide(a)) {
    residueStore(a)[at] = Number(BigInt(integer) - BigInt(nearest));
  }
}

/**
 * The element at an offset, as one of NumPy's scalars.
 * @param {NDArray} a
 * @param {number} at
 * @returns {Value}
 */
export function scalarAt(a, at) {
  const { data, dtype } = a;
  if (dtype === FLOAT64) return new Scalar(dtype, data[at], 0);
  if (dtype === BOOL) return data[at] ? NP_TRUE : NP_FALSE;
  if (dtype.level < 0) {
    return String.fromCodePoint(...data.slice(at, at + dtype.slots)).replace(/\0+$/, "");
  }
  const second = dtype.isComplex ? data[at + 1] : isWide(a) ? residueStore(a)[at] : 0;
  return new Scalar(dtype.strong, data[at], second);
}

/**
 * NumPy gives a scalar for a result that has no axes.
 * @param {NDArray} a
 * @returns {Value}
 */
export function unwrapped(a) {
  return a.shape.length ? a : scalarAt(a, a.offset);
}

/**
 * The one element of an array, as a Python value.
 * @param {NDArray} a
 * @returns {Value}
 */
export function onlyItem(a) {
  if (a.size !== 1) throw typeError("only arrays of one element can be converted to scalars");
  const scalar = scalarAt(a, a.offset);
  return scalar instanceof Scalar ? scalar.plain() : scalar;
}

/**
 * @param {NDArray} a
 * @returns {Value}
 */
export function arrayToList(a, axis = 0, at = a.offset) {
  if (axis === a.shape.length) {
    if (a.dtype.kind === "f") return float(a.data[at]);
    if (a.dtype.isInteger && !isWide(a)) return int(a.data[at]);
    const scalar = scalarAt(a, at);
    return scalar instanceof Scalar ? scalar.plain() : scalar;
  }
  const items = [];
  for (let n = 0; n < a.shape[axis]; n++) {
    items.push(arrayToList(a, axis + 1, at + n * a.strides[axis]));
  }
  return items;
}
