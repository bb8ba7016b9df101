// CPython's 64-bit hashes of numbers and tuples, which decide the order of a set.
// Each function returns the low half, and leaves the high half in `hashed.high`.

import { dataclassHash, fieldValues } from "../library/records.js";
import { Tuple } from "../types/tuple.js";
import { typeError } from "./errors.js";
import { Float, int, isSafe, toInteger } from "./numbers.js";
import { id, typeName } from "./objects.js";

export const hashed = { high: 0 };
const HASH_MODULUS = 2n ** 61n - 1n;
const BIT_VALUES = Float64Array.from({ length: 62 }, (_, n) => Number(1n << BigInt(n)));
const DOUBLE = new Float64Array(1);
const DOUBLE_WORDS = new Uint32Array(DOUBLE.buffer);
/** A `__hash__` mostly gives what `hash` just has, whose halves are then still at hand. */
/** @type {{whole: Value, high: number, low: number}} */
const lastJoined = { whole: 0, high: 0, low: 0 };

/** @type {(high: number, low: number) => number} */
function halves(high, low) {
  hashed.high = high | 0;
  return low | 0;
}

/** @type {(x: Value) => number} */
function hashInteger(x) {
  if (typeof x === "number") return halves(Math.floor(x / 2 ** 32), x === -1 ? -2 : x);
  if (x === lastJoined.whole) return halves(lastJoined.high, lastJoined.low);
  const rest = BigInt.asIntN(64, x) === x ? x : x % HASH_MODULUS;
  return halves(Number(rest >> 32n), rest === -1n ? -2 : Number(rest & 0xffffffffn));
}

/** @type {(x: number) => number} */
function hashFloat(x) {
  if (isSafe(x)) return hashInteger(x);
  if (!Number.isFinite(x)) return hashInteger(Math.sign(x) * 314159 || 0);
  // Modulo 2^61 - 1, a power of two rotates the 61 bits.
  DOUBLE[0] = x;
  const biased = (DOUBLE_WORDS[1] >>> 20) & 0x7ff;
  const turn = ((biased || 1) + 23) % 61;
  const digits = ((DOUBLE_WORDS[1] & 0xfffff) | (biased && 0x100000)) * 2 ** 32 + DOUBLE_WORDS[0];
  const wrapped = Math.floor(digits / BIT_VALUES[61 - turn]);
  const shifted = (digits - wrapped * BIT_VALUES[61 - turn]) * BIT_VALUES[turn];
  const high = (shifted / 2 ** 32) | (wrapped / 2 ** 32);
  const low = shifted | wrapped;
  return x > 0 ? halves(high, low) : halves(low ? ~high : -high, !high && low === 1 ? -2 : -low);
}

/** @type {(aHigh: number, aLow: number, bHigh: number, bLow: number) => number} */
function multiply64(aHigh, aLow, bHigh, bLow) {
  const low = Math.imul(aLow, bLow) >>> 0;
  const carry = Math.round(((aLow >>> 0) * (bLow >>> 0) - low) / 2 ** 32);
  return halves(carry + Math.imul(aHigh, bLow) + Math.imul(aLow, bHigh), low);
}

/** @type {(aHigh: number, aLow: number, bHigh: number, bLow: number) => number} */
function add64(aHigh, aLow, bHigh, bLow) {
  const low = (aLow >>> 0) + (bLow >>> 0);
  return halves(aHigh + bHigh + (low > 0xffffffff ? 1 : 0), low);
}

/** The xxHash round that CPython uses. @type {(items: Value[]) => number} */
export function hashItems(items) {
  let high = 0x27d4eb2f;
  let low = 0x165667c5;
  for (let n = 0; n < items.length; n++) {
    let lane = hashLow(items[n]);
    lane = multiply64(hashed.high, lane, 0xc2b2ae3d, 0x27d4eb4f);
    low = add64(high, low, hashed.high, lane);
    high = hashed.high;
    low = multiply64(
      (high << 31) | (low >>> 1),
      (low << 31) | (high >>> 1),
      0x9e3779b1,
      0x85ebca87,
    );
    high = hashed.high;
  }
  return add64(high, low, 0x27d4eb2f, items.length ^ 0x165667c5 ^ 3527539);
}

/** @type {(x: Value) => number} */
export function hashLow(x) {
  if (typeof x === "number") return hashFloat(x);
  if (typeof x === "string") {
    let mixed = 0;
    for (let n = 0; n < x.length; n++) mixed = Math.imul(mixed ^ x.charCodeAt(n), 0x01000193);
    return halves(0, mixed);
  }
  if (typeof x === "bigint") return hashInteger(x % HASH_MODULUS);
  if (typeof x === "boolean" || x === null) return halves(0, x === null ? 0xfca86420 : +x);
  if (x instanceof Float) return hashFloat(x.v);
  const own = x.$__hash__;
  if (own === Tuple.prototype.$__hash__) return hashTuple(x);
  if (own === dataclassHash) return hashItems(fieldValues(x, "hash"));
  if (own === null) throw typeError(`unhashable type: '${typeName(x)}'`);
  return own ? hashInteger(toInteger(own.call(x))) : halves(0, id(x));
}

/** The int whose halves were just worked out. @type {(low: number) => Value} */
export function joinHalves(low) {
  const { high } = hashed;
  if (high !== lastJoined.high || low !== lastJoined.low) {
    lastJoined.whole = int((BigInt(high) << 32n) | BigInt(low >>> 0));
    lastJoined.high = high;
    lastJoined.low = low;
  }
  return lastJoined.whole;
}

/** @type {Unary} */
export function hash(x) {
  return joinHalves(hashLow(x));
}

/** @param {Tuple} x */
export function hashTuple(x) {
  if (!x.hash) {
    const low = hashItems(x.items);
    x.hash = [hashed.high, low];
  }
  return halves(x.hash[0], x.hash[1]);
}
