"""Koi seen from above, each bent along its trail. All of them are one crowd."""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

import vivant as v
from vivant.kit import steering
from vivant.kit.water import lots

# Each pose points along +x, which is towards the tail.
_DISC, _FIN, _TAIL, _RAYS, _PATCH = range(5)
_OUTLINES = (
    "M0-.12C.3-.3 .7-.3 1.05 .02C.9 .3 .62 .46 .42 .42C.26 .34 .1 .2 0 .1z",
    "M-.1-.1C.3-.16 .6-.62 1.1-.56C1-.3 .8-.1 .72 0C.8 .1 1 .3 1.1 .56C.6 .62 .3 .16-.1 .1z",
    "M-.1-.1C.3-.1 .55-.4 .95-.46C.6-.26 .5-.1 .45-.06L.68 0L.45 .06"
    "C.5 .1 .6 .26 .95 .46C.55 .4 .3 .1-.1 .1z",
)
_AROUND = steering.directions(np.arange(9) * math.tau / 9)
_BLOTS = [_AROUND * (0.62 + 0.55 * radii[:, None]) for radii in lots(0, 30, 9, 5)]
_POSES = (
    v.Path.circle(),
    *map(v.Path.from_svg, _OUTLINES),
    *(v.Path.smooth(each, closed=True) for each in _BLOTS),
)
# The body, and the two colours of the patches on it.
_VARIETIES = np.array(
    [
        [v.color(each) for each in variety.split()]
        for variety in (
            "#fff8ec #f2431f #f2431f",
            "#ff7a1a #fff4e2 #ff9d33",
            "#fff8ec #ee3b24 #232833",
            "#ffc233 #ffe391 #ffa21f",
            "#f4511e #ff8a3d #fff4e2",
            "#fff8ec #ff7a1a #ff7a1a",
            "#ff7a1a #ffa733 #ffa733",
            "#fff8ec #f2431f #ff7a1a",
            "#1f2a3d #f4511e #fff4e2",
        )
    ]
)
# Joints of the spine lie evenly from the head to the root of the tail.
_JOINTS = 12
_ALONG = np.linspace(0, 1, _JOINTS)
# In lengths of the spine: half the body's width at each joint, and half of each segment's length.
_GIRTH = np.array(
    [0.098, 0.128, 0.142, 0.146, 0.14, 0.128, 0.112, 0.094, 0.076, 0.058, 0.043, 0.03]
)
_REACH = np.array([0.13, 0.19, 0.23, 0.25, 0.24, 0.23, 0.21, 0.19, 0.17, 0.15, 0.13, 0.09])
# The paleness of the body's edge.
_RIM = -0.2
# Markings are made for this many fish at a time.
_STOCK = 128
# A jointed fish is rigid from each of these joints to the next. It is painted from the tail.
_HINGES = (0, 7, 11)
_SILHOUETTE = v.Path.from_svg("M-.13 0C-.13-.22 .4-.17 1.1 0C.4 .17-.13 .22-.13 0z")
# About so many discs of a trail lie over one another.
_DISCS_DEEP = 7
_PATCHED = np.array([1, 3, 4, 6, 8, 9])


def _parts() -> v.Floats:
    """A row for each part of a fish, in paint order.

    Its pose and joint; how far aside and how turned it is there; its length and width; how far it
    flaps; how much paler or darker than the body it is; and its alpha.
    """
    rows: list[tuple[float, ...]] = []
    for side in (-1, 1):
        rows += [
            (_FIN, 2, 0.11 * side, 0.95 * side, 0.27, -0.22 * side, 0.25 * side, 0.3, 0.85),
            (_FIN, 6, 0.08 * side, 0.6 * side, 0.16, -0.13 * side, 0.15 * side, 0.3, 0.8),
        ]
    rows += [(_TAIL, 11, 0, 0, 0.34, 0.3, 0, 0.35, 0.78), (_RAYS, 11, 0, 0, 0.34, 0.3, 0, 0, 0.8)]
    for width, paleness in ((1, _RIM), (0.82, 0)):
        rows += [
            (_DISC, n, 0, 0, _REACH[n] - 0.12 * (1 - width), width * _GIRTH[n], 0, paleness, 1)
            for n in range(_JOINTS)
        ]
    rows += [(_PATCH, n, 0, 0, 0.125, _GIRTH[n], 0, 0, 1) for n in _PATCHED.tolist()]
    rows += [(_DISC, n, 0, 0, 0.2, 0.36 * _GIRTH[n], 0, 1, 0.16) for n in (2, 4)]
    rows += [(_DISC, 6, 0.01, 0.06, 0.17, 0.013, 0, -0.35, 0.45)]
    rows += [(_DISC, 0, 0.083 * side, 0.3 * side, 0.022, 0.014, 0, -1, 1) for side in (-1, 1)]
    return np.array(rows)


