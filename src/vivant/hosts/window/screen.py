"""Opening a window, and putting pictures on it."""

import os
import sys
import threading
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol

import pygame

from vivant.errors import VivantError
from vivant.paint.choice import painter_named
from vivant.paint.painters import Painter, make_painter
from vivant.paint.raster import blank
from vivant.picture.nodes import Picture
from vivant.scene.stage import Size

# What SDL falls back to where nothing can be shown.
_BLIND_DRIVERS = {"dummy", "offscreen", "evdev"}
_MOST_OF_DESKTOP = 0.9
# How Linux offers a GPU: by most drivers, by NVIDIA's for cards and for Jetson, and under WSL.
_GPU_FILES = "dri/renderD*", "nvidiactl", "nvmap", "dxg"


class Screen(Protocol):
    window: pygame.Window

    @property
    def size(self) -> Size:
        """In pixels, of which a high-density display has several to each of the window's units."""
        ...

    def show(self, picture: Picture) -> None:
        """Show an opaque picture whose units are pixels."""
        ...


class CpuScreen:
    def __init__(self, title: str, size: Size) -> None:
        if pygame.display.get_driver() == "x11":
            # X shares our pixels directly. SDL's detour through OpenGL costs up to 12 ms a frame.
            os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
        self.window = pygame.Window(title, size, resizable=True, allow_high_dpi=True)
        self._painter: Painter = make_painter("cpu", self.size)
        self._raster = blank(self.size)

    @property
    def size(self) -> Size:
        return self.window.get_surface().get_size()

    def show(self, picture: Picture) -> None:
        surface, size = self.window.get_surface(), self.size
        if self._painter.size != size:
            self._painter, self._raster = make_painter("cpu", size), blank(size)
        self._painter.paint(picture, self._raster)
        surface.blit(pygame.image.frombuffer(self._raster.data, size, "RGBX"))
        self.window.flip()


def start_display() -> None:
    if sys.platform == "darwin" and threading.current_thread() is not threading.main_thread():
        # Cocoa would end the process.
        raise VivantError("On macOS only the main thread can open a window. Call v.play there.")
    if sys.platform == "linux" and not {"XDG_RUNTIME_DIR", "WAYLAND_DISPLAY"} & set(os.environ):
        # There can be no Wayland, whose library would print an error of its own if tried.
        os.environ.setdefault("SDL_VIDEODRIVER", "x11,kmsdrm")
    try:
        pygame.display.init()
        is_blind = pygame.display.get_driver() in _BLIND_DRIVERS
    except pygame.error:
        is_blind = True
    if is_blind and not (pygame.display.get_init() and os.environ.get("SDL_VIDEODRIVER")):
        raise VivantError(
            "There is no display to open a window on. "
            "Use `vivant render` to make a file, or `vivant studio` to work in a browser."
        )


def within_desktop(size: Size) -> Size:
    """The same shape, made small enough for the desktop."""
    desktop = pygame.display.get_desktop_sizes()[0]
    k = min(
        1.0, *(_MOST_OF_DESKTOP * room / side for room, side in zip(desktop, size, strict=True))
    )
    return max(1, round(k * size[0])), max(1, round(k * size[1]))


def fill_desktop(window: pygame.Window) -> None:
    desktops = pygame.display.get_desktop_sizes()
    if len(desktops) == 1:
        # A kiosk often has no window manager to do this for us.
        window.size, window.position = desktops[0], (0, 0)
    window.set_fullscreen(desktop=True)
    pygame.event.pump()


def leave_desktop(window: pygame.Window, size: Size) -> None:
    window.set_windowed()
    window.size = size
    window.position = pygame.WINDOWPOS_CENTERED


def open_screen(title: str, size: Size, painter: str | None) -> Screen:
    """`painter` is "cpu", "gpu", or None for the best that there is."""
    name = None if painter is None else painter_named(painter)
    if name == "gpu" or (name is None and _may_have_gpu()):
        try:
            from vivant.hosts.window.gpu_screen import GpuScreen

            return GpuScreen(title, size, allow_software=name == "gpu")
        except VivantError:
            if name == "gpu":
                raise
    return CpuScreen(title, size)


def _may_have_gpu() -> bool:
    """What can be told without starting OpenGL, which is slowest where it is of no use."""
    has_card = sys.platform != "linux" or any(any(Path("/dev").glob(it)) for it in _GPU_FILES)
    return has_card and find_spec("moderngl") is not None
