import itertools
import math
import re
import shutil
import tracemalloc
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from motions import (
    BEATING_FRAMES,
    FPS,
    FRAMES,
    HANDS,
    REGIONS,
    SIZE,
    SMOOTH,
    STEPPED,
    beating,
    budding,
    jumble,
    mesh,
    spot,
    star,
)
from pixels import psnr
from viewers import LABEL, draw_svg, phone_photo, screenshot, seek, show_in_img, show_inline

import vivant as v
from vivant.export.animated_svg import animated_svg
from vivant.limits import ANIMATED_MEMBERS

NOISE = np.random.default_rng(0).integers(0, 256, (16, 16, 3), dtype=np.uint8)


@pytest.fixture(scope="module")
def page(chromium):
    with chromium.new_page(viewport={"width": 480, "height": 300}) as page:
        yield page


def film(draw, frames=FRAMES, size=SIZE):
    """`draw` takes seconds."""
    return animated_svg((v.group(draw(n / FPS)) for n in range(frames)), size, FPS)


def shots(page, svg, frames, size=SIZE):
    show_inline(page, svg)
    for frame in frames:
        seek(page, frame / FPS)
        yield screenshot(page, size)


def assert_plays(page, draw, frames, least=34):
    svg = film(draw)
    ElementTree.fromstring(svg)
    for frame, shot in zip(frames, shots(page, svg, frames), strict=True):
        expected = v.rasterize(draw(frame % FRAMES / FPS), SIZE)
        assert psnr(shot, expected) > least, f"frame {frame}"
    return svg


@pytest.mark.parametrize("name", SMOOTH)
def test_it_tweens_and_an_open_loop_does_not_streak(page, name):
    svg = assert_plays(page, SMOOTH[name], [0, 4.3, 10, 19.5, 47])
    assert "<script" not in svg and len(svg) < 12_000


@pytest.mark.parametrize("name", STEPPED)
def test_it_steps_where_it_cannot_tween(page, name):
    assert_plays(page, STEPPED[name], [0, 7, 9, 9.5, 10, 19.5, 30, 40])


@pytest.mark.parametrize("seed", range(6))
def test_every_frame_is_right_however_things_come_and_go(page, seed):
    assert_plays(page, jumble(seed), [0, 3, 8, 13, 16, 19], least=32)


