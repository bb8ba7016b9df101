"""Pictures that would exhaust memory or never end are refused at once."""

import json
import subprocess
import sys

import pytest

import vivant as v

REFUSALS = {
    "repeat(lambda p: v.group(p, p.move(1, 0)), 30)": "pictures within a picture",
    "repeat(lambda p: p.shadow((1, 1), 1), 30)": "pictures within a picture",
    "repeat(lambda p: v.image(v.group(p, p), size=(9, 9)), 30)": "pictures within a picture",
    "repeat(lambda p: v.group(p, p), 20, v.circles([(0, 0)] * 9999, 1))": "points, letters",
    "repeat(lambda p: v.group(p, p), 20, v.polyline([(0, 0)] * 9999))": "points, letters",
    "repeat(lambda p: v.group(p, p), 20, v.text('a' * 999, (0, 0)))": "points, letters",
    "v.group([[DOT] * 1000] * 1001)": "pictures in a group",
    "v.group([[[DOT] * 1000] * 1000] * 1000)": "pictures in a group",
    "v.group(itertools.repeat(DOT) for _ in range(9))": "pictures in a group",
    "v.group(repeat(lambda p: [p, p], 40, []))": "lists of pictures",
    "v.group(repeat(lambda p: [p], 5000))": "levels of nested lists",
    "repeat(lambda p: v.image((p, (9, 9))), 120)": "levels of nested groups",
    "repeat(lambda p: v.crowd((p, (9, 9)), [(0, 0)]), 120)": "levels of nested groups",
    "repeat(lambda p: DOT.mask(p), 120)": "levels of nested groups",
    "repeat(lambda p: p.blur(1), 120)": "levels of nested groups",
    "v.line((0, 0), (9, 9), dash=(1e39, 3))": "`dash` is too large",
    "v.line((0, 0), (9, 9), dash=(1e308, 1e308))": "`dash` is too large",
    "v.line((0, 0), (9, 9), dash=(1e-50, 1e-50))": "`dash` takes lengths",
    "v.line((0, 0), (9, 9), dash=3)": "`dash` takes lengths",
    "v.line((0, 0), (9, 9), dash=(1e-9, 1e-9))": "dashes along an outline",
    "v.circle((0, 0), 1e9, dash=(3, 3))": "dashes along an outline",
    "v.polyline([(0, 0), (1e4, 0)] * 999, dash=(1, 1))": "dashes along an outline",
    "v.line((0, 0), (9, 9), dash=[1] * 10**6)": "lengths in a dash pattern",
    "v.line((0, 0), (9, 9), width=1e39)": "`width` is too large",
    "v.text('a', (0, 0), 1e39)": "`size` is too large",
    "v.linear_gradient((0, 0), (9, 0), ['red', 'blue'] * 10**6)": "colours in a gradient",
}
SCRIPT = """
import itertools, json, sys
import vivant as v
if sys.platform == "linux":
    import resource
    held = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (held + 2**28,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (15, 15))
DOT = v.circle((5, 5), 3)
def repeat(step, times, picture=DOT):
    for _ in range(times):
        picture = step(picture)
    return picture
said = {}
for source in json.load(sys.stdin):
    try:
        eval(source)
    except v.VivantError as error:
        said[source] = str(error)
print(json.dumps(said))
"""


@pytest.fixture(scope="module")
def said():
    """What each is told, in one process with 256 MB and 15 seconds of processor time to spend."""
    command, sources = [sys.executable, "-c", SCRIPT], json.dumps(list(REFUSALS))
    done = subprocess.run(command, input=sources, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("source", REFUSALS)
def test_it_is_refused_quickly_and_clearly(said, source):
    assert REFUSALS[source] in said[source] and len(said[source]) < 200


@pytest.mark.parametrize(
    "step",
    [
        lambda p: v.image((p, (9, 9))),
        lambda p: v.crowd((p, (9, 9)), [(4.5, 4.5)]),
        lambda p: v.rect(0, 0, 9, 9).mask(p),
        lambda p: p.blur(1e-3),
        lambda p: v.group(p, v.rect(0, 0, 1, 1).blend("screen")).clip(v.circle((4, 4), 9)),
    ],
)
def test_the_deepest_picture_of_each_kind_paints(step):
    pictures = [v.rect(0, 0, 9, 9)]
    with pytest.raises(v.VivantError, match="levels"):
        while True:
            pictures.append(step(pictures[-1]))
    # Painting wraps a picture in a few more groups.
    assert v.rasterize(pictures[-3], (9, 9))[4, 4].tolist() == [0, 0, 0, 255]


def test_what_lies_just_within_the_limits_still_draws():
    tile = v.image((v.group([v.rect(0, 0, 9, 9)] * 1000), (9, 9)))
    assert v.group([tile] * 10_000).node_count == 10_000
    for line in (
        v.line((0, 4), (9, 4), width=4, dash=(1e30, 3)),
        v.line((0, 0), (9, 0), dash=(1e6, 3)).scale(1e35).move(0, 4),
        v.line((0, 4), (1e12, 4), width=4, dash=(6, 3)),
        v.polyline([(0, 4), (9, 4), (9, 9)], width=4, miter_limit=1e39),
    ):
        assert v.rasterize(line, (9, 9))[4, 4, 3] == 255
