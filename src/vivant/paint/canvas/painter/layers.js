/** A layer's effects. `recolored` and `blurred` take a borrowed target, and give another. */
/** @import { GridBlur, Layer, Recolor } from "../nodes.d.ts" */
/** @import { Target } from "./targets.js" */
import { asRect } from "./geometry.js";
import { drawShape } from "./shapes.js";
import { isTangled } from "./tangled.js";
import { borrowTarget, clear, drawTarget, flood, giveBack, shear } from "./targets.js";

const HAS_FILTERS = "filter" in OffscreenCanvasRenderingContext2D.prototype;
// Chromium's filter is boxes of whole pixels, which cannot make a narrower blur than this.
const NARROWEST_FILTER = 1;
// Without a filter, a blur of more cells than this is worked on half as many.
const WIDEST_SMEAR = 2;
// So that a blur that is nearly flat needs no more than a few times its pixels.
const FINEST_SPACING = 1 / 8;
// The variance, in cells, that halving and enlarging again add by themselves.
const HALVING = 0.85;
// A canvas may round a sample's place down to these parts of a pixel, so other shifts would creep.
const SUBPIXELS = 16;

/**
 * Blends a layer's pixels with the target, whose clip is the layer's box.
 * @param {Target} target @param {Target} pixels @param {Layer} layer @param {Target | null} mask
 */
export function composite({ ctx }, pixels, layer, mask) {
  const { clip, alpha, mode, place } = layer;
  const [left, top, width, height] = asRect(layer.scissor.box);
  const [across, down] = pixels.spacing ?? [1, 1];
  if (mask || (clip && isTangled(clip))) {
    const masked = borrowTarget(width, height);
    masked.ctx.translate(-left, -top);
    masked.ctx.transform(...place);
    masked.ctx.scale(across, down);
    drawTarget(masked.ctx, pixels);
    giveBack(limit(masked, layer, mask));
    ctx.resetTransform();
    drawTarget(ctx, masked, left, top, mode);
    giveBack(masked);
    return;
  }
  ctx.save();
  if (clip) {
    ctx.setTransform(...layer.transform);
    ctx.clip(clip.path, clip.rule);
  }
  ctx.globalAlpha = alpha;
  ctx.setTransform(...place);
  ctx.scale(across, down);
  drawTarget(ctx, pixels, 0, 0, mode);
  ctx.restore();
}

/**
 * Moves the target towards what was painted on a copy of it, as far as the layer lets through.
 * @param {Target} target @param {Target} painted @param {Layer} layer @param {Target | null} mask
 */
export function mixInto({ ctx }, painted, layer, mask) {
  const [left, top] = layer.scissor.box;
  const coverage = limit(painted, layer, mask);
  ctx.resetTransform();
  drawTarget(ctx, coverage, left, top, "destination-out");
  drawTarget(ctx, painted, left, top, "lighter");
  giveBack(coverage);
}

/**
 * Multiplies pixels that lie on a layer's box by its opacity, clip and mask, and lends that product.
 * @param {Target} pixels @param {Layer} layer @param {Target | null} mask
 */
function limit(pixels, { scissor, alpha, clip, transform }, mask) {
  const [left, top, width, height] = asRect(scissor.box);
  const coverage = borrowTarget(width, height);
  const { ctx } = coverage;
  ctx.save();
  ctx.globalAlpha = alpha;
  ctx.translate(-left, -top);
  ctx.transform(...transform);
  if (clip) drawShape(ctx, { outline: clip, fill: "#000", stroke: null });
  else flood(ctx, "#000");
  ctx.restore();
  if (mask) drawTarget(ctx, mask, 0, 0, "destination-in");
  pixels.ctx.resetTransform();
  drawTarget(pixels.ctx, coverage, 0, 0, "destination-in");
  return coverage;
}

