// What `app.py` and the page say to each other, besides the messages of any view.
import type { Link, Notice } from "../../panel/page/messages.d.ts";

export interface Format {
  suffix: string;
  name: string;
  /** The names in `Holds`, of export/formats.py. */
  holds: string[];
  /** Its usual frame rate. */
  fps: number;
}

/** See `form.py`. */
export type Kind = "settings" | "performance" | "still" | "sheet";
export type Box = "format" | "width" | "height" | "duration" | "fps" | "blur" | "sheet" | "name";
/** The export form, as typed. */
export type Fields = Record<Box, string> & { kind: Kind; source: Kind | null; loop: boolean };

export interface Welcome {
  type: "studio";
  formats: Format[];
  /** The length of a clip of a scene that has none. */
  seconds: number;
  /** Where exports go. */
  folder: string;
  /** The scene's, if it reloads. */
  file: string | null;
  /** Where it listens for OSC. */
  osc: string | null;
  /** As any page last left it. */
  form: Fields | null;
}

export type ExportNotice = { type: "export"; file: string } & (
  | { phase: "taken"; free: string }
  | { phase: "running"; done: number; total: number; left: number | null }
  | { phase: "done"; path: string; bytes: number; notes: string[] }
  | { phase: "cancelled" }
  | { phase: "failed"; message: string }
);

export interface Commands {
  type: "commands";
  lines: Record<string, string>;
  remark: string;
  /** Seconds of it so far. */
  performance: number;
  /** Whether there has been live input in it. */
  isPerformed: boolean;
  /** Whether it is the likelier clip: the user has played a scene with no end, and paused. */
  isMeant: boolean;
}

export type StudioNotice =
  | Notice
  | Welcome
  | ExportNotice
  | Commands
  | { type: "form"; fields: Fields }
  | { type: "takes"; names: string[]; playing: string | null }
  | { type: "mistake"; message: string };

export type StudioLink = Link<
  /** A draft is still being typed. */
  | { type: "form"; fields: Fields; isDraft: boolean }
  | { type: "export"; fields: Fields; replace: boolean }
  | { type: "cancel" | "save take" }
  | { type: "replay"; name: string | null }
>;
