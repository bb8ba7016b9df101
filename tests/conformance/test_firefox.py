"""Still and animated SVG in Firefox, where a group that moves keeps its children from blending."""

from dataclasses import replace

import pytest
from conformance.cases import CASES, check
from conformance.effect_cases import EFFECT_CASES
from firefox import running_firefox
from pixels import over, psnr
from viewers import tweened_to

import vivant as v
from vivant.export.animated_svg import animated_svg
from vivant.paint.svg import to_svg

BLENDING = [case for case in CASES if case.picture.blends]


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    with running_firefox(tmp_path_factory.mktemp("firefox")) as browser:
        yield browser


@pytest.mark.parametrize("case", BLENDING + EFFECT_CASES, ids=repr)
def test_still_and_animated(firefox, case):
    # Each child in a moved group of its own.
    moved = v.group(v.group(child.move(-3, 0)).move(3, 0) for child in case.picture.children)
    check(
        replace(case, name=f"{case.name}, still"),
        firefox.draw_svg(to_svg(moved, case.size), case.size),
    )
    svg, t = tweened_to(case.picture, case.size)
    check(case, firefox.draw_svg(svg, case.size, t))


@v.animation(size=(100, 50), loop=1, background="#4080c0")
def lamps(f):
    disc = v.circle((10, 0), 12, fill="#806020").blend("screen")
    yield v.group(disc, v.rect(0, -2, 30, 4)).rotate(v.Turn.degrees(360 * f.phase)).move(30, 25)
    yield v.group(disc).move(60 + 10 * f.phase, 25)
    yield v.group(v.group(disc).move(0, 40), disc.move(80, 0))


@pytest.mark.parametrize("size", [(100, 50), (250, 125)])
def test_a_scene_at_any_size(firefox, size):
    run = v.Run(lamps, size=size)
    moving = animated_svg((run.picture(n / 20) for n in range(20)), size, 20)
    for svg, t in [(to_svg(run.picture(0), size), None), (moving, 0.0), (moving, 0.425)]:
        shown = firefox.draw_svg(svg, size, t)
        # 1 - (1 - backdrop) (1 - source)
        assert shown[size[1] // 2, size[0] * 72 // 100] == pytest.approx([160, 176, 200], abs=1)
        assert psnr(shown, over(v.rasterize(run.picture(t or 0), size))) > 33
