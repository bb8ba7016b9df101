"""From a tape to a program, once for each shape of tape.

Noise is expanded, equal steps are merged, and those that no output needs are dropped.
"""

from functools import lru_cache
from typing import Any

from vivant import limits
from vivant.geometry.noise import octave_sum, one_cell
from vivant.picture.fields.program import TYPES, Program, Step, operands_of, renumbered
from vivant.picture.fields.tape import TOO_LONG


@lru_cache(maxsize=256)
def link(steps: tuple[Step, ...], outputs: tuple[int, ...], inputs: int, arrays: int) -> Program:
    merged: dict[Step, int] = {}
    numbers: list[int] = []
    for step in steps:
        if step[0] == "noise":
            places = [_Term(merged, numbers[n], False) for n in step[3:]]
            numbers.append(_noise(places, step[1], step[2]).step)
            limits.FIELD_STEPS.check(len(merged), TOO_LONG)
        else:
            numbers.append(merged.setdefault(renumbered(step, numbers), len(merged)))
    found, needed = list(merged), {numbers[n] for n in outputs}
    limits.FIELD_STEPS.check(len(found), TOO_LONG)
    for n in reversed(range(len(found))):
        if n in needed:
            needed.update(operands_of(found[n]))
    order = {old: new for new, old in enumerate(sorted(needed))}
    kept = tuple([renumbered(found[n], order) for n in order])
    results = tuple([order[numbers[n]] for n in outputs])
    return Program(kept, results, inputs, arrays, any(step[0] == "under" for step in kept))


def _noise(places: list["_Term"], octaves: int, first: int) -> "_Term":
    """From `first` on, the inputs hold the seed and each axis's first cell, in halves."""
    some = places[0]
    halves = [some.then("input", first + n) for n in range(2 * len(places) + 2)]
    words = [some.then("uint", half.step) for half in halves]
    seed, *cells = [words[n] * 65536 + words[n + 1] for n in range(0, len(words), 2)]

    def octave(shifted: list[_Term], salt: _Term, scale: int) -> Any:
        axes: list[tuple[Any, ...]] = []
        for place, start in zip(shifted, cells, strict=True):
            corner = place.then("floor", place.step)
            offset = place - corner
            ends: list[Any] = [offset, offset - 1]
            if len(axes) == 1:
                ends = [_Line(0, 1, end) for end in ends]
            axes.append((place.then("uint", corner.step) + start * scale, *ends))
        return one_cell(axes, salt)

    level: _Term = octave_sum(places, seed, octaves, octave)
    return level.joined("max", -1).joined("min", 1)


class _Term:
    """A float or a uint, with just the operators that the formula of noise uses."""

    def __init__(self, steps: dict[Step, int], step: int, is_word: bool) -> None:
        self.steps, self.step, self.is_word = steps, step, is_word

    def then(self, *step: Any) -> "_Term":
        number = self.steps.setdefault(step, len(self.steps))
        return _Term(self.steps, number, TYPES[step[0]] == "uint")

    def joined(self, name: str, other: Any) -> "_Term":
        if not isinstance(other, _Term):
            if other == {"add": 0, "mul": 1, "and": 0xFFFFFFFF}.get(name):
                return self
            other = self.then(*(("uconst", other) if self.is_word else ("const", float(other))))
        return self.then("u" * self.is_word + name, self.step, other.step)

    def __add__(self, other: Any) -> Any:
        return other + self if type(other) is _Line else self.joined("add", other)

    def __sub__(self, other: Any) -> "_Term":
        return self.joined("sub", other)

    def __mul__(self, other: Any) -> Any:
        return other * self if type(other) is _Line else self.joined("mul", other)

    def __truediv__(self, other: float) -> "_Term":
        return (self.then("float", self.step) if self.is_word else self).joined("mul", 1 / other)

    def __xor__(self, other: Any) -> "_Term":
        return self.joined("xor", other)

    def __and__(self, other: Any) -> "_Term":
        return self.joined("and", other)

    def __rshift__(self, count: int) -> "_Term":
        return self.then("ushr", self.step, count) if count else self

    __radd__, __rmul__ = __add__, __mul__


class _Line:
    """`base + slope * offset`, for the offset along the second axis, which is mostly `y`.

    Corners that are blended as lines leave little that changes down a column of pixels.
    """

    def __init__(self, base: Any, slope: Any, offset: _Term) -> None:
        self.base, self.slope, self.offset = base, slope, offset
        self.is_summed = False

    def term(self) -> Any:
        self.is_summed = True
        return self.offset * self.slope + self.base

    def __add__(self, other: Any) -> Any:
        if type(other) is _Line:  # Only ever one of the same offset.
            return _Line(self.base + other.base, self.slope + other.slope, self.offset)
        if self.is_summed:
            return self.term() + other
        return _Line(self.base + other, self.slope, self.offset)

    def __sub__(self, other: Any) -> Any:
        if type(other) is _Line and other.offset is self.offset:
            return _Line(self.base - other.base, self.slope - other.slope, self.offset)
        return self.term() - (other.term() if type(other) is _Line else other)

    def __mul__(self, other: Any) -> Any:
        if type(other) is _Line:
            return self.term() * other.term()
        return _Line(self.base and self.base * other, self.slope * other, self.offset)

    __radd__, __rmul__ = __add__, __mul__
