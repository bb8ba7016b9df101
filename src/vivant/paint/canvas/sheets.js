/** Canvases to paint on, and a bounded pool of spare ones. */
/** @import { Bounds } from "./nodes.d.ts" */

/** @typedef {CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D} Context */
/**
 * The part of a canvas that is in use, which starts at its top left.
 * @typedef {{ctx: Context, bounds: Bounds}} Sheet
 */

// Sides are rounded up to this, so that a layer that changes size finds its canvas again.
const SIDE_STEP = 64;
const MOST_SPARE_PIXELS = 32e6;
const MOST_SPARES = 32;

/** @type {Context[]} */
const spares = [];

/** @param {number} width @param {number} height @param {boolean} [willReadFrequently] */
export function newContext(width, height, willReadFrequently) {
  const ctx = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently });
  if (!ctx) throw new Error(`The browser has no room for a canvas of ${width} x ${height}.`);
  return ctx;
}

/** Makes all of a canvas clear, and leaves it in pixel units. @param {Context} ctx */
export function wipe(ctx) {
  ctx.resetTransform();
  ctx.clearRect(0, 0, ctx.canvas.width, ctx.canvas.height);
}

/** A clear sheet, to be given back. @param {number} width @param {number} height @returns {Sheet} */
export function borrowSheet(width, height) {
  const [w, h] = [width, height].map((side) => SIDE_STEP * Math.ceil(side / SIDE_STEP));
  const index = spares.findIndex(({ canvas }) => canvas.width === w && canvas.height === h);
  const ctx = index < 0 ? newContext(w, h) : spares.splice(index, 1)[0];
  wipe(ctx);
  return { ctx, bounds: [0, 0, width, height] };
}

/** @param {Sheet} sheet */
export function giveBack({ ctx }) {
  spares.push(ctx);
  const pixels = () => spares.reduce((sum, { canvas }) => sum + canvas.width * canvas.height, 0);
  while (spares.length > MOST_SPARES || pixels() > MOST_SPARE_PIXELS) spares.shift();
}

/** Draws a sheet with its top left at x, y. @param {Context} ctx @param {Sheet} sheet */
export function drawSheet(ctx, sheet, x = 0, y = 0) {
  const [, , width, height] = sheet.bounds;
  ctx.drawImage(sheet.ctx.canvas, 0, 0, width, height, x, y, width, height);
}
