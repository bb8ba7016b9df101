"""A field's own shader on this machine's OpenGL, as a peer. With no GPU that is Mesa's llvmpipe."""

from collections.abc import Callable
from functools import cache

from vivant.geometry.transform import IDENTITY
from vivant.paint.gpu.executor import paint_items
from vivant.paint.gpu.headless import open_device
from vivant.paint.gpu.targets import COLOR, RenderTarget
from vivant.paint.plan.display_list import Draw
from vivant.picture.nodes import Field

device = cache(open_device)


def glsl_rival(field_at: Callable[[int], Field], size: tuple[int, int]) -> Callable[[int], None]:
    """For `race`: paints the field of a frame, in pixels, and waits for it. Nothing is read back.

    Call it on the thread that made it. `device().renderer` names the driver.
    """
    gpu = device()
    target = RenderTarget(gpu.gl, size, COLOR)

    def paint(frame: int) -> None:
        paint_items(gpu, target, [Draw(field_at(frame), IDENTITY, target.box)])
        gpu.gl.finish()

    return paint
