"""The floor of the water, in layers from far to near: rock, and the kelp that grows on it.

Like the parts in `water`, each is a function of the frame alone.
"""

import math
from functools import lru_cache

import numpy as np

import vivant as v
from vivant.kit.water import lots, sway, unit

# One joint of a stalk is this long at the front, and a stalk has at most this many.
_JOINT, _MOST_JOINTS = 17.0, 30


def _frond(side: int, spread: float, length: float, stem: bool = True) -> v.Path:
    """One joint of stalk from (0, 0) to (1, 0), with a blade that leaves it and curls back."""
    along = np.array([0, 0.08, 0.2, 0.38, 0.58, 0.78, 0.92, 1.0])
    half = np.array([0.03, 0.035, 0.22, 0.31, 0.26, 0.14, 0.04, 0.0])
    lean = spread * (1.25 - 2.3 * along + 1.9 * along * along)
    ahead = np.c_[np.cos(lean), side * np.sin(lean)]
    spine = np.cumsum(ahead * np.diff(along, prepend=0)[:, None] * length, axis=0) + (0.2, 0)
    aside = ahead[:, ::-1] * (-1, 1) * half[:, None]
    blade = v.Path.smooth(np.vstack([spine - aside, (spine + aside)[::-1]]), closed=True)
    return v.Path.join(blade, v.Path.rect(-0.04, -0.055, 1.08, 0.11)) if stem else blade


@lru_cache(maxsize=1)
def _fronds() -> tuple[v.Path, ...]:
    builds = [(0.95, 3.3), (0.7, 3.9), (1.15, 2.9)]
    sides = [_frond(side, *build) for build in builds for side in (-1, 1)]
    return (*sides, _frond(1, 0.2, 3.4, stem=False))


def kelp(
    f: v.Frame,
    foot: v.ColorLike = "#03141f",
    tip: v.ColorLike = "#1c7a62",
    *,
    near: float = 1.0,
    stalks: int = 6,
) -> v.Picture:
    """Stalks that sway in the swell, shaded from `foot` to `tip`.

    `near` is from 0 to 1. Near kelp is larger, and keeps to the sides to frame the view.
    """
    width, height = f.box
    stream = 100 + round(100 * near)
    place, tall, start, period, lean = lots(f.seed, stream, stalks, 5)[:, :, None]
    whim = lots(f.seed, stream + 200, stalks, _MOST_JOINTS).T
    side = 2 * (np.arange(stalks)[:, None] + 0.1 + 0.8 * place) / max(stalks, 1) - 1
    edge = np.abs(side) ** (1 - 0.78 * near)
    x = width * (0.5 + 0.49 * np.copysign(edge, side))
    tall = height * (0.2 + 0.68 * side * side + 0.16 * tall * (1 - side * side / 2))
    joint = np.maximum(_JOINT * unit(f.box) * (0.5 + 0.5 * near), tall / _MOST_JOINTS)
    joints = np.clip(np.rint(tall / joint), 2, _MOST_JOINTS)

    rank = np.arange(_MOST_JOINTS, dtype=np.float64)
    up = rank / joints
    # The swell travels up each stalk, and across the tank from one to the next.
    lag = 0.25 * start - 0.8 * x / width - rank * joint / (420 * unit(f.box))
    bend = (0.08 + 0.2 * up) * sway(f, 9 + 2 * period, lag) + 0.3 * (lean - 0.3) * up
    angle = bend + 0.25 * up**4 - math.pi / 2
    steps = joint * np.array([np.cos(angle), np.sin(angle)])
    across, down = np.cumsum(steps, axis=2) - steps
    pose = np.where(rank == joints - 1, 6, rank % 2 + 2 * np.floor(3 * whim)).astype(np.int32)
    breadth = joint * (0.85 + 0.3 * whim) * (1.1 - 0.35 * up * up)

    grown = rank < joints
    shade = (rank * joint / height + 0.1 * (whim - 0.5))[grown]
    return v.crowd(
        _fronds(),
        np.c_[(x + across)[grown], height + down[grown]],
        angle[grown],
        np.c_[(joint + 0 * up)[grown], breadth[grown]],
        pose[grown],
        v.mix(v.color(foot), v.color(tip), shade / 0.8),
        np.flatnonzero(grown),
    )


def rocks(f: v.Frame, color: v.ColorLike = "#03101f", *, near: float = 1.0) -> v.Picture:
    """A ridge of boulders that rises towards the sides. Far ridges stand higher."""
    return _rocks(f.box, f.seed, v.color(color), near)


@lru_cache(maxsize=16)
def _rocks(box: v.Box, seed: int, color: v.Color, near: float) -> v.Picture:
    k = unit(box)
    x = np.linspace(-0.02, 1.02, min(round(box.width / (9 * k)), 400) + 3) * box.width
    side = 2 * x / box.width - 1
    seed += round(1000 * near)
    boulders = np.abs(v.noise(x / (k * (70 + 60 * near)), seed=seed, octaves=2))
    hills = 0.5 + 0.5 * v.noise(x / (330 * k), seed=seed + 1)
    rise = 10 + (1 - near) * (40 + 80 * hills) + (25 + 40 * hills) * side * side + 34 * boulders
    ridge = np.c_[x, box.height - k * rise]
    corners = [(x[-1], box.height + 9), (x[-1], box.height + 9), (x[0], box.height + 9)]
    outline = v.Path.smooth(np.vstack([ridge, corners, corners[-1]]))
    return v.shape(outline, fill=color)
