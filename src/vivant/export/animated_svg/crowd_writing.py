"""The members of a crowd that changes, as markup."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from vivant.export.animated_svg.crowd_recording import CrowdRecording, Member
from vivant.export.animated_svg.morphing import tween
from vivant.export.animated_svg.tags import Tag, bundled, color_keys, length_keys, share_keys
from vivant.export.animated_svg.tracks import Flags, Frames, Timing
from vivant.export.animated_svg.transforms import Motion, place
from vivant.geometry.verbs import LINE, MOVE
from vivant.paint.plan.reach import pose_reach
from vivant.paint.svg.document import Document, ink_names, tagged


class CrowdWriter:
    """Writes a recording into its crowd's tag. `frames` are those in which the crowd shows."""

    def __init__(
        self,
        document: Document,
        timing: Timing,
        recording: CrowdRecording,
        frames: Frames,
        scale: float,
    ) -> None:
        self._document, self._timing, self._recording = document, timing, recording
        self._frames, self._scale = frames, scale
        self._poses = list(recording.poses)
        self._reaches = np.array([pose_reach(pose, recording.crowd) for pose in self._poses])
        self._ink, self._alpha = ink_names(recording.crowd)

    def write(self, crowd: Tag) -> None:
        timing, frames, gaps = self._timing, self._frames, np.diff(self._frames) > 1
        # Members would take on a group's fill, but not its filter or opacity.
        if self._ink != "filter":
            if (rgb := self._recording.shared_color(frames, slice(3))) is not None:
                crowd.play(timing, self._ink, color_keys(timing, frames, rgb, gaps))
                self._ink = ""
            if (alpha := self._recording.shared_color(frames, slice(3, 4))) is not None:
                crowd.play(timing, self._alpha, share_keys(timing, frames, alpha, gaps))
                self._alpha = ""
        crowd.content += bundled(timing, frames, list(self._things()))

    def _things(self) -> Iterator[tuple[str, Flags]]:
        """Neighbours that move as one, such as a trunk and its crown, share their tracks."""
        for _, run in groupby(self._recording.members(self._frames), key=_movement):
            parts = list(run)
            is_present = np.zeros(len(self._frames), dtype=np.bool_)
            is_present[parts[0].steps] = True
            timing, frames, hidden, shows = self._timing.presence(self._frames, is_present)
            if not len(frames):
                continue
            parts = [part.first(len(frames)) for part in parts]
            if self._recording.crowd.segments:
                lines = "".join(self._line(timing, frames, part).placed() for part in parts)
                yield tagged("g", hidden, shows + lines) if shows else lines, is_present
                continue
            reach = np.max([self._reaches[part.pose].max(axis=0) for part in parts], axis=0)
            motion = Motion(parts[0].at, parts[0].angle, parts[0].scale, reach)
            placement = place(timing, frames, motion, self._scale)
            tags = [self._member(timing, frames, part, placement.jumps) for part in parts]
            tag = tags[0] if len(tags) == 1 else Tag("g", "", "".join(it.placed() for it in tags))
            tag.attributes += hidden
            tag.content += shows
            yield tag.placed(placement), is_present

    def _member(self, timing: Timing, frames: Frames, member: Member, leaps: Flags) -> Tag:
        tag, largest = Tag("use"), self._scale * float(np.abs(member.scale).max())
        numbers = member.pose.tolist()
        address = {n: self._document.pose(self._poses[n], largest) for n in dict.fromkeys(numbers)}
        tag.attributes += f' href="{address[numbers[0]]}"'
        if len(address) > 1:
            is_closed = frames[-1] == timing.count and not leaps[-1]
            texts = [address[n] for n in numbers]
            tag.content += timing.flip_book(frames, texts, "href", is_closed)
        return self._inked(tag, timing, frames, member, leaps)

    def _line(self, timing: Timing, frames: Frames, line: Member) -> Tag:
        verbs = np.array([MOVE] + [LINE] * self._recording.crowd.segments, dtype=np.uint8)
        tag, (keys, leaps) = Tag("path"), tween(timing, frames, verbs, line.at, self._scale)
        tag.play_outline(timing, keys)
        widths = length_keys(timing, frames, "stroke-width", line.scale, leaps, self._scale)
        tag.play(timing, "stroke-width", widths)
        return self._inked(tag, timing, frames, line, leaps)

    def _inked(self, tag: Tag, timing: Timing, frames: Frames, member: Member, leaps: Flags) -> Tag:
        rgb, alpha = member.color[:, :3], member.color[:, 3:]
        if self._ink == "filter" and rgb.min() < 1:
            matrix = Tag("feColorMatrix")
            matrix.play(timing, "values", color_keys(timing, frames, rgb, leaps, as_tint=True))
            tag.attributes += self._document.tint(matrix.attributes, matrix.content)
        elif self._ink not in ("", "filter"):
            tag.play(timing, self._ink, color_keys(timing, frames, rgb, leaps))
        if self._alpha:
            tag.play(timing, self._alpha, share_keys(timing, frames, alpha, leaps))
        return tag


def _movement(member: Member) -> tuple[bytes, ...]:
    return tuple(each.tobytes() for each in (member.steps, member.at, member.angle, member.scale))
