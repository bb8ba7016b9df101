"""What an SVG element comes to: a picture, and the outlines of the shapes in it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from vivant.geometry.path import Path
from vivant.geometry.transform import IDENTITY, Transform
from vivant.picture.nodes import Group, Picture
from vivant.picture.svg.silhouette import union

NOTHING = Group(())


@dataclass(frozen=True, eq=False)
class Part:
    picture: Picture = NOTHING
    outlines: tuple[tuple[Path, Transform], ...] = ()

    @cached_property
    def path(self) -> Path:
        return union([path.transformed(transform) for path, transform in self.outlines])

    def placed(self, transform: Transform) -> "Part":
        if transform == IDENTITY or self.picture is NOTHING:
            return self
        outlines = tuple((path, transform @ inner) for path, inner in self.outlines)
        return Part(self.picture.transformed(transform), outlines)


def together(parts: Iterable[Part]) -> Part:
    shown = [part for part in parts if part.picture is not NOTHING]
    if len(shown) < 2:
        return shown[0] if shown else Part()
    outlines = tuple(outline for part in shown for outline in part.outlines)
    return Part(Group(tuple(part.picture for part in shown)), outlines)
