"""One OpenGL context, which Skia and our own shaders take turns on."""

import re
import warnings
import weakref
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from importlib.resources import files
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from vivant.caching import Cache
from vivant.errors import VivantError
from vivant.paint.gpu.library import moderngl
from vivant.paint.gpu.targets import RenderTarget, TargetPool
from vivant.paint.plan.boxes import PixelBox
from vivant.paint.raster import Raster
from vivant.paint.skia.library import skia

_Kept = TypeVar("_Kept")

GL_VERSION = 330
# Images and poses that stay on the GPU: thirty frames' worth of 1080p.
_SHARE_OF_MEMORY = 1 / 2
# No entry counts for less, which bounds the number of OpenGL objects too.
_LEAST_BYTES = 128 * 2**10
# Texels in a row of a table. shaders/tables.glsl has the same.
_TABLE_WIDTH = 4096
_SOFTWARE = re.compile(
    r"llvmpipe|softpipe|swrast|\bswr\b|swiftshader|software|basic render|gdi generic|^noop$",
    re.IGNORECASE,
)


def is_software(renderer: str) -> bool:
    """Whether an OpenGL renderer's name is that of a driver that runs on the CPU."""
    return _SOFTWARE.search(renderer) is not None


def no_opengl(cause: object) -> VivantError:
    return VivantError(
        f"The GPU painter needs OpenGL 3.3, and none could be started ({cause}). "
        "Install your graphics driver, or use --painter cpu."
    )


@cache
def warn_if_software(renderer: str) -> None:
    if is_software(renderer):
        warnings.warn(
            f"No GPU was found. OpenGL is a software driver here, {renderer}, "
            "so --painter cpu is faster.",
            stacklevel=1,
        )


