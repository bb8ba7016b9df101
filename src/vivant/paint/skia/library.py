"""Skia. Import it from here, so that a missing system library is named with its remedy."""

import re

from vivant.errors import VivantError

try:
    import skia
except ImportError as error:
    if not (missing := re.search(r"lib(EGL|GL|fontconfig)\.so[.\d]*", str(error))):
        raise
    raise VivantError(
        f"Painting needs the system library {missing[0]}. On Debian or Ubuntu run: "
        "sudo apt-get install libegl1 libgl1 libfontconfig1. "
        "On Fedora: sudo dnf install libglvnd-egl libglvnd-glx fontconfig"
    ) from None

__all__ = ["skia"]
