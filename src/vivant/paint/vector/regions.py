"""Where on the output a part of a picture can show: within clips, and not under opaque paint."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from vivant.geometry.arrays import Floats
from vivant.geometry.extent import NOWHERE, Extent, mapped
from vivant.geometry.transform import Transform
from vivant.paint.plan.reach import reach
from vivant.paint.sources import paint_on_cpu
from vivant.picture.color import WHITE
from vivant.picture.nodes import Echo, Group, Picture, Shape, Text
from vivant.picture.outlines import Rect

# True in each cell of a grid that shows at all. It may be (1, 1), for a grid that is all alike.
Cells: TypeAlias = NDArray[np.bool_]
_ALL = np.ones((1, 1), dtype=np.bool_)
# A distance is followed on a grid so coarse that it spans about this many cells.
_CELLS_IN_REACH = 16


class Grid(NamedTuple):
    """Cells over some part of the output. `transform` takes the output's pixels to them."""

    transform: Transform
    width: int
    height: int

    @property
    def extent(self) -> Extent:
        return mapped((0, 0, self.width, self.height), self.transform.inverse())

    def alpha(self, pictures: tuple[Picture, ...], to_pixels: Transform) -> NDArray[np.uint8]:
        picture = Group(pictures, self.transform @ to_pixels)
        return paint_on_cpu(picture, (self.width, self.height))[..., 3]


@dataclass(frozen=True, slots=True)
class Canvas:
    width: float
    height: float

    def cells(self, grid: Grid, occlusion: bool) -> Cells:
        left, top, right, bottom = grid.extent
        if min(left, top, self.width - right, self.height - bottom) > -1e-6:
            return _ALL
        return (
            grid.alpha((Shape(Rect(0, 0, self.width, self.height), WHITE, None),), Transform()) > 0
        )


@dataclass(frozen=True, slots=True)
class Within:
    """Where a picture has ink: a clip's outline, or a mask."""

    outer: Region
    picture: Picture
    to_pixels: Transform

    def cells(self, grid: Grid, occlusion: bool) -> Cells:
        outer = self.outer.cells(grid, occlusion)
        return outer & (grid.alpha((self.picture,), self.to_pixels) > 0) if outer.any() else outer


@dataclass(frozen=True, slots=True)
class Near:
    """Within `distance` pixels of a region, from where a blur or a filter carries colour in."""

    outer: Region
    distance: float

    def cells(self, grid: Grid, occlusion: bool) -> Cells:
        a, b, c, d, _, _ = grid.transform
        reaches = [self.distance * side for side in (math.hypot(a, c), math.hypot(b, d))]
        kx, ky = (max(each / _CELLS_IN_REACH, 1.0) for each in reaches)
        rx, ry = math.ceil(reaches[0] / kx), math.ceil(reaches[1] / ky)
        columns, rows = (
            (np.arange(count) / k).astype(np.int64)
            for count, k in ((grid.width, kx), (grid.height, ky))
        )
        coarse = Transform(1 / kx, 0, 0, 1 / ky, rx, ry) @ grid.transform
        size = int(columns[-1]) + 2 * rx + 2, int(rows[-1]) + 2 * ry + 2
        outer = self.outer.cells(Grid(coarse, *size), occlusion)
        if outer.size == 1:
            return outer
        return _dilated(outer, rx + 1, ry + 1)[rows + ry][:, columns + rx]


class Siblings:
    """The children of one group, as things that may hide those before them."""

    def __init__(self, pictures: Sequence[Picture], to_pixels: Transform) -> None:
        self.pictures, self.to_pixels = pictures, to_pixels

    @cached_property
    def boxes(self) -> Floats:
        """As (4, n). What blends hides nothing, and letters hide too little."""
        boxes = [
            NOWHERE
            if isinstance(it, Text | Echo) or (isinstance(it, Group) and it.blends)
            else reach(it, self.to_pixels)
            for it in self.pictures
        ]
        return np.array(boxes, dtype=np.float64).T.copy()


@dataclass(frozen=True, slots=True)
class Beneath:
    """What is left in view by the siblings from `start` on."""

    outer: Region
    siblings: Siblings
    start: int

    def cells(self, grid: Grid, occlusion: bool) -> Cells:
        outer = self.outer.cells(grid, occlusion)
        if not (occlusion and self.start < len(self.siblings.pictures) and outer.any()):
            return outer
        left, top, right, bottom = self.siblings.boxes[:, self.start :]
        x0, y0, x1, y1 = grid.extent
        over = np.flatnonzero((left < x1) & (top < y1) & (right > x0) & (bottom > y0)) + self.start
        if not len(over):
            return outer
        covers = tuple(self.siblings.pictures[n] for n in over.tolist())
        return outer & (grid.alpha(covers, self.siblings.to_pixels) < 255)


Region: TypeAlias = Canvas | Within | Near | Beneath


def _dilated(cells: Cells, across: int, down: int) -> Cells:
    """True within this many cells of any that is."""
    for radius in (down, across):
        grown = cells.copy()
        for step in range(1, min(radius + 1, len(cells))):
            grown[step:] |= cells[:-step]
            grown[:-step] |= cells[step:]
        cells = grown.T
    return cells


def any_within(cells: Cells, boxes: NDArray[np.int64]) -> NDArray[np.bool_]:
    """For each of (n, 4) boxes of whole cells, whether any of them is true."""
    sums = np.pad(cells.cumsum(axis=0, dtype=np.int32).cumsum(axis=1), ((1, 0), (1, 0)))
    left, top, right, bottom = boxes.T
    inside: NDArray[np.int64] = (
        sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]
    )
    return inside > 0
