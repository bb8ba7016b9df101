// The Mersenne Twister, seeded and read as CPython's `random` does.

import { abs } from "../core/arithmetic.js";
import { valueError } from "../core/errors.js";
import { hash } from "../core/hashing.js";
import { float, int, isInt, toIndex } from "../core/numbers.js";
import { builtinType, PyObject } from "../core/objects.js";
import { Tuple, tuple } from "../types/tuple.js";

const TWISTER_WORDS = 624;

export class Twister extends PyObject {
  words = new Int32Array(TWISTER_WORDS);
  at = TWISTER_WORDS;

  get cls() {
    return twisterType;
  }
  word() {
    const { words } = this;
    if (this.at === TWISTER_WORDS) {
      for (let n = 0; n < TWISTER_WORDS; n++) {
        const y = (words[n] & 0x80000000) | (words[(n + 1) % TWISTER_WORDS] & 0x7fffffff);
        words[n] = words[(n + 397) % TWISTER_WORDS] ^ (y >>> 1) ^ (y & 1 ? 0x9908b0df : 0);
      }
      this.at = 0;
    }
    let y = words[this.at++];
    y ^= y >>> 11;
    y ^= (y << 7) & 0x9d2c5680;
    y ^= (y << 15) & 0xefc60000;
    return (y ^ (y >>> 18)) >>> 0;
  }
  /** @type {Unary} */
  $seed(seed = null) {
    const given = seed === null ? Math.floor(Math.random() * 2 ** 53) : seed;
    let rest = isInt(given) ? BigInt(abs(given)) : BigInt.asUintN(64, BigInt(hash(given)));
    const key = [];
    for (; rest || !key.length; rest >>= 32n) key.push(Number(rest & 0xffffffffn));
    const { words } = this;
    const stirred = (/** @type {number} */ n, /** @type {number} */ factor) =>
      Math.imul(words[n - 1] ^ (words[n - 1] >>> 30), factor);
    words[0] = 19650218;
    for (let n = 1; n < TWISTER_WORDS; n++) words[n] = stirred(n, 1812433253) + n;
    const rounds = Math.max(TWISTER_WORDS, key.length);
    for (let k = 0, n = 1; k < rounds + TWISTER_WORDS - 1; k++) {
      const j = k % key.length;
      if (k < rounds) words[n] = (words[n] ^ stirred(n, 1664525)) + key[j] + j;
      else words[n] = (words[n] ^ stirred(n, 1566083941)) - n;
      if (++n === TWISTER_WORDS) {
        words[0] = words[n - 1];
        n = 1;
      }
    }
    words[0] = 0x80000000;
    this.at = TWISTER_WORDS;
    return null;
  }
  $random() {
    return float(((this.word() >>> 5) * 2 ** 26 + (this.word() >>> 6)) / 2 ** 53);
  }
  /** @type {Unary} */
  $getrandbits(k) {
    const count = toIndex(k);
    if (count < 0) throw valueError("number of bits must be non-negative");
    if (count <= 32) return count ? this.word() >>> (32 - count) : 0;
    let bits = 0n;
    for (let n = 0; n < count; n += 32) {
      bits |= BigInt(this.word() >>> Math.max(0, 32 - (count - n))) << BigInt(n);
    }
    return int(bits);
  }
  $getstate() {
    return tuple([...new Uint32Array(this.words.buffer), this.at]);
  }
  /** @type {Unary} */
  $setstate(state) {
    return setTwisterState(this, state);
  }
}

export const twisterType = builtinType("Random", Twister);

/** @type {(twister: Twister, state: Tuple) => null} */
export function setTwisterState(twister, state) {
  twister.words.set(state.items.slice(0, TWISTER_WORDS));
  twister.at = state.items[TWISTER_WORDS];
  return null;
}
