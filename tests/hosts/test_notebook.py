"""Pictures and scenes in IPython, and in a real JupyterLab with a real pointer."""

import base64
import io
import json
import struct
import sys
from contextlib import closing, suppress
from http.client import HTTPConnection
from urllib.parse import urlsplit

import numpy as np
import PIL.Image
import pytest
from browsing import canvas_pixels
from controls import enter
from hosting import Lab
from IPython.core.formatters import DisplayFormatter
from outputs import decode
from playwright.sync_api import expect
from waiting import until

import vivant as v

WIDGET = "application/vnd.jupyter.widget-view+json"
LABEL = 'cod & <eel> "x" </script>'


class Tide(v.Simulation, size=(80, 40), background="navy"):
    height = v.param(10, 1, 40)

    def start(self, box, rng):
        return 0

    def step(self, steps, tick):
        return steps + 1

    def view(self, steps, f):
        yield v.rect(0, 0, steps, self.height, fill="red")


def shown(value):
    return DisplayFormatter().format(value)


def still(data, kind="image/png"):
    return np.asarray(PIL.Image.open(io.BytesIO(base64.b64decode(data[kind]))))


@pytest.mark.parametrize(
    ("picture", "size"),
    [
        (v.rect(-500, 9000, 100, 70, fill="red"), (100, 70)),
        (v.rect(0, 0, 1e6, 5e5, fill="red"), (720, 360)),
        (v.rect(0, 0, 0.5, 0.25, fill="red"), (128, 64)),
        (
            v.polyline([(0, 0), (50, 0), (100, 0)], stroke="red", width=20).clip(
                v.rect(0, -5, 99, 9)
            ),
            (99, 9),
        ),
    ],
)
def test_a_picture_is_fitted_to_its_ink(picture, size):
    data, metadata = shown(picture)
    pixels = still(data)
    assert metadata["image/png"]["width"] == size[0] + 8
    assert pixels.shape == (2 * size[1] + 16, 2 * size[0] + 16, 4)
    assert (pixels[8:-8, 8:-8] == (255, 0, 0, 255)).all()


def test_an_endless_field_shows_its_part_at_the_origin():
    pixels = still(shown(v.field(lambda x, y: (x > 100, y > 50, 0)))[0])
    assert (pixels[8:108, 8:208] == (0, 0, 0, 255)).all()
    assert (pixels[108:500, 208:900] == (255, 255, 0, 255)).all()


def test_pale_ink_asks_for_a_dark_ground_and_no_ink_says_so():
    assert shown(v.circle((0, 0), 9, fill="white"))[1]["needs_background"] == "dark"
    assert shown(v.text("fish", (0, 0)))[1]["needs_background"] == "light"
    for nothing in v.group(), v.circle((0, 0), 9).fade(0):
        assert shown(nothing)[0] == {"text/plain": "<empty picture>"}


@pytest.mark.parametrize(("scene", "height"), [(Tide, 10), (Tide(height=30), 30)])
def test_a_simulation_or_its_class_is_a_widget_with_a_still(scene, height):
    data, _ = shown(scene)
    assert WIDGET in data
    assert (still(data)[..., 0] == 255).sum() == 60 * height


def test_the_base_class_shows_its_name():
    assert list(shown(v.Simulation)[0]) == ["text/plain"]


def test_without_the_extra_a_scene_is_a_still_that_names_the_command(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "anywidget", None)
    data, _ = shown(Tide)
    assert WIDGET not in data and still(data).shape == (40, 80, 4)
    assert 'pip install ".[notebook]"' in capsys.readouterr().err
    with pytest.raises(v.VivantError, match="notebook"):
        v.widget(Tide)


def test_a_stall_takes_few_steps_and_each_request_gets_one_frame():
    widget, frames = v.widget(Tide), []
    widget.send = lambda _, buffers=(): frames.extend(buffers)
    for now in 0, 0.016, 600:
        request = {"type": "frame", "view": "a", "now": now, "size": [80, 40], "events": []}
        widget._hear(widget, request | {"serial": 1, "isLocal": False}, [])
    assert len(frames) == 3
    status = json.loads(frames[2][16 : 16 + struct.unpack_from("<2I", frames[2])[1]])
    assert 0.016 < status["t"] <= 0.117


