import math
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from pixels import psnr

import vivant as v
from vivant import caching
from vivant.kit import fish
from vivant.paint.gpu import crowds, device
from vivant.paint.painters import make_painter
from vivant.paint.raster import straighten

pytestmark = pytest.mark.filterwarnings("ignore:No GPU was found")

SIZE = 160, 120
SCENE = """
import vivant as v
from vivant import caching

@v.animation(size=(64, 48), duration=1, background="navy")
def sweep(f):
    yield v.circles([(10 + 40 * f.t, 24)], 8, "gold")
    yield v.rect(4, 4 + 20 * f.t, 10, 10, fill="red").blur(1)

class Trail(v.Simulation[int], size=(64, 48), background="navy", clear=False):
    def start(self, box, rng):
        return 0
    def step(self, state, tick):
        return state + 1
    def view(self, state, f):
        yield v.circle((state, 24), 3, fill="gold")
"""


def gpu(*pictures, size=SIZE):
    return straighten(make_painter("gpu", size).paint(v.group(pictures)))


def likeness(*pictures, size=SIZE):
    expected = v.rasterize(pictures, size)
    assert expected.any()
    return psnr(gpu(*pictures, size=size), expected)


def scattered(poses, count, scales, seed=0, **more):
    rng = np.random.default_rng(seed)
    at, angle = rng.uniform((0, 0), SIZE, (count, 2)), rng.uniform(-1e4, 1e4, count)
    scale = rng.uniform(*scales, (count, 1)) * rng.choice([1, 1, -1, 0.2], (count, 2))
    color = rng.uniform((0, 0, 0, 0.3), 1, (count, 4))
    return v.crowd(poses, at, angle, scale, rng.integers(0, len(poses), count), color, **more)


def texture(width, height, seed=0):
    coarse = np.random.default_rng(seed).integers(0, 256, (4, 4, 4), dtype=np.uint8)
    return np.array(Image.fromarray(coarse).resize((width, height), Image.Resampling.BILINEAR))


@pytest.mark.parametrize("name", ["aquarium", "lagoon", "meteors", "ride", "white_room"])
def test_the_gallery_matches_the_cpu_painter(name):
    run = v.Run(v.load(name), size=(640, 360), pointer="wander")
    assert likeness(run.picture(1.0), size=run.size) > 40


@pytest.mark.parametrize(("count", "length"), [(3000, 2), (600, 10), (100, 40), (6, 400), (4, 9e3)])
@pytest.mark.parametrize("outer", [(1, 0, 0, 1), (1, 0.1, -0.1, 0.85), (1, 0, 0.9, -0.5, 0, 90)])
def test_fish_match_at_any_size_and_shear(count, length, outer):
    scale = length / fish.SPAN
    shoal = scattered(fish.poses(), count, (scale / 2, scale))
    assert likeness(shoal.transformed(v.Transform(*outer))) > 45


@given(st.integers(0, 1000), st.integers(3, 60), st.booleans())
def test_scribbled_poses_match(seed, corners, even_odd):
    points = np.random.default_rng(seed).uniform(-30, 30, (corners, 2))
    pose = v.Path.join(v.Path.polygon(points), even_odd=even_odd)
    assert likeness(scattered([pose, v.Path()], 12, (0.2, 2), seed), v.rect(0, 0, 1, 1)) > 42


@given(st.floats(0.2, 40), st.floats(0, 1), st.floats(0, 7))
def test_a_disc_of_any_size_lays_down_its_area(radius, offset, angle):
    disc = v.crowd(v.Path.circle(), [(70 + offset, 60 - offset / 3)], angle, radius)
    assert gpu(disc)[..., 3].sum() / 255 == pytest.approx(math.pi * radius**2, rel=0.03, abs=0.02)


def test_members_keep_their_order_across_batches(monkeypatch):
    shoal = scattered(fish.poses(), 200, (0.5, 1))
    at_once = gpu(shoal)
    monkeypatch.setattr(crowds, "BATCH", 7)
    assert (gpu(shoal) == at_once).all()


def test_a_crowd_takes_one_draw_and_32_bytes_a_member(monkeypatch):
    shoal, draws, sent = scattered(fish.poses(), 5000, (0.5, 1)), [], []
    monkeypatch.setattr(device.Device, "draw", lambda _, shader, *__, **how: draws.append(shader))
    monkeypatch.setattr(device.Device, "set_instances", lambda _, rows: sent.append(rows.nbytes))
    gpu(shoal)
    assert (draws, sent) == (["paths"], [32 * 5000])


@pytest.mark.parametrize("scales", [(0.05, 0.2), (0.3, 1), (1, 4)])
def test_sprites_match(scales):
    poses = [texture(40, 30), texture(9, 50, 1), texture(1, 1, 2), (v.circle((5, 5), 5), (10, 10))]
    assert likeness(scattered(poses, 60, scales)) > 42


