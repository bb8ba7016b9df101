"""Bad requests and interrupted exports: one clear message, and nothing lost."""

import os
import pty
import resource
import signal
import subprocess
import threading

import numpy as np
import pytest
from outputs import COMMAND, begin, command, contents, decode
from PIL import Image
from waiting import until

import vivant as v
from vivant.export.progress import Cancelled

MOVING = ["a.mp4", "a.webm", "a.mov", "a.gif", "a.webp", "a.svg", "%03d.png"]
SCENE = """\
import os, pathlib, time
import numpy as np
import vivant as v

@v.animation(size=(64, 48), duration=4, background="#123")
def slide(f, count=v.param(3, 1, 9)):
    if f.t > 3 and (flag := os.environ.get("STALL")):
        pathlib.Path(flag).touch()
        time.sleep(600)
    yield v.circle((16 * f.t, 24), 9, fill="gold")
"""


@v.animation(size=(64, 48), duration=4, background="#123")
def slide(f, fails_at=v.param(99.0)):
    yield v.circle((16 * f.t, 24), 9 / (f.t < fails_at), fill="gold")


class Smear(v.Simulation, clear=False):
    def start(self, box, rng):
        raise AssertionError("Work began.")


@pytest.fixture(autouse=True)
def scratch(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("scratch")
    monkeypatch.setenv("VIVANT_SCRATCH", str(folder))
    return folder / "renders"


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("a.mp5", {}, r"Did you mean '\.mp4'"),
        ("a", {}, "extension"),
        ("%03d.mp4", {}, "sequence is PNG"),
        ("a.mp4", {"at": 1}, "--start"),
        ("a.png", {"duration": 1}, "frames/%05d.png"),
        ("a.pdf", {"loop": True}, "--loop does not apply"),
        ("a.gif", {"at": 1, "fps": 10}, "--fps does not apply"),
        ("a.png", {"quality": 50}, "loses nothing"),
        ("a.svg", {"blur": 4}, "--blur does not apply"),
        ("a.svg", {}, "WebP"),
        ("a.svg", {"at": 0, "quality": 50}, "loses nothing"),
        ("a.gif", {"workers": 2}, "one piece"),
        ("a.mp4", {"workers": 0}, "1 or more"),
        ("a.mp4", {"workers": 2, "cluster": "x"}, "not both"),
        ("a.mp4", {"sheet": "seed"}, "contact sheet"),
        ("a.png", {"sheet": "sead"}, "Did you mean 'seed'"),
        ("a.png", {"sheet": "seed=0..99999999"}, "Too many cells"),
        ("a.png", {"sheet": "time", "at": 1}, "--at does not apply"),
        ("a.mp4", {"quality": 101}, "1 to 100"),
        ("a.mp4", {"duration": 0}, "above 0"),
        ("a.mp4", {"duration": 1e12}, "Too many frames"),
        ("a.mp4", {"fps": float("nan")}, "fps"),
        ("a.mp4", {"fps": -1}, "above 0"),
        ("a.png", {"at": -1}, "from 0 up"),
        ("a.png", {"blur": 10**6}, "Too many samples"),
        ("a.png", {"painter": "gpo"}, "Did you mean 'gpu'"),
        ("a.png", {"background": "nayv"}, "Did you mean 'navy'"),
        ("a.webp", {"size": (16384, 2)}, "16,383"),
    ],
)
def test_what_does_not_fit_is_refused_before_any_work(tmp_path, name, settings, message):
    with pytest.raises(v.VivantError, match=message):
        v.render(Smear, tmp_path / "new" / name, **settings)
    assert contents(tmp_path) == {}


def test_an_output_that_cannot_be_written_is_refused(tmp_path):
    (tmp_path / "a.mp4").mkdir()
    (tmp_path / "file").touch()
    with pytest.raises(v.VivantError, match="is a folder"):
        v.render(Smear, tmp_path / "a.mp4")
    with pytest.raises(v.VivantError, match="is a file"):
        v.render(Smear, tmp_path / "file" / "deep" / "a.mp4")


def test_the_scenes_own_image_is_never_overwritten(tmp_path):
    Image.new("RGB", (4, 4), "teal").save(tmp_path / "photo.png")
    before = contents(tmp_path)
    with pytest.raises(v.VivantError, match=r"reads photo\.png"):
        v.render(v.animation(lambda f: v.image(tmp_path / "photo.png")), tmp_path / "photo.png")
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", MOVING)
@pytest.mark.parametrize("way", ["error", "cancel", "ctrl-c"])
def test_an_export_stopped_at_frame_100_loses_nothing(tmp_path, scratch, name, way):
    v.render(slide, tmp_path / name, duration=0.1)
    before, cancel = contents(tmp_path), threading.Event()

    def progress(done, total):
        assert total == 120
        if done == 100 and way == "cancel":
            threading.Thread(target=cancel.set).start()
            cancel.wait()
        if done == 100 and way == "ctrl-c":
            signal.raise_signal(signal.SIGINT)

    scene = slide(fails_at=10 / 3) if way == "error" else slide
    raised = {"error": ZeroDivisionError, "cancel": Cancelled, "ctrl-c": KeyboardInterrupt}[way]
    with pytest.raises(raised):
        v.render(scene, tmp_path / name, fps=30, progress=progress, cancel=cancel, workers=1)
    assert contents(tmp_path) == before
    assert way == "ctrl-c" or contents(scratch) == {}
    assert not [each for each in threading.enumerate() if each.name.startswith("vivant-enc")]


