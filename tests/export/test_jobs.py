"""Chunked jobs: local workers, a real Dask cluster on loopback, and resume."""

import os
import resource
import signal
import socket
import stat
import subprocess
import sys
import threading
from functools import cache

import numpy as np
import psutil
import pytest
from clips import line, number_of, walkers, write_clip, write_numbered
from distributed import Client, LocalCluster
from outputs import begin, contents, decode, painted
from PIL import Image
from sounds import clicks, write_sound
from waiting import PATIENCE, until

import vivant as v
from vivant.export.jobs import speedup
from vivant.export.progress import Cancelled
from vivant.paint.kernels import threads

# It has a helper, a state of its own class, an image held in that state, one that is first needed
# late, files that it opens by itself, and a folder that it lists.
# `orders` tells its workers to stall or to die.
POND = """\
import os, pathlib, time
from dataclasses import dataclass
import vivant as v
from ripples import RADIUS
from vivant.export.jobs import worker

HERE, ORDERS = pathlib.Path(__file__).parent, pathlib.Path({orders!r})

@dataclass
class Drops:
    at: object
    badge: object

class Pond(v.Simulation, size=(64, 48), background="#024", duration=4):
    count: int = v.param(5, 1, 50)
    photo: str = v.param(None, kind="image")

    def start(self, box, rng):
        return Drops(rng.random((self.count, 2)) * box, v.image("art/badge.png"))

    def step(self, state, tick):
        state.at += tick.rng.normal(0, 0.5, state.at.shape)
        return state

    def view(self, state, f):
        print("chatter")
        if worker._loaded.package:  # The coordinator runs a chunk too, to learn what it lacked.
            obey(f)
        yield state.badge
        yield v.circles(state.at, RADIUS, color=(HERE / "color.txt").read_text())
        if self.photo:
            yield v.image(self.photo, (40, 30))
        if 1.2 < f.t < 1.8:
            yield v.rect(0, 40, caption(), len(list(HERE.glob("art/*"))))
        if f.t > 1.5:
            yield v.image("late.png", (20, 20))

def caption():
    try:
        return int((HERE / "caption.txt").read_text())
    except OSError:
        return 30

def obey(f):
    if f.t > 3.9:
        (ORDERS / "hold").unlink(missing_ok=True)
    while 0.5 < f.t < 0.6 and (ORDERS / "hold").exists():
        time.sleep(0.02)
    if not 3.2 < f.t < 3.3:
        return
    if (ORDERS / "die").exists():
        (ORDERS / "die").unlink()
        os.kill(os.getpid(), 9)
    if (ORDERS / "always-die").exists():
        os.kill(os.getpid(), 9)
    while (ORDERS / "stall").exists():
        (ORDERS / "stalled").touch()
        time.sleep(0.02)
"""


@pytest.fixture(autouse=True)
def scratch(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("scratch")
    monkeypatch.setenv("VIVANT_SCRATCH", str(folder))
    return folder / "renders"


@pytest.fixture
def orders(tmp_path):
    (tmp_path / "orders").mkdir()
    return tmp_path / "orders"


@pytest.fixture
def pond(tmp_path, orders):
    home = tmp_path / "home"
    (home / "art").mkdir(parents=True)
    (home / "pond.py").write_text(POND.format(orders=str(orders)))
    (home / "ripples.py").write_text("RADIUS = 3")
    (home / "color.txt").write_text("gold")
    (home / "caption.txt").write_text("4")
    (home / "art" / "never-read.png").write_text("private")
    Image.new("RGB", (8, 8), "teal").save(home / "art" / "badge.png")
    Image.new("RGB", (8, 8), "red").save(home / "late.png")
    return home / "pond.py"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Its workers refuse to open anything in a scene's own folder, as if on another machine."""

    def wall_off():
        import sys

        def refuse(event, arguments):
            if event == "open" and "/home/" in str(arguments[0]).partition("pytest-")[2]:
                raise PermissionError(f"{arguments[0]} is not on this machine.")

        sys.addaudithook(refuse)

    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            local_directory=str(tmp_path_factory.mktemp("dask")),
            silence_logs=60,
        ) as running,
        Client(running, set_as_default=False) as client,
    ):
        client.register_worker_callbacks(wall_off)
        yield client


