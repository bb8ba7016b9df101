"""The floor of the water, in layers from far to near: rock, and what grows on it.

Like the parts in `water`, each is a function of the frame alone. `near` runs from 0 for the
farthest layer to 1 for the nearest, and layers with the same `near` belong together.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import vivant as v
from vivant.kit.steering import directions
from vivant.kit.water import lots, sway, unit

# One joint of a stalk is this long at the front, and a stalk has at most this many.
_JOINT, _MOST_JOINTS = 23.0, 26
# Each build of blade as (radians from the stalk, length in joints, curl).
_BLADES = ((0.75, 3.7, 1.0), (0.55, 4.4, -0.5), (0.95, 3.2, 1.5))
_CROWN = 2 * len(_BLADES)
# Coral forks this many times, and each twig is one curve.
_FORKS, _TWIG = 5, v.Path.from_svg("M0 0Q1 0 1 1").verbs


def _frond(side: int, spread: float, length: float, curl: float, stem: float = 1.0) -> v.Path:
    """A joint of stalk along +x, with a blade that leaves it, rises, and trails off at the tip."""
    along = np.array([0, 0.07, 0.17, 0.32, 0.5, 0.68, 0.85, 1.0])
    half = np.array([0.025, 0.03, 0.19, 0.28, 0.25, 0.17, 0.08, 0.0])
    lean = spread * (1.3 - 3.4 * along * (1 - along) - 0.6 * along) + 0.7 * curl * along**3
    ahead = np.c_[np.cos(lean), side * np.sin(lean)]
    spine = np.cumsum(ahead * np.diff(along, prepend=0)[:, None] * length, axis=0)
    aside = ahead[:, ::-1] * (-1, 1) * half[:, None]
    blade = v.Path.smooth(np.vstack([spine - aside, (spine + aside)[::-1]]), closed=True)
    return v.Path.join(blade, v.Path.rect(-0.04, -0.045, stem + 0.08, 0.09))


@lru_cache(maxsize=1)
def _fronds() -> tuple[v.Path, ...]:
    sides = [_frond(side, *build) for build in _BLADES for side in (-1, 1)]
    return (*sides, _frond(1, 0.05, 3.8, 0.9, stem=0.1))


class _Forest(NamedTuple):
    """Each field is (stalks, joints) or broadcasts to it, but the last three list grown joints."""

    x: v.Floats
    joint: v.Floats
    rest: v.Floats  # radians
    give: v.Floats  # radians of sway
    period: v.Floats
    lag: v.Floats  # cycles
    grown: NDArray[np.bool_]
    scale: v.Floats
    pose: NDArray[np.int32]
    tone: v.Floats


@lru_cache(maxsize=16)
def _forest(box: v.Box, seed: int, near: float, stalks: int) -> _Forest:
    stream = 100 + round(100 * near)
    place, vigour, start, period, lean = lots(seed, stream, stalks, 5)[:, :, None]
    whim = lots(seed, stream + 200, stalks, _MOST_JOINTS).T
    side = 2 * (np.arange(stalks)[:, None] + 0.2 + 0.6 * place) / max(stalks, 1) - 1
    x = box.width * (0.5 + 0.5 * np.copysign(np.abs(side) ** (1 - 0.82 * near), side))
    stature = min(box.height, 1.3 * box.width)
    tall = stature * (0.3 + 0.68 * side * side + 0.16 * vigour - 0.06 * near * (1 + side))
    joint = np.maximum(_JOINT * unit(box) * (0.5 + 0.5 * near), tall / _MOST_JOINTS)
    joints = np.clip(np.rint(tall / joint) - 2, 2, _MOST_JOINTS)
    rank = np.arange(_MOST_JOINTS, dtype=np.float64)
    up, grown, risen = rank / joints, rank < joints, rank * joint
    pose = np.where(rank == joints - 1, _CROWN, rank % 2 + 2 * np.floor(len(_BLADES) * whim))
    breadth = joint * (0.85 + 0.3 * whim) * (1.1 - 0.3 * up * up)
    return _Forest(
        x=x,
        joint=joint,
        rest=0.3 * (lean - 0.5 - 0.45 * near * side) * up + 0.2 * up**4 - math.pi / 2,
        give=0.1 + 0.2 * up,
        period=9 + 2 * period,
        # The swell travels up each stalk, and across the tank from one to the next.
        lag=0.3 * start - 0.8 * x / box.width - risen / (380 * unit(box)),
        grown=grown,
        scale=np.c_[np.broadcast_to(joint, up.shape)[grown], breadth[grown]],
        pose=pose[grown].astype(np.int32),
        tone=(risen / (0.75 * stature) + 0.22 * (whim - 0.5))[grown],
    )


def kelp(
    f: v.Frame,
    foot: v.ColorLike = "#03141f",
    tip: v.ColorLike = "#0f6b5c",
    *,
    near: float = 1.0,
    stalks: int = 6,
) -> v.Picture:
    """Stalks that sway, shaded from `foot` to `tip`. Near ones keep to the sides, as a frame."""
    forest = _forest(f.box, f.seed, near, stalks)
    angle = forest.rest + forest.give * sway(f, forest.period, forest.lag)
    steps = forest.joint * np.array([np.cos(angle), np.sin(angle)])
    across, down = np.cumsum(steps, axis=2) - steps
    at = np.stack([forest.x + across, f.box.height + down], axis=2)[forest.grown]
    color = v.mix(v.color(foot), v.color(tip), forest.tone)
    keys = np.flatnonzero(forest.grown)
    return v.crowd(_fronds(), at, angle[forest.grown], forest.scale, forest.pose, color, keys)


def ground(box: v.Box, seed: int, near: float, x: v.Floats) -> v.Floats:
    """The y of a ridge's top at each x. It rises towards the sides, and far ones stand higher."""
    k, side = unit(box), 2 * x / box.width - 1
    seed += round(1000 * near)
    boulders = np.abs(v.noise(x / (k * (80 + 60 * near)), seed=seed, octaves=2))
    hills = 0.5 + 0.5 * v.noise(x / (330 * k), seed=seed + 1)
    rise: v.Floats = (
        8 + (1 - near) * (50 + 60 * hills) + (25 + 35 * hills) * side * side + 30 * boulders
    )
    return box.height - k * rise


