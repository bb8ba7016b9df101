/** The arithmetic operators, and the other ufuncs that keep integers exact. */

import { valueError } from "../../core/errors.js";
import { isInt } from "../../core/numbers.js";
import { hypotenuse } from "../../types/complex.js";
import { hasAxes, scalarType, toNDArray } from "../values/conversion.js";
import { FLOAT64 } from "../values/dtypes.js";
import { WIDE } from "../values/long.js";
import { NDArray } from "../values/ndarray.js";
import { Numeric } from "../values/numeric.js";
import { applyOperation, atLeastInt, callOperation, keepType, noBool, Operation } from "./apply.js";
import { storeComplex, storePower, storeQuotient } from "./complex.js";
import { binaryLoop, complexLoop, copyLoop, unaryLoop } from "./loops.js";

/** @typedef {import("./apply.js").Rule} Rule */

export const ADD = new Operation(
  "add",
  keepType,
  binaryLoop((x, y) => x + y),
  {
    single: binaryLoop((x, y) => Math.fround(x + y)),
    // NaN lasts, so a sum that overflows and comes back is still noticed.
    integer: binaryLoop((x, y) => (Math.abs(x + y) < WIDE ? x + y : NaN)),
    small: binaryLoop((x, y) => (x + y) | 0),
    long: binaryLoop((x, y) => x + y),
    complex: complexLoop((o, i, a, b, c, d) => storeComplex(o, i, a + c, b + d)),
    identity: 0,
  },
);

export const SUBTRACT = new Operation(
  "subtract",
  noBool,
  binaryLoop((x, y) => x - y),
  {
    single: binaryLoop((x, y) => Math.fround(x - y)),
    long: binaryLoop((x, y) => x - y),
    complex: complexLoop((o, i, a, b, c, d) => storeComplex(o, i, a - c, b - d)),
  },
);

export const MULTIPLY = new Operation(
  "multiply",
  keepType,
  binaryLoop((x, y) => x * y),
  {
    single: binaryLoop((x, y) => Math.fround(x * y)),
    small: binaryLoop((x, y) => Math.imul(x, y)),
    long: binaryLoop((x, y) => x * y),
    complex: complexLoop((o, i, a, b, c, d) => storeComplex(o, i, a * c - b * d, a * d + b * c)),
    identity: 1,
  },
);

export const DIVIDE = new Operation(
  "divide",
  (dtype) => (dtype.level < 3 ? FLOAT64 : dtype),
  binaryLoop((x, y) => x / y),
  { single: binaryLoop((x, y) => Math.fround(x / y)), complex: complexLoop(storeQuotient) },
);

/**
 * @param {number} x
 * @param {number} y
 */
function flooredRemainder(x, y) {
  // The % operator on doubles is slow, and most of what is wrapped is in range already.
  if (x > 0 && x < y) return x;
  const rest = x % y;
  if (rest === 0) return y < 0 ? -0 : 0;
  return rest < 0 !== y < 0 ? rest + y : rest;
}

/**
 * @param {number} x
 * @param {number} y
 */
function flooredQuotient(x, y) {
  if (y === 0) return x / y;
  const rest = x % y;
  const quotient = (x - rest) / y - (rest && rest < 0 !== y < 0 ? 1 : 0);
  if (quotient === 0) return 0 * (x / y);
  const whole = Math.floor(quotient);
  return quotient - whole > 0.5 ? whole + 1 : whole;
}

/**
 * @param {bigint} x
 * @param {bigint} y
 */
function longRemainder(x, y) {
  const rest = x % y;
  return rest && rest < 0n !== y < 0n ? rest + y : rest;
}

export const REMAINDER = new Operation("remainder", atLeastInt, binaryLoop(flooredRemainder), {
  integer: binaryLoop((x, y) => (y ? x - Math.floor(x / y) * y : 0)),
  long: binaryLoop((x, y) => y && longRemainder(x, y)),
});

export const FLOOR_DIVIDE = new Operation("floor_divide", atLeastInt, binaryLoop(flooredQuotient), {
  integer: binaryLoop((x, y) => (y ? Math.floor(x / y) : 0)),
  long: binaryLoop((x, y) => y && (x - longRemainder(x, y)) / y),
});

export const FMOD = new Operation(
  "fmod",
  atLeastInt,
  binaryLoop((x, y) => x % y),
  {
    integer: binaryLoop((x, y) => y && x % y),
    long: binaryLoop((x, y) => y && x % y),
  },
);

/**
 * @param {number} x
 * @param {number} y
 */
function floatPower(x, y) {
  if (y === 2) return x * x;
  if (y === 0.5) return Math.sqrt(x);
  if (y === -1) return 1 / x;
  return x === 1 || (x === -1 && Math.abs(y) === Infinity) ? 1 : x ** y;
}

/**
 * In numbers or in bigints, whichever `one` is.
 * @param {any} base
 * @param {any} exponent
 * @param {any} one
 * @param {(x: any, y: any) => any} times
 */
function powerBySquaring(base, exponent, one, times) {
  if (exponent < 0) throw valueError("Integers to negative integer powers are not allowed.");
  const two = one + one;
  let result = one;
  for (; exponent; exponent = (exponent - (exponent % two)) / two, base = times(base, base)) {
    if (exponent % two) result = times(result, base);
  }
  return result;
}

/** @type {(x: bigint, y: bigint) => bigint} */
const longProduct = (x, y) => BigInt.asIntN(64, x * y);

