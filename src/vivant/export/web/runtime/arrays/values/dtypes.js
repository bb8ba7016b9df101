/** Data types, and NumPy 2's rules for promoting and casting between them. */

import { typeError, unsupported } from "../../core/errors.js";
import { hash } from "../../core/hashing.js";
import { builtinType, PyObject } from "../../core/objects.js";
import { complexType } from "../../types/complex.js";
import { repr } from "../../types/format.js";
import { boolType, floatType, intType } from "../../types/scalars.js";
import { strType } from "../../types/str.js";
import { toNDArray, unwrapped } from "./conversion.js";
import { numericType } from "./numeric.js";

export const genericType = builtinType("generic", null, null, [numericType]);
export const numberType = builtinType("number", null, null, [genericType]);
export const integerType = builtinType("integer", null, null, [numberType]);
export const signedType = builtinType("signedinteger", null, null, [integerType]);
export const unsignedType = builtinType("unsignedinteger", null, null, [integerType]);
export const inexactType = builtinType("inexact", null, null, [numberType]);
export const floatingType = builtinType("floating", null, null, [inexactType]);
export const complexFloatingType = builtinType("complexfloating", null, null, [inexactType]);

export class DType extends PyObject {
  /**
   * @param {string} kind
   * @param {number} itemsize
   * @param {DType} [strong] given for a Python number, which yields to an array's type (NEP 50)
   */
  constructor(kind, itemsize, strong) {
    super();
    this.kind = kind;
    this.itemsize = itemsize;
    /** Kinds in the order that they promote. Text is -1. */
    this.level = "buifc".indexOf(kind);
    /** @type {string} */
    this.name = ["str", "bool", "uint", "int", "float", "complex"][this.level + 1];
    if (kind !== "b") this.name += 8 * itemsize;
    this.isComplex = kind === "c";
    /** The doubles that hold one element. Text has one for each code point. */
    this.slots = kind === "U" ? itemsize >> 2 : this.isComplex ? 2 : 1;
    this.isInteger = kind === "i" || kind === "u";
    this.isLong = this.isInteger && itemsize === 8;
    this.min = kind === "i" ? -(2 ** (8 * itemsize - 1)) : 0;
    /** One more than the greatest integer. */
    this.limit = kind === "b" ? 2 : this.min + 2 ** (8 * itemsize);
    /** @type {DType} */
    this.strong = strong ?? this;
    /** @type {Value} */
    this.type = strong?.type ?? (kind === "U" ? strType : makeScalarType(this));
  }

  get cls() {
    return dtypeType;
  }

  get code() {
    const count = this.kind === "U" ? this.slots : this.itemsize;
    return (this.itemsize > 1 ? "<" : "|") + this.kind + count;
  }

  get $kind() {
    return this.kind;
  }

  get $name() {
    return this.name;
  }

  get $itemsize() {
    return this.itemsize;
  }

  get $type() {
    return this.type;
  }

  get $str() {
    return this.code;
  }

  /** @param {Value} other */
  $__eq__(other) {
    if (other instanceof DType) return this.strong === other.strong;
    return this.code === (knownDType(other)?.code ?? (other === null ? FLOAT64.code : other));
  }

  $__hash__() {
    return hash(this.code);
  }

  $__str__() {
    return this.level < 0 ? this.code : this.name;
  }

  $__repr__() {
    return `dtype('${this.$__str__()}')`;
  }
}

/** @param {DType} dtype */
function makeScalarType(dtype) {
  const family = [genericType, unsignedType, signedType, floatingType, complexFloatingType];
  const bases = [family[dtype.level]];
  if (dtype.name === "float64") bases.push(floatType);
  if (dtype.name === "complex128") bases.push(complexType);
  /** @param {Value} value */
  const construct = (value = 0) => unwrapped(toNDArray(value, dtype));
  return builtinType(dtype.name, null, construct, bases);
}

export const dtypeType = builtinType("dtype", DType, toDType);
export const BOOL = new DType("b", 1);
export const INT8 = new DType("i", 1);
export const INT16 = new DType("i", 2);
export const INT32 = new DType("i", 4);
export const INT64 = new DType("i", 8);
export const UINT8 = new DType("u", 1);
export const UINT16 = new DType("u", 2);
export const UINT32 = new DType("u", 4);
export const UINT64 = new DType("u", 8);
export const FLOAT16 = new DType("f", 2);
export const FLOAT32 = new DType("f", 4);
export const FLOAT64 = new DType("f", 8);
export const COMPLEX64 = new DType("c", 8);
export const COMPLEX128 = new DType("c", 16);
export const WEAK_INT = new DType("i", 8, INT64);
export const WEAK_FLOAT = new DType("f", 8, FLOAT64);
export const WEAK_COMPLEX = new DType("c", 16, COMPLEX128);

