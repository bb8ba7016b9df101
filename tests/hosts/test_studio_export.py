"""Exports from the studio, in Chromium: they are what was on screen, and they finish."""

import shlex
import signal
import subprocess
import sys

import numpy as np
import pytest
from browsing import canvas_pixels
from controls import click, color_at, enter, field, spot, visit
from hosting import studio
from outputs import decode
from pixels import psnr
from playwright.sync_api import expect
from waiting import until

import vivant as v
from vivant.export.recipes.recipe import read_recipe

# A bar as long as the sum of all the speeds so far, and a mark wherever a pointer has been.
SCENE = """
import pathlib, time
import vivant as v

class Meter(v.Simulation, size=(240, 80), background="white"):
    speed = v.param(0.1, 0, 9)
    ink = v.param("#f00")

    def start(self, box, rng):
        return 20, []

    def step(self, state, tick):
        return state[0] + self.speed, [each.at for each in tick.pointers] or state[1]

    def view(self, state, f):
        if f.t > 100:
            raise ValueError("too far")
        yield v.rect(0, 0, round(state[0]) % 240, 20, fill=self.ink)
        yield (v.rect(round(x) - 10, 40, 20, 40, fill="blue") for x, y in state[1])
"""


@pytest.fixture
def meter(tmp_path):
    (tmp_path / "meter.py").write_text(SCENE)
    with studio(tmp_path, "meter.py") as process:
        yield process


def export(page, file):
    page.locator(".form > .primary").click()
    expect(page.locator(".outcome")).to_contain_text(f"Saved {file},")


def show_at(page, width):
    """Give the canvas a pixel for each of the export's."""
    page.locator(".vv-stage").evaluate("(stage, w) => stage.style.width = `${w}px`", width)
    page.locator(f'canvas[width="{width}"]').wait_for()


def check_the_command_makes_the_same(page, file):
    expect(page.locator("footer code")).to_contain_text(file.name)
    exported, line = file.read_bytes(), page.locator("footer code").text_content()
    file.unlink()
    subprocess.run([sys.executable, "-m", *shlex.split(line)], cwd=file.parent, check=True)
    assert file.read_bytes() == exported


def test_a_still_is_the_frame_on_screen(chromium, meter, tmp_path):
    with visit(chromium, meter.url) as page:
        show_at(page, 240)
        enter(page, "Time", "6")
        click(page, "Play")
        page.mouse.move(*spot(page.locator("canvas"), 0.75))
        until(lambda: color_at(page, 0.75, 0.9) == (0, 0, 255))
        click(page, "Pause")
        enter(page, "speed", "9")
        enter(page, "ink", "lime")
        until(lambda: color_at(page, 0.01, 0.1) == (0, 255, 0))
        shown, t = canvas_pixels(page.locator("canvas")), field(page, "Time").input_value()
        click(page, "Still")
        export(page, "meter.png")
        assert np.array_equal(decode(tmp_path / "meter.png")[0], shown)
        assert np.array_equal(canvas_pixels(page.locator("canvas")), shown)
        assert field(page, "Time").input_value() == t
        check_the_command_makes_the_same(page, tmp_path / "meter.png")

        # No take can give a state that other code made. The file is still what shows.
        edited = SCENE.replace("+ self.speed", "+ 3 * self.speed").replace('"blue"', '"navy"')
        (tmp_path / "meter.py").write_text(edited)
        until(lambda: color_at(page, 0.75, 0.9) == (0, 0, 128))
        expect(page.locator("footer small")).to_contain_text("may give another picture")
        enter(page, "File name", "edited")
        export(page, "edited.png")
        assert np.array_equal(decode(tmp_path / "edited.png")[0][:20], shown[:20])


def test_the_lagoon_exports_as_it_was_played(chromium, tmp_path):
    with (
        studio(tmp_path, "lagoon", "--size", "640x360", "--set", "count=30") as process,
        visit(chromium, process.url, viewport={"width": 1100, "height": 600}) as page,
    ):
        show_at(page, 640)
        clock = field(page, "Time")
        click(page, "Back to the start")
        for share, change in (0.3, "follow"), (0.6, "avoid"):
            page.mouse.move(*spot(page.locator("canvas"), share), steps=5)
            click(page, change)
        enter(page, "length", "40")
        click(page, "Pause")
        expect(page.get_by_role("button", name="Performance", pressed=True)).to_be_visible()
        shown, t = canvas_pixels(page.locator("canvas")), clock.input_value()
        enter(page, "Frame rate", "60")
        export(page, "lagoon.mp4")
        click(page, "Still")
        export(page, "lagoon.png")
        check_the_command_makes_the_same(page, tmp_path / "lagoon.png")
        click(page, "Clip")
        click(page, "Settings")
        expect(page.get_by_text("from the start, without what you did")).to_be_visible()
        enter(page, "Length", t.removeprefix("0:"))
        enter(page, "File name", "plain")
        export(page, "plain.mp4")
    still, clip, plain = (
        decode(tmp_path / each) for each in ["lagoon.png", "lagoon.mp4", "plain.mp4"]
    )
    assert abs(len(clip) - 60 * float(t.removeprefix("0:"))) < 1
    assert psnr(still[0], shown) > 33
    # A clip ends one frame before the time shown, and the water moves in every frame.
    at, last = (len(clip) - 1) / 60, tmp_path / "last.png"
    v.render("lagoon", last, like=tmp_path / "lagoon.png", at=at)
    (wanted,) = decode(last)
    assert psnr(clip[-1], wanted) > max(30, psnr(plain[-1], wanted) + 1)


