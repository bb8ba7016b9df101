"""What vector formats need of text: its glyphs one by one, and its string as a label."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from vivant.caching import cached
from vivant.geometry.arrays import Floats
from vivant.geometry.extent import NOWHERE, Extent
from vivant.geometry.transform import IDENTITY, Transform
from vivant.media.fonts.glyphs import (
    SHARE_BEFORE_ANCHOR,
    fonts_of,
    glyph_outline,
    layout,
    outline_glyphs,
    shown_lines,
)
from vivant.media.fonts.lookup import font_for
from vivant.media.fonts.shaping import Glyph, clusters_of, shape_line
from vivant.paint.plan.reach import reach
from vivant.picture.assets import FontFile
from vivant.picture.color import BLACK, Color
from vivant.picture.nodes import LINE_HEIGHT, Align, Drawing, Group, Image, Picture, Text

# Text is laid out at this size and then scaled, so one that grows keeps its outlines.
EM = 100.0
_ENTRY_BYTES = 512
# One for each glyph of a text, line after line.
Flags: TypeAlias = NDArray[np.bool_]


@dataclass(frozen=True, slots=True)
class Lettering:
    """A text, whatever its place, size and fill. Its units are those of `text`."""

    string: str
    font: FontFile | str | None
    align: Align

    @property
    def text(self) -> Text:
        return Text(self.string, (0.0, 0.0), EM, BLACK, self.font, self.align)

    @property
    def extent(self) -> Extent:
        return reach(self.text, IDENTITY)


class Span(NamedTuple):
    """Characters that lie side by side, and the blanks on either side of them."""

    before: str
    text: str
    after: str
    left: float
    baseline: float
    width: float


def lettering_of(text: Text) -> tuple[Lettering, Transform]:
    """With the transform from its units to the text's."""
    k, (x, y) = text.size / EM, text.at
    return Lettering(text.string, text.font, text.align), Transform(k, 0.0, 0.0, k, x, y)


def has_colors(text: Text) -> bool:
    """Whether some of its glyphs may have colours of their own."""
    return any(font.is_colored for font in fonts_of(text))


def has_ink(text: Text, least_alpha: float) -> bool:
    colors = (text.fill,) if isinstance(text.fill, Color) else text.fill.colors
    return any(color.a >= least_alpha for color in colors) or has_colors(text)


@cached(lambda boxes: _ENTRY_BYTES + 2 * boxes.nbytes, share=1 / 32)
def glyph_boxes(lettering: Lettering) -> Floats:
    """The (n, 4) bounds of each glyph's ink. That of a space is `NOWHERE`."""
    text, boxes = lettering.text, []
    for glyph in (glyph for line in layout(text) for glyph in line):
        left, top, right, bottom = glyph_outline(glyph.font, glyph.id).bounds
        x, y = glyph.x, glyph.y
        box = EM * (left + x), EM * (top + y), EM * (right + x), EM * (bottom + y)
        if glyph.font.is_colored:
            box = reach(outline_glyphs([[glyph]], text), IDENTITY)
        boxes.append(box if box[0] < box[2] and box[1] < box[3] else NOWHERE)
    return np.array(boxes, dtype=np.float64).reshape(-1, 4)


def shown_glyphs(lettering: Lettering, is_shown: Flags) -> list[list[Glyph]]:
    """The lines of `layout`, with only those of these glyphs that have ink."""
    flags = iter((is_shown & inked_glyphs(lettering)).tolist())
    return [[glyph for glyph in line if next(flags)] for line in layout(lettering.text)]


def labels_in(
    picture: Picture, place: Transform = IDENTITY
) -> Iterator[tuple[Lettering, Transform]]:
    """Each text once, however often an effect repeats it, with the transform to the picture."""
    match picture:
        case Text():
            lettering, own = lettering_of(picture)
            yield lettering, place @ own
        case Image(Drawing(drawn, box), (x, y), (width, height)):
            fit = Transform(width / box.width, 0, 0, height / box.height, x, y)
            yield from labels_in(drawn, place @ fit)
        case Group(children, transform, effects):
            inside = place @ transform
            for child in (*children, *(held for effect in effects for held in effect.pictures)):
                yield from labels_in(child, inside)


def spans_of(lettering: Lettering, is_legible: Flags) -> list[Span]:
    """The characters that can be read. A line that shows in full is as it was typed."""
    text, boxes, is_inked = lettering.text, glyph_boxes(lettering), inked_glyphs(lettering)
    if is_inked.any() and not is_legible[is_inked].any():
        return []
    font, spans, start = font_for(text.font), [], 0
    typed = zip(text.string.splitlines(), text.string.splitlines(keepends=True), strict=True)
    for row, ((bare, ended), shown) in enumerate(zip(typed, shown_lines(text), strict=True)):
        glyphs, ems = shape_line(shown, font)
        own, baseline = slice(start, start := start + len(glyphs)), row * LINE_HEIGHT * EM
        if is_legible[own].all():
            inner = bare.strip() if text.align == "center" else bare
            before, left = bare[: bare.index(inner)], -EM * ems * SHARE_BEFORE_ANCHOR[text.align]
            after = ended[len(before + inner) :]
            spans.append(Span(before, inner, after, left, baseline, EM * ems))
            continue
        clusters = np.array(clusters_of(shown, font))
        ends = dict(pairwise([*np.unique(clusters).tolist(), len(shown)]))
        is_hidden = np.isin(clusters, clusters[~is_legible[own]])
        runs = [
            list(run) for hidden, run in groupby(range(len(glyphs)), is_hidden.item) if not hidden
        ]
        for run in sorted(runs, key=lambda run: clusters[run].min()):
            if len(inked := np.flatnonzero(is_inked[own][run])):
                run = run[inked[0] : inked[-1] + 1]
                string = "".join(shown[at : ends[at]] for at in np.unique(clusters[run]).tolist())
                left, right = boxes[own][run, 0].min(), boxes[own][run, 2].max()
                spans.append(Span("", string, " ", left, baseline, right - left))
    return spans


def inked_glyphs(lettering: Lettering) -> Flags:
    """False for spaces."""
    left, _, right, _ = glyph_boxes(lettering).T
    is_inked: Flags = left < right
    return is_inked
