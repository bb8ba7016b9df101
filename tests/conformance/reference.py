"""What pictures should look like, from formulas alone. It shares no code with any painter.

A region is a mask of sample points. A layer is premultiplied RGBA in 0..1 at those points.
"""

import numpy as np

SIDE, FINE = 64, 4
Y, X = (np.mgrid[: SIDE * FINE, : SIDE * FINE] + 0.5) / FINE
EVERYWHERE = np.ones_like(X, dtype=bool)


def box(left, top, width, height, x=X, y=Y):
    return (left <= x) & (x < left + width) & (top <= y) & (y < top + height)


def disc(cx, cy, r, x=X, y=Y):
    return np.hypot(x - cx, y - cy) < r


def winding(points, x=X, y=Y):
    """How many times a closed polygon goes round each point."""
    turns = np.zeros(x.shape, dtype=int)
    for (x0, y0), (x1, y1) in zip(points, np.roll(points, -1, axis=0), strict=True):
        side = (x1 - x0) * (y - y0) - (y1 - y0) * (x - x0)
        turns += (y0 <= y) & (y < y1) & (side > 0)
        turns -= (y1 <= y) & (y < y0) & (side < 0)
    return turns


def inside(points, x=X, y=Y):
    return winding(points, x, y) != 0


def local(at, angle=0.0, scale=(1, 1)):
    """The samples in the units of a thing that is scaled, turned clockwise, then moved."""
    dx, dy, cos, sin = X - at[0], Y - at[1], np.cos(angle), np.sin(angle)
    return (cos * dx + sin * dy) / scale[0], (cos * dy - sin * dx) / scale[1]


def bar(start, end, width, overhang=0.0):
    """A line with flat ends."""
    dx, dy = np.subtract(end, start)
    x, y = local(start, np.arctan2(dy, dx))
    return box(-overhang, -width / 2, np.hypot(dx, dy) + 2 * overhang, width, x, y)


def ink(region, color):
    """Straight RGB(A), one colour or one for each sample, wherever `region` is true."""
    color = np.asarray(color, dtype=float)
    alpha = color[..., 3:] if color.shape[-1] == 4 else np.ones_like(color[..., :1])
    return region[..., None] * np.concatenate([color[..., :3] * alpha, alpha], axis=-1)


def ramp(place, colors, stops=None):
    """Straight colours along a gradient."""
    stops = np.linspace(0, 1, len(colors)) if stops is None else stops
    return np.stack([np.interp(place, stops, channel) for channel in np.transpose(colors)], -1)


def stack(*layers):
    """Each over the last."""
    result = layers[0]
    for layer in layers[1:]:
        result = layer + result * (1 - layer[..., 3:])
    return result


# The separable modes of W3C's Compositing and Blending, on straight backdrop and source.
MIXES = {
    "multiply": lambda b, s: b * s,
    "screen": lambda b, s: b + s - b * s,
    "overlay": lambda b, s: np.where(b <= 0.5, 2 * b * s, 1 - 2 * (1 - b) * (1 - s)),
    "darken": np.minimum,
    "lighten": np.maximum,
    "difference": lambda b, s: abs(b - s),
    "normal": lambda b, s: s,
}


def _dodge(b, s):
    return np.where(b == 0, 0, np.where(s >= 1, 1, np.minimum(1, b / np.maximum(1 - s, 1e-9))))


def _burn(b, s):
    return np.where(
        b >= 1, 1, np.where(s == 0, 0, 1 - np.minimum(1, (1 - b) / np.maximum(s, 1e-9)))
    )


def _soft_light(b, s):
    d = np.where(b <= 0.25, ((16 * b - 12) * b + 4) * b, np.sqrt(b))
    return np.where(s <= 0.5, b - (1 - 2 * s) * b * (1 - b), b + (2 * s - 1) * (d - b))


def _lum(c):
    return (c[..., :3] @ (0.3, 0.59, 0.11))[..., None]


