// Numbers as bytes, for `struct`, `array` and `zlib`.

import { overflowError, unsupported } from "../core/errors.js";
import { toArray } from "../core/iteration.js";
import { float, int, toInteger, toNumber } from "../core/numbers.js";
import { Bytes, bufferOf, bytesOfNumbers } from "../types/bytes.js";

/** @type {Record<string, [number, string]>} */
const BINARY_CODES = {
  b: [1, "Int8"],
  B: [1, "Uint8"],
  h: [2, "Int16"],
  H: [2, "Uint16"],
  i: [4, "Int32"],
  I: [4, "Uint32"],
  q: [8, "BigInt64"],
  Q: [8, "BigUint64"],
  f: [4, "Float32"],
  d: [8, "Float64"],
};

/** @type {(code: string) => number} */
export function binarySize(code) {
  if (!Object.hasOwn(BINARY_CODES, code)) throw unsupported(`the binary format '${code}'`);
  return BINARY_CODES[code][0];
}

/** What a number of this format holds after `x` is stored in it. @type {(code: string, x: Value) => Value} */
export function storedNumber(code, x) {
  if (code === "d" || code === "f")
    return float(code === "d" ? toNumber(x) : Math.fround(toNumber(x)));
  const [whole, bits] = [toInteger(x), 8 * binarySize(code)];
  const least = code < "a" ? 0 : -(2 ** (bits - 1));
  if (whole < least || whole >= least + 2 ** bits) throw overflowError("number out of range");
  return whole;
}

/** Every engine that runs a page is little-endian. @type {(items: Value[]) => Bytes} */
export function packDoubles(items) {
  return bytesOfNumbers(Float64Array, items.map(toNumber));
}

/** @type {(code: string, values: Value, isLittle: boolean) => Bytes} */
export function packNumbers(code, values, isLittle) {
  const items = toArray(values);
  if (code === "d" && isLittle) return packDoubles(items);
  const size = binarySize(code);
  /** @type {Value} */
  const view = new DataView(new ArrayBuffer(size * items.length));
  const write = view[`set${BINARY_CODES[code][1]}`].bind(view);
  for (let n = 0; n < items.length; n++) {
    const value = storedNumber(code, items[n]);
    write(size * n, size === 8 ? BigInt(value) : toNumber(value), isLittle);
  }
  return new Bytes(new Uint8Array(view.buffer));
}

/** @type {(code: string, source: Value, isLittle: boolean) => Value[]} */
export function unpackNumbers(code, source, isLittle) {
  const [data, size] = [bufferOf(source), binarySize(code)];
  /** @type {Value} */
  const view = new DataView(data.buffer, data.byteOffset, data.length);
  const wrap = "fd".includes(code) ? float : int;
  const read = view[`get${BINARY_CODES[code][1]}`].bind(view);
  return Array.from({ length: data.length / size }, (_, n) => wrap(read(size * n, isLittle)));
}

const CRC_STEPS = Int32Array.from({ length: 256 }, (_, byte) => {
  let rest = byte;
  for (let bit = 0; bit < 8; bit++) rest = (rest >>> 1) ^ (rest & 1 ? 0xedb88320 : 0);
  return rest;
});

/** @type {Binary} */
export function crc32(source, value = 0) {
  const data = bufferOf(source);
  let crc = ~value;
  for (let n = 0; n < data.length; n++) crc = CRC_STEPS[(crc ^ data[n]) & 255] ^ (crc >>> 8);
  return ~crc >>> 0;
}

/** Gives a bytearray new contents. @type {(target: Value, source: Value) => void} */
export function replaceBytes(target, source) {
  target.made = target.room = source.data.slice();
}
