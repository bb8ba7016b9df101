/** Canvases to paint on, and a bounded pool of spare ones. */
/** @import { Bounds } from "../nodes.d.ts" */
import { asRect } from "./geometry.js";

/** @typedef {CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D} Context */
/**
 * @typedef {object} Target
 * @property {Context} ctx
 * @property {Bounds} bounds the part of the canvas that is in use, which starts at its top left
 * @property {boolean} [isKept] whether paint builds up on it from step to step
 * @property {number} [step] which of those is being painted
 * @property {Int16Array} [residuals] what rounding has left over there, for each channel
 * @property {number[]} [spacing] for a blur, its pixels' size in cells, where that is not 1
 */

// Sides are rounded up to this, so that a layer that changes size finds its canvas again.
const SIDE_STEP = 64;
const MOST_SPARE_PIXELS = 32e6;
const MOST_SPARES = 32;
// Milliseconds. Without this, the pool would slowly fill with sizes that are seldom needed.
const LONGEST_UNUSED = 2000;

/** Oldest first. @type {{ctx: Context, since: number}[]} */
const spares = [];
/** Those in main memory, where reading pixels is quick. @type {WeakSet<Context>} */
const readable = new WeakSet();

/** @param {number} width @param {number} height @param {boolean} [willReadFrequently] */
export function newContext(width, height, willReadFrequently) {
  const ctx = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently });
  if (!ctx) throw new Error(`The browser has no room for a canvas of ${width} x ${height}.`);
  if (willReadFrequently) readable.add(ctx);
  return ctx;
}

/** @param {number} width @param {number} height @param {boolean} [isRead] @returns {Target} */
export function newTarget(width, height, isRead) {
  return { ctx: newContext(width, height, isRead), bounds: [0, 0, width, height] };
}

/**
 * Sets all of a canvas to a colour, or to none, and leaves it in pixel units.
 * @param {Context} ctx @param {string | null} [color]
 */
export function clear(ctx, color) {
  const { width, height } = ctx.canvas;
  ctx.resetTransform();
  // Only a colour with no alpha is written in hex.
  if (color?.[0] !== "#") ctx.clearRect(0, 0, width, height);
  if (color) flood(ctx, color);
}

/** @param {Context} ctx @param {string} color @param {GlobalCompositeOperation} [operation] */
export function flood(ctx, color, operation = "source-over") {
  ctx.resetTransform();
  ctx.globalCompositeOperation = operation;
  ctx.fillStyle = color;
  ctx.fillRect(0, 0, ctx.canvas.width, ctx.canvas.height);
  ctx.globalCompositeOperation = "source-over";
}

/**
 * By too little to see. A canvas cuts corners with an upright image: Chromium snaps its edges to
 * whole pixels, and WebKit rounds its levels down. A sheared one is right, and takes longer.
 * @param {Context} ctx
 */
export function shear(ctx) {
  ctx.transform(1, 1e-9, 0, 1, 0, 0);
}

/**
 * A clear target, to be given back.
 * @param {number} width @param {number} height @param {boolean} [isRead] @returns {Target}
 */
export function borrowTarget(width, height, isRead) {
  const [w, h] = [width, height].map((side) => SIDE_STEP * Math.ceil(side / SIDE_STEP));
  const index = spares.findIndex(
    ({ ctx: each }) =>
      each.canvas.width === w && each.canvas.height === h && readable.has(each) === !!isRead,
  );
  const ctx = index < 0 ? newContext(w, h, isRead) : spares.splice(index, 1)[0].ctx;
  clear(ctx);
  return { ctx, bounds: [0, 0, width, height] };
}

/** A box of a target, on one that is borrowed. @param {Target} target @param {Bounds} box */
export function copyOf(target, box) {
  const [left, top, width, height] = asRect(box);
  const copy = borrowTarget(width, height);
  copy.ctx.drawImage(target.ctx.canvas, left, top, width, height, 0, 0, width, height);
  return copy;
}

/** @param {Target} target */
export function giveBack({ ctx }) {
  const now = performance.now();
  spares.push({ ctx, since: now });
  while (now - spares[0].since > LONGEST_UNUSED) spares.shift();
  const pixels = () =>
    spares.reduce((sum, { ctx: { canvas } }) => sum + canvas.width * canvas.height, 0);
  while (spares.length > MOST_SPARES || pixels() > MOST_SPARE_PIXELS) spares.shift();
}

/**
 * Draws a target with its top left at x, y.
 * @param {Context} ctx @param {Target} target @param {GlobalCompositeOperation} [operation]
 */
export function drawTarget(ctx, target, x = 0, y = 0, operation = "source-over") {
  const [, , width, height] = target.bounds;
  ctx.globalCompositeOperation = operation;
  ctx.drawImage(target.ctx.canvas, 0, 0, width, height, x, y, width, height);
  ctx.globalCompositeOperation = "source-over";
}
