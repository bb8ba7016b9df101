// What `desk.py` and the page say to each other.
import type { Transport } from "../../paint/canvas/nodes.d.ts";

export type Value = string | number | boolean | null;

/** See `scene/params.py`. */
export interface Param {
  name: string;
  kind: "number" | "flag" | "choice" | "color" | "text" | "image";
  default: Value;
  low: number | null;
  high: number | null;
  whole: boolean;
  choices: Value[];
  help: string;
}

export interface SceneNotice {
  type: "scene";
  name: string;
  doc: string;
  /** Of the output, in pixels. */
  size: [number, number];
  ownSize: [number, number];
  /** Steps a second. */
  rate: number;
  /** In seconds, or null if it has no end. */
  length: number | null;
  /** Whether it carries on from its end as from its start. */
  repeats: boolean;
  seed: number;
  values: Record<string, Value>;
  parameters: Param[];
}

export type Notice =
  SceneNotice | { type: "wake" } | { type: "refusal"; name: string | null; message: string };

/** The way to a `Desk`. */
export interface Link {
  frame: Transport;
  tell(message: { type: string; [field: string]: unknown }): void;
}

/** The inputs for one value. */
export interface Control {
  /** The first is the one that the label names. */
  parts: HTMLElement[];
  show(value: Value): void;
}

/** A slider's positions run from 0 to `steps`. */
export interface Scale {
  steps: number;
  valueAt(position: number): number;
  positionOf(value: number): number;
}
