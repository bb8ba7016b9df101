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
from pixels import psnr
from viewers import LABEL, draw_svg, phone_photo, screenshot, seek, show_in_img, show_inline

import vivant as v
from vivant.export.animated_svg import animated_svg
from vivant.export.tracks.kernels.keyframes import space_evenly, thin
from vivant.export.tracks.kernels.restacking import NEW, restack
from vivant.limits import ANIMATED_MEMBERS

SIZE, FPS, FRAMES = (160, 100), 20, 20
ARROW = v.Path.polygon([(-10, -8), (24, 0), (-10, 8)])
NOISE = np.random.default_rng(0).integers(0, 256, (16, 16, 3), dtype=np.uint8)
TILE = (
    np.uint8([[(255, 40, 0), (250, 200, 0)], [(0, 90, 255), (0, 200, 90)]])
    .repeat(9, 0)
    .repeat(9, 1)
)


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


def star(points, inner):
    angles = np.arange(2 * points) * math.pi / points
    radii = np.resize([45, inner], 2 * points)
    return np.c_[80 + radii * np.sin(angles), 50 - radii * np.cos(angles)]


def turn(t):
    return v.Turn.degrees(360 * t)


def spot(t):
    return v.circle((30 + 100 * t, 50), 12 + 10 * t, fill="crimson")


def mesh(x):
    return v.mesh(TILE, [(x, 9), (x + 60, 9), (x, 70)], [(0, 0), (1, 0), (0, 1)], [(0, 1, 2)])


