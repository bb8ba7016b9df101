"""An inset shows what its scene shows alone, however its host is played."""

import pickle
from dataclasses import replace

import numpy as np
import pytest

import vivant as v
from vivant.live.session import Session
from vivant.picture.nodes import Shape
from vivant.picture.operations.walk import walk
from vivant.scene.input.events import Key, PointerAt, PointerGone, Restart, SetParam


@v.animation(size=(40, 20), background="navy")
def spilling(f):
    yield v.circle((40 * f.t, 20 * f.rng.random()), 15, fill="gold").blend("difference")


@v.animation(size=(40, 20), background="black", clear=False, fade=0.5)
def comet(f):
    yield v.circle(f.pointer.at if f.pointer else (20 * f.t, 20 * f.rng.random()), 3, fill="red")


class Chaser(v.Simulation, size=(40, 20), background="teal"):
    pull = v.param(4.0)

    def start(self, box, rng):
        return rng.random(2) * box

    def step(self, at, tick):
        at += tick.rng.normal(size=2) / 9 + ("a" in tick.keys)
        return at + (tick.pointer.at - at) * self.pull * tick.dt if tick.pointer else at

    def view(self, at, f):
        yield v.circle(at + f.since_step, 4, fill="white")


def host_of(scene, at=(30, 10), size=(80, 40), **options):
    @v.animation(size=(140, 60), background="white", **options)
    def host(f):
        yield v.inset(scene, f, at(f.t) if callable(at) else at, size)

    return host


def pixels(run, t):
    from vivant.paint.renderer import SceneRenderer

    return SceneRenderer(run).frame(t).astype(int)


def places(picture):
    ovals = [node.outline for node in walk(picture) if isinstance(node, Shape)]
    return [(each.x, each.y) for each in ovals if hasattr(each, "rx")]


def gesture(scale=1, shift=(0, 0)):
    moves = [(n, np.array([n / 2, 10 + n % 7]) * scale + shift) for n in range(5, 50, 3)]
    events = [(n, PointerAt(0, tuple(at.tolist()), False)) for n, at in moves]
    return [*events, (20, Key("a", True)), (23, Key("a", False)), (52, PointerGone(0))]


@pytest.mark.parametrize("scene", [spilling, comet, Chaser, Chaser(pull=9)])
def test_it_is_the_scene_alone_with_its_seed_and_input_and_spills_nothing(scene):
    alone = pixels(v.Run(scene, size=(160, 80), seed=7, events=gesture()), 1.01)
    run = v.Run(host_of(scene), size=(280, 120), seed=7, events=gesture(2, (30, 10)))
    shown = pixels(run, 1.01)
    assert np.abs(shown[20:100, 60:220] - alone).max() <= 1
    shown[20:100, 60:220] = 255
    assert shown.min() == 255


@pytest.mark.parametrize("fit", ["letterbox", "crop", "adapt"])
@pytest.mark.parametrize("scene", [spilling, comet])
def test_it_fits_a_box_of_another_shape_as_it_fits_an_output(scene, fit):
    scene = replace(scene, stage=replace(scene.stage, fit=fit))
    shown = pixels(v.Run(host_of(scene, size=(48, 48))), 0.5)
    assert np.abs(shown[10:58, 30:78] - pixels(v.Run(scene, size=(48, 48)), 0.5)).max() <= 1
    assert shown[:, 78:].min() == shown[:, :30].min() == 255


def moving(scene):
    return host_of(scene, at=lambda t: (30 * np.sin(3 * t), 10))


@pytest.mark.parametrize("scene", [Chaser, comet, host_of(Chaser), host_of(comet)])
def test_a_moving_one_is_the_same_whichever_frames_came_before(scene):
    def run():
        return v.Run(moving(scene), pointer="wander", events=[(140, Restart(3))])

    played = run()
    for n in range(107):
        played.view(n / 23)
    assert played.view(2.8) == run().view(2.8)
    assert played.view(0.4) == run().view(0.4)
    # A worker carries on from a world, with a scene that has not yet been seen to hold an inset.
    worker = run()
    worker.world = pickle.loads(pickle.dumps(played.world))
    assert worker.view(1) == played.view(1) != played.view(1.1)


