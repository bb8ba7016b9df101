"""Each tutorial in examples/, run from its README in a copy of its folder.

The commands are run word for word, but for their port, which is swapped for a free one.
"""

import io
import json
import os
import re
import shlex
import shutil
import socket
import subprocess
import sysconfig
from contextlib import contextmanager
from pathlib import Path

import av
import numpy as np
import pytest
from browsing import paused_after
from desktop import virtual_display
from outputs import decode
from PIL import Image, ImageGrab
from pixels import psnr
from sounds import click_times, clicks, tone, write_sound
from viewers import seek, show_inline
from waiting import until

import vivant as v
from vivant.loading import open_run
from vivant.scene.input.events import SetParam
from vivant.scene.settings import Settings

EXAMPLES = Path(__file__).parent.parent / "examples"
PATIENCE = 180_000
CREAM, INK, CORAL, TEAL = "#fdf6ec", "#16324f", "#ff8a70", "#3fbdb4"
PUPIL, SPRAT, SKIN = "#45203a", "#ffe08a", "#f4745b"


def blocks(name, language):
    page = (EXAMPLES / name / "README.md").read_text("utf-8")
    return re.findall(rf"^```(?:{language})\n(.*?)^```", page, re.M | re.S)


class Tutorial:
    """Hands out a README's commands in order. `done` says that none is left."""

    def __init__(self, name, tmp_path):
        self.folder = shutil.copytree(EXAMPLES / name, tmp_path / name)
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.address = f"http://127.0.0.1:{self.port}/"
        script = re.sub(r"\b8000\b", str(self.port), "".join(blocks(name, "sh")))
        self._commands = list(map(shlex.split, script.replace("\\\n", " ").splitlines()))

    @property
    def done(self):
        return not self._commands

    @contextmanager
    def running(self, environment=None):
        program, *words = self._commands.pop(0)
        folders = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
        command = [shutil.which(program, path=folders), *words]
        with subprocess.Popen(command, cwd=self.folder, env=environment) as process:
            try:
                yield process
            finally:
                process.terminate()

    def run(self):
        with self.running() as process:
            assert process.wait(600) == 0

    @contextmanager
    def browsing(self, chromium, size):
        """Runs the command that serves, and opens its page, which must be a light one."""

        def answers():
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", self.port)) == 0

        viewport = {"width": size[0], "height": size[1]}
        with self.running(), chromium.new_page(viewport=viewport) as page:
            page.set_default_timeout(PATIENCE)
            page.context.route(lambda url: not url.startswith(self.address), lambda r: r.abort())
            until(answers)
            page.goto(self.address)
            scene = page.wait_for_selector("[state=live], [state=failed]")
            assert scene.get_attribute("state") == "live"
            yield page


def screenshot(page, **options):
    return np.array(Image.open(io.BytesIO(page.screenshot(**options))).convert("RGB"))


def screen(display):
    return np.array(ImageGrab.grab(xdisplay=display["DISPLAY"]))


def where(pixels, color, within=12):
    wanted = np.array(v.color(color)[:3]) * 255
    return np.abs(pixels[..., :3] - wanted).max(axis=-1) <= within


def press(key, window, display):
    def xdotool(*words):
        return subprocess.run(["xdotool", *words], env=display, capture_output=True, text=True)

    found = until(lambda: xdotool("search", "--onlyvisible", "--pid", str(window.pid)).stdout)
    xdotool("windowfocus", "--sync", found.strip(), "key", key)


def press_escape(window, display):
    press("Escape", window, display)
    assert window.wait(120) == 0


@pytest.mark.parametrize(
    ("name", "language", "file"),
    [("homepage", "html", "index.html"), ("homepage", "css", "index.html"),
     ("collage", "py", "octopus.py"), ("logo", "py", "logo.py"),
     ("hero", "py", "hero.py"), ("hero", "html", "index.html"),
     ("visualiser", "py", "visualiser.py")],
)  # fmt: skip
def test_a_tutorial_quotes_its_files_truly(name, language, file):
    source = (EXAMPLES / name / file).read_text("utf-8")
    lines = "".join(blocks(name, language)).splitlines()
    assert lines
    assert [line for line in lines if line.strip() not in source] == []


