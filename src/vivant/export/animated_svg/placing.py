"""A changing transform as tracks that tween well: a move, a turn, a skew and a scale."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from vivant.export.animated_svg.tracks import Flags, Frames, Timeline, find_jumps, numbers_in
from vivant.geometry.arrays import Floats
from vivant.geometry.box import Bounds
from vivant.paint.svg.notation import rounded, spell, step_within

# Steps no larger than these are tweened, however sudden: in pixels, and in degrees.
SMALL_MOVE = 4.0
_SMALL_TURN = 30.0
# The share of the tolerance for how far turning, or scaling, may put the furthest point out.
_TIP_SHARE = 0.7
ROUND_STEPS = (1, 2, 5)


@dataclass(frozen=True, slots=True)
class Motion:
    """Each has a row a frame. In order: move by `-pivot`, scale, skew, turn, and move to `at`."""

    at: Floats
    angle: Floats  # radians
    scale: Floats
    reach: tuple[float, float]  # from the pivot to the furthest ink, across and down
    skew: Floats | None = None  # radians
    pivot: Floats = field(default_factory=lambda: np.zeros(2))


class Placement(NamedTuple):
    """What holds still before and after the tracks, as `transform` lists."""

    outer: str
    animations: str
    inner: str
    jumps: Flags


def take_apart(matrices: Floats, extent: Bounds | None, frames: Frames) -> Motion:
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
    linear = matrices[:, :4].reshape(-1, 2, 2).transpose(0, 2, 1)
    pivot = _pivot(linear, matrices[:, 4:], frames) if extent else np.zeros(2)
    corners = np.reshape(extent or (0, 0, 0, 0), (2, 2)) - pivot
    # What is not turned or scaled has no extent noted, and is written exactly.
    reach_x, reach_y = np.abs(corners).max(axis=0).tolist() if extent else (1e4, 1e4)
    scale = np.stack([sign * across, down], axis=1)
    return Motion(matrices[:, 4:] + linear @ pivot, angle, scale, (reach_x, reach_y), skew, pivot)


def _pivot(linear: Floats, moves: Floats, frames: Frames) -> Floats:
    """The point whose track bends least: a wheel's hub, whether it rolls or stays."""
    is_steady = ~find_jumps(frames, moves, 0) & (np.diff(frames) == 1)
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
    steps = np.diff(angle)
    turns = np.rint(steps / math.tau)
    if not turns.any():
        return angle
    alike = np.abs(np.diff(steps)) < np.abs(steps[1:]) / 4
    is_meant = np.append(alike, False) | np.append(False, alike)
    return angle - math.tau * np.append(0, np.cumsum(np.where(is_meant, 0, turns)))


def place(timeline: Timeline, frames: Frames, motion: Motion, scale: float) -> Placement:
    """`scale` is the pixels in a unit of the parent."""
    sizes = np.abs(motion.scale).max(axis=0)
    tolerance = timeline.tolerance / scale
    radius = max(math.hypot(*(sizes * motion.reach)), tolerance)
    turn = math.degrees(_TIP_SHARE * tolerance / radius)
    reach = max(*motion.reach, tolerance / max(sizes.max(), 1e-12))
    growth = _TIP_SHARE * tolerance / reach
    degrees = np.degrees(unwind(motion.angle))[:, None]
    degrees -= 360 * round(degrees[0, 0] / 360)
    is_even = np.abs(motion.scale[:, 0] - motion.scale[:, 1]).max() < growth / 100
    # Both columns are followed alike, so a bar's width gets the care that its length needs.
    tracks = [
        ("translate", motion.at, tolerance, SMALL_MOVE / scale, 0),
        ("rotate", degrees, turn, _SMALL_TURN, 0),
        ("skewX", None if motion.skew is None else np.degrees(motion.skew)[:, None], turn, 1.0, 0),
        ("scale", motion.scale[:, : 2 - int(is_even)], growth / 2, SMALL_MOVE / scale / reach, 1),
    ]
    leaps = find_jumps(frames, motion.at, SMALL_MOVE / scale)
    parts: list[tuple[str, str, str]] = []
    for kind, values, allowed, small, neutral in tracks:
        if values is None:
            continue
        form = " ".join("%" * values.shape[1])
        step = step_within(allowed, ROUND_STEPS)
        if np.abs(values - values[0]).max() < step / 100:
            held = rounded(values[0], step_within(allowed / 20))
            if np.abs(held - neutral).max() > step / 100:
                parts.append((kind, spell(form, held), ""))
            continue
        jumps = leaps if kind == "translate" else leaps | find_jumps(frames, values, small)
        keys = timeline.keys(frames, values, jumps, allowed, step, numbers_in(form))
        extra = f' type="{kind}" additive="sum"'
        parts.append((kind, keys.texts[0], timeline.animation(keys, "transform", extra)))
    if motion.pivot.any():
        parts.append(("translate", spell("% %", -motion.pivot), ""))
    return _arranged(parts, leaps)


def _arranged(parts: list[tuple[str, str, str]], leaps: Flags) -> Placement:
    moving = [n for n, (_, _, animation) in enumerate(parts) if animation]
    first, last = (moving[0], moving[-1] + 1) if moving else (len(parts), len(parts))
    outer, inner = (
        "".join(f"{kind}({text})" for kind, text, _ in side)
        for side in (parts[:first], parts[last:])
    )
    animations = "".join(
        animation
        or f'<animateTransform attributeName="transform" type="{kind}" additive="sum"'
        f' dur="1s" fill="freeze" values="{text};{text}"/>'
        for kind, text, animation in parts[first:last]
    )
    return Placement(outer, animations, inner, leaps)
