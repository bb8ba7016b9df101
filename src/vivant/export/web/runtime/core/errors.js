// Python's exceptions. Each holds a JavaScript Error for its stack.

import { repr, str } from "../types/format.js";
import { tuple } from "../types/tuple.js";
import { nameOf } from "./attributes.js";
import { takeKeywords } from "./calls.js";
import { defineClass } from "./classes.js";
import { builtinType, isClass, PyObject, truthy, typeName } from "./objects.js";

export class PyError extends PyObject {
  trace = new Error();
  $args = tuple([]);
  /** @type {Value} */
  $__cause__ = null;
  get cls() {
    return BaseException;
  }
  /** @param {Value} cls @param {Value[]} args */
  $__new__(cls, ...args) {
    return newError(cls, args);
  }
  /** @param {Value[]} args */
  $__init__(...args) {
    this.$args = tuple(args);
    return null;
  }
  $__str__() {
    const { items } = this.$args;
    if (items.length === 1) return this.cls === KeyError ? repr(items[0]) : str(items[0]);
    return items.length ? repr(this.$args) : "";
  }
  $__repr__() {
    return `${typeName(this)}(${this.$args.items.map(repr).join(", ")})`;
  }
}

/** @type {(cls: Value, args: Value[]) => Value} */
function newError(cls, args) {
  const error = new cls.Instance();
  error.$args = tuple([...args]);
  takeKeywords(error.$args.items);
  return error;
}

/** @type {(name: string, base: Value) => Value} */
export function exceptionType(name, base) {
  return defineClass(name, base.mro, null, {});
}

/** @type {Value} */
export const BaseException = builtinType(
  "BaseException",
  PyError,
  (/** @type {Value[]} */ ...args) => newError(BaseException, args),
);
export const Exception = exceptionType("Exception", BaseException);
export const GeneratorExit = exceptionType("GeneratorExit", BaseException);
export const KeyboardInterrupt = exceptionType("KeyboardInterrupt", BaseException);
export const SystemExit = exceptionType("SystemExit", BaseException);
export const ArithmeticError = exceptionType("ArithmeticError", Exception);
export const AssertionError = exceptionType("AssertionError", Exception);
export const AttributeError = exceptionType("AttributeError", Exception);
export const ImportError = exceptionType("ImportError", Exception);
export const LookupError = exceptionType("LookupError", Exception);
export const MemoryError = exceptionType("MemoryError", Exception);
export const NameError = exceptionType("NameError", Exception);
export const OSError = exceptionType("OSError", Exception);
export const RuntimeError = exceptionType("RuntimeError", Exception);
export const StopIteration = exceptionType("StopIteration", Exception);
export const ValueError = exceptionType("ValueError", Exception);
export const FloatingPointError = exceptionType("FloatingPointError", ArithmeticError);
export const OverflowError = exceptionType("OverflowError", ArithmeticError);
export const ZeroDivisionError = exceptionType("ZeroDivisionError", ArithmeticError);
export const IndexError = exceptionType("IndexError", LookupError);
export const KeyError = exceptionType("KeyError", LookupError);
export const NotImplementedError = exceptionType("NotImplementedError", RuntimeError);
export const RecursionError = exceptionType("RecursionError", RuntimeError);
export const UnboundLocalError = exceptionType("UnboundLocalError", NameError);
export const UnicodeError = exceptionType("UnicodeError", ValueError);
export const PyTypeError = exceptionType("TypeError", Exception);

/** @type {Unary} */
export function attributeError(message) {
  return AttributeError(message);
}

/** @type {Unary} */
export function indexError(message) {
  return IndexError(message);
}

/** @type {Unary} */
export function keyError(message) {
  return KeyError(message);
}

/** @type {Unary} */
export function overflowError(message) {
  return OverflowError(message);
}

/** @type {Unary} */
export function typeError(message) {
  return PyTypeError(message);
}

/** @type {Unary} */
export function valueError(message) {
  return ValueError(message);
}

/** @type {Unary} */
export function zeroDivisionError(message) {
  return ZeroDivisionError(message);
}

export class Unsupported extends Error {}

/** No `except` clause catches this, so a gap never turns into a different picture. */
/** @type {(what: string) => Error} */
export function unsupported(what) {
  return new Unsupported(`A light page cannot run ${what}.`);
}

/** Compiled in place of what the compiler cannot translate. @type {(what: string) => Value} */
export function gap(what) {
  throw unsupported(what);
}

/** What `raise` throws. @type {(error: Value, cause?: Value) => Value} */
export function raised(error, cause) {
  if (error instanceof Unsupported) return error;
  const made = isClass(error) ? error() : error;
  if (!(made instanceof PyError)) return typeError("exceptions must derive from BaseException");
  if (cause !== undefined) made.$__cause__ = cause;
  return made;
}

/** The Python exception for something thrown. It throws again what Python would not raise. */
/** @type {Unary} */
export function caught(error) {
  if (error instanceof PyError) return error;
  const message = error?.message ?? "";
  let made;
  if (/call stack|too much recursion/.test(message)) {
    made = RecursionError("maximum recursion depth exceeded");
  } else if (error instanceof TypeError && /\bnull\b/.test(message) && /\$|attrs/.test(message)) {
    const key = message.match(/(?:reading '|property "|\.)(\$\w+)['"]/)?.[1] ?? "$?";
    made = attributeError(`'NoneType' object has no attribute '${nameOf(key)}'`);
  } else if (error instanceof TypeError && /not a function/.test(message)) {
    made = typeError("this object is not callable");
  } else throw error;
  made.trace = error;
  return made;
}

/** Leaves a `with` block that threw, and throws again unless the manager handles the error. */
/** @type {(manager: Value, thrown: Value) => void} */
export function exitWithError(manager, thrown) {
  const error = caught(thrown);
  if (!truthy(manager.$__exit__(error.cls, error, null))) throw error;
}
