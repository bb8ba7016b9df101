/** The pixels of an image or a drawing, at the size that they are needed. */
/** @import { Matrix, Picture, Source } from "./nodes.d.ts" */
/** @import { Sheet } from "./sheets.js" */
import { newContext } from "./sheets.js";

/** @typedef {ImageBitmap | OffscreenCanvas} Pixels */
/** @typedef {(sheet: Sheet, picture: Picture, m: Matrix) => void} PaintWhole */

const LONGEST_DRAWING = 4096;
const MOST_COPIES = 6;
// A scale such as 2.0000001 comes from rounding, and does not need the next size up.
const SCALE_SLACK = 1e-3;

/**
 * What to sample bilinearly for a source shown at this many pixels a unit. The sizes are those
 * of `paint/sources.py`, so that the painters agree.
 * @param {Source} source @param {number} across @param {number} down @param {PaintWhole} paint
 * @returns {Pixels}
 */
export function pixelsFor(source, across, down, paint) {
  const { pixels, picture, copies } = source;
  const [width, height] = pixels
    ? [shrunk(pixels.width, source.width * across), shrunk(pixels.height, source.height * down)]
    : [drawn(source.width, across), drawn(source.height, down)];
  if (pixels?.width === width && pixels.height === height) return pixels;
  const key = `${width}x${height}`;
  let copy = copies.get(key);
  if (!copy) {
    copy = pixels ? averaged(pixels, width, height) : new OffscreenCanvas(width, height);
    const ctx = copy.getContext("2d");
    if (picture && ctx) {
      const sheet = { ctx, bounds: /** @type {Sheet["bounds"]} */ ([0, 0, width, height]) };
      paint(sheet, picture, [width / source.width, 0, 0, height / source.height, 0, 0]);
    }
  }
  copies.delete(key);
  copies.set(key, copy);
  for (const oldest of [...copies.keys()].slice(0, -MOST_COPIES)) copies.delete(oldest);
  return copy;
}

/** @param {number} units @param {number} scale */
function drawn(units, scale) {
  const pixels = units * 2 ** Math.ceil(Math.log2(scale) - SCALE_SLACK);
  return Math.max(1, Math.ceil(Math.min(pixels, LONGEST_DRAWING)));
}

/** In steps of half an octave. @param {number} own @param {number} shown */
function shrunk(own, shown) {
  const steps = Math.floor(2 * Math.log2(own / Math.min(Math.max(shown, 1), own)) + SCALE_SLACK);
  return Math.max(1, Math.round(own / 2 ** (steps / 2)));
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