SMOOTH = {
    "circle": spot,
    "rect": lambda t: v.rect(10, 10 + 30 * t, 40 + 80 * t, 20, stroke="navy", width=2 + 6 * t),
    "line": lambda t: v.line((10, 10), (150, 90 * t), width=5, dash=(9 + t, 5), dash_offset=40 * t),
    "outline": lambda t: v.polygon(star(5, 10 + 30 * t), fill="teal"),
    "curve": lambda t: v.shape(v.Path.smooth(star(4, 9 + 50 * t), closed=True), fill="teal"),
    "fine line": lambda t: v.polyline(
        [(x, 50 + 30 * math.sin(x / 25 + 2 * t)) for x in range(160)]
    ),
    "colour": lambda t: v.rect(9, 9, 140, 80, fill=v.mix("red", "#00f4", t)),
    "gradient": lambda t: v.rect(
        0, 0, *SIZE, fill=v.radial_gradient((90 * t, 0), 60 + t, ["red", v.hsl(60 * t)], [t / 2, 1])
    ),
    "opacity": lambda t: v.group(spot(0), spot(0.1)).fade(1 - t),
    "clip": lambda t: v.rect(0, 30, 160, 40, fill="navy").clip(spot(t)),
    "blur": lambda t: spot(t).blur(2 + 4 * t),
    "blend": lambda t: [v.rect(0, 0, 90, 100, fill="teal"), spot(t).blend("difference")],
    "hub": lambda t: v.rect(50, 42, 70, 16).rotate(turn(t), about=(80, 50)),
    "rolling": lambda t: v.rect(20, 42, 50, 16).rotate(turn(t), about=(40, 50)).move(60 * t, 0),
    "coin": lambda t: v.shape(ARROW).scale(2 - 4 * t, 3).rotate(turn(0.1)).move(80, 50),
    "skew": lambda t: v.shape(ARROW).transformed(v.Transform(2, t, 3 * t, 3, 70, 50)),
    "zoom": lambda t: v.circle((0.003, 0.002), 0.001, fill="red").scale(9000 + 9000 * t),
    "image": lambda t: v.image(TILE, (10 + 50 * t, 10), (40 + 40 * t, 60)),
    "drawing": lambda t: v.image((spot(0), SIZE), (70 * t, 0), (200, 100)),
    "text": lambda t: v.text(
        "eel", (10 + 40 * t, 70), size=50 + 20 * t, fill=v.mix("red", "blue", t)
    ),
    "crowd": lambda t: v.crowd(
        ARROW,
        [(30 + 90 * t, 30), (120, 70)],
        angle=[0.4, 2 * t],
        scale=[(1 + t, 1), (-1, 1.5)],
        color=[v.mix("red", "blue", t), (0, 0.5, 0, 1 - t / 2)],
    ),
    "stroked crowd": lambda t: v.crowd(ARROW, [(40, 30 + 30 * t), (99, 50)], width=2 + 3 * t),
    "twins": lambda t: v.crowd(
        [ARROW, v.Path.circle(r=6)], [(30 + 90 * t, 50)] * 2, t, 2, [0, 1], ["red", "blue"]
    ),
    "sprites": lambda t: v.crowd(TILE, [(30 + 60 * t, 50)], t, 2, color=(1, 1 - t, 1, 1 - t / 2)),
    "lines": lambda t: v.lines(
        [(10, 10), (90, 90)], (150, 90 * t), ["red", "blue"], [2, 2 + 3 * t]
    ),
    "polylines": lambda t: v.polylines([star(3, 30 + 9 * t), star(3, 20)], v.hsl(90 * t), 1.5),
    "mask": lambda t: v.rect(0, 30, 160, 40, fill="navy").mask(spot(t).fade(1 - t / 2)),
    "clip by text": lambda t: v.rect(0, 30, 160, 40).clip(v.text("eel", (20 + 30 * t, 70), 60)),
    "shadow": lambda t: spot(t).shadow((9 * t, 8), 2 + 3 * t, v.mix("blue", "#0808", t)),
    "glow": lambda t: [v.rect(0, 0, *SIZE, fill="navy"), spot(t).glow(3 + 4 * t, v.hsl(99 * t))],
    "fading glow": lambda t: [v.rect(0, 0, *SIZE, fill="navy"), spot(t).glow(5).fade(0.9 - t / 2)],
    "fading on glass": lambda t: [
        v.rect(0, 0, *SIZE, fill="#08f8"),
        v.group(spot(0.3), spot(t).blend("difference")).fade(0.7 - t / 2),
    ],
    "tint": lambda t: v.image(TILE, (9, 9), (120, 80)).tint(v.mix("white", "#f804", t)),
    "isolate": lambda t: [spot(0.3), v.group(spot(0.5), spot(t).blend("difference")).isolate()],
    "clipped blend": lambda t: [
        v.rect(0, 0, 90, 100, fill="teal"),
        v.group(spot(t).blend("screen"), v.rect(0, 45, 160, 4)).clip(
            v.rect(0, 9 + 30 * t, 160, 50)
        ),
    ],
    "squares": lambda t: v.image(TILE[::9, ::9], (9 + 30 * t, 9), (80, 80), smooth=False),
    "moving echo": lambda t: v.group(spot(0), v.echo((9, 9), 0.5)).move(50 * t, 0).fade(1 - t / 2),
    "still mesh": lambda t: [mesh(20).move(30 * t, 0), spot(t)],
    "still echo": lambda t: [v.group(spot(0), v.echo((9, 9), 0.5)), spot(t)],
    "fast repeat": lambda t: v.circle((80, 50), 30 + 1.5 * math.sin(2 * math.tau * t)),
}


@pytest.mark.parametrize("name", SMOOTH)
def test_it_tweens_and_an_open_loop_does_not_streak(page, name):
    svg = assert_plays(page, SMOOTH[name], [0, 4.3, 10, 19.5, 47])
    assert "<script" not in svg and len(svg) < 12_000


