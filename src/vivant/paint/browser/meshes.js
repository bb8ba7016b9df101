/** Meshes without WebGL. A canvas would show seams between triangles, or add up their overlaps. */
/** @import { Matrix, Mesh } from "./nodes.d.ts" */
/** @import { Sheet } from "./sheets.js" */
/** @import { Pixels } from "./sources.js" */
import { borrowSheet, drawSheet, giveBack, newContext } from "./sheets.js";
import { asRect, boundsOfPoints, hasArea, mapBounds, overlap, wholePixels } from "./space.js";

/** @type {WeakMap<Pixels, Uint8ClampedArray>} */
const texelsOf = new WeakMap();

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
  const blend = blender(pixels, repeat, out.data);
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
      const [long, short] = [crossing(p, r, y), y < q.y ? crossing(p, q, y) : crossing(q, r, y)];
      const stop = Math.min(Math.max(long, short), width);
      for (let x = Math.max(Math.ceil(Math.min(long, short)), 0); x < stop; x++) {
        const [dx, dy] = [x - p.x, y - p.y];
        blend(4 * (y * width + x), p.u + ux * dx + uy * dy, p.v + vx * dx + vy * dy);
      }
    }
  }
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
 * Gives a function that samples the pixels bilinearly, and lays that over a pixel of `out`.
 * @param {Pixels} pixels @param {boolean} repeat @param {Uint8ClampedArray} out straight RGBA
 */
function blender(pixels, repeat, out) {
  const { width, height } = pixels;
  const texels = texelsOf.get(pixels) ?? readTexels(pixels);
  /** @param {number} x */
  const column = (x) =>
    4 * (repeat ? ((x % width) + width) % width : Math.min(Math.max(x, 0), width - 1));
  /** @param {number} y */
  const row = (y) => 4 * width * Math.min(Math.max(y, 0), height - 1);
  /** @param {number} at @param {number} u @param {number} v */
  return (at, u, v) => {
    const x = Math.floor(u);
    const y = Math.floor(v);
    const i = row(y) + column(x);
    const j = row(y) + column(x + 1);
    const k = row(y + 1) + column(x);
    const l = row(y + 1) + column(x + 1);
    const wi = (x + 1 - u) * (y + 1 - v) * texels[i + 3];
    const wj = (u - x) * (y + 1 - v) * texels[j + 3];
    const wk = (x + 1 - u) * (v - y) * texels[k + 3];
    const wl = (u - x) * (v - y) * texels[l + 3];
    const alpha = wi + wj + wk + wl;
    if (!alpha) return;
    const beneath = out[at + 3] * (1 - alpha / 255);
    for (let c = 0; c < 3; c++) {
      const sum = wi * texels[i + c] + wj * texels[j + c] + wk * texels[k + c] + wl * texels[l + c];
      out[at + c] = (sum + beneath * out[at + c]) / (alpha + beneath);
    }
    out[at + 3] = alpha + beneath;
  };
}

/** @param {Pixels} pixels */
function readTexels(pixels) {
  const ctx = newContext(pixels.width, pixels.height, true);
  ctx.drawImage(pixels, 0, 0);
  const { data } = ctx.getImageData(0, 0, pixels.width, pixels.height);
  texelsOf.set(pixels, data);
  return data;
}
