"""The members of a crowd that changes, as markup."""

from collections.abc import Iterator
from functools import reduce
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np

from vivant.export.animated_svg.outline_writing import play_outline
from vivant.export.animated_svg.sprite_sheets import Sprite, least_height, play_sheet
from vivant.export.animated_svg.tags import SHARE, Placing, Tag, bundled, colors, placing_of, tints
from vivant.export.animated_svg.timing import Timing, numbers_in
from vivant.export.tracks.channels import WIDTH, Flags
from vivant.export.tracks.crowds import Body, CrowdRecording, Member
from vivant.export.tracks.outlines import morph_of_line
from vivant.export.tracks.poses import cycles_in, stand_ins
from vivant.export.tracks.transforms import Placement
from vivant.export.tracks.user_space import UserSpace
from vivant.geometry.arrays import Floats
from vivant.geometry.box import Bounds
from vivant.geometry.extent import NOWHERE, Extent, padded, union
from vivant.paint.svg.crowds import ink_names
from vivant.paint.svg.document import Document
from vivant.paint.svg.elements import Element

_SMALLEST_SCALE = 1e-9


class _Draft(NamedTuple):
    """A body, written but for its poses, which wait until all are known. Its samples can go."""

    is_present: Flags
    placing: Placing
    tags: list[Tag]  # for each member: a whole line, or else its ink
    sprites: list[Sprite]
    extent: Extent


class CrowdWriter:
    """Writes a recording into its crowd's tag."""

    def __init__(
        self, document: Document, timing: Timing, recording: CrowdRecording, scale: float
    ) -> None:
        self._document, self._timing, self._recording = document, timing, recording
        self._scale = scale
        self._is_filled = recording.crowd.stroke is None
        self._ink, self._alpha = ink_names(recording.crowd)

    def write(self, crowd: Tag, space: UserSpace) -> None:
        timing, span = self._timing, self._timing.span
        # Members would take on a group's fill, but not its filter or opacity.
        if self._ink != "filter":
            if (rgb := self._recording.shared_color(span.frames, slice(3))) is not None:
                crowd.play(timing, self._ink, span.color(rgb, span.gaps), colors)
                self._ink = ""
            if (alpha := self._recording.shared_color(span.frames, slice(3, 4))) is not None:
                crowd.play(timing, self._alpha, span.share(alpha, span.gaps), SHARE)
                self._alpha = ""
        drafts = [self._draft(it) for it in self._recording.bodies(span, self._scale, space)]
        poses = self._poses(crowd, drafts)
        crowd.content += bundled(timing, [(_finished(it, poses), it.is_present) for it in drafts])

    def _draft(self, body: Body) -> _Draft:
        timing, placement = self._timing.during(body.presence)[0], body.placement
        placing = placing_of(self._timing, placement, body.presence)
        if placement is None:
            lines = [self._line(timing, line) for line in body.members]
            return _Draft(body.is_present, placing, lines, [], NOWHERE)
        leaps, height = placement.leaps, least_height(placement.scale)
        inks = [self._inked(Tag("use"), timing, it, leaps, placement.radius) for it in body.members]
        sprites = [Sprite(it.pose, timing, leaps, self._largest(it), height) for it in body.members]
        return _Draft(body.is_present, placing, inks, sprites, _extent(placement, self._scale))

    def _poses(self, crowd: Tag, drafts: list[_Draft]) -> Iterator[tuple[Tag, str]]:
        """What shows each member's poses, and the motion that picks one if that is a sheet."""
        poses, tolerance = self._recording.poses, self._timing.span.tolerance
        sprites = [it for draft in drafts for it in draft.sprites]
        numbers = stand_ins(poses, [(it.pose, tolerance / it.largest) for it in sprites])
        self._document.stand_ins |= zip(poses, (poses[n] for n in numbers), strict=True)
        sheets: dict[int, tuple[Tag, str]] = {}
        if sprites and (cycles := cycles_in(poses)):
            region = Bounds(*reduce(union, (it.extent for it in drafts)))
            for cycle in cycles:
                kept = np.unique(numbers[cycle.first : cycle.first + len(cycle)]) - cycle.first
                sheets |= play_sheet(self._document, cycle, kept, sprites, region, self._is_filled)
            if sheets:
                clip = Element("clipPath", {}, (Element("rect", {"region": region}),))
                crowd.attributes += self._document.attribute("clip-path", clip, self._scale)
        return (
            sheets.get(n) or (self._flip_book(it, numbers[it.pose].tolist()), "")
            for n, it in enumerate(sprites)
        )

    def _largest(self, member: Member) -> float:
        return max(self._scale * float(np.abs(member.scale).max()), _SMALLEST_SCALE)

    def _flip_book(self, sprite: Sprite, numbers: list[int]) -> Tag:
        timing, leaps, poses = sprite.timing, sprite.leaps, self._recording.poses
        address = {
            n: self._document.pose(poses[n], sprite.largest, self._is_filled)
            for n in dict.fromkeys(numbers)
        }
        tag = Tag("use", f' href="{address[numbers[0]]}"')
        if len(set(address.values())) > 1:
            is_closed = timing.span.frames[-1] == timing.span.count and not leaps[-1]
            tag.content += timing.flip_book([address[n] for n in numbers], "href", is_closed)
        return tag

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


def _finished(draft: _Draft, poses: Iterator[tuple[Tag, str]]) -> str:
    """It takes the next of the `poses` for each of its sprites."""
    if not draft.sprites:
        lines = "".join(it.placed() for it in draft.tags)
        return Tag("g", "", lines).placed(draft.placing) if draft.placing.tracks else lines
    parts = list(islice(poses, len(draft.sprites)))
    for (tag, _), ink in zip(parts, draft.tags, strict=True):
        tag.attributes += ink.attributes
        tag.content += ink.content
    # Sheets that move alike, such as those of a fish's stripes, share their motion.
    tags: list[Tag] = []
    for motion, run in groupby(parts, key=lambda it: it[1]):
        own = [tag for tag, _ in run]
        if motion:
            own = [_as_one(own)]
            own[0].content = motion + own[0].content
        tags += own
    return _as_one(tags).placed(draft.placing)


def _as_one(tags: list[Tag]) -> Tag:
    """One that is free to be moved."""
    is_free = len(tags) == 1 and not tags[0].content.startswith("<animateMotion")
    return tags[0] if is_free else Tag("g", "", "".join(it.placed() for it in tags))


def _extent(placement: Placement, scale: float) -> Extent:
    """Round all that it paints, with room for a track to stray, and to carry on past a cut."""
    at = placement.at
    step = np.abs(np.diff(at.values, axis=0))[~at.jumps].max(initial=0)
    room = 2 * (placement.radius.max() / scale + step + at.tolerance * np.max(at.leeway))
    (left, top), (right, bottom) = at.values.min(axis=0).tolist(), at.values.max(axis=0).tolist()
    return padded((left, top, right, bottom), float(room))
