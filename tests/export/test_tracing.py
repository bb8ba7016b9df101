"""Outlines traced with curves, and followed in pieces. Distances are measured by brute force."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from motions import FPS, SIZE, dashes, ridge, skyline, star

import vivant as v
from vivant.export.tracks.channels import Span
from vivant.export.tracks.kernels.registration import solve
from vivant.export.tracks.outlines import morphs
from vivant.export.tracks.pieces import pieces
from vivant.export.tracks.retracing import retraced
from vivant.export.tracks.tracing import simplified
from vivant.export.tracks.user_space import UNBOUNDED, UserSpace

TOLERANCE = 0.3


def span_of(count):
    return Span(np.arange(count), count, TOLERANCE, 0, count)


def along(path, count=3000):
    return path.point_at(np.linspace(0, 1, count))


def apart(a, b):
    """Hausdorff's distance between two outlines."""
    distances = np.abs(along(a).view(complex) - along(b).view(complex).T)
    return max(distances.min(axis=0).max(), distances.min(axis=1).max())


def retrace(paths, space=UNBOUNDED):
    span = span_of(len(paths))
    own = morphs(span, paths, 1.0)
    return own, retraced(span, paths, own, 1.0, space)


def size_of(runs):
    return sum(it.points.keys().values.size for it in runs)


@settings(max_examples=25, deadline=None)
@given(st.integers(0, 2**32), st.integers(40, 400))
def test_a_tracing_is_shorter_and_near(seed, count):
    turns, rng = np.arange(count) * 2 * np.pi / count, np.random.default_rng(seed)
    radii = 30 + np.sin(np.outer(turns, [2, 3, 5]) + 6 * rng.random(3)) @ rng.uniform(0, 5, 3)
    path = v.Path.polygon(radii[:, None] * np.c_[np.cos(turns), np.sin(turns)])
    short = simplified(path, TOLERANCE)
    assert len(short.points) <= min(count, 70) and apart(short, path) < 1.25 * TOLERANCE


def test_a_tracing_keeps_corners_holes_and_the_rule():
    square = v.Path.rect(-20, -20, 40, 40).point_at(np.arange(80) / 80)
    path = v.Path.join(v.Path.polygon(square), v.Path.circle((0, 0), 9), even_odd=True)
    short = simplified(path, TOLERANCE)
    assert short.points[:4] == pytest.approx(square[::20], abs=1e-3) and len(short.points) < 20
    assert short.contains([(0, 0), (8, 0), (10, 0), (21, 0)]).tolist() == [0, 0, 1, 0]


@pytest.mark.parametrize(
    "points", [star(30, 40), np.zeros((40, 2)), 1e30 * star(30, 40)], ids=["star", "dot", "vast"]
)
def test_what_cannot_be_shortened_is_left_alone(points):
    path = v.Path.polygon(points)
    assert simplified(path, TOLERANCE) is path


def test_a_skyline_sampled_by_column_follows_its_formula():
    (own, _), (runs, leaps) = retrace([skyline(n / FPS) for n in range(40)], UserSpace(SIZE))
    assert 4 * size_of(runs) < size_of(own) and not leaps.any()
    assert {n for it in runs for n in it.points.span.frames.tolist()} == set(range(40))
    for verbs, channel in runs:
        for frame, row in zip(channel.span.frames, channel.values, strict=True):
            x, y = along(v.Path(verbs, row.reshape(-1, 2))).T
            t, is_seen = frame / FPS, (x > 0) & (x < SIZE[0]) & (y < SIZE[1])
            slope = (ridge(x + 0.01, t) - ridge(x, t)) / 0.01
            assert (np.abs(y - ridge(x, t)) / np.hypot(1, slope))[is_seen].max() < 1.3 * TOLERANCE


def test_a_retraced_outline_still_jumps():
    _, (_, leaps) = retrace([skyline(n / FPS + 0.4 * (n >= 12)) for n in range(24)])
    assert np.flatnonzero(leaps).tolist() == [11]


def test_points_that_carry_on_or_are_noise_are_not_retraced():
    noise = np.random.default_rng(0).uniform(0, 99, (9, 60, 2))
    for series in noise, [star(30, 20 + n) for n in range(20)]:
        own, chosen = retrace([v.Path.polygon(it) for it in series])
        assert chosen is own


def test_the_view_follows_groups_from_the_inside_out():
    frames = np.array([2, 5])
    space = UserSpace((100, 50)).inside(frames, [v.Transform.move(0, 0), v.Transform.move(30, 0)])
    space = space.inside(frames[1:], [v.Transform.scale(2)])
    assert space.outside(5, np.array([(9.0, 9), (40, 9), (0, -3)])).tolist() == [0, 10, 6]


def test_elimination_agrees_with_numpy():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(90, 30)) * (rng.random((90, 30)) < 0.1)
    matrix, pulls = 1e6 * rows.T @ rows, 1e6 * rng.normal(size=30)  # Damping is then as nothing.
    found = solve(np.column_stack([matrix, pulls]))
    assert found == pytest.approx(np.linalg.solve(matrix, pulls), abs=1e-5)


def test_each_piece_is_one_dash_for_as_long_as_it_is_there():
    span, paths = span_of(80), [dashes(n / 80) for n in range(80)]
    found = pieces(span, paths, morphs(span, paths, 1.0)[1])
    assert len(found) == 13
    for n, (presence, own) in enumerate(found):
        depths = 1.5 * (n + 1) - presence.span.frames / 20
        assert [150 / it.points[0, 1] for it in own] == pytest.approx(depths)
        assert presence.span.frames[-1] == 79 or depths[-1] < 0.76


def test_an_outline_with_a_hole_is_not_split():
    rings = [v.Path.join(v.Path.circle((0, 0), 9), v.Path.circle((12 - n, 0), 2)) for n in range(9)]
    assert not pieces(span_of(9), rings, span_of(9).gaps)
