"""The window's sound, on SDL's `disk` driver, whose speaker and microphone are files."""

import json
import signal
import time

import numpy as np
import pytest
from desktop import virtual_display
from hosting import vivant
from sounds import RATE, tone, write_sound
from waiting import PATIENCE, until

import vivant as v
from vivant.hosts.senses import audio
from vivant.hosts.senses.audio import Microphone, Speaker
from vivant.live.local import LocalSession
from vivant.live.senses.sound import SoundClock
from vivant.live.session import Session
from vivant.loading import open_run
from vivant.scene.settings import Settings

EAR = """
import vivant as v

class Ear(v.Simulation, size=(64, 64)):
    def start(self, box, rng):
        return 0, 0

    def step(self, state, tick):
        return round(tick.sound.level, 2), int(tick.sound.bands(10).argmax())

    def view(self, state, f):
        return []
"""
NO_DEVICES = {"SDL_AUDIODRIVER": "none of them"}


@v.animation(size=(8, 8))
def blank(f):
    return []


@pytest.fixture(scope="module")
def display():
    with virtual_display() as environment:
        yield environment


def test_the_clock_leads_the_picture_through_stalls_and_lets_go_of_a_seek():
    session, clock = Session(blank), SoundClock()

    def frame(now, t):
        clock.follow(session, t, now)
        session.frame(now)
        return session.t

    session.frame(0)
    clock.place(0)
    # A player's clock that runs 1% fast, in steps of 20 ms, for two minutes.
    for now in np.arange(1, 120 * 30) / 30:
        shown = frame(now, round(1.01 * now * 50) / 50)
    assert shown == pytest.approx(1.01 * now, abs=0.01)
    assert frame(122, 128) == pytest.approx(128, abs=0.01)
    assert frame(122.1, 127.9) == pytest.approx(128, abs=0.01), "It waits, and never goes back."
    session.seek(5)
    assert frame(122.2, 128.1) == 5
    assert frame(122.25, 128.15) == pytest.approx(5.05)


def test_the_speaker_plays_the_file_from_where_the_picture_is(tmp_path, monkeypatch):
    # Each sample tells its own time.
    song = write_sound(tmp_path / "ramp.wav", np.linspace(0, 1, 60 * RATE, endpoint=False))
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(out := tmp_path / "speaker.raw"))
    session = LocalSession(blank, Settings.of({"sound": song}))
    speaker = Speaker(session)

    def frame():
        # The session's wall clock stands still, so only the sound's can move the picture.
        speaker.poll(time.perf_counter())
        session.frame(0.0)
        return session.t

    def played():
        samples = np.fromfile(out, np.int16)
        return 60.0 * samples[samples > 0] / 32768

    try:
        until(lambda: frame() > 0.3)
        session.seek(30)
        until(lambda: frame() > 30.3)
        session.pause(True)
        rested = max(frame(), frame(), frame())
        time.sleep(0.2)
        assert frame() == rested
    finally:
        speaker.close()
        session.close()
    times = played()
    assert times[0] < 0.05 and times[times > 15][0] == pytest.approx(30, abs=0.02)
    assert rested - 0.1 < times[-1] < rested + 1 and (np.diff(times) > -0.005).all()


def test_a_microphones_take_replays_its_levels_and_holds_no_samples(tmp_path, display):
    (tmp_path / "ear.py").write_text(EAR)
    (tone(1200, 120, 0.5) * 32767).astype(np.int16).tofile(tmp_path / "room.raw")
    devices = {"SDL_AUDIODRIVER": "disk", "SDL_DISKAUDIOFILEIN": "room.raw"}
    take = tmp_path / "take.jsonl"
    words = "play", "ear.py", "--sound", "mic", "--record", take.name
    with vivant(tmp_path, *words, **display | devices) as process:
        try:
            until(lambda: take.exists() and take.read_text().count("sense") > 20)
        finally:
            process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == 0
    heard = [each for each in map(json.loads, take.read_text().splitlines()) if "value" in each]
    assert {len(each["value"]) for each in heard} == {100}
    run, states = open_run(tmp_path / "ear.py", Settings(input=take)), []
    for each in heard:
        run.seek(each["step"])
        states.append(run.world.state)
    assert states.count((0.35, 5)) > len(states) / 2


def test_a_missing_device_gets_one_line(tmp_path, display, monkeypatch):
    (tmp_path / "ear.py").write_text(EAR)
    with vivant(tmp_path, "play", "ear.py", "--sound", "mic", **display | NO_DEVICES) as process:
        assert process.stderr.read() == "Error: There is no microphone.\n"
    assert process.returncode == 1

    monkeypatch.setenv(*next(iter(NO_DEVICES.items())))
    said, song = [], write_sound(tmp_path / "song.wav", tone(440, 1))
    session = LocalSession(blank, Settings.of({"sound": song}), said.append)
    speaker, microphone = Speaker(session), Microphone(session, waits=True)
    until(lambda: speaker.poll(0) or len(said) == 2)
    speaker.close()
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    microphone.poll(5)
    assert microphone.inspect(300, 300).bounds.bottom < 300
    microphone.close()
    session.close()
    assert said == [
        "There is no microphone. The scene plays on, and waits for it.",
        "There is no speaker, so the scene plays without being heard.",
        "The microphone is on.",
    ]


def test_a_microphone_that_goes_is_replaced_or_waited_for(monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    names, listed, said = ["Built in", "USB"], audio._devices, []
    monkeypatch.setattr(audio, "_devices", lambda is_capture: listed(is_capture) and [*names])
    session = LocalSession(blank, Settings(), said.append)
    microphone, opened = Microphone(session), []
    for now, plugged in enumerate([["Built in", "USB"], ["Built in"], ["Built in"], [], ["USB"]]):
        names[:] = plugged
        microphone.poll(2 * now)
        opened.append(microphone._device)
    microphone.close()
    session.close()
    assert opened[0] is not opened[1] is opened[2] is not None and opened[4] and not opened[3]
    assert [each.split(".")[0] for each in said] == [
        "The microphone has gone",
        "The microphone is on",
    ]
