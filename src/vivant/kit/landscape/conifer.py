"""The shapes of a conifer, one unit tall, with its foot on the origin."""

from functools import cache

import numpy as np

import vivant as v

# Tiers of boughs and half-width, for each kind.
_BUILDS = ((8, 0.25), (10, 0.21), (9, 0.24), (11, 0.19))
KINDS = len(_BUILDS)
# Each kind has a pose for its trunk, underside, boughs and lit side, from back to front.
PARTS = range(4)
_FLARE = np.linspace(0, 1, 5, endpoint=False)[:, None] ** (1.5, 1)


@cache
def poses() -> tuple[v.Path, ...]:
    """Part p of kind k is at k · len(PARTS) + p."""
    return tuple(part for kind in range(KINDS) for part in _parts(kind))


@cache
def silhouette() -> v.Path:
    """A few strokes' worth of tree, for a wood on the horizon."""
    side = [(0.13, -0.62), (0.07, -0.62), (0.22, -0.3), (0.13, -0.3), (0.3, 0.1)]
    return v.Path.polygon([(0, -1), *side, *((-x, y) for x, y in reversed(side))])


def _parts(kind: int) -> tuple[v.Path, ...]:
    rng = np.random.default_rng(kind)
    tiers, spread = _BUILDS[kind]
    under, boughs, lit = [], [], []
    above, level = np.array([(0.0, -1.0)] * 2), -1.0
    for n in range(tiers):
        share = (n + 1) / tiers
        drop = -1 + 0.87 * share**1.12 - level
        level += drop
        hem = _hem(3 + min(n // 2, 3), drop, rng)
        hem = hem * (spread * share**0.9 * rng.uniform(0.92, 1.08), 1) + (0, level)
        # A tier grows from inside the one above, and shows below that one's shadow.
        neck = above[[0, -1]] * (0.5, 1) - (0, 0.45 * drop * bool(n))
        left, right = _sweep(neck[0], hem[0]), _sweep(neck[1], hem[-1])
        under.append(np.vstack([left, hem, right[::-1]]))
        shadow = above[2:-2] * (0.76, 1) + (0, 0.42 * drop)
        start = 3 if n else 0
        boughs.append(np.vstack([left[start:], hem, right[start:][::-1], shadow[::-1]]))
        sunny, brow = hem[: len(hem) * 2 // 5 + 1], shadow[: len(shadow) * 2 // 5 + 1]
        lit.append(np.vstack([left[start:], sunny, brow[::-1]]))
        above = hem
    trunk = v.Path.polygon([(-0.011, -0.2), (-0.018, 0), (0, 0.003), (0.018, 0), (0.011, -0.2)])
    return trunk, *(v.Path.join(*map(v.Path.polygon, part)) for part in (under, boughs, lit))


def _hem(fronds: int, drop: float, rng: np.random.Generator) -> v.Floats:
    """A tier's lower edge, from x = -1 to 1: tips that splay outwards, with notches between."""
    tips = np.linspace(-1, 1, fronds)
    tips[1:-1] += rng.uniform(-0.25, 0.25, fronds - 2) / fronds
    hang = drop * (0.42 * (1 - tips**2) + rng.uniform(-0.1, 0.1, fronds))
    ends = np.column_stack([tips, hang])
    notches = (ends[:-1] + ends[1:]) / 2 * (0.8, 1) - (0, 0.22 * drop)
    # Each side of a frond bulges a little.
    bulges = [(side + notches) / 2 + (0, 0.07 * drop) for side in (ends[:-1], ends[1:])]
    scallops = np.stack([ends[:-1], bulges[0], notches, bulges[1]], axis=1)
    return np.vstack([scallops.reshape(-1, 2), ends[-1]])


def _sweep(neck: v.Floats, tip: v.Floats) -> v.Floats:
    """A tier's side, which falls steeply and then flares, up to but without its tip."""
    side: v.Floats = neck + (tip - neck) * _FLARE
    return side
