// Pictures as `unpack.js` gives them. `picture/nodes.py` says what each means.
import type { Status } from "../../live/protocol.d.ts";

export type { Problem, Request, SceneEvent, Status, Transport } from "../../live/protocol.d.ts";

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
  /** Whether it is exactly its bounds. */
  isRect: boolean;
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
  /** An image has pixels, once decoded. A drawing has a picture. */
  pixels?: ImageBitmap;
  picture?: Picture;
  /** Copies at other sizes, oldest first. */
  copies: Map<string, OffscreenCanvas>;
}

export interface Font {
  /** As CSS spells it. */
  family: string;
  face?: FontFace;
}

export interface Poses {
  form: "paths" | "sources" | "disc" | "bar";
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

export interface Text {
  kind: "text";
  x: number;
  y: number;
  size: number;
  lineHeight: number;
  align: CanvasTextAlign;
  lines: string[];
  fill: Fill | null;
  family: string;
}

export interface Image {
  kind: "image";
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

export interface Children {
  pictures: Picture[];
  hasEcho: boolean;
  /** Whether any of them, at any depth, has a blend mode or an echo. */
  looksBeneath: boolean;
  /** Whether they have come in more than one frame. */
  isHeld: boolean;
  bounds?: Bounds;
  effort?: number;
}

export interface Group {
  kind: "group";
  transform: Matrix;
  opacity: number;
  mode: GlobalCompositeOperation;
  sigma: number;
  mask: Outline | null;
  children: Children;
}

export type Picture = Shape | Text | Image | Mesh | Crowd | Echo | Group;

export interface KeptPaint {
  wipe: boolean;
  fade: number;
  window: Bounds;
  background: string;
  steps: Picture[];
}

export interface Frame {
  status: Status;
  picture: Picture | null;
  kept: KeptPaint | null;
}
