"""From an SVG file to its artwork."""

from contextlib import suppress
from functools import lru_cache

from vivant import limits
from vivant.errors import VivantError
from vivant.media.fonts.matching import fonts_in
from vivant.media.svg.document import GZIP, Document, Reading
from vivant.media.svg.walk import Walk
from vivant.picture.artwork import Artwork
from vivant.picture.assets import File
from vivant.picture.collector import uncollected
from vivant.reads import Reads, note


def read_svg(file: File) -> Artwork:
    """Parse the file, and open nothing that it links to."""
    artwork, fonts = _read(file, fonts_in(file.path.parent) if _names_fonts(file) else ())
    for font in fonts:
        note(font.path.absolute())
    return artwork


@lru_cache(maxsize=256)
def _names_fonts(file: File) -> bool:
    with suppress(OSError), file.path.open("rb") as stream:
        content = stream.read(min(file.stamp[1], limits.SVG_BYTES.most))
        return b"font" in content.replace(b"\0", b"") or content.startswith(GZIP)
    return False


@lru_cache(maxsize=64)
@uncollected
def _read(file: File, fonts_beside: tuple[File, ...]) -> tuple[Artwork, set[File]]:
    """Also gives those of the fonts that it uses."""
    reading = Reading(fonts_beside)
    try:
        limits.SVG_BYTES.check(file.path.stat().st_size)
        content = file.path.read_bytes()
        with Reads().recording():
            walk = Walk(Document(content, reading))
            root = walk.page()
    except RecursionError:
        raise VivantError(f"The SVG file {str(file.path)!r} is nested too deeply.") from None
    except (VivantError, OSError) as error:
        raise VivantError(f"Cannot read the SVG file {str(file.path)!r}. {error}") from None
    artwork = walk.parts.artwork(file, walk.size, root, reading.left_out)
    return artwork, reading.fonts_used & {*fonts_beside}
