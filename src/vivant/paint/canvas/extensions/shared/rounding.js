/** @import { Context } from "../../painter/targets.js" */

/**
 * As `drawImage`, but to the nearest level. On a canvas in main memory that rounds down, which
 * feedback builds up into a dark stain. A pattern that does not repeat is spared its shortcut.
 * @param {Context} ctx @param {ImageBitmap | OffscreenCanvas} pixels
 * @param {number[]} rect where they go @param {number[]} [used] their size, if not all of them
 */
export function drawRounded(ctx, pixels, rect, used = [pixels.width, pixels.height]) {
  const [left, top, width, height] = rect;
  ctx.save();
  ctx.transform(width / used[0], 0, 0, height / used[1], left, top);
  ctx.fillStyle = /** @type {CanvasPattern} */ (ctx.createPattern(pixels, "no-repeat"));
  ctx.fillRect(0, 0, used[0], used[1]);
  ctx.restore();
}
