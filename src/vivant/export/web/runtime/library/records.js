// The methods of every dataclass, and copying.

import { defineOwn, fieldKey, nameOf } from "../core/attributes.js";
import { allocate } from "../core/classes.js";
import { AttributeError, exceptionType, unsupported } from "../core/errors.js";
import { hashItems, joinHalves } from "../core/hashing.js";
import { toArray } from "../core/iteration.js";
import { Float } from "../core/numbers.js";
import { id, isClass, NotImplemented, objectType, typeName, typeOf } from "../core/objects.js";
import { ge, gt, le, lt, same } from "../core/operators.js";
import { Dict, dictOf, flatItems } from "../types/dict.js";
import { repr } from "../types/format.js";
import { PySet } from "../types/set.js";
import { compareItems, Tuple } from "../types/tuple.js";

/** From text such as "x y cache:ch". Each letter names a method that leaves the field out. */
/** @type {(spec: string) => Value} */
export function dataFields(spec) {
  const fields = (spec.match(/\S+/g) ?? []).map((each) => each.split(":"));
  const usedBy = (/** @type {string} */ letter) =>
    fields.filter(([, skips]) => !skips?.includes(letter)).map(([name]) => fieldKey(name));
  const [all, init, compare, repr, hash] = [..." icrh"].map(usedBy);
  return { value: { all, init, compare, repr, hash } };
}

/** @type {(x: Value, use: string) => Value[]} */
export function fieldValues(x, use) {
  return x.$__fields__[use].map((/** @type {string} */ key) => x[key]);
}

/** The names of the fields that a method uses, or None. @type {(x: Value, use: string) => Value} */
export function fieldNames(x, use) {
  const keys = (isClass(x) ? x.table : x)?.$__fields__?.[use];
  return keys?.map((/** @type {string} */ key) => nameOf(key)) ?? null;
}

/** @type {(this: Value, other: Value) => Value} */
export function dataclassEq(other) {
  if (other?.cls !== this.cls) return NotImplemented;
  for (const key of this.$__fields__.compare) if (!same(this[key], other[key])) return false;
  return true;
}

/** @this {Value} */
export function dataclassHash() {
  return joinHalves(hashItems(fieldValues(this, "hash")));
}

/** @this {Value} */
export function dataclassRepr() {
  const shown = this.$__fields__.repr.map(
    (/** @type {string} */ key) => `${nameOf(key)}=${repr(this[key])}`,
  );
  return `${typeName(this)}(${shown.join(", ")})`;
}

/** @type {(a: Value, b: Value, compare: Binary) => Value} */
function compareFields(a, b, compare) {
  if (b?.cls !== a.cls) return NotImplemented;
  return compareItems(fieldValues(a, "compare"), fieldValues(b, "compare"), compare);
}

/** @type {(this: Value, other: Value) => Value} */
export function dataclassLt(other) {
  return compareFields(this, other, lt);
}

/** @type {(this: Value, other: Value) => Value} */
export function dataclassLe(other) {
  return compareFields(this, other, le);
}

/** @type {(this: Value, other: Value) => Value} */
export function dataclassGt(other) {
  return compareFields(this, other, gt);
}

/** @type {(this: Value, other: Value) => Value} */
export function dataclassGe(other) {
  return compareFields(this, other, ge);
}

export const FrozenInstanceError = exceptionType("FrozenInstanceError", AttributeError);

/** @type {Unary} */
export function refuseFrozen(name) {
  throw FrozenInstanceError(`cannot assign to field '${name}'`);
}

/** A copy of a container or an instance, whose parts have been through `each`. */
/** @type {(x: Value, each: Unary, note: Unary) => Value} */
function copyWith(x, each, note) {
  if (x instanceof Tuple) return note(new (typeOf(x).Instance)(x.items.map(each)));
  if (!x.cls && !Array.isArray(x)) throw unsupported(`a copy of ${typeName(x)}`);
  const made = note(x.cls ? allocate(x.cls) : []);
  if (Array.isArray(x)) for (const item of x) made.push(each(item));
  else if (x instanceof Dict) dictOf(flatItems(x).map(each), made);
  else if (x instanceof PySet) made.merge(toArray(x).map(each));
  else if (x.cls.mro.some((/** @type {Value} */ cls) => !cls.members && cls !== objectType)) {
    throw unsupported(`a copy of ${typeName(x)}`);
  }
  for (const key of x.cls ? Object.keys(x) : []) {
    if (key[0] === "$") defineOwn(made, key, each(x[key]));
  }
  return made;
}

/** @type {(x: Value) => boolean} */
function isAtomic(x) {
  if (typeof x === "function") return !x.cls;
  return typeof x !== "object" || x === null || x.constructor === Float || x.withheld;
}

/** @type {Unary} */
export function shallowCopy(x) {
  if (isAtomic(x)) return x;
  if (x.$__copy__) return x.$__copy__();
  if (x.$__deepcopy__ && !x.cls.members) return x.$__deepcopy__(new Dict());
  return copyWith(
    x,
    (part) => part,
    (made) => made,
  );
}

/** @type {(x: Value, memo?: Value) => Value} */
export function deepCopy(x, memo = null) {
  if (isAtomic(x)) return x;
  const copies = memo ?? new Dict();
  const note = (/** @type {Value} */ made) => copies.$setdefault(id(x), made);
  if (copies.get(id(x)) !== undefined) return copies.get(id(x));
  if (x.$__deepcopy__) return note(x.$__deepcopy__(copies));
  return copyWith(x, (part) => deepCopy(part, copies), note);
}
