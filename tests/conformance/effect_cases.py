"""The conformance suite's cases for masks, shadows, tints, blending and square pixels."""

import numpy as np
from conformance import reference as r
from conformance.cases import (
    ARROWS,
    BLUE,
    FLAG,
    GREEN,
    GROUND,
    MIDDLE,
    PAIR,
    RED,
    SPOT,
    TILES,
    TURN,
    WHITE,
    Case,
    arrows,
    bars,
    ground,
    pair,
    spot,
)
from conformance.reference import EVERYWHERE, X, Y, box, disc, ink, local, stack

import vivant as v

EFFECT_CASES: list[Case] = []


def case(name, pictures, formula, **tolerances):
    EFFECT_CASES.append(Case(name, v.group(pictures), formula, **tolerances))


def within(layer, share):
    return layer * np.asarray(share, dtype=float)[..., None]


def silhouette(layer, color):
    return ink(layer[..., 3], color)


def lit(mode="multiply"):
    return r.blended(mode, ground(), ink(disc(32, 32, 24), SPOT))


def mixed(before, after, share):
    return before + within(after - before, share)


# Masks and clips

RAMP = v.linear_gradient((8, 0), (56, 0), [(0, 0, 0, 0), (0, 0, 0, 1)])
WORD = v.text("HE", (4, 46), size=40, fill=(1, 0, 0, 0.5))

LEVEL = v.line((8, 32), (56, 32), stroke=GREEN, width=16, cap="butt")


def ramp():
    return ((X - 8) / 48).clip(0, 1)


def word():
    return r.lettering("HE", (4, 46), 40, "ls")


case(
    "mask-by-shape",
    PAIR.mask(v.circle(MIDDLE, 20, fill=(0, 0, 0, 0.6))),
    lambda: within(pair(), 0.6 * disc(32, 32, 20)),
)
case("mask-by-gradient", PAIR.mask(RAMP), lambda: within(pair(), ramp()))
case("mask-by-text", GROUND.mask(WORD), lambda: within(ground(), word() / 2), levels=12)
case(
    "mask-by-image",
    GROUND.mask(v.image(FLAG, (10, 20))),
    lambda: within(ground(), r.placed(FLAG, 10, 20, 32, 32)[..., 3]),
)
case("mask-by-crowd", GROUND.mask(ARROWS), lambda: within(ground(), arrows()[..., 3]))
case("mask-by-nothing", PAIR.mask(None), lambda: pair() * 0)
case(
    "mask-by-blur",
    GROUND.mask(v.rect(20, 20, 24, 24).blur(4)),
    lambda: within(ground(), r.blurred(ink(box(20, 20, 24, 24), WHITE), 4)[..., 3]),
    levels=8,
)
case(
    "mask-turned",
    v.rect(-40, -40, 80, 80, fill=BLUE).mask(v.rect(-20, -10, 40, 20)).rotate(TURN).move(32, 32),
    lambda: ink(box(-20, -10, 40, 20, *local(MIDDLE, 0.5)), BLUE),
)
case(
    "clip-mask-and-fade",
    PAIR.clip(v.circle(MIDDLE, 20)).mask(RAMP).fade(0.8),
    lambda: within(pair(), 0.8 * ramp() * disc(32, 32, 20)),
)
case(
    "clip-by-moved-shape",
    GROUND.clip(v.rect(-20, -10, 40, 20, stroke=RED).rotate(TURN).move(32, 32)),
    lambda: within(ground(), box(-20, -10, 40, 20, *local(MIDDLE, 0.5))),
)
case(
    # The mirrored disc winds the other way, and must not cut a hole where they overlap.
    "clip-by-group",
    GROUND.clip(v.group(v.circle((24, 32), 16), v.circle((-40, 32), 16).scale(-1, 1).fade(0.5))),
    lambda: within(ground(), disc(24, 32, 16) | disc(40, 32, 16)),
)
case(
    "text-letters",
    [
        it.move(0, 4 * n).tint([RED, BLUE][n])
        for n, it in enumerate(bars("ab", (16, 40), fill=WHITE).letters)
    ],
    lambda: stack(ink(box(16, 20, 8, 20), RED), ink(box(28, 16, 8, 28), BLUE)),
)
case(
    "text-many-letters",
    [
        it.move(0, 2 * n).tint(BLUE)
        for n, it in enumerate(bars("a" * 30, (2, 4), size=5, fill=WHITE).letters)
    ],
    lambda: ink(np.any([box(2 + 2 * n, 1.5 + 2 * n, 1, 2.5) for n in range(30)], axis=0), BLUE),
)
case("clip-by-text", GROUND.clip(WORD), lambda: within(ground(), word()), levels=12)