STEPPED = {
    "changing outline": lambda t: v.polygon(star(10, 18) if t >= 0.5 else star(3, 0)[::2]),
    "new outline each frame": lambda t: v.polygon(star(3 + int(FPS * t + 1e-6), 20)),
    "morph, then step": lambda t: v.polygon(star(5 if t < 0.5 else 6, 10 + 30 * t)),
    "changing kind": lambda t: spot(t) if t < 0.35 or t >= 0.5 else v.rect(9, 9, 99 * t, 50),
    "changing fill": lambda t: v.rect(
        9,
        9,
        99,
        60,
        fill=v.linear_gradient((0, 0), (99, 0), ["red", "blue"]) if t >= 0.5 else "red",
    ),
    "blinking": lambda t: [spot(0) if int(t * 10 + 1e-6) % 2 else None, v.rect(0, 45, 160, 9)],
    "switching colour": lambda t: v.rect(9, 9, 140, 80, fill="red" if t < 0.5 else "blue"),
    "wrapping": lambda t: v.circle(((80 + 160 * t) % 160, 20 + 60 * (t >= 0.5)), 9),
    "wrapping group": lambda t: v.shape(ARROW).move((80 + 160 * t) % 160, 50),
    "wrapping crowd": lambda t: v.circles([((80 + 160 * t) % 160, 30), (20 + 50 * t, 70)], 9),
    "leaving": lambda t: v.circles(
        [(20 + 40 * k + 20 * t, 50) for k in range(t >= 0.5, 3)], 9, keys=range(t >= 0.5, 3)
    ),
    "leaving with no keys": lambda t: v.circles(
        [(20 + 40 * k + 20 * t, 50) for k in range(t >= 0.5, 3)], 9
    ),
    "shared keys": lambda t: v.circles([(20, 20 + 40 * t), (90, 20 + 50 * t)], 9, keys=[7, 7]),
    "leaving a group": lambda t: [
        v.circle((20 + 40 * k + 20 * t, 50), 9, fill=v.hsl(99 * k)) for k in range(t >= 0.5, 3)
    ],
    "empty at first": lambda t: v.circles(np.full((int(t >= 0.5), 2), 60 * t), 9),
    "changing pose": lambda t: v.crowd([ARROW, v.Path.circle(r=9)], (80, 50), 0, 2, int(t >= 0.5)),
    "changing image": lambda t: v.image(TILE if t < 0.5 else TILE[::-1], (9, 9), (54, 54)),
    "counter": lambda t: v.text(int(FPS * t + 1e-6), (80, 70), size=60, align="center"),
    "cross-fade": lambda t: spot(t) if t < 0.5 else [v.group(spot(t)), spot(t - 0.5).fade(t - 0.5)],
}


@pytest.mark.parametrize("name", STEPPED)
def test_it_steps_where_it_cannot_tween(page, name):
    assert_plays(page, STEPPED[name], [0, 7, 9, 9.5, 10, 19.5, 30, 40])


def jumble(seed):
    """A scene of all the others, each with its own times of coming, going and changing places."""
    rng = np.random.default_rng(seed)
    scenes = [draw for name, draw in (SMOOTH | STEPPED).items() if "still" not in name]
    parts = [(scenes[n], *rng.random(4).tolist()) for n in rng.integers(len(scenes), size=6)]

    def draw(t):
        shown = [
            part((t + lag) % 1) if wrap < 0.6 else v.group(part(t)).move(30 * t * lag, 0)
            for part, lag, first, every, wrap in parts
            if (t + first) % (0.2 + every) < 0.7 * (0.2 + every)
        ]
        return shown[::-1] if seed % 2 and t > 0.6 else shown

    return draw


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


def heading(page, svg, frames):
    show_inline(page, svg)
    for frame in frames:
        seek(page, frame / FPS)
        yield page.evaluate(
            "() => { const m = document.querySelector('g[display] :is(use, path)').getCTM();"
            " return Math.atan2(m.b, m.a) * 180 / Math.PI; }"
        )


def arrow_crowd(degrees):
    return v.crowd(ARROW, (80, 50), math.radians(degrees))


def arrow_group(degrees):
    return v.shape(ARROW).rotate(v.Turn.degrees(degrees)).move(80, 50)


