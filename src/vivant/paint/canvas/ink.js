/** Shapes and text, on a context that is already in their units. */
/** @import { Bounds, Fill, Shape, Stroke, Text } from "./nodes.d.ts" */
/** @import { Context } from "./sheets.js" */
import { newContext } from "./sheets.js";
import { asRect } from "./space.js";

// Text is laid out at this size and then scaled, since browsers round and limit small sizes.
const LAYOUT_SIZE = 100;

/** @type {Context | undefined} */
let ruler;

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
  ctx.miterLimit = stroke.miterLimit;
  ctx.lineDashOffset = stroke.dashOffset;
  ctx.setLineDash(stroke.dash);
}

/** How far past its outline a stroke can paint. @param {Stroke | null} stroke */
export function penReach(stroke) {
  if (!stroke) return 0;
  return (stroke.width / 2) * Math.max(Math.SQRT2, stroke.join === "miter" ? stroke.miterLimit : 0);
}

/** @param {Context} ctx @param {Shape} shape */
export function drawShape(ctx, { outline, fill, stroke }) {
  if (fill) {
    ctx.fillStyle = styleOf(ctx, fill);
    if (outline.isRect) ctx.fillRect(...asRect(outline.bounds));
    else ctx.fill(outline.path, outline.rule);
  }
  if (stroke) {
    setPen(ctx, stroke);
    ctx.strokeStyle = styleOf(ctx, stroke.fill);
    ctx.stroke(outline.path);
  }
}

/** @param {Context} ctx @param {Text} text */
function setFont(ctx, text) {
  ctx.font = `${LAYOUT_SIZE}px ${text.family}`;
  ctx.textAlign = text.align;
  ctx.textRendering = "geometricPrecision";
}

/** @param {Context} ctx @param {Text} text */
export function drawText(ctx, text) {
  if (!text.size || !text.fill) return;
  const k = LAYOUT_SIZE / text.size;
  setFont(ctx, text);
  ctx.scale(1 / k, 1 / k);
  ctx.fillStyle = styleOf(ctx, text.fill, k);
  text.lines.forEach((line, row) => {
    ctx.fillText(line, k * text.x, k * text.y + row * text.lineHeight * LAYOUT_SIZE);
  });
}

/** With room to spare for accents and flourishes. @param {Text} text @returns {Bounds} */
export function textBounds(text) {
  ruler ??= newContext(1, 1);
  setFont(ruler, text);
  let ems = 0;
  for (const line of text.lines) ems = Math.max(ems, ruler.measureText(line).width / LAYOUT_SIZE);
  const { x, y, size } = text;
  const before = text.align === "left" ? 0 : text.align === "right" ? ems : ems / 2;
  const below = text.lines.length * text.lineHeight;
  return [x - (before + 1) * size, y - 2 * size, x + (ems - before + 1) * size, y + below * size];
}
