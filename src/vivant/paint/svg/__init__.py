"""Still SVG."""

from vivant.geometry.box import Bounds
from vivant.geometry.transform import IDENTITY
from vivant.paint.svg.document import Document
from vivant.paint.vector.images import count_tints, is_pixels_only, lower
from vivant.picture.nodes import Group, Picture
from vivant.scene.stage import Size

# Each tint of an image takes a filter. Viewers crawl with many more than this.
_MOST_TINTS = 256


def to_svg(picture: Picture, size: Size, *, metadata: str | None = None) -> str:
    """A document of a picture whose units are pixels. `metadata` is the recipe's text."""
    document = Document(size)
    vectors = lower(Group((picture,)), IDENTITY, Bounds(0, 0, *size), _needs_pixels)
    return document.finish(document.write(vectors, 1.0), metadata)


def _needs_pixels(picture: Picture) -> bool:
    return is_pixels_only(picture) or count_tints(picture) > _MOST_TINTS
