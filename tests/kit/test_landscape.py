import math
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import vivant as v
from vivant.kit import landscape as scenery
from vivant.kit.landscape import NORTH, RESTING_FOCAL, WEST, Lens, Light, Range, Rider, Road

bearings = st.floats(-7, 7).map(v.Bearing.radians)
lenses = st.builds(
    Lens,
    heading=bearings,
    focal=st.floats(250, 1500),
    lean=st.floats(-math.pi, math.pi).map(v.Turn.radians),
    box=st.sampled_from([v.Box(960, 600), v.Box(2000, 600), v.Box(960, 1700)]),
    rise=st.floats(-200, 200),
)
FLAT = Light(haze=0)


def paint(lens, *pictures, scale=1):
    size = [round(side * scale) for side in lens.box]
    return v.rasterize(lens.leaned(*pictures).scale(scale), size)


def rgb(color):
    return pytest.approx([255 * channel for channel in v.color(color)[:3]], abs=1)


def test_the_lens():
    assert pytest.approx(685.511, abs=1e-3) == RESTING_FOCAL
    assert Lens().bearing(960).deg == pytest.approx(35)
    lens = Lens(v.Bearing.degrees(350), focal=480)
    assert lens.bearing(960).deg == pytest.approx(35)
    assert lens.x(v.Bearing.degrees(305)) == pytest.approx(0, abs=1e-9)
    assert lens.y(100) == pytest.approx(300 - 100 * 480 / RESTING_FOCAL)
    assert abs(lens.x(v.Bearing.degrees(170))) > 10_000


def test_check_values():
    assert NORTH.height(v.Bearing.degrees(0)) == pytest.approx(138.9673, abs=5e-5)
    assert WEST.height(v.Bearing.radians(-2.0416)) == pytest.approx(111.1738, abs=5e-5)


@given(st.floats(-math.pi, math.pi), st.integers(-2, 2))
def test_heights_follow_the_formula(d, spins):
    table = {NORTH: (0, 0.95, 150, 8, 21), WEST: (-2.0416, 0.72, 120, 11, 27)}
    for mountains, (center, w, ceiling, broad, fine) in table.items():
        rough = 0.6 + 0.24 * math.cos(broad * d) + 0.16 * math.cos(fine * d + 1)
        expected = ceiling * math.cos(math.pi * d / 2 / w) * rough if abs(d) < w else 0
        bearing = v.Bearing.radians(center + d + spins * math.tau)
        assert mountains.height(bearing) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("wrong", [0.0, v.Turn.degrees(0)])
def test_only_a_bearing_is_a_bearing(wrong):
    calls = NORTH.height, scenery.HILLS.height, Lens, Lens().x, lambda each: Road([each])
    for call in calls:
        with pytest.raises(TypeError, match="Expected a Bearing"):
            call(wrong)
    with pytest.raises(TypeError, match="Expected a Turn"):
        Range(NORTH.center, NORTH.center)


def test_mypy_refuses_them_too(tmp_path):
    lines = [
        "import vivant as v",
        "from vivant.kit.landscape import NORTH",
        "NORTH.height(v.Bearing.degrees(0) + v.Turn.degrees(5))",
        "NORTH.height(v.Turn.degrees(5))",
        "NORTH.height(0.0)",
    ]
    (tmp_path / "use.py").write_text("\n".join(lines))
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", "use.py"]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert [line.split(":")[1] for line in said.splitlines() if "error:" in line] == ["4", "5"]


def test_land_follows_its_formula_and_has_no_step():
    for b in np.linspace(-2.8, 2.8, 29):
        expected = 18 + 12 * math.sin(0.9 * b + 1.9)
        assert scenery.HILLS.height(v.Bearing.radians(b)) == pytest.approx(expected)
    round_twice = [scenery.HILLS.height(v.Bearing.radians(b)) for b in np.arange(-7, 7, 0.002)]
    assert np.abs(np.diff(round_twice)).max() < 0.03
    assert np.abs(np.diff(round_twice, 2)).max() < 0.001


@given(lenses)
def test_outlines_are_sampled_every_two_units_above_their_base(lens):
    outline = NORTH.outline(lens)
    if outline is None:
        assert not any(NORTH.height(lens.bearing(x)) for x in lens.columns[::9])
        return
    crest = outline.points[:-2]
    assert np.allclose(np.diff(crest[:, 0]), 2)
    assert outline.bounds.bottom == lens.horizon
    for x, y in crest[::37]:
        assert y == pytest.approx(lens.y(NORTH.height(lens.bearing(x))))


