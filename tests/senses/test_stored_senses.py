"""Senses in takes and recipes, and the stand-ins for a page's."""

import json
from pathlib import Path

import pytest
from PIL import Image
from sounds import tone, write_sound

import vivant as v
from vivant.cli.options import shared
from vivant.export.recipes.recipe import read_recipe
from vivant.live.local import LocalSession
from vivant.loading import open_run
from vivant.scene.input.events import PointerAt, Sense
from vivant.scene.settings import Settings

# Stored takes and recipes must open in every later release, so these files never change.
TAKE, RECIPE = (
    Path(__file__).with_name(n) for n in ("take-version-2.jsonl", "recipe-version-2.json")
)
CAMERA_RECIPE = TAKE.with_name("recipe-version-2-camera.json")  # of hall.gif: red, then blue
BEEP = TAKE.with_name("take-version-2-sound") / "beep.wav"


class Ear(v.Simulation[list], size=(64, 32)):
    def start(self, box, rng):
        return [None]

    def step(self, state, tick):
        sound = tick.sound
        return [*state, (tick.scroll, tick.dark, round(sound.level, 2), sound.bands(12).argmax())]

    def view(self, state, f):
        return []


@v.animation(size=(64, 32), background="white")
def meter(f):
    yield v.rect(0, 0, 64 * f.scroll, 64 * f.sound.level, fill="red" if f.dark else "blue")


def replayed(take, steps, **options):
    run = open_run(Ear, Settings.of({"input": take, **options}))
    run.seek(steps)
    return run.world.state


def test_a_stored_take_opens_whole():
    state = replayed(TAKE, 70)
    assert state[6] == (0.25, True, 0.35, 6)
    assert [each[:2] for each in state[10:12]] == [(0.5, True), (0.5, False)]
    assert state[30] == (0.5, False, 0.5, 5)
    assert state[70] == (0.5, False, 0, 0), "A microphone's last levels do not last for ever."
    assert replayed(TAKE, 30, sound="none", scroll=1)[30] == (1, False, 0, 0)


def test_a_stored_recipe_opens_whole(tmp_path):
    stored = v.render(meter, tmp_path / "stored.mov", like=RECIPE)
    settings = {"seed": 3, "size": (32, 16), "start": 0.05, "duration": 0.1, "fps": 20}
    senses = {"sound": BEEP, "scroll": (0.25, 0.75), "dark": True}
    spelled_out = v.render(meter, tmp_path / "spelled-out.mov", **settings, **senses)
    assert stored.path.read_bytes() == spelled_out.path.read_bytes()
    assert read_recipe(stored.path)["sound"] == json.loads(RECIPE.read_text())["sound"]
    assert str(BEEP.parent).encode() not in stored.path.read_bytes()


def test_a_stored_recipe_finds_its_cameras_file(tmp_path):
    @v.animation(size=(16, 16))
    def mirror(f):
        yield f.camera

    stored = v.render(mirror, tmp_path / "a.png", like=CAMERA_RECIPE)
    assert Image.open(stored.path).getpixel((8, 8))[:3] == (0, 0, 255)
    assert read_recipe(stored.path) | {"vivant": "0.1.0"} == json.loads(CAMERA_RECIPE.read_text())


def perform(take, events, **options):
    session = LocalSession(Ear, Settings.of(options))
    session.record(take)
    for frame in range(20):
        if frame in events:
            session.send(events[frame])
        session.frame(frame / 60)
    session.close()
    return session.run.world, json.loads(take.read_text().splitlines()[0])


def test_a_take_gets_version_2_only_once_it_needs_it(tmp_path):
    _, header = perform(tmp_path / "plain.jsonl", {5: PointerAt(0, (1, 2))})
    assert header["version"] == 1 and "senses" not in header
    world, header = perform(tmp_path / "late.jsonl", {9: Sense("scroll", 0.75)})
    assert header["version"] == 2 and world.state[-1][0] == 0.75 != world.state[1][0]
    assert replayed(tmp_path / "late.jsonl", world.step) == world.state


def test_a_take_moves_with_its_song_and_names_no_folder_or_device(tmp_path):
    song = write_sound(tmp_path / "song.wav", tone(440, 1))
    world, header = perform(tmp_path / "takes" / "a.jsonl", {}, sound=song, dark=True)
    assert header["senses"] == {"dark": True, "sound": "a-sound/song.wav"}
    song.unlink()
    moved = (tmp_path / "takes").rename(tmp_path / "moved")
    assert replayed(moved / "a.jsonl", world.step) == world.state
    assert "senses" not in perform(tmp_path / "b.jsonl", {}, sound="mic")[1]


def test_no_take_or_recipe_opens_a_device(tmp_path):
    (take := tmp_path / "a.jsonl").write_text(
        TAKE.read_text().replace(f"{BEEP.parent.name}/beep.wav", "mic")
    )
    with pytest.raises(v.VivantError, match=r"There is no sound .*mic"):
        replayed(take, 1)
    (recipe := tmp_path / "a.json").write_text(
        json.dumps(json.loads(RECIPE.read_text()) | {"sound": "mic"})
    )
    with pytest.raises(v.VivantError, match="made with 'mic', which is not beside it"):
        v.render(meter, tmp_path / "a.png", like=recipe)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"value":0.5', '"value":1.5', "line 2: scroll is from 0 to 1"),
        ('"name":"dark"', '"name":"camera"', "line 3: .*sense 'camera'"),
        ("[50,128,", "[50,300,", "line 4: A sound's value"),
        ("[50,128,", "[50,", "line 4: A sound's value"),
        ('"dark":true', '"dark":"yes"', "line 1: dark is True or False"),
    ],
)
def test_a_broken_sense_is_refused_with_its_line(tmp_path, old, new, message):
    (take := tmp_path / "a.jsonl").write_text(TAKE.read_text().replace(old, new))
    with pytest.raises(v.VivantError, match=message):
        replayed(take, 0)


def test_flags_stand_in_for_a_page_and_the_scroll_sweeps_over_the_frames(tmp_path):
    seen = {}

    @v.animation(size=(8, 8))
    def probe(f):
        seen[round(f.t, 3)] = round(f.scroll, 6), f.dark
        return []

    v.render(probe, tmp_path / "a.gif", start=1, duration=0.3, fps=10, **shared(scroll="1..0.5"))
    v.render(probe, tmp_path / "a.png", **shared(scroll=".25", dark=True))
    v.render(probe, tmp_path / "a.png", at=2)
    assert seen == {
        1: (1, False),
        1.1: (0.75, False),
        1.2: (0.5, False),
        0: (0.25, True),
        2: (0, False),
    }
    for text in "half", "2", "0..", "nan":
        with pytest.raises(v.VivantError, match="scroll"):
            Settings.of(shared(scroll=text))
