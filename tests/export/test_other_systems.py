"""What differs on Windows, as far as it shows here. `make ports` runs the real thing."""

import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path, PureWindowsPath

import pytest

import vivant as v
from vivant.export.encoders.levels import beyond_players
from vivant.export.formats import FORMATS, Encoding
from vivant.export.jobs import pickling


@pytest.mark.parametrize(
    ("size", "fps", "is_beyond"),
    [
        ((3840, 2160), 30, False),
        ((2160, 3840), 30, False),
        ((3840, 2160), 31, True),
        ((1920, 1080), 120, False),
        ((1920, 1080), 121, True),
        ((4098, 100), 30, True),
    ],
)
def test_h264_above_level_5_1_gets_a_note(size, fps, is_beyond):
    encoding = Encoding(size, Fraction(fps), 1, 1)
    assert bool(beyond_players(FORMATS[".mp4"], encoding)) == is_beyond
    assert not beyond_players(FORMATS[".webm"], encoding)


def test_render_gives_that_note(tmp_path):
    made = v.render("white-room", tmp_path / "a.mp4", size=(4200, 16), duration=0.1)
    assert any("Windows' own players" in each for each in made.notes)


def test_a_path_from_windows_leads_into_the_workers_copy_of_the_folder(monkeypatch):
    monkeypatch.setattr(pickling, "_NATIVE_PATH", PureWindowsPath)
    paths = [PureWindowsPath(each) for each in (r"C:\art\data\a.csv", r"C:\art", r"near\b.txt")]
    data = pickling.dumps(paths, [], set())
    assert b"WindowsPath" in pickle.dumps(paths)
    assert b"WindowsPath" not in data
    moved = {r"C:\art": Path("/copy")}
    assert pickling.loads(data, moved) == [
        Path("/copy/data/a.csv"),
        Path("/copy"),
        Path("near/b.txt"),
    ]


def test_macos_refuses_a_window_off_the_main_thread(monkeypatch):
    from vivant.hosts.window.screen import start_display

    with ThreadPoolExecutor(1) as thread:
        monkeypatch.setattr(sys, "platform", "darwin")
        with pytest.raises(v.VivantError, match="only the main thread"):
            thread.submit(start_display).result()