def test_one_that_has_come_and_gone_remembers_what_it_heard():
    def run():
        @v.animation
        def sometimes(f):
            yield v.group() if f.t < 1 or 2 < f.t < 3 else v.inset(Chaser, f)

        return v.Run(sometimes, events=[(70, PointerAt(0, (500, 9), False)), (110, PointerGone(0))])

    played = run()
    for n in range(100):
        played.view(n / 29)
    assert places(played.view(3.5)) == places(run().view(3.5))
    assert places(played.view(3.5))[0][0] > 400


def test_its_parameters_and_its_time_can_follow_the_hosts():
    @v.animation
    def host(f, pull=0.0):
        yield v.inset(Chaser(pull=pull), f)
        yield v.inset(Chaser, replace(f, t=(f.t - 1) % 1, pointers=()))

    events = [(30, SetParam("pull", 8.0))]
    first, second = places(v.Run(host, pointer=(5, 5), events=events).view(2.25))
    assert [first] == places(v.Run(Chaser(pull=0), pointer=(5, 5), events=events).view(2.25))
    assert second == pytest.approx(places(v.Run(Chaser).view(0.25))[0])


def test_keys_tell_insets_of_one_scene_apart():
    @v.animation
    def host(f):
        for pull in [1, 9] if f.t < 0.5 else [9]:
            yield v.inset(Chaser(pull=pull), f, key=pull)

    wanted = places(v.Run(Chaser(pull=9), pointer=(5, 5)).view(0.6))
    assert places(v.Run(host, pointer=(5, 5)).view(0.6)) == wanted


@pytest.mark.parametrize("rate", [20, 60, 150])
def test_each_press_reaches_one_step(rate):
    class Counter(v.Simulation, rate=rate):
        def start(self, box, rng):
            return 0

        def step(self, count, tick):
            return count + sum(each.pressed for each in tick.pointers)

        def view(self, count, f):
            yield v.circle((count, 0), 1)

    events = [(n, PointerAt(0, (40, 20), n % 8 == 0)) for n in range(4, 44, 4)]
    assert places(v.Run(host_of(Counter), events=events).view(1)) == [(5, 0)]


def test_a_live_session_shows_what_its_take_replays():
    session = Session(moving(Chaser))
    for n in range(40):
        session.send(PointerAt(0, (3 * n, 30), False))
        shown = session.frame(n / 37)
    replayed = v.Run(moving(Chaser), events=list(session.run.timeline))
    assert places(shown) == pytest.approx(np.array(places(replayed.picture(session.t))))
    assert places(shown) != places(v.Run(moving(Chaser)).picture(session.t))


def test_paint_outlasts_a_change_of_size():
    @v.animation(size=(140, 70))
    def growing(f):
        lasting = replace(comet, stage=replace(comet.stage, fade=None))
        yield v.inset(lasting, f, size=v.tween(f.t, {0.5: (40, 20), 1: (140, 70), 1.5: (120, 60)}))

    red = pixels(v.Run(growing), 2)[:60, :120, 0]
    assert (red.max(axis=0) > 200).all()


def test_a_frame_made_by_hand_serves():
    f = v.Frame(t=0.5, box=v.Box(9, 9), seed=2)
    assert places(v.inset(host_of(Chaser), f)) == places(v.Run(Chaser, seed=2).view(0.5))


@v.animation
def mirror(f):
    yield v.inset(mirror, f)


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda f: v.inset("aquarium", f), r"v.load\('aquarium'\)"),
        (lambda f: v.inset(comet, f.t), "the view's frame"),
        (lambda f: v.inset(comet, f, size=(np.nan, 1)), "`size` is NaN"),
        (lambda f: v.inset(mirror, f), "show itself"),
    ],
)
def test_bad_input_is_named(draw, message):
    with pytest.raises(v.VivantError, match=message):
        v.Run(v.animation(draw)).view(0)
