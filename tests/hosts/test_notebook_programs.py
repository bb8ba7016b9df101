"""The widget in Notebook 7, Voila, marimo and nbconvert's page, in Chromium."""

import io
import subprocess
import sys
from contextlib import closing, contextmanager

import PIL.Image
import pytest
from browsing import canvas_pixels
from controls import field
from hosting import NO_SOCKET, Notebook7, own_settings, served, voila, write_notebook
from playwright.sync_api import expect
from waiting import PATIENCE, until

SCENE = """import vivant as v

@v.animation(size=(300, 100), background="#28c85a")
def band(f, height=v.param(20, 1, 100)):
    yield v.rect(0, 0, 300, height, fill="blue" if "d" in f.keys else "red")
"""
BOX = "import ipywidgets\nipywidgets.HBox([v.widget(band), v.widget(band, size=(330, 110))])"
CAPTION = "Run the cell to play it."


@contextmanager
def page_of(chromium, way="socket"):
    """It can reach this machine alone. By way of the comm, it cannot reach the kernel's socket."""
    with chromium.new_context(viewport={"width": 1000, "height": 900}) as context:
        context.route(lambda url: url.startswith("https:"), lambda route: route.abort())
        if way == "comm":
            context.add_init_script(NO_SOCKET)
        context.set_default_timeout(1000 * PATIENCE)
        yield context.new_page()


def band_of(widget):
    """Its height in scene units, and its colour."""
    column = canvas_pixels(widget.locator("canvas"))[:, 0]
    return round(100 * (column[:, 1] < 100).mean()), column[0, :3].tolist()


def check_it_is_live(page, widget):
    expect(widget).to_have_attribute("data-state", "live")
    field(widget, "height").fill("60")
    page.keyboard.press("Enter")
    until(lambda: band_of(widget) == (60, [255, 0, 0]))
    widget.locator("canvas").click()
    page.keyboard.down("d")
    until(lambda: band_of(widget) == (60, [0, 0, 255]))
    page.keyboard.up("d")


def check_side_by_side(first, second):
    expect(second).to_have_attribute("data-state", "live")
    left, right = (each.locator("canvas").bounding_box() for each in (first, second))
    assert (left["width"], right["width"], left["y"]) == (300, 330, right["y"])


def check_stills(page, count):
    expect(page.get_by_text(CAPTION).locator("visible=true")).to_have_count(count)
    images = page.locator(":is(.vv-still, .vv-fallback img):visible").all()
    assert len(images) == count
    for image in images:
        assert PIL.Image.open(io.BytesIO(image.screenshot())).getpixel((99, 80))[:3] == (
            40,
            200,
            90,
        )


def test_in_notebook_7(chromium, tmp_path):
    cells = [SCENE, "live = v.widget(band)\nlive", "live", BOX]
    manager = tmp_path / ".jupyter/lab/user-settings/@jupyter-widgets/jupyterlab-manager"
    manager.mkdir(parents=True)
    (manager / "plugin.jupyterlab-settings").write_text('{"saveState": true}')
    with closing(Notebook7(tmp_path)) as notebook, page_of(chromium) as page:
        page.set_viewport_size({"width": 1000, "height": 1400})
        notebook.open(page, "band.ipynb", cells)
        notebook.do(page, "notebook:run-all-cells")
        first, again, *boxed = (page.locator(".vv-widget").nth(n) for n in range(4))
        check_side_by_side(*boxed)
        check_it_is_live(page, first)
        expect(field(again, "height")).to_have_value("60")
        until(lambda: band_of(again)[0] == 60)
        assert notebook.value(page, "live.height") == 60
        expect(page.get_by_text(CAPTION).locator("visible=true")).to_have_count(0)

        for _ in range(3):
            notebook.do(page, "notebook:run-all-cells")
        open_widgets = "ipywidgets.widgets.widget._instances.values()"
        scenes = f"[each for each in {open_widgets} if hasattr(each, 'save_take')]"
        assert notebook.value(page, f"len({scenes})") == 3

        check_side_by_side(*boxed)
        notebook.do(page, "docmanager:save")
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        check_stills(page, 4)
        expect(page.get_by_role("slider").locator("visible=true")).to_have_count(0)

        # The widgets come back from the state that was saved with the notebook.
        notebook.open(page, "band.ipynb")
        expect(page.locator(".vv-widget")).to_have_count(4)
        check_stills(page, 4)


@pytest.mark.parametrize("way", ["socket", "comm"])
def test_in_voila(chromium, tmp_path, way):
    with voila(tmp_path, [SCENE, "band", BOX]) as url, page_of(chromium, way) as page:
        direct = set()
        page.on("websocket", lambda each: each.on("framereceived", lambda _: direct.add(each.url)))
        page.goto(url)
        alone, *boxed = (page.locator(".vv-widget").nth(n) for n in range(3))
        check_it_is_live(page, alone)
        check_side_by_side(*boxed)
        expect(page.get_by_text(CAPTION).locator("visible=true")).to_have_count(0)
        assert sum(url.endswith("/socket") for url in direct) == (3 if way == "socket" else 0)


@pytest.mark.parametrize("way", ["socket", "comm"])
def test_in_marimo(chromium, tmp_path, way):
    cells = [
        ("", SCENE + "return v, band"),
        ("band", "band\nreturn"),
        ("v, band", "v.widget(band)\nreturn"),
        ("v", "v.rect(0, 0, 92, 40, fill='red')\nreturn"),
    ]
    source = "import marimo\napp = marimo.App()\n" + "".join(
        f"@app.cell\ndef _({names}):\n    " + code.replace("\n", "\n    ") + "\n"
        for names, code in cells
    )
    (tmp_path / "app.py").write_text(source + "if __name__ == '__main__':\n    app.run()\n")
    words = "marimo", "run", "app.py", "--headless", "--host", "127.0.0.1", "--port", "{}"
    with served(tmp_path, *words) as url, page_of(chromium, way) as page:
        page.goto(url)
        for number in range(2):
            check_it_is_live(page, page.locator(".vv-widget").nth(number))
        assert page.locator("img:visible").last.bounding_box()["width"] == 92 + 8


def test_a_page_from_nbconvert_shows_the_stills(chromium, tmp_path):
    write_notebook(tmp_path / "band.ipynb", [SCENE, "band", BOX])
    command = [sys.executable, "-m", "nbconvert", "--execute", "--to", "html", "band.ipynb"]
    subprocess.run(command, cwd=tmp_path, env=own_settings(tmp_path), check=True)
    with page_of(chromium) as page:
        page.goto((tmp_path / "band.html").as_uri())
        check_stills(page, 3)
