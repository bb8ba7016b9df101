import { hasattr } from "../core/attributes.js";
import { required } from "../core/calls.js";
import { typeError, UnicodeError, unsupported, valueError } from "../core/errors.js";
import { toArray } from "../core/iteration.js";
import { toIndex } from "../core/numbers.js";
import { builtinType, NotImplemented, PyObject, typeName } from "../core/objects.js";
import { ascii, repr } from "./format.js";
import { checkedIndex, Slice, sliceItems } from "./slice.js";
import { chr } from "./str.js";
import { isCount } from "./tuple.js";

export class Bytes extends PyObject {
  /** @param {Uint8Array | null} data from the start of its buffer, or null if it is made later */
  constructor(data) {
    super();
    this.made = data;
    /** @type {number | undefined} */
    this.hash = undefined;
  }
  get cls() {
    return bytesType;
  }
  get data() {
    return /** @type {Uint8Array} */ (this.made);
  }
  /** @type {(buffer: ArrayBufferLike, at: number) => void} */
  copyTo(buffer, at) {
    if (this.data.length) new Uint8Array(buffer, at).set(this.data);
  }
  /** Another of the same type. @type {(data: Uint8Array) => Bytes} */
  like(data) {
    return new Bytes(data);
  }
  $__len__() {
    return this.data.length;
  }
  $__iter__() {
    return this.data.values();
  }
  /** @type {Unary} */
  $__getitem__(key) {
    const { data } = this;
    if (!(key instanceof Slice)) return data[checkedIndex(key, data.length, "byte")];
    const { start, step, count } = key.resolve(data.length);
    if (step === 1) return this.like(data.slice(start, start + count));
    return this.like(Uint8Array.from(sliceItems(data, key)));
  }
  /** @type {Unary} */
  $__contains__(part) {
    if (part instanceof Bytes) return latin1(this.data).includes(latin1(part.data));
    return this.data.includes(toIndex(part));
  }
  /** @type {Unary} */
  $__add__(other) {
    return other instanceof Bytes ? this.like(joinBytes([this, other])) : NotImplemented;
  }
  /** @type {Unary} */
  $__mul__(count) {
    if (!isCount(count)) return NotImplemented;
    const { data } = this;
    const repeated = new Uint8Array(data.length * Math.max(0, toIndex(count)));
    for (let n = 0; n < repeated.length; n++) repeated[n] = data[n % data.length];
    return this.like(repeated);
  }
  /** @type {Unary} */
  $__rmul__(count) {
    return this.$__mul__(count);
  }
  /** @type {Unary} */
  $__eq__(other) {
    if (!(other instanceof Bytes)) return NotImplemented;
    const a = this.data;
    const b = other.data;
    if (a.length !== b.length) return false;
    for (let n = 0; n < a.length; n++) if (a[n] !== b[n]) return false;
    return true;
  }
  $__hash__() {
    if (this.hash === undefined) {
      const size = this.$__len__();
      const isShort = size <= HASHED_BYTES.byteLength;
      if (isShort) this.copyTo(HASHED_BYTES, 0);
      const data = isShort ? new Uint8Array(HASHED_BYTES) : this.data;
      const words = new Int32Array(data.buffer, 0, size >> 2);
      // Of a long run, a few thousand words are enough, at a step that is odd.
      const step = (words.length >> 11) | 1;
      let mixed = 0;
      for (let n = 4 * words.length; n < size; n++) mixed = (mixed << 8) | data[n];
      for (let n = 0; n < words.length; n += step)
        mixed = Math.imul(mixed ^ (mixed >>> 15) ^ words[n], 0x9e3779b1);
      this.hash = (mixed ^ (mixed >>> 15)) & 0x3fffffff;
    }
    return this.hash;
  }
  $__repr__() {
    return `b${ascii(latin1(this.data))}`;
  }
  /** @returns {Bytes} */
  $__deepcopy__() {
    return this;
  }
  /** @type {Unary} */
  $join(parts) {
    const all = toArray(parts).map(asBytes);
    const spaced = this.data.length ? all.flatMap((part) => [this, part]).slice(1) : all;
    return this.like(joinBytes(spaced));
  }
  /** @type {Unary} */
  $startswith(prefix) {
    return new Bytes(this.data.subarray(0, prefix.data.length)).$__eq__(prefix);
  }
  /** @type {Unary} */
  $count(part) {
    const letters = part instanceof Bytes ? latin1(part.data) : chr(part);
    return latin1(this.data).split(letters).length - 1;
  }
  /** @type {Ternary} */
  $index(part, start, end) {
    const letters = part instanceof Bytes ? latin1(part.data) : chr(part);
    return /** @type {Value} */ (latin1(this.data)).$index(letters, start, end);
  }
  $hex(sep = "") {
    return Array.from(this.data, (byte) => byte.toString(16).padStart(2, "0")).join(sep);
  }
  /** @type {Unary} */
  $decode(encoding = "utf-8") {
    return decodeText(this.data, encoding);
  }
}

