"""What stands beside a road. Each thing grows in from the distance, so that none pops into view."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import vivant as v
from vivant.kit.landscape import conifer
from vivant.kit.landscape.ground import GRASS
from vivant.kit.landscape.lens import Lens
from vivant.kit.landscape.light import Light
from vivant.kit.landscape.road import REACH, Rider, Road

GREEN, RED, GOLD = "#24683C", "#B5402A", "#DDA22C"
_NEAREST = 0.25  # metres of depth; whatever is nearer has long left the screen
_TREE_CLEARANCE = 3.2  # from a trunk to the road's edge
_CHECK_STEP = 3.0  # at the least, between the points of the road that a trunk must clear
_DISC = v.Path.circle()
_PETALS = "#FFF8E8", "#FFD84A", "#E8B4E0"
_TIPS = (-0.7, -0.45), (-0.42, -0.82), (-0.03, -1.0), (0.4, -0.74), (0.72, -0.4)
_BLADES = v.Path.join(
    *(
        v.Path.polygon([(x / 4 - 0.06, 0), (x / 2 - 0.05, 0.6 * y), (x, y), (x / 4 + 0.07, 0)])
        for x, y in _TIPS
    )
)
_BLOSSOM = v.Path.join(*(v.Path.ellipse(tip, 0.11, 0.08) for tip in _TIPS[1:4]))
# Where each tuft of a clump stands, and its size, in heights of the first.
_CLUMP = (0.0, 0.0, 1.0), (-2.9, -0.3, 0.7), (-1.4, 0.35, -0.9), (1.7, -0.4, -0.75), (2.8, 0.2, 1.1)
_CLUMPED = tuple(
    v.Path.join(*(pose.transformed(v.Transform(k, 0, 0, abs(k), x, y)) for x, y, k in _CLUMP))
    for pose in (_BLADES, _BLOSSOM)
)


class _Scatter(NamedTuple):
    """Things along one lap, in order, each with three numbers in 0..1 to tell it from the rest."""

    along: v.Floats
    across: v.Floats
    traits: v.Floats


class _Seen(NamedTuple):
    """Those in view, from far to near."""

    at: v.Floats
    scale: v.Floats  # screen units a metre
    presence: v.Floats  # from 0 at the end of the reach to 1
    traits: v.Floats  # (3, n)
    keys: NDArray[np.int64]


def conifers(
    rider: Rider,
    lens: Lens,
    light: Light,
    *,
    spacing: float = 30.0,
    woods: int = 6,
    colors: Sequence[v.ColorLike] = (GREEN, GREEN, GREEN, RED, GOLD),
) -> v.Picture:
    """A tree on each side about every `spacing` metres, and `woods` more further back for each."""
    if not spacing >= 1 or woods < 0 or not len(colors):
        raise v.VivantError("Trees need a `spacing` of 1 m or more, `woods` from 0, and `colors`.")
    seen = _seen(_planted(rider.road, spacing, woods), rider, lens, REACH, half_width=3.5)
    size, hue, kind = seen.traits
    heights = (6.5 + 4.5 * size) * seen.scale * seen.presence
    leaf = np.array([light.dim(color) for color in colors])[(hue * len(colors)).astype(np.int64)]
    leaf[:, :3] *= (0.85 + 0.25 * size[:, None]) * (1 - 0.35 * light.darkness)
    # Against the sun a tree shows its dark side.
    leaf[:, :3] *= 1 - 0.3 * light.glow * light.facing(lens.heading)
    deep = light.dim("#0B1E2A")
    bright = v.mix(v.mix("#F4F0A0", "#6C8CC0", light.darkness), "#FF9A50", light.glow)
    bark = np.broadcast_to(light.dim("#4A3226"), leaf.shape)
    inks = np.stack([bark, v.mix(leaf, deep, 0.33), leaf, v.mix(leaf, bright, 0.2)], axis=1)
    veil = 0.7 * light.haze * (1 - np.exp(-lens.focal / seen.scale / 330))
    inks += (np.array(light.mist) - inks) * veil[:, None, None]
    parts = np.array(conifer.PARTS, dtype=np.int64)
    kinds = (kind * conifer.KINDS).astype(np.int64)
    trees = v.crowd(
        conifer.poses(),
        np.repeat(seen.at, len(parts), axis=0),
        scale=np.repeat(heights, len(parts)),
        pose=(len(parts) * kinds[:, None] + parts).ravel(),
        color=inks.reshape(-1, 4),
        keys=(len(parts) * seen.keys[:, None] + parts).ravel(),
    )
    shade = deep.fade(0.3 - 0.15 * light.darkness)
    shadows = _patches(rider, lens, seen, 0.24 * heights / seen.scale, shade)
    return v.group(shadows.key("shadows"), trees.key("trees")).key("conifers")


def meadow(
    rider: Rider, lens: Lens, light: Light, color: v.ColorLike = GRASS, *, clumped: bool = False
) -> v.Picture:
    """Lighter and darker ground, tufts and flowers, which show the speed. Draw the road after.

    `clumped` tufts stand in fives that move as one, which suits an output that is `f.tweened`.
    """
    seen = _seen(_scatter(rider.road, 2.2, 3.0, 45.0), rider, lens, 170, half_width=7)
    tones = v.mix(light.dim("#143C30"), light.dim("#D6DC6A"), seen.traits[1].round())
    tones[:, 3] = 0.13 * seen.presence * v.ease(lens.focal / seen.scale, 2, 12)
    patches = _patches(rider, lens, seen, 2 + 5 * seen.traits[0], tones)
    tufts = _tufts(rider, lens, light, color, clumped)
    return v.group(patches.key("patches"), tufts).key("meadow")


def fireflies(rider: Rider, lens: Lens, light: Light, phase: float = 0.0) -> v.Picture:
    """They come out over the verges at night. Their dance repeats as `phase` grows by 1."""
    if light.darkness <= 0.8:
        return v.group()
    seen = _seen(_scatter(rider.road, 0.9, 0.8, 14.0), rider, lens, 70, half_width=0.5)
    lift, offset, _ = seen.traits
    height = 0.4 + 1.5 * lift + 0.3 * v.wave(15 * phase + offset)
    at = np.repeat(seen.at - np.outer(height * seen.scale, (0, 1)), 2, axis=0)
    shine = v.ease(light.darkness, 0.8, 1) * seen.presence * v.wave(30 * phase + offset)
    colors = np.tile(v.color("#E8FF8A"), (len(at), 1))
    colors[:, 3] = np.outer(shine, (0.16, 1)).ravel()
    radii = np.outer(0.5 + 0.016 * seen.scale, (3, 1)).ravel()
    keys = (2 * seen.keys[:, None] + np.arange(2, dtype=np.int64)).ravel()
    return v.circles(at, radii, colors, keys).key("fireflies")


def _tufts(rider: Rider, lens: Lens, light: Light, color: v.ColorLike, clumped: bool) -> v.Picture:
    spacing, half_width = (0.1 * len(_CLUMP), 1.1) if clumped else (0.1, 0.3)
    seen = _seen(_scatter(rider.road, spacing, half_width + 0.2, 12.0), rider, lens, 46, half_width)
    size, tone, kind = seen.traits
    dark, pale = v.mix(v.color(color), "#12402C", 0.45), v.mix(v.color(color), "#C8D860", 0.4)
    pale = v.mix(light.dim(pale), "#D89040", 0.35 * light.glow)
    petals = np.array([light.dim(each) for each in _PETALS])
    # A tuft in flower is two members: its blades, and then its blossom.
    member = np.repeat(np.arange(len(size), dtype=np.int64), 1 + (kind < 0.3))
    blossom = np.diff(member, prepend=-1) == 0
    inks = v.mix(light.dim(dark), pale, v.ease(tone, 0.35, 0.65))[member]
    inks[blossom] = petals[(size[member[blossom]] * len(petals)).astype(np.int64)]
    heights = (0.12 + 0.18 * size) * seen.scale * seen.presence
    return v.crowd(
        _CLUMPED if clumped else (_BLADES, _BLOSSOM),
        seen.at[member],
        scale=np.column_stack([heights * np.sign(tone % 0.1 - 0.05), heights])[member],
        pose=blossom,
        color=inks,
        keys=2 * seen.keys[member] + blossom,
    ).key("tufts")


def _patches(
    rider: Rider, lens: Lens, seen: _Seen, radii: v.Floats, color: v.ColorLike
) -> v.Picture:
    """Discs that lie on the ground, flattened by the angle at which they are seen."""
    across = radii * seen.scale
    down = np.minimum(across * rider.eye * seen.scale / lens.focal, 0.6 * rider.eye * seen.scale)
    scale = np.column_stack([across, down])
    return v.crowd(_DISC, seen.at, scale=scale, color=color, keys=seen.keys)


@lru_cache(maxsize=16)
def _scatter(road: Road, spacing: float, inner: float, outer: float) -> _Scatter:
    """One about every `spacing`, on alternate sides, `inner` to `outer` from the road's edge."""
    count = 2 * max(1, round(road.length / spacing / 2))
    rng = np.random.default_rng([road.seed, count, round(outer)])
    along = (np.arange(count) + rng.random(count)) * road.length / count
    across = road.width / 2 + inner + (outer - inner) * rng.random(count) ** 1.6
    return _Scatter(along, across * (-1.0) ** np.arange(count), rng.random((3, count)))


