"""Packed pictures, as the browser's painter reads and keeps them."""

from dataclasses import replace

import numpy as np
import pytest
from browsing import Easel
from hypothesis import given, settings
from hypothesis import strategies as st
from pixels import psnr

import vivant as v
from vivant.kit import fish
from vivant.paint.canvas import held, packed
from vivant.paint.canvas.files import LocalFiles
from vivant.picture.assets import FontFile, find

SIZE = (96, 64)


@pytest.fixture(scope="module")
def easel(chromium):
    with chromium.new_page() as page:
        yield Easel(page)


def noise(seed, side=32):
    return np.random.default_rng(seed).integers(0, 256, (side, side, 3), dtype=np.uint8)


@pytest.mark.parametrize(
    "make",
    [
        lambda dx: v.crowd(fish.poses(), [(40 + dx, 30)]),
        lambda dx: v.image(noise(0), (dx, 0)),
        lambda dx: v.text(f"at {90 + dx}", (4, 40)),
        lambda dx: v.shape(fish.outline(0)).move(20 + dx, 30),
    ],
    ids=["poses", "image", "glyphs", "path"],
)
def test_heavy_things_are_sent_once(easel, make):
    easel.packer.forget()
    first, second = (easel.packer.pack(make(dx), SIZE, {}) for dx in (0, 9))
    assert len(second) < 400 < len(first) / 2
    easel.show(first, SIZE)
    assert psnr(easel.show(second, SIZE), v.rasterize(make(9), SIZE)) > 32


def test_a_layer_that_only_fades_is_sent_and_painted_once(easel):
    art = v.group(v.polygon([(3 * k, k), (50, 9), (9, 30)], fill=v.hsl(9 * k)) for k in range(20))
    frames = [art.fade(0.9 - n / 10).move(4, 4) for n in range(4)]
    calls = [_canvas_calls(easel, each, SIZE) for each in frames]
    assert [count for _, count in calls] == [20, 20, 0, 0]
    assert psnr(calls[3][0], v.rasterize(frames[3], SIZE)) > 38
    message = easel.packer.pack(frames[0], SIZE, {})
    easel.show(message, SIZE)
    assert len(message) < 400
    for _ in range(2):
        easel.paint(v.group(), SIZE)
    assert not easel.page.evaluate("[...unpacker.held.values()].some((each) => each.isHeld)")


_GLOW = v.group(v.circle((20 + 9 * k, 30), 14, fill=v.hsl(40 * k)) for k in range(5)).blur(2)
_HATCHING = v.group(v.line((k, 2), (k + 9.5, 60), stroke=v.hsl(9 * k), width=2) for k in range(80))


def _canvas_calls(easel, picture, size):
    """The pixels, and how many outlines and images were painted for them."""
    easel.page.evaluate("""() => {
        window.calls = 0;
        if (window.isCounting) return;
        window.isCounting = true;
        for (const kind of [CanvasRenderingContext2D, OffscreenCanvasRenderingContext2D]) {
            for (const name of ["fill", "stroke", "drawImage"]) {
                const plain = kind.prototype[name];
                kind.prototype[name] = function (...given) {
                    calls += name !== "drawImage" || given[0] instanceof ImageBitmap;
                    plain.apply(this, given);
                };
            }
        }
    }""")
    return easel.paint(picture, size), easel.page.evaluate("calls")


@pytest.mark.parametrize(
    "art", [_GLOW, _HATCHING, v.image(noise(2), (0.5, 0), (90, 62))], ids=["blur", "many", "image"]
)
def test_what_stands_still_is_painted_once_and_never_shows_stale(easel, art):
    wide, narrow = (480, 320), (400, 320)
    placed = v.group(art).scale(5)
    changes = [
        (placed, wide),
        (placed.move(7.5, 0), wide),
        (placed.fade(0.5), wide),
        (placed.clip(v.rect(0, 0, 300, 300)), narrow),
        (placed, narrow),
        (placed, wide),
        (v.group(placed, placed.move(40, 40)), wide),
    ]
    calls = []
    for picture, size in changes:
        expected = v.rasterize(picture, size)
        for _ in range(5):
            shown, count = _canvas_calls(easel, picture, size)
            assert psnr(shown, expected) > 32
            calls.append(count)
    assert calls[0] > 0 == calls[4] == calls[9]


def test_both_sides_forget_and_send_again(easel, monkeypatch):
    monkeypatch.setattr(held, "MOST_KEPT", 10)
    frames = [
        v.group(v.polygon([(k, 0), (90, 9 * j), (k, 60)], fill=v.hsl(60 * j)) for j in range(4))
        for k in range(8)
    ]
    for frame in [*frames, frames[0]]:
        shown = easel.paint(frame, SIZE)
    assert psnr(shown, v.rasterize(frames[0], SIZE)) > 35
    assert easel.page.evaluate("unpacker.held.size") <= 10 + 4


def test_bytes_are_bounded_but_a_frame_keeps_all_it_needs(monkeypatch):
    monkeypatch.setattr(held, "MOST_KEPT_BYTES", 10_000)
    packer, images = packed.Packer(LocalFiles()), [v.image(noise(k)) for k in range(5)]
    frames = v.group(images), v.group(images).move(1, 0), images[4], images[0]
    sizes = [len(packer.pack(each, SIZE, {})) for each in frames]
    assert sizes[1] < 1000 and sizes[2] < 1000 and sizes[3] > 4096


