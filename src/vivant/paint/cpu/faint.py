"""Painting on a raster that keeps what rounding leaves over, so that faint paint builds up."""

from collections.abc import Callable, Iterable
from itertools import groupby
from typing import cast

import numpy as np
from numpy.typing import NDArray

from vivant.geometry.transform import IDENTITY
from vivant.paint.cpu.executor import Executor, is_path_crowd
from vivant.paint.cpu.target import RenderTarget
from vivant.paint.plan.boxes import PixelBox, size_of
from vivant.paint.plan.display_list import Draw, Item, batch_of
from vivant.paint.plan.faint import FaintLayer, split_faint
from vivant.paint.raster import Raster, blank
from vivant.picture.nodes import Crowd, Source

# Gives the raster's (h, w) residuals. It is called only once something is faint.
Residuals = Callable[[], NDArray[np.int64]]


def paint_with_residuals(
    executor: Executor, raster: Raster, items: list[Item], residuals: Residuals
) -> None:
    target = RenderTarget(raster)
    for (kind, scissor), alike in groupby(split_faint(items), _kind_of):
        if kind == "faint":
            for layer in alike:
                _paint_faint(executor, raster, cast(FaintLayer, layer), residuals)
        elif kind == "paths":
            from vivant.paint.kernels.crowds.from_draws import crowd_of

            if crowd := crowd_of(cast(Iterable[Draw], alike)):
                _paint_crowd(raster, Draw(crowd, IDENTITY, scissor), residuals)
        elif kind == "crowd":
            for draw in alike:
                _paint_crowd(raster, cast(Draw, draw), residuals)
        else:
            executor.paint(target, cast(list[Item], list(alike)))


def _kind_of(item: Item | FaintLayer) -> tuple[str | None, PixelBox]:
    if isinstance(item, FaintLayer):
        return "faint", item.box
    return ("crowd", (0, 0, 0, 0)) if isinstance(item[0], Crowd) else batch_of(item)


def _paint_crowd(raster: Raster, draw: Draw, residuals: Residuals) -> None:
    crowd, transform, scissor, _, mode, _ = draw
    assert isinstance(crowd, Crowd)
    if is_path_crowd(draw):
        from vivant.paint.kernels.crowds import fill_crowd

        fill_crowd(raster, crowd, transform, clip=scissor, adds=mode == "add", residuals=residuals)
    else:
        from vivant.paint.cpu.images import paint_sprite_crowd

        sources = cast(tuple[Source, ...], crowd.poses)
        paint_sprite_crowd(RenderTarget(raster), crowd, sources, transform, scissor, residuals)


def _paint_faint(
    executor: Executor, raster: Raster, layer: FaintLayer, residuals: Residuals
) -> None:
    from vivant.paint.kernels.shading.residuals import ADD, MIX, OVER, composite_faint

    item, box, alpha, mode = layer
    operator = {"normal": OVER, "add": ADD}.get(mode, MIX)
    beneath = raster[box[1] : box[3], box[0] : box[2]]
    pixels = beneath.copy() if operator == MIX else blank(size_of(box))
    executor.paint(RenderTarget(pixels), [item])
    composite_faint(raster, residuals(), pixels, box, alpha, operator)
