/** The pixels of an image or a drawing, at the size that they are needed. */
/** @import { Image, Matrix, Source } from "../nodes.d.ts" */
/** @import { Context, Target } from "./targets.js" */
import { asRect, hasArea, mapBounds, overlap, roundedOut } from "./geometry.js";
import { borrowTarget, drawTarget, giveBack, newContext, shear } from "./targets.js";

/** @typedef {ImageBitmap | OffscreenCanvas} Pixels */

// A mesh in perspective needs many at once, most of them small.
const MOST_COPIES = 24;
// A smaller image is sampled again sooner than it is looked up and copied.
const FEWEST_PIXELS_KEPT = 256 * 256;
const MOST_RESAMPLED = 8;
// A scale such as 2.0000001 comes from rounding, and does not need the next size up.
const SCALE_SLACK = 1e-3;
// An edge this near a pixel's may be snapped to it, and so may one with no more alpha than this.
const SNAP = 1 / 64;
const FAINT_EDGE = 32;
// A pixel's word is worked on as two halves, each with two channels 16 bits apart.
const LANES = 0xff00ff;
const HALF_LEVELS = 0x800080;

/** @type {WeakMap<Pixels, Int32Array>} */
const knownTexels = new WeakMap();
/** @type {WeakMap<Pixels, boolean>} */
const knownEdges = new WeakMap();

/** Oldest first. @type {{source: Source, place: string, copy?: Target}[]} */
const resampled = [];

/**
 * A large image that stays in its place is resampled once, and then copied.
 * @param {Target} target in the image's units @param {Image} image @param {Matrix} m
 */
export function drawImage({ ctx, bounds }, image, m) {
  const box = roundedOut(overlap(mapBounds(m, image.bounds), bounds));
  const [left, top, width, height] = asRect(box);
  if (!hasArea(box) || width * height < FEWEST_PIXELS_KEPT) return resample(ctx, image, m);
  const { source } = image;
  const place = `${[m, box, image.bounds, image.smooth]}`;
  const index = resampled.findIndex((each) => each.source === source && each.place === place);
  const entry = index < 0 ? { source, place } : resampled.splice(index, 1)[0];
  resampled.push(entry);
  const oldest = resampled.length > MOST_RESAMPLED ? resampled.shift()?.copy : null;
  if (oldest) giveBack(oldest);
  if (index < 0) return resample(ctx, image, m);
  if (!entry.copy) {
    entry.copy = borrowTarget(width, height);
    entry.copy.ctx.setTransform(m[0], m[1], m[2], m[3], m[4] - left, m[5] - top);
    resample(entry.copy.ctx, image, m);
  }
  ctx.resetTransform();
  return drawTarget(ctx, entry.copy, left, top);
}

/** @param {Context} ctx in the image's units @param {Image} image @param {Matrix} m */
function resample(ctx, { bounds, source, smooth }, m) {
  const [x, y, w, h] = asRect(bounds);
  const across = (Math.hypot(m[0], m[1]) * w) / source.width;
  const down = (Math.hypot(m[2], m[3]) * h) / source.height;
  // Square pixels show only where they are enlarged.
  const isSquare = !smooth && (across > 1 || down > 1);
  if (isSquare) ctx.imageSmoothingEnabled = false;
  const pixels = pixelsFor(source, across, down);
  if (source.draw) source.draw(ctx, pixels, [x, y, w, h]);
  else {
    const sides = mapBounds(m, bounds);
    if (sides.some((side) => Math.abs(side - Math.round(side)) > SNAP)) shear(ctx);
    ctx.drawImage(pixels, x, y, w, h);
  }
  if (isSquare) ctx.imageSmoothingEnabled = true;
}

/** Whether it would show if its edges were snapped to whole pixels. @param {Pixels} pixels */
export function hasHardEdges(pixels) {
  let isHard = knownEdges.get(pixels);
  if (isHard === undefined) {
    const { width, height } = pixels;
    isHard = texelsOf(pixels).some(
      (texel, i) =>
        texel >>> 24 > FAINT_EDGE &&
        (i < width || i >= width * (height - 1) || (i + 1) % width < 2),
    );
    knownEdges.set(pixels, isHard);
  }
  return isHard;
}

