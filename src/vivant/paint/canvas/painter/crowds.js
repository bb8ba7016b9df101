/** Crowds through Canvas 2D, and what both ways of painting them need to know. */
/** @import { Bounds, Crowd, Matrix } from "../nodes.d.ts" */
/** @import { Context } from "./targets.js" */
/** @import { Pixels } from "./sources.js" */

import { asRect, NOWHERE, pad, stretch } from "./geometry.js";
import { pathAtScale } from "./polygons.js";
import { cssColor, drawShape, penReach, setPen } from "./shapes.js";
import { hasHardEdges, pixelsFor } from "./sources.js";
import { isTangled } from "./tangled.js";
import { newContext, shear } from "./targets.js";

/** A box round all members, in the crowd's units. @param {Crowd} crowd @returns {Bounds} */
export function crowdBounds({ poses, stroke, at, scale, pose }) {
  const radii = poses.bounds
    .map((bounds) => pad(bounds, penReach(stroke)))
    .map(([left, top, right, bottom]) =>
      Math.hypot(Math.max(-left, right), Math.max(-top, bottom)),
    );
  let [left, top, right, bottom] = NOWHERE;
  for (let i = 0; i < pose.length; i++) {
    const reach = radii[pose[i]] * Math.max(Math.abs(scale[2 * i]), Math.abs(scale[2 * i + 1]));
    left = Math.min(left, at[2 * i] - reach);
    right = Math.max(right, at[2 * i] + reach);
    top = Math.min(top, at[2 * i + 1] - reach);
    bottom = Math.max(bottom, at[2 * i + 1] + reach);
  }
  return [left, top, right, bottom];
}

/** @param {Context} ctx @param {Crowd} crowd @param {Matrix} m @param {GlobalCompositeOperation} mode */
export function drawCrowd(ctx, crowd, m, mode) {
  const { poses, stroke, at, angle, scale, pose, color } = crowd;
  const [a, b, c, d, e, f] = m;
  const zoom = stretch(m);
  const tint = tinter();
  ctx.globalCompositeOperation = mode;
  if (stroke) setPen(ctx, stroke);
  let [red, green, blue] = [-1, -1, -1];
  for (let i = 0; i < pose.length; i++) {
    const sx = scale[2 * i];
    const sy = scale[2 * i + 1];
    if (!sx || !sy || !color[4 * i + 3]) continue;
    const cos = Math.cos(angle[i]);
    const sin = Math.sin(angle[i]);
    ctx.setTransform(
      (a * cos + c * sin) * sx,
      (b * cos + d * sin) * sx,
      (c * cos - a * sin) * sy,
      (d * cos - b * sin) * sy,
      a * at[2 * i] + c * at[2 * i + 1] + e,
      b * at[2 * i] + d * at[2 * i + 1] + f,
    );
    ctx.globalAlpha = color[4 * i + 3];
    if (color[4 * i] !== red || color[4 * i + 1] !== green || color[4 * i + 2] !== blue) {
      [red, green, blue] = [color[4 * i], color[4 * i + 1], color[4 * i + 2]];
      ctx[stroke ? "strokeStyle" : "fillStyle"] = cssColor(red, green, blue);
    }
    const outline = poses.outlines[pose[i]];
    if (!outline) {
      const pixels = pixelsFor(poses.sources[pose[i]], zoom * Math.abs(sx), zoom * Math.abs(sy));
      if (hasHardEdges(pixels)) shear(ctx);
      ctx.drawImage(tint(pixels, red, green, blue), ...asRect(poses.bounds[pose[i]]));
    } else if (isTangled(outline)) {
      const ink = cssColor(red, green, blue);
      drawShape(ctx, {
        outline,
        fill: stroke ? null : ink,
        stroke: stroke && { ...stroke, fill: ink },
      });
    } else if (stroke) ctx.stroke(outline.path);
    else ctx.fill(pathAtScale(outline, zoom * Math.max(Math.abs(sx), Math.abs(sy))), outline.rule);
  }
  ctx.globalAlpha = 1;
  ctx.globalCompositeOperation = "source-over";
}

/** Multiplies images by colours, which no blend mode does where they are translucent. */
function tinter() {
  /** @type {Map<Pixels, {ctx: Context, plain: ImageData, out: ImageData, color: string}>} */
  const copies = new Map();
  /** @param {Pixels} pixels @param {number[]} rgb */
  return (pixels, ...rgb) => {
    if (rgb.every((channel) => channel === 1)) return pixels;
    const { width, height } = pixels;
    let copy = copies.get(pixels);
    if (!copy) {
      const ctx = newContext(width, height, true);
      ctx.drawImage(pixels, 0, 0);
      const plain = ctx.getImageData(0, 0, width, height);
      copy = { ctx, plain, out: new ImageData(plain.data.slice(), width), color: "" };
      copies.set(pixels, copy);
    }
    if (copy.color !== rgb.join()) {
      copy.color = rgb.join();
      const [from, to] = [copy.plain.data, copy.out.data];
      for (let i = 0; i < from.length; i += 4) {
        for (let k = 0; k < 3; k++) to[i + k] = from[i + k] * rgb[k];
      }
      copy.ctx.putImageData(copy.out, 0, 0);
    }
    return copy.ctx.canvas;
  };
}
