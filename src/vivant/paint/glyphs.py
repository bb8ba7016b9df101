"""Text as outlines, so that every painter draws the same letters."""

import skia

from vivant.geometry.transform import Transform
from vivant.paint.skia_values import from_skia_path
from vivant.picture.nodes import Picture, Shape, Text, group


def outline_text(text: Text) -> Picture:
    """The text as shapes, in the same units."""
    font = skia.Font(skia.Typeface("sans-serif"), text.size)
    glyphs = font.textToGlyphs(text.string)
    x = (
        text.at[0]
        - font.measureText(text.string) * {"left": 0, "center": 0.5, "right": 1}[text.align]
    )
    return group(
        Shape(from_skia_path(path).transformed(Transform.move(x + dx, text.at[1])), text.fill, None)
        for path, dx in zip(map(font.getPath, glyphs), font.getXPos(glyphs), strict=True)
        if path
    )
