// What a page or an embedded engine sees of a program.

import { Bytes, spareBytes } from "../types/bytes.js";
import { Dict, dictOf } from "../types/dict.js";
import { str } from "../types/format.js";
import { Tuple, tuple } from "../types/tuple.js";
import { caught, PyError, Unsupported } from "./errors.js";
import { toArray } from "./iteration.js";
import { Float, float } from "./numbers.js";
import { typeName } from "./objects.js";

/** @type {Unary} */
function toPython(x) {
  if (x === undefined || x === null) return null;
  if (typeof x === "number") return x + 0;
  if (x instanceof Uint8Array) return new Bytes(x);
  if (Array.isArray(x)) return x.map(toPython);
  if (typeof x !== "object") return x;
  return dictOf(Object.entries(x).flatMap(([key, value]) => [key, toPython(value)]));
}

/** @type {Unary} */
function toJs(x) {
  if (x instanceof Float) return x.v;
  if (x instanceof Bytes) return x.data;
  if (Array.isArray(x) || x instanceof Tuple) return toArray(x).map(toJs);
  if (!(x instanceof Dict)) return x;
  return Object.fromEntries([...x.entries()].map(([key, value]) => [key, toJs(value)]));
}

/** The places in a stack trace, innermost first. @type {(error: Error) => [string, number][]} */
function stackPlaces(error) {
  const places = (error.stack ?? "").matchAll(/([^\s(@]*):(\d+):\d+\)?$/gm);
  return [...places].map(([, source, line]) => [source, +line]);
}

/**
 * `origin` makes an error on line 0: only when asked, since V8 then parses each caller again.
 * Each row of `lines` is a line from there, a file and its line.
 */
/** @type {{origin: () => Error, files: string[], lines: number[][]}} */
const lineTable = { origin: () => new Error(), files: [], lines: [] };

/** The type and message of anything thrown, and the innermost line of the user's code. */
/** @type {(thrown: Value) => {type: string, message: string, file: string | null, line: number | null}} */
export function explain(thrown) {
  let error = thrown;
  try {
    error = caught(thrown);
  } catch {}
  const isPython = error instanceof PyError;
  const type = isPython
    ? typeName(error)
    : error instanceof Unsupported
      ? "Unsupported"
      : error.name;
  const message = isPython ? str(error) : error.message;
  const [home, first] = stackPlaces(lineTable.origin())[0] ?? [];
  for (const [source, line] of stackPlaces(isPython ? error.trace : error)) {
    const row = source === home && lineTable.lines.find(([at]) => at === line - first);
    if (row) return { type, message, file: lineTable.files[row[1]], line: row[2] };
  }
  return { type, message, file: null, line: null };
}

/** Each row of `steps` is the difference from the row before. */
/** @type {(origin: () => Error, files: string[], steps: number[]) => void} */
export function declareLines(origin, files, steps) {
  Object.assign(Error, { stackTraceLimit: 40 });
  Object.assign(lineTable, { origin, files });
  const row = [0, 0, 0];
  steps.forEach((step, n) => {
    row[n % 3] += step;
    if (n % 3 === 2) lineTable.lines.push([...row]);
  });
}

/** The messages of our own errors, which a page fetches only once it needs one. */
/** @type {{all: string[] | null, fetch: () => string[] | null}} */
const errorTexts = { all: null, fetch: () => null };

/** @type {(index: number) => string} */
export function errorText(index) {
  errorTexts.all ??= errorTexts.fetch();
  return errorTexts.all?.[index] ?? "(a text that did not arrive) ";
}

/** @type {Unary} */
export function program(roots) {
  return { roots, toPython, toJs, explain, float, tuple, errorTexts, spareBytes };
}

/** The same for compiled code. @type {Unary} */
export function explained(error) {
  return Object.values(explain(error));
}
