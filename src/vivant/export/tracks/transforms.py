"""A changing transform as channels that tween well: a move, a turn, a skew and a scale."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from vivant.export.tracks.channels import LARGE, SMALL_MOVE, Channel, Flags, Span, leeway_of
from vivant.geometry.arrays import Floats
from vivant.geometry.extent import Extent
from vivant.geometry.transform import Transform
from vivant.paint.vector.rounding import rounded, step_within

# In degrees: a step no larger is tweened, however sudden.
_SMALL_TURN = 30.0
# The share of the tolerance for how far turning, or scaling, may put the furthest point out.
_TIP_SHARE = 0.7
# What is never turned or scaled has no reach noted. Counted this large, it is written exactly.
_FAR = 1e4
_SMALLEST_SCALE = 1e-9
# The share of the tolerance that the largest things get.
_MOST_CARE = 0.7
# The share of its distance from the canvas that a thing's place may stray by, and so may its size.
_CLEARANCE_SHARE = 1 / 3
# But its scale strays by no more than this share of itself, and so never flattens or turns over.
_UNSEEN_GROWTH = 0.25


@dataclass(frozen=True, slots=True)
class Motion:
    """Each has a row a frame. In order: move by `-pivot`, scale, skew, turn, and move to `at`."""

    at: Floats
    angle: Floats  # radians
    scale: Floats
    reach: Floats  # (2,) from the pivot to the furthest ink, across and down
    skew: Floats | None = None  # radians
    pivot: Floats = field(default_factory=lambda: np.zeros(2))
    alpha: Floats | float = 1.0


class Placement(NamedTuple):
    """A `Motion` as channels. Angles are in degrees."""

    at: Channel
    angle: Channel
    skew: Channel | None
    scale: Channel  # with one column, if it is the same across and down
    pivot: Floats
    radius: Floats  # a column: the pixels from the pivot to the furthest ink
    shows: bool  # whether it ever comes near the canvas

    @property
    def leaps(self) -> Flags:
        return self.at.jumps


def follow(
    span: Span, transforms: Sequence[Transform], extent: Extent, scale: float
) -> tuple[Placement | None, float]:
    """The placement of a transform for each frame, unless it is still, and the scale inside."""
    is_still = all(it is transforms[0] or it == transforms[0] for it in transforms)
    stretch = max(it.stretch for it in (transforms[:1] if is_still else transforms))
    placement = None if is_still else place(span, decompose(span, transforms, extent), scale)
    return placement, max(scale * stretch, _SMALLEST_SCALE)


def decompose(span: Span, transforms: Sequence[Transform], extent: Extent) -> Motion:
    """From a transform for each frame, and the bounds of what they carry."""
    matrices = np.array(transforms, dtype=np.float64)
    a, b, c, d = matrices[:, :4].T
    across = np.hypot(a, b)
    # A thing that narrows to nothing and comes out mirrored has not made a half turn.
    flips = (a[1:] * a[:-1] + b[1:] * b[:-1] < 0) & (c[1:] * c[:-1] + d[1:] * d[:-1] > 0)
    sign = np.cumprod(np.append(1, np.where(flips, -1, 1)))
    angle = np.where(across > 0, np.arctan2(sign * b, sign * a), np.arctan2(-c, d))
    cos, sin = np.cos(angle), np.sin(angle)
    down, shear = d * cos - c * sin, c * cos + d * sin
    skew = np.arctan(np.divide(shear, down, out=np.zeros_like(down), where=down != 0))
    linear, moves = matrices[:, :4].reshape(-1, 2, 2).transpose(0, 2, 1), matrices[:, 4:]
    pivot, reach = np.zeros(2), np.full(2, _FAR)
    if extent[0] <= extent[2] and (linear != linear[0]).any():
        pivot = _pivot(linear, moves, ~span.jumps(moves, 0.0, 0.0))
        reach = np.abs(np.reshape(extent, (2, 2)) - pivot).max(axis=0)
    scale = np.stack([sign * across, down], axis=1)
    return Motion(moves + linear @ pivot, angle, scale, reach, skew, pivot)


def _pivot(linear: Floats, moves: Floats, is_steady: Flags) -> Floats:
    """The point whose track bends least: a wheel's hub, whether it rolls or stays."""
    rows = is_steady[1:] & is_steady[:-1]
    bends = np.diff(linear, 2, axis=0)[rows].reshape(-1, 2)
    swerves = np.diff(moves, 2, axis=0)[rows].reshape(-1)
    if np.abs(bends).max(initial=0) < 1e-9:
        return np.zeros(2)
    pivot = np.linalg.lstsq(bends, -swerves, rcond=1e-6)[0].astype(np.float64)
    is_better = np.abs(bends @ pivot + swerves).sum() < np.abs(swerves).sum() / 4
    return rounded(pivot, step_within(np.abs(pivot).max() * 1e-6)) if is_better else np.zeros(2)


