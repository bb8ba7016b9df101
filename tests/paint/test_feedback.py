"""`f.previous`, wherever paint is kept. tests/web/test_fields.py has it on pages."""

import numpy as np
import pytest
from browsing import Easel
from pixels import psnr

import vivant as v
from vivant.export.web.site.playing.baked import Baked
from vivant.export.web.site.playing.player import Setup
from vivant.live.session import Session
from vivant.paint.canvas.stream import FrameStream
from vivant.paint.raster import straighten
from vivant.paint.renderer import SceneRenderer
from vivant.scene.input.takes import Take
from vivant.scene.settings import Settings

SCENES = """
import vivant as v

@v.animation(size=(60, 20), background="black", clear=False, duration=1)
def belt(f):
    yield f.previous.move(1, 0)
    yield v.rect(0, 0, 1, 20, fill=(round(60 * f.t) % 50 / 50, 1, 0))

@v.animation(size=(60, 20), background="navy", clear=False, fade=0.02, duration=2)
def late(f):
    # It feeds back nothing at first, and then more than fades.
    if f.t > 0.2:
        yield [f.previous.blend("add") for _ in range(2)]
        yield v.rect(0, 10, 60, 10, fill="navy")
    if f.t < 0.3:
        yield v.rect(10, 2, 6, 6, fill="red")

@v.animation(size=(60, 20), clear=False, duration=1)
def nested(f):
    yield v.image((f.previous.move(2, 0), f.box)).clip(v.rect(0, 0, 60, 10))
    yield v.rect(0, 10, 60, 10, fill="teal").mask(f.previous.move(0, 10))
    yield f.previous.warp(lambda points: points + (0, 5)).clip(v.rect(0, 5, 60, 2))
    yield v.rect(0, 0, 2, 4, fill="gold")

@v.animation(size=(60, 60), background="white", duration=1)
def wall(f):
    yield v.inset(belt, f)
    yield v.inset(nested, f, (0, 30))
"""


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    (path := tmp_path_factory.mktemp("feedback") / "loops.py").write_text(SCENES)
    return path


def frame_of(scene, t, painter="cpu", **options):
    return straighten(SceneRenderer(v.Run(scene, **options), painter).frame(t))


def belt_at(step):
    """Column x holds what column 0 got x steps ago."""
    born = step - np.arange(60)
    row = np.stack([np.floor(born % 50 / 50 * 255 + 0.5), 0 * born + 255, 0 * born], axis=1)
    return row * (born >= 0)[:, None]


def test_each_step_gets_the_paint_of_the_last_after_any_seek(file):
    renderer = SceneRenderer(v.Run(v.load(f"{file}:belt")))
    for step in 0, 1, 30, 300, 130, 7:
        assert np.abs(renderer.frame(step / 60)[10, :, :3] - belt_at(step)).max() <= 1


@pytest.mark.parametrize("fit", ["letterbox", "crop", "adapt"])
def test_painted_again_it_blurs_nothing_at_any_size(fit):
    def scene(is_fed_back):
        @v.animation(size=(50, 30), background="#123", clear=False, fit=fit)
        def still(f):
            yield f.previous if is_fed_back else None
            yield None if f.t else [v.circle((20, 15), 9, fill="gold"), v.line((0, 0), (50, 27))]

        return still

    for size in (131, 57), (64, 97):
        assert np.array_equal(*(frame_of(scene(each), 1, size=size) for each in (True, False)))


def test_a_fade_acts_on_it_and_ends_at_the_background():
    @v.animation(size=(40, 4), background="black", clear=False, fade=0.25)
    def drift(f):
        yield f.previous.move(0.0 if f.t > 0.26 else 1.0, 0)
        yield None if f.t else v.rect(0, 0, 5, 4, fill="white")

    assert frame_of(drift, 0.25)[2, 17, 0] == pytest.approx(128, abs=3)
    assert (frame_of(drift, 3) == (0, 0, 0, 255)).all()


def test_without_kept_paint_it_says_what_to_write():
    with pytest.raises(v.VivantError, match="clear=False"):
        v.Run(v.animation(lambda f: f.previous)).picture(0)


