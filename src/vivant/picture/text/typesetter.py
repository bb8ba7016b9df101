"""A text's outlines, letters and extent, for every painter and for the scene itself."""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import Any, Protocol, TypeVar

import numpy as np

from vivant.errors import VivantError
from vivant.geometry.arrays import as_number
from vivant.geometry.extent import NOWHERE, Extent, union
from vivant.geometry.path import Path
from vivant.geometry.transform import IDENTITY, Transform
from vivant.picture.nodes import Group, Picture, Shape, Text
from vivant.picture.text.glyphs import Glyph, Lettering, Shaper
from vivant.picture.text.layout import Line, Wrapper, lay_out

# In the cache. A text takes as much again as one of its characters.
_LAYOUT_BYTES, _OUTLINE_BYTES = 256, 1024
_SHARE_ALONG = {"left": 0.0, "center": 0.5, "right": 1.0}
_Value = TypeVar("_Value")


class Store(Protocol):
    """A cache of limited size."""

    def get(self, key: Hashable) -> Any: ...

    def keep(self, key: Hashable, value: Any, size: int) -> None: ...


class Typesetter:
    def __init__(
        self,
        shaper: Shaper,
        wrapper: Wrapper,
        cache: Store,
    ) -> None:
        self.shaper, self._wrapper, self._cache = shaper, wrapper, cache

    def lines(self, lettering: Lettering) -> list[Line]:
        lines: list[Line] | None = self._cache.get(lettering)
        if lines is None:
            lines = lay_out(lettering, self.shaper, self._wrapper)
            self._cache.keep(lettering, lines, _LAYOUT_BYTES * (len(lettering.string) + 4))
        return lines

    def outlined(self, text: Text) -> Picture:
        """The text as shapes, in the same units. Emoji that a font holds as pixels are images."""
        return self.kept("shapes", text, lambda: drawn(self.lines(text.lettering), text))

    def is_plain(self, text: Text) -> bool:
        """Whether it is only filled, and none of its glyphs has colours of its own."""
        lines = self.lines(text.lettering)
        return not (
            text.stroke or any(it.colors is not None for line in lines for it in line.glyphs)
        )

    def whole_path(self, text: Text) -> Path:
        def joined() -> Path:
            lines = self.lines(text.lettering)
            return Path.join(*[_joined(line.glyphs, line, text) for line in lines if line.glyphs])

        return self.kept("path", text, joined)

    def ink(self, text: Text) -> Extent:
        """A box round its glyphs' control points, without its stroke."""
        return self.kept("ink", text, lambda: _ink(self.lines(text.lettering), text))

    def letters_of(self, text: Text) -> tuple[Text, ...]:
        def letters() -> tuple[Text, ...]:
            lines = self.lines(text.lettering)
            return tuple([letter for line in lines for letter in _letters(line, text)])

        return self.kept("letters", text, letters)

    def on_path(self, text: Text, path: Path, u: float | None) -> Group:
        if not isinstance(path, Path):
            hint = " Give it the shape's `.path`." if isinstance(path, Shape | Text) else ""
            raise VivantError(f"`along` takes a Path, not {type(path).__name__}.{hint}")
        anchor = _SHARE_ALONG[text.align] if u is None else as_number("u", u)
        if not path.length:
            raise VivantError("`along` needs a path that has some length.")
        letters, (x0, y0) = self.letters_of(text), text.at
        middles = np.array([_middle(letter) for letter in letters], dtype=np.float64)
        shares = anchor + (middles - x0) / path.length
        points, angles = path.point_at(shares), path.angle_at(shares)
        # Past an end the text runs straight on. A loop has no ends.
        is_loop = path.point_at(1.25).tolist() != path.point_at(1.5).tolist()
        beyond = (shares - shares.clip(0, 1)) * (0.0 if is_loop else path.length)
        placed: list[Picture] = []
        columns = letters, (middles - beyond).tolist(), points.tolist(), angles.tolist()
        for letter, middle, (x, y), angle in zip(*columns, strict=True):
            cos, sin = math.cos(angle), math.sin(angle)
            x, y = x - cos * middle + sin * y0, y - sin * middle - cos * y0
            placed.append(Group((letter,), Transform(cos, sin, -sin, cos, x, y)))
        return Group(tuple(placed))

    def kept(self, kind: str, text: Text, make: Callable[[], _Value]) -> _Value:
        value: _Value | None = self._cache.get((kind, text))
        if value is None:
            value = make()
            self._cache.keep((kind, text), value, _OUTLINE_BYTES * (len(text.string) + 1))
        return value


