"""The glyphs of an OpenType SVG font. As with any SVG, nothing that they link to is opened."""

import math
from functools import lru_cache

from vivant.geometry.arrays import read_only
from vivant.geometry.box import Bounds, Box
from vivant.geometry.extent import NOWHERE
from vivant.geometry.transform import IDENTITY, Transform
from vivant.media.svg import values
from vivant.media.svg.document import Document, Reading
from vivant.media.svg.resvg.drawing import draw, placed_image
from vivant.media.svg.resvg.markup import Writer, sides
from vivant.picture.assets import Bitmap, SvgImage
from vivant.picture.nodes import Image


def glyph_image(content: bytes, glyph: int, em: int, pixels_per_em: int) -> Image | None:
    """Placed in ems. `em` is in the units of `content`, whose origin is on the baseline."""
    document, view = _document(content), Box(em, em)
    if (element := document.target(f"#glyph{glyph}", document.root)) is None:
        return None
    own, fit = document.own_style(element, {}), IDENTITY
    if element is document.root:
        own = own | sides(view) | {"overflow": "visible"}
    elif inner := values.view_box(document.declared[document.root]):
        fit = values.fit(inner, view, "")
    document.reading.spent.clear()  # Limits are for each glyph, as thousands share a document.
    piece, k = Writer(document).write(element, own, {}), pixels_per_em
    to_pixels, square = Transform.scale(k / em) @ fit, Bounds(0, -k, 1.5 * k, 0.5 * k)
    if (image := placed_image(piece, view, to_pixels, square, NOWHERE, None)) is None:
        return None
    assert isinstance(image.source, SvgImage)
    (x, y), (width, height) = image.at, image.size
    pixels = read_only(draw(image.source, (math.ceil(width), math.ceil(height))))
    return Image(Bitmap(pixels), (x / k, y / k), Box(width / k, height / k))


@lru_cache(maxsize=8)
def _document(content: bytes) -> Document:
    return Document(content, Reading())
