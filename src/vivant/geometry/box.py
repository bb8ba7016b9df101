"""Upright rectangles: the box that a scene fills, and the bounds of a thing."""

from __future__ import annotations

from typing import NamedTuple

from vivant.geometry.arrays import Point


class Box(NamedTuple):
    """An area whose top left is the origin. It unpacks as (width, height)."""

    width: float
    height: float

    @property
    def center(self) -> Point:
        return self.width / 2, self.height / 2


class Bounds(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def center(self) -> Point:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def padded(self, margin: float) -> Bounds:
        left, top, right, bottom = self
        return Bounds(left - margin, top - margin, right + margin, bottom + margin)
