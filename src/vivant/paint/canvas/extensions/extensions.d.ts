// An extension is a part of the painter that a page fetches only if its scene uses it.
// NAME.js exports `NAMEExtension`, and has a row in `bundled.js`. A page gets it as a script of its
// own, so it takes the painter's state from its host, and imports only what holds none.
import type { Bounds, RenderPass, Source } from "../nodes.d.ts";
import type { UseGpu } from "../painter/painter.js";
import type { Pixels } from "../painter/sources.js";
import type { Target } from "../painter/targets.js";
import type { TOOLS } from "../painter/tools.js";

export type Host = typeof TOOLS;

/** What `Packer.payload` was given. */
export interface Payload {
  numbers: number[];
  data: ArrayBuffer[];
  sources: Source[];
  held: ArrayBuffer[];
  passes: RenderPass[];
}

/** Where and when a leaf is painted. */
export interface Painting {
  target: Target;
  /** Give its pixels back after use, unless the pass is held. */
  render(pass: RenderPass): Target;
  useGpu: UseGpu;
  /** Whether WebGL2 is missing or emulated. */
  lacksGpu(): boolean;
  /** A count of frames. */
  frame: number;
  /** Which step of kept paint this is, or else 0. */
  step: number;
  /** Whether the next frame will replace these pixels, so that speed matters more than detail. */
  isFleeting: boolean;
}

/**
 * Gives a source its pixels just before its step of kept paint, which lies in `box` of `target`.
 * What it returns is called after that step.
 */
export type BeforeStep = (source: Source, target: Target, box: Bounds) => () => void;

export interface Extension {
  /** For a `Drawing` whose pixels are external. The frame is not painted until this settles. */
  pixels?(payload: Payload): Pixels | BeforeStep | Promise<Pixels>;
  /** For a leaf. */
  draw?(payload: Payload, painting: Painting): void;
}

export type MakeExtension = (host: Host) => Extension;
/** By the name of its file. */
export type LoadExtension = (file: string) => MakeExtension | Promise<MakeExtension>;
