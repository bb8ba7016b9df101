import type { Request } from "../../../../paint/canvas/nodes.d.ts";

/** A scene's `.json` file. Addresses are relative to it. */
export interface Manifest {
  version: number;
  alt: string;
  size: [number, number];
  fit: "letterbox" | "crop" | "adapt";
  seed: number;
  values: Record<string, string | number | boolean | null>;
  stillAt: number;
  poster: string;
  clearPoster: string;
  bundle: string;
  home: string;
  group: string;
  engine: string;
  worker: string;
  runtime: string;
}

/** How to make a player. Addresses are absolute. */
export interface Opening {
  runtime: string;
  engine: string;
  bundle: string;
  home: string;
  isTransparent: boolean;
}

/** To the worker. With no request, the player is done with. */
export interface Question {
  player: number;
  opening?: Opening;
  request?: Request;
}

export interface Answer {
  player: number;
  frame?: ArrayBuffer;
  failure?: string;
}
