"""Outlines of text without a shaper, for a scene that measures or clips by it. Runs in a page."""

from dataclasses import dataclass

import numpy as np

from vivant.errors import VivantError
from vivant.geometry.path import Path
from vivant.geometry.transform import IDENTITY, Transform
from vivant.picture.nodes import Group, Picture, Shape, Text
from vivant.picture.style import Fill
from vivant.picture.text.layout import LINE_HEIGHT

_SHARE_BEFORE_ANCHOR = {"left": 0.0, "center": 0.5, "right": 1.0}


@dataclass(frozen=True)
class GlyphTable:
    """One font's outlines, in ems. Letters are those that need no more shaping than kerning."""

    known: dict[tuple[str, str], Picture]  # texts at the origin, by string and alignment
    paths: dict[str, Path]
    advances: dict[str, float]
    kerning: dict[str, float]  # by pairs of letters

    def outline(self, text: Text) -> Picture:
        unit = self.known.get((text.string, text.align)) or self._typeset(text)
        return _placed(unit, Transform(text.size, 0.0, 0.0, text.size, *text.at), text.fill)

    def _typeset(self, text: Text) -> Picture:
        shapes = []
        for row, typed in enumerate(text.string.expandtabs(4).splitlines()):
            line = typed.strip() if text.align == "center" else typed
            if not line:
                continue
            for letter in line:
                if letter not in self.paths:
                    raise VivantError(f"This page has no outline of {letter!r}.")
            steps = [
                self.advances[letter] + self.kerning.get(line[n : n + 2], 0.0)
                for n, letter in enumerate(line)
            ]
            x, points = -sum(steps) * _SHARE_BEFORE_ANCHOR[text.align], []
            for letter, step in zip(line, steps, strict=True):
                points.append(self.paths[letter].points + np.array([x, row * LINE_HEIGHT]))
                x += step
            verbs = np.concatenate([self.paths[letter].verbs for letter in line])
            shapes.append(Shape(Path(verbs, np.concatenate(points)), None, None))
        return shapes[0] if len(shapes) == 1 else Group(tuple(shapes))


def _placed(unit: Picture, place: Transform, fill: Fill | None) -> Picture:
    """Shapes with no fill take the text's. The others are the layers of colour glyphs."""
    if isinstance(unit, Shape):
        return Shape(unit.path.transformed(place), unit.fill or fill, None)
    if isinstance(unit, Group) and unit.transform == IDENTITY:
        return unit.with_children(tuple(_placed(child, place, fill) for child in unit.children))
    return unit.transformed(place)
