"""Where such a part lies, and its pixels."""

import io
import math
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import PIL.Image
import resvg_py
from numpy.typing import NDArray

from vivant.errors import VivantError
from vivant.geometry.box import Bounds, Box
from vivant.geometry.extent import NOWHERE, Extent, intersection, mapped, padded, union
from vivant.geometry.transform import Transform
from vivant.media.fonts.woff import is_compressed, sfnt
from vivant.media.svg import values
from vivant.media.svg.resvg.markup import Piece, whole_file
from vivant.picture.assets import File, SvgImage
from vivant.picture.nodes import Image

# Ink whose reach is not known is looked for in a picture with this many pixels along a side.
_PROBE_SIDE = 384
# In pixels: resvg paints a pattern's whole tile, however little of it shows.
_LONGEST_TILE = 8192
# Pixels times a morphology's window: a few seconds. Past it, a part is drawn on fewer pixels.
_MOST_MORPHOLOGY = 5e8
# A box lies on multiples of this, so that its pixels are the page's at scales in quarters.
_GRAIN = 4.0
# resvg opens what a font's SVG glyphs link to, so their table is renamed wherever its tag stands.
_SVG_TABLE = b"SVG "


def placed_image(
    piece: Piece,
    view: Box,
    to_page: Transform,
    page: Bounds,
    geometry: Extent,
    reach: Extent | None,
) -> Image | None:
    """An image of the markup, on the page. `geometry` and `reach` are boxes on the page too."""
    side = max(page.width, page.height)
    near = padded(page, side / 2)
    if reach is None:
        window = (
            near if _is_empty(geometry) else union(near, intersection(geometry, padded(near, side)))
        )
        reach = union(geometry, _ink(_image(piece, view, to_page, Bounds(*window), geometry)))
    # Pixels are limited, and a backdrop that runs far off the page must not spend them there.
    if max(Bounds(*reach).width, Bounds(*reach).height) > 1.5 * side:
        on_page = intersection(reach, page)
        reach = reach if _is_empty(on_page) else on_page
    if _is_empty(reach):
        return None
    grain = min(_GRAIN, 2.0 ** math.floor(math.log2(side / 16)))
    left, top = (grain * math.floor(edge / grain) for edge in reach[:2])
    right, bottom = (grain * math.ceil(edge / grain) for edge in reach[2:])
    box = Bounds(*values.in_range((left, top, right, bottom)))
    return None if _is_empty(box) else _image(piece, view, to_page, box, geometry)


def draw(source: SvgImage, size: tuple[int, int]) -> NDArray[np.uint8]:
    """(height, width, 4) pixels with straight alpha."""
    width, height = (
        max(1, min(pixels, math.ceil(units * source.most_scale)))
        for pixels, units in zip(size, source.size, strict=True)
    )
    with TemporaryDirectory() as folder:
        fonts = [file.path for file in source.fonts]
        for n, file in enumerate(source.fonts):
            if _needs_copy(file):
                fonts[n] = Path(folder, f"{n}.ttf")
                fonts[n].write_bytes(sfnt(file).replace(_SVG_TABLE, b"SVF "))
        try:
            png = resvg_py.svg_to_bytes(
                whole_file(source.markup, source.view, Box(width, height)),
                skip_system_fonts=True,
                font_files=list(map(str, fonts)),
                resources_dir=folder,
                languages=["en"],
                dpi=96,
            )
        except (KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # A panic in Rust is no `Exception`.
            raise VivantError(f"resvg cannot draw a part of an SVG file: {error}.") from None
    return np.asarray(PIL.Image.open(io.BytesIO(png), formats=["PNG"]).resize(size))


@lru_cache(maxsize=256)
def _needs_copy(font: File) -> bool:
    return is_compressed(font) or _SVG_TABLE in sfnt(font)


def _image(piece: Piece, view: Box, to_page: Transform, box: Bounds, geometry: Extent) -> Image:
    size = Box(box.width, box.height)
    # The view box is the element's own viewport, which its percentages refer to.
    fit = Transform.scale(view.width / size.width, view.height / size.height)
    matrix = values.write_transform(fit @ Transform.move(-box.left, -box.top) @ to_page)
    width = max(size.width, geometry[2] - geometry[0])
    height = max(size.height, geometry[3] - geometry[1])
    longest = max(width, height)
    tile = piece.tile.on_page(to_page.stretch, longest)
    window = min(2 * piece.radius.on_page(to_page.stretch, longest), longest)
    most_scale = min(_LONGEST_TILE / tile, math.cbrt(_MOST_MORPHOLOGY / (width * height * window)))
    markup = f'<g transform="{matrix}">', *piece.text, "</g>"
    source = SvgImage(markup, view, size, tuple(piece.fonts), most_scale)
    return Image(source, (box.left, box.top), size)


def _ink(image: Image) -> Extent:
    assert isinstance(image.source, SvgImage)
    alpha = draw(image.source, (_PROBE_SIDE, _PROBE_SIDE))[..., 3]
    box = PIL.Image.fromarray(alpha).getbbox()
    width, height = (side / _PROBE_SIDE for side in image.size)
    return NOWHERE if box is None else mapped(box, Transform(width, 0, 0, height, *image.at), 2)


def _is_empty(extent: Extent) -> bool:
    return not (extent[0] < extent[2] and extent[1] < extent[3])
