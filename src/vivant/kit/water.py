"""Water seen from the side: its depth, its light, and what drifts in it.

Each part is a function of the frame alone. It fills `f.box`, is laid out by `f.seed`, and comes
back to its start after `f.loop`. Sizes suit a box about 540 high, and grow with a larger one.
"""

import math
from functools import lru_cache

import numpy as np

import vivant as v

# The sun stands above this share of the box's width, and this many heights above its top.
_SUN_ACROSS, _SUN_ABOVE = 0.36, 0.75
_USUAL_AREA = 960 * 540
_LENS = v.Path.from_svg("M-1 0Q0-1 1 0Q0 1-1 0z")
_BUBBLE = v.Path.join(
    v.Path.circle(), v.Path.circle((0.04, 0.06), 0.8), v.Path.circle((-0.3, -0.3), 0.22),
    even_odd=True,
)  # fmt: skip


def unit(box: v.Box) -> float:
    """The factor on sizes that keeps the water in proportion to a shoal in the same box."""
    return math.cbrt(box.width * box.height / _USUAL_AREA)


def cycles(f: v.Frame, period: float | v.Floats) -> v.Floats:
    """How many periods have passed, with each period changed to fit a whole number in a loop."""
    return f.t / _fitted(f, period)


def _fitted(f: v.Frame, period: float | v.Floats) -> v.Floats:
    periods: v.Floats = np.asarray(period, dtype=np.float64)
    return f.loop / np.maximum(np.rint(f.loop / periods), 1) if f.loop else periods


def sway(f: v.Frame, period: float | v.Floats, start: float | v.Floats) -> v.Floats:
    """A sine wave from `start` cycles on. A short loop gets a smaller wave, not a brisker one."""
    calming: v.Floats = np.minimum(1.5 * (f.loop or math.inf) / np.asarray(period), 1.0)
    return calming * np.sin(math.tau * (cycles(f, period) + start))


@lru_cache(maxsize=64)
def lots(seed: int, stream: int, count: int, each: int) -> v.Floats:
    """(each, count) fixed numbers in 0..1. A greater count keeps those of a smaller."""
    numbers = np.random.default_rng([seed, stream]).random((count, each)).T.copy()
    numbers.flags.writeable = False
    return numbers


def depths(
    f: v.Frame,
    shallow: v.ColorLike = "#0fa3b5",
    deep: v.ColorLike = "#07295a",
    light: v.ColorLike = "#d2ffec",
) -> v.Picture:
    """The water itself: bright under the sun, and darker all the way down."""
    return _depths(f.box, v.color(shallow), v.color(deep), v.color(light))


@lru_cache(maxsize=8)
def _depths(box: v.Box, shallow: v.Color, deep: v.Color, light: v.Color) -> v.Picture:
    down = np.linspace(0, 1, 9)
    # Water takes red and green first, so the way down leads through blue.
    fading = 1 - (1 - down[:, None]) ** np.array([2.0, 1.4, 1.0, 1.0])
    column = np.add(shallow, np.subtract(deep, shallow) * fading)
    glow = [v.mix(shallow, light, 1 - 0.8 * r).fade(0.8 * (1 - r) ** 2.6) for r in down.tolist()]
    sun, reach = (_SUN_ACROSS * box.width, -0.08 * box.height), math.sqrt(box.width * box.height)
    # In a wide box the glow spreads sideways, and still fades before the floor.
    flat = min(4 / 3 * box.height / reach, 1.0)
    halo = v.radial_gradient((sun[0], sun[1] / flat), 0.95 * reach, glow)
    return v.group(
        v.rect(0, 0, *box, fill=v.linear_gradient((0, 0), (0, box.height), list(column))),
        v.rect(0, 0, box.width, box.height / flat, fill=halo).scale(1, flat),
    )


def rays(f: v.Frame, light: v.ColorLike = "#d2ffec", count: int = 7) -> v.Picture:
    """Shafts of sunlight that slowly lean, widen and narrow."""
    width, height = f.box
    place, breadth, length, start, period = lots(f.seed, 1, count, 5)
    spread = (np.arange(count) + 0.15 + 0.7 * place) / max(count, 1) - 0.42
    x = width * (_SUN_ACROSS + 0.62 * spread) + 14 * unit(f.box) * sway(f, 14 + 9 * period, start)
    lean = (
        np.arctan((x - width * (_SUN_ACROSS - 0.12)) / (_SUN_ABOVE * max(height, width / 2))) * 0.7
    )
    breadth = (12 + 34 * breadth) * unit(f.box) * (1 + 0.4 * sway(f, 7 + 5 * start, period))
    length = height * (0.8 + 0.35 * length) * (1 - 0.5 * np.abs(spread))
    shaft = _shaft(v.color(light))
    return v.group(
        shaft.scale(across, down).rotate(v.Turn.radians(-angle)).move(at, -0.04 * height)
        for at, angle, across, down in np.c_[x, lean, breadth, length].tolist()
    )


