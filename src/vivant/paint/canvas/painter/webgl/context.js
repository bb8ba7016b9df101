/** Crowds and meshes through WebGL2. A run of them is copied to its target in one go. */
/** @import { Bounds, Crowd, Matrix, Mesh, Poses } from "../../nodes.d.ts" */
/** @import { Atlas } from "./atlas.js" */
/** @import { Target } from "../targets.js" */
/** @import { Pixels } from "../sources.js" */

import { crowdBounds } from "../crowds.js";
import { TEXELS_A_PIXEL } from "../faint.js";
import {
  asRect,
  boundsOfPoints,
  hasArea,
  mapBounds,
  NOWHERE,
  overlap,
  pad,
  roundedOut,
  stretch,
  unite,
} from "../geometry.js";
import { pixelsFor } from "../sources.js";
import { fillAtlas, planAtlas } from "./atlas.js";
import { isSoftwareGl, linkProgram } from "./programs.js";
import { PROGRAMS } from "./shaders.js";

const MOST_TEXTURE_BYTES = 128 << 20;
const MOST_TEXTURES = 128;
const FLOAT_EXTENSIONS = ["EXT_color_buffer_float", "EXT_float_blend"];
// The layers that stand for outlines which the shader works out by itself.
const ANALYTIC = { bar: -1, disc: -2, path: 0 };
// The floats of each attribute of a member, as in `shaders.js`.
const MEMBER_LAYOUT = [4, 2, 4, 4];
const MEMBER_FLOATS = 14;
// Members are painted in batches, which bounds the memory of their attributes.
const BATCH = 16384;

/** @type {Gpu | null | undefined} */
let shared;

/** The page's one context, since browsers allow few. Null without WebGL2. */
export function sharedGpu() {
  if (shared === undefined || shared?.gl.isContextLost()) {
    const options = { antialias: true, depth: false, stencil: false };
    const gl = new OffscreenCanvas(1, 1).getContext("webgl2", options);
    shared = gl && new Gpu(gl);
  }
  return shared;
}

/** Whether WebGL2 is missing or emulated. The first call waits for a context, for 20 ms or so. */
export function lacksGpu() {
  return sharedGpu()?.isSoftware ?? true;
}

