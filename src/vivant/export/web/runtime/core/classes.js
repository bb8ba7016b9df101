// A class is a function that makes instances. Their prototype, its `table`, has the members of the
// whole MRO. A member is a property descriptor, with `onClass` for reading it from the class.

import { Dict } from "../types/dict.js";
import {
  assigning,
  bind,
  defineOwn,
  fieldKey,
  findDescriptor,
  getattr,
  keyOf,
  nameOf,
  setOwnAttribute,
} from "./attributes.js";
import { forward } from "./calls.js";
import { attributeError, unsupported } from "./errors.js";
import { functionType, isClass, isinstance, PyObject, typeName, typeOf } from "./objects.js";
import { getitem } from "./operators.js";

/** What `object` gives every instance, by Python's names. @type {Value} */
export const objectMembers = {
  __proto__: null,
  __init__: () => null,
  /** @type {Binary} */
  __setattr__(name, value) {
    return setOwnAttribute(this, name, value);
  },
  /** @type {Unary} */
  __getattribute__(name) {
    return getattr(this, name);
  },
};

/** `ancestors` is the rest of the MRO. `construct` is a shortcut for the usual `__init__`. */
/** @type {(name: string, ancestors: Value[], construct: Value, members: object, fields?: string) => Value} */
export function defineClass(name, ancestors, construct, members, fields = "") {
  /** @type {Value} */
  const cls = construct ?? ((/** @type {Value[]} */ ...args) => instantiate(cls, args));
  const Base = ancestors.find((each) => !each.members && each.Instance?.name)?.Instance ?? PyObject;
  const Instance = class extends Base {};
  const table = Instance.prototype;
  Object.assign(cls, { $__name__: name, Instance, table, mro: [cls, ...ancestors] });
  Object.assign(cls, { members: new Map(), heirs: [], supers: new Map(), fields });
  Object.defineProperty(table, "cls", { value: cls });
  for (const [key, member] of Object.entries(members)) {
    cls.members.set(key, typeof member === "function" ? method(member) : member);
  }
  for (const ancestor of ancestors) ancestor.heirs.push(cls);
  install(table, cls.mro);
  // Declaring what `__init__` sets keeps those stores away from the last resort's slow setter.
  const own = cls.mro.flatMap((/** @type {Value} */ each) => each.fields?.match(/\S+/g) ?? []);
  for (const key of [...own.map(fieldKey), ...(cls.table.$__fields__?.all ?? [])]) {
    if (!findDescriptor(table, key)) defineOwn(table, key, undefined);
  }
  if (table.$__setattr__) {
    Object.defineProperty(table, "attrs", {
      get() {
        return assigning((key, value) => this.$__setattr__(key, value));
      },
    });
  }
  return cls;
}

/** Marks a constructor that takes the parameters of `__init__`. @type {Unary} */
export function constructing(construct) {
  return Object.defineProperty(construct, "target", { get: () => construct.table.$__init__ });
}

/** @type {(table: Value, mro: Value[]) => Value} */
function install(table, mro) {
  for (const { members = [] } of [...mro].reverse()) {
    for (const [key, member] of members) {
      Object.defineProperty(table, key, { ...member, configurable: true });
    }
  }
  return table;
}

/** A new instance with no attributes. One that can be called is a function. @type {Unary} */
export function allocate(cls) {
  if (!cls.table.$__call__) return new cls.Instance();
  /** @type {Variadic} */
  const self = (...args) => forward(cls.table.$__call__, self, args);
  return Object.setPrototypeOf(self, cls.table);
}

/** @type {(cls: Value, args: Value[]) => Value} */
function instantiate(cls, args) {
  const make = cls.table.$__new__;
  const self = make ? forward(make, null, [cls, ...args]) : allocate(cls);
  if (self?.$__init__ && isinstance(self, cls)) forward(self.$__init__, self, args);
  return self;
}

/** What `super()` looks in. @type {(cls: Value, self: Value) => Value} */
export function superTable(cls, self) {
  const { mro, supers, table } = isClass(self) ? self : self.cls;
  if (!supers.has(cls)) {
    const rest = Object.create(Object.getPrototypeOf(table));
    for (const name in objectMembers) {
      if (!rest[keyOf(name)]) defineOwn(rest, keyOf(name), objectMembers[name]);
    }
    if (!rest.$__new__) rest.$__new__ = allocate;
    supers.set(cls, install(rest, mro.slice(mro.indexOf(cls) + 1)));
  }
  return supers.get(cls);
}

