"""The members of a crowd that changes, as markup."""

from collections.abc import Iterator

import numpy as np

from vivant.export.animated_svg.outline_writing import play_outline
from vivant.export.animated_svg.tags import SHARE, Tag, bundled, colors, tints
from vivant.export.animated_svg.timing import Timing, numbers_in
from vivant.export.tracks.channels import WIDTH, Flags
from vivant.export.tracks.crowds import CrowdRecording, Member
from vivant.export.tracks.kernels.restacking import Indices
from vivant.export.tracks.outlines import morph_of_line
from vivant.export.tracks.poses import flip_books, stand_ins
from vivant.export.tracks.transforms import Placement
from vivant.geometry.arrays import Floats
from vivant.paint.svg.document import Document, ink_names, tagged


class CrowdWriter:
    """Writes a recording into its crowd's tag."""

    def __init__(
        self, document: Document, timing: Timing, recording: CrowdRecording, scale: float
    ) -> None:
        self._document, self._timing, self._recording = document, timing, recording
        self._scale = scale
        self._is_filled = recording.crowd.stroke is None
        self._ink, self._alpha = ink_names(recording.crowd)

    def write(self, crowd: Tag) -> None:
        timing, span = self._timing, self._timing.span
        # Members would take on a group's fill, but not its filter or opacity.
        if self._ink != "filter":
            if (rgb := self._recording.shared_color(span.frames, slice(3))) is not None:
                crowd.play(timing, self._ink, span.color(rgb, span.gaps), colors)
                self._ink = ""
            if (alpha := self._recording.shared_color(span.frames, slice(3, 4))) is not None:
                crowd.play(timing, self._alpha, span.share(alpha, span.gaps), SHARE)
                self._alpha = ""
        crowd.content += bundled(timing, list(self._things()))

    def _things(self) -> Iterator[tuple[str, Flags]]:
        bodies = list(self._recording.bodies(self._timing.span, self._scale))
        books = self._flip_books([it for body in bodies if body.placement for it in body.members])
        for body in bodies:
            timing, hidden, shows = self._timing.during(body.presence)
            if body.placement is None:
                lines = "".join(self._line(timing, line).placed() for line in body.members)
                yield tagged("g", hidden, shows + lines) if shows else lines, body.is_present
                continue
            tags = [self._member(timing, it, next(books), body.placement) for it in body.members]
            tag = tags[0] if len(tags) == 1 else Tag("g", "", "".join(it.placed() for it in tags))
            yield tag.placed(self._timing, body.placement, body.presence), body.is_present

    def _flip_books(self, members: list[Member]) -> Iterator[Indices]:
        tolerance, poses = self._timing.span.tolerance, self._recording.poses
        showings = [(it.pose, tolerance / max(self._largest(it), 1e-9)) for it in members]
        numbers = stand_ins(poses, showings)
        self._document.stand_ins |= zip(poses, (poses[n] for n in numbers), strict=True)
        return flip_books(poses, numbers, showings)

    def _largest(self, member: Member) -> float:
        return self._scale * float(np.abs(member.scale).max())

    def _member(self, timing: Timing, member: Member, pages: Indices, placement: Placement) -> Tag:
        tag, largest, leaps = Tag("use"), self._largest(member), placement.leaps
        numbers, poses = pages.tolist(), self._recording.poses
        address = {
            n: self._document.pose(poses[n], largest, self._is_filled)
            for n in dict.fromkeys(numbers)
        }
        tag.attributes += f' href="{address[numbers[0]]}"'
        if len(set(address.values())) > 1:
            is_closed = timing.span.frames[-1] == timing.span.count and not leaps[-1]
            tag.content += timing.flip_book([address[n] for n in numbers], "href", is_closed)
        return self._inked(tag, timing, member, leaps, placement.radius)

    def _line(self, timing: Timing, line: Member) -> Tag:
        tag, morph = Tag("path"), morph_of_line(timing.span, line.at, self._scale)
        play_outline(tag, timing, [morph])
        widths = timing.span.length(line.scale, morph.points.jumps, self._scale, WIDTH)
        tag.play(timing, "stroke-width", widths, numbers_in("%", 0))
        return self._inked(tag, timing, line, morph.points.jumps)

    def _inked(
        self,
        tag: Tag,
        timing: Timing,
        member: Member,
        leaps: Flags,
        radius: Floats | float = np.inf,
    ) -> Tag:
        span, rgb, alpha = timing.span, member.color[:, :3], member.color[:, 3:]
        if self._ink == "filter" and rgb.min() < 1:
            matrix = Tag("feColorMatrix")
            matrix.play(timing, "values", span.color(rgb, leaps, radius), tints)
            tag.attributes += self._document.tint(matrix.attributes, matrix.content)
        elif self._ink not in ("", "filter"):
            tag.play(timing, self._ink, span.color(rgb, leaps, radius), colors)
        if self._alpha:
            tag.play(timing, self._alpha, span.share(alpha, leaps), SHARE)
        return tag
