import { indexError, valueError } from "../core/errors.js";
import { iterate, toArray } from "../core/iteration.js";
import { toIndex } from "../core/numbers.js";
import { builtinType, extend, NotImplemented, truthy } from "../core/objects.js";
import { ge, gt, le, lt, same } from "../core/operators.js";
import { repr } from "./format.js";
import { checkedIndex, Slice, sliceItems } from "./slice.js";
import { compareItems, indexOfItem, isCount, repeatItems, sameItems } from "./tuple.js";

const listMembers = extend(Array.prototype, {
  $__hash__: null,
  $__len__() {
    return this.length;
  },
  $__iter__() {
    return this.values();
  },
  /** @type {Unary} */
  $__getitem__(key) {
    if (key instanceof Slice) return sliceItems(this, key);
    return this[checkedIndex(key, this.length, "list")];
  },
  /** @type {Binary} */
  $__setitem__(key, value) {
    if (key instanceof Slice) assignSlice(this, key, [...iterate(value)]);
    else this[checkedIndex(key, this.length, "list assignment")] = value;
    return null;
  },
  /** @type {Unary} */
  $__delitem__(key) {
    if (key instanceof Slice) {
      const gone = new Set(sliceItems([...this.keys()], key));
      const kept = this.filter((/** @type {Value} */ _, /** @type {number} */ n) => !gone.has(n));
      replaceItems(this, kept);
    } else this.splice(checkedIndex(key, this.length, "list assignment"), 1);
    return null;
  },
  /** @type {Unary} */
  $__add__(other) {
    return Array.isArray(other) ? this.concat(other) : NotImplemented;
  },
  /** @type {Unary} */
  $__iadd__(other) {
    if (other?.$__radd__ && !Array.isArray(other)) return NotImplemented;
    return appendAll(this, other);
  },
  /** @type {Unary} */
  $__mul__(count) {
    return isCount(count) ? repeatItems(this, count) : NotImplemented;
  },
  /** @type {Unary} */
  $__rmul__(count) {
    return this.$__mul__(count);
  },
  /** @type {Unary} */
  $__imul__(count) {
    return isCount(count) ? replaceItems(this, repeatItems(this, count)) : NotImplemented;
  },
  /** @type {Unary} */
  $__eq__(other) {
    return Array.isArray(other) ? sameItems(this, other) : NotImplemented;
  },
  /** @type {Unary} */
  $__lt__(other) {
    return Array.isArray(other) ? compareItems(this, other, lt) : NotImplemented;
  },
  /** @type {Unary} */
  $__le__(other) {
    return Array.isArray(other) ? compareItems(this, other, le) : NotImplemented;
  },
  /** @type {Unary} */
  $__gt__(other) {
    return Array.isArray(other) ? compareItems(this, other, gt) : NotImplemented;
  },
  /** @type {Unary} */
  $__ge__(other) {
    return Array.isArray(other) ? compareItems(this, other, ge) : NotImplemented;
  },
  $__repr__() {
    return `[${this.map(repr).join(", ")}]`;
  },
  /** @type {Unary} */
  $append(item) {
    this.push(item);
    return null;
  },
  /** @type {Unary} */
  $extend(items) {
    appendAll(this, items);
    return null;
  },
  /** @type {Binary} */
  $insert(index, item) {
    this.splice(toIndex(index), 0, item);
    return null;
  },
  /** @type {Unary} */
  $pop(index = -1) {
    if (!this.length) throw indexError("pop from empty list");
    if (index === -1) return this.pop();
    return index === 0 ? this.shift() : this.splice(checkedIndex(index, this.length, "pop"), 1)[0];
  },
  /** @type {Unary} */
  $remove(item) {
    this.splice(indexOfItem(this, item), 1);
    return null;
  },
  $clear() {
    this.length = 0;
    return null;
  },
  $copy() {
    return this.slice();
  },
  $reverse() {
    this.reverse();
    return null;
  },
  /** @type {Binary} */
  $sort(key, reverse) {
    replaceItems(this, sorted(this, key, reverse));
    return null;
  },
  /** @type {Ternary} */
  $index(value, start, stop) {
    return indexOfItem(this, value, start, stop);
  },
  /** @type {Unary} */
  $count(value) {
    return this.filter((/** @type {Value} */ each) => same(each, value)).length;
  },
});

export const listType = builtinType("list", listMembers, (/** @type {Value} */ items = []) => [
  ...iterate(items),
]);

/** @type {(list: Value[], items: Value) => Value[]} */
export function appendAll(list, items) {
  const more = iterate(items);
  if (!Array.isArray(more)) for (const item of more) list.push(item);
  else for (let n = 0, { length } = more; n < length; n++) list.push(more[n]);
  return list;
}

/** @type {(list: Value[], items: Value[]) => Value[]} */
function replaceItems(list, items) {
  list.length = 0;
  return appendAll(list, items);
}

/** @type {(list: Value[], slice: Slice, items: Value[]) => void} */
function assignSlice(list, slice, items) {
  const { start, step, count } = slice.resolve(list.length);
  if (count === items.length) for (let n = 0; n < count; n++) list[start + n * step] = items[n];
  else if (step === 1) appendAll(list, items.concat(list.splice(start).slice(count)));
  else {
    throw valueError(
      `attempt to assign sequence of size ${items.length} to extended slice of size ${count}`,
    );
  }
}

/** @type {(iterable: Value, key?: Value, reverse?: Value) => Value[]} */
export function sorted(iterable, key = null, reverse = false) {
  const items = toArray(iterable);
  const keys = key === null ? items : items.map((item) => key(item));
  const sign = truthy(reverse) ? -1 : 1;
  const places = items.map((_, n) => n);
  places.sort((a, b) =>
    truthy(lt(keys[a], keys[b])) ? -sign : truthy(lt(keys[b], keys[a])) ? sign : 0,
  );
  return places.map((n) => items[n]);
}

/** The instances of a subclass of `list`. What its methods make is a plain list. */
class ListInstance extends Array {
  static get [Symbol.species]() {
    return Array;
  }
  get attrs() {
    return this;
  }
  /** @param {Value} items */
  $__init__(items = []) {
    replaceItems(this, [...iterate(items)]);
    return null;
  }
}

export const listBaseType = builtinType("list", ListInstance, null, [listType]);
