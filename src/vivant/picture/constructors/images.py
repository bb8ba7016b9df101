"""Images and meshes, and the sources of their pixels."""

import math
import os
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vivant import limits
from vivant.errors import VivantError
from vivant.geometry.arrays import PointLike, as_array, as_point, as_points, read_only
from vivant.geometry.box import Box
from vivant.picture.assets import Bitmap, FileName, ImageFile, SvgImage
from vivant.picture.media import media
from vivant.picture.nodes import Drawing, Image, Mesh, Node, Picture, Source, group

SourceLike: TypeAlias = (
    FileName
    | NDArray[np.uint8]
    | NDArray[np.floating]
    | NDArray[np.bool_]
    | tuple[Picture, Sequence[float]]
    | Source
    | Image
)
# Past this, floats were surely meant as levels out of 255.
_MOST_OVERSHOOT = 2.0


def as_source(source: SourceLike) -> Source:
    """Pixels from a file, an array, or a picture and its box: `(picture, (width, height))`."""
    match source:
        case Bitmap() | ImageFile() | SvgImage() | Drawing():
            return source
        case Image():
            return source.source
        case str() | os.PathLike():
            return media().image(media().find(source, "image"))
        case np.ndarray():
            return _bitmap(source)
        case (Node() as picture, size):
            box = Box(*as_point("box", size))
            if min(box) <= 0:
                raise VivantError(f"A picture's box must be above 0 each way, not {tuple(box)}.")
            return Drawing(group(picture), box)
    raise VivantError(
        "An image is a file name, an array or (picture, (width, height)), "
        f"not {type(source).__name__}."
    )


def _bitmap(pixels: NDArray[Any]) -> Bitmap:
    is_shaped = pixels.ndim == 2 or (pixels.ndim == 3 and pixels.shape[2] in (3, 4))
    if not (is_shaped and pixels.size and (pixels.dtype == np.uint8 or pixels.dtype.kind in "fb")):
        raise VivantError(
            "An image array is uint8, or floats in 0..1, with shape (height, width, 4), "
            f"not {pixels.dtype} with shape {pixels.shape}."
        )
    limits.IMAGE_PIXELS.check(pixels.shape[0] * pixels.shape[1])
    if pixels.dtype != np.uint8:
        pixels = _as_levels(pixels)
    limits.IMAGE_SIDE.check(max(pixels.shape))
    if pixels.shape[2:] == (4,):
        return Bitmap(read_only(pixels.copy()))
    rgba = np.full((*pixels.shape[:2], 4), 255, dtype=np.uint8)
    rgba[..., :3] = np.atleast_3d(pixels)
    return Bitmap(read_only(rgba))


def _as_levels(shares: NDArray[Any]) -> NDArray[np.uint8]:
    """Values a little outside 0..1, as sums and noise give, are clamped."""
    highest = float(shares.max())
    if math.isnan(highest):
        raise VivantError("An image array holds NaN.")
    if highest > _MOST_OVERSHOOT:
        raise VivantError(f"An image of floats is in 0..1, not up to {highest:g}. Divide by 255?")
    return np.asarray(np.clip(shares, 0.0, 1.0).astype(np.float32) * 255 + 0.5, dtype=np.uint8)


def image(
    source: SourceLike | Picture,
    at: PointLike = (0, 0),
    size: PointLike | None = None,
    *,
    smooth: bool = True,
) -> Image:
    """An image with its top left at `at`, at its own size or stretched to `size`.

    A file's name is relative to the scene's own file. A picture is rasterised once: give it as
    `(picture, (width, height))`, or alone with `size` as its box. With `smooth=False`, enlarged
    pixels are squares.
    """
    if size is not None and isinstance(source, Node) and not isinstance(source, Image):
        source = source, as_point("size", size)
    pixels = as_source(source)  # type: ignore[arg-type]  # a picture with no box is refused there
    box = pixels.size if size is None else tuple.__new__(Box, as_point("size", size))
    if box[0] < 0 or box[1] < 0:
        raise VivantError("An image's `size` cannot be negative. Mirror it with .scale(-1, 1).")
    return Image(pixels, as_point("at", at), box, bool(smooth))


def mesh(
    source: SourceLike,
    vertices: ArrayLike,
    uv: ArrayLike,
    triangles: ArrayLike,
    *,
    repeat: bool = False,
) -> Mesh:
    """An image stretched over triangles.

    `vertices` and `uv` are (n, 2), with uv from (0, 0) at the image's top left to (1, 1).
    `triangles` is (m, 3) indices. With `repeat`, u wraps round.
    """
    xy, texture = as_points("vertices", vertices), as_points("uv", uv)
    corners = as_array("triangles", triangles, np.int32)
    limits.PATH_POINTS.check(max(len(xy), len(np.atleast_1d(corners))))
    if texture.shape != xy.shape:
        raise VivantError(f"`uv` must have shape {xy.shape}, not {texture.shape}.")
    if corners.ndim != 2 or corners.shape[1] != 3:
        raise VivantError(f"`triangles` must have shape (m, 3), not {corners.shape}.")
    if corners.size and not 0 <= corners.min() <= corners.max() < len(xy):
        raise VivantError(f"`triangles` must hold indices from 0 to {len(xy) - 1}.")
    return Mesh(as_source(source), xy, texture, corners, repeat)
