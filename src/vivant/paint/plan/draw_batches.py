"""Long runs of paths, letters or small images, which the CPU and the GPU paint in one call.

Whether a draw is in a batch is part of the draw. Its pixels do not depend on the rest of its
batch, so a batch can be cut where a frame stops matching the last.
"""

import math
import struct
from collections.abc import Sequence
from functools import cache
from itertools import groupby
from typing import Any, NamedTuple, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from vivant.caching import cached
from vivant.geometry.arrays import Floats, read_only
from vivant.geometry.path import Path
from vivant.media.fonts.glyphs import TYPESETTER, outline_text
from vivant.media.fonts.pairs import is_paired, paired_letters, paired_outlines
from vivant.paint.plan.boxes import NEAR
from vivant.paint.plan.display_list import BatchKind, Draw, Item, Profile, compile_pictures
from vivant.picture.color import Color
from vivant.picture.nodes import Crowd, Image, Shape, Text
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
_LETTER_BYTES = 64
_DISC, _SQUARE = Path.circle(), Path.rect(0, 0, 1, 1)
# A draw's transform, its outlines' place and scale each way, its colour and its alpha.
_pack_row = struct.Struct("15d").pack
_Integers: TypeAlias = NDArray[np.int64]


class _Letters(NamedTuple):
    outlines: dict[int, Path]  # by key
    keys: _Integers
    places: Floats  # (2, n), in ems from the text's anchor


def tag_batches(items: list[Item]) -> list[Item]:
    tagged: list[Item] = []
    for kind, alike in groupby(items, _batch_that_takes):
        run = cast(list[Draw], list(alike))
        is_long = len(run) >= (SHORTEST_IMAGE_RUN if kind == "sprites" else SHORTEST_RUN)
        if kind and (is_long or (kind == "paths" and sum(map(_worth, run)) >= SHORTEST_RUN)):
            run = [tuple.__new__(Draw, (*draw[:-1], kind)) for draw in run]
        tagged += run
    return tagged


RASTER_PROFILE = Profile(True, outline_text, tag_batches)
_UNTAGGED = Profile(True, outline_text, None)


def as_outlines(text: Text, draw: Draw) -> list[Item]:
    """A draw of a text that is in no batch, as draws of its shapes."""
    return compile_pictures([outline_text(text)], draw.transform, draw.scissor, _UNTAGGED)


def _batch_that_takes(item: Item) -> BatchKind:
    node: Any = item[0]
    if type(node) is Shape:
        outline = node.outline
        if type(outline) is Path:
            if len(outline.points) > _MOST_POINTS:
                return None
        elif node.stroke or not _is_near(outline):
            return None
    elif type(node) is Image:
        (width, height), (a, b, c, d, _, _) = node.size, item.transform
        is_small = width * height * abs(a * d - b * c) < _LARGEST_SPRITE
        return "sprites" if is_small and node.smooth else None
    elif type(node) is not Text:
        return None
    if node.stroke or type(node.fill) is not Color or item.mode != "normal":
        return None
    # A member of a crowd cannot be sheared, and holds its scale in 32 bits.
    a, b, c, d, e, f = item.transform
    is_square = abs(a * c + b * d) < 1e-9 * abs(a * d - b * c)
    if not (is_square and abs(e) + abs(f) < NEAR and 1 / NEAR < math.hypot(a, b, c, d) < NEAR):
        return None
    if type(node) is Text:
        # Letters that join would be darker where they overlap.
        is_plain = node.font is None and node.string.isascii() and node.tracking >= 0
        if node.size > NEAR or not (is_plain or (node.fill.a == 1 and _letters(node))):
            return None
    return "paths"


def _is_near(outline: Outline) -> bool:
    """Whether it is an oval or a rectangle whose size a member can hold."""
    if type(outline) is Oval:
        return outline.rx + outline.ry < NEAR
    return type(outline) is Rect and outline.w + outline.h < NEAR


