/** Reads the messages that `packed.py` writes. */
/** @import * as N from "./nodes.d.ts" */
import { boundsOfPoints } from "./space.js";

const VERSION = 1;
const HEAD_BYTES = 16;
/** @type {CanvasTextAlign[]} */
const ALIGNS = ["left", "center", "right"];
/** @type {CanvasLineCap[]} */
const CAPS = ["butt", "round", "square"];
/** @type {CanvasLineJoin[]} */
const JOINS = ["miter", "round", "bevel"];
/** @type {N.Poses["form"][]} */
const FORMS = ["paths", "sources", "disc"];
/** @type {GlobalCompositeOperation[]} */
const MODES = [
  "source-over",
  "lighter",
  "multiply",
  "screen",
  "overlay",
  "darken",
  "lighten",
  "difference",
];
const GENERIC_FAMILY = /^(serif|sans-serif|monospace)$/i;
const HEX = Array.from({ length: 256 }, (_, level) => level.toString(16).padStart(2, "0"));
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
    const picture = this.#number() ? this.#picture() : null;
    const kept = picture && this.#number() ? this.#kept() : null;
    this.#dropped = this.#list(() => this.#number());
    await Promise.all(this.#decoding.splice(0));
    return { status, picture, kept };
  }

  close() {
    this.#drop([...this.held.keys()]);
  }

  /** @param {number[]} ids */
  #drop(ids) {
    for (const id of ids) {
      const face = this.held.get(id)?.face;
      if (face) document.fonts.delete(face);
      this.held.delete(id);
    }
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

  /** @returns {N.KeptPaint} */
  #kept() {
    const [wipe, fade] = [Boolean(this.#number()), this.#number()];
    const [window, background] = [this.#rect(), this.#color()];
    return { wipe, fade, window, background, steps: this.#list(() => this.#picture()) };
  }

  /** @returns {N.Picture} */
  #picture() {
    switch (this.#number()) {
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
        return { kind: "image", bounds: this.#rect(), source: this.#source() };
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
          poses: this.#once(() => this.#poses()),
          stroke: this.#stroke(),
          at: new Float64Array(this.#copy()),
          angle: new Float64Array(this.#copy()),
          scale: new Float32Array(this.#copy()),
          pose: new Int32Array(this.#copy()),
          color: new Float32Array(this.#copy()),
        };
      case 5:
        return { kind: "echo", dx: this.#number(), dy: this.#number(), alpha: this.#number() };
      default:
        return {
          kind: "group",
          transform: [...this.#four(), this.#number(), this.#number()],
          opacity: this.#number(),
          mode: MODES[this.#number()],
          sigma: this.#number(),
          mask: this.#number() ? this.#path() : null,
          children: this.#once((isHeld) => this.#children(isHeld)),
        };
    }
  }

  /** @param {boolean} isHeld @returns {N.Children} */
  #children(isHeld) {
    const pictures = this.#list(() => this.#picture());
    const hasEcho = pictures.some((each) => each.kind === "echo");
    const blends = pictures.some(
      (each) => each.kind === "group" && (each.mode !== MODES[0] || each.children.looksBeneath),
    );
    return { pictures, hasEcho, looksBeneath: hasEcho || blends, isHeld };
  }

  /** @returns {N.Outline} */
  #outline() {
    const form = this.#number();
    if (form === 0) return this.#path();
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
    return { path, rule: "nonzero", bounds: boundsOfPoints(corners), isRect: form === 2 };
  }

  /** @returns {N.Outline} */
  #path() {
    return this.#once(() => {
      const rule = this.#number() ? "evenodd" : "nonzero";
      const verbs = new Uint8Array(this.#copy());
      const xy = new Float64Array(this.#copy());
      const isRect =
        verbs.length === 5 &&
        verbs.join("") === "01114" &&
        [xy[1] - xy[3], xy[2] - xy[4], xy[5] - xy[7], xy[6] - xy[0]].every((gap) => !gap);
      return {
        path: trace(verbs, xy),
        rule,
        bounds: boundsOfPoints(xy),
        isRect,
        verbs,
        points: xy,
      };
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
    const form = FORMS[this.#number()];
    if (form !== "sources") {
      const outlines = this.#list(() => this.#path());
      const bounds = outlines.map((each) => each.bounds);
      return {
        form: outlines.every((each) => each.isRect) ? "bar" : form,
        outlines,
        sources: [],
        bounds,
      };
    }
    const sources = this.#list(() => this.#source());
    /** @type {N.Bounds[]} */
    const bounds = sources.map(({ width: w, height: h }) => [-w / 2, -h / 2, w / 2, h / 2]);
    return { form, outlines: [], sources, bounds };
  }

  /** @returns {N.Source} */
  #source() {
    return this.#once(() => {
      /** @type {N.Source} */
      const source = { width: this.#number(), height: this.#number(), copies: new Map() };
      const form = this.#number();
      if (form === 2) return { ...source, picture: this.#picture() };
      const data = form
        ? new Blob([this.#copy()])
        : new ImageData(new Uint8ClampedArray(this.#copy()), source.width);
      const decoded = createImageBitmap(data, { premultiplyAlpha: "premultiply" });
      this.#decoding.push(decoded.then((pixels) => Object.assign(source, { pixels })));
      return source;
    });
  }

  /** @returns {N.Text} */
  #text() {
    const [x, y, size, lineHeight] = this.#four();
    const align = ALIGNS[this.#number()];
    const lines = utf8.decode(this.#copy()).split("\n");
    const fill = this.#fill();
    const family = this.#list(() => this.#once(() => this.#font()).family).join();
    return { kind: "text", x, y, size, lineHeight, align, lines, fill, family };
  }

  /** @returns {N.Font} */
  #font() {
    const name = utf8.decode(this.#copy());
    const data = this.#copy();
    if (!data.byteLength) {
      return { family: GENERIC_FAMILY.test(name) ? name : JSON.stringify(name || "sans-serif") };
    }
    // A page may hold several copies of this module, and they share its list of fonts.
    const family = `vivant-${Math.random().toString(36).slice(2)}`;
    const face = new FontFace(family, data);
    document.fonts.add(face);
    this.#decoding.push(face.load());
    return { family, face };
  }
}

/** Channels are in 0..1. @param {number} r @param {number} g @param {number} b */
export function cssColor(r, g, b, a = 1) {
  const [red, green, blue] = [Math.round(255 * r), Math.round(255 * g), Math.round(255 * b)];
  // Hex is the quickest to parse, but would round the alpha.
  if (a < 1) return `rgba(${red},${green},${blue},${a.toFixed(4)})`;
  return `#${HEX[red]}${HEX[green]}${HEX[blue]}`;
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
