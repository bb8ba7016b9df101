"""The studio as a user meets it: the real command, in Chromium, with a real pointer."""

import io
import json
import re
import shlex
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import PIL.Image
import pytest
from browsing import canvas_pixels
from controls import click, color_at, enter, field, spot, visit
from hosting import studio
from outputs import decode
from playwright.sync_api import expect
from pythonosc.udp_client import SimpleUDPClient
from waiting import until

from vivant.cli.options import seconds
from vivant.export.recipes.recipe import read_recipe

LABEL = """cod & <eel> "x" </script> <img src=x> it's $HOME"""
# Their ids, and how far across the canvas they are.
FINGERS = [(0, 0.25), (1, 0.75)]

# It writes down what it was given, so that tests need not read that from pixels.
BOARD = '''
import json, os, pathlib
import vivant as v

@v.animation(size=(400, 200), loop=4, background="white")
def board(
    f,
    count=v.param(150, 1, 100_000, help="<b>How many</b>"),
    tilt=v.param(0.0, -1, 1),
    extra=v.param(3),
    lit=v.param(True),
    shape=v.param("dot", choices=["dot", "<i>"]),
    mood=v.param(1, choices=[1, 2, 3, 4, 5]),
    speed=v.param(1.0, choices=[0.5, 1.0, 2.0]),
    ink=v.param("#ff000080"),
    label=v.param("Hello"),
    photo=v.param(None, kind="image"),
):
    """A <em>board</em>."""
    seen = {k: each for k, each in locals().items() if k != "f"}
    seen |= {"t": f.t, "seed": f.seed, "pointers": [[*p.at, p.down] for p in f.pointers]}
    pathlib.Path(f"{os.getpid()}.part").write_text(json.dumps(seen))
    os.replace(f"{os.getpid()}.part", "seen.json")
    yield v.rect(0, 0, 100 * f.phase + f.rng.uniform(0, 50), 20, fill=ink)
    yield v.text(label, (10, 60), size=14)
    if photo:
        yield v.image(photo, (300, 100), size=(100, 100))
'''

WALKER = """
import time
import vivant as v
from paints import INK

class Walker(v.Simulation, size=(300, 100), background="white"):
    delay = v.param(0.0, 0, 1)
    height = v.param(100, 1, 100)

    def start(self, box, rng):
        return 0

    def step(self, steps, tick):
        time.sleep(self.delay)
        return steps + 1

    def view(self, steps, f):
        yield v.rect(0, 0, steps / 6 + 30, self.height, fill=INK)
"""


@pytest.fixture
def board(tmp_path):
    (tmp_path / "l'été 魚.py").write_text(BOARD, "utf-8")
    with studio(tmp_path, "l'été 魚.py", XDG_CACHE_HOME=str(tmp_path / "cache")) as process:
        yield process.url


@pytest.fixture
def walker(tmp_path):
    (tmp_path / "walker.py").write_text(WALKER)
    (tmp_path / "paints.py").write_text("INK = 'red'")
    with studio(tmp_path, "walker.py") as process:
        yield process.url


@pytest.fixture
def seen(tmp_path):
    """Waits until the board has been drawn with these values."""

    def wait(**expected):
        def matches():
            found = json.loads((tmp_path / "seen.json").read_text())
            return {name: found[name] for name in expected} == expected and found

        return until(matches)

    return wait


def bar_length(page):
    """In the walker's units."""
    row = canvas_pixels(page.locator("canvas"))[2]
    return 300 * (row[:, 1] < 128).mean()


def test_pointer_position_at_ratio_2_in_a_half_scale_parent_on_a_scrolled_page(
    chromium, board, seen
):
    phone = {"viewport": {"width": 400, "height": 500}, "device_scale_factor": 2, "has_touch": True}
    with visit(chromium, board, **phone) as page:
        assert page.evaluate("document.documentElement.scrollWidth") == 400
        page.evaluate("preview.style.scale = 0.5; scrollTo(0, 200)")
        assert page.evaluate("scrollY") == 200
        canvas = page.locator("canvas")
        page.mouse.move(*spot(canvas, 0.5))
        seen(pointers=[[pytest.approx(200), pytest.approx(100), False]])
        page.mouse.down()
        seen(pointers=[[pytest.approx(200), pytest.approx(100), True]])
        page.mouse.up()
        page.mouse.move(1, 499)
        seen(pointers=[])

        fingers = page.context.new_cdp_session(page)
        points = [dict(zip("xy", spot(canvas, x, 0.2), strict=True), id=n) for n, x in FINGERS]
        fingers.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": points})
        seen(pointers=[[pytest.approx(400 * x), pytest.approx(40), True] for _, x in FINGERS])


