/** `str` and `repr` of arrays, with NumPy's default options. */

import { float } from "../../core/numbers.js";
import { format, repr, str } from "../../types/format.js";
import { roundFloat } from "../values/casting.js";
import { scalarAt, unwrapped } from "../values/conversion.js";
import { BOOL, COMPLEX128, FLOAT64, INT64 } from "../values/dtypes.js";
import { allAxes } from "../values/layout.js";
import { shortestIn } from "../values/scalars.js";

/** @typedef {import("../values/ndarray.js").NDArray} NDArray */
/** @typedef {import("../values/dtypes.js").DType} DType */

const PRINTED_DIGITS = 8;
const PRINTED_WIDTH = 75;
/** An array of more elements shows only this many at each end of an axis. */
const MOST_PRINTED = 1000;
const EDGE_ITEMS = 3;

/**
 * @param {NDArray} a
 * @param {boolean} isRepr
 * @returns {string}
 */
export function arrayText(a, isRepr) {
  const { dtype, shape, size } = a;
  if (!isRepr && !shape.length) return str(unwrapped(a));
  const isCut = size > MOST_PRINTED;
  const shown = shape.map((length) => {
    const indices = allAxes(length);
    if (isCut && length > 2 * EDGE_ITEMS) indices.splice(EDGE_ITEMS, length - 2 * EDGE_ITEMS, -1);
    return indices;
  });
  const offsets = shown.reduce(
    (starts, indices, axis) =>
      starts.flatMap((at) => indices.flatMap((n) => (n < 0 ? [] : at + n * a.strides[axis]))),
    [a.offset],
  );
  const words = elementWords(a, offsets).values();
  const comma = isRepr ? "," : "";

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
      if (line.length + word.length >= width && line !== indent) {
        text += `${line.trimEnd()}\n`;
        line = indent;
      }
      line += `${word + comma} `;
    }
    return `[${(text + line).slice(indent.length, -1 - comma.length)}]`;
  };

  const body = size ? block(0, isRepr ? "       " : " ", PRINTED_WIDTH - comma.length) : "[]";
  if (!isRepr) return body;
  const extras = isCut || (!size && shape.length > 1) ? [`shape=${repr(a.$shape)}`] : [];
  if (!size || ![BOOL, INT64, FLOAT64, COMPLEX128].includes(dtype)) {
    extras.push(`dtype=${dtype.level < 0 ? repr(dtype.code) : dtype.name}`);
  }
  const head = `array(${body}`;
  if (!extras.length) return `${head})`;
  const tail = `${extras.join(", ")})`;
  const fits = head.length - head.lastIndexOf("\n") + 1 + tail.length <= PRINTED_WIDTH;
  return `${head},${fits ? " " : "\n      "}${tail}`;
}

/**
 * The elements at these offsets, as text of one width.
 * @param {NDArray} a
 * @param {number[]} offsets
 */
function elementWords(a, offsets) {
  const { data, dtype } = a;
  if (dtype.level > 2) {
    const real = floatWords(
      offsets.map((at) => data[at]),
      dtype,
      "",
    );
    if (!dtype.isComplex) return real;
    const imaginary = floatWords(
      offsets.map((at) => data[at + 1]),
      dtype,
      "+",
    );
    return real.map((word, n) => word + imaginary[n].replace(/ *$/, "j$&"));
  }
  const words = offsets.map((at) => (dtype.level < 0 ? repr : str)(scalarAt(a, at)));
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
 */
function floatWords(values, dtype, plus) {
  const sizes = values.filter((x) => x && Number.isFinite(x)).map(Math.abs);
  const most = sizes.reduce((x, y) => Math.max(x, y), 0);
  const least = sizes.reduce((x, y) => Math.min(x, y), Infinity);
  const bytes = dtype.itemsize / dtype.slots;
  const isScientific =
    most >= (bytes > 4 ? 1e8 : bytes > 2 ? 1e6 : 1e3) ||
    least < roundFloat(1e-4, dtype) ||
    roundFloat(most / least, dtype) > 1000;
  /** @type {(x: number, digits: number) => string[]} */
  const split = (x, digits) =>
    format(float(x), `${plus}#.${digits}${isScientific ? "e" : "f"}`).split(/[.e]/);
  const parts = values.filter(Number.isFinite).map((x) => {
    const short = shortestIn(x, dtype);
    let digits = 0;
    const text = () => split(short, digits);
    while (digits < PRINTED_DIGITS && Number(`${text()[0]}.${text().slice(1).join("e")}`) !== short)
      digits++;
    const [whole, fraction, exponent = ""] = split(digits < PRINTED_DIGITS ? short : x, digits);
    return [whole, fraction.replace(/0+$/, ""), exponent];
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