_POSE, _JOINT, _ASIDE, _TURN, _LONG, _WIDE, _FLAP, _PALENESS, _ALPHA = _parts().T
_AT_JOINT = _JOINT.astype(np.intp)
_SHADE = np.array(v.color("#0b2a3a"))


def spines(trails: v.Floats, beat: v.Floats, length: v.Floats) -> tuple[v.Floats, v.Floats]:
    """The (n, joints, 2) places and (n, joints) angles of spines that follow (n, m, 2) trails."""
    # Averages of the front, middle and back of a trail smooth out its kinks.
    u = (np.arange(trails.shape[1]) + 0.5) / trails.shape[1]
    front, middle, back = (
        (trails * (each / each.sum())[:, None]).sum(axis=1)
        for each in (u**6, (u * (1 - u)) ** 3 * u, (1 - u) ** 3)
    )
    ahead = np.arctan2(middle[:, 1] - front[:, 1], middle[:, 0] - front[:, 0])
    bend = np.clip(1.5 * steering.turn_to(ahead, back - middle), -1.3, 1.3)
    wave = np.sin(beat[:, None] - 4.2 * _ALONG) * (0.05 + 0.42 * _ALONG**2)
    angles = ahead[:, None] + bend[:, None] * (_ALONG - 0.15) + wave
    links = np.stack([np.cos(angles), np.sin(angles)], axis=2) * (length / _JOINTS)[:, None, None]
    return front[:, None] + np.cumsum(links, axis=1) - links / 2 - 2.2 * links[:, :1], angles


def draw(
    seed: int,
    who: NDArray[np.intp],
    places: v.Floats,
    angles: v.Floats,
    beat: v.Floats,
    length: v.Floats,
) -> v.Picture:
    """The fish numbered `who`, in rising order, on their spines."""
    markings: tuple[NDArray[Any], ...] = _markings(seed, _stock_for(who))
    pose, aside, scale, color = (each[who] for each in markings)
    angle, size = angles[:, _AT_JOINT], length[:, None]
    across = np.stack([-np.sin(angle), np.cos(angle)], axis=2)
    at = places[:, _AT_JOINT] + across * (aside * size)[..., None]
    angle = angle + _TURN + _FLAP * np.sin(beat / 2)[:, None]
    keys = who[:, None] * len(_POSE) + np.arange(len(_POSE))
    parts: tuple[NDArray[Any], ...] = (at, angle, scale * size[..., None], pose, color, keys)
    at, angle, scale, pose, color, keys = (each.reshape(-1, *each.shape[2:]) for each in parts)
    return v.crowd(_POSES, at, angle, scale, pose, color, keys)


def draw_jointed(
    seed: int, who: NDArray[np.intp], places: v.Floats, angles: v.Floats, length: v.Floats
) -> v.Picture:
    """The same fish in three rigid pieces each, for files that store each movement."""
    poses, table, color = _pieces(seed, _stock_for(who))
    keys = np.flatnonzero(np.isin(table[:, 0], who))
    owner, piece, pose = table[keys].T
    fish = np.searchsorted(who, owner)
    hinges = places[:, list(_HINGES)]
    chords = hinges[:, 1:] - hinges[:, :-1]
    turns = np.column_stack([np.arctan2(chords[..., 1], chords[..., 0]), angles[:, -1]])
    at, angle = hinges[fish, piece], turns[fish, piece]
    return v.crowd(poses, at, angle, length[fish], pose, color[keys], keys)


