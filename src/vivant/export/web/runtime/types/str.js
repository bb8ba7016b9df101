// Python counts code points, and JavaScript UTF-16 units. They differ only past U+FFFF.

import { takeKeywords } from "../core/calls.js";
import { typeError, valueError } from "../core/errors.js";
import { toArray } from "../core/iteration.js";
import { toIndex } from "../core/numbers.js";
import { builtinType, extend, NotImplemented, truthy, typeName } from "../core/objects.js";
import { ge, gt, le, len, lt } from "../core/operators.js";
import { Bytes, decodeText, encodeText } from "./bytes.js";
import { Dict } from "./dict.js";
import { braceFormat, str } from "./format.js";
import { checkedIndex, Slice, sliceItems } from "./slice.js";
import { compareItems, isCount, Tuple, tuple } from "./tuple.js";

const SURROGATE = /[\ud800-\udfff]/;

/** @type {(text: string) => string | string[]} */
export function codePoints(text) {
  return SURROGATE.test(text) ? [...text] : text;
}

/** @type {Unary} */
function requireStr(x) {
  if (typeof x === "string") return x;
  if (x?.$__text__ !== undefined) return x.$__text__;
  throw typeError(`must be str, not ${typeName(x)}`);
}

/** @type {(text: string, start: Value, end: Value) => string} */
function between(text, start = null, end = null) {
  if (start === null && end === null) return text;
  return sliceItems(codePoints(text), new Slice(start, end)).join("");
}

/** @type {(text: string, part: Value, start: Value, end: Value, isLast: boolean) => number} */
function findPart(text, part, start, end, isLast) {
  const inside = between(text, start, end);
  const at = isLast ? inside.lastIndexOf(requireStr(part)) : inside.indexOf(requireStr(part));
  if (at < 0) return -1;
  return new Slice(start, end).bounds(len(text))[0] + len(inside.slice(0, at));
}

/** @type {(at: number) => number} */
function requireFound(at) {
  if (at < 0) throw valueError("substring not found");
  return at;
}

/** @type {(text: string, chars: Value, left: boolean, right: boolean) => string} */
function stripEnds(text, chars, left, right) {
  if (chars === null) return left && right ? text.trim() : left ? text.trimStart() : text.trimEnd();
  const letters = [...text];
  let [start, end] = [0, letters.length];
  while (left && start < end && chars.includes(letters[start])) start++;
  while (right && end > start && chars.includes(letters[end - 1])) end--;
  return letters.slice(start, end).join("");
}

/** @type {(text: string, sep: Value, most: number) => string[]} */
function splitText(text, sep, most) {
  if (sep === "") throw valueError("empty separator");
  const parts = sep === null ? (text.match(/\S+/g) ?? []) : text.split(requireStr(sep));
  if (most < 0 || parts.length <= most) return [...parts];
  const head = parts.slice(0, most);
  if (sep !== null) return [...head, parts.slice(most).join(sep)];
  return [...head, text.replace(new RegExp(`^\\s*(\\S+\\s+){${most}}`), "")];
}

/** @type {(text: string) => string} */
function backwards(text) {
  return [...text].reverse().join("");
}

/** @type {(text: string, width: Value, filler: string, share: (spare: number) => number) => string} */
export function padded(text, width, filler, share) {
  const spare = Math.max(0, toIndex(width) - len(text));
  return filler.repeat(share(spare)) + text + filler.repeat(spare - share(spare));
}

/** @type {(x: Value) => string[]} */
function affixes(x) {
  return (x instanceof Tuple ? x.items : [x]).map(requireStr);
}

/** Orders by code point. @type {(a: string, b: Value, compare: Binary) => Value} */
function compareText(a, b, compare) {
  if (typeof b !== "string") return NotImplemented;
  if (!SURROGATE.test(a + b)) return compare(a < b ? -1 : a > b ? 1 : 0, 0);
  return compareItems([...a].map(ord), [...b].map(ord), compare);
}

/** @type {(letter: Value) => number} */
export function ord(letter) {
  if (len(letter) !== 1) throw typeError("ord() expected a character");
  return letter instanceof Bytes ? letter.data[0] : letter.codePointAt(0);
}

