/** Applying an operation to every element: promotion, broadcasting, rounding and `out`. */

import { typeError, unsupported } from "../../core/errors.js";
import { Float } from "../../core/numbers.js";
import { NotImplemented } from "../../core/objects.js";
import { Complex } from "../../types/complex.js";
import {
  assignArray,
  castArray,
  requireWriteable,
  roundFloat,
  roundToType,
} from "../values/casting.js";
import {
  hasAxes,
  onlyItem,
  operandOf,
  requireInRange,
  scalarType,
  unwrapped,
} from "../values/conversion.js";
import {
  BOOL,
  COMPLEX128,
  FLOAT16,
  FLOAT32,
  FLOAT64,
  INT8,
  INT64,
  partType,
  promoteTypes,
  requireSameKind,
  WEAK_INT,
} from "../values/dtypes.js";
import {
  allocateDoubles,
  broadcastShapes,
  countOf,
  denseStrides,
  emptyArray,
  holeyDoubles,
  isContiguous,
  isSameShape,
  isSameView,
  NO_AXES,
  recycleDoubles,
  requireBroadcast,
  sharedOrder,
  zeroArray,
} from "../values/layout.js";
import { isWide, narrowLongs, residuePlane, toLongs, WIDE } from "../values/long.js";
import { NDArray, recycleOperands } from "../values/ndarray.js";
import { Numeric } from "../values/numeric.js";
import { NP_FALSE, NP_TRUE, Scalar } from "../values/scalars.js";
import { SUBTRACT } from "./arithmetic.js";
import { EQUAL, NOT_EQUAL, textLoop } from "./logic.js";
import { runLoop } from "./loops.js";

/** @typedef {import("./loops.js").Loop} Loop */
/** @typedef {import("../values/dtypes.js").DType} DType */

/** @typedef {(dtype: DType) => DType | null} Rule the type to compute in, if there is one */

/** @type {Rule} */
export const keepType = (dtype) => dtype;
/** @type {Rule} */
export const noBool = (dtype) => (dtype === BOOL ? null : dtype);
/** @type {Rule} */
export const atLeastInt = (dtype) => (dtype === BOOL ? INT8 : dtype);
/** @param {DType} dtype */
export const atLeastFloat = (dtype) => (dtype.level > 2 ? dtype : promoteTypes(dtype, FLOAT16));

/** What one of NumPy's ufuncs computes. */
export class Operation {
  /**
   * @param {string} name
   * @param {Rule} rule
   * @param {Loop} real the loop in doubles, which serves any real type that has none of its own
   * @param {object} [more]
   * @param {Loop} [more.single] for float32, rounding as it goes
   * @param {Loop} [more.integer] for integers that are not wide; it may overflow
   * @param {Loop} [more.small] for integers of up to 32 bits; it must keep those bits right
   * @param {Loop} [more.long] for wide integers
   * @param {Loop} [more.logical] for booleans; it must give 0 or 1
   * @param {Loop} [more.complex]
   * @param {"bool" | "real"} [more.gives] the kind of result, if it is not that of the operands
   * @param {boolean} [more.isExact] whether results fit their type with no rounding
   * @param {number} [more.identity]
   */
  constructor(name, rule, real, more = {}) {
    this.name = name;
    this.rule = rule;
    this.real = real;
    this.single = more.single ?? real;
    this.integer = more.integer ?? real;
    this.small = more.small ?? this.integer;
    this.logical = more.logical;
    this.long = more.long;
    this.complex = more.complex;
    this.gives = more.gives;
    this.isExact = more.isExact ?? more.gives === "bool";
    this.identity = more.identity;
  }

  /** @param {DType} dtype of the operands, promoted */
  typeFor(dtype) {
    if (dtype.level < 0 && this !== EQUAL && this !== NOT_EQUAL) {
      throw unsupported(`${this.name} on an array of text`);
    }
    const type = this.rule(dtype);
    if (!type) throw typeError(`ufunc '${this.name}' not supported for ${dtype.name}`);
    return type;
  }

