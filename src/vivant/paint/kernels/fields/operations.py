"""Each operation of a program in LLVM's IR, and what a kernel is told."""

import ctypes
import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir

from vivant import limits
from vivant.paint.kernels.fields import vectors
from vivant.paint.kernels.fields.vectors import (
    FLOAT,
    FLOATS,
    INT,
    INTS,
    LANES,
    POINTER,
    Code,
    Vector,
)
from vivant.picture.fields.program import Step, operands_of

_SLOTS = limits.FIELD_ARRAYS.most


class Arguments(ctypes.Structure):
    """Pixels count from the top left of the painted box."""

    _fields_ = (
        ("target", ctypes.c_void_p),
        ("beneath", ctypes.c_void_p),  # what the target starts as, which may be itself
        ("under", ctypes.c_void_p),  # at least 2 x 2
        ("inputs", ctypes.c_char_p),
        ("dither", ctypes.c_void_p),  # 4 rows of LANES
        ("arrays", ctypes.c_char_p * _SLOTS),
        ("last_elements", ctypes.c_int32 * _SLOTS),
        ("stride", ctypes.c_int32 * 2),  # of those first two
        ("size", ctypes.c_int32 * 2),
        ("under_size", ctypes.c_int32 * 2),
        ("to_units", ctypes.c_float * 6),  # from a pixel's column and row
        ("to_under", ctypes.c_float * 6),  # likewise, to a texel's
        ("edges", ctypes.c_float * 4),
        ("pixels_per_unit", ctypes.c_float * 2),
        ("alpha", ctypes.c_float),
        ("next_tile", ctypes.c_int32),
    )


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "add": operator.add, "sub": operator.sub, "mul": operator.mul, "div": operator.truediv,
    "neg": operator.neg, "abs": abs, "lt": operator.lt,
    "and": operator.and_, "or": operator.or_, "not": operator.invert,
    "uadd": operator.add, "umul": operator.mul, "uxor": operator.xor, "uand": operator.and_,
    "ushr": operator.rshift, "uint": Vector.to_ints, "float": Vector.to_floats,
    "channel": operator.getitem,
    "floor": lambda a: a.called("floor"),
    "sqrt": lambda a: a.called("sqrt"),
    "le": lambda a, b: a.compared("<=", b),
    "eq": lambda a, b: a.compared("==", b),
    "select": lambda test, a, b: a.where(test, b),
}  # fmt: skip
_SERIES: dict[str, Callable[..., Vector]] = {
    "sin": vectors.sin,
    "exp2": vectors.exp2,
    "log2": vectors.log2,
    "atan2": vectors.atan2,
}
# Further ones are called. LLVM's time grows with the square of the number that are written out.
_MOST_SERIES = 128


class Operations:
    """For a function whose first parameter points to `Arguments`."""

    def __init__(self, code: Code, is_upright: bool) -> None:
        self.code, self.is_upright = code, is_upright
        self._loaded: dict[tuple[int, int], list[Vector]] = {}
        self._series = 0

    def argument(self, name: str, kind: Any, index: int = 0) -> Any:
        words = getattr(Arguments, name).offset // 4 + index * (2 if kind is POINTER else 1)
        return self.code.read(self.code.function.args[0], words, kind)

    def numbers(self, name: str, count: int) -> list[Vector]:
        return [self.code.splat(self.argument(name, FLOAT, n)) for n in range(count)]

    def computed(self, step: Step, value: Callable[[int], Any]) -> Any:
        """Any step but x and y. `value` gives an earlier step's."""
        code, name, used = self.code, step[0], operands_of(step)
        given = [*map(value, used), *step[1 + len(used) :]]
        if name in _OPERATIONS:
            return _OPERATIONS[name](*given)
        if name in _SERIES:
            self._series += 1
            series = _SERIES[name]
            return series(*given) if self._series <= _MOST_SERIES else code.outlined(series, given)
        if name in ("min", "max"):
            # The instruction gives its second operand if either is NaN.
            a, b = given
            picked = a.at_most(b) if name == "min" else a.at_least(b)
            return picked.or_nan(a) if a.may_be_nan else picked
        if name in ("const", "uconst", "input"):
            if name == "input":
                made = code.splat(code.read(self.argument("inputs", POINTER), step[1], FLOAT))
            else:
                made = code.constant(step[1], FLOATS if name == "const" else INTS)
            made.may_be_nan = False  # Where it matters: as a bound.
            return made
        if name == "load":
            slot, place, count = step[2]
            if (step[1], slot) not in self._loaded:
                last = code.splat(self.argument("last_elements", INT, slot)) - (count - 1)
                start = self.argument("arrays", POINTER, slot)
                (words,) = self.gathered([start], given[0].at_most(last), count)
                self._loaded[step[1], slot] = [each.viewed() for each in words]
            return self._loaded[step[1], slot][place]
        return self.sampled(*given)

    def gathered(self, starts: list[Any], indices: Vector, count: int) -> list[list[Vector]]:
        """From each start, `count` words in a row. Gather instructions are seldom quicker."""
        code, room = self.code, self.code.variable(INTS)
        code.store(indices.value, room, align=4)
        # An atomic load stays a load, where a plain one would become a slower extraction.
        lanes = [
            code.load_atomic(code.address(room, n), "unordered", 4, typ=INT) for n in range(LANES)
        ]
        found = []
        for start in starts:
            # No processor guesses that the next strip comes after so many other rows.
            code.prefetch(code.address(code.address(start, lanes[0]), 2 * count * LANES))
            words = code.joined([code.read(start, n, ir.VectorType(INT, count)) for n in lanes])
            picks = [INTS(list(range(n, count * LANES, count))) for n in range(count)]
            found.append([Vector(code, code.shuffle_vector(words, words, it)) for it in picks])
        return found

    def sampled(self, x: Vector, y: Vector) -> list[Vector]:
        code, (a, b, c, d, e, f) = self.code, self.numbers("to_under", 6)
        u, v = x * a + e, y * d + f
        if not self.is_upright:
            u, v = y * c + u, x * b + v
        firsts, weights = [], []
        for axis, place in enumerate((u, v)):
            most = code.splat(
                code.sitofp(code.sub(self.argument("under_size", INT, axis), INT(2)), FLOAT)
            )
            first = place.called("floor").at_least(0).at_most(most)
            # By distance, so that beyond the edge both texels fade out.
            gaps = place - first, place - first - 1
            weights.append([gap.like(0).at_least(1 - abs(gap)) for gap in gaps])
            firsts.append(first.to_ints())
        width, start = self.argument("under_size", INT), self.argument("under", POINTER)
        index = firsts[1] * code.splat(width) + firsts[0]
        totals: list[Vector] = []
        for row, pair in enumerate(self.gathered([start, code.address(start, width)], index, 2)):
            for side, texel in enumerate(pair):
                weight = weights[0][side] * weights[1][row]
                levels = texel & 0xFF, texel & 0xFF00, texel & 0xFF0000, texel >> 24
                parts = [level.to_floats() * weight for level in levels]
                totals = list(map(operator.add, parts, totals)) if totals else parts
        return [total * (1 / (255 << n)) for total, n in zip(totals, (0, 8, 16, 0), strict=True)]
