"""From a file to the reader of its artwork. The format is read from the content."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache

from vivant.errors import VivantError
from vivant.picture.artwork import Artwork
from vivant.picture.assets import File


@lru_cache(maxsize=1024)
def reader_for(file: File) -> Callable[[File], Artwork] | None:
    """None for a file that is not SVG, PSD or OpenRaster. Each reader loads on first use."""
    start = b""
    with suppress(OSError), file.path.open("rb") as stream:
        start = stream.read(64)
    if start.startswith(b"8BPS"):
        from vivant.media.layers.psd import read_psd

        return read_psd
    if start.startswith(b"PK\3\4"):
        from vivant.media.layers.openraster import read_openraster

        return read_openraster
    if start.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith((b"<", b"\x1f\x8b")):
        from vivant.media.svg.reader import read_svg

        return read_svg
    return None


def read_artwork(file: File) -> Artwork:
    if reader := reader_for(file):
        return reader(file)
    if file.path.suffix.lower() == ".svg":  # Its parser says what is wrong.
        from vivant.media.svg.reader import read_svg

        return read_svg(file)
    raise VivantError(
        f"Cannot read the layers of {str(file.path)!r}. It is damaged, or is not PSD, OpenRaster "
        "or SVG. For a flat image, use v.image."
    )