def interrupt(scene, output, scratch, **settings):
    """Stop a render when two of its four chunks are finished."""

    def progress(done, total):
        if done == 75:
            until(lambda: len(list(scratch.rglob("*.json"))) == 2)
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        v.render(scene, output, workers=1, progress=progress, **settings)


def test_any_number_of_workers_gives_the_same_frames(tmp_path, pond, scratch):
    settings = {"loop": True, "blur": 2, "seed": 3, "start": 0.5, "duration": 2.5}
    alone = v.render(pond, tmp_path / "1" / "%03d.png", workers=1, **settings)
    shared = v.render(pond, tmp_path / "3" / "%03d.png", workers=3, **settings)
    assert len(decode(alone)) == 75 and contents(shared.path.parent) == contents(alone.path.parent)
    assert contents(scratch) == {}
    assert not [each for each in psutil.Process().children() if "serve()" in str(each.cmdline())]


def test_a_cluster_needs_no_shared_disk(tmp_path, pond, cluster):
    elsewhere = tmp_path / "other" / "home" / "me.png"
    elsewhere.parent.mkdir(parents=True)
    Image.new("RGB", (8, 8), "pink").save(elsewhere)
    settings = {"params": {"photo": elsewhere}, "pointer": "wander"}
    here = v.render(pond, tmp_path / "1" / "%03d.png", workers=1, **settings)
    there = v.render(
        pond, tmp_path / "2" / "%03d.png", cluster=cluster.scheduler.address, **settings
    )
    assert contents(there.path.parent) == contents(here.path.parent)

    def holds_a_job():
        from vivant.export.jobs import worker

        return worker._loaded.folder is not None

    until(lambda: not any(cluster.run(holds_a_job).values()))


def test_a_cluster_hears_a_sound_that_it_has_no_disk_for(tmp_path, cluster):
    (tmp_path / "home").mkdir()
    song = write_sound(tmp_path / "home" / "song.mp3", clicks([0.2, 1.1, 1.7], 2))
    scene = v.animation(size=(16, 16))(lambda f: v.circle((8, 8), 1 + 7 * f.sound.beat))
    here = v.render(scene, tmp_path / "1.mov", sound=song, workers=1)
    there = v.render(scene, tmp_path / "2.mov", sound=song, cluster=cluster.scheduler.address)
    assert there.path.read_bytes() == here.path.read_bytes()


def test_a_file_that_the_scene_only_looks_for_is_there_on_a_cluster(tmp_path, pond, cluster):
    (pond.parent / "flags").mkdir()
    (pond.parent / "flags" / "wide").touch()
    edit(pond, "yield state.badge", 'yield v.rect(0, 0, 60 * (HERE / "flags/wide").exists(), 9)')
    made = v.render(pond, tmp_path / "%03d.png", duration=0.6, cluster=cluster.scheduler.address)
    assert next(iter(decode(made)))[1, 58].tolist() == painted(pond, 0)[1, 58].tolist()
    assert painted(pond, 0)[1, 58, :3].tolist() == [0, 0, 0]


@pytest.mark.parametrize("where", ["workers", "cluster"])
def test_a_scene_with_no_file_of_its_own_travels(tmp_path, where, request):
    (tmp_path / "home").mkdir()
    Image.new("RGB", (8, 8), "teal").save(tmp_path / "home" / "badge.png")
    cell = {"__name__": "__main__", "v": v, "cache": cache, "folder": tmp_path / "home"}
    source = """if True:
        badge = v.image(folder / "badge.png")

        @cache
        def radius():
            return 4

        class Walker:
            x = 0

        class Walk(v.Simulation, size=(48, 24), duration=2):
            pace: float = v.param(20.0)

            def start(self, box, rng):
                return Walker()

            def step(self, state, tick):
                state.x += self.pace * tick.dt
                return state

            def view(self, state, f):
                yield badge
                yield v.circle((state.x, 12), radius())
    """
    exec(compile(source, "<cell 1>", "exec"), cell)
    is_local = where == "workers"
    spread = {where: 2 if is_local else request.getfixturevalue("cluster").scheduler.address}
    frames = decode(v.render(cell["Walk"](pace=9), tmp_path / "out" / "%02d.png", **spread))
    assert np.array_equal(frames[45], painted(cell["Walk"](pace=9), 1.5))


