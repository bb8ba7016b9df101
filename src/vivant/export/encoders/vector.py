"""SVG and PDF, which take Pictures and not rasters."""

from collections.abc import Iterator
from typing import BinaryIO

from vivant.export.formats import Encoding
from vivant.picture.nodes import Picture


def write_svg(pictures: Iterator[Picture], file: BinaryIO, encoding: Encoding) -> None:
    if encoding.seconds:
        from vivant.export.animated_svg import animated_svg

        fps = encoding.count / encoding.seconds
        text = animated_svg(
            pictures,
            encoding.size,
            fps,
            metadata=encoding.recipe,
            quality=encoding.quality,
            plays=encoding.plays,
            posters=encoding.posters,
            paper=encoding.paper,
        )
    else:
        from vivant.paint.svg import to_svg

        text = to_svg(next(pictures), encoding.size, metadata=encoding.recipe, paper=encoding.paper)
    file.write(text.encode())


def write_pdf(pictures: Iterator[Picture], file: BinaryIO, encoding: Encoding) -> None:
    from vivant.paint.pdf.document import to_pdf

    picture = next(pictures)
    file.write(to_pdf(picture, encoding.size, metadata=encoding.recipe, paper=encoding.paper))
