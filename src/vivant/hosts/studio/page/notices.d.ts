// What `workshop.py` tells the page, besides the notices of a desk.
import type { Notice } from "../../panel/messages.d.ts";

export interface Format {
  suffix: string;
  name: string;
  still: boolean;
  moves: boolean;
  /** Its usual frame rate. */
  fps: number;
}

export interface Welcome {
  type: "studio";
  formats: Format[];
  /** The length of a clip of a scene that has none. */
  seconds: number;
  /** Where exports go. */
  folder: string;
  /** The scene's, if it reloads. */
  file: string | null;
}

export type ExportNotice = { type: "export"; file: string } & (
  | { phase: "taken"; free: string }
  | { phase: "running"; done: number; total: number; left: number | null }
  | { phase: "done"; path: string; bytes: number; notes: string[] }
  | { phase: "cancelled" }
  | { phase: "failed"; message: string }
);

export type StudioNotice =
  | Notice
  | Welcome
  | ExportNotice
  | { type: "reloaded" }
  | { type: "mistake"; message: string }
  | { type: "commands"; lines: Record<string, string> };
