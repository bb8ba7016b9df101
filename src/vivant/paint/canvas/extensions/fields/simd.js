/** Compiles lowered steps to WebAssembly, which works on four pixels at a time. */
/** @import { Backend } from "./field.d.ts" */
import { operandsOf } from "./lowering.js";

/** The numbers of WebAssembly's vector instructions. @type {Record<string, number>} */
// biome-ignore format: a table
const VECTOR = {
  store: 11, uniform: 9, splat: 17, lane: 27, differs: 56, eq: 65, lt: 67, le: 69, not: 77,
  and: 78, uand: 78, or: 80, uxor: 81, select: 82, any: 83, loadLane: 86, floor: 104, shift: 171,
  ushr: 173, uadd: 174, umul: 181, umin: 183, abs: 224, neg: 225, sqrt: 227, add: 228, sub: 229,
  mul: 230, div: 231, min: 232, max: 233, atMost: 234, atLeast: 235, uint: 248, float: 250,
  constant: 12, roundDown: 104,
};
// biome-ignore format: a table
const [LOOP, IF, END, BRANCH_IF, GET, SET, TEE, INTEGER, IS_ZERO, IS_LESS, PLUS, EITHER] =
  [3, 4, 11, 13, 32, 33, 34, 65, 69, 73, 106, 114];
const [VOID, I32, V128, FUNCTION] = [64, 127, 123, 96];
// The parameters and the first local. Each step then has a vector, and later a flag.
const [ROW, ADDRESS, COUNT, COLUMN, FIRST_STEP] = [0, 1, 2, 3, 4];

/** LEB128, which serves as signed too. @type {(n: number) => number[]} */
const leb = (n) => (n < 64 ? [n] : [(n & 127) | 128, ...leb(n >>> 7)]);
const vector = (/** @type {string} */ name) => [253, ...leb(VECTOR[name])];
const sized = (/** @type {number[]} */ bytes) => [...leb(bytes.length), ...bytes];

/** @type {Backend} */
export function simdRow(steps, memory) {
  const local = (/** @type {number} */ n) => leb(FIRST_STEP + n);
  const flag = (/** @type {number} */ n) => local(steps.length + n);
  /** @type {(n: number) => any[]} */
  const value = (n) =>
    steps[n][0] === "uniform"
      ? [INTEGER, 0, vector("uniform"), 2, leb(4 * steps[n][1])]
      : [GET, local(n)];
  /** @type {(n: number) => any[]} */
  const computed = (n) => {
    const [name, first, second, third] = steps[n];
    if (name === "row") return [GET, ROW, vector("splat")];
    const lanes = [0, 1, 2, 3];
    if (name === "column") {
      const offsets = [vector("constant"), lanes.map((lane) => [lane, 0, 0, 0])];
      return [GET, COLUMN, vector("splat"), offsets, vector("uadd")];
    }
    if (name === "ushr") return [value(first), INTEGER, second, vector(name)];
    if (name === "select") return [[second, third, first].map(value), vector(name)];
    if (name !== "gather") return [operandsOf(steps[n]).map(value), vector(name)];
    const addresses = [value(first), INTEGER, 2, vector("shift"), SET, local(n)];
    const pushed = lanes.map((lane) => [value(n), vector("lane"), 3 - lane]);
    return [addresses, pushed, value(n), lanes.map((lane) => [vector("loadLane"), 2, 0, lane])];
  };

  // What a step varies with along a row: nothing, some `floor`s alone, or else any pixel (null).
  /** @type {(number[] | null)[]} */
  const floors = [];
  /** @type {any[][]} */
  const [perRow, perPixel] = [[], steps.map(() => [])];
  /** Steps that are run again only when one of the same floors changes. @type {Map<string, any[]>} */
  const perCell = new Map();
  steps.forEach((step, n) => {
    const lists = step[0] === "column" ? [null] : operandsOf(step).map((each) => floors[each]);
    const own = lists.includes(null) ? null : [...new Set(/** @type {number[]} */ (lists.flat()))];
    floors.push(own?.sort((a, b) => b - a) ?? (step[0] === "floor" ? [n] : null));
    if (step[0] === "uniform") return;
    const code = [computed(n), SET, local(n)];
    if (own?.length) {
      const cell = perCell.get(`${own}`) ?? [];
      if (!cell.length) {
        const changes = own.map((each) => [GET, flag(each), EITHER]);
        perPixel[own[0]][own.length] ??= [];
        perPixel[own[0]][own.length].push([GET, COLUMN, IS_ZERO, changes, IF, VOID, cell, END]);
      }
      cell.push(code);
      perCell.set(`${own}`, cell);
    } else if (own) perRow.push(code);
    else if (step[0] !== "floor") perPixel[n][0] = code;
    else {
      const compared = [vector("differs"), vector("any"), SET, flag(n)];
      perPixel[n][0] = [value(n), computed(n), TEE, local(n), compared];
    }
  });
  const count = leb(steps.length);
  const body = [
    [3, 1, I32, count, V128, count, I32],
    [perRow, LOOP, VOID, perPixel],
    [GET, ADDRESS, value(steps.length - 1), vector("store"), 2, 0],
    [GET, ADDRESS, INTEGER, 16, PLUS, SET, ADDRESS],
    [GET, COLUMN, INTEGER, 4, PLUS, TEE, COLUMN, GET, COUNT, IS_LESS, BRANCH_IF, 0, END, END],
  ].flat(99);
  // One function, `f`, and one imported memory, `m.m`.
  const bytes = [
    [0, 97, 115, 109, 1, 0, 0, 0],
    [1, sized([1, FUNCTION, 3, I32, I32, I32, 0])],
    [2, sized([1, 1, 109, 1, 109, 2, 0, 0])],
    [3, sized([1, 0])],
    [7, sized([1, 1, 102, 0, 0])],
    [10, sized([1, ...sized(body)])],
  ].flat(2);
  const module = new WebAssembly.Module(Uint8Array.from(bytes));
  const { exports } = new WebAssembly.Instance(module, { m: { m: /** @type {any} */ (memory) } });
  return /** @type {ReturnType<Backend>} */ (exports.f);
}