export const POWER = new Operation("power", atLeastInt, binaryLoop(floatPower), {
  integer: binaryLoop((x, y) => (y === 2 ? x * x : powerBySquaring(x, y, 1, (p, q) => p * q))),
  small: binaryLoop((x, y) => powerBySquaring(x, y, 1, Math.imul)),
  long: binaryLoop((x, y) => powerBySquaring(x, y, 1n, longProduct)),
  complex: complexLoop(storePower),
});

export const NEGATIVE = new Operation(
  "negative",
  noBool,
  unaryLoop((x) => -x),
  {
    long: unaryLoop((x) => -x),
    complex: complexLoop((o, i, a, b) => storeComplex(o, i, -a, -b)),
  },
);

export const POSITIVE = new Operation("positive", noBool, copyLoop, {
  long: unaryLoop((x) => x),
  complex: complexLoop(storeComplex),
  isExact: true,
});

export const CONJUGATE = new Operation("conjugate", atLeastInt, copyLoop, {
  long: unaryLoop((x) => x),
  complex: complexLoop((o, i, a, b) => storeComplex(o, i, a, -b)),
  isExact: true,
});

export const ABSOLUTE = new Operation(
  "absolute",
  keepType,
  unaryLoop((x) => Math.abs(x)),
  {
    long: unaryLoop((x) => (x < 0n ? -x : x)),
    complex: complexLoop((o, i, a, b) => {
      o[i] = hypotenuse(a, b);
    }),
    gives: "real",
  },
);

export const SIGN = new Operation(
  "sign",
  noBool,
  unaryLoop((x) => Math.sign(x) + 0),
  {
    long: unaryLoop((x) => (x < 0n ? -1n : x && 1n)),
    complex: complexLoop((o, i, a, b) => {
      const size = hypotenuse(a, b) || 1;
      storeComplex(o, i, a / size, b / size);
    }),
  },
);

export const RECIPROCAL = new Operation(
  "reciprocal",
  atLeastInt,
  unaryLoop((x) => 1 / x),
  {
    integer: unaryLoop((x) => (Math.abs(x) === 1 ? x : 0)),
    complex: complexLoop((o, i, a, b) => storeQuotient(o, i, 1, 0, a, b)),
  },
);

export const SQUARE = new Operation(
  "square",
  atLeastInt,
  unaryLoop((x) => x * x),
  {
    small: unaryLoop((x) => Math.imul(x, x)),
    long: unaryLoop((x) => x * x),
    complex: complexLoop((o, i, a, b) => storeComplex(o, i, a * a - b * b, a * b + b * a)),
  },
);

// Of two zeros NumPy gives the second. Unlike a test of order, this branch is easy to predict.
export const MAXIMUM = new Operation(
  "maximum",
  keepType,
  binaryLoop((x, y) => (x === y ? y : Math.max(x, y))),
  {
    long: binaryLoop((x, y) => (x - y > 0n ? x : y)),
    isExact: true,
  },
);

export const MINIMUM = new Operation(
  "minimum",
  keepType,
  binaryLoop((x, y) => (x === y ? y : Math.min(x, y))),
  {
    long: binaryLoop((x, y) => (x - y < 0n ? x : y)),
    isExact: true,
  },
);

export const FMAX = new Operation(
  "fmax",
  keepType,
  binaryLoop((x, y) => (x >= y || Number.isNaN(y) ? x : y)),
  {
    long: MAXIMUM.long,
    isExact: true,
  },
);

export const FMIN = new Operation(
  "fmin",
  keepType,
  binaryLoop((x, y) => (x <= y || Number.isNaN(y) ? x : y)),
  {
    long: MINIMUM.long,
    isExact: true,
  },
);

/** @type {Rule} */
const integersOnly = (dtype) => (dtype.isInteger ? dtype : null);

/** @type {(x: number, y: number) => number} */
const commonDivisor = (x, y) => (y ? commonDivisor(y, x % y) : Math.abs(x));

export const GCD = new Operation("gcd", integersOnly, binaryLoop(commonDivisor), { identity: 0 });

export const LCM = new Operation(
  "lcm",
  integersOnly,
  binaryLoop((x, y) => x && Math.abs((x / commonDivisor(x, y)) * y)),
);

/**
 * `np.clip`
 * @param {Value} value
 * @param {Value} low
 * @param {Value} high
 */
export function clipArray(value, low, high) {
  const isSingle = !(hasAxes(value) || hasAxes(low) || hasAxes(high));
  const a = isSingle ? value : toNDArray(value);
  const { dtype } = a instanceof Numeric ? /** @type {NDArray} */ (a) : { dtype: FLOAT64 };
  // A Python integer that the type cannot hold is no bound at all.
  const hasLow = low !== null && !(dtype.isInteger && isInt(low) && low < dtype.min);
  const hasHigh = high !== null && !(dtype.isInteger && isInt(high) && high >= dtype.limit);
  const raised = hasLow ? callOperation(MAXIMUM, low, a) : a;
  if (!hasHigh) return hasLow ? raised : callOperation(MAXIMUM, a, a);
  const isOwn = hasLow && raised instanceof NDArray && raised.dtype === FLOAT64 && scalarType(high);
  return isOwn
    ? applyOperation(MINIMUM, high, raised, raised)
    : callOperation(MINIMUM, high, raised);
}
