import { areNumeric, callOperation } from "../arrays/elementwise/apply.js";
import { ADD, DIVIDE, MULTIPLY, SUBTRACT } from "../arrays/elementwise/arithmetic.js";
import {
  isPlainOperand,
  keptElsewhere,
  NDArray,
  recycleOperands,
} from "../arrays/values/ndarray.js";
import { fromPolar } from "../types/complex.js";
import { tuple } from "../types/tuple.js";
import { overflowError, typeError, zeroDivisionError } from "./errors.js";
import {
  BIG_INT,
  commonRank,
  FLOAT,
  Float,
  float,
  hasSignBit,
  int,
  isSafe,
  NOT_REAL,
  rankOf,
  SMALL_INT,
  toNumber,
} from "./numbers.js";
import { isinstance, NotImplemented, special, truthy, typeName, typeOf } from "./objects.js";

/**
 * `unnamed` has 1 if `a` is a temporary, and 2 if `b` is, so that an array's memory can be reused.
 * @typedef {(a: Value, b: Value, unnamed?: number) => Value} Arithmetic
 */

/**
 * Python's protocol for a binary operator.
 * @type {(a: Value, b: Value, left: Value, right: Value, symbol: string,
 *   unnamed?: number) => Value}
 */
export function dispatch(a, b, left, right, symbol, unnamed = 0) {
  const result = tryOperator(a, b, left, right);
  if (result instanceof NDArray) {
    if (!isPlainOperand(a) || !isPlainOperand(b)) return keptElsewhere(result);
    recycleOperands(a, b, unnamed);
  }
  if (result !== NotImplemented) return result;
  throw typeError(
    `unsupported operand type(s) for ${symbol}: '${typeName(a)}' and '${typeName(b)}'`,
  );
}

/** @type {(a: Value, b: Value, left: Value, right: Value) => Value} */
export function tryOperator(a, b, left, right) {
  let result = NotImplemented;
  // A subclass gets the first say, if the reflected method is its own.
  if (left && right && left !== right && b.cls !== a.cls && isinstance(b, typeOf(a))) {
    if (!b.cls?.members || [...b.cls.members.values()].some(({ value }) => value === right)) {
      result = right.call(b, a);
      return result === NotImplemented ? left.call(a, b) : result;
    }
  }
  if (left) result = left.call(a, b);
  return result === NotImplemented && right ? right.call(b, a) : result;
}

/** @type {Arithmetic} */
export function add(a, b, unnamed) {
  if (typeof a === "number" && typeof b === "number") {
    const r = a + b;
    if (Math.floor(r) !== r || ((a | 0) === a && (b | 0) === b)) return r;
  }
  return addOther(a, b, unnamed);
}

/** @type {Arithmetic} */
function addOther(a, b, unnamed) {
  if (areNumeric(a, b)) return callOperation(ADD, a, b, unnamed);
  const rank = commonRank(a, b);
  if (rank === FLOAT) return float(toNumber(a) + toNumber(b));
  if (rank === NOT_REAL) return dispatch(a, b, a?.$__add__, b?.$__radd__, "+", unnamed);
  return rank === SMALL_INT && isSafe(a + b) ? a + b : int(BigInt(a) + BigInt(b));
}

/** @type {Arithmetic} */
export function sub(a, b, unnamed) {
  if (typeof a === "number" && typeof b === "number") {
    const r = a - b;
    if (Math.floor(r) !== r || ((a | 0) === a && (b | 0) === b)) return r;
  }
  return subOther(a, b, unnamed);
}

/** @type {Arithmetic} */
function subOther(a, b, unnamed) {
  if (areNumeric(a, b)) return callOperation(SUBTRACT, a, b, unnamed);
  const rank = commonRank(a, b);
  if (rank === FLOAT) return float(toNumber(a) - toNumber(b));
  if (rank === NOT_REAL) return dispatch(a, b, a?.$__sub__, b?.$__rsub__, "-", unnamed);
  return rank === SMALL_INT && isSafe(a - b) ? a - b : int(BigInt(a) - BigInt(b));
}

/** @type {Arithmetic} */
export function mul(a, b, unnamed) {
  if (typeof a === "number" && typeof b === "number") {
    const r = a * b;
    if (Math.floor(r) !== r) return r;
  }
  return mulOther(a, b, unnamed);
}

