import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import vivant as v
from vivant import gallery
from vivant.cli.options import seconds, shared
from vivant.scene.sizes import read_size


def vivant(*words, cwd=None):
    command = [sys.executable, "-m", "vivant", *words]
    return subprocess.run(command, capture_output=True, text=True, cwd=cwd)


@pytest.mark.parametrize(
    "text", ["1920x1080", " 1920 X 1080\r", "1920×1080", "1920,1080", "1080P", "1920x1080px"]
)
def test_sizes_as_people_type_them(text):
    assert read_size(text) == (1920, 1080)


@pytest.mark.parametrize(
    "text", ["90", "90.0s", " 90 S", "1:30", "0:01:30", "1m30s", "1.5 min", "90000ms"]
)
def test_times_as_people_type_them(text):
    assert seconds(text) == 90


@pytest.mark.parametrize(
    "text", ["", "-1", "1,5", "1h30", "1 30", "nan", "5 fish", "1.2.3", "9" * 400]
)
def test_an_unclear_time_is_refused(text):
    with pytest.raises(v.VivantError, match="A time is"):
        seconds(text)


@pytest.mark.parametrize("text", ["10,-20", "(10, -20)", "10 -20"])
def test_pointers_as_people_type_them(text):
    assert shared(None, None, ["a=b=c"], text, None)["pointer"] == (10, -20)


@given(st.text("0123456789x:.,smhpk- ", max_size=12))
def test_any_text_is_read_or_refused(text):
    for read in (read_size, seconds):
        try:
            assert read(text) is not None
        except v.VivantError as error:
            assert len(str(error)) < 150


def test_list_shows_every_scene_with_its_parameters():
    listed = vivant("list").stdout
    for name in gallery.NAMES:
        assert name in listed
        assert all(f"{parameter}=" in listed for parameter in v.load(name).parameters)


def test_new_writes_a_scene_that_moves_and_reacts_and_overwrites_nothing(tmp_path):
    assert vivant("new", "mine", cwd=tmp_path).returncode == 0
    scene = v.load(tmp_path / "mine.py")
    assert v.Run(scene).view(0) != v.Run(scene).view(1) != v.Run(scene, pointer=(400, 300)).view(1)
    (tmp_path / "mine.py").write_text("precious")
    again = vivant("new", "mine.py", cwd=tmp_path)
    assert (again.returncode, again.stderr) == (
        1,
        "Error: mine.py exists already. Pick another name.\n",
    )
    assert (tmp_path / "mine.py").read_text() == "precious"


@pytest.mark.parametrize("name", gallery.NAMES)
def test_a_copy_of_a_gallery_scene_draws_the_same(tmp_path, name):
    copy = v.load(v.new(tmp_path / name))
    assert v.Run(copy).view(0.1) == v.Run(v.load(name)).view(0.1)
