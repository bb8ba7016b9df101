/** Meshes without WebGL. A canvas would show seams between triangles, or add up their overlaps. */
/** @import { Matrix, Mesh } from "./nodes.d.ts" */
/** @import { Sheet } from "./sheets.js" */
/** @import { Pixels } from "./sources.js" */
import { borrowSheet, drawSheet, giveBack, newContext } from "./sheets.js";
import { asRect, boundsOfPoints, hasArea, mapBounds, overlap, wholePixels } from "./space.js";

/** @type {WeakMap<Pixels, Int32Array>} */
const texelsOf = new WeakMap();
// A pixel's word is worked on as two halves, each with two channels 16 bits apart.
const LANES = 0xff00ff;
const HALF_LEVELS = 0x800080;

/**
 * The pixels that a mesh shows for each unit of its source, across and down.
 * @param {Mesh} mesh @param {Matrix} m @returns {[number, number]}
 */
export function meshScale({ source, vertices: xy, uv, triangles }, [a, b, c, d]) {
  let [across, down, total] = [0, 0, 0];
  for (let t = 0; t < triangles.length; t += 3) {
    const [i, j, k] = [2 * triangles[t], 2 * triangles[t + 1], 2 * triangles[t + 2]];
    const [x1, y1] = [xy[j] - xy[i], xy[j + 1] - xy[i + 1]];
    const [x2, y2] = [xy[k] - xy[i], xy[k + 1] - xy[i + 1]];
    const [u1, v1] = [uv[j] - uv[i], uv[j + 1] - uv[i + 1]];
    const [u2, v2] = [uv[k] - uv[i], uv[k + 1] - uv[i + 1]];
    const [ux, uy] = [x1 * v2 - x2 * v1, y1 * v2 - y2 * v1];
    const [vx, vy] = [x2 * u1 - x1 * u2, y2 * u1 - y1 * u2];
    across += Math.hypot(a * ux + c * uy, b * ux + d * uy);
    down += Math.hypot(a * vx + c * vy, b * vx + d * vy);
    total += Math.abs(u1 * v2 - u2 * v1);
  }
  return total ? [across / total / source.width, down / total / source.height] : [1, 1];
}

/** @param {Sheet} sheet @param {Mesh} mesh @param {Matrix} m @param {Pixels} pixels */
export function drawMesh(sheet, { vertices, uv, triangles, repeat }, m, pixels) {
  const area = wholePixels(overlap(mapBounds(m, boundsOfPoints(vertices)), sheet.bounds));
  if (!hasArea(area)) return;
  const [left, top, width, height] = asRect(area);
  const out = new ImageData(width, height);
  const words = new Int32Array(out.data.buffer);
  const texels = texelsOf.get(pixels) ?? readTexels(pixels);
  const texture = { texels, width: pixels.width, height: pixels.height, repeat };
  /** In the pixels of `out`, whose centres are whole, and of the source. @param {number} i */
  const corner = (i) => ({
    x: m[0] * vertices[2 * i] + m[2] * vertices[2 * i + 1] + m[4] - left - 0.5,
    y: m[1] * vertices[2 * i] + m[3] * vertices[2 * i + 1] + m[5] - top - 0.5,
    u: uv[2 * i] * pixels.width - 0.5,
    v: uv[2 * i + 1] * pixels.height - 0.5,
  });
  for (let t = 0; t < triangles.length; t += 3) {
    const [p, q, r] = [0, 1, 2].map((k) => corner(triangles[t + k])).sort((i, j) => i.y - j.y);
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
  const layer = borrowSheet(width, height);
  layer.ctx.putImageData(out, 0, 0);
  sheet.ctx.resetTransform();
  drawSheet(sheet.ctx, layer, left, top);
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
    const x = Math.floor(u);
    const y = Math.floor(v);
    const left = repeat ? x - width * Math.floor(x / width) : within(x, width);
    const right = repeat ? (left + 1 < width ? left + 1 : 0) : within(x + 1, width);
    const above = width * within(y, height);
    const below = width * within(y + 1, height);
    const across = (256 * (u - x) + 0.5) | 0;
    const upper = mixWords(texels[above + left], texels[above + right], across);
    const lower = mixWords(texels[below + left], texels[below + right], across);
    const sample = mixWords(upper, lower, (256 * (v - y) + 0.5) | 0);
    const alpha = sample >>> 24;
    if (alpha) out[at] = sample + mixWords(out[at], 0, alpha + (alpha >> 7));
  }
}

/** @param {number} index @param {number} count */
function within(index, count) {
  return index < 0 ? 0 : index < count ? index : count - 1;
}

/** All four channels at once. @param {number} p @param {number} q @param {number} share of 256 */
function mixWords(p, q, share) {
  if (p === q) return p;
  const rest = 256 - share;
  const even = Math.imul(p & LANES, rest) + Math.imul(q & LANES, share) + HALF_LEVELS;
  const odd = Math.imul((p >> 8) & LANES, rest) + Math.imul((q >> 8) & LANES, share) + HALF_LEVELS;
  return ((even >> 8) & LANES) | (odd & ~LANES);
}

/** @param {Int32Array} words premultiplied @param {Uint8ClampedArray} bytes the same memory */
function straighten(words, bytes) {
  for (let i = 0; i < words.length; i++) {
    const alpha = words[i] >>> 24;
    if (alpha && alpha < 255) for (let k = 4 * i; k < 4 * i + 3; k++) bytes[k] *= 255 / alpha;
  }
}

/** Premultiplied, a word each. @param {Pixels} pixels */
function readTexels(pixels) {
  const ctx = newContext(pixels.width, pixels.height, true);
  ctx.drawImage(pixels, 0, 0);
  const { data } = ctx.getImageData(0, 0, pixels.width, pixels.height);
  for (let i = 0; i < data.length; i++) if (i % 4 < 3) data[i] *= data[i | 3] / 255;
  const texels = new Int32Array(data.buffer);
  texelsOf.set(pixels, texels);
  return texels;
}
