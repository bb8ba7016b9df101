// Classes that are defined while a scene runs, each as a copy of a template.

import { defineClass } from "../core/classes.js";

/** The subclasses of a class. It holds copies weakly, since each frame may make a new one. */
class Heirs {
  /** @param {Value[]} lasting */
  constructor(lasting) {
    /** @type {WeakRef<Value>[]} */
    this.held = [];
    this.countAtSweep = 0;
    for (const each of lasting) this.push(each);
  }
  /** @param {Value} cls */
  push(cls) {
    if (this.held.push(new WeakRef(cls)) <= 2 * this.countAtSweep) return;
    this.held = this.held.filter((each) => each.deref());
    this.countAtSweep = this.held.length;
  }
  [Symbol.iterator]() {
    return this.held.flatMap((each) => each.deref() ?? []).values();
  }
}

/** `bases` are those that are copies themselves. @type {(template: Value, bases: Value[]) => Value} */
export function copyClass(template, bases) {
  const copies = bases.flatMap((base) => base.mro);
  const ancestors = template.mro
    .slice(1)
    .map((/** @type {Value} */ each) => copies.find((copy) => copy.template === each) ?? each);
  for (const each of ancestors) if (Array.isArray(each.heirs)) each.heirs = new Heirs(each.heirs);
  const members = Object.fromEntries(template.members);
  return Object.assign(defineClass(template.$__name__, ancestors, null, members), { template });
}