@lru_cache(maxsize=8)
def _shaft(light: v.Color) -> v.Picture:
    """The lower part of a soft round glow, which is stretched into a ray."""
    glow = [light.fade(alpha) for alpha in (0.24, 0.185, 0.095, 0.028, 0.0)]
    outline = v.Path.polygon([(-1, -0.08), (1, -0.08), (1, 0.4), (0.4, 1), (-0.4, 1), (-1, 0.4)])
    return v.shape(outline, fill=v.radial_gradient((0, 0), 1, glow))


def ripples(f: v.Frame, light: v.ColorLike = "#d2ffec", count: int = 70) -> v.Picture:
    """Glints on the underside of the surface, which crowd together in the distance."""
    across, far, size, start, period, tilt = lots(f.seed, 2, count, 6)
    k, offset = unit(f.box), 2 * across - 1
    offset *= 0.35 + 0.65 * offset * offset
    x = f.box.width * (_SUN_ACROSS + 0.6 * offset) + 9 * k * sway(f, 5 + 3 * start, period)
    y = k * (2 + 46 * far * (2 - far)) * (1 - 0.5 * np.abs(offset))
    swell = 0.6 + 0.4 * sway(f, 3 + 3 * period, start)
    length = k * (22 + 46 * size) * (1.15 - 0.75 * far)
    scale = np.c_[length * (0.5 + 0.5 * swell), k * (4.2 - 3 * far) * swell]
    ink = tinted(light, (0.42 - 0.26 * far) * (1 - 0.8 * np.abs(offset)))
    keys = np.arange(count, dtype=np.int64)
    return v.crowd(_LENS, np.c_[x, y], 0.07 * (tilt - 0.5), scale, color=ink, keys=keys)


def specks(f: v.Frame, color: v.ColorLike = "#d2ffec", count: int = 90) -> v.Picture:
    """Motes that come into the light, sink a little way, and go out of it."""
    across, down, near, start, life, drift = lots(f.seed, 3, count, 6)
    life = _fitted(f, 9 + 7 * life)
    age = (f.t / life + start) % 1
    k = unit(f.box)
    seconds = (age - 0.5) * life
    x = across * f.box.width + k * (4 * drift - 1) * seconds
    y = down * f.box.height + k * (3 + 6 * near) * seconds
    radius = k * (0.55 + 1.1 * near**3) * v.ramp(np.minimum(age, 1 - age), 0.0, 0.25)
    keys = np.arange(count, dtype=np.int64)
    return v.circles(np.c_[x, y], radius, tinted(color, (0.5 - 0.3 * down) * (0.5 + near)), keys)


def bubbles(f: v.Frame, color: v.ColorLike = "#d2ffec", vents: int = 3) -> v.Picture:
    """Strings of bubbles that wobble up from below the floor and out through the top."""
    k, period = unit(f.box), float(_fitted(f, 9.0))
    each = max(round(1.1 * period), 1)
    count = vents * each
    when, size, start, stray = lots(f.seed, 4, count, 4)
    vent = np.arange(count) // each
    place, first = lots(f.seed, 5, vents, 2)[:, vent]
    size = size * size
    speed, climb = k * (44 + 22 * size), f.box.height + 20 * k
    # A bubble may still be rising when its successors set out.
    alive = np.arange(math.ceil(climb / (44 * k * period)), dtype=np.int64)[:, None]
    number, age = np.divmod(f.t / period + first + 0.45 * when * when, 1)
    age = (age + alive) * period
    risen = age * speed / climb
    x = f.box.width * (vent + 0.15 + 0.7 * place) / max(vents, 1)
    x = (
        x
        + k * risen * (50 * stray - 15)
        + k * (1 + 3 * size) * np.sin(2.4 * age + math.tau * start)
    )
    y = f.box.height + 10 * k - risen * climb
    radius = k * (1.5 + 2.8 * size) * (0.7 + 0.5 * risen)
    keys = np.arange(count, dtype=np.int64) + count * (number.astype(np.int64) - alive + len(alive))
    rising = risen < 1
    at, ink = np.c_[x[rising], y[rising]], v.color(color).fade(0.5)
    return v.crowd(_BUBBLE, at, scale=radius[rising], color=ink, keys=keys[rising])


def tinted(color: v.ColorLike, alpha: v.Floats) -> v.Floats:
    """(n, 4) copies of a colour, each faded by its own `alpha`."""
    rgba = np.tile(v.color(color), (len(alpha), 1))
    rgba[:, 3] *= alpha
    return rgba