def test_each_kind_of_control_reaches_the_scene(chromium, board, seen):
    with visit(chromium, board) as page:
        count = page.get_by_role("slider", name="count")
        page.mouse.click(*spot(count, 0.6))
        # Three fifths of the way from 1 to 100,000, by ratio.
        seen(count=pytest.approx(1000, rel=0.2))
        count.press("End")
        seen(count=100_000)
        count.press("Home")
        for _ in range(15):
            count.press("ArrowRight")
        seen(count=2)
        page.get_by_role("slider", name="tilt").press("ArrowLeft")
        enter(page, "extra", "-7")
        field(page, "lit").click()
        click(page, "<i>")
        field(page, "mood").select_option("4")
        field(page, "Pick ink").fill("#0000ff")
        enter(page, "seed", "12")
        seen(tilt=-0.01, extra=-7, lit=False, shape="<i>", mood=4, ink="#0000ff80", seed=12)

        enter(page, "ink", "blu")
        expect(page.get_by_text("Did you mean 'blue'?")).to_be_visible()
        expect(field(page, "ink")).to_have_value("#0000ff80")
        enter(page, "count", "0")
        expect(page.get_by_text("count must be from 1 to")).to_be_visible()
        expect(page.locator(".vv-problem")).to_be_hidden()
        click(page, "Reset ink")
        seen(ink="#ff000080", count=2)

        page.reload()
        expect(field(page, "extra")).to_have_value("-7")
        expect(field(page, "seed")).to_have_value("12")


def test_a_chosen_image_shows_and_the_command_makes_the_same_file(chromium, board, seen, tmp_path):
    # Noise, so that it travels in several parts.
    pixels = np.random.default_rng(0).integers(0, 256, (800, 800, 3), dtype=np.uint8)
    pixels[200:600, 200:600] = 0, 200, 0
    PIL.Image.fromarray(pixels).save(png := io.BytesIO(), "PNG")
    with visit(chromium, board) as page:
        photo = field(page, "photo")
        photo.set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": b"no image"})
        expect(page.get_by_text("Cannot read the image 'a.png'")).to_be_visible()
        photo.set_input_files(
            {"name": "b c.png", "mimeType": "image/png", "buffer": png.getvalue()}
        )
        until(lambda: color_at(page, 0.875, 0.75) == (0, 200, 0))

        field(page, "label").fill(LABEL)
        enter(page, "seed", "5")
        click(page, "Still")
        enter(page, "Time", "1.5")
        enter(page, "Width", "800")
        enter(page, "Height", "400")
        enter(page, "File name", "-my 魚")
        seen(label=LABEL, t=1.5)
        click(page, "Export this frame as PNG")
        expect(page.get_by_text("Saved -my 魚.png")).to_be_visible()
        line = page.locator("footer code").text_content()

        # Text stays text.
        assert f"label={LABEL}" in shlex.split(line)
        expect(page.locator("#doc")).to_have_text("A <em>board</em>.")
        expect(page.get_by_text("<b>How many</b>")).to_be_visible()
        assert page.locator("eel, em, b, i, img[src=x]").count() == 0

    exported = (tmp_path / "-my 魚.png").rename(tmp_path / "exported.png")
    assert PIL.Image.open(exported).size == (800, 400)
    subprocess.run(f"{shlex.quote(sys.executable)} -m {line}", shell=True, cwd=tmp_path, check=True)
    assert (tmp_path / "-my 魚.png").read_bytes() == exported.read_bytes()


