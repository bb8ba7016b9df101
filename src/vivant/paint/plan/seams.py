"""Closing the seams between upright rectangles and images that abut.

Two edges that each cover half a pixel leave a quarter of the background showing. So a line on
which tiles meet is snapped to whole pixels. Every other edge keeps its place and moves smoothly.
"""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from vivant.geometry.arrays import Floats, read_only
from vivant.geometry.extent import Extent, mapped
from vivant.geometry.path import Path
from vivant.geometry.transform import Transform
from vivant.geometry.verbs import LINE, MOVE
from vivant.paint.plan.boxes import whole_pixels
from vivant.picture.nodes import Crowd, Image, Shape, Source
from vivant.picture.outlines import Rect

if TYPE_CHECKING:
    from vivant.paint.plan.display_list import Draw, Item

# Edges this many pixels apart are one. A crowd holds its sizes in 32 bits.
SAME_EDGE = 1e-3
# A sine or a slope under this is rounding.
_UPRIGHT = 1e-7
# Lines often fall on half pixels. They round from here, so that noise cannot decide which way.
_HALF = 0.5 + 1 / 256
# Past any canvas, in pixels.
_FAR = 2.0**16
# A larger crowd is judged by three runs of this many members, so that particles cost no search.
_SAMPLE = 96
# A crowd this large whose sample is nearly all tiles has every edge snapped, with no search.
_LARGE_TILING = 4096


class _Singles(NamedTuple):
    """Upright tiles that are each a draw."""

    extents: list[float]  # four numbers for each
    matrices: list[float]  # six numbers a row
    rows: list[int]  # which matrix each has


class _Members(NamedTuple):
    """The members of a crowd that are upright tiles."""

    rows: NDArray[np.intp]
    boxes: Floats  # (4, n): left, top, right and bottom, in pixels


