/** How much room a group's layer needs, and blurring it. */
/** @import { Bounds, Children, Picture } from "./nodes.d.ts" */
/** @import { Sheet } from "./sheets.js" */
import { crowdBounds } from "./crowds.js";
import { penReach, textBounds } from "./ink.js";
import { borrowSheet, drawSheet, giveBack, wipe } from "./sheets.js";
import { boundsOfPoints, EVERYWHERE, mapBounds, NOWHERE, overlap, pad, unite } from "./space.js";

// In standard deviations.
export const BLUR_REACH = 3;
const HAS_FILTERS = "filter" in OffscreenCanvasRenderingContext2D.prototype;
// A wider blur is done on fewer pixels, and enlarged.
export const WIDEST_BLUR = HAS_FILTERS ? 8 : 2;

/** A box that holds all their paint. @param {Children} children @returns {Bounds} */
export function childrenBounds(children) {
  children.bounds ??= children.pictures.reduce(
    (earlier, picture) => unite(earlier, pictureBounds(picture, earlier)),
    NOWHERE,
  );
  return children.bounds;
}

/** @param {Picture} picture @param {Bounds} earlier of its siblings @returns {Bounds} */
export function pictureBounds(picture, earlier) {
  switch (picture.kind) {
    case "shape":
      return pad(picture.outline.bounds, penReach(picture.stroke));
    case "text":
      return textBounds(picture);
    case "image":
      return picture.bounds;
    case "mesh":
      return boundsOfPoints(picture.vertices);
    case "crowd":
      return crowdBounds(picture);
    case "echo":
      return mapBounds([1, 0, 0, 1, picture.dx, picture.dy], earlier);
    case "group": {
      const blurred = pad(childrenBounds(picture.children), BLUR_REACH * picture.sigma);
      return mapBounds(picture.transform, overlap(blurred, picture.mask?.bounds ?? EVERYWHERE));
    }
  }
}

/** Takes a borrowed sheet, and gives another. @param {Sheet} sheet @param {number} sigma pixels */
export function blurSheet(sheet, sigma) {
  if (!HAS_FILTERS) return smear(sheet, sigma);
  const blurred = borrowSheet(sheet.bounds[2], sheet.bounds[3]);
  blurred.ctx.filter = `blur(${sigma.toFixed(3)}px)`;
  drawSheet(blurred.ctx, sheet);
  blurred.ctx.filter = "none";
  giveBack(sheet);
  return blurred;
}

/**
 * A blur from bilinear shifts there and back. Each by f of a pixel adds f (1 - f) to the variance.
 * @param {Sheet} sheet @param {number} sigma
 */
function smear(sheet, sigma) {
  const trips = Math.ceil(2 * sigma * sigma);
  const shift = 0.5 - Math.sqrt(Math.max(0.25 - (sigma * sigma) / (2 * trips), 0));
  const other = borrowSheet(sheet.bounds[2], sheet.bounds[3]);
  for (let trip = 0; trip < trips; trip++) {
    drawSheet(other.ctx, sheet, shift, shift);
    wipe(sheet.ctx);
    drawSheet(sheet.ctx, other, -shift, -shift);
    wipe(other.ctx);
  }
  giveBack(other);
  return sheet;
}
