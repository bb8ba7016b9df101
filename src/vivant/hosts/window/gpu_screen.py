"""A window that the GPU paints. No pixel passes back through the CPU."""

import ctypes
import sys
from contextlib import ExitStack
from functools import cache

import pygame

from vivant.errors import VivantError
from vivant.paint.gpu.device import GL_VERSION, Device, is_software, no_opengl, warn_if_software
from vivant.paint.gpu.frames import Frames
from vivant.paint.gpu.library import moderngl
from vivant.picture.nodes import Picture
from vivant.scene.stage import Size

_CONTEXT = {
    pygame.GL_CONTEXT_MAJOR_VERSION: GL_VERSION // 100,
    pygame.GL_CONTEXT_MINOR_VERSION: GL_VERSION // 10 % 10,
    pygame.GL_CONTEXT_PROFILE_MASK: pygame.GL_CONTEXT_PROFILE_CORE,
    # macOS gives no other kind of core context.
    pygame.GL_CONTEXT_FLAGS: pygame.GL_CONTEXT_FORWARD_COMPATIBLE_FLAG,
    pygame.GL_RED_SIZE: 8,
    pygame.GL_GREEN_SIZE: 8,
    pygame.GL_BLUE_SIZE: 8,
    pygame.GL_DEPTH_SIZE: 0,
}


class GpuScreen:
    """Its context is current on the thread that opens it, which alone may use it."""

    def __init__(self, title: str, size: Size, *, allow_software: bool) -> None:
        with ExitStack() as on_failure:
            try:
                for attribute, value in _CONTEXT.items():
                    pygame.display.gl_set_attribute(attribute, value)
                # Hidden until it is known to serve, so that none flashes up and goes again.
                self.window = pygame.Window(
                    title, size, opengl=True, hidden=True, resizable=True, allow_high_dpi=True
                )
                on_failure.callback(pygame.event.clear)
                on_failure.callback(self.window.destroy)
                moderngl.init_context()
                gl = moderngl.get_context()
            except Exception as error:  # moderngl raises nothing narrower.
                raise no_opengl(error) from None
            if not allow_software and is_software(gl.info["GL_RENDERER"]):
                raise VivantError("No GPU was found. OpenGL is a software driver here.")
            self._device = Device(gl)
            on_failure.pop_all()
        self._frames = Frames(self._device)
        warn_if_software(self._device.renderer)
        self.window.show()

    @property
    def size(self) -> Size:
        if sys.platform == "win32":  # A window's units there are pixels.
            return self.window.size
        width, height, sdl = ctypes.c_int(), ctypes.c_int(), _sdl()
        window = ctypes.c_void_p(sdl.SDL_GetWindowFromID(self.window.id))
        sdl.SDL_GL_GetDrawableSize(window, ctypes.byref(width), ctypes.byref(height))
        return max(width.value, 1), max(height.value, 1)

    def show(self, picture: Picture) -> None:
        size, screen = self.size, self._device.gl.screen
        with self._frames.painted(picture, size) as target:
            screen.viewport = box = target.box
            self._device.draw("present", screen, box, extent=size, box=box, source=target.texture)
        self.window.flip()


@cache
def _sdl() -> ctypes.CDLL:
    """pygame does not tell an OpenGL window's size in pixels, so ask the SDL that it links to."""
    sdl = ctypes.CDLL(sys.modules[pygame.Window.__module__].__file__)
    sdl.SDL_GetWindowFromID.restype = ctypes.c_void_p
    return sdl
