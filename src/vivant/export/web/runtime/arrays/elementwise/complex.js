/** Functions of complex numbers. Each stores its result at `o[i]` and `o[i + 1]`. */

import { hypotenuse } from "../../types/complex.js";

/**
 * @param {number[]} o
 * @param {number} i
 * @param {number} re
 * @param {number} im
 */
export function storeComplex(o, i, re, im) {
  o[i] = re;
  o[i + 1] = im;
}

/**
 * Smith's method, which divides by the larger part first so that nothing overflows.
 * @type {(o: number[], i: number, a: number, b: number, c: number, d: number) => void}
 */
export function storeQuotient(o, i, a, b, c, d) {
  if (c === 0 && d === 0) return storeComplex(o, i, a / 0, b / 0);
  if (Math.abs(c) >= Math.abs(d)) {
    const ratio = d / c;
    const scale = 1 / (c + d * ratio);
    return storeComplex(o, i, (a + b * ratio) * scale, (b - a * ratio) * scale);
  }
  const ratio = c / d;
  const scale = 1 / (d + c * ratio);
  storeComplex(o, i, (a * ratio + b) * scale, (b * ratio - a) * scale);
}

/** @type {(o: number[], i: number, a: number, b: number) => void} */
export function storeExponential(o, i, a, b) {
  const size = a ? Math.exp(a) : Number.isNaN(a) ? a : 1;
  storeComplex(o, i, size * Math.cos(b), b === 0 ? b : size * Math.sin(b));
}

/** @type {(o: number[], i: number, a: number, b: number) => void} */
export function storeRoot(o, i, a, b) {
  const larger = Math.sqrt((Math.abs(a) + hypotenuse(a, b)) / 2);
  const smaller = larger && Math.abs(b) / (2 * larger);
  const sign = b < 0 || Object.is(b, -0) ? -1 : 1;
  if (a >= 0) storeComplex(o, i, larger, sign * smaller);
  else storeComplex(o, i, smaller, sign * larger);
}

/** Whole exponents below this are multiplied out, as NumPy does. */
const MOST_MULTIPLIED = 100;

/** @type {(o: number[], i: number, a: number, b: number, c: number, d: number) => void} */
export function storePower(o, i, a, b, c, d) {
  if (d === 0 && c === 2) return storeComplex(o, i, a * a - b * b, a * b + b * a);
  if (a === 0 && b === 0 && (c || d)) return storeComplex(o, i, c > 0 ? 0 : NaN, c > 0 ? 0 : NaN);
  if (d !== 0 || !Number.isInteger(c) || Math.abs(c) >= MOST_MULTIPLIED) {
    const logSize = Math.log(hypotenuse(a, b));
    const angle = Math.atan2(b, a);
    return storeExponential(o, i, c * logSize - d * angle, c * angle + d * logSize);
  }
  let re = 1;
  let im = 0;
  for (let rest = Math.abs(c); rest; rest >>= 1) {
    if (rest & 1) [re, im] = [re * a - im * b, re * b + im * a];
    [a, b] = [a * a - b * b, a * b + b * a];
  }
  if (c < 0) storeQuotient(o, i, 1, 0, re, im);
  else storeComplex(o, i, re, im);
}

/** The parts of the square roots of a + bi and of c + di. @type {(a: number, b: number, c: number, d: number) => number[]} */
function twoRoots(a, b, c, d) {
  const parts = [0, 0, 0, 0];
  storeRoot(parts, 0, a, b);
  storeRoot(parts, 2, c, d);
  return parts;
}

/** These three are by Kahan's formulas, which get the branch cuts right. */
/** @type {(o: number[], i: number, a: number, b: number) => void} */
export function storeArcsine(o, i, a, b) {
  const [p, q, r, s] = twoRoots(1 - a, -b, 1 + a, b);
  storeComplex(o, i, Math.atan2(a, p * r - q * s), Math.asinh(p * s - q * r));
}

/** @type {(o: number[], i: number, a: number, b: number) => void} */
export function storeArccosine(o, i, a, b) {
  const [p, q, r, s] = twoRoots(1 - a, -b, 1 + a, b);
  storeComplex(o, i, 2 * Math.atan2(p, r), Math.asinh(r * q - s * p));
}

/** @type {(o: number[], i: number, a: number, b: number) => void} */
export function storeArccosh(o, i, a, b) {
  const [p, q, r, s] = twoRoots(a - 1, b, a + 1, b);
  storeComplex(o, i, Math.asinh(p * r + q * s), 2 * Math.atan2(q, r));
}

/** @type {(o: number[], i: number, a: number, b: number) => void} */
export function storeArctanh(o, i, a, b) {
  const size = Math.log(hypotenuse(1 + a, b) / hypotenuse(1 - a, b));
  storeComplex(o, i, size / 2, Math.atan2(2 * b, (1 - a) * (1 + a) - b * b) / 2);
}

/** @type {(o: number[], i: number, a: number, b: number, base: number) => void} */
export function storeLogarithm(o, i, a, b, base) {
  const unit = Math.log(base);
  storeComplex(o, i, Math.log(hypotenuse(a, b)) / unit, Math.atan2(b, a) / unit);
}

/** An odd function with both its parts exchanged: asinh from asin, and atan from atanh. */
/** @type {(store: typeof storeArcsine) => typeof storeArcsine} */
export function exchanged(store) {
  return (o, i, a, b) => {
    store(o, i, b, a);
    storeComplex(o, i, o[i + 1], o[i]);
  };
}
