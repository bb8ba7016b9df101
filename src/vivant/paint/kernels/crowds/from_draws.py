"""A run of filled shapes and texts as one crowd, in pixels."""

import math
import struct
from collections.abc import Iterable
from typing import Any

import numpy as np

from vivant.geometry.arrays import read_only
from vivant.geometry.path import Path
from vivant.media.fonts import pairs
from vivant.paint.kernels.arrays import Bytes, Doubles, Ints, Singles
from vivant.paint.kernels.jit import kernel
from vivant.paint.kernels.placements import PLACEMENT, with_placements
from vivant.paint.plan.display_list import Draw
from vivant.paint.plan.draw_batches import shaped_letters
from vivant.picture.nodes import Crowd, Text
from vivant.picture.outlines import Oval
from vivant.picture.text.layout import SHARE_BEFORE_ANCHOR

_DISC, _SQUARE = Path.circle(), Path.rect(0, 0, 1, 1)
# After a draw's placement come its outlines' place and scale each way, its colour, its kind, its
# number of members, and a shape's pose or the share of a line before its anchor.
_pack = struct.Struct("11d").pack
_SHAPE, _SHAPED, _PAIRED = range(3)
# Poses are numbered by character up to here, and then as they come.
_ASCII = 128
_CODES = bytes(range(_ASCII))
_NO_ADVANCES = read_only(np.zeros((0, 0)))
_NONE_SHAPED = np.zeros(0, np.int32), np.zeros((0, 2))


def crowd_of(draws: Iterable[Draw]) -> Crowd | None:
    """None if it has no outlines."""
    rows, lines, others, total = list[bytes](), list[str](), _Poses(), 0
    glyphs: list[Ints] = []
    places: list[Doubles] = []
    for draw, placement in with_placements(draws):
        node = draw[0]
        extra: float
        if type(node) is not Text:
            pose, x, y, across, down = _as_pose(node.outline)
            kind, count, extra = _SHAPE, 1, others.number(pose)
        else:
            x, y = node.at
            across = down = node.size
            if (line := pairs.paired_line(node)) is not None:
                kind, count, extra = _PAIRED, len(line), SHARE_BEFORE_ANCHOR[node.align]
                lines.append(line)
            elif letters := shaped_letters(node):
                kind, count, extra = _SHAPED, len(letters.numbers), 0
                own = np.array(list(map(others.number, letters.outlines)), dtype=np.int32)
                glyphs.append(own.take(letters.numbers))
                places.append(letters.places)
            else:
                continue
        r, g, b, a = node.fill
        total += count
        rows.append(placement)
        rows.append(_pack(x, y, across, down, r, g, b, a * draw[3], kind, count, extra))
    if not total:
        return None
    codes = "".join(lines).encode()
    poses, renumbered = others.in_order(_distinct(codes))
    table = np.frombuffer(b"".join(rows)).reshape(len(rows) // 2, -1)
    text = np.frombuffer(codes, np.uint8), pairs.advances() if lines else _NO_ADVANCES
    shaped = (np.concatenate(glyphs), np.concatenate(places)) if glyphs else _NONE_SHAPED
    at, angle, numbers = np.empty((total, 2)), np.empty(total), np.empty(total, np.int32)
    scale, color = np.empty((total, 2), np.float32), np.empty((total, 4), np.float32)
    _expand(table, *text, *shaped, renumbered, at, angle, scale, numbers, color)
    columns: list[Any] = [read_only(each) for each in (at, angle, scale, numbers, color)]
    return Crowd(poses, *columns)


def _distinct(codes: bytes) -> bytes:
    """In order. It is many times as quick as a set."""
    return _CODES.translate(None, _CODES.translate(None, codes))


def _as_pose(outline: Any) -> tuple[Path, float, float, float, float]:
    """A path, oval or rectangle as a pose, with its place and its scale each way."""
    if type(outline) is Path:
        return outline, 0.0, 0.0, 1.0, 1.0
    if type(outline) is Oval:
        return _DISC, outline.x, outline.y, outline.rx, outline.ry
    return _SQUARE, outline.x, outline.y, outline.w, outline.h


class _Poses:
    def __init__(self) -> None:
        self._numbers: dict[int, int] = {}
        self._paths: list[Path] = []

    def number(self, path: Path) -> int:
        # By identity. `id` would call every audit hook.
        number = self._numbers.setdefault(object.__hash__(path), len(self._paths))
        if number == len(self._paths):
            self._paths.append(path)
        return _ASCII + number

    def in_order(self, codes: bytes) -> tuple[tuple[Path, ...], Ints]:
        """With those of some characters, and where each number now lies among them.

        The order is fixed, so that the next frame's poses are often the same and already prepared.
        """
        order = sorted(range(len(self._paths)), key=list(map(hash, self._paths)).__getitem__)
        poses = (*map(pairs.outline_of, codes), *map(self._paths.__getitem__, order))
        renumbered = np.empty(_ASCII + len(order), np.int32)
        for place, number in enumerate([*codes, *[_ASCII + n for n in order]]):
            renumbered[number] = place
        return poses, renumbered


@kernel
def _expand(
    rows: Doubles,
    codes: Bytes,
    advances: Doubles,
    glyphs: Ints,
    places: Doubles,
    renumbered: Ints,
    at: Doubles,
    angle: Doubles,
    scale: Singles,
    pose: Ints,
    color: Singles,
) -> None:
    """Each row to its members. `glyphs` and `places` are the poses and places of shaped ones."""
    member = code = glyph = 0
    for whole in rows:
        a, b, c, d, row = whole[0], whole[1], whole[2], whole[3], whole[PLACEMENT:]
        e, f = a * row[0] + c * row[1] + whole[4], b * row[0] + d * row[1] + whole[5]
        turn, across = math.atan2(b, a), math.hypot(a, b) * row[2]
        down = math.copysign(math.hypot(c, d), a * d - b * c) * row[3]
        kind, count, number, x, y = row[8], int(row[9]), row[10], 0.0, 0.0
        if kind == _PAIRED:
            for n in range(code, code + count):
                x -= row[10] * advances[codes[n], codes[n + 1] if n + 1 < code + count else 0]
        for n in range(count):
            if kind == _PAIRED:
                x += advances[codes[code - 1], codes[code]] if n else 0.0
                number, code = codes[code], code + 1
            elif kind == _SHAPED:
                number, x, y = glyphs[glyph], places[glyph, 0], places[glyph, 1]
                glyph += 1
            at[member, 0] = a * row[2] * x + c * row[3] * y + e
            at[member, 1] = b * row[2] * x + d * row[3] * y + f
            angle[member], pose[member] = turn, renumbered[int(number)]
            scale[member, 0], scale[member, 1] = across, down
            for channel in range(4):
                color[member, channel] = row[4 + channel]
            member += 1
