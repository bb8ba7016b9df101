// What `scene_widget.py` adds to the messages of any view, and the part of anywidget that is used.
import type { Notice } from "../panel/page/messages.d.ts";

export type Reply =
  | Notice
  | { type: "printed"; text: string }
  /** The answer to `connect`. */
  | { type: "socket"; url: string }
  /** Over the comm, with the frame as its buffer. */
  | { type: "frame"; serial: number };

interface Traits {
  controls: boolean;
  _still: string;
  _size: [number, number];
}

export interface Model {
  get<Name extends keyof Traits>(name: Name): Traits[Name];
  send(message: object): void;
  on(event: string, listener: (reply: Reply & { view: string }, buffers: DataView[]) => void): void;
  off(event: string, listener: unknown): void;
}
