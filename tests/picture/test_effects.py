import itertools
import math
from dataclasses import fields

import numpy as np
import pytest

import vivant as v
from vivant.picture import effects
from vivant.picture.nodes import Group, Node, Shape, Text
from vivant.picture.operations.walk import walk

DISC = v.circle((20, 20), 10, fill="red")
CALLS = {
    "transformed": (v.Transform(1, 0.5, 0, 1, 2, 3),),
    "move": (3, 4),
    "scale": (2,),
    "rotate": (v.Turn.degrees(30),),
    "key": ("name",),
    "fade": (0.5,),
    "clip": (v.rect(0, 0, 25, 25),),
    "mask": (v.text("A", (10, 30)),),
    "blur": (2,),
    "shadow": ((1, 2), 3),
    "glow": (4, "cyan"),
    "tint": ("gold",),
    "isolate": (),
    "blend": ("hue",),
}


def after(names, picture=DISC):
    for name in names:
        picture = getattr(picture, name)(*CALLS[name])
    return picture


def summary(picture):
    """Its effects but for opacity, the product of its opacities, and its keys."""
    groups = [node for node in walk(picture) if isinstance(node, Group)]
    every = [effect for group in groups for effect in group.effects]
    alpha = math.prod(it.alpha for it in every if isinstance(it, effects.Opacity))
    kept = sorted(repr(it) for it in every if not isinstance(it, effects.Opacity))
    return kept, alpha, {group.name for group in groups} - {None}


def test_these_tests_know_every_method_and_every_field():
    methods = {it for it in vars(Node) if it[0] != "_" and callable(getattr(Node, it))}
    assert methods == {*CALLS, "warp", "shade"}
    given = {it.name for it in fields(Group) if it.init}
    assert given == {"children", "transform", "effects", "name"}
    picture = after(CALLS)
    assert picture.with_children(picture.children) == picture


@pytest.mark.parametrize("seed", range(5))
def test_every_method_keeps_every_effect_that_a_picture_had(seed):
    rng = np.random.default_rng(seed)
    histories = [[name] for name in CALLS] + [rng.choice(list(CALLS), 6) for _ in range(20)]
    ring = v.circle((20, 20), 10, stroke="red")
    for history, name in itertools.product(histories, CALLS):
        had, alpha, keys = summary(after(history, ring))
        adds, fades, names = summary(after([name], ring))
        if name == "blend" and "blend" in history:
            adds = []  # A picture has one blend mode.
        result = after([*history, name], ring)
        assert summary(result) == (sorted(had + adds), alpha * fades, keys | names)
        assert ring in walk(result)


def test_a_warp_keeps_every_effect_and_key():
    def kinds(picture):
        kept, alpha, keys = summary(picture)
        return [each.partition("(")[0] for each in kept], alpha, keys

    picture = after(CALLS)
    bent = picture.warp(lambda points: points + 1)
    assert kinds(bent) == kinds(picture)
    assert (bent.effects[-1], bent.name) == (effects.Blend("hue"), "name")


@pytest.mark.parametrize("name", CALLS)
def test_a_blend_mode_and_a_key_stay_outermost(name):
    picture = after(["blend", "key", "move", name])
    assert (picture.effects[-1], picture.name) == (effects.Blend("hue"), "name")


@pytest.mark.parametrize("name", ["clip", "mask", "blur", "shadow", "glow"])
def test_an_effect_is_in_the_units_that_the_picture_lies_in(name):
    scaled = after([name], v.circle((10, 10), 5, fill="red").scale(2))
    difference = v.rasterize(scaled, (48, 48), "black") - 1.0 * v.rasterize(
        after([name]), (48, 48), "black"
    )
    assert abs(difference).max() <= 2


def test_the_walk_enters_masks_and_each_drawing_once():
    tile = v.image((v.text("tile", (0, 9)), (10, 10)))
    picture = v.group(DISC, tile, tile.move(1, 0)).mask(v.text("mask", (0, 9)))
    found = [it for it in walk(picture) if isinstance(it, Shape | Text)]
    assert [getattr(it, "string", it) for it in found] == [DISC, "tile", "mask"]


ARCH = v.Path.from_svg("M0 0C0 40 40 40 40 0Q20 -20 0 0")
QUARTER = v.Turn.degrees(45)


