/** The PCG64 bit generator, its seeding, and the draws that have to be quick. */

import { toArray } from "../../core/iteration.js";
import { float, int, toNumber } from "../../core/numbers.js";
import { PyObject } from "../../core/objects.js";
import { Twister } from "../../library/twister.js";
import { assignArray } from "../values/casting.js";
import { hasAxes, scalarType, toNDArray } from "../values/conversion.js";
import { FLOAT64, INT64 } from "../values/dtypes.js";
import { emptyArray, toShape } from "../values/layout.js";
import { WORD } from "../values/long.js";
import { NDArray } from "../values/ndarray.js";
import { takeItems } from "./indexing.js";
import { countUp } from "./shapes.js";

/** @typedef {Pcg64 | Twister} BitSource */

/**
 * The high word of the product of two unsigned words.
 * @param {number} a
 * @param {number} b
 */
function highProduct(a, b) {
  // The product in doubles is off by far less than one unit of its high word.
  return Math.floor((a * b - (Math.imul(a, b) >>> 0)) / WORD + 0.5);
}

/**
 * @param {number} a
 * @param {number} b
 */
function lowProduct(a, b) {
  return Math.imul(a, b) >>> 0;
}

export class Pcg64 extends PyObject {
  /** @param {ArrayLike<number>} words */
  constructor(words) {
    super();
    /**
     * Four words of state and four of increment, low first. Then whether half of an output is
     * left over, and that half. Then the latest output, low first.
     */
    this.words = new Uint32Array(12);
    this.words.set(words);
  }

  advance() {
    const { words } = this;
    const a = words[0];
    const b = words[1];
    const c = words[2];
    // O'Neill's 128-bit multiplier, from its low word to its high one.
    const p = 0x9fccf645;
    const q = 0x4385df64;
    const r = 0x1fc65da4;
    const s = 0x2360ed05;
    let sum = words[4] + lowProduct(a, p);
    words[0] = sum;
    sum =
      Math.floor(sum / WORD) + words[5] + highProduct(a, p) + lowProduct(a, q) + lowProduct(b, p);
    words[1] = sum;
    sum = Math.floor(sum / WORD) + words[6] + highProduct(a, q) + highProduct(b, p);
    sum += lowProduct(a, r) + lowProduct(b, q) + lowProduct(c, p);
    words[2] = sum;
    sum =
      Math.floor(sum / WORD) + words[7] + highProduct(a, r) + highProduct(b, q) + highProduct(c, p);
    words[3] = sum + Math.imul(a, s) + Math.imul(b, r) + Math.imul(c, q) + Math.imul(words[3], p);
    const turn = words[3] >>> 26;
    const swapped = turn >> 5;
    const low = words[swapped] ^ words[2 + swapped];
    const high = words[1 - swapped] ^ words[3 - swapped];
    words[10] = turn & 31 ? (low >>> turn) | (high << -turn) : low;
    words[11] = turn & 31 ? (high >>> turn) | (low << -turn) : high;
  }

  word() {
    const { words } = this;
    words[8] ^= 1;
    if (!words[8]) return words[9];
    this.advance();
    words[9] = words[11];
    return words[10];
  }

  nextDouble() {
    this.advance();
    return (this.words[11] * 2 ** 21 + (this.words[10] >>> 11)) / 2 ** 53;
  }

  $__deepcopy__() {
    return new Pcg64(this.words);
  }
}

/**
 * @param {Pcg64} pcg
 * @param {number[]} words
 */
export function restorePcg(pcg, words) {
  pcg.words.set(words);
}

/** @param {Pcg64} pcg */
export function drawLong(pcg) {
  pcg.advance();
  return int((BigInt(pcg.words[11]) << 32n) | BigInt(pcg.words[10]));
}

export function newTwister() {
  return new Twister();
}

/** A seed for a generator that is given none. */
export function freshEntropy() {
  return Math.floor(Math.random() * 2 ** 53);
}