export class Gpu {
  /** @type {Map<string, WebGLProgram | null>} */
  #programs = new Map();
  /** Oldest first. @type {Map<object | string, {texture: WebGLTexture, bytes: number}>} */
  #textures = new Map();
  #textureBytes = 0;
  /** @type {WeakMap<Poses, Map<string, Atlas | null>>} */
  #atlases = new WeakMap();
  /** @type {Float32Array | undefined} */
  #members;
  /** The target that what is painted so far belongs on. @type {Target | null} */
  #target = null;
  #painted = NOWHERE;
  /** @type {GlobalCompositeOperation} */
  #mode = "source-over";
  #blendsFloats;
  #framebuffer;

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    this.isSoftware = isSoftwareGl(gl);
    this.longestSide = gl.getParameter(gl.MAX_TEXTURE_SIZE);
    this.mostLayers = gl.getParameter(gl.MAX_ARRAY_TEXTURE_LAYERS);
    gl.enable(gl.BLEND);
    this.#blendsFloats = FLOAT_EXTENSIONS.every((name) => gl.getExtension(name));
    this.#framebuffer = gl.createFramebuffer();
    gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
    gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  }

  /** Whether paint is waiting to be copied to this target. @param {Target} target */
  isOn(target) {
    return this.#target === target;
  }

  /** Copies what is painted so far to its target. */
  flush() {
    const target = this.#target;
    if (!target) return;
    const area = roundedOut(overlap(pad(this.#painted, 1), target.bounds));
    if (hasArea(area)) {
      target.ctx.resetTransform();
      target.ctx.globalCompositeOperation = this.#mode;
      target.ctx.drawImage(this.gl.canvas, ...asRect(area), ...asRect(area));
      target.ctx.globalCompositeOperation = "source-over";
    }
    [this.#target, this.#painted] = [null, NOWHERE];
  }

  /**
   * Returns false, having painted nothing, where the poses do not fit a texture, or where the
   * members are faint and this GPU cannot blend floats.
   * @param {Target} target @param {Crowd} crowd @param {Matrix} m
   * @param {GlobalCompositeOperation} mode @param {boolean} isFaint
   */
  crowd(target, crowd, m, mode, isFaint) {
    const { gl } = this;
    const { poses, stroke } = crowd;
    if (isFaint && !this.#blendsFloats) return false;
    const isImages = poses.sources.length > 0;
    const needsAtlas = isImages || stroke || poses.outlines.some((each) => each.form === "path");
    const atlas = needsAtlas ? this.#atlas(crowd, stretch(m)) : null;
    if (needsAtlas && !atlas) return false;
    const bounds = mapBounds(m, crowdBounds(crowd));
    if (!this.#begin(target, isImages ? "sources" : "paths", bounds, mode)) return false;
    if (isFaint) this.#bindFloats();
    this.#attributes(MEMBER_LAYOUT, 1);
    this.#members ??= new Float32Array(BATCH * MEMBER_FLOATS);
    for (let first = 0; first < crowd.pose.length; first += BATCH) {
      const count = placeMembers(this.#members, crowd, first, m, atlas);
      gl.bufferData(gl.ARRAY_BUFFER, this.#members, gl.STREAM_DRAW, 0, count * MEMBER_FLOATS);
      gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, count);
    }
    if (isFaint) {
      gl.bindFramebuffer(gl.FRAMEBUFFER, null);
      this.#begin(target, "floats", bounds, mode);
      this.#attributes([], 0);
      gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
    }
    return true;
  }

  /** Makes a clear texture of floats both the one that is painted on and the one that is bound. */
  #bindFloats() {
    const { gl } = this;
    const { width, height } = gl.canvas;
    const kind = gl.TEXTURE_2D;
    this.#bind(kind, `${[width, height]}`, 16 * width * height, () => {
      gl.texStorage2D(kind, 1, gl.RGBA32F, width, height);
      gl.texParameteri(kind, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
      gl.texParameteri(kind, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    });
    const texture = gl.getParameter(gl.TEXTURE_BINDING_2D);
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.#framebuffer);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, kind, texture, 0);
    gl.clear(gl.COLOR_BUFFER_BIT);
  }

  /** @param {Target} target @param {Mesh} mesh @param {Matrix} m @param {Pixels[]} mipmaps */
  mesh(target, { vertices: xy, uv, triangles, repeat }, m, mipmaps) {
    const { gl } = this;
    if (mipmaps.some((each) => Math.max(each.width, each.height) > this.longestSide)) return false;
    if (!this.#begin(target, "mesh", mapBounds(m, boundsOfPoints(xy)), "source-over")) return false;
    const corners = new Float32Array(4 * triangles.length);
    triangles.forEach((vertex, i) => {
      corners[4 * i] = m[0] * xy[2 * vertex] + m[2] * xy[2 * vertex + 1] + m[4];
      corners[4 * i + 1] = m[1] * xy[2 * vertex] + m[3] * xy[2 * vertex + 1] + m[5];
      corners[4 * i + 2] = uv[2 * vertex];
      corners[4 * i + 3] = uv[2 * vertex + 1];
    });
    this.#attributes([4], 0);
    gl.bufferData(gl.ARRAY_BUFFER, corners, gl.STREAM_DRAW);
    const kind = gl.TEXTURE_2D;
    for (let first = 0, stop = 1; first < mipmaps.length; stop++) {
      const pixels = mipmaps[first];
      if (mipmaps[stop] === pixels) continue;
      this.#bind(kind, pixels, 4 * pixels.width * pixels.height, () => {
        gl.texImage2D(kind, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
        gl.texParameteri(kind, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
        gl.texParameteri(kind, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
      });
      gl.texParameteri(kind, gl.TEXTURE_WRAP_S, repeat ? gl.REPEAT : gl.CLAMP_TO_EDGE);
      gl.drawArrays(gl.TRIANGLES, 3 * first, 3 * (stop - first));
      first = stop;
    }
    return true;
  }

  /** @param {Target} target @param {keyof typeof PROGRAMS} name @param {Bounds} bounds @param {GlobalCompositeOperation} mode */
  #begin(target, name, bounds, mode) {
    const { gl } = this;
    const { canvas } = gl;
    if (!this.#programs.has(name)) this.#programs.set(name, linkProgram(gl, PROGRAMS[name]));
    const program = this.#programs.get(name);
    if (!program) return false;
    if (this.#target !== target || this.#mode !== mode) {
      this.flush();
      const [, , width, height] = target.bounds;
      if (canvas.width < width) canvas.width = width;
      if (canvas.height < height) canvas.height = height;
      if (gl.drawingBufferWidth < canvas.width || gl.drawingBufferHeight < canvas.height) {
        canvas.width = canvas.height = 1;
        return false;
      }
      gl.viewport(0, 0, canvas.width, canvas.height);
      gl.clear(gl.COLOR_BUFFER_BIT);
      gl.blendFunc(gl.ONE, mode === "lighter" ? gl.ONE : gl.ONE_MINUS_SRC_ALPHA);
      [this.#target, this.#mode] = [target, mode];
    }
    this.#painted = unite(this.#painted, bounds);
    gl.useProgram(program);
    gl.uniform2f(gl.getUniformLocation(program, "canvas"), canvas.width, canvas.height);
    return true;
  }

  /** @param {number[]} layout @param {number} divisor */
  #attributes(layout, divisor) {
    const { gl } = this;
    const stride = 4 * layout.reduce((sum, floats) => sum + floats, 0);
    let offset = 0;
    for (let index = 0; index < MEMBER_LAYOUT.length; index++) {
      if (index >= layout.length) {
        gl.disableVertexAttribArray(index);
        continue;
      }
      gl.enableVertexAttribArray(index);
      gl.vertexAttribPointer(index, layout[index], gl.FLOAT, false, stride, offset);
      gl.vertexAttribDivisor(index, divisor);
      offset += 4 * layout[index];
    }
  }

  /** Binds the crowd's atlas. @param {Crowd} crowd @param {number} zoom */
  #atlas(crowd, zoom) {
    let largest = 0;
    for (const factor of crowd.scale) largest = Math.max(largest, Math.abs(factor));
    if (!(zoom * largest > 0)) return null;
    const scale = 2 ** (Math.ceil(2 * Math.log2(zoom * largest)) / 2);
    const plans = this.#atlases.get(crowd.poses) ?? new Map();
    this.#atlases.set(crowd.poses, plans);
    const key = JSON.stringify([scale, crowd.stroke]);
    if (!plans.has(key)) {
      if (plans.size >= MOST_TEXTURES) plans.clear();
      plans.set(key, planAtlas(crowd, scale, this.mostLayers));
    }
    /** @type {Atlas | null} */
    const atlas = plans.get(key);
    if (!atlas) return null;
    const { gl } = this;
    const images = (this.#textures.has(atlas) ? [] : crowd.poses.sources).map((source) =>
      pixelsFor(source, atlas.width / source.width, atlas.height / source.height),
    );
    this.#bind(gl.TEXTURE_2D_ARRAY, atlas, atlas.bytes, () => fillAtlas(gl, atlas, crowd, images));
    return atlas;
  }

  /** @param {number} kind @param {object | string} key @param {number} bytes @param {() => void} fill */
  #bind(kind, key, bytes, fill) {
    const { gl } = this;
    const found = this.#textures.get(key);
    const entry = found ?? { texture: gl.createTexture(), bytes };
    this.#textures.delete(key);
    gl.bindTexture(kind, entry.texture);
    if (!found) {
      fill();
      this.#textureBytes += bytes;
    }
    for (const [oldest, old] of this.#textures) {
      if (this.#textureBytes <= MOST_TEXTURE_BYTES && this.#textures.size < MOST_TEXTURES) break;
      gl.deleteTexture(old.texture);
      this.#textures.delete(oldest);
      this.#textureBytes -= old.bytes;
    }
    this.#textures.set(key, entry);
  }
}

/**
 * Writes the attributes of a batch of members, and returns how many show.
 * @param {Float32Array} out @param {Crowd} crowd @param {number} first @param {Matrix} m
 * @param {Atlas | null} atlas
 */
function placeMembers(out, { poses, stroke, at, angle, scale, pose, color }, first, m, atlas) {
  const [a, b, c, d, e, f] = m;
  const isImages = poses.sources.length > 0;
  const cells = poses.bounds.map((own, index) => {
    const analytic = isImages || stroke ? 0 : ANALYTIC[poses.outlines[index].form];
    const [left, top, w, h] = asRect(analytic || !atlas ? own : atlas.bounds[index]);
    const u = !atlas || isImages ? 1 : (w * atlas.density) / atlas.width;
    const v = !atlas || isImages ? 1 : (h * atlas.density) / atlas.height;
    // Texels from the middle to an edge, over those wanted for each pixel.
    const spare = 2 * (isImages ? Math.SQRT2 : TEXELS_A_PIXEL);
    const [tu, tv] = atlas ? [(u * atlas.width) / spare, (v * atlas.height) / spare] : [1, 1];
    return {
      x: left + w / 2,
      y: top + h / 2,
      w: w / 2,
      h: h / 2,
      u,
      v,
      tu,
      tv,
      layer: analytic || index,
    };
  });
  let k = 0;
  for (let i = first; i < Math.min(first + BATCH, pose.length); i++) {
    const cell = cells[pose[i]];
    const cos = Math.cos(angle[i]);
    const sin = Math.sin(angle[i]);
    const xx = (a * cos + c * sin) * scale[2 * i];
    const xy = (b * cos + d * sin) * scale[2 * i];
    const yx = (c * cos - a * sin) * scale[2 * i + 1];
    const yy = (d * cos - b * sin) * scale[2 * i + 1];
    if (!((xx * yy - xy * yx) * cell.w * cell.h * color[4 * i + 3])) continue;
    out[k++] = xx * cell.w;
    out[k++] = xy * cell.w;
    out[k++] = yx * cell.h;
    out[k++] = yy * cell.h;
    out[k++] = a * at[2 * i] + c * at[2 * i + 1] + e + xx * cell.x + yx * cell.y;
    out[k++] = b * at[2 * i] + d * at[2 * i + 1] + f + xy * cell.x + yy * cell.y;
    for (let channel = 0; channel < 4; channel++) out[k++] = color[4 * i + channel];
    out[k++] = cell.u;
    out[k++] = cell.v;
    out[k++] = cell.layer;
    const across = cell.tu / (cell.w * Math.sqrt(xx * xx + xy * xy));
    const down = cell.tv / (cell.h * Math.sqrt(yx * yx + yy * yy));
    out[k++] = atlas ? Math.log2(Math.min(across, down)) : 0;
  }
  return k / MEMBER_FLOATS;
}
