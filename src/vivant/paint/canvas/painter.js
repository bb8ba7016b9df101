/** Paints frames on a canvas. */
/** @import * as N from "./nodes.d.ts" */
/** @import { PixelsOf } from "./crowds.js" */
/** @import { Gpu } from "./gpu.js" */
/** @import { Sheet } from "./sheets.js" */
/** @import { PaintWhole } from "./sources.js" */
/** @import { Layer } from "./stills.js" */
import { drawCrowd } from "./crowds.js";
import { sharedGpu } from "./gpu.js";
import { drawShape, drawText } from "./ink.js";
import { KeptSheet } from "./kept.js";
import { BLUR_REACH, blurSheet, childrenBounds, pictureBounds, WIDEST_BLUR } from "./layers.js";
import { drawMesh, meshScale } from "./meshes.js";
import { borrowSheet, drawSheet, giveBack, wipe } from "./sheets.js";
import { pixelsFor } from "./sources.js";
import {
  asRect,
  compose,
  determinant,
  hasArea,
  IDENTITY,
  invert,
  mapBounds,
  NOWHERE,
  overlap,
  pad,
  stretch,
  unite,
  wholePixels,
} from "./space.js";
import { isWorthKeeping, Stills } from "./stills.js";

/** @typedef {"auto" | "always" | "never"} UseGpu */
/** @typedef {Pick<N.Group, "children" | "sigma" | "mask">} Layered */

// Smaller crowds take a canvas less time than the copy from WebGL does.
const FEWEST_FOR_GPU = 100;
const LONGEST_BLURRED = 4096;
// A smaller image is sampled again sooner than it is looked up and copied.
const FEWEST_PIXELS_KEPT = 256 * 256;

export class Painter {
  #kept = new KeptSheet();
  #stills = new Stills();
  /** @type {Gpu | null} */
  #gpu = null;
  #useGpu;
  #ctx;

  /** @param {HTMLCanvasElement} canvas @param {UseGpu} [useGpu] for crowds and meshes */
  constructor(canvas, useGpu = "auto") {
    const ctx = canvas.getContext("2d");
    if (!ctx) throw new Error("This canvas cannot be painted on.");
    this.#ctx = ctx;
    this.#useGpu = useGpu;
  }

  /** The frame's units are the canvas's pixels. @param {N.Frame} frame */
  paint({ picture, kept }) {
    if (!picture) return;
    const ctx = this.#ctx;
    /** @type {Sheet} */
    const sheet = { ctx, bounds: [0, 0, ctx.canvas.width, ctx.canvas.height] };
    wipe(ctx);
    this.#whole(sheet, picture, IDENTITY);
    if (kept) this.#kept.show(sheet, kept, this.#whole);
    this.#stills.endFrame();
  }

