"""Poses that a member goes round and round, such as those of a tail's beat.

They are one morph, and the member needs only its place in that: its phase.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from vivant.export.tracks.channels import Channel, Flags, Keys, Span
from vivant.export.tracks.kernels.restacking import Indices
from vivant.geometry.arrays import Floats
from vivant.geometry.path import Path
from vivant.picture.nodes import Source

# With fewer poses than this, each is a picture of its own and no sample of a movement.
_FEWEST_POSES = 12
# In a smooth round, no point's step differs from its next by more than this share of the longest.
_SMOOTH = 0.6
# In poses. A pose is the nearest to the true phase, so a finer fit would follow that rounding.
_FINEST_PHASE = 0.8
# A member whose phase jumps in more than this share of its steps picks poses, and goes round none.
_MOST_JUMPS = 0.1
# In tolerances: how far a pose that stands in for another may put the fastest point out.
_STAND_IN = 2.0
# In poses: how far a phase keeps from where the next pose would show.
_CLEAR_OF_EDGE = 0.05

# A member's pose in each frame, and the tolerance in the poses' units.
Showing: TypeAlias = tuple[Indices, float]


@dataclass(frozen=True, eq=False)
class Cycle:
    """The crowd's poses from `first` on. The last leads to the first."""

    first: int
    poses: Sequence[Path]
    points: Floats  # (poses, points, 2)
    stride: float  # the furthest that any point moves from one pose to the next

    def __len__(self) -> int:
        return len(self.points)

    def morph(self, tolerance: float) -> Channel:
        """Its points, with a frame for each pose. `tolerance` is in their units."""
        count = len(self)
        span = Span(np.arange(count + 1, dtype=np.int64), count, tolerance, 0, count)
        return span.place(self.points.reshape(count, -1)[span.frames % count], span.gaps, 1.0)

    def holds(self, poses: Indices) -> bool:
        return bool(self.first <= poses.min() and poses.max() < self.first + len(self))

    def steps(self, poses: Indices) -> Indices:
        """How many poses on it goes from each of these to the next, the short way round."""
        half = len(self) // 2
        steps: Indices = (np.diff(poses) + half) % len(self) - half
        return steps

    def leeway(self, poses: Indices, tolerance: float, frames: float) -> float:
        """How many poses away a stand-in for these may be. It may be so many `frames` out."""
        if len(poses) < 2 or not self.holds(poses):
            return tolerance / self.stride
        pace = float(np.abs(self.steps(poses)).mean())
        return max(_STAND_IN * tolerance / self.stride, frames * pace)

    def phase(self, span: Span, poses: Indices, leaps: Flags, scale: float) -> Channel | None:
        """For a member's pose in each frame: how many poses it has passed, counted from `first`."""
        own, count = poses - self.first, len(self)
        if not self.holds(poses) or own.min() == own.max():
            return None
        values = (own[0] + np.append(0, np.cumsum(self.steps(own))))[:, None].astype(np.float64)
        tolerance = min(max(span.tolerance / scale / self.stride, _FINEST_PHASE), count / 8)
        jumps = leaps | span.jumps(values, count / 8, 1 + tolerance)
        if (jumps & ~leaps).sum() > 1 + _MOST_JUMPS * len(jumps):
            return None
        return span.channel(values, jumps, tolerance)

    def stepped_phase(
        self, span: Span, poses: Indices, leaps: Flags, scale: float, kept: Indices
    ) -> Channel | None:
        """The same for a format that shows the nearest to the phase of the `kept` poses. That is
        the nearest to the true pose, or else one beside it that is within a frame's leeway.
        """
        if not (phase := self.phase(span, poses, leaps, scale)):
            return None
        laps, true = np.divmod(phase.values, len(self))
        ladder = np.concatenate([kept + lap * len(self) for lap in (-1, 0, 1)])
        edges = (ladder[:-1] + ladder[1:]) / 2
        leeway = min(self.leeway(poses, span.tolerance / scale, 1), np.diff(ladder).max())
        nearest = np.searchsorted(edges, true)
        low = edges[np.minimum(np.searchsorted(ladder, true - leeway), nearest) - 1]
        high = edges[np.maximum(np.searchsorted(ladder, true + leeway, "right") - 1, nearest)]
        middle = laps * len(self) + (low + high) / 2
        return span.channel(middle, phase.jumps, (high - low) / 2 - _CLEAR_OF_EDGE)