/** @param {Value} seed eight words */
export function seededPcg(seed) {
  const [a, b, c, d, e, f, g, h] = toArray(seed);
  const stream = [g, h, e, f].map((word, n, all) => (word << 1) | (n ? all[n - 1] >>> 31 : 1));
  const pcg = new Pcg64([0, 0, 0, 0, ...stream]);
  let carry = 0;
  [c, d, a, b].forEach((word, n) => {
    carry += word + pcg.words[4 + n];
    pcg.words[n] = carry;
    carry = Math.floor(carry / WORD);
  });
  pcg.advance();
  return pcg;
}

/**
 * `SeedSequence.generate_state`: words of entropy, hashed into a pool of four, and out again.
 * @param {number[]} entropy
 * @param {number} count
 */
export function spreadEntropy(entropy, count) {
  /** @type {(state: number, factor: number) => (word: number) => number} */
  const hasher = (state, factor) => (word) => {
    const mixed = word ^ state;
    state = Math.imul(state, factor);
    const product = Math.imul(mixed, state);
    return (product ^ (product >>> 16)) >>> 0;
  };
  const hashIn = hasher(0x43b0d7e5, 0x931e8875);
  const pool = [0, 1, 2, 3].map((n) => hashIn(entropy[n] ?? 0));
  for (let from = 0; from < Math.max(4, entropy.length); from++) {
    for (let to = 0; to < 4; to++) {
      if (from === to) continue;
      const word = hashIn(from < 4 ? pool[from] : entropy[from]);
      const mixed = Math.imul(0xca01f9dd, pool[to]) - Math.imul(0x4973f715, word);
      pool[to] = mixed ^ (mixed >>> 16);
    }
  }
  const hashOut = hasher(0x8b51f9dd, 0x58f38ded);
  return Array.from({ length: count }, (_, n) => hashOut(pool[n % 4]));
}

/**
 * One float, or with a size an array of them.
 * @param {Value} size
 * @param {() => number} draw
 * @returns {Value}
 */
function drawEach(size, draw) {
  if (size === null) return float(draw());
  const result = emptyArray(FLOAT64, toShape(size));
  for (let n = 0; n < result.size; n++) result.data[n] = draw();
  return result;
}

/**
 * @param {BitSource} bits
 * @param {Value} size
 */
export function drawUniform(bits, size) {
  return drawEach(size, () =>
    bits instanceof Pcg64 ? bits.nextDouble() : toNumber(bits.$random()),
  );
}

/**
 * @param {BitSource} bits
 * @param {Value} size
 */
export function drawWords(bits, size) {
  return drawEach(size, () => bits.word());
}

/**
 * A layer of Marsaglia and Tsang's ziggurat is as wide as `widths` says. The base is layer 0.
 * @param {Pcg64} pcg
 * @param {Value} size
 * @param {NDArray} table the widths
 */
export function drawNormal(pcg, size, table) {
  const widths = table.data;
  const tail = widths[255];
  return drawEach(size, () => {
    for (;;) {
      pcg.advance();
      const low = pcg.words[10];
      const layer = low & 255;
      const share = ((pcg.words[11] & 0x1fffffff) * 2 ** 23 + (low >>> 9)) / 2 ** 52;
      const x = share * widths[layer];
      const inner = layer > 1 ? widths[layer - 1] : layer ? 0 : tail;
      if (x < inner) return low & 256 ? -x : x;
      while (!layer) {
        const beyond = -(1 / tail) * Math.log1p(-pcg.nextDouble());
        const isUnder = -2 * Math.log1p(-pcg.nextDouble()) > beyond * beyond;
        if (isUnder) return low & (1 << 17) ? -(tail + beyond) : tail + beyond;
      }
      const floor = Math.exp(-0.5 * widths[layer] ** 2);
      const height = (Math.exp(-0.5 * inner * inner) - floor) * pcg.nextDouble() + floor;
      if (height < Math.exp(-0.5 * x * x)) return low & 256 ? -x : x;
    }
  });
}