def shadows(who: NDArray[np.intp], places: v.Floats, length: v.Floats, ink: str) -> v.Picture:
    """One shape under each jointed fish, as dark as its trail of discs would be."""
    red, green, blue, alpha = v.color(ink)
    color = v.Color(red, green, blue, 1 - (1 - alpha) ** _DISCS_DEEP)
    dx, dy = (places[:, _HINGES[1]] - places[:, 0]).T
    return v.crowd(_SILHOUETTE, places[:, 0], np.arctan2(dy, dx), length, color=color, keys=who)


def _stock_for(who: NDArray[np.intp]) -> int:
    return int(who[-1]) // _STOCK * _STOCK + _STOCK if len(who) else _STOCK


@lru_cache(maxsize=4)
def _pieces(seed: int, count: int) -> tuple[tuple[v.Path, ...], NDArray[np.intp], v.Floats]:
    """The parts of each piece, joined by colour: poses, rows of (fish, piece, pose), colours."""
    pose, aside, scale, color = _markings(seed, count)
    piece_of = np.searchsorted(_HINGES, _JOINT, side="right") - 1
    # A piece's dark rim would show on the piece behind it, so it takes the body's own colour.
    is_rim, is_inner = _PALENESS == _RIM, (_POSE == _DISC) & (_PALENESS == 0)
    color = color.copy()
    color[:, is_rim] = color[:, is_inner]
    numbers: dict[v.Path, int] = {}
    rows, colors = [], []
    for fish in range(count):
        for piece in reversed(range(len(_HINGES))):
            inks: dict[tuple[float, ...], list[v.Path]] = {}
            for n in np.flatnonzero((piece_of == piece) & ~is_inner).tolist():
                place = v.Transform.move((_JOINT[n] - _HINGES[piece]) / _JOINTS, aside[fish, n])
                place = place @ v.Transform.rotate(v.Turn.radians(_TURN[n]))
                place = place @ v.Transform.scale(*scale[fish, n].tolist())
                ink = (int(_POSE[n] >= _PATCH), *color[fish, n].tolist())
                inks.setdefault(ink, []).append(_POSES[pose[fish, n]].transformed(place))
            for ink_of_all, parts in inks.items():
                rows.append((fish, piece, numbers.setdefault(v.Path.join(*parts), len(numbers))))
                colors.append(ink_of_all[1:])
    return tuple(numbers), np.array(rows, dtype=np.intp), np.array(colors)


@lru_cache(maxsize=4)
def _markings(seed: int, count: int) -> tuple[NDArray[np.intp], v.Floats, v.Floats, v.Floats]:
    """For each part of each fish: its pose, its distance from the spine, its scale and colour."""
    patches = np.flatnonzero(_POSE == _PATCH)
    shape, size, side, ink = lots(seed, 31, count * len(patches), 4).reshape(4, count, -1)
    pose, aside = np.tile(_POSE, (count, 1)), np.tile(_ASIDE, (count, 1))
    scale = np.tile(np.stack([_LONG, _WIDE], axis=1), (count, 1, 1))
    variety = _VARIETIES[np.arange(count) % len(_VARIETIES)]
    color = np.repeat(variety[:, :1], len(_POSE), axis=1)

    is_spot = ink > 0.7
    size = np.where(is_spot, 0.4 + 0.3 * size, 0.6 + 0.45 * size)
    pose[:, patches] += np.floor(shape * (len(_POSES) - _PATCH))
    aside[:, patches] = (2 * side - 1) * (1.02 - size) * _WIDE[patches]
    scale[:, patches] *= size[..., None]
    color[:, patches] = np.where(is_spot[..., None], variety[:, 2:], variety[:, 1:2])

    towards = np.where(_PALENESS[:, None] < 0, _SHADE, 1.0)
    color += (towards - color) * np.abs(_PALENESS)[:, None]
    color[..., 3] = _ALPHA
    return pose.astype(np.intp), aside, scale, color