def drawn(lines: Sequence[Line], text: Text) -> Picture:
    """Some or all of a text's glyphs, as shapes in its place, size and paint."""
    parts: list[Picture] = []
    for line in lines:
        # One path, so that translucent letters are no darker where they join.
        if plain := [glyph for glyph in line.glyphs if glyph.colors is None]:
            parts.append(Shape(_joined(plain, line, text), text.fill, text.stroke))
        for glyph in line.glyphs:
            if glyph.colors is not None:
                parts += _painted(glyph.colors, _place(glyph, line, text), text)
    return parts[0] if len(parts) == 1 else Group(tuple(parts))


def _joined(glyphs: Sequence[Glyph], line: Line, text: Text) -> Path:
    paths = [glyph.outline for glyph in glyphs]
    origins = np.array([(line.left + glyph.x, line.baseline + glyph.y) for glyph in glyphs])
    points = np.concatenate([path.points for path in paths])
    points = points + np.repeat(origins, [len(path.points) for path in paths], axis=0)
    verbs = np.concatenate([path.verbs for path in paths])
    return Path(verbs, points * text.size + np.array(text.at))


def _place(glyph: Glyph, line: Line, text: Text) -> Transform:
    k, (x, y) = text.size, text.at
    return Transform(
        k, 0.0, 0.0, k, x + k * (line.left + glyph.x), y + k * (line.baseline + glyph.y)
    )


def _painted(colors: Picture, place: Transform, text: Text) -> list[Picture]:
    if isinstance(colors, Group) and colors.transform == IDENTITY:
        return [part for layer in colors.children for part in _painted(layer, place, text)]
    if isinstance(colors, Shape):
        stroke = None if colors.fill else text.stroke
        return [Shape(colors.path.transformed(place), colors.fill or text.fill, stroke)]
    if isinstance(colors, Text):
        at, font = (place.e, place.f), colors.font
        return [replace(text, string=colors.string, at=at, font=font, glyphs=colors.glyphs)]
    return [colors.transformed(place)]


def _ink(lines: Sequence[Line], text: Text) -> Extent:
    extent, k = NOWHERE, text.size
    for line in lines:
        for glyph in line.glyphs:
            if len(glyph.outline.points):
                left, top, right, bottom = glyph.outline.bounds
                x, y = _place(glyph, line, text)[4:]
                extent = union(extent, (x + k * left, y + k * top, x + k * right, y + k * bottom))
    return extent


def _letters(line: Line, text: Text) -> list[Text]:
    """In reading order. Each keeps the glyphs that its neighbours gave it."""
    clusters: dict[int, list[Glyph]] = {}
    for glyph in line.glyphs:
        clusters.setdefault(glyph.cluster, []).append(glyph)
    starts, letters = [*sorted(clusters), len(line.string)], []
    for n in range(len(clusters)):
        glyphs = clusters[starts[n]]
        if not any(len(glyph.outline.points) for glyph in glyphs):
            continue
        # From the glyph that takes the room, and not from an accent that hangs over it.
        origin = ([glyph for glyph in glyphs if glyph.advance] or glyphs)[0]
        own = [Glyph(o, c, 0, x - origin.x, y, a) for o, c, _, x, y, a in glyphs]
        x, y = text.at[0] + text.size * (line.left + origin.x), text.at[1]
        at, string = (x, y + text.size * line.baseline), line.string[starts[n] : starts[n + 1]]
        style = text.size, text.fill, text.font, "left", text.stroke, 0.0, None, text.axes
        letters.append(Text(string, at, *style, tuple(own)))  # type: ignore[arg-type]
    return letters


def _middle(letter: Text) -> float:
    return letter.at[0] + letter.size * sum([glyph.advance for glyph in letter.glyphs or ()]) / 2
