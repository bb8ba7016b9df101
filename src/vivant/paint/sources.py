"""The pixels of any image source, at the size that they are needed."""

import math

import numpy as np

from vivant.caching import Cache
from vivant.geometry.arrays import read_only
from vivant.geometry.transform import Transform
from vivant.media.pixels import decode_opaque, decode_source, draw_svg, is_opaque_frame
from vivant.paint.plan.display_list import Draw
from vivant.paint.plan.weights import weight_of
from vivant.paint.raster import Raster, premultiply
from vivant.picture.assets import Bitmap, SvgImage
from vivant.picture.nodes import Drawing, Group, Image, Picture, Source
from vivant.scene.stage import Size

# Past this a drawing is enlarged like any image, so that zooming in needs no more memory.
_LONGEST_DRAWING = 4096
_SMALLEST_SCALE = 2.0**-20
# A scale such as 2.0000001 comes from rounding, and does not need the next size up.
_SLACK = 1e-3
# resvg is slow, so it draws little more than is shown: at 1, 1.25, 1.5, 1.75, 2, 2.5 and so on.
_SVG_STEPS = 4


class _Fingerprint:
    """A source with its hash and weight, which are slow to work out for a large one."""

    def __init__(self, source: Source) -> None:
        self.source, self.size, self.weight = source, source.size, weight_of(source)
        # A bitmap's own hash samples it, so frames that differ in a few pixels would all collide.
        self._hash = hash(_sums(source.pixels) if isinstance(source, Bitmap) else source)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Fingerprint) and self.source == other.source


def _sums(pixels: Raster) -> bytes:
    words = np.ascontiguousarray(pixels).view(np.uint32)[..., 0]
    return b"".join(words.sum(axis=axis, dtype=np.uint32).tobytes() for axis in (0, 1))


# An entry holds its source, so no other source can take its id.
_fingerprints: Cache[int, _Fingerprint] = Cache(1 / 8)
_pixels: Cache[tuple[_Fingerprint, Size], Raster] = Cache(1 / 2)


def pixels_of(source: Source, scale: float = 1.0) -> Raster:
    """A source's premultiplied pixels, read-only. The same arguments give the same pixels.

    An image has its own pixels. A drawing gets at least `scale` of them for each of its units.
    """
    width, height = (known := _fingerprint(source)).size
    if isinstance(source, Drawing):
        return _at_size(known, (_drawn(width, scale), _drawn(height, scale)))
    if isinstance(source, SvgImage):
        return pixels_for(source, scale * width, scale * height)
    return _at_size(known, (round(width), round(height)))


def pixels_for(source: Source, width: float, height: float) -> Raster:
    """The pixels to sample bilinearly for a source that is shown this many pixels large.

    Along an axis that shrinks much, they are averaged beforehand, in steps of half an octave.
    """
    across, down = (known := _fingerprint(source)).size
    if isinstance(source, Drawing):
        return _at_size(known, (_drawn(across, width / across), _drawn(down, height / down)))
    if isinstance(source, SvgImage):
        steps = _SVG_STEPS
        size = _drawn(across, width / across, steps), _drawn(down, height / down, steps)
        return _at_size(known, size)
    return _at_size(known, (_shrunk(round(across), width), _shrunk(round(down), height)))


def image_pixels(image: Image, frame: Transform) -> tuple[Raster, bool]:
    """The pixels of an image that `frame` places, and whether to sample them smoothly.

    `frame` maps the unit square. Square pixels show only where they are enlarged.
    """
    width, height = math.hypot(frame.a, frame.b), math.hypot(frame.c, frame.d)
    across, down = image.source.size
    if image.smooth or (width <= across and height <= down):
        return pixels_for(image.source, width, height), True
    return pixels_for(image.source, min(width, across), min(height, down)), False


def _fingerprint(source: Source) -> _Fingerprint:
    known = _fingerprints.get(id(source))
    if known is None:
        known = _Fingerprint(source)
        _fingerprints.put(id(source), known, known.weight)
    return known


def _drawn(units: float, scale: float, steps: int = 1) -> int:
    """Each octave of scale is divided into `steps`, and the next one up is taken."""
    scale = min(1 / _SMALLEST_SCALE, max(_SMALLEST_SCALE, scale))
    step = 2.0 ** math.ceil(math.log2(scale) - _SLACK) / (2 * steps)
    pixels = units * step * min(max(math.ceil(scale / step - _SLACK), steps + 1), 2 * steps)
    return max(1, math.ceil(min(pixels, _LONGEST_DRAWING)))


def _shrunk(own: int, shown: float) -> int:
    if not shown < 0.75 * own:
        return own
    steps = math.floor(2 * math.log2(own / max(shown, 1)) + _SLACK)
    return max(1, round(own / 2 ** (steps / 2)))


def _at_size(known: _Fingerprint, size: Size) -> Raster:
    found = _pixels.get((known, size))
    if found is not None:
        return found
    pixels = read_only(_make(known.source, size))
    # An opaque bitmap serves as its own pixels.
    is_shared = isinstance(known.source, Bitmap) and pixels is known.source.pixels
    _pixels.put((known, size), pixels, known.weight + (0 if is_shared else pixels.nbytes))
    return pixels


def paint_on_cpu(picture: Picture, size: Size) -> Raster:
    """Pixels for what another painter cannot paint."""
    from vivant.paint.cpu import CpuPainter

    return CpuPainter(size).paint(picture)


def draw_on_cpu(draw: Draw, size: Size) -> Raster:
    """The same for one draw of a display list."""
    from vivant.paint.cpu import CpuPainter

    return CpuPainter(size).paint_items([draw])


def _make(source: Source, size: Size) -> Raster:
    if isinstance(source, Drawing):
        fit = Transform.scale(size[0] / source.size.width, size[1] / source.size.height)
        return paint_on_cpu(Group((source.picture,), fit), size)
    if isinstance(source, SvgImage):
        return premultiply(draw_svg(source, size))
    if is_opaque_frame(source):
        return decode_opaque(source, size)
    if size == source.size:
        return premultiply(source.pixels if isinstance(source, Bitmap) else decode_source(source))
    import PIL.Image

    full = pixels_of(source)
    # Pillow must not weigh by alpha again, so it is told of four channels that mean nothing.
    plain = PIL.Image.frombuffer("CMYK", full.shape[1::-1], full, "raw", "CMYK", 0, 1)
    shrunk = np.array(plain.resize(size, PIL.Image.Resampling.BICUBIC, reducing_gap=3))
    # The filter overshoots a little, and no colour may exceed its alpha.
    return shrunk if shrunk[..., 3].min() == 255 else np.minimum(shrunk, shrunk[..., 3:])
