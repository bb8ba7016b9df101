"""Fields in OpenGL, and in a browser through WebGL2, WebAssembly and the interpreter."""

import numpy as np
import pytest
from browsing import Easel
from conformance.cases import check as check_case
from conformance.field_cases import FIELD_CASES
from field_expressions import SEEDS, SIZE, check, field_of, on_arrays

import vivant as v
from vivant.export.web.site.light.comparison import (
    TOLERANCE,
    Message,
    NotingPacker,
    error_between,
)
from vivant.paint.canvas.files import LocalFiles
from vivant.paint.canvas.packed import Packer
from vivant.paint.gpu.device import Device
from vivant.paint.painters import make_painter
from vivant.paint.raster import straighten

pytestmark = pytest.mark.filterwarnings("ignore:No GPU was found")

WAYS = "opengl", "webgl", "simd", "interpreter"
# Counts what is compiled, and notes how wide each image that is drawn is.
SPY = """() => {
    Object.assign(window, { links: 0, modules: 0, widths: [] });
    const gl = WebGL2RenderingContext.prototype, link = gl.linkProgram;
    gl.linkProgram = function (program) { links++; window.gl = this; link.call(this, program); };
    const { Module } = WebAssembly;
    WebAssembly.Module = function (bytes) { modules++; return new Module(bytes); };
    const ctx = CanvasRenderingContext2D.prototype, draw = ctx.drawImage;
    ctx.drawImage = function (...given) { widths.push(given[3]); draw.apply(this, given); };
}"""


@pytest.fixture(scope="module")
def easel(chromium):
    with chromium.new_page() as page:
        page.evaluate(SPY)
        yield Easel(page)


@pytest.fixture(scope="module")
def painters(chromium, easel):
    """Each gives straight RGBA."""
    with chromium.new_page() as page:
        page.evaluate("delete window.WebAssembly")
        bare = Easel(page)
        yield {
            "opengl": lambda picture, size: straighten(make_painter("gpu", size).paint(picture)),
            "webgl": lambda picture, size: easel.paint(picture, size, "always"),
            "simd": lambda picture, size: easel.paint(picture, size, "auto"),
            "interpreter": lambda picture, size: bare.paint(picture, size, "never"),
        }


def premultiplied(pixels):
    return np.dstack([pixels[..., :3] * (pixels[..., 3:] / 255), pixels[..., 3:]])


@pytest.mark.parametrize("seed", SEEDS)
def test_random_expressions_give_the_colours_that_arrays_do(painters, seed):
    for way in WAYS:
        check(seed, painters[way](field_of(seed), SIZE))


@pytest.mark.parametrize("case", FIELD_CASES, ids=repr)
def test_the_interpreter_conforms(painters, case):
    check_case(case, painters["interpreter"](case.picture, case.size))


ODD = np.array([np.nan, np.inf, -np.inf, 0.0, -2.0, 0.5, 3.0, 200.0])


def odd_pairs(x, y):
    """Every pair of odd values, worked out so that no compiler can know them."""
    return [
        np.select([np.floor(axis) % 8 == n for n in range(8)], ODD) for axis in (x, np.floor(y))
    ]


def awkward(x, y):
    a, b = odd_pairs(x, y)
    forms = [np.minimum(a, b), np.maximum(a, b), a + b, a * b, a / b, np.sqrt(a), np.log2(a)]
    forms += [np.exp2(a), np.sin(a), np.floor(a), 1.0 * (a < b), 1.0 * ~(a >= b), 1.0 * (a != b)]
    forms += [np.arctan2(np.clip(a, -9, 9), np.clip(b, -9, 9)), np.where(a > 0, b, 0.25)]
    value = np.select([np.floor(x / 8) == n for n in range(len(forms))], forms)
    return 0.5 + value / 8, 0, 1


@pytest.mark.parametrize("way", WAYS)
def test_nan_and_infinity_behave_as_in_numpy(painters, way):
    size = 120, 8
    shown = premultiplied(painters[way](v.field(awkward, size=size), size))
    assert np.argwhere(abs(shown - on_arrays(awkward, size)).max(axis=2) > 1).tolist() == []


@pytest.mark.parametrize("way", WAYS)
def test_the_dither_is_the_cpu_s_and_keeps_the_mean(painters, way):
    picture = v.field(lambda x, y: (100 + np.floor(x / 8) / 5 + 0.01) / 255, (3, 2), (37, 16))
    shown = painters[way](picture, (40, 20))
    assert np.array_equal(shown, v.rasterize(picture, (40, 20)))
    assert shown[2:18, 16:24, 0].mean() == pytest.approx(100.4, abs=0.05)


