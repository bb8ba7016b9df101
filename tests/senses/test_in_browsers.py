"""Senses on a page and in the studio, in Chromium, whose fake microphone plays a known tone."""

import json
import shutil

import numpy as np
import pytest
from browsing import canvas_pixels, serving
from controls import click, enter, field
from hosting import studio
from playwright.sync_api import expect
from publishing import holders
from sounds import click_times, clicks, tone, write_sound
from waiting import until

import vivant as v

# Red is the level, green the loudest of ten bands, blue the scroll. The dark has a white corner.
METER = """
import vivant as v

@v.animation(size=(100, 100), sound="secret/song.wav")
def meter(f):
    band = f.sound.bands(10).argmax()
    yield v.rect(0, 0, 100, 100, fill=v.Color(f.sound.level, band * 20 / 255, f.scroll))
    yield v.rect(0, 0, 20, 20, fill="white" if f.dark else "black")
"""
FAN = """
import vivant as v

class Fan(v.Simulation, size=(8, 8), duration=4, sound="concert.mp4"):
    def start(self, box, rng):
        return 0

    def view(self, state, f):
        yield v.circle((4, 4), 9 * f.sound.level)
"""
HOME = """<!doctype html><body style="margin: 0"><script src="site/vivant.js"></script>
<div style="height: 200px"></div>
<vivant-scene src="site/meter.json" style="width: 100px"></vivant-scene>
<div style="height: 2000px"></div>"""
COUNT_DEVICES = """{
    window.tracks = [];
    const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
    navigator.mediaDevices.getUserMedia = async (wanted) => {
        window.asked = true;
        const stream = await open(wanted);
        tracks.push(...stream.getTracks());
        return stream;
    };
}"""
# Playwright's own scripts count as a gesture, so the studio might start its sound before a click.
UNTOUCHED = "Object.defineProperty(navigator, 'userActivation', {value: {hasBeenActive: false}})"
LOW, HIGH, HEARD = 200, 7000, 1200
# Levels and bands of those tones, as the meter shows them.
SHOWN = {LOW: (90, 40), HIGH: (45, 160), HEARD: (90, 100)}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("senses")
    (folder / "meter.py").write_text(METER)
    (folder / "index.html").write_text(HOME)
    (folder / "secret").mkdir()
    # Its second tone lies past the levels that come with the code, and past their first file.
    write_sound(folder / "secret/song.wav", np.r_[tone(LOW, 11, 0.5), tone(HIGH, 49, 0.25)])
    write_sound(folder / "room.wav", tone(HEARD, 2, 0.5))
    return folder


@pytest.fixture(scope="module")
def address(folder):
    site = v.web(folder / "meter.py", folder / "site", runtime="light")
    assert site.bundled == {"meter": ["meter.py", "song.wav"]}
    with serving(folder) as address:
        yield address


@pytest.fixture(scope="module")
def browser(chromium, folder):
    fake = [
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={folder / 'room.wav'}",
    ]
    browser = chromium.browser_type.launch(executable_path=shutil.which("chromium"), args=fake)
    yield browser
    browser.close()


@pytest.fixture
def visit(browser):
    def open_page(address, **options):
        page = browser.new_context(viewport={"width": 900, "height": 500}, **options).new_page()
        page.errors, page.fetched = [], []
        page.on("pageerror", lambda error: page.errors.append(str(error)))
        page.on("console", lambda each: each.type == "error" and page.errors.append(each.text))
        page.on("request", lambda request: page.fetched.append((request.method, request.url)))
        page.route("**/favicon.ico", lambda route: route.fulfill(status=204))
        page.add_init_script(COUNT_DEVICES)
        page.add_init_script(UNTOUCHED)
        page.goto(address)
        return page

    yield open_page
    for context in browser.contexts:
        context.close()


def pixel(page, across=0.5):
    pixels = canvas_pixels(page.locator("canvas"))
    return pixels[int(across * len(pixels)), int(across * pixels.shape[1]), :3].astype(int)


def shows(page, hertz):
    until(lambda: np.abs(pixel(page)[:2] - SHOWN[hertz]).max() <= 2)


def audio(page, expression):
    return page.locator("audio").evaluate(f"(it) => {expression}")


def test_a_pages_sound_starts_on_a_click_and_the_picture_keeps_to_it(visit, address):
    page = visit(address, permissions=["microphone"])
    scene = page.wait_for_selector("vivant-scene[state=live]")
    shows(page, LOW)
    assert audio(page, "it.paused") and not any(".mp3" in url for _, url in page.fetched)
    scene.click(position={"x": 5, "y": 5})
    until(lambda: audio(page, "it.src.startsWith('blob:') && !it.paused"))
    audio(page, "it.playbackRate = 4")
    shows(page, HIGH)
    audio(page, "it.playbackRate = 0")
    until(lambda: abs(audio(page, "it.getRootNode().host.status.t - it.currentTime")) < 0.1)
    assert audio(page, "it.currentTime") > 10.9

    audio(page, "it.playbackRate = 1")
    scene.evaluate("(it) => it.setAttribute('seed', 5)")
    until(lambda: audio(page, "it.currentTime < 10 && !it.paused"))
    scene.evaluate("(it) => it.setAttribute('paused', '')")
    until(lambda: audio(page, "it.paused"))
    scene.evaluate("(it) => it.removeAttribute('paused')")
    until(lambda: audio(page, "!it.paused"))
    page.get_by_role("button", name="Sound", pressed=True).click()
    scene.click(position={"x": 5, "y": 5})
    assert audio(page, "it.paused")
    assert not page.evaluate("window.asked") and not page.errors