@pytest.mark.filterwarnings("ignore:No GPU was found")
def test_files_insets_and_the_gpu_painter_have_it(file, tmp_path):
    assert np.abs(frame_of(v.load(f"{file}:wall"), 0.5, "gpu")[9, :, :3] - belt_at(30)).max() <= 1
    for workers, name in (1, "belt"), (2, "wall"):
        v.render(f"{file}:{name}", tmp_path / f"{name}%02d.png", workers=workers, fps=10)
        last = v.rasterize(v.image(sorted(tmp_path.glob(f"{name}*.png"))[-1]), (60, 20))
        assert np.abs(last[9, :, :3] - belt_at(54)).max() <= 1


SKY, STEPS = np.array([90, 150, 200]), 100


@pytest.fixture(scope="module", params=["cpu", "auto", "always"], ids=["cpu", "wasm", "webgl"])
def fed_back(request, chromium):
    """Gives the colours after many steps of `again(f)`, which start with `first` on the sky."""
    with chromium.new_page() as page:
        easel = Easel(page)

        def colors(again, first=None):
            @v.animation(size=(64, 16), background="#5a96c8", clear=False)
            def scene(f):
                yield again(f) if f.t else first

            if request.param == "cpu":
                return frame_of(scene, STEPS / 60)[..., :3].astype(float)
            asked = {"now": 0, "size": (64, 16), "events": [{"type": "step"}] * STEPS}
            message = FrameStream(Session(scene), easel.packer).answer(asked)
            return easel.show(message, (64, 16), request.param)[..., :3].astype(float)

        yield colors


HILL = v.field(lambda x, y: (1, 1, 1, 0.2 * np.exp(-(((x - 20) / 7) ** 2))))


@pytest.mark.parametrize("is_nested", [False, True])
def test_a_shade_builds_up_changes_of_under_a_level(fed_back, is_nested):
    def dimmed(f):
        shaded = f.previous.shade(lambda x, y, under: under(x, y) * (0.998, 0.998, 0.998, 1))
        return shaded.shade(lambda x, y, under: under(x, y)) if is_nested else shaded

    assert np.abs(fed_back(dimmed) - SKY * 0.998**STEPS).max() < 4


def test_a_slow_drift_goes_as_far_as_it_should_in_every_row(fed_back):
    red = fed_back(lambda f: f.previous.shade(lambda x, y, under: under(x - 0.2, y)), HILL)[..., 0]
    middles = np.average(np.indices(red.shape)[1] + 0.5, axis=1, weights=red - SKY[0])
    assert middles == pytest.approx(20 + 0.2 * STEPS, abs=2)


def test_what_is_fed_back_leaves_no_stain(fed_back):
    def swaying(f):
        return f.previous.shade(lambda x, y, under: under(x - 0.2 * np.sin(y + f.t) - 0.3, y + 0.4))

    assert np.abs(fed_back(swaying) - SKY).max() <= 1
    # Rounding down would smear the darker colour over all that lies downstream.
    dip = v.rect(5, 0, 2, 16, fill="#5894c6")
    assert (fed_back(lambda f: f.previous.move(0.3, 0), dip)[:, 20:] == SKY).all()


def test_a_seek_gives_the_same_dither_as_play():
    veil = v.field(lambda x, y: (x / 40, 0.3, 0.6, 0.1)).blur(1)
    scene = v.animation(lambda f: veil, size=(40, 8), background="black", clear=False)
    renderer = SceneRenderer(v.Run(scene))
    played = renderer.frame(2.5).copy()
    renderer.frame(5)
    assert np.array_equal(renderer.frame(2.5), played)


def test_a_browser_feeds_back_as_the_cpu_does(file, chromium):
    with chromium.new_page() as page:
        easel = Easel(page)
        for name, size, is_page in [
            ("belt", (120, 60), False),
            ("late", (60, 20), False),
            ("nested", (60, 20), False),
            ("wall", (60, 60), False),
            ("wall", (60, 60), True),
        ]:
            scene, setup = v.load(f"{file}:{name}"), Setup(Settings(), Take(), Baked("/"))
            session = setup.session(scene, False) if is_page else Session(scene)
            stream = FrameStream(session, easel.packer)
            events = [{"type": "repaint"}, {"type": "pause", "paused": True}]
            for t in 0.9, 0.25, 2.5:
                events.append({"type": "seek", "t": t})
                while events or session.is_seeking:
                    request, events = {"now": 0, "size": size, "events": events}, []
                    shown = easel.show(stream.answer(request), size)
                assert psnr(shown, frame_of(scene, t, size=size)) > 38, (name, t)
