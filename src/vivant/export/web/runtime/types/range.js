import { unsupported, valueError } from "../core/errors.js";
import { iteratorOf, toArray } from "../core/iteration.js";
import { isSafe, toIndex } from "../core/numbers.js";
import { builtinType, NotImplemented, PyObject } from "../core/objects.js";
import { contains } from "../core/operators.js";
import { checkedIndex, Slice } from "./slice.js";
import { indexOfItem, sameItems } from "./tuple.js";

export class Range extends PyObject {
  /** @param {number} start @param {number} stop @param {number} step */
  constructor(start, stop, step) {
    super();
    this.start = start;
    this.stop = stop;
    this.step = step;
    this.length = Math.max(0, Math.ceil((stop - start) / step));
  }
  get cls() {
    return rangeType;
  }
  get $start() {
    return this.start;
  }
  get $stop() {
    return this.stop;
  }
  get $step() {
    return this.step;
  }
  $__len__() {
    return this.length;
  }
  $__iter__() {
    let n = 0;
    return iteratorOf(() => ({ value: this.start + n * this.step, done: n++ >= this.length }));
  }
  /** @type {Unary} */
  $__getitem__(key) {
    const { start, step, length } = this;
    if (!(key instanceof Slice)) return start + step * checkedIndex(key, length, "range object");
    const [first, end, stride] = key.bounds(length);
    return new Range(start + first * step, start + end * step, stride * step);
  }
  /** @type {Unary} */
  $__contains__(item) {
    if (!isSafe(item)) return contains([...this.$__iter__()], item);
    const place = (item - this.start) / this.step;
    return Number.isInteger(place) && place >= 0 && place < this.length;
  }
  /** @type {Unary} */
  $__eq__(other) {
    return other instanceof Range ? sameItems(toArray(this), toArray(other)) : NotImplemented;
  }
  $__hash__() {
    return this.length;
  }
  $__repr__() {
    return `range(${this.start}, ${this.stop}${this.step === 1 ? "" : `, ${this.step}`})`;
  }
  $__deepcopy__() {
    return this;
  }
  /** @type {Unary} */
  $index(item) {
    return indexOfItem(toArray(this), item);
  }
}

/** @type {(x: Value) => number} */
export function rangeBound(x) {
  if (isSafe(x)) return x;
  const bound = toIndex(x);
  if (!isSafe(bound)) throw unsupported("a range past 2**53");
  return bound;
}

export const rangeType = builtinType("range", Range, (/** @type {Value[]} */ ...args) => {
  const [start, stop, step = 1] = (args.length === 1 ? [0, ...args] : args).map(rangeBound);
  if (step === 0) throw valueError("range() arg 3 must not be zero");
  return new Range(start, stop, step);
});
