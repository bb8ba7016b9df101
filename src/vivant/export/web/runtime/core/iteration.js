// A Python iterator is either a JavaScript iterator or an object with `__next__`.

import { rowOf } from "../arrays/routines/indexing.js";
import { NDArray } from "../arrays/values/ndarray.js";
import { Range } from "../types/range.js";
import { Tuple } from "../types/tuple.js";
import { fill } from "./attributes.js";
import { caught, IndexError, raised, StopIteration, typeError, valueError } from "./errors.js";
import { builtinType, extend, isinstance, typeName } from "./objects.js";
import { same } from "./operators.js";

/** @type {Value} */
const ITERATOR_PROTOTYPE = Object.getPrototypeOf(Object.getPrototypeOf([].values()));

const iteratorMembers = extend(ITERATOR_PROTOTYPE, {
  $__iter__() {
    return this;
  },
  $__next__() {
    return next(this);
  },
  /** @type {Unary} */
  $send(value) {
    return yielded(this.next(value));
  },
  /** @type {Unary} */
  $throw(error) {
    return yielded(this.throw(raised(error)));
  },
  $close() {
    this.return();
    return null;
  },
});

export const iteratorType = builtinType("iterator", iteratorMembers);

/** @type {(step: IteratorResult<Value>) => Value} */
function yielded({ done, value }) {
  if (!done) return value;
  throw fill(value == null ? StopIteration() : StopIteration(value), { $value: value ?? null });
}

/** Has no `return`, so that leaving a loop does not close its generator. */
class Cursor {
  /** @param {Value} source */
  constructor(source) {
    this.source = source;
  }
  /** @type {(sent?: Value) => IteratorResult<Value>} */
  next(sent) {
    const { source } = this;
    if (source.next) return source.next(sent);
    try {
      return { value: source.$__next__(), done: false };
    } catch (error) {
      if (isinstance(caught(error), StopIteration)) return { value: null, done: true };
      throw error;
    }
  }
  [Symbol.iterator]() {
    return this;
  }
}

/** An iterator from its `next` function, which engines run faster than a generator. */
/** @type {(next: () => IteratorResult<Value>) => IterableIterator<Value>} */
export function iteratorOf(next) {
  const made = Object.create(ITERATOR_PROTOTYPE);
  made.next = next;
  return made;
}

/** @type {(source: Iterator<Value>, change: Unary) => IterableIterator<Value>} */
export function mapped(source, change) {
  return iteratorOf(() => {
    const step = source.next();
    return step.done ? step : { value: change(step.value), done: false };
  });
}

/** @type {(x: Value, sentinel?: Value) => Value} */
export function iter(x, sentinel) {
  if (sentinel !== undefined) return untilSentinel(x, sentinel);
  if (x?.$__iter__) return x.$__iter__();
  if (x?.$__getitem__) return byIndex(x);
  throw typeError(`'${typeName(x)}' object is not iterable`);
}

/** @param {Value} produce @param {Value} sentinel */
function* untilSentinel(produce, sentinel) {
  for (let value = produce(); !same(value, sentinel); value = produce()) yield value;
}

/** @param {Value} x */
function* byIndex(x) {
  try {
    for (let n = 0; ; n++) yield x.$__getitem__(n);
  } catch (error) {
    if (!isinstance(caught(error), IndexError)) throw error;
  }
}

/** @type {(x: Value) => IterableIterator<Value>} */
export function cursor(x) {
  if (Array.isArray(x)) return x.values();
  const source = iter(x);
  return source.next && !source.return ? source : new Cursor(source);
}

/** @type {(x: Value) => Iterable<Value>} */
export function iterate(x) {
  if (Array.isArray(x)) return x;
  if (x?.constructor === Tuple) return x.items;
  return x instanceof Tuple && x.$__iter__ === Tuple.prototype.$__iter__ ? x.items : cursor(x);
}

/** The items, which the caller must not change. @type {(x: Value) => Value[]} */
export function toArray(x) {
  const items = iterate(x);
  return Array.isArray(items) ? items : [...items];
}

/** @type {(iterator: Value, fallback?: Value) => Value} */
export function next(iterator, fallback) {
  if (!iterator?.$__next__) throw typeError(`'${typeName(iterator)}' object is not an iterator`);
  if (fallback === undefined)
    return iterator.next ? yielded(iterator.next()) : iterator.$__next__();
  const step = new Cursor(iterator).next();
  return step.done ? fallback : step.value;
}

/** @type {(x: Value, count: number) => Value[]} */
export function unpack(x, count) {
  const items = x instanceof Tuple ? x.items : x;
  return Array.isArray(items) && items.length === count ? items : unpackOther(x, count);
}

/** @type {(x: Value, count: number) => Value[]} */
function unpackOther(x, count) {
  const items = [];
  if (x instanceof NDArray && x.shape[0] === count) {
    for (let n = 0; n < count; n++) items.push(rowOf(x, n));
    return items;
  }
  for (const item of iterate(x)) {
    if (items.push(item) > count) throw valueError(`too many values to unpack (expected ${count})`);
  }
  if (items.length === count) return items;
  throw valueError(`not enough values to unpack (expected ${count}, got ${items.length})`);
}

/** For `a, *rest, b`. @type {(x: Value, before: number, after: number) => Value[]} */
export function unpackStarred(x, before, after) {
  const items = toArray(x);
  const end = items.length - after;
  if (end < before) {
    const least = before + after;
    throw valueError(
      `not enough values to unpack (expected at least ${least}, got ${items.length})`,
    );
  }
  const parts = items.slice(0, before);
  parts.push(items.slice(before, end));
  for (let n = end; n < items.length; n++) parts.push(items[n]);
  return parts;
}

/** The items, if a sequence pattern can match `x`. @type {(x: Value) => Value[] | null} */
export function sequenceItems(x) {
  return Array.isArray(x) || x instanceof Tuple || x instanceof Range ? toArray(x) : null;
}
