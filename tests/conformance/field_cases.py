"""The conformance suite's cases for fields and `shade`."""

import numpy as np
from conformance import reference as r
from conformance.cases import BLUE, GROUND, MIDDLE, PAIR, RED, TURN, Case, ground, pair
from conformance.reference import EVERYWHERE, X, Y, box, disc, ink, local, stack

import vivant as v

FIELD_CASES: list[Case] = []
MONTH = 30 * 86_400 + 0.125


def case(name, pictures, formula, **tolerances):
    FIELD_CASES.append(Case(name, v.group(pictures), formula, **tolerances))


def waves(x, y):
    return 0.5 + 0.4 * np.sin(x / 9), y / 80 + 0.1, 0.5 + 0.4 * np.cos((x + y) / 14)


def colors(channels):
    return np.stack(np.broadcast_arrays(X, *channels)[1:], axis=-1).clip(0, 1)


def waved(region, x=X, y=Y):
    return ink(region, colors(waves(x, y)))


WAVES = v.field(waves)

case("field-everywhere", WAVES, lambda: waved(EVERYWHERE))
case(
    "field-between-pixels",
    v.field(waves, (8.5, 10.25), (40, 33.5)),
    lambda: waved(box(8.5, 10.25, 40, 33.5)),
    smooth_edges=True,
)


def turned():
    x, y = local((22, 2), TURN.rad, (0.75, 0.5))
    return waved(box(0, 0, 50, 70, x, y), x, y)


case(
    "field-turned",
    v.field(waves, size=(50, 70)).scale(0.75, 0.5).rotate(TURN).move(22, 2),
    turned,
    smooth_edges=True,
)
case(
    "field-translucent",
    [GROUND, v.field(lambda x, y: (*waves(x, y), y / 64), size=(64, 64)).fade(0.8)],
    lambda: stack(ground(), ink(EVERYWHERE, colors([*waves(X, Y), Y / 80]))),
)
case(
    "field-multiplied",
    [GROUND, v.field(waves, (8, 8), (48, 48)).blend("multiply")],
    lambda: r.blended("multiply", ground(), waved(box(8, 8, 48, 48))),
)
case(
    "field-nan-is-clear",
    v.field(
        lambda x, y: (np.clip(np.sqrt(x - 16), 0, 0.5), 0.2, 0 * np.log(48 - y)), size=(64, 64)
    ),
    lambda: ink((X > 16) & (Y < 48), (0.5, 0.2, 0)),
)
case(
    "field-a-month-on",
    v.field(lambda x, y: 0.5 + 0.5 * np.sin(x / 11 + MONTH * 3), size=(64, 64)),
    lambda: ink(EVERYWHERE, colors([0.5 + 0.5 * np.sin(X / 11 + MONTH * 3)] * 3)),
)
GRID = np.array([[0.0, 1], [1, 0.5]])


def sampled():
    u, w = ((X - 16) / 32).clip(0, 1), ((Y - 16) / 32).clip(0, 1)
    return ink(EVERYWHERE, r.ramp(u + w - 1.5 * u * w, [BLUE, RED]))


case(
    "field-sample-colormap",
    v.field(lambda x, y: v.colormap(v.sample(GRID, x / 64, y / 64), [BLUE, RED]), size=(64, 64)),
    sampled,
)
case("field-as-fill", v.circle(MIDDLE, 24, fill=WAVES), lambda: waved(disc(32, 32, 24)))
case(
    "field-as-stroke",
    v.circle(MIDDLE, 20, fill=RED, stroke=WAVES, width=8),
    lambda: stack(ink(disc(32, 32, 20), RED), waved(disc(32, 32, 24) & ~disc(32, 32, 16))),
)
case(
    "field-in-text",
    v.text("HE", (4, 46), size=40, fill=WAVES),
    lambda: waved(r.lettering("HE", (4, 46), 40, "ls")),
    levels=12,
)
case(
    "field-as-mask",
    PAIR.mask(v.field(lambda x, y: (0, 0, 0, x / 64))),
    lambda: pair() * (X / 64)[..., None],
)


def displaced(x, y):
    return stack(ink(box(8, 8, 32, 32, x, y), RED), ink(box(24, 24, 32, 32, x, y), BLUE))


case(
    "shade-moves-past-the-bounds",
    PAIR.shade(lambda x, y, under: under(x + 5 * np.sin(y / 9), y - 4)),
    lambda: displaced(X + 5 * np.sin(Y / 9), Y - 4),
)
case(
    "shade-reads-beyond-the-canvas",
    PAIR.move(100, 0).shade(lambda x, y, under: under(164 - x, y)),
    lambda: displaced(64 - X, Y),
)


def inverted(x, y, under):
    color = under(x, y)
    return 1 - color.r, 1 - color.g, 1 - color.b, color.a


case(
    "shade-gets-straight-colours",
    v.circle((0, 0), 12, fill=(0.9, 0.3, 0.1, 0.5)).shade(inverted).scale(2).move(*MIDDLE),
    lambda: ink(disc(32, 32, 24), (0.1, 0.7, 0.9, 0.5)),
)
case(
    "shade-opaque-within-the-bounds",
    PAIR.shade(lambda x, y, under: (under(x, y).a, 0.5, 0)),
    lambda: ink(box(8, 8, 48, 48), colors([pair()[..., 3], 0.5, 0])),
)
case(
    "shade-of-a-shade",
    PAIR.shade(lambda x, y, under: under(y, x)).shade(lambda x, y, under: under(x + 6, y)),
    lambda: displaced(Y, X + 6),
)