@pytest.mark.parametrize(
    ("picture", "bounds"),
    [
        (v.circle((5, 6), 2, stroke="red", width=9), (3, 4, 7, 8)),
        (v.circle((0, 0), 2).rotate(QUARTER).move(1, 0), (-1, -2, 3, 2)),
        (v.rect(0, 0, 2, 2).rotate(QUARTER), (-(2**0.5), 0, 2**0.5, 8**0.5)),
        (v.shape(ARCH), (0, -10, 40, 30)),
        (v.line((4, 1), (0, 1)), (0, 1, 4, 1)),
        (DISC.blur(9).shadow((50, 0), 9).clip(v.rect(0, 0, 1, 1)).fade(0), (10, 10, 30, 30)),
        (v.group(DISC, DISC.move(30, 0), v.echo((99, 0), 1), v.group()), (10, 10, 60, 30)),
        (v.image(np.eye(2), (1, 2), (3, 4)), (1, 2, 4, 6)),
        (v.circles([(0, 0), (10, 0)], [1, 3]), (-1, -3, 13, 3)),
        (v.crowd(ARCH, [(0, 0)], angle=math.pi / 2, scale=2), (-60, 0, 20, 80)),
        (v.crowd(np.ones((2, 6)), [(5, 5)]), (2, 4, 8, 6)),
        (
            v.mesh(np.eye(2), [(0, 0), (4, 0), (0, 3), (9, 9)], np.zeros((4, 2)), [(0, 1, 2)]),
            (0, 0, 4, 3),
        ),
        (v.group(), (0, 0, 0, 0)),
    ],
)
def test_bounds_are_tight_round_the_geometry(picture, bounds):
    assert isinstance(picture.bounds, v.Bounds)
    assert picture.bounds == pytest.approx(bounds, abs=1e-4)


@pytest.mark.parametrize("seed", range(8))
def test_bounds_are_those_of_the_painted_pixels(seed):
    rng = np.random.default_rng(seed)
    blob = v.shape(
        v.Path.smooth(rng.uniform(-50, 50, (5, 2)), closed=True), stroke="black", join="round"
    )
    picture = v.text("Ojo\nW", (-30, 0), 50) if seed % 2 else blob
    picture = picture.rotate(v.Turn.radians(rng.uniform(0, 6))).move(100, 100)
    rows, columns = np.nonzero(v.rasterize(picture, (200, 200))[..., 3])
    painted = columns.min(), rows.min(), columns.max() + 1, rows.max() + 1
    assert picture.bounds == pytest.approx(painted, abs=1.6)


def test_floats_in_0_to_1_are_an_image():
    shares = np.array([[0.0, 0.5], [1.2, -0.1]])
    assert v.rasterize(v.image(shares), (2, 2))[..., 0].tolist() == [[0, 128], [255, 0]]
    assert v.image(np.float32([[[1, 0, 0, 0.2]]])) == v.image(np.uint8([[[255, 0, 0, 51]]]))
    assert v.image(shares > 0) == v.image(np.uint8([[0, 255], [255, 0]]))


def test_square_pixels_are_exact_and_still_averaged_when_shrunk():
    noise = np.random.default_rng(0).integers(0, 256, (8, 8, 3), np.uint8)
    enlarged = v.rasterize([v.image(noise, size=(40, 40), smooth=False)] * 5, (40, 40))
    assert (enlarged[..., :3] == noise.repeat(5, 0).repeat(5, 1)).all()
    checks = np.indices((64, 64)).sum(axis=0) % 2 == 0
    shrunk = v.rasterize(v.image(checks, size=(8, 8), smooth=False), (8, 8))
    assert abs(shrunk[..., 0] - 127.5).max() < 4


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: v.image(np.full((2, 2), 200.0)), "Divide by 255"),
        (lambda: v.image(np.full((2, 2), np.nan)), "NaN"),
        (lambda: DISC.mask(ARCH), r"v\.shape"),
        (lambda: DISC.mask("photo.png"), "Expected a picture"),
        (lambda: DISC.clip(3), "`clip` takes"),
        (lambda: DISC.clip(None), "`clip` takes"),
        (lambda: DISC.clip(v.crowd(np.eye(2), [(0, 0)])), r"\.mask"),
        (lambda: DISC.shadow(4, 2), "`offset` must be a pair"),
        (lambda: DISC.glow("red"), "`sigma` must be a number"),
        (lambda: DISC.tint("gren"), "Did you mean 'green'"),
        (lambda: DISC.blend("soft_light"), "Did you mean 'soft-light'"),
        (lambda: v.echo((1, 1), 1).glow(1), "An echo"),
    ],
)
def test_bad_input_names_its_cause(make, words):
    with pytest.raises(v.VivantError, match=words):
        make()


def test_a_tint_is_the_same_before_a_transform_as_after():
    assert DISC.scale(2).tint("gold") == DISC.tint("gold").scale(2)


@pytest.mark.parametrize("alpha", [0, 0.3, 1, 7])
def test_a_plain_fill_fades_in_its_own_colour(alpha):
    faded = v.circle((20, 20), 10, fill=(1, 0.5, 0, 0.8)).fade(alpha)
    assert faded == v.circle((20, 20), 10, fill=(1, 0.5, 0, 0.8 * min(alpha, 1)))