def test_a_script_needs_no_main_guard(tmp_path):
    (tmp_path / "inks.py").write_text("def ink():\n    return 'red'")
    (tmp_path / "script.py").write_text(
        "import inks, vivant as v\n"
        "print('ran')\n"
        "dot = v.animation(size=(8, 8), loop=1)(lambda f: v.circle((4, 4), 3, fill=inks.ink()))\n"
        "v.render(dot, 'a.mov', workers=2)\n"
    )
    result = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True)
    assert (result.returncode, result.stdout, result.stderr) == (0, b"ran\n", b"")
    assert [frame[4, 4, 0] > 250 for frame in decode(tmp_path / "a.mov")] == [True] * 30


@pytest.mark.parametrize("where", ["workers", "cluster"])
def test_kill_a_worker_and_then_the_coordinator(tmp_path, pond, orders, scratch, where, request):
    spread = 2 if where == "workers" else request.getfixturevalue("cluster").scheduler.address
    calm = decode(v.render(pond, tmp_path / "calm.mp4", **{where: spread}))
    (orders / "die").touch()
    (orders / "stall").touch()
    with begin(pond, "-o", "a.mp4", f"--{where}", spread, cwd=tmp_path) as run:
        until(lambda: (orders / "stalled").exists() and len(list(scratch.rglob("*.json"))) == 3)
        workers = psutil.Process(run.pid).children()
        run.kill()
        run.communicate()
    (orders / "stall").unlink()
    until(lambda: not [w for w in workers if w.is_running() and w.status() != "zombie"])
    assert not (orders / "die").exists() and not (tmp_path / "a.mp4").exists()
    made = v.render(pond, tmp_path / "a.mp4", **{where: spread})
    assert made.notes == ("Resuming: 90 of 120 frames are already done.",)
    assert np.array_equal(decode(made), calm) and contents(scratch) == {}


def test_a_chunk_that_always_kills_its_worker_ends_the_job(tmp_path, pond, orders):
    (orders / "always-die").touch()
    with pytest.raises(v.VivantError, match="keep dying on frames 90 to 119"):
        v.render(pond, tmp_path / "a.mp4", workers=2)


def test_a_chunk_lost_on_a_cluster_does_not_wait_behind_another(tmp_path, pond, orders, cluster):
    """The first chunk is held until the last has been painted, which kills its first worker."""
    (orders / "hold").touch()
    (orders / "die").touch()
    cluster.wait_for_workers(2)
    cancel = threading.Event()
    give_up = threading.Timer(PATIENCE, cancel.set)
    give_up.start()
    try:
        made = v.render(pond, tmp_path / "a.mp4", cluster=cluster.scheduler.address, cancel=cancel)
    finally:
        give_up.cancel()
        (orders / "hold").unlink(missing_ok=True)
    assert made.notes == ("A worker was lost, so frames 90 to 119 are painted again.",)
    assert len(decode(made)) == 120


def test_ctrl_c_keeps_only_finished_chunks_in_private_and_says_where(
    tmp_path, pond, orders, scratch
):
    (orders / "stall").touch()
    with begin(pond, "-o", "a.mp4", "--workers", 2, cwd=tmp_path) as run:
        until(lambda: (orders / "stalled").exists() and len(list(scratch.rglob("*.json"))) == 3)
        workers = psutil.Process(run.pid).children()
        run.send_signal(signal.SIGINT)
        said = run.communicate()[1]
    (folder,) = scratch.iterdir()
    assert run.returncode == 130 and f"90 finished frames are kept in {folder}" in said
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700 and len(contents(folder)) == 6
    assert len(workers) == 2 and not [each for each in workers if each.is_running()]


def edit(file, old, new):
    file.write_text(file.read_text().replace(old, new))


