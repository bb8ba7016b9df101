// The table is laid out as CPython's is, because a scene that loops over a set draws in its order.

import { inPlace } from "../core/arithmetic.js";
import { keyError } from "../core/errors.js";
import { hash, hashed, hashLow } from "../core/hashing.js";
import { iterate } from "../core/iteration.js";
import { int } from "../core/numbers.js";
import { builtinType, NotImplemented, PyObject, typeName } from "../core/objects.js";
import { contains, same } from "../core/operators.js";
import { Dict } from "./dict.js";
import { repr } from "./format.js";

const LINEAR_PROBES = 9;
/** Left where a key was removed, so that searches go on past it. */
const REMOVED = {};

export class PySet extends PyObject {
  /** @type {Value[]} */
  slots = new Array(8).fill(undefined);
  /** Each slot's hash, low half first. */
  hashes = new Int32Array(16);
  size = 0;
  filled = 0;
  finger = 0;

  get cls() {
    return setType;
  }
  /** The slot of `key`, or else the complement of the slot for it. */
  /** @type {(key: Value, low: number, high: number) => number} */
  find(key, low, high) {
    const { slots, hashes } = this;
    const mask = slots.length - 1;
    let [perturb, above, free] = [low, high, -1];
    for (let start = low & mask; ; start = (start * 5 + 1 + perturb) & mask) {
      const last = start + LINEAR_PROBES <= mask ? start + LINEAR_PROBES : start;
      for (let n = start; n <= last; n++) {
        const held = slots[n];
        if (held === undefined) return ~(free < 0 ? n : free);
        if (held === REMOVED) free = n;
        else if (key !== undefined && hashes[2 * n] === low && same(held, key)) return n;
      }
      perturb = (perturb >>> 5) | (above << 27);
      above >>>= 5;
    }
  }
  /** @type {(n: number, key: Value, low: number, high: number) => void} */
  put(n, key, low, high) {
    if (this.slots[n] === undefined) this.filled++;
    this.size++;
    this.slots[n] = key;
    this.hashes[2 * n] = low;
    this.hashes[2 * n + 1] = high;
  }
  /** @type {(key: Value) => void} */
  add(key) {
    const low = hashLow(key);
    const { high } = hashed;
    const n = this.find(key, low, high);
    if (n >= 0) return;
    this.put(~n, key, low, high);
    if (this.filled * 5 >= (this.slots.length - 1) * 3) {
      this.resize(this.size * (this.size > 50000 ? 2 : 4));
    }
  }
  /** @type {(key: Value) => boolean} */
  has(key) {
    return this.find(key, hashLow(key), hashed.high) >= 0;
  }
  /** @type {(key: Value) => boolean} */
  delete(key) {
    const n = this.find(key, hashLow(key), hashed.high);
    if (n < 0) return false;
    this.slots[n] = REMOVED;
    this.size--;
    return true;
  }
  /** @type {(least: number) => void} */
  resize(least) {
    const { slots, hashes } = this;
    let length = 8;
    while (length <= least) length *= 2;
    this.slots = new Array(length).fill(undefined);
    this.hashes = new Int32Array(2 * length);
    this.size = this.filled = 0;
    this.refill(slots, hashes, false);
  }
  /** Takes keys that are known to be new. */
  /** @type {(slots: Value[], hashes: Int32Array, inPlace: boolean) => void} */
  refill(slots, hashes, inPlace) {
    slots.forEach((key, n) => {
      if (key === undefined || key === REMOVED) return;
      const [low, high] = [hashes[2 * n], hashes[2 * n + 1]];
      this.put(inPlace ? n : ~this.find(undefined, low, high), key, low, high);
    });
  }
  /** @type {(other: Value) => this} */
  merge(other) {
    const isSized = other instanceof PySet || other?.constructor === Dict;
    if (isSized && (this.filled + other.size) * 5 >= (this.slots.length - 1) * 3) {
      this.resize((this.size + other.size) * 2);
    }
    if (other instanceof PySet && !this.filled) {
      const isAlike = other.slots.length === this.slots.length && other.filled === other.size;
      this.refill(other.slots, other.hashes, isAlike);
    } else for (const key of iterate(other)) this.add(key);
    return this;
  }
  /** An empty set of the same kind. @returns {PySet} */
  blank() {
    return new PySet();
  }
  /** @type {(other: Value) => PySet} */
  intersect(other) {
    const [few, many] =
      other instanceof PySet && other.size > this.size ? [this, other] : [other, this];
    const both = this.blank();
    for (const key of iterate(few)) if (many.has(key)) both.add(key);
    return both;
  }
  /** @type {(other: Value) => this} */
  subtract(other) {
    for (const key of [...iterate(other)]) this.delete(key);
    if (this.filled - this.size > (this.slots.length - 1) >> 2) this.resize(this.size * 4);
    return this;
  }
  /** @type {(other: Value) => PySet} */
  without(other) {
    const isSized = other instanceof PySet || other?.constructor === Dict;
    if (!isSized || this.size >> 2 > other.size) return this.blank().merge(this).subtract(other);
    return this.blank().merge([...this.$__iter__()].filter((key) => !contains(other, key)));
  }
  /** @type {(other: Value) => this} */
  toggle(other) {
    for (const key of [...iterate(asSet(other))]) if (!this.delete(key)) this.add(key);
    return this;
  }
  /** @type {(other: PySet) => boolean} */
  isWithin(other) {
    return this.size <= other.size && [...this.$__iter__()].every((key) => other.has(key));
  }
  /** @type {(other: PySet) => this} */
  become({ slots, hashes, size, filled }) {
    return Object.assign(this, { slots, hashes, size, filled });
  }
  /** @type {Unary} */
  $__init__(items = []) {
    this.merge(items);
    return null;
  }
  /** @returns {Value} */
  get $__hash__() {
    return null;
  }
  $__len__() {
    return this.size;
  }
  *$__iter__() {
    for (const key of this.slots) if (key !== undefined && key !== REMOVED) yield key;
  }
  /** @type {Unary} */
  $__contains__(key) {
    return this.has(key);
  }
  $__repr__() {
    const inside = this.size ? `{${[...this.$__iter__()].map(repr).join(", ")}}` : "";
    return inside && this.cls === setType ? inside : `${typeName(this)}(${inside})`;
  }
  /** @type {Unary} */
  $__eq__(other) {
    return other instanceof PySet
      ? this.size === other.size && this.isWithin(other)
      : NotImplemented;
  }
  /** @type {Unary} */
  $__le__(other) {
    return other instanceof PySet ? this.isWithin(other) : NotImplemented;
  }
  /** @type {Unary} */
  $__ge__(other) {
    return other instanceof PySet ? other.isWithin(this) : NotImplemented;
  }
  /** @type {Unary} */
  $__lt__(other) {
    return other instanceof PySet ? this.size < other.size && this.isWithin(other) : NotImplemented;
  }
  /** @type {Unary} */
  $__gt__(other) {
    return other instanceof PySet ? this.size > other.size && other.isWithin(this) : NotImplemented;
  }
  /** @type {Unary} */
  $__or__(other) {
    return other instanceof PySet ? this.blank().merge(this).merge(other) : NotImplemented;
  }
  /** @type {Unary} */
  $__and__(other) {
    return other instanceof PySet ? this.intersect(other) : NotImplemented;
  }
  /** @type {Unary} */
  $__sub__(other) {
    return other instanceof PySet ? this.without(other) : NotImplemented;
  }
  /** @type {Unary} */
  $__xor__(other) {
    return other instanceof PySet ? this.blank().merge(other).toggle(this) : NotImplemented;
  }
  /** @type {Unary} */
  $__ior__(other) {
    return other instanceof PySet ? this.changeable().merge(other) : NotImplemented;
  }
  /** @type {Unary} */
  $__iand__(other) {
    return other instanceof PySet
      ? this.changeable().become(this.intersect(other))
      : NotImplemented;
  }
  /** @type {Unary} */
  $__isub__(other) {
    return other instanceof PySet ? this.changeable().subtract(other) : NotImplemented;
  }
  /** @type {Unary} */
  $__ixor__(other) {
    return other instanceof PySet ? this.changeable().toggle(other) : NotImplemented;
  }
  /** What an in-place operator changes. @returns {PySet} */
  changeable() {
    return this;
  }
  $copy() {
    return this.blank().merge(this);
  }
  /** @type {Variadic} */
  $union(...others) {
    return others.reduce((all, other) => all.merge(other), this.blank().merge(this));
  }
  /** @type {Variadic} */
  $intersection(...others) {
    return others.length ? others.reduce((all, other) => all.intersect(other), this) : this.$copy();
  }
  /** @type {Variadic} */
  $difference(first = [], ...others) {
    return others.reduce((all, other) => all.subtract(other), this.without(first));
  }
  /** @type {Unary} */
  $symmetric_difference(other) {
    return this.blank().merge(other).toggle(this);
  }
  /** @type {Unary} */
  $issubset(other) {
    return this.isWithin(asSet(other));
  }
  /** @type {Unary} */
  $issuperset(other) {
    for (const key of iterate(other)) if (!this.has(key)) return false;
    return true;
  }
  /** @type {Unary} */
  $isdisjoint(other) {
    return !this.intersect(other).size;
  }
  /** @type {Unary} */
  $add(key) {
    this.add(key);
    return null;
  }
  /** @type {Unary} */
  $discard(key) {
    this.delete(key);
    return null;
  }
  /** @type {Unary} */
  $remove(key) {
    if (!this.delete(key)) throw keyError(key);
    return null;
  }
  $pop() {
    if (!this.size) throw keyError("pop from an empty set");
    const { slots } = this;
    let n = this.finger % slots.length;
    while (slots[n] === undefined || slots[n] === REMOVED) n = (n + 1) % slots.length;
    const key = slots[n];
    slots[n] = REMOVED;
    this.size--;
    this.finger = n + 1;
    return key;
  }
  $clear() {
    this.become(new PySet());
    return null;
  }
  /** @type {Variadic} */
  $update(...others) {
    for (const other of others) this.merge(other);
    return null;
  }
  /** @type {Variadic} */
  $difference_update(...others) {
    for (const other of others) this.subtract(other);
    return null;
  }
  /** @type {Variadic} */
  $intersection_update(...others) {
    this.become(this.$intersection(...others));
    return null;
  }
  /** @type {Unary} */
  $symmetric_difference_update(other) {
    this.toggle(other);
    return null;
  }
}

