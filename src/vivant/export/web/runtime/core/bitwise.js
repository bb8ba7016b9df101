// JavaScript's operators work on 32 bits. Wider operands go through bigints.

import { tuple } from "../types/tuple.js";
import { dispatch, inPlace, mul, sub } from "./arithmetic.js";
import { valueError } from "./errors.js";
import { BIG_INT, commonRank, int, isSafe, rankOf } from "./numbers.js";
import { isClass, special } from "./objects.js";

/** @type {(a: Value, b: Value) => boolean} */
function areInt32(a, b) {
  return typeof a === "number" && typeof b === "number" && (a | 0) === a && (b | 0) === b;
}

/** @type {(a: Value) => boolean} */
function isUint32(a) {
  return typeof a === "number" && a >>> 0 === a;
}

/** Two bools give a bool. @type {(a: Value, b: Value, bits: bigint) => Value} */
function fromBits(a, b, bits) {
  return typeof a === "boolean" && typeof b === "boolean" ? bits !== 0n : int(bits);
}

/** @type {Binary} */
export function and(a, b) {
  if (areInt32(a, b)) return a & b;
  if (isSafe(a) && isUint32(b)) return (a & b) >>> 0;
  if (commonRank(a, b) > BIG_INT) return dispatch(a, b, a?.$__and__, b?.$__rand__, "&");
  return fromBits(a, b, BigInt(a) & BigInt(b));
}

/** `a * b & mask`, as hashes do, without the wide product. @type {Ternary} */
export function mulAnd(a, b, mask) {
  if (isSafe(a) && isSafe(b) && isUint32(mask)) return (Math.imul(a, b) & mask) >>> 0;
  return and(mul(a, b), mask);
}

/** @type {Binary} */
export function or(a, b) {
  if (areInt32(a, b)) return a | b;
  if (isUint32(a) && isUint32(b)) return (a | b) >>> 0;
  if (commonRank(a, b) <= BIG_INT) return fromBits(a, b, BigInt(a) | BigInt(b));
  return isClass(a) || isClass(b) ? tuple([a, b]) : dispatch(a, b, a?.$__or__, b?.$__ror__, "|");
}

/** @type {Binary} */
export function xor(a, b) {
  if (areInt32(a, b)) return a ^ b;
  if (isUint32(a) && isUint32(b)) return (a ^ b) >>> 0;
  if (commonRank(a, b) > BIG_INT) return dispatch(a, b, a?.$__xor__, b?.$__rxor__, "^");
  return fromBits(a, b, BigInt(a) ^ BigInt(b));
}

/** @type {Binary} */
export function lshift(a, b) {
  if (isSafe(a) && isUint32(b) && b < 31 && isSafe(a * (1 << b))) return a * (1 << b);
  if (commonRank(a, b) > BIG_INT) return dispatch(a, b, a?.$__lshift__, b?.$__rlshift__, "<<");
  if (b < 0) throw valueError("negative shift count");
  return int(BigInt(a) << BigInt(b));
}

/** @type {Binary} */
export function rshift(a, b) {
  if (isSafe(a) && isUint32(b) && b < 31) return Math.floor(a / (1 << b));
  if (commonRank(a, b) > BIG_INT) return dispatch(a, b, a?.$__rshift__, b?.$__rrshift__, ">>");
  if (b < 0) throw valueError("negative shift count");
  return int(BigInt(a) >> BigInt(b));
}

/** @type {Unary} */
export function invert(a) {
  return rankOf(a) > BIG_INT ? special(a, "$__invert__").call(a) : sub(-1, a);
}

/** @type {Binary} */
export function iand(a, b) {
  return inPlace(a, b, a?.$__iand__, and);
}

/** @type {Binary} */
export function ior(a, b) {
  return inPlace(a, b, a?.$__ior__, or);
}

/** @type {Binary} */
export function ixor(a, b) {
  return inPlace(a, b, a?.$__ixor__, xor);
}

/** @type {Binary} */
export function ilshift(a, b) {
  return inPlace(a, b, a?.$__ilshift__, lshift);
}

/** @type {Binary} */
export function irshift(a, b) {
  return inPlace(a, b, a?.$__irshift__, rshift);
}
