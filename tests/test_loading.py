import os
import random
import subprocess
import sys

import pytest
from PIL import Image

import vivant as v
from vivant.errors import explain

SCENE = """
import random
import vivant as v
from palette import INK

@v.animation(size=(8, 8))
def dot(f):
    assert random.Random
    yield v.circle((4, 4), 3, fill=INK)
"""
CARD = """
import vivant as v

class Card(v.Simulation[int]):
    photo: str = v.param("a.png")

    def start(self, box, rng):
        return 0

    def view(self, state, f):
        yield v.image(self.photo)
"""


def write(folder, name="scene.py", ink="red", save=str.encode):
    folder.mkdir(exist_ok=True)
    (folder / "palette.py").write_text(f"INK = {ink!r}")
    (folder / name).write_bytes(save(SCENE))
    return folder / name


def ink_of(reference):
    return v.Run(v.load(reference)).view(0).children[0].fill.hex


@pytest.mark.parametrize("name", ["random.py", "numpy.py", "my scene-2.PY"])
def test_any_file_name_works(tmp_path, name):
    assert ink_of(write(tmp_path / "l'été 魚", name)) == "#ff0000"
    assert sys.modules["random"] is random


def test_a_scene_saved_on_windows_works(tmp_path):
    file = write(tmp_path, save=lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert ink_of(f"{file}:dot") == "#ff0000"


def test_each_scene_gets_its_own_helpers_and_leaves_no_litter(tmp_path):
    files = write(tmp_path / "a", ink="red"), write(tmp_path / "b", ink="blue")
    assert [ink_of(each) for each in files] == ["#ff0000", "#0000ff"]
    assert dict(v.load(files[0]).modules) == {"palette": tmp_path / "a" / "palette.py"}
    assert not list(tmp_path.rglob("__pycache__"))


def test_the_wrong_scene_gets_the_nearest_spelling(tmp_path):
    file = write(tmp_path)
    for reference, nearest in [
        ("aquarum", "aquarium"),
        (f"{file}:dott", "dot"),
        (tmp_path / "scen.py", file),
    ]:
        with pytest.raises(v.VivantError, match=f"Did you mean '{nearest}'"):
            v.load(reference)


def test_a_file_with_no_scene_or_several_says_so(tmp_path):
    file = write(tmp_path, save=lambda text: (text + "other = v.animation(lambda f: [])").encode())
    with pytest.raises(v.VivantError, match="several scenes: dot, other"):
        v.load(file)
    with pytest.raises(v.VivantError, match="has no scene"):
        v.load(tmp_path / "palette.py")


@pytest.mark.parametrize(
    ("mistake", "words"),
    [("IKN", "NameError"), ("'redd'", "Did you mean 'red'"), ("(]", "SyntaxError")],
)
def test_a_mistake_is_placed_in_the_users_file(tmp_path, mistake, words):
    file = write(tmp_path, save=lambda text: text.replace("fill=INK", f"fill={mistake}").encode())
    with pytest.raises((NameError, SyntaxError, v.VivantError)) as raised:
        ink_of(file)
    problem = explain(raised.value)
    assert (problem.file, problem.line) == (str(file), 9)
    assert words in problem.message


def test_importing_vivant_loads_numpy_alone():
    code = """if True:
        import sys
        before = set(sys.modules)
        import vivant
        loaded = {name.partition(".")[0] for name in set(sys.modules) - before}
        print(*sorted(name for name in loaded - sys.stdlib_module_names if name[0] != "_"))
    """
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert set(loaded) - {"cython_runtime"} == {"numpy", "vivant"}


@pytest.mark.parametrize(
    "tuning", ["mine = Card(photo='b.png')", "class Mine(Card):\n    photo = 'b.png'"]
)
def test_an_image_that_the_file_sets_lies_beside_the_file(tmp_path, tuning):
    Image.new("RGB", (3, 5)).save(tmp_path / "b.png")
    (tmp_path / "card.py").write_text(CARD)
    (tmp_path / "scene.py").write_text(f"from card import Card\n{tuning}")
    scene = v.load(tmp_path / "scene.py")
    assert scene.values == {"photo": "b.png"}
    assert v.Run(scene, params=scene.values).view(0).children[0].size == (3, 5)


def test_a_name_that_the_terminal_cannot_spell_is_no_failure(tmp_path):
    narrow = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    command = [sys.executable, "-m", "vivant", "new", "魚"]
    assert rb"\u9b5a.py" in subprocess.check_output(command, cwd=tmp_path, env=narrow)


def test_python_dash_m_takes_a_scene_called_random(tmp_path):
    write(tmp_path, "random.py")
    command = [sys.executable, "-m", "vivant", "list", "random.py"]
    assert "dot" in subprocess.check_output(command, cwd=tmp_path, text=True)


@pytest.mark.parametrize(
    "scene",
    [
        "@v.animation\ndef dot(f, {}, {}, {}): ...",
        "class Dot(v.Simulation):\n    {}\n    {}\n    {}",
    ],
)
def test_annotations_count_when_they_are_postponed(tmp_path, scene):
    head = "from __future__ import annotations\nfrom typing import Literal\nimport vivant as v\n"
    declared = "a: Literal['x', 'y']", "b: v.Color", "c: float"
    values = "v.param('x')", "v.param('gold')", "v.param(1)"
    (tmp_path / "scene.py").write_text(
        head + scene.format(*map("{} = {}".format, declared, values))
    )
    a, b, c = v.load(tmp_path / "scene.py").parameters.values()
    assert (a.choices, b.kind, c.whole) == (("x", "y"), "color", False)


def test_a_script_that_ends_with_the_studio_loads_without_serving(tmp_path):
    ending = "v.studio(dot, port=-1)"  # It would be refused, and so cannot hang.
    assert ink_of(write(tmp_path, save=lambda text: (text + ending).encode())) == "#ff0000"
