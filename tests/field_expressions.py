"""Seeded random functions of x and y, and the colours that they give on NumPy's own arrays.

They stay of moderate size and slope. Where one jumps, 32 bits may put a pixel on either side, so
`check` leaves out pixels whose colour a nudge of the point would change.
"""

import random

import numpy as np
from compiling import module_from

import vivant as v

SIZE = 75, 45
SEEDS = range(24)
GRID = np.random.default_rng(5).random((5, 7))
TABLE = np.random.default_rng(6).random((4, 6, 3))
SCOPE = {"np": np, "v": v, "GRID": GRID, "TABLE": TABLE}

# a and b are any two expressions, k is a number from 0.5 to 2, and t is a time of up to a month.
NUMBERS = """
    {a} + {b} | {a} - {b} | {a} * {b} | {k} - {a} | {a} / ({k} + {b} ** 2) | -{a} * {k} | abs({a})
    np.sin({a} * {k} + {t}) | np.cos({t} - {a}) | np.tan(np.sin({a})) | ({a} + {t}) % {k}
    {a} % -{k} | {a} % (1 + abs({b})) | ({a} * 3 + {t}) // {k} % 3 | np.fmod({a} * 3, {k})
    np.floor({a} * 3) / 3 | np.ceil({a}) | np.trunc({a} * 2) | np.round({a}, 1) | np.sign({a})
    np.sqrt(abs({a})) | np.sqrt({a} + 0.7) | np.cbrt({a}) | np.hypot({a}, {b}) | np.square({a})
    abs({a}) ** {k} | {k} ** np.sin({a}) | np.sin({a}) ** 5 | (2 + np.sin({a})) ** np.cos({b})
    np.exp(-{a} ** 2) | np.log(1.5 + np.cos({a})) | np.log2({a} + 1.2) | np.log1p(abs({a}))
    np.arctan({a}) | np.arctan2({a}, {b}) | np.arcsin(np.sin({a}) * 0.9) | np.arccos({a} / 3)
    np.tanh({a}) | np.sinh(np.sin({a})) | np.cosh(np.cos({a})) | np.arcsinh({a}) | np.sinc({a})
    np.minimum({a}, {b}) | np.maximum({a}, {k} - 1) | np.fmin({a}, {b}) | np.clip({a}, -0.5, {k})
    np.where({a} > {b}, {a}, {k}) | np.where(({a} < {k}) & ~({b} >= 0), {b}, -{a})
    1.0 * (({a} > 0) ^ ({b} <= {k})) | np.select([{a} < 0, {a} < {k}], [{b}, {k}], {a})
    np.interp({a}, [-1, 0, {k}], [1, -0.5, 0.5]) | np.nan_to_num(np.sqrt({a}))
    ((x / 4).astype(int) ^ (y / 4).astype(int)) / 16 + {a} | v.mix({a}, {b}, np.sin(x / 9))
    v.noise(x / 17 + {t}, y / 11 + np.sin(y / {k} / 9), octaves=2) + {a}
    v.noise(x / 23, y / 13, {t}, seed=7) * {a} | v.noise((x + y) / 19 - {t}) - {a}
    v.ease({a}, -1, {k}) | v.wave({a} / 3 + {t}) | v.easing.bounce_out({a}, {k}, -1)
    v.easing.back_in_out({a}, -1, 1) | v.sample(GRID, {a} / 3 + 0.5, y / 45)
"""
COLORS = """
    np.stack([np.cos({a}), np.sin({b}) ** 2, 0.5 + {a} / 4], axis=-1)
    v.mix("teal", "#fa08", 0.5 + {a} / 2)
    v.mix((1, 0.2, 0), (0, 0.5, 1), np.sin({a}) ** 2)
    v.hsl({a} * 60 + {t} * 9, 0.8, 0.5 + 0.4 * np.sin({b}))
    v.colormap(0.5 + {a} / 3, ["navy", "transparent", "gold"], [0, 0.3, 1])
    v.sample(TABLE, 0.5 + {a} / 4, 0.5 + {b} / 4)
    0.5 + 0.5 * np.cos({t} + {a}[..., None] * 2 + np.array([0, 2, 4]))
    0.5 + 0.5 * np.sin({a} + {b})
"""
LEAVES = "x / {k} / 30 - 1 | y / 20 - {k} | (x - y) / 41 | np.hypot(x - 30, y - 20) / 25 - {k}"


def choices(text):
    return [each.strip() for line in text.strip().splitlines() for each in line.split(" | ")]


def source_of(seed):
    """Together, the `SEEDS` use every form above."""
    rng, numbers = random.Random(seed), choices(NUMBERS)

    def filled(form, depth):
        parts = {name: f"({expression(depth - 1)})" for name in "ab" if f"{{{name}}}" in form}
        time = rng.choice([0.0, 1.5, 2_600_000.0]) + round(rng.random(), 3)
        return form.format(k=round(rng.uniform(0.5, 2), 2), t=time, **parts)

    def expression(depth):
        if depth == 3:
            own = [numbers[(3 * seed + n) % len(numbers)] for n in range(3)]
            return " + ".join(f"({filled(form, depth)}) / 2" for form in own)
        return filled(
            rng.choice(numbers if depth and rng.random() < 0.6 else choices(LEAVES)), depth
        )

    return "lambda x, y: " + filled(choices(COLORS)[seed % len(choices(COLORS))], 4)


def function_of(seed):
    return module_from(f"fn = {source_of(seed)}", SCOPE)["fn"]


def field_of(seed):
    return v.field(function_of(seed), size=SIZE)


def on_arrays(fn, size=SIZE, nudge=(0, 0)):
    """Premultiplied RGBA in 0..255, at the centres of pixels."""
    y, x = np.mgrid[: size[1], : size[0]] + 0.5
    with np.errstate(all="ignore"):
        color = fn(x + nudge[0], y + nudge[1])
    if isinstance(color, tuple):
        color = np.stack(np.broadcast_arrays(x, *color)[1:], axis=-1)
    rgba = np.ones((*x.shape, 4))
    rgba[..., : max(np.atleast_3d(color).shape[2], 3)] = np.atleast_3d(color)
    rgba = np.where(np.isnan(rgba).any(axis=-1, keepdims=True), 0, rgba.clip(0, 1))
    return 255 * np.dstack([rgba[..., :3] * rgba[..., 3:], rgba[..., 3:]])


def check(seed, pixels, levels=1.5):
    """For straight RGBA of `SIZE`, painted on nothing."""
    fn, pixels = function_of(seed), np.array(pixels, dtype=float)
    pixels[..., :3] *= pixels[..., 3:] / 255
    wanted = on_arrays(fn)
    nudged = [on_arrays(fn, nudge=each) for each in 0.004 * np.array([(1, 0.3), (-1, -0.3)])]
    nudged += [on_arrays(fn, nudge=each) for each in 0.004 * np.array([(-0.3, 1), (0.3, -1)])]
    is_steady = abs(np.array(nudged) - wanted).max(axis=(0, 3)) < 1
    assert is_steady.mean() > 0.8, source_of(seed)
    error = abs(pixels - wanted).max(axis=2) * is_steady
    y, x = np.unravel_index(error.argmax(), error.shape)
    assert error[y, x] <= levels, (
        f"{source_of(seed)}: ({x}, {y}) is {pixels[y, x].round()}, not {wanted[y, x].round()}"
    )
