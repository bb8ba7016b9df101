import gc
import tracemalloc

import numpy as np
import pytest
from PIL import Image
from waiting import PATIENCE, until

import vivant as v
from vivant.live import local, watcher
from vivant.live.local import LocalSession
from vivant.loading import open_run
from vivant.paint.renderer import SceneRenderer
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


class Project:
    """A scene's folder, with the scene running."""

    def __init__(self, folder, **options):
        self.folder, self.now, self.said = folder, 0.0, []
        (folder / "scene.py").write_text(SCENE)
        (folder / "helper.py").write_text("FIRST = 0\nINK = 'red'")
        (folder / "unrelated.py").write_text("raise SystemExit('ran')")
        Image.new("RGB", (2, 2)).save(folder / "photo.png")
        self.session = LocalSession(folder / "scene.py", say=self.said.append, **options)
        self.session.on_paint.append(self.keep_paint)
        self.epoch = None
        self.play(31)

    def keep_paint(self):
        if self.epoch != self.session.paint_epoch:
            self.epoch, self.renderer = self.session.paint_epoch, SceneRenderer(self.session.run)
        self.renderer.catch_up()

    def play(self, frames=3):
        for _ in range(frames):
            self.now += 1 / 60
            self.picture = self.session.frame(self.now)
            if self.picture and not self.session.run.stage.clear:
                self.picture = self.renderer.picture(self.session.t)

    def edit(self, old, new, name="scene.py"):
        """Save by renaming, as many editors do."""
        text = (self.folder / name).read_text()
        assert old in text
        (self.folder / "swap").write_text(text.replace(old, new))
        (self.folder / "swap").replace(self.folder / name)
        self.play()

    @property
    def world(self):
        return self.session.run.world

    @property
    def drawn(self):
        assert self.session.problem is None
        return self.session.run.view(self.session.t).children


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """On a busy machine a slow frame must not pass for one that is stuck."""
    monkeypatch.setattr(local, "PATIENCE", PATIENCE)


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def test_time_state_and_chosen_parameters_carry_on(project):
    project.session.set({"radius": 5})
    project.play()
    project.edit("v.param(1,", "v.param(2,")
    project.edit("self.steps, 1", "self.steps, 7")
    assert project.world.state.steps == project.world.step > 30
    assert project.world.values == {"radius": 5, "width": 2}
    assert project.drawn[0].outline.y == 7


def test_a_change_to_a_helper_or_an_image_shows(project):
    project.edit("red", "tan", "helper.py")
    Image.new("RGB", (3, 5)).save(project.folder / "photo.png")
    project.play()
    assert (project.drawn[0].fill.hex, project.drawn[1].size) == ("#d2b48c", (3, 5))
    assert project.said == ["Reloaded."] * 2
    assert project.world.state.steps > 30


@pytest.mark.parametrize(
    "edit",
    [
        ("Count(helper.FIRST)", "Count(-9)"),
        ("FIRST = 0", "FIRST = 1", "helper.py"),
        ("steps: int", "steps: int\n    age: int = 0"),
    ],
)
def test_a_change_to_start_or_the_state_starts_again_but_time_carries_on(project, edit):
    project.edit(*edit)
    assert project.world.state.steps < 6
    assert project.session.t > 0.5


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("helper.INK", "hlper.INK", 25, "NameError"),
        ("steps += 1", "steps += None", 21, "TypeError"),
        ("import helper", "import helper(", 4, "SyntaxError"),
        ("photo.png", "phota.png", 26, "Did you mean 'photo.png'"),
    ],
)
def test_a_mistake_is_placed_and_a_fix_resumes(project, old, new, line, words):
    project.edit(old, new)
    problem = project.session.problem
    assert (project.picture, problem.file, problem.line) == (
        None,
        str(project.folder / "scene.py"),
        line,
    )
    assert words in problem.message
    project.edit(new, old)
    assert project.drawn
    assert project.world.state.steps == project.world.step


def test_writing_a_missing_helper_resumes(project):
    project.edit("import helper", "import helper, later")
    assert "later" in project.session.problem.message
    (project.folder / "later.py").write_text("")
    project.play()
    assert project.drawn