def test_a_squeezed_sprite_is_averaged():
    stripes = np.tile(np.uint8([0, 255]), (40, 100))
    pixels = gpu(v.crowd(stripes, [(80.3, 60)], scale=(0.13, 1)))
    assert abs(pixels[50:70, 70:90, 0] - 127.5).max() < 24


def test_runs_of_images_paths_and_letters_match():
    tile, turn = texture(12, 8), v.Turn.radians
    images = [
        v.image(tile, (2, 1), (20, 9)).scale(1, (-1) ** n).rotate(turn(n)).move(9 * n, 30).fade(0.8)
        for n in range(16)
    ]
    images[5] = images[5].scale(1, 2)
    arrows = [v.polygon([(3 * n, 60), (3 * n + 9, 64), (3 * n, 70 + n / 9)]) for n in range(50)]
    words = v.text("Sphinx of black quartz, judge my vow,\nand then paint it again", (2, 95), 9)
    assert likeness(images, arrows, words) > 45


def test_a_run_of_added_shapes_matches():
    glints = [v.circle((4 * n, 60), 20, fill=(1, 0.4, 0.1, 0.3)).blend("add") for n in range(40)]
    assert likeness(v.rect(0, 0, 160, 60, fill="navy"), glints) > 45


def test_a_folded_mesh_is_painted_in_order():
    halves = np.uint8([[(255, 0, 0, 255)] * 8 + [(0, 0, 255, 128)] * 8])
    corners = [(10, 10), (100, 10), (10, 100), (20, 20), (120, 20), (20, 110)]
    uv = [(0.1, 0)] * 3 + [(0.9, 0)] * 3
    pixels = gpu(v.mesh(halves, corners, uv, [(0, 1, 2), (3, 4, 5)]))
    np.testing.assert_allclose(pixels[30, 30], (127, 0, 128, 255), atol=1)
    np.testing.assert_allclose(pixels[25, 100], (0, 0, 255, 128), atol=1)


def test_a_fine_mesh_has_no_seams():
    grid = np.indices((80, 80)).reshape(2, -1).T / 79
    cells = np.arange(80 * 80).reshape(80, 80)[:-1, :-1].reshape(-1, 1)
    triangles = np.vstack([cells + np.array([0, 1, 80]), cells + np.array([1, 81, 80])])
    white = np.full((2, 2, 4), 255, dtype=np.uint8)
    assert (gpu(v.mesh(white, 10.3 + 70 * grid, grid, triangles))[12:78, 12:78] == 255).all()


@pytest.mark.parametrize("mode", ["normal", "add", "multiply", "overlay", "difference"])
def test_every_node_inside_a_blurred_clipped_blended_layer(mode):
    rope = v.rope(texture(40, 10), [(10, 100), (60, 40), (150, 90)], width=20)
    nodes = v.group(
        scattered(fish.poses(), 30, (0.5, 1)), rope, v.image(texture(30, 30), (90, 10)),
        v.echo((5.5, 3), 0.5), scattered([texture(9, 9)], 20, (1, 2)),
    )  # fmt: skip
    soft = v.group(nodes.blur(6).scale(1, 0.5).rotate(v.Turn.radians(0.3)), nodes)
    layer = soft.clip(v.circle((80, 60), 55)).fade(0.8).blend(mode)
    assert likeness(v.rect(0, 0, 100, 120, fill="#48a8"), layer) > 44


@pytest.mark.parametrize(
    "picture",
    [
        v.lines([(8, 8)], [(1e12, 1e12)], "blue", 6),
        v.circles([(80, 1e7 + 60)], 1e7),
        v.circles([(1e9 + 80, 60)], 20).move(-1e9, 0),
        v.circles([(8e-29, 6e-29)], 2e-29).scale(1e30),
        v.mesh(texture(8, 8), [(9, 9), (1e9, 9), (9, 1e9)], [(0, 0), (1, 0), (0, 1)], [(0, 1, 2)]),
        v.image(texture(40_000, 2), (-20_000, 0), (40_000, 50)),
        v.crowd(texture(20_000, 2), [(80, 60)], scale=(1, 20)),
        v.image(texture(8, 8), (-1e12, -1e12), (2e12, 2e12)),
    ],
    ids=["line", "disc", "far", "tiny", "mesh", "image", "sprite", "enlarged"],
)
def test_what_is_past_32_bits_or_the_largest_texture(picture):
    assert likeness(picture) > 45


def test_a_frame_does_not_depend_on_those_before():
    parts = [v.rect(0, 0, 90, 90, fill="#1238"), v.text("Still", (9, 50), 30), v.circle((9, 9), 30)]
    shoal, painter = scattered(fish.poses(), 20, (0.5, 1)), make_painter("gpu", SIZE)
    for kept in (3, 3, 3, 1, 2, 2, 0, 3):
        picture = v.group(parts[:kept], shoal := shoal.move(1, 0))
        assert (straighten(painter.paint(picture)) == gpu(picture)).all()


