import re
import subprocess
import sys
from contextlib import contextmanager

import numpy as np
import pytest
from desktop import virtual_display
from PIL import ImageGrab
from pixels import psnr
from waiting import until

import vivant as v

SCENE = """
import vivant as v

@v.animation(size=(200, 100), background="navy")
def still(f):
    yield v.rect(0, 0, 40, 20, fill="red")
    yield v.circles([(100, 50), (190, 90)], 20, "gold").fade(0.8)
"""
CHOOSE = """
import sys
from vivant.hosts.window import screen
import pygame
{}
screen.start_display()
opened = screen.open_screen("", (64, 48), {!r})
opened.show(__import__("vivant").rect(0, 0, 64, 48, fill="red"))
closes = pygame.event.get((pygame.QUIT, pygame.WINDOWCLOSE))
print(type(opened).__name__, opened.size, len(closes))
"""
HAS_CARD = "screen._GPU_FILES = ('null',)"
IS_HARDWARE = "import re, vivant.paint.gpu.device as d; d._SOFTWARE = re.compile('^$')"


@pytest.fixture(scope="module")
def display():
    with virtual_display() as environment:
        yield environment


def xdotool(display, *words):
    command = ["xdotool", *map(str, words)]
    return subprocess.run(command, env=display, capture_output=True, text=True).stdout.strip()


@contextmanager
def playing(display, folder):
    (folder / "scene.py").write_text(SCENE)
    # Any read of pixels would fail the frame.
    code = "import moderngl as m; del m.Framebuffer.read, m.Framebuffer.read_into, m.Texture.read\n"
    command = [sys.executable, "-c", code + "from vivant.cli.main import main; main()"]
    command += ["play", "scene.py", "--size", "400x200", "--painter", "gpu"]
    with subprocess.Popen(command, cwd=folder, env=display, stderr=subprocess.PIPE) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize("forces_egl", ["0", "1"], ids=["glx", "egl"])
def test_it_follows_resizing_and_full_screen(display, tmp_path, forces_egl):
    with playing({**display, "SDL_VIDEO_X11_FORCE_EGL": forces_egl}, tmp_path) as process:
        window = until(lambda: xdotool(display, "search", "--onlyvisible", "--pid", process.pid))

        def shows(size):
            run = v.Run(v.load(tmp_path / "scene.py"), size=size)
            facts = xdotool(display, "getwindowgeometry", "--shell", window)
            x, y = (int(re.search(rf"\b{name}=(-?\d+)", facts)[1]) for name in "XY")
            shown = ImageGrab.grab((x, y, x + size[0], y + size[1]), xdisplay=display["DISPLAY"])
            return psnr(np.array(shown), v.rasterize(run.picture(0), size)) > 45

        until(lambda: shows((400, 200)))
        for size in (500, 350), (130, 90):
            xdotool(display, "windowsize", window, *size)
            until(lambda size=size: shows(size))
        xdotool(display, "windowfocus", "--sync", window, "key", "f")
        until(lambda: shows((800, 600)))
        xdotool(display, "windowfocus", "--sync", window, "key", "f")
        until(lambda: shows((130, 90)))
        xdotool(display, "windowfocus", "--sync", window, "key", "Escape")
        said = process.communicate(timeout=60)[1].decode()
    assert process.returncode == 0
    assert said.count("software driver") == 1 and "Error" not in said


def choose(display, setup, painter):
    command = [sys.executable, "-c", CHOOSE.format(setup, painter)]
    return subprocess.run(command, env=display, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("setup", "expected"),
    [
        (f"{HAS_CARD}\n{IS_HARDWARE}", "GpuScreen"),
        (HAS_CARD, "CpuScreen"),
        (f"{HAS_CARD}; sys.modules['moderngl'] = None", "CpuScreen"),
        (f"{HAS_CARD}; screen.os.environ['MESA_GL_VERSION_OVERRIDE'] = '2.1'", "CpuScreen"),
        (f"screen._GPU_FILES = ()\n{IS_HARDWARE}", "CpuScreen"),
    ],
    ids=["hardware", "software", "no-extra", "old-driver", "no-card"],
)
def test_it_quietly_picks_the_gpu_only_where_there_is_one(display, setup, expected):
    done = choose(display, setup, None)
    assert (done.stdout, done.stderr) == (f"{expected} (64, 48) 0\n", "")


def test_asking_for_a_gpu_that_is_not_there_names_the_cause(display):
    done = choose({**display, "MESA_GL_VERSION_OVERRIDE": "2.1"}, "", "gpu")
    assert re.search(r"VivantError: The GPU painter needs OpenGL 3\.3.*\(.+\)", done.stderr)