def test_state_that_a_bug_spoiled_starts_again_after_the_fix(project):
    bug = "steps += float('nan') if tick.step == 45 else 1"
    project.edit("steps += 1", bug)
    project.play(20)
    assert "NaN" in project.session.problem.message
    project.edit(bug, "steps += 1")
    assert project.drawn


def test_values_that_the_file_sets_follow_the_file(project):
    last = 'v.image("photo.png")'
    project.edit(last, f"{last}\nscene = Counter(radius=3, width=3)")
    project.session.set({"width": 8})
    project.play()
    project.edit("radius=3, width=3", "radius=4, width=4")
    assert project.world.values == {"radius": 4, "width": 8}


def test_a_change_to_the_stage_shows_in_kept_paint(project):
    def pixel(x, y):
        return v.rasterize(project.picture, (20, 20))[y, x].tolist()

    def dots():
        return np.all(v.rasterize(project.picture, (20, 20))[10] == (255, 0, 0, 255), axis=1).sum()

    project.edit("v.circle(state.place(), self.radius,", "v.rect(state.steps % 20, 10, 1, 1,")
    project.edit("size=(20, 20)", "size=(20, 20), clear=False, background='navy'")
    project.play(20)
    assert (dots(), pixel(19, 19)) == (20, [0, 0, 128, 255])
    project.edit("photo.png", "./photo.png")
    assert dots() == 20
    project.edit("navy", "lime")
    assert (dots() < 5, pixel(19, 19)) == (True, [0, 255, 0, 255])
    project.play(20)
    project.edit("FIRST = 0", "FIRST = 1", "helper.py")
    assert dots() < 5
    project.edit("clear=False", "clear=True")
    assert dots() == 1


@pytest.mark.parametrize("rate", [30, 120])
def test_a_new_rate_keeps_the_live_state_under_kept_paint(project, rate):
    project.edit("size=(20, 20)", "size=(20, 20), clear=False")
    project.session.set({"radius": 5})
    project.play()
    project.session.pause(True)
    project.play()
    steps = project.world.state.steps
    project.edit("clear=False", f"clear=False, rate={rate}")
    assert (project.world.state.steps, project.world.values["radius"]) == (steps, 5)


def test_a_scene_given_as_an_object_does_not_claim_new_code(project):
    scene = v.load(project.folder / "scene.py")
    project.session = LocalSession(scene, say=project.said.append)
    project.edit("self.steps, 1", "self.steps, 7")
    assert "images and fonts only" in project.said[0]


def test_a_new_rate_ends_the_take_and_leaves_it_whole(project):
    project.session.record(project.folder / "take.jsonl")
    project.play(90)
    project.edit("size=(20, 20)", "size=(20, 20), rate=10")
    project.session.close()
    project.edit(", rate=10", "")
    assert (
        open_run(
            project.folder / "scene.py", Settings(input=project.folder / "take.jsonl")
        ).timeline.end
        > 110
    )


def test_a_scene_with_many_files_is_looked_at_less_often(project, monkeypatch):
    project.session.run.scene.reads.files.update(
        {project.folder / f"{n}.png": None for n in range(2000)}
    )
    looks, stamp = [], watcher.stamp_of
    monkeypatch.setattr(watcher, "stamp_of", lambda file: looks.append(file) or stamp(file))
    project.play(32)
    assert len(looks) < 3 * 2000
    project.edit("red", "tan", "helper.py")
    project.play(16)
    assert project.drawn[0].fill.hex == "#d2b48c"


def test_a_kiosk_restarts_a_scene_that_fails(tmp_path):
    project = Project(tmp_path, is_kiosk=True)
    project.edit("steps += 1", "steps += 1 // (tick.step != 45 or tick.seed)")
    project.play(20)
    assert "ZeroDivisionError" in project.session.problem.message
    project.play(120)
    assert project.drawn
    assert project.world.seed == 1


def test_reloads_leave_nothing_behind(project):
    def held_after(reloads):
        for _ in range(reloads):
            project.edit("radius", "radius")
        project.said.clear()
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        # Python's own cache of generic classes holds the last 128.
        held = [held_after(reloads) for reloads in (140, 100, 100)]
    finally:
        tracemalloc.stop()
    # A leak shows in both spans. A table from before the tracing counts once, when it is resized.
    assert np.diff(held).min() < 200_000


