/** The ufuncs that compute in floating point. */

import { roundHalfEven } from "../../core/numbers.js";
import { hypotenuse } from "../../types/complex.js";
import { atLeastFloat, keepType, Operation } from "./apply.js";
import {
  exchanged,
  storeArccosh,
  storeArccosine,
  storeArcsine,
  storeArctanh,
  storeComplex,
  storeExponential,
  storeLogarithm,
  storeQuotient,
  storeRoot,
} from "./complex.js";
import { binaryLoop, complexLoop, unaryLoop } from "./loops.js";

/** @typedef {import("./loops.js").Loop} Loop */

/**
 * @param {string} name
 * @param {Loop} real
 * @param {Loop} [complex]
 */
function floatFunction(name, real, complex) {
  return new Operation(name, atLeastFloat, real, { complex });
}

/**
 * @param {string} name
 * @param {Loop} real
 */
function roundingFunction(name, real) {
  return new Operation(name, keepType, real, { long: unaryLoop((x) => x), isExact: true });
}

export const FLOOR = roundingFunction("floor", unaryLoop(Math.floor));
export const CEIL = roundingFunction("ceil", unaryLoop(Math.ceil));
export const TRUNC = roundingFunction("trunc", unaryLoop(Math.trunc));

/**
 * The product keeps the sign of a result of zero.
 * @param {number} x
 */
const nearestEven = (x) => roundHalfEven(x) || 0 * x;

export const RINT = floatFunction(
  "rint",
  unaryLoop(nearestEven),
  complexLoop((o, i, a, b) => storeComplex(o, i, nearestEven(a), nearestEven(b))),
);

export const SQRT = new Operation("sqrt", atLeastFloat, unaryLoop(Math.sqrt), {
  single: unaryLoop((x) => Math.fround(Math.sqrt(x))),
  complex: complexLoop(storeRoot),
});

export const EXP = floatFunction("exp", unaryLoop(Math.exp), complexLoop(storeExponential));

export const LOG = floatFunction(
  "log",
  unaryLoop(Math.log),
  complexLoop((o, i, a, b) => storeComplex(o, i, Math.log(hypotenuse(a, b)), Math.atan2(b, a))),
);

export const SIN = floatFunction(
  "sin",
  unaryLoop(Math.sin),
  complexLoop((o, i, a, b) =>
    storeComplex(o, i, Math.sin(a) * Math.cosh(b), Math.cos(a) * Math.sinh(b)),
  ),
);

export const COS = floatFunction(
  "cos",
  unaryLoop(Math.cos),
  complexLoop((o, i, a, b) =>
    storeComplex(o, i, Math.cos(a) * Math.cosh(b), -Math.sin(a) * Math.sinh(b)),
  ),
);

export const SINH = floatFunction(
  "sinh",
  unaryLoop(Math.sinh),
  complexLoop((o, i, a, b) =>
    storeComplex(o, i, Math.sinh(a) * Math.cos(b), Math.cosh(a) * Math.sin(b)),
  ),
);

export const COSH = floatFunction(
  "cosh",
  unaryLoop(Math.cosh),
  complexLoop((o, i, a, b) =>
    storeComplex(o, i, Math.cosh(a) * Math.cos(b), Math.sinh(a) * Math.sin(b)),
  ),
);

export const TAN = floatFunction(
  "tan",
  unaryLoop(Math.tan),
  complexLoop((o, i, a, b) =>
    storeQuotient(o, i, Math.tan(a), Math.tanh(b), 1, -Math.tan(a) * Math.tanh(b)),
  ),
);

export const TANH = floatFunction(
  "tanh",
  unaryLoop(Math.tanh),
  complexLoop((o, i, a, b) =>
    storeQuotient(o, i, Math.tanh(a), Math.tan(b), 1, Math.tanh(a) * Math.tan(b)),
  ),
);

export const ARCSIN = floatFunction("arcsin", unaryLoop(Math.asin), complexLoop(storeArcsine));
export const ARCCOS = floatFunction("arccos", unaryLoop(Math.acos), complexLoop(storeArccosine));
export const ARCTAN = floatFunction(
  "arctan",
  unaryLoop(Math.atan),
  complexLoop(exchanged(storeArctanh)),
);
export const ARCSINH = floatFunction(
  "arcsinh",
  unaryLoop(Math.asinh),
  complexLoop(exchanged(storeArcsine)),
);
export const ARCCOSH = floatFunction("arccosh", unaryLoop(Math.acosh), complexLoop(storeArccosh));
export const ARCTANH = floatFunction("arctanh", unaryLoop(Math.atanh), complexLoop(storeArctanh));
export const EXP2 = floatFunction(
  "exp2",
  unaryLoop((x) => 2 ** x),
);
export const EXPM1 = floatFunction("expm1", unaryLoop(Math.expm1));
export const LOG2 = floatFunction(
  "log2",
  unaryLoop(Math.log2),
  complexLoop((o, i, a, b) => storeLogarithm(o, i, a, b, 2)),
);
export const LOG10 = floatFunction(
  "log10",
  unaryLoop(Math.log10),
  complexLoop((o, i, a, b) => storeLogarithm(o, i, a, b, 10)),
);
export const LOG1P = floatFunction("log1p", unaryLoop(Math.log1p));
export const CBRT = floatFunction("cbrt", unaryLoop(Math.cbrt));
export const FABS = floatFunction("fabs", unaryLoop(Math.abs));
export const DEGREES = floatFunction(
  "degrees",
  unaryLoop((x) => x * (180 / Math.PI)),
);
export const RADIANS = floatFunction(
  "radians",
  unaryLoop((x) => x * (Math.PI / 180)),
);
export const ARCTAN2 = floatFunction("arctan2", binaryLoop(Math.atan2));
export const HYPOT = new Operation("hypot", atLeastFloat, binaryLoop(hypotenuse), { identity: 0 });

export const COPYSIGN = floatFunction(
  "copysign",
  binaryLoop((x, y) => (y < 0 || Object.is(y, -0) ? -Math.abs(x) : Math.abs(x))),
);

export const HEAVISIDE = floatFunction(
  "heaviside",
  binaryLoop((x, y) => (x === 0 ? y : Math.max(Math.sign(x), 0))),
);

export const LOGADDEXP = floatFunction(
  "logaddexp",
  binaryLoop((x, y) =>
    x === y ? x + Math.LN2 : Math.max(x, y) + Math.log1p(Math.exp(-Math.abs(x - y))),
  ),
);