class Device:
    """Use it only on the thread where its context is current."""

    def __init__(self, gl: moderngl.Context) -> None:
        self.gl, self.renderer = gl, str(gl.info["GL_RENDERER"])
        self.longest_side = int(gl.info["GL_MAX_TEXTURE_SIZE"])
        gl.gc_mode = "context_gc"
        self._skia = _skia_context()
        # By then the context may be gone, or current elsewhere, so Skia must not tidy it up.
        weakref.finalize(self, self._skia.abandonContext)
        self.targets = TargetPool(gl, self.longest_side)
        self._instances = gl.buffer(reserve=1, dynamic=True)
        self._block = gl.buffer(reserve=16, dynamic=True)
        self._draws: dict[str, moderngl.VertexArray] = {}
        self._kept: Cache[Hashable, tuple[Any, int]] = Cache(_SHARE_OF_MEMORY)
        # Skia leaves samplers bound, and those overrule a texture's own settings.
        self._smooth, self._exact = (
            gl.sampler(repeat_x=False, repeat_y=False, filter=(kind, kind))
            for kind in (gl.LINEAR, gl.NEAREST)
        )

    @property
    def size_in_bytes(self) -> int:
        """What our own caches hold. Skia bounds its own."""
        return self._kept.size_in_bytes + self.targets.size_in_bytes

    def next_frame(self) -> None:
        self.targets.trim()
        self.gl.gc()

    @contextmanager
    def canvas(self, target: RenderTarget) -> Iterator[skia.Canvas]:
        """Skia's turn. Nothing else may call OpenGL until it ends."""
        self._skia.resetContext()
        try:
            yield target.surface(self._skia).getCanvas()
        finally:
            self._skia.flush()

    def keep(self, key: Hashable, make: Callable[[], tuple[_Kept, int]]) -> _Kept:
        """What was made for this key lately, or else what `make` gives, with its size in bytes."""
        entry: tuple[_Kept, int] | None = self._kept.get(key)
        if entry is None:
            entry = make()
            self._kept.put(key, entry, max(entry[1], _LEAST_BYTES))
        return entry[0]

    def upload(self, pixels: Raster) -> moderngl.Texture:
        return self.gl.texture((pixels.shape[1], pixels.shape[0]), 4, np.ascontiguousarray(pixels))

    def texture(self, pixels: Raster) -> moderngl.Texture:
        """For read-only pixels. The entry holds the array, so no other can take its id."""
        return self.keep(id(pixels), lambda: ((self.upload(pixels), pixels), pixels.nbytes))[0]

    def table(self, rows: NDArray[np.float32] | NDArray[np.int32]) -> moderngl.Texture:
        """Rows of up to four numbers, for a shader to look up by `place_of`."""
        count, columns = rows.shape
        width, height = min(max(count, 1), _TABLE_WIDTH), max(-(-count // _TABLE_WIDTH), 1)
        padded = np.zeros((width * height, columns), dtype=rows.dtype)
        padded[:count] = rows
        return self.gl.texture((width, height), columns, padded, dtype=f"{rows.dtype.kind}4")

    def set_instances(self, rows: NDArray[Any]) -> None:
        # Fresh storage each time, so that this never waits for the GPU to finish with the last.
        self._instances.orphan(rows.nbytes)
        self._instances.write(rows)

    def set_uniform_block(self, data: bytes) -> None:
        """The content of a program's one block."""
        self._block.orphan(len(data))
        self._block.write(data)
        self._block.bind_to_uniform_block(0)

    def draw(
        self,
        shader: str,
        target: moderngl.Framebuffer,
        scissor: PixelBox,
        *,
        layout: Sequence[str] = (),
        count: int = 1,
        keeps: int = moderngl.ONE_MINUS_SRC_ALPHA,
        **uniforms: object,
    ) -> None:
        """Run a file of shaders/ on `count` strips of four corners, within a box of pixels.

        `layout` is the format of the instances and their attributes' names. `keeps` is the blend
        factor for what the target holds. The target's row 0 is the top of the picture.
        """
        if shader not in self._draws:
            content = [(self._instances, *layout)] if layout else []
            self._draws[shader] = self.gl.vertex_array(self.program(shader), content)
        self.run(self._draws[shader], target, scissor, uniforms, count, keeps)

    def run(
        self,
        draw: moderngl.VertexArray,
        target: moderngl.Framebuffer,
        scissor: PixelBox,
        uniforms: Mapping[str, object],
        count: int = 1,
        keeps: int = moderngl.ONE_MINUS_SRC_ALPHA,
    ) -> None:
        """As `draw`, for any program."""
        gl, unit = self.gl, 0
        for name, value in {"extent": target.size, **uniforms}.items():
            if isinstance(value, moderngl.Texture):
                value.use(unit)
                (self._smooth if value.dtype == "f1" else self._exact).use(unit)
                value, unit = unit, unit + 1
            draw.program[name] = value
        target.scissor = scissor[0], scissor[1], scissor[2] - scissor[0], scissor[3] - scissor[1]
        target.use()
        gl.enable_only(gl.BLEND)
        gl.blend_equation, gl.blend_func = (gl.FUNC_ADD, gl.FUNC_ADD), (gl.ONE, keeps)
        draw.render(gl.TRIANGLE_STRIP, vertices=4, instances=count)

    def program(self, shader: str, fragment: str | None = None) -> moderngl.Program:
        """Of a file of shaders/, or of its vertex shader with another fragment shader."""
        head = f"#version {GL_VERSION} core\n"
        return self.gl.program(
            vertex_shader=f"{head}#define VERTEX\n#define BETWEEN flat out\n{_source(shader)}",
            fragment_shader=f"{head}#define BETWEEN flat in\n{fragment or _source(shader)}",
        )


def _source(shader: str) -> str:
    text = (files(__package__) / "shaders" / f"{shader}.glsl").read_text(encoding="utf-8")
    return re.sub(r'#include "(\w+)\.glsl"', lambda named: _source(named[1]), text)


def _skia_context() -> skia.GrDirectContext:
    """On Linux Skia's own choice is GLX, but Wayland and headless contexts are EGL's."""
    context = skia.GrDirectContext.MakeGL()
    if context is None:
        with suppress(AttributeError, RuntimeError):
            context = skia.GrDirectContext.MakeGL(skia.GrGLInterface.MakeEGL())
    if context is None:
        raise no_opengl("Skia cannot use this driver")
    return context
