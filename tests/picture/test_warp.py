"""A warp that is a transform must paint what the transform paints, for every kind of picture."""

import numpy as np
import pytest

import vivant as v
from vivant.picture.nodes import Group, Shape
from vivant.picture.operations.walk import walk

SIZE = 120, 120
TURN = v.Transform.move(5, -3) @ v.Transform.rotate(v.Turn.degrees(25), (60, 60))
RAMP = v.linear_gradient((30, 30), (90, 70), ["red", "blue"])
SQUARE = v.rect(30, 30, 60, 50, fill=RAMP)
PIXELS = (np.indices((8, 8, 3)).sum(axis=0) * 15).astype(np.uint8)
PICTURES = {
    "gradient": SQUARE,
    "radial": v.circle((60, 60), 30, fill=v.radial_gradient((50, 50), 40, ["white", "teal"])),
    "open": v.shape(v.Path.from_svg("M30 30H90V90"), fill="gold", stroke="navy", width=4),
    "scaled stroke": v.circle((0, 0), 1, stroke="red", width=0.2).scale(30).move(60, 60),
    "flattened": v.group(SQUARE, SQUARE.scale(0)),
    "clip": SQUARE.clip(v.Path.circle((50, 50), 25)).fade(0.5),
    "mask": SQUARE.mask(v.circle((50, 50), 25, fill="white")).blur(1),
    "gradient mask": SQUARE.mask(v.linear_gradient((30, 0), (90, 0), ["white", "transparent"])),
    "text": v.text("Warp", (20, 70), size=32, fill="black"),
    "image": v.image(PIXELS, (30, 30), size=(60, 60)),
    "square pixels": v.image(PIXELS[:3, :3] * 2, (30, 30), size=(60, 60), smooth=False),
    "drawing": v.image((SQUARE, (70, 70)), (10, 10), size=(90, 90)),
    "crowd": v.lines([(30, 30), (30, 60)], [(90, 40), (80, 90)], ["red", "green"], 6),
    "stroked crowd": v.crowd(v.Path.circle(), [(50, 50)], 1, 20, color="red", width=0.3),
    "sprites": v.crowd(PIXELS, [(50, 50)], 1, 4, color="gold"),
}


def painted(picture):
    return v.rasterize(v.group(v.rect(0, 0, *SIZE, fill="white"), picture), SIZE).astype(int)


@pytest.mark.parametrize("name", PICTURES)
def test_a_rigid_warp_is_a_transform(name):
    picture = PICTURES[name]
    error = np.abs(painted(picture.warp(TURN.apply)) - painted(picture.transformed(TURN)))
    assert error.mean() < 0.5


def test_a_sheared_gradient_keeps_its_colours_in_place():
    shear = v.Transform(1, 0.1, 0.4, 0.8, -20, 0)
    assert (
        np.abs(painted(SQUARE.warp(shear.apply)) - painted(SQUARE.transformed(shear))).mean() < 0.2
    )


def sag(points):
    return points + (points[:, :1] - 60) ** 2 * (0, -0.02)


def test_the_side_that_a_fill_adds_bends_but_is_not_stroked():
    shape = v.shape(v.Path.from_svg("M30 90V50H90V90"), fill="red", stroke="blue", width=4)
    pixels = painted(shape.warp(sag))
    assert pixels[87, 60, :3].tolist() == [255, 0, 0]
    assert pixels[91, 60, :3].tolist() == [255, 255, 255]


def test_an_image_bends_in_its_middle():
    bent = v.image(np.zeros((2, 2), np.uint8), (30, 50), size=(60, 20)).warp(sag)
    dark = painted(bent)[..., 0] < 128
    for x in (35, 48, 60):
        assert np.flatnonzero(dark[:, x]).mean() == pytest.approx(
            59.5 - 0.02 * (x - 59.5) ** 2, abs=1
        )


def test_it_stays_vector_and_keeps_its_keys():
    bent = v.group(PICTURES["text"].key("word"), PICTURES["crowd"], PICTURES["drawing"]).warp(sag)
    assert {type(node) for node in walk(bent)} == {Group, Shape}
    assert bent.children[0].name == "word"
    assert v.group().warp(sag) == v.group()