/**
 * Normal values by Marsaglia's polar method, which makes two at a time.
 * @param {Twister} bits
 * @param {Value} size
 * @param {Value[]} spare holds the second of a pair until it is used
 */
export function drawPolar(bits, size, spare) {
  return drawEach(size, () => {
    while (!spare.length) {
      const x = 2 * toNumber(bits.$random()) - 1;
      const y = 2 * toNumber(bits.$random()) - 1;
      const square = x * x + y * y;
      if (square < 1 && square) {
        const factor = Math.sqrt((-2 * Math.log(square)) / square);
        spare.push(float(factor * x));
        return factor * y;
      }
    }
    return toNumber(spare.pop());
  });
}

/**
 * @param {Pcg64} pcg
 * @param {Value} size
 * @param {NDArray} table the widths of the ziggurat's layers
 */
export function drawExponential(pcg, size, table) {
  const widths = table.data;
  return drawEach(size, () => {
    for (;;) {
      const share = pcg.nextDouble();
      const layer = (pcg.words[10] >>> 3) & 255;
      const x = share * widths[layer];
      const inner = layer > 1 ? widths[layer - 1] : layer ? 0 : widths[255];
      if (x < inner) return x;
      if (!layer) return inner - Math.log1p(-pcg.nextDouble());
      const floor = Math.exp(-widths[layer]);
      if ((Math.exp(-inner) - floor) * pcg.nextDouble() + floor < Math.exp(-x)) return x;
    }
  });
}

/**
 * Whole numbers from 0 to each of `tops`, as doubles.
 * @param {BitSource} bits
 * @param {Value} tops each below `2 ** width`
 * @param {Value} shape
 * @param {number} width the bits that one try uses: 1, 8, 16 or 32
 * @param {boolean} isMasked whether to mask and reject, and not to use Lemire's method
 */
export function drawIntegers(bits, tops, shape, width, isMasked) {
  const result = assignArray(emptyArray(INT64, toShape(shape)), tops);
  const span = 2 ** width;
  let held = 0;
  let unused = 0;
  const next = () => {
    held = unused ? held >>> width : bits.word();
    unused = (unused || 32) - width;
    return width < 32 ? held & (span - 1) : held;
  };
  for (let n = 0; n < result.size; n++) {
    const count = result.data[n] + 1;
    while (count > 1) {
      const x = next();
      if (isMasked) {
        result.data[n] = (x & (-1 >>> Math.clz32(count - 1))) >>> 0;
        if (result.data[n] < count) break;
      } else {
        const rest = (Math.imul(x, count) & (span - 1)) >>> 0;
        result.data[n] = Math.floor((x * count - rest) / span + 0.5);
        if (rest >= count || rest >= span % count) break;
      }
    }
  }
  return result;
}

/**
 * The order that a Fisher-Yates shuffle leaves, from the last place down.
 * @param {number} count
 * @param {NDArray} partners the place that each of those changes with
 */
export function shuffledIndices(count, partners) {
  const result = countUp(count, false);
  const { data } = result;
  for (let n = 0; n < partners.size; n++) {
    const held = data[count - 1 - n];
    data[count - 1 - n] = data[partners.data[n]];
    data[partners.data[n]] = held;
  }
  return result;
}

/**
 * What `choice` gives for one index. NumPy makes an array of the items first, which changes
 * numbers and sequences of them. It leaves text and other objects as they are.
 * @param {Value} items
 * @param {number} index
 * @param {Value} axis
 */
export function chosenItem(items, index, axis) {
  const all = items instanceof NDArray ? [] : toArray(items);
  const isText = all.length && all.every((item) => typeof item === "string");
  const isObject = (/** @type {Value} */ item) =>
    !(typeof item === "string" || scalarType(item) || hasAxes(item));
  return isText || all.some(isObject) ? all[index] : takeItems(toNDArray(items), index, axis);
}