  /** @param {DType} dtype */
  loopFor(dtype) {
    if (dtype === FLOAT64) return this.real;
    if (dtype.isInteger) return dtype.isLong ? this.integer : this.small;
    if (dtype.level < 0) return textLoop(dtype.slots, this === EQUAL);
    if (!dtype.isComplex) {
      return dtype === FLOAT32
        ? this.single
        : dtype === BOOL
          ? (this.logical ?? this.small)
          : this.real;
    }
    if (!this.complex) throw unsupported(`${this.name} of complex numbers`);
    return this.complex;
  }

  /** @param {DType} dtype */
  needsRounding(dtype) {
    if (dtype === FLOAT64 || dtype === COMPLEX128 || this.gives === "bool") return false;
    if (dtype === BOOL && this.logical) return false;
    return dtype === FLOAT32 && this.single !== this.real ? false : !this.isExact;
  }
}

/**
 * @param {Operation} op
 * @param {Value} x
 * @param {Value} [y] not given for an operation on one operand
 * @param {NDArray | null} [out]
 * @param {number} [unnamed] 1 if nothing else refers to `x`, plus 2 if nothing does to `y`
 * @returns {NDArray}
 */
export function applyOperation(op, x, y, out = null, unnamed = 0) {
  let a = operandOf(x);
  let b = y === undefined ? a : operandOf(y);
  // Integers of mixed signs meet in a float that holds each, which may be less than holds both.
  const meetAsFloats =
    op.rule === atLeastFloat &&
    a.dtype.isInteger &&
    b.dtype.isInteger &&
    a.dtype !== WEAK_INT &&
    b.dtype !== WEAK_INT;
  const type = op.typeFor(promoteTypes(meetAsFloats ? atLeastFloat(a.dtype) : a.dtype, b.dtype));
  if (a.dtype !== type) a = operandAs(a, type, op);
  if (b.dtype !== type) b = y === undefined ? a : operandAs(b, type, op);
  const made = op.gives ? (op.gives === "bool" ? BOOL : partType(type)) : type;
  if (out) requireOutput(out, made);
  const shape = broadcastShapes(a.shape, b.shape);
  const loop = op.loopFor(type);
  const isLong = (isWide(a) || isWide(b)) && a.dtype.level < 3 && b.dtype.level < 3;
  const needsRounding = op.needsRounding(type);
  if (out) {
    if (shape !== out.shape) requireBroadcast(shape, out.shape);
    if (out.dtype === made && !needsRounding && !isLong && !isWide(out)) {
      runLoop(loop, out, apartFrom(out, a), apartFrom(out, b));
      return out;
    }
  }
  const order = shape.length > 1 ? sharedOrder(shape.length, [a, b]) : null;
  // Integers that overflow are worked out again, from their operands.
  let result = resultArray(made, shape, order, a, b, made.isLong ? 0 : unnamed);
  if (isLong && made === BOOL) {
    runLoop(loop, result, ...comparableLongs(a, b, y === undefined));
  } else if (isLong && type.isLong) {
    result = applyToLongs(op, type, shape, a, b);
  } else {
    runLoop(loop, result, a, b);
    if (needsRounding && !roundToType(result)) result = applyToLongs(op, type, shape, a, b);
  }
  if (!out) return result;
  assignArray(out, result);
  recycleDoubles(result.data);
  return out;
}

/**
 * An array to be filled in. It takes over the store of an unnamed operand that is laid out like it.
 * @param {DType} dtype
 * @param {number[]} shape
 * @param {number[] | null} order
 * @param {NDArray | null} a
 * @param {NDArray | null} b
 * @param {number} unnamed
 */
function resultArray(dtype, shape, order, a, b, unnamed) {
  const strides = denseStrides(shape, dtype.slots, order);
  const data =
    (unnamed & 1 && a?.giveUpStore(dtype, shape, strides)) ||
    (unnamed & 2 && b?.giveUpStore(dtype, shape, strides)) ||
    allocateDoubles(countOf(shape) * dtype.slots);
  return new NDArray(dtype, data, 0, shape, strides, null);
}

/**
 * An operand whose doubles can be read as the type that is computed in.
 * @param {NDArray} a
 * @param {DType} type
 * @param {Operation} op
 */
function operandAs(a, type, op) {
  if (a.dtype.slots !== type.slots || type.level < 1) return castArray(a, type);
  if (a.dtype.strong !== a.dtype && type !== FLOAT64) {
    if (!type.isInteger) {
      for (let n = 0; n < type.slots; n++) a.data[n] = roundFloat(a.data[n], type);
    } else if (op.gives !== "bool") requireInRange(isWide(a) ? onlyItem(a) : a.data[0], type);
  }
  return a;
}