/** @type {Arithmetic} */
function mulOther(a, b, unnamed) {
  if (areNumeric(a, b)) return callOperation(MULTIPLY, a, b, unnamed);
  const rank = commonRank(a, b);
  if (rank === FLOAT) return float(toNumber(a) * toNumber(b));
  if (rank === NOT_REAL) return dispatch(a, b, a?.$__mul__, b?.$__rmul__, "*", unnamed);
  return rank === SMALL_INT && isSafe(a * b) ? a * b + 0 : int(BigInt(a) * BigInt(b));
}

/** @type {Arithmetic} */
export function truediv(a, b, unnamed) {
  if (typeof a === "number" && typeof b === "number" && b !== 0) {
    const r = a / b;
    if (Math.floor(r) !== r) return r;
  }
  return truedivOther(a, b, unnamed);
}

/** @type {Arithmetic} */
function truedivOther(a, b, unnamed) {
  if (areNumeric(a, b)) return callOperation(DIVIDE, a, b, unnamed);
  const rank = commonRank(a, b);
  if (rank === NOT_REAL) return dispatch(a, b, a?.$__truediv__, b?.$__rtruediv__, "/", unnamed);
  checkDivisor(b);
  return float(rank === BIG_INT ? divideBig(BigInt(a), BigInt(b)) : toNumber(a) / toNumber(b));
}

/** Rounded once: the quotient gets spare bits, and a last one that is set if it is inexact. */
/** @type {(a: bigint, b: bigint) => number} */
function divideBig(a, b) {
  const [top, bottom] = [a < 0n ? -a : a, b < 0n ? -b : b];
  const shift = Math.max(0, 64 + bottom.toString(2).length - top.toString(2).length);
  const scaled = top << BigInt(shift);
  const quotient = toNumber((scaled / bottom) | (scaled % bottom ? 1n : 0n));
  return (a < 0n !== b < 0n ? -quotient : quotient) * 2 ** -(shift >> 1) * 2 ** (-shift >> 1);
}

/** @type {(b: Value) => void} */
function checkDivisor(b) {
  if (!truthy(b)) throw zeroDivisionError("division by zero");
}

/** @type {Binary} */
export function mod(a, b) {
  if (typeof a === "number" && typeof b === "number" && a > 0 && b > 0) {
    const r = a % b;
    if (Math.floor(r) !== r || ((a | 0) === a && (b | 0) === b)) return r;
  }
  return modOther(a, b);
}

/** With the divisor's sign. @type {(a: number, b: number) => number} */
export function floorRemainder(a, b) {
  const r = a % b;
  return r === 0 ? (b < 0 ? -0 : 0) : r < 0 !== b < 0 ? r + b : r;
}

/** @type {(a: number, b: number) => number} */
export function floorQuotient(a, b) {
  const r = a % b;
  const near = (a - r) / b - (r && r < 0 !== b < 0 ? 1 : 0);
  if (near === 0) return hasSignBit(a / b) ? -0 : 0;
  return near - Math.floor(near) > 0.5 ? Math.ceil(near) : Math.floor(near);
}

/** @type {Binary} */
function modOther(a, b) {
  const rank = commonRank(a, b);
  if (rank === NOT_REAL) return dispatch(a, b, a?.$__mod__, b?.$__rmod__, "%");
  checkDivisor(b);
  if (rank === BIG_INT) return int(((BigInt(a) % BigInt(b)) + BigInt(b)) % BigInt(b));
  const r = floorRemainder(toNumber(a), toNumber(b));
  return rank === FLOAT ? float(r) : r + 0;
}

/** @type {Binary} */
export function floordiv(a, b) {
  const rank = commonRank(a, b);
  if (rank === NOT_REAL) return dispatch(a, b, a?.$__floordiv__, b?.$__rfloordiv__, "//");
  if (rank === SMALL_INT && b) return Math.floor(a / b) + 0;
  checkDivisor(b);
  if (rank === FLOAT) return float(floorQuotient(toNumber(a), toNumber(b)));
  return int((BigInt(a) - BigInt(mod(a, b))) / BigInt(b));
}

/** @type {Binary} */
export function divmod(a, b) {
  const own = tryOperator(a, b, a?.$__divmod__, b?.$__rdivmod__);
  return own === NotImplemented ? tuple([floordiv(a, b), mod(a, b)]) : own;
}

