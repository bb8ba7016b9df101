import itertools
import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import LinearConstraint, milp

import vivant as v
from vivant.kit import wireframe as w
from vivant.kit.wireframe import tour
from vivant.kit.wireframe.matching import cheapest_pairs

seeds = st.integers(0, 2**31)


def lengths(solid, pairs):
    a, b = solid.vertices[np.array(pairs).T]
    return np.linalg.norm(a - b, axis=1)


def retraced(solid, closed):
    """Checks that the tour draws every edge and nothing else. Gives the length drawn twice."""
    route = solid.tour(closed=closed).tolist()
    drawn = Counter(tuple(sorted(pair)) for pair in itertools.pairwise(route))
    assert set(drawn) == set(map(tuple, solid.edges.tolist()))
    assert max(drawn.values()) <= 2
    assert not closed or route[0] == route[-1]
    return lengths(solid, list(drawn.elements())).sum() - lengths(solid, solid.edges).sum()


def tangle(seed, vertices, extra):
    rng = np.random.default_rng(seed)
    tree = [(n, rng.integers(n)) for n in range(1, vertices)]
    return w.Wireframe(rng.random((vertices, 3)), [*tree, *rng.integers(vertices, size=(extra, 2))])


@pytest.mark.parametrize(
    ("solid", "vertices", "edges", "open_tour", "closed_tour"),
    [
        (w.tetrahedron, 4, 6, 7, 8),
        (w.cube, 8, 12, 15, 16),
        (w.octahedron, 6, 12, 12, 12),
        (w.dodecahedron, 20, 30, 39, 40),
        (w.icosahedron, 12, 30, 35, 36),
    ],
)
def test_regular_solids(solid, vertices, edges, open_tour, closed_tour):
    made = solid(2)
    assert (len(made.vertices), len(made.edges)) == (vertices, edges)
    assert np.allclose(np.linalg.norm(made.vertices, axis=1), 2)
    assert np.ptp(lengths(made, made.edges)) < 1e-12
    for closed, segments in ((False, open_tour), (True, closed_tour)):
        retraced(made, closed)
        assert len(made.tour(closed=closed)) - 1 == segments


@pytest.mark.parametrize("sides", [3, 4, 7, 50])
@pytest.mark.parametrize("height", [0.01, 5])
def test_a_prism_retraces_its_short_edges(sides, height):
    side = 2 * math.sin(math.pi / sides)
    best = min(sides * height, (sides - sides % 2) * side + sides % 2 * height)
    assert retraced(w.prism(sides, 1, height), closed=True) == pytest.approx(best)


@given(seeds, st.integers(2, 8), st.integers(0, 6), st.booleans())
def test_no_choice_of_edges_retraces_less(seed, vertices, extra, closed):
    solid = tangle(seed, vertices, extra)
    doubled = np.array(list(itertools.product((0, 1), repeat=len(solid.edges))))
    touches = np.eye(vertices, dtype=int)[solid.edges].sum(axis=1)
    drawable = ((1 + doubled) @ touches % 2).sum(axis=1) <= (0 if closed else 2)
    best = (doubled[drawable] @ lengths(solid, solid.edges)).min()
    assert retraced(solid, closed) == pytest.approx(best, abs=1e-9)


