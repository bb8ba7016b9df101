"""The pixels of any image source, at the size that they are needed."""

import math
from threading import Lock

import numpy as np
from cachetools import LRUCache

from vivant.geometry.arrays import read_only
from vivant.geometry.transform import Transform
from vivant.paint.raster import Raster, premultiply
from vivant.paint.weights import weight_of
from vivant.picture.assets import ImageFile
from vivant.picture.files import decode
from vivant.picture.nodes import Drawing, Group, Source
from vivant.scene.stage import Size

# Room for a 50-megapixel photo beside its smaller copies.
MOST_BYTES = 256 * 2**20
# Past this a drawing is enlarged like any image, so that zooming in needs no more memory.
_LONGEST_DRAWING = 4096
_SMALLEST_SCALE = 2.0**-20
# A scale such as 2.0000001 comes from rounding, and does not need the next size up.
_SLACK = 1e-3

_kept: LRUCache[tuple[Source, Size], tuple[Raster, int]] = LRUCache(MOST_BYTES, lambda it: it[1])
_lock = Lock()


def pixels_of(source: Source, scale: float = 1.0) -> Raster:
    """A source's premultiplied pixels, read-only. The same arguments give the same pixels.

    An image has its own pixels. A drawing gets at least `scale` of them for each of its units.
    """
    return _at_size(source, _full_size(source, scale, scale))


def pixels_for(source: Source, width: float, height: float) -> Raster:
    """The pixels to sample bilinearly for a source that is shown this many pixels large.

    Along an axis that shrinks much, they are averaged beforehand, in steps of half an octave.
    """
    full = _full_size(source, width / source.size.width, height / source.size.height)
    if isinstance(source, Drawing):
        return _at_size(source, full)
    return _at_size(source, (_shrunk(full[0], width), _shrunk(full[1], height)))


def _full_size(source: Source, across: float, down: float) -> Size:
    if not isinstance(source, Drawing):
        return round(source.size.width), round(source.size.height)
    return _drawn(source.size.width, across), _drawn(source.size.height, down)


def _drawn(units: float, scale: float) -> int:
    scale = min(max(scale, _SMALLEST_SCALE), 1 / _SMALLEST_SCALE)
    pixels = units * 2.0 ** math.ceil(math.log2(scale) - _SLACK)
    return max(1, math.ceil(min(pixels, _LONGEST_DRAWING)))


def _shrunk(own: int, shown: float) -> int:
    steps = math.floor(2 * math.log2(own / min(max(shown, 1), own)) + _SLACK)
    return max(1, round(own / 2 ** (steps / 2)))


def _at_size(source: Source, size: Size) -> Raster:
    with _lock:
        found = _kept.get((source, size))
    if found is not None:
        return found[0]
    pixels = read_only(_make(source, size))
    weight = pixels.nbytes + weight_of(source)
    if weight <= MOST_BYTES:
        with _lock:
            _kept[source, size] = pixels, weight
    return pixels


def _make(source: Source, size: Size) -> Raster:
    if isinstance(source, Drawing):
        from vivant.paint.cpu import CpuPainter

        fit = Transform.scale(size[0] / source.size.width, size[1] / source.size.height)
        return CpuPainter(size).paint(Group((source.picture,), fit))
    if size == _full_size(source, 1, 1):
        return premultiply(decode(source.file) if isinstance(source, ImageFile) else source.pixels)
    from PIL import Image

    full = pixels_of(source)
    # Pillow must not weigh by alpha again, so it is told of four channels that mean nothing.
    whole = Image.frombuffer("CMYK", full.shape[1::-1], full.data, "raw", "CMYK", 0, 1)
    return np.array(whole.resize(size, Image.Resampling.HAMMING, reducing_gap=3))