@given(lenses)
def test_no_lean_shows_a_gap(lens):
    pixels = paint(lens, scenery.sky(lens, FLAT), scenery.grass(lens, FLAT), scale=0.5)
    assert pixels[..., 3].min() == 255
    # The outlines' ends are off the screen, too.
    ends = [(x, y) for x in lens.columns[[0, -1]] for y in range(-2000, 2000, 5)]
    assert not lens.sees(np.array(ends)).any()


def test_leaning_right_lifts_the_right_of_the_horizon():
    lens = Lens(lean=v.Turn.degrees(10))
    covered = paint(lens, scenery.grass(lens, FLAT))[..., 3] > 127
    assert covered[:, 880].argmax() == pytest.approx(300 - 400 * math.tan(math.radians(10)), abs=1)


def test_snow_lies_above_a_line_that_dips_under_the_peak():
    heights = 300 - NORTH.snow(Lens()).points[:, 1]
    top, edge = np.split(heights, 2)
    assert edge.max() <= 124
    assert 114 <= edge.min() < 115
    assert abs(edge[::-1].argmin() - top.argmax()) <= 1
    assert (edge[::-1] <= top + 1e-9).all()
    assert WEST.snow(Lens(WEST.center)) is None


@given(lenses, st.floats(-1.2, 1.2))
def test_there_is_a_snow_shape_only_where_snow_is_in_view(lens, heading):
    lens = replace(lens, heading=v.Bearing.radians(heading))
    caps = [v.Bearing.radians(b) for b in np.arange(-0.2, 0.2, 0.002)]
    caps = [b for b in caps if NORTH.height(b) > 124]
    heights = [(b, h) for b in caps for h in (124, NORTH.height(b))]
    at = np.array([(lens.x(b), lens.y(h)) for b, h in heights])
    if lens.sees(at, -2).any():
        assert NORTH.snow(lens) is not None
    if not lens.sees(at, 12 * lens.zoom + 8).any():
        assert NORTH.snow(lens) is None


def test_snow_leaves_with_its_peak():
    for degrees in range(45, 316, 5):
        assert NORTH.snow(Lens(v.Bearing.degrees(degrees))) is None


@pytest.mark.parametrize(
    ("darkness", "sky", "snow", "rock", "grass"),
    [
        (0, "#8ECAE6", "#EEF3F8", "#5B6A8F", "#4A8F43"),
        (1, "#243A5E", "#465468", "#2E3548", "#254822"),
    ],
)
@pytest.mark.parametrize("haze", [0, 1])
def test_colours_by_day_and_night(darkness, sky, snow, rock, grass, haze):
    lens, light = Lens(), Light(darkness, haze=haze)
    road = Rider(Road(winding=0), 0, lane=0).draw_road(lens, replace(light, darkness=0))
    layers = [part(lens, light) for part in (scenery.sky, scenery.grass, NORTH.draw, scenery.land)]
    pixels = paint(lens, layers, road)[..., :3]
    assert pixels[2, 480] == rgb(sky)
    assert pixels[168, 440] == rgb(snow)
    assert pixels[200, 420] == rgb(rock)
    assert pixels[480, 5] == rgb(grass)
    assert pixels[590, 600] == rgb("#34353C")
    if not haze:
        assert pixels[290, 480] == rgb(grass)


def test_the_sun_sets_behind_the_west_range_in_a_glow():
    lights = [scenery.daylight(phase) for phase in np.arange(0.1, 0.66, 0.005)]
    assert (np.diff([each.darkness for each in lights]) >= 0).all()
    assert (lights[0].darkness, lights[-1].darkness) == (0, 1)
    setting = next(each for each in lights if each.sun_height < WEST.height(each.sun))
    assert WEST.height(setting.sun) > 40
    lens = Lens(WEST.center)
    assert paint(lens, scenery.sky(lens, setting))[300, 480, :3] == rgb("#DE5834")
    assert WEST.rock == "#39435F"


@given(st.integers(0, 10**6), st.integers(1, 9))
def test_a_skyline_follows_its_seed(seed, count):
    ranges = scenery.skyline(seed, count, ceiling=100)
    assert ranges == scenery.skyline.__wrapped__(seed, count, ceiling=100)
    assert ranges != scenery.skyline(seed + 1, count, ceiling=100)
    assert len(ranges) == count
    compass = [v.Bearing.degrees(d) for d in range(5, 360, 10)]
    heights = np.array([max(each.height(b) for each in ranges) for b in compass])
    assert 0 < heights.min() <= heights.max() <= 100