def test_every_format_is_finished(chromium, meter, tmp_path):
    with visit(chromium, meter.url, reduced_motion="reduce") as page:
        enter(page, "speed", "6")
        enter(page, "Length", "0.2")
        enter(page, "Frame rate", "10")
        clips = field(page, "Format").locator("option").evaluate_all("all => all.map(o => o.value)")
        shapes = [".svg", ".json", ".lottie"]
        assert clips == [".mp4", ".webm", ".mov", ".gif", ".webp", *shapes, "/%05d.png"]
        for suffix in clips:
            field(page, "Format").select_option(suffix)
            export(page, f"meter{suffix}".partition("/")[0])
            if suffix not in shapes:
                bars = [
                    (frame[9, :, 1] < 128).sum() for frame in decode(f"{tmp_path}/meter{suffix}")
                ]
                assert bars == [20, 56], suffix
        assert "<animate" in (tmp_path / "meter.svg").read_text()
        assert '"a":1' in (tmp_path / "meter.json").read_text()

        click(page, "Still")
        enter(page, "Time", "0.5")
        enter(page, "File name", "still")
        stills = (
            field(page, "Format").locator("option").evaluate_all("all => all.map(o => o.value)")
        )
        assert stills == [".png", ".gif", ".webp", *shapes, ".pdf"]
        for suffix in stills:
            field(page, "Format").select_option(suffix)
            export(page, f"still{suffix}")
            assert read_recipe(tmp_path / f"still{suffix}")["at"] == 0.5
            if suffix not in (*shapes, ".pdf"):
                assert (decode(tmp_path / f"still{suffix}")[0][9, :, 1] < 128).sum() == 200
        check_the_command_makes_the_same(page, tmp_path / "still.pdf")

        field(page, "Format").select_option(".png")
        enter(page, "File name", "blurred")
        enter(page, "Motion blur", "8")
        enter(page, "speed", "7")
        export(page, "blurred.png")
        assert read_recipe(tmp_path / "blurred.png")["blur"] == 8

        click(page, "Sheet")
        enter(page, "File name", "sheet")
        enter(page, "Vary", "ink=red,lime")
        export(page, "sheet.png")
        colors = {tuple(each) for each in decode(tmp_path / "sheet.png")[0].reshape(-1, 4).tolist()}
        assert {(255, 0, 0, 255), (0, 255, 0, 255)} <= colors
        check_the_command_makes_the_same(page, tmp_path / "sheet.png")


def test_a_double_click_or_a_tap_makes_one_export(chromium, meter, tmp_path):
    phone = {"viewport": {"width": 390, "height": 700}, "has_touch": True, "is_mobile": True}
    with visit(chromium, meter.url, reduced_motion="reduce", **phone) as page:
        button = page.get_by_role("button", name="Export MP4")
        enter(page, "Length", "9")
        enter(page, "File name", "pond-2026")
        page.mouse.click(*spot(button, 0.95))
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)
        expect(page.get_by_text("Saved pond-2026.mp4")).to_be_visible()
        field(page, "Length").fill("0.1")
        button.tap()
        page.get_by_role("button", name="Keep both").tap()
        expect(page.get_by_text("Saved pond-2026-2.mp4")).to_be_visible()
        field(page, "File name").fill("third")
        button.tap()
        expect(page.get_by_text("Saved third.mp4")).to_be_visible()
    assert len(list(tmp_path.glob("*.mp4"))) == 3


def test_the_page_says_what_happened_while_it_was_away(chromium, meter, tmp_path):
    with visit(chromium, meter.url, reduced_motion="reduce") as page:
        enter(page, "Length", "200")
        enter(page, "Frame rate", "1")
        click(page, "Export MP4")
        expect(page.locator(".running:visible, .outcome:not(:empty)")).to_be_visible()
        page.goto("about:blank")
        page.goto(meter.url)
        expect(page.locator(".outcome")).to_contain_text("meter.mp4 was not made")
        expect(page.locator(".outcome")).to_contain_text("too far")

        enter(page, "Length", "99")
        enter(page, "Frame rate", "1000")
        click(page, "Export MP4")
        # While hidden, it may still hold the first export's progress.
        expect(page.locator(".running:visible")).to_contain_text("left")
        meter.send_signal(signal.SIGINT)
        expect(page.locator("#state")).to_have_text("The studio has stopped")
        expect(page.locator(".outcome")).to_contain_text("stopped before it had finished meter.mp4")
        expect(page.locator(".running")).to_be_hidden()