case(
    "clip-of-a-level-line",
    LEVEL.clip(v.circle(MIDDLE, 20)),
    lambda: within(ink(box(8, 24, 48, 16), GREEN), disc(32, 32, 20)),
)
case(
    "mask-of-a-level-line",
    LEVEL.mask(RAMP),
    lambda: within(ink(box(8, 24, 48, 16), GREEN), ramp()),
)
VEIL = v.linear_gradient((0, 0), (64, 0), [(0, 0, 1, 1), (0, 0, 1, 0.5)])


def veiled(region):
    return within(ink(region, (0, 0, 1, 1)), 1 - X / 128)


case(
    "translucent-gradient-after-a-faint-stroke",
    [
        v.line((8, 8), (56, 8), stroke=(1, 0, 0, 0.3), width=8, cap="butt"),
        v.rect(8, 24, 48, 32, fill=VEIL),
    ],
    lambda: stack(ink(box(8, 4, 48, 8), (1, 0, 0, 0.3)), veiled(box(8, 24, 48, 32))),
)
case(
    "translucent-gradient-on-mitres",
    v.polygon([(32, 14), (50, 32), (32, 50), (14, 32)], stroke=VEIL, width=16, join="miter"),
    lambda: veiled(abs(abs(X - 32) + abs(Y - 32) - 18) < 8 * 2**0.5),
)

# Shadows, glows and tints

SQUARE = v.rect(16, 16, 24, 24, fill=(0.9, 0.1, 0.1, 0.8))
SHADE = (0.1, 0.2, 0.4, 0.7)


def square():
    return ink(box(16, 16, 24, 24), (0.9, 0.1, 0.1, 0.8))


def shadowed(layer, dx, dy, sigma, color=SHADE):
    cast = r.shifted(silhouette(layer, color), dx, dy)
    return stack(r.blurred(cast, sigma) if sigma else cast, layer)


case("shadow", SQUARE.shadow((6, 8), 3, SHADE), lambda: shadowed(square(), 6, 8, 3), levels=8)
case("shadow-sharp", PAIR.shadow((5, 3), 0, SHADE), lambda: shadowed(pair(), 5, 3, 0))
case(
    "shadow-scaled-and-faded",
    SQUARE.scale(0.5).shadow((3, 4), 1.5).scale(2).fade(0.6),
    lambda: shadowed(square(), 6, 8, 3, (0, 0, 0, 8 / 15)) * 0.6,
    levels=8,
)
case(
    "shadow-from-outside",
    v.rect(-40, 20, 24, 24).shadow((60, 0), 2, BLUE),
    lambda: r.blurred(ink(box(20, 20, 24, 24), BLUE), 2),
    levels=8,
)
case(
    "shadow-of-a-mask",
    PAIR.mask(v.circle(MIDDLE, 14)).shadow((6, 6), 2, SHADE),
    lambda: shadowed(within(pair(), disc(32, 32, 14)), 6, 6, 2),
    levels=8,
)
case(
    "glow",
    [GROUND, SQUARE.glow(4)],
    lambda: stack(r.blended("add", ground(), r.blurred(square(), 4)), square()),
    levels=8,
)
case(
    "glow-in-a-color",
    SQUARE.glow(4, GREEN),
    lambda: stack(r.blurred(silhouette(square(), GREEN), 4), square()),
    levels=8,
)
case(
    "glow-that-is-isolated",
    [GROUND, SQUARE.glow(4).isolate()],
    lambda: stack(ground(), r.blurred(square(), 4), square()),
    levels=8,
)
case(
    "glow-that-is-isolated-in-a-drawing",
    [GROUND, v.image((SQUARE.glow(4).isolate(), (64, 64)))],
    lambda: stack(ground(), r.blurred(square(), 4), square()),
    levels=8,
)
TINT = (1, 0.5, 0.2, 0.8)
case("tint", PAIR.tint(TINT), lambda: pair() * ink(EVERYWHERE, TINT))
case(
    "tint-of-a-group-that-is-blurred-inside",
    v.group(SQUARE.blur(5)).tint(TINT),
    lambda: r.blurred(square(), 5) * ink(EVERYWHERE, TINT),
    levels=8,
)
case(
    "shadow-of-a-group-that-is-blurred-inside",
    v.group(SQUARE.blur(5)).shadow((8, 8), 0, SHADE),
    lambda: shadowed(r.blurred(square(), 5), 8, 8, 0),
    levels=8,
)
SOFT = v.image((SQUARE.blur(5), (64, 64))).source
case(
    "tint-of-a-blurred-sprite",
    v.crowd(SOFT, [MIDDLE], color=TINT),
    lambda: r.blurred(square(), 5) * ink(EVERYWHERE, TINT),
    levels=8,
)
case(
    "tint-of-a-sprite-that-is-one-level-line",
    v.crowd(v.image((LEVEL, (64, 64))).source, [MIDDLE], color=TINT),
    lambda: ink(box(8, 24, 48, 16), GREEN) * ink(EVERYWHERE, TINT),
)
case(
    "tint-of-an-image",
    v.image(FLAG, (10, 20)).tint(TINT),
    lambda: r.placed(FLAG, 10, 20, 32, 32) * ink(EVERYWHERE, TINT),
)
case(
    "tint-of-added-light",
    [GROUND, v.group(spot("add")).tint((0.5, 0.25, 0.1))],
    lambda: r.blended("add", ground(), ink(disc(32, 32, 24), SPOT) * (0.5, 0.25, 0.1, 1)),
)

