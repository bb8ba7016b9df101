// What `re`, `json`, `time` and `unicodedata` take from JavaScript.

import { unsupported } from "../core/errors.js";
import { float } from "../core/numbers.js";
import { NotImplemented } from "../core/objects.js";
import { len } from "../core/operators.js";
import { dictOf } from "../types/dict.js";
import { repr } from "../types/format.js";
import { toFloat, toInt } from "../types/scalars.js";
import { codePoints, ord } from "../types/str.js";
import { tuple } from "../types/tuple.js";

const UNICODE_CLASSES = new Map([
  ["\\w", "\\p{L}\\p{N}_"],
  ["\\d", "\\p{Nd}"],
]);

/** Python's pattern in JavaScript's syntax. What has no equivalent fails to compile, and raises. */
/** @type {(pattern: string, flags: number, anchor: string) => RegExp} */
export function regexOf(pattern, flags, anchor) {
  const [ignoresCase, isMultiline, dotIsAll, isVerbose, isAscii] = [2, 8, 16, 64, 256].map(
    (bit) => flags & bit,
  );
  const word = isAscii ? "\\w" : `[${UNICODE_CLASSES.get("\\w")}]`;
  const edge = `(?<=${word})(?!${word})|(?<!${word})(?=${word})`;
  /** @type {(token: string) => string} */
  const inClass = (token) => {
    if (/^\\\W/.test(token)) return `\\u{${ord(token.slice(1)).toString(16)}}`;
    return (!isAscii && UNICODE_CLASSES.get(token)) || token;
  };
  const outside = new Map([
    ["\\w", word],
    ["\\W", `(?:(?!${word})[^])`],
    ["\\b", `(?:${edge})`],
    ["\\B", `(?!${edge})`],
    ["\\A", "^"],
    ["\\Z", "$"],
    ["^", isMultiline ? "(?<=^|\\n)" : "^"],
    ["$", isMultiline ? "(?=$|\\n)" : "(?=\\n?$)"],
    [".", dotIsAll ? "[^]" : "[^\\n]"],
    ["(?P<", "(?<"],
    ["{", "\\{"],
    ["}", "\\}"],
    ["]", "\\]"],
  ]);
  const tokens =
    /\[\^?\]?(?:\\[\s\S]|[^\]])*\]|\\[\s\S]|\(\?P=\w+\)|\(\?(?:P<|a:)|\{(?:\d*,\d*|\d+)\}|#.*|[\s\S]/gu;
  /** @type {(token: string) => string} */
  const translate = (token) => {
    if (token[0] === "[" && /(?<!\\)\\W/.test(token)) {
      // A JavaScript set cannot hold the complement of several classes.
      const others = translate(token.replace(/^\[\^/, "[").replace("\\W", ""));
      return token[1] === "^" ? `(?:(?!${others})${word})` : `(?:${others}|${outside.get("\\W")})`;
    }
    if (token[0] === "[")
      return token.replace(/\\[\s\S]|(?<=^\[\^?)\]/gu, (t) => inClass(t === "]" ? "\\]" : t));
    if (token.startsWith("(?P=")) return `\\k<${token.slice(4, -1)}>`;
    if (token === "(?a:" && !/\\[wdsb]/i.test(pattern)) return "(?:";
    if (token.startsWith("{,")) return `{0${token.slice(1)}`;
    if (isVerbose && /^[#\s]/.test(token)) return "";
    if (token[0] === "#") return `#${token.slice(1).replace(tokens, translate)}`;
    return outside.get(token) ?? inClass(token);
  };
  try {
    const source = `(?:${pattern.replace(tokens, translate)})${anchor === "fullmatch" ? "$" : ""}`;
    return new RegExp(source, `du${ignoresCase ? "i" : ""}${anchor === "search" ? "g" : "y"}`);
  } catch {
    throw unsupported(`the regular expression ${repr(pattern)}`);
  }
}

/** Each group's span in code points, by number and by name, or None. */
/** @type {(regex: RegExp, text: string, start: number) => Value} */
export function matchSpans(regex, text, start) {
  const letters = codePoints(text);
  if (start > letters.length) return null;
  const isPlain = typeof letters === "string";
  regex.lastIndex = isPlain ? start : letters.slice(0, start).join("").length;
  /** @type {Value} */
  const found = regex.exec(text)?.indices;
  if (!found) return null;
  const span = (/** @type {number[]} */ ends = [-1, -1]) =>
    tuple(ends.map((end) => (isPlain || end < 0 ? end : len(text.slice(0, end)))));
  const groups = [...found.entries(), ...Object.entries(found.groups ?? {})];
  return dictOf(groups.flatMap(([key, ends]) => [key, span(ends)]));
}

/** @type {(text: string, isAscii: boolean) => string} */
export function jsonString(text, isAscii) {
  const unit = (/** @type {string} */ one) =>
    `\\u${one.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return isAscii ? JSON.stringify(text).replace(/[^ -~]/g, unit) : JSON.stringify(text);
}

/** Numbers are read as marked strings, so that `1.0` stays a float and keys keep their order. */
/** @type {(text: string) => Value} */
export function parseJson(text) {
  // Only small integers come back as they were written. Other numbers, and strings, get a tag.
  const marked = text.replace(
    /"(?:\\.|[^"\\])*"|-?(?:\d+[.eE][-+.\deE]*|\d{16,}|Infinity)|NaN/g,
    (token) =>
      token[0] === '"'
        ? `"s${token.slice(1)}`
        : `["n",${token.replace(/.*[yN]$/, "0")},"${token}"]`,
  );
  /** @type {Unary} */
  const read = (x) => {
    if (typeof x === "number") return x + 0;
    if (typeof x === "string") return x.slice(1);
    if (!Array.isArray(x)) return x && x !== true ? dictOf(Object.entries(x).flat().map(read)) : x;
    return x[0] === "n" ? (/^-?\d+$/.test(x[2]) ? toInt : toFloat)(x[2]) : x.map(read);
  };
  let parsed;
  try {
    parsed = JSON.parse(marked);
  } catch {
    return NotImplemented;
  }
  return read(parsed);
}

/** @type {Binary} */
export function normalizeText(form, text) {
  return text.normalize(form);
}

/** @type {(letter: string) => string | undefined} */
export function categoryOf(letter) {
  const all =
    "Lu Ll Lt Lm Lo Mn Mc Me Nd Nl No Pc Pd Ps Pe Pi Pf Po Sm Sc Sk So Zs Zl Zp Cc Cf Cs Co Cn";
  return all.split(" ").find((name) => new RegExp(`\\p{${name}}`, "u").test(letter));
}

/** An embedded engine has no `performance`. */
export function monotonicSeconds() {
  return float((globalThis.performance ?? Date).now() / 1000);
}

export function epochSeconds() {
  return float(Date.now() / 1000);
}