def test_scroll_and_dark_follow_the_page_even_while_it_is_paused(visit, address):
    page = visit(address, color_scheme="dark")
    scene = page.wait_for_selector("vivant-scene[state=live]")
    assert pixel(page, 0.1).tolist() == [255] * 3
    assert pixel(page)[2] == pytest.approx(255 * (500 - 200) / (500 + 100), abs=1)
    scene.evaluate("(it) => it.setAttribute('paused', '')")
    page.evaluate("scrollTo(0, 250)")
    until(lambda: abs(pixel(page)[2] - 255 * 550 / 600) <= 1)
    page.emulate_media(color_scheme="light")
    until(lambda: not pixel(page, 0.1).any())
    scene.evaluate("(it) => it.setAttribute('dark', '')")
    until(lambda: pixel(page, 0.1).all())
    assert not page.errors


def test_an_attribute_opens_the_microphone_and_nothing_is_sent_anywhere(visit, address):
    page = visit(address, permissions=["microphone"])
    scene = page.wait_for_selector("vivant-scene[state=live]")
    scene.evaluate("(it) => it.setAttribute('sound', 'mic')")
    shows(page, HEARD)
    scene.evaluate("(it) => it.removeAttribute('sound')")
    until(lambda: pixel(page)[1] in (SHOWN[LOW][1], SHOWN[HIGH][1]))
    assert page.evaluate("tracks.map((each) => each.readyState)") == ["ended"]
    assert {method for method, _ in page.fetched} == {"GET"} and not page.errors
    assert all(url.startswith(address) and len(url) < len(address) + 60 for _, url in page.fetched)


def test_a_refused_microphone_gets_one_line_and_the_scene_plays_on(visit, address):
    page = visit(address, permissions=[])
    scene = page.wait_for_selector("vivant-scene[state=live]")
    scene.evaluate("(it) => it.setAttribute('sound', 'mic')")
    until(lambda: page.evaluate("1") and page.errors)
    assert page.errors == [
        "<vivant-scene>: The microphone was refused. Allow it for this page, and reload."
    ]
    assert scene.get_attribute("state") == "live"


def test_a_page_holds_a_copy_of_the_sound_and_other_pages_get_none_of_this(folder, address):
    assert holders(folder / "site", "`bands` takes")
    assert not holders(folder / "site", str(folder), "RIFF\0")
    write_sound(folder / "clicks.flac", clicks([0.5, 1.5], 2, 96_000), 96_000)
    (folder / "deaf.py").write_text(METER.split("    band")[0] + "    return []")
    v.web(folder / "deaf.py", folder / "loud", sound=folder / "clicks.flac")
    assert click_times(folder / "loud/meter.mp3") - 0.023 == pytest.approx([0.5, 1.5], abs=0.002)
    assert not list((folder / "loud").glob("*levels*"))
    v.web(folder / "deaf.py", folder / "plain", sound="none")
    assert not holders(folder / "plain", "senses.js", "mp3", "getUserMedia", "`bands` takes")


def test_a_page_gets_no_file_that_its_sound_came_from(folder):
    film = v.animation(size=(16, 16), background="red", duration=1)(lambda f: [])
    v.render(film, folder / "concert.mp4", sound=folder / "room.wav")
    (folder / "fan.py").write_text(FAN)
    site = v.web(folder / "fan.py", folder / "fan", runtime="python")
    assert site.bundled == {"fan": ["fan.py", "concert.mp4"]}
    assert not holders(folder / "fan", "ftyp") and not list((folder / "fan").glob("*media*"))


def test_the_studio_plays_seeks_and_stands_in(visit, folder):
    with studio(folder, "meter.py") as process:
        page = visit(process.url)
        shows(page, LOW)
        page.get_by_role("button", name="Sound").click()
        until(lambda: audio(page, "!it.paused"))
        page.locator(".vv-clock").fill("30")
        page.locator(".vv-clock").press("Enter")
        shows(page, HIGH)
        assert audio(page, "it.paused")
        click(page, "Play")
        until(lambda: audio(page, "it.currentTime >= 30"))
        enter(page, "scroll", "0.6")
        field(page, "dark").click()
        until(lambda: pixel(page)[2] == 153 and pixel(page, 0.1).all())
        expect(page.locator("#command")).to_contain_text("--scroll 0.6 --dark")
        expect(page.locator("#command")).to_contain_text("--duration 60")
        assert not page.evaluate("window.asked") and not page.errors


def test_the_studio_hears_the_microphone_and_its_take_holds_levels(visit, folder):
    with studio(folder, "meter.py", "--sound", "mic", "--record", "heard.jsonl") as process:
        page = visit(process.url, permissions=["microphone"])
        shows(page, HEARD)
        expect(page.locator("#command")).to_contain_text("--sound none")
        assert not page.errors
    header, *events = map(json.loads, (folder / "heard.jsonl").read_text().splitlines())
    assert header["senses"] == {"sound": None}
    heard = [each for each in events if each["type"] == "sense"]
    assert {len(each["value"]) for each in heard} == {100}
    assert len({each["step"] for each in heard}) == len(heard)