def test_many_glows_fade_as_one_each(page):
    def fireflies(t):
        lamp = v.circle((0, 0), 9, fill="#a60").glow(3)
        places = ((20 + 30 * (n % 5) + 9 * t, 20 + 30 * (n // 5)) for n in range(15))
        return [
            v.rect(0, 0, *SIZE, fill="#013"),
            *(lamp.fade(0.7 - t / 2).move(*at) for at in places),
        ]

    svg = assert_plays(page, fireflies, [0, 8.5, 19], least=38)
    assert svg.count("#013") == 2  # in the animation, and in the still for reduced motion


def test_many_short_lives(page):
    def sparks(t):
        born = np.arange(round(FPS * t) * 10, round(FPS * t) * 10 + 30)
        return v.circles(np.c_[born * 37 % 160, born * 11 % 60 + 40 * t], 4, keys=born)

    assert_plays(page, sparks, [0, 6, 13, 19, 26])


def test_what_grows_for_a_while_is_hidden_by_its_own_track(page):
    svg = assert_plays(page, budding, [0, 4, 5, 9.5, 14, 15, 24, 25])
    assert "scale(0)" in svg and 'attributeName="display"' not in svg


@pytest.mark.parametrize("name", REGIONS)
def test_a_filled_outline_is_tweened_however_it_is_sampled(page, name):
    assert_plays(page, REGIONS[name], [0, 3, 4.5, 10, 12.5, 19, 27], least=36)


def test_a_cycle_of_poses_is_played_from_a_sprite_sheet(page):
    svg, frames = film(beating, BEATING_FRAMES), [0, 7, 33, 59, 61, 99, 121]
    # The one that flattens would show its whole sheet.
    assert svg.count("<mpath") == 7 and svg.count('attributeName="href"') == 1
    for frame, shot in zip(frames, shots(page, svg, frames), strict=True):
        expected = v.rasterize(beating(frame % BEATING_FRAMES / FPS), SIZE)
        assert psnr(shot, expected) > 36, f"frame {frame}"
    # Those of the top row that are on a sheet show the poses between frames too.
    (shot,) = shots(page, svg, [40.5])
    assert psnr(shot[:50, :115], v.rasterize(beating(40.5 / FPS), SIZE)[:50, :115]) > 36


def test_the_parts_of_a_body_share_the_motion_of_their_sheets(page):
    poses = [*HANDS, *(it.transformed(v.Transform.scale(-0.9)) for it in HANDS)]

    def draw(t):
        at = np.repeat([(20 + 30 * n, 30 + 9 * t) for n in range(5)], 2, axis=0)
        numbers = (round(FPS * t) + np.arange(10) // 2) % 12 + np.resize([0, 12], 10)
        return v.crowd(poses, at, pose=numbers, color=["teal", "red"] * 5)

    svg = film(draw, BEATING_FRAMES)
    assert svg.count("<mpath") == 5 and 'attributeName="href"' not in svg
    for frame, shot in zip([9, 97], shots(page, svg, [9, 97]), strict=True):
        assert psnr(shot, v.rasterize(draw(frame / FPS), SIZE)) > 36


def test_members_stray_only_off_the_canvas_and_unseen_ones_are_left_out(page):
    def draw(t):
        swing = 200 * math.cos(math.tau * t)
        at = [(80 + swing, 50 + 9 * math.sin(40 * t)), (400, 9 * t)]
        return v.group(v.circles(np.subtract(at, (300, 0)), 12, "teal")).move(300, 0)

    svg = assert_plays(page, draw, [0, 3, 4, 5, 6, 7, 13, 14, 16, 17], least=38)
    (track,) = re.findall(r'<animateMotion values="([^"]*)"', svg)
    assert track.count(";") < FRAMES - 2


def test_a_pose_keeps_its_points_only_where_it_is_stroked():
    ring = v.Path.polygon(30 * np.exp(1j * np.arange(200) * math.tau / 200)[:, None].view(float))

    def points(*widths):
        svg = film(lambda t: [v.crowd(ring, (50 + t, 50), width=it) for it in widths])
        return len(v.Path.from_svg(re.search(r'<path id="\w+" d="([^"]*)"', svg)[1]).points)

    assert points(None) < 25 and points(None, 2) == 200


def test_a_line_that_is_drawn_from_nothing(page):
    line = v.Path.smooth([(5, 90), (40, 5), (90, 95), (150, 20)])

    def draw(t):
        return v.shape(line.trim(0, max(t - 0.1, 0) / 2), stroke="teal", width=5)

    svg = assert_plays(page, draw, [0, 1, 8, 19, 27])
    for splines in re.findall(r'keySplines="([^"]*)"', svg):
        assert all(0 <= float(each) <= 1 for each in re.split("[ ;]", splines))


def test_those_that_stay_keep_their_tracks():
    svg = film(STEPPED["leaving"])
    assert re.findall(r'<animateMotion values="([^"]*)"', svg) == [
        "20 50;30 50",
        "60 50;80 50",
        "100 50;120 50",
    ]


def test_plot_lines_are_one_stroked_path_each():
    walks = np.random.default_rng(2).uniform((10, 10), (140, 90), (3, 3000, 2))
    root = ElementTree.fromstring(film(lambda t: v.polylines(walks + 9 * t, "red"), 4))
    (lines,) = root.findall(".//{*}g[@display='none']//{*}g[@fill='none']")
    assert lines.get("stroke") == "#f00" and len(lines) == 3
    for path, walk in zip(lines, walks, strict=True):
        start = v.Path.from_svg(path.find("{*}animate").get("values").split(";")[0])
        assert start.points[[0, -1]] == pytest.approx(walk[[0, -1]], abs=0.1)


def test_an_ease_is_one_spline(page):
    svg = assert_plays(page, lambda t: spot(0).move(110 * t * t, 0), [0, 3.5, 10, 18.2], least=38)
    assert svg.count("keySplines") == 1 and re.search(r'values="0 0;110 0"', svg)


def test_the_poster_is_the_frame_asked_for(page):
    svg = animated_svg((spot(n / FPS) for n in range(FRAMES)), SIZE, FPS, posters=[15])
    show_inline(page, re.sub("<style>.*</style>", "", svg))
    assert psnr(screenshot(page, SIZE), v.rasterize(spot(15 / FPS), SIZE)) > 38


def test_a_closed_loop_tweens_across_its_seam(page):
    def orbit(t):
        return v.circles((80 + 35 * math.cos(math.tau * t), 50 + 35 * math.sin(math.tau * t)), 9)

    svg = assert_plays(page, orbit, [19.5, 19.9, 20, 39.5])
    track = re.search(r'<animateMotion values="([^"]*)"', svg)[1].split(";")
    assert track[0] == track[-1] == "115 50"


def test_what_is_still_is_written_once():
    backdrop = [v.polygon(star(30, 20), fill="#123456"), v.image(NOISE), v.text(LABEL, (0, 20), 9)]
    dots = [v.circle((x, 90), 1, fill="#abcdef") for x in range(50)]
    svg = film(lambda t: [v.group(backdrop).move(9 * t, 0), dots, spot(t)])
    first_letter = ' x="0"/>'
    assert [svg.count(it) for it in ("#123456", "base64", first_letter, "#abcdef")] == [1, 1, 1, 50]
    assert "<animate" not in film(lambda t: backdrop)


def test_a_changing_label_stays_text():
    root = ElementTree.fromstring(film(lambda t: v.text(f"{LABEL}\x00{t >= 0.5}", (0, 20), 9)))
    found = {"".join(text.itertext()) for text in root.findall(".//{*}text")}
    assert found == {f"{LABEL}False", f"{LABEL}True"}


def test_a_phone_photo_is_turned_once(page, tmp_path):
    file, upright = phone_photo(tmp_path)
    (shot,) = shots(page, film(lambda t: v.image(file, (20 * t, 0))), [10])
    assert psnr(shot[:40, 10:30], upright) > 30


def test_two_in_one_page_keep_their_own_ids(page):
    names = ["gradient", "counter", "clip"]
    scenes = [(SMOOTH | STEPPED)[name] for name in names]
    show_inline(page, "".join(film(draw).strip() for draw in scenes))
    page.evaluate(
        "for (const svg of document.querySelectorAll('svg'))"
        " { svg.pauseAnimations(); svg.setCurrentTime(.5) }"
    )
    expected = np.hstack([v.rasterize(draw(0.5), SIZE) for draw in scenes])
    assert psnr(screenshot(page, (480, 100)), expected) > 36
    assert film(scenes[1]) == film(scenes[1])


def racing(t):
    return [v.polygon(star(30, 20), fill="teal"), spot(t), v.text(int(FPS * t), (0, 20))]


def test_it_plays_inside_img(page):
    show_in_img(page, film(racing))
    first = screenshot(page, SIZE)
    assert any((screenshot(page, SIZE) != first).any() for _ in range(200))


def test_things_come_and_go_again_as_it_repeats(page):
    show_inline(page, film(lambda t: v.circle((20 + 600 * t, 50), 9).key(t), frames=4))
    page.wait_for_function("document.querySelector('svg').getCurrentTime() > 0.5")
    t = page.evaluate(
        "() => { const svg = document.querySelector('svg'); svg.pauseAnimations();"
        " return svg.getCurrentTime() }"
    )
    columns = np.flatnonzero(screenshot(page, SIZE)[50, :, 3] > 128)
    assert len(columns) == 18
    assert columns[9] in {20 + 30 * (int(FPS * t + lead) % 4) for lead in (-0.05, 0.05)}


def test_reduced_motion_gets_a_still_inside_img(chromium):
    program = shutil.which("chromium") or shutil.which("google-chrome")
    flags = ["--force-prefers-reduced-motion"]
    with chromium.browser_type.launch(executable_path=program, args=flags) as browser:
        page = browser.new_page(reduced_motion="null")
        first = draw_svg(page, film(racing), SIZE)
        assert psnr(first, v.rasterize(racing(0), SIZE)) > 34
        for _ in range(3):
            page.wait_for_timeout(120)
            assert (screenshot(page, SIZE) == first).all()


@pytest.mark.parametrize(
    ("name", "params"), [("aquarium", {"count": 40}), ("ride", {}), ("ride", {"start": 0.55})]
)
def test_gallery_scenes(page, name, params):
    run = v.Run(v.load(name), size=(480, 300), params=params)
    svg, frames = film(run.picture, 16, run.size), [0, 5.5, 15]
    for frame, shot in zip(frames, shots(page, svg, frames, run.size), strict=True):
        assert psnr(shot, v.rasterize(run.picture(frame / FPS), run.size)) > 32


@pytest.mark.parametrize(
    ("draw", "cause", "taken"),
    [
        (mesh, "mesh", 2),
        (lambda n: v.group(spot(n / 99), v.echo((3, 3), 0.5)), "echo", 2),
        (lambda n: v.image(np.full((100, 160), n, dtype=np.uint8)), "kept paint", 2),
        (lambda n: v.circles(np.zeros((ANIMATED_MEMBERS.most + 1, 2)), 1), "5,000", 1),
    ],
)
def test_it_refuses_early_and_names_webp(draw, cause, taken):
    counter = itertools.count()
    with pytest.raises(v.VivantError, match=f"{cause}.*WebP"):
        animated_svg(map(draw, counter), SIZE, FPS)
    assert next(counter) == taken


def test_quality_trades_size_for_truth():
    pictures = [v.circle((80 + 60 * math.sin(n / 9), 50), 9) for n in range(200)]
    low, usual, high = (len(animated_svg(pictures, SIZE, FPS, quality=q)) for q in (30, 80, 100))
    assert low < usual < high


def test_a_heavy_drawing_becomes_an_image(page):
    art = v.group(v.circle((x, 20), 9, fill=v.hsl(x)) for x in np.linspace(0, 99, 200))
    svg = assert_plays(page, lambda t: v.image((art, (100, 40)), (40 * t, 9)), [0, 4.5])
    assert svg.count("base64") == 1 and "<circle" not in svg


def test_no_frames_or_no_rate():
    with pytest.raises(v.VivantError, match="one frame"):
        animated_svg([], SIZE, FPS)
    with pytest.raises(v.VivantError, match="fps"):
        animated_svg([spot(0)], SIZE, 0)


def test_what_is_still_costs_no_memory_a_frame():
    def peak(frames):
        tracemalloc.start()
        film(lambda t: [v.polygon(star(2000, 20)), v.image(NOISE), spot(t)], frames)
        with_tracing = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return with_tracing

    peak(2)
    assert peak(300) < 1.5 * peak(30)


def test_a_crowd_is_written_a_few_members_at_a_time(monkeypatch):
    n = np.arange(160)

    def swarm(t):
        shown = n[(n + round(2 * t)) % 7 > 0]
        at = np.c_[80 + 60 * np.cos(shown + t / 9), 50 + 40 * np.sin(3 * shown + t / 9)]
        return v.circles(at, 2, keys=shown)

    pictures = [v.group(swarm(frame / 150)) for frame in range(300)]
    whole = animated_svg(pictures, SIZE, FPS)
    monkeypatch.setattr("vivant.export.tracks.crowds._BATCH_SAMPLES", 1)
    tracemalloc.start()
    batched = animated_svg(pictures, SIZE, FPS)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert batched == whole
    # A sample of all a member's channels takes over 150 bytes.
    assert peak < 80 * len(n) * len(pictures)


@given(st.integers(0, 2**32), st.integers(2, 60), st.sampled_from([0.01, 12, 29.97, 240]))
def test_timing_keeps_the_rules_of_smil(seed, count, fps):
    """One breach, and a strict viewer drops the whole track."""
    rng = np.random.default_rng(seed)
    steps = rng.normal(size=(count, 4)) * np.where(rng.random((count, 4)) < 0.15, 40, 1)
    shows = rng.random(count) < rng.choice([0.5, 0.9, 1])
    steps = np.cumsum(steps, axis=0) if seed % 2 else steps  # It then has curves.
    pictures = (
        v.group(
            [v.circle((80 + x, 50 + y), 1 + abs(size), fill=v.hsl(hue % 360, 0.8, 0.5))] * int(on)
        )
        for (x, y, size, hue), on in zip(steps.cumsum(axis=0), shows, strict=True)
    )
    clock = r"\d+(\.\d+)?s?"  # no exponent
    for element in ElementTree.fromstring(animated_svg(pictures, SIZE, fps)).iter():
        assert re.fullmatch(clock, element.get("dur", "1"))
        assert float(element.get("dur", "1").rstrip("s")) > 0
        assert re.fullmatch(f"{clock}|indefinite", element.get("repeatDur", "1"))
        for begin in element.get("begin", "0").split(";"):
            assert re.fullmatch(rf"-?{clock}|[A-Za-z_]\w*\.(begin(\+{clock})?|end)", begin)
        if "keyTimes" in element.attrib:
            times = [float(each) for each in element.get("keyTimes").split(";")]
            assert len(times) == len(element.get("values").split(";"))
            assert times == sorted(times) and times[0] == 0 and times[-1] <= 1
            assert times[-1] == 1 or element.get("calcMode") == "discrete"
        if element.get("calcMode") == "spline":
            splines = np.array([it.split() for it in element.get("keySplines").split(";")], float)
            assert splines.shape == (len(times) - 1, 4) and 0 <= splines.min() <= splines.max() <= 1
        if element.tag.endswith("animateMotion"):
            assert "calcMode" in element.attrib  # The default is "paced".