@settings(max_examples=60)
@given(seeds, st.integers(1, 20), st.sampled_from(["any", "ties", "clusters"]))
def test_pairs_cost_what_an_integer_programme_finds(seed, half, kind):
    rng, count = np.random.default_rng(seed), 2 * half
    if kind == "clusters":  # odd clusters within clusters make nested blossoms
        xy = sum(rng.random((count, 2))[np.arange(count) // 3**n] * 2**n for n in range(3))
        costs = np.linalg.norm(xy[:, None] - xy, axis=2)
    else:
        costs = rng.random((count, count)) if kind == "any" else rng.integers(4, size=(count,) * 2)
        costs = 1.0 * (costs + costs.T)
    pairs = cheapest_pairs(costs)
    assert sorted(itertools.chain(*pairs)) == list(range(count))
    a, b = np.triu_indices(count, 1)
    once = LinearConstraint((np.eye(count)[a] + np.eye(count)[b]).T, 1, 1)
    best = milp(costs[a, b], constraints=once, integrality=1, options={"mip_rel_gap": 0}).fun
    assert sum(costs[pair] for pair in pairs) == pytest.approx(best, abs=1e-5)


@pytest.mark.parametrize("closed", [False, True])
def test_past_the_exact_limit_a_tour_is_whole_and_near_the_best(closed, monkeypatch):
    best = retraced(tangle(1, 300, 200), closed)
    monkeypatch.setattr(tour, "MOST_ODD_VERTICES", 8)
    assert best < retraced(tangle(1, 300, 200), closed) < 1.4 * best


@pytest.mark.parametrize("closed", [False, True])
def test_large_meshes_and_stars(closed):
    retraced(tangle(0, 4000, 4000), closed)
    rays = np.random.default_rng(0).normal(size=(2001, 3))
    retraced(w.Wireframe(rays, [(0, n) for n in range(1, len(rays))]), closed)


def test_pieces_take_a_stroke_each():
    solid = w.Wireframe(np.arange(21).reshape(7, 3), [(0, 1), (1, 0), (2, 2), (3, 4), (4, 5)])
    assert [sorted(route) for route in solid.tours()] == [[0, 1], [3, 4, 5]]
    assert w.Parallel((0, 0)).outline(solid).to_svg().count("M") == 2
    with pytest.raises(v.VivantError, match="2 pieces"):
        solid.tour()
    assert not len(w.Wireframe([], []).tour())
    assert w.Perspective((0, 0)).outline(w.Wireframe([], [])) == v.Path()


def test_faces_share_their_edges():
    solid = w.Wireframe.from_faces(np.eye(4, 3), itertools.combinations(range(4), 3))
    assert len(solid.edges) == 6


def test_a_posed_solid_keeps_its_route():
    solid = w.prism(5)
    turned = solid.rotate(v.Turn.degrees(90), "z").scale(2).move(0, 0, 1)
    x, y, z = solid.vertices.T
    assert np.allclose(turned.vertices, np.column_stack([-2 * y, 2 * x, 2 * z + 1]))
    assert turned.tour() is solid.tour()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: w.Wireframe([(0, 0)], []), r"shape \(n, 3\)"),
        (lambda: w.Wireframe([(0, 0, math.nan)], []), "NaN"),
        (lambda: w.Wireframe(np.eye(3), [(1, 3)]), "vertex 3.*0 to 2"),
        (lambda: w.Wireframe(np.eye(3), [(0, -1)]), "vertex -1"),
        (lambda: w.Wireframe(np.eye(3), [(0, 1), (1,)]), "rows of 2"),
        (lambda: w.prism(2), "3 or more"),
        (lambda: w.prism(10**9), "Too many edges"),
        (lambda: w.cube().rotate(v.Turn.degrees(1), "w"), "axis"),
        (lambda: w.Perspective((0, 0), near=0), "near"),
        (lambda: w.Perspective((0, 0), distance=[1, 2]).outline(w.cube()), r"distance.*\(8,\)"),
        (lambda: w.Parallel((0, 0)).path(np.eye(3), [0, 3]), "route"),
    ],
)
def test_bad_input_is_named(make, message):
    with pytest.raises(v.VivantError, match=message):
        make()


def test_projections_follow_their_formulas():
    points = [(1, 2, 1), (1, 2, 6), (1, 2, -5)]
    flat = w.Parallel((10, 20), scale=2, slant=(0.5, 0)).points(points)
    assert flat.tolist() == [[13, 24], [18, 24], [7, 24]]
    deep = w.Perspective((10, 20), focal=100, distance=4).points(points)
    assert np.allclose(deep, [(30, 60), (20, 40), (math.nan,) * 2], equal_nan=True)
    each = w.Perspective([(0, 0), (1, 1), (2, 2)], [1, 2, 3], [0, -4, 8]).points(points)
    assert np.allclose(each, [(1, 2), (2, 3), (3, 4)])


def test_a_line_is_cut_at_the_near_plane():
    eye = w.Perspective((0, 0), focal=1, distance=0, near=0.5)
    path = eye.path([(1, 0, 1), (2, 0, 0), (0, 2, -1), (0, 2, 2), (4, 4, 4)])
    assert path.to_svg() == "M1 0L3 0M0 4L0 1L1 1"
    assert eye.path([(1, 0, -1), (2, 0, 0)]) == v.Path()


@given(st.floats(-2, 2), st.floats(0, 7))
def test_a_solid_may_pass_through_the_eye(distance, angle):
    solid = w.icosahedron().rotate(v.Turn.radians(angle))
    path = w.Perspective((0, 0), focal=1, distance=distance, near=0.1).outline(solid)
    assert (np.linalg.norm(path.points, axis=1) <= 10 + 1e-9).all()


def test_a_projection_of_ones_own():
    class Bulge(w.Projection):
        def homogeneous(self, vertices):
            return np.column_stack([vertices[:, :2], np.linalg.norm(vertices, axis=1)])

    assert np.allclose(Bulge().points([(3, 0, 4)]), [(0.6, 0)])
