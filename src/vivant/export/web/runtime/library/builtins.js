// Built-in functions on iterables.

import { add } from "../core/arithmetic.js";
import { refuseKeywords, takeKeyword, takeKeywords } from "../core/calls.js";
import { valueError } from "../core/errors.js";
import { cursor, iterate, iteratorOf, mapped } from "../core/iteration.js";
import { toIndex } from "../core/numbers.js";
import { special, truthy } from "../core/objects.js";
import { getitem, gt, len, lt } from "../core/operators.js";
import { str } from "../types/format.js";
import { tuple } from "../types/tuple.js";

/** @type {(args: Value[], isBetter: Binary, name: string) => Value} */
function extreme(args, isBetter, name) {
  const named = takeKeywords(args);
  const key = takeKeyword(named, "key", null);
  let best = takeKeyword(named, "default", undefined);
  refuseKeywords(named);
  let bestRank;
  for (const item of args.length === 1 ? iterate(args[0]) : args) {
    const rank = key === null ? item : key(item);
    if (bestRank === undefined || truthy(isBetter(rank, bestRank))) {
      best = item;
      bestRank = rank;
    }
  }
  if (best === undefined) throw valueError(`${name}() arg is an empty sequence`);
  return best;
}

/** @type {Variadic} */
export function min(...args) {
  return extreme(args, lt, "min");
}

/** @type {Variadic} */
export function max(...args) {
  return extreme(args, gt, "max");
}

/** @type {Binary} */
export function lesser(a, b) {
  return truthy(lt(b, a)) ? b : a;
}

/** @type {Binary} */
export function greater(a, b) {
  return truthy(gt(b, a)) ? b : a;
}

/** @type {Binary} */
export function sum(iterable, start = 0) {
  let total = start;
  for (const item of iterate(iterable)) total = add(total, item);
  return total;
}

/** @type {Unary} */
export function any(iterable) {
  for (const item of iterate(iterable)) if (truthy(item)) return true;
  return false;
}

/** @type {Unary} */
export function all(iterable) {
  for (const item of iterate(iterable)) if (!truthy(item)) return false;
  return true;
}

/** @type {Binary} */
export function enumerate(iterable, start = 0) {
  let count = toIndex(start);
  return mapped(cursor(iterable), (item) => tuple([count++, item]));
}

/** @type {(cursors: Iterator<Value>[], isStrict: boolean) => IterableIterator<Value>} */
function inStep(cursors, isStrict) {
  return iteratorOf(() => {
    const row = [];
    for (let n = 0; n < cursors.length; n++) {
      const step = cursors[n].next();
      if (step.done) {
        if (isStrict && (n || cursors.slice(1).some((other) => !other.next().done))) {
          throw valueError("zip() arguments have different lengths");
        }
        return step;
      }
      row.push(step.value);
    }
    return { value: tuple(row), done: !row.length };
  });
}

/** @type {Variadic} */
export function zip(...iterables) {
  const named = takeKeywords(iterables);
  const isStrict = truthy(takeKeyword(named, "strict", false));
  refuseKeywords(named);
  return inStep(iterables.map(cursor), isStrict);
}

/** @type {Variadic} */
export function map(f, ...iterables) {
  if (iterables.length === 1) return mapped(cursor(iterables[0]), f);
  return mapped(zip(...iterables), (row) => f(...row.items));
}

/** @param {Value} test @param {Value} iterable */
export function* filter(test, iterable) {
  for (const item of iterate(iterable)) if (truthy(test === null ? item : test(item))) yield item;
}

/** @param {Value} sequence @param {number} length */
function* countDown(sequence, length) {
  for (let n = length - 1; n >= 0; n--) yield getitem(sequence, n);
}

/** @type {Unary} */
export function reversed(sequence) {
  if (sequence?.$__reversed__) return sequence.$__reversed__();
  special(sequence, "$__getitem__");
  return countDown(sequence, len(sequence));
}

/** A page has nowhere to print, unless it is given a file. @type {Variadic} */
export function print(...values) {
  const named = takeKeywords(values);
  const [sep, end, file] = ["sep", "end", "file"].map((key) => takeKeyword(named, key, null));
  file?.$write(values.map(str).join(sep ?? " ") + (end ?? "\n"));
  return null;
}
