// Python's `x.name` is JavaScript's `x.$name`, so the engine's inline caches do the look-up.

import { Dict } from "../types/dict.js";
import { boundMethod, classAttribute, objectMembers, setMember } from "./classes.js";
import { AttributeError, attributeError, caught, unsupported } from "./errors.js";
import {
  functionType,
  isClass,
  isinstance,
  NotImplemented,
  PyObject,
  typeName,
  typeOf,
} from "./objects.js";

/** @type {Map<string, string>} */
const attributeKeys = new Map();
/** @type {Map<string, string>} */
const attributeNames = new Map();
/** The read that `getattr` is making, for which the last resort gives undefined. */
const probe = { owner: undefined, name: "" };

/** A compact program numbers its attributes. @type {(name: string) => string} */
export function keyOf(name) {
  // The space keeps a short name that the program lacks from being another's key.
  return attributeKeys.get(name) ?? (name.length > 3 ? `$${name}` : `$${name}    `);
}

/** A class's list of fields has names, or in a compact program keys. @type {(word: string) => string} */
export function fieldKey(word) {
  return word[0] === "$" ? word : keyOf(word);
}

/** @type {(key: string) => string} */
export function nameOf(key) {
  return attributeNames.get(key) ?? key.slice(1).trimEnd();
}

/** Puts a last resort behind each name, which finds class attributes and raises AttributeError. */
/** @type {(names: string, areNumbered: boolean) => void} */
export function declareAttributes(names, areNumbered) {
  for (const name of names.split(" ")) {
    const key = `$${areNumbered ? attributeKeys.size.toString(36) : name}`;
    attributeKeys.set(name, key);
    attributeNames.set(key, name);
    // The runtime tests for a special method by reading it, which must not raise.
    if (name.startsWith("__")) continue;
    Object.defineProperty(Object.prototype, key, {
      get() {
        return probe.owner === this && probe.name === name
          ? undefined
          : missingAttribute(this, name);
      },
      set(value) {
        defineOwn(this, key, value);
      },
    });
  }
  Object.defineProperty(Object.prototype, "attrs", {
    get() {
      if (isClass(this)) return assigning((name, value) => setMember(this, keyOf(name), value));
      if (typeof this === "function") return this;
      throw attributeError(`cannot set attributes of '${typeName(this)}' objects`);
    },
  });
}

/** @type {(assign: (name: string, value: Value) => void) => Value} */
export function assigning(assign) {
  return new Proxy(
    {},
    {
      set(_, key, value) {
        assign(nameOf(String(key)), value);
        return true;
      },
    },
  );
}

/** @type {(x: Value, key: string, value: Value) => Value} */
export function defineOwn(x, key, value) {
  Object.defineProperty(x, key, { value, writable: true, enumerable: true, configurable: true });
  return value;
}

/** Gives a frozen object its attributes. @type {(x: Value, values: object) => Value} */
export function fill(x, values) {
  for (const [key, value] of Object.entries(values)) defineOwn(x, key, value);
  return x;
}

/** @type {(table: Value, key: string) => Value} */
export function findDescriptor(table, key) {
  for (; table && table !== Object.prototype; table = Object.getPrototypeOf(table)) {
    const found = Object.getOwnPropertyDescriptor(table, key);
    if (found) return found.get || found.value !== undefined ? found : undefined;
  }
}

/** Only the user's functions keep their names. @type {Unary} */
function functionName(f) {
  const inner = f.$__wrapped__ ?? f.target;
  if (inner) return getattr(inner, "__name__");
  if (f.name.indexOf("$") < 1) throw unsupported("the __name__ of this function");
  return f.name.replace(/\$.*/, "");
}

/** What `x` has beyond its own and its class's members, or undefined. */
/** @type {(x: Value, name: string) => Value} */
function implicitAttribute(x, name) {
  if (name === "__class__") return typeOf(x);
  if (isClass(x)) return classAttribute(x, keyOf(name));
  if (name === "__name__" && typeOf(x) === functionType) return functionName(x);
  const inherited = objectMembers[name];
  return inherited && x instanceof PyObject ? boundMethod(inherited, x) : x?.$__getattr__?.(name);
}

/** @type {(x: Value, name: string) => Value} */
function missingAttribute(x, name) {
  const found = implicitAttribute(x, name);
  if (found === undefined) throw noAttribute(x, name);
  return found;
}

/** @type {(x: Value, name: string) => Value} */
function noAttribute(x, name) {
  const owner = isClass(x) ? `type object '${x.$__name__}'` : `'${typeName(x)}' object`;
  return attributeError(`${owner} has no attribute '${name}'`);
}

/** Reads what may be a method. @type {Binary} */
export function bind(x, value) {
  return typeof value === "function" && value.isMethod ? boundMethod(value, x) : value;
}

/** @type {(x: Value, name: string, fallback?: Value) => Value} */
export function getattr(x, name, fallback) {
  try {
    probe.owner = x;
    probe.name = name;
    const own = x?.[keyOf(name)];
    probe.name = "";
    const found = own === undefined ? implicitAttribute(x, name) : bind(x, own);
    if (found !== undefined) return found;
    const wasKept = name.startsWith("__") || attributeKeys.has(name) || x?.$__whole__;
    if (!wasKept) throw unsupported(`the attribute ${name}, whose name is worked out as it runs`);
    if (fallback === undefined) throw noAttribute(x, name);
    return fallback;
  } catch (error) {
    probe.name = "";
    if (fallback !== undefined && isinstance(caught(error), AttributeError)) return fallback;
    throw error;
  }
}

/** @type {(x: Value, name: string) => boolean} */
export function hasattr(x, name) {
  return getattr(x, name, NotImplemented) !== NotImplemented;
}

/** @type {Ternary} */
export function setattr(x, name, value) {
  x.attrs[keyOf(name)] = value;
  return null;
}

/** As `object.__setattr__`. @type {Ternary} */
export function setOwnAttribute(x, name, value) {
  x[keyOf(name)] = value;
  return null;
}

/** @type {Binary} */
export function delattr(x, name) {
  if (!Object.hasOwn(x, keyOf(name))) throw attributeError(name);
  delete x[keyOf(name)];
  return null;
}

/** `x.__dict__`: a copy that writes through. @type {Unary} */
export function vars(x) {
  if (isClass(x)) throw unsupported("the __dict__ of a class");
  const view = new Dict();
  for (const key of Object.keys(x)) if (key[0] === "$") view.set(nameOf(key), x[key]);
  view.set = (name, value) => Dict.prototype.set.call(view, name, defineOwn(x, keyOf(name), value));
  view.delete = (name) => {
    delete x[keyOf(name)];
    return Dict.prototype.delete.call(view, name);
  };
  return view;
}