@pytest.mark.parametrize(
    "change", ["code", "helper", "asset", "data", "late data", "listing", "param", "version", "cut"]
)
def test_a_change_never_reuses_a_stale_chunk(tmp_path, pond, scratch, monkeypatch, change):
    output, params = tmp_path / "out" / "%03d.png", {}
    interrupt(pond, output, scratch)
    match change:
        case "code":  # This and the asset show in no finished chunk's first frame.
            edit(pond, "f.t > 1.5", "f.t > 1.6")
        case "asset":
            Image.new("RGB", (8, 8), "blue").save(pond.parent / "late.png")
        case "helper":
            edit(pond.parent / "ripples.py", "3", "5")
        case "data":
            edit(pond.parent / "color.txt", "gold", "pink")
        case "late data":
            edit(pond.parent / "caption.txt", "4", "9")
        case "listing":
            (pond.parent / "art" / "new.png").touch()
        case "param":
            params = {"count": 6}
        case "version":
            monkeypatch.setattr(v, "__version__", "99.0")
        case "cut":
            os.truncate(next(scratch.rglob("30-60.chunk")), 100)
    made = v.render(pond, output, params=params, workers=1)
    assert made.notes[0].startswith("Resuming: 30 " if change == "cut" else "Starting over")
    for number, frame in list(enumerate(decode(made)))[2::15]:
        assert np.array_equal(frame, painted(pond, number / 30, params=params))


def test_a_change_to_a_file_that_is_opened_in_c_starts_it_over(tmp_path, pond, scratch):
    width = 'skia.Image.open(str(HERE / "c.png")).width()'
    edit(pond, "import os,", "import skia, os,")
    edit(pond, "caption(), len", f"{width}, len")
    Image.new("RGB", (8, 8)).save(pond.parent / "c.png")
    interrupt(pond, tmp_path / "out" / "%03d.png", scratch)
    Image.new("RGB", (9, 8)).save(pond.parent / "c.png")
    assert v.render(pond, tmp_path / "out" / "%03d.png", workers=1).notes[0].startswith("Starting")


@pytest.mark.parametrize(("late", "note"), [("red", "Resuming: 60 "), ("blue", "Starting over")])
def test_a_notebooks_scene_resumes_after_a_restart_unless_it_changed(tmp_path, scratch, late, note):
    def run_cell(name, color):
        cell = {"__name__": "__main__", "v": v, "late": color}
        source = """if True:
            class Blink(v.Simulation, size=(8, 8), duration=4):
                def start(self, box, rng):
                    return 0

                def view(self, state, f):
                    yield v.circle((4, 4), 3, fill=late if 0.5 < f.t < 0.6 else "black")
        """
        exec(compile(source, name, "exec"), cell)
        return cell["Blink"]

    interrupt(run_cell("<kernel 1>", "red"), tmp_path / "a.webm", scratch)
    assert v.render(run_cell("<kernel 2>", late), tmp_path / "a.webm").notes[0].startswith(note)


def test_a_disk_that_fills_while_joining_keeps_the_chunks(tmp_path, pond, scratch):
    size = v.render(pond, tmp_path / "calm.mov").path.stat().st_size
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size // 2, limits[1]))
    try:
        with pytest.raises(v.VivantError, match="no room"):
            v.render(pond, tmp_path / "out" / "a.mov", progress=False)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not (tmp_path / "out").exists()
    made = v.render(pond, tmp_path / "out" / "a.mov")
    assert made.notes[0].startswith("Resuming: 120 of 120")
    assert made.path.read_bytes() == (tmp_path / "calm.mov").read_bytes()


def test_old_chunks_are_cleared_away(tmp_path, pond, scratch):
    interrupt(pond, tmp_path / "a.mp4", scratch)
    os.utime(next(scratch.iterdir()), (0, 0))
    v.render(pond, tmp_path / "b.mp4", duration=0.1)
    assert contents(scratch) == {}


def test_cancelling_from_another_thread_stops_stalled_workers(tmp_path, pond, orders, scratch):
    (orders / "stall").touch()
    cancel = threading.Event()
    stalled = (orders / "stalled").exists
    threading.Thread(target=lambda: until(stalled) and cancel.set(), daemon=True).start()
    with pytest.raises(Cancelled):
        v.render(pond, tmp_path / "a.mp4", workers=2, cancel=cancel)
    assert contents(scratch) == {}


class Trail(v.Simulation, size=(64, 8), background="black", clear=False, duration=4):
    def start(self, box, rng):
        return 0

    def view(self, state, f):
        yield v.circle((16 * f.t, 4), 2, fill="white")


