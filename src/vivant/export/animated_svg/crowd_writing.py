"""The members of a crowd that changes, as markup."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from vivant.export.animated_svg.outline_writing import play_outline
from vivant.export.animated_svg.sprite_sheets import Sprite, least_height, play_sheet
from vivant.export.animated_svg.tags import SHARE, Moves, Tag, bundled, colors, moves_of, tints
from vivant.export.animated_svg.timing import Timing, numbers_in
from vivant.export.tracks.channels import WIDTH, Flags
from vivant.export.tracks.crowds import Body, CrowdRecording, Member
from vivant.export.tracks.outlines import morph_of_line
from vivant.export.tracks.poses import cycles_in, stand_ins
from vivant.export.tracks.transforms import Placement
from vivant.export.tracks.user_space import UserSpace
from vivant.geometry.arrays import Floats
from vivant.geometry.box import Bounds
from vivant.paint.svg.document import Document, ink_names
from vivant.paint.svg.elements import Element

_SMALLEST_SCALE = 1e-9


class _Draft(NamedTuple):
    """A body, with a tag for each member. A `<use>` lacks its pose."""

    tags: list[Tag]
    moves: Moves
    is_present: Flags


class _Pose(NamedTuple):
    address: str
    motion: str = ""  # of a sprite sheet
    pages: str = ""  # of a flip book


class CrowdWriter:
    """Writes a recording into its crowd's tag."""

    def __init__(
        self, document: Document, timing: Timing, recording: CrowdRecording, scale: float
    ) -> None:
        self._document, self._timing, self._recording = document, timing, recording
        self._scale = scale
        self._is_filled = recording.crowd.stroke is None
        self._ink, self._alpha = ink_names(recording.crowd)
        self._sprites: list[Sprite] = []
        self._corners: list[Floats] = []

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
        # Each is written at once, but for its poses, which depend on all the others.
        drafts = [self._draft(it) for it in self._recording.bodies(span, self._scale, space)]
        poses = self._poses(crowd)
        things = [(_finished(it, poses), it.is_present) for it in drafts]
        crowd.content += bundled(timing, things)

    def _draft(self, body: Body) -> _Draft:
        timing = self._timing.during(body.presence)[0]
        moves = moves_of(self._timing, placement := body.placement, body.presence)
        if placement is None:
            return _Draft([self._line(timing, it) for it in body.members], moves, body.is_present)
        self._corners += _corners(placement, self._scale)
        tags, leaps, height = [], placement.leaps, least_height(placement.scale)
        for member in body.members:
            largest = max(self._scale * float(np.abs(member.scale).max()), _SMALLEST_SCALE)
            self._sprites.append(Sprite(member.pose, timing, leaps, largest, height))
            tags.append(self._inked(Tag("use"), timing, member, leaps, placement.radius))
        return _Draft(tags, moves, body.is_present)

    def _poses(self, crowd: Tag) -> Iterator[_Pose]:
        poses, sprites = self._recording.poses, self._sprites
        tolerance = self._timing.span.tolerance
        numbers = stand_ins(poses, [(it.poses, tolerance / it.largest) for it in sprites])
        self._document.stand_ins |= zip(poses, (poses[n] for n in numbers), strict=True)
        sheets: dict[int, tuple[str, str]] = {}
        if sprites and (cycles := cycles_in(poses)):
            corners = np.array(self._corners)
            region = Bounds(*corners.min(axis=0).tolist(), *corners.max(axis=0).tolist())
            for cycle in cycles:
                kept = np.unique(numbers[cycle.first : cycle.first + len(cycle)]) - cycle.first
                sheets |= play_sheet(self._document, cycle, kept, sprites, region, self._is_filled)
            if sheets:
                clip = Element("clipPath", {}, (Element("rect", {"region": region}),))
                crowd.attributes += self._document.attribute("clip-path", clip, self._scale)
        return (
            _Pose(*sheets[n]) if n in sheets else self._flip_book(it, numbers[it.poses].tolist())
            for n, it in enumerate(sprites)
        )

    def _flip_book(self, sprite: Sprite, numbers: list[int]) -> _Pose:
        timing, poses = sprite.timing, self._recording.poses
        address = {
            n: self._document.pose(poses[n], sprite.largest, self._is_filled)
            for n in dict.fromkeys(numbers)
        }
        pages = ""
        if len(set(address.values())) > 1:
            is_closed = timing.span.frames[-1] == timing.span.count and not sprite.leaps[-1]
            pages = timing.flip_book([address[n] for n in numbers], "href", is_closed)
        return _Pose(address[numbers[0]], pages=pages)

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


def _finished(draft: _Draft, poses: Iterator[_Pose]) -> str:
    """It takes one of the `poses` for each of its members."""
    if draft.tags[0].name == "path":
        lines = "".join(it.placed() for it in draft.tags)
        return Tag("g", "", lines).moved(draft.moves) if draft.moves.animations else lines
    tags: list[Tag] = []
    # Sheets that move alike, such as those of a fish's stripes, share their motion.
    for motion, run in groupby(zip(draft.tags, poses, strict=False), key=lambda it: it[1].motion):
        own = [
            Tag("use", f' href="{pose.address}"{tag.attributes}', pose.pages + tag.content)
            for tag, pose in run
        ]
        if motion:
            own = [_as_one(own)]
            own[0].content = motion + own[0].content
        tags += own
    return _as_one(tags).moved(draft.moves)


def _as_one(tags: list[Tag]) -> Tag:
    """One that is free to be moved."""
    is_free = len(tags) == 1 and not tags[0].content.startswith("<animateMotion")
    return tags[0] if is_free else Tag("g", "", "".join(it.placed() for it in tags))


def _corners(placement: Placement, scale: float) -> list[Floats]:
    """Round all that it paints, with room for a track to stray, and to carry on past a cut."""
    at = placement.at
    step = np.abs(np.diff(at.values, axis=0))[~at.jumps].max(initial=0)
    room = 2 * (placement.radius.max() / scale + step + at.tolerance * np.max(at.leeway))
    return [at.values.min(axis=0) - room, at.values.max(axis=0) + room]
