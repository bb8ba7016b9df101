"""Species whose body is a coloured drawing."""

import math
import pickle
from dataclasses import replace

import numpy as np
import pytest
from browsing import Easel
from compiling import same
from pixels import psnr
from viewers import screenshot, seek, show_inline, tweened_to

import vivant as v
from vivant.export.web.compiler import compile_program
from vivant.kit import fish
from vivant.kit.shoal import Shoal
from vivant.kit.species import CRUISER, DARTER, Species
from vivant.paint.painters import make_painter

BOX = v.Box(480, 270)
SVG = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 400 200">
<clipPath id="skin"><ellipse cx="250" cy="100" rx="140" ry="70"/></clipPath>
<path d="M130 100L10 40V160z" fill="#00f"/><ellipse cx="250" cy="100" rx="140" ry="70" fill="red"/>
<path clip-path="url(#skin)" d="M170 0h40v200h-40z" fill="#fff" stroke="#000" stroke-width="10"/>
<circle cx="340" cy="85" r="16" fill="#0f0"/></svg>"""


@pytest.fixture(scope="module")
def art(tmp_path_factory):
    file = tmp_path_factory.mktemp("art") / "clown.svg"
    file.write_text(SVG)
    return v.load_svg(file)


def shoal_of(count, *kinds, **options):
    return Shoal(count, BOX, np.random.default_rng(1), kinds, **options)


def drawn(shoal, **options):
    return shoal.picture(v.Frame(t=0, box=BOX), **options)


def chased(shoal, steps):
    for n in range(1, steps + 1):
        pointer = v.Pointer(0, (240, 135), velocity=(100, 0))
        shoal.step(v.Tick(t=n / 60, dt=1 / 60, step=n, box=BOX, pointers=(pointer,)))
    return shoal


@pytest.mark.parametrize("pose", [0, 13, 31])
def test_the_whole_drawing_bends_with_the_spine(art, pose):
    shoal = shoal_of(1, Species("clown", body=art, depth=(1, 1)))
    shoal.motion.beat[:] = pose / 48
    crowd = drawn(shoal)
    ours = v.crowd(crowd.poses, np.zeros_like(crowd.at), pose=crowd.pose, color=crowd.color)
    straight = art.picture.move(-10, -100).scale(0.1).move(fish.TIP, 0)
    bent = straight.warp(lambda points: fish.FISH.bend(points, math.tau * pose / 48))
    got, wanted, rigid = (
        v.rasterize(each.move(10, 12).scale(10), (400, 240), "grey")
        for each in (ours.move(fish.PIVOT, 0), bent, straight)
    )
    assert psnr(got, wanted) > 30 > psnr(got, rigid) + 10


def test_each_fish_is_painted_whole_from_far_to_near_among_plain_ones(art):
    shoal = chased(shoal_of(30, Species("clown", body=art.picture), DARTER), 30)
    crowd = drawn(shoal, haze="navy")
    assert (np.diff(shoal.motion.depth[crowd.keys]) > -1e-4).all()
    fishes = np.split(np.arange(len(crowd.at)), np.flatnonzero(np.diff(crowd.keys)) + 1)
    assert len(fishes) == 30
    for members in fishes:
        if shoal.stock.kind[crowd.keys[members[0]]]:
            assert len(members) == 1
        else:
            assert np.diff(crowd.pose[members]).tolist() == [48] * 4
            assert (crowd.at[members] == crowd.at[members[0]]).all()
            assert (crowd.color[members, 3] == 1).all(), "No part shows through another."
    assert drawn(pickle.loads(pickle.dumps(shoal)), haze="navy") == crowd


def test_a_near_fish_hides_the_stripes_and_eye_of_one_behind(art):
    shoal = shoal_of(2, Species("clown", body=art, depth=(1, 1)), scale=8)
    shoal.motion.at[:], shoal.motion.velocity[:] = [(180, 135), (260, 135)], (500, 0)
    crowd = drawn(shoal)
    near = crowd.keys == 1
    columns = crowd.at, crowd.angle, crowd.scale_by, crowd.pose, crowd.color
    far, alone, both = (
        v.rasterize(v.crowd(crowd.poses, *(each[some] for each in columns)), (480, 270))
        for some in (~near, near, near | ~near)
    )
    covered = alone[..., 3] == 255
    assert (far[covered] == (0, 255, 0, 255)).all(axis=1).sum() > 100
    assert np.abs(both[covered].astype(int) - alone[covered]).max() <= 2


def test_colours_are_the_drawings_own_until_tinted_or_hazed(art):
    own = np.array([(0, 0, 1, 1), (1, 0, 0, 1), (1, 1, 1, 1), (0, 0, 0, 1), (0, 1, 0, 1)])
    near, far = (shoal_of(1, replace(CRUISER, body=art, depth=(z, z))) for z in (1, 0))
    assert drawn(near, haze="grey").color == pytest.approx(own)
    assert drawn(near, colors={"cruiser": "yellow"}).color == pytest.approx(own * (1, 1, 0, 1))
    assert drawn(far, haze="white").color == pytest.approx(0.26 * own + 0.74)


def test_tinted_copies_share_their_poses(art):
    kinds = [Species(tint, body=art.picture.tint(tint)) for tint in ("gold", "pink")]
    assert len(drawn(shoal_of(4, *kinds)).poses) == 5 * 48


@pytest.mark.filterwarnings("ignore:No GPU was found")
def test_every_painter_paints_overlapping_fish_alike(art, chromium):
    kinds = [Species(f"{k}", body=art.picture.scale(1, k)) for k in (1, 0.7)]
    crowd = drawn(chased(shoal_of(40, *kinds, DARTER, scale=2), 20), haze="grey")
    picture, size = v.group(v.rect(0, 0, *BOX, fill="grey"), crowd), (480, 270)
    # Each part as a shape of its own.
    wanted = v.rasterize(picture.fills, size)
    columns = crowd.at, crowd.angle, crowd.scale_by, crowd.pose, crowd.color
    order = np.argsort(crowd.pose // 48, kind="stable")
    by_part = v.crowd(crowd.poses, *(each[order] for each in columns))
    assert psnr(v.rasterize(by_part, size, "grey"), wanted) < 26, "The wrong order would show."
    with chromium.new_page(viewport={"width": 480, "height": 270}) as page:
        easel = Easel(page)
        painted = {
            **{name: make_painter(name, size).paint(picture) for name in ("cpu", "gpu")},
            **{name: easel.paint(picture, size, name) for name in ("never", "always")},
        }
        svg, t = tweened_to(picture, size)
        show_inline(page, svg)
        seek(page, t)
        painted["animated SVG"] = screenshot(page, size)
    likeness = {name: psnr(pixels, wanted) for name, pixels in painted.items()}
    assert min(likeness.values()) > 30, likeness


def tank(body):
    class Tank(v.Simulation, size=BOX, background="grey"):
        def start(self, box, rng):
            return Shoal(8, box, rng, Species("clown", body=body), scale=2)

        def step(self, shoal, tick):
            return shoal.step(tick)

        def view(self, shoal, f):
            return shoal.picture(f, haze="grey")

    return Tank


@pytest.mark.parametrize(
    ("name", "options"), [("a.svg", {"at": 0.5}), ("b.svg", {"duration": 1}), ("c.pdf", {"at": 0})]
)
def test_it_stays_vector(art, tmp_path, name, options):
    v.render(tank(art), tmp_path / name, **options)
    written = (tmp_path / name).read_bytes()
    assert not any(word in written for word in (b"<image", b"<filter", b"/Subtype /Image"))
    if name.endswith("svg"):
        assert written.count(b"<use") >= 8 * 5
        assert (b"<animate" in written) == ("duration" in options)


def test_a_page_fits_a_drawing_only_if_the_scene_asks(art):
    picture = art.picture
    ready = Species("clown", body=picture)

    def summary(kind):
        crowd = drawn(chased(shoal_of(3, kind), 2), haze="navy")
        return crowd.at, crowd.pose, crowd.color, tuple(crowd.bounds)

    def frozen():
        return summary(ready)

    def made():
        return summary(Species("clown", body=picture))

    for function, has_stroker in [(frozen, False), (made, True)]:
        same(function, tolerance=1e-4)
        assert ("soft mask" in compile_program({"run": function}).code) == has_stroker


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("clown.svg", "not str. Read a file with v.load_svg"),
        (None, "a Path or a picture, not NoneType"),
        (v.group(), "needs some width"),
        (v.circle((0, 0), 9, fill="red").blur(2), "Take out its blur"),
        (v.circles(np.zeros((1001, 2)), 5), "at most 1,000 parts"),
    ],
)
def test_mistakes_are_named(body, cause):
    with pytest.raises(v.VivantError, match=cause):
        Species("clown", body=body)
