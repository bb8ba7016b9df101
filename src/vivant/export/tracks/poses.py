"""Poses that a member goes round and round, such as those of a tail's beat.

They are one morph, and the member needs only its place in that: its phase.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vivant.export.tracks.channels import Channel, Flags, Span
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


@dataclass(frozen=True, eq=False)
class Cycle:
    """The crowd's poses from `first` on, as (poses, points, 2). The last leads to the first."""

    first: int
    points: Floats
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


def stand_ins(
    poses: Sequence[Path | Source], showings: Sequence[tuple[Indices, float]]
) -> list[Path | Source]:
    """For a format that steps from pose to pose: one to show in place of each, so that of a cycle
    only an evenly spaced few are written.

    Each of `showings` is a member's pose in each frame, and the tolerance in the poses' units.
    """
    numbers = np.arange(len(poses))
    for cycle in cycles_in(poses):
        first, count = cycle.first, len(cycle)
        leeways = (
            # To hold a pose for a frame already puts it half a step out.
            max(_STAND_IN * tolerance / cycle.stride, np.abs(cycle.steps(shown)).mean() / 2)
            if len(shown) > 1 and cycle.holds(shown)
            else tolerance / cycle.stride
            for shown, tolerance in showings
            if ((first <= shown) & (shown < first + count)).any()
        )
        kept = max(math.ceil(count / (2 * int(min(leeways, default=0)) + 1)), _FEWEST_POSES)
        nearest = np.rint(np.rint(np.arange(count) * kept / count) * count / kept)
        numbers[first : first + count] = first + nearest % count
    return [poses[n] for n in numbers.tolist()]


def cycles_in(poses: Sequence[Path | Source]) -> list[Cycle]:
    """Runs of poses that have the same verbs, move smoothly, and end where they began."""
    cycles, first = [], 0
    while first < len(poses):
        end = _end_of_run(poses, first)
        if end - first >= _FEWEST_POSES:
            points = np.stack([it.points for it in poses[first:end] if isinstance(it, Path)])
            steps = np.roll(points, -1, axis=0) - points
            stride = float(np.linalg.norm(steps, axis=2).max(initial=0))
            if np.linalg.norm(np.roll(steps, -1, axis=0) - steps, axis=2).max() < _SMOOTH * stride:
                cycles.append(Cycle(first, points, stride))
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