@lru_cache(maxsize=8)
def _planted(road: Road, spacing: float, woods: int) -> _Scatter:
    rows = [_scatter(road, spacing / 2, _TREE_CLEARANCE + 0.3, 8.0)]
    if woods:
        rows.append(_scatter(road, spacing / 2 / woods, 22.0, 150.0))
    along, across, traits = (np.concatenate(each, axis=-1) for each in zip(*rows, strict=True))
    # A tree set back from one stretch may land on the next.
    places, least = road.place(along, across), road.width / 2 + _TREE_CLEARANCE
    gap, ahead = np.full(len(along), np.inf), np.full(len(along), -REACH)
    while len(left := np.flatnonzero((ahead < REACH) & (gap > least))):
        gap[left] = np.abs(road.place(along[left] + ahead[left]) - places[left])
        # The road comes nearer by no more than it runs.
        ahead[left] += np.maximum(gap[left] - least, _CHECK_STEP)
    clear = gap > least
    order = np.flatnonzero(clear)[np.argsort(along[clear], kind="stable")]
    return _Scatter(along[order], across[order], traits[:, order])


def _seen(things: _Scatter, rider: Rider, lens: Lens, reach: float, half_width: float) -> _Seen:
    """Those within `reach` along the road, if they show."""
    count, length = len(things.along), rider.road.length
    lap, here = divmod(rider.distance, length)
    first, last = (
        int(laps) * count + int(np.searchsorted(things.along, within))
        for laps, within in (divmod(here - reach, length), divmod(here + reach, length))
    )
    numbers = np.arange(first, last, dtype=np.int64)
    laps, index = np.divmod(numbers, max(count, 1))
    ahead = things.along[index] + laps * length - here
    relative = rider.relative(lens, ahead, things.across[index])
    slope = lens.bounds.width / 2 / lens.focal
    shows = (relative.real > _NEAREST) & (
        np.abs(relative.imag) - half_width < slope * relative.real
    )
    order = np.flatnonzero(shows)[np.argsort(-relative.real[shows], kind="stable")]
    return _Seen(
        rider.project(lens, relative[order]),
        lens.focal / relative.real[order],
        v.ease(np.abs(ahead[order]), reach, 0.55 * reach),
        things.traits[:, index[order]],
        numbers[order] + int(lap) * count,
    )