/** @param {Target} pixels @param {Recolor} recolor @returns {Target} */
export function recolored(pixels, { color, replaces }) {
  if (replaces) {
    flood(pixels.ctx, color, "source-in");
    return pixels;
  }
  // Multiplying is right only where both are opaque. Dodging by 1 - alpha divides alpha out.
  const [, , width, height] = pixels.bounds;
  const [tinted, gaps] = [borrowTarget(width, height), borrowTarget(width, height)];
  drawTarget(gaps.ctx, pixels);
  flood(gaps.ctx, "#000", "source-in");
  flood(gaps.ctx, "#fff", "destination-over");
  flood(tinted.ctx, "#000");
  drawTarget(tinted.ctx, pixels);
  drawTarget(tinted.ctx, gaps, 0, 0, "color-dodge");
  flood(tinted.ctx, color, "multiply");
  drawTarget(tinted.ctx, pixels, 0, 0, "destination-in");
  giveBack(gaps);
  giveBack(pixels);
  return { ...tinted, spacing: pixels.spacing };
}

/**
 * From what was painted in detail, to a blurred pixel for each cell.
 * @param {Target} sharp @param {GridBlur} blur @returns {Target}
 */
export function blurred(sharp, { sigmas, detail }) {
  const isFiltered = HAS_FILTERS && Math.max(...sigmas) >= NARROWEST_FILTER;
  // A canvas's filter blurs alike both ways, so the cells are stretched until that suits.
  const round = Math.max(Math.min(...sigmas), Math.max(...sigmas) / 2);
  const spacing = sigmas.map((sigma) => {
    if (isFiltered) return Math.max(sigma / round || 1, FINEST_SPACING);
    return sigma > WIDEST_SMEAR ? 2 : 1;
  });
  let pixels = sharp;
  let left = detail.map((each, axis) => 1 / (each * spacing[axis]));
  while (left.some((scale) => Math.abs(scale - 1) > 1e-3)) {
    // At exactly half the size, a bilinear sample is the mean of its square.
    const steps = left.map((scale) => Math.max(scale, 0.5));
    const [, , width, height] = pixels.bounds;
    const resized = borrowTarget(
      Math.ceil(width * steps[0] - 0.01),
      Math.ceil(height * steps[1] - 0.01),
    );
    resized.ctx.scale(steps[0], steps[1]);
    drawTarget(resized.ctx, pixels);
    resized.ctx.resetTransform();
    giveBack(pixels);
    pixels = resized;
    left = left.map((scale, axis) => scale / steps[axis]);
  }
  const other = borrowTarget(pixels.bounds[2], pixels.bounds[3]);
  if (isFiltered) {
    other.ctx.filter = `blur(${round.toFixed(3)}px)`;
    drawTarget(other.ctx, pixels);
    other.ctx.filter = "none";
    giveBack(pixels);
    return { ...other, spacing };
  }
  // Each bilinear shift by f of a pixel adds f (1 - f) to the variance.
  const variances = sigmas.map((s, axis) => (spacing[axis] > 1 ? (s * s - HALVING) / 4 : s * s));
  const trips = Math.ceil(2 * Math.max(...variances));
  for (let trip = 0; trip < trips; trip++) {
    const [dx, dy] = variances.map((each) => shiftFor(each / 2 - trip / 4));
    shift(pixels, other, dx, dy);
    shift(other, pixels, -dx, -dy);
  }
  giveBack(other);
  return { ...pixels, spacing };
}

/** @param {Target} from @param {Target} to @param {number} dx @param {number} dy */
function shift(from, to, dx, dy) {
  clear(to.ctx);
  shear(to.ctx);
  drawTarget(to.ctx, from, dx, dy);
}

/** The shift that adds as much of this variance as one can. @param {number} variance */
function shiftFor(variance) {
  const exact = 0.5 - Math.sqrt(Math.max(0.25 - variance, 0));
  return Math.max(Math.round(exact * SUBPIXELS), 0) / SUBPIXELS;
}