/** @type {Binary} */
export function pow(a, b) {
  const rank = commonRank(a, b);
  if (rank === NOT_REAL) return dispatch(a, b, a?.$__pow__, b?.$__rpow__, "**");
  if (b === 2 && rank !== FLOAT) return mul(a, a);
  if (rank !== FLOAT && b >= 0) {
    let r = 1;
    if (rank === SMALL_INT && b < 54) for (let n = +b; n > 0; n--) r *= a;
    return rank === SMALL_INT && b < 54 && isSafe(r) ? r + 0 : int(BigInt(a) ** BigInt(b));
  }
  const [x, y] = [toNumber(a), toNumber(b)];
  const areFinite = Number.isFinite(x) && Number.isFinite(y);
  if (x === 0 && y < 0 && areFinite) {
    throw zeroDivisionError("0.0 cannot be raised to a negative power");
  }
  if (x < 0 && areFinite && !Number.isInteger(y)) return fromPolar((-x) ** y, Math.PI * y);
  const r = realPower(x, y);
  if (areFinite && !Number.isFinite(r)) throw overflowError("Numerical result out of range");
  return float(r);
}

/** As C's pow. @type {(x: number, y: number) => number} */
export function realPower(x, y) {
  if (y === 2) return x * x;
  return x === 1 || (x === -1 && Math.abs(y) === Infinity) ? 1 : x ** y;
}

/** @type {Binary} */
export function matmul(a, b) {
  return dispatch(a, b, a?.$__matmul__, b?.$__rmatmul__, "@");
}

/** @type {Unary} */
export function neg(a) {
  if (typeof a === "number") return 0 - a;
  const rank = rankOf(a);
  if (rank === NOT_REAL) return special(a, "$__neg__").call(a);
  return rank === FLOAT ? new Float(-a.v) : int(-a);
}

/** @type {Unary} */
export function pos(a) {
  if (rankOf(a) === NOT_REAL) return special(a, "$__pos__").call(a);
  return typeof a === "boolean" ? +a : a;
}

/** @type {Unary} */
export function abs(a) {
  if (typeof a === "number") return Math.abs(a);
  const rank = rankOf(a);
  if (rank === NOT_REAL) return special(a, "$__abs__").call(a);
  return rank === FLOAT ? new Float(Math.abs(a.v)) : int(a < 0 ? -a : a);
}

/** @type {(a: Value, b: Value, own: Value, operator: Arithmetic, unnamed?: number) => Value} */
export function inPlace(a, b, own, operator, unnamed) {
  const isTakenOver = a instanceof NDArray && b?.$__array_ufunc__;
  const result = own && !isTakenOver ? own.call(a, b) : NotImplemented;
  if (result === NotImplemented) return operator(a, b, unnamed);
  if (unnamed && a instanceof NDArray) recycleOperands(a, b, unnamed);
  return result;
}

/** @type {Arithmetic} */
export function iadd(a, b, unnamed) {
  return typeof a === "number" ? add(a, b) : inPlace(a, b, a?.$__iadd__, add, unnamed);
}

/** @type {Arithmetic} */
export function isub(a, b, unnamed) {
  return typeof a === "number" ? sub(a, b) : inPlace(a, b, a?.$__isub__, sub, unnamed);
}

/** @type {Arithmetic} */
export function imul(a, b, unnamed) {
  return typeof a === "number" ? mul(a, b) : inPlace(a, b, a?.$__imul__, mul, unnamed);
}

/** @type {Arithmetic} */
export function itruediv(a, b, unnamed) {
  return typeof a === "number" ? truediv(a, b) : inPlace(a, b, a?.$__itruediv__, truediv, unnamed);
}

/** @type {Binary} */
export function ifloordiv(a, b) {
  return typeof a === "number" ? floordiv(a, b) : inPlace(a, b, a?.$__ifloordiv__, floordiv);
}

/** @type {Binary} */
export function imod(a, b) {
  return typeof a === "number" ? mod(a, b) : inPlace(a, b, a?.$__imod__, mod);
}

/** @type {Binary} */
export function ipow(a, b) {
  return typeof a === "number" ? pow(a, b) : inPlace(a, b, a?.$__ipow__, pow);
}

/** @type {Binary} */
export function imatmul(a, b) {
  return typeof a === "number" ? matmul(a, b) : inPlace(a, b, a?.$__imatmul__, matmul);
}