def _worth(draw: Draw) -> float:
    if isinstance(draw.node, Shape):
        outline = draw.node.outline
        return 1 + (len(outline.points) // POINTS_PER_PATH if isinstance(outline, Path) else 0)
    assert isinstance(draw.node, Text)
    return len(draw.node.string) * (1 + draw.node.size * draw.transform.stretch // _LETTER_PIXELS)


def crowd_of(draws: Sequence[Draw]) -> Crowd | None:
    """A run of filled shapes and texts, in pixels. None if it has no outlines."""
    rows, members = list[bytes](), _Members()
    for row, (node, transform, _, alpha, _, _) in enumerate(cast(Sequence[Any], draws)):
        if type(node) is Text:
            members.add_text(row, node)
            (x, y), across, down = node.at, node.size, node.size
        else:
            pose, x, y, across, down = _as_pose(node.outline)
            members.add_pose(row, pose)
        rows.append(_pack_row(*transform, x, y, across, down, *node.fill, alpha))
    owners, keys, local = members.in_order()
    if not len(keys):
        return None
    table = np.frombuffer(b"".join(rows)).reshape(len(rows), -1).T
    (a, b, c, d, e, f, x, y, across, down), color = table[:10], table[10:14].T.copy()
    color[:, 3] *= table[14]
    used, numbers = np.unique(keys, return_inverse=True)
    poses = list(map(members.outlines.__getitem__, used.tolist()))
    # In a fixed order, so that the next frame's poses are often the same and already prepared.
    order = np.argsort(list(map(hash, poses)))
    with np.errstate(all="ignore"):
        angle, height = np.arctan2(b, a), np.copysign(np.hypot(c, d), a * d - b * c)
        scales = np.stack([np.hypot(a, b) * across, height * down], axis=1).astype(np.float32)
        frames = np.stack(
            [a * across, b * across, c * down, d * down, a * x + c * y + e, b * x + d * y + f]
        )
        frames = frames.take(owners, axis=1)
        at = frames[0:2] * local[0] + frames[2:4] * local[1] + frames[4:6]
    return Crowd(
        poses=tuple(map(poses.__getitem__, order.tolist())),
        at=read_only(at.T.copy()),
        angle=read_only(angle.take(owners)),
        scale_by=read_only(scales.take(owners, axis=0)),
        pose=read_only(np.argsort(order).astype(np.int32).take(numbers)),
        color=read_only(color.astype(np.float32).take(owners, axis=0)),
    )


def _as_pose(outline: Path | Oval | Rect) -> tuple[Path, float, float, float, float]:
    """With its place and its scale each way."""
    if isinstance(outline, Path):
        return outline, 0.0, 0.0, 1.0, 1.0
    if isinstance(outline, Oval):
        return _DISC, outline.x, outline.y, outline.rx, outline.ry
    return _SQUARE, outline.x, outline.y, outline.w, outline.h


class _Members:
    """The outlines of a run. Each goes by a key for its identity, since `id` calls audit hooks."""

    def __init__(self) -> None:
        self.outlines: dict[int, Path] = {}
        self._poses: list[tuple[int, int]] = []
        self._shaped: list[tuple[int, _Letters]] = []
        self._paired: dict[int, Text] = {}

    def add_pose(self, row: int, pose: Path) -> None:
        self.outlines[key := object.__hash__(pose)] = pose
        self._poses.append((row, key))

    def add_text(self, row: int, text: Text) -> None:
        if is_paired(text):
            self._paired[row] = text
        elif letters := _letters(text):
            self.outlines |= letters.outlines
            self._shaped.append((row, letters))

    def in_order(self) -> tuple[_Integers, _Integers, Floats]:
        """Each member's row and key, and (2, n) places within its row."""
        rows, keys = np.array(self._poses, dtype=np.int64).reshape(-1, 2).T
        parts = [(rows, keys, np.zeros((2, len(rows))))]
        parts += [(np.full(len(it.keys), row), it.keys, it.places) for row, it in self._shaped]
        if self._paired:
            (outlines, keys), own = _paired_keys(), np.array(list(self._paired))
            which, codes, x = paired_letters(list(self._paired.values()))
            self.outlines |= outlines
            parts.append((own.take(which), keys.take(codes), np.stack([x, np.zeros(len(x))])))
        rows, keys, places = (np.concatenate(each, axis=-1) for each in zip(*parts, strict=True))
        order = np.argsort(rows, kind="stable")
        return rows.take(order), keys.take(order), places.take(order, axis=1)


@cache
def _paired_keys() -> tuple[dict[int, Path], _Integers]:
    """The outlines of `paired_letters` by key, and the keys by character."""
    outlines, keys = paired_outlines(), np.zeros(128, dtype=np.int64)
    keys[list(outlines)] = list(map(object.__hash__, outlines.values()))
    return {object.__hash__(each): each for each in outlines.values()}, keys


@cached(
    lambda letters: _LETTER_BYTES * (32 + (len(letters.keys) if letters else 0)),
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
    keys = list(map(object.__hash__, outlines))
    by_key = dict(zip(keys, outlines, strict=True))
    return _Letters(by_key, np.array(keys, dtype=np.int64), np.array(places).reshape(-1, 2).T)
