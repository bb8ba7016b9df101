"""The artwork of `meteors`. Each layer is cut once, or is the user's own image, fitted."""

from typing import TypeAlias

import numpy as np

import vivant as v
from vivant.gallery.meteors_art import face, hills, night, streamers
from vivant.gallery.meteors_art.face import LID, rays
from vivant.gallery.meteors_art.frame import border
from vivant.gallery.meteors_art.night import clouds
from vivant.gallery.meteors_art.paper import CARD, CREAM, INK, MOON, TEAL, WHITE

__all__ = [
    "CARD",
    "CREAM",
    "INK",
    "LID",
    "MOON",
    "TEAL",
    "WHITE",
    "border",
    "chosen",
    "clouds",
    "ember",
    "land",
    "moon",
    "rays",
    "sky",
    "streamer",
]

_MOON_SPAN, _EMBER_SPAN = 270, 170
# A taller image of land is cut off below, so that it leaves the sky clear.
_HIGHEST_LAND = 200
# An image narrower than this is a streamer that stands on its tail.
_UPRIGHT = 0.4
# A user's image: a file, or a layer with its box.
_Own: TypeAlias = str | tuple[v.Picture, v.Point]


def chosen(layers: str | None, **files: str | None) -> dict[str, _Own | None]:
    """For each part: its own file, or else its layer of `layers`, in any case of letters."""
    own: dict[str, _Own | None] = {**files}
    if layers is None:
        return own
    art = v.load_layers(layers)
    found = [name for name in art.names if name.lower() in files]
    if not found:
        raise v.VivantError(f"{layers} needs a layer that is named one of: {', '.join(files)}.")
    for name in found:
        box = art[name].bounds
        if not own[name.lower()] and box.width and box.height:
            own[name.lower()] = art[name].move(-box.left, -box.top), (box.width, box.height)
    return own


def sky(f: v.Frame, file: _Own | None = None) -> v.Picture:
    if file is None:
        return v.group(night.backdrop(f.seed), night.stars(f))
    own = v.image(file).size
    return _centered(file, CARD.center, max(CARD.width / own.width, CARD.height / own.height))


def moon(file: _Own | None = None) -> v.Picture:
    return _centered(file, MOON, _MOON_SPAN / max(v.image(file).size)) if file else face.face()


def ember(f: v.Frame, file: _Own | None = None) -> v.Picture:
    """Round the origin."""
    if file is None:
        return streamers.spark().rotate(v.Turn.degrees(360 * f.phase))
    return _centered(file, (0, 0), _EMBER_SPAN / max(v.image(file).size))


def land(f: v.Frame, file: _Own | None = None) -> v.Picture:
    if file is None:
        return v.group(hills.landscape(f.seed), hills.glitter(f))
    own = v.image(file).size
    height = own.height * CARD.width / own.width
    return v.image(file, (0, CARD.height - min(height, _HIGHEST_LAND)), (CARD.width, height))


def streamer(n: int, file: _Own | None = None) -> v.SourceLike:
    """The `n`th design. An image that is not long enough becomes a string of dwindling copies."""
    if file is None:
        return streamers.streamer(n % streamers.DESIGNS)
    (length, width), own = streamers.BOX, v.image(file).size
    is_upright = own.width / own.height < _UPRIGHT
    aspect = own.height / own.width if is_upright else own.width / own.height
    unit = _centered(file, (0, 0), 1 / (own.width if is_upright else own.height))
    unit = unit.rotate(v.Turn.degrees(90 * is_upright))
    shares = np.linspace(1, 0.3, max(int(length / (0.65 * width * aspect)), 1))
    heights = shares * min(width, length / aspect)
    middles = aspect * (heights.sum() - heights.cumsum() + heights / 2)
    copies = (unit.scale(h).move(x, heights[0] / 2) for x, h in zip(middles, heights, strict=True))
    return v.group(copies), (aspect * heights.sum(), heights[0])


def _centered(file: _Own, at: v.Point, scale: float) -> v.Picture:
    width, height = (scale * side for side in v.image(file).size)
    return v.image(file, (at[0] - width / 2, at[1] - height / 2), (width, height))
