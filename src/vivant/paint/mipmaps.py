"""Which copy of its image each triangle of a mesh samples."""

import math

import numpy as np

from vivant.geometry.arrays import Point
from vivant.paint.kernels.arrays import Doubles, Ints
from vivant.paint.kernels.jit import kernel, stage
from vivant.paint.kernels.shading.meshes import frame_of
from vivant.paint.kernels.shading.sampling import SMALLEST_AREA
from vivant.paint.raster import Raster
from vivant.paint.sources import pixels_for
from vivant.picture.nodes import Mesh

# A copy serves the triangles that show it at between these scales.
_LEAST_SCALE, _MOST_SCALE = 2 / 3, 2.0
# Octaves each way from the median triangle, which bounds the number of copies.
_MOST_OCTAVES = 8
_SIZES = 2 * _MOST_OCTAVES + 1


def mipmaps_for(mesh: Mesh, corners: Doubles) -> tuple[list[Raster], Ints]:
    """The copies, and each triangle's index among them. `corners` are the vertices in pixels."""
    shown, which = np.empty((2, len(mesh.triangles))), np.zeros(len(mesh.triangles), np.int32)
    mean, is_even, seen = _measure(corners, mesh.uv, mesh.triangles, shown)
    if is_even:
        return [pixels_for(mesh.source, *mean)], which
    width, height = np.sort(shown)[:, seen // 2].tolist()
    octaves = np.empty((_SIZES * _SIZES, 2), np.int32)
    count = _choose(shown, mean, (width, height), np.zeros(len(octaves), np.int32), octaves, which)
    sizes = [(width * 2.0**x, height * 2.0**y) for x, y in octaves[:count].tolist()]
    return [pixels_for(mesh.source, *size) for size in sizes], which


@kernel
def _measure(
    corners: Doubles, uv: Doubles, triangles: Ints, shown: Doubles
) -> tuple[Point, bool, int]:
    """Fill `shown` with how many pixels wide and high each triangle shows the whole texture.

    It is NaN for one that shows no area. Give the mean, whether a copy of that size serves all,
    and how many show any area.
    """
    total = across = down = 0.0
    seen = 0
    for n in range(len(triangles)):
        a, b, c, d, _, _ = frame_of(corners, triangles, n)
        p, q, r, s, _, _ = frame_of(uv, triangles, n)
        area = abs(p * s - q * r)
        shown[0, n] = shown[1, n] = math.nan
        if area > 0 and SMALLEST_AREA < abs(a * d - b * c) < math.inf:
            wide = math.hypot(a * s - c * q, b * s - d * q)
            high = math.hypot(c * p - a * r, d * p - b * r)
            shown[0, n], shown[1, n] = wide / area, high / area
            total, across, down, seen = total + area, across + wide, down + high, seen + 1
    mean = (across / total, down / total) if total > 0 else (math.inf, math.inf)
    is_even = True
    for axis in range(2):
        for n in range(len(triangles)):
            scale = shown[axis, n] / mean[axis]
            is_even &= not (scale < _LEAST_SCALE or scale > _MOST_SCALE)
    return mean, is_even, seen


@kernel
def _choose(
    shown: Doubles, mean: Point, median: Point, numbers: Ints, octaves: Ints, which: Ints
) -> int:
    """Fill `which`, and for each copy its `octaves` from the median. Give the number of copies.

    `numbers` starts as zeros, and counts from 1 the copy that has each pair of octaves.
    """
    count = 0
    for n in range(len(which)):
        x, y = _octaves(shown[0, n], mean[0], median[0]), _octaves(shown[1, n], mean[1], median[1])
        pair = (x + _MOST_OCTAVES) * _SIZES + y + _MOST_OCTAVES
        if not numbers[pair]:
            octaves[count, 0], octaves[count, 1] = x, y
            numbers[pair] = count = count + 1
        which[n] = numbers[pair] - 1
    return count


@stage
def _octaves(shown: float, mean: float, median: float) -> int:
    # A few stretched triangles are not worth a drawing many times as large.
    scale = (_MOST_SCALE * mean if shown > _MOST_SCALE * mean else shown) / median
    steps = math.log2(scale / _LEAST_SCALE if scale < 1 else scale)
    return 0 if math.isnan(steps) else math.floor(min(max(steps, -_MOST_OCTAVES), _MOST_OCTAVES))
