// Values as text: repr, str, and the format specification.

import { getattr } from "../core/attributes.js";
import { typeError, unsupported, valueError } from "../core/errors.js";
import {
  fixedDigits,
  float,
  hasSignBit,
  isFloat,
  isInt,
  NOT_REAL,
  rankOf,
  scaledByTen,
  toInteger,
  toNumber,
} from "../core/numbers.js";
import { isClass, typeName } from "../core/objects.js";
import { getitem } from "../core/operators.js";
import { Dict } from "./dict.js";
import { toInt } from "./scalars.js";
import { chr, ord, padded } from "./str.js";
import { Tuple } from "./tuple.js";

/** The shortest text that reads back as the same double. @type {(x: number) => string} */
export function floatRepr(x) {
  if (!Number.isFinite(x)) return Number.isNaN(x) ? "nan" : x < 0 ? "-inf" : "inf";
  const [lead, power] = Math.abs(x).toExponential().split("e");
  const body = +power < -4 || +power >= 16 ? lead + exponentText(+power) : `${Math.abs(x)}`;
  return (hasSignBit(x) ? "-" : "") + (/[.e]/.test(body) ? body : `${body}.0`);
}

/** @type {(power: number) => string} */
function exponentText(power) {
  return `e${power < 0 ? "-" : "+"}${`${Math.abs(power)}`.padStart(2, "0")}`;
}

/** @type {(letter: string) => string} */
export function escaped(letter) {
  const short = { "\n": "n", "\r": "r", "\t": "t", "\\": "\\", "'": "'" }[letter];
  const hex = ord(letter).toString(16);
  const [mark, width] = hex.length < 3 ? ["x", 2] : hex.length < 5 ? ["u", 4] : ["U", 8];
  return `\\${short ?? mark + hex.padStart(width, "0")}`;
}

/** @type {(text: string) => string} */
function quoted(text) {
  const body = text.replace(/(?! )[\p{C}\p{Z}\\]/gu, escaped);
  return text.includes("'") && !text.includes('"')
    ? `"${body}"`
    : `'${body.replace(/'/g, escaped)}'`;
}

/** @type {(x: Value) => string} */
export function repr(x) {
  if (typeof x === "string") return quoted(x);
  if (x === null) return "None";
  if (typeof x === "boolean") return x ? "True" : "False";
  if (x.$__repr__) return x.$__repr__();
  if (isInt(x)) return `${x}`;
  if (isFloat(x)) return floatRepr(toNumber(x));
  return isClass(x) ? `<class '${x.$__name__}'>` : `<${typeName(x)} object>`;
}

/** @type {(x: Value) => string} */
export function str(x) {
  return typeof x === "string" ? x : x?.$__str__ ? x.$__str__() : repr(x);
}

/** @type {(x: Value) => string} */
export function ascii(x) {
  return repr(x).replace(/\P{ASCII}/gu, escaped);
}

