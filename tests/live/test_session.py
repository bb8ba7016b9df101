"""The session's clock, its input and its take."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import vivant as v
from vivant import limits
from vivant.live.local import LocalSession
from vivant.live.session import Session
from vivant.loading import open_run
from vivant.scene.input.events import Key, PointerAt, PointerGone
from vivant.scene.input.takes import take_of
from vivant.scene.settings import Settings


class Diary(v.Simulation[list], size=(200, 100), fit="adapt"):
    gain: float = v.param(1, 0, 9)
    first: float = v.param(1, 0, 9)

    def start(self, box, rng):
        return [rng.random() + self.first]

    def step(self, state, tick):
        state.append((tick.pointers, sorted(tick.keys), tick.box, self.gain))
        return state

    def view(self, state, f):
        return []


def play(session, seconds, start=0.0):
    for frame in range(round(60 * seconds) + 1):
        session.frame(start + frame / 60)


def test_a_stall_takes_a_bounded_number_of_steps():
    session, reached = Session(v.load(Diary)), []
    for now in 0, 0.016, 600, 600.016, 600.033:
        session.frame(now)
        reached.append(session.step)
    steps = np.diff(reached)
    assert 1 <= steps[1] <= 7 and max(steps[2:]) <= 2
    assert session.t < 0.16


def test_drawing_a_frame_never_takes_a_step_of_its_own():
    session = Session(v.load(Diary))
    session.send(Key("a", True))
    for number, now in enumerate(np.cumsum(np.full(120, 1 / 60))):
        session.set({"gain": number % 9})
        session.frame(now)
        assert session.step == 0 or session.run.world.state[-1][3] == number % 9


def test_a_click_or_a_tap_within_one_step_is_seen_once():
    session = Session(v.load(Diary))
    for down in (False, True, True, False, False):
        session.send(PointerAt(0, (1, 1), down))
    session.send(Key("a", True))
    session.send(Key("a", False))
    play(session, 2 / 60)
    seen = [(each[0][0].pressed, each[0][0].down, each[1]) for each in session.run.world.state[1:]]
    assert seen == [(True, False, ["a"]), (False, False, [])]


def test_a_restart_keeps_what_is_held_and_begins_a_new_take():
    session = LocalSession(Diary)
    session.send(Key("a", True))
    session.send(PointerAt(0, (1, 1)))
    play(session, 1)
    session.send(PointerGone(0))
    session.restart(4)
    play(session, 0.5, 2)
    take = session.performance()
    assert (take.seed, take.timeline.end, list(take.timeline)) == (4, 30, [(1, Key("a", True))])


def test_a_seek_shows_the_settings_and_keeps_the_performance():
    session = LocalSession(Diary)
    play(session, 1)
    session.set({"gain": 5})
    play(session, 1, 1)
    session.pause(True)
    session.seek(0.5)
    session.frame(3)
    assert {each[3] for each in session.run.world.state[1:]} == {5}
    assert (session.performance().timeline.end, session.performance().values["gain"]) == (121, 1)


@pytest.mark.parametrize("make", [LocalSession, lambda scene: Session(v.load(scene))])
def test_changes_while_paused_show_at_the_same_time(make):
    session = make(Diary)
    session.send(Key("a", True))
    play(session, 1)
    session.pause(True)
    session.frame(2)
    for gain in 2, 3, 4:
        session.set({"gain": gain})
        session.frame(2)
        assert (session.step, session.run.world.state[-1][3], session.is_idle) == (61, gain, True)
    assert len(session.run.world.state) == 62


ACTIONS = st.one_of(
    st.builds(
        lambda id, x, down: {"type": "pointer", "id": id, "at": [x, 3], "down": down},
        st.integers(0, 1),
        st.integers(0, 99),
        st.booleans(),
    ),
    st.fixed_dictionaries({"type": st.just("gone"), "id": st.integers(0, 1)}),
    st.fixed_dictionaries({"type": st.just("key"), "name": st.just("a"), "down": st.booleans()}),
    st.fixed_dictionaries(
        {
            "type": st.just("set"),
            "name": st.sampled_from(["gain", "first"]),
            "value": st.integers(0, 9),
        }
    ),
    st.fixed_dictionaries({"type": st.just("pause"), "paused": st.booleans()}),
    st.fixed_dictionaries({"type": st.just("seek"), "t": st.sampled_from([0, 0.3, 5.5])}),
    st.fixed_dictionaries({"type": st.just("restart"), "seed": st.integers(0, 3)}),
    st.just({"type": "step"}),
    st.tuples(st.integers(100, 300), st.just(100)),
)


@given(st.lists(st.tuples(ACTIONS, st.integers(0, 3)), min_size=10, max_size=40), st.booleans())
def test_whatever_is_done_the_take_gives_the_frame_that_shows(tmp_path_factory, script, records):
    session, now, folder = LocalSession(Diary), 0.0, tmp_path_factory.mktemp("takes")
    if records:
        session.record(folder / "recorded.jsonl")
    for action, frames in [*script, ({"type": "pause", "paused": True}, 0)]:
        session.resize(action) if isinstance(action, tuple) else session.handle(action)
        for _ in range(frames):
            session.frame(now := now + 0.02)
    while not session.is_idle:
        session.frame(now)
    assert session.problem is None
    shown, was_recording = session.run.world, session.is_recording
    session.save_take(folder / "saved.jsonl", take_of(session.run, session.step))
    session.close()
    for name in ["saved.jsonl", "recorded.jsonl"][: 1 + was_recording]:
        again = open_run(Diary, Settings(input=folder / name))
        again.seek(again.timeline.end)
        assert again.world == shown


def test_past_its_limit_the_take_ends_and_the_scene_plays_on(monkeypatch):
    monkeypatch.setattr(limits, "SESSION_EVENTS", limits.Limit("events", 20))
    session = LocalSession(Diary)
    for frame in range(61):
        session.send(PointerAt(0, (frame, 0)))
        session.frame(frame / 60)
    assert session.run.world.state[-1][0][0].at == (60, 0)
    assert (session.performance().timeline.end, session.is_repeatable) == (20, False)


@pytest.mark.parametrize(("clear", "kept"), [(True, 1000), (False, 1500)])
def test_a_page_stops_keeping_input_that_it_could_never_use(clear, kept):
    @v.animation(size=(99, 9), clear=clear)
    def follow(f, r: float = v.param(1.0)):
        return v.circle(f.pointer.at, r) if f.pointer else ()

    session = Session(follow, saves_takes=False)
    for n in range(1500):
        session.handle({"type": "pointer", "id": 0, "at": [n % 99, 4], "down": False})
        session.step_once()
        session.frame(0)
    assert len(list(session.run.timeline)) == kept
    if clear:
        session.set({"r": 3})
        session.frame(0)
        assert session.run.view(session.t).bounds == (1499 % 99 - 3, 1, 1499 % 99 + 3, 7)