@pytest.mark.parametrize("way", WAYS)
def test_arrays_are_read_to_their_ends_and_follow_changes(painters, way):
    rng = np.random.default_rng(0)
    for _ in range(2):
        grids = [rng.random(shape) for shape in [(90, 101), (2, 3), (1, 1), *[(5, 9)] * 4]]

        def fn(x, y, grids=grids):
            red, *others = [v.sample(grid, x / 20 - 0.2, y / 20 - 0.2) for grid in grids]
            return red, others[0], sum(others[1:]) / 5

        shown = painters[way](v.field(fn, size=(30, 30)), (30, 30))
        assert abs(shown - on_arrays(fn, (30, 30))).max() < 1.1


def clouds(t, size=(64, 32)):
    return v.field(lambda x, y: v.mix("teal", "gold", v.noise(x / 30, y / 30, t)), size=size)


def test_nothing_is_compiled_or_sent_again_when_only_numbers_change(painters, easel, monkeypatch):
    times, compiled, program = [0.1, 7.3, 2.6e6], [], Device.program
    for way in WAYS[:3]:
        painters[way](clouds(0.7), (64, 32))
        monkeypatch.setattr(Device, "program", lambda *a: compiled.append(a) or program(*a))
        before = easel.page.evaluate("links + modules")
        assert len({painters[way](clouds(t), (64, 32)).tobytes() for t in times}) == len(times)
        assert easel.page.evaluate("links + modules") == before and not compiled
    packer = Packer(LocalFiles())
    first, *later = [len(packer.pack(clouds(t), (64, 32), {})) for t in times]
    assert max(later) < 1000 < first


@pytest.mark.parametrize("way", WAYS)
def test_a_month_old_scene_moves_as_smoothly_as_a_new_one(painters, way):
    for t in 2.6e6 + np.arange(3) / 240:

        def waves(x, y, t=float(t)):
            return 0.5 + 0.5 * np.sin(x / 5 + 9 * t), 0.5 + v.noise(x / 20 + 7 * t, y / 20) / 2, 0

        shown = painters[way](v.field(waves, size=(40, 8)), (40, 8))
        assert abs(shown - on_arrays(waves, (40, 8))).max() < 1.1


def test_it_carries_on_after_the_context_is_lost(easel):
    before = easel.paint(clouds(1.5), (64, 32), "always")
    easel.page.evaluate("gl.getExtension('WEBGL_lose_context').loseContext()")
    easel.paint(clouds(2.5), (64, 32), "always")
    assert np.array_equal(easel.paint(clouds(1.5), (64, 32), "always"), before)


def test_a_slow_machine_gives_fewer_pixels_only_to_what_moves(chromium):
    size = 200, 100
    with chromium.new_page() as page:
        page.evaluate(SPY)
        page.evaluate("() => { window.now = 0; performance.now = () => (now += 100); }")
        easel = Easel(page)

        def width_at(t, is_idle=False):
            page.evaluate("widths = []")
            shown = easel.show(easel.packer.pack(clouds(t, size), size, {"idle": is_idle}), size)
            return page.evaluate("widths[0]"), shown

        for n in range(50):
            width, shown = width_at(n / 60 + 0.1)
        exact = v.rasterize(clouds(49 / 60 + 0.1, size), size).astype(int)
        assert width == 50 and abs(shown - exact).mean() < 2
        # Unchanged, and then paused.
        assert abs(width_at(49 / 60 + 0.1)[1] - exact).max() <= 1
        assert width_at(3.3, is_idle=True)[0] == 200


def test_an_export_s_check_sees_a_field_s_program_numbers_and_arrays():
    def packed(fn):
        packer = NotingPacker(LocalFiles())
        return Message.read(packer.pack(v.field(fn), (9, 9), {})), packer.layout

    def error(k=1.5, level=0.5, wave=np.floor):
        return error_between(
            true, packed(lambda x, y: wave(x) * k + v.sample([0, level], y))[0], layout
        )

    true, layout = packed(lambda x, y: np.floor(x) * 1.5 + v.sample([0, 0.5], y))
    assert error() == 0 and 0 < error(k=1.5000002, level=0.5000001) < TOLERANCE
    assert min(error(k=1.501), error(level=0.501), error(wave=np.sqrt)) > TOLERANCE
