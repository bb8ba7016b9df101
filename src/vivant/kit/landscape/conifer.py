"""The shapes of a conifer, one unit tall, with its foot on the origin."""

from functools import cache

import numpy as np

import vivant as v

KINDS = 4
# From back to front. Each kind has a pose for each.
PARTS = TRUNK, UNDERSIDE, BOUGHS, LIT = range(4)
HALF_WIDTH = 0.27  # no kind is wider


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
    tiers, spread = 6 + kind % 3, (0.24, 0.2, 0.22, 0.18)[kind]
    hems = -1 + 0.87 * (np.arange(1, tiers + 1) / tiers) ** 1.08
    under, boughs, lit = [], [], []
    for n, hem in enumerate(hems):
        top = hems[n - 1] if n else -1.0
        drop = hem - top
        left, right = spread * ((n + 1) / tiers) ** 0.85 * rng.uniform(0.9, 1.1, 2)
        neck = 0.42 * spread * (n / tiers) ** 0.85
        # The hem hangs in points, and sags towards the viewer.
        points = 3 + 2 * min(n + 1, 4)
        across = np.linspace(-1, 1, points)
        teeth = np.arange(points) % 2 * rng.uniform(0.16, 0.3, points)
        x = across * np.where(across < 0, left, right)
        fringe = np.column_stack([x, hem + drop * (0.2 * (1 - across**2) - teeth)])
        west, east = (
            [
                (side * neck, top - 0.1 * drop * bool(n)),
                (side * v.mix(neck, w, 0.4), hem - 0.45 * drop),
            ]
            for side, w in ((-1, float(left)), (1, float(right)))
        )
        under.append(np.vstack([west, fringe, east[::-1]]))
        # What shows of a tier starts below the shadow of the one above.
        shadow = top + 0.36 * drop * bool(n)
        shoulder = v.mix(neck, float(min(left, right)), 0.25) * bool(n)
        brow = [(0, shadow + 0.1 * drop * bool(n))]
        west[0], east[0] = (-shoulder, shadow), (shoulder, shadow)
        boughs.append(np.vstack([west, fringe, east[::-1], brow]))
        lit.append(np.vstack([west, fringe[: points // 2], brow]))
    trunk = v.Path.polygon([(-0.014, -0.2), (-0.022, 0), (0, 0.004), (0.022, 0), (0.014, -0.2)])
    return trunk, *(v.Path.join(*map(v.Path.polygon, part)) for part in (under, boughs, lit))
