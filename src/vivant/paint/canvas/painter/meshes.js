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

/** @param {Target} target @param {Mesh} mesh @param {Matrix} m @param {Pixels[]} mipmaps */
export function drawMesh(target, { vertices, uv, triangles, repeat }, m, mipmaps) {
  const area = roundedOut(overlap(mapBounds(m, boundsOfPoints(vertices)), target.bounds));
  if (!hasArea(area)) return;
  const [left, top, width, height] = asRect(area);
  const out = new ImageData(width, height);
  const words = new Int32Array(out.data.buffer);
  /** In the pixels of `out`, whose centres are whole, and of the source. @param {number} i @param {Pixels} pixels */
  const corner = (i, pixels) => ({
    x: m[0] * vertices[2 * i] + m[2] * vertices[2 * i + 1] + m[4] - left - 0.5,
    y: m[1] * vertices[2 * i] + m[3] * vertices[2 * i + 1] + m[5] - top - 0.5,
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
    for (let y = Math.max(Math.ceil(p.y), 0); y < Math.min(r.y, height); y++) {
      const long = crossing(p, r, y);
      const short = y < q.y ? crossing(p, q, y) : crossing(q, r, y);
      const stop = Math.min(Math.max(long, short), width);
      const x = Math.max(Math.ceil(Math.min(long, short)), 0);
      const u = p.u + ux * (x - p.x) + uy * (y - p.y);
      const v = p.v + vx * (x - p.x) + vy * (y - p.y);
      blendRun(words, y * width + x, Math.ceil(stop) - x, texture, u, v, ux, vx);
    }
  }
  straighten(words, out.data);
  const layer = borrowTarget(width, height);
  layer.ctx.putImageData(out, 0, 0);
  target.ctx.resetTransform();
  drawTarget(target.ctx, layer, left, top);
  giveBack(layer);
}

/** @param {{x: number, y: number}} p @param {{x: number, y: number}} q @param {number} y */
function crossing(p, q, y) {
  return p.x + ((q.x - p.x) * (y - p.y)) / (q.y - p.y);
}

/**
 * Lays bilinear samples over a run of premultiplied pixels.
 * @param {Int32Array} out @param {number} first @param {number} count
 * @param {{texels: Int32Array, width: number, height: number, repeat: boolean}} texture
 * @param {number} u @param {number} v @param {number} du for each pixel @param {number} dv
 */
function blendRun(out, first, count, { texels, width, height, repeat }, u, v, du, dv) {
  for (let at = first; at < first + count; at++, u += du, v += dv) {
    const sample = bilinear(texels, width, height, repeat, u, v);
    const alpha = sample >>> 24;
    if (alpha === 255) out[at] = sample;
    else if (alpha) out[at] = sample + mixWords(out[at], 0, alpha + (alpha >> 7));
  }
}

/** @param {Int32Array} words premultiplied @param {Uint8ClampedArray} bytes the same memory */
function straighten(words, bytes) {
  for (let i = 0; i < words.length; i++) {
    const alpha = words[i] >>> 24;
    if (alpha && alpha < 255) for (let k = 4 * i; k < 4 * i + 3; k++) bytes[k] *= 255 / alpha;
  }
}
