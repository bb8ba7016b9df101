/** NumPy's ndarray. Most of its named methods are written in Python, in the library. */

import { attributeError, typeError, valueError } from "../../core/errors.js";
import { iteratorOf } from "../../core/iteration.js";
import { float, NOT_REAL, rankOf, toNumber } from "../../core/numbers.js";
import { builtinType, truthy } from "../../core/objects.js";
import { setitem } from "../../core/operators.js";
import { Complex, complexType } from "../../types/complex.js";
import { format } from "../../types/format.js";
import { intType } from "../../types/scalars.js";
import { tuple } from "../../types/tuple.js";
import { applyOperation } from "../elementwise/apply.js";
import {
  ADD,
  DIVIDE,
  FLOOR_DIVIDE,
  MULTIPLY,
  POWER,
  REMAINDER,
  SUBTRACT,
} from "../elementwise/arithmetic.js";
import {
  BITWISE_AND,
  BITWISE_OR,
  BITWISE_XOR,
  LEFT_SHIFT,
  RIGHT_SHIFT,
} from "../elementwise/logic.js";
import { getItems, rowOf, setItems } from "../routines/indexing.js";
import { matrixProduct } from "../routines/products.js";
import { reshapeArray } from "../routines/shapes.js";
import { stridedArray } from "./bytes.js";
import { assignArray, castArray, contiguousArray, partOf } from "./casting.js";
import { arrayToList, onlyItem, toNDArray, unwrapped } from "./conversion.js";
import { allAxes, countOf, isSameShape, permuteAxes, recycleDoubles, zeroArray } from "./layout.js";
import { Numeric, numericType } from "./numeric.js";

/** @typedef {import("./dtypes.js").DType} DType */

export class NDArray extends Numeric {
  /**
   * Shapes and strides are shared between arrays, and never changed.
   * @param {DType} dtype
   * @param {number[]} data
   * @param {number} offset
   * @param {number[]} shape
   * @param {number[]} strides
   * @param {NDArray | null} base the array that owns `data`, if it is another
   */
  constructor(dtype, data, offset, shape, strides, base) {
    super();
    this.dtype = dtype;
    this.data = data;
    this.offset = offset | 0;
    this.shape = shape;
    this.strides = strides;
    this.size = countOf(shape) | 0;
    this.base = base;
    this.isWriteable = true;
    /** Whether its store can be used again if an expression made it and never named it. */
    this.isRecyclable = base === null;
    /** @type {number[] | null} see long.js */
    this.residues = null;
  }

  get cls() {
    return ndarrayType;
  }

  /**
   * The store of an unnamed operand, if each element lies where that of the result will.
   * @param {DType} dtype
   * @param {number[]} shape
   * @param {number[]} strides
   */
  giveUpStore(dtype, shape, strides) {
    const isAlike = isSameShape(this.shape, shape) && isSameShape(this.strides, strides);
    if (!this.isRecyclable || !isAlike || this.dtype.slots !== dtype.slots) return null;
    this.isRecyclable = false;
    return this.data;
  }

  get $shape() {
    return tuple(this.shape.slice());
  }

  set $shape(lengths) {
    const view = reshapeArray(this, lengths);
    if (view.data !== this.data) throw attributeError("Incompatible shape for in-place change");
    this.shape = view.shape;
    this.strides = view.strides;
  }

  get $ndim() {
    return this.shape.length;
  }

  get $size() {
    return this.size;
  }

  get $dtype() {
    return this.dtype;
  }

  get $strides() {
    return tuple(this.strides.map((stride) => (stride * this.dtype.itemsize) / this.dtype.slots));
  }

  /** @returns {NDArray} */
  get $T() {
    return permuteAxes(this, allAxes(this.shape.length).reverse());
  }

  /** @returns {NDArray} */
  get $real() {
    return this.dtype.isComplex ? partOf(this, 0) : this;
  }

  set $real(value) {
    assignArray(this.$real, value);
  }

  get $imag() {
    if (this.dtype.isComplex) return partOf(this, 1);
    const zeros = zeroArray(this.dtype, this.shape);
    zeros.isWriteable = false;
    return zeros;
  }

  set $imag(value) {
    assignArray(this.$imag, value);
  }

  $tolist() {
    return arrayToList(this);
  }

  /** @param {Value} key */
  $__getitem__(key) {
    return getItems(this, key);
  }

  /**
   * @param {Value} key
   * @param {Value} value
   */
  $__setitem__(key, value) {
    setItems(this, key, value);
    return null;
  }

  $__len__() {
    if (!this.shape.length) throw typeError("len() of unsized object");
    return this.shape[0];
  }

  $__iter__() {
    return rowsOf(this, this.$__len__());
  }

  /** @param {Value} value */
  $__contains__(value) {
    const matches = contiguousArray(toNDArray(this.$__eq__(value)));
    return matches.size > 0 && matches.data.includes(1);
  }

