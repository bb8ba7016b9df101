/** Meshes without WebGL. A canvas would show seams between triangles, or add up their overlaps. */
/** @import { Matrix, Mesh } from "../nodes.d.ts" */
/** @import { Target } from "./targets.js" */
/** @import { Pixels } from "./sources.js" */

import { asRect, boundsOfPoints, hasArea, mapBounds, overlap, roundedOut } from "./geometry.js";
import { bilinear, mixWords, pixelsFor, texelsOf } from "./sources.js";
import { borrowTarget, drawTarget, giveBack } from "./targets.js";

// As in `paint/mipmaps.py`.
const LEAST_SCALE = 2 / 3;
const MOST_OCTAVES = 8;
// A whole pixel's coverage, and the most that triangles have between them unless they overlap.
const FULL = 4096;
const MOST_COVERAGE = 1.01 * FULL;
// An upright side leans by this many pixels, so that it has a width to divide by.
const LEAN = 1e-4;

/** @typedef {{x: number, y: number}} Point */

// For each pixel: the mean of the samples that wait to be blended, and how much they cover.
let waiting = new Int32Array();
let covered = new Uint16Array();

/**
 * For each triangle, the copy of the source that suits its own scale.
 * @param {Mesh} mesh @param {Matrix} m @returns {Pixels[]}
 */
export function mipmapsFor({ source, vertices: xy, uv, triangles }, [a, b, c, d]) {
  const [across, down] = [0, 1].map(() => new Float32Array(triangles.length / 3));
  for (let t = 0; t < triangles.length; t += 3) {
    const [i, j, k] = [2 * triangles[t], 2 * triangles[t + 1], 2 * triangles[t + 2]];
    const [x1, y1] = [xy[j] - xy[i], xy[j + 1] - xy[i + 1]];
    const [x2, y2] = [xy[k] - xy[i], xy[k + 1] - xy[i + 1]];
    const [u1, v1] = [uv[j] - uv[i], uv[j + 1] - uv[i + 1]];
    const [u2, v2] = [uv[k] - uv[i], uv[k + 1] - uv[i + 1]];
    const [ux, uy] = [x1 * v2 - x2 * v1, y1 * v2 - y2 * v1];
    const [vx, vy] = [x2 * u1 - x1 * u2, y2 * u1 - y1 * u2];
    const area = Math.abs(u1 * v2 - u2 * v1);
    across[t / 3] = Math.hypot(a * ux + c * uy, b * ux + d * uy) / area / source.width;
    down[t / 3] = Math.hypot(a * vx + c * vy, b * vx + d * vy) / area / source.height;
  }
  const [usualAcross, usualDown] = [across, down].map((scales) => {
    const shown = scales.filter((scale) => scale > 0 && scale < Infinity).sort();
    return shown[shown.length >> 1] ?? 1;
  });
  /** @type {Map<number, Pixels>} */
  const copies = new Map();
  return Array.from(across, (scale, t) => {
    const [x, y] = [octaveOf(scale / usualAcross), octaveOf(down[t] / usualDown)];
    const key = 4 * MOST_OCTAVES * x + y;
    const copy = copies.get(key) ?? pixelsFor(source, usualAcross * 2 ** x, usualDown * 2 ** y);
    copies.set(key, copy);
    return copy;
  });
}

/** @param {number} scale */
function octaveOf(scale) {
  const octave = Math.floor(Math.log2(scale < 1 ? scale / LEAST_SCALE : scale)) || 0;
  return Math.min(Math.max(octave, -MOST_OCTAVES), MOST_OCTAVES);
}

/**
 * As in `kernels/shading/meshes.py`, coverage is exact, and the triangles that share a pixel are
 * added up and blended as one, unless they overlap.
 * @param {Target} target @param {Mesh} mesh @param {Matrix} m @param {Pixels[]} mipmaps
 */
