"""What beginners and people from p5.js write gives the picture meant, or says what to write."""

import textwrap

import pytest

import vivant as v
from vivant import advice
from vivant.errors import did_you_mean, explain

HEAD = "import vivant as v\n"
START = "def start(self, box, rng): return [0]\n"
VIEW = "def view(self, state, f): yield v.circle((4, 4), 3)\n"


def animation(body, options="", arguments="f"):
    return f"@v.animation({options})\ndef scene({arguments}):\n{textwrap.indent(body, '    ')}\n"


def simulation(body):
    return f"class Pond(v.Simulation):\n{textwrap.indent(body, '    ')}\n"


@pytest.fixture
def draw(tmp_path):
    def draw(source, head=HEAD):
        (tmp_path / "scene.py").write_text(head + source, "utf-8")
        return v.Run(v.load(tmp_path / "scene.py")).view(0.1).children

    return draw


@pytest.fixture
def problem(draw):
    def problem(*source):
        with pytest.raises((ValueError, TypeError, NameError, AttributeError)) as caught:
            draw(*source)
        return explain(caught.value)

    return problem


@pytest.mark.parametrize(
    ("line", "remedy"),
    [
        ("yield v.circle(20, 20, 5)", "v.circle((x, y), r"),
        ("yield v.line(0, 0, 9, 9)", "v.line((x1, y1), (x2, y2)"),
        ("yield v.rect((0, 0), (9, 9))", "v.rect(x, y, w, h"),
        ("yield v.circles([(1, 1)], 9, fill='red')", 'color="red"'),
        ("yield v.text('Hi', (0, 9), color='red')", "`fill=` and `stroke=`"),
        ("yield v.circle((0, 0), 5, color='red')", "`fill=` and `stroke=`"),
        ("yield v.circle((0, 0), 5, stroke='red', stroke_width=2)", "has `width=`"),
        ("yield v.circle((0, 0), 5, opacity=0.5)", ".fade(0.5)"),
        ("yield v.circle((0, 0), 5, fill=128)", "as in CSS"),
        ("yield v.circle((0, 0), 5, fill='255,0,0')", "as in CSS"),
        ("yield v.circle((0, 0), 5, fill=v.color(255, 0, 0))", "v.color((1, 0.5, 0))"),
        ("yield v.circle((0, 0), 5, fill=v.hsl(200, 80, 50))", "Divide by 100?"),
        ("yield v.circles([(0, 0)], 5, v.hsl([200], 80, 50))", "Divide by 100?"),
        ("yield v.circle((0, 0), 5).fill('red')", "Give each shape `fill=`"),
        ("yield v.circle((0, 0), 5).translate(1, 1)", ".move(dx, dy)"),
        ("yield v.circle((0, 0), 5).move(f.box.center)", ".move(*point)"),
        ("yield v.circle(f.pointer.at, 5)", "`if f.pointer:`"),
        ("yield v.circle((mouseX, mouseY), 5)", "`f.pointer.at`"),
        ("yield v.circle((f.width, 0), 5)", "`f.box.width`"),
        ("yield v.circle(f.box.centre, 5)", "Did you mean 'center'?"),
        ("yield v.circle((f.rng.randint(0, 9), 0), 5)", "f.rng.integers"),
        ("yield v.circle((random.random(), 0), 5)", "f.rng.uniform"),
        ("yield circle((0, 0), 5)", "Did you mean `v.circle`?"),
        ("yield v.triangle((0, 0), (9, 9), (0, 9))", "v.polygon"),
        ("v.background('red')", 'background="navy"'),
        ("yield v.image('https://example.com/cat.png')", "Save the image"),
    ],
)
def test_a_line_from_another_library_gets_its_remedy(problem, line, remedy):
    found = problem(animation(f"yield v.circle((0, 0), 1)\n{line}"))
    assert remedy in found.message
    assert (found.line, found.code) == (5, line)


@pytest.mark.parametrize(
    ("source", "remedy"),
    [
        (animation("yield", "400, 400"), "size=(400, 400)"),
        (animation("yield", "loop=True"), "such as loop=4"),
        (animation("yield", arguments="f, n=v.param(1, 40, 12)"), "v.param(default, low, high)"),
        (animation("yield", arguments="f, n=v.param(['a', 'b'])"), "choices=['a', 'b']"),
        ("n = v.param(5)\n" + animation("yield v.circle((0, 0), n)"), "animation's arguments"),
        ("x = 0\n" + animation("x += 1\nyield"), "v.Simulation"),
        (animation("v.circle((0, 0), 1)"), "Put `yield`"),
        (simulation("def start(self): return 0\n" + VIEW), "`start(self, box, rng)`"),
        (simulation("def start(self, box, rng): self.x = 0\n" + VIEW), "remember `self.x`"),
        (simulation(START + VIEW + "def step(self, state, tick): self.x = 1"), "remember `self.x`"),
        (simulation(START + VIEW + "def step(self, state, tick): yield"), "Only `view` can yield"),
        (simulation(START + VIEW + "def update(self, state, tick): ..."), "`update` to `step`"),
        (simulation("size = (9, 9)\n" + START + VIEW), "Pond(v.Simulation, size=(9, 9))"),
    ],
)
def test_a_scene_that_would_be_silently_wrong_is_refused(problem, source, remedy):
    assert remedy in problem(source).message


