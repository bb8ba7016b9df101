import { indexError, typeError, valueError } from "../core/errors.js";
import { BIG_INT, isSafe, rankOf, toIndex } from "../core/numbers.js";
import { builtinType, NotImplemented, PyObject, typeName } from "../core/objects.js";
import { repr } from "./format.js";
import { sameItems, tuple } from "./tuple.js";

export class Slice extends PyObject {
  /** @param {Value} start @param {Value} stop @param {Value} step */
  constructor(start = null, stop = null, step = null) {
    super();
    this.start = start;
    this.stop = stop;
    this.step = step;
  }
  get cls() {
    return sliceType;
  }
  /** Start, stop and step within a sequence. @type {(length: number) => number[]} */
  bounds(length) {
    const step = this.step === null ? 1 : toIndex(this.step);
    if (step === 0) throw valueError("slice step cannot be zero");
    const low = step < 0 ? -1 : 0;
    const high = length + low;
    const start = clampBound(this.start, length, low, step < 0 ? high : low);
    return [start, clampBound(this.stop, length, low, step < 0 ? low : high), step];
  }
  /** The indices that it picks. @param {number} length */
  resolve(length) {
    const ends = this.bounds(length);
    const count = Math.max(0, Math.ceil((ends[1] - ends[0]) / ends[2]));
    return { start: ends[0], step: ends[2], count };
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
  /** @type {Unary} */
  $indices(length) {
    return tuple(this.bounds(toIndex(length)));
  }
  /** @type {Unary} */
  $__eq__(other) {
    if (!(other instanceof Slice)) return NotImplemented;
    return sameItems([this.start, this.stop, this.step], [other.start, other.stop, other.step]);
  }
  $__repr__() {
    return `slice(${[this.start, this.stop, this.step].map(repr).join(", ")})`;
  }
  $__deepcopy__() {
    return this;
  }
}

/** @type {(bound: Value, length: number, low: number, fallback: number) => number} */
function clampBound(bound, length, low, fallback) {
  if (bound === null) return fallback;
  const index = toIndex(bound);
  return index < 0 ? Math.max(index + length, low) : Math.min(index, length + low);
}

export const sliceType = builtinType("slice", Slice, (/** @type {Value[]} */ ...args) =>
  args.length === 1 ? new Slice(null, args[0]) : new Slice(...args),
);

/** The place that an index means. @type {(key: Value, length: number, kind: string) => number} */
export function checkedIndex(key, length, kind) {
  if (!isSafe(key) && rankOf(key) > BIG_INT && !key?.$__index__) {
    throw typeError(`${kind} indices must be integers or slices, not ${typeName(key)}`);
  }
  const index = toIndex(key);
  if (index < -length || index >= length) throw indexError(`${kind} index out of range`);
  return index < 0 ? index + length : index;
}

/** @type {(items: ArrayLike<Value>, slice: Slice) => Value[]} */
export function sliceItems(items, slice) {
  const { start, step, count } = slice.resolve(items.length);
  const taken = [];
  for (let n = 0; n < count; n++) taken.push(items[start + n * step]);
  return taken;
}
