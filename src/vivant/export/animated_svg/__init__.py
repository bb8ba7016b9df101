"""Animated SVG: SMIL with no script, so that it plays inside `<img>`."""

import math
from collections.abc import Iterable

import numpy as np

from vivant.errors import VivantError
from vivant.export.animated_svg.recording import Slot
from vivant.export.animated_svg.tracks import Timing
from vivant.export.animated_svg.writing import Writer
from vivant.export.formats import QUALITY_MARKS, USUAL_QUALITY
from vivant.export.tracks.admission import Admission
from vivant.geometry.arrays import as_number
from vivant.paint.svg import to_svg
from vivant.paint.svg.document import Document
from vivant.paint.svg.elements import Element, label_elements
from vivant.paint.vector.blending import blends
from vivant.paint.vector.lowering import Features, Lowering
from vivant.paint.vector.visibility import Visibility
from vivant.picture.nodes import Echo, Group, Picture, Shape, Text
from vivant.picture.operations.walk import sources_of, walk
from vivant.scene.stage import Size

# How far a thing may stray from its true place: a share of the diagonal, since an SVG is shown
# at any size, but within these many pixels.
_TOLERANCE = 1 / 2200
_FINEST, _COARSEST = 0.1, 0.45
# At each of the marks of `quality`.
_TOLERANCE_FACTORS = (6, 2.5, 1, 0.25)
# What holds still is rounded to this share of the tolerance.
_STILL_SHARE = 0.8
# A browser would paint a drawing's shapes again in every frame, so one of more than about a
# hundred goes in as an image.
FEATURES = Features(
    addition=True, filters=True, most_tints=math.inf, heaviest_symbol=128_000, motion=True
)


def animated_svg(
    pictures: Iterable[Picture],
    size: Size,
    fps: float,
    *,
    metadata: str | None = None,
    quality: int = USUAL_QUALITY,
) -> str:
    """A document that plays these frames, whose units are pixels, for ever.

    Frames are taken one at a time. The first that the format cannot hold raises `VivantError`.
    `quality`, from 1 to 100, says how closely tracks are followed.
    """
    if as_number("fps", fps) <= 0:
        raise VivantError(f"`fps` must be above 0, not {fps:g}.")
    frames = iter(pictures)
    if (first := next(frames, None)) is None:
        raise VivantError("An animated SVG needs at least one frame.")
    admission, visibility = Admission(size, "An animated SVG"), Visibility(size)
    lowering = Lowering(size, FEATURES, visibility)

    def element_of(picture: Picture) -> Element:
        nodes = [node for node in walk(picture, drawings=False) if type(node) is not Shape]
        admission.admit(nodes)
        if any(isinstance(node, Text | Echo) or sources_of(node) for node in nodes):
            visibility.observe(lowered := lowering.lower(picture))
            return Element("g", {}, (lowered, *label_elements(picture)))
        lowered = lowering.lower(picture) if any(map(blends, nodes)) else Group((picture,))
        return Element("g", {}, (lowered,))

    opening = element_of(first)
    root, count = Slot(opening, 0, admission), 1
    for count, picture in enumerate(frames, start=2):
        root.show(element_of(picture), count - 1)
    if not root.changes:
        return to_svg(first, size, metadata=metadata)
    # The seam is a step like any other: what comes round is tweened across it, and the rest jumps.
    root.show(opening, count)

    tolerance = min(max(math.hypot(*size) * _TOLERANCE, _FINEST), _COARSEST)
    tolerance *= float(np.interp(quality, QUALITY_MARKS, _TOLERANCE_FACTORS))
    document = Document(size, FEATURES, visibility, _STILL_SHARE * min(tolerance, _COARSEST))
    timing = Timing(count, fps, tolerance, document.new_id(), 0, count)
    moving = Writer(document, timing, np.arange(count + 1, dtype=np.int64)).write(root, 1.0)
    if timing.clock in moving:
        moving = timing.clock_element() + moving
    plays, holds = document.new_id(), document.new_id()
    # The still is what shows by default, so viewers that play no animation get it too.
    body = (
        "<style>@media (prefers-reduced-motion:no-preference)"
        f"{{.{plays}{{display:inline}}.{holds}{{display:none}}}}</style>"
        f'<g class="{plays}" display="none">{moving}</g>'
        f'<g class="{holds}">{document.write(opening, 1.0)}</g>'
    )
    return document.finish(body, metadata)
