"""PDF, through Skia."""

import math

from vivant.geometry.box import Bounds
from vivant.paint.pdf.assembly import as_one_page
from vivant.paint.pdf.page import Page
from vivant.paint.pdf.text import write_labels
from vivant.paint.skia.library import skia
from vivant.paint.vector.lowering import Features, plan_still
from vivant.picture.nodes import Picture
from vivant.scene.sizes import INCH, Paper
from vivant.scene.stage import Size

_FEATURES = Features(addition=False, filters=False, most_tints=0, heaviest_symbol=0)
# Skia makes a translucent gradient a tile as large as the page, and viewers show a line of the
# next tile along its edge. So the page is drawn this much larger all round, and then trimmed.
_BLEED = 2
_POINTS_AN_INCH = 72


def to_pdf(
    picture: Picture, size: Size, *, metadata: str | None = None, paper: Paper | None = None
) -> bytes:
    """One page of a picture whose units are pixels, each a point unless they are fitted to `paper`.

    `metadata` goes in the Keywords.
    """
    layers, visibility = plan_still(picture, size, _FEATURES)
    shown = paper.within(size) if paper else Bounds(0, 0, *size)
    k = paper.width / INCH * _POINTS_AN_INCH / shown.width if paper else 1.0
    width, height = (math.ceil(k * side) + 2 * _BLEED for side in size)
    stream = skia.DynamicMemoryWStream()
    document = skia.PDF.MakeDocument(stream, Creator="Vivant", Keywords=metadata or "")
    page = Page([item for _, items in layers for item in items], visibility)
    try:
        for number, (_, items) in enumerate([*layers, (None, [])]):
            canvas = document.beginPage(width, height)
            canvas.translate(_BLEED, _BLEED)
            canvas.scale(k, k)
            page.paint(canvas, items)
            if number == len(layers):
                write_labels(canvas, picture, visibility)
            document.endPage()
        document.close()
    except BaseException:
        # A document left open writes to its stream when it is freed, and does not keep that alive.
        document.abort()
        raise
    left, top, right, bottom = (_BLEED + k * edge for edge in shown)
    box = Bounds(left, height - bottom, right, height - top)
    return as_one_page(bytes(stream.detachAsData()), [*(name for name, _ in layers), None], box)
