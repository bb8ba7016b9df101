/** Faint paint, which a canvas would round away. It is blended here, a pixel at a time. */
/** @import * as N from "../nodes.d.ts" */
/** @import { PaintItems } from "./painter.js" */
/** @import { Target } from "./targets.js" */
import { crowdBounds } from "./crowds.js";
import {
  asRect,
  hasArea,
  mapBounds,
  overlap,
  pad,
  roundedOut,
  stretch,
  unite,
} from "./geometry.js";
import { ExactPixels } from "./residuals.js";
import { drawPose, penReach } from "./shapes.js";
import { bilinear, pixelsFor, texelsOf } from "./sources.js";
import { borrowTarget, giveBack, newContext } from "./targets.js";

// As in `plan/faint.py`.
const FAINT = 3 / 16;
// Rounding shows once a pixel has had seven very faint coats, or faint ones whose alphas sum to 4.
const VERY_FAINT = 1 / 16;
const MOST_DEPTH = 4;
// Coats are counted in squares this many pixels wide.
const COUNTED_SIDE = 4;
// Bilinear samples of this many texels a pixel blur an edge as much as exact coverage does.
export const TEXELS_A_PIXEL = Math.sqrt(3);
const LONGEST_POSE = 2048;

/** Where one member lies: the box of its pose, as a parallelogram that is grown by half a pixel. */
class Footprint {
  // Its middle, where pixels' centres are whole.
  x = 0;
  y = 0;
  // u and v are a pixel's distances from its two middle lines. These are their slopes.
  ux = 0;
  uy = 0;
  vx = 0;
  vy = 0;
  // Pixels for each unit of the pose, and from the middle to a side, along u and v.
  perU = 0;
  perV = 0;
  halfU = 0;
  halfV = 0;
  top = 0;
  bottom = 0;

  /**
   * Returns whether it has any area.
   * @param {N.Crowd} crowd @param {number} i @param {N.Matrix} m @param {N.Bounds} box
   */
  place({ at, angle, scale }, i, m, box) {
    const cos = Math.cos(angle[i]);
    const sin = Math.sin(angle[i]);
    const xx = (m[0] * cos + m[2] * sin) * scale[2 * i];
    const xy = (m[1] * cos + m[3] * sin) * scale[2 * i];
    const yx = (m[2] * cos - m[0] * sin) * scale[2 * i + 1];
    const yy = (m[3] * cos - m[1] * sin) * scale[2 * i + 1];
    const area = xx * yy - xy * yx;
    const midX = (box[0] + box[2]) / 2;
    const midY = (box[1] + box[3]) / 2;
    this.perU = Math.abs(area) / Math.sqrt(yx * yx + yy * yy);
    this.perV = Math.abs(area) / Math.sqrt(xx * xx + xy * xy);
    this.halfU = (box[2] - midX) * this.perU;
    this.halfV = (box[3] - midY) * this.perV;
    this.x = m[0] * at[2 * i] + m[2] * at[2 * i + 1] + m[4] + xx * midX + yx * midY - 0.5;
    this.y = m[1] * at[2 * i] + m[3] * at[2 * i + 1] + m[5] + xy * midX + yy * midY - 0.5;
    this.ux = (yy / area) * this.perU || 1e-12;
    this.uy = (-yx / area) * this.perU;
    this.vx = (-xy / area) * this.perV || 1e-12;
    this.vy = (xx / area) * this.perV;
    const tall =
      (Math.abs(xy) * (this.halfU + 0.5)) / this.perU +
      (Math.abs(yy) * (this.halfV + 0.5)) / this.perV;
    this.top = Math.max(Math.ceil(this.y - tall), 0);
    this.bottom = this.y + tall;
    return this.halfU * this.halfV > 0;
  }

  /** Where a row enters it or leaves it. @param {number} y @param {-1 | 1} side */
  edge(y, side) {
    const byU = (this.halfU + 0.5) / Math.abs(this.ux) - (side * this.uy * (y - this.y)) / this.ux;
    const byV = (this.halfV + 0.5) / Math.abs(this.vx) - (side * this.vy * (y - this.y)) / this.vx;
    return Math.max(Math.ceil(this.x + side * Math.min(byU, byV)), 0);
  }
}

const member = new Footprint();

/**
 * Whether rounding each member's blend would show.
 * @param {Target} target @param {N.Crowd} crowd @param {N.Draw} draw
 */
