import { valueError } from "../core/errors.js";
import { hashTuple, joinHalves } from "../core/hashing.js";
import { iterate } from "../core/iteration.js";
import { BIG_INT, rankOf, toIndex } from "../core/numbers.js";
import { builtinType, NotImplemented, PyObject } from "../core/objects.js";
import { ge, gt, le, lt, same } from "../core/operators.js";
import { repr } from "./format.js";
import { checkedIndex, Slice, sliceItems } from "./slice.js";

export class Tuple extends PyObject {
  /** @param {Value[]} items */
  constructor(items = []) {
    super();
    this.items = items;
    /** @type {number[] | null} its high and low halves, once they are known */
    this.hash = null;
  }
  get cls() {
    return tupleType;
  }
  /** @type {Binary} */
  $__new__(cls, items = []) {
    return newTuple(cls, items);
  }
  $__len__() {
    return this.items.length;
  }
  $__iter__() {
    return this.items.values();
  }
  /** @type {Unary} */
  $__getitem__(key) {
    const { items } = this;
    if (key instanceof Slice) return tuple(sliceItems(items, key));
    return items[checkedIndex(key, items.length, "tuple")];
  }
  /** @type {Unary} */
  $__add__(other) {
    return other instanceof Tuple ? tuple(this.items.concat(other.items)) : NotImplemented;
  }
  /** @type {Unary} */
  $__mul__(count) {
    return isCount(count) ? tuple(repeatItems(this.items, count)) : NotImplemented;
  }
  /** @type {Unary} */
  $__rmul__(count) {
    return Tuple.prototype.$__mul__.call(this, count);
  }
  /** @type {Unary} */
  $__eq__(other) {
    return other instanceof Tuple ? sameItems(this.items, other.items) : NotImplemented;
  }
  /** @type {Unary} */
  $__lt__(other) {
    return other instanceof Tuple ? compareItems(this.items, other.items, lt) : NotImplemented;
  }
  /** @type {Unary} */
  $__le__(other) {
    return other instanceof Tuple ? compareItems(this.items, other.items, le) : NotImplemented;
  }
  /** @type {Unary} */
  $__gt__(other) {
    return other instanceof Tuple ? compareItems(this.items, other.items, gt) : NotImplemented;
  }
  /** @type {Unary} */
  $__ge__(other) {
    return other instanceof Tuple ? compareItems(this.items, other.items, ge) : NotImplemented;
  }
  $__hash__() {
    return joinHalves(hashTuple(this));
  }
  $__repr__() {
    return `(${this.items.map(repr).join(", ")}${this.items.length === 1 ? "," : ""})`;
  }
  /** @type {Ternary} */
  $index(value, start, stop) {
    return indexOfItem(this.items, value, start, stop);
  }
  /** @type {Unary} */
  $count(value) {
    return this.items.filter((each) => same(each, value)).length;
  }
}

/** Apart from the constructor that named tuples share, so that engines see one kind of object. */
/** @type {Value} */
const PlainTuple = Object.assign(
  /** @this {Tuple} @param {Value[]} items */
  function (items) {
    this.items = items;
    this.hash = null;
  },
  { prototype: Tuple.prototype },
);

/** Takes the array for its own. @type {(items: Value[]) => Tuple} */
export function tuple(items) {
  return new PlainTuple(items);
}

/** As `tuple.__new__`. @type {Binary} */
export function newTuple(cls, items) {
  return new cls.Instance(items instanceof Tuple ? items.items : [...iterate(items)]);
}

export const tupleType = builtinType("tuple", Tuple, (/** @type {Value} */ items = []) =>
  items?.constructor === Tuple ? items : tuple([...iterate(items)]),
);

/** A NumPy integer repeats a sequence, but an array multiplies it. @type {(x: Value) => boolean} */
export function isCount(x) {
  return rankOf(x) <= BIG_INT || (!!x?.$__index__ && !x.$__len__);
}

/** @type {(items: Value[], count: Value) => Value[]} */
export function repeatItems(items, count) {
  const repeated = [];
  const total = toIndex(count) * items.length;
  for (let n = 0; n < total; n++) repeated.push(items[n % items.length]);
  return repeated;
}

/** @type {(a: Value[], b: Value[]) => boolean} */
export function sameItems(a, b) {
  if (a.length !== b.length) return false;
  for (let n = 0; n < a.length; n++) if (!same(a[n], b[n])) return false;
  return true;
}

/** @type {(a: Value[], b: Value[], compare: Binary) => Value} */
export function compareItems(a, b, compare) {
  for (let n = 0; n < a.length && n < b.length; n++) {
    if (!same(a[n], b[n])) return compare(a[n], b[n]);
  }
  return compare(a.length, b.length);
}

/** @type {(items: Value[], value: Value, start?: Value, stop?: Value) => number} */
export function indexOfItem(items, value, start, stop) {
  const [first, end] = new Slice(start, stop).bounds(items.length);
  for (let n = first; n < end; n++) if (same(items[n], value)) return n;
  throw valueError(`${repr(value)} is not in list`);
}
