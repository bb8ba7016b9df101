"""Interval arithmetic on a tape: how far a shade looks from each point, and where it is clear."""

import math
from typing import TypeAlias

from vivant.picture.fields.tape import Tape

# A value lies between low and high, once so many times `x` and `y` are taken from it.
_Range: TypeAlias = tuple[float, float, float, float]

_ANY: _Range = -math.inf, math.inf, 0.0, 0.0
# A factor such as 49 * (1 / 49) is 1.
_SAME = 1e-9


def greatest_shift(tape: Tape) -> float:
    """The furthest that a look-up in `under` can lie from its point, which may be infinite."""
    found, furthest = _ranges(tape, 1.0), 0.0
    for step in tape.steps:
        if step[0] == "under":
            (x0, x1, a, b), (y0, y1, c, d) = found[step[1]], found[step[2]]
            if not abs(a - 1) + abs(b) + abs(c) + abs(d - 1) < _SAME:
                return math.inf
            furthest = max(furthest, math.hypot(max(-x0, x1), max(-y0, y1)))
    return furthest


def is_clear_alone(tape: Tape, alpha: int) -> bool:
    """Whether an alpha is sure to be 0 wherever `under` gives only clear colours."""
    return _plain(_ranges(tape, 0.0)[alpha])[1] <= 0


def _ranges(tape: Tape, most_under: float) -> list[_Range]:
    found: list[_Range] = []
    for step in tape.steps:
        name, made = step[0], _ANY
        if name in ("x", "y"):
            made = 0.0, 0.0, float(name == "x"), float(name == "y")
        elif name in ("input", "const"):
            number = tape.inputs[step[1]] if name == "input" else step[1]
            made = number, number, 0.0, 0.0
        elif name in ("sin", "noise", "atan2"):
            made = (-math.pi, math.pi, 0.0, 0.0) if name == "atan2" else (-1.0, 1.0, 0.0, 0.0)
        elif name == "channel":
            made = 0.0, most_under, 0.0, 0.0
        elif name == "select":
            (never, ever, _, _), a, b = found[step[1]], found[step[2]], found[step[3]]
            if a[2:] != b[2:] and never != ever:
                a, b = _plain(a), _plain(b)
            made = a if never else b if not ever else (min(a[0], b[0]), max(a[1], b[1]), *a[2:])
        elif name not in ("load", "under", "float", "uint", "uand", "uxor", "uadd", "uconst"):
            made = _of_arithmetic(name, found[step[1]], found[step[-1]])
        found.append(made if made[0] <= made[1] else _ANY)
    return found


def _plain(a: _Range) -> _Range:
    return _ANY if a[2] or a[3] else a


def _of_arithmetic(name: str, a: _Range, b: _Range) -> _Range:
    if name in ("neg", "sub"):
        b = -b[1], -b[0], -b[2], -b[3]
    if name in ("add", "sub"):
        return a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]
    if name == "neg":
        return b
    if name == "floor" and (a[2] or a[3]):
        return a[0] - 1, a[1], a[2], a[3]
    if b[0] == b[1] and not (b[2] or b[3]) and (name == "mul" or (name == "div" and b[0])):
        factor = b[0] if name == "mul" else 1 / b[0]
        ends = [end * factor if end and factor else 0.0 for end in a]
        return min(ends[:2]), max(ends[:2]), ends[2], ends[3]
    low, high = _of_numbers(name, *_plain(a)[:2], *_plain(b)[:2])
    return low, high, 0.0, 0.0


def _of_numbers(name: str, a0: float, a1: float, b0: float, b1: float) -> tuple[float, float]:
    if name == "div":
        name, (b0, b1) = "mul", (1 / b1, 1 / b0) if b0 > 0 or b1 < 0 else _ANY[:2]
    if name == "mul":
        ends = [a * b if a and b else 0.0 for a in (a0, a1) for b in (b0, b1)]
        return min(ends), max(ends)
    if name in ("min", "and"):
        return min(a0, b0), min(a1, b1)
    if name in ("max", "or"):
        return max(a0, b0), max(a1, b1)
    if name == "abs":
        return max(a0, -a1, 0.0), max(-a0, a1)
    if name == "not":
        return 1 - a1, 1 - a0
    if name == "lt":
        return float(a1 < b0), float(a0 < b1)
    if name == "le":
        return float(a1 <= b0), float(a0 <= b1)
    if name == "eq":
        return float(a0 == a1 == b0 == b1), float(a0 <= b1 and b0 <= a1)
    return _rising(name, a0), _rising(name, a1)


def _rising(name: str, a: float) -> float:
    if name == "floor":
        return a // 1 if math.isfinite(a) else a
    if name == "sqrt":
        return math.sqrt(max(a, 0.0))
    if name == "log2":
        return math.log2(a) if a > 0 else -math.inf
    return 2.0**a if a < 1000 else math.inf
