// Comparing, indexing and measuring.

import { Tuple } from "../types/tuple.js";
import { tryOperator } from "./arithmetic.js";
import { typeError } from "./errors.js";
import { iterate } from "./iteration.js";
import { commonRank, NOT_REAL, toIndex } from "./numbers.js";
import { isClass, NotImplemented, special, truthy, typeName } from "./objects.js";

/** What JavaScript compares exactly. @type {Unary} */
function comparable(x) {
  return typeof x === "object" ? x.v : typeof x === "boolean" ? +x : x;
}

/** @type {(a: Value, b: Value) => boolean} */
function areOrdered(a, b) {
  return commonRank(a, b) !== NOT_REAL;
}

/** @type {(a: Value, b: Value, left: Value, right: Value, symbol: string) => Value} */
function order(a, b, left, right, symbol) {
  const result = tryOperator(a, b, left, right);
  if (result !== NotImplemented) return result;
  throw typeError(
    `'${symbol}' not supported between instances of '${typeName(a)}' and '${typeName(b)}'`,
  );
}

/** @type {Binary} */
export function lt(a, b) {
  return typeof a === "number" && typeof b === "number" ? a < b : ltOther(a, b);
}

/** @type {Binary} */
function ltOther(a, b) {
  if (areOrdered(a, b)) return comparable(a) < comparable(b);
  return order(a, b, a?.$__lt__, b?.$__gt__, "<");
}

/** @type {Binary} */
export function le(a, b) {
  return typeof a === "number" && typeof b === "number" ? a <= b : leOther(a, b);
}

/** @type {Binary} */
function leOther(a, b) {
  if (areOrdered(a, b)) return comparable(a) <= comparable(b);
  return order(a, b, a?.$__le__, b?.$__ge__, "<=");
}

/** @type {Binary} */
export function gt(a, b) {
  return typeof a === "number" && typeof b === "number" ? a > b : gtOther(a, b);
}

/** @type {Binary} */
function gtOther(a, b) {
  if (areOrdered(a, b)) return comparable(a) > comparable(b);
  return order(a, b, a?.$__gt__, b?.$__lt__, ">");
}

/** @type {Binary} */
export function ge(a, b) {
  return typeof a === "number" && typeof b === "number" ? a >= b : geOther(a, b);
}

/** @type {Binary} */
function geOther(a, b) {
  if (areOrdered(a, b)) return comparable(a) >= comparable(b);
  return order(a, b, a?.$__ge__, b?.$__le__, ">=");
}

/** @type {Binary} */
export function eq(a, b) {
  if (
    typeof a === "number" ? typeof b === "number" : typeof a === "string" && typeof b === "string"
  )
    return a === b;
  return eqOther(a, b);
}

/** @type {Binary} */
function eqOther(a, b) {
  if (areOrdered(a, b)) return comparable(a) <= comparable(b) && comparable(a) >= comparable(b);
  const result = tryOperator(a, b, a?.$__eq__, b?.$__eq__);
  return result === NotImplemented ? a === b : result;
}

/** @type {Binary} */
export function ne(a, b) {
  if (typeof a === "number" && typeof b === "number") return a !== b;
  const result = tryOperator(a, b, a?.$__ne__, b?.$__ne__);
  return result === NotImplemented ? !truthy(eq(a, b)) : result;
}

/** Equality as containers see it. @type {(a: Value, b: Value) => boolean} */
export function same(a, b) {
  if (a === b) return true;
  return typeof a === "number" && typeof b === "number" ? false : truthy(eq(a, b));
}

/** @type {(container: Value, item: Value) => boolean} */
export function contains(container, item) {
  if (container?.$__contains__) return truthy(container.$__contains__(item));
  for (const each of iterate(container)) if (same(each, item)) return true;
  return false;
}

/** @type {(x: Value) => number} */
export function len(x) {
  if (Array.isArray(x)) return x.length;
  if (x?.$__len__) return toIndex(x.$__len__());
  throw typeError(`object of type '${typeName(x)}' has no len()`);
}

/** @type {Binary} */
export function getitem(x, key) {
  if (typeof key === "number") {
    const item = Array.isArray(x) ? x[key] : x?.constructor === Tuple ? x.items[key] : undefined;
    if (item !== undefined) return item;
  }
  if (x?.$__getitem__) return x.$__getitem__(key);
  if (isClass(x)) return x;
  throw typeError(`'${typeName(x)}' object is not subscriptable`);
}

/** @type {(x: Value, key: Value, value: Value) => void} */
export function setitem(x, key, value) {
  if (typeof key === "number" && Array.isArray(x) && x[key] !== undefined) x[key] = value;
  else if (x?.$__setitem__) x.$__setitem__(key, value);
  else throw typeError(`'${typeName(x)}' object does not support item assignment`);
}

/** In the order in which Python evaluates `x[key] = value`. */
/** @type {(value: Value, x: Value, key: Value) => void} */
export function store(value, x, key) {
  setitem(x, key, value);
}

/** @type {(x: Value, key: Value) => void} */
export function delitem(x, key) {
  special(x, "$__delitem__").call(x, key);
}
