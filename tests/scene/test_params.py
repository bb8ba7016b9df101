from typing import Literal

import pytest

import vivant as v


@v.animation
def knobs(
    f,
    count: int = v.param(12, 1, 40),
    line_width: float = v.param(1, 0, 5),
    glow: bool = v.param(True),
    mode: Literal["avoid", "follow"] = "avoid",
    ink=v.param("#fa0"),
    label="gold",
    photo=v.param(None, kind="image"),
):
    return []


def test_kinds_follow_from_the_declarations():
    kinds = [each.kind for each in knobs.parameters.values()]
    assert kinds == ["number", "number", "flag", "choice", "color", "text", "image"]


@pytest.mark.parametrize(
    ("default", "kind"),
    [("moon.avif", "image"), ("Moon.BMP", "image"), ("moon.txt", "text"), (".png", "text")],
)
def test_the_name_of_any_image_that_can_be_read_makes_an_image_parameter(default, kind):
    @v.animation()
    def scene(f, it=v.param(default)):
        return []

    assert scene.parameters["it"].kind == kind


@pytest.mark.parametrize(
    ("name", "typed", "value"),
    [
        ("count", " 20 ", 20),
        ("COUNT", "2e1", 20),
        ("line-width", ".5", 0.5),
        ("glow", "OFF", False),
        ("glow", 1.0, True),
        ("mode", "Follow ", "follow"),
        ("ink", " teal", "teal"),
        ("ink", (1, 0, 0, 0.5), "#ff000080"),
        ("label", " a=b ", " a=b "),
    ],
)
def test_values_as_people_type_them(name, typed, value):
    parsed = knobs(**{name: typed}).values[name.lower().replace("-", "_")]
    assert (parsed, type(parsed)) == (value, type(value))


@pytest.mark.parametrize(
    ("name", "typed", "words"),
    [
        ("cuont", 1, "Did you mean 'count'"),
        ("count", 41, "from 1 to 40, not 41"),
        ("count", "1,000", "whole number"),
        ("count", 1.5, "whole number"),
        ("line_width", "nan", "a number"),
        ("glow", "maybe", "true or false"),
        ("mode", "folow", "Did you mean 'follow'"),
        ("ink", "gren", "Did you mean 'green'"),
        ("photo", "nowhere.png", "no image.*nowhere.png"),
    ],
)
def test_a_bad_value_names_its_cause(name, typed, words):
    with pytest.raises(v.VivantError, match=words):
        knobs(**{name: typed})


def test_instances_and_subclasses_share_no_values():
    class Pond(v.Simulation[None], size=(10, 10)):
        count: int = v.param(1, 0, 9)

    class Lake(Pond, background="navy"):
        count = 5

    assert [each.count for each in (Pond(count=2), Pond(), Lake())] == [2, 1, 5]
    assert (Lake.stage.size, Pond.stage.background) == ((10, 10), None)
    with pytest.raises(v.VivantError, match="Keep memory in the state"):
        Pond().count = 3


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"backgroud": "red"}, "Did you mean 'background'"),
        ({"loop": 0}, "above 0"),
        ({"loop": 1, "duration": 1}, "not both"),
        ({"fade": 1}, "clear=False"),
        ({"fit": "corp"}, "Did you mean 'crop'"),
    ],
)
def test_a_bad_stage_names_its_cause(options, words):
    with pytest.raises(v.VivantError, match=words):
        v.animation(**options)


def test_a_colour_comes_as_it_was_declared():
    got, red = [], v.color("red")

    @v.animation
    def inks(f, a: v.Color = v.param("red"), b=v.param(red), c=v.param("#f00")):
        got.append((a, b, c))
        return []

    class Inks(v.Simulation):
        a: v.Color = v.param("red")

    v.Run(inks(a="#00f")).view(0)
    assert got == [((0, 0, 1, 1), (1, 0, 0, 1), "#f00")]
    assert Inks(a="lime").a.fade(0.5) == (0, 1, 0, 0.5)
