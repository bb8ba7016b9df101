import gc
import tracemalloc

import numpy as np
import pytest
from PIL import Image

import vivant as v
from vivant.hosts import reloading
from vivant.hosts.window.show import Show
from vivant.loading import open_run
from vivant.scene.settings import Settings

SCENE = """
from dataclasses import dataclass
import vivant as v
import helper

@dataclass
class Count:
    steps: int

    def place(self):
        return self.steps, 1

class Counter(v.Simulation[Count], size=(20, 20)):
    radius: float = v.param(1, 0, 9)
    width: float = v.param(1, 0, 9)

    def start(self, box, rng):
        return Count(helper.FIRST)

    def step(self, state, tick):
        state.steps += 1
        return state

    def view(self, state, f):
        yield v.circle(state.place(), self.radius, fill=helper.INK)
        yield v.image("photo.png")
"""


class Desk:
    """A scene's folder, with the scene running."""

    def __init__(self, folder, **options):
        self.folder, self.now, self.said = folder, 0.0, []
        (folder / "scene.py").write_text(SCENE)
        (folder / "helper.py").write_text("FIRST = 0\nINK = 'red'")
        (folder / "unrelated.py").write_text("raise SystemExit('ran')")
        Image.new("RGB", (2, 2)).save(folder / "photo.png")
        self.show = Show(
            folder / "scene.py", open_run(folder / "scene.py"), self.said.append, **options
        )
        self.play(30)

    def play(self, frames=3):
        for _ in range(frames):
            self.now += 1 / 60
            self.picture = self.show.frame(self.now)

    def edit(self, old, new, name="scene.py"):
        """Save by renaming, as many editors do."""
        text = (self.folder / name).read_text()
        assert old in text
        (self.folder / "swap").write_text(text.replace(old, new))
        (self.folder / "swap").replace(self.folder / name)
        self.play()

    @property
    def world(self):
        return self.show.run.world

    @property
    def drawn(self):
        assert self.show.problem is None
        return self.show.run.view(self.show.live.t).children


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)


def test_time_state_and_chosen_parameters_carry_on(desk):
    desk.show.live.set("radius", 5)
    desk.play()
    desk.edit("v.param(1,", "v.param(2,")
    desk.edit("self.steps, 1", "self.steps, 7")
    assert desk.world.state.steps == desk.world.step > 30
    assert desk.world.values == {"radius": 5, "width": 2}
    assert desk.drawn[0].outline.y == 7


def test_a_change_to_a_helper_or_an_image_shows(desk):
    desk.edit("red", "tan", "helper.py")
    Image.new("RGB", (3, 5)).save(desk.folder / "photo.png")
    desk.play()
    assert (desk.drawn[0].fill.hex, desk.drawn[1].size) == ("#d2b48c", (3, 5))
    assert desk.said == ["Reloaded."] * 2
    assert desk.world.state.steps > 30


@pytest.mark.parametrize(
    "edit",
    [
        ("Count(helper.FIRST)", "Count(-9)"),
        ("FIRST = 0", "FIRST = 1", "helper.py"),
        ("steps: int", "steps: int\n    age: int = 0"),
    ],
)
def test_a_change_to_start_or_the_state_starts_again_but_time_carries_on(desk, edit):
    desk.edit(*edit)
    assert desk.world.state.steps < 6
    assert desk.show.live.t > 0.5


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("helper.INK", "hlper.INK", 25, "NameError"),
        ("steps += 1", "steps += None", 21, "TypeError"),
        ("import helper", "import helper(", 4, "SyntaxError"),
        ("photo.png", "phota.png", 26, "Did you mean 'photo.png'"),
    ],
)
def test_a_mistake_is_placed_and_a_fix_resumes(desk, old, new, line, words):
    desk.edit(old, new)
    problem = desk.show.problem
    assert (desk.picture, problem.file, problem.line) == (None, str(desk.folder / "scene.py"), line)
    assert words in problem.message
    desk.edit(new, old)
    assert desk.drawn
    assert desk.world.state.steps == desk.world.step


def test_writing_a_missing_helper_resumes(desk):
    desk.edit("import helper", "import helper, later")
    assert "later" in desk.show.problem.message
    (desk.folder / "later.py").write_text("")
    desk.play()
    assert desk.drawn


