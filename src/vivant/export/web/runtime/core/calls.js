// Keyword arguments. They are matched to the names of a function's JavaScript parameters, and a
// function with a rest parameter gets those that are left over as its last argument.

import { Dict, dictOf, flatItems } from "../types/dict.js";
import { nameOf } from "./attributes.js";
import { typeError } from "./errors.js";
import { typeName } from "./objects.js";

class Keywords {
  /** @param {Dict} values */
  constructor(values) {
    this.values = values;
  }
}

/** @type {(args: Value[]) => Dict | null} */
export function takeKeywords(args) {
  return args.length && args[args.length - 1] instanceof Keywords ? args.pop().values : null;
}

/** Removes a keyword argument. @type {(named: Dict | null, name: string, fallback: Value) => Value} */
export function takeKeyword(named, name, fallback) {
  const value = named?.delete(name);
  return value === undefined ? fallback : value;
}

/** @type {(named: Dict | null) => void} */
export function refuseKeywords(named) {
  for (const name of named?.keys() ?? []) {
    throw typeError(`got an unexpected keyword argument '${name}'`);
  }
}

/** The default of a parameter that has none. @returns {Value} */
export function required() {
  throw typeError("a required argument is missing");
}

/** @type {Map<string, string[]>} */
const parametersBySource = new Map();

/** Read from the source. Where their names are shortened, a comment lists them. @type {Unary} */
function parametersOf(f) {
  const source = Function.prototype.toString.call(f);
  if (!parametersBySource.has(source)) {
    const listed = /^[^(]*\(\/\*(.*?)\*/.exec(source)?.[1].split(" ");
    const named = listed?.map((word) => (word[0] === "$" ? nameOf(word) : word));
    parametersBySource.set(source, named ?? declaredParameters(source));
  }
  return parametersBySource.get(source);
}

/** @param {string} source a function's */
function declaredParameters(source) {
  const names = [""];
  let depth = 0;
  for (const [token] of source.matchAll(/"(\\.|[^"])*"|[\w$\u0080-\uffff]+|\.\.\.|\S/g)) {
    if ("([{".includes(token)) depth++;
    else if (")]}".includes(token) && !--depth) break;
    else if (depth === 1 && token === ",") names.push("");
    else if (depth === 1) names[names.length - 1] ||= token.replace(/_?\$$/, "");
  }
  return names;
}

/** `named` has names and values in turn. */
/** @type {(f: Value, self: Value, args: Value[], named: Value[]) => Value} */
export function callWith(f, self, args, named) {
  if (typeof f !== "function") throw typeError(`'${typeName(f)}' object is not callable`);
  if (!named.length) return Reflect.apply(f, self, args);
  f.parameters ??= parametersOf(f.target ?? f);
  let others = null;
  for (let n = 0; n < named.length; n += 2) {
    const place = f.parameters.indexOf(named[n]);
    if (place < 0) others = dictOf(named.slice(n, n + 2), others ?? new Dict());
    else if (args[place] === undefined) args[place] = named[n + 1];
    else throw typeError(`got multiple values for argument '${named[n]}'`);
  }
  if (others) {
    const rest = f.parameters.indexOf("...");
    if (rest < 0) refuseKeywords(others);
    args[Math.max(rest, args.length)] = new Keywords(others);
  }
  return Reflect.apply(f, self, args);
}

/** Passes on the arguments of a rest parameter. @type {(f: Value, self: Value, args: Value[]) => Value} */
export function forward(f, self, args) {
  const last = args[args.length - 1];
  if (last instanceof Keywords) return callWith(f, self, args.slice(0, -1), flatItems(last.values));
  return Reflect.apply(f, self, args);
}

/** @type {(x: Value) => boolean} */
export function callable(x) {
  return typeof x === "function";
}
