"""A video file as the camera, and a device that comes and goes."""

import json
import math
import queue
import subprocess
import sys
import time
from fractions import Fraction

import av
import numpy as np
import pytest
from clips import floor, line, walkers, write_clip
from PIL import Image
from waiting import until

import vivant as v
from vivant.hosts.panel.controller import Controller
from vivant.hosts.senses import camera as camera_module
from vivant.hosts.senses import camera_for
from vivant.hosts.senses.camera import Camera
from vivant.live.local import LocalSession
from vivant.loading import open_run
from vivant.scene.settings import Settings

TRACKS = line((-0.1, 0.3), (1.1, 0.5), 0, 4), line((1.1, 0.8), (-0.1, 0.7), 0.5, 3.5)
SCENE = """
import vivant as v

@v.animation(size=(320, 180))
def watch(f):
    yield f.camera
    for each in f.pointers:
        yield v.circle(each.at, 4 * each.presence, fill="lime")
        yield v.line(each.at, (each.at[0] + each.velocity[0], each.at[1]), stroke="blue")
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("camera")
    write_clip(folder / "walk.mp4", walkers(TRACKS, 4), options={"preset": "ultrafast"})
    (folder / "watch.py").write_text(SCENE)
    return folder


def run_of(folder, scene=None, **options):
    settings = Settings.of({"camera": folder / "walk.mp4", **options})
    return open_run(scene or str(folder / "watch.py"), settings)


def pointers_at(run, t):
    run.seek(run.step_at(t))
    return run.world.tracker.pointers(t)


def test_walkers_are_pointers_where_the_frame_shows_them(folder):
    run = run_of(folder)
    for t in (1.5, 2, 2.5):
        first, second = pointers_at(run, t)
        assert (first.id, second.id) == (2000, 2001)
        for pointer, track, speed in zip((first, second), TRACKS, (96, -128), strict=True):
            assert math.dist(pointer.at, track(t) * (320, 180)) < 3
            assert pointer.velocity[0] == pytest.approx(speed, rel=0.2)
    x, y = (TRACKS[1](2.5) * (320, 180)).astype(int)
    red = v.rasterize(run.picture(2.5), (320, 180))[y + 8, x, :3]
    assert np.abs(red.astype(int) - (200, 60, 50)).max() < 20
    again = pointers_at(run, 4 + 2.5)
    assert [each.at for each in again] == [first.at, second.at] and again[0].id > second.id


def test_a_frame_of_another_shape_covers_the_box(folder):
    @v.animation(size=(100, 100))
    def square(f):
        yield f.camera

    run = run_of(folder, square)
    assert tuple(run.view(0).bounds) == pytest.approx((50 - 800 / 9, 0, 50 + 800 / 9, 100))
    assert not pointers_at(run, 0.9)  # Both are in the frame, but beside the box.
    assert math.dist(pointers_at(run, 2)[0].at, (50, 40)) < 2
    assert v.Run(square).view(0).children == ()


def test_seeks_and_workers_agree(folder, tmp_path):
    played, times = run_of(folder), [n / 10 for n in range(40)]
    pictures = [played.picture(t) for t in times]
    sought = run_of(folder)
    assert all(sought.picture(times[n]) == pictures[n] for n in (31, 12, 39, 0, 20))
    for workers in (1, 2):
        options = {"camera": folder / "walk.mp4", "workers": workers, "progress": False}
        made = v.render(folder / "watch.py", tmp_path / f"{workers}/%03d.png", fps=10, **options)
        assert made.frames == 40  # The file sets the length.
    for n in range(40):
        one, two = (Image.open(sorted((tmp_path / each).iterdir())[n]) for each in "12")
        assert np.array_equal(one, two)


def test_the_lagoons_fish_avoid_walkers(tmp_path):
    tracks = line((0.2, 0.3), (0.6, 0.4), 0, 8), line((0.85, 0.7), (0.45, 0.7), 0, 8)
    write_clip(tmp_path / "walk.mp4", walkers(tracks, 8, (128, 72), rate=15), rate=15)

    def near_walkers(run):
        count = 0
        for t in np.arange(3, 8, 0.2):
            run.seek(run.step_at(t))
            for track in tracks:
                gaps = np.hypot(*(run.world.state.trails.heads - track(t) * (1280, 720)).T)
                count += (gaps < 90).sum()
        return count

    options = {"params": {"count": 200}}
    unwatched = near_walkers(open_run("lagoon", Settings.of(options)))
    assert near_walkers(run_of(tmp_path, "lagoon", **options)) < unwatched / 3


def test_a_take_of_a_file_replays_without_it(folder, tmp_path):
    session = LocalSession(folder / "watch.py", Settings.of({"camera": folder / "walk.mp4"}))
    session.record(tmp_path / "recorded.jsonl")
    for _ in range(120):
        session.step_once()
    session.frame(0)
    session.save_take(tmp_path / "saved.jsonl")
    shown = session.run.world.tracker.pointers(2)
    session.close()
    for take in tmp_path.glob("*.jsonl"):
        assert "walk" not in take.read_text()
        replay = open_run(str(folder / "watch.py"), Settings(input=take))
        assert pointers_at(replay, 2) == shown and len(shown) == 2


def test_the_studio_is_told_the_files_length(folder):
    studio, told = Controller(folder / "watch.py", Settings.of({"camera": folder / "walk.mp4"})), []
    studio.hear("a view", told.append, {"type": "hello"})
    studio.close()
    assert [each["length"] for each in told if each["type"] == "scene"] == [4]


class Plug:
    """Stands for a device. Each frame is taken only once the test has asked for it."""

    def __init__(self):
        self.is_in, self._frames, self._count = True, queue.Queue(), 0
        self.put(floor((320, 180)).astype(np.uint8))

    def put(self, pixels):
        frame = av.VideoFrame.from_ndarray(pixels, "rgb24").reformat(format="yuyv422")
        frame.pts, frame.time_base, self._count = self._count, Fraction(1, 30), self._count + 1
        self._frames.put(frame)

    def show(self, frames):
        for each in frames:
            self.put(each)
        self._frames.join()

    def pull(self):
        self.is_in = False
        self._frames.put(None)

    def frames(self):
        if not self.is_in:
            raise v.VivantError("There is no camera 0.")
        while frame := self._frames.get():
            yield frame
            self._frames.task_done()
        self._frames.task_done()


def test_a_device_is_mirrored_and_outlasts_being_unplugged(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(camera_module, "_RETRY_TIME", 0.01)
    monkeypatch.setattr(camera_module, "_SILENCE", 600)
    session, plug, said = LocalSession(folder / "watch.py", Settings.of({"camera": 0})), Plug(), []
    session.record(tmp_path / "take.jsonl")
    camera, clock = Camera(session, 0, said.append, frames=plug.frames), iter(range(9999))

    def look():
        for _ in range(30):
            camera.poll(now := next(clock) / 60)
            picture = session.frame(now)
        return v.rasterize(picture, (320, 180)), session.run.world.tracker.pointers(session.t)

    track = line((0.1, 0.5), (0.3, 0.5), 0.1, 1)
    for visit in range(2):
        plug.show(walkers([track], 1))
        pixels, (pointer,) = look()
        assert pointer.id == 2000 + visit and math.dist(pointer.at, (226, 90)) < 3
        assert pixels[82, 226, 0] < 60 < pixels[82, 94, 0]
        panel = v.rasterize(camera.inspect(640, 360), (640, 360)).astype(int)
        assert (np.abs(panel - (255, 212, 121, 255)).max(axis=2) < 9).sum() > 30
        plug.pull()
        until(lambda: camera.poll(0) or len(said) % 2)
        pixels, pointers = look()
        assert not pointers and np.ptp(pixels[..., 0]) == 0
        plug.is_in = not visit
    camera.close()
    session.close()
    gone = "Camera 0 has stopped. The scene plays on, and waits for it."
    assert said == [gone, "Camera 0 is on.", gone]
    header, *events = map(json.loads, (tmp_path / "take.jsonl").read_text().splitlines())
    assert "camera" not in json.dumps(header)
    assert {each["type"] for each in events} <= {"pointer", "gone", "mark"}


def test_no_device_opens_unless_it_is_asked_for(folder):
    session = LocalSession(folder / "watch.py")
    assert camera_for(session, print) is None
    session.close()


def test_a_missing_device_is_one_line_but_a_kiosk_waits_for_it(folder):
    command = [sys.executable, "-m", "vivant", "studio", "watch.py", "--camera", "97"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=200)
    assert (done.returncode > 0, done.stderr) == (True, "Error: There is no camera 97.\n")
    session, said = LocalSession(folder / "watch.py", Settings.of({"camera": 97})), []
    camera = camera_for(session, said.append, is_kiosk=True)
    for _ in range(3):
        camera.poll(time.monotonic())
    camera.close()
    session.close()
    assert said == ["There is no camera 97. The scene plays on, and waits for it."]
    with pytest.raises(v.VivantError, match="A render cannot wait for a camera"):
        v.render(folder / "watch.py", folder / "never.mp4", camera=97)
    assert Settings.of({"camera": "/dev/video97"}).senses == {"camera": 97}
