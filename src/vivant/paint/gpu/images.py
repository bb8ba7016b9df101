"""Pixels composited onto a target: images, layers, echoes and blurs."""

import math
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from vivant.geometry.extent import mapped
from vivant.geometry.transform import Transform
from vivant.paint.gpu.device import Device
from vivant.paint.gpu.library import moderngl
from vivant.paint.gpu.targets import RenderTarget
from vivant.paint.plan.blur_grid import GridBlur
from vivant.paint.plan.boxes import PixelBox, area_of, relative_to, size_of, touched
from vivant.paint.plan.display_list import Draw
from vivant.paint.sources import draw_on_cpu, image_pixels
from vivant.picture.effects import BLEND_MODES, BLUR_REACH, BlendMode, Silhouette, Tint
from vivant.picture.nodes import Image
from vivant.scene.stage import Size

_UNIT_SQUARE = 0.0, 0.0, 1.0, 1.0
# An image with less area, in pixels, shows nothing and may have no inverse.
_LEAST_AREA = 1e-9


class Pixels(NamedTuple):
    """The part of a texture that is in use, at its top left. A target serves as well."""

    texture: moderngl.Texture
    size: Size


def frame_of(size: Size, x: float = 0.0, y: float = 0.0) -> Transform:
    """The frame that puts pixels at their own size, with their top left at (x, y)."""
    return Transform(size[0], 0.0, 0.0, size[1], x, y)


def composite(
    device: Device,
    target: RenderTarget,
    pixels: Pixels | RenderTarget,
    frame: Transform,
    box: PixelBox,
    alpha: float = 1.0,
    mode: BlendMode | None = "normal",
    masks: Sequence[RenderTarget] = (),
    recolor: Tint | Silhouette | None = None,
    *,
    smooth: bool = True,
) -> None:
    """`frame` takes the unit square to where the pixels go. Up to two `masks` lie on `box`.

    With no `mode`, the pixels replace the target's, as far as alpha and masks let them.
    """
    back = relative_to(box, frame).inverse()
    with ExitStack() as stack:
        beneath = pixels if mode == "normal" else stack.enter_context(copy_of(device, target, box))
        device.draw(
            "composite",
            target.framebuffer,
            box,
            keeps=moderngl.ONE_MINUS_SRC_ALPHA if mode == "normal" else moderngl.ZERO,
            box=box,
            source=pixels.texture,
            size=pixels.size,
            is_smooth=smooth,
            to_unit=back[:4],
            origin=back[4:],
            alpha=alpha,
            color=recolor.color[:3] if recolor else (1.0, 1.0, 1.0),
            replaces_color=isinstance(recolor, Silhouette),
            mode=-1 if mode is None else BLEND_MODES.index(mode),
            beneath=beneath.texture,
            mask_count=len(masks),
            first_mask=(masks[0] if masks else pixels).texture,
            second_mask=(masks[-1] if masks else pixels).texture,
        )


@contextmanager
def copy_of(device: Device, target: RenderTarget, box: PixelBox) -> Iterator[RenderTarget]:
    """A shader may not read the target that it paints on."""
    with device.targets.borrow(size_of(box)) as copy:
        composite(device, copy, target, frame_of(target.size, -box[0], -box[1]), copy.box)
        yield copy


def blur(device: Device, sharp: RenderTarget, soft: RenderTarget, spread: GridBlur) -> None:
    """From what was painted in detail to a clear target of the grid. Nothing lies outside them."""
    with device.targets.borrow((soft.size[0], sharp.size[1])) as between:
        for axis, (source, target) in enumerate([(sharp, between), (between, soft)]):
            device.draw(
                "blur",
                target.framebuffer,
                target.box,
                box=target.box,
                source=source.texture,
                way=(1 - axis, axis),
                sigma=max(spread.sigmas[axis], 1e-3),
                reach=math.ceil(BLUR_REACH * spread.sigmas[axis]),
                detail=spread.detail[axis],
            )


def paint_image(device: Device, target: RenderTarget, image: Image, draw: Draw) -> None:
    (x, y), (width, height) = image.at, image.size
    frame = draw.transform @ Transform(width, 0.0, 0.0, height, x, y)
    box = touched(draw.scissor, mapped(_UNIT_SQUARE, frame))
    if not (area_of(box) and _LEAST_AREA < abs(frame.determinant) < math.inf):
        return
    pixels, smooth = image_pixels(image, frame)
    if max(pixels.shape) > device.longest_side:
        paint_by_fallback(device, target, draw)
    else:
        texture = device.texture(pixels)
        composite(
            device, target, Pixels(texture, texture.size), frame, box, draw.alpha, smooth=smooth
        )


def paint_by_fallback(device: Device, target: RenderTarget, draw: Draw) -> None:
    """For a leaf that is too large for a GPU's textures, or for its 32-bit numbers."""
    box, size = draw.scissor, size_of(draw.scissor)
    alone = draw._replace(
        transform=relative_to(box, draw.transform), scissor=(0, 0, *size), batch=None
    )
    pixels = Pixels(device.upload(draw_on_cpu(alone, size)), size)
    composite(device, target, pixels, frame_of(size, *box[:2]), box, mode=draw.mode)
    device.gl.gc()
