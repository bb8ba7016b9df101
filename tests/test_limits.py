"""Past each limit Vivant refuses at once, in a process too small to attempt the work."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from vivant import limits

CAPPED = """
import resource, struct, zlib
import numpy as np
import vivant as v
from vivant.loading import open_run
from vivant.scene.settings import Settings

def huge(*shape, dtype=float):
    return np.broadcast_to(np.zeros((), dtype), shape)

def sparse(name, size):
    with open(name, "wb") as file:
        file.truncate(size)
    return name

def png(width, height):
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0)
    with open("big.png", "wb") as file:
        file.write(b"\\x89PNG\\r\\n\\x1a\\n" + struct.pack(">I", 13) + header)
        file.write(struct.pack(">II", zlib.crc32(header), 0) + b"IDAT" + bytes(4))
    return "big.png"

def nested(picture):
    while True:
        picture = v.group(picture)

dot = v.circle((0, 0), 1)
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
try:
    {}
except v.VivantError as error:
    print(error)
"""


@pytest.mark.parametrize(
    ("attempt", "limit"),
    [
        ("v.rasterize(dot, (100_000, 100_000))", limits.CANVAS_SIDE),
        ("v.render(dot, 'out.mp4', size=(100_000, 2))", limits.CANVAS_SIDE),
        ("v.image(huge(50_000, 50_000, 4, dtype=np.uint8))", limits.IMAGE_PIXELS),
        ("v.image(png(50_000, 50_000))", limits.IMAGE_PIXELS),
        ("v.image(png(100_000_000, 1))", limits.IMAGE_SIDE),
        ("v.image(png(1, 100_000_000))", limits.IMAGE_SIDE),
        ("v.image(huge(1, 100_000_000, dtype=np.uint8))", limits.IMAGE_SIDE),
        ("v.crowd(dot, huge(10**9, 2))", limits.CROWD_MEMBERS),
        ("v.lines(huge(10**9, 2), (0, 0))", limits.CROWD_MEMBERS),
        ("v.polylines(huge(10**6, 1000, 2))", limits.CROWD_MEMBERS),
        ("v.polygon(huge(10**9, 2))", limits.PATH_POINTS),
        ("v.Path.from_svg('M0 0' + 'h1' * 6_000_000)", limits.PATH_POINTS),
        ("v.rope(huge(2, 2, dtype=np.uint8), huge(10**9, 2), width=1)", limits.PATH_POINTS),
        ("nested(dot)", limits.GROUP_DEPTH),
        ("v.group(iter(lambda: dot, None))", limits.GROUP_CHILDREN),
        ("v.text('x' * 10**6, (0, 0))", limits.TEXT_LENGTH),
        ("open_run(dot, Settings(input=sparse('take.jsonl', 10**10)))", limits.TAKE_BYTES),
        ("v.render('lagoon', 'out.png', at=30 * 86_400)", limits.SEEK_STEPS),
        ("v.Run(v.load('lagoon')).picture(30 * 86_400)", limits.SEEK_STEPS),
        (
            "v.render(v.animation(clear=False)(lambda f: dot), 'a.gif', start=3e6)",
            limits.SEEK_STEPS,
        ),
        ("v.load_svg(sparse('art.svg', 10**10))", limits.SVG_BYTES),
    ],
)
def test_past_a_limit_it_refuses_at_once(tmp_path, attempt, limit):
    command = [sys.executable, "-c", CAPPED.format(attempt)]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert re.search(f"{limit.what}.*The limit is {limit.most:,}", done.stdout), done.stderr[-500:]


def test_the_manual_states_every_limit():
    manual = (Path(__file__).parent.parent / "docs" / "limits.md").read_text("utf-8").lower()
    stated = [each for each in vars(limits).values() if isinstance(each, limits.Limit)]
    assert [
        each for each in stated if f"| {each.what.lower()} | {each.most:,} |" not in manual
    ] == []