@pytest.mark.parametrize("arrow", [arrow_crowd, arrow_group])
def test_355_to_5_degrees_passes_through_0(page, arrow):
    svg = animated_svg([arrow(355), arrow(5)], SIZE, FPS)
    assert list(heading(page, svg, [0, 0.5, 1])) == pytest.approx([-5, 0, 5], abs=0.3)


@pytest.mark.parametrize(
    ("arrow", "frames"), [(arrow_crowd, 3), (arrow_crowd, 20), (arrow_group, 20)]
)
def test_a_double_spin_is_kept(page, arrow, frames):
    svg = animated_svg([arrow(720 * n / frames) for n in range(frames)], SIZE, FPS)
    shares = [1 / 16, 3 / 16, 9 / 16, 15 / 16]
    found = list(heading(page, svg, [share * frames for share in shares]))
    assert found == pytest.approx([45, 135, 45, -45], abs=0.5)


def test_a_closed_loop_tweens_across_its_seam(page):
    def orbit(t):
        return v.circles((80 + 35 * math.cos(math.tau * t), 50 + 35 * math.sin(math.tau * t)), 9)

    svg = assert_plays(page, orbit, [19.5, 19.9, 20, 39.5])
    track = re.search(r'<animateMotion values="([^"]*)"', svg)[1].split(";")
    assert track[0] == track[-1] == "115 50"


def discs(at, radii, colors, keys, as_crowd):
    if as_crowd:
        return v.circles(np.reshape(at, (-1, 2)), radii, colors, keys)
    rows = zip(at, radii, colors, keys, strict=True)
    return [v.circle(place, r, fill=color).key(key) for place, r, color, key in rows]


@pytest.mark.parametrize("kind", ["crowd", "keys", "only the moon has a key"])
def test_a_moon_passes_behind_its_sun(page, kind):
    def draw(t):
        moon = (80 + 60 * math.sin(math.tau * t), 50), 10, "blue", 1
        bodies = [((80, 50), 30, "yellow", 0), moon][:: 1 if math.cos(math.tau * t) > 0 else -1]
        if kind.startswith("only"):
            shapes = [v.circle(at, r, fill=color) for at, r, color, _ in bodies]
            return [shape.key("moon") if shape.fill.b else shape for shape in shapes]
        return discs(*map(list, zip(*bodies, strict=True)), kind == "crowd")

    svg = assert_plays(page, draw, [1, 2, 8, 9, 11, 12, 18, 19])
    middles = [shot[50, 80].tolist() for shot in shots(page, svg, [0, 9.8, 10, 19.8, 30])]
    blue, yellow = [0, 0, 255, 255], [255, 255, 0, 255]
    assert middles == [blue, yellow, yellow, blue, yellow]


