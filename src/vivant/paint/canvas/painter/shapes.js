/** Shapes and text, on a context that is already in their units. */
/** @import { Fill, Matrix, Outline, Shape, Stroke, Text } from "../nodes.d.ts" */
/** @import { Context } from "./targets.js" */
import { asRect, hasArea, mapBounds, overlap, pad, roundedOut, stretch } from "./geometry.js";
import { isTangled, tangledCoverage } from "./tangled.js";
import { drawTarget, giveBack } from "./targets.js";

// Text is laid out at this size and then scaled, since browsers round and limit small sizes.
const LAYOUT_SIZE = 100;
const HEX = Array.from({ length: 256 }, (_, level) => level.toString(16).padStart(2, "0"));

/** @param {Context} ctx @param {Fill} fill @param {number} k a factor on its units */
function styleOf(ctx, fill, k = 1) {
  if (typeof fill === "string") return fill;
  const [x, y, p, q] = fill.place.map((value) => k * value);
  const gradient = fill.radial
    ? ctx.createRadialGradient(x, y, 0, x, y, p)
    : ctx.createLinearGradient(x, y, p, q);
  for (const [stop, color] of fill.stops) gradient.addColorStop(stop, color);
  return gradient;
}

/** @param {Context} ctx @param {Stroke} stroke */
export function setPen(ctx, stroke) {
  ctx.lineWidth = stroke.width;
  ctx.lineCap = stroke.cap;
  ctx.lineJoin = stroke.join;
  // WebKit takes a limit of just 10 for no change, and then keeps Skia's own, which is 4.
  ctx.miterLimit = stroke.miterLimit + 1e-4;
  ctx.lineDashOffset = stroke.dashOffset;
  ctx.setLineDash(stroke.dash);
}

/** How far past its outline a stroke can paint. @param {Stroke | null} stroke */
export function penReach(stroke) {
  if (!stroke) return 0;
  return (stroke.width / 2) * Math.max(Math.SQRT2, stroke.join === "miter" ? stroke.miterLimit : 0);
}

/** @param {Context} ctx @param {Omit<Shape, "kind">} shape */
export function drawShape(ctx, { outline, fill, stroke }) {
  if (fill && isTangled(outline)) drawTangled(ctx, outline, fill, null);
  else if (fill) {
    ctx.fillStyle = styleOf(ctx, fill);
    if (outline.form === "bar") ctx.fillRect(...asRect(outline.bounds));
    else ctx.fill(outline.path, outline.rule);
  }
  if (stroke && !stroke.dash.length && isTangled(outline))
    drawTangled(ctx, outline, stroke.fill, stroke);
  else if (stroke) {
    setPen(ctx, stroke);
    ctx.strokeStyle = styleOf(ctx, stroke.fill);
    ctx.stroke(outline.path);
  }
}

/** @param {Context} ctx @param {Outline} outline @param {Fill} fill @param {Stroke | null} stroke */
function drawTangled(ctx, outline, fill, stroke) {
  const { a, b, c, d, e, f } = ctx.getTransform();
  /** @type {Matrix} */
  const m = [a, b, c, d, e, f];
  const inked = pad(outline.bounds, penReach(stroke));
  const box = roundedOut(overlap(mapBounds(m, inked), [0, 0, ctx.canvas.width, ctx.canvas.height]));
  if (!hasArea(box)) return;
  const ink = tangledCoverage(outline, stroke, m, box);
  ink.ctx.save();
  ink.ctx.setTransform(a, b, c, d, e - box[0], f - box[1]);
  ink.ctx.globalCompositeOperation = "source-in";
  ink.ctx.fillStyle = styleOf(ink.ctx, fill);
  ink.ctx.fillRect(...asRect(pad(inked, 2 / stretch(m))));
  ink.ctx.restore();
  ctx.save();
  ctx.resetTransform();
  drawTarget(ctx, ink, box[0], box[1], ctx.globalCompositeOperation);
  ctx.restore();
  giveBack(ink);
}

/** In white. @param {Context} ctx @param {Outline} outline @param {Stroke | null} stroke */
export function drawPose(ctx, outline, stroke) {
  const fill = stroke ? null : "#fff";
  drawShape(ctx, { outline, fill, stroke: stroke && { ...stroke, fill: "#fff" } });
}

/** @param {Context} ctx @param {Text} text */
export function drawText(ctx, { x, y, size, width, string, family, fill, stroke }) {
  if (!size) return;
  const k = LAYOUT_SIZE / size;
  /** @type {[string, number, number, number]} */
  const fitted = [string, k * (x + width / 2), k * y, k * width];
  ctx.font = `${LAYOUT_SIZE}px ${family}`;
  ctx.textAlign = "center";
  ctx.scale(1 / k, 1 / k);
  if (fill) {
    ctx.fillStyle = styleOf(ctx, fill, k);
    ctx.fillText(...fitted);
  }
  if (stroke) {
    const dash = stroke.dash.map((length) => k * length);
    setPen(ctx, { ...stroke, width: k * stroke.width, dash, dashOffset: k * stroke.dashOffset });
    ctx.strokeStyle = styleOf(ctx, stroke.fill, k);
    ctx.strokeText(...fitted);
  }
}

/** Channels are in 0..1. @param {number} r @param {number} g @param {number} b */
export function cssColor(r, g, b, a = 1) {
  const [red, green, blue] = [Math.round(255 * r), Math.round(255 * g), Math.round(255 * b)];
  // Hex is the quickest to parse, but would round the alpha.
  if (a < 1) return `rgba(${red},${green},${blue},${a.toFixed(4)})`;
  return `#${HEX[red]}${HEX[green]}${HEX[blue]}`;
}
