/** Poses as polygons with no more corners than their size shows, which a canvas fills sooner. */
/** @import { Outline } from "../nodes.d.ts" */

// Pixels that a polygon may stray from the outline.
const TOLERANCE = 0.15;
// Levels are half an octave apart. A pose larger than this many pixels keeps its curves.
const LARGEST_POLYGON = 256;
// A simpler outline, such as a circle, is filled as quickly as it is.
const FEWEST_VERBS = 12;
// Simplifying can take time as the square of the points.
const MOST_VERBS = 2048;
const CURVE_PIECES = 8;
const POINTS_OF_VERB = [1, 1, 2, 3, 0];

/** @type {WeakMap<Outline, Path2D[]>} */
const polygons = new WeakMap();

/** @param {Outline} outline @param {number} scale pixels for each of its units */
export function pathAtScale(outline, scale) {
  const { bounds, verbs } = outline;
  const extent = Math.max(bounds[2] - bounds[0], bounds[3] - bounds[1]);
  if (
    !verbs ||
    verbs.length < FEWEST_VERBS ||
    verbs.length > MOST_VERBS ||
    extent * scale > LARGEST_POLYGON
  )
    return outline.path;
  const level = Math.max(Math.ceil(2 * Math.log2(extent * scale)), 0);
  let levels = polygons.get(outline);
  if (!levels) {
    levels = [];
    polygons.set(outline, levels);
  }
  levels[level] ??= polygon(outline, (TOLERANCE * extent) / 2 ** (level / 2));
  return levels[level];
}

/** @param {Outline} outline @param {number} tolerance */
function polygon(outline, tolerance) {
  const path = new Path2D();
  for (const ring of flattened(outline)) {
    path.moveTo(ring[0][0], ring[0][1]);
    traceCorners(path, ring, 0, ring.length - 1, tolerance);
  }
  return path;
}

/** @typedef {number[][] & {isClosed?: boolean}} Ring */

/** @param {Outline} outline */
export function flattened({ verbs = new Uint8Array(), points: xy = new Float64Array() }) {
  /** @type {Ring[]} */
  const rings = [];
  let i = 0;
  for (const verb of verbs) {
    const given = Array.from({ length: POINTS_OF_VERB[verb] }, () => [xy[i++], xy[i++]]);
    const ring = rings[rings.length - 1];
    if (verb === 0) rings.push(given);
    else if (verb === 4) {
      ring.push(ring[0]);
      ring.isClosed = true;
    } else if (ring.isClosed) {
      rings.push([ring[0]]);
      addCurve(rings[rings.length - 1], given);
    } else addCurve(ring, given);
  }
  return rings;
}

/** @param {Ring} ring @param {number[][]} given the control points after the first */
function addCurve(ring, given) {
  const controls = [ring[ring.length - 1], ...given];
  const pieces = given.length === 1 ? 1 : CURVE_PIECES;
  for (let k = 1; k <= pieces; k++) ring.push(onCurve(controls, k / pieces));
}

/** @param {number[][]} controls @param {number} t @returns {number[]} */
function onCurve(controls, t) {
  if (controls.length === 1) return controls[0];
  const between = controls.slice(1).map(([x, y], k) => {
    const [fromX, fromY] = controls[k];
    return [fromX + t * (x - fromX), fromY + t * (y - fromY)];
  });
  return onCurve(between, t);
}

/**
 * Douglas and Peucker's method: keep the point furthest from the chord, if it is far enough.
 * @param {Path2D} path @param {number[][]} ring @param {number} first @param {number} last
 * @param {number} tolerance
 */
function traceCorners(path, ring, first, last, tolerance) {
  const [[x0, y0], [x1, y1]] = [ring[first], ring[last]];
  const [dx, dy] = [x1 - x0, y1 - y0];
  let [furthest, most] = [0, tolerance];
  for (let k = first + 1; k < last; k++) {
    const [x, y] = [ring[k][0] - x0, ring[k][1] - y0];
    const along = Math.min(Math.max((x * dx + y * dy) / (dx * dx + dy * dy || 1), 0), 1);
    const away = Math.hypot(x - along * dx, y - along * dy);
    if (away > most) [furthest, most] = [k, away];
  }
  if (!furthest) return path.lineTo(x1, y1);
  traceCorners(path, ring, first, furthest, tolerance);
  return traceCorners(path, ring, furthest, last, tolerance);
}
