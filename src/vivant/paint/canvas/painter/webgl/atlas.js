/** A crowd's poses as the layers of one mipmapped texture. */
/** @import { Bounds, Crowd } from "../../nodes.d.ts" */
/** @import { Pixels } from "../sources.js" */
import { TEXELS_A_PIXEL } from "../faint.js";
import { asRect, hasArea, pad } from "../geometry.js";
import { drawPose, penReach } from "../shapes.js";
import { clear, newContext } from "../targets.js";

/**
 * @typedef {object} Atlas
 * @property {number} density texels for each unit of a pose
 * @property {number} width of a layer
 * @property {number} height
 * @property {number} bytes
 * @property {Bounds[]} bounds what each layer shows from its top left, in its pose's units
 */

const MOST_ATLAS_BYTES = 32 << 20;
const LONGEST_LAYER = 2048;
// Clear texels round a path, so that small copies of it do not end at an edge.
const MARGIN_SHARE = 1 / 32;

/**
 * The layout for members of up to `scale` pixels a unit, or null if it would be too large.
 * @param {Crowd} crowd @param {number} scale @param {number} mostLayers
 * @returns {Atlas | null}
 */
export function planAtlas({ poses, stroke }, scale, mostLayers) {
  const isImages = poses.sources.length > 0;
  const bounds = poses.bounds.map((each) => {
    /** @type {Bounds} */
    const inked = each[0] <= each[2] ? pad(each, penReach(stroke)) : [0, 0, 0, 0];
    const [, , w, h] = asRect(inked);
    return isImages ? inked : pad(inked, MARGIN_SHARE * Math.max(w, h));
  });
  if (bounds.length > mostLayers || !bounds.some(hasArea)) return null;
  const extents = [2, 3].map((side) => Math.max(...bounds.map((each) => asRect(each)[side])));
  const wanted = 2 ** Math.ceil(Math.log2(scale * (isImages ? 1 : TEXELS_A_PIXEL)));
  for (let density = wanted; density >= scale; density /= 2) {
    const [width, height] = extents.map(
      (side) => 2 ** Math.ceil(Math.log2(Math.max(side * density, 1))),
    );
    const bytes = (width * height * bounds.length * (isImages ? 4 : 1) * 4) / 3;
    if (Math.max(width, height) <= LONGEST_LAYER && bytes <= MOST_ATLAS_BYTES) {
      return { density, width, height, bytes, bounds };
    }
  }
  return null;
}

/**
 * Paints the poses into the texture that is bound.
 * @param {WebGL2RenderingContext} gl @param {Atlas} atlas @param {Crowd} crowd
 * @param {Pixels[]} images those of its sources, if it has any
 */
export function fillAtlas(gl, { density, width, height, bounds }, { poses, stroke }, images) {
  const isImages = poses.sources.length > 0;
  const target = gl.TEXTURE_2D_ARRAY;
  const levels = 1 + Math.log2(Math.max(width, height));
  gl.texStorage3D(target, levels, isImages ? gl.RGBA8 : gl.R8, width, height, bounds.length);
  const ctx = newContext(width, height, true);
  bounds.forEach(([left, top], layer) => {
    clear(ctx);
    if (isImages) {
      // Each fills its layer, so that its edges are clamped.
      ctx.drawImage(images[layer], 0, 0, width, height);
    } else {
      ctx.setTransform(density, 0, 0, density, -density * left, -density * top);
      drawPose(ctx, poses.outlines[layer], stroke);
    }
    const format = isImages ? gl.RGBA : gl.RED;
    gl.texSubImage3D(
      target,
      0,
      0,
      0,
      layer,
      width,
      height,
      1,
      format,
      gl.UNSIGNED_BYTE,
      ctx.canvas,
    );
  });
  gl.generateMipmap(target);
  gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_NEAREST);
  gl.texParameteri(target, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
  gl.texParameteri(target, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
}
