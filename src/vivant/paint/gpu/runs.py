"""Long runs of paths, letters or small images as crowds, which take one draw each."""

import math
from collections.abc import Iterable, Iterator
from itertools import groupby

import numpy as np

from vivant.geometry.arrays import read_only
from vivant.geometry.transform import IDENTITY
from vivant.paint.cpu.marks import Mark, Run
from vivant.paint.cpu.runs import crowd_of
from vivant.paint.raster import Window
from vivant.picture.nodes import Crowd, Image, Source


def as_crowds(marks: Iterable[Mark]) -> Iterator[Mark]:
    for (run, window), alike in groupby(marks, _run_of):
        listed = list(alike)
        if run is None:
            yield from listed
        elif crowd := crowd_of(listed) if run == "paths" else _sprites_of(listed):
            yield Mark(crowd, IDENTITY, window)


def _run_of(mark: Mark) -> tuple[Run, Window]:
    a, b, c, d, _, _ = mark.transform
    is_sheared = abs(a * c + b * d) > 1e-9 * abs(a * d - b * c)
    return None if mark.run == "sprites" and is_sheared else mark.run, mark.window


def _sprites_of(marks: Iterable[Mark]) -> Crowd:
    poses: dict[Source, int] = {}
    rows = []
    for mark in marks:
        image, (a, b, c, d, e, f) = mark.node, mark.transform
        assert isinstance(image, Image)
        (width, height), own = image.size, image.source.size
        x, y = image.at[0] + width / 2, image.at[1] + height / 2
        across = math.hypot(a, b) * width / own.width
        down = math.copysign(math.hypot(c, d), a * d - b * c) * height / own.height
        place = a * x + c * y + e, b * x + d * y + f, math.atan2(b, a), across, down
        rows.append((*place, poses.setdefault(image.source, len(poses)), 1, 1, 1, mark.alpha))
    table = np.array(rows, dtype=np.float64)
    with np.errstate(over="ignore"):
        return Crowd(
            poses=tuple(poses),
            at=read_only(table[:, 0:2].copy()),
            angle=read_only(table[:, 2].copy()),
            scale_by=read_only(table[:, 3:5].astype(np.float32)),
            pose=read_only(table[:, 5].astype(np.int32)),
            color=read_only(table[:, 6:10].astype(np.float32)),
        )
