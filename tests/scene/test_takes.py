import json
import pickle
import resource
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import vivant as v
from vivant.live.local import LocalSession
from vivant.loading import open_run
from vivant.scene.input.events import Key, PointerAt, PointerGone, Restart, SetParam
from vivant.scene.input.takes import Recorder, take_of
from vivant.scene.settings import Settings

# Stored takes must open in every later release, so this file never changes.
VERSION_1 = Path(__file__).with_name("take-version-1.jsonl")


class Diary(v.Simulation[list], size=(200, 100), fit="adapt"):
    gain: float = v.param(1, 0, 9)
    label: str = v.param("")

    def start(self, box, rng):
        return [rng.random()]

    def step(self, state, tick):
        return [*state, (tick.pointers, sorted(tick.keys), tick.box, self.gain, self.label)]

    def view(self, state, f):
        return []


def replay(take, **settings):
    run = open_run(Diary, Settings(input=take, **settings))
    run.seek(run.timeline.end)
    return run


def test_a_replay_at_another_size_gives_the_same_state(tmp_path):
    rng = np.random.default_rng(0)
    session = LocalSession(Diary(gain=2), Settings(size=(300, 300), seed=9))
    session.record(tmp_path / "new" / "take.jsonl")
    for frame in range(300):
        at = tuple(rng.random(2).tolist())
        choices = [PointerAt(frame % 3, at, at[0] < 0.5), PointerGone(1), Key("a", at[0] < 0.5)]
        session.send(choices[rng.integers(3)] if frame != 50 else Restart(3))
        if frame % 70 == 0:
            session.set({"label": f'魚 "{frame}"\n'})
            session.resize((300 + frame, 200))
        session.frame(frame / 47)
    session.close()
    again = replay(tmp_path / "new" / "take.jsonl", size=(3840, 2160))
    assert len(again.world.state) > 100
    assert again.world == session.run.world


def test_a_stored_take_opens_whole():
    world = replay(VERSION_1).world
    pointers, keys, box, gain, label = world.state[-1]
    assert (world.step, world.seed, world.origin) == (90, 4, 5)
    assert ([each.at for each in pointers], keys, box, gain, label) == (
        [(30, 40)],
        ["a"],
        (400, 100),
        3,
        "é",
    )


@pytest.mark.parametrize(
    "save",
    [
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: data.replace(b"\n", b"\r"),
        lambda data: b"\xef\xbb\xbf\n" + data.replace(b"\n", b"  \n\n"),
        lambda data: data.rstrip(),
        lambda data: data + b'{"step":99,"ty',
        lambda data: data + b"\0" * 50,
    ],
)
def test_a_take_reads_the_same_however_it_was_saved(tmp_path, save):
    (tmp_path / "take").write_bytes(save(VERSION_1.read_bytes()))
    assert replay(tmp_path / "take").world == replay(VERSION_1).world


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (b'"version":1', b'"version":3', "line 1: .*Upgrade"),
        (b'"rate":60.0', b'"rate":30', "line 1: .*30 steps a second"),
        (b"[30,40]", b"[30,", "line 3: This is not JSON"),
        (b"[30,40]", b"[30,NaN]", "line 3: .*NaN"),
        (b'"gone"', b'"gonne"', "line 5: .*Did you mean 'gone'"),
        (b'"step":90', b'"step":1', "line 10: .*never go back"),
        ("é".encode(), b"\xe9", "line 1: This is not UTF-8"),
    ],
)
def test_a_broken_take_is_refused_with_its_line(tmp_path, old, new, words):
    (tmp_path / "take").write_bytes(VERSION_1.read_bytes().replace(old, new))
    with pytest.raises(v.VivantError, match=words):
        replay(tmp_path / "take")


@given(st.data())
def test_a_damaged_take_is_read_or_refused(tmp_path_factory, data):
    original, take = VERSION_1.read_bytes(), tmp_path_factory.mktemp("fuzz") / "take"
    start = data.draw(st.integers(0, len(original)))
    patch = data.draw(st.sampled_from([b"", b"null", b"[]", b"-", b"{", b"\xff", b"1e999", b'"']))
    take.write_bytes(original[:start] + patch + original[start + data.draw(st.integers(0, 6)) :])
    try:
        assert pickle.dumps(replay(take).world)
    except v.VivantError as error:
        assert "line" in str(error)


def test_a_take_is_never_overwritten(tmp_path):
    (tmp_path / "take").write_text("precious")
    with pytest.raises(v.VivantError, match="exists already"):
        recorder_of(tmp_path / "take", v.Run(Diary))
    assert (tmp_path / "take").read_text() == "precious"


def test_a_take_names_no_folder_and_moves_with_its_images(tmp_path):
    card = v.animation(lambda f, photo="moon.png": [])
    photos = [tmp_path / "private" / month / "a.png" for month in ("jan", "feb")]
    for photo in photos:
        photo.parent.mkdir(parents=True)
        photo.write_text(photo.parent.name)
    recorder = recorder_of(tmp_path / "show" / "take.jsonl", v.Run(card(photo=photos[0])))
    recorder.record(1, [SetParam("photo", str(photos[1]))])
    recorder.close()
    take = (tmp_path / "show").rename(tmp_path / "moved") / "take.jsonl"
    assert "private" not in take.read_text() and tmp_path.name not in take.read_text()
    run = open_run(card, Settings(input=take))
    shown = [run.seek(step) or Path(run.world.values["photo"]).read_text() for step in (0, 1)]
    assert shown == ["jan", "feb"]


def test_a_chosen_image_is_not_mistaken_for_the_default_of_the_same_name(tmp_path):
    card = v.animation(lambda f, photo="moon.png": [])
    (tmp_path / "moon.png").touch()
    recorder_of(tmp_path / "take", v.Run(card(photo=tmp_path / "moon.png"))).close()
    assert open_run(card, Settings(input=tmp_path / "take")).world.values == {
        "photo": str(tmp_path / "moon.png")
    }


def test_a_disk_that_fills_within_a_line_leaves_a_take_that_replays(tmp_path):
    take = tmp_path / "take"
    recorder = recorder_of(take, v.Run(Diary))
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (take.stat().st_size + 10, usual[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            recorder.record(1, [Key("a", True)])
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    recorder.close()
    assert replay(take).world.keys == {"a"}


HEADER = {"format": "vivant-take", "version": 1, "scene": "lagoon", "rate": 60, "seed": 0}


@pytest.mark.parametrize("box", [(1280.63, 720), (1280, 800)])
def test_a_take_of_another_shape_leaves_no_bars_round_a_scene_that_adapts(tmp_path, box):
    (tmp_path / "a.jsonl").write_text(json.dumps({**HEADER, "box": box, "params": {}}))
    run = open_run("lagoon", Settings(size=(320, 180), input=tmp_path / "a.jsonl"))
    assert v.rasterize(run.picture(0), run.size)[..., 3].min() == 255


def test_a_take_of_another_scene_is_named_as_one(tmp_path):
    header = {**HEADER, "box": [1280, 720], "params": {"mode": "avoid"}}
    (tmp_path / "a.jsonl").write_text(json.dumps(header))
    with pytest.raises(v.VivantError, match="a take of lagoon, not aquarium"):
        open_run("aquarium", Settings(input=tmp_path / "a.jsonl"))


def recorder_of(path, run):
    return Recorder(path, run.scene, take_of(run, 0))
