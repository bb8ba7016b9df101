"""The members of a crowd, each as a shape group or a layer."""

import math
from collections.abc import Sequence

import numpy as np

from vivant.export.lottie.images import Images
from vivant.export.lottie.layers import (
    PRECOMPOSITION,
    Assembly,
    Item,
    Layer,
    during,
    group,
    masked,
    transformed,
)
from vivant.export.lottie.paths import keyed_path, morphing_path, still_path
from vivant.export.lottie.properties import (
    Json,
    animated,
    colors,
    keyframes,
    opacity,
    placed,
    still,
    tidy,
)
from vivant.export.lottie.shapes import fill, solid, stroke
from vivant.export.lottie.units import painted
from vivant.export.tracks.channels import Channel, Flags, Span
from vivant.export.tracks.crowds import CrowdRecording, Member
from vivant.export.tracks.outlines import morph_of_line
from vivant.export.tracks.poses import Cycle, cycles_in, sawtooth
from vivant.geometry.path import Path
from vivant.paint.plan.reach import pose_reach
from vivant.paint.vector.lines import JOIN
from vivant.picture.color import WHITE
from vivant.picture.style import Stroke

# A cycle's precomposition plays it once in this time, or in half the animation if that is less:
# some players cannot remap time to past the animation's end.
_CYCLE_SECONDS = 1.0
# How finely the times at which a cycle starts again are written, in frames, and a share of a cycle.
_TIME_DECIMALS, _SHARE_DECIMALS = 1, 2


class CrowdWriter:
    """`pens` has the crowd's stroke in each frame of `span`."""

    def __init__(
        self,
        recording: CrowdRecording,
        span: Span,
        pens: Sequence[Stroke | None],
        fps: float,
        assembly: Assembly,
        images: Images,
    ) -> None:
        self._recording, self._span, self._pens = recording, span, pens
        self._fps, self._assembly, self._images = fps, assembly, images
        self._poses = recording.poses
        is_steady = len(span.frames) > 1 and all(pen == pens[0] for pen in pens)
        self._cycles = cycles_in(self._poses) if is_steady else []
        self._seconds = min(_CYCLE_SECONDS, span.count / fps / 2)
        self._paths: dict[tuple[int, int], list[Json]] = {}
        self._precompositions: dict[tuple[Cycle, int, str], str] = {}

    def write(self, scale: float) -> list[Item]:
        items: list[Item] = []
        for presence, _, members, placement in self._recording.bodies(self._span, scale):
            span = presence.span
            if placement is None:
                parts = [item for line in members for item in self._line(span, line, scale)]
            else:
                size, leaps = scale * float(np.abs(members[0].scale).max()), placement.leaps
                if not size:
                    continue
                parts = [item for it in members for item in self._member(span, it, leaps, size)]
                parts = transformed(parts, placed(placement, may_split=True))
            items += during(parts, presence)
        return items

    def _line(self, span: Span, line: Member, scale: float) -> list[Item]:
        morph = morph_of_line(span, line.at, scale)
        pens = [Stroke(WHITE, width, join=JOIN) for width in line.scale[:, 0].tolist()]
        ink = solid(span, line.color, leaps := morph.points.jumps)
        return [painted([*morphing_path(morph), stroke(span, ink, pens, leaps, scale)], scale)]

    def _member(self, span: Span, member: Member, leaps: Flags, scale: float) -> list[Item]:
        for cycle in self._cycles:
            if phase := cycle.phase(span, member.pose, leaps, scale):
                return self._cycling(cycle, phase, member, leaps, scale)
        items: list[Item] = []
        for number in dict.fromkeys(member.pose.tolist()):
            if not (presence := span.presence(member.pose == number)):
                continue
            own, pose = presence.span, self._poses[number]
            rows = np.searchsorted(span.frames, own.frames)
            rgba, jumps = member.color[rows], leaps[rows[:-1]] | own.gaps
            if isinstance(pose, Path):
                pens = [self._pens[step] for step in member.steps[rows].tolist()]
                paint = _paint(own, solid(own, rgba, jumps), pens, pose, jumps, scale)
                parts: list[Item] = [painted([*self._path(number, pose, scale), paint], scale)]
            else:
                corner = {"a": still(list(pose.size.center))}
                alpha = opacity(own, rgba[:, 3], jumps)
                parts = transformed(self._images.layer(pose, scale), corner, alpha)
            items += during(parts, presence)
        return items

    def _path(self, number: int, pose: Path, scale: float) -> list[Json]:
        level = math.ceil(math.log2(scale))
        if (number, level) not in self._paths:
            self._paths[number, level] = still_path(pose, self._span.tolerance / 2.0**level)
        return self._paths[number, level]

    def _cycling(
        self, cycle: Cycle, phase: Channel, member: Member, leaps: Flags, scale: float
    ) -> list[Item]:
        """A precomposition of the cycle, whose time is remapped to the member's phase."""
        span, poses = phase.span, cycle.poses
        color = animated(span.color(member.color[:, :3], leaps), colors)
        # Its content must lie right of the origin, and below it.
        middle = math.ceil(1.25 * max(max(pose_reach(it, self._recording.crowd)) for it in poses))
        # A colour that changes cannot be inside, where time is the cycle's.
        ink = still([1, 1, 1, 1]) if color["a"] else color
        key = cycle, math.ceil(math.log2(scale)), str(ink)
        if key not in self._precompositions:
            self._precompositions[key] = self._precomposition(cycle, 2.0 ** key[1], ink, middle)
        content = {"ty": PRECOMPOSITION, "refId": self._precompositions[key]}
        content |= {"w": 2 * middle, "h": 2 * middle, "tm": self._time_remap(phase, len(cycle))}
        items: list[Item] = [Layer(content, transforms=({"a": still([middle] * 2)},))]
        if color["a"]:
            box = {"ty": "rc", "p": still([0, 0]), "s": still([2 * middle] * 2), "r": still(0)}
            items = masked([group([box, fill({"c": color, "o": still(100)}, False)])], items)
        return transformed(items, {}, opacity(span, member.color[:, 3], leaps))

    def _precomposition(self, cycle: Cycle, scale: float, color: Json, middle: int) -> str:
        pose, once = cycle.poses[0], self._span.part(slice(1))
        channel = cycle.morph(self._span.tolerance / scale)
        keys = channel.keys()
        keys = keys._replace(frames=(keys.frames * self._seconds * self._fps / len(cycle)).round(4))
        path = keyed_path(pose.verbs, keys, channel.span, channel.tolerance)
        paint = _paint(once, {"c": color, "o": still(100)}, self._pens[:1], pose, once.gaps, scale)
        shape = transformed([painted([*path, paint], scale)], {"p": still([middle] * 2)})
        return self._assembly.add_asset({"layers": self._assembly.composition(shape)})

    def _time_remap(self, phase: Channel, count: int) -> Json:
        """A sawtooth: the phase in seconds, which drops back each time that it has gone round."""
        keys = phase.keys()
        saw = sawtooth(keys._replace(values=keys.values / count), _TIME_DECIMALS)
        return keyframes(saw, tidy(self._seconds * saw.values.round(_SHARE_DECIMALS)), phase.span)


def _paint(
    span: Span, ink: Json, pens: Sequence[Stroke | None], pose: Path, leaps: Flags, scale: float
) -> Json:
    strokes = [pen for pen in pens if pen]
    return stroke(span, ink, strokes, leaps, scale) if strokes else fill(ink, pose.even_odd)
