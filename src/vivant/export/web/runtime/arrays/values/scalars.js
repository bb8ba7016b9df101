/**
 * NumPy's scalars. Even a float64 is not a plain float: dividing it by zero gives infinity, it
 * widens a float32 array, and it has an array's methods.
 */

import { mul } from "../../core/arithmetic.js";
import { typeError } from "../../core/errors.js";
import { hash } from "../../core/hashing.js";
import { float, int } from "../../core/numbers.js";
import { Complex, complexType } from "../../types/complex.js";
import { format, str } from "../../types/format.js";
import { intType } from "../../types/scalars.js";
import { Tuple, tuple } from "../../types/tuple.js";
import { applyOperator } from "../elementwise/apply.js";
import { MULTIPLY } from "../elementwise/arithmetic.js";
import { getItems } from "../routines/indexing.js";
import { roundFloat } from "./casting.js";
import { operandOf } from "./conversion.js";
import { BOOL, partType } from "./dtypes.js";
import { WIDE } from "./long.js";
import { Numeric } from "./numeric.js";

/** @typedef {import("./dtypes.js").DType} DType */

export class Scalar extends Numeric {
  /**
   * @param {DType} dtype
   * @param {number} v
   * @param {number} w the imaginary part, or what `v` is off by in a wide integer
   */
  constructor(dtype, v, w) {
    super();
    this.dtype = dtype;
    this.v = v;
    this.w = w;
  }

  get cls() {
    return this.dtype.type;
  }

  /** @returns {Value} the same as one of Python's own values */
  plain() {
    const { dtype, v, w } = this;
    if (dtype.kind === "f") return float(v);
    if (dtype.isInteger) return int(Math.abs(v) < WIDE ? v : BigInt(v) + BigInt(w));
    return dtype === BOOL ? v !== 0 : new Complex(v, w);
  }

  get $shape() {
    return tuple([]);
  }

  get $ndim() {
    return 0;
  }

  get $size() {
    return 1;
  }

  get $dtype() {
    return this.dtype;
  }

  get $T() {
    return this;
  }

  /** @returns {Scalar} */
  get $real() {
    return this.dtype.isComplex ? new Scalar(partType(this.dtype), this.v, 0) : this;
  }

  /** @returns {Scalar} */
  get $imag() {
    return new Scalar(partType(this.dtype), this.dtype.isComplex ? this.w : 0, 0);
  }

  $tolist() {
    return this.plain();
  }

  $is_integer() {
    return Number.isInteger(this.v);
  }

  /** @param {Value} key */
  $__getitem__(key) {
    return getItems(operandOf(this), key);
  }

  $__iter__() {
    throw typeError(`'numpy.${this.dtype.name}' object is not iterable`);
  }

  $__bool__() {
    return this.v !== 0 || this.w !== 0;
  }

  $__float__() {
    return float(this.v);
  }

  $__int__() {
    return intType(this.$real.plain());
  }

  $__trunc__() {
    return this.$__int__();
  }

  $__complex__() {
    return complexType(this.plain());
  }

  /** Only an integer has it. */
  get $__index__() {
    return this.dtype.isInteger ? this.plain : undefined;
  }

  $__hash__() {
    return hash(this.plain());
  }

  $__copy__() {
    return this;
  }

  $__deepcopy__() {
    return this;
  }

  /** @param {Value} other */
  $__mul__(other) {
    return isRepeatable(other) ? mul(other, this.plain()) : applyOperator(MULTIPLY, this, other);
  }

  /** @param {Value} other */
  $__rmul__(other) {
    return isRepeatable(other) ? mul(other, this.plain()) : applyOperator(MULTIPLY, other, this);
  }

  /** @returns {string} */
  $__str__() {
    const { dtype, v, w } = this;
    if (dtype.level < 3) return str(this.plain());
    const real = shortestIn(v, dtype);
    if (dtype.isComplex) return str(new Complex(real, shortestIn(w, dtype)));
    // Narrow floats take an exponent as soon as they run out of digits.
    const isLarge = Math.abs(v) >= (dtype.itemsize > 4 ? Infinity : dtype.itemsize > 2 ? 1e6 : 1e3);
    if (!isLarge || !Number.isFinite(v)) return str(float(real));
    return real.toExponential().replace(/\+(?=\d$)/, "+0");
  }

  $__repr__() {
    const text = this.$__str__().replace(/[()]/g, "");
    return this.dtype === BOOL ? `np.${text}_` : `np.${this.dtype.name}(${text})`;
  }

  /** @param {string} spec */
  $__format__(spec) {
    return format(this.plain(), spec);
  }
}

export const NP_FALSE = new Scalar(BOOL, 0, 0);
export const NP_TRUE = new Scalar(BOOL, 1, 0);

/** @param {Value} value */
function isRepeatable(value) {
  return Array.isArray(value) || value instanceof Tuple || typeof value === "string";
}

/**
 * The double with the fewest digits that rounds to `x` in a floating type.
 * @param {number} x
 * @param {DType} dtype
 */
export function shortestIn(x, dtype) {
  for (let digits = 1; x && digits < 10 && dtype.itemsize < 8 * dtype.slots; digits++) {
    const short = Number(format(float(x), `.${digits}g`).replace("inf", "Infinity"));
    if (roundFloat(short, dtype) === x) return short;
  }
  return x;
}
