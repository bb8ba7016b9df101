"""PDF, through Skia. A pixel of the picture is a point on the page."""

from vivant.paint.pdf.page import Page
from vivant.paint.pdf.text import write_labels
from vivant.paint.skia.library import skia
from vivant.paint.vector.lowering import Features, plan_still
from vivant.picture.nodes import Picture
from vivant.scene.stage import Size

_FEATURES = Features(addition=False, filters=False, most_tints=0, heaviest_symbol=0)
# Skia makes a translucent gradient a tile as large as the page, and viewers show a line of the
# next tile along its edge. So the page is drawn this much larger all round, and then trimmed.
_BLEED = 2


def to_pdf(picture: Picture, size: Size, *, metadata: str | None = None) -> bytes:
    """One page of a picture whose units are pixels. `metadata` goes in the Keywords."""
    items, visibility = plan_still(picture, size, _FEATURES)
    stream = skia.DynamicMemoryWStream()
    document = skia.PDF.MakeDocument(stream, Creator="Vivant", Keywords=metadata or "")
    width, height = (side + 2 * _BLEED for side in size)
    try:
        canvas = document.beginPage(width, height)
        canvas.translate(_BLEED, _BLEED)
        Page(canvas, visibility).paint(items)
        write_labels(canvas, picture, visibility)
        document.endPage()
        document.close()
    except BaseException:
        # A document left open writes to its stream when it is freed, and does not keep that alive.
        document.abort()
        raise
    drawn = b"/MediaBox [0 0 %d %d]" % (width, height)
    trimmed = b"/MediaBox [%d %d %d %d]" % (_BLEED, _BLEED, width - _BLEED, height - _BLEED)
    # It keeps its length, since a PDF finds its parts by their offsets.
    return trimmed.ljust(len(drawn)).join(bytes(stream.detachAsData()).rsplit(drawn, 1))
