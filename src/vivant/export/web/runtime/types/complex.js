import { overflowError, unsupported, zeroDivisionError } from "../core/errors.js";
import { hash } from "../core/hashing.js";
import { float, int, NOT_REAL, rankOf, toNumber } from "../core/numbers.js";
import { builtinType, NotImplemented, PyObject } from "../core/objects.js";
import { floatRepr } from "./format.js";

export class Complex extends PyObject {
  /** @param {number} re @param {number} im */
  constructor(re, im) {
    super();
    this.re = re;
    this.im = im;
  }
  get cls() {
    return complexType;
  }
  get $real() {
    return float(this.re);
  }
  get $imag() {
    return float(this.im);
  }
  $conjugate() {
    return new Complex(this.re, -this.im);
  }
  /** @type {Unary} */
  $__add__(other) {
    const z = asComplex(other);
    return z ? addComplex(this, z) : NotImplemented;
  }
  /** @type {Unary} */
  $__radd__(other) {
    const z = asComplex(other);
    return z ? addComplex(z, this) : NotImplemented;
  }
  /** @type {Unary} */
  $__sub__(other) {
    const z = asComplex(other);
    return z ? subComplex(this, z) : NotImplemented;
  }
  /** @type {Unary} */
  $__rsub__(other) {
    const z = asComplex(other);
    return z ? subComplex(z, this) : NotImplemented;
  }
  /** @type {Unary} */
  $__mul__(other) {
    const z = asComplex(other);
    return z ? mulComplex(this, z) : NotImplemented;
  }
  /** @type {Unary} */
  $__rmul__(other) {
    const z = asComplex(other);
    return z ? mulComplex(z, this) : NotImplemented;
  }
  /** @type {Unary} */
  $__truediv__(other) {
    const z = asComplex(other);
    return z ? truedivComplex(this, z) : NotImplemented;
  }
  /** @type {Unary} */
  $__rtruediv__(other) {
    const z = asComplex(other);
    return z ? truedivComplex(z, this) : NotImplemented;
  }
  /** @type {Unary} */
  $__pow__(other) {
    const z = asComplex(other);
    return z ? powComplex(this, z) : NotImplemented;
  }
  /** @type {Unary} */
  $__rpow__(other) {
    const z = asComplex(other);
    return z ? powComplex(z, this) : NotImplemented;
  }
  /** @type {Unary} */
  $__eq__(other) {
    const z = asComplex(other);
    return z ? z.re === this.re && z.im === this.im : NotImplemented;
  }
  $__neg__() {
    return new Complex(-this.re, -this.im);
  }
  $__pos__() {
    return this;
  }
  $__abs__() {
    return float(hypotenuse(this.re, this.im));
  }
  $__bool__() {
    return this.re !== 0 || this.im !== 0;
  }
  $__hash__() {
    return int(BigInt.asIntN(64, BigInt(hash(this.re)) + 1000003n * BigInt(hash(this.im))));
  }
  $__repr__() {
    const [re, im] = [this.re, this.im].map((part) => floatRepr(part).replace(/\.0$/, ""));
    return re === "0" ? `${im}j` : `(${re}${im[0] === "-" ? "" : "+"}${im}j)`;
  }
  $__deepcopy__() {
    return this;
  }
}

/** @type {(x: Value) => Complex | null} */
function asComplex(x) {
  return x instanceof Complex ? x : rankOf(x) === NOT_REAL ? null : new Complex(toNumber(x), 0);
}

/** @typedef {(a: Complex, b: Complex) => Complex} ComplexOperator */

/** @type {ComplexOperator} */
function addComplex(a, b) {
  return new Complex(a.re + b.re, a.im + b.im);
}

/** @type {ComplexOperator} */
function subComplex(a, b) {
  return new Complex(a.re - b.re, a.im - b.im);
}

/** @type {ComplexOperator} */
function mulComplex(a, b) {
  return new Complex(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}

/** Smith's method, which does not overflow early. @type {ComplexOperator} */
function truedivComplex(a, b) {
  if (b.re === 0 && b.im === 0) throw zeroDivisionError("complex division by zero");
  if (Math.abs(b.re) >= Math.abs(b.im)) {
    const ratio = b.im / b.re;
    const size = b.re + b.im * ratio;
    return new Complex((a.re + a.im * ratio) / size, (a.im - a.re * ratio) / size);
  }
  const ratio = b.re / b.im;
  const size = b.re * ratio + b.im;
  return new Complex((a.re * ratio + a.im) / size, (a.im * ratio - a.re) / size);
}

/** @type {ComplexOperator} */
function powComplex(a, b) {
  const one = new Complex(1, 0);
  if (b.im === 0 && Number.isInteger(b.re) && Math.abs(b.re) <= 100) {
    let product = one;
    for (let n = Math.abs(b.re), square = a; n; n >>= 1, square = mulComplex(square, square)) {
      if (n & 1) product = mulComplex(product, square);
    }
    if (Math.abs(product.re) === Infinity || Math.abs(product.im) === Infinity) {
      throw overflowError("complex exponentiation");
    }
    return b.re > 0 ? product : truedivComplex(one, product);
  }
  const size = hypotenuse(a.re, a.im);
  if (size === 0) return b.im !== 0 || b.re < 0 ? truedivComplex(one, a) : new Complex(0, 0);
  const angle = Math.atan2(a.im, a.re);
  return fromPolar(size ** b.re / Math.exp(angle * b.im), angle * b.re + b.im * Math.log(size));
}

/** @type {(size: number, angle: number) => Complex} */
export function fromPolar(size, angle) {
  return new Complex(size * Math.cos(angle), size * Math.sin(angle));
}

/** Math.hypot is slow, and is needed only where squares overflow or vanish. */
/** @type {(x: number, y: number) => number} */
export function hypotenuse(x, y) {
  const square = x * x + y * y;
  return square > 1e-290 && square < 1e290 ? Math.sqrt(square) : Math.hypot(x, y);
}

/** @type {(x: Value) => Complex} */
function convertToComplex(x) {
  if (typeof x === "string") throw unsupported("complex() of a string");
  return x instanceof Complex ? x : (x?.$__complex__?.() ?? new Complex(toNumber(x), 0));
}

/** @type {(real?: Value, imag?: Value) => Complex} */
function toComplex(real = 0, imag = undefined) {
  if (imag === undefined) return convertToComplex(real);
  const [a, b] = [convertToComplex(real), convertToComplex(imag)];
  return new Complex(b.im ? a.re - b.im : a.re, a.im ? a.im + b.re : b.re);
}

export const complexType = builtinType("complex", Complex, toComplex);
