/** Blending with what rounding leaves over carried into each pixel's next blend. */
/** @import { Bounds } from "../nodes.d.ts" */
/** @import { Target } from "./targets.js" */
import { asRect } from "./geometry.js";

// The parts of a level that a residual counts. It is an int16 for each channel.
const PARTS = 65536;

/** The pixels in a box of a target. A kept target holds on to their residuals. */
export class ExactPixels {
  /** @param {Target} target @param {Bounds} box */
  constructor(target, box) {
    const [left, top, width, height] = asRect(box);
    const [, , stride, rows] = target.isKept ? target.bounds : [0, 0, width, height];
    this.box = box;
    this.width = width;
    this.height = height;
    this.ctx = target.ctx;
    this.image = this.ctx.getImageData(left, top, width, height);
    this.words = new Int32Array(this.image.data.buffer);
    this.residuals = target.residuals ?? new Int16Array(4 * stride * rows);
    if (target.isKept) target.residuals = this.residuals;
    this.stride = stride;
    this.first = target.isKept ? top * stride + left : 0;
  }

  /**
   * Takes a share of a pixel away, and adds these premultiplied levels to it.
   * @param {number} x @param {number} y @param {number} hidden @param {number} red
   * @param {number} green @param {number} blue @param {number} alpha
   */
  blend(x, y, hidden, red, green, blue, alpha) {
    const { words, residuals } = this;
    const pixel = y * this.width + x;
    const at = 4 * (this.first + y * this.stride + x);
    const old = words[pixel] >>> 24 === 255 ? words[pixel] : weighed(words[pixel], false);
    const word =
      carried(residuals, at, old & 255, hidden, red) |
      (carried(residuals, at + 1, (old >> 8) & 255, hidden, green) << 8) |
      (carried(residuals, at + 2, (old >> 16) & 255, hidden, blue) << 16) |
      (carried(residuals, at + 3, old >>> 24, hidden, alpha) << 24);
    words[pixel] = word >>> 24 === 255 ? word : weighed(word, true);
  }

  write() {
    this.ctx.putImageData(this.image, this.box[0], this.box[1]);
  }
}

/**
 * @param {Int16Array} residuals @param {number} at @param {number} level @param {number} hidden
 * @param {number} added
 */
function carried(residuals, at, level, hidden, added) {
  const parts = (((added - level * hidden) * PARTS) | 0) + residuals[at];
  residuals[at] = parts;
  return Math.min(level + ((parts + PARTS / 2) >> 16), 255);
}

/** Multiplies or divides a pixel's colour by its alpha. @param {number} word @param {boolean} divide */
function weighed(word, divide) {
  const alpha = word >>> 24;
  const factor = divide ? 255 / (alpha || 1) : alpha / 255;
  let result = alpha << 24;
  for (let shift = 0; shift < 24; shift += 8) {
    result |= Math.min(((word >> shift) & 255) * factor + 0.5, 255) << shift;
  }
  return result;
}
