/** How a slider's travel maps to a range of numbers. */
/** @import { Scale } from "./messages.d.ts" */

// A range whose top is this many times its useful low values gets even steps by ratio.
const WIDE_RATIO = 400;
const CURVED_STEPS = 400;
const FEWEST_EVEN_STEPS = 100;

/** @param {number} low @param {number} high @param {number} usual @param {boolean} whole */
export function scaleFor(low, high, usual, whole) {
  // From 0 there are no ratios, so the default says how small a value matters.
  const smallest = low > 0 ? low : Math.max(usual / 10, whole ? 1 : 0) || high / 100;
  const isCramped = usual - low < (high - low) / 10 || high / smallest >= 5 * WIDE_RATIO;
  const isWide = low >= 0 && high / smallest >= WIDE_RATIO && isCramped;
  const scale = isWide ? curvedScale(low, high, smallest) : evenScale(low, high, whole);
  /** @type {Scale} */
  const exactAtEnds = {
    steps: scale.steps,
    positionOf: (value) => scale.positionOf(Math.min(Math.max(value, low), high)),
    valueAt(position) {
      if (position <= 0 || position >= scale.steps) return position <= 0 ? low : high;
      const value = scale.valueAt(position);
      return Math.min(Math.max(whole ? Math.round(value) : value, low), high);
    },
  };
  return exactAtEnds;
}

/** Round steps, such as 0.01 or 10. @param {number} low @param {number} high @param {boolean} whole @returns {Scale} */
function evenScale(low, high, whole) {
  const round = 10 ** Math.floor(Math.log10((high - low) / FEWEST_EVEN_STEPS) + 1e-9);
  const step = whole ? Math.max(round, 1) : round;
  const first = Math.round(low / step);
  return {
    steps: Math.round(high / step) - first,
    valueAt: (position) => Number(((first + position) * step).toPrecision(14)),
    positionOf: (value) => Math.round(value / step) - first,
  };
}

/** @param {number} low @param {number} high @param {number} smallest @returns {Scale} */
function curvedScale(low, high, smallest) {
  const perStep = Math.log1p((high - low) / smallest) / CURVED_STEPS;
  return {
    steps: CURVED_STEPS,
    valueAt: (position) => Number((low + smallest * Math.expm1(position * perStep)).toPrecision(2)),
    positionOf: (value) => Math.round(Math.log1p((value - low) / smallest) / perStep),
  };
}
