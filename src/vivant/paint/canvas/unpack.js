/** Reads the messages that `packed.py` writes. */
/** @import * as N from "./nodes.d.ts" */
/** @import { Extension, LoadExtension } from "./extensions/extensions.d.ts" */
import { boundsOfPoints, hasArea, mapBounds, NOWHERE, unite } from "./painter/geometry.js";
import { cssColor } from "./painter/shapes.js";
import { TOOLS } from "./painter/tools.js";

const VERSION = 4;
const HEAD_BYTES = 16;
/** @type {CanvasLineCap[]} */
const CAPS = ["butt", "round", "square"];
/** @type {CanvasLineJoin[]} */
const JOINS = ["miter", "round", "bevel"];
/** @type {N.Outline["form"][]} */
const FORMS = ["path", "bar", "disc"];
// In the order of `BLEND_MODES`.
const MODES = /** @type {GlobalCompositeOperation[]} */ (
  `source-over lighter multiply screen overlay darken lighten difference color-dodge color-burn
  hard-light soft-light exclusion hue saturation color luminosity`.split(/\s+/)
);
// An item starts with its kind times KIND, plus a flag for each part of the state that follows.
const [NEW_TRANSFORM, NEW_SCISSOR, BLENDS, KIND] = [1, 2, 4, 8];
const [LAYER, FAINT_LAYER, EXTENDED] = [6, 7, 8];
const GENERIC_FAMILY = /^(serif|sans-serif|monospace)$/i;
const utf8 = new TextDecoder();

/** Holds what a packer has sent once, for as long as that packer says. */
export class Unpacker {
  /** @type {Map<number, any>} */
  held = new Map();
  #numbers = new Float64Array();
  #next = 0;
  #bytes = new ArrayBuffer(0);
  #arraysAt = 0;
  /** @type {Promise<unknown>[]} */
  #decoding = [];
  /** @type {number[]} */
  #dropped = [];
  /** @type {N.Drawing[]} */
  #drawings = [];
  /** @type {Record<string, Extension>} */
  #extensions = {};
  #load;

  /** @param {LoadExtension} load */
  constructor(load) {
    this.#load = load;
  }