def rocks(
    f: v.Frame,
    color: v.ColorLike = "#03101f",
    lit: v.ColorLike | None = None,
    *,
    near: float = 1.0,
) -> v.Picture:
    """A ridge of boulders. With `lit`, its crest takes that colour where the sun reaches it."""
    return _rocks(f.box, f.seed, v.color(color), None if lit is None else v.color(lit), near)


@lru_cache(maxsize=16)
def _rocks(box: v.Box, seed: int, color: v.Color, lit: v.Color | None, near: float) -> v.Picture:
    x = np.linspace(0, box.width, min(round(box.width / (9 * unit(box))), 400) + 3)
    ridge = np.c_[x, ground(box, seed, near, x)]
    # A doubled point makes a sharp corner.
    corners = np.repeat([ridge[-1], box, (0, box.height)], 2, axis=0)
    outline = v.Path.smooth(np.vstack([ridge, corners]))
    if lit is None:
        return v.shape(outline, fill=color)
    pool = (0.48 * box.width, float(ridge[:, 1].mean()) - 0.1 * box.width)
    glow = v.radial_gradient(pool, 0.36 * box.width, [lit, lit, color], [0, 0.2, 1])
    return v.shape(outline, fill=glow)


def coral(
    f: v.Frame,
    foot: v.ColorLike = "#03101f",
    tip: v.ColorLike = "#9a4784",
    *,
    near: float = 1.0,
    fans: int = 4,
) -> v.Picture:
    """Branching fans that stand on the ridge of the same `near`. Draw them before it."""
    return _coral(f.box, f.seed, v.color(foot), v.color(tip), near, fans)


@lru_cache(maxsize=16)
def _coral(box: v.Box, seed: int, foot: v.Color, tip: v.Color, near: float, fans: int) -> v.Picture:
    stream, k = 500 + round(100 * near), unit(box) * (0.55 + 0.45 * near)
    place, vigour = lots(seed, stream, fans, 2)
    # They grow in two thickets, one on either hand, and leave the middle open.
    hand = np.arange(fans) % 2 * 2 - 1
    x = box.width * (0.5 + hand * (0.2 + 0.1 * near) + 0.02) + k * 170 * (place - 0.5)
    at = np.c_[x, ground(box, seed, near, x) + 10 * k].repeat(2, axis=0)
    heading = np.tile([-0.35, 0.35], fans) - math.pi / 2
    reach = (k * (11 + 15 * vigour * vigour)).repeat(2)
    growth = []
    for level in range(_FORKS):
        turn, vigour = lots(seed, stream + 200 * (level + 1), len(at), 2)
        half = (reach * 0.82**level * (0.3 + 0.4 * vigour))[:, None]
        # A twig leaves its fork sideways, and curves back towards the light.
        bend = at + directions(heading) * half
        heading = v.mix(heading, -math.pi / 2, 0.35) + 0.4 * (turn - 0.5)
        end = bend + directions(heading) * half
        twigs = v.Path(np.tile(_TWIG, len(at)), np.stack([at, bend, end], axis=1).reshape(-1, 2))
        shade = v.mix(foot, tip, (level + 1.5) / (_FORKS + 0.5))
        growth.append(v.shape(twigs, stroke=shade, width=4.2 * k * 0.74**level, cap="round"))
        heading = (heading[:, None] + [-0.6, 0.6]).reshape(-1)
        at, reach = end.repeat(2, axis=0), reach.repeat(2)
    return v.group(growth)
