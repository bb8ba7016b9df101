"""Long runs of paths, letters or small images as crowds, which take one draw each."""

import math
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import cast

import numpy as np

from vivant.geometry.arrays import read_only
from vivant.geometry.transform import IDENTITY
from vivant.paint.kernels.crowds.from_draws import crowd_of
from vivant.paint.plan.boxes import PixelBox
from vivant.paint.plan.display_list import BatchKind, Draw, Item, batch_of
from vivant.picture.nodes import Crowd, Image, Source


def as_crowds(items: Iterable[Item]) -> Iterator[Item]:
    for (kind, scissor), alike in groupby(items, _batch_of):
        if kind is None:
            yield from alike
            continue
        draws = cast(list[Draw], list(alike))
        if crowd := crowd_of(draws) if kind == "paths" else _sprites_of(draws):
            yield Draw(crowd, IDENTITY, scissor)


def _batch_of(item: Item) -> tuple[BatchKind, PixelBox]:
    """A member of a crowd cannot be sheared."""
    (kind, scissor), (a, b, c, d, _, _) = batch_of(item), item.transform
    is_sheared = abs(a * c + b * d) > 1e-9 * abs(a * d - b * c)
    return None if kind == "sprites" and is_sheared else kind, scissor


def _sprites_of(draws: Iterable[Draw]) -> Crowd:
    poses: dict[Source, int] = {}
    rows = []
    for draw in draws:
        image, (a, b, c, d, e, f) = draw.node, draw.transform
        assert isinstance(image, Image)
        (width, height), own = image.size, image.source.size
        x, y = image.at[0] + width / 2, image.at[1] + height / 2
        across = math.hypot(a, b) * width / own.width
        down = math.copysign(math.hypot(c, d), a * d - b * c) * height / own.height
        place = a * x + c * y + e, b * x + d * y + f, math.atan2(b, a), across, down
        rows.append((*place, poses.setdefault(image.source, len(poses)), 1, 1, 1, draw.alpha))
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