def test_its_socket_takes_only_the_page_that_asked_and_closes_with_it():
    widget, replies = v.widget(Tide), []
    widget.send = replies.append
    widget._hear(widget, {"type": "connect", "view": "a", "origin": "http://localhost:1"}, [])
    address = urlsplit(replies[0]["url"])

    def status(path, origin):
        upgrade = {"Upgrade": "websocket", "Connection": "Upgrade", "Origin": origin}
        upgrade |= {"Sec-WebSocket-Key": "A" * 22 + "==", "Sec-WebSocket-Version": "13"}
        with closing(HTTPConnection(address.netloc)) as connection, suppress(ConnectionError):
            connection.request("GET", path, headers=upgrade)
            return connection.getresponse().status

    assert address.hostname == "127.0.0.1"
    assert status(address.path, "http://localhost:1") == 101
    assert status(address.path, "http://localhost:2") == 403
    assert status("/guess/socket", "http://localhost:1") == 403
    widget.close()
    widget._server.wait()
    assert status(address.path, "http://localhost:1") is None


def test_a_bad_setting_is_refused_at_once():
    with pytest.raises(v.VivantError, match="Did you mean 'height'"):
        v.widget(Tide, params={"hight": 3})
    widget = v.widget(Tide, params={"height": 3})
    with pytest.raises(v.VivantError, match="from 1 to 40"):
        widget.set(height=99)
    assert widget.params == {"height": 3}


def test_a_parameter_is_an_attribute_and_a_slip_is_refused():
    widget = v.widget(Tide)
    widget.height = 9
    assert (widget.height, widget.params) == (9, {"height": 9})
    for name, value, words in ("height", 99, "from 1 to 40"), ("hieght", 3, "mean 'height'"):
        with pytest.raises(v.VivantError, match=words):
            setattr(widget, name, value)


def test_a_scene_that_fails_shows_its_cause_and_no_traceback(tmp_path):
    @v.animation
    def typo(f):
        yield cirle  # noqa: F821

    data, _ = shown(typo)
    assert WIDGET in data and "name 'cirle' is not defined" in data["text/plain"]
    assert len(data["text/plain"].splitlines()) == 2
    (tmp_path / "typo.py").write_text("\nimprot vivant")
    with pytest.raises(v.VivantError, match=r"typo\.py, line 2: SyntaxError") as raised:
        v.widget(tmp_path / "typo.py")
    assert len(raised.traceback) == 2


CELLS = [
    """import vivant as v
seen = {"frames": 0}

class Board(v.Simulation, size=(400, 200), background="#28c85a"):
    height = v.param(20, 1, 100)
    label = v.param("Hello")

    def start(self, box, rng):
        return 0

    def step(self, state, tick):
        seen.setdefault("keys", set()).update(tick.keys)
        return state

    def view(self, state, f):
        seen.update(frames=seen["frames"] + 1, label=self.label, at=f.pointer and f.pointer.at)
        if self.height == 14:
            print("at fourteen")
        yield v.rect(0, 0, 400, self.height, fill=blue if self.height == 13 else "red")

v.circle((900, 900), 20)""",
    "live = v.widget(Board)\nlive",
    "\n" * 60,
]


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    lab = Lab(tmp_path_factory.mktemp("lab"))
    yield lab
    lab.close()


def test_in_jupyterlab(chromium, lab):
    """One long visit, since JupyterLab is slow to open."""
    with chromium.new_context(
        viewport={"width": 700, "height": 560}, device_scale_factor=2
    ) as user:
        page = user.new_page()
        lab.open(page, "board.ipynb", CELLS)
        lab.do(page, "notebook:run-all-cells")
        lab.do(page, "notebook:move-cursor-up")
        canvas = page.locator(".vv-stage canvas")
        canvas.scroll_into_view_if_needed()
        until(lambda: lab.value(page, "seen['frames']") > 5)

        check_pointer_position(page, lab, canvas)
        check_controls_both_ways(page, lab, canvas)
        check_keys_reach_the_scene_and_ctrl_s_saves(page, lab, canvas)
        check_a_typo_keeps_the_last_frame(page, lab, canvas)
        check_it_rests_off_screen(page, lab, canvas)
        check_a_cells_scene_renders_with_workers(page, lab)
        check_the_saved_still(page, lab)


def band_height(canvas):
    column = canvas_pixels(canvas)[:, 0]
    return round(200 * (column[:, 1] < 100).mean())


def check_pointer_position(page, lab, canvas):
    page.locator(".vv-widget").evaluate("(widget) => widget.style.scale = 0.5")
    canvas.evaluate("(canvas) => canvas.scrollIntoView({ block: 'center' })")
    assert canvas.bounding_box()["width"] == 200
    canvas.hover()
    until(lambda: lab.value(page, "seen['at']") == pytest.approx([200, 100], abs=1))
    page.locator(".vv-widget").evaluate("(widget) => widget.style.scale = 1")