def test_fish_swim_behind_a_homepage_and_in_its_banner(chromium, tmp_path):
    tutorial = Tutorial("homepage", tmp_path)
    tutorial.run()
    with tutorial.browsing(chromium, (800, 500)) as page:
        shown = screenshot(page)
        assert where(shown, CREAM).mean() > 0.6
        assert min(where(shown, color, 30).sum() for color in (CORAL, TEAL)) > 100
        until(lambda: (screenshot(page) != shown).any())

        # Were the fish in front, this backdrop of theirs would hide the heading.
        letters = where(screenshot(page.locator("h1")), INK).sum()
        page.evaluate("document.querySelector('vivant-scene').style.background = 'red'")
        covered = screenshot(page.locator("h1"))
        assert where(covered, "red").any()
        assert where(covered, INK).sum() > 0.9 * letters > 1000

        page.dblclick("h1", position={"x": 30, "y": 30})
        assert page.evaluate("getSelection().toString()").strip() == "Slack"
        page.mouse.move(700, 60)
        page.mouse.wheel(0, 40)
        page.wait_for_function("scrollY > 0")
        page.click("a")
        assert page.url.endswith("#tides")

        tutorial.run()
        banner = tutorial.folder / "banner.svg"
        assert banner.stat().st_size < 150_000
        (tutorial.folder / "readme.html").write_text('<img src="banner.svg">')
        page.goto(f"{tutorial.address}readme.html")
        first = screenshot(page.locator("img"))
        assert min(where(first, color, 30).sum() for color in (INK, CORAL, TEAL)) > 100
        until(lambda: (screenshot(page.locator("img")) != first).any())
    assert tutorial.done


def test_a_collage_comes_to_life_in_a_window_and_on_the_web(chromium, tmp_path):
    tutorial = Tutorial("collage", tmp_path)
    with virtual_display() as display, tutorial.running(display) as window:
        until(lambda: where(screen(display), SKIN).sum() > 5000)
        press_escape(window, display)

    tutorial.run()
    with tutorial.browsing(chromium, (600, 360)) as page:

        def gaze():
            """How far right of the face's middle the pupils are. Blinks count as none."""
            columns = where(screenshot(page)[115:152], PUPIL).nonzero()[1]
            return columns.mean() - 300 if len(columns) > 200 else 0

        shown = screenshot(page)
        assert where(shown, SPRAT, 30).sum() > 200
        arms = where(shown, SKIN)[210:]
        assert arms.sum() > 1000
        until(lambda: (where(screenshot(page), SKIN)[210:] != arms).sum() > 500)
        for x, side in [(20, -1), (580, 1)]:
            page.mouse.move(x, 135)
            until(lambda side=side: side * gaze() > 4)
    assert tutorial.done


def test_tracked_visitors_are_recorded_and_rendered_at_4k(tmp_path):
    tutorial = Tutorial("installation", tmp_path)
    take = tutorial.folder / "visit.jsonl"

    def events():
        return list(map(json.loads, take.read_text("utf-8").split("\n")[1:-1]))

    tutorial.run()
    with virtual_display((640, 360)) as display:
        with tutorial.running(display) as window:
            until(lambda: screen(display).any())
            press("h", window, display)
            until(lambda: where(screen(display)[180:, 320:], "#c8402f", 20).any())  # a red coat
            press_escape(window, display)
        with tutorial.running(display) as window:
            until(lambda: take.exists() and any(each["step"] > 5 * 60 for each in events()))
            assert screen(display).max(axis=-1).min() > 40, "The water fills the screen."
            press_escape(window, display)
    late = [each for each in events() if each["type"] == "pointer" and each["step"] > 4 * 60]
    assert len({each["id"] for each in late}) == 3

    tutorial.run()
    with av.open(str(tutorial.folder / "visit.mp4")) as film:
        assert (film.streams.video[0].width, film.streams.video[0].height) == (3840, 2160)
        assert film.streams.video[0].frames == 6
        first = next(film.decode(video=0)).to_image(src_colorspace="itu709")
    filmed = np.array(first.reduce(4))

    def likeness(times, **settings):
        run = open_run("lagoon", Settings(size=(960, 540), **settings))
        moments = [v.rasterize(run.picture(t), run.size)[..., :3] for t in times]
        return psnr(filmed, np.mean(moments, axis=0).round().astype(np.uint8))

    shutter = 3 + np.arange(4) / 240  # It is open for half a frame.
    assert likeness(shutter, input=take) > max(35, likeness([3], input=take))
    assert likeness(shutter, params={"mode": "follow", "count": 90}) < 30
    assert tutorial.done


