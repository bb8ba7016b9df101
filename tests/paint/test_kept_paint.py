"""Scenes with `clear=False`."""

import numpy as np
import pytest

import vivant as v
from vivant.live.session import Session
from vivant.paint.raster import straighten
from vivant.paint.renderer import SceneRenderer
from vivant.scene.input.events import PointerAt, Restart


def comet(**options):
    class Comet(v.Simulation[int], size=(100, 50), clear=False, **options):
        """It crosses in a second, and is gone."""

        def start(self, box, rng):
            return 0

        def step(self, state, tick):
            return state + 1

        def view(self, state, f):
            yield v.rect(1.5 * state, 10, 5, 10, fill=(1, 0.5, 0)) if state <= 60 else None
            yield [v.circle(pointer.at, 4, fill="white") for pointer in f.pointers]

    return Comet


def camera_of(scene, **options):
    return SceneRenderer(v.Run(scene, **options))


def test_each_step_is_painted_over_the_last():
    pixels = camera_of(comet(background="black")).frame(0.5)
    assert (pixels[10:20, :50] == (255, 128, 0, 255)).all()
    assert (pixels[:, 50:] == (0, 0, 0, 255)).all()


def test_the_paint_is_the_same_at_any_frame_rate_and_after_seeking_back():
    scene = comet(background="#123", fade=2.0)
    wanted = camera_of(scene).frame(2.5)
    for fps in (24, 144):
        camera = camera_of(scene)
        for n in range(round(2.5 * fps) + 1):
            pixels = camera.frame(n / fps)
        assert np.array_equal(pixels, wanted)
    camera.frame(5)
    assert np.array_equal(camera.frame(2.5), wanted)
    assert np.array_equal(camera.frame(0.5), camera_of(scene).frame(0.5))


@pytest.mark.parametrize("half_life", [0.25, 8.0])
def test_fade_is_a_half_life(half_life):
    camera = camera_of(comet(background="black", fade=half_life))
    for halvings in (1, 2, 4):
        assert camera.frame(halvings * half_life)[15, 0, 0] == pytest.approx(
            255 / 2**halvings, abs=0.6
        )


@pytest.mark.parametrize("background", ["#c8285a", "white", "#28c85a80", None])
def test_a_trail_fades_to_exactly_the_background(background):
    camera = camera_of(comet(background=background, fade=1.0))
    bare = camera.frame(0)[-1, -1].copy()
    assert (camera.frame(3) != bare).any()
    assert (camera.frame(11) == bare).all()


def test_a_restart_clears_the_paint():
    camera = camera_of(comet(), events=[(40, Restart(1))])
    assert np.array_equal(camera.frame(50 / 60), camera_of(comet()).frame(10 / 60))
    assert camera.frame(39 / 60)[15, 55, 3] == 255


def test_letterbox_bars_stay_bare():
    pixels = camera_of(comet(), size=(200, 50), pointer=(0, 40)).frame(0.1)
    assert pixels[40, 51, 3] == 255
    assert not pixels[:, :50].any()


def test_its_picture_is_the_paint_as_an_image():
    camera = camera_of(comet(fade=0.5))
    assert np.array_equal(
        v.rasterize(camera.picture(0.7), (100, 50)), straighten(camera.frame(0.7))
    )


def test_live_input_is_kept_through_a_resize():
    session = Session(v.load(comet(background="#123")))
    run, renderer = session.run, SceneRenderer(session.run)
    session.on_paint.append(renderer.catch_up)
    for x in (20, 50, 80, None):
        session.send(PointerAt(0, (x, 40))) if x else session.resize((200, 200))
        session.step_once()
        session.frame(0)
    pixels = renderer.frame(session.t)
    assert run.world.step == 4
    assert (pixels[130, [40, 100, 160]] == 255).all()
    assert (pixels[:45] == (17, 34, 51, 255)).all() and (pixels[..., 3] == 255).all()
