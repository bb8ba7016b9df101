// An int is a safe integer or a bigint. A float is any other number, or a box round a whole one.

import { floatType } from "../types/scalars.js";
import { overflowError, typeError, valueError } from "./errors.js";
import { PyObject, special, typeName } from "./objects.js";

export const isSafe = Number.isSafeInteger;

export class Float extends PyObject {
  /** @param {number} v */
  constructor(v) {
    super();
    this.v = v;
  }
  get cls() {
    return floatType;
  }
}

/** @type {(x: number) => Value} */
export function float(x) {
  return isSafe(x) ? new Float(x) : x;
}

/** From a whole number or a bigint. @type {(x: number | bigint) => Value} */
export function int(x) {
  const near = Number(x);
  return isSafe(near) ? near + 0 : BigInt(x);
}

/** @type {(x: Value) => boolean} */
export function isInt(x) {
  return isSafe(x) || typeof x === "bigint";
}

/** @type {(x: Value) => boolean} */
export function isFloat(x) {
  return typeof x === "number" ? !isSafe(x) : x instanceof Float;
}

export const SMALL_INT = 0;
export const BIG_INT = 1;
export const FLOAT = 2;
export const NOT_REAL = 3;

/** Subclasses of Float have operators of their own. @type {(x: Value) => number} */
export function rankOf(x) {
  if (typeof x === "number") return isSafe(x) ? SMALL_INT : FLOAT;
  if (typeof x === "object") return x?.constructor === Float ? FLOAT : NOT_REAL;
  return typeof x === "boolean" ? SMALL_INT : typeof x === "bigint" ? BIG_INT : NOT_REAL;
}

/** The kind of arithmetic that two operands need. @type {(a: Value, b: Value) => number} */
export function commonRank(a, b) {
  return Math.max(rankOf(a), rankOf(b));
}

/** The double of any real number. @type {(x: Value) => number} */
export function toNumber(x) {
  return typeof x === "number" ? x : x instanceof Float ? x.v : convertToNumber(x);
}

/** @type {(x: Value) => number} */
function convertToNumber(x) {
  if (rankOf(x) === NOT_REAL) {
    const convert = x?.$__float__ ?? x?.$__index__;
    if (!convert) throw typeError(`must be real number, not ${typeName(x)}`);
    return toNumber(convert.call(x));
  }
  if (!Number.isFinite(Number(x))) throw overflowError("int too large to convert to float");
  return Number(x);
}

/** As `operator.index`. @type {Unary} */
export function toInteger(x) {
  if (isInt(x)) return x;
  if (typeof x === "boolean") return +x;
  if (x?.$__index__) return x.$__index__();
  throw typeError(`'${typeName(x)}' object cannot be interpreted as an integer`);
}

/** @type {(x: Value) => number} */
export function toIndex(x) {
  return isSafe(x) ? x : Number(toInteger(x));
}

/** A whole double as an int. @type {(x: number) => Value} */
export function wholeToInt(x) {
  if (isSafe(x)) return x + 0;
  if (Number.isNaN(x)) throw valueError("cannot convert float NaN to integer");
  if (!Number.isFinite(x)) throw overflowError("cannot convert float infinity to integer");
  return BigInt(x);
}

/** @type {(x: number) => boolean} */
export function hasSignBit(x) {
  return x < 0 || Object.is(x, -0);
}

/** @type {(x: number) => number} */
export function roundHalfEven(x) {
  const near = Math.round(x);
  return near - x === 0.5 && near % 2 ? near - 1 : near;
}

/** A finite double exactly, in lowest terms. @type {(x: number) => [bigint, bigint]} */
export function exactRatio(x) {
  let doublings = 0n;
  for (; !Number.isInteger(x); x *= 2) doublings++;
  return [BigInt(x), 1n << doublings];
}

/** |x| times 10 to the `places`, rounded exactly. @type {(x: Value, places: number) => bigint} */
export function scaledByTen(x, places) {
  let [top, bottom] = typeof x === "bigint" ? [x, 1n] : exactRatio(x);
  if (top < 0n) top = -top;
  if (places > 0) top *= 10n ** BigInt(places);
  else bottom *= 10n ** BigInt(-places);
  const below = top / bottom;
  const excess = 2n * (top % bottom) - bottom;
  return excess > 0n || (excess === 0n && below & 1n) ? below + 1n : below;
}

/** @param {Value} number @param {Value} ndigits @returns {Value} */
export function round(number, ndigits = null) {
  const rank = rankOf(number);
  if (rank === NOT_REAL) {
    if (ndigits === null && number?.$__round__) return number.$__round__();
    return special(number, "$__round__").call(number, ndigits);
  }
  if (ndigits === null) {
    return rank === FLOAT ? wholeToInt(roundHalfEven(toNumber(number))) : toInteger(number);
  }
  const places = Math.max(-400, toIndex(ndigits));
  if (rank !== FLOAT) {
    if (places >= 0) return toInteger(number);
    const size = scaledByTen(BigInt(number), places) * 10n ** BigInt(-places);
    return int(number < 0 ? -size : size);
  }
  const x = toNumber(number);
  if (!Number.isFinite(x) || places > 330) return float(x);
  const size = places < 0 ? `${scaledByTen(x, places)}e${-places}` : fixedDigits(x, places);
  return float(hasSignBit(x) ? -size : +size);
}

/** |x| with this many decimals. @type {(x: number, places: number) => string} */
export function fixedDigits(x, places) {
  // toFixed rounds a tie away from zero, and Python to even.
  const canTie = Number.isInteger(x * 2 ** (places + 1));
  if (places <= 100 && !canTie) return Math.abs(x).toFixed(places);
  const digits = `${scaledByTen(x, places)}`.padStart(places + 1, "0");
  return places ? `${digits.slice(0, -places)}.${digits.slice(-places)}` : digits;
}
