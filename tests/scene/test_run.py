import pickle
from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import vivant as v
from vivant.scene.input.events import Key, PointerAt, PointerGone, Resize, Restart, SetParam


@dataclass
class Walk:
    at: np.ndarray
    steps: int = 0


class Walkers(v.Simulation[Walk], size=(100, 50)):
    count: int = v.param(3, 1, 10**6)
    pace: float = v.param(60, 0, 100)

    def start(self, box, rng):
        return Walk(rng.random((self.count, 2)) * box)

    def step(self, state, tick):
        state.at += (self.pace * tick.dt, tick.rng.normal())
        state.steps += 1
        return state

    def view(self, state, f):
        yield v.circles(np.add(state.at, (self.pace * f.since_step, 0)), 2)


def frames(**options):
    """An animation that keeps every frame that it is given."""
    seen = []

    @v.animation(**options)
    def spy(f):
        seen.append(f)
        return []

    return spy, seen


def pointer_at(t, events):
    scene, seen = frames()
    v.Run(scene, events=events).view(t)
    return seen[-1].pointer


def test_the_frame_rate_changes_nothing():
    pictures = []
    for fps in (30, 60, 144):
        run = v.Run(Walkers, seed=4)
        pictures.append([run.picture(n / fps) for n in range(fps * 3 // 2 + 1)][-1])
    assert pictures[0] == pictures[1] == pictures[2] != v.Run(Walkers, seed=5).picture(1.5)


def test_motion_carries_on_between_steps():
    run = v.Run(Walkers)
    x = [run.view(n / 144).children[0].at[0, 0] for n in range(50)]
    assert np.diff(x) == pytest.approx(60 / 144)


@given(st.lists(st.floats(0, 6), min_size=1, max_size=4))
def test_seeking_in_any_order_gives_the_same_pictures(times):
    run = v.Run(Walkers)
    assert [run.view(t) for t in times][-1] == v.Run(Walkers).view(times[-1])


def test_checkpoints_are_bounded_and_spare_steps(monkeypatch):
    run = v.Run(Walkers)
    run.view(300)
    assert 8 <= len(run._checkpoints) <= 32
    steps, step = [], Walkers.step
    monkeypatch.setattr(Walkers, "step", lambda *given: steps.append(1) or step(*given))
    run.view(290)
    assert run.world.state.steps == 290 * 60
    assert len(steps) < 20 * 60


def test_another_run_carries_on_from_a_pickled_world():
    first, second = v.Run(Walkers), v.Run(Walkers)
    first.view(1)
    second.world = pickle.loads(pickle.dumps(first.world))
    assert second.view(2) == first.view(2)


def test_day_thirty_is_as_smooth_as_day_zero():
    scene, seen = frames(loop=4)
    run = v.Run(scene, pointer="wander", events=[(1, PointerAt(0, (1, 1)))])
    for n in range(10):
        run.view(30 * 86_400 + n / 144)
    assert np.diff([f.phase for f in seen]) == pytest.approx(1 / 144 / 4, rel=1e-6)


def test_a_frames_randomness_holds_still():
    scene, seen = frames()
    for seed, t in [(0, 0), (0, 7), (1, 0)]:
        v.Run(scene, seed=seed).view(t)
    first, later, other = (f.rng.random() for f in seen)
    assert first == later != other


def test_only_a_parameter_that_start_read_restarts():
    run = v.Run(Walkers, events=[(10, SetParam("pace", 0.0)), (30, SetParam("count", 5))])
    run.seek(20)
    assert run.world.state.steps == 20
    assert run.view(50 / 60) == v.Run(Walkers(count=5, pace=0)).view(20 / 60)


def test_a_parameter_can_be_declared_not_to_restart():
    class Lasting(Walkers):
        count: int = v.param(3, restarts=False)

    run = v.Run(Lasting, events=[(10, SetParam("count", 5))])
    run.seek(20)
    assert run.world.state.steps == 20


def test_restart_resize_and_keys_reach_the_scene():
    scene, seen = frames()
    events = [
        (6, Key("a", True)),
        (30, Restart(7)),
        (40, Resize(v.Box(5, 5))),
        (90, Key("a", False)),
    ]
    run = v.Run(scene, events=events)
    run.view(1), run.view(2), run.view(0)
    assert [(f.t, f.seed, f.box.width, set(f.keys)) for f in seen] == [
        (0.5, 7, 5, {"a"}),
        (1.5, 7, 5, set()),
        (0, 0, 960, set()),
    ]


def test_a_pointer_is_derived_from_its_events():
    events = [(n, PointerAt(3, (5.0 * n, 0.0), down=n >= 40)) for n in range(1, 61)]
    events.append((180, PointerGone(3)))
    assert pointer_at(0, events) is None
    assert 0.3 < pointer_at(0.15, events).presence < 0.7
    assert pointer_at(1, events).velocity == pytest.approx((300, 0), rel=1e-3)
    assert [pointer_at(n / 60, events).pressed for n in (39, 40, 41)] == [False, True, False]
    assert pointer_at(2.5, events) == v.Pointer(3, (300, 0), (0, 0), True, False, 1.5, 1)
    assert pointer_at(3.15, events).presence == pytest.approx(0.5)
    assert pointer_at(3.31, events) is None


def test_a_wandering_pointer_stays_in_the_box_and_closes_its_loop():
    scene, seen = frames(loop=5)
    run = v.Run(scene, pointer=" Wander")
    for t in np.linspace(0, 5, 501):
        run.view(t)
    at = np.array([f.pointer.at for f in seen])
    assert ((at > 0) & (at < (960, 540))).all()
    assert at[-1] == pytest.approx(at[0])
    assert seen[100].pointer.velocity == pytest.approx((at[101] - at[99]) / 0.02, rel=0.01)


@pytest.mark.parametrize(
    ("fit", "box", "columns"),
    [
        ("letterbox", (10, 10), range(10, 30)),
        ("crop", (10, 10), range(40)),
        ("adapt", (20, 10), range(40)),
    ],
)
def test_an_output_of_another_shape(fit, box, columns):
    @v.animation(size=(10, 10), fit=fit)
    def flood(f):
        assert f.box == box
        yield v.rect(-99, -99, 999, 999)

    alpha = v.rasterize(v.Run(flood, size=(40, 20)).picture(0), (40, 20))[10, :, 3]
    assert alpha.tolist() == [255 * (x in columns) for x in range(40)]


def test_a_forgotten_yield_or_return_is_named():
    @v.animation
    def silent(f):
        v.circle((0, 0), 1)

    class Forgetful(Walkers):
        def step(self, state, tick):
            state.steps += 1

    with pytest.raises(v.VivantError, match="yield"):
        v.Run(silent).view(0)
    with pytest.raises(v.VivantError, match="return state"):
        v.Run(Forgetful).view(1)