def test_state_that_a_bug_spoiled_starts_again_after_the_fix(desk):
    bug = "steps += float('nan') if tick.step == 45 else 1"
    desk.edit("steps += 1", bug)
    desk.play(20)
    assert "NaN" in desk.show.problem.message
    desk.edit(bug, "steps += 1")
    assert desk.drawn


def test_values_that_the_file_sets_follow_the_file(desk):
    last = 'v.image("photo.png")'
    desk.edit(last, f"{last}\nscene = Counter(radius=3, width=3)")
    desk.show.live.set("width", 8)
    desk.play()
    desk.edit("radius=3, width=3", "radius=4, width=4")
    assert desk.world.values == {"radius": 4, "width": 8}


def test_a_change_to_the_stage_shows_in_kept_paint(desk):
    def pixel(x, y):
        return v.rasterize(desk.picture, (20, 20))[y, x].tolist()

    def dots():
        return np.all(v.rasterize(desk.picture, (20, 20))[10] == (255, 0, 0, 255), axis=1).sum()

    desk.edit("v.circle(state.place(), self.radius,", "v.rect(state.steps % 20, 10, 1, 1,")
    desk.edit("size=(20, 20)", "size=(20, 20), clear=False, background='navy'")
    desk.play(20)
    assert (dots(), pixel(19, 19)) == (20, [0, 0, 128, 255])
    desk.edit("photo.png", "./photo.png")
    assert dots() == 20
    desk.edit("navy", "lime")
    assert (dots() < 5, pixel(19, 19)) == (True, [0, 255, 0, 255])
    desk.play(20)
    desk.edit("FIRST = 0", "FIRST = 1", "helper.py")
    assert dots() < 5
    desk.edit("clear=False", "clear=True")
    assert dots() == 1


@pytest.mark.parametrize("rate", [30, 120])
def test_a_new_rate_keeps_the_live_state_under_kept_paint(desk, rate):
    desk.edit("size=(20, 20)", "size=(20, 20), clear=False")
    desk.show.live.set("radius", 5)
    desk.play()
    desk.show.live.paused, steps = True, desk.world.state.steps
    desk.edit("clear=False", f"clear=False, rate={rate}")
    assert (desk.world.state.steps, desk.world.values["radius"]) == (steps, 5)


def test_a_scene_given_as_an_object_does_not_claim_new_code(desk):
    scene = v.load(desk.folder / "scene.py")
    desk.show = Show(scene, open_run(scene), desk.said.append)
    desk.edit("self.steps, 1", "self.steps, 7")
    assert "images and fonts only" in desk.said[0]


def test_a_new_rate_ends_the_take_and_leaves_it_whole(desk):
    desk.show.record_to(desk.folder / "take.jsonl")
    desk.play(90)
    desk.edit("size=(20, 20)", "size=(20, 20), rate=10")
    desk.show.close()
    desk.edit(", rate=10", "")
    assert (
        open_run(desk.folder / "scene.py", Settings(input=desk.folder / "take.jsonl")).timeline.end
        > 110
    )


def test_a_scene_with_many_files_is_looked_at_less_often(desk, monkeypatch):
    desk.show.run.scene.reads.files.update({desk.folder / f"{n}.png": None for n in range(2000)})
    looks, stamp = [], reloading._stamp
    monkeypatch.setattr(reloading, "_stamp", lambda file: looks.append(file) or stamp(file))
    desk.play(32)
    assert len(looks) < 3 * 2000
    desk.edit("red", "tan", "helper.py")
    desk.play(16)
    assert desk.drawn[0].fill.hex == "#d2b48c"


def test_a_kiosk_restarts_a_scene_that_fails(tmp_path):
    desk = Desk(tmp_path, kiosk=True)
    desk.edit("steps += 1", "steps += 1 // (tick.step != 45 or tick.seed)")
    desk.play(20)
    assert "ZeroDivisionError" in desk.show.problem.message
    desk.play(120)
    assert desk.drawn
    assert desk.world.seed == 1


def test_reloads_leave_nothing_behind(desk):
    def held_after(reloads):
        for _ in range(reloads):
            desk.edit("radius", "radius")
        desk.said.clear()
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        # Python's own cache of generic classes holds the last 128.
        warm, later = held_after(140), held_after(100)
    finally:
        tracemalloc.stop()
    assert later - warm < 200_000