def test_any_thread_may_paint_with_any_painter():
    pictures = [scattered(fish.poses(), 20, (0.5, 1), seed) for seed in range(12)]
    painter = make_painter("gpu", SIZE)
    with ThreadPoolExecutor(4) as pool:
        shared, own = list(pool.map(painter.paint, pictures)), list(pool.map(gpu, pictures))
    for picture, first, second in zip(pictures, shared, own, strict=True):
        assert (straighten(first) == gpu(picture)).all() and (second == gpu(picture)).all()


def test_what_it_keeps_is_bounded():
    painter, noise = make_painter("gpu", (64, 64)), np.zeros((2048, 2048, 4), dtype=np.uint8)
    noise[..., 3] = 255
    for n in range(20):
        noise[..., 0] = n
        assert painter.paint(v.image(noise))[5, 5, 0] == n
    for n in range(10):
        make_painter("gpu", (3000 + 130 * n, 2500)).paint(v.group())
    painter.paint(v.group())
    assert painter.device.size_in_bytes <= caching.BUDGET


def test_a_failed_frame_spoils_no_later_one(tmp_path):
    painter, file = make_painter("gpu", SIZE), tmp_path / "gone.png"
    Image.new("RGB", (9, 9)).save(file)
    image, disc = v.image(file), v.circle((50, 50), 30)
    file.write_bytes(b"broken")
    for _ in range(2):
        with pytest.raises(v.VivantError, match="gone"):
            painter.paint(v.group(disc, v.group(disc, image).fade(0.5)))
    assert (straighten(painter.paint(disc)) == gpu(disc)).all()


@pytest.mark.parametrize(
    ("scene", "options"),
    [("sweep", {"blur": 3, "loop": True}), ("sweep", {"workers": 2}), ("Trail", {})],
)
def test_render(tmp_path, scene, options):
    (tmp_path / "scene.py").write_text(SCENE)
    frames = {}
    for painter in ("cpu", "gpu"):
        reference, output = f"{tmp_path / 'scene.py'}:{scene}", tmp_path / painter / "%03d.png"
        v.render(reference, output, duration=1, fps=6, painter=painter, progress=False, **options)
        frames[painter] = [np.array(Image.open(it)) for it in sorted(output.parent.glob("*.png"))]
    assert len(frames["gpu"]) == 6
    assert min(map(psnr, frames["cpu"], frames["gpu"])) > 42


def command(folder, *words, before="", **environment):
    (folder / "scene.py").write_text(SCENE)
    code = f"import sys\n{before}\nfrom vivant.cli.main import main; main()"
    return subprocess.run(
        [sys.executable, "-c", code, "render", "scene.py:sweep", "--painter", "gpu", *words],
        cwd=folder,
        env={**os.environ, **environment},
        capture_output=True,
        text=True,
    )


@pytest.mark.parametrize("workers", ["1", "2"])
def test_a_software_driver_paints_and_is_named_once(tmp_path, workers):
    done = command(tmp_path, "-o", "a.mp4", "--workers", workers)
    assert done.returncode == 0, done.stderr
    is_software = device.is_software(make_painter("gpu", SIZE).device.renderer)
    assert done.stderr.count("software driver") == is_software


@pytest.mark.parametrize(
    ("cause", "broken"),
    [
        ("needs the 'gpu' extra", {"before": "sys.modules['moderngl'] = None"}),
        ("needs OpenGL 3.3", {"__EGL_VENDOR_LIBRARY_FILENAMES": "none.json"}),
    ],
)
def test_a_missing_gpu_is_one_clear_error(tmp_path, cause, broken):
    done = command(tmp_path, "-o", "a.png", "--at", "0", **broken)
    assert done.returncode == 1
    assert cause in done.stderr and len(done.stderr.splitlines()) == 1
    assert not (tmp_path / "a.png").exists()


@pytest.mark.parametrize(
    ("renderer", "expected"),
    [
        ("llvmpipe (LLVM 15.0.6, 256 bits)", True),
        ("Apple Software Renderer", True),
        ("D3D12 (Microsoft Basic Render Driver)", True),
        ("AMD Radeon RX 6600 (navi23, LLVM 15.0.6, DRM 3.49)", False),
        ("Mesa Intel(R) UHD Graphics 620 (KBL GT2)", False),
        ("Apple M1", False),
    ],
)
def test_software_drivers_are_told_from_gpus(renderer, expected):
    assert device.is_software(renderer) == expected


def test_added_light_too_large_for_the_gpu_still_adds():
    lights = [v.circle((0, 0), 1e5, fill=(0.02, 0, 0)).blend("add")] * 30
    assert abs(gpu(v.group(lights))[5, 5] - np.array([153, 0, 0, 255])).max() <= 3
