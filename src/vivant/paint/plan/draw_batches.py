"""Long runs of paths, letters or small images, which the CPU and the GPU paint in one call.

Whether a draw is in a batch is part of the draw. Its pixels do not depend on the rest of its
batch, so a batch can be cut where a frame stops matching the last.
"""

import math
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from vivant.caching import cached
from vivant.geometry.arrays import Floats
from vivant.geometry.path import Path
from vivant.geometry.transform import IDENTITY, Transform
from vivant.media.fonts.glyphs import TYPESETTER, outline_text
from vivant.paint.plan.boxes import NEAR
from vivant.paint.plan.display_list import BatchKind, Draw, Item, Profile, compile_pictures
from vivant.picture.color import Color
from vivant.picture.nodes import Image, Shape, Text
from vivant.picture.outlines import Outline, Oval, Rect
from vivant.picture.text.layout import lay_out
from vivant.picture.text.wrapping import wrapped

# Fewer paths or letters than this are painted sooner by Skia.
SHORTEST_RUN = 48
SHORTEST_IMAGE_RUN = 4
# A path counts as one more for each this many of its points.
POINTS_PER_PATH = 64
# A letter counts as one more for each this many pixels of its size.
_LETTER_PIXELS = 64
# The kernel's search for crossings grows faster than a path does.
_MOST_POINTS = 1024
# A larger image has quicker ways of its own.
_LARGEST_SPRITE = 1 << 16
# In the cache. A text takes as much again as 32 of its letters.
_LETTER_BYTES = 32
# Twice as fast as a named tuple's own constructor.
_new = tuple.__new__


class Letters(NamedTuple):
    outlines: list[Path]  # each once
    numbers: NDArray[np.intp]  # which of them each letter has
    places: Floats  # (n, 2), in ems from the text's anchor


def tag_batches(items: list[Item]) -> list[Item]:
    tagged: list[Item] = []
    for kind, alike in groupby(_batches_that_take(items)):
        run: list[Any] = items[len(tagged) : len(tagged) + len(list(alike))]
        is_long = len(run) >= (SHORTEST_IMAGE_RUN if kind == "sprites" else SHORTEST_RUN)
        if kind and (is_long or (kind == "paths" and sum(map(_worth, run)) >= SHORTEST_RUN)):
            run = [
                _new(Draw, (node, transform, scissor, alpha, mode, kind))
                for node, transform, scissor, alpha, mode, _ in run
            ]
        tagged += run
    return tagged


def _is_plain(text: Text) -> bool:
    """Whether it is in one colour and its letters stand apart, so that each can blend by itself."""
    is_apart = text.font is None and text.string.isascii() and text.tracking >= 0.0
    return is_apart and text.stroke is None and type(text.fill) is Color


RASTER_PROFILE = Profile(True, outline_text, tag_batches, fades_text=_is_plain)
_UNTAGGED = Profile(True, outline_text, None)


def as_outlines(text: Text, draw: Draw) -> list[Item]:
    """A draw of a text that is in no batch, as draws of its shapes."""
    items = compile_pictures([outline_text(text)], draw.transform, draw.scissor, _UNTAGGED)
    if draw.alpha == 1:
        return items
    return [cast(Draw, each)._replace(alpha=draw.alpha) for each in items]


def _batches_that_take(items: list[Any]) -> Iterator[BatchKind]:
    transform, fits, area = IDENTITY, True, 1.0
    for item in items:
        node = item[0]
        if type(item) is not Draw:
            yield None
            continue
        if item[1] is not transform:  # Siblings share theirs.
            transform = item[1]
            fits, area = _fits_member(transform), abs(transform.determinant)
        if type(node) is Image:
            is_small = node.size[0] * node.size[1] * area < _LARGEST_SPRITE
            yield "sprites" if is_small and node.smooth else None
            continue
        if type(node) is Text:
            is_taken = node.size <= NEAR and (_is_plain(node) or _is_opaque(node))
        elif type(node) is Shape and node.stroke is None and type(node.fill) is Color:
            is_taken = _can_be_pose(node.outline)
        else:
            is_taken = False
        yield "paths" if is_taken and fits and item[4] == "normal" else None


def _fits_member(transform: Transform) -> bool:
    """A member of a crowd cannot be sheared, and holds its scale in 32 bits."""
    a, b, c, d, e, f = transform
    is_square = abs(a * c + b * d) < 1e-9 * abs(a * d - b * c)
    return is_square and abs(e) + abs(f) < NEAR and 1 / NEAR < math.hypot(a, b, c, d) < NEAR


def _is_opaque(text: Text) -> bool:
    """Letters that join would otherwise be darker where they overlap."""
    is_solid = text.stroke is None and type(text.fill) is Color and text.fill.a == 1
    return is_solid and shaped_letters(text) is not None


def _can_be_pose(outline: Outline) -> bool:
    """Whether it is a short path, or an oval or a rectangle whose size a member can hold."""
    if type(outline) is Path:
        return len(outline.points) <= _MOST_POINTS
    if type(outline) is Oval:
        return outline.rx + outline.ry < NEAR
    return type(outline) is Rect and outline.w + outline.h < NEAR


def _worth(draw: Draw) -> float:
    if isinstance(draw.node, Shape):
        outline = draw.node.outline
        return 1 + (len(outline.points) // POINTS_PER_PATH if isinstance(outline, Path) else 0)
    assert isinstance(draw.node, Text)
    return len(draw.node.string) * (1 + draw.node.size * draw.transform.stretch // _LETTER_PIXELS)


@cached(
    lambda letters: _LETTER_BYTES * (32 + (len(letters.numbers) if letters else 0)),
    share=1 / 64,
    key=lambda text: text.lettering,
)
def shaped_letters(text: Text) -> Letters | None:
    """None if any of its glyphs has colours of its own."""
    outlines, places = list[Path](), list[float]()
    for _, glyphs, left, top, _, _ in lay_out(text.lettering, TYPESETTER.shaper, wrapped):
        for outline, colors, _, x, y, _ in glyphs:
            if colors is not None:
                return None
            outlines.append(outline)
            places += left + x, top + y
    numbers: dict[int, int] = {}
    own = [numbers.setdefault(key, len(numbers)) for key in map(object.__hash__, outlines)]
    distinct = list(dict(zip(own, outlines, strict=True)).values())
    return Letters(distinct, np.array(own, dtype=np.intp), np.array(places).reshape(-1, 2))
