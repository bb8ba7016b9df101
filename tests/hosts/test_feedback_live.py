"""A scene with a field and `f.previous`, in the window and in the studio."""

import subprocess
import sys

import numpy as np
import pytest
from browsing import canvas_pixels
from controls import enter, visit
from desktop import virtual_display
from hosting import studio
from waiting import PATIENCE, until

# Stripes come in at the left, a pixel a step, and after a second the picture holds still.
SCENE = """
import numpy as np
import vivant as v

@v.animation(size=(60, 20), background="black", clear=False)
def belt(f):
    step = round(60 * f.t)
    if step < 60:
        yield f.previous.shade(lambda x, y, under: under(x - 1, y))
        yield v.field(lambda x, y: (step // 5 % 2, np.floor(y / 10), 1), size=(1, 20))
"""
IN_A_WINDOW = """
import sys
import numpy as np
import vivant as v
from vivant.hosts.window.window import Window, open_screen, start_display
from vivant.live.local import LocalSession

start_display()
window = Window(LocalSession("belt.py"), open_screen("", (60, 20), sys.argv[1]))
present, shown = window._present, []
window._present = lambda picture: [present(picture), shown.append(picture)]
while window.session.step < 60:
    window.frame(len(shown) / 30)
    assert window.session.problem is None
np.save("frame.npy", v.rasterize(shown[-1], (60, 20)))
"""
Y, X = np.mgrid[:20, :60]
STRIPES = 255 * np.dstack([(59 - X) // 5 % 2, Y // 10, X >= 0, X >= 0])


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "belt.py").write_text(SCENE)
    return tmp_path


@pytest.mark.parametrize("painter", ["cpu", "gpu"])
def test_in_the_window(folder, painter):
    with virtual_display() as display:
        command = [sys.executable, "-c", IN_A_WINDOW, painter]
        subprocess.run(command, cwd=folder, env=display, check=True)
    assert np.array_equal(np.load(folder / "frame.npy"), STRIPES)


def test_in_the_studio(folder, chromium):
    with studio(folder, "belt.py") as process, visit(chromium, process.url) as page:
        page.locator(".vv-stage").evaluate("(stage) => stage.style.width = '60px'")
        canvas = page.locator('canvas[width="60"]')
        canvas.wait_for(timeout=1000 * PATIENCE)
        enter(page, "seed", "1")  # It starts again at this size.
        until(lambda: np.array_equal(canvas_pixels(canvas), STRIPES))
