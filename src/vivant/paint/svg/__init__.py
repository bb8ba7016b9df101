"""Still SVG."""

from vivant.geometry.box import Bounds
from vivant.geometry.transform import IDENTITY
from vivant.paint.embedding import count_tints, is_pixels_only, lower
from vivant.paint.svg.sheet import Sheet
from vivant.picture.nodes import Group, Picture
from vivant.scene.stage import Size

# Each tint of an image takes a filter. Viewers crawl with many more than this.
_MOST_TINTS = 256


def to_svg(picture: Picture, size: Size, *, metadata: str | None = None) -> str:
    """A document of a picture whose units are pixels. `metadata` is the recipe's text."""
    sheet = Sheet(size)
    vectors = lower(Group((picture,)), IDENTITY, Bounds(0, 0, *size), _needs_pixels)
    return sheet.document(sheet.write(vectors, 1.0), metadata)


def _needs_pixels(picture: Picture) -> bool:
    return is_pixels_only(picture) or count_tints(picture) > _MOST_TINTS
