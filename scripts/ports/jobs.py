"""The main jobs, run by another system's Python in the current folder. It prints one JSON object.

Stills are left in the folder, to be compared with this machine's.
"""

import json
import socket
import subprocess
import sys
import traceback
from contextlib import ExitStack
from pathlib import Path

import av

import vivant as v

STILLS = {name: {"at": 1.0, "size": (320, 180)} for name in ("aquarium", "lagoon", "meteors")}
_DOT = """
import vivant as v

@v.animation(size=(64, 48), background="navy")
def dot(f):
    yield v.circle((10 + 20 * f.t, 24), 8, fill="gold")
    yield v.text("Ag", (4, 20), 16, "white")
"""


def stills():
    for name, settings in STILLS.items():
        v.render(name, f"{name}.png", **settings)


def video():
    v.render("dot.py", "dot.mp4", duration=1, workers=2 if sys.platform == "win32" else 1)
    with av.open("dot.mp4") as clip:
        frames = [each.to_ndarray(format="rgb24") for each in clip.decode(video=0)]
    assert len(frames) == 30
    assert frames[15][28, 20, 0] > 200 > frames[0][28, 22, 0]


def vectors():
    for name, start in {"dot.pdf": b"%PDF", "dot.svg": b"<svg", "dot.lottie": b"PK"}.items():
        v.render("dot.py", name)
        assert start in Path(name).read_bytes()[:200]


def artwork():
    """A filter that is left to resvg."""
    Path("art.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"><filter id="f">'
        '<feFlood flood-color="lime"/></filter><rect width="8" height="8" filter="url(#f)"/></svg>'
    )
    pixels = v.rasterize(v.load_svg("art.svg").picture, (8, 8))
    assert pixels[4, 4].tolist() == [0, 255, 0, 255]


def page():
    assert v.web("dot.py", "site").runtimes == {"dot": "light"}


def window():
    """Through the command, which closes when its scene asks SDL to."""
    closing = "    if f.t > 0.5:\n        import pygame\n        pygame.event.post(pygame.Event(pygame.QUIT))\n"  # noqa: E501
    Path("closing.py").write_text(_DOT + closing)
    assert v.play("closing.py").world.step >= 30


def busy_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        command = [sys.executable, "-m", "vivant", "studio", "dot.py", "--port", port]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert "It is in use" in done.stderr, done.stderr


def held_output():
    """Refused at once if a player has it open, and kept if a player opens it meanwhile."""
    Path("held.mp4").write_bytes(b"old")
    with ExitStack() as player:

        def hold(*_):
            player.enter_context(Path("held.mp4").open("rb"))

        assert "held-2.mp4" in _refusal("held.mp4", progress=hold)
        assert "Close it" in _refusal("held.mp4")
    assert Path("held.mp4").read_bytes() == b"old"
    av.open("held-2.mp4").close()


def _refusal(output, **options):
    try:
        v.render("dot.py", output, duration=0.5, **options)
    except v.VivantError as error:
        return str(error)
    return ""


if __name__ == "__main__":
    Path("dot.py").write_text(_DOT)
    jobs = [stills, video, vectors, artwork, page, window]
    failures = {}
    for job in jobs + ([busy_port, held_output] if sys.platform == "win32" else []):
        try:
            job()
            failures[job.__name__] = ""
        except Exception:
            failures[job.__name__] = traceback.format_exc()
    print(json.dumps(failures))