/** `data` is the start of `room`, which doubles, so that appending takes constant time. */
export class ByteArray extends Bytes {
  room = this.data;

  get cls() {
    return bytearrayType;
  }
  /** @type {(data: Uint8Array) => Bytes} */
  like(data) {
    return new ByteArray(data);
  }
  /** @returns {never} */
  $__hash__() {
    throw typeError("unhashable type: 'bytearray'");
  }
  /** @type {Unary} */
  $__iadd__(other) {
    const more = bufferOf(other);
    const { length } = this.data;
    if (!more.length) return this;
    if (length + more.length > this.room.length) {
      this.room = new Uint8Array(2 * (length + more.length));
      this.room.set(this.data);
    }
    this.room.set(more, length);
    this.made = this.room.subarray(0, length + more.length);
    return this;
  }
  /** @type {Binary} */
  $__setitem__(key, value) {
    if (key instanceof Slice) return /** @type {Value} */ (this).$_assign_slice(key, value);
    this.data[checkedIndex(key, this.data.length, "bytearray")] = checkedByte(value);
    return null;
  }
  $__repr__() {
    return `bytearray(${super.$__repr__()})`;
  }
  $__deepcopy__() {
    return new ByteArray(this.data.slice());
  }
  /** @type {Unary} */
  $extend(items) {
    this.$__iadd__(new Bytes(newBytes(items)));
    return null;
  }
  /** @type {Unary} */
  $append(byte) {
    return this.$extend([byte]);
  }
}

/** The memory of bytes, or of anything with `tobytes`. @type {(x: Value) => Uint8Array} */
export function bufferOf(x) {
  return asBytes(x).data;
}

/** @type {(x: Value) => Bytes} */
function asBytes(x) {
  if (x instanceof Bytes) return x;
  if (hasattr(x, "tobytes")) return x.$tobytes();
  throw typeError(`a bytes-like object is required, not '${typeName(x)}'`);
}

/**
 * Numbers that become bytes only when they must. Most are just hashed or joined, and a buffer of
 * their own would cost several times as much as that.
 */
class NumberBytes extends Bytes {
  /** @param {Value} Kind a typed array's @param {number[]} numbers which are kept */
  constructor(Kind, numbers) {
    super(null);
    this.Kind = Kind;
    /** @type {number[] | null} */
    this.numbers = numbers;
    this.size = numbers.length * Kind.BYTES_PER_ELEMENT;
  }
  get data() {
    this.made ??= packedAs(this.Kind, /** @type {number[]} */ (this.numbers));
    this.numbers = null;
    return this.made;
  }
  $__len__() {
    return this.size;
  }
  /** @type {(buffer: ArrayBufferLike, at: number) => void} */
  copyTo(buffer, at) {
    const { Kind, numbers } = this;
    if (!numbers || at % Kind.BYTES_PER_ELEMENT) super.copyTo(buffer, at);
    else new Kind(buffer, at, numbers.length).set(numbers);
  }
}

/** Beyond this many, a copy of the numbers costs as much as a buffer. */
const MOST_NUMBERS_KEPT = 16_000;

/** Numbers as they lie in a typed array of this kind. @type {(Kind: Value, numbers: number[]) => Bytes} */
export function bytesOfNumbers(Kind, numbers) {
  if (numbers.length <= MOST_NUMBERS_KEPT) return new NumberBytes(Kind, numbers.slice());
  return new Bytes(packedAs(Kind, numbers));
}

/** Given the numbers, a typed array would first copy them. @param {Value} Kind @param {number[]} numbers */
function packedAs(Kind, numbers) {
  const typed = new Kind(numbers.length);
  typed.set(numbers);
  return new Uint8Array(typed.buffer);
}

/** A buffer that the host has finished with. A new one is slow to get from the system. */
export const spareBytes = { buffer: new ArrayBuffer(0) };

