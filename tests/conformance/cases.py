"""The conformance suite: every node and group effect, for every painter.

Paint `case.picture` at `case.size`, and give `check` the straight RGBA over nothing, or else
the RGB over white. Painters may differ in how they antialias an edge, and in little else.
"""

import atexit
import math
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import numpy as np
from conformance import reference as r
from conformance.reference import EVERYWHERE, FINE, SIDE, X, Y, bar, box, disc, ink, local, stack
from font_source_sans_pro import SourceSansProBold
from fonts import variable_font
from PIL import Image
from pixels import shrink

import vivant as v

# The share of the contrast round all edges that may be wrong. Half a pixel's shift is about 1/6.
_EDGE_SHARE = 0.2


@dataclass(frozen=True)
class Case:
    name: str
    picture: v.Picture
    formula: Callable[[], np.ndarray]
    levels: float = 4  # how far a pixel may be from the range of its neighbours
    smooth_edges: bool = False
    size: tuple[int, int] = (SIDE, SIDE)

    @cached_property
    def expected(self):
        """Premultiplied RGBA in 0..255."""
        return shrink(self.formula(), FINE) * 255

    def __repr__(self):
        return self.name


def check(case, pixels):
    pixels, expected = np.asarray(pixels, dtype=float), case.expected
    assert pixels.shape[:2] == expected.shape[:2], f"{case.name}: the size is {pixels.shape}"
    for grey in (255, 0) if pixels.shape[2] == 4 else (255,):
        alpha = pixels[..., 3:] / 255 if pixels.shape[2] == 4 else 1
        shown = pixels[..., :3] * alpha + grey * (1 - alpha)
        _compare(case, shown, expected[..., :3] + grey * (1 - expected[..., 3:] / 255))


def _compare(case, shown, wanted):
    padded = np.pad(wanted, ((1, 1), (1, 1), (0, 0)), mode="edge")
    around = np.lib.stride_tricks.sliding_window_view(padded, (3, 3), axis=(0, 1))
    low, high = around.min(axis=(3, 4)), around.max(axis=(3, 4))
    stray = np.maximum(low - shown, shown - high).max(axis=2)
    y, x = np.unravel_index(stray.argmax(), stray.shape)
    assert stray[y, x] <= case.levels + 0.1 * (high - low)[y, x].max(), (
        f"{case.name}: ({x}, {y}) is {shown[y, x].round()}, not {wanted[y, x].round()}"
    )
    error = np.maximum(abs(shown - wanted) - case.levels, 0).sum()
    assert error <= _EDGE_SHARE * (high - low).sum(), f"{case.name}: its edges are out of place"
    if case.smooth_edges:
        margin = 0.1 * (high - low)
        between = [((low + margin < it) & (it < high - margin)).sum() for it in (shown, wanted)]
        assert between[0] > between[1] / 2, f"{case.name}: its edges are not antialiased"


CASES: list[Case] = []


def case(name, pictures, formula, **tolerances):
    CASES.append(Case(name, v.group(pictures), formula, **tolerances))


RED, GREEN, BLUE = (0.9, 0.1, 0.1, 1), (0.1, 0.7, 0.2, 1), (0.1, 0.2, 0.9, 1)
WHITE, BLACK, GLASS = (1, 1, 1, 1), (0, 0, 0, 1), (0.1, 0.2, 0.9, 0.5)
MIDDLE, TURN = (32, 32), v.Turn.radians(0.5)


def plain(name, picture, region, color=BLUE, **tolerances):
    """A case in one colour."""
    case(name, picture, lambda: ink(region(), color), **tolerances)


# Shapes