  /** @param {ArrayBuffer | ArrayBufferView} message @returns {Promise<N.Frame>} */
  async read(message) {
    this.#bytes = ArrayBuffer.isView(message)
      ? new Uint8Array(message.buffer, message.byteOffset, message.byteLength).slice().buffer
      : message;
    const [version, textBytes, count] = new Uint32Array(this.#bytes, 0, 3);
    if (version !== VERSION) throw new Error("The scene and its page are of different versions.");
    const status = JSON.parse(utf8.decode(new Uint8Array(this.#bytes, HEAD_BYTES, textBytes)));
    this.#numbers = new Float64Array(this.#bytes, HEAD_BYTES + textBytes, count);
    this.#arraysAt = HEAD_BYTES + textBytes + 8 * count;
    this.#next = 0;
    this.#drop(this.#number() ? [...this.held.keys()] : this.#dropped);
    // The kept paint of any insets, and then the plan.
    const parts = this.#number();
    for (let n = 1; n < parts; n++) this.#source();
    const plan = parts ? this.#plan() : null;
    const kept = plan && this.#number() ? this.#kept() : null;
    this.#dropped = this.#list(() => this.#number());
    await Promise.all(this.#decoding.splice(0));
    return { status, plan, drawings: this.#drawings.splice(0), kept };
  }

  close() {
    this.#drop([...this.held.keys()]);
  }

  /** @param {number[]} ids */
  #drop(ids) {
    for (const id of ids) this.held.delete(id);
  }

  #number() {
    return this.#numbers[this.#next++];
  }

  /** @returns {N.Bounds} */
  #four() {
    return [this.#number(), this.#number(), this.#number(), this.#number()];
  }

  /** x, y, w and h. @returns {N.Bounds} */
  #rect() {
    const [x, y, w, h] = this.#four();
    return [x, y, x + w, y + h];
  }

  /** @template T @param {() => T} read */
  #list(read) {
    const items = [];
    for (let left = this.#number(); left > 0; left--) items.push(read());
    return items;
  }

  /** A copy, so that what is held does not keep its whole message alive. */
  #copy() {
    const at = this.#arraysAt + this.#number();
    return this.#bytes.slice(at, at + this.#number());
  }

  /** @template T @param {(isHeld: boolean) => T} define @returns {T} */
  #once(define) {
    const id = this.#number();
    if (id > 0) return this.held.get(id);
    const thing = define(id < 0);
    if (id) this.held.set(-id, thing);
    return thing;
  }

  /** @returns {N.Matrix} */
  #matrix() {
    return [...this.#four(), this.#number(), this.#number()];
  }

  /** @returns {[number, number]} */
  #pair() {
    return [this.#number(), this.#number()];
  }

  /** @returns {N.Plan} */
  #plan() {
    return {
      reusesBackdrop: Boolean(this.#number()),
      clearColor: this.#number() ? this.#color() : null,
      backdrop: this.#items(),
      items: this.#items(),
    };
  }

  /** @returns {N.KeptPaint} */
  #kept() {
    const [wipe, fade] = [Boolean(this.#number()), this.#number()];
    const [box, background] = [this.#four(), this.#color()];
    // A drawing may show the paint so far, and so waits for the step that first has it.
    const earlier = this.#drawings.length;
    const step = () => ({ items: this.#items(), drawings: this.#drawings.splice(earlier) });
    return { wipe, fade, box, background, steps: this.#list(step) };
  }

  /** @returns {N.Item[]} */
  #items() {
    /** @type {N.Matrix} */
    let transform;
    /** @type {N.Scissor} */
    let scissor;
    return this.#list(() => {
      const head = this.#number();
      if (head & NEW_TRANSFORM) transform = this.#matrix();
      if (head & NEW_SCISSOR) {
        const box = this.#four();
        scissor = { box, key: `${box}` };
      }
      const alpha = head & BLENDS ? this.#number() : 1;
      const mode = MODES[head & BLENDS ? this.#number() : 0];
      const kind = Math.floor(head / KIND);
      if (kind === FAINT_LAYER)
        return { kind: "faint", scissor, alpha, mode, items: this.#items() };
      if (kind !== LAYER)
        return { kind: "draw", transform, scissor, alpha, mode, node: this.#leaf(kind) };
      return {
        kind: "layer",
        transform,
        scissor,
        alpha,
        mode,
        place: this.#matrix(),
        passThrough: Boolean(this.#number()),
        clip: this.#number() ? this.#path() : null,
        mask: this.#number() ? this.#pass() : null,
        source: this.#pass(),
      };
    });
  }

  /** @returns {N.RenderPass} */
  #pass() {
    return this.#once((isHeld) => ({
      isHeld,
      size: this.#pair(),
      blur: this.#number() ? { sigmas: this.#pair(), detail: this.#pair() } : null,
      recolor: this.#number() ? { replaces: Boolean(this.#number()), color: this.#color() } : null,
      items: this.#items(),
    }));
  }

  /** @param {number} kind @returns {N.Leaf} */
  #leaf(kind) {
    switch (kind) {
      case 0:
        return {
          kind: "shape",
          outline: this.#outline(),
          fill: this.#fill(),
          stroke: this.#stroke(),
        };
      case 1:
        return this.#text();
      case 2:
        return {
          kind: "image",
          bounds: this.#rect(),
          smooth: Boolean(this.#number()),
          source: this.#source(),
        };
      case 3:
        return {
          kind: "mesh",
          repeat: Boolean(this.#number()),
          source: this.#source(),
          vertices: new Float64Array(this.#copy()),
          uv: new Float32Array(this.#copy()),
          triangles: new Uint32Array(this.#copy()),
        };
      case 4:
        return {
          kind: "crowd",
          poses: this.#poses(),
          stroke: this.#stroke(),
          at: new Float64Array(this.#copy()),
          angle: new Float64Array(this.#copy()),
          scale: new Float32Array(this.#copy()),
          pose: new Int32Array(this.#copy()),
          color: new Float32Array(this.#copy()),
        };
      case EXTENDED:
        return this.#extended();
      default:
        return { kind: "echo", dx: this.#number(), dy: this.#number(), alpha: this.#number() };
    }
  }

  /** @returns {N.Outline} */
  #outline() {
    const form = this.#number();
    if (form === 0) return this.#path();
    if (form === 4) return this.#glyphs();
    const [x, y, p, q] = this.#four();
    const path = new Path2D();
    let corners = [x, y, p, q];
    if (form === 1) {
      path.ellipse(x, y, p, q, 0, 0, 2 * Math.PI);
      path.closePath();
      corners = [x - p, y - q, x + p, y + q];
    } else if (form === 2) {
      path.rect(x, y, p, q);
      corners = [x, y, x + p, y + q];
    } else {
      path.moveTo(x, y);
      path.lineTo(p, q);
    }
    return {
      path,
      rule: "nonzero",
      bounds: boundsOfPoints(corners),
      form: form === 2 ? "bar" : "path",
    };
  }

  /** @returns {N.Outline} */
  #path() {
    return this.#once(() => {
      const rule = this.#number() ? "evenodd" : "nonzero";
      const form = FORMS[this.#number()];
      const verbs = new Uint8Array(this.#copy());
      return new PathOutline(verbs, new Float64Array(this.#copy()), rule, form);
    });
  }

  #color() {
    const [r, g, b, a] = this.#four();
    return cssColor(r, g, b, a);
  }

  /** @returns {N.Fill | null} */
  #fill() {
    const form = this.#number();
    if (form < 2) return form ? this.#color() : null;
    /** @returns {[number, string]} */
    const stop = () => [this.#number(), this.#color()];
    return { radial: form === 3, place: this.#four(), stops: this.#list(stop) };
  }

  /** @returns {N.Stroke | null} */
  #stroke() {
    const fill = this.#fill();
    if (!fill) return null;
    const [width, cap, join, miterLimit] = this.#four();
    const [dashOffset, dash] = [this.#number(), this.#list(() => this.#number())];
    return { fill, width, cap: CAPS[cap], join: JOINS[join], miterLimit, dashOffset, dash };
  }

  /** @returns {N.Poses} */
  #poses() {
    if (this.#number()) {
      return this.#once(() => {
        const outlines = this.#list(() => this.#path());
        return { outlines, sources: [], bounds: outlines.map((each) => each.bounds) };
      });
    }
    return this.#once(() => {
      const sources = this.#list(() => this.#source());
      /** @type {N.Bounds[]} */
      const bounds = sources.map(({ width: w, height: h }) => [-w / 2, -h / 2, w / 2, h / 2]);
      return { outlines: [], sources, bounds };
    });
  }

  /** @returns {N.Source} */
  #source() {
    return this.#once(() => {
      /** @type {N.Source} */
      const source = { width: this.#number(), height: this.#number(), copies: new Map() };
      const form = this.#number();
      if (form === 2) {
        this.#drawings.push({ source, size: this.#pair(), items: this.#items() });
        return source;
      }
      if (form === 3) {
        const [name, kept] = [utf8.decode(this.#copy()), this.#number() ? this.#kept() : null];
        this.#drawings.push({ source, size: [source.width, source.height], items: [], name, kept });
        return source;
      }
      if (form === 4) {
        this.#decoding.push(this.#external(source));
        return source;
      }
      const data = form
        ? new Blob([this.#copy()])
        : new ImageData(new Uint8ClampedArray(this.#copy()), source.width);
      const decoded = createImageBitmap(data, { premultiplyAlpha: "premultiply" });
      this.#decoding.push(decoded.then((pixels) => Object.assign(source, { pixels })));
      return source;
    });
  }

  /** Its extension is there by the time that the frame is. */
  #extended() {
    const file = utf8.decode(this.#copy());
    const payload = {
      numbers: this.#list(() => this.#number()),
      data: this.#list(() => this.#copy()),
      sources: this.#list(() => this.#source()),
      held: this.#list(() => this.#once(() => this.#copy())),
      passes: this.#list(() => this.#pass()),
    };
    const node = /** @type {N.Extended} */ ({ kind: "extended", payload });
    const load = async () => {
      const make = this.#extensions[file] ? null : await this.#load(file);
      if (make) this.#extensions[file] ??= make(TOOLS);
      node.extension = this.#extensions[file];
    };
    node.loaded = load();
    this.#decoding.push(node.loaded);
    return node;
  }

  /** @param {N.Source} source */
  async #external(source) {
    const node = this.#extended();
    /** @type {N.Drawing} */
    const drawing = { source, items: [] };
    this.#drawings.push(drawing);
    await node.loaded;
    const pixels = await node.extension.pixels?.(node.payload);
    if (typeof pixels === "function") drawing.beforeStep = pixels;
    else source.pixels = pixels;
  }

  /** A text's glyphs as one outline, so that they are no darker where they overlap. */
  #glyphs() {
    const [x, y] = this.#pair();
    const size = this.#number();
    const unit = this.#once(() => {
      const path = new Path2D();
      let bounds = NOWHERE;
      for (let left = this.#number(); left > 0; left--) {
        const glyph = this.#path();
        const [e, f] = this.#pair();
        path.addPath(glyph.path, { e, f });
        if (hasArea(glyph.bounds))
          bounds = unite(bounds, mapBounds([1, 0, 0, 1, e, f], glyph.bounds));
      }
      return { path, bounds };
    });
    const path = new Path2D();
    path.addPath(unit.path, { a: size, d: size, e: x, f: y });
    const bounds = mapBounds(
      [size, 0, 0, size, x, y],
      hasArea(unit.bounds) ? unit.bounds : [0, 0, 0, 0],
    );
    return /** @type {N.Outline} */ ({ path, rule: "nonzero", bounds, form: "path" });
  }

  /** @returns {N.Text} */
  #text() {
    const [x, y, size, width] = this.#four();
    const string = utf8.decode(this.#copy());
    const name = utf8.decode(this.#copy());
    const family = GENERIC_FAMILY.test(name) ? name : `${JSON.stringify(name)},sans-serif`;
    return {
      kind: "text",
      x,
      y,
      size,
      width,
      string,
      family,
      fill: this.#fill(),
      stroke: this.#stroke(),
    };
  }
}

/** A small pose is painted as a polygon, and most poses are not painted at once. */
class PathOutline {
  /** @type {Path2D | undefined} */
  #path;

  /**
   * @param {Uint8Array} verbs @param {Float64Array} points @param {CanvasFillRule} rule
   * @param {N.Outline["form"]} form
   */
  constructor(verbs, points, rule, form) {
    this.verbs = verbs;
    this.points = points;
    this.rule = rule;
    this.form = form;
    this.bounds = boundsOfPoints(points);
  }

  get path() {
    this.#path ??= trace(this.verbs, this.points);
    return this.#path;
  }
}

/** @param {Uint8Array} verbs as in `geometry/verbs.py` @param {Float64Array} xy */
function trace(verbs, xy) {
  const path = new Path2D();
  let i = 0;
  for (const verb of verbs) {
    if (verb === 0) path.moveTo(xy[i++], xy[i++]);
    else if (verb === 1) path.lineTo(xy[i++], xy[i++]);
    else if (verb === 2) path.quadraticCurveTo(xy[i++], xy[i++], xy[i++], xy[i++]);
    else if (verb === 3) path.bezierCurveTo(xy[i++], xy[i++], xy[i++], xy[i++], xy[i++], xy[i++]);
    else path.closePath();
  }
  return path;
}
