"""Textures to paint on, which are used again from frame to frame."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeAlias

from vivant.caching import BUDGET
from vivant.errors import VivantError
from vivant.paint.gpu.library import moderngl
from vivant.paint.plan.boxes import PixelBox
from vivant.paint.skia.library import skia
from vivant.scene.stage import Size

# The number of channels and moderngl's name for their type, for each texture of a target.
Planes: TypeAlias = tuple[tuple[int, str], ...]

COLOR: Planes = ((4, "f1"),)
# Idle targets that the pool keeps, in the GPU's own memory: a handful at 4K.
_MOST_IDLE_BYTES = BUDGET // 2
# Sides are rounded up to this, so that a group whose size changes finds its last target again.
_GRAIN = 128
_GL_RGBA8 = 0x8058


class RenderTarget:
    """Premultiplied pixels, top row first. Only the `size` at its textures' top left is in use."""

    def __init__(self, gl: moderngl.Context, room: Size, planes: Planes) -> None:
        self.kind, self.size = (room, planes), room
        self.textures = [gl.texture(room, channels, dtype=dtype) for channels, dtype in planes]
        self.texture, self.framebuffer = self.textures[0], gl.framebuffer(self.textures)
        self.size_in_bytes = room[0] * room[1] * sum(n * int(dtype[1]) for n, dtype in planes)
        self._surface: skia.Surface = None

    @property
    def box(self) -> PixelBox:
        return 0, 0, *self.size

    def clear(self) -> None:
        self.framebuffer.scissor = 0, 0, *self.framebuffer.size
        self.framebuffer.use()
        self.framebuffer.clear()

    def surface(self, context: skia.GrDirectContext) -> skia.Surface:
        if self._surface is None:
            buffer = skia.GrGLFramebufferInfo(self.framebuffer.glo, _GL_RGBA8)
            self._surface = skia.Surface.MakeFromBackendRenderTarget(
                context,
                skia.GrBackendRenderTarget(*self.framebuffer.size, 0, 0, buffer),
                skia.kTopLeft_GrSurfaceOrigin,
                skia.kRGBA_8888_ColorType,
                None,
            )
        return self._surface


class TargetPool:
    def __init__(self, gl: moderngl.Context, longest_side: int) -> None:
        self._gl, self._longest_side = gl, longest_side
        self._idle: list[RenderTarget] = []  # The longest idle first.
        # moderngl binds the last target again after some calls, so that must be one that lasts.
        self._resting = RenderTarget(gl, (1, 1), COLOR)

    @property
    def size_in_bytes(self) -> int:
        return sum(target.size_in_bytes for target in self._idle)

    @contextmanager
    def borrow(self, size: Size, planes: Planes = COLOR) -> Iterator[RenderTarget]:
        """A clear target."""
        if max(size) > self._longest_side:
            raise VivantError(
                f"This GPU paints up to {self._longest_side:,} pixels along a side, "
                f"not {max(size):,}. Use --painter cpu."
            )
        width, height = (min(side + -side % _GRAIN, self._longest_side) for side in size)
        kind = (width, height), planes
        target = next((each for each in reversed(self._idle) if each.kind == kind), None)
        if target is None:
            self.trim()
            target = RenderTarget(self._gl, *kind)
        else:
            self._idle.remove(target)
        target.size = size
        target.clear()
        try:
            yield target
        finally:
            self._idle.append(target)

    def trim(self) -> None:
        self._resting.framebuffer.use()
        while len(self._idle) > 1 and self.size_in_bytes > _MOST_IDLE_BYTES:
            del self._idle[0]
            self._gl.gc()
