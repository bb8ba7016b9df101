import dataclasses
import gc
import itertools
import pickle

import numpy as np
import pytest

import vivant as v
from vivant import limits

DOT, NAN = v.Path.circle(), float("nan")
THREE = np.arange(6.0).reshape(3, 2)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: v.circle((NAN, 0), 1), "`at` is NaN"),
        (lambda: v.circle(3, 1), r"`at` must be a pair"),
        (lambda: v.circle(THREE, 1), r"shape \(3, 2\)"),
        (lambda: v.circle((0, 0), "big"), "`r` must be a number"),
        (lambda: v.circle((0, 0), 1, fil="red"), "Did you mean 'fill'"),
        (lambda: v.line((0, 0), (1, 1), cap="rund"), "Did you mean 'round'"),
        (lambda: v.polygon(THREE.T), "transpose"),
        (lambda: v.crowd(DOT, [(0, 0), (1, NAN)]), "`at` is NaN at index 1"),
        (lambda: v.crowd(DOT, THREE, angle=[1, 2]), r"`angle`.*\(3,\), not \(2,\)"),
        (lambda: v.crowd(DOT, THREE, color=np.ones((2, 4))), r"`color`.*\(3, 4\)"),
        (lambda: v.crowd(DOT, THREE, scale=1e300), "`scale` is infinite"),
        (lambda: v.crowd([DOT], THREE, pose=1), "`pose` must be from 0 to 0"),
        (lambda: v.crowd([DOT, DOT], THREE, pose=0.5), "whole numbers"),
        (lambda: v.crowd([], THREE), "one or more paths"),
        (lambda: v.group(DOT), r"v.shape\(path\)"),
        (lambda: v.group().blend("multipy"), "Did you mean 'multiply'"),
        (lambda: v.image(np.zeros((4, 4, 4), int)), "uint8"),
        (lambda: v.linear_gradient((0, 0), (1, 1), ["red", "blue"], [1, 0]), "rising"),
        (lambda: v.rasterize(v.group(), (0, 5)), "at least 1 x 1"),
    ],
)
def test_bad_input_names_its_cause(make, words):
    with pytest.raises(v.VivantError, match=words):
        make()


def test_an_unknown_name_gets_the_nearest():
    with pytest.raises(AttributeError, match="Did you mean 'circle'"):
        _ = v.circel


def test_a_crowd_keeps_read_only_copies():
    at, color = THREE.copy(), np.ones((3, 4), dtype=np.float32)
    crowd = v.crowd(DOT, at, color=color)
    at += 1
    color *= 0
    assert crowd == v.crowd(DOT, THREE, color="white")
    arrays = crowd.at, crowd.angle, crowd.scale_by, crowd.pose, crowd.color
    assert not any(array.flags.writeable for array in arrays)


def test_nodes_compare_by_content():
    def picture(last):
        at = np.zeros((1000, 2))
        at[-1] = last
        return v.group(v.crowd(DOT, at), v.rect(0, 0, 1, 1)).move(1, 2)

    assert picture(1) == picture(1) != picture(2)
    assert hash(picture(1)) == hash(picture(1))
    assert v.ellipse((1, 2), 3, 4) != v.rect(1, 2, 3, 4)


def test_one_scale_serves_for_all():
    assert v.crowd(DOT, THREE, scale=(-1, 2)).scale_by.tolist() == [[-1, 2]] * 3
    assert v.crowd(DOT, THREE[:2], scale=(-1, 2)).scale_by.tolist() == [[-1, 2]] * 2
    assert v.crowd(DOT, THREE[:2], scale=[-1, 2]).scale_by.tolist() == [[-1, -1], [2, 2]]


def test_empty_things_draw_nothing():
    empty = [v.crowd(DOT, []), v.lines([], []), v.polygon([]), v.circle((2, 2), -1), v.group()]
    assert not v.rasterize(empty, (4, 4)).any()


def test_array_forms_match_single_shapes():
    ends = np.array([[(2, 3), (28, 9), (20, 28)], [(5, 30), (9, 2), (3, 3)]])
    singles = [v.line(a, b, width=2) for row in ends for a, b in itertools.pairwise(row)]
    many, single = (
        v.rasterize(each, (32, 32))[..., 3] for each in (v.polylines(ends, width=2), singles)
    )
    assert abs(many.astype(int) - single).mean() < 3
    discs = v.rasterize(v.circles([(8, 8), (22, 22)], [4, 6]), (32, 32))[..., 3]
    assert discs.sum() / 255 == pytest.approx(np.pi * (16 + 36), rel=0.01)


def test_a_blend_still_sees_the_backdrop_after_other_effects():
    light = v.rect(0, 0, 4, 4, fill="blue").blend("add").clip(v.rect(0, 0, 2, 4)).move(1, 0)
    assert v.rasterize(light, (4, 4), "red")[0, :2, :3].tolist() == [[255, 0, 0], [255, 0, 255]]


def test_the_deepest_group_paints_and_a_deeper_is_refused():
    picture = v.rect(0, 0, 2, 2)
    for _ in range(limits.GROUP_DEPTH.most - 10):
        picture = v.group(picture)
    assert v.rasterize(picture, (2, 2))[0, 0, 3] == 255
    with pytest.raises(v.VivantError, match="nested groups"):
        for _ in range(11):
            picture = v.group(picture)


def test_nodes_refuse_assignment_and_survive_copying():
    shape = v.circle((1, 2), 3, stroke=v.linear_gradient((0, 0), (1, 1), ["red", "blue"]))
    nested = v.group(shape, v.text("a", (0, 0)), v.echo((1, 1), 0.5)).move(1, 2).blur(1)
    for value in (nested, *nested.children[0].children, shape.outline, shape.stroke):
        first = dataclasses.fields(value)[0].name
        with pytest.raises(AttributeError):
            setattr(value, first, None)
        with pytest.raises(AttributeError):
            delattr(value, first)
        for twin in (pickle.loads(pickle.dumps(value)), dataclasses.replace(value)):
            assert (type(twin), twin, hash(twin)) == (type(value), value, hash(value))


@pytest.mark.parametrize("collecting", [True, False])
def test_the_collector_waits_for_a_picture_and_is_left_as_it_was(collecting):
    def pictures():
        assert not gc.isenabled()
        yield v.group([v.circle((0, 0), 1)])
        assert not gc.isenabled()
        raise KeyError

    (gc.enable if collecting else gc.disable)()
    try:
        with pytest.raises(KeyError):
            v.group(pictures())
        assert gc.isenabled() == collecting
    finally:
        gc.enable()


def test_a_generator_that_is_yielded_in_a_loop_sees_its_own_turn():
    def grid():
        for x in range(3):
            yield (v.rect(x, y, 1, 1) for y in range(2))

    assert [each.outline.x for each in v.group(grid()).children] == [0, 0, 1, 1, 2, 2]


@pytest.mark.parametrize(
    "change",
    [
        lambda it: it.move(1, 2),
        lambda it: it.scale(2),
        lambda it: it.fade(0.5),
        lambda it: it.key(1),
    ],
)
def test_a_changed_picture_has_the_totals_of_its_parts(change):
    dot = v.circle((0, 0), 1, stroke="red")
    nested = v.group(dot, v.group(dot, dot).blend("add"))
    for picture, wanted in [(dot, (1, 1, False)), (nested, (2, 4, True))]:
        changed = change(picture)
        assert (changed.depth, changed.node_count, changed.blends) == wanted
        assert changed.with_children((dot,) * 3).node_count == 3
