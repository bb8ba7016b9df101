import type { Request, Value } from "../../../../live/protocol.d.ts";
import type { Sense } from "../../../../live/senses/senses.d.ts";
import type { View } from "../../../../paint/canvas/view.js";

/** A file of the export. In a manifest its address is relative to that, and elsewhere absolute. */
export interface Resource {
  url: string;
  bytes?: number;
}

/** A scene's `.json` file. */
export interface Manifest {
  version: number;
  alt: string;
  size: [number, number];
  fit: "letterbox" | "crop" | "adapt";
  seed: number;
  values: Record<string, Value>;
  stillAt: number;
  /** For each shape, as width over height: with its backdrop and without. */
  posters: { ratio: number; opaque: string; clear: string }[];
  /** Whether its rehearsal drew what a GPU paints. */
  usesGpu: boolean;
  worker: Resource;
  /** The painter's, by the names of their files, and any `senses`, which is a `Sensing`. */
  extensions: Record<string, Resource>;
  /** Those that the scene was exported with. */
  senses?: string[];
  /** Images. */
  media: Resource | null;
  fonts: Resource | null;
  /** The texts of a light page's errors. */
  errors: Resource | null;
  /** Null on a light page, whose worker holds the scene. */
  python: Python | null;
}

export type Sensing = (
  element: HTMLElement,
  view: View,
  manifest: Manifest,
  base: string,
  signal: AbortSignal,
) => Sense;

export interface Python {
  /** The folder of Pyodide, and the lengths of those of its files that are known. */
  runtime: string;
  lengths: Record<string, number>;
  engine: Resource;
  bundle: Resource;
  /** Where the bundle is unpacked, and the scene's folder in it. */
  root: string;
  home: string;
  /** Scenes of one group share a worker. */
  group: string;
}

/** How to make a player. */
export interface Opening {
  media: ArrayBuffer;
  fonts: ArrayBuffer;
  errors: Resource | null;
  isTransparent: boolean;
  python: Python | null;
}

/** Each answer starts a buffer of its own, which is transferred. It may be the `spent` one. */
export type Player = ((request: Request, spent?: ArrayBuffer) => Uint8Array) & {
  close?: () => void;
};

/** To the worker. With no request, the player is done with. */
export interface Question {
  player: number;
  opening?: Opening;
  request?: Request;
  /** The last frame, which has been read. */
  spent?: ArrayBuffer;
}

/** From the worker, after a first message that only says it has started. */
export interface Answer {
  player: number;
  frame?: ArrayBuffer;
  failure?: string;
  /** The worker is of no use to any player. */
  isFatal?: boolean;
}

/** What the compiler makes of `light/building.py`'s entry points. */
export interface Program {
  roots: Record<string, (...values: unknown[]) => unknown>;
  errorTexts: { fetch(): string[] | null };
  spareBytes: { buffer: ArrayBuffer };
  toPython(value: unknown): unknown;
  toJs(value: unknown): Uint8Array;
  explain(error: unknown): { type: string; message: string; file: string | null; line: number };
}
