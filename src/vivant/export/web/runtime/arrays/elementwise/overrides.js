/** The two protocols by which an object of another class takes over a call of NumPy's. */

import { takeKeywords } from "../../core/calls.js";
import { Dict } from "../../types/dict.js";
import { Tuple, tuple } from "../../types/tuple.js";
import { keptElsewhere } from "../values/ndarray.js";
import { callOperation } from "./apply.js";

/** @typedef {import("./apply.js").Operation} Operation */

/** @type {(ufunc: Value, x: Value, y?: Value, unnamed?: number) => Value} */
export function callUfunc(ufunc, x, y, unnamed) {
  const owner = x?.$__array_ufunc__ ? x : y?.$__array_ufunc__ ? y : null;
  if (!owner) return callOperation(ufunc.$_operation, x, y, unnamed);
  const operands = y === undefined ? [x] : [x, y];
  return keptElsewhere(owner.$__array_ufunc__(ufunc, "__call__", ...operands));
}

/** @param {Operation} op */
export function operationName(op) {
  return op.name;
}

/**
 * One of NumPy's functions, in a program that has a class with `__array_function__`.
 * Keywords have become positions by now, so those that follow a gap are named again.
 * @type {(f: Value, name: string, parameters: string) => Value}
 */
export function overridable(f, name, parameters) {
  const overrider = (/** @type {Value} */ x) => x?.$__array_function__;
  /** @type {Variadic} */
  const wrapper = (...args) => {
    let owner;
    for (const x of args) {
      const items = x instanceof Tuple ? x.items : x;
      owner ??= overrider(x) ? x : Array.isArray(items) ? items.find(overrider) : undefined;
    }
    if (!owner) return f(...args);
    const named = takeKeywords(args) ?? new Dict();
    const gap = [...args, undefined].indexOf(undefined);
    parameters.split(" ").forEach((key, n) => {
      if (n > gap && args[n] !== undefined) named.set(key, args[n]);
    });
    const [types, given] = [tuple([owner.cls]), tuple(args.slice(0, gap))];
    return keptElsewhere(owner.$__array_function__(wrapper, types, given, named));
  };
  return Object.assign(wrapper, { target: f, $__name__: name });
}