def _set_lum(c, lum):
    c = c[..., :3] + lum - _lum(c)
    low, high = c.min(axis=-1, keepdims=True), c.max(axis=-1, keepdims=True)
    c = np.where(low < 0, lum + (c - lum) * lum / np.maximum(lum - low, 1e-9), c)
    c = np.where(high > 1, lum + (c - lum) * (1 - lum) / np.maximum(high - lum, 1e-9), c)
    return np.concatenate([c, np.ones_like(lum)], axis=-1)


def _sat(c):
    return np.ptp(c[..., :3], axis=-1, keepdims=True)


def _set_sat(c, sat):
    return (c[..., :3] - c[..., :3].min(axis=-1, keepdims=True)) * sat / np.maximum(_sat(c), 1e-9)


# The rest of its modes.
MORE_MIXES = {
    "color-dodge": _dodge,
    "color-burn": _burn,
    "hard-light": lambda b, s: MIXES["overlay"](s, b),
    "soft-light": _soft_light,
    "exclusion": lambda b, s: b + s - 2 * b * s,
    "hue": lambda b, s: _set_lum(_set_sat(s, _sat(b)), _lum(b)),
    "saturation": lambda b, s: _set_lum(_set_sat(b, _sat(s)), _lum(b)),
    "color": lambda b, s: _set_lum(s, _lum(b)),
    "luminosity": lambda b, s: _set_lum(b, _lum(s)),
}


def blended(mode, below, above):
    if mode == "add":
        return np.minimum(below + above, 1)
    under, over = below[..., 3:], above[..., 3:]
    mix = (MIXES | MORE_MIXES)[mode]
    mixed = mix(below / np.maximum(under, 1e-9), above / np.maximum(over, 1e-9))
    result = above * (1 - under) + below * (1 - over) + under * over * mixed
    result[..., 3:] = under + over - under * over
    return result


def blurred(layer, sigma):
    """Gaussian blur, with nothing outside the layer."""
    gaps = X[0][:, None] - X[0]
    weights = np.exp(-0.5 * (gaps / sigma) ** 2) / (sigma * FINE * np.sqrt(2 * np.pi))
    return (weights @ layer.transpose(2, 0, 1) @ weights).transpose(1, 2, 0)


def shifted(layer, dx, dy):
    """Moved right and down."""
    dx, dy = round(dx * FINE), round(dy * FINE)
    return np.pad(layer, ((dy, 0), (dx, 0), (0, 0)))[: SIDE * FINE, : SIDE * FINE]


def textured(pixels, u, v, repeat=False):
    """A straight uint8 image, sampled bilinearly with premultiplied alpha and clamped edges."""
    height, width = pixels.shape[:2]
    texels = ink(np.ones((height, width)), pixels / 255)
    x, y = u * width - 0.5, v * height - 0.5
    result = 0
    for column in (np.floor(x), np.floor(x) + 1):
        for row in (np.floor(y), np.floor(y) + 1):
            across = column % width if repeat else column.clip(0, width - 1)
            texel = texels[row.clip(0, height - 1).astype(int), across.astype(int)]
            result = result + texel * ((1 - abs(x - column)) * (1 - abs(y - row)))[..., None]
    return result


def placed(pixels, left, top, width, height, x=X, y=Y):
    """An image stretched over a rectangle."""
    layer = textured(pixels, (x - left) / width, (y - top) / height)
    return layer * box(left, top, width, height, x, y)[..., None]


def lettering(string, at, size, anchor, font=None, stroke=0):
    """A font's coverage, with the outer half of a round stroke, by Pillow's FreeType."""
    from font_source_sans_pro import SourceSansPro
    from PIL import Image, ImageDraw, ImageFont

    layer = Image.new("L", X.shape)
    font = ImageFont.truetype(font or SourceSansPro, size * FINE)
    place, reach = (at[0] * FINE, at[1] * FINE), stroke * FINE / 2
    ImageDraw.Draw(layer).text(place, string, 255, font, anchor, stroke_width=reach)
    return np.asarray(layer) / 255
