"""A filled outline that is sampled afresh in each frame, traced with curves that can be tweened.

Its own points may differ in number or slide along it, as a skyline's do when it is sampled by
column. So one frame is traced, and the controls are then given the steady motion that keeps the
curves on the outline for longest. Lengths here are in tolerances.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile

import numpy as np

from vivant.export.tracks.channels import Flags, Span
from vivant.export.tracks.kernels.jumps import STEADY
from vivant.export.tracks.kernels.registration import add_equations, solve
from vivant.export.tracks.kernels.restacking import Indices
from vivant.export.tracks.outlines import Morph
from vivant.export.tracks.tracing import (
    WORTH_TRACING,
    Contour,
    Polygon,
    is_traceable,
    outline_of,
    polygons_of,
    samples_along,
    traced,
)
from vivant.export.tracks.user_space import UserSpace
from vivant.geometry.arrays import Floats
from vivant.geometry.path import Path

# An outline is retraced if it has a key in more than this share of its frames.
_BUSY = 0.3
# The share of the tolerance for the first frame's tracing. The rest is room for the motion.
_FIRST_FIT = 0.6
# The time to solve for a contour's controls grows with their cube.
_MOST_CONTROLS = 150
# Each try lasts this much longer than the last that fitted.
_GROWTH = 1.25
# New curves take two keys, so the old ones carry on if one key lasts this share as long.
_WORTH_A_KEY = 0.5
# The fit has used up the tolerance. Keys get only the room to be rounded to multiples of it.
_ROUNDING = 0.55
# A fit is given up after this many rounds, or at a round that leaves this share of the miss.
_ROUNDS, _STALLED = 8, 0.93
# A line cannot bend between its samples, so it needs this share as many as a cubic.
_LINE_SAMPLES = 0.25


@dataclass(frozen=True, slots=True)
class _Moving:
    """A contour in steady motion. `indices` and `weights` are as in `add_equations`."""

    controls: Floats
    is_handle: Flags
    velocity: Floats  # in a frame
    indices: Indices
    weights: Floats

    def after(self, steps: int) -> _Moving:
        return replace(self, controls=self.controls + steps * self.velocity)

    def following(self, polygons: Sequence[Polygon], is_pinned: bool) -> _Moving | None:
        """The same, moved so that it lies on each of these in turn, if it can be. One that
        `is_pinned` keeps its start.
        """
        shares, steps = np.linspace(0, 1, len(polygons)), len(polygons) - 1
        blends, free = np.column_stack([1 - shares, shares]), slice(int(is_pinned), None)
        ends = np.stack([self.controls, self.controls + steps * self.velocity], axis=2)
        size, before = ends[..., free].size, np.inf
        for turn in range(_ROUNDS):
            equations, worst = np.zeros((size, size + 1)), 0.0
            for blend, polygon in zip(blends, polygons, strict=True):
                curve = ends @ blend, self.indices, self.weights
                worst = max(worst, add_equations(*curve, *polygon, blend[free], equations))
            if worst <= 1 and turn:
                start, end = ends[..., 0], ends[..., 1]
                return replace(self, controls=start, velocity=(end - start) / steps)
            if turn > 2 and not worst < _STALLED * before:
                break
            ends[..., free] += solve(equations).reshape(len(ends), 2, -1)
            before = worst
        return None


def retraced(
    span: Span,
    paths: Sequence[Path],
    own: tuple[list[Morph], Flags],
    scale: float,
    space: UserSpace,
) -> tuple[list[Morph], Flags]:
    """As `morphs`, for paths that are only filled. It is their `own` morphs, if those are small."""
    tolerance = span.tolerance / scale
    if not is_traceable(paths, tolerance):
        return own
    keys = [it.points.keys(1.0).values for it in own[0]]
    if sum(map(len, keys)) <= max(_BUSY * len(paths), 2):
        return own
    frames = [
        polygons_of(path, tolerance, partial(space.outside, frame, unit=span.tolerance))
        for frame, path in zip(span.frames.tolist(), paths, strict=True)
    ]
    made: list[Morph] = []
    contours: list[_Moving] = []
    leaps, gaps = np.ones(len(paths) - 1, dtype=np.bool_), np.append(span.gaps, True)
    first, budget = 0, WORTH_TRACING * sum(it.size for it in keys)
    while first < len(paths) and span.frames[first] < span.count:
        contours = [_started(traced(it, _FIRST_FIT), contours) for it in frames[first]]
        if not contours or max(len(it.controls) for it in contours) > _MOST_CONTROLS:
            return own
        ahead = frames[first : first + int(gaps[first:].argmax()) + 1]
        states = _followed(contours, ahead, own[1][first:])
        contours, steps = states[-1], len(states) - 1
        is_joined = first > 0 and not leaps[first - 1]
        if steps and is_joined:  # It takes over, so the last does not carry on for a frame.
            verbs, last = made[-1]
            ended = replace(last.span, end=int(span.frames[first]))
            made[-1] = Morph(verbs, replace(last, span=ended))
        if steps or not is_joined:
            made.append(_morph(span.part(slice(first, first + steps + 1)), states, tolerance))
            budget -= made[-1].points.keys().values.size
        if budget <= 0:
            return own
        leaps[first : first + steps] = False
        first += max(steps, 1)
    return made, leaps


def _started(contour: Contour, earlier: Sequence[_Moving]) -> _Moving:
    """As a first guess, each control moves as the nearest of the `earlier` ones did."""
    controls, is_handle = contour
    starts = np.flatnonzero(~is_handle)
    is_cubic = np.roll(is_handle, -1)[starts]
    offsets = np.where(is_cubic[:, None], (0, 1, 2, 3), (0, 0, 1, 1))
    indices = (starts[:, None] + offsets) % len(controls)
    lengths = np.linalg.norm(np.diff(controls[indices], axis=1), axis=2).sum(axis=1)
    rows, us = samples_along(lengths * np.where(is_cubic, 1, _LINE_SAMPLES), 2 + 6 * is_cubic)
    powers = np.arange(4)
    weights = np.array([1, 3, 3, 1]) * us[..., None] ** powers * (1 - us[..., None]) ** (3 - powers)
    velocity = np.zeros_like(controls)
    if earlier:
        places = np.vstack([it.controls for it in earlier])
        nearest = np.abs(controls[:, None] - places).sum(axis=2).argmin(axis=1)
        velocity = np.vstack([it.velocity for it in earlier])[nearest]
    return _Moving(controls, is_handle, velocity, indices[rows], weights)


def _followed(
    contours: list[_Moving], frames: Sequence[list[Polygon]], leaps: Flags
) -> list[list[_Moving]]:
    """The contours in each of the first frames, for as long as that is cheaper than new ones."""
    alike = list(takewhile(lambda it: len(it) == len(contours), frames))
    moving, steps = _longest(contours, alike, False)
    # Any two outlines have a motion between them. It is a jump unless it is like the last.
    if steps == 1 and leaps[0]:
        guess, found = (np.vstack([it.velocity for it in own]) for own in (contours, moving))
        if np.abs(found - guess).sum() >= STEADY * np.abs(guess).sum():
            return [contours]
    states, least = [moving], max(_WORTH_A_KEY * steps, 2)
    while True:
        states += [[it.after(n + 1) for it in moving] for n in range(steps)]
        moving, steps = _longest(states[-1], alike[len(states) - 1 :], True)
        if steps < least:
            return states


def _longest(
    contours: list[_Moving], frames: Sequence[list[Polygon]], is_pinned: bool
) -> tuple[list[_Moving], int]:
    """The contours set in steady motion, and how many steps they follow the frames for."""
    steps = 0
    while steps < len(frames) - 1:
        trial, moved = min(int(steps * _GROWTH) + 1, len(frames) - 1), []
        for n, contour in enumerate(contours):
            if not (found := contour.following([it[n] for it in frames[: trial + 1]], is_pinned)):
                return contours, steps
            moved.append(found)
        contours, steps = moved, trial
    return contours, steps


def _morph(span: Span, states: Sequence[list[_Moving]], tolerance: float) -> Morph:
    outlines = [outline_of([Contour(it.controls, it.is_handle) for it in own]) for own in states]
    values = tolerance * np.stack([points.reshape(-1) for _, points in outlines])
    return Morph(outlines[0][0], span.channel(values, span.gaps, _ROUNDING * tolerance))
