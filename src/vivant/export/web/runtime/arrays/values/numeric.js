/** The operators that arrays and NumPy's scalars share. */

import { builtinType, NotImplemented, PyObject } from "../../core/objects.js";
import { tuple } from "../../types/tuple.js";
import { applyOperator, callOperation } from "../elementwise/apply.js";
import {
  ABSOLUTE,
  ADD,
  DIVIDE,
  FLOOR_DIVIDE,
  MULTIPLY,
  NEGATIVE,
  POSITIVE,
  POWER,
  REMAINDER,
  SUBTRACT,
} from "../elementwise/arithmetic.js";
import {
  BITWISE_AND,
  BITWISE_OR,
  BITWISE_XOR,
  EQUAL,
  GREATER,
  GREATER_EQUAL,
  INVERT,
  LEFT_SHIFT,
  LESS,
  LESS_EQUAL,
  NOT_EQUAL,
  RIGHT_SHIFT,
} from "../elementwise/logic.js";

export class Numeric extends PyObject {
  /** @param {Value} other */
  $__add__(other) {
    return applyOperator(ADD, this, other);
  }

  /** @param {Value} other */
  $__radd__(other) {
    return applyOperator(ADD, other, this);
  }

  /** @param {Value} other */
  $__sub__(other) {
    return applyOperator(SUBTRACT, this, other);
  }

  /** @param {Value} other */
  $__rsub__(other) {
    return applyOperator(SUBTRACT, other, this);
  }

  /** @param {Value} other */
  $__mul__(other) {
    return applyOperator(MULTIPLY, this, other);
  }

  /** @param {Value} other */
  $__rmul__(other) {
    return applyOperator(MULTIPLY, other, this);
  }

  /** @param {Value} other */
  $__truediv__(other) {
    return applyOperator(DIVIDE, this, other);
  }

  /** @param {Value} other */
  $__rtruediv__(other) {
    return applyOperator(DIVIDE, other, this);
  }

  /** @param {Value} other */
  $__floordiv__(other) {
    return applyOperator(FLOOR_DIVIDE, this, other);
  }

  /** @param {Value} other */
  $__rfloordiv__(other) {
    return applyOperator(FLOOR_DIVIDE, other, this);
  }

  /** @param {Value} other */
  $__mod__(other) {
    return applyOperator(REMAINDER, this, other);
  }

  /** @param {Value} other */
  $__rmod__(other) {
    return applyOperator(REMAINDER, other, this);
  }

  /** @param {Value} other */
  $__pow__(other) {
    return applyOperator(POWER, this, other);
  }

  /** @param {Value} other */
  $__rpow__(other) {
    return applyOperator(POWER, other, this);
  }

  /** @param {Value} other */
  $__lshift__(other) {
    return applyOperator(LEFT_SHIFT, this, other);
  }

  /** @param {Value} other */
  $__rlshift__(other) {
    return applyOperator(LEFT_SHIFT, other, this);
  }

  /** @param {Value} other */
  $__rshift__(other) {
    return applyOperator(RIGHT_SHIFT, this, other);
  }

  /** @param {Value} other */
  $__rrshift__(other) {
    return applyOperator(RIGHT_SHIFT, other, this);
  }

  /** @param {Value} other */
  $__and__(other) {
    return applyOperator(BITWISE_AND, this, other);
  }

  /** @param {Value} other */
  $__rand__(other) {
    return applyOperator(BITWISE_AND, other, this);
  }

  /** @param {Value} other */
  $__or__(other) {
    return applyOperator(BITWISE_OR, this, other);
  }

  /** @param {Value} other */
  $__ror__(other) {
    return applyOperator(BITWISE_OR, other, this);
  }

  /** @param {Value} other */
  $__xor__(other) {
    return applyOperator(BITWISE_XOR, this, other);
  }

  /** @param {Value} other */
  $__rxor__(other) {
    return applyOperator(BITWISE_XOR, other, this);
  }

  /** @param {Value} other */
  $__divmod__(other) {
    return arrayDivmod(this, other);
  }

  /** @param {Value} other */
  $__rdivmod__(other) {
    return arrayDivmod(other, this);
  }

  /** @param {Value} other */
  $__eq__(other) {
    return applyOperator(EQUAL, this, other);
  }

  /** @param {Value} other */
  $__ne__(other) {
    return applyOperator(NOT_EQUAL, this, other);
  }

  /** @param {Value} other */
  $__lt__(other) {
    return applyOperator(LESS, this, other);
  }

  /** @param {Value} other */
  $__le__(other) {
    return applyOperator(LESS_EQUAL, this, other);
  }

  /** @param {Value} other */
  $__gt__(other) {
    return applyOperator(GREATER, this, other);
  }

  /** @param {Value} other */
  $__ge__(other) {
    return applyOperator(GREATER_EQUAL, this, other);
  }

  $__neg__() {
    return callOperation(NEGATIVE, this);
  }

  $__pos__() {
    return callOperation(POSITIVE, this);
  }

  $__abs__() {
    return callOperation(ABSOLUTE, this);
  }

  $__invert__() {
    return callOperation(INVERT, this);
  }
}

/** NumPy has no such base. The methods that are written in Python are added to it. */
export const numericType = builtinType("numeric", Numeric, null);

/**
 * @param {Value} x
 * @param {Value} y
 */
export function arrayDivmod(x, y) {
  const quotient = applyOperator(FLOOR_DIVIDE, x, y);
  return quotient === NotImplemented ? quotient : tuple([quotient, callOperation(REMAINDER, x, y)]);
}