@pytest.mark.parametrize(
    ("head", "name"),
    [
        ("import vivant\nv = vivant\n", "vivant.circle"),
        (HEAD + "from vivant import *\n", "circle"),
        (HEAD + "from vivant import circle as disc\n", "disc"),
    ],
)
def test_a_dropped_picture_is_found_however_it_is_imported(draw, head, name):
    with pytest.warns(UserWarning, match="Put `yield`"):
        draw(animation(f"{name}((0, 0), 1)\nyield"), head)


@pytest.mark.parametrize(
    ("source", "remedy"),
    [
        (animation("yield\nv.rect(0, 0, 9, 9)"), "line 5: .*Put `yield` before it"),
        (animation("yield\nv.rect(0, 0, 9, 9).move(1, 1).fade(0.5)"), "line 5: .*Put `yield`"),
        ("x = 0\n" + animation("global x\nx += 1\nyield"), "line 6: .*cannot carry `x`"),
        ("x = 0\n" + animation("global x\nif f.t:\n  x = x + 1\nyield"), "cannot carry `x`"),
        (
            "def tree():\n  v.line((0, 0), (0, 9))\n" + animation("yield tree()"),
            "line 3: .*`yield`",
        ),
        ("import random\n" + animation("random.random()\nyield"), "line 5: .*`f.rng`"),
        ("from random import choice as c\nX = c('ab')\n" + animation("yield"), "line 3: .*seed"),
        ("import numpy as n\nR = n.random.default_rng()\n" + animation("yield"), "line 3: .*seed"),
    ],
)
def test_a_likely_mistake_is_pointed_out_and_runs_as_under_python(draw, source, remedy):
    with pytest.warns(UserWarning, match=remedy):
        assert draw(source) == ()


@pytest.mark.parametrize(
    "source",
    [
        "def check(c): v.circle((0, 0), 1, fill=c)\n" + animation("check('red')\nyield v.group()"),
        "def text(words): ...\n" + animation("text('a')\nyield v.circle((0, 0), 1)"),
        "r = None\n" + animation("global r\nif not r:\n  r = 3\nyield v.circle((0, 0), r)"),
        animation("try:\n  v.image('no.png')\nexcept v.VivantError:\n  yield v.circle((0, 0), 1)"),
        simulation("size = 3\ndef __init__(self):\n  self.ink = 'red'\n" + START + VIEW),
        animation("yield v.circle((0, 0), 1)") + "v.play(scene)\nraise SystemExit",
        animation("yield v.circle((0, 0), 1)") + "v.load(__file__)",
        animation("random = f.rng\nyield v.circle(random.random(2), 1)"),
        "import random\nrandom.seed(1)\n" + animation("yield v.circle((0, 0), random.random())"),
        "import numpy.random as r\n" + animation("yield v.circle(r.default_rng(1).random(2), 1)"),
    ],
)
@pytest.mark.filterwarnings("error")
def test_what_only_looks_like_a_mistake_draws(draw, source):
    assert len(draw(source)) == 1


def test_a_function_of_the_users_own_gets_no_advice_about_ours(problem):
    assert "Write it" not in problem("def circle(r): ...\n" + animation("circle(1, 2)")).message


@pytest.mark.parametrize("call", advice.CALLS.values())
def test_each_advised_call_works(call):
    numbers = dict.fromkeys(["x", "y", "x1", "y1", "x2", "y2", "r", "rx", "ry", "w", "h"], 5)
    places = dict.fromkeys(["points", "starts", "ends"], ((1, 2), (3, 4)))
    assert eval(call, {"v": v, "picture": v.group(), "point": (1, 2), **numbers, **places})


def test_a_pen_alone_outlines_and_none_is_a_colour():
    ring = v.rasterize(v.circle((10, 10), 8, width=2), (20, 20))
    assert (ring[10, 10, 3], ring[10, 2, 3]) == (0, pytest.approx(255, abs=8))
    assert v.color("None").a == 0


def test_a_far_spelling_is_not_suggested():
    assert did_you_mean("cat.png", ["o.png"]) == did_you_mean("sin", ["ease_in"]) == ""
    assert "gpu" in did_you_mean("gpo", ["cpu", "gpu"])


def test_a_scene_is_found_without_its_extension(tmp_path):
    v.new(tmp_path / "reef")
    assert v.load(tmp_path / "reef").file.name == "reef.py"
    (tmp_path / "reef.ipynb").touch()
    with pytest.raises(v.VivantError, match=r"A scene is a \.py file"):
        v.load(tmp_path / "reef.ipynb")


def test_a_scene_saved_as_utf_16_is_named(tmp_path):
    (tmp_path / "reef.py").write_text(HEAD, "utf-16")
    with pytest.raises(v.VivantError, match=r"reef\.py is not UTF-8"):
        v.load(tmp_path / "reef.py")


def test_a_page_is_not_written_to_a_folder_named_like_a_file(tmp_path):
    with pytest.raises(v.VivantError, match="A page is a folder"):
        v.web("aquarium", tmp_path / "index.html")


def test_a_new_scene_hides_no_module_that_is_in_use(tmp_path):
    with pytest.raises(v.VivantError, match="would hide"):
        v.new(tmp_path / "numpy")
    assert not any(tmp_path.iterdir())