export function needsPrecision(target, crowd, { transform, mode }) {
  const { poses, stroke, scale, pose, color } = crowd;
  const coarse = /** @type {N.Matrix} */ (transform.map((each) => each / COUNTED_SIDE));
  const zoom = stretch(transform);
  const [columns, rows] = target.bounds.slice(2).map((side) => Math.ceil(side / COUNTED_SIDE));
  const faint = mode === "lighter" ? 1 : FAINT;
  const opacity = poses.sources.reduce((least, each) => Math.min(least, opacityOf(each)), 1);
  const boxes = poses.bounds.map((each) => pad(each, (stroke?.width ?? 0) / 2));
  let depths;
  for (let i = 0; i < pose.length; i++) {
    const box = boxes[pose[i]];
    const wide = zoom * Math.abs(scale[2 * i]) * (stroke ? stroke.width : box[2] - box[0]);
    const high = zoom * Math.abs(scale[2 * i + 1]) * (box[3] - box[1]);
    const peak = color[4 * i + 3] * opacity * Math.min(wide, 1) * Math.min(high, 1);
    if (!(peak > 0 && peak < faint)) continue;
    if (target.isKept) return true;
    if (!member.place(crowd, i, coarse, box)) continue;
    depths ??= new Float32Array(columns * rows);
    const depth = peak < VERY_FAINT ? MOST_DEPTH / 6.5 : Math.min(peak, FAINT);
    for (let y = member.top; y < Math.min(member.bottom, rows); y++) {
      const stop = y * columns + Math.min(member.edge(y, 1), columns);
      for (let k = y * columns + member.edge(y, -1); k < stop; k++) {
        depths[k] += depth;
        if (depths[k] > MOST_DEPTH) return true;
      }
    }
  }
  return false;
}

/** The greatest alpha of a small copy. @param {N.Source} source */
function opacityOf(source) {
  source.opacity ??= texelsOf(pixelsFor(source, 16 / source.width, 16 / source.height)).reduce(
    (most, texel) => Math.max(most, (texel >>> 24) / 255),
    0,
  );
  return source.opacity;
}

/**
 * Neighbours in a list, for which the target is read once.
 * @param {Target} target @param {N.FaintLayer[]} layers @param {PaintItems} paint
 */
export function drawFaintLayers(target, layers, paint) {
  const pixels = new ExactPixels(target, layers.map((each) => each.scissor.box).reduce(unite));
  // Of one size, so that it is found again whatever the boxes are.
  const { ctx } = borrowTarget(target.bounds[2], target.bounds[3], true);
  for (const { scissor, items, alpha, mode } of layers) {
    const [left, top, width, height] = asRect(scissor.box);
    const [x, y] = [left - pixels.box[0], top - pixels.box[1]];
    const mixes = mode !== "source-over" && mode !== "lighter";
    if (mixes) ctx.putImageData(pixels.image, -x, -y, x, y, width, height);
    else ctx.clearRect(0, 0, width, height);
    paint({ ctx, bounds: [0, 0, width, height] }, items);
    const words = new Int32Array(ctx.getImageData(0, 0, width, height).data.buffer);
    const hides = mode === "lighter" ? 0 : 1;
    for (let row = 0; row < height; row++) {
      blendRow(
        pixels,
        x,
        y + row,
        words.subarray(row * width, (row + 1) * width),
        alpha,
        mixes ? -1 : hides,
      );
    }
  }
  giveBack({ ctx, bounds: target.bounds });
  pixels.write();
}

/**
 * @param {ExactPixels} pixels @param {number} left @param {number} y @param {Int32Array} words
 * straight RGBA @param {number} alpha @param {number} hides 1 to cover, 0 to add, -1 to replace
 */
function blendRow(pixels, left, y, words, alpha, hides) {
  for (let x = 0; x < words.length; x++) {
    const word = words[x];
    if (!word && hides >= 0) continue;
    const share = alpha * (word >>> 24) * (1 / 255);
    const red = share * (word & 255);
    const green = share * ((word >> 8) & 255);
    const blue = share * ((word >> 16) & 255);
    pixels.blend(left + x, y, hides < 0 ? alpha : hides * share, red, green, blue, share * 255);
  }
}