export function drawMesh(target, { vertices, uv, triangles, repeat }, m, mipmaps) {
  const area = roundedOut(overlap(mapBounds(m, boundsOfPoints(vertices)), target.bounds));
  if (!hasArea(area)) return;
  const [left, top, width, height] = asRect(area);
  const out = new ImageData(width, height);
  const words = new Int32Array(out.data.buffer);
  const steps = new Float64Array(width + 1);
  const span = new Int32Array(2);
  // For each row, the columns that any triangle touches.
  const [lefts, rights] = [width, 0].map((x) => new Int32Array(height).fill(x));
  if (covered.length < words.length) {
    waiting = new Int32Array(words.length);
    covered = new Uint16Array(words.length);
  }
  /** In the pixels of `out`, and of the source, whose centres are whole. @param {number} i @param {Pixels} pixels */
  const corner = (i, pixels) => ({
    x: m[0] * vertices[2 * i] + m[2] * vertices[2 * i + 1] + m[4] - left,
    y: m[1] * vertices[2 * i] + m[3] * vertices[2 * i + 1] + m[5] - top,
    u: uv[2 * i] * pixels.width - 0.5,
    v: uv[2 * i + 1] * pixels.height - 0.5,
  });
  for (let t = 0; t < triangles.length; t += 3) {
    const pixels = mipmaps[t / 3];
    const texture = {
      texels: texelsOf(pixels),
      width: pixels.width,
      height: pixels.height,
      repeat,
    };
    const [p, q, r] = [0, 1, 2]
      .map((k) => corner(triangles[t + k], pixels))
      .sort((i, j) => i.y - j.y);
    const twice = (q.x - p.x) * (r.y - p.y) - (r.x - p.x) * (q.y - p.y);
    if (!twice) continue;
    const ux = ((q.u - p.u) * (r.y - p.y) - (r.u - p.u) * (q.y - p.y)) / twice;
    const vx = ((q.v - p.v) * (r.y - p.y) - (r.v - p.v) * (q.y - p.y)) / twice;
    const uy = ((r.u - p.u) * (q.x - p.x) - (q.u - p.u) * (r.x - p.x)) / twice;
    const vy = ((r.v - p.v) * (q.x - p.x) - (q.v - p.v) * (r.x - p.x)) / twice;
    const way = twice > 0 ? FULL : -FULL;
    for (let y = Math.max(Math.floor(p.y), 0); y < Math.min(r.y, height); y++) {
      span[0] = width;
      span[1] = 0;
      addSide(steps, span, p, r, y, way);
      addSide(steps, span, p, q, y, -way);
      addSide(steps, span, q, r, y, -way);
      const u = p.u + ux * (0.5 - p.x) + uy * (y + 0.5 - p.y);
      const v = p.v + vx * (0.5 - p.x) + vy * (y + 0.5 - p.y);
      addRow(words, y * width, steps, span, texture, u, v, ux, vx);
      lefts[y] = Math.min(lefts[y], span[0]);
      rights[y] = Math.max(rights[y], span[1]);
    }
  }
  for (let y = 0; y < height; y++)
    finish(words, out.data, y * width + lefts[y], y * width + rights[y]);
  const layer = borrowTarget(width, height);
  layer.ctx.putImageData(out, 0, 0);
  target.ctx.resetTransform();
  drawTarget(target.ctx, layer, left, top);
  giveBack(layer);
}

/**
 * Adds the area to the right of a side in row `y`, as its change from each pixel to the next.
 * @param {Float64Array} steps @param {Int32Array} span the first and the last of those in use
 * @param {Point} p the upper end @param {Point} q @param {number} y @param {number} way
 */
function addSide(steps, span, p, q, y, way) {
  const start = Math.max(p.y, y);
  const end = Math.min(q.y, y + 1);
  if (!(start < end)) return;
  const slope = (q.x - p.x) / (q.y - p.y);
  const low = p.x + slope * ((slope < 0 ? end : start) - p.y);
  const high = low + Math.max(Math.abs(slope) * (end - start), LEAN);
  const whole = way * (end - start);
  const stop = Math.min(high, steps.length - 1);
  let x = Math.min(Math.max(Math.floor(low), 0), steps.length - 1) | 0;
  let before = 0;
  if (x < span[0]) span[0] = x;
  for (; x < stop; x++) {
    const from = Math.max(x, low);
    const to = Math.min(x + 1, high);
    const area = (whole * (from - low + (to - from) * (x + 1 - (from + to) / 2))) / (high - low);
    steps[x] += area - before;
    before = area;
  }
  steps[x] += whole - before;
  if (x > span[1]) span[1] = x;
}

/**
 * Adds a triangle's bilinear samples in one row, and clears its steps.
 * @param {Int32Array} out premultiplied @param {number} row where that starts
 * @param {Float64Array} steps @param {Int32Array} span
 * @param {{texels: Int32Array, width: number, height: number, repeat: boolean}} texture
 * @param {number} u in the first column @param {number} v @param {number} du @param {number} dv
 */
function addRow(out, row, steps, span, { texels, width, height, repeat }, u, v, du, dv) {
  const stop = span[1];
  for (let x = span[0], sum = 0.5; x < stop; x++) {
    sum += steps[x];
    steps[x] = 0;
    const share = sum | 0;
    if (share <= 0) continue;
    const at = row + x;
    const sample = bilinear(texels, width, height, repeat, u + du * x, v + dv * x);
    if (share >= FULL && sample >>> 24 === 255) {
      out[at] = sample;
      covered[at] = 0;
      continue;
    }
    if (covered[at] + share > MOST_COVERAGE) flush(out, at);
    const total = covered[at] + share;
    waiting[at] =
      total > share ? mixWords(waiting[at], sample, ((256 * share) / total + 0.5) | 0) : sample;
    covered[at] = total;
  }
  steps[stop] = 0;
}

/** Blends what waits in a pixel. @param {Int32Array} out @param {number} at */
function flush(out, at) {
  const share = ((256 * covered[at] + FULL / 2) / FULL) | 0;
  const ink = share < 256 ? mixWords(0, waiting[at], share) : waiting[at];
  const alpha = ink >>> 24;
  out[at] = out[at] ? ink + mixWords(out[at], 0, alpha + (alpha >> 7)) : ink;
  covered[at] = 0;
}

/**
 * Blends what still waits in a run of pixels, and makes their alpha straight.
 * @param {Int32Array} words @param {Uint8ClampedArray} bytes the same memory
 * @param {number} first @param {number} stop
 */
function finish(words, bytes, first, stop) {
  for (let i = first; i < stop; i++) {
    if (!covered[i]) continue;
    flush(words, i);
    const alpha = words[i] >>> 24;
    if (alpha && alpha < 255) for (let k = 4 * i; k < 4 * i + 3; k++) bytes[k] *= 255 / alpha;
  }
}
