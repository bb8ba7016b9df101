"""Long runs of paths, letters or small images, which the CPU and the GPU paint in one call.

Whether a draw is in a batch is part of the draw. Its pixels do not depend on the rest of its
batch, so a batch can be cut where a frame stops matching the last.
"""

import math
from collections.abc import Sequence
from itertools import count, groupby
from typing import TypeAlias, cast

import numpy as np

from vivant.caching import cached
from vivant.geometry.arrays import Floats, read_only
from vivant.geometry.path import Path
from vivant.media.fonts.glyphs import TYPESETTER, outline_text
from vivant.paint.plan.boxes import NEAR
from vivant.paint.plan.display_list import BatchKind, Draw, Item, Profile, compile_pictures
from vivant.picture.color import Color
from vivant.picture.nodes import Crowd, Image, Shape, Text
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
_ORIGIN = read_only(np.zeros((1, 2)))
# Outlines, and their places in ems from the text's anchor.
_Letters: TypeAlias = tuple[list[Path], Floats]


def tag_batches(items: list[Item]) -> list[Item]:
    tagged: list[Item] = []
    for kind, alike in groupby(items, _batch_that_takes):
        run = cast(list[Draw], list(alike))
        if kind == "sprites":
            is_long = len(run) >= SHORTEST_IMAGE_RUN
        else:
            is_long = kind == "paths" and sum(map(_worth, run[:SHORTEST_RUN])) >= SHORTEST_RUN
        tagged += [tuple.__new__(Draw, (*draw[:-1], kind)) for draw in run] if is_long else run
    return tagged


RASTER_PROFILE = Profile(True, outline_text, tag_batches)
_UNTAGGED = Profile(True, outline_text, None)


def as_outlines(text: Text, draw: Draw) -> list[Item]:
    """A draw of a text that is in no batch, as draws of its shapes."""
    return compile_pictures([outline_text(text)], draw.transform, draw.scissor, _UNTAGGED)


def _batch_that_takes(item: Item) -> BatchKind:
    if not isinstance(item, Draw):
        return None
    node, (a, b, c, d, e, f), _, _, mode, _ = item
    if isinstance(node, Image):
        area = node.size.width * node.size.height * abs(a * d - b * c)
        return "sprites" if area < _LARGEST_SPRITE and node.smooth else None
    if isinstance(node, Shape):
        path = node.outline
        if node.stroke or not isinstance(path, Path) or len(path.points) > _MOST_POINTS:
            return None
    elif not isinstance(node, Text) or node.stroke:
        return None
    if not isinstance(node.fill, Color) or mode != "normal":
        return None
    # A member of a crowd cannot be sheared, and holds its scale in 32 bits.
    stretch = math.hypot(a, b, c, d)
    is_square = abs(a * c + b * d) < 1e-9 * abs(a * d - b * c)
    if not (is_square and abs(e) + abs(f) < NEAR and 1 / NEAR < stretch < NEAR):
        return None
    if isinstance(node, Text):
        # Letters that join would be darker where they overlap.
        is_plain = node.font is None and node.string.isascii() and node.tracking >= 0
        if node.size > NEAR or not (is_plain or (node.fill.a == 1 and _letters(node))):
            return None
    return "paths"


def _worth(draw: Draw) -> float:
    if isinstance(draw.node, Shape):
        return 1 + len(draw.node.path.points) // POINTS_PER_PATH
    assert isinstance(draw.node, Text)
    return len(draw.node.string) * (1 + draw.node.size * draw.transform.stretch // _LETTER_PIXELS)


def crowd_of(draws: Sequence[Draw]) -> Crowd | None:
    """A run of filled paths and texts, in pixels. None if it has no outlines."""
    outlines: list[Path] = []
    places, rows = [_ORIGIN[:0]], list[float]()
    for node, (a, b, c, d, e, f), _, alpha, _, _ in draws:
        assert isinstance(node, (Shape, Text)) and isinstance(node.fill, Color)
        if isinstance(node, Shape):
            parts = [node.path], _ORIGIN
        else:
            parts = _letters(node) or ([], _ORIGIN[:0])
            (x, y), k = node.at, node.size
            a, b, c, d, e, f = k * a, k * b, k * c, k * d, a * x + c * y + e, b * x + d * y + f
        outlines += parts[0]
        places.append(parts[1])
        across, down = math.hypot(a, b), math.copysign(math.hypot(c, d), a * d - b * c)
        red, green, blue, cover = node.fill
        member = math.atan2(b, a), across, down, red, green, blue, cover * alpha
        rows += (a, b, c, d, e, f, *member, len(parts[0]))
    if not outlines:
        return None
    table, local = np.array(rows).reshape(len(draws), -1), np.concatenate(places)
    table = table.repeat(table[:, -1].astype(np.intp), axis=0)
    # By identity. `id` would call every audit hook, for each letter.
    keys = list(map(object.__hash__, outlines))
    # In a fixed order, so that the next frame's poses are often the same and already prepared.
    poses = sorted(dict(zip(keys, outlines, strict=True)).values(), key=hash)
    numbers = dict(zip(map(object.__hash__, poses), count()))
    with np.errstate(all="ignore"):
        at = table[:, 0:2] * local[:, :1] + table[:, 2:4] * local[:, 1:] + table[:, 4:6]
    return Crowd(
        poses=tuple(poses),
        at=read_only(at),
        angle=read_only(table[:, 6].copy()),
        scale_by=read_only(table[:, 7:9].astype(np.float32)),
        pose=read_only(np.fromiter(map(numbers.__getitem__, keys), np.int32)),
        color=read_only(table[:, 9:13].astype(np.float32)),
    )


@cached(
    lambda letters: _LETTER_BYTES * (32 + (len(letters[0]) if letters else 0)),
    share=1 / 64,
    key=lambda text: text.lettering,
)
def _letters(text: Text) -> _Letters | None:
    """None if any of its glyphs has colours of its own."""
    outlines, places = list[Path](), list[float]()
    for _, glyphs, left, top, _, _ in lay_out(text.lettering, TYPESETTER.shaper, wrapped):
        for outline, colors, _, x, y, _ in glyphs:
            if colors is not None:
                return None
            outlines.append(outline)
            places += left + x, top + y
    return outlines, np.array(places).reshape(-1, 2)
