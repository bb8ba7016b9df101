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
            pictures, encoding.size, fps, metadata=encoding.recipe, quality=encoding.quality
        )
    else:
        from vivant.paint.svg import to_svg

        text = to_svg(next(pictures), encoding.size, metadata=encoding.recipe)
    file.write(text.encode())


def write_pdf(pictures: Iterator[Picture], file: BinaryIO, encoding: Encoding) -> None:
    from vivant.paint.pdf.document import to_pdf

    file.write(to_pdf(next(pictures), encoding.size, metadata=encoding.recipe))
