/** The paint that a `clear=False` scene keeps. */
/** @import { KeptPaint } from "./nodes.d.ts" */
/** @import { Sheet } from "./sheets.js" */
/** @import { PaintWhole } from "./sources.js" */
import { newContext, wipe } from "./sheets.js";
import { asRect, IDENTITY } from "./space.js";

// Fading reads every pixel, so within a frame it waits until this much is owed.
const MOST_OWED = 0.9;
// Its multiples spread evenly over 0..1.
const GOLDEN = (Math.sqrt(5) - 1) / 2;

export class KeptSheet {
  /** @type {Sheet | null} */
  #sheet = null;
  #window = [0, 0, 1, 1];
  #dither = 0;

  /**
   * Adds the steps, and lays all the paint on `onto`.
   * @param {Sheet} onto @param {KeptPaint} kept @param {PaintWhole} paint
   */
  show(onto, kept, paint) {
    const sheet = this.#fitted(onto, kept);
    let owed = 1;
    kept.steps.forEach((step, i) => {
      owed *= kept.fade;
      if (owed < (i === kept.steps.length - 1 ? 1 : MOST_OWED)) {
        this.#fade(sheet, owed);
        owed = 1;
      }
      paint(sheet, step, IDENTITY);
    });
    const [left, top, right, bottom] = kept.window.map(Math.round);
    const window = asRect([left, top, right, bottom]);
    onto.ctx.resetTransform();
    onto.ctx.drawImage(sheet.ctx.canvas, ...window, ...window);
  }

  /**
   * The sheet at the output's size, with earlier paint moved to suit.
   * @param {Sheet} onto @param {KeptPaint} kept
   */
  #fitted({ bounds }, kept) {
    const old = this.#sheet;
    let sheet = old;
    if (!sheet || sheet.bounds.join() !== bounds.join()) {
      sheet = { ctx: newContext(bounds[2], bounds[3], kept.fade < 1), bounds };
      const [x, y, w, h] = this.#window;
      if (old) sheet.ctx.drawImage(old.ctx.canvas, x, y, w, h, ...asRect(kept.window));
    }
    if (kept.wipe) wipe(sheet.ctx);
    [this.#sheet, this.#window] = [sheet, asRect(kept.window)];
    return sheet;
  }

  /**
   * A canvas would round to the nearest level, and so leave faint paint for ever. This rounds up
   * or down in the right proportion over time, which reaches nothing.
   * @param {Sheet} sheet @param {number} share
   */
  #fade({ ctx, bounds }, share) {
    this.#dither = (this.#dither + GOLDEN) % 1;
    const faded = Uint8Array.from({ length: 256 }, (_, level) => level * share + this.#dither);
    const image = ctx.getImageData(...asRect(bounds));
    const { data } = image;
    for (let i = 0; i < data.length; i += 4) {
      const alpha = data[i + 3];
      if (!alpha) continue;
      // The canvas holds premultiplied levels, so those are the ones to fade.
      const [from, to] = [alpha / 255, 255 / (faded[alpha] || 1)];
      data[i] = faded[(data[i] * from + 0.5) | 0] * to;
      data[i + 1] = faded[(data[i + 1] * from + 0.5) | 0] * to;
      data[i + 2] = faded[(data[i + 2] * from + 0.5) | 0] * to;
      data[i + 3] = faded[alpha];
    }
    ctx.putImageData(image, 0, 0);
  }
}