@pytest.mark.parametrize("name", [*MOVING, "a.png", "a.pdf"])
def test_a_full_disk_loses_nothing(tmp_path, name):
    v.render(slide, tmp_path / name)
    before, limits = contents(tmp_path), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (300, limits[1]))
    try:
        with pytest.raises(v.VivantError, match="no room"):
            v.render(slide, tmp_path / name, seed=1, progress=False)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert contents(tmp_path) == before


def test_a_failed_export_leaves_no_new_folders(tmp_path):
    with pytest.raises(ZeroDivisionError):
        v.render(slide(fails_at=1), tmp_path / "new" / "deep" / "a.gif")
    assert contents(tmp_path) == {}


@pytest.mark.parametrize(
    ("name", "number", "status"),
    [("a.mp4", signal.SIGINT, 130), ("a.gif", signal.SIGTERM, 143), ("a.webp", signal.SIGKILL, -9)],
)
def test_signals_to_the_command(tmp_path, name, number, status):
    out, flag = tmp_path / "out", tmp_path / "stalled"
    (tmp_path / "slide.py").write_text(SCENE)
    v.render(slide, out / name, duration=0.1)
    before = contents(out)
    with begin("slide.py", "-o", out / name, "--workers", 1, cwd=tmp_path, STALL=str(flag)) as run:
        until(flag.exists)
        with pytest.raises(v.VivantError, match="Another render"):
            v.render(slide, out / name)
        run.send_signal(number)
        assert "Traceback" not in run.communicate()[1] and run.returncode == status
    assert contents(out)[name] == before[name]
    if number == signal.SIGKILL:
        # Nothing can clean up after that but the next render.
        v.render(slide, out / name, duration=0.1)
    assert contents(out) == before


@pytest.mark.parametrize(
    ("line", "flags", "message"),
    [
        ("v.circle((1, 1), 9)", [], "Put `yield` before"),
        ("yield v.circle((1, 1), 9, fill='glod')", [], "Did you mean 'gold'"),
        ("yield v.circles(np.zeros((4, 3)), 1)", [], "(4, 3)"),
        ("yield v.circle((np.nan, 1), 9)", [], "slide.py, line 10"),
        ("yield v.circle((1, 1), 9 / (f.t < 3))", ["--workers", 2], "slide.py, line 10: ZeroDiv"),
        ("yield", ["--set", "cuont=2"], "Did you mean 'count'"),
        ("yield", ["--fps", "fast"], "--fps is a number"),
    ],
)
def test_errors_through_the_command(tmp_path, line, flags, message):
    (tmp_path / "slide.py").write_text(SCENE.rpartition("yield")[0] + line + "\n")
    (tmp_path / "a.mp4").write_text("earlier")
    before = contents(tmp_path)
    result = command("slide.py", "-o", "a.mp4", *flags, cwd=tmp_path)
    assert result.returncode == 1 and message in result.stderr
    assert len(result.stderr.splitlines()) <= 2 and contents(tmp_path) == before


def test_awkward_names_give_the_same_frames(tmp_path):
    scene = SCENE.replace("import os,", "import random, helper, os,")
    scene += "    yield v.image(helper.PHOTO, (random.Random(1).random() * 40, 0))\n"
    outputs = []
    for folder, file in ("plain", "scene.py"), ("l'été 魚", "random.py"):
        home = tmp_path / folder
        home.mkdir()
        (home / file).write_text(scene)
        (home / "helper.py").write_text(f"PHOTO = {folder + '.png'!r}", encoding="utf-8")
        Image.new("RGB", (9, 9), "teal").save(home / f"{folder}.png")
        result = command(file, "-o", f"{folder}: x.mp4", "--workers", 2, cwd=home)
        assert (result.returncode, result.stderr) == (0, "") and "120 frames" in result.stdout
        outputs.append(decode(home / f"{folder}: x.mp4"))
    assert np.array_equal(*outputs)


def test_a_terminal_shows_a_bar_with_the_time_left(tmp_path):
    (tmp_path / "slide.py").write_text(SCENE + "    time.sleep(0.015)\n")
    screen, terminal = pty.openpty()
    words, shown = [*COMMAND, "slide.py", "-o", "[a].gif"], b""
    with subprocess.Popen(
        words, cwd=tmp_path, stderr=terminal, env={**os.environ, "TERM": "xterm"}
    ):
        os.close(terminal)
        with os.fdopen(screen, "rb", buffering=0) as output, pytest.raises(OSError):
            while True:
                shown += output.read(4096)
    assert b"[a].gif" in shown and b"/100" in shown and b"left" in shown