const FORMAT_SPEC =
  /^(?:([\s\S])?([<>=^]))?([-+ ])?(z)?(#)?(0)?(\d+)?([,_])?(?:\.(\d+))?([a-zA-Z%])?$/u;

/** @type {(x: Value, spec?: string) => string} */
export function format(x, spec = "") {
  if (x?.$__format__) return x.$__format__(spec);
  if (!spec) return str(x);
  const isText = typeof x === "string";
  if (!isText && rankOf(x) === NOT_REAL) {
    throw typeError(`unsupported format string passed to ${typeName(x)}.__format__`);
  }
  const parts = spec.match(FORMAT_SPEC);
  if (!parts) throw valueError(`Invalid format specifier '${spec}'`);
  const [, given, align, plus = "-", noMinusZero, alternate, zero, least = 0, comma, digits, code] =
    parts;
  const precision = digits === undefined ? undefined : +digits;
  const filler = given ?? (zero ? "0" : " ");
  const side = align ?? (isText ? "<" : zero ? "=" : ">");
  const share = (/** @type {number} */ n) => (side === "<" ? 0 : side === "^" ? n >> 1 : n);
  const isWhole = !isText && !isFloat(x) && !/[eEfFgG%]/.test(code ?? "");
  if (code && !(isText ? "s" : isWhole ? "bcdnoxX" : "eEfFgGn%").includes(code)) {
    throw valueError(`Unknown format code '${code}' for object of type '${typeName(x)}'`);
  }
  const isMisplaced = isText
    ? parts[3] || noMinusZero || alternate || comma || side === "="
    : (isWhole && noMinusZero) || (comma === "," && /[bcnoxX]/.test(code ?? ""));
  if (isMisplaced) throw valueError(`Invalid format specifier '${spec}' for '${typeName(x)}'`);
  if (isText) return padded([...x].slice(0, precision).join(""), +least, filler, share);
  if (code === "c") return padded(chr(x), +least, filler, share);
  if (isWhole && digits) throw valueError("Precision not allowed in integer format specifier");

  const radix = (isWhole && { b: 2, o: 8, x: 16, X: 16 }[code]) || 10;
  const value = isWhole ? BigInt(x) : toNumber(x);
  const body = isWhole
    ? (value < 0 ? -value : value).toString(radix)
    : floatBody(Math.abs(Number(value)), code?.toLowerCase(), precision, !!alternate);
  const isNegative = hasSignBit(Number(value)) && !(noMinusZero && !Number.parseFloat(body));
  let lead = isNegative ? "-" : plus === "-" ? "" : plus;
  if (alternate && radix !== 10) lead += `0${code}`;
  let [, whole, tail] = body.match(radix === 10 ? /^(\d*)(.*)$/ : /^(.*)()$/) ?? [];
  if (comma && whole) {
    const group = radix === 10 ? /\B(?=(.{3})+$)/g : /\B(?=(.{4})+$)/g;
    const room = side === "=" && filler === "0" ? +least - lead.length - tail.length : 0;
    while (whole.replace(group, comma).length < room) whole = `0${whole}`;
    whole = whole.replace(group, comma);
  }
  const text = /[EFGX]/.test(code ?? "") ? (whole + tail).toUpperCase() : whole + tail;
  if (side === "=") return lead + padded(text, +least - lead.length, filler, share);
  return padded(lead + text, +least, filler, share);
}

/** `count` significant digits, and the first one's power of ten. */
/** @type {(x: number, count: number) => [string, number]} */
function significantDigits(x, count) {
  let power = +x.toExponential(20).split("e")[1];
  const digits = `${scaledByTen(x, count - 1 - power)}`.padEnd(count, "0");
  if (digits.length > count) power++;
  return [digits.slice(0, count), power];
}

/** @type {(x: number, code: string | undefined, precision: number | undefined, keepsPoint: boolean) => string} */
function floatBody(x, code, precision, keepsPoint) {
  if (code === "%") return `${floatBody(x * 100, "f", precision, keepsPoint)}%`;
  if (!Number.isFinite(x)) return floatRepr(x);
  const pointed = (/** @type {string} */ text) =>
    keepsPoint && !text.includes(".") ? text.replace(/e|$/, ".$&") : text;
  if (!code && precision === undefined) return pointed(floatRepr(x));
  const places = precision ?? 6;
  if (code === "f") return pointed(fixedDigits(x, places));
  const count = code === "e" ? places + 1 : places || 1;
  const [digits, power] = significantDigits(x, count);
  const isScientific = code === "e" || power < -4 || power >= (code ? count : count - 1);
  let text = isScientific
    ? `${digits[0]}.${digits.slice(1)}`.replace(/\.$/, "")
    : fixedDigits(x, count - 1 - power);
  if (code !== "e" && !keepsPoint && text.includes(".")) text = text.replace(/\.?0*$/, "");
  if (isScientific) return pointed(text + exponentText(power));
  return code || text.includes(".") ? pointed(text) : `${text}.0`;
}

/** As `str.format`. @type {(template: string, args: Value[], named: Value) => string} */
export function braceFormat(template, args, named) {
  let counted = 0;
  /** @type {(text: string) => string} */
  const expand = (text) =>
    text.replace(
      /\{\{|\}\}|\{([^{}!:]*)(?:!([rsa]))?(?::((?:[^{}]|\{[^{}]*\})*))?\}|[{}]/g,
      (all, field, conversion, spec = "") => {
        if (field === undefined && all.length === 2) return all[0];
        if (field === undefined) throw valueError(`Single '${all}' encountered in format string`);
        const [head, ...steps] = field.replace(/^(?=[.[])/, counted).split(/(?=[.[])/);
        const place = /^[.[]|^$/.test(field) ? counted++ : +head;
        let value = Number.isNaN(place) ? getitem(named, head) : getitem(args, place);
        for (const step of steps) {
          const key = step.slice(1).replace(/]$/, "");
          if (step[0] === ".") value = getattr(value, key);
          else value = getitem(value, /^\d+$/.test(key) ? +key : key);
        }
        return format(conversion ? converted(value, conversion) : value, expand(spec));
      },
    );
  return expand(template);
}

/** @type {(x: Value, code: string) => string} */
function converted(x, code) {
  return code === "s" ? str(x) : code === "r" ? repr(x) : ascii(x);
}

/** As `template % values`. @type {(template: string, values: Value) => string} */
export function percentFormat(template, values) {
  const left = values instanceof Tuple ? [...values.items] : [values];
  const take = () => {
    if (!left.length) throw typeError("not enough arguments for format string");
    return left.shift();
  };
  const text = template.replace(
    /%(?:\(([^)]*)\))?([-+ #0]*)(\*|\d*)(?:\.(\*|\d*))?([\s\S]?)/g,
    (_, name, flags, least, digits, code) => {
      if (code === "%") return "%";
      const width = least === "*" ? take() : least;
      const precision = digits === undefined ? "" : `.${digits === "*" ? take() : +digits}`;
      const x = name === undefined ? take() : getitem(values, name);
      const has = (/** @type {string} */ flag) => (flags.includes(flag) ? flag : "");
      if (/[srac]/.test(code)) {
        const word = code === "c" ? (typeof x === "string" ? x : chr(x)) : converted(x, code);
        return format(word, `${has("-") ? "<" : ">"}${width}${precision}`);
      }
      if (!/[diuoxXeEfFgG]/.test(code)) throw valueError(`unsupported format character '${code}'`);
      const sign = (has("+") || has(" ")) + has("#");
      const layout = has("-") ? `<${sign}${width}` : sign + has("0") + width;
      if (/[efg]/i.test(code)) return format(float(toNumber(x)), layout + precision + code);
      if (precision) throw unsupported(`%${precision}${code} in a format string`);
      if (/[oxX]/.test(code)) return format(toInteger(x), layout + code);
      return format(toInt(typeof x === "string" ? toNumber(x) : x), `${layout}d`);
    },
  );
  if (left.length && !(values instanceof Dict)) {
    throw typeError("not all arguments converted during string formatting");
  }
  return text;
}