def sawtooth(keys: Keys, time_decimals: int = 6) -> Keys:
    """Straight keys of a phase in laps, as shares of a lap. They are cut at each lap's end."""
    pieces, is_inside = [], np.cumsum(keys.cuts) % 2 == 1
    for n in np.flatnonzero(is_inside[:-1]).tolist():
        (t0, t1), (a, b) = keys.frames[n : n + 2].tolist(), keys.values[n : n + 2, 0]
        laps = list(range(math.floor(min(a, b)) + 1, math.ceil(max(a, b))))
        marks = [(t0 + (t1 - t0) * (it - a) / (b - a), it) for it in laps[:: 1 if b > a else -1]]
        for (start, low), (end, high) in pairwise([(t0, a), *marks, (t1, b)]):
            start, end = round(start, time_decimals), round(end, time_decimals)
            lap = math.floor((low + high) / 2)
            if start < end:
                pieces.append([(start, low - lap), (end, high - lap)])
    points = np.array(pieces).reshape(-1, 2)
    # Where one piece starts as the last ended, the two share a key.
    is_joined = np.append((points[1:] == points[:-1]).all(axis=1), False)
    cuts, points = ~np.roll(is_joined, 1)[~is_joined], points[~is_joined]
    speeds = np.interp(points[:, 0], keys.frames, keys.speeds)
    straight = np.tile([0.0, 0.0, 1.0, 1.0], (len(points), 1))
    return Keys(points[:, 0], points[:, 1:], cuts, speeds, straight)


def stand_ins(poses: Sequence[Path | Source], showings: Sequence[Showing]) -> Indices:
    """For a format that steps from pose to pose: the number of one to show in place of each, so
    that of a cycle only an evenly spaced few are written.
    """
    numbers = np.arange(len(poses))
    for cycle in cycles_in(poses):
        first, count = cycle.first, len(cycle)
        leeways = (
            # To hold a pose for a frame already puts it half a frame out.
            cycle.leeway(shown, tolerance, 0.5)
            for shown, tolerance in showings
            if ((first <= shown) & (shown < first + count)).any()
        )
        kept = max(math.ceil(count / (2 * int(min(leeways, default=0)) + 1)), _FEWEST_POSES)
        nearest = np.rint(np.rint(np.arange(count) * kept / count) * count / kept)
        numbers[first : first + count] = first + nearest % count
    return numbers


def cycles_in(poses: Sequence[Path | Source]) -> list[Cycle]:
    """Runs of poses that have the same verbs, move smoothly, and end where they began."""
    cycles, first = [], 0
    while first < len(poses):
        end = _end_of_run(poses, first)
        if end - first >= _FEWEST_POSES:
            paths = [it for it in poses[first:end] if isinstance(it, Path)]
            points = np.stack([it.points for it in paths])
            steps = np.roll(points, -1, axis=0) - points
            stride = float(np.linalg.norm(steps, axis=2).max(initial=0))
            if np.linalg.norm(np.roll(steps, -1, axis=0) - steps, axis=2).max() < _SMOOTH * stride:
                cycles.append(Cycle(first, paths, points, stride))
        first = end
    return cycles


def _end_of_run(poses: Sequence[Path | Source], first: int) -> int:
    """Where the verbs change, or the outline moves far more than it has so far."""
    longest = 0.0
    for end in range(first + 1, len(poses)):
        a, b = poses[end - 1], poses[end]
        if not (isinstance(a, Path) and isinstance(b, Path) and len(a.points)):
            return end
        if a.even_odd != b.even_odd or not np.array_equal(a.verbs, b.verbs):
            return end
        step = float(np.abs(b.points - a.points).max())
        if end - first >= _FEWEST_POSES and step > 2 * longest:
            return end
        longest = max(longest, step)
    return len(poses)
