"""No output replaces a file that its scene reads, or leaves anything stray behind."""

import os
import signal
import subprocess
import sys

import pytest
from outputs import begin, command, contents
from PIL import Image
from waiting import until

import vivant as v

SCENE = """
from pathlib import Path
import numpy as np, PIL.Image, vivant as v
HERE = Path(__file__).parent
{top}
@v.animation(size=(8, 8), duration=2)
def scene(f):
    yield {picture}
"""


def scene_in(folder, picture, top=""):
    (folder / "frames").mkdir()
    for name in ["photo.png", *(f"frames/{n:05d}.png" for n in (3, 70))]:
        Image.new("RGB", (8, 8), "teal").save(folder / name)
    (folder / "scene.py").write_text(SCENE.format(top=top, picture=picture))
    return folder / "scene.py"


@pytest.mark.parametrize(
    ("top", "picture", "output"),
    [
        ("", "v.image('frames/00003.png')", "frames/%05d.png"),
        ("P = np.array(PIL.Image.open(HERE / ('pho' + 'to.png')))", "v.image(P)", "photo.png"),
        ("", "v.image(np.array(PIL.Image.open(next(HERE.glob('p*.png')))))", "photo.png"),
        ("(HERE / 'to').symlink_to('photo.' + 'png')", "v.image('to')", "photo.png"),
        # As OpenCV would read it, where Python sees no `open`.
        ("NAME = 'photo.png'", "v.circle((0, 0), 1)", "photo.png"),
    ],
)
def test_a_source_is_never_overwritten(tmp_path, top, picture, output):
    scene = v.load(scene_in(tmp_path, picture, top))
    before = contents(tmp_path)
    with pytest.raises(v.VivantError, match=r"The scene reads|did not make"):
        v.render(scene, tmp_path / output)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("frame", [3, 70])
def test_an_earlier_film_that_is_read_late_is_neither_replaced_nor_removed(
    tmp_path, workers, frame
):
    scene = scene_in(tmp_path, f"v.image(f'old/{{{frame}:02d}}.png') if f.t > 1.9 else v.group()")
    v.render(v.circle((4, 4), 3), tmp_path / "old" / "%02d.png", size=(8, 8), duration=3)
    before = contents(tmp_path)
    with pytest.raises(v.VivantError, match=f"The scene reads {frame:02d}.png"):
        v.render(scene, tmp_path / "old" / "%02d.png", workers=workers)
    assert contents(tmp_path) == before


def test_a_script_may_look_at_its_output_but_not_overwrite_its_source(tmp_path):
    script = scene_in(tmp_path, "v.image(P)", "P = np.array(PIL.Image.open('pho' + 'to.png'))")
    with script.open("a") as file:
        file.write("v.render(scene, 'a.png')\nPIL.Image.open('a.png')\nv.render(scene, 'a.png')\n")
        file.write("v.render(scene, 'photo' + '.png')\n")
    before = (tmp_path / "photo.png").read_bytes()
    done = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert done.stderr.endswith("The scene reads photo.png, so render it to another name.\n")
    assert (tmp_path / "photo.png").read_bytes() == before


def test_a_shorter_sequence_leaves_only_the_new_film_and_other_peoples_files(tmp_path):
    dot, settings = v.circle((4, 4), 3), {"size": (8, 8), "fps": 10}
    v.render(dot, tmp_path / "%02d.png", duration=2, **settings)
    Image.new("RGB", (8, 8)).save(tmp_path / "15.png")
    v.render(dot, tmp_path / "17.png", size=(8, 8))
    (tmp_path / "notes.txt").write_text("mine")
    made = v.render(dot, tmp_path / "%02d.png", duration=1, **settings)
    assert set(contents(tmp_path)) == {f"{n:02d}.png" for n in (*range(10), 15, 17)} | {"notes.txt"}
    assert "15.png" in made.notes[0]
    with pytest.raises(v.VivantError, match=r"did not make .*15\.png"):
        v.render(dot, tmp_path / "%02d.png", duration=2, **settings)


@pytest.mark.parametrize("name", ["a.png", "a.gif"])
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_no_draft_outlives_the_next_run(tmp_path, name, number):
    scene = scene_in(tmp_path, "time.sleep(60 * ('STALL' in os.environ))", "import os, time")
    out = tmp_path / "out"
    out.mkdir()
    with begin(scene, "-o", out / name, cwd=tmp_path, STALL="1") as run:
        until(lambda: contents(out))
        v.render(scene, out / "other.png")
        assert len(contents(out)) == 2, "the draft of a render that is under way must stay"
        os.kill(run.pid, number)
        run.communicate()
    v.render(scene, out / "other.png")
    assert set(contents(out)) == {"other.png"}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["aquarium", "-o", f"{'a' * 300}.png"], "bytes in a file's name: 304"),
        (["a" * 300, "-o", "a.png"], "bytes in a file's name: 300"),
        (["aquarium", "-o", "a.png", "--like", "é" * 200], "bytes in a file's name: 400"),
        (["aquarium", "-o", "~me/a.png"], "a user called 'me'"),
        (["~me", "-o", "a.png"], "a user called 'me'"),
        (["aquarium", "-o", "a.png", "--input", "~me/take"], "a user called 'me'"),
        (["aquarium", "-o", "a.png", "--size", "1,080"], "A size is pixels"),
    ],
)
def test_an_impossible_name_or_size_is_explained(tmp_path, words, message):
    said = command(*words, cwd=tmp_path).stderr
    assert said.startswith("Error: ") and message in said and said.count("\n") == 1
    assert contents(tmp_path) == {}
