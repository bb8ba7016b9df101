/** The paint that a `clear=False` scene keeps. It holds the background, for blend modes to act on. */
/** @import { KeptPaint } from "./nodes.d.ts" */
/** @import { Context, Sheet } from "./sheets.js" */
/** @import { PaintWhole } from "./sources.js" */
import { newContext, wipe } from "./sheets.js";
import { asRect, IDENTITY } from "./space.js";

// Fading reads every pixel, so within a frame it waits until this share or less is to be left.
const MOST_OWED = 0.97;
// Its multiples spread evenly over 0..1.
const GOLDEN = (Math.sqrt(5) - 1) / 2;

export class KeptSheet {
  /** @type {Sheet | null} */
  #sheet = null;
  #window = [0, 0, 1, 1];
  #dither = 0;

  /**
   * Adds the steps, and puts all the paint in its window of `onto`.
   * @param {Sheet} onto @param {KeptPaint} kept @param {PaintWhole} paint
   */
  show(onto, kept, paint) {
    const sheet = this.#fitted(onto, kept);
    let owed = 1;
    kept.steps.forEach((step, i) => {
      owed *= kept.fade;
      if (owed < (i === kept.steps.length - 1 ? 1 : MOST_OWED)) {
        this.#fade(sheet, kept.background, owed);
        owed = 1;
      }
      paint(sheet, step, IDENTITY);
    });
    const [left, top, right, bottom] = kept.window.map(Math.round);
    const window = asRect([left, top, right, bottom]);
    onto.ctx.resetTransform();
    onto.ctx.clearRect(...window);
    onto.ctx.drawImage(sheet.ctx.canvas, ...window, ...window);
  }

  /**
   * The sheet at the output's size, with earlier paint moved to suit.
   * @param {Sheet} onto @param {KeptPaint} kept
   */
  #fitted({ bounds }, kept) {
    const old = this.#sheet;
    const window = asRect(kept.window);
    let sheet = old;
    if (!sheet || `${sheet.bounds} ${this.#window}` !== `${bounds} ${window}`) {
      sheet = { ctx: newContext(bounds[2], bounds[3], kept.fade < 1), bounds };
      flood(sheet.ctx, kept.background);
      if (old) {
        const [x, y, w, h] = this.#window;
        sheet.ctx.clearRect(...window);
        sheet.ctx.drawImage(old.ctx.canvas, x, y, w, h, ...window);
      }
    }
    if (kept.wipe) flood(sheet.ctx, kept.background);
    [this.#sheet, this.#window] = [sheet, window];
    return sheet;
  }

  /**
   * A canvas would round to the nearest level, and so leave faint paint for ever. This rounds up
   * or down in the right proportion over time, which reaches the background.
   * @param {Sheet} sheet @param {string} background @param {number} share
   */
  #fade({ ctx, bounds }, background, share) {
    this.#dither = (this.#dither + GOLDEN) % 1;
    const sample = newContext(1, 1, true);
    flood(sample, background);
    const bare = sample.getImageData(0, 0, 1, 1).data;
    // The canvas holds premultiplied levels, so those are the ones to fade.
    const [red, green, blue, alpha] = [...bare].map((straight, channel) => {
      const goal = channel < 3 ? Math.round((straight * bare[3]) / 255) : straight;
      return Uint8Array.from({ length: 256 }, (_, level) => {
        const left = Math.floor(Math.abs(level - goal) * share + this.#dither);
        return goal + Math.sign(level - goal) * left;
      });
    });
    const image = ctx.getImageData(...asRect(bounds));
    fadePixels(image.data, new Int32Array(bare.buffer)[0], red, green, blue, alpha);
    ctx.putImageData(image, 0, 0);
  }
}

/**
 * Looks each premultiplied channel up in its table.
 * @param {Uint8ClampedArray} data straight RGBA @param {number} bare the background, as a word
 * @param {Uint8Array} red @param {Uint8Array} green @param {Uint8Array} blue @param {Uint8Array} alpha
 */
function fadePixels(data, bare, red, green, blue, alpha) {
  const words = new Int32Array(data.buffer);
  for (let at = 0; at < words.length; at++) {
    const word = words[at];
    if (word === bare) continue;
    if ((word & bare) >>> 24 === 255) {
      const rgb =
        red[word & 255] | (green[(word >> 8) & 255] << 8) | (blue[(word >> 16) & 255] << 16);
      words[at] = rgb | (255 << 24);
      continue;
    }
    const i = 4 * at;
    const from = data[i + 3] / 255;
    data[i + 3] = alpha[data[i + 3]];
    const to = 255 / (data[i + 3] || 1);
    data[i] = red[(data[i] * from + 0.5) | 0] * to;
    data[i + 1] = green[(data[i + 1] * from + 0.5) | 0] * to;
    data[i + 2] = blue[(data[i + 2] * from + 0.5) | 0] * to;
  }
}

/** @param {Context} ctx @param {string} color */
function flood(ctx, color) {
  wipe(ctx);
  ctx.fillStyle = color;
  ctx.fillRect(0, 0, ctx.canvas.width, ctx.canvas.height);
}