def close_seams(items: list[Item]) -> list[Item]:
    """The same list, with each tile that abuts another stretched by up to half a pixel."""
    singles: list[int] = []
    crowds: list[int] = []
    tiles = _Singles([], [], [])
    transform, is_upright = None, False
    for index, item in enumerate(items):
        node = item[0]
        if type(node) is Image:
            (x, y), (width, height) = node.at, node.size
            extent: Extent | None = x, y, x + width, y + height
        elif type(node) is Shape and node.stroke is None:
            extent = as_rectangle(node)
        else:
            if type(node) is Crowd and node.stroke is None and _is_upright(item.transform):
                crowds.append(index)
            continue
        if extent is None:
            continue
        if item.transform is not transform:  # Siblings share theirs.
            transform, is_upright = item.transform, _is_upright(item.transform)
            tiles.matrices.extend(transform)
        # A background meets nothing in view, and with one other tile would cost a search.
        if is_upright and (index or not _covers(extent, item)):
            singles.append(index)
            tiles.extents.extend(extent)
            tiles.rows.append(len(tiles.matrices) // 6 - 1)
    if len(singles) < 2 and not crowds:
        return items
    with np.errstate(all="ignore"):
        return _closed(list(items), singles, tiles, crowds)


def _covers(extent: Extent, item: Item) -> bool:
    return whole_pixels(mapped(extent, item.transform), item[2]) == item[2]


def _closed(
    items: list[Item], singles: list[int], tiles: _Singles, crowds: list[int]
) -> list[Item]:
    searched: list[tuple[int, _Members]] = []
    for index in crowds:
        members, is_tiling = _tiles_of(items[index])
        if members and is_tiling:
            snapped = _unless_flat(np.floor(members.boxes + _HALF), members.boxes)
            items[index] = _stretched_crowd(items[index], members, snapped)
        elif members:
            searched.append((index, members))
    if len(singles) < 2 and not searched:
        return items
    extents = np.array(tiles.extents, dtype=np.float64).reshape(-1, 4).T
    matrices = np.array(tiles.matrices, dtype=np.float64).reshape(-1, 6)
    matrices = matrices[np.array(tiles.rows, dtype=np.intp)].T
    parts = [_mapped(extents, matrices), *[members.boxes for _, members in searched]]
    boxes, first = np.concatenate(parts, axis=1), len(singles)
    snapped = _snapped(boxes)
    if snapped is boxes:
        return items
    moved, scales, moves = _stretches(boxes[:, :first], snapped[:, :first])
    for row, (across, down), (x, y) in zip(
        moved.tolist(), scales.T.tolist(), moves.T.tolist(), strict=True
    ):
        item = items[singles[row]]
        stretch = Transform(across, 0.0, 0.0, down, x, y)
        items[singles[row]] = item._replace(transform=stretch @ item.transform)
    for index, members in searched:
        own = snapped[:, first : first + len(members.rows)]
        items[index], first = (
            _stretched_crowd(items[index], members, own),
            first + len(members.rows),
        )
    return items


def as_rectangle(shape: Shape) -> Extent | None:
    outline = shape.outline
    if type(outline) is Rect:
        return outline.x, outline.y, outline.x + outline.w, outline.y + outline.h
    return outline.bounds if type(outline) is Path and is_box(outline) else None


def is_box(path: Path) -> bool:
    """Whether a filled path is exactly its bounds."""
    if len(path.points) != 4 or path.verbs[:4].tolist() != [MOVE, LINE, LINE, LINE]:
        return False
    (x0, y0), (x1, y1), (x2, y2), (x3, y3) = path.points.tolist()
    return (y0, x1, y2, x3) == (y1, x2, y3, x0) or (x0, y1, x2, y3) == (x1, y2, x3, y0)


def _is_upright(transform: Transform) -> bool:
    a, b, c, d, _, _ = transform
    straight, turned = abs(a) + abs(d), abs(b) + abs(c)
    return turned < _UPRIGHT * straight or straight < _UPRIGHT * turned


def _mapped(extents: Floats, matrix: Floats | Transform) -> Floats:
    """Boxes under one upright transform, or each under its own."""
    (a, b, c, d, e, f), (left, top, right, bottom) = matrix, extents
    x0, y0 = a * left + c * top + e, b * left + d * top + f
    x1, y1 = a * right + c * bottom + e, b * right + d * bottom + f
    return np.array(
        [np.minimum(x0, x1), np.minimum(y0, y1), np.maximum(x0, x1), np.maximum(y0, y1)]
    )


def _tiles_of(item: Item) -> tuple[_Members | None, bool]:
    """Those of a crowd's members that may abut, and whether it is a large tiling."""
    crowd, is_tiling = cast(Crowd, item[0]), False
    count = len(crowd.at)
    if len(crowd.poses) < _SAMPLE and not any(map(_extent_of, crowd.poses)):
        return None, False
    if count > 4 * _SAMPLE:
        rows = np.concatenate([np.arange(_SAMPLE) + n * (count - _SAMPLE) // 2 for n in range(3)])
        sample = _members(crowd, item.transform, rows)
        if sample is None:
            return None, False
        left, top, right, bottom = sample.boxes
        meetings = max(_meetings(left, right), _meetings(top, bottom))
        # A shuffled grid shows only as lines in common, and a few of those come by chance.
        if meetings < 4 and _snapped(sample.boxes) is sample.boxes:
            return None, False
        is_tiling = count > _LARGE_TILING and meetings > len(rows) // 2
    return _members(crowd, item.transform, np.arange(count)), is_tiling


def _members(crowd: Crowd, transform: Transform, rows: NDArray[np.intp]) -> _Members | None:
    quarters = crowd.angle[rows] * (2 / math.pi)
    rows = rows[np.abs(quarters - np.rint(quarters)) < _UPRIGHT]
    if not len(rows):
        return None
    extents = [_extent_of(pose) for pose in crowd.poses]
    if not any(extents):
        return None
    if not all(extents):
        rows = rows[np.array([each is not None for each in extents])[crowd.pose[rows]]]
        if not len(rows):
            return None
    own = np.array([each or (0, 0, 0, 0) for each in extents], dtype=np.float64).T
    own, angle = own.take(crowd.pose[rows], axis=1), crowd.angle[rows]
    (across, down), (x, y) = crowd.scale_by.take(rows, axis=0).T, crowd.at.take(rows, axis=0).T
    left, top, right, bottom = own[0] * across, own[1] * down, own[2] * across, own[3] * down
    if angle.any():
        cos, sin = np.rint(np.cos(angle)), np.rint(np.sin(angle))
        left, top = cos * left - sin * top, sin * left + cos * top
        right, bottom = cos * right - sin * bottom, sin * right + cos * bottom
    return _Members(rows, _mapped(np.array([left + x, top + y, right + x, bottom + y]), transform))


def _extent_of(pose: Path | Source) -> Extent | None:
    if isinstance(pose, Path):
        return pose.bounds if is_box(pose) else None
    width, height = pose.size
    return -width / 2, -height / 2, width / 2, height / 2


def _snapped(boxes: Floats) -> Floats:
    """The very same array where there is no seam."""
    snapped = boxes
    for axis in range(2):
        low, high = boxes[axis], boxes[axis + 2]
        if not _meetings(low, high):
            continue
        edges = np.concatenate([low, high])
        order = np.argsort(edges, kind="stable")
        in_order = edges[order]
        is_first = np.concatenate(
            [np.ones(1, np.bool_), ~(in_order[1:] - in_order[:-1] < SAME_EDGE)]
        )
        lines = np.empty(len(edges), dtype=np.int64)
        lines[order] = np.cumsum(is_first) - 1
        places = in_order[is_first]
        is_seam = _are_seams(lines, len(places), boxes[1 - axis], boxes[3 - axis])
        if is_seam.any():
            snapped = snapped.copy()
            edges = np.where(is_seam[lines], np.floor(places + _HALF)[lines], edges)
            snapped[axis], snapped[axis + 2] = edges[: len(low)], edges[len(low) :]
    return boxes if snapped is boxes else _unless_flat(snapped, boxes)


def _unless_flat(snapped: Floats, boxes: Floats) -> Floats:
    """A tile that would vanish stays as it is, over neighbours that now leave no gap."""
    has_room = snapped[:2] < snapped[2:]
    return np.where(np.concatenate([has_room, has_room]), snapped, boxes)


def _meetings(low: Floats, high: Floats) -> int:
    """How many tiles end inside a pixel, on a line where another starts."""
    starts = np.sort(low[np.abs(low - np.rint(low)) > SAME_EDGE])
    if not len(starts):
        return 0
    ends = np.sort(high)
    nearest = starts[np.minimum(np.searchsorted(starts, ends - SAME_EDGE), len(starts) - 1)]
    return int(np.count_nonzero(np.abs(nearest - ends) <= SAME_EDGE))


def _are_seams(
    lines: NDArray[np.int64], count: int, top: Floats, bottom: Floats
) -> NDArray[np.bool_]:
    """For each line, whether a tile that starts on it lies level with one that ends on it.

    `lines` has each tile's starting line, and then each tile's ending line.
    """
    starting, ending = lines[: len(top)], lines[len(top) :]
    is_wide = (starting != ending) & (top < bottom)
    starting, ending = starting[is_wide], ending[is_wide]
    top, bottom = top[is_wide].clip(-_FAR, _FAR), bottom[is_wide].clip(-_FAR, _FAR)
    # With the lines laid end to end, one search serves them all.
    tops = starting * (4 * _FAR) + top
    order = np.argsort(tops, kind="stable")
    furthest = np.maximum.accumulate((starting * (4 * _FAR) + bottom)[order])
    before = np.searchsorted(tops[order], ending * (4 * _FAR) + bottom - SAME_EDGE)
    meets = (before > 0) & (furthest[before - 1] > ending * (4 * _FAR) + top + SAME_EDGE)
    is_seam = np.zeros(count, dtype=np.bool_)
    is_seam[ending[meets]] = True
    return is_seam


def _stretches(boxes: Floats, snapped: Floats) -> tuple[NDArray[np.intp], Floats, Floats]:
    """Which boxes change, and for those a scale and then a move along each axis."""
    scales = (snapped[2:] - snapped[:2]) / (boxes[2:] - boxes[:2])
    moves = snapped[:2] - scales * boxes[:2]
    has_moved = (np.abs(snapped - boxes).max(axis=0) > SAME_EDGE) & np.isfinite(moves[0] + moves[1])
    moved = np.flatnonzero(has_moved)
    return moved, scales.take(moved, axis=1), moves.take(moved, axis=1)


def _stretched_crowd(item: Item, members: _Members, snapped: Floats) -> Item:
    moved, (across, down), (dx, dy) = _stretches(members.boxes, snapped)
    if not len(moved):
        return item
    crowd, rows, (a, b, c, d, e, f) = cast(Crowd, item[0]), members.rows[moved], item.transform
    if abs(a) < abs(b):  # A quarter turn swaps the axes.
        across, down, dx, dy, a, d, e, f = down, across, dy, dx, b, c, f, e
    at, scale_by = crowd.at.copy(), crowd.scale_by.copy()
    at[:, 0][rows] = ((a * at[:, 0][rows] + e) * across + (dx - e)) / a
    at[:, 1][rows] = ((d * at[:, 1][rows] + f) * down + (dy - f)) / d
    if crowd.angle.any():
        is_turned = np.abs(np.sin(crowd.angle[rows])) > 0.5
        across, down = np.where(is_turned, down, across), np.where(is_turned, across, down)
    scale_by[:, 0][rows] = scale_by[:, 0][rows] * across
    scale_by[:, 1][rows] = scale_by[:, 1][rows] * down
    stretched = replace(crowd, at=read_only(at), scale_by=read_only(scale_by))
    return cast("Draw", item)._replace(node=stretched)