@given(lenses, st.floats(1, 180), st.floats(0, 60), st.floats(0, 200))
def test_ones_own_range_is_shaded_within_its_outline(lens, half_width, broad, fine):
    own = Range(lens.heading, v.Turn.degrees(half_width), 200, broad, fine, "teal", snow_line=90)
    drawn = paint(lens, own.draw(lens, Light()), scale=0.25)[..., 3]
    outline = v.shape(own.outline(lens), fill="black", stroke="black", width=12, join="round")
    assert drawn[paint(lens, outline, scale=0.25)[..., 3] == 0].max(initial=0) < 16


def test_a_straight_road_is_four_metres_wide_from_eyes_1_2_up():
    rider = Rider(Road(winding=0), 50, lane=0)
    lens = rider.lens(v.Box(960, 600))
    assert lens == Lens()
    row = paint(lens, rider.draw_road(lens, FLAT))[420]
    tarmac = np.flatnonzero((np.abs(row[:, :3] - np.array([0x34, 0x35, 0x3C])) < 9).all(axis=1))
    assert tarmac[[0, -1]] == pytest.approx([480 - 120 * 2 / 1.2, 480 + 120 * 2 / 1.2], abs=2)


@pytest.mark.parametrize("side", [1, -1])
def test_on_a_circle_the_rider_leans_in_and_the_lens_widens(side):
    radius = 80
    road = Road([v.Bearing.degrees(side * d) for d in (0, 120, 240)], math.tau * radius, winding=0)
    places = road.place(np.linspace(-700, 700, 99))
    assert np.abs(places - side * radius * 1j) == pytest.approx(radius, abs=0.01)
    assert road.curvature(123) == pytest.approx(side / radius)
    lens = Rider(road, 10).lens(v.Box(960, 600))
    assert 3 < side * lens.lean.deg < 15
    assert lens.focal < 0.95 * RESTING_FOCAL


def test_the_pointer_turns_the_head():
    def look(at, presence=1):
        pointer = v.Pointer(0, at, presence=presence)
        return Rider(Road(winding=0), 0).lens(v.Box(960, 600), pointer)

    assert look((480, 300)) == look((0, 0), presence=0) == Lens()
    assert look((720, 300)).heading.deg == pytest.approx(30)
    assert look((-1e9, 300)).heading.deg == pytest.approx(300)
    assert look((480, -1e9)).horizon == 420


@given(lenses, st.floats(-5000, 5000), st.floats(0, 2), st.integers(0, 3))
def test_the_road_is_cut_to_the_view(lens, distance, winding, seed):
    rider = Rider(Road(winding=winding, seed=seed), distance)
    for part in rider.draw_road(lens, Light()).children:
        points = part.children[0].path.points
        assert (points[:, 1] >= lens.horizon).all()
        assert (np.abs(points) < 100_000).all()


def test_trees_stand_about_every_thirty_metres_on_each_side():
    rider, lens = Rider(Road(winding=0), 0, lane=0), Lens()
    trees = scenery.conifers(rider, lens, FLAT, woods=0).children[1].children[0]
    x, y = trees.at[::4].T
    depth = 1.2 * RESTING_FOCAL / (y - 300)
    across = (x - 480) * depth / RESTING_FOCAL
    assert (np.diff(depth) < 0).all()
    assert np.abs(across).min() > 5
    for side in (across < 0, across > 0):
        assert -np.diff(depth[side]).mean() == pytest.approx(30, abs=2)


def test_a_month_down_the_road_looks_the_same():
    road, box = Road(), v.Box(960, 600)

    def trees(distance):
        rider = Rider(road, distance)
        return scenery.conifers(rider, rider.lens(box), FLAT).children[1].children[0].at

    assert trees(40_000 * road.length + 77.7) == pytest.approx(trees(77.7), abs=1e-3)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Lens(focal=0), "focal"),
        (lambda: Light(darkness=2), "darkness"),
        (lambda: Range(NORTH.center, v.Turn.degrees(0)), "half_width"),
        (lambda: Range(NORTH.center, NORTH.half_width, ceiling=math.nan), "ceiling"),
        (lambda: Road([]), "course"),
        (lambda: Road(length=1e12), "length"),
        (lambda: scenery.skyline(0, count=0), "count"),
        (lambda: scenery.skyline(-1), "seed"),
        (lambda: scenery.conifers(Rider(Road(), 0), Lens(), FLAT, spacing=0), "spacing"),
    ],
)
def test_bad_input_is_named(make, message):
    with pytest.raises(v.VivantError, match=message):
        make()
