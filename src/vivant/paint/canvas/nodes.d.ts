// Frames as `unpack.js` gives them. `picture/nodes.py` and `paint/plan` say what each part means.
import type { Status } from "../../live/protocol.d.ts";

export type { Problem, Request, SceneEvent, Status, Transport } from "../../live/protocol.d.ts";

import type { BeforeStep, Extension, Payload } from "./extensions/extensions.d.ts";
import type { Target } from "./painter/targets.js";

/** As SVG's `matrix(a, b, c, d, e, f)`. */
export type Matrix = [number, number, number, number, number, number];
/** Left, top, right and bottom. */
export type Bounds = [number, number, number, number];

export interface Outline {
  path: Path2D;
  rule: CanvasFillRule;
  bounds: Bounds;
  /** As in `geometry/verbs.py`, for a path. */
  verbs?: Uint8Array;
  points?: Float64Array;
  /** A bar is exactly its bounds, and a disc is the ellipse within them. */
  form: "path" | "bar" | "disc";
  isTangled?: boolean;
}

export interface Gradient {
  radial: boolean;
  /** Start and end, or centre and radius. */
  place: Bounds;
  stops: [number, string][];
}

export type Fill = string | Gradient;

export interface Stroke {
  fill: Fill;
  width: number;
  cap: CanvasLineCap;
  join: CanvasLineJoin;
  miterLimit: number;
  dashOffset: number;
  dash: number[];
}

export interface Source {
  width: number;
  height: number;
  /** Once an image is decoded, or a drawing is painted. */
  pixels?: ImageBitmap | OffscreenCanvas;
  /** In place of `drawImage`. */
  draw?: typeof import("./extensions/shared/rounding.js").drawRounded;
  /** Its greatest alpha, once asked for. */
  opacity?: number;
  /** Copies at other sizes, oldest first. */
  copies: Map<string, OffscreenCanvas>;
}

export interface Poses {
  outlines: Outline[];
  sources: Source[];
  bounds: Bounds[];
}

export interface Shape {
  kind: "shape";
  outline: Outline;
  fill: Fill | null;
  stroke: Stroke | null;
}

/** Characters that a page has no outlines of, to be fitted into `width`. */
export interface Text {
  kind: "text";
  x: number;
  y: number;
  size: number;
  width: number;
  string: string;
  /** As CSS spells it. */
  family: string;
  fill: Fill | null;
  stroke: Stroke | null;
}

export interface Image {
  kind: "image";
  smooth: boolean;
  bounds: Bounds;
  source: Source;
}

export interface Mesh {
  kind: "mesh";
  repeat: boolean;
  source: Source;
  vertices: Float64Array;
  uv: Float32Array;
  triangles: Uint32Array;
}

export interface Crowd {
  kind: "crowd";
  poses: Poses;
  stroke: Stroke | null;
  at: Float64Array;
  angle: Float64Array;
  scale: Float32Array;
  pose: Int32Array;
  color: Float32Array;
}

export interface Echo {
  kind: "echo";
  dx: number;
  dy: number;
  alpha: number;
}

/** A leaf that an extension paints. */
export interface Extended {
  kind: "extended";
  payload: Payload;
  extension: Extension;
  loaded: Promise<void>;
}

export type Leaf = Shape | Text | Image | Mesh | Crowd | Echo | Extended;

/** Whole pixels, outside which an item paints nothing. Equal boxes have equal keys. */
export interface Scissor {
  box: Bounds;
  key: string;
}

interface Blending {
  scissor: Scissor;
  alpha: number;
  mode: GlobalCompositeOperation;
}

export interface Draw extends Blending {
  kind: "draw";
  node: Leaf;
  transform: Matrix;
}

export interface GridBlur {
  sigmas: number[];
  detail: number[];
}

export interface Recolor {
  color: string;
  /** A silhouette replaces every colour, and a tint multiplies it. */
  replaces: boolean;
}

export interface RenderPass {
  size: [number, number];
  blur: GridBlur | null;
  recolor: Recolor | null;
  items: Item[];
  /** Whether later frames may name it, and so need its pixels. */
  isHeld: boolean;
  pixels?: Target;
}

/** Its scissor is its box. */
export interface Layer extends Blending {
  kind: "layer";
  /** Of the clip. */
  transform: Matrix;
  place: Matrix;
  passThrough: boolean;
  clip: Outline | null;
  mask: RenderPass | null;
  source: RenderPass;
}

/** See `plan/faint.py`. Its scissor is its box. */
export interface FaintLayer extends Blending {
  kind: "faint";
  items: Item[];
}

export type Item = Draw | Layer | FaintLayer;

export interface Drawing {
  source: Source;
  /** An extension's has none. */
  size?: [number, number];
  items: Item[];
  beforeStep?: BeforeStep;
  /** Of an inset whose paint it shows, with the steps to add to that first. */
  name?: string;
  kept?: KeptPaint | null;
}

export interface Plan {
  reusesBackdrop: boolean;
  clearColor: string | null;
  backdrop: Item[];
  items: Item[];
}

export interface KeptPaint {
  wipe: boolean;
  fade: number;
  box: Bounds;
  background: string;
  steps: { items: Item[]; drawings: Drawing[] }[];
}

export interface Frame {
  status: Status;
  plan: Plan | null;
  /** To be painted first, in order. */
  drawings: Drawing[];
  kept: KeptPaint | null;
}