/**
 * @param {NDArray} out
 * @param {DType} made
 */
function requireOutput(out, made) {
  if (!(out instanceof NDArray)) throw typeError("return arrays must be of ArrayType");
  requireWriteable(out);
  requireSameKind(made, out.dtype);
}

/**
 * An operand, copied if writing to `out` could change it before it is read.
 * @param {NDArray} out
 * @param {NDArray} a
 */
function apartFrom(out, a) {
  return a.data !== out.data || isSameView(a, out) ? a : castArray(a, a.dtype);
}

/**
 * Doubles that compare as two arrays of wide integers do.
 * @param {NDArray} a
 * @param {NDArray} b
 * @param {boolean} isUnary
 * @returns {[NDArray, NDArray]}
 */
function comparableLongs(a, b, isUnary) {
  if (isUnary) return [a, a];
  const shape = broadcastShapes(a.shape, b.shape);
  const [ahead, behind] = [emptyArray(FLOAT64, shape), emptyArray(FLOAT64, shape)];
  runLoop(SUBTRACT.real, ahead, a, b);
  runLoop(SUBTRACT.real, behind, residuePlane(b), residuePlane(a));
  return [ahead, behind];
}

/**
 * @param {Operation} op
 * @param {DType} type
 * @param {number[]} shape
 * @param {NDArray} a
 * @param {NDArray} b
 */
function applyToLongs(op, type, shape, a, b) {
  const longs = toLongs(a, type);
  const result = a.shape === shape && a !== b ? longs : toLongs(zeroArray(type, shape), type);
  runLoop(longLoopOf(op), result, longs, a === b ? longs : toLongs(b, type));
  return narrowLongs(result);
}

/** @param {Operation} op */
export function longLoopOf(op) {
  if (!op.long) throw unsupported(`${op.name} of integers beyond 2**52`);
  return op.long;
}

/** Two operands and a result, so that a loop can serve for single numbers. */
const ONE_CALL = holeyDoubles(3);

/**
 * Put a single number where `callOperation` will read it, if it is of one of the usual types.
 * @param {Value} value
 * @param {number} slot
 * @returns {number} 1 for an integer, 2 for a float, and 4 for anything else
 */
function placeNumber(value, slot) {
  if (typeof value === "number") {
    ONE_CALL[slot] = value;
    return !Number.isSafeInteger(value) ? 2 : Math.abs(value) < WIDE ? 1 : 4;
  }
  const dtype = value instanceof Scalar ? value.dtype : value instanceof Float ? FLOAT64 : null;
  if (dtype !== FLOAT64 && !(dtype === INT64 && Math.abs(value.v) < WIDE)) return 4;
  ONE_CALL[slot] = value.v;
  return dtype === FLOAT64 ? 2 : 1;
}

/** No array is this long. */
const NO_STRIDE = 2 ** 29;

/**
 * The step that visits all of an array's elements in C's order, or NO_STRIDE if a short cut cannot.
 * @param {NDArray} a
 * @param {number[]} shape which it must have
 */
function flatStride(a, shape) {
  if (a.dtype !== FLOAT64 || (a.shape !== shape && !isSameShape(a.shape, shape))) return NO_STRIDE;
  return shape.length === 1 ? a.strides[0] : shape.length && isContiguous(a) ? 1 : NO_STRIDE;
}

/**
 * A short cut for the commonest call: on float64 arrays of one shape, and single numbers.
 * @param {Operation} op
 * @param {Value} x
 * @param {Value} y
 * @param {number} unnamed
 */
function callOnVectors(op, x, y, unnamed) {
  const a = x instanceof NDArray ? x : null;
  const b = y instanceof NDArray ? y : null;
  const { shape, size } = /** @type {NDArray} */ (a ?? b);
  const sj = a ? flatStride(a, shape) : placeNumber(x, 0) > 2 ? NO_STRIDE : 0;
  const sk = b ? flatStride(b, shape) : placeNumber(y, 1) > 2 ? NO_STRIDE : 0;
  if (sj === NO_STRIDE || sk === NO_STRIDE || op.rule(FLOAT64) !== FLOAT64) return null;
  const result = resultArray(op.gives === "bool" ? BOOL : FLOAT64, shape, null, a, b, unnamed);
  const left = a ? a.data : ONE_CALL;
  const right = b ? b.data : ONE_CALL;
  op.real(size, result.data, 0, 1, left, a ? a.offset : 0, sj, right, b ? b.offset : 1, sk);
  return result;
}

