// The abstract types of `collections.abc`, `numbers` and `os`, which only `isinstance` uses.

import { callable } from "../core/calls.js";
import { BIG_INT, isFloat, rankOf } from "../core/numbers.js";
import { abstractType, typeOf } from "../core/objects.js";
import { Bytes } from "../types/bytes.js";
import { Dict, SetView } from "../types/dict.js";
import { Range } from "../types/range.js";
import { PySet } from "../types/set.js";
import { Tuple } from "../types/tuple.js";

/** @type {(x: Value) => boolean} */
function isSequence(x) {
  return (
    typeof x === "string" ||
    x instanceof Bytes ||
    Array.isArray(x) ||
    x instanceof Tuple ||
    x instanceof Range
  );
}

/** NumPy registers its scalars by these bases. @type {(x: Value, name: string) => boolean} */
function hasBase(x, name) {
  return typeOf(x).mro.some((/** @type {Value} */ cls) => cls.$__name__ === name);
}

/** @type {(x: Value) => boolean} */
function isIntegral(x) {
  return rankOf(x) <= BIG_INT || hasBase(x, "integer") || hasBase(x, "int");
}

/** @type {(x: Value) => boolean} */
function isRealNumber(x) {
  return isFloat(x) || isIntegral(x) || hasBase(x, "floating");
}

export const CallableType = abstractType("Callable", callable);
export const ContainerType = abstractType("Container", (x) => x?.$__contains__ ?? isSequence(x));
export const HashableType = abstractType("Hashable", (x) => x?.$__hash__ !== null);
export const IterableType = abstractType("Iterable", (x) => x?.$__iter__);
export const IteratorType = abstractType("Iterator", (x) => x?.$__next__);
export const MappingType = abstractType("Mapping", (x) => x instanceof Dict);
export const SequenceType = abstractType("Sequence", (x) => isSequence(x) || hasBase(x, "deque"));
export const AbstractSetType = abstractType(
  "Set",
  (x) => x instanceof PySet || x instanceof SetView,
);
export const SizedType = abstractType("Sized", (x) => x?.$__len__);
export const CollectionType = abstractType("Collection", (x) => x?.$__len__ && x.$__iter__);
export const IntegralType = abstractType("Integral", isIntegral);
export const RationalType = abstractType(
  "Rational",
  (x) => isIntegral(x) || hasBase(x, "Fraction"),
);
export const MutableSequenceType = abstractType(
  "MutableSequence",
  (x) => Array.isArray(x) || hasBase(x, "deque") || hasBase(x, "bytearray"),
);
export const RealType = abstractType("Real", isRealNumber);
export const NumberType = abstractType(
  "Number",
  (x) => isRealNumber(x) || hasBase(x, "complex") || hasBase(x, "number"),
);
export const PathLikeType = abstractType("PathLike", (x) => x?.$__fspath__);
