/**
 * Long, jagged paths, on which a canvas's time grows as the square of the points. This samples
 * winding numbers as `kernels/paths/scanlines.py` does, in linear time.
 */
/** @import { Bounds, Matrix, Outline, Stroke } from "../nodes.d.ts" */
import { asRect, stretch } from "./geometry.js";
import { flattened } from "./polygons.js";
import { borrowTarget } from "./targets.js";

const FEWEST_POINTS = 2048;
// A path is tangled if a line across it meets this many of its edges, on average.
const FEWEST_CROSSINGS = 256;
// Scanlines in a row of pixels, and samples on each within one pixel.
const LINES = 8;
const SAMPLES = 4;
const BAND_ROWS = 32;

/** @param {Outline} outline */
export function isTangled(outline) {
  const { points: xy, bounds } = outline;
  if (!xy || xy.length < 2 * FEWEST_POINTS) return false;
  outline.isTangled ??= [0, 1].some((axis) => {
    let travel = 0;
    for (let i = axis + 2; i < xy.length; i += 2) travel += Math.abs(xy[i] - xy[i - 2]);
    return travel > FEWEST_CROSSINGS * (bounds[axis + 2] - bounds[axis]);
  });
  return outline.isTangled;
}

/**
 * A borrowed target that lies on `box`, and whose alpha is the coverage of a fill or a stroke.
 * @param {Outline} outline @param {Stroke | null} stroke @param {Matrix} m @param {Bounds} box
 */
export function tangledCoverage(outline, stroke, m, box) {
  const [left, top, width, height] = asRect(box);
  /** Four numbers each, in samples and scanlines. @type {number[]} */
  const edges = [];
  /** @param {number[][]} ring */
  const addRing = (ring) => {
    for (let i = 0; i < ring.length; i++) {
      for (const [x, y] of [ring[i], ring[(i + 1) % ring.length]]) {
        edges.push((m[0] * x + m[2] * y + m[4] - left) * SAMPLES);
        edges.push((m[1] * x + m[3] * y + m[5] - top) * LINES - 0.5);
      }
    }
  };
  for (const ring of flattened(outline)) {
    if (stroke) addStroke(ring, stroke, stretch(m), addRing);
    else addRing(ring);
  }
  const image = new ImageData(width, height);
  const counted = !stroke && outline.rule === "evenodd" ? 1 : -1;
  const steps = new Int16Array(BAND_ROWS * (width + 1) * SAMPLES * LINES);
  for (let row = 0; row < height; row += BAND_ROWS) {
    const rows = Math.min(BAND_ROWS, height - row);
    addSteps(steps, edges, width, row * LINES, (row + rows) * LINES);
    for (let y = 0; y < rows; y++) sumRow(steps, y, counted, image, row + y);
    steps.fill(0);
  }
  const target = borrowTarget(width, height);
  target.ctx.putImageData(image, 0, 0);
  return target;
}

/**
 * Each edge adds its direction at the first sample to its right, on each scanline.
 * @param {Int16Array} steps @param {number[]} edges @param {number} width @param {number} first
 * @param {number} stop
 */
function addSteps(steps, edges, width, first, stop) {
  const last = width * SAMPLES;
  for (let i = 0; i < edges.length; i += 4) {
    const y0 = edges[i + 1];
    const y1 = edges[i + 3];
    const end = Math.min(Math.max(y0, y1), stop);
    const slope = (edges[i + 2] - edges[i]) / (y1 - y0);
    for (let line = Math.ceil(Math.max(Math.min(y0, y1), first)); line < end; line++) {
      // Each scanline's samples are shifted by a different part of their spacing.
      const x = edges[i] + (line - y0) * slope - (((3 * line) % LINES) + 0.5) / LINES;
      const sample = Math.ceil(Math.min(Math.max(x, 0), last));
      steps[(line - first) * (last + SAMPLES) + sample] += y0 < y1 ? 1 : -1;
    }
  }
}

/**
 * @param {Int16Array} steps @param {number} row within the band @param {number} counted the bits
 * of a winding number that mean inside @param {ImageData} image @param {number} y
 */
function sumRow(steps, row, counted, { data, width }, y) {
  const inside = new Uint8Array(width);
  for (let line = row * LINES; line < (row + 1) * LINES; line++) {
    const start = line * (width + 1) * SAMPLES;
    for (let sample = 0, winding = 0; sample < width * SAMPLES; sample++) {
      winding += steps[start + sample];
      if (winding & counted) inside[sample >> 2]++;
    }
  }
  for (let x = 0; x < width; x++)
    data[4 * (y * width + x) + 3] = (255 * inside[x]) / (LINES * SAMPLES);
}

/**
 * A stroke as convex pieces that all wind the same way.
 * @param {import("./polygons.js").Ring} ring @param {Stroke} stroke @param {number} zoom
 * @param {(ring: number[][]) => void} add
 */
function addStroke(ring, { width, cap, join, miterLimit }, zoom, add) {
  const r = width / 2;
  const sides = Math.ceil(6 + 4 * Math.sqrt(Math.min(r * zoom, 1e3)));
  const turns = Array.from({ length: sides }, (_, k) => (2 * Math.PI * k) / sides);
  /** @param {number[]} centre */
  const addDisc = ([x, y]) => add(turns.map((a) => [x + r * Math.cos(a), y + r * Math.sin(a)]));
  const corners = ring.filter(([x, y], i) => !i || x !== ring[i - 1][0] || y !== ring[i - 1][1]);
  // Half the pen's width, along each segment.
  const ways = corners.slice(1).map(([x, y], i) => {
    const [dx, dy] = [x - corners[i][0], y - corners[i][1]];
    return [(r * dx) / Math.hypot(dx, dy), (r * dy) / Math.hypot(dx, dy)];
  });
  ways.forEach(([u, v], i) => {
    const [isFirst, isLast] = [!i && !ring.isClosed, i === ways.length - 1 && !ring.isClosed];
    const [[x0, y0], [x1, y1]] = [corners[i], corners[i + 1]];
    const [back, on] = [isFirst, isLast].map((isEnd) => Number(isEnd && cap === "square"));
    const [ax, ay, bx, by] = [x0 - back * u, y0 - back * v, x1 + on * u, y1 + on * v];
    add([
      [ax + v, ay - u],
      [bx + v, by - u],
      [bx - v, by + u],
      [ax - v, ay + u],
    ]);
    if (isFirst && cap === "round") addDisc(corners[i]);
    if ((isLast ? cap : join) === "round") addDisc(corners[i + 1]);
    if (isLast || join === "round") return;
    const [p, q] = ways[(i + 1) % ways.length];
    const side = u * q > v * p ? 1 : -1;
    // The square of the cosine of half the turn.
    const straight = (1 + (u * p + v * q) / (r * r)) / 2;
    const tip = side * (join === "miter" && straight * miterLimit ** 2 >= 1 ? 0.5 / straight : 0.5);
    const wedge = [
      [x1, y1],
      [x1 + side * v, y1 - side * u],
      [x1 + tip * (v + q), y1 - tip * (u + p)],
      [x1 + side * q, y1 - side * p],
    ];
    add(side > 0 ? wedge : wedge.reverse());
  });
}
