"""What vector formats need of text beside its outlines: its lines, and letters to write once."""

from collections.abc import Iterator
from typing import NamedTuple

from vivant.geometry.transform import IDENTITY, Transform
from vivant.media.fonts.glyphs import SHARE_BEFORE_ANCHOR, glyph_outline, outline_text, shown_lines
from vivant.media.fonts.lookup import font_for
from vivant.media.fonts.shaping import shape_line
from vivant.paint.plan.lowering import compositing
from vivant.picture.color import Color
from vivant.picture.crowds import crowd
from vivant.picture.nodes import LINE_HEIGHT, Drawing, Group, Image, Picture, Text

# Text is laid out at this size and then scaled, so one that grows keeps its outlines.
EM = 100.0


class Line(NamedTuple):
    text: str
    end: str  # the line break after it
    left: float
    baseline: float
    width: float


def labels_in(picture: Picture, place: Transform = IDENTITY) -> Iterator[tuple[Text, Transform]]:
    """Each text, with the transform from its units to the picture's."""
    match picture:
        case Text():
            yield picture, place
        case Image(Drawing(drawn, box), (x, y), (width, height)):
            fit = Transform(width / box.width, 0, 0, height / box.height, x, y)
            yield from labels_in(drawn, place @ fit)
        case Group(children) if compositing(picture).opacity > 0:
            inside = place @ picture.transform
            for child in children:
                yield from labels_in(child, inside)


def lines_of(text: Text) -> list[Line]:
    """Each line as it was typed, and where its letters lie."""
    font, lines = font_for(text.font), []
    typed = zip(text.string.splitlines(), text.string.splitlines(keepends=True), strict=True)
    for row, ((bare, ended), shown) in enumerate(zip(typed, shown_lines(text), strict=True)):
        width = shape_line(shown, font)[1] * text.size
        left = text.at[0] - width * SHARE_BEFORE_ANCHOR[text.align]
        baseline = text.at[1] + row * LINE_HEIGHT * text.size
        lines.append(Line(bare, ended[len(bare) :], left, baseline, width))
    return lines


def letters(text: Text) -> Picture:
    """The text's outlines: as a crowd of glyphs, where painting them one by one looks the same.

    Translucent letters would be darker where they touch, and joined scripts would show seams.
    """
    font = font_for(text.font)
    if isinstance(text.fill, Color) and text.fill.a == 0:
        return Group(())
    is_plain = text.string.isascii() and not font.is_colored
    if not (is_plain and isinstance(text.fill, Color) and text.fill.a == 1):
        return outline_text(text)
    placed = [
        (path, (line.left + glyph.x * text.size, line.baseline + glyph.y * text.size))
        for line, shown in zip(lines_of(text), shown_lines(text), strict=True)
        for glyph in shape_line(shown, font)[0]
        if len((path := glyph_outline(glyph.font, glyph.id)).verbs)
    ]
    if not placed:
        return outline_text(text)
    poses = {path: n for n, path in enumerate(dict.fromkeys(path for path, _ in placed))}
    pose, at = [poses[path] for path, _ in placed], [at for _, at in placed]
    return crowd(list(poses), at, scale=text.size, pose=pose, color=text.fill)