/** @type {(parts: Bytes[]) => Uint8Array} */
function joinBytes(parts) {
  let size = 0;
  for (const part of parts) size += part.$__len__();
  let { buffer } = spareBytes;
  if (size <= buffer.byteLength && 2 * size > buffer.byteLength) {
    spareBytes.buffer = new ArrayBuffer(0);
  } else buffer = new ArrayBuffer(size);
  let at = 0;
  for (const part of parts) {
    part.copyTo(buffer, at);
    at += part.$__len__();
  }
  return new Uint8Array(buffer, 0, size);
}

/** Where short bytes are laid out to be hashed. */
const HASHED_BYTES = new ArrayBuffer(16_384);

/** @type {(x: Value) => number} */
function checkedByte(x) {
  const byte = toIndex(x);
  if (byte < 0 || byte > 255) throw valueError("bytes must be in range(0, 256)");
  return byte;
}

/** @type {(source?: Value, encoding?: Value) => Uint8Array} */
function newBytes(source = 0, encoding = undefined) {
  if (typeof source === "string") return encodeText(source, encoding ?? required(), "strict").data;
  if (isCount(source)) return new Uint8Array(toIndex(source));
  if (source instanceof Bytes || hasattr(source, "tobytes")) return bufferOf(source).slice();
  return Uint8Array.from(toArray(source), checkedByte);
}

/** @type {Value} */
export const bytesType = builtinType("bytes", Bytes, (/** @type {Value[]} */ ...args) =>
  args[0]?.cls === bytesType ? args[0] : new Bytes(newBytes(...args)),
);
export const bytearrayType = builtinType(
  "bytearray",
  ByteArray,
  (/** @type {Value[]} */ ...args) => new ByteArray(newBytes(...args)),
);

/** @type {(data: Uint8Array) => string} */
export function latin1(data) {
  let text = "";
  for (let at = 0; at < data.length; at += 4096) {
    text += Reflect.apply(String.fromCharCode, null, data.subarray(at, at + 4096));
  }
  return text;
}

/** @type {(encoding: string) => void} */
function requireUtf8(encoding) {
  if (!/^(utf[-_]?8|ascii)$/i.test(encoding)) throw unsupported(`the encoding ${encoding}`);
}

// An embedded engine has no TextEncoder, but every engine has the URI functions.
/** @type {(text: string, encoding: string, errors: string) => Bytes} */
export function encodeText(text, encoding, errors) {
  requireUtf8(encoding);
  const whole = text.replace(/ascii/i.test(encoding) ? /\P{ASCII}/gu : /\p{Cs}/gu, () => {
    if (errors === "strict") throw UnicodeError(`${encoding} cannot encode ${repr(text)}`);
    return errors === "ignore" ? "" : "?";
  });
  const letters = whole.replace(/\P{ASCII}+/gu, (run) =>
    encodeURIComponent(run).replace(/%(..)/g, (_, hex) => chr(Number.parseInt(hex, 16))),
  );
  const data = new Uint8Array(letters.length);
  for (let n = 0; n < data.length; n++) data[n] = letters.charCodeAt(n);
  return new Bytes(data);
}

/** @type {(data: Uint8Array, encoding: string) => string} */
export function decodeText(data, encoding) {
  requireUtf8(encoding);
  try {
    const escapes = (/** @type {string} */ run) =>
      run.replace(/./gs, (byte) => `%${byte.charCodeAt(0).toString(16)}`);
    return latin1(data).replace(/[\x80-\xff]+/g, (run) => decodeURIComponent(escapes(run)));
  } catch {
    throw UnicodeError(`these bytes are not ${encoding}`);
  }
}

/** Frozen bytes. @type {(text: string) => Bytes} */
export function fromBase64(text) {
  const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const sixBits = new Uint8Array(128);
  for (let n = 0; n < 64; n++) sixBits[alphabet.charCodeAt(n)] = n;
  const data = new Uint8Array(Math.floor((text.length * 3) / 4));
  for (let n = 0; n < data.length; n++) {
    const at = Math.floor((n * 4) / 3);
    const twelve = (sixBits[text.charCodeAt(at)] << 6) | sixBits[text.charCodeAt(at + 1)];
    data[n] = twelve >> (4 - 2 * (n % 3));
  }
  return new Bytes(data);
}

/** @type {(text: string) => Bytes} */
export function bytesFromHex(text) {
  if (!/^\s*([\da-f]{2}\s*)*$/i.test(text)) throw valueError("non-hexadecimal number found");
  return new Bytes(Uint8Array.from(text.match(/\S\S/g) ?? [], (hex) => Number.parseInt(hex, 16)));
}
