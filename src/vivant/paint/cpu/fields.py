"""Fields, set up for their kernels."""

import ctypes
import math

import numpy as np

from vivant.geometry.arrays import read_only
from vivant.geometry.transform import Transform
from vivant.paint.cpu.target import RenderTarget
from vivant.paint.kernels.fields.emitter import TILE_COLUMNS, TILE_ROWS, kernel_for
from vivant.paint.kernels.fields.operations import Arguments
from vivant.paint.kernels.fields.vectors import LANES
from vivant.paint.kernels.threads import run_together
from vivant.paint.plan.boxes import area_of, overlap, size_of
from vivant.paint.raster import BAYER, Raster, blank, box_of
from vivant.picture.fields.program import Placement
from vivant.picture.nodes import Field

# For each of a box's sixteen places in the pattern, four rows of a strip.
_DITHERS = read_only(
    np.array(
        [
            [np.tile(np.roll(BAYER, (-top, -left), (0, 1)), LANES // 4) for left in range(4)]
            for top in range(4)
        ],
        dtype=np.float32,
    )
)
# Its multiples spread evenly over 0..1.
_GOLDEN = (math.sqrt(5) - 1) / 2
_CLEAR = read_only(blank((2, 2)))
# Pixels times steps that take as long as it does to wake a thread.
_WORTH_SHARING = 1 << 21
# Steps for each pixel that even the shortest program takes.
_LEAST_STEPS = 16


def paint_field(
    onto: RenderTarget,
    field: Field,
    placement: Placement,
    under: Raster | None,
    alpha: float,
    step: int,
) -> None:
    """Kept paint would build a still dither up into stripes, so it jumps with each `step`."""
    box, to_units, edges, _, to_under = placement
    target, beneath = onto.with_backdrop(box)
    beneath = target if beneath is None else beneath
    if overlap(box, box_of(target)) != box or not target.flags.carray:
        raise ValueError(f"The box {box} must lie within a writable, contiguous raster.")
    under = _CLEAR if under is None else np.ascontiguousarray(under)
    if min(under.shape[:2]) < 2:
        under = np.pad(under, ((0, 1), (0, 1), (0, 0)))
    (left, top, _, _), (width, height) = box, size_of(box)
    a, b, c, d, _, _ = to_units
    corner = (top % 4 * 4 + left % 4 + int(step * _GOLDEN % 1 * 16)) % 16
    arguments = Arguments(
        target[top:, left:].ctypes.data,
        beneath[top:, left:].ctypes.data,
        under.ctypes.data,
        field.inputs,
        _DITHERS[divmod(corner, 4)].ctypes.data,
        field.arrays,
        tuple(len(each) // 4 - 1 for each in field.arrays),
        (target.shape[1], target.shape[1] * (len(beneath) > 1)),
        (width, height),
        under.shape[1::-1],
        tuple(to_units @ Transform.move(left + 0.5, top + 0.5)),
        tuple(Transform.move(-0.5, -0.5) @ to_under),
        edges,
        (1 / math.hypot(a, c), 1 / math.hypot(b, d)),
        alpha,
    )
    kernel = kernel_for(field.program, b == c == 0)
    tiles = -(-width // TILE_COLUMNS) * -(-height // TILE_ROWS)
    work = area_of(box) * (len(field.program.steps) + _LEAST_STEPS)
    run_together(
        lambda: kernel(ctypes.addressof(arguments)), min(tiles, 1 + work // _WORTH_SHARING)
    )
