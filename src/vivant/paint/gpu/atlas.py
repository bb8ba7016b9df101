"""Many sprites' pixels in one texture, so that one draw can paint them in any order."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from vivant.paint.gpu.device import Device
from vivant.paint.gpu.library import moderngl
from vivant.paint.raster import Raster


class Atlas(NamedTuple):
    texture: moderngl.Texture
    boxes: dict[int, tuple[int, int, int, int]]  # By an array's id: left, top, width and height.
    held: Sequence[Raster]  # So that no other array can take one of those ids.


def atlas_of(device: Device, sprites: Sequence[Raster]) -> Atlas | None:
    """None where no texture is large enough."""
    distinct = {id(pixels): pixels for pixels in sprites}
    return device.keep(frozenset(distinct), lambda: _shelved(device, list(distinct.values())))


def _shelved(device: Device, sprites: list[Raster]) -> tuple[Atlas | None, int]:
    """On shelves, the tallest first. The shader keeps within each box, so they need no gaps."""
    area = sum(pixels.size // 4 for pixels in sprites)
    width = max(math.isqrt(area), *(pixels.shape[1] for pixels in sprites))
    boxes, left, top, bottom = {}, 0, 0, 0
    for pixels in sorted(sprites, key=len, reverse=True):
        if left + pixels.shape[1] > width:
            left, top = 0, bottom
        boxes[id(pixels)] = left, top, pixels.shape[1], len(pixels)
        left, bottom = left + pixels.shape[1], max(bottom, top + len(pixels))
    if max(width, bottom) > device.longest_side:
        return None, 2**62  # Never kept, since it holds no arrays.
    texture = device.gl.texture((width, bottom), 4)
    for pixels in sprites:
        texture.write(pixels.tobytes(), boxes[id(pixels)])
    return Atlas(texture, boxes, sprites), 4 * width * bottom
