// What a browser and a session say to each other. `session.py` and `paint/canvas/stream.py` answer.

export type Value = string | number | boolean | null;

/** A line of a take, without its `step`. Places are in scene units. See `scene/input/events.py`. */
export type TakeEvent =
  | { type: "pointer"; id: number; at: [number, number]; down: boolean }
  | { type: "gone"; id: number }
  | { type: "key"; name: string; down: boolean }
  | { type: "set"; name: string; value: Value }
  | { type: "resize"; box: [number, number] }
  | { type: "restart"; seed: Value }
  | { type: "sense"; name: string; value: number };

/** What moves the clock or the view, and so is in no take. */
export type Command =
  | { type: "pause"; paused: boolean }
  | { type: "seek"; t: number }
  | { type: "step" }
  /** For the session's sensor of that name, which says what else it holds. */
  | { type: "feed"; name: string; [field: string]: unknown }
  /** The painter has lost what it was sent. */
  | { type: "repaint" };

export type SceneEvent = TakeEvent | Command;

export interface Request {
  /** In seconds, by any steady clock. */
  now: number;
  /** Of the canvas, in pixels. */
  size: [number, number];
  events: SceneEvent[];
}

export interface Problem {
  message: string;
  file: string | null;
  line: number | null;
  code: string;
  /** All of the above, as the command prints it. */
  text: string;
}

/** Left, top, right and bottom, in scene units. */
export type Area = [number, number, number, number];

/** It comes with each frame. */
export interface Status {
  t: number;
  seed: number;
  values: Record<string, Value>;
  paused: boolean;
  seeking: boolean;
  /** Nothing changes until the next event. */
  idle: boolean;
  /** The error has stopped the scene. Otherwise it only says why an event was refused. */
  stopped: boolean;
  error: Problem | null;
  /** What the canvas shows. Null until there has been a picture. */
  area: Area | null;
}

/** Takes a request to `FrameStream.answer`, and brings back its bytes. */
export type Transport = (request: Request) => Promise<ArrayBuffer | ArrayBufferView>;
