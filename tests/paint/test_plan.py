"""What the plan decides, and random pictures against a model that has no plan."""

import numpy as np
import pytest
from conformance import reference as r
from scipy.ndimage import gaussian_filter

import vivant as v
from vivant.geometry.transform import IDENTITY
from vivant.paint.cpu import CpuPainter
from vivant.paint.painters import make_painter
from vivant.paint.plan.display_list import Draw, Layer, Profile, compile_pictures
from vivant.paint.plan.draw_batches import RASTER_PROFILE
from vivant.paint.plan.lowering import compositing, distributed
from vivant.paint.plan.planner import Planner
from vivant.picture.effects import BLEND_MODES
from vivant.picture.nodes import Crowd, Group

SIZE = 32, 32
DISC = v.circle((16, 16), 8, fill="red")
PAIR = v.group(DISC, DISC.move(4, 0))


def items_of(*pictures):
    return compile_pictures(pictures, IDENTITY, (0, 0, *SIZE), Profile())


def test_plain_groups_leave_only_their_transforms():
    [draw] = items_of(v.group(v.group(DISC.scale(2)).move(1, 2)).isolate())
    assert draw == Draw(DISC, v.Transform(2, 0, 0, 2, 1, 2), (0, 0, *SIZE))


def test_one_ink_takes_its_opacity_and_mode_and_two_need_a_layer():
    draw, layer = items_of(v.group(DISC).fade(0.5).blend("screen"), PAIR.fade(0.5))
    assert (draw.node, draw.alpha, draw.mode) == (DISC, 0.5, "screen")
    assert (type(layer), layer.box, layer.alpha) == (Layer, (7, 7, 29, 25), 0.5)


def test_a_clip_on_whole_pixels_is_a_scissor():
    assert {it.scissor for it in items_of(PAIR.clip(v.rect(1, 2, 3, 4)).scale(2))} == {
        (2, 4, 8, 12)
    }


def test_what_cannot_show_is_left_out():
    assert not items_of(PAIR.fade(0), PAIR.scale(0), PAIR.blur(1).move(99, 0), PAIR.mask(None))


def test_added_light_stays_one_batch_when_it_fades():
    [draw] = items_of(v.group(DISC.move(n, 0).blend("add") for n in range(50)).fade(0.5))
    assert (type(draw.node), draw.mode, set(draw.node.color[:, 3])) == (Crowd, "add", {0.5})


def test_a_layer_that_moves_by_whole_pixels_has_the_same_contents():
    first, second = items_of(PAIR.tint("red"), PAIR.tint("red").move(-3, 2))
    assert first.source == second.source and first.place != second.place


def test_an_echo_deep_in_a_clipped_layer_still_repeats_what_the_clip_hides():
    echoed = v.group(v.group(v.rect(0, 0, 8, 32, fill="red"), v.echo((16, 0), 1)))
    pixels = v.rasterize(echoed.clip(v.circle((20, 16), 4)).tint("white"), SIZE)
    assert pixels[16, 20].tolist() == [255, 0, 0, 255]


def test_the_backdrop_is_painted_once_and_again_when_it_changes():
    planner = Planner(Profile())
    frames = [(0, 0), (0, 1), (0, 2), (1, 3), (1, 4)]
    plans = [planner.plan(v.group(PAIR.move(a, 0), DISC.move(b, 0)), SIZE) for a, b in frames]
    counts = [(it.reuses_backdrop, len(it.backdrop), len(it.items)) for it in plans]
    assert counts == [(False, 0, 3), (False, 2, 1), (True, 0, 1), (False, 0, 3), (False, 2, 1)]


def test_a_still_layer_is_measured_once_even_while_it_fades(monkeypatch):
    planner = Planner(Profile())
    [first] = planner.plan(v.group(DISC, DISC.move(4, 0)).blur(2).fade(0.5), SIZE).items
    for module in ("display_list", "blur_grid"):
        monkeypatch.delattr(f"vivant.paint.plan.{module}.children_reach")
    [second] = planner.plan(v.group(DISC, DISC.move(4, 0)).blur(2).fade(0.4), SIZE).items
    assert second.source is first.source and second.alpha == 0.4


@pytest.mark.parametrize(("alpha", "saved"), [(1, 60), (0.1, 0)])
def test_the_backdrop_never_cuts_a_batch_of_faint_paths(alpha, saved):
    planner, dart = (
        Planner(RASTER_PROFILE),
        v.polygon([(0, 0), (9, 0), (0, 9)], fill=(1, 0, 0, alpha)),
    )
    for x in (0, 1):
        plan = planner.plan(v.group([dart] * 60, dart.move(x, 1)), SIZE)
    assert len(plan.backdrop) == saved


# The model works on a wider field, so that what lies outside can be moved or blurred into view.
MARGIN = 40
Y, X = np.mgrid[-MARGIN : 32 + MARGIN, -MARGIN : 32 + MARGIN] + 0.5
CLEAR = np.zeros((*X.shape, 4))
# The others magnify a rounding error without bound, or saturate.
MODES = ["multiply", "screen", "difference", "darken", "exclusion"]


def random_picture(rng, depth, kinds):
    """A picture, and a function that paints it on a backdrop."""
    if depth == 0:
        place, color = (*rng.integers(0, 16, 2), *rng.integers(8, 20, 2)), rng.uniform(0.2, 1, 4)
        layer = r.ink(r.box(*place, X, Y), color)
        picture, paint = (
            v.rect(*place, fill=tuple(color)),
            lambda under: r.stack(under, layer),
        )
    else:
        parts = [random_picture(rng, rng.integers(depth), kinds) for _ in range(rng.integers(1, 4))]
        picture = v.group(part for part, _ in parts)

        def paint(under):
            for _, paint_part in parts:
                under = paint_part(under)
            return under

    for kind in rng.choice(kinds, rng.integers(4)):
        picture, paint = changed(rng, kind, picture, paint)
    if rng.random() < 0.3:
        mode, alone = rng.choice(MODES), paint
        return picture.blend(str(mode)), lambda under: r.blended(mode, under, alone(CLEAR))
    return picture, paint