def test_arrays_that_never_come_back_are_soon_forgotten(easel):
    def frame(k):
        grid = noise(k)
        return v.group(v.image(noise(k, 8)), v.field(lambda x, y: v.sample(grid, x / 99, y / 99)))

    counts = []
    for k in range(2 * held.MOST_UNPROVEN):
        # Each shows twice, as a simulation's do on a display that is faster than its steps.
        shown = easel.paint(frame(100 + k // 2), SIZE)
        counts.append(easel.page.evaluate("unpacker.held.size"))
    assert psnr(shown, v.rasterize(frame(100 + k // 2), SIZE)) > 32
    assert counts[-1] <= counts[-20]


def test_the_images_of_a_short_loop_are_sent_once():
    packer, images = packed.Packer(LocalFiles()), [v.image(noise(k)) for k in range(24)]
    sizes = [len(packer.pack(each, SIZE, {})) for each in images * 2]
    assert min(sizes[:24]) > 4096 and max(sizes[24:]) < 1000


def test_a_failure_in_packing_does_not_spoil_the_next_frame(easel, tmp_path):
    (tmp_path / "broken.ttf").write_bytes(b"not a font")
    label = replace(v.text("a"), font=FontFile(find(tmp_path / "broken.ttf", "font")))
    fresh = v.polygon([(1, 2), (80, 3), (40, 61)], fill="teal")
    with pytest.raises(v.VivantError):
        easel.packer.pack(v.group(fresh, label), SIZE, {})
    assert psnr(easel.paint(fresh, SIZE), v.rasterize(fresh, SIZE)) > 35


@pytest.mark.parametrize("gpu", ["always", "never"])
def test_a_mesh_that_folds_over_paints_in_order(easel, gpu):
    halves = np.uint8([[(255, 0, 0, 255), (0, 0, 255, 255)]])
    corners = [(0, 0), (90, 0), (0, 60)]
    mesh = v.mesh(halves, corners * 2, [(0, 0)] * 3 + [(1, 0)] * 3, [(0, 1, 2), (3, 4, 5)])
    assert easel.paint(mesh, SIZE, gpu)[10, 10].tolist() == [0, 0, 255, 255]


@pytest.mark.parametrize("gpu", ["always", "auto", "never"])
@pytest.mark.parametrize("kind", ["fish", "specks", "hairs"])
def test_large_crowds_match_the_cpu(easel, gpu, kind):
    rng, count, size = np.random.default_rng(1), 400, (320, 200)
    at, color = rng.random((count, 2)) * size, rng.random((count, 4))
    crowd = {
        "fish": lambda: v.crowd(
            fish.poses(),
            at,
            rng.uniform(-4, 4, count),
            rng.uniform(0.2, 1.2, count)[:, None] * rng.choice([(1, 1), (-0.4, 1)], count),
            rng.integers(0, 48, count),
            color,
        ),
        "specks": lambda: v.circles(at, rng.uniform(0.1, 4, count), color),
        "hairs": lambda: v.lines(at, at + rng.normal(0, 20, at.shape), color, rng.random(count)),
    }[kind]()
    assert psnr(easel.paint(crowd, size, gpu), v.rasterize(crowd, size)) > 36


_places = st.tuples(st.floats(-10, 100), st.floats(-10, 70))
_colors = st.tuples(*[st.floats(0, 1)] * 4)
_leaves = st.one_of(
    st.builds(v.circle, _places, st.floats(2, 30), fill=_colors),
    st.builds(v.polygon, st.lists(_places, min_size=3, max_size=5), fill=_colors),
    st.builds(v.line, _places, _places, stroke=_colors, width=st.floats(2, 9)),
    st.builds(v.circles, st.lists(_places, min_size=3, max_size=5), st.floats(2, 9), _colors),
)


def _dressed(parts):
    groups = st.lists(parts, min_size=1, max_size=3).map(v.group)
    return st.one_of(
        st.builds(lambda g, k: g.fade(k), groups, st.floats(0, 1)),
        st.builds(lambda g, k: g.blur(k), groups, st.floats(0, 12)),
        st.builds(lambda g, m: g.blend(m), groups, st.sampled_from(["multiply", "screen", "add"])),
        st.builds(lambda g, color: g.tint(color), groups, _colors),
        st.builds(lambda g, mask: g.mask(mask), groups, _leaves),
        st.builds(lambda g, k: g.shadow((k, 3), k), groups, st.floats(0, 6)),
        st.builds(lambda g, k: g.glow(k), groups, st.floats(0, 6)),
        st.builds(lambda g, at: g.clip(v.circle(at, 35)), groups, _places),
        st.builds(lambda g, k: g.scale(k, 1).rotate(v.Turn.radians(k)), groups, st.floats(0.5, 2)),
    )


@settings(max_examples=60)
@given(
    picture=st.recursive(_leaves, _dressed, max_leaves=6), gpu=st.sampled_from(["always", "never"])
)
def test_any_nest_of_effects_matches_the_cpu(easel, picture, gpu):
    assert psnr(easel.paint(picture, SIZE, gpu), v.rasterize(picture, SIZE)) > 34


@pytest.mark.parametrize(
    "string", ["שלום abc!", "a \u2067שלום!\u2069 1", "abc שלום!", "HH   ", "  HH"]
)
@pytest.mark.parametrize("align", ["left", "center", "right"])
def test_text_has_the_order_and_the_centre_that_it_has_natively(easel, string, align):
    text = v.text(string, (200, 40), size=32, font="DejaVu Sans", align=align)
    assert psnr(easel.paint(text, (400, 60)), v.rasterize(text, (400, 60))) > 32