/** It shades as `webgl/shaders.js` does. @param {Target} target @param {N.Crowd} crowd @param {N.Draw} draw */
export function drawFaintCrowd(target, crowd, { transform: m, scissor, mode }) {
  const box = roundedOut(overlap(pad(mapBounds(m, crowdBounds(crowd)), 1), scissor.box));
  if (!hasArea(box)) return;
  const { poses, stroke, pose, color } = crowd;
  const [left, top] = box;
  /** @type {N.Matrix} */
  const inBox = [m[0], m[1], m[2], m[3], m[4] - left, m[5] - top];
  const boxes = poses.bounds.map((each) => pad(each, penReach(stroke)));
  /** @type {Map<number, Texture>} */
  const textures = new Map();
  const pixels = new ExactPixels(target, box);
  for (let i = 0; i < pose.length; i++) {
    if (!color[4 * i + 3] || !member.place(crowd, i, inBox, boxes[pose[i]])) continue;
    const form = stroke ? "path" : (poses.outlines[pose[i]]?.form ?? "path");
    let texture;
    if (form === "path") {
      const level = Math.ceil(2 * Math.log2(Math.max(member.perU, member.perV)));
      const key = level * boxes.length + pose[i];
      texture = textures.get(key) ?? textureOf(crowd, pose[i], boxes[pose[i]], 2 ** (level / 2));
      textures.set(key, texture);
      member.place(crowd, i, inBox, texture.box);
    }
    shadeMember(pixels, color, 4 * i, form === "disc", texture, mode === "lighter" ? 0 : 1);
  }
  pixels.write();
}

/**
 * @param {ExactPixels} pixels @param {number} hides 0 for light that is added
 * @param {Float32Array} colors @param {number} red the index of its own @param {boolean} isDisc
 * @param {Texture | undefined} texture
 */
function shadeMember(pixels, colors, red, isDisc, texture, hides) {
  const { width, height } = pixels;
  const { ux, uy, vx, vy, halfU, halfV } = member;
  // A disc that is under a pixel wide is drawn a pixel wide, and as much fainter.
  const perU = 1 / Math.max(halfU, 0.5);
  const perV = 1 / Math.max(halfV, 0.5);
  const alpha = colors[red + 3] * (isDisc ? halfU * perU * halfV * perV : 1);
  const inside = Math.max(1 - 0.5 * Math.max(perU, perV), 0) ** 2;
  for (let y = member.top; y < Math.min(member.bottom, height); y++) {
    const stop = Math.min(member.edge(y, 1), width);
    for (let x = member.edge(y, -1); x < stop; x++) {
      const u = ux * (x - member.x) + uy * (y - member.y);
      const v = vx * (x - member.x) + vy * (y - member.y);
      const p = u * perU;
      const q = v * perV;
      let share = alpha;
      if (!isDisc) share *= within(u, halfU) * within(v, halfV);
      else if (p * p + q * q > inside) {
        const far = Math.sqrt(p * p + q * q);
        const slope = Math.sqrt(p * p * perU * perU + q * q * perV * perV) / far;
        share *= Math.min(0.5 + (1 - far) / slope, 1);
      }
      if (!(share > 0)) continue;
      const texel = texture ? sampleAt(texture, u / halfU, v / halfV) : -1;
      const hidden = (hides * share * (texel >>> 24)) / 255;
      pixels.blend(
        x,
        y,
        hidden,
        share * colors[red] * (texel & 255),
        share * colors[red + 1] * ((texel >> 8) & 255),
        share * colors[red + 2] * ((texel >> 16) & 255),
        share * (texel >>> 24),
      );
    }
  }
}

/** The share of a pixel at `place` that lies within `half` of 0. @param {number} place @param {number} half */
function within(place, half) {
  return Math.max(Math.min(place + 0.5, half) - Math.max(place - 0.5, -half), 0);
}

/** @typedef {{texels: Int32Array, width: number, height: number, box: N.Bounds}} Texture */

/** @param {Texture} texture @param {number} u from -1 to 1 across it @param {number} v */
function sampleAt({ texels, width, height }, u, v) {
  return bilinear(
    texels,
    width,
    height,
    false,
    ((u + 1) * width - 1) / 2,
    ((v + 1) * height - 1) / 2,
  );
}

/**
 * A pose in white, for members of `scale` pixels a unit.
 * @param {N.Crowd} crowd @param {number} pose @param {N.Bounds} inked @param {number} scale
 * @returns {Texture}
 */
function textureOf({ poses, stroke }, pose, inked, scale) {
  const outline = poses.outlines[pose];
  const box = outline ? pad(inked, 1 / scale) : inked;
  let pixels;
  if (outline) {
    const [left, top, w, h] = asRect(box);
    const [width, height] = [w, h].map((side) =>
      Math.min(Math.ceil(side * scale * TEXELS_A_PIXEL) || 1, LONGEST_POSE),
    );
    const ctx = newContext(width, height, true);
    ctx.scale(width / w, height / h);
    ctx.translate(-left, -top);
    drawPose(ctx, outline, stroke);
    pixels = ctx.canvas;
  } else pixels = pixelsFor(poses.sources[pose], scale, scale);
  return { texels: texelsOf(pixels), width: pixels.width, height: pixels.height, box };
}
