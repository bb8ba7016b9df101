"""What vector formats need of text: its glyphs one by one, and its string as a label."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from vivant.caching import cached
from vivant.geometry.arrays import Floats
from vivant.geometry.extent import NOWHERE, Extent
from vivant.geometry.transform import IDENTITY, Transform
from vivant.media.fonts.glyphs import TYPESETTER
from vivant.picture.color import BLACK, Color
from vivant.picture.nodes import Drawing, Group, Image, Picture, Text
from vivant.picture.style import Fill, LinearGradient, RadialGradient, Stroke
from vivant.picture.text.glyphs import Lettering
from vivant.picture.text.layout import Line

# Text is laid out at this size and then scaled, so one that grows keeps its outlines.
EM = 100.0
_ENTRY_BYTES = 512
# One for each glyph of a text, line after line.
Flags: TypeAlias = NDArray[np.bool_]


class Span(NamedTuple):
    """Characters that lie side by side, and the blanks on either side of them."""

    before: str
    text: str
    after: str
    left: float
    baseline: float
    width: float


def lettering_of(text: Text) -> tuple[Lettering, Transform]:
    """With the transform from the units of `standard_text` to the text's."""
    k, (x, y) = text.size / EM, text.at
    return text.lettering, Transform(k, 0.0, 0.0, k, x, y)


def standard_text(lettering: Lettering) -> Text:
    """In black at the origin, and of the size `EM`."""
    string, font, axes, align, tracking, wrap, glyphs = lettering
    spacing = EM * tracking, None if wrap is None else EM * wrap
    return Text(string, (0.0, 0.0), EM, BLACK, font, align, None, *spacing, axes, glyphs)


def standard_extent(lettering: Lettering) -> Extent:
    return TYPESETTER.ink(standard_text(lettering))


def has_colors(text: Text) -> bool:
    """Whether some of its glyphs have colours of their own."""
    lines = TYPESETTER.lines(text.lettering)
    return any(glyph.colors is not None for line in lines for glyph in line.glyphs)


def has_ink(text: Text, least_alpha: float) -> bool:
    fills = filter(None, (text.fill, text.stroke.fill if text.stroke else None))
    colors = (it for fill in fills for it in ((fill,) if isinstance(fill, Color) else fill.colors))
    return any(color.a >= least_alpha for color in colors) or has_colors(text)


@cached(lambda boxes: _ENTRY_BYTES + 2 * boxes.nbytes, share=1 / 32)
def glyph_boxes(lettering: Lettering) -> Floats:
    """The (n, 4) bounds of each glyph's ink. That of a space is `NOWHERE`."""
    boxes = []
    for line in TYPESETTER.lines(lettering):
        for glyph in line.glyphs:
            left, top, right, bottom = glyph.outline.bounds
            x, y = line.left + glyph.x, line.baseline + glyph.y
            box = EM * (left + x), EM * (top + y), EM * (right + x), EM * (bottom + y)
            boxes.append(box if left < right and top < bottom else NOWHERE)
    return np.array(boxes, dtype=np.float64).reshape(-1, 4)


def shown_glyphs(lettering: Lettering, is_shown: Flags) -> list[Line]:
    """Its lines, with only those of these glyphs that have ink."""
    flags = iter((is_shown & inked_glyphs(lettering)).tolist())
    return [
        line._replace(glyphs=[glyph for glyph in line.glyphs if next(flags)])
        for line in TYPESETTER.lines(lettering)
    ]


def texts_in(picture: Picture, place: Transform = IDENTITY) -> Iterator[tuple[Text, Transform]]:
    """Each text once, however often an effect repeats it, with the transform to the picture."""
    match picture:
        case Text():
            yield picture, place
        case Image(Drawing(drawn, box), (x, y), (width, height)):
            fit = Transform(width / box.width, 0, 0, height / box.height, x, y)
            yield from texts_in(drawn, place @ fit)
        case Group(children, transform, effects):
            inside = place @ transform
            for child in (*children, *(held for effect in effects for held in effect.pictures)):
                yield from texts_in(child, inside)


def labels_in(picture: Picture) -> Iterator[tuple[Lettering, Transform]]:
    """The same, with the transform from the units of `standard_text`."""
    for text, place in texts_in(picture):
        lettering, own = lettering_of(text)
        yield lettering, place @ own


def in_standard_units(text: Text) -> tuple[Fill | None, Stroke | None]:
    """Its fill and stroke, for the outlines of `standard_text`."""
    _, place = lettering_of(text)
    back = place.inverse() if place.determinant else IDENTITY
    if pen := text.stroke:
        k, fill = back.a, _carried(pen.fill, back)
        dash = tuple(k * length for length in pen.dash)
        pen = replace(
            pen, fill=fill, width=k * pen.width, dash=dash, dash_offset=k * pen.dash_offset
        )
    return None if text.fill is None else _carried(text.fill, back), pen


def _carried(fill: Fill, to: Transform) -> Fill:
    """The fill after a transform that only scales evenly and moves."""

    def point(x: float, y: float) -> tuple[float, float]:
        return to.a * x + to.e, to.a * y + to.f

    match fill:
        case LinearGradient():
            return replace(fill, start=point(*fill.start), end=point(*fill.end))
        case RadialGradient():
            return replace(fill, center=point(*fill.center), radius=fill.radius * to.a)
    return fill


def spans_of(lettering: Lettering, is_legible: Flags) -> list[Span]:
    """The characters that can be read. A line that shows in full is as it was typed."""
    boxes, is_inked = glyph_boxes(lettering), inked_glyphs(lettering)
    if is_inked.any() and not is_legible[is_inked].any():
        return []
    lines, spans, start = TYPESETTER.lines(lettering), [], 0
    typed, ended = (lettering.string.splitlines(keepends) for keepends in (False, True))
    parts = Counter(line.row for line in lines)
    for shown, glyphs, left, baseline, width, row in lines:
        own, baseline = slice(start, start := start + len(glyphs)), EM * baseline
        if is_legible[own].all():
            before, inner, after = "", shown, "\n"
            if parts[row] == 1:
                inner = typed[row].strip() if lettering.align == "center" else typed[row]
                before = typed[row][: typed[row].index(inner)]
                after = ended[row][len(before + inner) :]
            spans.append(Span(before, inner, after, EM * left, baseline, EM * max(width, 0.0)))
            continue
        clusters = np.array([glyph.cluster for glyph in glyphs])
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
