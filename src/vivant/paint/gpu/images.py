"""Pixels laid on a sheet: images, layers, echoes and blurs."""

import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from vivant.geometry.transform import Transform
from vivant.paint.cpu.blurring import Blur
from vivant.paint.cpu.layers import Layers
from vivant.paint.cpu.marks import Mark
from vivant.paint.cpu.sheet import Sheet as CpuSheet
from vivant.paint.cpu.sheet import seen_from
from vivant.paint.gpu.device import Device
from vivant.paint.gpu.library import moderngl
from vivant.paint.gpu.sheets import Sheet
from vivant.paint.plan.reach import BLUR_REACH, mapped
from vivant.paint.raster import Window, area_of, blank, full_window, touched
from vivant.paint.sources import pixels_for
from vivant.picture.nodes import Blend, Image
from vivant.scene.stage import Size

_UNIT_SQUARE = 0.0, 0.0, 1.0, 1.0
# shaders/lay.glsl numbers them alike.
_MODES = "normal", "add", "multiply", "screen", "overlay", "darken", "lighten", "difference"
# An image with less area, in pixels, shows nothing and may have no inverse.
_LEAST_AREA = 1e-9


class Pixels(NamedTuple):
    """The part of a texture that is in use, at its top left. A sheet serves as well."""

    texture: moderngl.Texture
    size: Size


def size_of(box: Window) -> Size:
    return box[2] - box[0], box[3] - box[1]


def frame_of(size: Size, x: float = 0.0, y: float = 0.0) -> Transform:
    """The frame that lays pixels at their own size, with their top left at (x, y)."""
    return Transform(size[0], 0.0, 0.0, size[1], x, y)


def lay(
    device: Device,
    sheet: Sheet,
    pixels: Pixels | Sheet,
    frame: Transform,
    box: Window,
    alpha: float = 1.0,
    mode: Blend = "normal",
    mask: Sheet | None = None,
) -> None:
    """`frame` takes the unit square to where the pixels go. `mask` lies on `box`."""
    back = seen_from(box, frame).inverse()
    with ExitStack() as stack:
        beneath = pixels if mode == "normal" else stack.enter_context(copy_of(device, sheet, box))
        device.draw(
            "lay",
            sheet.target,
            box,
            keeps=moderngl.ONE_MINUS_SRC_ALPHA if mode == "normal" else moderngl.ZERO,
            box=box,
            source=pixels.texture,
            size=pixels.size,
            to_unit=back[:4],
            origin=back[4:],
            alpha=alpha,
            mode=_MODES.index(mode),
            beneath=beneath.texture,
            is_masked=mask is not None,
            mask=(mask or pixels).texture,
        )


@contextmanager
def copy_of(device: Device, sheet: Sheet, box: Window) -> Iterator[Sheet]:
    """A shader may not read the sheet that it paints on."""
    with device.sheets.borrow(size_of(box)) as copy:
        lay(device, copy, sheet, frame_of(sheet.size, -box[0], -box[1]), copy.whole)
        yield copy


def blur(device: Device, sharp: Sheet, soft: Sheet, spread: Blur) -> None:
    """From what was painted in detail to a clear sheet of the grid. Nothing lies outside them."""
    with device.sheets.borrow((soft.size[0], sharp.size[1])) as between:
        for axis, (source, target) in enumerate([(sharp, between), (between, soft)]):
            device.draw(
                "blur",
                target.target,
                target.whole,
                box=target.whole,
                source=source.texture,
                way=(1 - axis, axis),
                sigma=max(spread.sigmas[axis], 1e-3),
                reach=math.ceil(BLUR_REACH * spread.sigmas[axis]),
                detail=spread.detail[axis],
            )


def paint_image(device: Device, sheet: Sheet, image: Image, mark: Mark) -> None:
    (x, y), (width, height) = image.at, image.size
    frame = mark.transform @ Transform(width, 0.0, 0.0, height, x, y)
    box = touched(mark.window, mapped(_UNIT_SQUARE, frame))
    if not (area_of(box) and _LEAST_AREA < abs(frame.determinant) < math.inf):
        return
    pixels = pixels_for(image.source, math.hypot(frame.a, frame.b), math.hypot(frame.c, frame.d))
    if max(pixels.shape) > device.longest_side:
        paint_on_cpu(device, sheet, mark)
    else:
        texture = device.texture(pixels)
        lay(device, sheet, Pixels(texture, texture.size), frame, box, mark.alpha)


def paint_on_cpu(device: Device, sheet: Sheet, mark: Mark) -> None:
    """For a leaf that is too large for a GPU's textures, or for its 32-bit numbers."""
    box, size = mark.window, size_of(mark.window)
    raster = blank(size)
    moved = mark._replace(transform=seen_from(box, mark.transform), window=full_window(raster))
    Layers().paint(CpuSheet(raster), [moved])
    pixels = Pixels(device.upload(raster), size)
    lay(device, sheet, pixels, frame_of(size, *box[:2]), box, mode=mark.mode)
    device.gl.gc()
