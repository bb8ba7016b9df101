"""A shape or a text that is filled or stroked with a field."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from vivant.geometry.box import Bounds, Box
from vivant.geometry.extent import intersection, padded
from vivant.geometry.immutable import immutable
from vivant.geometry.path import Path
from vivant.picture.color import WHITE
from vivant.picture.nodes import Field, Group, Node, Picture, Shape, Text, group

# Of a figure's size: how far a field reaches past it, so that only the figure's own edge shows.
_BLEED = 1 / 8


@immutable
class FieldFigure(Node):
    """No painter meets one: in any group it becomes its fields, clipped and masked."""

    figure: Shape | Text  # with a `Field` as its fill, or as its stroke's

    def __iter__(self) -> Iterator[Any]:
        figure, parts = self.figure, list[Picture]()
        fill: Any = figure.fill
        if type(fill) is Field:
            parts.append(_cut(fill, figure.bounds, 0.0).clip(figure.path))
        elif fill is not None:
            parts.append(replace(figure, stroke=None))
        if (pen := figure.stroke) is not None:
            ink: Any = pen.fill
            if type(ink) is Field:
                stencil = replace(figure, fill=None, stroke=replace(pen, fill=WHITE))
                parts.append(_cut(ink, figure.bounds, pen.width * pen.miter_limit).mask(stencil))
            else:
                parts.append(replace(figure, fill=None))
        yield Group(tuple(parts))

    @property
    def bounds(self) -> Bounds:
        return self.figure.bounds

    @property
    def fills(self) -> tuple[Shape, ...]:
        return group(self).fills

    @property
    def path(self) -> Path:
        return self.figure.path

    @property
    def letters(self) -> tuple[FieldFigure, ...]:
        text: Any = self.figure
        return tuple(map(FieldFigure, text.letters))

    def along(self, path: Path, u: float | None = None) -> Group:
        """As for any text. Each letter takes its part of the field with it."""
        text: Any = self.figure
        return group(_with_fields(text.along(path, u)))


def _with_fields(picture: Any) -> Any:
    if type(picture) is Group:
        return picture.with_children(group(map(_with_fields, picture.children)).children)
    return FieldFigure(picture)


def _cut(field: Field, box: Bounds, overhang: float) -> Field:
    """The part of a field round a figure. If it covers the figure, it takes the figure's bounds."""
    (x, y), (width, height) = field.at, field.size
    own = padded((x, y, x + width, y + height), field.margin)
    if intersection(own, padded(box, overhang / 2)) != padded(box, overhang / 2):
        return field
    margin = overhang / 2 + _BLEED * max(box.width, box.height)
    return replace(field, at=(box.left, box.top), size=Box(box.width, box.height), margin=margin)