  /** @type {PaintWhole} */
  #whole = (sheet, picture, m) => {
    this.#draw(sheet, picture, m);
    this.#gpu?.flush();
  };

  /** @type {PixelsOf} */
  #pixels = (source, across, down) => pixelsFor(source, across, down, this.#whole);

  /** @param {Sheet} sheet @param {N.Picture} node @param {N.Matrix} m */
  #draw(sheet, node, m) {
    if (node.kind === "group") this.#group(sheet, node, compose(m, node.transform));
    else if (node.kind === "crowd") this.#crowd(sheet, node, m);
    else if (node.kind === "mesh") this.#mesh(sheet, node, m);
    else if (node.kind !== "echo") {
      this.#gpu?.flush();
      const { ctx } = sheet;
      ctx.setTransform(m[0], m[1], m[2], m[3], m[4], m[5]);
      if (node.kind === "shape") drawShape(ctx, node);
      else if (node.kind === "text") drawText(ctx, node);
      else this.#image(sheet, node, m);
    }
  }

  /** @param {Sheet} sheet @param {N.Image} image @param {N.Matrix} m */
  #image(sheet, image, m) {
    const { bounds, source } = image;
    const seen = overlap(mapBounds(m, bounds), sheet.bounds);
    if (!hasArea(seen)) return;
    if ((seen[2] - seen[0]) * (seen[3] - seen[1]) >= FEWEST_PIXELS_KEPT) {
      const children = { pictures: [image], hasEcho: false, looksBeneath: false, isHeld: false };
      const still = this.#still(sheet, source, { children, sigma: 0, mask: null }, m);
      if (still) return lay(sheet, still);
    }
    const [x, y, w, h] = asRect(bounds);
    const across = (Math.hypot(m[0], m[1]) * w) / source.width;
    const down = (Math.hypot(m[2], m[3]) * h) / source.height;
    sheet.ctx.drawImage(this.#pixels(source, across, down), x, y, w, h);
  }

  /**
   * WebGL, if it is the faster way to paint so many members. Without a real GPU it never is.
   * @param {Sheet} sheet @param {number} members
   */
  #gpuFor(sheet, members) {
    if (this.#useGpu === "never") return null;
    if (this.#gpu?.isOn(sheet)) return this.#gpu;
    if (this.#useGpu === "auto" && members < FEWEST_FOR_GPU) return null;
    this.#gpu = sharedGpu();
    return this.#useGpu === "auto" && this.#gpu?.isSoftware ? null : this.#gpu;
  }

  /** @param {Sheet} sheet @param {N.Crowd} crowd @param {N.Matrix} m */
  #crowd(sheet, crowd, m) {
    if (!crowd.pose.length) return;
    if (this.#gpuFor(sheet, crowd.pose.length)?.crowd(sheet, crowd, m, this.#pixels)) return;
    this.#gpu?.flush();
    drawCrowd(sheet.ctx, crowd, m, this.#pixels);
  }

  /** @param {Sheet} sheet @param {N.Mesh} mesh @param {N.Matrix} m */
  #mesh(sheet, mesh, m) {
    const pixels = this.#pixels(mesh.source, ...meshScale(mesh, m));
    if (this.#gpuFor(sheet, FEWEST_FOR_GPU)?.mesh(sheet, mesh, m, pixels)) return;
    this.#gpu?.flush();
    drawMesh(sheet, mesh, m, pixels);
  }

  /** @param {Sheet} sheet @param {N.Group} group @param {N.Matrix} m with its own transform */
  #group(sheet, group, m) {
    const { children, opacity, mode, sigma, mask } = group;
    if (!opacity || !determinant(m)) return;
    const hasEffect = opacity < 1 || mode !== "source-over";
    const still = isWorthKeeping(group) && this.#still(sheet, children, group, m);
    if (!still && !hasEffect && !sigma && !mask && !children.hasEcho) {
      for (const child of children.pictures) this.#draw(sheet, child, m);
      return;
    }
    const isCrisp = mask && !hasEffect && !children.looksBeneath && isOnPixels(mask, m);
    const needsLayer = sigma || !(isCrisp || isOneCoat(children));
    const layer = still || (needsLayer && this.#layer(sheet, group, m));
    if (needsLayer && !layer) return;
    this.#gpu?.flush();
    const { ctx } = sheet;
    ctx.save();
    if (mask) {
      ctx.setTransform(...m);
      ctx.clip(mask.path, mask.rule);
    }
    ctx.globalAlpha = opacity;
    ctx.globalCompositeOperation = mode;
    if (layer) {
      lay(sheet, layer);
      if (!still) giveBack(layer.sheet);
    } else {
      for (const child of children.pictures) this.#draw(sheet, child, m);
      this.#gpu?.flush();
    }
    ctx.restore();
  }

  /**
   * Only what goes straight onto the canvas is kept, so that layers are not kept within layers.
   * @param {Sheet} sheet @param {N.Children | N.Source} content @param {Layered} group
   * @param {N.Matrix} m
   */
  #still(sheet, content, group, m) {
    if (sheet.ctx !== this.#ctx) return null;
    const placing = [m, childrenBounds(group.children), group.sigma, group.mask?.bounds];
    return this.#stills.layer(sheet, content, placing, () => this.#layer(sheet, group, m));
  }

  /**
   * A group's children, blurred, on a sheet that holds as much of them as can show.
   * @param {Sheet} onto @param {Layered} group @param {N.Matrix} m
   */
  #layer(onto, { children, sigma, mask }, m) {
    let [inner, placing, seen] = [m, IDENTITY, onto.bounds];
    if (mask && !children.looksBeneath) seen = overlap(seen, mapBounds(m, mask.bounds));
    let zoom = stretch(m);
    const isSkewed = Math.abs(determinant(m)) < 0.99 * zoom * zoom;
    if (sigma && (isSkewed || sigma * zoom > WIDEST_BLUR)) {
      // A canvas blurs alike both ways, so paint upright and transform afterwards.
      const needed = overlap(mapBounds(invert(m), seen), childrenBounds(children));
      const longest = Math.max(needed[2] - needed[0], needed[3] - needed[1], sigma);
      zoom = Math.min(zoom, WIDEST_BLUR / sigma, LONGEST_BLURRED / longest);
      inner = [zoom, 0, 0, zoom, 0, 0];
      placing = compose(m, invert(inner));
      seen = mapBounds(invert(placing), seen);
    }
    const reach = BLUR_REACH * sigma * zoom;
    // An edge reaches into one more pixel, and each echo spreads it by another.
    const echoes = children.hasEcho ? children.pictures.filter((each) => each.kind === "echo") : [];
    const spread = 1 + echoes.length;
    const inked = pad(mapBounds(inner, childrenBounds(children)), spread);
    const area = wholePixels(overlap(pad(inked, reach), pad(seen, reach)));
    if (!hasArea(area)) return null;
    const [left, top, width, height] = asRect(area);
    let sheet = borrowSheet(width, height);
    const shifted = compose([1, 0, 0, 1, -left, -top], inner);
    let soFar = NOWHERE;
    for (const child of children.pictures) {
      if (child.kind === "echo") {
        this.#gpu?.flush();
        echo(sheet, child, shifted, pad(mapBounds(shifted, soFar), spread));
      } else this.#draw(sheet, child, shifted);
      if (children.hasEcho) soFar = unite(soFar, pictureBounds(child, soFar));
    }
    this.#gpu?.flush();
    if (sigma) sheet = blurSheet(sheet, sigma * zoom);
    return { sheet, placing: compose(placing, [1, 0, 0, 1, left, top]) };
  }
}

/** @param {Sheet} onto @param {Layer} layer */
function lay({ ctx }, { sheet, placing }) {
  ctx.setTransform(...placing);
  drawSheet(ctx, sheet);
}

/** @param {Sheet} sheet @param {N.Echo} node @param {N.Matrix} m @param {N.Bounds} inked pixels */
function echo(sheet, { dx, dy, alpha }, m, inked) {
  const { ctx, bounds } = sheet;
  const area = wholePixels(overlap(inked, bounds));
  if (!hasArea(area)) return;
  // A canvas takes twice as long to draw on itself.
  const copy = borrowSheet(bounds[2], bounds[3]);
  drawSheet(copy.ctx, sheet);
  ctx.setTransform(1, 0, 0, 1, m[0] * dx + m[2] * dy, m[1] * dx + m[3] * dy);
  ctx.globalAlpha = alpha;
  ctx.drawImage(copy.ctx.canvas, ...asRect(area), ...asRect(area));
  giveBack(copy);
  ctx.globalAlpha = 1;
}

/**
 * Whether they take one call to paint, so that effects need no layer.
 * @param {N.Children} children @returns {boolean}
 */
function isOneCoat({ pictures }) {
  if (pictures.length !== 1) return false;
  const [only] = pictures;
  return only.kind === "image" || (only.kind === "shape" && !(only.fill && only.stroke));
}

/** Whether a clip has no soft edge. @param {N.Outline} mask @param {N.Matrix} m */
function isOnPixels(mask, m) {
  return mask.isRect && !m[1] && !m[2] && mapBounds(m, mask.bounds).every(Number.isInteger);
}
