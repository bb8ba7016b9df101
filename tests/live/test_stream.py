"""A session as a browser sees it."""

import json
import struct

import numpy as np
import pytest
from browsing import Easel
from pixels import psnr

import vivant as v
from vivant.live.local import LocalSession
from vivant.live.session import Session
from vivant.paint.canvas.files import LocalFiles
from vivant.paint.canvas.packed import Packer
from vivant.paint.canvas.stream import FrameStream
from vivant.paint.raster import straighten
from vivant.paint.renderer import SceneRenderer
from vivant.scene.settings import Settings

SIZE = (80, 40)


@pytest.fixture(scope="module")
def easel(chromium):
    with chromium.new_page() as page:
        yield Easel(page)


def status_of(message):
    length = struct.unpack_from("<I", message, 4)[0]
    return json.loads(message[16 : 16 + length])


def view_of(session, number=0):
    stream = FrameStream(session, Packer(LocalFiles()), number)
    stream.session = session
    return stream


def ask(view, now, *events, size=SIZE):
    return view.answer({"now": now, "size": size, "events": events})


class Walker(v.Simulation[int], size=SIZE, background="white"):
    pace: int = v.param(1, 0, 5)
    trips: bool = v.param(False)

    def start(self, box, rng):
        return 0

    def step(self, x, tick):
        if self.trips:
            return stumble  # noqa: F821
        return x + self.pace + 7 * len(tick.pointers)

    def view(self, x, f):
        return v.rect(x % 70, 10, 10, 10, fill="black")


def test_a_stall_is_skipped():
    view = view_of(Session(v.load(Walker)))
    times = [status_of(ask(view, now))["t"] for now in (0, 0.016, 600, 600.016)]
    assert times[:2] == pytest.approx([0, 0.016])
    assert times[2] < 0.12 and times[3] < 0.14


def test_an_error_names_its_line_and_leaves_the_last_frame(easel):
    view = view_of(Session(v.load(Walker)))
    good = easel.show(ask(view, 0), SIZE)
    failed = ask(view, 0.05, {"type": "set", "name": "trips", "value": True})
    error = status_of(failed)["error"]
    assert error["file"] == __file__ and "return stumble" in error["code"]
    assert "NameError" in error["message"] and status_of(failed)["idle"]
    assert (easel.show(failed, SIZE) == good).all()
    mended = status_of(ask(view, 0.1, {"type": "set", "name": "trips", "value": False}))
    assert mended["error"] is None and not mended["idle"]


def test_a_bad_value_is_reported_and_the_scene_goes_on():
    view = view_of(Session(v.load(Walker)))
    status = status_of(ask(view, 0, {"type": "set", "name": "pace", "value": 9}))
    assert "from 0 to 5" in status["error"]["text"] and not status["idle"]
    after = status_of(ask(view, 0.05))
    assert (after["error"], after["values"]["pace"]) == (None, 1) and after["t"] > 0


def test_seeking_gives_the_picture_of_a_render_whatever_came_before(easel):
    view = view_of(Session(v.load(Walker), Settings(params={"pace": 2})))
    touch = {"type": "pointer", "id": 0, "at": [40, 20], "down": False}
    for message in (ask(view, 0, touch), ask(view, 0.1)):
        easel.show(message, SIZE)
    for now, t in [(0.2, 3.0), (0.3, 0.25)]:
        message = ask(view, now, {"type": "pause", "paused": True}, {"type": "seek", "t": t})
        while status_of(message)["seeking"]:
            easel.show(message, SIZE)
            message = ask(view, now)
        assert status_of(message)["t"] == pytest.approx(t) and status_of(message)["idle"]
        wanted = v.rasterize(v.Run(Walker(pace=2)).picture(t), SIZE)
        assert (easel.show(message, SIZE) == wanted).all()


class Comet(v.Simulation[None], size=SIZE, background="#203040", clear=False, fade=0.25):
    def start(self, box, rng):
        return None

    def step(self, state, tick):
        return None

    def view(self, state, f):
        if f.t <= 0.5:
            yield v.circle((10 + 120 * f.t, 20), 8, fill=(1, 0.6, 0.2, 0.5))


class Glow(Comet, fade=0.5):
    def view(self, state, f):
        yield v.circle((10 + 120 * f.t, 20), 8, fill=(0.2, 0.1, 0.05)).blend("add")


def played(easel, view, frames, first=0, size=SIZE):
    for frame in range(first, first + frames):
        shown = easel.show(ask(view, frame / 30, size=size), size)
    return shown


@pytest.mark.parametrize("size", [SIZE, (80, 60)])
@pytest.mark.parametrize("scene", [Comet, Glow])
def test_kept_paint_matches_a_render(easel, scene, size):
    view = view_of(Session(v.load(scene)))
    shown = played(easel, view, 16, size=size)
    assert view.session.t > 0.3
    assert (
        psnr(shown, straighten(SceneRenderer(v.Run(scene, size=size)).frame(view.session.t))) > 38
    )


def test_a_trail_fades_to_exactly_the_background(easel):
    view, frame = view_of(Session(v.load(Comet))), 0
    while view.session.t < 4:
        shown, frame = played(easel, view, 1, frame), frame + 1
    assert (shown == np.uint8([0x20, 0x30, 0x40, 255])).all()


def test_seeking_replays_kept_paint(easel):
    view = view_of(Session(v.load(Comet)))
    played(easel, view, 20)
    message = ask(view, 1, {"type": "pause", "paused": True}, {"type": "seek", "t": 0.3})
    while status_of(message)["seeking"]:
        easel.show(message, SIZE)
        message = ask(view, 1)
    assert psnr(easel.show(message, SIZE), straighten(SceneRenderer(v.Run(Comet)).frame(0.3))) > 38


def test_a_late_change_to_a_paused_simulation_does_not_replay_it():
    view = view_of(LocalSession(Walker))
    status = status_of(ask(view, 0, {"type": "pause", "paused": True}, {"type": "seek", "t": 60}))
    while status["seeking"]:
        status = status_of(ask(view, 0))
    status = status_of(ask(view, 0, {"type": "set", "name": "pace", "value": 3}))
    assert status["idle"] and status["values"]["pace"] == 3
    assert status["t"] == pytest.approx(60)


def test_two_views_run_the_clock_no_faster_than_one():
    session = Session(v.load(Walker))
    first, second = view_of(session, 1), view_of(session, 2)
    for frame in range(61):
        ask(first, frame / 60)
        ask(second, 500 + frame / 60)
    assert session.t == pytest.approx(1)


def test_a_late_view_gets_the_paint_that_live_input_has_left(easel):
    @v.animation(size=SIZE, background="white", clear=False)
    def pen(f):
        return [v.rect(*each.at, 4, 4, fill="black") for each in f.pointers]

    session = Session(pen)
    first = view_of(session, 1)
    for frame in range(200):
        ask(first, frame / 60, {"type": "pointer", "id": 0, "at": [frame // 4, 8], "down": True})
    t = status_of(ask(first, 9, {"type": "pause", "paused": True}))["t"]
    late = view_of(session, 2)
    while status_of(message := ask(late, 0))["seeking"]:
        easel.show(message, SIZE)
    assert (easel.show(message, SIZE)[10, :, 0] == [0] * 53 + [255] * 27).all()
    assert session.t == t
