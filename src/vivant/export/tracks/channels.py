"""Numbers over time: where they jump, how far they may stray, and the keys that follow them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vivant.export.tracks.kernels.even_keys import space_evenly
from vivant.export.tracks.kernels.jumps import find_jumps
from vivant.export.tracks.kernels.keyframes import thin
from vivant.export.tracks.kernels.samples import ValueRange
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
# Ink that covers less than this share of a pixel may stray further, up to so many times as far.
_FAINT, _MOST_LEEWAY = 1 / 3, 4.0
# In tolerances, a radius. A larger thing shows along more edge when it is out of place, so it is
# kept nearer. A smaller one shows its colour on less area, so that may stray further.
LARGE = 100.0


def leeway_of(cover: ArrayLike) -> Floats:
    """How many tolerances ink may stray, given the most that it covers of any pixel."""
    leeway: Floats = _FAINT / np.clip(cover, _FAINT / _MOST_LEEWAY, _FAINT)
    return leeway


class Keys(NamedTuple):
    """At a cut, a run of keys starts or ends. Two cuts in one frame are a jump."""

    frames: NDArray[Any]  # whole, unless a writer has asked for marks or retimed them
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
        frames, own = self.frames, self.frames if is_present.all() else self.frames[is_present]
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

    def channel(self, values: Floats, jumps: Flags, allowed: Floats | float) -> Channel:
        """`allowed` is how far each value may stray, and broadcasts to them."""
        least = float(np.min(allowed))
        return Channel(self, values, jumps, least, step_within(least, ROUND_STEPS), allowed / least)

    def place(self, values: Floats, leaps: Flags, scale: float) -> Channel:
        """For coordinates, which jump at `leaps` and nowhere else."""
        return self.channel(values, leaps, self.tolerance / scale)

    def length(self, values: Floats, leaps: Flags, scale: float, share: float = 1.0) -> Channel:
        """It may stray by this `share` of the tolerance."""
        made = self.place(values, leaps | self.leaps(values, scale / share), scale / share)
        return made if (values < 0).any() else replace(made, value_range=(0.0, np.inf))

    def color(self, rgb: Floats, leaps: Flags, radius: Floats | float = np.inf) -> Channel:
        """From shares to levels, for a thing of this `radius` in pixels."""
        levels = 255 * rgb
        jumps = leaps | self.jumps(levels, 255 * _SMALL_CHANGE, _COLOR_TOLERANCE)
        leeway = np.clip(LARGE * self.tolerance / radius, 1, _MOST_LEEWAY)
        return Channel(self, levels, jumps, _COLOR_TOLERANCE, 1.0, leeway, (0.0, 255.0))

    def share(self, shares: Floats, leaps: Flags) -> Channel:
        """For numbers from 0 to 1."""
        jumps = leaps | self.jumps(shares, _SMALL_CHANGE, _SHARE_TOLERANCE)
        return Channel(self, shares, jumps, _SHARE_TOLERANCE, _SHARE_STEP, value_range=(0.0, 1.0))


@dataclass(frozen=True, slots=True)
class Channel:
    """A row of values for each frame of a span. Keys are multiples of `step`.

    `leeway` is how many tolerances each value may stray, and broadcasts to them. It is 1 or more.
    """

    span: Span
    values: Floats
    jumps: Flags
    tolerance: float
    step: float
    leeway: Floats | float = 1.0
    value_range: ValueRange = -np.inf, np.inf

    @property
    def is_loop(self) -> bool:
        """Whether it lasts throughout, and comes round to its start with no jump."""
        return len(self.values) > self.span.count and not self.jumps.any()

    def in_units(self, unit: float) -> Channel:
        """The same with keys in whole `unit`s, of which one is less than twice the tolerance."""
        scaled = replace(self, values=self.values / unit, tolerance=self.tolerance / unit, step=1.0)
        return replace(scaled, value_range=(self.value_range[0] / unit, self.value_range[1] / unit))

    def held(self) -> Floats | None:
        """The one row that serves for all, if there is one. It is seen for long, so it is fine."""
        half = self.tolerance * self.leeway / 2
        low, high = (self.values - half).max(axis=0), (self.values + half).min(axis=0)
        return None if (low > high).any() else rounded((low + high) / 2, self.step / 10)

    def keys(self, curve_cost: float = np.inf, marks: int = 0, decimal: float = 0.0) -> Keys:
        """The cheapest that stay within the tolerance. A straight key costs 1, and a curve
        `curve_cost`.

        For a format that writes times as shares of the span, keys may also lie on `marks` evenly
        spaced times, which are short to write. Each decimal of a time or an ease costs `decimal`.
        """
        start, end = self.span.start, self.span.end
        prices = float(curve_cost), (end - start) / marks if marks else np.inf, float(decimal)
        keys = Keys(*thin(*self._samples(), np.array(self.jumps), start, end, *prices))
        return keys if marks else keys._replace(frames=keys.frames.astype(np.int64))

    def even_keys(self, least: int, most: int) -> Floats:
        """The fewest evenly spaced keys that serve where there is no jump, or none if `most` do
        not. They last until the frame after its last, as `keys` do.
        """
        return space_evenly(*self._samples(), self.span.end, least, most)

    def _samples(self) -> tuple[Frames, Floats, Floats, Floats, ValueRange]:
        """The frames, the values, how far each may stray, each column's step, and their range."""
        allowed = np.full(self.values.shape, self.tolerance) * self.leeway
        steps = np.full(allowed.shape[1], float(self.step))
        if np.ndim(self.leeway):
            spare = allowed.min(axis=0) / self.tolerance
            for n in np.flatnonzero(spare > 4).tolist():
                steps[n] = max(step_within(spare[n] * self.step, ROUND_STEPS), self.step)
        values = np.array(self.values, order="C")
        return np.array(self.span.frames), values, allowed, steps, self.value_range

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
                leeway = np.broadcast_to(self.leeway, values.shape).min(axis=0)
                return Channel(
                    span, *own, self.tolerance, self.step, leeway, self.value_range
                ), repeats
        return self, 1
