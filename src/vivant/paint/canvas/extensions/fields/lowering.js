/**
 * A field's program as steps that give a whole pixel, in the few operations that `simd.js` and
 * `interpreter.js` have. It places, samples and dithers as `paint/glsl.py` does.
 */
/** @import { Lowered, Step } from "./field.d.ts" */

// Where these lie in memory, in words. `place` starts it.
export const PLACE = { lasts: 24, bases: 32, underBase: 40, zoom: 41, inputs: 43 };
const SIGN_BIT = 1 << 31;
const ROOT_HALF_BITS = 0x3f3504f3;

/**
 * @param {Step[]} given @param {number[]} outputs @param {number} inputCount
 * @param {boolean} isUpright whether y is the same along a row of pixels @returns {Lowered}
 */
export function lowered(given, outputs, inputCount, isUpright) {
  /** @type {Step[]} */
  const steps = [];
  /** @type {number[]} */
  const constants = [];
  /** @type {(...step: Step) => number} */
  const op = (...step) => steps.push(step) - 1;
  const at = (/** @type {number} */ word) => op("uniform", word);
  const bits = (/** @type {number} */ value) =>
    at(PLACE.inputs + inputCount + constants.push(value) - 1);
  const real = (/** @type {number} */ value) =>
    bits(new Int32Array(Float32Array.of(value).buffer)[0]);
  const [add, sub, mul, div, lt, uand, uadd] = "add sub mul div lt uand uadd"
    .split(" ")
    .map((name) => (/** @type {number} */ a, /** @type {number} */ b) => op(name, a, b));
  const [zero, half, one] = [0, 0.5, 1].map(real);
  /** @type {(a: number, low?: number, high?: number) => number} */
  const clamp = (a, low = zero, high = one) => op("atMost", op("atLeast", a, low), high);
  const nearest = (/** @type {number} */ a) => op("roundDown", add(a, half));
  /** @type {(x: number, count: number, term: (n: number) => number) => number} */
  const series = (x, count, term) => {
    let sum = real(term(count - 1));
    for (let n = count - 2; n >= 0; n--) sum = add(mul(sum, x), real(term(n)));
    return sum;
  };
  /** @type {(n: number) => number} */
  const factorial = (n) => (n ? n * factorial(n - 1) : 1);
  /** By the matrix that starts at this word. @type {(first: number, x: number, y: number) => number[]} */
  const mapped = (first, x, y) =>
    [0, 1].map((axis) => {
      const terms = [mul(at(first + axis), x), mul(at(first + 2 + axis), y)];
      return add(isUpright ? terms[axis] : add(terms[0], terms[1]), at(first + 4 + axis));
    });
  /** @type {(index: number, last: number, base: number) => number} */
  const load = (index, last, base) => op("gather", uadd(op("umin", index, last), at(base)));

  const cell = [op("column"), op("row")];
  const [across, down] = cell.map((n, k) => mul(add(op("float", n), half), at(PLACE.zoom + k)));
  const point = mapped(0, across, down);

  /** @type {Record<string, (a: number, b: number) => number | number[]>} */
  const composite = {
    sin(a) {
      const turns = mul(a, real(1 / Math.PI));
      const whole = nearest(turns);
      const x = op("uxor", sub(turns, whole), op("umul", op("uint", whole), bits(SIGN_BIT)));
      const term = (/** @type {number} */ n) =>
        ((-1) ** n * Math.PI ** (2 * n + 1)) / factorial(2 * n + 1);
      return mul(x, series(mul(x, x), 6, term));
    },
    exp2(a) {
      const x = clamp(a, real(-127), real(128));
      const whole = nearest(x);
      const power = op("umul", uadd(op("uint", whole), bits(127)), bits(1 << 23));
      const rest = series(sub(x, whole), 7, (n) => Math.LN2 ** n / factorial(n));
      return mul(power, rest);
    },
    log2(a) {
      // The mantissa is taken between the roots of a half and of two.
      const shifted = uadd(a, bits((128 << 23) - ROOT_HALF_BITS));
      const mantissa = uadd(uand(shifted, bits(2 ** 23 - 1)), bits(ROOT_HALF_BITS));
      const x = div(sub(mantissa, one), add(mantissa, one));
      const rest = series(mul(x, x), 5, (n) => 2 / Math.LN2 / (2 * n + 1));
      const value = add(sub(op("float", op("ushr", shifted, 23)), real(128)), mul(x, rest));
      const special = op("select", op("eq", a, zero), real(-Infinity), op("sqrt", a));
      return op("select", uand(lt(zero, a), lt(a, real(Infinity))), value, special);
    },
    atan2(y, x) {
      const [rise, run] = [op("abs", y), op("abs", x)];
      const slope = div(op("min", rise, run), op("atLeast", op("max", rise, run), real(1e-37)));
      const halved = div(slope, add(one, op("sqrt", add(one, mul(slope, slope)))));
      const rest = series(mul(halved, halved), 7, (n) => (2 * (-1) ** n) / (2 * n + 1));
      let angle = mul(halved, rest);
      angle = op("select", lt(run, rise), sub(real(Math.PI / 2), angle), angle);
      angle = op("select", lt(x, zero), sub(real(Math.PI), angle), angle);
      return op("uxor", angle, uand(y, bits(SIGN_BIT)));
    },
    under(x, y) {
      const [columns, rows] = mapped(12, x, y).map((position, axis) => {
        const size = at(18 + axis);
        const centred = clamp(sub(position, half), real(-1), size);
        const first = op("floor", centred);
        const shares = [sub(add(first, one), centred), sub(centred, first)];
        return [first, add(first, one)].map((index, n) => {
          const isInside = uand(op("le", zero, index), lt(index, size));
          // A product, so that NaN stays NaN.
          return [op("uint", index), mul(shares[n], uand(isInside, one))];
        });
      });
      const width = op("uint", at(18));
      const last = op("umul", width, op("uint", at(19)));
      const sums = [zero, zero, zero, zero];
      for (const [row, tall] of rows) {
        for (const [column, wide] of columns) {
          const word = load(uadd(op("umul", row, width), column), last, PLACE.underBase);
          const level = (/** @type {number} */ k) =>
            op("float", uand(op("ushr", word, 8 * k), bits(255)));
          const weight = mul(mul(wide, tall), level(3));
          for (let k = 0; k < 4; k++)
            sums[k] = add(sums[k], k < 3 ? mul(weight, level(k)) : weight);
        }
      }
      return sums.map((sum, k) => mul(sum, real(k < 3 ? 255 ** -2 : 1 / 255)));
    },
  };

  /** For each given step, its new one, or those of its channels. @type {any[]} */
  const made = [];
  for (const [name, first, second, third] of given) {
    const [a, b, c] = [made[first], made[second], made[third]];
    let step;
    if (name === "x" || name === "y") step = point[name === "x" ? 0 : 1];
    else if (name === "input") step = at(PLACE.inputs + first);
    else if (name === "const") step = real(first);
    else if (name === "uconst") step = bits(first);
    else if (name === "channel") step = a[second];
    else if (name === "ushr") step = op(name, a, second);
    else if (name === "load")
      step = load(a, op("uint", at(PLACE.lasts + second)), PLACE.bases + second);
    else step = composite[name]?.(a, b) ?? op(name, ...[a, b, c].filter((each) => each >= 0));
    made.push(step);
  }

  const [wide, tall] = point.map((position, axis) => {
    const [before, after] = [sub(position, at(8 + axis)), sub(at(10 + axis), position)];
    const [start, end] = [before, after].map((gap) => clamp(add(mul(gap, at(6 + axis)), half)));
    return sub(add(start, end), one);
  });
  // Bayer's matrix interleaves the bits of y and of x ^ y, in reverse.
  const corner = op("uint", at(23));
  const y = uadd(cell[1], op("ushr", corner, 2));
  let dither = real(1 / 32);
  [op("uxor", uadd(cell[0], corner), y), y].forEach((source, n) => {
    for (const bit of [1, 2])
      dither = add(
        dither,
        mul(op("float", uand(source, bits(bit))), real(0.5 / bit ** 3 / 2 ** n)),
      );
  });
  const color = outputs.map((step) => clamp(made[step]));
  const alpha = mul(mul(color[3], real(255)), mul(wide, mul(tall, at(20))));
  const opacity = op("roundDown", add(alpha, dither));
  const shades = given.some(([name]) => name === "under");
  // A canvas takes straight levels and premultiplies them, which must give those of `glsl.py`.
  const straight = (/** @type {number} */ channel) => {
    if (shades) return add(mul(channel, real(255)), dither);
    const level = op("roundDown", add(mul(channel, alpha), dither));
    return add(mul(level, div(real(255), op("atLeast", opacity, one))), half);
  };
  const word = color
    .slice(0, 3)
    .reduceRight(
      (higher, channel) => uadd(op("umul", higher, bits(256)), op("uint", straight(channel))),
      op("uint", opacity),
    );
  const sum = color.reduce(add);
  uand(word, op("eq", sum, sum));
  return { steps, constants };
}

/** The earlier steps that one uses. @param {Step} step */
export function operandsOf([name, ...operands]) {
  return name === "uniform" || name === "ushr" ? operands.slice(0, -1) : operands;
}
