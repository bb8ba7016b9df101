// What `controller.py` and a view say to each other.
import type { Request, SceneEvent, Transport, Value } from "../../../live/protocol.d.ts";
import type { SoundConfig } from "../../../live/senses/senses.d.ts";

export type { Value };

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
  /** Of a clip, where that is not `length`: a sound may end before it repeats. */
  clipLength: number | null;
  /** Whether it carries on from its end as from its start. */
  repeats: boolean;
  /** Whether a save of its file reloads it. */
  reloads: boolean;
  parameters: Param[];
}

/** Every view gets one whenever any of it changes. */
export interface StateNotice {
  type: "state";
  seed: number;
  values: Record<string, Value>;
  /** Why each value that the user chose is set aside just now. */
  unfit: Record<string, string>;
  paused: boolean;
  /** `scroll` and `dark`, if the scene reads them. */
  standIns: Record<string, number>;
  /** Of the last `events` from this view that it takes in. */
  serial: number;
}

export type Notice =
  | SceneNotice
  | StateNotice
  | { type: "sound"; isListening: boolean; config: SoundConfig }
  /** The session has changed, so ask for a frame. */
  | { type: "wake" }
  /** `name` is a parameter's, "the presets", or null for the seed. */
  | { type: "refusal"; name: string | null; message: string }
  | { type: "presets"; names: string[] }
  | { type: "note"; text: string };

export type Message =
  /** It is answered with the scene, the state and the presets. */
  | { type: "hello"; reducedMotion: boolean; serial: number }
  /** It is answered with the frame's bytes. */
  | ({ type: "frame" } & Request)
  /** From the controls, which wait for no frame. */
  | { type: "events"; serial: number; events: SceneEvent[] }
  /** A part of a file for the parameter `name`, in base 64. */
  | { type: "image"; name: string; file: string; offset: number; total: number; data: string }
  | { type: "save preset" | "open preset"; name: string }
  /** Look for a save. */
  | { type: "poll" };

/** The way to a `Controller`. A host may add messages of its own. */
export interface Link<Own = never> {
  frame: Transport;
  tell(message: Message | Own): void;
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
