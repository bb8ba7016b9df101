"""Insets that remember, through workers, a reload and a page."""

import numpy as np
import pytest
from browsing import Easel, paused_after, serving
from outputs import decode
from pixels import psnr
from waiting import PATIENCE, until

import vivant as v
from vivant.export.web.site.playing.baked import Baked
from vivant.export.web.site.playing.player import Setup
from vivant.live import local
from vivant.live.local import LocalSession
from vivant.paint.canvas.stream import FrameStream
from vivant.scene.input.takes import Take
from vivant.scene.settings import Settings

WALL = """
import numpy as np
import vivant as v

class Chaser(v.Simulation, size=(40, 40), background="teal"):
    pull = v.param(3.0)

    def start(self, box, rng):
        return rng.random(2) * box

    def step(self, at, tick):
        return at + ((tick.pointer.at if tick.pointer else (5, 5)) - at) * self.pull * tick.dt

    def view(self, at, f):
        yield v.circle(at, 9, fill="white")

@v.animation(size=(40, 40), background="black", clear=False, fade=0.6)
def comet(f):
    yield v.circle((20 + 14 * np.cos(4 * f.t), 20 + 14 * np.sin(3 * f.t)), 3, fill="red")

@v.animation(size=(40, 40), clear=False)
def plot(f):
    yield v.circle((13 * f.t, 20 + 14 * np.sin(9 * f.t)), 2, fill="gold")

@v.animation(size=(200, 80), background="navy", duration=3)
def wall(f):
    yield v.inset(Chaser(pull=2), f, (60 + 20 * np.sin(f.t), 10), (60, 60))
    yield v.inset(comet, f, (0, 0), (60, 60))
    yield v.inset(plot, f, (140, 10), (60, 60)).move(0, 500 * (0.5 < f.t < 1))
"""


@pytest.fixture
def file(tmp_path):
    (tmp_path / "wall.py").write_text(WALL)
    return tmp_path / "wall.py"


def wall_of(file):
    return v.load(f"{file}:wall")


def test_workers_make_the_frames_that_one_process_does(file, tmp_path, monkeypatch):
    monkeypatch.setenv("VIVANT_SCRATCH", str(tmp_path / "scratch"))
    made = v.render(wall_of(file), tmp_path / "%02d.png", workers=2, pointer="wander", fps=23)
    frames = decode(made)
    assert len(frames) == 69
    for n in 0, 30, 68:
        run = v.Run(wall_of(file), pointer="wander")
        assert np.array_equal(frames[n], v.rasterize(run.picture(n / 23), run.size))


def test_after_a_reload_they_start_again_from_the_present(file, monkeypatch):
    monkeypatch.setattr(local, "PATIENCE", PATIENCE)
    session, now = LocalSession(f"{file}:wall"), [0.0]

    def colors():
        now[0] += 1 / 60
        pixels = v.rasterize(session.frame(now[0]), (200, 80))
        return (pixels == (255, 0, 0, 255)).all(2).sum(), (pixels == (0, 255, 0, 255)).all(2).sum()

    assert [colors() for _ in range(20)][-1][1] == 0
    file.write_text(WALL.replace('"red"', '"lime"'))
    until(lambda: colors()[1])
    assert session.problem is None and session.t > 0.3
    session.close()


def test_a_browser_keeps_their_paint_as_the_cpu_does(file, chromium):
    scene, size = wall_of(file), (400, 160)
    session = Setup(Settings(pointer="wander"), Take(), Baked("/")).session(scene, False)
    with chromium.new_page() as page:
        easel = Easel(page)
        stream = FrameStream(session, easel.packer)

        def check(*events):
            request = {"now": 0, "size": size, "events": events}
            shown = easel.show(stream.answer(request), size)
            while session.is_seeking:
                shown = easel.show(stream.answer({"now": 0, "size": size}), size)
            run = v.Run(scene, size=size, pointer="wander")
            assert psnr(shown, v.rasterize(run.picture(session.t), size)) > 36

        check({"type": "pause", "paused": True})
        for t in 0.4, 0.7, 0.9, 2.5, 1.2:
            check({"type": "seek", "t": t})
        check({"type": "step"})
        check()
        check({"type": "repaint"})


def test_a_light_page_shows_them(file, tmp_path, chromium):
    v.web(f"{file}:wall", tmp_path / "site", runtime="light")
    with serving(tmp_path / "site") as address, chromium.new_page() as page:
        page.set_default_timeout(1000 * PATIENCE)
        page.goto(address)
        t, shown = paused_after(page, 1.2)
    size = shown.shape[1::-1]
    assert psnr(shown, v.rasterize(v.Run(wall_of(file), size=size).picture(t), size)) > 33