# Blending

for mode in r.MORE_MIXES:
    case(f"blend-{mode}", [GROUND, spot(mode)], lambda mode=mode: lit(mode))
    case(
        f"blend-{mode}-of-a-layer",
        [GROUND.fade(0.8), PAIR.fade(0.7).blend(mode)],
        lambda mode=mode: r.blended(mode, ground() * 0.8, pair() * 0.7),
    )
case(
    "isolate",
    [GROUND, v.group(spot("multiply")).isolate()],
    lambda: stack(ground(), ink(disc(32, 32, 24), SPOT)),
)
case(
    "fade-does-not-isolate",
    [
        v.rect(0, 0, 64, 64, fill="#4080c0"),
        v.group(v.rect(8, 8, 48, 48, fill="#806020").blend("add")).fade(0.99),
    ],
    lambda: ink(
        EVERYWHERE, np.where(box(8, 8, 48, 48)[..., None], (191, 223, 224), (64, 128, 192)) / 255
    ),
)
# A bar that covers, and a disc that blends with both the bar and what lies outside the group.
BOTH = v.group(v.rect(0, 24, 64, 16, fill=GREEN), spot("multiply"))


def both():
    covered = stack(ground(), ink(box(0, 24, 64, 16), GREEN))
    return r.blended("multiply", covered, ink(disc(32, 32, 24), SPOT))


def paper():
    return stack(ink(EVERYWHERE, (0, 0, 0, 1)), ink(box(0, 0, 64, 60), WHITE))


def small_both():
    x, y = local((9.5, 9.5), scale=(0.49, 0.49))
    covered = stack(paper(), ink(box(0, 24, 64, 16, x, y), GREEN))
    return r.blended("multiply", covered, ink(disc(32, 32, 24, x, y), SPOT))


case(
    "clip-does-not-isolate",
    [GROUND, BOTH.clip(v.circle((40, 32), 20))],
    lambda: mixed(ground(), both(), disc(40, 32, 20)),
)
case(
    "upright-clip-does-not-isolate",
    [GROUND, BOTH.clip(v.rect(16, 0, 32, 48))],
    lambda: mixed(ground(), both(), box(16, 0, 32, 48)),
)
case(
    "fade-of-covering-and-blending",
    [GROUND, BOTH.fade(0.5)],
    lambda: mixed(ground(), both(), 0.5 * EVERYWHERE),
)
case(
    "fade-of-blending-leaves-no-line-round-it",
    [
        v.rect(0, 0, 64, 64),
        v.rect(0, 0, 64, 60, fill=WHITE),
        BOTH.scale(0.49).move(9.5, 9.5).fade(0.5),
    ],
    lambda: mixed(paper(), small_both(), 0.5 * EVERYWHERE),
)
case("mask-does-not-isolate", [GROUND, BOTH.mask(RAMP)], lambda: mixed(ground(), both(), ramp()))

# Images


def squares(x, y):
    """TILES, 24 units to a pixel."""
    inside, rows, columns = box(0, 0, 48, 48, x, y), y >= 24, x >= 24
    return ink(inside, TILES[rows.astype(int), columns.astype(int)] / 255)


case("square-pixels", v.image(TILES, (8, 8), (48, 48), smooth=False), lambda: squares(X - 8, Y - 8))
case(
    "square-pixels-turned",
    v.image(TILES / 255, smooth=False).scale(24).rotate(TURN).move(24, 0),
    lambda: squares(*local((24, 0), 0.5)),
)
