"""A layer's pixels as a picture."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import PurePath

import numpy as np
from numpy.typing import NDArray

from vivant.geometry.arrays import read_only
from vivant.geometry.box import Box
from vivant.geometry.path import Path
from vivant.picture.artwork import NOTHING, Artwork, Part
from vivant.picture.assets import Bitmap, File
from vivant.picture.nodes import Group, Image, Picture

_MOST_FILES = 32


def keeping_latest(read: Callable[[File], Artwork]) -> Callable[[File], Artwork]:
    """A cache that lets go of a file's pixels once it has been saved again."""

    @lru_cache(maxsize=_MOST_FILES)
    def slot(_: PurePath) -> dict[File, Artwork]:
        return {}

    def kept(file: File) -> Artwork:
        versions = slot(file.path)
        if (artwork := versions.get(file)) is None:
            versions.clear()
            artwork = versions[file] = read(file)
        return artwork

    return kept


def trimmed(pixels: NDArray[np.uint8], left: float, top: float) -> Picture:
    """Without its clear margins, so that its bounds are those of its paint.

    Editors keep the colours of erased and masked pixels. They go, lest a page publish them.
    """
    is_inked = pixels[..., 3] > 0
    rows, columns = (np.flatnonzero(is_inked.any(axis=axis)).tolist() for axis in (1, 0))
    if not rows:
        return NOTHING
    box = slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)
    source = Bitmap(read_only(np.ascontiguousarray(pixels[box] * is_inked[box][..., None])))
    return Image(source, (float(left + columns[0]), float(top + rows[0])), source.size)


def on_canvas(part: Part, size: Box) -> Part:
    """Its layers blend with each other only, and end at the canvas's edges."""
    picture = part.picture
    if picture is NOTHING:
        return part
    return Part(Group((picture,)).isolate().clip(Path.rect(0, 0, *size)), part.outlines)