/** In the order of `DTYPE_LETTERS`. */
const DTYPES = [
  ...[BOOL, INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, UINT64],
  ...[FLOAT16, FLOAT32, FLOAT64, COMPLEX64, COMPLEX128],
];
const DTYPE_LETTERS = "?bhilBHILefdFD";

/** @type {Map<Value, DType>} */
const DTYPE_SPELLINGS = new Map([
  ...DTYPES.flatMap((each, n) =>
    [each.type, each.name, each.code, each.code.slice(1), DTYPE_LETTERS[n]].map(
      (spelling) => /** @type {[Value, DType]} */ ([spelling, each]),
    ),
  ),
  [boolType, BOOL],
  [intType, INT64],
  [floatType, FLOAT64],
  [complexType, COMPLEX128],
  ["int", INT64],
  ["float", FLOAT64],
  ["complex", COMPLEX128],
]);

/** @param {number} itemsize */
export function textType(itemsize) {
  const code = `<U${itemsize / 4}`;
  const dtype = DTYPE_SPELLINGS.get(code) ?? new DType("U", itemsize);
  DTYPE_SPELLINGS.set(code, dtype);
  return dtype;
}

/** @param {Value} spelling */
function knownDType(spelling) {
  return spelling instanceof DType ? spelling : DTYPE_SPELLINGS.get(spelling);
}

/**
 * @param {Value} spelling
 * @returns {DType}
 */
export function toDType(spelling) {
  const dtype = knownDType(spelling ?? FLOAT64);
  if (!dtype && typeof spelling === "string" && /^<?U[1-9]\d*$/.test(spelling)) {
    return textType(4 * Number(spelling.split("U")[1]));
  }
  if (!dtype) throw unsupported(`the dtype ${repr(spelling)}`);
  return dtype;
}

/**
 * The type of each of the doubles that hold an element.
 * @param {DType} dtype
 */
export function partType(dtype) {
  if (!dtype.isComplex) return dtype.level < 0 ? UINT32 : dtype;
  return dtype === COMPLEX64 ? FLOAT32 : FLOAT64;
}

/**
 * @param {DType} a
 * @param {DType} b
 * @returns {DType}
 */
export function promoteTypes(a, b) {
  if (a === b) return a.strong;
  if (a.level < b.level) return promoteTypes(b, a);
  if (b.level < 0) {
    if (a.level >= 0) throw unsupported("an array of both text and numbers");
    return textType(Math.max(a.itemsize, b.itemsize));
  }
  if (b.strong !== b || b === BOOL) return a.strong;
  if (a.strong !== a) {
    if (a.kind === b.kind || a.isInteger) return b;
    return b.kind === "f" ? promoteTypes(COMPLEX64, b) : a.strong;
  }
  if (a.kind === b.kind) return a.itemsize > b.itemsize ? a : b;
  if (a.isInteger && b === UINT64) return FLOAT64;
  const needed = b.isInteger ? Math.min(8, 2 * b.itemsize) : b.itemsize;
  return toDType(a.kind + Math.max(a.itemsize, needed * a.slots));
}

/**
 * Refuse a cast to a lower kind, as NumPy's rule "same_kind" does.
 * @param {DType} from
 * @param {DType} to
 */
export function requireSameKind(from, to) {
  if (from.level > to.level) {
    throw typeError(`Cannot cast from ${repr(from)} to ${repr(to)} with casting rule 'same_kind'`);
  }
}

export const bool8Type = BOOL.type;
export const int8Type = INT8.type;
export const int16Type = INT16.type;
export const int32Type = INT32.type;
export const int64Type = INT64.type;
export const uint8Type = UINT8.type;
export const uint16Type = UINT16.type;
export const uint32Type = UINT32.type;
export const uint64Type = UINT64.type;
export const float16Type = FLOAT16.type;
export const float32Type = FLOAT32.type;
export const float64Type = FLOAT64.type;
export const complex64Type = COMPLEX64.type;
export const complex128Type = COMPLEX128.type;
