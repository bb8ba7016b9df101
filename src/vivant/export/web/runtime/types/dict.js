// A Map keeps the order. Its keys are canonical: equal Python keys are one JavaScript value.

import { hasattr } from "../core/attributes.js";
import { takeKeywords } from "../core/calls.js";
import { keyError } from "../core/errors.js";
import { hashLow } from "../core/hashing.js";
import { iterate, mapped, unpack } from "../core/iteration.js";
import { Float } from "../core/numbers.js";
import { builtinType, NotImplemented, PyObject } from "../core/objects.js";
import { contains, getitem, same } from "../core/operators.js";
import { Complex } from "./complex.js";
import { repr } from "./format.js";
import { setOf } from "./set.js";
import { Tuple, tuple } from "./tuple.js";

/** Shared until the first key is set, since most calls with `**` pass nothing. */
const NO_ENTRIES = new Map();

export class Dict extends PyObject {
  /** @type {Map<Value, Value>} */
  map = NO_ENTRIES;
  /** The keys that compare by content, by hash. @type {Map<number, Value[]> | null} */
  buckets = null;
  /** Keys such as 1.0 and True, which are stored as 1. @type {Map<Value, Value> | null} */
  originals = null;

  get cls() {
    return dictType;
  }
  get size() {
    return this.map.size;
  }
  /** @type {(key: Value, isAdding?: boolean) => Value} */
  canonical(key, isAdding) {
    if (typeof key === "string" || typeof key === "number" || key === null) return key;
    if (typeof key === "boolean") return +key;
    if (typeof key === "bigint") return BigInt(Number(key)) === key ? Number(key) : key;
    if (key instanceof Float) return key.v;
    if (key.$__hash__ === undefined) return key;
    const code = hashLow(key) & 0x3fffffff;
    if (!(key instanceof Tuple)) {
      const plain = plainEqual(key);
      if (plain !== undefined) return this.canonical(plain);
    }
    const bucket = this.buckets?.get(code);
    if (bucket) for (const each of bucket) if (same(each, key)) return each;
    if (isAdding) {
      this.buckets ??= new Map();
      if (bucket) bucket.push(key);
      else this.buckets.set(code, [key]);
    }
    return key;
  }
  /** Undefined if absent. @type {Unary} */
  get(key) {
    return this.map.get(this.canonical(key));
  }
  /** @type {(key: Value, value: Value) => void} */
  set(key, value) {
    const stored = this.canonical(key, true);
    if (stored !== key && typeof stored !== "object" && !this.map.has(stored)) {
      this.originals ??= new Map();
      this.originals.set(stored, key);
    }
    if (this.map === NO_ENTRIES) this.map = new Map();
    this.map.set(stored, value);
  }
  /** The value that it had, or undefined. @type {Unary} */
  delete(key) {
    const stored = this.canonical(key);
    const value = this.map.get(stored);
    if (!this.map.delete(stored)) return value;
    this.originals?.delete(stored);
    if (this.buckets && Object(stored) === stored && stored.$__hash__) {
      const code = hashLow(stored) & 0x3fffffff;
      const others = this.buckets.get(code)?.filter((each) => each !== stored);
      if (others?.length) this.buckets.set(code, others);
      else this.buckets.delete(code);
    }
    return value;
  }
  /** @returns {IterableIterator<Value>} */
  keys() {
    return this.originals ? mapped(this.entries(), ([key]) => key) : this.map.keys();
  }
  /** @returns {IterableIterator<Value>} */
  entries() {
    const { originals, map } = this;
    if (!originals) return map.entries();
    return mapped(map.entries(), ([key, value]) => [originals.get(key) ?? key, value]);
  }
  /** From a mapping or from pairs. @type {(other: Value) => this} */
  merge(other) {
    if (other instanceof Dict) for (const [key, value] of other.entries()) this.set(key, value);
    else if (hasattr(other, "keys")) {
      for (const key of iterate(other.$keys())) this.set(key, getitem(other, key));
    } else {
      for (const pair of iterate(other)) {
        const [key, value] = unpack(pair, 2);
        this.set(key, value);
      }
    }
    return this;
  }
  /** @param {Value[]} args */
  $__init__(...args) {
    return Dict.prototype.$update.apply(this, args);
  }
  get $__hash__() {
    return null;
  }
  $__len__() {
    return this.map.size;
  }
  $__iter__() {
    return this.keys();
  }
  $__reversed__() {
    return [...this.keys()].reverse().values();
  }
  /** @type {Unary} */
  $__contains__(key) {
    return this.map.has(this.canonical(key));
  }
  /** @type {(this: Value, key: Value) => Value} */
  $__getitem__(key) {
    const value = this.get(key);
    if (value !== undefined) return value;
    if (this.$__missing__) return this.$__missing__(key);
    throw keyError(key);
  }
  /** @type {Binary} */
  $__setitem__(key, value) {
    this.set(key, value);
    return null;
  }
  /** @type {Unary} */
  $__delitem__(key) {
    if (this.delete(key) === undefined) throw keyError(key);
    return null;
  }
  /** @type {Unary} */
  $__eq__(other) {
    if (!(other instanceof Dict)) return NotImplemented;
    if (other.size !== this.size) return false;
    for (const [key, value] of this.entries()) {
      const theirs = other.get(key);
      if (theirs === undefined || !same(value, theirs)) return false;
    }
    return true;
  }
  /** @type {Unary} */
  $__or__(other) {
    return other instanceof Dict ? new Dict().merge(this).merge(other) : NotImplemented;
  }
  /** @type {Unary} */
  $__ior__(other) {
    return this.merge(other);
  }
  $__repr__() {
    const pairs = [...this.entries()].map(([key, value]) => `${repr(key)}: ${repr(value)}`);
    return `{${pairs.join(", ")}}`;
  }
  /** @type {Binary} */
  $get(key, fallback = null) {
    const value = this.get(key);
    return value === undefined ? fallback : value;
  }
  /** @type {Binary} */
  $setdefault(key, fallback = null) {
    const value = this.get(key);
    if (value !== undefined) return value;
    this.set(key, fallback);
    return fallback;
  }
  /** @type {Binary} */
  $pop(key, fallback) {
    const value = this.delete(key);
    if (value === undefined && fallback === undefined) throw keyError(key);
    return value === undefined ? fallback : value;
  }
  $popitem() {
    if (!this.size) throw keyError("popitem(): dictionary is empty");
    const key = [...this.keys()].pop();
    return tuple([key, this.delete(key)]);
  }
  /** @param {Value[]} args */
  $update(...args) {
    const named = takeKeywords(args);
    if (args.length) this.merge(args[0]);
    if (named) this.merge(named);
    return null;
  }
  $clear() {
    this.map.clear();
    this.buckets = this.originals = null;
    return null;
  }
  $copy() {
    return new Dict().merge(this);
  }
  $keys() {
    return new SetView(this, "dict_keys", () => this.keys());
  }
  $values() {
    return new DictView(this, "dict_values", () => this.map.values());
  }
  $items() {
    return new SetView(this, "dict_items", () => mapped(this.entries(), tuple));
  }
}