def test_the_timeline_scrubs_a_simulation_and_a_long_seek_can_be_left(chromium, walker):
    with visit(chromium, walker) as page:
        click(page, "Pause")
        timeline, clock = field(page, "Timeline"), field(page, "Time")
        page.mouse.move(*spot(timeline, 0.8))
        page.mouse.down()
        for share in 0.8, 0.3:
            page.mouse.move(*spot(timeline, share), steps=3)
            t = float(clock.input_value().removeprefix("0:"))
            assert t == pytest.approx(30 * share, abs=1)
            until(lambda t=t: abs(bar_length(page) - (30 + 10 * t)) < 1)
        page.mouse.up()
        expect(page.locator("#state")).to_have_text("Paused")

        # This would take an hour.
        enter(page, "delay", "0.001")
        enter(page, "Time", "1000:00")
        expect(page.locator("#state")).to_have_text("Seeking")
        click(page, "Back to the start")
        until(lambda: abs(bar_length(page) - 30) < 1)
        click(page, "Play")
        until(lambda: bar_length(page) > 32)


def test_a_typo_keeps_the_last_frame_and_a_fix_resumes(chromium, walker, tmp_path):
    file = tmp_path / "walker.py"
    with visit(chromium, walker) as page:
        problem = page.locator(".vv-problem")
        enter(page, "height", "60")
        until(lambda: color_at(page, 0.05, 0.8) == (255, 255, 255))
        file.write_text(WALKER.replace("fill=INK", "fill=IKN"))
        expect(problem).to_contain_text("NameError: name 'IKN' is not defined")
        expect(problem).to_contain_text("walker.py, line 18")
        assert color_at(page, 0.05) == (255, 0, 0)

        file.write_text(WALKER + "def (<b>")
        expect(problem).to_contain_text("SyntaxError")
        expect(problem.locator("code")).to_have_text("def (<b>")
        enter(page, "height", "70")
        click(page, "Export MP4")
        expect(page.get_by_text("Fix the scene's error first.")).to_be_visible()
        expect(problem).to_be_visible()

        file.write_text(WALKER.replace("    delay =", "    fresh = v.param(True)\n    delay ="))
        expect(problem).to_be_hidden()
        expect(page.get_by_text("Fix the scene's error first.")).to_be_hidden()
        expect(field(page, "fresh")).to_be_checked()
        expect(field(page, "height")).to_have_value("70")
        before = bar_length(page)
        until(lambda: bar_length(page) > before + 1)

        (tmp_path / "paints.py").write_text("INK = 'blue'")
        until(lambda: color_at(page, 0.05) == (0, 0, 255))


def test_export_shows_progress_cancels_and_asks_before_it_replaces(chromium, walker, tmp_path):
    earlier = tmp_path / "walker.mp4"
    earlier.write_bytes(b"precious")
    with visit(chromium, walker, reduced_motion="reduce") as page:
        enter(page, "Length", "0.5")
        click(page, "Export MP4")
        expect(page.get_by_text("walker.mp4 already exists.")).to_be_visible()
        page.mouse.move(*spot(page.get_by_role("button", name="Replace"), 0.5))
        page.mouse.down(click_count=2)  # The end of a double click on Export is no answer.
        page.mouse.up(click_count=2)
        click(page, "Keep both")
        expect(page.get_by_text("Saved walker-2.mp4")).to_be_visible()
        assert np.shape(decode(tmp_path / "walker-2.mp4"))[:3] == (15, 100, 300)

        enter(page, "File name", "../walker")
        expect(page.get_by_text("with no folder in it")).to_be_visible()
        enter(page, "File name", "walker")
        enter(page, "Length", "3600")
        click(page, "Export MP4")
        click(page, "Replace")
        expect(page.locator(".running")).to_contain_text(re.compile(r"[1-9]\d* of 108000 frames"))
        click(page, "Cancel")
        expect(page.get_by_text("Cancelled.")).to_be_visible()
        assert earlier.read_bytes() == b"precious"

        enter(page, "Length", "0.2")
        click(page, "Export MP4")
        click(page, "Replace")
        expect(page.get_by_text("Saved walker.mp4")).to_be_visible()
    assert len(decode(earlier)) == 6
    files = sorted(each.name for each in tmp_path.iterdir())
    assert files == ["paints.py", "walker-2.mp4", "walker.mp4", "walker.py"]


