/** Executes display lists on a canvas. `paint/plan` has made every decision. */
/** @import * as N from "../nodes.d.ts" */
/** @import { Target } from "./targets.js" */
/** @import { Gpu } from "./webgl/context.js" */
import { drawCrowd } from "./crowds.js";
import { drawFaintCrowd, drawFaintLayers, needsPrecision } from "./faint.js";
import { asRect, stretch } from "./geometry.js";
import { KeptTarget } from "./kept.js";
import { blurred, composite, mixInto, recolored } from "./layers.js";
import { drawMesh, mipmapsFor } from "./meshes.js";
import { drawShape, drawText } from "./shapes.js";
import { drawImage } from "./sources.js";
import { borrowTarget, clear, copyOf, drawTarget, giveBack, newTarget } from "./targets.js";
import { lacksGpu, sharedGpu } from "./webgl/context.js";

/** @typedef {"auto" | "always" | "never"} UseGpu */
/** @typedef {(target: Target, items: N.Item[]) => void} PaintItems */

// Smaller crowds take a canvas less time than the copy from WebGL does.
const FEWEST_FOR_GPU = 100;
/** @type {GlobalCompositeOperation} */
const NORMAL = "source-over";

export class Painter {
  #kept = new KeptTarget();
  /** @type {Map<string, KeptTarget>} */
  #insets = new Map();
  /** @type {Target | null} */
  #backdrop = null;
  /** @type {Gpu | null} */
  #gpu = null;
  #frame = 0;
  #step = 0;
  #isFleeting = false;
  #useGpu;
  #ctx;

  /** @param {HTMLCanvasElement} canvas @param {UseGpu} [useGpu] for crowds, meshes and fields */
  constructor(canvas, useGpu = "auto") {
    const ctx = canvas.getContext("2d");
    if (!ctx) throw new Error("This canvas cannot be painted on.");
    this.#ctx = ctx;
    this.#useGpu = useGpu;
  }

