"""Crowds: one instanced draw for each batch of members, which the GPU blends in order."""

import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import Any, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from vivant.geometry.path import Path
from vivant.paint.gpu import members
from vivant.paint.gpu.atlas import atlas_of
from vivant.paint.gpu.device import Device
from vivant.paint.gpu.images import composite, frame_of, paint_by_fallback
from vivant.paint.gpu.library import moderngl
from vivant.paint.gpu.members import Sizing
from vivant.paint.gpu.strips import cut_into_strips
from vivant.paint.gpu.targets import RenderTarget
from vivant.paint.kernels.arrays import Doubles
from vivant.paint.kernels.paths.layout import LEVELS
from vivant.paint.kernels.paths.outlines import Outlines, borrow_outlines
from vivant.paint.plan.display_list import Draw
from vivant.paint.plan.faint import FAINT
from vivant.paint.raster import opacity_of
from vivant.paint.sources import pixels_for
from vivant.picture.nodes import Crowd, Source

# For the variants that a batch shows, its shader's own uniforms, and the least `opacity` of its
# sprites. None if the GPU cannot paint them.
_Uniforms: TypeAlias = Callable[[NDArray[np.intp]], dict[str, Any] | None]

# The GPU paints one batch while the CPU packs the next, and memory stays at 4 MB.
BATCH = 1 << 17
# A sprite's size is rounded up to half octaves, this many each way from its own.
_STEPS = 24
# A scale such as 1.0000001 comes from rounding, and does not need the next size up.
_SLACK = 1 - 1e-4
# So few coats cannot lose 3 levels between them.
_FEW_MEMBERS = 6
_FLOATS = ((4, "f4"),)


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.rows = np.empty((BATCH, members.WORDS), dtype=np.float32)


_per_thread = _PerThread()


def paint_crowd(device: Device, target: RenderTarget, crowd: Crowd, draw: Draw) -> None:
    if sources := [pose for pose in crowd.poses if not isinstance(pose, Path)]:
        halves = np.array([source.size for source in sources], dtype=np.float64) / 2
        size_factors = np.full(len(sources), 2 ** (_STEPS / 2) * _SLACK)
        sizing = Sizing(np.hypot(*halves.T), 2 * halves, size_factors, 2 * _STEPS + 1, 1)
        uniforms_for = partial(_sprites, device, sources, halves)
        _paint(device, target, draw, "sprites", sizing, uniforms_for)
        return
    with borrow_outlines(crowd) as outlines:
        frames = outlines.frames
        radii = np.hypot(*(abs(frames[:, :2]) + frames[:, 2:4]).T)
        spans = 2 * frames[:, 2:4]
        if crowd.stroke:
            spans[:, 1] = crowd.stroke.width
        sizing = Sizing(radii, spans, frames[:, 4].copy(), LEVELS, 2)
        _paint(device, target, draw, "paths", sizing, partial(_paths, device, outlines))


def _paint(
    device: Device,
    target: RenderTarget,
    draw: Draw,
    shader: str,
    sizing: Sizing,
    uniforms_for: _Uniforms,
) -> None:
    """From the first faint batch on, members go on a layer of floats, which is rounded once."""
    crowd, transform, scissor = cast(Crowd, draw.node), draw.transform, draw.scissor
    linear = tuple(part / transform.stretch for part in transform[:4])
    keeps = moderngl.ONE if draw.mode == "add" else moderngl.ONE_MINUS_SRC_ALPHA
    onto = target
    with ExitStack() as stack:
        for first in range(0, len(crowd.at), BATCH):
            batch = range(first, min(first + BATCH, len(crowd.at)))
            rows = _per_thread.rows[: len(batch)]
            used, faintest = members.pack(crowd, batch, transform, scissor, sizing, rows)
            if used is not None and not len(used):
                continue
            uniforms = None if used is None else uniforms_for(used)
            if uniforms is None:
                paint_by_fallback(device, onto, draw._replace(node=_part(crowd, batch)))
                continue
            is_faint = faintest * uniforms.pop("opacity", 1.0) < FAINT or draw.mode == "add"
            if is_faint and onto is target and len(crowd.at) > _FEW_MEMBERS:
                onto = stack.enter_context(device.targets.borrow(target.size, _FLOATS))
            device.set_instances(rows)
            uniforms |= {"linear": linear, "variants_each": sizing.variants}
            where = onto.framebuffer, scissor
            device.draw(
                shader, *where, layout=members.LAYOUT, count=len(batch), keeps=keeps, **uniforms
            )
        if onto is not target:
            composite(device, target, onto, frame_of(target.size), scissor, mode=draw.mode)


def _paths(device: Device, outlines: Outlines, used: NDArray[np.intp]) -> dict[str, Any] | None:
    if (outlines.slots[used, 0] < 0).any():
        outlines.make(used.astype(np.int32))
    if outlines.is_tangled[used].any():
        return None

    def upload() -> tuple[dict[str, Any], int]:
        tables = cut_into_strips(outlines)._asdict()
        tables["frames"] = outlines.frames[:, :4].astype(np.float32)
        weight = outlines.size_in_bytes + sum(table.nbytes for table in tables.values())
        return {name: device.table(table) for name, table in tables.items()}, weight

    return dict(device.keep((outlines, np.count_nonzero(outlines.slots[:, 0] >= 0)), upload))


def _sprites(
    device: Device, sources: Sequence[Source], halves: Doubles, used: NDArray[np.intp]
) -> dict[str, Any] | None:
    poses, steps = np.divmod(used, 2 * _STEPS + 1)
    shown = 2 * halves[poses] * 2 ** ((steps[:, None] - _STEPS) / 2)
    sprites = [pixels_for(sources[n], *size) for n, size in zip(poses, shown.tolist(), strict=True)]
    atlas = atlas_of(device, sprites)
    if atlas is None:
        return None
    boxes = np.zeros((used[-1] + 1, 4), dtype=np.float32)
    boxes[used] = [atlas.boxes[id(pixels)] for pixels in sprites]
    frames = np.hstack([np.zeros_like(halves), halves]).astype(np.float32)
    tables = {"boxes": device.table(boxes), "frames": device.table(frames)}
    return {"atlas": atlas.texture, "opacity": min(map(opacity_of, sprites)), **tables}


def _part(crowd: Crowd, batch: range) -> Crowd:
    columns = "at", "angle", "scale_by", "pose", "color"
    parts = {name: getattr(crowd, name)[batch.start : batch.stop] for name in columns}
    return replace(crowd, keys=None, **parts)
