"""A scene's file that also exports its scene, when run as a script."""

import runpy

import pytest
from PIL import Image

import vivant as v


def scene(name):
    return f"@v.animation(size=(8, 6))\ndef {name}(frame):\n    yield v.circle((4, 3), 2)\n"


@pytest.fixture
def script(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(*lines):
        file = tmp_path / "art.py"
        file.write_text("\n".join(["import vivant as v", *lines]))
        return file

    return write


def test_loading_exports_nothing_and_finds_later_scenes(script, tmp_path):
    (tmp_path / "dot.png").write_text("retouched")
    file = script(scene("dot"), "v.render(dot, 'dot.png')", "v.web(dot, 'site')", scene("late"))
    assert v.load(f"{file}:late").name == "late"
    assert (tmp_path / "dot.png").read_text() == "retouched"
    assert not (tmp_path / "site").exists()


@pytest.mark.parametrize("named", ["dot", "__file__"])
def test_run_as_a_script_it_exports_and_carries_on_once(script, tmp_path, capsys, named):
    file = script(scene("dot"), f"print(v.render({named}, 'dot.png', progress=False).frames)")
    runpy.run_path(str(file), run_name="__main__")
    assert capsys.readouterr().out == "1\n"
    with Image.open(tmp_path / "dot.png") as image:
        assert image.size == (8, 6)
