/** Arrays as text. */

import { unsupported } from "../../core/errors.js";
import { float, toNumber } from "../../core/numbers.js";
import { format, repr, str } from "../../types/format.js";
import { roundFloat } from "../values/casting.js";
import { scalarAt } from "../values/conversion.js";
import { BOOL, COMPLEX128, FLOAT64, INT64 } from "../values/dtypes.js";
import { allAxes } from "../values/layout.js";
import { shortestIn } from "../values/scalars.js";

/** @typedef {import("../values/ndarray.js").NDArray} NDArray */
/** @typedef {import("../values/dtypes.js").DType} DType */

/** As in `np.set_printoptions`. `word` gives an element's text, if the scene has a formatter. */
class PrintOptions {
  precision = 8;
  /** An array of more elements shows only `edgeitems` at each end of an axis. */
  threshold = 1000;
  edgeitems = 3;
  linewidth = 75;
  suppress = false;
  floatmode = "maxprec";
  sign = "-";
  separator = " ";
  prefix = "";
  /** @type {Unary | null} */
  word = null;
}

/**
 * @param {NDArray} a
 * @param {boolean} isRepr
 * @param {Value} given a dict of options
 * @returns {string}
 */
export function arrayText(a, isRepr, given) {
  const { dtype, shape, size } = a;
  const options = Object.assign(new PrintOptions(), Object.fromEntries(given.entries()));
  const { edgeitems, linewidth } = options;
  const isCut = size > toNumber(options.threshold);
  const shown = shape.map((length) => {
    const indices = allAxes(length);
    if (isCut && length > 2 * edgeitems) indices.splice(edgeitems, length - 2 * edgeitems, -1);
    return indices;
  });
  const offsets = shown.reduce(
    (starts, indices, axis) =>
      starts.flatMap((at) => indices.flatMap((n) => (n < 0 ? [] : at + n * a.strides[axis]))),
    [a.offset],
  );
  const { word } = options;
  const words = (
    word ? offsets.map((at) => word(scalarAt(a, at))) : elementWords(a, offsets, options)
  ).values();
  const [separator, prefix] = isRepr ? [", ", "array("] : [options.separator, options.prefix];
  const comma = separator.trimEnd();

  /** @type {(axis: number, indent: string, width: number) => string} */
  const block = (axis, indent, width) => {
    if (axis === shape.length) return words.next().value ?? "";
    const items = shown[axis].map((n) =>
      n < 0 ? "..." : block(axis + 1, `${indent} `, width - 1),
    );
    const depth = shape.length - axis - 1;
    if (depth) return `[${items.join(comma + "\n".repeat(depth) + indent)}]`;
    let text = "";
    let line = indent;
    for (const word of items) {
      if (line.length + word.length + Math.max(comma.length, 1) > width && line !== indent) {
        text += `${line.trimEnd()}\n`;
        line = indent;
      }
      line += word + separator;
    }
    return `[${(text + line).slice(indent.length, -separator.length || undefined)}]`;
  };

  const body = size ? block(0, " ".repeat(prefix.length + 1), linewidth - +isRepr) : "[]";
  if (!isRepr) return body;
  const extras = isCut || (!size && shape.length > 1) ? [`shape=${repr(a.$shape)}`] : [];
  if (!size || ![BOOL, INT64, FLOAT64, COMPLEX128].includes(dtype)) {
    extras.push(`dtype=${dtype.level < 0 ? repr(dtype.code) : dtype.name}`);
  }
  const head = `array(${body}`;
  if (!extras.length) return `${head})`;
  const tail = `${extras.join(", ")})`;
  const fits = head.length - head.lastIndexOf("\n") + 1 + tail.length <= linewidth;
  return `${head},${fits ? " " : "\n      "}${tail}`;
}

/**
 * The elements at these offsets, as text of one width.
 * @param {NDArray} a
 * @param {number[]} offsets
 * @param {PrintOptions} options
 */
function elementWords(a, offsets, options) {
  const { data, dtype } = a;
  if (dtype.level > 2) {
    const real = floatWords(
      offsets.map((at) => data[at]),
      dtype,
      options.sign,
      options,
    );
    if (!dtype.isComplex) return real;
    const imaginary = floatWords(
      offsets.map((at) => data[at + 1]),
      dtype,
      "+",
      options,
    );
    return real.map((word, n) => word + imaginary[n].replace(/ *$/, "j$&"));
  }
  const words = offsets.map((at) => (dtype.level < 0 ? repr : str)(scalarAt(a, at)));
  if (dtype.isInteger && options.sign !== "-") throw unsupported("printing integers with a sign");
  const width = dtype.isInteger ? longestOf(words) : dtype === BOOL && a.shape.length ? 5 : 0;
  return words.map((word) => word.padStart(width));
}

/** @param {string[]} words */
function longestOf(words) {
  return words.reduce((most, word) => Math.max(most, word.length), 0);
}

/**
 * @param {number[]} values
 * @param {DType} dtype
 * @param {string} plus the sign of what is not negative
 * @param {PrintOptions} options
 */
function floatWords(values, dtype, plus, { precision, suppress, floatmode }) {
  const isFixed = floatmode === "fixed";
  if (!isFixed && floatmode !== "maxprec") throw unsupported(`the floatmode ${floatmode}`);
  const sizes = values.filter((x) => x && Number.isFinite(x)).map(Math.abs);
  const most = sizes.reduce((x, y) => Math.max(x, y), 0);
  const least = sizes.reduce((x, y) => Math.min(x, y), Infinity);
  const bytes = dtype.itemsize / dtype.slots;
  const isScientific =
    most >= (bytes > 4 ? 1e8 : bytes > 2 ? 1e6 : 1e3) ||
    (!suppress && (least < roundFloat(1e-4, dtype) || roundFloat(most / least, dtype) > 1000));
  /** @type {(x: number, digits: number) => string[]} */
  const split = (x, digits) =>
    format(float(x), `${plus}#.${digits}${isScientific ? "e" : "f"}`).split(/[.e]/);
  const parts = values.filter(Number.isFinite).map((x) => {
    const short = shortestIn(x, dtype);
    let digits = isFixed ? precision : 0;
    const text = () => split(short, digits);
    while (digits < precision && Number(`${text()[0]}.${text().slice(1).join("e")}`) !== short)
      digits++;
    const [whole, fraction, exponent = ""] = split(digits < precision ? short : x, digits);
    return [whole, isFixed ? fraction : fraction.replace(/0+$/, ""), exponent];
  });
  const [whole, digits, exponent] = [0, 1, 2].map((n) => longestOf(parts.map((part) => part[n])));
  const finite = parts.values();
  const words = values.map((x) => {
    if (!Number.isFinite(x)) return format(x, plus);
    const part = isScientific ? split(x, digits) : (finite.next().value ?? []);
    const power = isScientific
      ? `e${part[2][0]}${part[2].slice(1).padStart(exponent - 1, "0")}`
      : "";
    return `${part[0].padStart(whole)}.${part[1].padEnd(digits)}${power}`;
  });
  const width = longestOf(words);
  return words.map((word) => word.padStart(width));
}
