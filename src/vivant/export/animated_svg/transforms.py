"""A changing transform as tracks that tween well: a move, a turn, a skew and a scale."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from vivant.export.animated_svg.tracks import Flags, Frames, Keys, Timing, numbers_in
from vivant.geometry.arrays import Floats
from vivant.geometry.box import Bounds
from vivant.paint.svg.notation import spell
from vivant.paint.vector.rounding import ROUND_STEPS, rounded, step_within

# Steps no larger than these are tweened, however sudden: in pixels, and in degrees.
SMALL_MOVE = 4.0
_SMALL_TURN = 30.0
# The share of the tolerance for how far turning, or scaling, may put the furthest point out.
_TIP_SHARE = 0.7
# What is never turned or scaled has no extent noted. Counted this large, it is written exactly.
_FAR = 1e4


@dataclass(frozen=True, slots=True)
class Motion:
    """Each has a row a frame. In order: move by `-pivot`, scale, skew, turn, and move to `at`."""

    at: Floats
    angle: Floats  # radians
    scale: Floats
    reach: Floats  # (2,) from the pivot to the furthest ink, across and down
    skew: Floats | None = None  # radians
    pivot: Floats = field(default_factory=lambda: np.zeros(2))


class Placement(NamedTuple):
    """What holds still before and after the tracks, as `transform` lists, and where it jumps."""

    outer: str
    animations: str
    inner: str
    jumps: Flags


def decompose(timing: Timing, frames: Frames, matrices: Floats, extent: Bounds | None) -> Motion:
    """From (n, 6) transforms, and the bounds of what they carry."""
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
    if extent:
        pivot = _pivot(linear, moves, ~timing.jumps(frames, moves, 0.0, 0.0))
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


def place(timing: Timing, frames: Frames, motion: Motion, scale: float) -> Placement:
    """`scale` is the pixels in a unit of the parent."""
    tolerance, small = timing.tolerance / scale, SMALL_MOVE / scale
    sizes = np.abs(motion.scale).max(axis=0)
    radius = max(math.hypot(*(sizes * motion.reach)), tolerance)
    turn = math.degrees(_TIP_SHARE * tolerance / radius)
    reach = max(*motion.reach, tolerance / max(sizes.max(), 1e-12))
    # A speck's size shows in its brightness, so it gets more care than its edges need.
    growth = min(_TIP_SHARE * tolerance / reach, max(sizes.min(), sizes.max() / 20, 1e-9) / 8)
    is_even = np.abs(motion.scale[:, 0] - motion.scale[:, 1]).max() < growth / 100
    leaps = timing.jumps(frames, motion.at, small, tolerance)

    def track(values: Floats, allowed: float, small: float | None) -> Keys:
        form, step = " ".join("%" * values.shape[1]), step_within(allowed, ROUND_STEPS)
        if np.abs(values - values[0]).max() < step / 100:
            held = spell(form, rounded(values[0], step_within(allowed / 10)))
            return Keys(frames[:1], [held], leaps[:0], np.zeros(1))
        jumps = leaps if small is None else leaps | timing.jumps(frames, values, small, allowed)
        return timing.keys(frames, values, jumps, allowed, step, numbers_in(form))

    parts = []
    if motion.angle.any():
        degrees = np.degrees(unwind(motion.angle))[:, None]
        parts.append(
            ("rotate", track(degrees - 360 * round(degrees[0, 0] / 360), turn, _SMALL_TURN))
        )
    if motion.skew is not None:
        parts.append(("skewX", track(np.degrees(motion.skew)[:, None], turn, 1.0)))
    sizing = "scale", track(motion.scale[:, : 2 - int(is_even)], growth, small / reach)
    # An even scale may as well come first, where it needs no element of its own if it holds.
    parts.insert(0 if is_even and len(set(sizing[1].texts)) == 1 else len(parts), sizing)
    moving = track(motion.at, tolerance, None)
    travel = timing.animation(moving, "motion")
    if not travel:
        parts.insert(0, ("translate", moving))
    outer, animations, inner = _arranged(timing, parts)
    if motion.pivot.any():
        inner += spell("translate(% %)", -motion.pivot)
    if not animations:
        outer, inner = outer + inner, ""
    return Placement(outer, travel + animations, inner, leaps)


def _arranged(timing: Timing, parts: list[tuple[str, Keys]]) -> tuple[str, str, str]:
    outer, animations, inner, held = "", "", "", ""
    for kind, keys in parts:
        extra, text = (
            f' type="{kind}"' + ' additive="sum"' * bool(outer or animations),
            keys.texts[0],
        )
        if animation := timing.animation(keys, "transform", extra):
            animations, inner, held = animations + held + animation, "", ""
        elif set(text.split()) == {"1" if kind == "scale" else "0"}:
            continue
        elif animations:
            inner += f"{kind}({text})"
            held += (
                f'<animateTransform attributeName="transform"{extra} values="{text};{text}"'
                ' dur="1" fill="freeze"/>'
            )
        else:
            outer += f"{kind}({text})"
    return outer, animations, inner
