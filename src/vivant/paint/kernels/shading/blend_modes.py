"""The blend functions of W3C's Compositing and Blending, on a run of pixels."""

from typing import TypeAlias

from vivant.paint.kernels.jit import stage
from vivant.paint.kernels.lanes import (
    Lanes,
    at_least,
    at_most,
    high_product,
    magnitude,
    root,
    where,
)
from vivant.paint.kernels.shading import rgba
from vivant.picture.effects import BLEND_MODES

# Straight red, green and blue in 0..1.
_Rgb: TypeAlias = tuple[Lanes, Lanes, Lanes]

(
    NORMAL, ADD, MULTIPLY, _SCREEN, _OVERLAY, _DARKEN, _LIGHTEN, _DIFFERENCE, _COLOR_DODGE,
    _COLOR_BURN, _HARD_LIGHT, _SOFT_LIGHT, _EXCLUSION, _HUE, _SATURATION, _COLOR, _LUMINOSITY,
) = range(len(BLEND_MODES))  # fmt: skip
# A divisor is held above this, which gives each formula's limit where it would be 0.
_TINY = 1e-6


@stage
def combined(run: Lanes, ink: rgba.Ink, mode: int) -> Lanes:
    """The modes up to "multiply", which need no division."""
    if mode == NORMAL:
        return rgba.over(run, ink)
    even, odd = rgba.split(run)
    if mode == ADD:
        even, odd = even + at_most(ink[0], 0xFF00 - even), odd + at_most(ink[1], 0xFF00 - odd)
        return rgba.rounded((even, odd))
    under, above = rgba.high_halves(odd), at_most(rgba.high_halves(ink[1]), 0xFF00)
    even = _multiplied(at_most(even, under), under, at_most(ink[0], above), above)
    return rgba.rounded(
        (even, _multiplied(at_most(odd, under), under, at_most(ink[1], above), above))
    )


@stage
def _multiplied(old: Lanes, under: Lanes, new: Lanes, above: Lanes) -> Lanes:
    """old (1 - above) + new (1 - under + old), which holds for alpha too."""
    hidden = under - old
    kept = high_product(old, rgba.FULL - above - (above >> 8))
    return kept + high_product(new, rgba.FULL - hidden - (hidden >> 8))


@stage
def blended(backdrop: Lanes, source: Lanes, cover: Lanes, mode: int) -> Lanes:
    """Two premultiplied runs, by any mode after "multiply". `cover` in 0..1 fades `source`."""
    under, above = rgba.channel(backdrop, 3), rgba.channel(source, 3)
    old, new = _straight(backdrop, under), _straight(source, above)
    if mode >= _HUE:
        both = _non_separable(old, new, mode)
    else:
        red, green = _separable(old[0], new[0], mode), _separable(old[1], new[1], mode)
        both = red, green, _separable(old[2], new[2], mode)
    above = above * cover
    shared = under * above * (1 / 255)
    under, above = under - shared, above - shared
    return (
        rgba.level(under * old[0] + above * new[0] + shared * both[0] + 0.5, 0)
        | rgba.level(under * old[1] + above * new[1] + shared * both[1] + 0.5, 1)
        | rgba.level(under * old[2] + above * new[2] + shared * both[2] + 0.5, 2)
        | rgba.level(under + above + shared + 0.5, 3)
    )


@stage
def _straight(run: Lanes, alpha: Lanes) -> _Rgb:
    k = 1 / at_least(alpha, 1)
    red, green, blue = rgba.channel(run, 0), rgba.channel(run, 1), rgba.channel(run, 2)
    return at_most(red * k, 1), at_most(green * k, 1), at_most(blue * k, 1)


@stage
def _separable(old: Lanes, new: Lanes, mode: int) -> Lanes:
    if mode == _SCREEN:
        return old + new - old * new
    if mode == _DARKEN:
        return at_most(old, new)
    if mode == _LIGHTEN:
        return at_least(old, new)
    if mode == _DIFFERENCE:
        return magnitude(old - new)
    if mode == _EXCLUSION:
        return old + new - 2 * old * new
    if mode == _COLOR_DODGE:
        return at_most(old / at_least(1 - new, _TINY), 1)
    if mode == _COLOR_BURN:
        # Rounding must not take white for less, where a source of 0 would burn it to black.
        return 1 - at_most(at_least(1 - old - _TINY, 0) / at_least(new, _TINY), 1)
    if mode == _SOFT_LIGHT:
        rise = where(old > 0.25, root(old), ((16 * old - 12) * old + 4) * old) - old
        return old + (2 * new - 1) * where(new > 0.5, rise, old * (1 - old))
    chooser = old if mode == _OVERLAY else new
    return where(chooser > 0.5, 1 - 2 * (1 - old) * (1 - new), 2 * old * new)


@stage
def _non_separable(old: _Rgb, new: _Rgb, mode: int) -> _Rgb:
    red, green, blue = hues = new if (mode == _HUE) | (mode == _COLOR) else old
    if mode <= _SATURATION:
        other = old if mode == _HUE else new
        low = _lowest(hues)
        k = (_highest(other) - _lowest(other)) / at_least(_highest(hues) - low, _TINY)
        red, green, blue = (red - low) * k, (green - low) * k, (blue - low) * k
    level, own = _luminosity(new if mode == _LUMINOSITY else old), _luminosity((red, green, blue))
    chroma = red - own, green - own, blue - own
    down, up = at_least(0 - _lowest(chroma), _TINY), at_least(_highest(chroma), _TINY)
    room = at_most(at_most(level / down, (1 - level) / up), 1)
    return level + chroma[0] * room, level + chroma[1] * room, level + chroma[2] * room


@stage
def _lowest(color: _Rgb) -> Lanes:
    return at_most(color[0], at_most(color[1], color[2]))


@stage
def _highest(color: _Rgb) -> Lanes:
    return at_least(color[0], at_least(color[1], color[2]))


@stage
def _luminosity(color: _Rgb) -> Lanes:
    return 0.3 * color[0] + 0.59 * color[1] + 0.11 * color[2]