STAR = [
    (32 + 28 * math.sin(k * 0.8 * math.pi), 34 - 28 * math.cos(k * 0.8 * math.pi)) for k in range(5)
]
ARROW = [(-8, -6), (12, -6), (-8, 8)]
plain("nothing", None, lambda: ~EVERYWHERE)
plain("rect", v.rect(8, 12, 40, 24, fill=BLUE), lambda: box(8, 12, 40, 24))
plain("translucent", v.rect(8, 12, 40, 24, fill=GLASS), lambda: box(8, 12, 40, 24), GLASS)
plain(
    "rounded-rect",
    v.rect(8, 12, 48, 40, radius=14, fill=BLUE),
    lambda: np.hypot(X - X.clip(22, 42), Y - Y.clip(26, 38)) < 14,
)
plain("circle", v.circle((30, 34), 22, fill=BLUE), lambda: disc(30, 34, 22), smooth_edges=True)
plain(
    "ellipse",
    v.ellipse(MIDDLE, 28, 12, fill=BLUE),
    lambda: disc(0, 0, 1, *local(MIDDLE, 0, (28, 12))),
)
plain(
    "wedge",
    v.arc(MIDDLE, 26, v.Bearing.degrees(0), v.Turn.degrees(90), fill=BLUE),
    lambda: disc(32, 32, 26) & (X > 32) & (Y < 32),
)
plain(
    "quadratic",
    v.shape("M8 56Q32 -40 56 56Z", fill=BLUE),
    lambda: (Y > 8 + (X - 32) ** 2 / 12) & (Y < 56),
)
plain("non-zero", v.polygon(STAR, fill=GLASS), lambda: r.inside(STAR), GLASS)
plain(
    "even-odd",
    v.shape(v.Path.join(v.Path.polygon(STAR), even_odd=True), fill=BLUE),
    lambda: r.winding(STAR) % 2 == 1,
)
plain(
    "hole",
    v.shape("M8 8H56V56H8ZM20 20V44H44V20Z", fill=BLUE),
    lambda: box(8, 8, 48, 48) & ~box(20, 20, 24, 24),
)
plain(
    "no-area",
    [v.circle(MIDDLE, 0), v.shape(v.Path()), v.rect(8, 8, 9, 9).scale(0)],
    lambda: ~EVERYWHERE,
)
case(
    "order",
    [v.circle((24, 32), 18, fill=RED), v.circle((40, 32), 18, fill=GLASS)],
    lambda: stack(ink(disc(24, 32, 18), RED), ink(disc(40, 32, 18), GLASS)),
)
DOTS = [(8 + 6 * (k % 9), 8 + 6 * (k // 9), (k / 80, 0.3, 1 - k / 80, 0.6)) for k in range(81)]
case(
    "many-circles",
    [v.circle((x, y), 5, fill=color) for x, y, color in DOTS],
    lambda: stack(*(ink(disc(x, y, 5), color) for x, y, color in DOTS)),
    levels=8,
)

# Gradients

FADING = [(0.9, 0.1, 0.1, 1), (0.1, 0.2, 0.9, 0.2)]
ACROSS = v.linear_gradient((12, 0), (52, 0), [RED, BLUE])
case(
    "linear-gradient",
    v.rect(4, 4, 56, 56, fill=ACROSS),
    lambda: ink(box(4, 4, 56, 56), r.ramp((X - 12) / 40, [RED, BLUE])),
)
case(
    "gradient-stops",
    v.circle(
        MIDDLE, 28, fill=v.linear_gradient((8, 8), (56, 56), [RED, GREEN, BLUE], [0.1, 0.3, 1])
    ),
    lambda: ink(disc(32, 32, 28), r.ramp((X + Y - 16) / 96, [RED, GREEN, BLUE], [0.1, 0.3, 1])),
)
case(
    "gradient-alpha",
    v.rect(0, 0, 64, 64, fill=v.linear_gradient((0, 8), (0, 56), FADING)),
    lambda: ink(EVERYWHERE, r.ramp((Y - 8) / 48, FADING)),
)
case(
    "gradient-to-transparent",
    v.rect(0, 0, 64, 64, fill=v.radial_gradient(MIDDLE, 30, [RED, "transparent"])),
    lambda: ink(EVERYWHERE, r.ramp(np.hypot(X - 32, Y - 32) / 30, [RED, (*RED[:3], 0)])),
)
case(
    "radial-gradient",
    v.rect(-20, -40, 40, 80, fill=v.radial_gradient((0, 0), 20, [GREEN, BLUE]))
    .scale(1.5, 0.75)
    .move(32, 32),
    lambda: ink(
        box(2, 2, 60, 60), r.ramp(np.hypot(*local(MIDDLE, 0, (1.5, 0.75))) / 20, [GREEN, BLUE])
    ),
)
case(
    "gradient-stroke",
    v.line((4, 32), (60, 32), stroke=ACROSS, width=20),
    lambda: ink(box(4, 22, 56, 20), r.ramp((X - 12) / 40, [RED, BLUE])),
)

# Strokes

ENDS, BEND = ((16, 20), (46, 42)), [(16, 56), (16, 16), (56, 16)]


def arms():
    return box(6, 16, 20, 40) | box(16, 6, 40, 20)


def bevel():
    return arms() | r.inside([(6, 16), (16, 6), (16, 16)])


plain("cap-butt", v.line(*ENDS, stroke=BLUE, width=16), lambda: bar(*ENDS, 16), smooth_edges=True)
plain("cap-square", v.line(*ENDS, stroke=BLUE, width=16, cap="square"), lambda: bar(*ENDS, 16, 8))
plain(
    "cap-round",
    v.line(*ENDS, stroke=BLUE, width=16, cap="round"),
    lambda: bar(*ENDS, 16) | disc(16, 20, 8) | disc(46, 42, 8),
)
plain(
    "join-miter",
    v.polyline(BEND, stroke=GLASS, width=20),
    lambda: arms() | box(6, 6, 10, 10),
    GLASS,
)
plain(
    "join-round",
    v.polyline(BEND, stroke=BLUE, width=20, join="round"),
    lambda: arms() | disc(16, 16, 10),
)
plain("join-bevel", v.polyline(BEND, stroke=BLUE, width=20, join="bevel"), bevel)
plain("miter-limit", v.polyline(BEND, stroke=BLUE, width=20, miter_limit=1.3), bevel)
SPIKE = [(4, 26), (24, 30), (4, 34)]
plain(
    "miter-near-the-usual-limit",
    v.polyline(SPIKE, stroke=BLUE, width=12),
    lambda: (
        bar(*SPIKE[:2], 12)
        | bar(*SPIKE[1:], 12)
        | r.inside([(23, 30), (25.18, 24.12), (24 + 6 * math.hypot(5, 1), 30), (25.18, 35.88)])
    ),
)
plain(
    "dash",
    v.line((4, 32), (60, 32), stroke=BLUE, width=12, dash=(10, 6), dash_offset=4),
    lambda: box(4, 26, 56, 12) & (X % 16 < 10),
)
plain(
    "stretched-stroke",
    v.rect(4, 16, 8, 32, stroke=BLUE, width=4).scale(4, 1),
    lambda: box(8, 14, 48, 36) & ~box(24, 18, 16, 28),
)
case(
    "fill-and-stroke",
    v.circle(MIDDLE, 20, fill=RED, stroke=GLASS, width=12),
    lambda: stack(ink(disc(32, 32, 20), RED), ink(disc(32, 32, 26) & ~disc(32, 32, 14), GLASS)),
)

# Text

for align, x, anchor in [("left", 4, "ls"), ("center", 32, "ms"), ("right", 60, "rs")]:
    plain(
        f"text-{align}",
        v.text("HE", (x, 46), size=40, fill=BLUE, align=align),
        lambda x=x, anchor=anchor: r.lettering("HE", (x, 46), 40, anchor),
        levels=12,
    )
plain(
    "text-lines",
    v.text("H\nL", (20, 24), size=28, fill=BLUE),
    lambda: r.lettering("H", (20, 24), 28, "ls") + r.lettering("L", (20, 59), 28, "ls"),
    levels=12,
)

plain(
    "text-filled-and-stroked",
    v.text("HE", (6, 46), 40, BLUE, stroke=BLUE, width=3, join="round"),
    lambda: r.lettering("HE", (6, 46), 40, "ls", stroke=3),
    levels=12,
)
plain(
    "text-bold",
    v.text("HE", (4, 46), 40, BLUE, weight=700),
    lambda: r.lettering("HE", (4, 46), 40, "ls", SourceSansProBold),
    levels=12,
)
_folder = Path(tempfile.mkdtemp(prefix="vivant-conformance-"))
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
# At this size its "a" is 8 by 20 and its "b" 8 by 28, and each advances by 16.
bars = partial(v.text, size=40, font=variable_font(_folder / "bars.ttf"))
plain(
    "text-stroked",
    bars("ab", (16, 46), stroke=BLUE, width=2),
    lambda: (
        (box(15, 25, 10, 22) & ~box(17, 27, 6, 18)) | (box(27, 17, 10, 30) & ~box(29, 19, 6, 26))
    ),
)
case(
    "text-stroked-over-its-fill",
    bars("a", (28, 42), fill=RED, stroke=GLASS, width=4).fade(0.5),
    lambda: (
        stack(ink(box(28, 22, 8, 20), RED), ink(box(26, 20, 12, 24) & ~box(30, 24, 4, 16), GLASS))
        / 2
    ),
)
plain(
    "text-tracked",
    bars("aab", (32, 46), fill=BLUE, align="center", tracking=5),
    lambda: box(5, 26, 8, 20) | box(26, 26, 8, 20) | box(43, 18, 8, 28),
)
plain(
    "text-tracked-until-it-overlaps",
    bars("aa", (20, 46), fill=GLASS, tracking=-12),
    lambda: box(20, 26, 12, 20),
    GLASS,
)
plain(
    "text-wrapped",
    bars("aa a", (8, 12), fill=BLUE, wrap=40),
    lambda: box(8, -8, 8, 20) | box(24, -8, 8, 20) | box(8, 42, 8, 20),
)
plain(
    "text-variable",
    bars("a", (20, 46), fill=BLUE, weight=650, axes={"wdth": 150}),
    lambda: box(20, 26, 18, 20),
)
plain(
    "text-along-a-path",
    bars("aa", fill=BLUE).along(v.Path.polyline([(4, 24), (20, 24), (20, 60)])),
    lambda: box(4, 4, 8, 20) | box(20, 24, 20, 8),
)
plain(
    "text-as-a-crowd",
    bars("a", (28, 42), fill=BLUE).as_crowd(move=(0, 4), angle=np.pi / 2, scale=2),
    lambda: box(12, 28, 40, 16),
)

# Images

TILES = np.uint8(
    [[(230, 25, 25, 255), (25, 180, 50, 255)], [(25, 50, 230, 255), (25, 50, 230, 128)]]
)
FLAG = TILES.repeat(16, axis=0).repeat(16, axis=1)
SPRITE = np.pad(np.full((16, 16, 4), 255, dtype=np.uint8), ((4, 4), (4, 4), (0, 0)))
CHECKS = np.dstack([np.indices((256, 256)).sum(axis=0) % 2 * 255] * 3).astype(np.uint8)
Image.fromarray(FLAG).save(_folder / "flag.png")

case("image-array", v.image(FLAG, (10, 20)), lambda: r.placed(FLAG, 10, 20, 32, 32))
case("image-file", v.image(_folder / "flag.png", (10, 20)), lambda: r.placed(FLAG, 10, 20, 32, 32))
case("image-stretched", v.image(FLAG, (4, 12), (56, 40)), lambda: r.placed(FLAG, 4, 12, 56, 40))
case(
    "image-turned",
    v.image(FLAG, (-16, -16)).scale(-1.25, 1.25).rotate(TURN).move(32, 32),
    lambda: r.placed(FLAG, -16, -16, 32, 32, *local(MIDDLE, 0.5, (-1.25, 1.25))),
    levels=8,
)
plain(
    "image-shrunk",
    v.image(CHECKS, (8, 8), (48, 48)),
    lambda: box(8, 8, 48, 48),
    (0.5, 0.5, 0.5),
    levels=16,
)
plain(
    "image-drawing",
    v.image((v.circle((4, 6), 5, fill=BLUE), (8, 12)), (8, 2), (40, 60)),
    lambda: disc(28, 32, 25) & box(8, 2, 40, 60),
    levels=12,
)
case("image-faded", v.image(FLAG, (10, 20)).fade(0.5), lambda: r.placed(FLAG, 10, 20, 32, 32) / 2)
plain("fringe-disc", v.circle(MIDDLE, 20.3, fill=WHITE), lambda: disc(32, 32, 20.3), WHITE)
case(
    "fringe-sprite",
    v.image(SPRITE, (-12, -12)).scale(1.5).rotate(TURN).move(32, 32),
    lambda: r.placed(SPRITE, -12, -12, 24, 24, *local(MIDDLE, 0.5, (1.5, 1.5))),
)

# Crowds

AT, ANGLES, SCALES = (
    [(18, 18), (28, 22), (44, 46), (0, 52)],
    [0, 1.2, 4.0, -7],
    [(1, 1), (1.5, 1), (-1.5, 1.5), (1, 1)],
)
TINTS = [RED, GLASS, GREEN, (0, 0, 0, 0.4)]
MEMBERS = list(zip(AT, ANGLES, SCALES, TINTS, strict=True))
ARROWS = v.crowd(v.Path.polygon(ARROW), AT, ANGLES, SCALES, color=TINTS)
PATCH = FLAG[8:24, 6:26]


def arrows():
    return stack(*(ink(r.inside(ARROW, *local(*place)), tint) for *place, tint in MEMBERS))


def sprites():
    layers = [r.placed(PATCH, -10, -8, 20, 16, *local(*place)) for *place, _ in MEMBERS]
    return stack(
        *(layer * ink(EVERYWHERE, tint) for layer, tint in zip(layers, TINTS, strict=True))
    )


case("crowd", ARROWS, arrows, smooth_edges=True)
case(
    "crowd-poses",
    v.crowd(
        [v.Path.circle(r=10), v.Path.rect(0, 0, 16, 12)],
        [(36, 8), (18, 40), (36, 40)],
        pose=[1, 0, 1],
        color=GLASS,
    ),
    lambda: ink(box(36, 8, 16, 12) | disc(18, 40, 10) | box(36, 40, 16, 12), GLASS),
)
plain(
    "crowd-overlapping-pose",
    v.crowd(v.Path.polygon(STAR), [(0, 0)], color=GLASS),
    lambda: r.inside(STAR),
    GLASS,
)
plain("crowd-empty", v.circles(np.zeros((0, 2)), 3), lambda: ~EVERYWHERE)
plain(
    "crowd-lines",
    v.lines([ENDS[0], (6, 56)], [ENDS[1], (56, 56)], BLUE, [10, 4]),
    lambda: bar(*ENDS, 10) | box(6, 54, 50, 4),
)
plain(
    "crowd-stroked",
    v.crowd(v.Path.circle(r=8), [(14, 14), (40, 40)], scale=[1, 2], color=GLASS, width=4),
    lambda: (disc(14, 14, 10) & ~disc(14, 14, 6)) | (disc(40, 40, 20) & ~disc(40, 40, 12)),
    GLASS,
)
case(
    "crowd-in-group",
    ARROWS.clip(v.circle((26, 26), 20)).fade(0.6),
    lambda: arrows() * disc(26, 26, 20)[..., None] * 0.6,
)
case("sprites", v.crowd(PATCH, AT, ANGLES, SCALES, color=TINTS), sprites, levels=8)

# Meshes

QUAD, CORNERS = [(0, 1, 2), (0, 2, 3)], np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
VEIL = np.full((4, 4, 4), (25, 50, 230, 128), dtype=np.uint8)
RIM = [
    (32 + 28 * math.cos(k * math.tau / 9), 32 + 28 * math.sin(k * math.tau / 9)) for k in range(9)
]
FAN = [(9, k, (k + 1) % 9) for k in range(9)]
case(
    "mesh",
    v.mesh(FLAG, CORNERS * (48, 40) + 8, CORNERS, QUAD),
    lambda: r.placed(FLAG, 8, 8, 48, 40),
    levels=8,
)
case(
    "mesh-triangle",
    v.mesh(FLAG, [(56, 8), (8, 8), (56, 56)], [(0, 0), (1, 0), (0, 1)], [(0, 1, 2)]),
    lambda: (
        r.textured(FLAG, (56 - X) / 48, (Y - 8) / 48)
        * r.inside([(56, 8), (8, 8), (56, 56)])[..., None]
    ),
    levels=8,
)
case(
    "mesh-repeat",
    v.mesh(FLAG, CORNERS * (64, 32) + (0, 16), CORNERS * (2, 1) - (0.25, 0), QUAD, repeat=True),
    lambda: r.textured(FLAG, X / 32 - 0.25, (Y - 16) / 32, True) * box(0, 16, 64, 32)[..., None],
    levels=8,
)
plain(
    "mesh-seams",
    v.mesh(VEIL, [*RIM, (30.3, 33.6)], np.array([*RIM, MIDDLE]) / 64, FAN),
    lambda: r.inside(RIM),
    VEIL[0, 0] / 255,
    levels=8,
)

# Groups

PAIR = v.group(v.rect(8, 8, 32, 32, fill=RED), v.rect(24, 24, 32, 32, fill=BLUE))
GROUND = v.group(
    v.rect(0, 0, 32, 64, fill=(0.8, 0.3, 0.1)), v.rect(32, 0, 32, 64, fill=(0.2, 0.6, 0.9))
)
SPOT = (0.3, 0.8, 0.6, 0.8)


def pair():
    return stack(ink(box(8, 8, 32, 32), RED), ink(box(24, 24, 32, 32), BLUE))


def ground():
    return ink(X < 32, (0.8, 0.3, 0.1)) + ink(X > 32, (0.2, 0.6, 0.9))


def spot(mode):
    return v.circle(MIDDLE, 24, fill=SPOT).blend(mode)


def echoed(layer, dx, dy, alpha):
    return stack(layer, r.shifted(layer, dx, dy) * alpha)


plain(
    "transform",
    v.group(v.polygon(ARROW, fill=BLUE).scale(2, -1.5)).rotate(TURN).move(32, 32),
    lambda: r.inside(ARROW, *local(MIDDLE, 0.5, (2, -1.5))),
)
case("opacity", PAIR.fade(0.5), lambda: pair() / 2)
case(
    "opacity-nested",
    v.group(PAIR.fade(0.8), v.rect(0, 28, 64, 8, fill=GREEN)).fade(0.5),
    lambda: stack(pair() * 0.8, ink(box(0, 28, 64, 8), GREEN)) / 2,
)
case(
    "opacity-of-fill-and-stroke",
    v.rect(16, 16, 32, 32, fill=RED, stroke=BLUE, width=12).fade(0.5),
    lambda: stack(ink(box(10, 10, 44, 44), BLUE), ink(box(22, 22, 20, 20), RED)) / 2,
)
case("clip", PAIR.clip(v.circle(MIDDLE, 20)), lambda: pair() * disc(32, 32, 20)[..., None])
case(
    "clip-nested",
    PAIR.clip(v.circle(MIDDLE, 20)).clip(v.rect(0, 0, 44, 64)),
    lambda: pair() * (disc(32, 32, 20) & (X < 44))[..., None],
)
plain(
    "clip-turned",
    v.rect(-40, -40, 80, 80, fill=BLUE).clip(v.rect(-20, -10, 40, 20)).rotate(TURN).move(32, 32),
    lambda: box(-20, -10, 40, 20, *local(MIDDLE, 0.5)),
)
case(
    "clip-even-odd",
    GROUND.clip(v.Path.join(v.Path.polygon(STAR), even_odd=True)),
    lambda: ground() * (r.winding(STAR) % 2)[..., None],
)
for mode in ["add", *r.MIXES]:
    case(
        f"blend-{mode}",
        [GROUND, spot(mode)],
        lambda mode=mode: r.blended(mode, ground(), ink(disc(32, 32, 24), SPOT)),
    )
case(
    "blend-as-one-layer",
    [GROUND, PAIR.fade(0.7).blend("multiply")],
    lambda: r.blended("multiply", ground(), pair() * 0.7),
)
case(
    "blend-through-plain-group",
    [GROUND, v.group(spot("multiply").move(-4, 0)).move(4, 0)],
    lambda: r.blended("multiply", ground(), ink(disc(32, 32, 24), SPOT)),
)
for name, isolate, alpha in [
    ("isolate-then-fade", lambda it: it.isolate().fade(0.9), 0.9),
    ("clip-then-isolate", lambda it: it.clip(v.rect(2, 2, 60, 60)).isolate(), 1),
    ("echo", lambda it: v.group(it, v.echo((0, 0), 0)), 1),
]:
    case(
        f"isolated-by-{name}",
        [GROUND, isolate(v.group(spot("difference")))],
        lambda alpha=alpha: stack(ground(), ink(disc(32, 32, 24), SPOT) * alpha),
    )
case(
    "blur",
    v.rect(20, 20, 24, 24, fill=BLUE).blur(4),
    lambda: r.blurred(ink(box(20, 20, 24, 24), BLUE), 4),
    levels=8,
)
case(
    "blur-scaled",
    v.rect(5, 5, 6, 6, fill=RED).blur(1.5).scale(4),
    lambda: r.blurred(ink(box(20, 20, 24, 24), RED), 6),
    levels=12,  # Browsers blur with three boxes of whole pixels.
)
case(
    "blur-then-clip",
    PAIR.blur(3).clip(v.rect(16, 0, 32, 64)),
    lambda: r.blurred(pair(), 3) * box(16, 0, 32, 64)[..., None],
    levels=8,
)
plain(
    "blur-from-outside",
    v.rect(-100, -100, 300, 300, fill=BLUE).blur(5),
    lambda: EVERYWHERE,
    levels=8,
)
case(
    "echo",
    [v.circle((20, 20), 12, fill=RED), v.echo((14, 8), 0.5), v.rect(4, 50, 20, 8, fill=BLUE)],
    lambda: stack(echoed(ink(disc(20, 20, 12), RED), 14, 8, 0.5), ink(box(4, 50, 20, 8), BLUE)),
)
case(
    "echo-twice-scaled",
    [
        GROUND,
        v.group(
            v.rect(2, 2, 10, 10, fill=BLACK), v.echo((6, 0), 0.6), v.echo((2.25, 12), 0.5)
        ).scale(2),
    ],
    lambda: stack(
        ground(), echoed(echoed(ink(box(4, 4, 20, 20), BLACK), 12, 0, 0.6), 4.5, 24, 0.5)
    ),
)

# Huge coordinates

plain(
    "huge-polygon",
    v.polygon([(8, 16), (1e12, 16), (1e12, 1e12), (8, 1e12)], fill=BLUE),
    lambda: (X > 8) & (Y > 16),
)
plain(
    "huge-line",
    v.line((8, 8), (1e12, 1e12), stroke=BLUE, width=6),
    lambda: bar((8, 8), (99, 99), 6),
)
plain(
    "far-away",
    [
        v.circle((1e30, -1e30), 5),
        v.circles([(1e30, 0), (32, 32)], 10, BLUE),
        v.image(FLAG, (-1e20, 0)),
    ],
    lambda: disc(32, 32, 10),
)
