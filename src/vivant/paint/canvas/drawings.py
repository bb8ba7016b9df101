"""How many pixels a browser paints a drawing with, where that serves as an image.

It is the next power of two above the scale that it shows at, as in `paint/sources.py`. Any other
source has its own pixels, and gets (0, 0).
"""

import math

import numpy as np

from vivant.geometry.path import Path
from vivant.geometry.transform import Transform
from vivant.picture.assets import SvgImage
from vivant.picture.nodes import Crowd, Drawing, Image, Mesh, Source

_OWN = 0, 0
# Phones refuse canvases and textures that are longer.
LONGEST_SIDE = 4096
_SMALLEST_SCALE = 2.0**-20
# A scale such as 2.0000001 comes from rounding, and does not need the next size up.
_SLACK = 1e-3
# A mesh is measured at this many triangles. The painter averages the pixels down for smaller ones.
_PROBES = 8
# A triangle with less of the texture has only rounding for an area.
_LEAST_AREA = 1e-12


def size_at_scale(source: Source | Path, scale: float) -> tuple[int, int]:
    return _size(source, scale, scale) if isinstance(source, (Drawing, SvgImage)) else _OWN


def size_for_image(image: Image, transform: Transform) -> tuple[int, int]:
    source = image.source
    if not isinstance(source, (Drawing, SvgImage)):
        return _OWN
    across = math.hypot(transform.a, transform.b) * image.size.width / source.size.width
    down = math.hypot(transform.c, transform.d) * image.size.height / source.size.height
    if not image.smooth:
        across, down = min(across, 1.0), min(down, 1.0)
    return _size(source, across, down)


def sizes_for_crowd(crowd: Crowd, transform: Transform) -> list[tuple[int, int]]:
    """For each pose, as its largest member needs."""
    if not any(isinstance(pose, (Drawing, SvgImage)) for pose in crowd.poses):
        return [_OWN] * len(crowd.poses)
    scale = transform.stretch * float(np.abs(crowd.scale_by).max(initial=0))
    return [size_at_scale(pose, scale) for pose in crowd.poses]


def size_for_mesh(mesh: Mesh, transform: Transform) -> tuple[int, int]:
    source = mesh.source
    if not isinstance(source, (Drawing, SvgImage)):
        return _OWN
    probed = mesh.triangles[:: 1 + len(mesh.triangles) // _PROBES]
    widths, heights = [0.0], [0.0]
    for corners, uv in zip(mesh.vertices[probed].tolist(), mesh.uv[probed].tolist(), strict=True):
        (x1, y1, x2, y2), (u1, v1, u2, v2) = _sides(corners), _sides(uv)
        if (area := abs(u1 * v2 - u2 * v1)) > _LEAST_AREA:
            widths.append(math.hypot(x1 * v2 - x2 * v1, y1 * v2 - y2 * v1) / area)
            heights.append(math.hypot(x2 * u1 - x1 * u2, y2 * u1 - y1 * u2) / area)
    # One stretched triangle is not worth a drawing many times as large.
    nth, zoom = -2 if len(widths) > 3 else -1, transform.stretch
    across, down = zoom * sorted(widths)[nth], zoom * sorted(heights)[nth]
    return _size(source, across / source.size.width, down / source.size.height)


def _sides(corners: list[list[float]]) -> tuple[float, float, float, float]:
    (x0, y0), (x1, y1), (x2, y2) = corners
    return x1 - x0, y1 - y0, x2 - x0, y2 - y0


def _size(drawing: Drawing | SvgImage, across: float, down: float) -> tuple[int, int]:
    return _pixels(drawing.size.width, across), _pixels(drawing.size.height, down)


def _pixels(units: float, scale: float) -> int:
    scale = min(1 / _SMALLEST_SCALE, max(_SMALLEST_SCALE, scale))
    pixels = units * 2.0 ** math.ceil(math.log2(scale) - _SLACK)
    return max(1, math.ceil(min(pixels, LONGEST_SIDE)))