def test_arrays_that_share_memory_still_do_after_a_reload(project):
    project.edit("return Count(helper.FIRST)", "return Count(0, at := np.zeros((3, 2)), at[:, 1])")
    project.edit("steps: int", "steps: int\n    at: object\n    y: object")
    project.edit("import helper", "import helper, numpy as np")
    project.edit("state.steps += 1", "state.steps += 1; state.y += 1")
    project.play(10)
    before = project.world.state.at[0, 1]
    project.edit("red", "tan", "helper.py")
    project.play(10)
    assert project.world.state.at[0, 1] == project.world.state.y[0] >= before + 10 > 20


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("width: float", "widht: float"),
        ("    width: float", "    # width: float"),
        ("width: float = v.param(1, 0, 9)", "width: float = v.param(1, 0, 2)"),
        ("width: float", "width float"),
    ],
)
def test_a_tuned_value_comes_back_when_a_save_is_undone(project, old, new):
    project.session.set({"width": 8})
    project.edit(old, new)
    project.edit(new, old)
    assert project.world.values["width"] == project.session.settings.params["width"] == 8
    assert not project.session.unfit


def test_a_value_that_was_reset_follows_the_file(project):
    for value in 8, 1:
        project.session.set({"width": value})
        project.play()
    project.edit("v.param(1,", "v.param(2,")
    assert project.world.values == {"radius": 2, "width": 2}


def test_a_data_file_reloads_but_not_one_that_the_scene_writes_itself(project):
    (project.folder / "ink.txt").write_text("blue")
    (project.folder / "loads.txt").write_text("")
    reading = (
        "import helper, pathlib\nHERE = pathlib.Path(__file__).parent\n"
        "helper.INK = (HERE / 'ink.txt').read_text()\n"
        "(HERE / 'loads.txt').write_text((HERE / 'loads.txt').read_text() + '+')"
    )
    project.edit("import helper", reading)
    project.edit("blue", "lime", "ink.txt")
    project.play(10)
    assert project.drawn[0].fill.hex == "#00ff00"
    assert (project.folder / "loads.txt").read_text() == "++"


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("state.steps += 1", "while True: state.steps += 0", 21),
        ("import helper", "while 1: pass\nimport helper", 4),
        ("state.steps += 1", "__import__('threading').Event().wait()", 21),
    ],
)
def test_a_stuck_scene_is_reported_with_its_line_and_the_fix_loads(
    project, monkeypatch, old, new, line
):
    with monkeypatch.context() as patch:
        patch.setattr(local, "PATIENCE", 0.2)
        project.edit(old, new)
        until(lambda: project.play() or project.session.problem.line == line)
    assert "stuck" in project.session.problem.message
    assert project.session.problem.file == str(project.folder / "scene.py")
    project.edit(new, old)
    until(lambda: project.play() or project.picture)
    assert project.world.state.steps > 30


def test_a_slow_scene_carries_on_by_itself(project, monkeypatch):
    monkeypatch.setattr(local, "PATIENCE", 0.05)
    gate = project.folder.parent / f"{project.folder.name}-go"
    wait = f"while tick.step == 45 and not __import__('os').path.exists({str(gate)!r}): pass"
    project.edit("state.steps += 1", f"state.steps += 1\n        {wait}")
    until(lambda: project.play() or (project.session.problem and project.world.step == 45))
    gate.touch()
    until(lambda: project.play() or project.picture)
    assert project.world.state.steps == project.world.step >= 45


def test_a_take_replays_with_a_note_after_its_scene_lost_a_parameter(project):
    project.session.set({"radius": 5, "width": 3})
    project.play()
    project.session.save_take(take := project.folder / "take.jsonl")
    project.edit("    width: float = v.param(1, 0, 9)", "")
    project.session.replay(take)
    project.play(45)
    assert project.world.values == {"radius": 5}
    note = "take.jsonl sets 'width', which Counter no longer has. It replays without that."
    assert project.said[-1] == note
    still = project.folder / "a.png"
    assert v.render(project.folder / "scene.py", still, input=take, progress=False).notes == (note,)
