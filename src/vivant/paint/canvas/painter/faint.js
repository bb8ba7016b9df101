/** Faint paint, which a canvas would round away. It is blended here in floats, a pixel at a time. */
/** @import * as N from "../nodes.d.ts" */
/** @import { PaintItems } from "./painter.js" */
/** @import { Target } from "./targets.js" */
import { crowdBounds } from "./crowds.js";
import { asRect, hasArea, mapBounds, overlap, pad, roundedOut, stretch } from "./geometry.js";
import { drawPose, penReach } from "./shapes.js";
import { bilinear, pixelsFor, texelsOf } from "./sources.js";
import { borrowTarget, copyOf, giveBack, newContext } from "./targets.js";

// As in `plan/faint.py`.
const FAINT = 3 / 16;
// Rounding is harmless until a pixel has had this many faint coats. A very faint one counts as five.
const MOST_COATS = 32;
const VERY_FAINT = 1 / 16;
// Coats are counted in squares this many pixels wide.
const COUNTED_SIDE = 4;
// Bilinear samples of this many texels a pixel blur an edge as much as exact coverage does.
export const TEXELS_A_PIXEL = Math.sqrt(3);
const LONGEST_POSE = 2048;

let scratch = new Float32Array();

/** Whether rounding each member's blend would show. @param {Target} target @param {N.Crowd} crowd @param {N.Draw} draw */
export function needsPrecision(target, { poses, stroke, at, scale, pose, color }, draw) {
  const [a, b, c, d, e, f] = draw.transform;
  const zoom = stretch(draw.transform);
  const [columns, rows] = target.bounds.slice(2).map((side) => Math.ceil(side / COUNTED_SIDE));
  const faint = draw.mode === "lighter" ? 1 : FAINT;
  const opacity = Math.min(1, ...poses.sources.map(opacityOf));
  let coats;
  for (let i = 0; i < pose.length; i++) {
    const bounds = poses.bounds[pose[i]];
    const across = zoom * Math.abs(scale[2 * i]);
    const down = zoom * Math.abs(scale[2 * i + 1]);
    const wide = across * (bounds[2] - bounds[0]);
    const high = down * (bounds[3] - bounds[1]);
    const cover = stroke ? stroke.width * across : Math.min(wide, 1) * Math.min(high, 1);
    const peak = color[4 * i + 3] * opacity * Math.min(cover, 1);
    if (!(peak > 0 && peak < faint)) continue;
    if (target.isKept) return true;
    // A square round its origin, which holds it at any angle.
    const reach = Math.hypot(
      across * Math.max(-bounds[0], bounds[2]),
      down * Math.max(-bounds[1], bounds[3]),
    );
    const side =
      (poses.outlines[pose[i]]?.form === "disc" ? reach / Math.SQRT2 : reach) / COUNTED_SIDE;
    const x = (a * at[2 * i] + c * at[2 * i + 1] + e) / COUNTED_SIDE;
    const y = (b * at[2 * i] + d * at[2 * i + 1] + f) / COUNTED_SIDE;
    const [left, right] = [Math.max(Math.floor(x - side), 0), Math.min(x + side, columns)];
    coats ??= new Uint8Array(columns * rows);
    for (let row = Math.max(Math.floor(y - side), 0); row < Math.min(y + side, rows); row++) {
      for (let k = row * columns + left; k < row * columns + right; k++) {
        coats[k] += peak < VERY_FAINT ? 5 : 1;
        if (coats[k] > MOST_COATS) return true;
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
 * Gives `paint` a box of the target as premultiplied floats, and rounds them once afterwards.
 * A kept target carries what that leaves over on to the next time.
 * @param {Target} target @param {N.Bounds} box @param {(levels: Float32Array) => void} paint
 */
function inFloats(target, box, paint) {
  const [left, top, width, height] = asRect(box);
  const image = target.ctx.getImageData(left, top, width, height);
  const { data } = image;
  const [, , stride, rows] = target.bounds;
  if (target.isKept) target.residuals ??= new Float32Array(4 * stride * rows);
  const { residuals } = target;
  if (scratch.length < data.length) scratch = new Float32Array(data.length);
  const levels = scratch;
  for (let y = 0, i = 0; y < height; y++) {
    for (let at = 4 * ((top + y) * stride + left), end = i + 4 * width; i < end; i++, at++) {
      const alpha = data[i | 3];
      const level = alpha === 255 || i % 4 === 3 ? data[i] : ((data[i] * alpha) / 255 + 0.5) | 0;
      levels[i] = residuals ? level + residuals[at] : level;
    }
  }
  paint(levels);
  for (let y = 0, i = 0; y < height; y++) {
    for (let at = 4 * ((top + y) * stride + left), end = i + 4 * width; i < end; i++, at++) {
      const exact = Math.min(levels[i], 255);
      const level = (exact + 0.5) | 0;
      const alpha = (levels[i | 3] + 0.5) | 0;
      data[i] = alpha >= 255 || i % 4 === 3 ? level : (level * 255) / alpha;
      if (residuals) residuals[at] = exact - level;
    }
  }
  target.ctx.putImageData(image, left, top);
}

/** @param {Target} target @param {N.FaintLayer} layer @param {PaintItems} paint */
export function drawFaintLayer(target, { scissor: { box }, items, alpha, mode }, paint) {
  const [, , width, height] = asRect(box);
  const mixes = mode !== "source-over" && mode !== "lighter";
  const own = mixes ? copyOf(target, box, true) : borrowTarget(width, height, true);
  paint(own, items);
  const { data } = own.ctx.getImageData(0, 0, width, height);
  giveBack(own);
  inFloats(target, box, (levels) => {
    for (let i = 0; i < data.length; i += 4) {
      const share = (alpha * data[i + 3]) / 255;
      if (!share && !mixes) continue;
      const kept = mixes ? 1 - alpha : mode === "lighter" ? 1 : 1 - share;
      for (let k = i; k < i + 3; k++) levels[k] = levels[k] * kept + data[k] * share;
      levels[i + 3] = levels[i + 3] * kept + 255 * share;
    }
  });
}

/** It shades as `webgl/shaders.js` does. @param {Target} target @param {N.Crowd} crowd @param {N.Draw} draw */
export function drawFaintCrowd(target, crowd, { transform: m, scissor, mode }) {
  const box = roundedOut(overlap(pad(mapBounds(m, crowdBounds(crowd)), 1), scissor.box));
  if (!hasArea(box)) return;
  const { poses, stroke, at, angle, scale, pose, color } = crowd;
  const [left, top, width, height] = asRect(box);
  const [a, b, c, d, e, f] = m;
  const hides = mode === "lighter" ? 0 : 1;
  const boxes = poses.bounds.map((each) => pad(each, penReach(stroke)));
  /** @type {Map<number, Texture>} */
  const textures = new Map();
  inFloats(target, box, (levels) => {
    for (let i = 0; i < pose.length; i++) {
      const form = stroke ? "path" : (poses.outlines[pose[i]]?.form ?? "path");
      const [cos, sin] = [Math.cos(angle[i]), Math.sin(angle[i])];
      const xx = (a * cos + c * sin) * scale[2 * i];
      const xy = (b * cos + d * sin) * scale[2 * i];
      const yx = (c * cos - a * sin) * scale[2 * i + 1];
      const yy = (d * cos - b * sin) * scale[2 * i + 1];
      const area = xx * yy - xy * yx;
      const alpha = color[4 * i + 3];
      if (!(Math.abs(area) * alpha > 0)) continue;
      // Pixels across each of its two pairs of sides, for each of its units.
      const [perU, perV] = [
        Math.abs(area) / Math.hypot(yx, yy),
        Math.abs(area) / Math.hypot(xx, xy),
      ];
      let texture;
      if (form === "path") {
        const level = Math.ceil(2 * Math.log2(Math.max(perU, perV)));
        const key = level * boxes.length + pose[i];
        texture = textures.get(key) ?? textureOf(crowd, pose[i], boxes[pose[i]], 2 ** (level / 2));
        textures.set(key, texture);
      }
      const own = texture?.box ?? boxes[pose[i]];
      const [midX, midY] = [(own[0] + own[2]) / 2, (own[1] + own[3]) / 2];
      const [halfU, halfV] = [(own[2] - midX) * perU, (own[3] - midY) * perV];
      const x0 = a * at[2 * i] + c * at[2 * i + 1] + e + xx * midX + yx * midY - left - 0.5;
      const y0 = b * at[2 * i] + d * at[2 * i + 1] + f + xy * midX + yy * midY - top - 0.5;
      // u and v are a pixel's distances from its middle lines.
      const [ux, uy] = [(yy / area) * perU || 1e-12, (-yx / area) * perU];
      const [vx, vy] = [(-xy / area) * perV || 1e-12, (xx / area) * perV];
      const tall = (Math.abs(xy) * (halfU + 0.5)) / perU + (Math.abs(yy) * (halfV + 0.5)) / perV;
      const [spanU, spanV] = [(halfU + 0.5) / Math.abs(ux), (halfV + 0.5) / Math.abs(vx)];
      const [roundU, roundV] = [Math.max(halfU, 0.5), Math.max(halfV, 0.5)];
      const [red, green, blue] = [color[4 * i], color[4 * i + 1], color[4 * i + 2]];
      for (let y = Math.max(Math.ceil(y0 - tall), 0); y < Math.min(y0 + tall, height); y++) {
        const byU = x0 - (uy * (y - y0)) / ux;
        const byV = x0 - (vy * (y - y0)) / vx;
        const stop = Math.min(byU + spanU, byV + spanV, width);
        for (let x = Math.ceil(Math.max(byU - spanU, byV - spanV, 0)); x < stop; x++) {
          const u = ux * (x - x0) + uy * (y - y0);
          const v = vx * (x - x0) + vy * (y - y0);
          let share = alpha;
          if (form === "disc") {
            const [p, q] = [u / roundU, v / roundV];
            const far = Math.sqrt(p * p + q * q) || 1e-6;
            const slope = Math.sqrt((p / roundU) ** 2 + (q / roundV) ** 2) / far || 1e-3;
            share *= Math.min(0.5 + (1 - far) / slope, 1) * (halfU / roundU) * (halfV / roundV);
          } else share *= within(u, halfU) * within(v, halfV);
          if (!(share > 0)) continue;
          const texel = texture ? sampleAt(texture, u / halfU, v / halfV) : -1;
          const kept = 1 - (hides * share * (texel >>> 24)) / 255;
          const k = 4 * (y * width + x);
          levels[k] = levels[k] * kept + share * red * (texel & 255);
          levels[k + 1] = levels[k + 1] * kept + share * green * ((texel >> 8) & 255);
          levels[k + 2] = levels[k + 2] * kept + share * blue * ((texel >> 16) & 255);
          levels[k + 3] = levels[k + 3] * kept + share * (texel >>> 24);
        }
      }
    }
  });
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