/** @type {(code: Value) => string} */
export function chr(code) {
  const point = toIndex(code);
  if (point < 0 || point > 0x10ffff) throw valueError("chr() arg not in range(0x110000)");
  return String.fromCodePoint(point);
}

const strMembers = extend(String.prototype, {
  $__len__() {
    return codePoints(this).length;
  },
  $__iter__() {
    return this[Symbol.iterator]();
  },
  /** @type {Unary} */
  $__getitem__(key) {
    const letters = codePoints(this);
    if (key instanceof Slice) return sliceItems(letters, key).join("");
    return letters[checkedIndex(key, letters.length, "string")];
  },
  /** @type {Unary} */
  $__contains__(part) {
    return this.includes(requireStr(part));
  },
  /** @type {Unary} */
  $__add__(other) {
    return typeof other === "string" ? this + other : NotImplemented;
  },
  /** @type {Unary} */
  $__mul__(count) {
    return isCount(count) ? this.repeat(Math.max(0, toIndex(count))) : NotImplemented;
  },
  /** @type {Unary} */
  $__rmul__(count) {
    return this.$__mul__(count);
  },
  /** @type {Unary} */
  $__lt__(other) {
    return compareText(this, other, lt);
  },
  /** @type {Unary} */
  $__le__(other) {
    return compareText(this, other, le);
  },
  /** @type {Unary} */
  $__gt__(other) {
    return compareText(this, other, gt);
  },
  /** @type {Unary} */
  $__ge__(other) {
    return compareText(this, other, ge);
  },
  $upper() {
    return this.toUpperCase();
  },
  $lower() {
    return this.toLowerCase();
  },
  $casefold() {
    return this.toUpperCase().toLowerCase().replaceAll("\u03c2", "\u03c3");
  },
  $capitalize() {
    return this.toLowerCase().replace(/^./u, (/** @type {string} */ first) =>
      first.toUpperCase().replace(/(?<=.).+/u, (rest) => rest.toLowerCase()),
    );
  },
  $title() {
    return this.replace(/\p{Cased}+/gu, (/** @type {Value} */ word) => word.$capitalize());
  },
  $swapcase() {
    return [...this].map((each) => (each.$isupper() ? each.$lower() : each.$upper())).join("");
  },
  $isupper() {
    return /\p{Uppercase}/u.test(this) && !/\p{Lowercase}/u.test(this);
  },
  $islower() {
    return /\p{Lowercase}/u.test(this) && !/\p{Uppercase}/u.test(this);
  },
  $isalpha() {
    return /^\p{L}+$/u.test(this);
  },
  $isalnum() {
    return /^[\p{L}\p{N}]+$/u.test(this);
  },
  $isdecimal() {
    return /^\p{Nd}+$/u.test(this);
  },
  $isdigit() {
    return /^[\p{Nd}²³¹⁰⁴-⁹₀-₉]+$/u.test(this);
  },
  $isnumeric() {
    return /^\p{N}+$/u.test(this);
  },
  $isspace() {
    return /^\s+$/.test(this);
  },
  $isascii() {
    return /^\p{ASCII}*$/u.test(this);
  },
  $isprintable() {
    return !/(?! )[\p{C}\p{Z}]/u.test(this);
  },
  $isidentifier() {
    return /^[\p{XIDS}_]\p{XIDC}*$/u.test(this);
  },
  /** @type {Unary} */
  $strip(chars = null) {
    return stripEnds(this, chars, true, true);
  },
  /** @type {Unary} */
  $lstrip(chars = null) {
    return stripEnds(this, chars, true, false);
  },
  /** @type {Unary} */
  $rstrip(chars = null) {
    return stripEnds(this, chars, false, true);
  },
  /** @type {Binary} */
  $split(sep = null, maxsplit = -1) {
    return splitText(this, sep, toIndex(maxsplit));
  },
  /** @type {Binary} */
  $rsplit(sep = null, maxsplit = -1) {
    return splitText(backwards(this), sep && backwards(sep), toIndex(maxsplit))
      .map(backwards)
      .reverse();
  },
  /** @type {Unary} */
  $splitlines(keepends = false) {
    const lines = this.match(/[^\n\r\v\f\x85\u2028\u2029]*(\r\n|[\s\S]|$)/g).slice(0, -1);
    if (truthy(keepends)) return lines;
    return lines.map((/** @type {string} */ line) =>
      line.replace(/[\n\r\v\f\x85\u2028\u2029]+$/, ""),
    );
  },
  /** @type {Unary} */
  $partition(sep) {
    const at = this.indexOf(sep);
    return tuple(at < 0 ? [this, "", ""] : [this.slice(0, at), sep, this.slice(at + sep.length)]);
  },
  /** @type {Unary} */
  $rpartition(sep) {
    const at = this.lastIndexOf(sep);
    return tuple(at < 0 ? ["", "", this] : [this.slice(0, at), sep, this.slice(at + sep.length)]);
  },
  /** @type {Unary} */
  $join(parts) {
    return toArray(parts).map(requireStr).join(this);
  },
  /** @type {Ternary} */
  $replace(old, fresh, count = -1) {
    let left = toIndex(count) < 0 ? Infinity : toIndex(count);
    const pattern = old === "" ? /(?:)/gu : requireStr(old);
    return this.replaceAll(pattern, () => (left-- > 0 ? requireStr(fresh) : old));
  },
  /** @type {Ternary} */
  $startswith(prefix, start, end) {
    return affixes(prefix).some((each) => between(this, start, end).startsWith(each));
  },
  /** @type {Ternary} */
  $endswith(suffix, start, end) {
    return affixes(suffix).some((each) => between(this, start, end).endsWith(each));
  },
  /** @type {Unary} */
  $removeprefix(prefix) {
    return this.startsWith(prefix) ? this.slice(prefix.length) : this;
  },
  /** @type {Unary} */
  $removesuffix(suffix) {
    return this.endsWith(suffix) ? this.slice(0, this.length - suffix.length) : this;
  },
  /** @type {Ternary} */
  $find(part, start, end) {
    return findPart(this, part, start, end, false);
  },
  /** @type {Ternary} */
  $rfind(part, start, end) {
    return findPart(this, part, start, end, true);
  },
  /** @type {Ternary} */
  $index(part, start, end) {
    return requireFound(findPart(this, part, start, end, false));
  },
  /** @type {Ternary} */
  $rindex(part, start, end) {
    return requireFound(findPart(this, part, start, end, true));
  },
  /** @type {Ternary} */
  $count(part, start, end) {
    const inside = between(this, start, end);
    return part === "" ? len(inside) + 1 : inside.split(requireStr(part)).length - 1;
  },
  /** @type {Binary} */
  $ljust(width, filler = " ") {
    return padded(this, width, filler, () => 0);
  },
  /** @type {Binary} */
  $rjust(width, filler = " ") {
    return padded(this, width, filler, (spare) => spare);
  },
  /** @type {Binary} */
  $center(width, filler = " ") {
    return padded(this, width, filler, (spare) => (spare >> 1) + (spare & toIndex(width) & 1));
  },
  /** @type {Unary} */
  $zfill(width) {
    const sign = /^[+-]/.test(this) ? this[0] : "";
    return sign + padded(this.slice(sign.length), toIndex(width) - sign.length, "0", (n) => n);
  },
  /** @type {Unary} */
  $expandtabs(tabsize = 8) {
    const size = toIndex(tabsize);
    return this.replace(/([^\t\n\r]*)\t/g, (/** @type {string} */ _, /** @type {string} */ run) =>
      size > 0 ? run + " ".repeat(size - (len(run) % size)) : run,
    );
  },
  /** @type {Unary} */
  $translate(table) {
    const changed = [...this].map((letter) => table.$get(ord(letter), letter) ?? "");
    return changed.map((each) => (typeof each === "string" ? each : chr(each))).join("");
  },
  /** @type {Binary} */
  $encode(encoding = "utf-8", errors = "strict") {
    return encodeText(this, encoding, errors);
  },
  /** @type {Unary} */
  $format_map(named) {
    return braceFormat(this, [], named);
  },
  /** @type {Variadic} */
  $format(...args) {
    const named = takeKeywords(args) ?? new Dict();
    return braceFormat(this, args, named);
  },
});

export const strType = builtinType(
  "str",
  strMembers,
  (/** @type {Value} */ x = "", /** @type {Value} */ encoding) =>
    encoding === undefined ? str(x) : decodeText(x.data, encoding),
);