export class FrozenSet extends PySet {
  get cls() {
    return frozensetType;
  }
  blank() {
    return new FrozenSet();
  }
  changeable() {
    return this.blank().merge(this);
  }
  get $__hash__() {
    return hashOfFrozenSet;
  }
}

/** CPython's, which mixes the members' hashes in any order. @this {PySet} */
function hashOfFrozenSet() {
  let mixed = 0n;
  for (const key of this.$__iter__()) {
    const each = BigInt(hash(key));
    mixed ^= (each ^ 89869747n ^ (each << 16n)) * 3644798167n;
  }
  mixed = BigInt.asUintN(64, mixed ^ (BigInt(this.size + 1) * 1927868237n));
  return int(BigInt.asIntN(64, (mixed ^ (mixed >> 11n) ^ (mixed >> 25n)) * 69069n + 907133923n));
}

/** @type {(items?: Value) => PySet} */
export function setOf(items = []) {
  return new PySet().merge(items);
}

/** @type {(items: Value) => PySet} */
function asSet(items) {
  return items instanceof PySet ? items : setOf(items);
}

export const setType = builtinType("set", PySet, (/** @type {Value} */ items) => setOf(items));
export const frozensetType = builtinType(
  "frozenset",
  FrozenSet,
  (/** @type {Value} */ items = []) => new FrozenSet().merge(items),
);