/**
 * What to sample bilinearly for a source shown at this many pixels a unit. The sizes are those
 * of `paint/sources.py`, so that the painters agree.
 * @param {Source} source @param {number} across @param {number} down @returns {Pixels}
 */
export function pixelsFor(source, across, down) {
  const { copies } = source;
  const pixels = /** @type {Pixels} */ (source.pixels);
  const step = pixels instanceof ImageBitmap ? 0.5 : 1;
  const width = shrunk(pixels.width, source.width * across, step);
  const height = shrunk(pixels.height, source.height * down, step);
  if (pixels.width === width && pixels.height === height) return pixels;
  const key = `${width}x${height}`;
  const copy = copies.get(key) ?? averaged(pixels, width, height);
  copies.delete(key);
  copies.set(key, copy);
  if (copies.size > MOST_COPIES) copies.delete([...copies.keys()][0]);
  return copy;
}

/** @param {number} own @param {number} shown @param {number} step in octaves */
function shrunk(own, shown, step) {
  const steps = Math.floor(
    Math.log2(own / Math.min(Math.max(shown, 1) || own, own)) / step + SCALE_SLACK,
  );
  return Math.max(1, Math.round(own / 2 ** (steps * step)));
}

/**
 * By exact halves, which average, and then by what is left.
 * @param {Pixels} pixels @param {number} width @param {number} height @returns {OffscreenCanvas}
 */
function averaged(pixels, width, height) {
  const w = Math.max(width, Math.ceil(pixels.width / 2));
  const h = Math.max(height, Math.ceil(pixels.height / 2));
  const ctx = newContext(w, h);
  ctx.drawImage(pixels, 0, 0, w, h);
  return w === width && h === height ? ctx.canvas : averaged(ctx.canvas, width, height);
}

/** Premultiplied, a word each. @param {Pixels} pixels */
export function texelsOf(pixels) {
  let texels = knownTexels.get(pixels);
  if (!texels) {
    const ctx = newContext(pixels.width, pixels.height, true);
    ctx.drawImage(pixels, 0, 0);
    const { data } = ctx.getImageData(0, 0, pixels.width, pixels.height);
    texels = new Int32Array(data.buffer);
    for (let i = 0; i < texels.length; i++) {
      const alpha = texels[i] >>> 24;
      if (alpha && alpha < 255) for (let k = 4 * i; k < 4 * i + 3; k++) data[k] *= alpha / 255;
      else if (!alpha) texels[i] = 0;
    }
    knownTexels.set(pixels, texels);
  }
  return texels;
}

/**
 * A sample, as a word. Texels' centres are whole.
 * @param {Int32Array} texels @param {number} width @param {number} height
 * @param {boolean} repeat whether u wraps round @param {number} u @param {number} v
 */
export function bilinear(texels, width, height, repeat, u, v) {
  const x = Math.floor(u);
  const y = Math.floor(v);
  const left = repeat ? x - width * Math.floor(x / width) : clamped(x, width);
  const right = repeat ? (left + 1 < width ? left + 1 : 0) : clamped(x + 1, width);
  const above = width * clamped(y, height);
  const below = width * clamped(y + 1, height);
  const p = texels[above + left];
  const q = texels[above + right];
  const r = texels[below + left];
  const s = texels[below + right];
  if (p === q && p === r && p === s) return p;
  const across = (256 * (u - x) + 0.5) | 0;
  return mixWords(mixWords(p, q, across), mixWords(r, s, across), (256 * (v - y) + 0.5) | 0);
}

/** @param {number} index @param {number} count */
function clamped(index, count) {
  return index < 0 ? 0 : index < count ? index : count - 1;
}

/** All four channels at once. @param {number} p @param {number} q @param {number} share of 256 */
export function mixWords(p, q, share) {
  if (p === q) return p;
  const rest = 256 - share;
  const even = Math.imul(p & LANES, rest) + Math.imul(q & LANES, share) + HALF_LEVELS;
  const odd = Math.imul((p >> 8) & LANES, rest) + Math.imul((q >> 8) & LANES, share) + HALF_LEVELS;
  return ((even >> 8) & LANES) | (odd & ~LANES);
}
