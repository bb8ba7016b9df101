"""Tracks, with no file format: they are played back here by the formulas that every format uses."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from motions import ARROW, FPS, FRAMES, SIZE, star

import vivant as v
from vivant.export.tracks import Recording
from vivant.export.tracks.channels import Span
from vivant.export.tracks.kernels.restacking import NEW, restack
from vivant.export.tracks.outlines import morphs
from vivant.export.tracks.poses import cycles_in, sawtooth, stand_ins
from vivant.export.tracks.transforms import Motion, follow, place


def span_of(count, tolerance=0.3):
    return Span(np.arange(count), count, tolerance, 0, count)


def played(keys, frame):
    """The value at a frame, which need not be whole."""
    n = min(np.searchsorted(keys.frames, frame, side="right") - 1, len(keys.frames) - 2)
    share = (frame - keys.frames[n]) / max(keys.frames[n + 1] - keys.frames[n], 1e-9)
    s = np.linspace(0, 1, 4001)[:, None]
    curve = 3 * s * (1 - s) * ((1 - s) * keys.eases[n, :2] + s * keys.eases[n, 2:]) + s**3
    return keys.values[n] + np.interp(share, *curve.T) * (keys.values[n + 1] - keys.values[n])


def recorded(draw, frames=FRAMES):
    """The changes of the group that holds what `draw` gives for each frame, and their span."""
    recording = Recording(SIZE, FPS, "It")
    for n in range(frames):
        recording.add(v.group(draw(n)))
    root, span = recording.finish(80)
    (only,) = root.changes.children.paint_order
    return only.changes, span


def placement_of(draw, frames=FRAMES):
    """For one crowd of one member, or one group."""
    changes, span = recorded(lambda n: [draw(n), v.rect(0, 0, 1, 1)], frames)
    own = next(iter(changes.children.paint_order)).changes
    if own.members:
        (body,) = own.members.bodies(span, 1.0)
        return body.placement
    return follow(span, own.fields["transform"].at(span.frames), own.carried(), 1.0)[0]


def arrow_crowd(x=80, degrees=0):
    return v.crowd(ARROW, (x, 50), math.radians(degrees))


def arrow_group(x=80, degrees=0):
    return v.shape(ARROW).rotate(v.Turn.degrees(degrees)).move(x, 50)


ARROWS = pytest.mark.parametrize("arrow", [arrow_crowd, arrow_group])
WALKS = st.lists(st.tuples(st.floats(-3, 3), st.floats(-3, 3)), min_size=3, max_size=60)


@given(WALKS, st.floats(0.1, 2), st.sampled_from([1.0, 1.6, np.inf]), st.integers(1, 3))
def test_keys_keep_within_the_tolerance(steps, tolerance, curve_cost, smoothness):
    values = np.array(steps)
    for _ in range(smoothness):
        values = np.cumsum(values, axis=0) / 2
    span = span_of(len(values), tolerance)
    channel = span.place(values, span.gaps, 1.0)
    keys = channel.keys(curve_cost)
    assert 0 <= keys.eases.min() <= keys.eases.max() <= 1
    shown = np.array([played(keys, frame) for frame in span.frames])
    assert np.abs(shown - values).max() <= tolerance + 1e-3
    even = channel.even_keys(2, len(values))
    for column in range(2 * bool(len(even))):
        shown = np.interp(span.frames, np.linspace(0, span.end, len(even)), even[:, column])
        assert np.abs(shown - values[:, column]).max() <= tolerance + 1e-9


@pytest.mark.parametrize(
    "formula",
    [
        lambda u: 300 * v.ease(u),
        lambda u: 40 * np.cos(3 * math.tau * u),
        lambda u: 60 / (1.15 - u),
        lambda u: 200 * np.abs(np.sin(2 * math.pi * u)),
    ],
    ids=["ease", "wave", "perspective", "bounce"],
)
def test_curves_take_far_fewer_keys_and_are_true_between_frames(formula):
    span = span_of(120)
    channel = span.place(formula(span.frames / 120)[:, None], span.gaps, 1.0)
    keys = channel.keys(1.2)
    assert 2.5 * len(keys.frames) < len(channel.keys().frames)
    frames = np.arange(0.5, 119)
    shown = np.array([played(keys, frame)[0] for frame in frames])
    assert np.abs(shown - formula(frames / 120)).max() < 1.5 * span.tolerance


@ARROWS
def test_a_wrap_carries_on_and_is_then_cut(arrow):
    keys = placement_of(lambda n: arrow((85 + 8 * n) % 160)).at.keys()
    shown = [played(keys, frame)[0] for frame in (9, 9.5, 9.99, 10, 10.5)]
    assert shown == pytest.approx([157, 161, 164.92, 5, 9], abs=0.1)


@ARROWS
def test_a_jump_is_a_jump_in_every_channel(arrow):
    placement = placement_of(lambda n: arrow(20 + 100 * (n >= 10), 10 * (n >= 10)))
    assert played(placement.at.keys(), 9.9)[0] == pytest.approx(20, abs=0.1)
    assert [played(placement.angle.keys(), n)[0] for n in (9.9, 10)] == pytest.approx(
        [0, 10], abs=0.1
    )


@ARROWS
def test_355_to_5_degrees_passes_through_0(arrow):
    keys = placement_of(lambda n: arrow(degrees=[355, 5][n]), 2).angle.keys()
    assert [played(keys, n)[0] for n in (0, 0.5, 1)] == pytest.approx([-5, 0, 5], abs=0.3)


@pytest.mark.parametrize(
    ("arrow", "frames"), [(arrow_crowd, 3), (arrow_crowd, 20), (arrow_group, 20)]
)
def test_a_double_spin_is_kept(arrow, frames):
    keys = placement_of(lambda n: arrow(degrees=720 * n / frames), frames).angle.keys()
    shares = np.array([1, 3, 9, 15]) / 16
    assert [played(keys, u * frames)[0] for u in shares] == pytest.approx(720 * shares, abs=0.5)


def test_only_what_comes_round_is_tweened_across_the_seam():
    assert placement_of(lambda n: arrow_group(80 + 30 * math.sin(math.tau * n / FRAMES))).at.is_loop
    assert not placement_of(lambda n: arrow_group(3 * n)).at.is_loop


def test_what_comes_round_does_not_overshoot_a_turn_that_ends_on_the_seam():
    def fish(n):
        turn, width = math.tau * n / FRAMES, np.interp(n, [0, 4, 16, 19, 20], [1, -1, -1, 0.8, 1])
        return v.crowd(ARROW, (80 + 30 * math.sin(turn), 50), scale=[(width, 1)])

    keys = placement_of(fish).scale.keys()
    assert played(keys, FRAMES - 0.01) == pytest.approx([1, 1], abs=0.03)


def test_an_outline_is_tweened_until_its_verbs_change():
    paths = [v.Path.polygon(star(5 if n < 8 else 6, 10 + n)) for n in range(12)]
    (first, second), leaps = morphs(span_of(12), paths, 1.0)
    assert np.flatnonzero(leaps).tolist() == [7]
    for run, frame, points in (first, 7.5, 5), (second, 9.5, 6):
        shown = played(run.points.keys(), frame).reshape(-1, 2)
        assert shown == pytest.approx(star(points, 10 + frame), abs=0.3)


def discs(at, radii, keys, as_crowd):
    """The red of each is its key."""
    colors = [(key / 100, 0, 0, 1) for key in keys]
    if as_crowd:
        return v.circles(np.reshape(at, (-1, 2)), radii, colors, keys)
    rows = zip(at, radii, colors, keys, strict=True)
    return [v.circle(place, r, fill=color).key(key) for place, r, color, key in rows]


def orders(draw):
    """For each frame, the keys of `discs` as they are painted. Also how many tracks they take."""
    changes, span = recorded(draw)
    tracks = list(changes.children.paint_order)
    if hasattr(tracks[0].picture, "poses"):
        members = [
            it for body in tracks[0].changes.members.bodies(span, 1.0) for it in body.members
        ]
        rows = [dict(zip(it.steps.tolist(), 100 * it.color[:, 0], strict=True)) for it in members]
    else:
        shows = [np.flatnonzero(it.is_present(span.frames)).tolist() for it in tracks]
        rows = [
            dict.fromkeys(own, int(it.picture.name)) for it, own in zip(tracks, shows, strict=True)
        ]
    return [[round(row[n]) for row in rows if n in row] for n in range(FRAMES)], len(rows)


AS_CROWD = pytest.mark.parametrize("as_crowd", [True, False])


@AS_CROWD
@pytest.mark.parametrize("seed", range(4))
def test_things_that_overlap_may_come_go_and_take_any_order(as_crowd, seed):
    def keys(n):
        return np.random.default_rng([seed, n // 2]).permutation(14)[:11].tolist()

    def draw(n):
        return discs([(60 + k + n, 50) for k in keys(n)], [20] * 11, keys(n), as_crowd)

    assert orders(draw)[0] == [keys(n) for n in range(FRAMES)]


@AS_CROWD
def test_things_that_do_not_overlap_change_order_for_nothing(as_crowd):
    def draw(n):
        keys = np.roll(range(4), n).tolist()
        return discs([(20 + 35 * k, 20 + 2 * n) for k in keys], [9] * 4, keys, as_crowd)

    assert orders(draw) == ([[0, 1, 2, 3]] * FRAMES, 4)


def test_a_newcomer_does_not_follow_a_neighbour_that_has_changed_its_depth():
    at = [(60, 50), (70, 50), (140, 50), (80, 50)]

    def draw(n):
        keys = [0, 1, 2] if n < 5 else [2, 0, 1] if n < 10 else [2, 3, 0, 1]
        return discs([at[k] for k in keys], 18, keys, True)

    assert [key for key in orders(draw)[0][15] if key != 2] == [3, 0, 1]


def test_a_keyed_moon_passes_behind_a_sun_that_has_no_key():
    def draw(n):
        moon = v.circle((70 + n, 50), 10).key("moon")
        return [v.circle((80, 50), 30), moon][:: 1 if n < 10 else -1]

    changes, span = recorded(draw)
    for frame, expected in (9, [None, "moon"]), (10, ["moon", None]):
        shown = [it for it in changes.children.paint_order if it.is_present(span.frames)[frame]]
        assert [getattr(it.picture, "name", None) for it in shown] == expected


@given(st.integers(0, 2**32), st.integers(2, 300))
def test_restacking_puts_all_that_overlap_in_order(seed, count):
    rng = np.random.default_rng(seed)
    ranks = np.where(rng.random(count) < 0.1, NEW, rng.permutation(count))
    corners = 100 * rng.random((count, 2))
    boxes = np.hstack([corners, corners + 20 * rng.random((count, 2))])
    order, stays = restack(ranks, boxes, boxes)
    assert (np.diff(ranks[order][stays[order]]) > 0).all() and NEW not in ranks[stays]
    overlap = (boxes[:, None, :2] < boxes[None, :, 2:]).all(axis=2)
    below, above = np.nonzero(np.triu(overlap & overlap.T, 1))
    assert (np.argsort(order)[below] < np.argsort(order)[above]).all()


def test_poses_are_a_cycle_only_if_they_go_smoothly_round():
    def poses(radii, points=5):
        return [v.Path.polygon(star(points, r)) for r in radii]

    beat = 20 + 9 * np.sin(np.arange(24) * math.tau / 24)
    found = cycles_in([ARROW, *poses(beat), *poses(beat + 15), *poses(beat, 6)])
    assert [(it.first, len(it)) for it in found] == [(1, 24), (25, 24), (49, 24)]
    assert not cycles_in(poses(np.linspace(10, 30, 24)))
    assert not cycles_in(poses(np.random.default_rng(0).permutation(beat)))

    span, passed = span_of(60), np.rint(np.arange(60) * 2.3).astype(int)
    phase = found[0].phase(span, 1 + passed % 24, span.gaps, 1.0)
    assert played(phase.keys(), 40.5)[0] == pytest.approx(40.5 * 2.3, abs=1)
    picked = 1 + np.random.default_rng(0).integers(24, size=60)
    assert found[0].phase(span, picked, span.gaps, 1.0) is None


@given(st.integers(12, 90), st.floats(0.01, 3))
def test_stand_ins_keep_near_their_poses_and_leave_others_alone(count, tolerance):
    turns = np.arange(count) * math.tau / count
    beat = [v.Path.polygon([(0, 0), (9, 0), (5 * math.cos(a), 5 * math.sin(a))]) for a in turns]
    poses = [*beat, ARROW]
    *chosen, last = (poses[n] for n in stand_ins(poses, [(np.arange(count), tolerance)]))
    stride = math.tau * 5 / count
    assert last is ARROW and len(set(chosen)) >= 12
    assert len(set(chosen)) <= max(math.ceil(count / 3), 12) or 2 * tolerance < stride
    for pose, other in zip(beat, chosen, strict=True):
        assert np.linalg.norm(pose.points - other.points) <= 2 * tolerance + 1e-9


@pytest.mark.parametrize("seed", range(5))
def test_a_stepped_phase_has_few_keys_and_stays_within_a_frame(seed):
    turns, rng = np.arange(48) * math.tau / 48, np.random.default_rng(seed)
    beat = [v.Path.polygon([(0, 0), (9, 0), (5 * math.cos(a), 5 * math.sin(a))]) for a in turns]
    paces = 3.5 + np.sin(np.arange(200) / rng.uniform(5, 9) + 6 * rng.random())
    true, span = np.rint(paces.cumsum()).astype(int) % 48, span_of(200, 0.4)
    kept = np.unique(stand_ins(beat, [(true, 0.4)]))
    assert kept.tolist() == list(range(0, 48, 3))
    keys = cycles_in(beat)[0].stepped_phase(span, true, span.gaps, 1.0, kept).keys()
    shown = 3 * np.rint([played(keys, frame)[0] / 3 for frame in span.frames])
    assert np.abs((shown - true + 24) % 48 - 24).max() <= paces.mean()
    assert len(keys.frames) < 20 and (np.diff(keys.values[:, 0]) > 0).all()  # None twitches back.


@pytest.mark.parametrize("pace", [0.13, -0.31])
def test_a_sawtooth_is_the_fraction_of_its_phase(pace):
    span = span_of(30)
    keys = sawtooth(span.channel(0.2 + pace * span.frames[:, None], span.gaps, 1e-4).keys())
    frames = np.arange(0.25, 29)
    assert [played(keys, it)[0] for it in frames] == pytest.approx(
        (0.2 + pace * frames) % 1, abs=1e-3
    )


def test_what_is_off_the_canvas_may_stray_but_never_onto_it():
    span, radius = span_of(90), 5
    x = -150 * np.cos(span.frames / 9) + 4 * np.sin(span.frames)
    motion = Motion(np.c_[x, 0 * x], 0 * x, np.ones((90, 2)), np.array([3.0, 4]))
    loose, tight = (place(span, motion, 1.0, it).at.keys() for it in (np.maximum(-x, 0), None))
    shown, is_seen = np.array([played(loose, it)[0] for it in span.frames]), x > -radius
    assert np.abs(shown - x)[is_seen].max() <= span.tolerance + 1e-3
    assert shown[~is_seen].max() < -radius and len(loose.frames) < 0.7 * len(tight.frames)


@given(WALKS, st.sampled_from([1.2, np.inf]), st.sampled_from([10, 100]), st.integers(0, 2**32))
def test_keys_on_marks_keep_within_what_each_frame_allows(steps, curve_cost, marks, seed):
    values = np.cumsum(np.cumsum(steps, axis=0), axis=0) / 4
    span, allowed = span_of(len(values)), np.random.default_rng(seed).uniform(0.2, 1, values.shape)
    keys = span.channel(values, span.gaps, allowed).keys(curve_cost, marks, 0.05)
    shown = np.array([played(keys, frame) for frame in span.frames])
    assert (np.abs(shown - values) <= allowed + 1e-3).all()


@pytest.mark.parametrize(
    ("size", "alpha", "tolerances"), [(3, 1, 1), (3, 1 / 6, 2), (3, 0.01, 4), (90, 1, 0.7)]
)
def test_what_is_faint_may_stray_further_and_what_is_large_less(size, alpha, tolerances):
    def x(n):
        return 80 + 30 * np.sin(n / 9)

    keys = placement_of(lambda n: v.circles((x(n), 50), size, (0, 0, 0, alpha)), 99).at.keys()
    worst = max(abs(played(keys, n)[0] - x(n)) for n in range(99))
    assert 0.6 * tolerances < worst / 0.1 <= tolerances + 1e-3


def test_a_channel_of_no_numbers_has_straight_keys_at_its_ends_alone():
    span = span_of(9)
    keys = span.channel(np.zeros((9, 0)), span.gaps, 0.5).keys(1.2)
    assert len(keys.frames) == 2 and (keys.eases == (0, 0, 1, 1)).all()
