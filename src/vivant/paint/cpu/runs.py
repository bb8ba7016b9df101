"""Runs of paths, letters or small images, which a kernel paints in one call.

Whether a mark is in a run is part of the mark. Its pixels do not depend on the rest of its run,
so a run can be cut where a frame stops matching the last.
"""

import math
from collections.abc import Sequence
from itertools import groupby
from threading import Lock
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache, cached

from vivant.geometry.arrays import Floats, read_only
from vivant.geometry.path import Path
from vivant.geometry.transform import IDENTITY, Transform
from vivant.paint.cpu.marks import Mark, Run, marks_of
from vivant.paint.fonts import font_for
from vivant.paint.glyphs import SHARE_BEFORE_ANCHOR, glyph_outline, shown_lines
from vivant.paint.raster import Raster, Window
from vivant.paint.shaping import shape_line
from vivant.paint.trimming import NEAR
from vivant.picture.color import Color
from vivant.picture.nodes import LINE_HEIGHT, Crowd, Image, Picture, Shape, Text

# Fewer paths or letters than this are painted sooner by Skia.
SHORTEST_RUN = 48
SHORTEST_IMAGE_RUN = 4
# A path counts as one more for each this many of its points.
_POINTS_PER_PATH = 64
# The kernel's search for crossings grows faster than a path does.
_MOST_POINTS = 1024
# A larger image has quicker ways of its own.
_LARGEST_SPRITE = 1 << 16
# A letter takes about 32 bytes, and a text as much as 32 letters. So this is 8 MB.
_CACHED_LETTERS = 1 << 18
_ORIGIN = read_only(np.zeros((1, 2)))


class _Letters(NamedTuple):
    outlines: list[Path]
    places: Floats  # in ems from the text's anchor


def plan(pictures: Sequence[Picture], transform: Transform, window: Window) -> list[Mark]:
    """The marks of some pictures, with each long run flagged."""
    planned: list[Mark] = []
    for run, alike in groupby(marks_of(pictures, transform, window), _run_that_takes):
        marks = list(alike)
        if run == "sprites":
            is_long = len(marks) >= SHORTEST_IMAGE_RUN
        else:
            is_long = run == "paths" and sum(map(_worth, marks[:SHORTEST_RUN])) >= SHORTEST_RUN
        planned += [Mark(*mark[:-1], run) for mark in marks] if is_long else marks
    return planned


def _run_that_takes(mark: Mark) -> Run:
    node, (a, b, c, d, e, f) = mark[:2]
    if isinstance(node, Image):
        area = node.size.width * node.size.height * abs(a * d - b * c)
        return "sprites" if area < _LARGEST_SPRITE else None
    if isinstance(node, Shape):
        path = node.outline
        if node.stroke or not isinstance(path, Path) or len(path.points) > _MOST_POINTS:
            return None
    elif not isinstance(node, Text):
        return None
    if not isinstance(node.fill, Color) or mark.mode != "normal":
        return None
    # A member of a crowd cannot be sheared, and holds its scale in 32 bits.
    stretch = math.hypot(a, b, c, d)
    is_square = abs(a * c + b * d) < 1e-9 * abs(a * d - b * c)
    if not (is_square and abs(e) + abs(f) < NEAR and 1 / NEAR < stretch < NEAR):
        return None
    if isinstance(node, Text):
        # Letters that join would be darker where they overlap.
        may_show_joins = node.fill.a < 1 and not (node.font is None and node.string.isascii())
        return None if may_show_joins or node.size > NEAR or _letters(node) is None else "paths"
    return "paths"


def _worth(mark: Mark) -> int:
    if isinstance(mark.node, Shape):
        return 1 + len(mark.node.path.points) // _POINTS_PER_PATH
    return len(mark.node.string) if isinstance(mark.node, Text) else 0


def paint_paths(target: Raster, marks: Sequence[Mark], window: Window) -> None:
    """Paint a run of filled paths and texts as one crowd."""
    from vivant.paint.crowds import fill_crowd

    if (crowd := crowd_of(marks)) is not None:
        fill_crowd(target, crowd, IDENTITY, clip=window)


def crowd_of(marks: Sequence[Mark]) -> Crowd | None:
    """A run of filled paths and texts, in pixels. None if it has no outlines."""
    outlines: list[Path] = []
    places, rows = [_ORIGIN[:0]], []
    for node, (a, b, c, d, e, f), _, alpha, _, _ in marks:
        assert isinstance(node, Shape | Text) and isinstance(node.fill, Color)
        if isinstance(node, Shape):
            parts = _Letters([node.path], _ORIGIN)
        else:
            parts = _letters(node) or _Letters([], _ORIGIN[:0])
            (x, y), k = node.at, node.size
            a, b, c, d, e, f = k * a, k * b, k * c, k * d, a * x + c * y + e, b * x + d * y + f
        outlines += parts.outlines
        places.append(parts.places)
        scale = math.hypot(a, b), math.copysign(math.hypot(c, d), a * d - b * c)
        color = *node.fill[:3], node.fill.a * alpha
        rows.append((a, b, c, d, e, f, math.atan2(b, a), *scale, *color, len(parts.outlines)))
    if not outlines:
        return None
    table, local = np.array(rows), np.concatenate(places)
    table = table.repeat(table[:, -1].astype(np.intp), axis=0)
    poses = dict(zip(map(id, outlines), outlines, strict=True))
    numbers = {key: number for number, key in enumerate(poses)}
    with np.errstate(all="ignore"):
        at = table[:, 0:2] * local[:, :1] + table[:, 2:4] * local[:, 1:] + table[:, 4:6]
    return Crowd(
        poses=tuple(poses.values()),
        at=read_only(at),
        angle=read_only(table[:, 6].copy()),
        scale_by=read_only(table[:, 7:9].astype(np.float32)),
        pose=read_only(np.fromiter(map(numbers.__getitem__, map(id, outlines)), np.int32)),
        color=read_only(table[:, 9:13].astype(np.float32)),
    )


@cached(
    LRUCache(_CACHED_LETTERS, lambda letters: 32 + (len(letters.outlines) if letters else 0)),
    key=lambda text: (text.string, text.font, text.align),
    lock=Lock(),
)
def _letters(text: Text) -> _Letters | None:
    """None if any of its fonts has colours of its own."""
    wanted, outlines, places = font_for(text.font), list[Path](), list[float]()
    for row, line in enumerate(shown_lines(text)):
        glyphs, width = shape_line(line, wanted)
        left, top, last = -width * SHARE_BEFORE_ANCHOR[text.align], row * LINE_HEIGHT, None
        for font, glyph, x, y in glyphs:
            if font is not last and font.is_colored:
                return None
            outlines.append(glyph_outline(last := font, glyph))
            places += left + x, top + y
    return _Letters(outlines, np.array(places).reshape(-1, 2))