/**
 * A ufunc's call. It gives a scalar for scalars, by a short cut where it can.
 * @param {Operation} op
 * @param {Value} x
 * @param {Value} [y]
 * @param {number} [unnamed] as for `applyOperation`
 * @returns {Value}
 */
export function callOperation(op, x, y, unnamed = 0) {
  if (x instanceof NDArray || y instanceof NDArray) {
    const result =
      callOnVectors(op, x, y === undefined ? x : y, unnamed) ??
      unwrapped(applyOperation(op, x, y, null, unnamed));
    if (unnamed) recycleOperands(x, y, unnamed);
    return result;
  }
  const kinds = placeNumber(x, 0) | (y === undefined ? 0 : placeNumber(y, 1));
  const type = kinds < 4 ? op.rule(kinds > 1 ? FLOAT64 : INT64) : null;
  if (type === FLOAT64 || type === INT64) {
    op.loopFor(type)(1, ONE_CALL, 2, 0, ONE_CALL, 0, 0, ONE_CALL, 1, 0);
    const result = ONE_CALL[2];
    if (op.gives === "bool") return result ? NP_TRUE : NP_FALSE;
    if (type === FLOAT64) return new Scalar(type, result, 0);
    if (Math.abs(result) < WIDE) return new Scalar(type, result + 0, 0);
  }
  return unwrapped(applyOperation(op, x, y));
}

/**
 * Whether one is NumPy's, and the other is too or is a plain real. Then nothing else has a say.
 * @type {(a: Value, b: Value) => boolean}
 */
export function areNumeric(a, b) {
  if (a instanceof Numeric)
    return typeof b === "number" || b instanceof Numeric || b instanceof Float;
  return b instanceof Numeric && (typeof a === "number" || a?.constructor === Float);
}

/**
 * An operator, one of whose operands may be anything.
 * @param {Operation} op
 * @param {Value} x
 * @param {Value} y
 * @returns {Value}
 */
export function applyOperator(op, x, y) {
  if (x?.$__array_ufunc__ !== undefined || y?.$__array_ufunc__ !== undefined) return NotImplemented;
  const kinds = operandKind(x) | operandKind(y);
  // Python's complex numbers take a float64 for the float that it is, and do not yield to it.
  if (x instanceof Complex && y instanceof Scalar && y.dtype === FLOAT64) {
    return callOperation(op, x, y).plain();
  }
  if (kinds < 3) return callOperation(op, x, y);
  const a = x instanceof NDArray ? x : y instanceof NDArray ? y : null;
  const other = a === x ? y : x;
  if (op !== EQUAL && op !== NOT_EQUAL) {
    if (!a) return NotImplemented;
    if (x !== null && y !== null) throw unsupported(`${op.name} of an array and an object`);
    throw typeError(`unsupported operand types for ${op.name}: 'ndarray' and 'NoneType'`);
  }
  if (kinds > 3 && !a) return NotImplemented;
  if (kinds > 3 && other?.$__eq__) throw unsupported("comparing an array with an object");
  return unwrapped(assignArray(emptyArray(BOOL, a?.shape ?? NO_AXES), op === NOT_EQUAL));
}

/**
 * @param {Value} value
 * @returns {number} 1 for numbers, 2 for text, 0 for a sequence of either, and 4 for the rest
 */
function operandKind(value) {
  if (value instanceof NDArray) return value.dtype.level < 0 ? 2 : 1;
  if (typeof value === "number" || scalarType(value)) return 1;
  return typeof value === "string" ? 2 : hasAxes(value) ? 0 : 4;
}

/**
 * A ufunc's call with `out`.
 * @param {Operation} op
 * @param {NDArray} out
 * @param {Value[]} operands
 */
export function applyInto(op, out, operands) {
  return applyOperation(op, operands[0], operands[1], out);
}
