// Types, and what every object can do.

import { listType } from "../types/list.js";
import { boolType, floatType, intType } from "../types/scalars.js";
import { strType } from "../types/str.js";
import { Tuple } from "../types/tuple.js";
import { nameOf } from "./attributes.js";
import { typeError, UnboundLocalError, unsupported } from "./errors.js";
import { iteratorType } from "./iteration.js";
import { Float, isSafe } from "./numbers.js";
import { len } from "./operators.js";

/** @typedef {any} Value */

export class PyObject {
  /** @returns {Value} */
  get cls() {
    return objectType;
  }
  /** Where attributes are assigned. A class with `__setattr__` gives a proxy. @returns {Value} */
  get attrs() {
    return this;
  }
}

/** Makes `construct` the Python type of `Instance`s. */
/** @type {(name: string, Instance: Value, construct?: Value, bases?: Value[]) => Value} */
export function builtinType(name, Instance, construct, bases = []) {
  const cls =
    construct ??
    (() => {
      throw typeError(`cannot create '${name}' instances`);
    });
  const table = Instance?.prototype ?? {};
  for (let each = table; each !== Object.prototype; each = Object.getPrototypeOf(each)) {
    markMethods(each);
  }
  const mro = [...new Set([cls, ...bases.flatMap((base) => base.mro)])];
  return Object.assign(cls, { $__name__: name, Instance, table, mro, heirs: [] });
}

/** @type {(table: object) => void} */
function markMethods(table) {
  for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(table))) {
    if (name[0] === "$" && typeof value === "function" && !value.mro) value.isMethod = true;
  }
}

/** Gives one of JavaScript's own types the members of a Python type. */
/** @type {(prototype: object, members: Record<string, Value> & ThisType<Value>) => Value} */
export function extend(prototype, members) {
  markMethods(members);
  for (const [name, member] of Object.entries(Object.getOwnPropertyDescriptors(members))) {
    Object.defineProperty(prototype, name, { ...member, enumerable: false });
  }
  return { prototype };
}

/** A type such as `Iterable`, whose instances are whatever passes a test. */
/** @type {(name: string, test: Unary) => Value} */
export function abstractType(name, test) {
  return Object.assign(builtinType(name, null), { test });
}

export const objectType = builtinType("object", PyObject, () => new PyObject());
export const noneType = builtinType("NoneType", null, () => null);
export const functionType = builtinType("function", null);
export const typeType = builtinType("type", null, (/** @type {Value} */ x) => typeOf(x));

class Singleton extends PyObject {
  /** @param {string} name */
  constructor(name) {
    super();
    this.name = name;
  }
  $__repr__() {
    return this.name;
  }
  $__deepcopy__() {
    return this;
  }
}

/** @type {Value} */
export const NotImplemented = new Singleton("NotImplemented");
/** @type {Value} */
export const Ellipsis = new Singleton("Ellipsis");
export const ellipsisType = abstractType("ellipsis", (x) => x === Ellipsis);

/** @type {(x: Value) => boolean} */
export function isClass(x) {
  return typeof x === "function" && x.mro !== undefined;
}

/** @type {Unary} */
export function typeOf(x) {
  if (typeof x === "object") {
    return x === null ? noneType : (x.cls ?? (Array.isArray(x) ? listType : iteratorType));
  }
  if (typeof x === "number") return isSafe(x) ? intType : floatType;
  if (typeof x === "string") return strType;
  if (typeof x === "function") return x.mro ? typeType : (x.cls ?? functionType);
  if (x === undefined) throw UnboundLocalError("a variable is read before it is given a value");
  return typeof x === "boolean" ? boolType : intType;
}

/** @type {(x: Value) => string} */
export function typeName(x) {
  return typeOf(x).$__name__;
}

/** @type {(x: Value, kinds: Value) => boolean} */
export function isinstance(x, kinds) {
  return isOfKind(x, typeOf(x), kinds);
}

/** @type {(x: Value, cls: Value, kinds: Value) => boolean} */
function isOfKind(x, cls, kinds) {
  if (cls === kinds) return true;
  if (typeof kinds === "function") {
    if (kinds.test?.(x)) return true;
    const { mro } = cls;
    for (let n = 1; n < mro.length; n++) if (mro[n] === kinds) return true;
    return kinds === objectType;
  }
  if (kinds === null) return x === null;
  if (!(kinds instanceof Tuple)) throw typeError("isinstance() arg 2 must be a type");
  for (const kind of kinds.items) if (isOfKind(x, cls, kind)) return true;
  return false;
}

/** @type {(cls: Value, kinds: Value) => boolean} */
export function issubclass(cls, kinds) {
  if (kinds instanceof Tuple) return kinds.items.some((kind) => issubclass(cls, kind));
  if (!isClass(cls)) throw typeError("issubclass() arg 1 must be a class");
  if (kinds.test) throw unsupported(`issubclass() with ${kinds.$__name__}`);
  return kinds === objectType || cls.mro.includes(kinds);
}

/** @type {(x: Value) => boolean} */
export function truthy(x) {
  return x === true || (x !== false && x !== null && isNonzero(x));
}

/** @type {(x: Value) => boolean} */
function isNonzero(x) {
  if (typeof x === "number") return x !== 0;
  if (typeof x === "string" || Array.isArray(x)) return x.length > 0;
  if (x.$__bool__) return x.$__bool__();
  if (x instanceof Float) return x.v !== 0;
  return x.$__len__ ? len(x) > 0 : true;
}

/** A special method that an operation cannot do without. @type {(x: Value, key: string) => Value} */
export function special(x, key) {
  if (x?.[key]) return x[key];
  throw typeError(`'${typeName(x)}' object has no ${nameOf(key)}`);
}

/** @type {WeakMap<object, number>} */
const identities = new WeakMap();
/** @type {Map<Value, number>} */
const primitiveIdentities = new Map();
let lastIdentity = 0;

/** @type {(x: Value) => number} */
export function id(x) {
  const known = Object(x) === x ? identities : primitiveIdentities;
  if (!known.has(x)) known.set(x, ++lastIdentity);
  return /** @type {number} */ (known.get(x));
}

/** Stands for a value that is not published. Holding it is harmless, and any use of it raises. */
/** @type {(what: string) => Value} */
export function withheld(what) {
  return new Proxy(new PyObject(), {
    get(target, key) {
      if (key === "withheld") return true;
      if (typeof key === "string" && key[0] === "$") throw unsupported(what);
      return Reflect.get(target, key);
    },
  });
}

/** The same for a class that has no instances, as a key. @type {(name: string) => Value} */
export function withheldClass(name) {
  const refuse = () => {
    throw unsupported(`the class ${name}, which no code names`);
  };
  return Object.defineProperty(refuse, "mro", { get: refuse });
}