  /** It must be given every frame, in order. @param {N.Frame} frame */
  paint({ status, plan, drawings, kept }) {
    if (!plan) return;
    drawings.forEach(this.#paintDrawing);
    const ctx = this.#ctx;
    const { width, height } = ctx.canvas;
    /** @type {Target} */
    const target = { ctx, bounds: [0, 0, width, height] };
    clear(ctx, plan.clearColor);
    if (!plan.reusesBackdrop && this.#backdrop) giveBack(this.#backdrop);
    if (!plan.reusesBackdrop) this.#backdrop = null;
    if (this.#backdrop) drawTarget(ctx, this.#backdrop);
    if (plan.backdrop.length) {
      this.#paintItems(target, plan.backdrop);
      if (this.#backdrop) giveBack(this.#backdrop);
      this.#backdrop = copyOf(target, target.bounds);
    }
    this.#frame++;
    this.#isFleeting = status.idle === false;
    this.#paintItems(target, plan.items);
    this.#isFleeting = false;
    if (kept) this.#kept.show(target, kept, this.#paintItems, this.#paintDrawing);
  }

  /** @param {N.Drawing} drawing */
  #paintDrawing = ({ source, size, items, name = "", kept }) => {
    if (!size) return;
    const drawn = newTarget(...size);
    if (kept) {
      const paint = this.#insets.get(name) ?? new KeptTarget();
      this.#insets.set(name, paint);
      clear(drawn.ctx, kept.background);
      paint.show(drawn, kept, this.#paintItems, this.#paintDrawing);
    }
    this.#paintItems(drawn, items);
    source.pixels = /** @type {OffscreenCanvas} */ (drawn.ctx.canvas);
  };

  /** @type {PaintItems} */
  #paintItems = (target, items) => {
    const { ctx } = target;
    const outerStep = this.#step;
    this.#step = target.step ?? outerStep;
    let scissor = "";
    ctx.save();
    /** @type {N.FaintLayer[]} */
    const faint = [];
    for (const item of items) {
      if (item.kind === "faint") {
        this.#gpu?.flush();
        faint.push(item);
        continue;
      }
      if (faint.length) drawFaintLayers(target, faint.splice(0), this.#paintItems);
      const isDraw = item.kind === "draw";
      const mayWait = isDraw && (item.node.kind === "crowd" || item.node.kind === "mesh");
      if (!mayWait) this.#gpu?.flush();
      if (item.scissor.key !== scissor) {
        this.#gpu?.flush();
        scissor = item.scissor.key;
        ctx.restore();
        ctx.save();
        if (scissor !== `${target.bounds}`) {
          ctx.resetTransform();
          ctx.beginPath();
          ctx.rect(...asRect(item.scissor.box));
          ctx.clip();
        }
      }
      if (isDraw) this.#draw(target, item);
      else this.#layer(target, item);
    }
    if (faint.length) drawFaintLayers(target, faint, this.#paintItems);
    this.#gpu?.flush();
    ctx.restore();
    this.#step = outerStep;
  };

  /** @param {Target} target @param {N.Draw} draw */
  #draw(target, draw) {
    const { node, transform: m, alpha, mode } = draw;
    const { ctx } = target;
    if (node.kind === "crowd") this.#crowd(target, node, draw);
    else if (node.kind === "extended") {
      const [useGpu, frame, isFleeting] = [this.#useGpu, this.#frame, this.#isFleeting];
      const step = this.#step;
      const render = (/** @type {N.RenderPass} */ pass) => this.#rendered(pass);
      const painting = { target, render, useGpu, lacksGpu, frame, step, isFleeting };
      node.extension.draw?.(node.payload, painting);
    } else if (node.kind === "mesh") {
      const mipmaps = mipmapsFor(node, m);
      if (this.#gpuFor(target, FEWEST_FOR_GPU)?.mesh(target, node, m, mipmaps)) return;
      this.#gpu?.flush();
      drawMesh(target, node, m, mipmaps);
    } else {
      ctx.setTransform(m[0], m[1], m[2], m[3], m[4], m[5]);
      if (alpha < 1) ctx.globalAlpha = alpha;
      if (mode !== NORMAL) ctx.globalCompositeOperation = mode;
      if (node.kind === "shape") drawShape(ctx, node);
      else if (node.kind === "text") drawText(ctx, node);
      else if (node.kind === "image") drawImage(target, node, m);
      else {
        // A canvas takes twice as long to draw on itself.
        const copy = copyOf(target, target.bounds);
        ctx.setTransform(
          1,
          0,
          0,
          1,
          m[0] * node.dx + m[2] * node.dy,
          m[1] * node.dx + m[3] * node.dy,
        );
        ctx.globalAlpha = node.alpha;
        drawTarget(ctx, copy);
        ctx.globalAlpha = 1;
        giveBack(copy);
      }
      if (alpha < 1) ctx.globalAlpha = 1;
      if (mode !== NORMAL) ctx.globalCompositeOperation = NORMAL;
    }
  }

  /**
   * WebGL, if it is the faster way to paint so many members. Without a real GPU it never is.
   * @param {Target} target @param {number} members
   */
  #gpuFor(target, members) {
    if (this.#useGpu === "never") return null;
    if (this.#gpu?.isOn(target)) return this.#gpu;
    if (this.#useGpu === "auto" && (members < FEWEST_FOR_GPU || lacksGpu())) return null;
    this.#gpu = sharedGpu();
    return this.#gpu;
  }

  /** @param {Target} target @param {N.Crowd} crowd @param {N.Draw} draw */
  #crowd(target, crowd, draw) {
    const { transform: m, mode } = draw;
    if (!crowd.pose.length || !stretch(m)) return;
    const isFaint = needsPrecision(target, crowd, draw);
    // What a GPU leaves over cannot be carried on to the next step of kept paint.
    const gpu = isFaint && target.isKept ? null : this.#gpuFor(target, crowd.pose.length);
    if (gpu?.crowd(target, crowd, m, mode, isFaint)) return;
    this.#gpu?.flush();
    if (isFaint) drawFaintCrowd(target, crowd, draw);
    else drawCrowd(target.ctx, crowd, m, mode);
  }

  /** @param {Target} target @param {N.Layer} layer */
  #layer(target, layer) {
    const mask = layer.mask && this.#rendered(layer.mask);
    if (layer.passThrough) {
      const painted = copyOf(target, layer.scissor.box);
      this.#paintItems(painted, layer.source.items);
      mixInto(target, painted, layer, mask);
      giveBack(painted);
    } else {
      const pixels = this.#rendered(layer.source);
      composite(target, pixels, layer, mask);
      if (!layer.source.isHeld) giveBack(pixels);
    }
    if (mask && !layer.mask?.isHeld) giveBack(mask);
  }

  /** A pass that is held keeps its pixels. @param {N.RenderPass} pass */
  #rendered(pass) {
    if (pass.pixels) return pass.pixels;
    let pixels = borrowTarget(...pass.size);
    const wasFleeting = this.#isFleeting;
    this.#isFleeting &&= !pass.isHeld;
    this.#paintItems(pixels, pass.items);
    this.#isFleeting = wasFleeting;
    if (pass.blur) pixels = blurred(pixels, pass.blur);
    if (pass.recolor) pixels = recolored(pixels, pass.recolor);
    if (pass.isHeld) Object.assign(pass, { pixels, items: [] });
    return pixels;
  }
}
