"""Directions and changes of direction, as two types that cannot be mixed up."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Self, overload

from vivant.geometry.arrays import Point, as_number

# A scene may make thousands of turns a frame, and these are quicker than the constructor.
_new, _set = object.__new__, object.__setattr__


@dataclass(frozen=True, slots=True, order=True, kw_only=True)
class Turn:
    """A change of direction, clockwise on screen. It does not wrap: two spins stay two."""

    rad: float

    @classmethod
    def radians(cls, angle: float) -> Self:
        turn = _new(cls)
        _set(turn, "rad", as_number("angle", angle))
        return turn

    @classmethod
    def degrees(cls, angle: float) -> Self:
        turn = _new(cls)
        _set(turn, "rad", math.radians(as_number("angle", angle)))
        return turn

    @property
    def deg(self) -> float:
        return math.degrees(self.rad)

    def __add__(self, other: Turn) -> Turn:
        if not isinstance(other, Turn):
            return NotImplemented
        return Turn(rad=self.rad + other.rad)

    def __sub__(self, other: Turn) -> Turn:
        if not isinstance(other, Turn):
            return NotImplemented
        return Turn(rad=self.rad - other.rad)

    def __mul__(self, factor: float) -> Turn:
        return Turn.radians(self.rad * float(factor))

    __rmul__ = __mul__

    def __truediv__(self, divisor: float) -> Turn:
        return Turn.radians(self.rad / float(divisor))

    def __neg__(self) -> Turn:
        return Turn(rad=-self.rad)

    def __abs__(self) -> Turn:
        return Turn(rad=abs(self.rad))


@dataclass(frozen=True, slots=True, kw_only=True)
class Bearing:
    """A direction. North is 0 and bearings grow to the right; `rad` lies in [0, 2π)."""

    rad: float

    def __post_init__(self) -> None:
        # Twice, since a tiny negative angle first rounds up to 2π itself.
        _set(self, "rad", self.rad % math.tau % math.tau)

    @classmethod
    def radians(cls, angle: float) -> Self:
        return cls(rad=as_number("angle", angle))

    @classmethod
    def degrees(cls, angle: float) -> Self:
        return cls(rad=math.radians(as_number("angle", angle) % 360))

    @property
    def deg(self) -> float:
        return math.degrees(self.rad)

    @property
    def vector(self) -> Point:
        """The unit step this way on screen, where north is up."""
        return math.sin(self.rad), -math.cos(self.rad)

    def __add__(self, turn: Turn) -> Bearing:
        return Bearing(rad=self.rad + require_turn(turn).rad)

    __radd__ = __add__

    @overload
    def __sub__(self, other: Bearing) -> Turn: ...
    @overload
    def __sub__(self, other: Turn) -> Bearing: ...
    def __sub__(self, other: Bearing | Turn) -> Bearing | Turn:
        """From another bearing, the shortest turn that leads here."""
        if isinstance(other, Bearing):
            return Turn(rad=math.remainder(self.rad - other.rad, math.tau))
        return self + -require_turn(other)


def require_turn(value: object) -> Turn:
    if not isinstance(value, Turn):
        raise TypeError(
            f"Expected a Turn, such as v.Turn.degrees(90), but got {type(value).__name__}."
        )
    return value


def require_bearing(value: object) -> Bearing:
    if not isinstance(value, Bearing):
        raise TypeError(
            f"Expected a Bearing, such as v.Bearing.degrees(90), but got {type(value).__name__}."
        )
    return value