def test_a_stuck_scene_says_where_and_its_fix_loads(chromium, walker, tmp_path):
    with visit(chromium, walker) as page:
        (tmp_path / "walker.py").write_text(WALKER.replace("time.sleep(self.delay)", "while 1: 0"))
        problem = page.locator(".vv-problem")
        expect(problem).to_contain_text("walker.py, line 14The scene is stuck")
        expect(page.locator("#state")).to_have_text("Stuck")
        page.reload()
        expect(problem).to_contain_text("stuck")
        (tmp_path / "walker.py").write_text(WALKER.replace("INK)", "'blue')"))
        until(lambda: color_at(page, 0.05) == (0, 0, 255))
        expect(problem).to_be_hidden()


def test_a_reload_keeps_the_state_and_a_tuned_value_outlives_it(chromium, walker, tmp_path):
    file = tmp_path / "walker.py"
    with visit(chromium, walker) as page:
        enter(page, "Time", "10s")
        expect(field(page, "Time")).to_have_value("0:10.00")
        until(lambda: abs(bar_length(page) - 130) < 1)
        (tmp_path / "ink.txt").write_text("blue")
        reading = "open('ink.txt').read())"
        edited = WALKER.replace("steps + 1", "steps + 2").replace("INK)", reading)
        file.write_text(edited)
        until(lambda: color_at(page, 0.05) == (0, 0, 255))
        assert abs(bar_length(page) - 130) < 1
        (tmp_path / "ink.txt").write_text("navy")
        until(lambda: color_at(page, 0.05) == (0, 0, 128))

        enter(page, "delay", "0.002")
        for old, new, sign in [
            ("delay", "dealy", field(page, "dealy")),
            ("    delay = v.param(0.0, 0, 1)", "    # delay", page.locator(".vv-problem")),
            ("0.0, 0, 1", "0.0, 0, 0.001", page.get_by_text("Your value is set aside")),
        ]:
            file.write_text(edited.replace(old, new))
            expect(sign).to_be_visible()
            file.write_text(edited)
            expect(sign).to_be_hidden()
            expect(field(page, "delay")).to_have_value("0.002")


def test_tabs_share_their_values_and_the_form_outlasts_a_refresh(chromium, board, seen):
    with visit(chromium, board) as one, visit(chromium, board) as two:
        click(one, "Pause")
        expect(two.locator("#state")).to_have_text("Paused")
        enter(one, "extra", "4")
        click(two, "2")
        seen(extra=4, speed=2.0)
        expect(field(two, "extra")).to_have_value("4")
        field(one, "Format").select_option("GIF")
        enter(one, "Width", "320")
        enter(one, "Length", "1.5")
        field(one, "File name").fill("half typed")
        for page in two, one:
            expect(field(two, "File name")).to_have_value("half typed")
            page.reload()
            expect(field(page, "extra")).to_have_value("4")
            expect(page.get_by_role("button", name="2", exact=True, pressed=True)).to_be_visible()
            shown = {"Format": ".gif", "Width": "320", "Length": "1.5", "File name": "half typed"}
            for label, value in shown.items():
                expect(field(page, label)).to_have_value(value)


def test_space_plays_after_the_dice_and_the_clock_names_its_step(chromium, board, seen):
    with visit(chromium, board, reduced_motion="reduce") as page:
        clock = field(page, "Time")
        click(page, "Another seed")
        expect(field(page, "seed")).not_to_have_value("0")
        seed = field(page, "seed").input_value()
        page.keyboard.press("Space")
        expect(clock).not_to_have_value("0:00.00")
        expect(field(page, "seed")).to_have_value(seed)

        enter(page, "Time", "3s")
        seen(t=3)
        enter(page, "Time", "soon")
        assert "Type a time" in clock.evaluate("(clock) => clock.validationMessage")
        for step in 181, 182:
            field(page, "Timeline").press("ArrowRight")
            seen(t=pytest.approx(step / 60))
            assert int(60 * seconds(clock.input_value())) == step