  $__bool__() {
    if (this.size === 1) return truthy(onlyItem(this));
    const which = this.size ? "an array with more than one element" : "an empty array";
    throw valueError(`The truth value of ${which} is ambiguous. Use a.any() or a.all()`);
  }

  $__float__() {
    return float(toNumber(itemOfNoAxes(this)));
  }

  $__int__() {
    return intType(itemOfNoAxes(this));
  }

  $__complex__() {
    return complexType(itemOfNoAxes(this));
  }

  $__index__() {
    if (this.dtype.isInteger && !this.shape.length) return onlyItem(this);
    throw typeError("only integer scalar arrays can be converted to a scalar index");
  }

  $__hash__() {
    throw typeError("unhashable type: 'numpy.ndarray'");
  }

  $__copy__() {
    return castArray(this, this.dtype);
  }

  $__deepcopy__() {
    return castArray(this, this.dtype);
  }

  $__str__() {
    return /** @type {Value} */ (this).$_printed(false);
  }

  $__repr__() {
    return /** @type {Value} */ (this).$_printed(true);
  }

  /** @param {string} spec */
  $__format__(spec) {
    if (!this.shape.length) return format(unwrapped(this), spec);
    if (spec) throw typeError("unsupported format string passed to numpy.ndarray.__format__");
    return this.$__str__();
  }

  /** @param {Value} other */
  $__matmul__(other) {
    return matrixProduct(this, other);
  }

  /** @param {Value} other */
  $__rmatmul__(other) {
    return matrixProduct(other, this);
  }

  /** @param {Value} other */
  $__imatmul__(other) {
    return assignArray(this, matrixProduct(this, other));
  }

  /** @param {Value} other */
  $__iadd__(other) {
    return applyOperation(ADD, this, other, this);
  }

  /** @param {Value} other */
  $__isub__(other) {
    return applyOperation(SUBTRACT, this, other, this);
  }

  /** @param {Value} other */
  $__imul__(other) {
    return applyOperation(MULTIPLY, this, other, this);
  }

  /** @param {Value} other */
  $__itruediv__(other) {
    return applyOperation(DIVIDE, this, other, this);
  }

  /** @param {Value} other */
  $__ifloordiv__(other) {
    return applyOperation(FLOOR_DIVIDE, this, other, this);
  }

  /** @param {Value} other */
  $__imod__(other) {
    return applyOperation(REMAINDER, this, other, this);
  }

  /** @param {Value} other */
  $__ipow__(other) {
    return applyOperation(POWER, this, other, this);
  }

  /** @param {Value} other */
  $__ilshift__(other) {
    return applyOperation(LEFT_SHIFT, this, other, this);
  }

  /** @param {Value} other */
  $__irshift__(other) {
    return applyOperation(RIGHT_SHIFT, this, other, this);
  }

  /** @param {Value} other */
  $__iand__(other) {
    return applyOperation(BITWISE_AND, this, other, this);
  }

  /** @param {Value} other */
  $__ior__(other) {
    return applyOperation(BITWISE_OR, this, other, this);
  }

  /** @param {Value} other */
  $__ixor__(other) {
    return applyOperation(BITWISE_XOR, this, other, this);
  }
}

/** After NumPy's own operation they are garbage. @type {(a: Value, b: Value, unnamed: number) => void} */
export function recycleOperands(a, b, unnamed) {
  if (unnamed & 1 && a instanceof NDArray && a.isRecyclable) recycleDoubles(a.data);
  if (unnamed & 2 && b instanceof NDArray && b.isRecyclable) recycleDoubles(b.data);
}

/** What a class's own method has given, which it may also have kept. @type {Unary} */
export function keptElsewhere(result) {
  if (result instanceof NDArray) result.isRecyclable = false;
  return result;
}

/** As `setitem`, for a value that nothing else refers to. @type {(x: Value, key: Value, value: Value) => void} */
export function setitemUnnamed(x, key, value) {
  setitem(x, key, value);
  if (x instanceof NDArray) recycleOperands(value, null, 1);
}

export const ndarrayType = builtinType("ndarray", NDArray, stridedArray, [numericType]);

/**
 * @param {NDArray} a
 * @param {number} count
 */
function rowsOf(a, count) {
  let n = 0;
  return iteratorOf(() => ({ value: n < count ? rowOf(a, n) : null, done: n++ >= count }));
}

/** @param {NDArray} a */
function itemOfNoAxes(a) {
  if (a.shape.length) throw typeError("only 0-dimensional arrays can be converted to scalars");
  return onlyItem(a);
}

/** @param {Value} value */
export function isPlainOperand(value) {
  const isBoxed = value instanceof Numeric || value instanceof Complex;
  return isBoxed || rankOf(value) !== NOT_REAL;
}
