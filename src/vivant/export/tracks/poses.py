"""Poses that a member goes round and round, such as those of a tail's beat.

They are one morph, and the member needs only its place in that: its phase.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from vivant.export.tracks.channels import Channel, Flags, Span
from vivant.export.tracks.kernels.repeats import repeat_earlier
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
# About how many pages of flip books lie in the 32 kB that gzip looks back over.
_WINDOW = 3000

# A member's pose in each frame, and the tolerance in the poses' units.
Showing: TypeAlias = tuple[Indices, float]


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


def flip_books(
    poses: Sequence[Path | Source], numbers: Indices, showings: Sequence[Showing]
) -> Iterator[Indices]:
    """The stand-in `numbers` that each shows. Where the second nearest is within a frame, it takes
    the one that repeats what was written before, which costs little once the file is compressed.
    """
    cycles, written = cycles_in(poses), numbers[:0]
    for shown, tolerance in showings:
        pages = numbers[shown]
        if cycle := next((it for it in cycles if it.holds(shown)), None):
            kept, count = np.unique(numbers[cycle.first : cycle.first + len(cycle)]), len(cycle)
            apart = np.abs((kept - shown[:, None] + count / 2) % count - count / 2)
            apart[kept == pages[:, None]] = np.inf
            is_near = apart.min(axis=1) <= cycle.leeway(shown, tolerance, 1)
            if is_near.any():
                others = np.where(is_near, kept[apart.argmin(axis=1)], pages)
                written = np.append(written[-_WINDOW:], pages)
                repeat_earlier(written, np.column_stack([pages, others]), _WINDOW)
                pages = written[-len(pages) :]
        yield pages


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
