"""Images inside vector files: of the parts that a format cannot express, and users' own."""

import io
import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import PIL.Image

from vivant import limits
from vivant.geometry.box import Bounds, Box
from vivant.geometry.path import Path
from vivant.geometry.transform import Transform
from vivant.paint.plan.lowering import compositing, distributed
from vivant.paint.plan.reach import reach
from vivant.paint.raster import straighten
from vivant.paint.sources import pixels_for
from vivant.paint.vector.text import labels_in
from vivant.picture.assets import Bitmap, ImageFile
from vivant.picture.color import Color
from vivant.picture.effects import BLUR_REACH
from vivant.picture.nodes import Crowd, Drawing, Group, Image, Mesh, Picture, Source

# Image pixels along one pixel of the output: sharp on a dense screen, and in print.
OVERSAMPLING = 2
# A 4K frame, oversampled. Larger parts get fewer pixels each way.
_MOST_PIXELS = 2**25
_JPEG_QUALITY = 92
CLEAR = Color(0.0, 0.0, 0.0, 0.0)


def is_pixels_only(picture: object) -> bool:
    """Whether no vector format can express this node."""
    return isinstance(picture, Mesh) or (isinstance(picture, Group) and picture.has_echo)


def count_tints(picture: Picture) -> int:
    """How many colours, other than white, tint a crowd of images."""
    if not isinstance(picture, Crowd) or isinstance(picture.poses[0], Path):
        return 0
    tints = picture.color[:, :3]
    return len(np.unique(np.rint(255 * tints[(tints < 1).any(axis=1)]), axis=0))


def lower(
    picture: Picture, to_pixels: Transform, window: Bounds, needs_pixels: Callable[[Picture], bool]
) -> Picture:
    """The picture, with an image in place of each part that needs one. `window` is what shows."""
    if needs_pixels(picture):
        return stand_in(picture, to_pixels, window)
    if not isinstance(picture, Group):
        return picture
    inside = to_pixels @ picture.transform
    layer = compositing(picture)
    if layer.pass_through:
        picture = Group(distributed(layer), picture.transform, (), picture.name)
    window = window.padded(BLUR_REACH * layer.sigma * inside.stretch)
    children = (lower(child, inside, window, needs_pixels) for child in picture.children)
    return replace(picture, children=tuple(children))


def stand_in(picture: Picture, to_pixels: Transform, window: Bounds) -> Group:
    """An image of the picture, with its labels over it in clear ink, so that they stay text."""
    unseen = (Group((replace(text, fill=CLEAR),), place) for text, place in labels_in(picture))
    return Group((as_image(picture, to_pixels, window), *unseen))


def bounds_within(picture: Picture, to_pixels: Transform, window: Bounds) -> Bounds:
    """The part of `window` that the picture's ink can reach. It may have no area."""
    ink = Bounds(*reach(picture, to_pixels)).padded(1)
    left, top = max(ink.left, window.left), max(ink.top, window.top)
    right, bottom = min(ink.right, window.right), min(ink.bottom, window.bottom)
    return Bounds(left, top, right, bottom) if left < right and top < bottom else Bounds(0, 0, 0, 0)


def as_image(
    picture: Picture, to_pixels: Transform, window: Bounds, stencil: Picture | None = None
) -> Group:
    """An image of what lies in `window`, lined up with the output's pixels, in the same place.

    With a `stencil`, the image is clear wherever that has no ink.
    """
    from vivant.paint.cpu import CpuPainter

    mode = compositing(picture).mode if isinstance(picture, Group) else "normal"
    alone = picture.blend("normal") if isinstance(picture, Group) else picture
    area = bounds_within(stencil or alone, to_pixels, window)
    if not area.width * to_pixels.determinant:
        return Group(())
    left, top = math.floor(area.left), math.floor(area.top)
    box = Box(math.ceil(area.right) - left, math.ceil(area.bottom) - top)
    room = math.sqrt(_MOST_PIXELS / (box.width * box.height))
    k = min(OVERSAMPLING, room, limits.CANVAS_SIDE.most / max(box))
    size = max(1, int(k * box.width)), max(1, int(k * box.height))
    fit = Transform.scale(size[0] / box.width, size[1] / box.height) @ Transform.move(-left, -top)
    painter = CpuPainter(size)
    pixels = straighten(painter.paint(Group((alone,), fit @ to_pixels)))
    if stencil:
        pixels[painter.paint(Group((stencil,), fit @ to_pixels))[..., 3] == 0] = 0
    return Group((Image(Bitmap(pixels), (left, top), box),), to_pixels.inverse()).blend(mode)


def in_its_box(drawing: Drawing) -> Group:
    """A drawing as the shapes that it is made of."""
    return Group((drawing.picture,)).clip(Path.rect(0, 0, *drawing.size)).isolate()


def encode(source: Source, scale: float, *, enlarge: bool = False) -> tuple[bytes, str]:
    """A new file and its media type, for a source shown at `scale` pixels a unit.

    It is made from the upright pixels, so nothing else in the user's file comes with them. With
    `enlarge`, a small image is smoothed up to the size shown, for viewers that would not.
    """
    width, height = (side * scale for side in source.size)
    raster = pixels_for(source, OVERSAMPLING * width, OVERSAMPLING * height)
    image = PIL.Image.fromarray(straighten(raster.copy()))
    is_opaque = raster[..., 3].min() == 255
    if is_opaque:
        image = image.convert("RGB")
    k = min(width / image.width, math.sqrt(_MOST_PIXELS / (image.width * image.height)))
    if enlarge and k > OVERSAMPLING:
        larger = round(k * image.width), round(k * image.height)
        image = image.resize(larger, PIL.Image.Resampling.BILINEAR)
    file = io.BytesIO()
    suffix = source.file.path.suffix.lower() if isinstance(source, ImageFile) else ""
    if is_opaque and suffix in (".jpg", ".jpeg"):
        image.save(file, "JPEG", quality=_JPEG_QUALITY, subsampling=0)
        return file.getvalue(), "image/jpeg"
    image.save(file, "PNG", compress_level=4)
    return file.getvalue(), "image/png"
