"""One script of real input gives the same frames in every host, and in a render."""

import json
import subprocess
import sys

import numpy as np
import pytest
from browsing import canvas_pixels, serving
from controls import enter, visit
from desktop import virtual_display
from hosting import studio, voila
from waiting import PATIENCE, until

import vivant as v
from vivant.scene.input.events import event_from

# Whole pixels only, so that every painter gives the same.
SCENE = """
import vivant as v

class Tally(v.Simulation, size=(300, 100), background="white"):
    gain = v.param(1, 0, 9)

    def start(self, box, rng):
        return [int(rng.integers(100)), 0, 0, 0]

    def step(self, state, tick):
        state[0] += self.gain + int(tick.rng.integers(3))
        state[1] += 5 * len(tick.keys)
        for pointer in tick.pointers:
            state[2] += 9 * pointer.pressed + pointer.down
            state[3] += round(pointer.at[0] / 10) + round(5 * pointer.presence)
        return state

    def view(self, state, f):
        for row, each in enumerate(state):
            yield v.rect(0, 20 * row, 1 + each % 299, 20, fill="black")
"""
SEED = 3
# What happens before each step.
SCRIPT = [
    {"type": "pointer", "id": 0, "at": [30, 50], "down": False},
    {"type": "pointer", "id": 0, "at": [90, 50], "down": False},
    {"type": "pointer", "id": 0, "at": [90, 50], "down": True},
    {"type": "pointer", "id": 0, "at": [90, 50], "down": False},
    {"type": "key", "name": "a", "down": True},
    {"type": "pointer", "id": 0, "at": [200, 20], "down": False},
    {"type": "key", "name": "a", "down": False},
    {"type": "set", "name": "gain", "value": 7},
    {"type": "gone", "id": 0},
    {"type": "set", "name": "gain", "value": 2},
]
# From here on, time passes only when the test says.
HOLD_TIME = """() => {
    const request = requestAnimationFrame;
    window.time = performance.now();
    performance.now = () => time;
    window.requestAnimationFrame = (then) => request(() => then(time));
    return new Promise((done) => request(() => request(done)));
}"""
IN_A_WINDOW = f"""
import json, sys
import numpy as np
from vivant.hosts.window.window import Window, open_screen, pygame, start_display
from vivant.live.local import LocalSession

start_display()
window = Window(LocalSession("tally.py"), open_screen("", (300, 100), "cpu"))
window.session.restart({SEED})
frames, is_down = [], False
for step, event in enumerate([{{}}, *json.load(sys.stdin)]):
    pygame.event.clear()
    match event:
        case {{"type": "pointer", "at": at, "down": down}}:
            kinds = {{1: pygame.MOUSEBUTTONDOWN, 0: pygame.MOUSEMOTION, -1: pygame.MOUSEBUTTONUP}}
            pygame.event.post(pygame.Event(kinds[down - is_down], pos=at, button=1))
            is_down = down
        case {{"type": "gone"}}:
            pygame.event.post(pygame.Event(pygame.WINDOWLEAVE))
        case {{"type": "key", "down": down}}:
            kind = pygame.KEYDOWN if down else pygame.KEYUP
            pygame.event.post(pygame.Event(kind, key=pygame.K_a))
        case {{"type": "set"}}:
            window.session.handle(event)
    window.frame(step / 60)
    frames.append(pygame.surfarray.array3d(window.screen.window.get_surface()).swapaxes(0, 1))
np.save("frames.npy", frames)
"""


@pytest.fixture
def frames(tmp_path):
    """Of a render of the script."""
    (tmp_path / "tally.py").write_text(SCENE)
    events = [(step, event_from(each)) for step, each in enumerate(SCRIPT, start=1)]
    run = v.Run(v.load(tmp_path / "tally.py"), seed=SEED, events=events)
    made = [v.rasterize(run.picture(n / 60), run.size)[..., :3] for n in range(len(SCRIPT) + 1)]
    assert len({each.tobytes() for each in made}) == len(made)
    return made


def perform(page, frames, set_value):
    canvas = page.locator('canvas[width="300"]')
    canvas.wait_for(timeout=1000 * PATIENCE)
    page.evaluate(HOLD_TIME)
    set_value("seed", SEED)
    is_down = False
    for event, frame in zip([{}, *SCRIPT], frames, strict=True):
        box = canvas.bounding_box()
        match event:
            case {"type": "pointer", "at": (x, y), "down": down}:
                page.mouse.move(box["x"] + x, box["y"] + y)
                if down != is_down:
                    (page.mouse.down if (is_down := down) else page.mouse.up)()
            case {"type": "gone"}:
                page.mouse.move(box["x"] + 400, box["y"])
            case {"type": "key", "name": name, "down": down}:
                (page.keyboard.down if down else page.keyboard.up)(name)
            case {"type": "set", "name": name, "value": value}:
                set_value(name, value)
        if event:
            page.evaluate("time += 1000 / 60")
        until(lambda frame=frame: np.array_equal(canvas_pixels(canvas)[..., :3], frame))


def test_in_the_window(frames, tmp_path):
    with virtual_display() as display:
        command, script = [sys.executable, "-c", IN_A_WINDOW], json.dumps(SCRIPT).encode()
        subprocess.run(command, input=script, cwd=tmp_path, env=display, check=True)
    assert np.array_equal(np.load(tmp_path / "frames.npy"), frames)


def test_in_the_studio(frames, chromium, tmp_path):
    with studio(tmp_path, "tally.py") as process, visit(chromium, process.url) as page:
        page.locator(".vv-stage").evaluate("(stage) => stage.style.width = '300px'")
        perform(page, frames, lambda name, value: enter(page, name, str(value)))


def test_in_the_widget(frames, chromium, tmp_path):
    with voila(tmp_path, [SCENE, "Tally"]) as url, chromium.new_page() as page:
        page.goto(url, timeout=1000 * PATIENCE)
        perform(page, frames, lambda name, value: enter(page, name, str(value)))


def test_in_a_page(frames, chromium, tmp_path):
    v.web(tmp_path / "tally.py", tmp_path / "site", offline=True)
    with serving(tmp_path / "site") as url, chromium.new_page() as page:
        page.goto(url)
        element = page.locator("vivant-scene")
        element.evaluate(
            "(it) => it.style = 'position: fixed; inset: 0; width: 300px; height: 100px'"
        )
        setter = "(it, [name, value]) => it.setAttribute(name, value)"
        perform(page, frames, lambda *pair: element.evaluate(setter, list(pair)))
