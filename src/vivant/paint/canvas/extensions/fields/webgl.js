/** Runs a field's shader. The page has one context for this, with no multisampling to pay for. */
/** @import { Evaluator, Field } from "./field.d.ts" */
import { COVER_VERTEX, isSoftwareGl, linkProgram } from "../../painter/webgl/programs.js";

// As in `paint/glsl.py`.
const ARRAY_WIDTH = 4096;
const MOST_PROGRAMS = 64;
// All of the canvas is copied for each field, so it is cut to what this many draws have needed.
const DRAWS_REMEMBERED = 32;
const SOFTWARE_SPEED = 2e6;
const shaderDecoder = new TextDecoder();

/** @type {WebglEvaluator | null | undefined} */
let sharedEvaluator;

/**
 * Null without WebGL2, or where this GPU cannot take the field.
 * @param {Field} field
 */
export function webglEvaluator(field) {
  if (sharedEvaluator === undefined || sharedEvaluator?.gl.isContextLost()) {
    const gl = new OffscreenCanvas(1, 1).getContext("webgl2", { antialias: false, depth: false });
    sharedEvaluator = gl && new WebglEvaluator(gl);
  }
  return sharedEvaluator?.prepare(field) ? sharedEvaluator : null;
}

/** @implements {Evaluator} */
class WebglEvaluator {
  mostWork = Infinity;
  /** By source, oldest first. @type {Map<string, WebGLProgram | null>} */
  #programs = new Map();
  /** @type {WeakMap<ArrayBuffer, string>} */
  #sources = new WeakMap();
  /** What each texture unit holds. @type {(ArrayBuffer | null)[]} */
  #uploaded = [];
  /** @type {number[][]} */
  #sizes = [];
  #longestSide;

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    this.speed = isSoftwareGl(gl) ? SOFTWARE_SPEED : 0;
    this.#longestSide = gl.getParameter(gl.MAX_TEXTURE_SIZE);
    gl.disable(gl.DITHER);
    gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, gl.createBuffer());
  }

  /** Makes its program the one in use, and returns whether it could. @param {Field} field */
  prepare({ shader, width, height, under }) {
    const { gl } = this;
    const source = this.#sources.get(shader) ?? shaderDecoder.decode(shader);
    this.#sources.set(shader, source);
    let program = this.#programs.get(source);
    if (!this.#programs.delete(source))
      program = linkProgram(gl, [COVER_VERTEX, `#version 300 es\n${source}`]);
    this.#programs.set(source, program ?? null);
    for (const [oldest, old] of this.#programs) {
      if (this.#programs.size <= MOST_PROGRAMS) break;
      gl.deleteProgram(old);
      this.#programs.delete(oldest);
    }
    gl.useProgram(program ?? null);
    return program && Math.max(width, height, ...(under?.bounds ?? [])) <= this.#longestSide;
  }

  /** @type {Evaluator["evaluate"]} */
  evaluate({ width, height, place, inputs, arrays, under }, across, down, timed) {
    const { gl } = this;
    const canvas = /** @type {OffscreenCanvas} */ (gl.canvas);
    const program = gl.getParameter(gl.CURRENT_PROGRAM);
    const uniform = (/** @type {string} */ name) => gl.getUniformLocation(program, name);
    this.#sizes = [[across, down], ...this.#sizes.slice(0, DRAWS_REMEMBERED)];
    const [wide, tall] = [0, 1].map((axis) => Math.max(...this.#sizes.map((each) => each[axis])));
    if (canvas.width < across || canvas.width > 1.1 * wide) canvas.width = wide;
    if (canvas.height < down || canvas.height > 1.1 * tall) canvas.height = tall;
    gl.viewport(0, canvas.height - down, across, down);
    const [kx, ky] = [width / across, height / down];
    gl.uniform4f(uniform("view"), kx, -ky, 0, ky * canvas.height);
    gl.uniform4fv(uniform("place"), place);
    gl.bufferData(gl.UNIFORM_BUFFER, inputs.byteLength + 16, gl.STREAM_DRAW);
    gl.bufferSubData(gl.UNIFORM_BUFFER, 0, inputs);
    this.#bind(0, gl.LINEAR);
    gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
    if (under)
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, under.ctx.canvas);
    gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, false);
    arrays.forEach((array, slot) => {
      gl.uniform1i(uniform(`array${slot}`), slot + 1);
      if (this.#uploaded[slot] === array) return;
      this.#uploaded[slot] = array;
      this.#bind(slot + 1, gl.NEAREST);
      const columns = Math.min(array.byteLength / 4, ARRAY_WIDTH);
      const rows = Math.ceil(array.byteLength / 4 / columns);
      const padded = new Float32Array(columns * rows);
      padded.set(new Float32Array(array));
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.R32F, columns, rows, 0, gl.RED, gl.FLOAT, padded);
    });
    timed(() => {
      gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
      // Only reading a pixel waits for the work.
      if (this.speed) gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    });
    return canvas;
  }

  /** Each unit keeps one texture. @param {number} unit @param {number} filter */
  #bind(unit, filter) {
    const { gl } = this;
    gl.activeTexture(gl.TEXTURE0 + unit);
    if (gl.getParameter(gl.TEXTURE_BINDING_2D)) return;
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, filter);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, filter);
  }
}
