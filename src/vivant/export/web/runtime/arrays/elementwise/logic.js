/** Comparisons, tests of floats, and logical and bitwise operations. */

import { BOOL } from "../values/dtypes.js";
import { WORD } from "../values/long.js";
import { atLeastInt, keepType, Operation } from "./apply.js";
import { binaryLoop, complexLoop, unaryLoop } from "./loops.js";

/** @typedef {import("./loops.js").Loop} Loop */
/** @typedef {import("./apply.js").Rule} Rule */

/**
 * @param {string} name
 * @param {Loop} real
 * @param {(a: number, b: number, c: number, d: number) => boolean} [complex]
 */
function predicate(name, real, complex) {
  return new Operation(name, keepType, real, {
    complex:
      complex &&
      complexLoop((o, i, a, b, c, d) => {
        o[i] = +complex(a, b, c, d);
      }),
    gives: "bool",
  });
}

export const EQUAL = predicate(
  "equal",
  binaryLoop((x, y) => (x === y ? 1 : 0)),
  (a, b, c, d) => a === c && b === d,
);
export const NOT_EQUAL = predicate(
  "not_equal",
  binaryLoop((x, y) => (x !== y ? 1 : 0)),
  (a, b, c, d) => a !== c || b !== d,
);
export const LESS = predicate(
  "less",
  binaryLoop((x, y) => (x < y ? 1 : 0)),
);
export const LESS_EQUAL = predicate(
  "less_equal",
  binaryLoop((x, y) => (x <= y ? 1 : 0)),
);
export const GREATER = predicate(
  "greater",
  binaryLoop((x, y) => (x > y ? 1 : 0)),
);
export const GREATER_EQUAL = predicate(
  "greater_equal",
  binaryLoop((x, y) => (x >= y ? 1 : 0)),
);
export const ISFINITE = predicate(
  "isfinite",
  unaryLoop((x) => (x - x === 0 ? 1 : 0)),
  (a, b) => Number.isFinite(a) && Number.isFinite(b),
);
export const ISNAN = predicate(
  "isnan",
  unaryLoop((x) => (Number.isNaN(x) ? 1 : 0)),
  (a, b) => Number.isNaN(a) || Number.isNaN(b),
);
export const ISINF = predicate(
  "isinf",
  unaryLoop((x) => (Math.abs(x) === Infinity ? 1 : 0)),
  (a, b) => Math.abs(a) === Infinity || Math.abs(b) === Infinity,
);
export const SIGNBIT = predicate(
  "signbit",
  unaryLoop((x) => (x < 0 || Object.is(x, -0) ? 1 : 0)),
);

/** @type {Rule} */
const asBool = () => BOOL;
/** @type {Rule} */
const bitsOnly = (dtype) => (dtype.level < 3 ? dtype : null);

const andLoop = binaryLoop((x, y) => x & y);
const orLoop = binaryLoop((x, y) => x | y);
const xorLoop = binaryLoop((x, y) => x ^ y);
const notLoop = unaryLoop((x) => 1 - x);

export const LOGICAL_AND = new Operation("logical_and", asBool, andLoop, {
  isExact: true,
  identity: 1,
});
export const LOGICAL_OR = new Operation("logical_or", asBool, orLoop, {
  isExact: true,
  identity: 0,
});
export const LOGICAL_XOR = new Operation("logical_xor", asBool, xorLoop, {
  isExact: true,
  identity: 0,
});
export const LOGICAL_NOT = new Operation("logical_not", asBool, notLoop, { isExact: true });

/** @param {number} x */
const highWord = (x) => Math.floor(x / WORD);

export const BITWISE_AND = new Operation("bitwise_and", bitsOnly, andLoop, {
  integer: binaryLoop((x, y) => (highWord(x) & highWord(y)) * WORD + ((x & y) >>> 0)),
  small: andLoop,
  logical: andLoop,
  long: binaryLoop((x, y) => x & y),
  identity: -1,
});

export const BITWISE_OR = new Operation("bitwise_or", bitsOnly, orLoop, {
  integer: binaryLoop((x, y) => (highWord(x) | highWord(y)) * WORD + ((x | y) >>> 0)),
  small: orLoop,
  logical: orLoop,
  long: binaryLoop((x, y) => x | y),
  identity: 0,
});

export const BITWISE_XOR = new Operation("bitwise_xor", bitsOnly, xorLoop, {
  integer: binaryLoop((x, y) => (highWord(x) ^ highWord(y)) * WORD + ((x ^ y) >>> 0)),
  small: xorLoop,
  logical: xorLoop,
  long: binaryLoop((x, y) => x ^ y),
  identity: 0,
});

export const INVERT = new Operation(
  "invert",
  bitsOnly,
  unaryLoop((x) => -1 - x),
  {
    logical: notLoop,
    long: unaryLoop((x) => ~x),
  },
);

/** @type {Rule} */
const shiftable = (dtype) => (dtype.level < 3 ? atLeastInt(dtype) : null);

const POWERS_OF_TWO = Array.from({ length: 65 }, (_, n) => 2 ** n);

/**
 * A count that is negative or too large shifts every bit out.
 * @param {number} count
 */
const shiftFactor = (count) => POWERS_OF_TWO[count >= 0 && count < 64 ? count : 64];

export const LEFT_SHIFT = new Operation(
  "left_shift",
  shiftable,
  binaryLoop((x, y) => x * shiftFactor(y)),
  {
    long: binaryLoop((x, y) => (y >= 0n && y < 64n ? x << y : 0n)),
  },
);

export const RIGHT_SHIFT = new Operation(
  "right_shift",
  shiftable,
  binaryLoop((x, y) => Math.floor(x / shiftFactor(y))),
  {
    long: binaryLoop((x, y) => x >> (y >= 0n && y < 64n ? y : 64n)),
    isExact: true,
  },
);

/**
 * @param {number} letters in each text
 * @param {boolean} isEqual what to give for two that are the same
 * @returns {Loop}
 */
export function textLoop(letters, isEqual) {
  return (n, o, i, si, x, j, sj, y, k, sk) => {
    for (; n > 0; n--, i += si, j += sj, k += sk) {
      let same = 0;
      while (same < letters && x[j + same] === y[k + same]) same++;
      o[i] = +((same === letters) === isEqual);
    }
  };
}