/** @type {(cls: Value, self: Value, key: string) => Value} */
export function superAttribute(cls, self, key) {
  return bind(self, Reflect.get(superTable(cls, self), key, self));
}

/** @type {(cls: Value, key: string) => Value} */
export function classAttribute(cls, key) {
  const owner = cls.mro.find((/** @type {Value} */ each) => each.members?.has(key));
  const member = owner?.members.get(key) ?? findDescriptor(cls.table, key);
  if (member?.onClass) return member.onClass(cls);
  if (member?.get) throw unsupported(`reading the property ${nameOf(key)} from its class`);
  if (!member) return key === "$__new__" ? allocate : undefined;
  return member.value?.isMethod ? unboundMethod(member.value) : member.value;
}

/** As `Class.name = value`. @type {(cls: Value, key: string, value: Value) => void} */
export function setMember(cls, key, value) {
  defineMember(cls, key, memberFor(key, value));
}

/** @type {(cls: Value, key: string, member: Value) => void} */
export function defineMember(cls, key, member) {
  const descriptor = typeof member === "function" ? method(member) : member;
  if (!cls.members) {
    Object.defineProperty(cls.table, key, { ...descriptor, configurable: true });
    return;
  }
  cls.members.set(key, descriptor);
  for (const each of [cls, ...cls.heirs]) {
    const owner = each.mro.find((/** @type {Value} */ base) => base.members?.has(key));
    Object.defineProperty(each.table, key, { ...owner.members.get(key), configurable: true });
    each.supers.clear();
  }
}

/** @type {(key: string, value: Value) => Value} */
function memberFor(key, value) {
  if (value?.$__get__) {
    return {
      get() {
        return value.$__get__(this, typeOf(this));
      },
      /** @param {Value} given */
      set(given) {
        if (value.$__set__) value.$__set__(this, given);
        else defineOwn(this, key, given);
      },
      onClass: (/** @type {Value} */ cls) => value.$__get__(null, cls),
    };
  }
  const isPlain = typeOf(value) === functionType && !value.target;
  return isPlain ? method(takingThis(value)) : staticMember(value);
}

/** A function whose first argument is `self`, as one that takes it as `this`. @type {Unary} */
export function takingThis(plain) {
  /** @this {Value} @param {Value[]} args */
  return function (...args) {
    return forward(plain, null, [this, ...args]);
  };
}

/** @type {Unary} */
function unboundMethod(target) {
  return (/** @type {Value} */ self, /** @type {Value[]} */ ...args) => forward(target, self, args);
}

/** @type {Binary} */
export function boundMethod(target, self) {
  const bound = target.bind(self);
  bound.target = target;
  bound.self = self;
  return bound;
}

/** @type {Unary} */
function method(value) {
  value.isMethod = true;
  return { value, writable: true };
}

/** @type {Unary} */
export function staticMember(value) {
  return { value, writable: true };
}

/** @type {Unary} */
export function classMethod(target) {
  /** @this {Value} @param {Value[]} args */
  function onInstance(...args) {
    return forward(target, isClass(this) ? this : this.cls, args);
  }
  return { ...method(onInstance), onClass: (/** @type {Value} */ cls) => boundMethod(target, cls) };
}

/** @type {(get: Value, set?: Value) => Value} */
export function property(get, set = refuseAssignment) {
  return { get, set };
}

/** @type {(key: string, compute: Value) => Value} */
export function cachedProperty(key, compute) {
  return {
    get() {
      return defineOwn(this, key, compute.call(this));
    },
    /** @param {Value} value */
    set(value) {
      defineOwn(this, key, value);
    },
  };
}

/** A field of a named tuple. @type {(index: number) => Value} */
export function tupleField(index) {
  return property(
    /** @this {Value} */
    function () {
      return this.items[index];
    },
  );
}

/** @this {Value} */
export function refuseAssignment() {
  throw attributeError(`this attribute of '${typeName(this)}' objects cannot be set`);
}

/** Gives an enum's class what its metaclass does natively. */
/** @type {(cls: Value, members: Value[], names: Dict) => void} */
export function defineEnum(cls, members, names) {
  for (const [name, member] of names.entries()) setMember(cls, keyOf(name), member);
  Object.assign(cls, {
    $__members__: names,
    $__iter__: () => members.values(),
    $__reversed__: () => [...members].reverse().values(),
    $__len__: () => members.length,
    $__getitem__: (/** @type {Value} */ name) => getitem(names, name),
  });
}
