"""Images inside vector files: of the parts that a format cannot express, and users' own."""

import io
import math
from typing import NamedTuple

import numpy as np
import PIL.Image

from vivant import limits
from vivant.geometry.box import Bounds, Box
from vivant.geometry.extent import Extent, intersection, mapped, padded
from vivant.geometry.path import Path
from vivant.geometry.transform import IDENTITY, Transform
from vivant.paint.plan.reach import reach
from vivant.paint.raster import straighten
from vivant.paint.sources import paint_on_cpu, pixels_for
from vivant.paint.vector.cropping import without_hidden
from vivant.paint.vector.visibility import Levels
from vivant.picture.assets import Bitmap, ImageFile
from vivant.picture.effects import Clip, Isolate
from vivant.picture.nodes import Crowd, Drawing, Group, Image, Picture, Source
from vivant.picture.video import VIDEO_SUFFIXES

# Image pixels along one pixel of the output: sharp on a dense screen, and in print.
OVERSAMPLING = 2
# A 4K frame, oversampled. Larger parts get fewer pixels each way.
_MOST_PIXELS = 2**25
_JPEG_QUALITY = 92
# In an image's own pixels. Between two frames, a moving edge sweeps a little that neither shows.
STILL_BLEED, MOVING_BLEED = 2, 12
# In windows along a side: of a larger part, an animation holds only what is near the window.
_LARGEST_DRAWING = 3
_TIGHT_CELLS = 16


class Encoded(NamedTuple):
    data: bytes
    media_type: str
    area: Bounds  # what it covers, in the source's units


def count_tints(picture: Picture) -> int:
    """How many colours, other than white, tint a crowd of images."""
    if not isinstance(picture, Crowd) or isinstance(picture.poses[0], Path):
        return 0
    tints = picture.color[:, :3]
    return len(np.unique(np.rint(255 * tints[(tints < 1).any(axis=1)]), axis=0))


def as_image(
    picture: Picture, to_pixels: Transform, window: Extent, stencil: Picture | None = None
) -> Group:
    """An image of what lies in `window`, lined up with the output's pixels, in the same place.

    With a `stencil`, the image is clear wherever that has no ink.
    """
    area = Bounds(*intersection(padded(reach(stencil or picture, to_pixels), 1), window))
    if not (area.width > 0 and area.height > 0):
        return Group(())
    left, top = math.floor(area.left), math.floor(area.top)
    box = Box(math.ceil(area.right) - left, math.ceil(area.bottom) - top)
    room = math.sqrt(_MOST_PIXELS / (box.width * box.height))
    k = min(OVERSAMPLING, room, limits.CANVAS_SIDE.most / max(box))
    size = max(1, int(k * box.width)), max(1, int(k * box.height))
    fit = Transform.scale(size[0] / box.width, size[1] / box.height) @ Transform.move(-left, -top)
    pixels = straighten(paint_on_cpu(Group((picture,), fit @ to_pixels), size))
    if stencil:
        pixels[paint_on_cpu(Group((stencil,), fit @ to_pixels), size)[..., 3] == 0] = 0
    return Group((Image(Bitmap(pixels), (left, top), box),), to_pixels.inverse())


def as_drawing(
    picture: Picture, to_pixels: Transform, window: Extent, *, is_tight: bool = False
) -> Group:
    """The same for a part that may move: one image, in its own units, serves every frame.

    Of a large part it holds what is near the window, or if it `is_tight`, hardly more than that.
    """
    ink, near = Bounds(*reach(picture, IDENTITY)), Bounds(*mapped(window, to_pixels.inverse()))
    step = 2.0 ** math.ceil(math.log2(max(near.width, near.height)))
    if max(ink.width, ink.height) > _LARGEST_DRAWING * step:
        left, top = (step * math.floor(side / step) for side in near[:2])
        ink = Bounds(*intersection(ink, (left, top, left + 2 * step, top + 2 * step)))
        if is_tight:
            cell = step / _TIGHT_CELLS
            low = [cell * math.floor(side / cell) for side in near[:2]]
            high = [cell * math.ceil(side / cell) for side in near[2:]]
            ink = Bounds(*intersection(ink, (low[0], low[1], high[0], high[1])))
    if not (ink.width > 0 and ink.height > 0):
        return Group(())
    # On round numbers, its pixels line up with the output's for as long as it has not moved.
    grain = 2.0 ** math.ceil(math.log2(max(ink.width, ink.height) / 64))
    ink = Bounds(*(grain * round(side / grain) for side in ink)).padded(grain)
    box = Box(ink.width, ink.height)
    drawing = Drawing(Group((picture,), Transform.move(-ink.left, -ink.top)), box)
    # An image of another box is another thing. Or else it would slide there, with what it shows.
    return Group((Image(drawing, (ink.left, ink.top), box),), name=f"image of {tuple(ink)}")


def fit_of(image: Image) -> Transform:
    """From the units of its source to its own."""
    (x, y), (width, height), source = image.at, image.size, image.source.size
    return Transform(width / source.width, 0, 0, height / source.height, x, y)


def in_its_box(drawing: Drawing) -> Group:
    """A drawing as the shapes that it is made of."""
    return Group((drawing.picture,), IDENTITY, (Isolate(), Clip(Path.rect(0, 0, *drawing.size))))


def encode(
    source: Source,
    scale: float,
    levels: Levels,
    *,
    bleed: int = STILL_BLEED,
    enlarge: PIL.Image.Resampling | None = None,
) -> Encoded:
    """A new file of what shows of a source, at `scale` pixels a unit.

    It is made from the upright pixels, so nothing else in the user's file comes with them. With
    `enlarge`, a small image is brought up to the size shown, for viewers that would choose how.
    """
    width, height = (side * scale for side in source.size)
    raster = pixels_for(source, OVERSAMPLING * width, OVERSAMPLING * height)
    suffix = source.file.path.suffix.lower() if isinstance(source, ImageFile) else ""
    is_jpeg = suffix in (".jpg", ".jpeg", *VIDEO_SUFFIXES) and raster[..., 3].min() == 255
    across, down = raster.shape[1] / source.size.width, raster.shape[0] / source.size.height
    raster, left, top = without_hidden(raster, levels, across, bleed)
    rows, columns = raster.shape[:2]
    area = Bounds(left / across, top / down, (left + columns) / across, (top + rows) / down)
    image = PIL.Image.fromarray(straighten(raster.copy()))
    if is_jpeg or raster[..., 3].min() == 255:
        image = image.convert("RGB")
    k = min(scale / across, math.sqrt(_MOST_PIXELS / (columns * rows)))
    if enlarge == PIL.Image.Resampling.NEAREST and k > 1:
        k = math.ceil(k) * (OVERSAMPLING if k < 4 else 1)
        image = image.resize((k * columns, k * rows), enlarge)
    elif enlarge is not None and k > OVERSAMPLING:
        image = image.resize((round(k * columns), round(k * rows)), enlarge)
    file = io.BytesIO()
    if is_jpeg:
        image.save(file, "JPEG", quality=_JPEG_QUALITY, subsampling=0)
    else:
        image.save(file, "PNG", compress_level=4)
    return Encoded(file.getvalue(), "image/jpeg" if is_jpeg else "image/png", area)
