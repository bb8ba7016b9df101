// Between a host in a browser and the script of a sense, which exports one `Opener`.
import type { Request, SceneEvent, Status } from "../protocol.d.ts";

export interface SenseHost<Config = unknown> {
  /** The box of the scene. Controls go in `overlay`. */
  element: HTMLElement;
  overlay: ParentNode;
  /** From Python. */
  config: Config;
  /** An address that `config` names, made absolute. */
  url(address: string): string;
  /** The element's attribute of the sense's name. Nothing else may open a device. */
  attribute(): string | null;
  send(event: SceneEvent): void;
  /** Asks for a frame, even of a scene that is paused. */
  wake(): void;
  /** One line on what has gone wrong, while the scene plays on. */
  say(text: string): void;
  /** Aborts when the scene is closed. */
  signal: AbortSignal;
}

export interface Sense {
  /** Just before the request is sent. It may add events. */
  before?(request: Request): void;
  /** Once the answer to that request shows. */
  after?(status: Status, request: Request): void;
  /** Its attribute has changed. */
  changed?(): void;
}

export interface SoundConfig {
  /** `mp3`, `levels-N.bin` and `capture.js`, as far as the scene needs them. */
  files: Record<string, string>;
  /** The file's length, or 0 if there is none. */
  seconds: number;
  /** The seconds after which it repeats, which the `mp3` lasts. */
  period: number | null;
  /** In the studio, any click starts it and the timeline starts it again. */
  isEditor?: boolean;
}

export type Opener<Config = unknown> = (host: SenseHost<Config>) => Sense;
