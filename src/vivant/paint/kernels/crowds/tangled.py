"""Members whose pose crosses itself too often to trace. Each is sampled on its own."""

from collections.abc import Iterator

import numpy as np

from vivant.geometry.path import Path
from vivant.geometry.transform import Transform
from vivant.paint.kernels.arrays import Bytes
from vivant.paint.kernels.crowds.layout import OUTLINE, Members
from vivant.paint.kernels.paths.layout import LEVELS
from vivant.paint.kernels.paths.outlines import Outlines
from vivant.paint.kernels.paths.scanlines import path_coverage
from vivant.paint.plan.boxes import PixelBox


def tangled_members(
    members: Members, count: int, outlines: Outlines
) -> Iterator[tuple[int, PixelBox, Bytes]]:
    """Each one's row, its box and its coverage of that box. `members` may be reused meanwhile."""
    numbers = members.words[:count, OUTLINE]
    rows = np.flatnonzero(outlines.is_tangled[numbers] & (members.boxes[2, :count] > 0))
    placed = numbers[rows] // LEVELS, members.matrices[rows, :6], members.boxes[:, rows].T
    paths: dict[int, Path] = {}
    for row, pose, matrix, box in zip(*(each.tolist() for each in (rows, *placed)), strict=True):
        if pose not in paths:
            paths[pose] = outlines.normalized(pose)
        yield row, tuple(box), path_coverage(paths[pose], Transform(*matrix), tuple(box))
