"""Paths for property tests."""

import math

import numpy as np
from hypothesis import strategies as st

import vivant as v
from vivant.geometry.verbs import CLOSE, CUBIC, LINE, MOVE, POINTS_OF_VERB, QUAD

RING = v.Path.join(v.Path.circle((0, 0), 10), v.Path.circle((0, 0), 6), even_odd=True)


def blobs(seed):
    """A few separate blobs, some with holes, each starting anywhere and running either way."""
    rng, parts = np.random.default_rng(seed), []
    for x in rng.choice([-40, 0, 40], rng.integers(1, 4), replace=False):
        angles = np.linspace(0, math.tau, rng.integers(5, 12), endpoint=False) + rng.uniform(0, 7)
        ring = np.c_[np.cos(angles), np.sin(angles)] * rng.uniform(12, 19, (len(angles), 1))
        ring, at = ring[:: rng.choice([1, -1])], (x, rng.uniform(-30, 30))
        make = v.Path.smooth if rng.random() < 0.5 else v.Path.polyline
        parts += [
            make(each + at, closed=True) for each in [ring, ring[::-1] / 3][: rng.integers(1, 3)]
        ]
    return v.Path.join(*parts, even_odd=rng.random() < 0.3)


def random_path(seed):
    """Any mix of verbs, with points on a coarse grid, so that many coincide."""
    rng = np.random.default_rng(seed)
    verbs = np.array([MOVE, *rng.choice([MOVE, LINE, LINE, QUAD, CUBIC, CLOSE], rng.integers(12))])
    points = rng.integers(0, rng.choice([2, 50]), (POINTS_OF_VERB[verbs].sum(), 2))
    return v.Path(verbs, points, even_odd=rng.random() < 0.5)


paths = st.integers(0, 10**6).map(random_path)
