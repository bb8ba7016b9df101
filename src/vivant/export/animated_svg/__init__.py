"""Animated SVG: SMIL with no script, so that it plays inside `<img>`."""

from collections.abc import Iterable, Sequence

from vivant.export.animated_svg.timing import Timing
from vivant.export.animated_svg.writing import Writer
from vivant.export.formats import USUAL_QUALITY
from vivant.export.poster import best_frame
from vivant.export.tracks import COARSEST, FEATURES, Recording
from vivant.export.tracks.recording import Track
from vivant.export.tracks.tracing import simplified
from vivant.export.tracks.user_space import UserSpace
from vivant.geometry.path import Path
from vivant.paint.svg import to_svg
from vivant.paint.svg.document import Document
from vivant.paint.svg.elements import Element, label_elements
from vivant.paint.vector.text import texts_in
from vivant.picture.nodes import Group, Picture
from vivant.scene.sizes import Paper
from vivant.scene.stage import Size

# What holds still is rounded to this share of the tolerance.
_STILL_SHARE = 0.8
# And a pose is traced to within this share of that.
_TRACED_SHARE = 0.5


def animated_svg(
    pictures: Iterable[Picture],
    size: Size,
    fps: float,
    *,
    metadata: str | None = None,
    quality: int = USUAL_QUALITY,
    plays: int | None = None,
    posters: Sequence[int] = (0,),
    paper: Paper | None = None,
) -> str:
    """A document that plays these frames, whose units are pixels, for ever or `plays` times.

    Frames are taken one at a time. The first that the format cannot hold raises `VivantError`.
    `quality`, from 1 to 100, says how closely tracks are followed. The best of the frames
    `posters` shows where nothing may move.
    """
    recording = Recording(size, fps, "An animated SVG")
    opening, stills, lowered_stills = Group(()), {}, {}
    labels = Track(opening, -1, recording.admission)
    for frame, picture in enumerate(pictures):
        lowered = recording.add(picture)
        labels.show(texts := Group(tuple(Group((it,), at) for it, at in texts_in(picture))), frame)
        if frame == 0:
            opening = texts
        if frame in posters:
            stills[frame], lowered_stills[frame] = picture, lowered
    root, span = recording.finish(quality)
    if not root.changes:
        return to_svg(picture, size, metadata=metadata, paper=paper)
    labels.show(opening, span.count)

    precision = _STILL_SHARE * min(span.tolerance, COARSEST)
    document = Document(size, FEATURES, recording.visibility, precision, _simplify)
    timing = Timing(span, fps, document.new_id(), plays)
    moving = Writer(document, timing, UserSpace(size)).write(root, 1.0)
    moving += Writer(document, timing, UserSpace(size), as_labels=True).write(labels, 1.0)
    if timing.clock in moving or document.mentions(timing.clock):
        moving = timing.clock_element() + moving
    if plays:
        last = document.share([lowered], 1.0)
        last += document.write(Element("g", {}, tuple(label_elements(picture))), 1.0)
        moving = timing.and_then(moving, last)
    poster = best_frame(stills, posters, size)
    held = document.write(
        Element("g", {}, (lowered_stills[poster], *label_elements(stills[poster]))), 1.0
    )
    moves, holds = document.new_id(), document.new_id()
    # The still is what shows by default, so viewers that play no animation get it too.
    body = (
        "<style>@media (prefers-reduced-motion:no-preference)"
        f"{{.{moves}{{display:inline}}.{holds}{{display:none}}}}</style>"
        f'<g class="{moves}" display="none">{moving}</g>'
        f'<g class="{holds}">{held}</g>'
    )
    return document.finish(body, metadata, paper)


def _simplify(pose: Path, precision: float) -> Path:
    return simplified(pose, _TRACED_SHARE * precision)