def changed(rng, kind, picture, paint):
    (dx, dy), color = rng.integers(-3, 4, 2), (*rng.uniform(0.2, 1, 3), 1)
    place = *rng.integers(0, 10, 2), 18, 18
    inside = r.box(*place, X, Y)[..., None]

    def moved(layer, by=1):
        return np.roll(layer, (by * dy, by * dx), axis=(0, 1))

    def limited(share):
        return lambda under: under + share * (paint(under) - under)

    def on_a_layer(change):
        return lambda under: r.stack(under, change(paint(CLEAR)))

    def shadowed(under):
        return paint(on_a_layer(lambda it: moved(r.ink(it[..., 3], color)))(under))

    match kind:
        case "move":
            return picture.move(dx, dy), lambda under: moved(paint(moved(under, -1)))
        case "fade":
            return picture.fade(color[0]), limited(color[0])
        case "clip":
            corners = v.Path.rect(*place).points[::-1]  # Not known for a box, so it takes a layer.
            return picture.clip(v.polygon(corners) if dx > 0 else v.rect(*place)), limited(inside)
        case "mask":
            return picture.mask(v.rect(*place, fill=(0, 0, 0, 0.6))), limited(0.6 * inside)
        case "tint":
            return picture.tint(color), on_a_layer(lambda it: it * color)
        case "shadow":
            return picture.shadow((dx, dy), 0, color), shadowed
        case "blur":
            return picture.blur(1.5), on_a_layer(lambda it: gaussian_filter(it, (1.5, 1.5, 0)))
    return picture.isolate(), on_a_layer(lambda it: it)


@pytest.mark.parametrize("painter", ["cpu", "gpu"])
@pytest.mark.filterwarnings("ignore:No GPU was found")
def test_random_nests_of_effects_match_the_model(painter):
    kinds = ["move", "fade", "clip", "mask", "shadow", "blur", "isolate", "tint"]
    painting, ground = make_painter(painter, SIZE), (0.5, 0.6, 0.3, 0.9)
    for seed in range(100):
        picture, paint = random_picture(np.random.default_rng(seed), 3, kinds)
        pixels = painting.paint(v.group(v.rect(0, 0, *SIZE, fill=ground), picture))
        wanted = 255 * paint(r.ink(np.inf > X, ground))[MARGIN:-MARGIN, MARGIN:-MARGIN]
        assert abs(pixels - wanted).max() < 6, seed


def without_pass_through(picture):
    if not isinstance(picture, Group):
        return picture
    layer = compositing(picture)
    if layer.pass_through:
        return Group(tuple(map(without_pass_through, distributed(layer))), picture.transform)
    return picture.with_children(tuple(map(without_pass_through, picture.children)))


def test_clips_can_be_distributed_with_no_change():
    for seed in range(100):
        picture, _ = random_picture(np.random.default_rng(seed), 3, ["move", "clip", "shadow"])
        both = (v.rasterize(it, SIZE, "teal") for it in (picture, without_pass_through(picture)))
        assert abs(np.subtract(*both, dtype=int)).max() <= 3, seed


@pytest.mark.parametrize(
    "limit",
    [
        lambda p: p.fade(0.7),
        lambda p: p.mask(v.rect(9, 9, 9, 9, fill="#000b")),
        lambda p: p.clip(v.rect(9, 9, 9, 9)),
    ],
)
def test_distributing_leaves_a_pass_through_group_inside_exact(limit):
    inner = v.group(DISC, v.rect(0, 0, 16, 32, fill="gold").blend("difference"))
    inner = inner.clip(v.rect(0, 4, 32, 16)).mask(v.rect(4, 0, 32, 32, fill="#000c")).fade(0.6)
    picture = limit(v.group(inner.move(2, 1)))
    parts = distributed(layer) if (layer := compositing(picture)).pass_through else layer.children
    both = (v.rasterize(it, SIZE, "teal") for it in (picture, parts))
    assert abs(np.subtract(*both, dtype=int)).max() <= 2


@pytest.mark.parametrize("painter", ["cpu", "gpu"])
@pytest.mark.parametrize("mode", BLEND_MODES)
@pytest.mark.filterwarnings("ignore:No GPU was found")
def test_each_blend_mode_at_the_ends_of_its_range(painter, mode):
    colors = np.array([*np.ndindex(4, 4, 4)]).choose([0, 60, 200, 255]).astype(np.uint8)
    below = np.repeat(colors[None], 64, axis=0)
    above = below.transpose(1, 0, 2)
    pixels = make_painter(painter, (64, 64)).paint(
        v.group(v.image(below), v.image(above).blend(mode))
    )
    wanted = r.blended(mode, *(r.ink(np.ones((64, 64)), it / 255) for it in (below, above)))
    assert abs(pixels - 255 * wanted).max() <= 1


def test_a_frame_that_fails_leaves_no_stale_backdrop(monkeypatch):
    painter = CpuPainter(SIZE)
    frames = [
        v.group(DISC.move(a, 0), DISC.move(0, b)) for a, b in [(0, 0), (0, 1), (5, 2), (5, 3)]
    ]
    for frame in frames[:3]:
        painter.paint(frame)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("vivant.paint.cpu.executor.paint_shape", lambda *_: 1 / 0)
        painter.paint(frames[3])
    assert (painter.paint(frames[3]) == CpuPainter(SIZE).paint(frames[3])).all()
