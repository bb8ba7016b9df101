"""The parts of SciPy that compile, against SciPy."""

from functools import partial

import numpy as np
import pytest
from array_checks import check, expressions
from compiling import same_calls
from scipy import interpolate, ndimage, signal, spatial, special

_rng = np.random.default_rng(0)
_x, _points = np.cumsum(_rng.random(6)), _rng.random((9, 2))
SCOPE = {
    "nd": ndimage,
    "signal": signal,
    "spatial": spatial,
    "special": special,
    "Spline": interpolate.CubicSpline,
    "m": _rng.normal(size=(5, 6)),
    "k": _rng.integers(0, 9, (5, 6)),
    "b": _rng.random((7, 8)) < 0.55,
    "w": _rng.integers(-2, 3, (2, 3)),
    "x": _x,
    "p": _points,
    "loop": _points[[0, 1, 2, 3, 4, 0]],
    "at": _rng.uniform(-2, 7, (2, 20)),
    "modes": ["reflect", "mirror", "nearest", "wrap", "constant"],
    "tree": spatial.KDTree(_points),
    "curve": interpolate.PchipInterpolator(_x, _points[:6]),
}
CASES = {
    "ndimage": """
        [f(m, w, mode=e, cval=2) for f in (nd.convolve, nd.correlate) for e in modes]
        nd.convolve(k.astype("u1"), np.ones((3, 3)), mode="wrap"); nd.convolve1d(k, [1, 2], 0)
        nd.gaussian_filter(m, (2, 0.7)); nd.gaussian_filter(m.astype("f4"), 1, mode="wrap")
        nd.uniform_filter(m, 4); nd.uniform_filter(k); nd.laplace(m, mode="wrap"); nd.sobel(m, 0)
        nd.maximum_filter(m, 2); nd.minimum_filter(k, footprint=w); nd.median_filter(m, (2, 3))
        nd.binary_dilation(~b, w); nd.binary_erosion(b, border_value=1); nd.binary_erosion(b, w)
        nd.binary_dilation(k > 7, iterations=2); nd.label(b); nd.distance_transform_edt(b)
        nd.label(b, nd.generate_binary_structure(2, 2)); nd.map_coordinates(k, at, order=1)
        [nd.map_coordinates(m, at, order=n, mode=e) for n in (0, 1) for e in modes[2:]]
        nd.map_coordinates(m, at, order=1, mode="grid-wrap")
    """,
    "signal": """
        [signal.convolve2d(m, w, e, b) for e in ("full", "same", "valid") for b in ("fill", "wrap")]
        signal.convolve2d(b, w, mode="same", boundary="symm"); signal.convolve(x, [1, 2], "same")
        [signal.fftconvolve(m, w, e) for e in ("full", "same", "valid")]
    """,
    "spatial": """
        [spatial.distance.cdist(p, p[:2], e) for e in ("euclidean", "sqeuclidean", "chebyshev")]
        spatial.distance.squareform(spatial.distance.pdist(p)); spatial.distance_matrix(p, p, 1)
        tree.query(loop + 0.1); tree.query(p[0], k=11); tree.query_pairs(0.4)
        spatial.cKDTree(p, boxsize=1).query(p, k=3, distance_upper_bound=0.3)
        list(tree.query_ball_point(p, 0.4)); tree.query_ball_point((0, 0), 0.8)
        spatial.cKDTree(p).query((0, 0))
    """,
    "special": """
        special.erf(m); special.erfc(1); special.gamma([-1, 0, 0.5, 5]); special.gammaln(x)
        special.comb(8, k); special.comb(60, 30, exact=True); special.factorial(k); special.j1(2)
        special.expit(m); special.softmax(m, 1); special.jn(k, 9 * m); special.j0(x * 20)
    """,
    "interpolate": """
        [Spline(x, loop, bc_type=e)(at[0]) for e in ("clamped", "natural", "periodic")]
        Spline(x, m[0])(at); Spline(x, m[0])(1.5, 1); curve(x / 2); curve.derivative(2)(1)
        Spline(x, m[0], extrapolate=False)(at[0])
    """,
}


@pytest.mark.parametrize("module", CASES)
def test_it_agrees_closely(module):
    check(expressions(CASES[module]), SCOPE, is_exact=False)


def tree_queries(points, asked, radius, p, boxsize):
    tree = (spatial.KDTree if len(points) % 2 else spatial.cKDTree)(points, boxsize=boxsize)
    return [
        tree.query_ball_point(asked[0], radius, p),
        tree.query_ball_point(asked, radius, p, return_length=True).tolist(),
        list(tree.query_pairs(radius / 4, p)),
        tree.query_pairs(radius, p, output_type="ndarray")[::7].tolist(),
        tree.query(asked, 4, p=p, distance_upper_bound=radius)[1].tolist(),
    ]


def test_a_tree_lists_neighbours_in_scipys_order_ties_included():
    rng, cases = np.random.default_rng(1), []
    for n in range(24):
        points = rng.random((rng.integers(1, 150), 1 + n % 3))
        on_grid = np.floor(8 * points) / 8
        # Sorted points, up and then down, are the worst for a quickselect.
        peaked = np.vstack([np.sort(points, 0), np.sort(points, 0)[::-1] / 2])
        points = [points, on_grid, peaked, on_grid][n % 4]
        asked = np.vstack([points[:3], rng.uniform(-0.5, 1.5, (3, points.shape[1]))])
        p, boxsize = [2, 1, 2, np.inf, 2][n % 5], 1 if n % 7 < 2 else None
        cases.append((points, asked, rng.uniform(0.1, 0.9), p, boxsize))
    same_calls([partial(tree_queries, *each) for each in cases], range(len(cases)))
