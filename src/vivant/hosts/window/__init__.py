"""The native window."""

import os

# SDL reads these as pygame loads.
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
os.environ.setdefault("SDL_WINDOWS_DPI_SCALING", "1")
# A finger is a pointer of its own, and must not move the mouse's as well.
os.environ.setdefault("SDL_TOUCH_MOUSE_EVENTS", "0")

from vivant.hosts.window.window import play

__all__ = ["play"]
