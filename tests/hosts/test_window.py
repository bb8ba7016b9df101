import json
import os
import re
import subprocess
import sys

import numpy as np
import pytest
from desktop import virtual_display
from PIL import Image, ImageGrab
from pythonosc.udp_client import SimpleUDPClient
from waiting import until

from vivant.loading import open_run
from vivant.scene.settings import Settings

SCENE = """
import vivant as v

class Chase(v.Simulation[list], size=(200, 100), background="#000080"):
    def start(self, box, rng):
        return [rng.random(), 0.0]

    def step(self, state, tick):
        for pointer in tick.pointers:
            state[0] += pointer.velocity[0] * tick.rng.random() + pointer.pressed
        state[1] += "left" in tick.keys
        return state

    def view(self, state, f):
        yield v.rect(0, 0, 20, 20, fill="lime" if state[1] else "red")
        yield (v.circle(each.at, 6, fill="white" if each.down else "yellow") for each in f.pointers)
"""
PLAY = "import sys, vivant; print(vivant.play('scene.py', size=(400, 200), {}).world.state)"


@pytest.fixture(scope="module")
def display():
    with virtual_display() as environment:
        yield environment


class Window:
    def __init__(self, display, folder, command):
        self.display, self.folder = display, folder
        (folder / "scene.py").write_text(SCENE)
        self.do("mousemove", 0, 0)
        with (folder / "log").open("w") as log:
            self.process = subprocess.Popen(
                [sys.executable, *command],
                cwd=folder,
                env=display,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )

    def find(self):
        self.id = until(lambda: self.do("search", "--onlyvisible", "--pid", self.process.pid))
        self.wait_for((5, 5), (255, 0, 0), or_anywhere=True)
        self.do("windowfocus", self.id)

    def do(self, *words):
        command = ["xdotool", *map(str, words)]
        return subprocess.run(
            command, env=self.display, capture_output=True, text=True
        ).stdout.strip()

    def grab(self):
        facts = dict(re.findall(r"(\w+)=(-?\d+)", self.do("getwindowgeometry", "--shell", self.id)))
        x, y, width, height = (int(facts.get(name, 1)) for name in ("X", "Y", "WIDTH", "HEIGHT"))
        return ImageGrab.grab((x, y, x + width, y + height), xdisplay=self.display["DISPLAY"])

    def wait_for(self, at, color, or_anywhere=False):
        if or_anywhere:
            until(lambda: (np.array(self.grab()) == color).all(axis=2).any())
        else:
            until(lambda: self.grab().getpixel(at) == color)

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def close(self):
        self.do("key", "Escape")
        printed = self.process.communicate(timeout=60)[0]
        assert self.process.returncode == 0, self.log
        return printed


@pytest.fixture
def launch(display, tmp_path):
    opened = []

    def start(*command):
        opened.append(Window(display, tmp_path, command))
        opened[-1].find()
        return opened[-1]

    yield start
    for window in opened:
        window.process.kill()
        window.process.communicate()


def test_a_performance_replays_to_the_same_state(launch, tmp_path):
    window = launch("-c", PLAY.format("record='take.jsonl'"))
    window.do("key", "n")
    until(lambda: "restart" in (tmp_path / "take.jsonl").read_text())
    window.do("mousemove", "--window", window.id, 200, 100)
    window.wait_for((200, 100), (255, 255, 0))
    window.do("mousemove", "--window", window.id, 300, 50, "mousedown", 1, "keydown", "Left")
    window.wait_for((300, 50), (255, 255, 255))
    window.wait_for((5, 5), (0, 255, 0))
    window.do("mouseup", 1, "keyup", "Left", "windowsize", window.id, 400, 400)
    window.wait_for((5, 105), (0, 255, 0))
    live_state = json.loads(window.close())

    assert '"at":[100.0,50.0]' in (tmp_path / "take.jsonl").read_text()
    replay = open_run(
        tmp_path / "scene.py", Settings(input=tmp_path / "take.jsonl", size=(3840, 2160))
    )
    replay.seek(replay.timeline.end)
    assert replay.world.state == live_state
    assert live_state[0] > 1


def test_a_typo_leaves_the_last_good_frame_and_a_fix_resumes(launch, tmp_path):
    window = launch("-m", "vivant", "play", "scene.py", "--size", "400x300")
    (tmp_path / "scene.py").write_text(SCENE.replace('"red"', "rde"))
    until(lambda: "scene.py, line 15: NameError" in window.log)
    window.wait_for((1, 298), (255, 122, 122))
    assert window.grab().getpixel((5, 55)) == (255, 0, 0)
    (tmp_path / "scene.py").write_text(SCENE.replace('"red"', '"cyan"'))
    window.wait_for((5, 55), (0, 255, 255))
    assert window.grab().getpixel((1, 298)) == (0, 0, 128)
    window.close()


def test_a_stuck_scene_leaves_the_window_alive_and_the_fix_loads(launch, tmp_path):
    window = launch("-m", "vivant", "play", "scene.py", "--size", "400x300")
    loop = SCENE.replace("        return state", "        while True: pass")
    (tmp_path / "scene.py").write_text(loop)
    until(lambda: "scene.py, line 12: The scene is stuck" in window.log)
    window.wait_for((1, 298), (255, 122, 122))
    (tmp_path / "scene.py").write_text(SCENE.replace('"red"', '"cyan"'))
    window.wait_for((5, 55), (0, 255, 255))
    (tmp_path / "scene.py").write_text(loop)
    window.wait_for((1, 298), (255, 122, 122))
    window.close()