def test_a_logo_reveal_is_the_same_as_a_film_an_svg_and_a_light_page(chromium, tmp_path):
    tutorial = Tutorial("logo", tmp_path)
    folder, size = tutorial.folder, (960, 540)
    assert len((folder / "logo.py").read_text("utf-8").splitlines()) <= 25
    scene = v.load(folder / "logo.py")

    def likeness(pixels, t):
        run = v.Run(scene, size=pixels.shape[1::-1])
        return psnr(pixels[..., :3], v.rasterize(run.picture(t), run.size)[..., :3])

    for _ in range(4):
        tutorial.run()
    assert (folder / "sheet.png").exists()
    assert (folder / "logo.svg").stat().st_size < 150_000
    assert not list((folder / "site").rglob("*.zip"))
    film = decode(folder / "logo.mp4")
    with chromium.new_page(viewport={"width": size[0], "height": size[1]}) as page:
        show_inline(page, (folder / "logo.svg").read_text("utf-8"))
        for t in 0.6, 1.7, 2.0, 2.5, 4.0, 5.5:
            seek(page, t)
            held = min(t, 5 - 1 / 30)
            for shown, at in (film[round(t * len(film) / 6)], t), (screenshot(page), held):
                assert likeness(shown, at) > max(35, likeness(shown, at - 0.1) - 0.5), t
    with tutorial.browsing(chromium, size) as page:
        for after in 1.6, 3.0:
            t, shown = paused_after(page, after)
            assert likeness(shown, t) > 35

    tutorial.run()
    assert where(decode(folder / "mine.png")[0], "#14122b").mean() < 0.93
    assert tutorial.done


def test_fish_spell_what_a_visitor_types_in_a_hero(chromium, tmp_path):
    tutorial = Tutorial("hero", tmp_path)

    def spells(pixels, word):
        """How far the warm pixels and the word's outline, where the scene puts it, overlap."""
        height, width = pixels.shape[:2]
        letters = v.text(word, size=100, weight=700, tracking=7, fill="black")
        bounds = letters.path.bounds
        k = min(0.84 * width / bounds.width, 0.46 * height / bounds.height)
        placed = letters.move(*np.negative(bounds.center)).scale(k).move(width / 2, 0.42 * height)
        ink = v.rasterize(placed, (width, height))[..., 3] > 127
        warm = pixels[..., 0] > pixels[..., 2].astype(int) + 20
        return (ink & warm).sum() / (ink | warm).sum()

    tutorial.run()
    card = np.array(Image.open(tutorial.folder / "card.png"))
    assert spells(card, "Ahoy") > 0.6 > 0.45 > spells(card, "Hello")
    run = v.Run(v.load(tutorial.folder / "hero.py"), events=[(6, SetParam("word", "Sea"))])
    soon, later = (spells(v.rasterize(run.picture(t), run.size), "Sea") for t in (0.3, 3))
    assert soon < 0.5 < 0.6 < later, "They swim to a new word, and do not jump."

    tutorial.run()
    assert not list((tutorial.folder / "reef").rglob("*.zip"))
    with tutorial.browsing(chromium, (640, 400)) as page:
        t, shown = paused_after(page, 0.1)
        assert spells(shown, "Hello") > 0.6
        page.evaluate("reef.removeAttribute('paused')")
        page.wait_for_function("t => reef.status.t > t", arg=t)
        page.fill("input", "Sea")
        t, shown = paused_after(page, page.evaluate("reef.status.t") + 2.5)
        assert spells(shown, "Sea") > 0.6

        page.evaluate("reef.removeAttribute('paused')")
        while page.evaluate("reef.status.t") < t + 1.5:
            page.mouse.move(300, 170)
            page.mouse.move(340, 170, steps=4)
        assert spells(paused_after(page, t)[1], "Sea") < spells(shown, "Sea") - 0.1
    assert tutorial.done


def test_a_visualiser_makes_a_film_of_a_song_hears_the_room_and_plays_on_a_page(chromium, tmp_path):
    tutorial = Tutorial("visualiser", tmp_path)
    write_sound(tutorial.folder / "song.mp3", clicks([0.3], 0.5))
    tutorial.run()
    assert click_times(tutorial.folder / "out.mp4") == pytest.approx([0.3], abs=0.002)
    sun = [
        where(frame[150:380], "#ffe6b8", 40).sum() for frame in decode(tutorial.folder / "out.mp4")
    ]
    assert len(sun) == 15 and max(sun[:9]) < 1.01 * sun[0] < 0.9 * sun[9]

    (tone(60, 200, 0.8) * 32767).astype(np.int16).tofile(tutorial.folder / "room.raw")
    room = {"SDL_AUDIODRIVER": "disk", "SDL_DISKAUDIOFILEIN": "room.raw"}
    with virtual_display((640, 360)) as display, tutorial.running(display | room) as window:
        # Only a loud bass note throws the corona's rays so high.
        until(lambda: (screen(display)[30:80, 250:390, 1] > 140).sum() > 150)
        press_escape(window, display)

    tutorial.run()
    with tutorial.browsing(chromium, (640, 360)) as page:
        page.mouse.click(320, 180)
        until(lambda: page.locator("audio").evaluate("(it) => !it.paused && it.currentTime > 0.5"))
        t, shown = paused_after(page, 0.5)
    run = v.Run(v.load(tutorial.folder / "visualiser.py"), size=(640, 360))
    assert psnr(shown[..., :3], v.rasterize(run.picture(t), run.size)[..., :3]) > 30
    assert tutorial.done
