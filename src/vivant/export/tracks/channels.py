"""Numbers over time: where they jump, how far they may stray, and the keys that follow them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from vivant.export.tracks.kernels.keyframes import find_jumps, space_evenly, thin
from vivant.geometry.arrays import Floats
from vivant.paint.vector.rounding import ROUND_STEPS, rounded, step_within

Frames: TypeAlias = NDArray[np.int64]
Flags: TypeAlias = NDArray[np.bool_]

# In pixels: a step no larger is tweened, however sudden.
SMALL_MOVE = 4.0
# The same for a colour or an alpha, as a share of its range.
_SMALL_CHANGE = 0.05
# How far a colour may stray, in levels, and an alpha or the place of a stop, as a share.
_COLOR_TOLERANCE = 1.5
_SHARE_TOLERANCE, _SHARE_STEP = 0.006, 0.01
# Widths and radii show along a whole outline, so they get these shares of the tolerance.
WIDTH, RADIUS = 0.2, 0.5
_MOST_REPEATS = 16


class Keys(NamedTuple):
    """At a cut, a run of keys starts or ends. Two cuts in one frame are a jump."""

    frames: NDArray[Any]  # whole, unless a writer has retimed them
    values: Floats  # (n, d)
    cuts: Flags
    speeds: Floats  # the most tolerances that it moves in a frame, on either side of each key
    eases: Floats  # (n, 4): the Bézier from each key to the next, as in CSS's cubic-bezier()


class Presence(NamedTuple):
    """When a thing shows, among the frames of what holds it."""

    span: Span
    # The frames from which it shows or not, as `shows` says. Both are empty if it always does.
    turns: Frames
    shows: Flags
    is_one_stretch: bool = False  # whether it shows from the start of its span to the end


@dataclass(frozen=True, slots=True)
class Span:
    """The frames in which a thing shows. They lie from `start` to `end` of an animation of `count`.

    In one that repeats, frame `count` is the first come round again. `tolerance` is how far
    anything may stray, in pixels. Each `scale` is the most pixels that one unit ever covers, and
    `leaps` says for each step whether the thing as a whole jumps.
    """

    frames: Frames
    count: int
    tolerance: float
    start: int
    end: int

    @property
    def gaps(self) -> Flags:
        """The steps that pass over frames in which the thing is absent."""
        return np.diff(self.frames) > 1

    def part(self, steps: slice) -> Span:
        return replace(self, frames=self.frames[steps])

    def presence(self, is_present: Flags) -> Presence | None:
        """For a thing that shows in these of the frames. None if it never does."""
        frames, own = self.frames, self.frames[is_present]
        if len(own) and own[-1] == self.count and self.count - 1 not in own[-2:]:
            own = own[:-1]
        if not len(own):
            return None
        span = replace(self, frames=own)
        if is_present[frames < self.count].all():
            return Presence(span, own[:0], is_present[:0])
        turns = np.flatnonzero(np.diff(is_present, prepend=~is_present[:1]))
        if is_one_stretch := bool(own[-1] - own[0] == len(own) - 1):
            span = replace(span, start=int(own[0]), end=min(int(own[-1]) + 1, self.count))
        return Presence(span, frames[turns], is_present[turns], is_one_stretch)

    def jumps(
        self, values: Floats, small: float, tolerance: float, comes_round: bool = False
    ) -> Flags:
        """For each step between (n, d) values: whether it is no part of the motion round it.

        A step up to `small` is no jump, nor at the seam one within `tolerance` of the motion.
        One over absent frames always is. For a thing that `comes_round`, the seam is like any step.
        """
        frames, at_seam = np.array(self.frames), min(small, tolerance)
        return find_jumps(
            frames, np.array(values, order="C"), self.count, small, at_seam, comes_round
        )

    def leaps(self, places: Floats, scale: float) -> Flags:
        """Where a thing with these (n, d) coordinates jumps."""
        return self.jumps(places, SMALL_MOVE / scale, self.tolerance / scale)

    def channel(self, values: Floats, jumps: Flags, tolerance: float) -> Channel:
        return Channel(self, values, jumps, tolerance, step_within(tolerance, ROUND_STEPS))

    def place(self, values: Floats, leaps: Flags, scale: float) -> Channel:
        """For coordinates, which jump at `leaps` and nowhere else."""
        return self.channel(values, leaps, self.tolerance / scale)

    def length(self, values: Floats, leaps: Flags, scale: float, share: float = 1.0) -> Channel:
        """It may stray by this `share` of the tolerance."""
        return self.place(values, leaps | self.leaps(values, scale / share), scale / share)

    def color(self, rgb: Floats, leaps: Flags) -> Channel:
        """From shares to levels."""
        levels = 255 * rgb
        jumps = leaps | self.jumps(levels, 255 * _SMALL_CHANGE, _COLOR_TOLERANCE)
        return Channel(self, levels, jumps, _COLOR_TOLERANCE, 1.0)

    def share(self, shares: Floats, leaps: Flags) -> Channel:
        """For numbers from 0 to 1."""
        jumps = leaps | self.jumps(shares, _SMALL_CHANGE, _SHARE_TOLERANCE)
        return Channel(self, shares, jumps, _SHARE_TOLERANCE, _SHARE_STEP)


@dataclass(frozen=True, slots=True)
class Channel:
    """A row of values for each frame of a span. Keys are multiples of `step`."""

    span: Span
    values: Floats
    jumps: Flags
    tolerance: float
    step: float

    @property
    def is_loop(self) -> bool:
        """Whether it lasts throughout, and comes round to its start with no jump."""
        return len(self.values) > self.span.count and not self.jumps.any()

    def held(self) -> Floats | None:
        """The one row that serves for all, if there is one. It is seen for long, so it is fine."""
        low, high = self.values.min(axis=0), self.values.max(axis=0)
        if (high - low).max(initial=0) > self.tolerance:
            return None
        return rounded((low + high) / 2, self.step / 10)

    def keys(self, curve_cost: float = np.inf) -> Keys:
        """As few as stay within the tolerance. A curve stands in for straight keys where it
        reaches `curve_cost` times as far as one of them.
        """
        frames, values = np.array(self.span.frames), np.array(self.values, order="C")
        sizes = float(self.tolerance), float(self.step), float(curve_cost)
        return Keys(*thin(frames, values, np.array(self.jumps), self.span.end, *sizes))

    def even_keys(self, least: int, most: int) -> Floats:
        """The fewest evenly spaced keys that serve for a loop, or none if `most` do not."""
        values = np.array(self.values, order="C")
        return space_evenly(values, least, most, float(self.tolerance), float(self.step))

    def period(self) -> tuple[Channel, int]:
        """One round of a loop that goes through the same values several times, and how many."""
        values, count, near = self.values, len(self.values) - 1, self.tolerance / 10
        for repeats in range(min(_MOST_REPEATS, count // 2) if self.is_loop else 1, 1, -1):
            length = count // repeats
            if count % repeats or np.abs(values[length] - values[0]).max() > near:
                continue
            rounds = values[1:].reshape(repeats, length, -1)
            if np.abs(rounds - rounds[0]).max() <= near:
                span = replace(self.span.part(slice(length + 1)), count=length, end=length)
                own = values[: length + 1], self.jumps[:length]
                return Channel(span, *own, self.tolerance, self.step), repeats
        return self, 1