def test_keys_pause_step_save_and_list_themselves(launch, tmp_path):
    (tmp_path / "Chase-001.png").write_text("precious")
    window = launch("-m", "vivant", "play", "scene.py", "--size", "400x200")
    window.do("key", "space", "keydown", "Left", "key", "p")
    until(lambda: "Saved Chase-002.png" in window.log)
    assert Image.open(tmp_path / "Chase-002.png").getpixel((5, 5)) == (255, 0, 0, 255)
    assert window.grab().getpixel((5, 5)) == (255, 0, 0)
    window.do("key", "period", "keyup", "Left")
    window.wait_for((5, 5), (0, 255, 0))
    window.do("key", "t")
    until(lambda: "Saved Chase-001.jsonl" in window.log)
    assert '"name":"left","down":true' in (tmp_path / "Chase-001.jsonl").read_text()
    window.do("key", "r")
    window.wait_for((5, 5), (255, 0, 0))
    window.do("key", "h")
    until(lambda: window.grab().getpixel((20, 150)) != (0, 0, 128))
    window.close()
    assert (tmp_path / "Chase-001.png").read_text() == "precious"


def test_a_kiosk_fills_the_screen_and_follows_osc(launch):
    window = launch("-m", "vivant", "play", "scene.py", "--kiosk", "--osc", "0")
    port = int(until(lambda: re.search(r"127.0.0.1:(\d+)", window.log))[1])
    client = SimpleUDPClient("127.0.0.1", port)

    def is_followed():
        client.send_message("/pointer/1", [0.5, 0.5])
        return window.grab().getpixel((400, 300)) == (255, 255, 0)

    until(lambda: window.grab().size == (800, 600))
    until(is_followed)
    window.close()


def test_fingers_are_pointers_of_their_own(display, tmp_path):
    code = """if True:
        import vivant as v
        from vivant.hosts.window.window import Window, open_screen, pygame, start_display
        from vivant.live.local import LocalSession
        start_display()
        scene = v.animation(size=(200, 100))(lambda f: [])
        player = Window(LocalSession(scene), open_screen("", (400, 200), "cpu"))
        kinds = 3 * [pygame.FINGERDOWN] + [pygame.FINGERMOTION, pygame.FINGERUP]
        for kind, finger, x in zip(kinds, [70, 80, 90, 80, 70], [.1, .2, .3, .5, .1]):
            pygame.event.post(pygame.Event(kind, touch_id=1, finger_id=finger, x=x, y=.5))
        for n in range(60):
            player.frame(n / 60)
        print([each.at for each in player.session.run.world.tracker.pointers(1) if each.down])
    """
    printed = subprocess.check_output([sys.executable, "-c", code], env=display, text=True)
    assert sorted(eval(printed)) == [(60, 50), (100, 50)]


def test_keys_have_the_names_that_a_page_gives_them(display):
    names = {
        "K_LCTRL": "ctrl",
        "K_RSHIFT": "shift",
        "K_LGUI": "meta",
        "K_LEFT": "left",
        "K_RETURN": "enter",
        "K_KP_ENTER": "enter",
        "K_KP1": "1",
        "K_KP_PLUS": "+",
        "K_LEFTBRACKET": "[",
        "K_RIGHTBRACKET": "]",
        "K_PAGEUP": "pageup",
        "K_SPACE": "space",
    }
    code = f"""if True:
        from vivant.hosts.window.devices import key_name, pygame
        pygame.display.init()
        keys = [getattr(pygame, key) for key in {list(names)}]
        print(ascii([key_name(key) for key in [*keys, 0xE9]]))
    """
    printed = subprocess.check_output([sys.executable, "-c", code], env=display, text=True)
    assert eval(printed) == [*names.values(), "é"]


def test_a_parked_mouse_is_no_visitor_in_a_kiosk(display):
    code = """if True:
        import vivant as v
        from vivant.hosts.window.window import Window, open_screen, pygame, start_display
        from vivant.live.local import LocalSession
        start_display()
        scene = v.animation(size=(20, 10))(lambda f: [])
        window = Window(LocalSession(scene), open_screen("", (20, 10), "cpu"), kiosk=True)
        pygame.event.post(pygame.Event(pygame.MOUSEMOTION, pos=(5, 5)))
        for n in range(41):
            window.frame(n / 10)
            if n in (20, 40):
                print(len(window.session.run.world.tracker.pointers(n / 10)))
    """
    printed = subprocess.check_output([sys.executable, "-c", code], env=display, text=True)
    assert printed.split() == ["1", "0"]


def test_with_no_display_it_points_to_render_and_studio(tmp_path):
    (tmp_path / "scene.py").write_text(SCENE)
    blind = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    command = [sys.executable, "-m", "vivant", "play", "scene.py", "--record", "take.jsonl"]
    done = subprocess.run(command, cwd=tmp_path, env=blind, capture_output=True, text=True)
    assert done.returncode == 1
    assert re.fullmatch("Error: .*no display.*vivant render.*vivant studio.*\n", done.stderr)
    assert not (tmp_path / "take.jsonl").exists()