/** The number or string that a NumPy scalar or an enum's member equals. @type {Unary} */
function plainEqual(key) {
  if (key instanceof Complex) return key.im === 0 ? key.re : undefined;
  const plain = key.$__index__?.() ?? (key.$__float__ ? key.$__float__() : key.$__text__);
  return plain !== undefined && same(key, plain) ? plain : undefined;
}

/** From keys and values in turn. @type {(flat: Value[], into?: Dict) => Dict} */
export function dictOf(flat, into = new Dict()) {
  for (let n = 0; n < flat.length; n += 2) into.set(flat[n], flat[n + 1]);
  return into;
}

/** Keys and values in turn, as `**` spreads them. @type {(mapping: Value) => Value[]} */
export function flatItems(mapping) {
  const flat = [];
  const dict = mapping instanceof Dict ? mapping : new Dict().merge(mapping);
  for (const [key, value] of dict.entries()) flat.push(key, value);
  return flat;
}

/** @type {(dict: Dict, keys: Value[]) => Dict} */
export function withoutKeys(dict, keys) {
  const rest = new Dict().merge(dict);
  for (const key of keys) rest.delete(key);
  return rest;
}

export const dictType = builtinType("dict", Dict, (/** @type {Value[]} */ ...args) => {
  const made = new Dict();
  made.$update(...args);
  return made;
});

/** @type {Binary} */
export function dictFromKeys(iterable, value = null) {
  const made = new Dict();
  for (const key of iterate(iterable)) made.set(key, value);
  return made;
}

class DictView extends PyObject {
  /** @param {Dict} dict @param {string} kind @param {() => IterableIterator<Value>} open */
  constructor(dict, kind, open) {
    super();
    this.dict = dict;
    this.kind = kind;
    this.open = open;
  }
  get cls() {
    return dictViewType;
  }
  $__iter__() {
    return this.open();
  }
  $__reversed__() {
    return [...this.open()].reverse().values();
  }
  $__len__() {
    return this.dict.size;
  }
  $__repr__() {
    return `${this.kind}(${repr([...this.open()])})`;
  }
}

const dictViewType = builtinType("dict_view", DictView);

export class SetView extends DictView {
  /** @type {Unary} */
  $__contains__(item) {
    return contains(this.kind === "dict_keys" ? this.dict : [...this.open()], item);
  }
  /** @type {Unary} */
  $isdisjoint(other) {
    return ![...iterate(other)].some((item) => this.$__contains__(item));
  }
  /** @type {Unary} */
  $__and__(other) {
    return setOf(this).$__and__(setOf(other));
  }
  /** @type {Unary} */
  $__rand__(other) {
    return setOf(other).$__and__(setOf(this));
  }
  /** @type {Unary} */
  $__or__(other) {
    return setOf(this).$__or__(setOf(other));
  }
  /** @type {Unary} */
  $__ror__(other) {
    return setOf(other).$__or__(setOf(this));
  }
  /** @type {Unary} */
  $__sub__(other) {
    return setOf(this).$__sub__(setOf(other));
  }
  /** @type {Unary} */
  $__rsub__(other) {
    return setOf(other).$__sub__(setOf(this));
  }
  /** @type {Unary} */
  $__xor__(other) {
    return setOf(this).$__xor__(setOf(other));
  }
  /** @type {Unary} */
  $__rxor__(other) {
    return setOf(other).$__xor__(setOf(this));
  }
  /** @type {Unary} */
  $__eq__(other) {
    return setOf(this).$__eq__(other instanceof SetView ? setOf(other) : other);
  }
  /** @type {Unary} */
  $__le__(other) {
    return setOf(this).$__le__(other instanceof SetView ? setOf(other) : other);
  }
  /** @type {Unary} */
  $__ge__(other) {
    return setOf(this).$__ge__(other instanceof SetView ? setOf(other) : other);
  }
}
