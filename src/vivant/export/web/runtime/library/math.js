// The parts of `math` that scenes call in their loops. The rest is in Python.

import { realPower, truediv } from "../core/arithmetic.js";
import { overflowError, valueError } from "../core/errors.js";
import { float, hasSignBit, toNumber, wholeToInt } from "../core/numbers.js";
import { hypotenuse } from "../types/complex.js";

/** Raises where C would set errno. @type {(result: number, x: number) => Value} */
function checkedResult(result, x) {
  if (Number.isFinite(result) || Number.isNaN(x)) return float(result);
  if (Number.isNaN(result)) throw valueError("math domain error");
  if (!Number.isFinite(x)) return result;
  throw Math.abs(x) > 1 ? overflowError("math range error") : valueError("math domain error");
}

/** @type {Unary} */
export function mathSin(x) {
  const given = toNumber(x);
  return checkedResult(Math.sin(given), given);
}

/** @type {Unary} */
export function mathCos(x) {
  const given = toNumber(x);
  return checkedResult(Math.cos(given), given);
}

/** @type {Unary} */
export function mathTan(x) {
  const given = toNumber(x);
  return checkedResult(Math.tan(given), given);
}

/** @type {Unary} */
export function mathAsin(x) {
  const given = toNumber(x);
  return checkedResult(Math.asin(given), given);
}

/** @type {Unary} */
export function mathAcos(x) {
  const given = toNumber(x);
  return checkedResult(Math.acos(given), given);
}

/** @type {Unary} */
export function mathAtan(x) {
  const given = toNumber(x);
  return checkedResult(Math.atan(given), given);
}

/** @type {Unary} */
export function mathSinh(x) {
  const given = toNumber(x);
  return checkedResult(Math.sinh(given), given);
}

/** @type {Unary} */
export function mathCosh(x) {
  const given = toNumber(x);
  return checkedResult(Math.cosh(given), given);
}

/** @type {Unary} */
export function mathTanh(x) {
  const given = toNumber(x);
  return checkedResult(Math.tanh(given), given);
}

/** @type {Unary} */
export function mathAsinh(x) {
  const given = toNumber(x);
  return checkedResult(Math.asinh(given), given);
}

/** @type {Unary} */
export function mathAcosh(x) {
  const given = toNumber(x);
  return checkedResult(Math.acosh(given), given);
}

/** @type {Unary} */
export function mathAtanh(x) {
  const given = toNumber(x);
  return checkedResult(Math.atanh(given), given);
}

/** @type {Unary} */
export function mathExp(x) {
  const given = toNumber(x);
  return checkedResult(Math.exp(given), given);
}

/** @type {Unary} */
export function mathExpm1(x) {
  const given = toNumber(x);
  return checkedResult(Math.expm1(given), given);
}

/** @type {Unary} */
export function mathLog1p(x) {
  const given = toNumber(x);
  return checkedResult(Math.log1p(given), given);
}

/** @type {Unary} */
export function mathLog2(x) {
  const given = toNumber(x);
  return checkedResult(Math.log2(given), given);
}

/** @type {Unary} */
export function mathLog10(x) {
  const given = toNumber(x);
  return checkedResult(Math.log10(given), given);
}

/** @type {Unary} */
export function mathSqrt(x) {
  const given = toNumber(x);
  return checkedResult(Math.sqrt(given), given);
}

/** @type {Unary} */
export function mathCbrt(x) {
  const given = toNumber(x);
  return checkedResult(Math.cbrt(given), given);
}

/** @type {Unary} */
export function mathFloor(x) {
  if (typeof x !== "number") {
    if (typeof x === "bigint") return x;
    if (x?.$__floor__) return x.$__floor__();
  }
  return wholeToInt(Math.floor(toNumber(x)));
}

/** @type {Unary} */
export function mathCeil(x) {
  if (typeof x !== "number") {
    if (typeof x === "bigint") return x;
    if (x?.$__ceil__) return x.$__ceil__();
  }
  return wholeToInt(Math.ceil(toNumber(x)));
}

/** @type {Unary} */
export function mathTrunc(x) {
  if (typeof x !== "number") {
    if (typeof x === "bigint") return x;
    if (x?.$__trunc__) return x.$__trunc__();
  }
  return wholeToInt(Math.trunc(toNumber(x)));
}

/** @type {(x: Value, base?: Value) => Value} */
export function mathLog(x, base) {
  if (base !== undefined) return truediv(mathLog(x), mathLog(base));
  const given = toNumber(x);
  return checkedResult(Math.log(given), given);
}

/** @type {Binary} */
export function mathAtan2(y, x) {
  return float(Math.atan2(toNumber(y), toNumber(x)));
}

/** @type {Variadic} */
export function mathHypot(...sides) {
  if (sides.length === 2) return float(hypotenuse(toNumber(sides[0]), toNumber(sides[1])));
  const lengths = sides.map(toNumber);
  const square = lengths.reduce((total, side) => total + side * side, 0);
  return float(square > 1e-290 && square < 1e290 ? Math.sqrt(square) : Math.hypot(...lengths));
}

/** @type {Binary} */
export function mathPow(x, y) {
  const [base, power] = [toNumber(x), toNumber(y)];
  const result = realPower(base, power);
  if (!Number.isFinite(base) || !Number.isFinite(power)) return float(result);
  return checkedResult(result, base && 2);
}

/** @type {Binary} */
export function mathFmod(x, y) {
  const [top, bottom] = [toNumber(x), toNumber(y)];
  return checkedResult(top % bottom, Number.isNaN(bottom) ? bottom : top);
}

/** @type {Binary} */
export function mathCopysign(x, y) {
  const size = Math.abs(toNumber(x));
  return float(hasSignBit(toNumber(y)) ? -size : size);
}

/** @type {Unary} */
export function mathIsFinite(x) {
  return Number.isFinite(toNumber(x));
}

/** @type {Unary} */
export function mathIsNan(x) {
  return Number.isNaN(toNumber(x));
}

/** @type {Unary} */
export function mathIsInf(x) {
  return Math.abs(toNumber(x)) === Infinity;
}

/** @type {Unary} */
export function mathRadians(x) {
  return float(toNumber(x) * (Math.PI / 180));
}

/** @type {Unary} */
export function mathDegrees(x) {
  return float(toNumber(x) * (180 / Math.PI));
}

/** @type {Unary} */
export function mathFabs(x) {
  return float(Math.abs(toNumber(x)));
}
