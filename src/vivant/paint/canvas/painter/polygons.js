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
    const given = [];
    while (given.length < POINTS_OF_VERB[verb]) given.push([xy[i++], xy[i++]]);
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
  const p = ring[ring.length - 1];
  const s = given[given.length - 1];
  for (let k = 1; k < CURVE_PIECES && given.length > 1; k++) {
    const t = k / CURVE_PIECES;
    const u = 1 - t;
    const isCubic = given.length > 2;
    const a = isCubic ? u * u * u : u * u;
    const b = isCubic ? 3 * t * u * u : 2 * t * u;
    const c = isCubic ? 3 * t * t * u : 0;
    const d = 1 - a - b - c;
    ring.push([
      a * p[0] + b * given[0][0] + c * given[1][0] + d * s[0],
      a * p[1] + b * given[0][1] + c * given[1][1] + d * s[1],
    ]);
  }
  ring.push(s);
}

/**
 * Douglas and Peucker's method: keep the point furthest from the chord, if it is far enough.
 * @param {Path2D} path @param {number[][]} ring @param {number} first @param {number} last
 * @param {number} tolerance
 */
function traceCorners(path, ring, first, last, tolerance) {
  // This runs for a page's first frame, when unpacking an array is still slow.
  const from = ring[first];
  const to = ring[last];
  const dx = to[0] - from[0];
  const dy = to[1] - from[1];
  const span = dx * dx + dy * dy || 1;
  let furthest = 0;
  let most = tolerance ** 2;
  for (let k = first + 1; k < last; k++) {
    const x = ring[k][0] - from[0];
    const y = ring[k][1] - from[1];
    const along = Math.min(Math.max((x * dx + y * dy) / span, 0), 1);
    const away = (x - along * dx) ** 2 + (y - along * dy) ** 2;
    if (away > most) {
      furthest = k;
      most = away;
    }
  }
  if (!furthest) return path.lineTo(to[0], to[1]);
  traceCorners(path, ring, first, furthest, tolerance);
  return traceCorners(path, ring, furthest, last, tolerance);
}
