"""Images, sprites and meshes, set up for the texture kernel."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from vivant.geometry.transform import Transform
from vivant.paint.raster import Raster, Window, area_of, touched
from vivant.paint.reach import mapped, reach
from vivant.paint.shading import rgba
from vivant.paint.shading.composite import composite
from vivant.paint.shading.textured import measure_mesh, paint_mesh, paint_sprites
from vivant.paint.sources import pixels_for
from vivant.picture.nodes import Crowd, Image, Mesh, Source

_UNIT_SQUARE = 0.0, 0.0, 1.0, 1.0
# Sampling a pixel costs about as much as compositing this many.
_SAMPLE_COST = 4
# An image whose far side is less than this many pixels from its natural place is only slid.
_UNSTRETCHED = 1e-3
# A sprite's size is rounded up to half octaves, this many each way from its own.
_STEPS = 40


def paint_image(
    target: Raster, image: Image, transform: Transform, window: Window, alpha: float
) -> None:
    (x, y), (width, height) = image.at, image.size
    frame = transform @ Transform(width, 0.0, 0.0, height, x, y)
    box = touched(window, mapped(_UNIT_SQUARE, frame))
    if area_of(box):
        shown = math.hypot(frame.a, frame.b), math.hypot(frame.c, frame.d)
        paint_pixels(target, pixels_for(image.source, *shown), frame, box, alpha)


def paint_pixels(
    target: Raster, pixels: Raster, frame: Transform, box: Window, alpha: float = 1.0
) -> None:
    """`frame` takes the unit square to where the pixels go. `box` lies within the target."""
    if math.dist(frame[:4], (pixels.shape[1], 0, 0, pixels.shape[0])) < _UNSTRETCHED:
        composite(target, pixels, (frame.e, frame.f), box, alpha)
        return
    texels = _two_or_more(pixels)
    sprite = np.array([(*frame, 1, 1, 1, alpha, 0, *texels.shape[1::-1])], dtype=np.float64)
    sheets = rgba.words(target), rgba.fixed(texels)
    rgba.share_out(paint_sprites, _SAMPLE_COST * area_of(box), *sheets, sprite, box)


def paint_sprite_crowd(
    target: Raster, crowd: Crowd, sources: Sequence[Source], transform: Transform, window: Window
) -> None:
    if not len(crowd.at):
        return
    sprites = np.empty((13, len(crowd.at)))
    sizes = np.array([source.size for source in sources], dtype=np.float64)[crowd.pose].T
    with np.errstate(all="ignore"):
        cos, sin = np.cos(crowd.angle), np.sin(crowd.angle)
        across, down = sizes * crowd.scale_by.T
        linear = transform._replace(e=0.0, f=0.0)
        sprites[0:2] = linear.apply(np.stack([cos, sin], axis=1)).T * across
        sprites[2:4] = linear.apply(np.stack([-sin, cos], axis=1)).T * down
        sprites[4:6] = transform.apply(crowd.at).T - (sprites[0:2] + sprites[2:4]) / 2
        shown = np.sqrt(sprites[0:4:2] ** 2 + sprites[1:4:2] ** 2)
        steps = np.nan_to_num(np.ceil(2 * np.log2(shown / sizes) - 1e-4)).clip(-_STEPS, _STEPS)
        cost = _SAMPLE_COST * np.fmin((shown + rgba.RUN).prod(axis=0), area_of(window)).sum()
    sprites[6:10] = crowd.color.T
    texels, sprites[10:13] = _atlas(sources, crowd.pose, steps.astype(np.intp))
    sheets = rgba.words(target), rgba.fixed(texels)
    rgba.share_out(paint_sprites, cost, *sheets, np.ascontiguousarray(sprites.T), window)


def _atlas(
    sources: Sequence[Source], pose: NDArray[np.int32], steps: NDArray[np.intp]
) -> tuple[Raster, NDArray[np.intp]]:
    """All the textures that sprites need, end to end, and each sprite's start, width and height."""
    grid = len(sources), 2 * _STEPS + 1, 2 * _STEPS + 1
    kinds, which = np.unique(
        np.ravel_multi_index((pose, *(steps + _STEPS)), grid), return_inverse=True
    )
    starts: dict[int, tuple[int, int, int]] = {}
    textures, table, used = [], [], 0
    for index, *step in zip(*np.unravel_index(kinds, grid), strict=True):
        shown = sources[index].size * 2 ** ((np.array(step) - _STEPS) / 2)
        pixels = pixels_for(sources[index], *shown.tolist())
        if id(pixels) not in starts:
            texels = _two_or_more(pixels)
            textures.append((pixels, texels.reshape(1, -1, 4)))
            starts[id(pixels)] = used, texels.shape[1], texels.shape[0]
            used += texels.size // 4
        table.append(starts[id(pixels)])
    rows = [row for _, row in textures]
    return rows[0] if len(rows) == 1 else np.concatenate(rows, axis=1), np.array(table)[which].T


def paint_textured_mesh(target: Raster, mesh: Mesh, transform: Transform, window: Window) -> None:
    box = touched(window, reach(mesh, transform))
    if not area_of(box) or not len(mesh.triangles):
        return
    with np.errstate(all="ignore"):
        geometry = transform.apply(mesh.vertices), mesh.uv, mesh.triangles
    texels = _two_or_more(pixels_for(mesh.source, *measure_mesh(*geometry)))
    if mesh.repeat:
        texels = np.concatenate([texels, texels[:, :1]], axis=1)
    sheets = rgba.words(target), rgba.fixed(texels)
    rgba.share_out(paint_mesh, area_of(box), *sheets, *geometry, bool(mesh.repeat), box)


def _two_or_more(pixels: Raster) -> Raster:
    """Bilinear sampling reads two texels each way."""
    for axis in (0, 1):
        if pixels.shape[axis] == 1:
            pixels = pixels.repeat(2, axis)
    return pixels
