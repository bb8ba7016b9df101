"""From an SVG file to its artwork."""

import warnings
from functools import lru_cache

from vivant import limits
from vivant.errors import VivantError
from vivant.media.svg.document import Document
from vivant.media.svg.walk import Walk
from vivant.picture.artwork import Artwork
from vivant.picture.assets import File

# A warning stays short, however much is wrong.
_MOST_NAMED = 8


@lru_cache(maxsize=64)
def read_svg(file: File) -> Artwork:
    """Parse the file, and open nothing else. One warning names all that cannot be drawn."""
    try:
        limits.SVG_BYTES.check(file.path.stat().st_size)
        document = Document(file.path.read_bytes())
        walk = Walk(document)
        root = walk.page()
    except (VivantError, OSError) as error:
        raise VivantError(f"Cannot read the SVG file {str(file.path)!r}. {error}") from None
    if notes := tuple(f"{what} ({where})" for what, where in document.left_out.items()):
        more = f"; and {len(notes) - _MOST_NAMED} more" if len(notes) > _MOST_NAMED else ""
        listed = "; ".join(notes[:_MOST_NAMED]) + more
        warnings.warn(f"{file.path.name} is drawn without: {listed}.", stacklevel=1)
    return Artwork(walk.size, root, walk.named(), notes)