@pytest.mark.parametrize("as_crowd", [True, False])
@pytest.mark.parametrize("seed", range(2))
def test_keyed_things_may_take_any_order(page, as_crowd, seed):
    def draw(t):
        keys = np.random.default_rng([seed, round(FPS * t) // 2]).permutation(14)[:11].tolist()
        at = [(15 + 37 * k % 120 + 20 * t, 15 + 23 * k % 70) for k in keys]
        return discs(at, [8 + k for k in keys], [v.hsl(50 * k) for k in keys], keys, as_crowd)

    assert_plays(page, draw, [0, 2, 5, 8, 11, 14, 19, 21])


@pytest.mark.parametrize("as_crowd", [True, False])
def test_things_that_do_not_overlap_change_order_for_nothing(as_crowd):
    def draw(t, is_shuffled=True):
        keys = np.roll(range(4), round(FPS * t) * is_shuffled).tolist()
        at = [(20 + 35 * k, 20 + 50 * t) for k in keys]
        return discs(at, [9] * 4, [v.hsl(90 * k) for k in keys], keys, as_crowd)

    assert film(draw) == film(lambda t: draw(t, False))


@given(st.integers(0, 2**32), st.integers(2, 300))
def test_restacking_puts_all_that_overlap_in_order(seed, count):
    rng = np.random.default_rng(seed)
    ranks = np.where(rng.random(count) < 0.1, NEW, rng.permutation(count))
    corners = 100 * rng.random((count, 2))
    boxes = np.hstack([corners, corners + 20 * rng.random((count, 2))])
    order, stays = restack(ranks, boxes, boxes)
    assert (np.diff(ranks[order][stays[order]]) > 0).all() and NEW not in ranks[stays]
    overlap = (boxes[:, None, :2] < boxes[None, :, 2:]).all(axis=2)
    below, above = np.nonzero(np.triu(overlap & overlap.T, 1))
    assert (np.argsort(order)[below] < np.argsort(order)[above]).all()


def test_a_newcomer_does_not_follow_a_neighbour_that_has_changed_its_depth(page):
    at, colors = [(60, 50), (70, 50), (140, 50), (80, 50)], ["red", "lime", "gold", "blue"]

    def draw(t):
        keys = [0, 1, 2] if t < 0.25 else [2, 0, 1] if t < 0.5 else [2, 3, 0, 1]
        return v.circles([at[k] for k in keys], 18, [colors[k] for k in keys], keys)

    (shot,) = shots(page, film(draw), [15])
    assert shot[50, 80].tolist() == [0, 255, 0, 255]


def test_what_is_still_is_written_once():
    backdrop = [v.polygon(star(30, 20), fill="#123456"), v.image(NOISE), v.text(LABEL, (0, 20), 9)]
    dots = [v.circle((x, 90), 1, fill="#abcdef") for x in range(50)]
    svg = film(lambda t: [v.group(backdrop).move(9 * t, 0), dots, spot(t)])
    assert [svg.count(each) for each in ("#123456", "base64", "scale(100)", "#abcdef")] == [
        1,
        1,
        1,
        50,
    ]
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


WALKS = st.lists(st.tuples(st.floats(-3, 3), st.floats(-3, 3)), min_size=3, max_size=60)


@given(WALKS, st.floats(0.1, 2))
def test_thinned_tracks_keep_within_the_tolerance(steps, tolerance):
    values = np.cumsum(np.cumsum(steps, axis=0), axis=0) / 4
    frames = np.arange(len(values), dtype=np.int64)
    times, keys, *_ = thin(frames, values, frames[1:] < 0, len(values) - 1, tolerance, 0.1, np.inf)
    even = space_evenly(values, 2, len(values), tolerance, 0.1)
    for at, track in [(times, keys), (np.linspace(0, frames[-1], len(even)), even)]:
        for column in range(2 * bool(len(track))):
            shown = np.interp(frames, at, track[:, column])
            assert np.abs(shown - values[:, column]).max() <= tolerance + 1e-9


@given(st.integers(0, 2**32), st.integers(2, 60), st.sampled_from([0.01, 12, 29.97, 240]))
def test_timing_keeps_the_rules_of_smil(seed, count, fps):
    """One breach, and a strict viewer drops the whole track."""
    rng = np.random.default_rng(seed)
    steps = rng.normal(size=(count, 4)) * np.where(rng.random((count, 4)) < 0.15, 40, 1)
    shows = rng.random(count) < rng.choice([0.5, 0.9, 1])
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
            assert re.fullmatch(rf"-?{clock}|[A-Za-z_]\w*\.(begin\+{clock}|end)", begin)
        if "keyTimes" in element.attrib:
            times = [float(each) for each in element.get("keyTimes").split(";")]
            assert len(times) == len(element.get("values").split(";"))
            assert times == sorted(times) and times[0] == 0 and times[-1] <= 1
            assert times[-1] == 1 or element.get("calcMode") == "discrete"
        if element.tag.endswith("animateMotion"):
            assert element.get("calcMode") in ("linear", "discrete")  # The default is "paced".
