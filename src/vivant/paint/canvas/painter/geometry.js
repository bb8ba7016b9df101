/** Matrices and bounds. */
/** @import { Bounds, Matrix } from "../nodes.d.ts" */

/** @type {Bounds} */
export const NOWHERE = [Infinity, Infinity, -Infinity, -Infinity];

/** The largest factor on any length. @param {Matrix} m */
export function stretch([a, b, c, d]) {
  return (Math.hypot(a + d, b - c) + Math.hypot(a - d, b + c)) / 2;
}

/** @param {ArrayLike<number>} xy x and y in turn @returns {Bounds} */
export function boundsOfPoints(xy) {
  let [left, top, right, bottom] = NOWHERE;
  for (let i = 0; i < xy.length; i += 2) {
    const x = xy[i];
    const y = xy[i + 1];
    if (x < left) left = x;
    if (x > right) right = x;
    if (y < top) top = y;
    if (y > bottom) bottom = y;
  }
  return [left, top, right, bottom];
}

/** @param {Matrix} m @param {Bounds} bounds @returns {Bounds} */
export function mapBounds([a, b, c, d, e, f], [left, top, right, bottom]) {
  if (left > right || top > bottom) return NOWHERE;
  return [
    Math.min(a * left, a * right) + Math.min(c * top, c * bottom) + e,
    Math.min(b * left, b * right) + Math.min(d * top, d * bottom) + f,
    Math.max(a * left, a * right) + Math.max(c * top, c * bottom) + e,
    Math.max(b * left, b * right) + Math.max(d * top, d * bottom) + f,
  ];
}

/** @param {Bounds} p @param {Bounds} q @returns {Bounds} */
export function unite(p, q) {
  return [Math.min(p[0], q[0]), Math.min(p[1], q[1]), Math.max(p[2], q[2]), Math.max(p[3], q[3])];
}

/** @param {Bounds} p @param {Bounds} q @returns {Bounds} */
export function overlap(p, q) {
  return [Math.max(p[0], q[0]), Math.max(p[1], q[1]), Math.min(p[2], q[2]), Math.min(p[3], q[3])];
}

/** @param {Bounds} bounds @param {number} margin @returns {Bounds} */
export function pad([left, top, right, bottom], margin) {
  return [left - margin, top - margin, right + margin, bottom + margin];
}

/** The whole pixels that hold the bounds. @param {Bounds} bounds @returns {Bounds} */
export function roundedOut([left, top, right, bottom]) {
  return [Math.floor(left), Math.floor(top), Math.ceil(right), Math.ceil(bottom)];
}

/** @param {Bounds} bounds */
export function hasArea([left, top, right, bottom]) {
  return right > left && bottom > top;
}

/** x, y, width and height. @param {Bounds} bounds @returns {[number, number, number, number]} */
export function asRect([left, top, right, bottom]) {
  return [left, top, right - left, bottom - top];
}
