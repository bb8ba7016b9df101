"""Images and meshes, and the sources of their pixels."""

import os
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vivant import limits
from vivant.errors import VivantError
from vivant.geometry.arrays import PointLike, as_array, as_point, as_points, read_only
from vivant.geometry.box import Box
from vivant.picture.assets import Bitmap, FileName, ImageFile
from vivant.picture.media import media
from vivant.picture.nodes import Drawing, Image, Mesh, Node, Picture, Source, group

SourceLike: TypeAlias = (
    FileName | NDArray[np.uint8] | tuple[Picture, Sequence[float]] | Source | Image
)


def as_source(source: SourceLike) -> Source:
    """Pixels from a file, a uint8 array, or a picture and its box: `(picture, (width, height))`."""
    match source:
        case Bitmap() | ImageFile() | Drawing():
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
        "An image is a file name, a uint8 array or (picture, (width, height)), "
        f"not {type(source).__name__}."
    )


def _bitmap(pixels: NDArray[Any]) -> Bitmap:
    is_shaped = pixels.ndim == 2 or (pixels.ndim == 3 and pixels.shape[2] in (3, 4))
    if pixels.dtype != np.uint8 or not is_shaped or not pixels.size:
        raise VivantError(
            "An image array is uint8 with shape (height, width, 4), "
            f"not {pixels.dtype} with shape {pixels.shape}."
        )
    limits.IMAGE_PIXELS.check(pixels.shape[0] * pixels.shape[1])
    limits.IMAGE_SIDE.check(max(pixels.shape))
    if pixels.shape[2:] == (4,):
        return Bitmap(read_only(pixels.copy()))
    rgba = np.full((*pixels.shape[:2], 4), 255, dtype=np.uint8)
    rgba[..., :3] = np.atleast_3d(pixels)
    return Bitmap(read_only(rgba))


def image(
    source: SourceLike | Picture, at: PointLike = (0, 0), size: PointLike | None = None
) -> Image:
    """An image with its top left at `at`, at its own size or stretched to `size`.

    A file's name is relative to the scene's own file. A picture is rasterised once: give it as
    `(picture, (width, height))`, or alone with `size` as its box.
    """
    if isinstance(source, Node) and not isinstance(source, Image) and size is not None:
        source = source, as_point("size", size)
    pixels = as_source(source)  # type: ignore[arg-type]  # a picture with no box is refused there
    box = pixels.size if size is None else Box(*as_point("size", size))
    if min(box) < 0:
        raise VivantError("An image's `size` cannot be negative. Mirror it with .scale(-1, 1).")
    return Image(pixels, as_point("at", at), box)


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
