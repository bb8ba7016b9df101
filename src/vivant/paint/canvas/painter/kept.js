/** The paint that a `clear=False` scene keeps. It holds the background, for blend modes to act on. */
/** @import { Bounds, Drawing, Item, KeptPaint } from "../nodes.d.ts" */
/** @import { Target } from "./targets.js" */
/** @import { PaintItems } from "./painter.js" */

import { asRect, mapBounds, overlap } from "./geometry.js";
import { clear, newContext, newTarget } from "./targets.js";

// Fading reads every pixel, so within a frame it waits until this share or less is to be left.
const MOST_OWED = 0.97;
// Its multiples spread evenly over 0..1.
const GOLDEN = (Math.sqrt(5) - 1) / 2;

export class KeptTarget {
  /** @type {Target | null} */
  #target = null;
  #area = [0, 0, 1, 1];
  #dither = 0;
  #steps = 0;

  /**
   * Adds the steps, and puts all the paint in its area of `onto`.
   * @param {Target} onto @param {KeptPaint} kept @param {PaintItems} paint
   * @param {(drawing: Drawing) => void} paintDrawing
   */
  show(onto, kept, paint, paintDrawing) {
    const target = this.#fitted(onto, kept);
    let owed = 1;
    kept.steps.forEach(({ items: step, drawings }, i) => {
      owed *= kept.fade;
      const isSeen = i === kept.steps.length - 1 || drawings.some((each) => each.beforeStep);
      if (owed < (isSeen ? 1 : MOST_OWED)) {
        this.#fade(target, kept.background, owed);
        owed = 1;
      }
      const box = overlap(kept.box, target.bounds);
      const afterStep = drawings.map((each) =>
        each.beforeStep ? each.beforeStep(each.source, target, box) : paintDrawing(each),
      );
      // A faint rectangle over everything is how many sketches fade, and fading is far quicker.
      const color = step.length ? coveringColor(step[0], kept.box) : null;
      if (color) this.#fade(target, color, 1 - step[0].alpha);
      target.step = this.#steps++;
      paint(target, color ? step.slice(1) : step);
      for (const release of afterStep) release?.();
    });
    const area = asRect(kept.box);
    onto.ctx.resetTransform();
    onto.ctx.clearRect(...area);
    onto.ctx.drawImage(target.ctx.canvas, ...area, ...area);
  }

  /**
   * The target at the output's size, with earlier paint moved to suit.
   * @param {Target} onto @param {KeptPaint} kept
   */
  #fitted({ bounds }, kept) {
    const old = this.#target;
    const area = asRect(kept.box);
    let target = old;
    if (!target || `${target.bounds} ${this.#area}` !== `${bounds} ${area}`) {
      target = { ...newTarget(bounds[2], bounds[3], kept.fade < 1 || undefined), isKept: true };
      clear(target.ctx, kept.background);
      if (old) {
        const [x, y, w, h] = this.#area;
        target.ctx.clearRect(...area);
        target.ctx.drawImage(old.ctx.canvas, x, y, w, h, ...area);
      }
    }
    if (kept.wipe) {
      clear(target.ctx, kept.background);
      target.residuals?.fill(0);
      this.#steps = 0;
    }
    [this.#target, this.#area] = [target, area];
    return target;
  }

  /**
   * A canvas would round to the nearest level, and so leave faint paint for ever. This rounds up
   * or down in the right proportion over time, which reaches the background.
   * @param {Target} target @param {string} background @param {number} share
   */
  #fade({ ctx, bounds }, background, share) {
    this.#dither = (this.#dither + GOLDEN) % 1;
    const sample = newContext(1, 1, true);
    clear(sample, background);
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

/** Its colour, if it is a faint rectangle over all of a box. @param {Item} item @param {Bounds} box */
function coveringColor(item, box) {
  const draw = item.kind === "faint" && item.mode === "source-over" ? item.items[0] : null;
  if (draw?.kind !== "draw" || draw.node.kind !== "shape") return null;
  const { outline, fill } = draw.node;
  const m = draw.transform;
  if (outline.form !== "bar" || typeof fill !== "string" || m[1] || m[2]) return null;
  const [left, top, right, bottom] = mapBounds(m, outline.bounds);
  const [, , width, height] = asRect(box);
  const covers = Math.max(left, top, width - right, height - bottom) <= 0.5;
  return covers && item.scissor.key === `${box}` ? fill : null;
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