def test_a_chosen_image_that_is_cut_short_or_moved_is_refused(chromium, seen, tmp_path):
    (tmp_path / "board.py").write_text(BOARD)
    pixels = np.random.default_rng(0).integers(0, 256, (90, 90, 3), dtype=np.uint8)
    PIL.Image.fromarray(pixels).save(photo := tmp_path / "a.png")
    cache = {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    with (
        studio(tmp_path, "board.py", "--set", "photo=a.png", **cache) as process,
        visit(chromium, process.url) as page,
    ):
        refusal = page.locator(".vv-field:has([type=file]) .vv-refusal")
        half = {"name": "half.png", "mimeType": "image/png", "buffer": photo.read_bytes()[:9000]}
        field(page, "photo").set_input_files(half)
        expect(refusal).to_contain_text("'half.png'")
        expect(page.locator(".vv-problem")).to_be_hidden()
        photo.rename(tmp_path / "b.png")
        expect(refusal).to_contain_text("There is no image")
        expect(page.locator(".vv-problem")).to_be_hidden()
        (tmp_path / "b.png").rename(photo)
        expect(refusal).to_be_empty()
        seen(photo=str(photo))


def test_a_preset_brings_its_values_back_and_is_a_recipe(chromium, board, seen, tmp_path):
    with visit(chromium, board) as page:
        enter(page, "extra", "9")
        enter(page, "seed", "7")
        for name in "a/b", "dusk 魚":
            click(page, "Save as a preset")
            enter(page, "Preset name", name)
            expect(page.get_by_text("Give the preset a name")).to_have_count(int(name == "a/b"))
        expect(field(page, "Preset")).to_have_value("dusk 魚")
        enter(page, "extra", "1")
        enter(page, "tilt", "1")
        enter(page, "seed", "2")
        seen(extra=1, tilt=1, seed=2)
        page.reload()
        field(page, "Preset").select_option("dusk 魚")
        seen(extra=9, tilt=0, seed=7)
        expect(field(page, "extra")).to_have_value("9")
    assert read_recipe(tmp_path / "board.presets/dusk 魚.json")["params"]["extra"] == 9


def test_it_hears_osc_and_records_and_replays_takes(chromium, seen, tmp_path):
    (tmp_path / "board.py").write_text(BOARD)
    with (
        studio(tmp_path, "board.py", "--osc", "0", "--record", "all.jsonl") as process,
        visit(chromium, process.url) as page,
    ):
        port = int(page.locator("#osc").text_content().rpartition(":")[2])
        SimpleUDPClient("127.0.0.1", port).send_message("/param/extra", 5)
        expect(field(page, "extra")).to_have_value("5")
        page.mouse.move(*spot(page.locator("canvas"), 0.25))
        seen(extra=5, pointers=[[pytest.approx(100, abs=1), pytest.approx(100, abs=1), False]])
        field(page, "Save the take").press("Enter")
        expect(page.get_by_text("Saved board-001.jsonl")).to_be_visible()
        assert '"name":"extra","value":5' in (tmp_path / "all.jsonl").read_text()
        page.mouse.move(0, 0)
        enter(page, "extra", "6")
        click(page, "Pause")

        field(page, "Input").select_option("board-001.jsonl")
        expect(page.locator("footer code")).to_contain_text("--input board-001.jsonl")
        seen(t=0, extra=3, pointers=[])
        expect(field(page, "Time")).to_have_value("0:00.00")
        field(page, "Timeline").press("End")
        seen(extra=5, pointers=[[pytest.approx(100, abs=1), pytest.approx(100, abs=1), False]])
        field(page, "Input").select_option("Live")
        seen(t=0, extra=6)


def test_another_site_can_neither_frame_it_nor_open_its_socket(chromium, walker):
    other = ThreadingHTTPServer(("127.0.0.1", 0), _Blank)
    threading.Thread(target=other.serve_forever, daemon=True).start()
    with other, chromium.new_context() as context:
        page = context.new_page()
        page.goto(f"http://127.0.0.1:{other.server_port}/")
        outcome = page.evaluate(
            """async (url) => {
                const frame = Object.assign(document.createElement("iframe"), { src: url });
                document.body.append(frame);
                await new Promise((loaded) => frame.onload = loaded);
                const socket = new WebSocket(url.replace("http", "ws") + "socket");
                return new Promise((end) => socket.onopen = socket.onerror = (e) => end(e.type));
            }""",
            walker,
        )
        assert outcome == "error"
        assert page.frames[1].locator("header").count() == 0
        other.shutdown()


class _Blank(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_error(404)

    def log_message(self, *_):
        pass