def check_controls_both_ways(page, lab, canvas):
    slider = page.get_by_role("slider", name="height")
    slider.click()
    height = until(lambda: (found := lab.value(page, "live.params['height']")) > 40 and found)
    assert height < 60
    until(lambda: band_height(canvas) == height)

    # Typed key by key: JupyterLab has commands on these letters.
    label = page.get_by_label("label", exact=True)
    label.fill("")
    label.press_sequentially(LABEL)
    until(lambda: lab.value(page, "seen['label']") == LABEL)
    assert page.locator("eel").count() == 0

    lab.value(page, "live.set(height=77), setattr(live, 'seed', 4)")
    expect(page.get_by_label("height", exact=True).first).to_have_value("77")
    expect(page.get_by_label("seed", exact=True)).to_have_value("4")
    until(lambda: band_height(canvas) == 77)


def check_keys_reach_the_scene_and_ctrl_s_saves(page, lab, canvas):
    canvas.click()
    for key in "d", "d", "x", "a", "ArrowDown", "ArrowUp":
        page.keyboard.press(key)
    until(lambda: lab.value(page, "sorted(seen['keys'])") == ["a", "d", "down", "up", "x"])
    assert page.evaluate("jupyterapp.shell.currentWidget.model.cells.length") == len(CELLS)
    page.keyboard.press("Control+s")
    until(lambda: WIDGET in (lab.folder / "board.ipynb").read_text())

    enter(page, "height", "14")
    until(lambda: lab.value(page, "live.params['height']") == 14)
    expect(page.locator(".vv-printed")).to_contain_text("at fourteen")
    enter(page, "height", "77")
    until(lambda: band_height(canvas) == 77)


def check_a_typo_keeps_the_last_frame(page, lab, canvas):
    problem = page.locator(".vv-problem")
    lab.value(page, "live.set(height=13)")
    expect(problem).to_contain_text("NameError: name 'blue' is not defined")
    expect(problem).to_contain_text("The cell, line 19")
    assert band_height(canvas) == 77
    lab.value(page, "live.set(height=30)")
    expect(problem).to_be_hidden()
    until(lambda: band_height(canvas) == 30)


def check_it_rests_off_screen(page, lab, canvas):
    def frames_while_the_page_paints():
        before = lab.value(page, "seen['frames']")
        page.evaluate(
            "async () => { for (let n = 20; n--; ) await new Promise(requestAnimationFrame) }"
        )
        return lab.value(page, "seen['frames']") - before

    scroller = page.locator(".jp-WindowedPanel-outer")
    top = scroller.evaluate("(each) => [each.scrollTop, each.scrollTop = each.scrollHeight][0]")
    until(lambda: frames_while_the_page_paints() == 0)
    page.get_by_role("slider", name="height").evaluate(
        "(slider) => { slider.value = 41; slider.dispatchEvent(new Event('input')) }"
    )
    until(lambda: lab.value(page, "live.params['height']") == 42)
    lab.value(page, "live.set(height=30)")
    scroller.evaluate("(each, top) => each.scrollTop = top", top)
    until(frames_while_the_page_paints)
    page.get_by_role("button", name="Pause", exact=True).click()
    until(lambda: frames_while_the_page_paints() == 0)


def check_a_cells_scene_renders_with_workers(page, lab):
    for name, workers in ("one.mp4", 1), ("two.mp4", 2):
        lab.value(page, f"v.render(live.scene, {name!r}, duration=1, workers={workers}).frames")
        frames = np.asarray(decode(lab.folder / name), dtype=int)
        assert frames.shape[:3] == (30, 200, 400)
        assert np.abs(frames[:, 24, 200, :3] - (255, 0, 0)).max() < 12
        assert np.abs(frames[:, 100, 200, :3] - (40, 200, 90)).max() < 6


def check_the_saved_still(page, lab):
    lab.do(page, "docmanager:save")
    picture, scene, _ = json.loads((lab.folder / "board.ipynb").read_text())["cells"]
    assert still(picture["outputs"][-1]["data"]).shape == (96, 96, 4)
    assert tuple(still(scene["outputs"][-1]["data"])[100, 200]) == (40, 200, 90, 255)

    # With a new kernel, JupyterLab itself shows it too.
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    lab.open(page, "board.ipynb")
    expect(page.get_by_text("Run the cell to play it.")).to_be_visible()
    image = page.locator(".vv-fallback img")
    assert PIL.Image.open(io.BytesIO(image.screenshot())).getpixel((400, 200))[:3] == (40, 200, 90)
