"""Steering forces: functions on arrays, which add up.

Places and velocities are (n, 2). Each force is (n, 2) too, and about 1 long at full strength.
Headings are (n,) radians, clockwise from +x as in `v.crowd`, and may be any number of turns.
"""

import math

import numpy as np
from numpy.typing import NDArray

import vivant as v
from vivant.kit.neighbours import differences, strip_order

# Agents match and join their own kind within this many times their spacing.
SOCIAL_REACH = 2.0
# An agent exactly on a point is taken to be this far from it, so that it has a way to go.
_HAIR = 1e-9
# Shifting strips by this share each step never brings their edges back to the same place.
_GOLDEN = 0.6180339887


def lengths(vectors: v.Floats) -> v.Floats:
    """The length of each row."""
    x, y = vectors[:, 0], vectors[:, 1]
    return np.sqrt(x * x + y * y)


def limit(vectors: v.Floats, most: float | v.Floats) -> v.Floats:
    """Each row, shortened to `most` if it is longer."""
    return vectors * np.minimum(most / (lengths(vectors) + _HAIR), 1.0)[:, None]


def directions(heading: v.Floats) -> v.Floats:
    """The unit vector of each heading."""
    return np.array([np.cos(heading), np.sin(heading)]).T


def seek(at: v.Floats, target: v.PointLike, slow_within: float | v.Floats = 0.0) -> v.Floats:
    """Towards one target or n of them, weakening to nothing inside `slow_within`."""
    gap: v.Floats = np.asarray(target) - at
    return gap / np.maximum(lengths(gap), slow_within + _HAIR)[:, None]


def flee(at: v.Floats, threat: v.PointLike, reach: float | v.Floats) -> v.Floats:
    """Away from one threat or n of them: full on top of it, and nothing from `reach` on."""
    gap: v.Floats = at - np.asarray(threat)
    gap[:, 0] += _HAIR
    distance = lengths(gap) + _HAIR * _HAIR
    return gap * np.maximum(1 / distance - 1 / (reach + _HAIR), 0.0)[:, None]


def keep_inside(at: v.Floats, box: v.Box, margin: float) -> v.Floats:
    """Inwards, from nothing at `margin` inside an edge to full on it, and stronger beyond."""
    margin = max(min(margin, min(box) / 2), _HAIR)
    nearest: v.Floats = np.clip(at, margin, np.subtract(box, margin))
    return (nearest - at) / margin


def wrap(at: v.Floats, box: v.Box, margin: float = 0.0) -> v.Floats:
    """Places, not a force: one that is `margin` past an edge comes back in at the opposite one."""
    return (at + margin) % np.add(box, 2 * margin) - margin


def wander(count: int, t: float, *, period: float = 4.0, seed: int = 0) -> v.Floats:
    """A smooth whim for each of `count` agents, which changes about every `period` seconds."""
    lanes = 7.3 * np.arange(2 * count, dtype=np.float64)
    return v.noise(lanes + t / period, seed=seed).reshape(count, 2)


def school(
    at: v.Floats,
    velocity: v.Floats,
    spacing: float | v.Floats,
    *,
    apart: float = 1.0,
    align: float = 1.0,
    gather: float = 0.5,
    kind: NDArray[np.integer] | None = None,
    depth: v.Floats | None = None,
    step: int = 0,
) -> v.Floats:
    """Keep `spacing` apart from everyone, and align and gather with those of the same `kind`.

    The three weights scale the three rules. `depth` is a third coordinate, so that agents far
    behind one another pass freely. Each agent heeds a bounded number of those in its own strip of
    the picture: pass `tick.step`, which moves the strips so that their edges leave no mark.
    """
    count = len(at)
    force = np.zeros((2, count))
    if count < 2:
        return force.T
    room = np.broadcast_to(np.maximum(spacing, _HAIR), count)
    near = np.zeros((4, count), dtype=np.float32)
    place, is_social = [*at.T] if depth is None else [*at.T, depth], bool(align or gather)
    values = [*place, *velocity.T, *([] if kind is None else [kind])] if is_social else place
    order = strip_order(at, float(room.mean()), step * _GOLDEN % 1)
    closeness = (1 / room).astype(np.float32)
    for who, gaps in differences(order, values):
        own = closeness.take(who)
        squared = gaps[0] * gaps[0]
        for axis in range(1, len(place)):
            squared += gaps[axis] * gaps[axis]
        inverse = 1 / np.sqrt(squared + _HAIR)
        pull = -apart * np.maximum(inverse - own, 0)
        if is_social:
            kin = inverse > own / SOCIAL_REACH
            if kind is not None:
                kin &= gaps[-1] == 0
            share = kin.astype(np.float32)
            share /= np.maximum(share.sum(axis=0), 1)
            near[2:, who] = np.einsum("kn,ckn->cn", share, gaps[len(place) : len(place) + 2])
            share *= gather * own
            pull += share
        near[:2, who] = np.einsum("kn,ckn->cn", pull, gaps[:2])
    # Speeds are judged against the usual one, so that the rule holds at any scale.
    force += near[:2] + near[2:] * (align / (float(lengths(velocity).mean()) + _HAIR))
    return force.T


def turn_to(heading: v.Floats, direction: v.Floats) -> v.Floats:
    """The shortest turn from each heading to each (n, 2) direction: radians in -π..π."""
    x, y = direction[:, 0], direction[:, 1]
    return (np.arctan2(y, x) - heading + math.pi) % math.tau - math.pi


def sees(
    at: v.Floats, heading: v.Floats, target: v.PointLike, reach: float, cone: v.Turn
) -> NDArray[np.bool_]:
    """Who has the target within `reach` and inside a sight cone whose full width is `cone`."""
    gap = np.asarray(target) - at
    distance = lengths(gap)
    ahead: NDArray[np.bool_] = np.abs(turn_to(heading, gap)) <= v.require_turn(cone).rad / 2
    return (ahead | (distance < _HAIR)) & (distance < reach)


def steer(heading: v.Floats, force: v.Floats, most: v.Turn) -> v.Floats:
    """Headings turned the short way towards `force`: by `most` at full strength, or less."""
    allowed = v.require_turn(most).rad * np.minimum(lengths(force), 1.0)
    return heading + np.clip(turn_to(heading, force), -allowed, allowed)