def test_kept_paint_is_never_split_but_resumes(tmp_path, scratch):
    interrupt(Trail, tmp_path / "%03d.png", scratch)
    made = v.render(Trail, tmp_path / "%03d.png", workers=2)
    assert "in order" in made.notes[0] and "Resuming: 60" in made.notes[1]
    assert decode(made)[-1][4, :62, 0].min() > 200


@pytest.mark.parametrize("kind", ["pure", "hoarding", "unpicklable"])
def test_the_default_splits_a_slow_scene_only_if_it_can(tmp_path, monkeypatch, kind):
    monkeypatch.setattr(speedup, "_WATCH_SECONDS", 0)
    monkeypatch.setattr(speedup, "_START_UP", -1e9)
    monkeypatch.setattr(threads, "_chosen_threads", 2)
    lock = threading.Lock() if kind == "unpicklable" else None

    class Slow(v.Simulation, size=(40, 4), duration=2):
        hoard = bytearray(1)

        def start(self, box, rng):
            return 0

        def step(self, state, tick):
            self.hoard[0] += kind == "hoarding"
            return state + (kind != "hoarding" or lock is not None)

        def view(self, state, f):
            (tmp_path / f"{os.getpid()}.pid").touch()
            yield v.rect(0, 0, (state + self.hoard[0]) / 4, 4)

    frames = decode(v.render(Slow, tmp_path / "out" / "%02d.png"))
    assert (len(list(tmp_path.glob("*.pid"))) > 1) == (kind != "unpicklable")
    assert [frame[0, :, 3].sum() // 255 for frame in frames[::2]] == list(range(30))


def test_another_version_on_the_cluster_is_refused(tmp_path, pond, cluster, monkeypatch):
    monkeypatch.setattr(v, "__version__", "99.0")
    with pytest.raises(v.VivantError, match=r"has Vivant \d.*needs 99\.0"):
        v.render(pond, tmp_path / "a.mp4", cluster=cluster.scheduler.address)


@pytest.mark.parametrize("address", ["foo bar://", "tcp://127.0.0.1", "tcp://127.0.0.1:port"])
def test_an_address_that_is_not_one(tmp_path, pond, address):
    with pytest.raises(v.VivantError, match="An address looks like"):
        v.render(pond, tmp_path / "a.mp4", cluster=address)


def test_a_scheduler_that_does_not_answer(tmp_path, pond, monkeypatch):
    monkeypatch.setattr("vivant.export.jobs.cluster._TIMEOUT", 0.5)
    with socket.create_server(("127.0.0.1", 0)) as mute:
        address = f"tcp://127.0.0.1:{mute.getsockname()[1]}"
        with pytest.raises(v.VivantError, match="No Dask scheduler answers"):
            v.render(pond, tmp_path / "a.mp4", cluster=address)


def test_a_video_and_a_cameras_file_reach_a_cluster(cluster, tmp_path):
    (home := tmp_path / "home" / "scene").mkdir(parents=True)
    write_numbered(home / "clip.mp4")
    hall = write_clip(home.parent / "hall.mp4", walkers([line((0.1, 0.8), (0.9, 0.8), 0, 2)], 2))
    (home / "both.py").write_text(
        "import vivant as v\nclip = v.video('clip.mp4')\n"
        "@v.animation(size=(160, 90))\ndef both(f):\n"
        "    yield f.camera, v.image(clip.at(f.t), size=(160, 40))\n"
        "    yield (v.circle(each.at, 3, fill='lime') for each in f.pointers)\n"
    )
    options = {"camera": hall, "fps": 10, "progress": False}
    v.render(home / "both.py", tmp_path / "one/%02d.png", workers=1, **options)
    address = cluster.scheduler.address
    v.render(home / "both.py", tmp_path / "far/%02d.png", cluster=address, **options)
    one, far = (
        [np.asarray(Image.open(each)) for each in sorted((tmp_path / name).iterdir())]
        for name in ("one", "far")
    )
    assert np.array_equal(one, far) and number_of(far[10][:40]) == 30
    assert far[10][72, 80, :3].tolist() == [0, 255, 0]
