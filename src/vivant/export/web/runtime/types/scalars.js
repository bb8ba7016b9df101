// The types int, float and bool, and their methods.

import { abs, add, mul, neg, pos } from "../core/arithmetic.js";
import { overflowError, typeError, valueError } from "../core/errors.js";
import {
  exactRatio,
  Float,
  float,
  int,
  isFloat,
  NOT_REAL,
  rankOf,
  toIndex,
  toInteger,
  toNumber,
  wholeToInt,
} from "../core/numbers.js";
import { builtinType, extend, special, truthy, typeName } from "../core/objects.js";
import { Bytes } from "./bytes.js";
import { repr } from "./format.js";
import { tuple } from "./tuple.js";

/** @type {Record<string, Value> & ThisType<Value>} */
const realMembers = {
  get $real() {
    return pos(this);
  },
  get $imag() {
    return isFloat(this) ? float(0) : 0;
  },
  get $numerator() {
    return toInteger(this);
  },
  get $denominator() {
    return isFloat(this) ? special(this, "$__denominator__") : 1;
  },
  $conjugate() {
    return pos(this);
  },
  $is_integer() {
    return !isFloat(this) || Number.isInteger(toNumber(this));
  },
  $as_integer_ratio() {
    return tuple(isFloat(this) ? exactRatio(toNumber(this)).map(int) : [pos(this), 1]);
  },
  $bit_length() {
    return truthy(this) ? BigInt(abs(toInteger(this))).toString(2).length : 0;
  },
  /** @type {Ternary} */
  $to_bytes(length = 1, byteorder = "big", signed = false) {
    const [whole, size] = [BigInt(toInteger(this)), toIndex(length)];
    if ((signed ? BigInt.asIntN : BigInt.asUintN)(8 * size, whole) !== whole) {
      throw overflowError("int too big to convert");
    }
    const data = new Uint8Array(size).map((_, n) => Number((whole >> BigInt(8 * n)) & 255n));
    return new Bytes(byteorder === "big" ? data.reverse() : data);
  },
  $bit_count() {
    return BigInt(abs(toInteger(this)))
      .toString(2)
      .replaceAll("0", "").length;
  },
};

/** @type {(x: Value, base?: Value) => Value} */
export function toInt(x = 0, base = undefined) {
  if (typeof x === "number") return wholeToInt(Math.trunc(x));
  if (typeof x === "string") return parseInteger(x, base === undefined ? 10 : toIndex(base));
  if (x instanceof Float) return x.v + 0;
  if (rankOf(x) !== NOT_REAL) return toInteger(x);
  const convert = x?.$__int__ ?? x?.$__index__ ?? x?.$__trunc__;
  if (convert) return convert.call(x);
  throw typeError(
    `int() argument must be a string, a bytes-like object or a real number, not '${typeName(x)}'`,
  );
}

/** @type {(text: string, base: number) => Value} */
function parseInteger(text, base) {
  if (base === 10 && /^\d{1,15}$/.test(text)) return +text;
  const [, sign, rest = ""] =
    text
      .trim()
      .toLowerCase()
      .match(/^([+-]?)(.*)$/) ?? [];
  const marked = { "0x": 16, "0o": 8, "0b": 2 }[rest.slice(0, 2)];
  const radix = base || marked || 10;
  const body = marked === radix ? rest.slice(2).replace(/^_/, "") : rest;
  const digits = [...body.replaceAll("_", "")].map((digit) => Number.parseInt(digit, radix));
  if (!/^[\da-z](_?[\da-z])*$/.test(body) || digits.some(Number.isNaN)) {
    throw valueError(`invalid literal for int() with base ${base}: ${repr(text)}`);
  }
  const size = digits.reduce((total, digit) => add(mul(total, radix), digit), 0);
  return sign === "-" ? neg(size) : size;
}

/** @type {(x?: Value) => Value} */
export function toFloat(x = 0) {
  if (typeof x === "number") return float(x);
  if (typeof x !== "string") return x?.constructor === Float ? x : float(toNumber(x));
  const word = x
    .trim()
    .toLowerCase()
    .replace(/(?<=\d)_(?=\d)/g, "");
  if (!/^[+-]?(nan|inf(inity)?|(\d+\.?\d*|\.\d+)(e[+-]?\d+)?)$/.test(word)) {
    throw valueError(`could not convert string to float: ${repr(x)}`);
  }
  return float(Number(word.replace(/inf.*/, "Infinity")));
}

const realPrototypes = [Number, BigInt, Boolean, Float].map((kind) =>
  extend(kind.prototype, realMembers),
);

export const intType = builtinType("int", realPrototypes[0], toInt);
export const floatType = builtinType("float", realPrototypes[0], toFloat);
export const boolType = builtinType("bool", null, (/** @type {Value} */ x = false) => truthy(x), [
  intType,
]);
