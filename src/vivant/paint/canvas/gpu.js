/** Crowds and meshes through WebGL2. A run of them is copied to its sheet in one go. */
/** @import { Bounds, Crowd, Matrix, Mesh, Poses } from "./nodes.d.ts" */
/** @import { Atlas } from "./atlas.js" */
/** @import { PixelsOf } from "./crowds.js" */
/** @import { Sheet } from "./sheets.js" */
/** @import { Pixels } from "./sources.js" */
import { fillAtlas, planAtlas, TEXELS_A_PIXEL } from "./atlas.js";
import { crowdBounds } from "./crowds.js";
import { PROGRAMS } from "./shaders.js";
import {
  asRect,
  boundsOfPoints,
  hasArea,
  mapBounds,
  NOWHERE,
  overlap,
  pad,
  stretch,
  unite,
  wholePixels,
} from "./space.js";

const MOST_TEXTURE_BYTES = 128 << 20;
const MOST_TEXTURES = 128;
// The floats of each attribute of a member, as in `shaders.js`.
const MEMBER_LAYOUT = [4, 2, 4, 4];
const MEMBER_FLOATS = 14;
// Members are painted in lots, which bounds the memory of their attributes.
const LOT = 16384;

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

export class Gpu {
  /** @type {Map<string, WebGLProgram | null>} */
  #programs = new Map();
  /** Oldest first. @type {Map<object, {texture: WebGLTexture, bytes: number}>} */
  #textures = new Map();
  #textureBytes = 0;
  /** @type {WeakMap<Poses, Map<string, Atlas | null>>} */
  #atlases = new WeakMap();
  #members = new Float32Array(LOT * MEMBER_FLOATS);
  /** The sheet that what is painted so far belongs on. @type {Sheet | null} */
  #sheet = null;
  #painted = NOWHERE;

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    const info = gl.getExtension("WEBGL_debug_renderer_info");
    const renderer = gl.getParameter(info ? info.UNMASKED_RENDERER_WEBGL : gl.RENDERER);
    this.isSoftware = /swiftshader|llvmpipe|software|basic render/i.test(renderer);
    this.longestSide = gl.getParameter(gl.MAX_TEXTURE_SIZE);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
    gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  }

  /** Whether paint is waiting to be copied to this sheet. @param {Sheet} sheet */
  isOn(sheet) {
    return this.#sheet === sheet;
  }

  /** Copies what is painted so far to its sheet. */
  flush() {
    const sheet = this.#sheet;
    if (!sheet) return;
    const area = wholePixels(overlap(pad(this.#painted, 1), sheet.bounds));
    if (hasArea(area)) {
      sheet.ctx.resetTransform();
      sheet.ctx.drawImage(this.gl.canvas, ...asRect(area), ...asRect(area));
    }
    [this.#sheet, this.#painted] = [null, NOWHERE];
  }

  /**
   * Returns false, having painted nothing, where the poses do not fit a texture.
   * @param {Sheet} sheet @param {Crowd} crowd @param {Matrix} m @param {PixelsOf} pixelsOf
   */
  crowd(sheet, crowd, m, pixelsOf) {
    const { poses, stroke } = crowd;
    const form = stroke ? "paths" : poses.form;
    let atlas = null;
    if (form === "paths" || form === "sources") {
      atlas = this.#atlas(crowd, stretch(m), pixelsOf);
      if (!atlas) return false;
    }
    if (!this.#begin(sheet, form, mapBounds(m, crowdBounds(crowd)))) return false;
    this.#attributes(MEMBER_LAYOUT, 1);
    const { gl } = this;
    for (let first = 0; first < crowd.pose.length; first += LOT) {
      const count = placeMembers(this.#members, crowd, first, m, atlas);
      gl.bufferData(gl.ARRAY_BUFFER, this.#members, gl.STREAM_DRAW, 0, count * MEMBER_FLOATS);
      gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, count);
    }
    return true;
  }

  /** @param {Sheet} sheet @param {Mesh} mesh @param {Matrix} m @param {Pixels} pixels */
  mesh(sheet, { vertices: xy, uv, triangles, repeat }, m, pixels) {
    const { gl } = this;
    if (Math.max(pixels.width, pixels.height) > this.longestSide) return false;
    if (!this.#begin(sheet, "mesh", mapBounds(m, boundsOfPoints(xy)))) return false;
    const target = gl.TEXTURE_2D;
    this.#bind(target, pixels, 4 * pixels.width * pixels.height, () => {
      gl.texImage2D(target, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
      gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
      gl.texParameteri(target, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
    });
    gl.texParameteri(target, gl.TEXTURE_WRAP_S, repeat ? gl.REPEAT : gl.CLAMP_TO_EDGE);
    const corners = new Float32Array(4 * triangles.length);
    triangles.forEach((vertex, i) => {
      corners[4 * i] = m[0] * xy[2 * vertex] + m[2] * xy[2 * vertex + 1] + m[4];
      corners[4 * i + 1] = m[1] * xy[2 * vertex] + m[3] * xy[2 * vertex + 1] + m[5];
      corners[4 * i + 2] = uv[2 * vertex];
      corners[4 * i + 3] = uv[2 * vertex + 1];
    });
    this.#attributes([4], 0);
    gl.bufferData(gl.ARRAY_BUFFER, corners, gl.STREAM_DRAW);
    gl.drawArrays(gl.TRIANGLES, 0, triangles.length);
    return true;
  }

  /** @param {Sheet} sheet @param {keyof typeof PROGRAMS} name @param {Bounds} bounds */
  #begin(sheet, name, bounds) {
    const { gl } = this;
    const { canvas } = gl;
    if (!this.#programs.has(name)) this.#programs.set(name, this.#compile(name));
    const program = this.#programs.get(name);
    if (!program) return false;
    if (this.#sheet !== sheet) {
      this.flush();
      const [, , width, height] = sheet.bounds;
      if (canvas.width < width) canvas.width = width;
      if (canvas.height < height) canvas.height = height;
      if (gl.drawingBufferWidth < canvas.width || gl.drawingBufferHeight < canvas.height) {
        canvas.width = canvas.height = 1;
        return false;
      }
      gl.viewport(0, 0, canvas.width, canvas.height);
      gl.clear(gl.COLOR_BUFFER_BIT);
      this.#sheet = sheet;
    }
    this.#painted = unite(this.#painted, bounds);
    gl.useProgram(program);
    gl.uniform2f(gl.getUniformLocation(program, "canvas"), canvas.width, canvas.height);
    return true;
  }

  /** @param {keyof typeof PROGRAMS} name */
  #compile(name) {
    const { gl } = this;
    const program = gl.createProgram();
    [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].forEach((kind, i) => {
      const shader = gl.createShader(kind);
      if (!shader) return;
      gl.shaderSource(shader, PROGRAMS[name][i]);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    });
    gl.linkProgram(program);
    return gl.getProgramParameter(program, gl.LINK_STATUS) ? program : null;
  }

  /** @param {number[]} layout @param {number} divisor */
  #attributes(layout, divisor) {
    const { gl } = this;
    const stride = 4 * layout.reduce((sum, floats) => sum + floats);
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

  /** Binds the crowd's atlas. @param {Crowd} crowd @param {number} zoom @param {PixelsOf} pixelsOf */
  #atlas(crowd, zoom, pixelsOf) {
    let largest = 0;
    for (const factor of crowd.scale) largest = Math.max(largest, Math.abs(factor));
    if (!(zoom * largest > 0)) return null;
    const scale = 2 ** (Math.ceil(2 * Math.log2(zoom * largest)) / 2);
    const plans = this.#atlases.get(crowd.poses) ?? new Map();
    this.#atlases.set(crowd.poses, plans);
    const key = JSON.stringify([scale, crowd.stroke]);
    if (!plans.has(key)) {
      if (plans.size >= MOST_TEXTURES) plans.clear();
      plans.set(key, planAtlas(crowd, scale));
    }
    /** @type {Atlas | null} */
    const atlas = plans.get(key);
    if (!atlas) return null;
    const { gl } = this;
    // Drawings may use this context themselves, so they are made before anything is bound.
    const images = (this.#textures.has(atlas) ? [] : crowd.poses.sources).map((source) =>
      pixelsOf(source, atlas.width / source.width, atlas.height / source.height),
    );
    this.#bind(gl.TEXTURE_2D_ARRAY, atlas, atlas.bytes, () => fillAtlas(gl, atlas, crowd, images));
    return atlas;
  }

  /** @param {number} target @param {object} key @param {number} bytes @param {() => void} fill */
  #bind(target, key, bytes, fill) {
    const { gl } = this;
    const found = this.#textures.get(key);
    const entry = found ?? { texture: gl.createTexture(), bytes };
    this.#textures.delete(key);
    gl.bindTexture(target, entry.texture);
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
 * Writes the attributes of a lot of members, and returns how many show.
 * @param {Float32Array} out @param {Crowd} crowd @param {number} first @param {Matrix} m
 * @param {Atlas | null} atlas
 */
function placeMembers(out, { poses, at, angle, scale, pose, color }, first, m, atlas) {
  const [a, b, c, d, e, f] = m;
  const isImages = poses.form === "sources";
  const cells = (atlas ?? poses).bounds.map((bounds) => {
    const [left, top, w, h] = asRect(bounds);
    const u = !atlas || isImages ? 1 : (w * atlas.density) / atlas.width;
    const v = !atlas || isImages ? 1 : (h * atlas.density) / atlas.height;
    // Texels from the middle to an edge, over those wanted for each pixel.
    const spare = 2 * (isImages ? Math.SQRT2 : TEXELS_A_PIXEL);
    const [tu, tv] = atlas ? [(u * atlas.width) / spare, (v * atlas.height) / spare] : [1, 1];
    return { x: left + w / 2, y: top + h / 2, w: w / 2, h: h / 2, u, v, tu, tv };
  });
  let k = 0;
  for (let i = first; i < Math.min(first + LOT, pose.length); i++) {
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
    out[k++] = pose[i];
    const across = cell.tu / (cell.w * Math.sqrt(xx * xx + xy * xy));
    const down = cell.tv / (cell.h * Math.sqrt(yx * yx + yy * yy));
    out[k++] = atlas ? Math.log2(Math.min(across, down)) : 0;
  }
  return k / MEMBER_FLOATS;
}