def unwind(angle: Floats) -> Floats:
    """Each step goes the short way round, unless it is one of a row of like steps: a fast spin."""
    steps = angle[1:] - angle[:-1]
    turns = np.rint(steps / math.tau)
    if not turns.any():
        return angle
    alike = np.abs(np.diff(steps)) < np.abs(steps[1:]) / 4
    is_meant = np.append(alike, False) | np.append(False, alike)
    unwound: Floats = angle - math.tau * np.append(0, np.cumsum(np.where(is_meant, 0, turns)))
    return unwound


def place(span: Span, motion: Motion, scale: float, outside: Floats | None = None) -> Placement:
    """`scale` is the pixels in a unit of the parent. `outside` has how many pixels off the canvas
    the pivot is in each frame. Ink that is clear of the canvas may stray, so long as it stays off.
    """
    tolerance, small = span.tolerance / scale, SMALL_MOVE / scale
    sizes, extents = np.abs(motion.scale).max(axis=0), np.abs(motion.scale) * motion.reach
    radii = np.maximum(_most_nearby(np.hypot(*extents.T)), tolerance)
    turns = np.degrees(_TIP_SHARE * tolerance / radii)
    reach = np.maximum(motion.reach, tolerance / max(sizes.max(), 1e-12))
    # A speck's size shows in its brightness, so it gets more care than its edges need.
    finest = np.maximum(sizes, max(sizes.max() / 20, 1e-9)) / 8
    growths = np.minimum(_TIP_SHARE * tolerance / reach, finest)[None]
    if np.abs(motion.scale[:, 0] - motion.scale[:, 1]).max() < growths.min() / 100:
        growths = growths.min(keepdims=True)
    cover = _most_nearby(motion.alpha * np.minimum(2 * scale * extents, 1).prod(axis=1))
    is_measured = motion.reach.max() < _FAR
    care = np.sqrt(LARGE * tolerance / radii).clip(_MOST_CARE, 1) if is_measured else 1.0
    clearance = 0.0 if outside is None else -_most_nearby(-outside) / scale - radii
    unseen = _CLEARANCE_SHARE * clearance / tolerance
    leeway = np.maximum(care * leeway_of(cover), unseen)
    leaps = span.leaps(motion.at, scale)
    # What travels and is back at the seam is in a closed loop, however sharply it turns there.
    comes_round = bool(not leaps[-1:].any() and np.ptp(motion.at, axis=0).max() > tolerance)

    def channel(values: Floats, allowed: Floats, small: float) -> Channel:
        least = float(allowed.min())
        is_still = (values == values[0]).all()
        jumps = leaps if is_still else leaps | span.jumps(values, small, least, comes_round)
        return span.channel(values, jumps, allowed)

    degrees, turns = np.degrees(unwind(motion.angle))[:, None], turns * leeway
    factors = motion.scale[:, : growths.shape[1]]
    spare = np.minimum(growths * unseen, _UNSEEN_GROWTH * np.abs(factors))
    # What is faint only for being small must still grow in good time.
    growths = np.maximum(growths * care * leeway_of(np.max(motion.alpha)), spare)
    return Placement(
        span.channel(motion.at, leaps, tolerance * leeway),
        channel(degrees - 360 * round(degrees[0, 0] / 360), turns, _SMALL_TURN),
        None if motion.skew is None else channel(np.degrees(motion.skew)[:, None], turns, 1.0),
        channel(factors, growths, small / reach.max()),
        motion.pivot,
        scale * radii,
        bool(np.min(unseen) < 1),
    )


def _most_nearby(values: Floats) -> Floats:
    """As a column, the most of each frame and those beside it, which it is tweened to."""
    padded = np.concatenate([values[:1], values, values[-1:]])
    most: Floats = np.maximum(np.maximum(padded[:-2], padded[2:]), values)
    return most[:, None]
