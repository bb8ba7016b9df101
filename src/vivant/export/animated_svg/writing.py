"""A recording as markup."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np

from vivant.export.animated_svg.morphing import morph
from vivant.export.animated_svg.placing import (
    ROUND_STEPS,
    SMALL_MOVE,
    Motion,
    Placement,
    place,
    take_apart,
)
from vivant.export.animated_svg.recording import Changes, History, Slot
from vivant.export.animated_svg.roster import Member, Roster
from vivant.export.animated_svg.tracks import Flags, Frames, Keys, Timeline, find_jumps, numbers_in
from vivant.geometry.arrays import Floats
from vivant.geometry.box import Bounds
from vivant.geometry.path import Path
from vivant.geometry.transform import Transform
from vivant.paint.svg.elements import DEFAULTS, SHARES
from vivant.paint.svg.notation import hex_color, step_within
from vivant.paint.svg.sheet import Sheet, ink_names, tagged, tint_matrix
from vivant.paint.vector_bounds import reach_of, union
from vivant.picture.color import Color

# How far a colour may stray, in levels, and an alpha or the place of a stop, as a share.
_COLOR_TOLERANCE = 1.5
_SHARE_TOLERANCE = 0.006
# A change of colour or alpha up to this share of the range is tweened, however sudden.
_SMALL_CHANGE = 0.05
# Widths and blurs show along a whole outline, so they get this share of the tolerance.
_FINER = {"stroke-width": 0.2, "stdDeviation": 0.2, "r": 0.5, "rx": 0.5, "ry": 0.5}
_NEVER_NEGATIVE = {*_FINER, "width", "height", "stroke-dasharray"}
_PLACES = {"x", "y", "cx", "cy", "x1", "y1", "x2", "y2"}
# A longer outline that holds still is defined once, for the still picture to share.
_FEW_POINTS = 24
# Between two frames, the pose of the nearer one is nearer the truth.
_POSE_LEAD = 0.5
_SMALLEST_SCALE = 1e-9


@dataclass(slots=True)
class _Tag:
    """An element in the making."""

    name: str
    attributes: str = ""
    content: str = ""

    def placed(self, placement: Placement | None) -> str:
        if placement is None:
            return tagged(self.name, self.attributes, self.content)
        outer, inner = (
            f' transform="{it}"' * bool(it) for it in (placement.outer, placement.inner)
        )
        if not inner:
            return tagged(self.name, outer + self.attributes, placement.animations + self.content)
        inside = tagged(self.name, inner + self.attributes, self.content)
        return tagged("g", outer, placement.animations + inside)


class Writer:
    """Each `frames` lists those in which the thing shows. Each `scale` is as in `Sheet`."""

    def __init__(self, sheet: Sheet, timeline: Timeline) -> None:
        self._sheet = sheet
        self._timeline = timeline

    def write(self, root: Slot) -> str:
        return self._slot(root, np.arange(self._timeline.count + 1, dtype=np.int64), 1.0)

    def _slot(self, slot: Slot, frames: Frames, scale: float) -> str:
        if (changes := slot.changes) is None:
            return self._sheet.write(slot.part, scale)
        tag, placement = _Tag(changes.element.tag), None
        records = dict(changes.attributes)
        leaps = np.diff(frames) > 1
        if isinstance(history := records.pop("transform", None), History):
            transforms = [it for it in history.values if isinstance(it, Transform)]
            if len(transforms) == 1:
                tag.attributes += self._sheet.attribute("transform", transforms[0], scale)
            else:
                motion = take_apart(_numbers(history, frames), changes.extent, frames)
                placement = place(self._timeline, frames, motion, scale)
                leaps = placement.jumps
            scale = max(scale * max(it.stretch for it in transforms), _SMALLEST_SCALE)
        if isinstance(history := records.pop("d", None), History):
            leaps |= self._outline(tag, history, frames, scale)
        # A thing that jumps does so in all its attributes at once.
        places = [records[name] for name in records if name in _PLACES]
        if moved := [_numbers(it, frames) for it in places if isinstance(it, History)]:
            leaps |= find_jumps(frames, np.hstack(moved), SMALL_MOVE / scale)
        for name, record in records.items():
            if isinstance(record, Slot):
                address = self._sheet.define(self._slot(record, frames, scale))
                tag.attributes += f' {name}="{address}"'
            else:
                self._attribute(tag, name, record, frames, leaps, scale)
        if changes.roster:
            self._crowd(tag, changes.roster, frames, scale)
        tag.content += "".join(self._children(changes, frames, scale)) + changes.element.markup
        return tag.placed(placement)

    def _children(self, changes: Changes, frames: Frames, scale: float) -> Iterator[str]:
        lineup = changes.children.lineup
        for flags, together in groupby(lineup, key=lambda slot: slot.is_present(frames).tobytes()):
            is_present = np.frombuffer(flags, dtype=np.bool_)
            own = frames[is_present]
            if not len(own) or own[0] == self._timeline.count:
                continue
            markup = ""
            for is_still, run in groupby(together, key=lambda slot: slot.changes is None):
                if is_still:
                    markup += self._sheet.share([slot.part for slot in run], scale)
                else:
                    markup += "".join(self._slot(slot, own, scale) for slot in run)
            presence = self._timeline.presence(frames, is_present)
            yield tagged("g", "", presence + markup) if presence and markup else markup

    def _outline(self, tag: _Tag, history: History, frames: Frames, scale: float) -> Flags:
        paths = [it for it in history.values if isinstance(it, Path)]
        if len(paths) > 1:
            shown = [paths[n] for n in history.indices_at(frames)]
            keys, leaps = morph(self._timeline, frames, shown, scale)
            animation = self._timeline.animation(keys, "d")
            tag.attributes += "" if animation else f' d="{keys.texts[0]}"'
            tag.content += animation
            return leaps
        is_long = len(paths[0].points) > _FEW_POINTS
        tag.name = "use" if is_long else tag.name
        tag.attributes += self._sheet.attribute("href" if is_long else "d", paths[0], scale)
        return np.zeros(len(frames) - 1, dtype=np.bool_)

    def _attribute(
        self, tag: _Tag, name: str, history: History, frames: Frames, leaps: Flags, scale: float
    ) -> None:
        first = history.values[0]
        if len(history.values) == 1:
            tag.attributes += self._sheet.attribute(name, first, scale, tag.name)
        elif isinstance(first, Bounds):
            widest = union(it for it in history.values if isinstance(it, Bounds))
            tag.attributes += self._sheet.attribute(name, widest or first, scale)
        elif name == "href":
            sources: list[Any] = history.values
            texts = [self._sheet.figure(sources[n], scale) for n in history.indices_at(frames)]
            self._set(tag, name, texts[0], self._timeline.steps(frames, texts, name))
        elif isinstance(first, Color):
            self._play(tag, name, self._colors(frames, _numbers(history, frames)[:, :3], leaps))
        elif name in SHARES:
            self._play(tag, name, self._shares(frames, _numbers(history, frames), leaps))
        else:
            values = _numbers(history, frames)
            tolerance = self._timeline.tolerance * _FINER.get(name, 1) / scale
            if name not in _PLACES:
                leaps = leaps | find_jumps(frames, values, SMALL_MOVE * _FINER.get(name, 1) / scale)
            low = 0 if name in _NEVER_NEGATIVE else -np.inf
            spelling = numbers_in(" ".join("%" * values.shape[1]), low)
            step = step_within(tolerance, ROUND_STEPS)
            self._play(
                tag, name, self._timeline.keys(frames, values, leaps, tolerance, step, spelling)
            )

    def _colors(self, frames: Frames, rgb: Floats, leaps: Flags, as_tint: bool = False) -> Keys:
        def spelling(rows: Floats) -> list[str]:
            levels = np.rint(rows).clip(0, 255).tolist()
            return [tint_matrix(it) if as_tint else hex_color(*it) for it in levels]

        jumps = leaps | find_jumps(frames, rgb, _SMALL_CHANGE)
        return self._timeline.keys(frames, 255 * rgb, jumps, _COLOR_TOLERANCE, 1.0, spelling)

    def _shares(self, frames: Frames, values: Floats, leaps: Flags) -> Keys:
        jumps = leaps | find_jumps(frames, values, _SMALL_CHANGE)
        return self._timeline.keys(
            frames, values, jumps, _SHARE_TOLERANCE, 0.01, numbers_in("%", 0, 1)
        )

    def _play(self, tag: _Tag, name: str, keys: Keys) -> None:
        self._set(tag, name, keys.texts[0], self._timeline.animation(keys, name))

    def _set(self, tag: _Tag, name: str, first: str, animation: str) -> None:
        if DEFAULTS.get(name) != first or tag.name == "radialGradient":
            tag.attributes += f' {name}="{first}"'
        tag.content += animation

    def _crowd(self, tag: _Tag, roster: Roster, frames: Frames, scale: float) -> None:
        names: list[str | None] = list(ink_names(roster.crowd))
        gaps = np.diff(frames) > 1
        # Members would take on a group's fill, but not its filter or opacity.
        if names[0] != "filter":
            for n, (channels, track) in enumerate(
                [(slice(3), self._colors), (slice(3, 4), self._shares)]
            ):
                if (shared := roster.shared_color(frames, channels)) is not None:
                    self._play(tag, names[n] or "", track(frames, shared, gaps))
                    names[n] = None
        reaches = np.array([reach_of(pose, roster.crowd.stroke) for pose in roster.poses])
        tag.content += "".join(
            self._member(member, list(roster.poses), reaches, names, frames, scale)
            for member in roster.members(frames)
            if frames[member.steps[0]] < self._timeline.count
        )

    def _member(
        self,
        member: Member,
        poses: Sequence[Any],
        reaches: Floats,
        names: Sequence[str | None],
        all_frames: Frames,
        scale: float,
    ) -> str:
        timeline, frames = self._timeline, all_frames[member.steps]
        reach = float(reaches[member.pose].max())
        motion = Motion(member.at, member.angle, member.scale, (reach / 2**0.5, reach / 2**0.5))
        placement = place(timeline, frames, motion, scale)
        largest = scale * float(np.abs(member.scale).max())
        numbers = member.pose.tolist()
        address = {n: self._sheet.pose(poses[n], largest) for n in dict.fromkeys(numbers)}
        tag = _Tag("use")
        texts = [address[n] for n in numbers]
        self._set(tag, "href", texts[0], timeline.steps(frames, texts, "href", lead=_POSE_LEAD))
        ink, alpha = names
        if ink == "filter":
            if member.color[:, :3].min() < 1:
                matrix = _Tag("feColorMatrix")
                tints = self._colors(frames, member.color[:, :3], placement.jumps, as_tint=True)
                self._play(matrix, "values", tints)
                tag.attributes += self._sheet.tint(matrix.attributes, matrix.content)
        elif ink:
            self._play(tag, ink, self._colors(frames, member.color[:, :3], placement.jumps))
        if alpha:
            self._play(tag, alpha, self._shares(frames, member.color[:, 3:], placement.jumps))
        if len(frames) < len(all_frames):
            is_present = np.zeros(len(all_frames), dtype=np.bool_)
            is_present[member.steps] = True
            tag.content += timeline.presence(all_frames, is_present)
        return tag.placed(placement)


def _numbers(history: History, frames: Frames) -> Floats:
    """An attribute's value at each of the frames, as (n, d)."""
    values = np.array(history.values, dtype=np.float64).reshape(len(history.values), -1)
    return values[history.indices_at(frames)]
