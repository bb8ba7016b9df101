"""Batched shapes against the same shapes, drawn one by one by Skia at eight times the size."""

import numpy as np
import pytest
import skia
from pixels import psnr, shrink

import vivant as v
from vivant.geometry.transform import IDENTITY, Transform
from vivant.paint.kernels.crowds import fill_crowd
from vivant.paint.plan.lowering import compositing
from vivant.paint.plan.shape_batches import SHORTEST_RUN, batch
from vivant.paint.skia.values import to_skia_matrix, to_skia_paint, to_skia_path
from vivant.picture.nodes import Crowd, Group

SIDE, FINE, COUNT = 200, 8, 90


def draw(canvas, picture):
    if isinstance(picture, Group):
        layer = compositing(picture)
        canvas.saveLayerAlpha(
            None, round(layer.opacity * 255)
        ) if layer.opacity < 1 else canvas.save()
        canvas.concat(to_skia_matrix(picture.transform))
        for child in picture.children:
            draw(canvas, child)
        canvas.restore()
        return
    for ink in filter(None, (picture.fill, picture.stroke)):
        canvas.drawPath(to_skia_path(picture.path), to_skia_paint(ink))


def one_by_one(pictures):
    large = np.full((SIDE * FINE, SIDE * FINE, 4), 255, dtype=np.uint8)
    canvas = skia.Canvas(large, skia.kRGBA_8888_ColorType, skia.kPremul_AlphaType)
    canvas.scale(FINE, FINE)
    for picture in pictures:
        draw(canvas, picture)
    return shrink(large, FINE)


class Dice:
    def __init__(self):
        self.rng = np.random.default_rng(0)

    def at(self):
        return self.rng.uniform(0, SIDE, 2)

    def ink(self):
        return self.rng.uniform((0, 0, 0, 0.4), 1)

    def size(self):
        return self.rng.uniform(1, 25)

    def either(self, *options):
        return options[self.rng.integers(len(options))]


def dot(d):
    return v.circle(d.at(), d.size(), fill=d.ink())


def box(d):
    return v.rect(*d.at(), d.size(), d.size(), fill=d.ink())


def line(d, cap="butt"):
    return v.line(d.at(), d.at(), stroke=d.ink(), width=d.size() / 3, cap=cap)


def pin(d):
    start = d.at()
    end = start + d.either((0, 0), (3, 4), (-20, 9), (0, 77))
    return v.line(start, end, stroke=d.ink(), width=d.either(1, 9), cap=d.either("round", "square"))


def ring(d):
    pen = {"stroke": d.ink(), "width": d.either(1, 3.3)}
    return v.circle(d.at(), d.either(2, 7.7, 31), fill=d.either(None, d.ink()), **pen)


def framed(d):
    pen = {"stroke": d.ink(), "width": d.either(1, 5)}
    return v.rect(*d.at(), d.either(4, 33), d.either(9, 21), fill=d.either(None, d.ink()), **pen)


def turned(d):
    part = d.either(box, ring, line)(d)
    return part.rotate(v.Turn.degrees(d.size() * 9), (99, 99)).scale(0.8, -0.8).move(9, 180)


SIMPLE = {
    "circles": dot,
    "ellipses": lambda d: v.ellipse(d.at(), d.size(), d.size(), fill=d.ink()),
    "rectangles": box,
    "lines": line,
    "capped lines": pin,
    "rings": ring,
    "frames": framed,
    "turned and mirrored": turned,
    "stretched": lambda d: box(d).scale(1.3, 0.6),
    "faded": lambda d: d.either(dot, line)(d).fade(0.4).key("a"),
    "small groups": lambda d: v.group(dot(d), v.group(box(d)).move(3, 4)).move(-5, 1),
    "mixed": lambda d: d.either(dot, box, line, ring, framed)(d),
}


@pytest.mark.parametrize("make", SIMPLE.values(), ids=SIMPLE)
def test_a_run_becomes_one_crowd_that_looks_the_same(make):
    dice = Dice()
    shapes = [make(dice) for _ in range(COUNT)]
    (crowd,) = batch(shapes)
    pixels = np.full((SIDE, SIDE, 4), 255, dtype=np.uint8)
    fill_crowd(pixels, crowd, IDENTITY)
    assert psnr(pixels, one_by_one(shapes)) > 42


DOT = v.circle((5, 5), 3, fill="red")
OTHERS = {
    "gradient": v.circle((5, 5), 3, fill=v.linear_gradient((0, 0), (9, 9), ["red", "blue"])),
    "dashes": v.line((0, 0), (9, 9), dash=(1, 2)),
    "stroked ellipse": v.ellipse((5, 5), 3, 4, stroke="red"),
    "round corners": v.rect(0, 0, 5, 5, stroke="red", join="round"),
    "polygon": v.polygon([(0, 0), (9, 0), (4, 4)]),
    "fill and stroke faded as one": v.circle((5, 5), 3, fill="red", stroke="blue").fade(0.5),
    "sheared": v.rect(0, 0, 5, 5).transformed(Transform(c=0.5)),
    "flattened": DOT.scale(0),
    "blurred": DOT.blur(2),
    "clipped": DOT.clip(v.rect(0, 0, 5, 5)),
    "blended": DOT.blend("multiply"),
    "echo": v.echo((1, 1), 0.5),
    "group with an echo": v.group(DOT, v.echo((1, 1), 0.5)),
}


@pytest.mark.parametrize("other", OTHERS.values(), ids=OTHERS)
def test_anything_else_keeps_its_place_between_runs(other):
    first, kept, second, again, lone = batch([DOT] * 30 + [other] + [DOT] * 40 + [other, DOT])
    assert (len(first.at), len(second.at)) == (30, 40)
    assert (kept, again, lone) == (other, other, DOT)


def test_runs_that_would_gain_nothing_or_overflow_are_left_alone():
    few = [DOT] * (SHORTEST_RUN - 1)
    all_unlike = [v.rect(0, 0, 2**n, 3, stroke="red") for n in range(40)]
    vast = [v.circle((0, 0), 1e200)] * 40
    for shapes in (few, all_unlike, vast):
        assert list(batch(shapes)) == shapes
    assert isinstance(batch([*few, DOT])[0], Crowd)


@pytest.mark.parametrize("width", [0.5, 1, 7, 90])
def test_rings_that_share_poses_keep_their_width(width):
    radii = np.linspace(100, 101, 300)
    (crowd,) = batch([v.circle((0, 0), r, stroke="red", width=width) for r in radii])
    outer = np.array([crowd.poses[pose].bounds[2] for pose in crowd.pose]) * crowd.scale_by[:, 0]
    assert outer == pytest.approx(radii + width / 2, abs=1 / 64)


@pytest.mark.parametrize("count", [1, 30])
@pytest.mark.parametrize("string", ["12.5", "two\nlines"])
def test_faded_labels_look_as_those_in_a_faded_colour(string, count):
    places = [(9.3 + 40 * (n % 6), 14 + 36 * (n // 6)) for n in range(count)]
    faded = [v.text(string, at, 14, "#f80c").fade(0.5) for at in places]
    tinted = [v.text(string, at, 14, v.color("#f80c").fade(0.5)) for at in places]
    ours = v.rasterize(faded, (250, 190), "black")
    assert ours[..., 0].max() == pytest.approx(255 * 0.8 * 0.5, abs=1)
    assert np.array_equal(ours, v.rasterize(tinted, (250, 190), "black"))
