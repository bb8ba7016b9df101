"""A shoal as one crowd."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

import vivant as v
from vivant.kit import fish, steering
from vivant.kit.shoal.motion import MOST_PITCH, Motion
from vivant.kit.shoal.stock import Stock, nearness
from vivant.kit.species import Species

Colors: TypeAlias = v.ColorLike | Mapping[str, v.ColorLike]

# Speed pulses by this share, twice in each beat of the tail.
PULSE = 0.26
# A turning fish is never narrower than this share of its length: it has a thickness too.
NARROWEST = 0.14
# It shows its whole side once this share of its speed is across the picture.
_BROADSIDE = 0.6
_INK_LEVELS = 256


class Wardrobe:
    """The poses and colours of a shoal's species. They are built once, and shared by all frames."""

    def __init__(self, species: Sequence[Species], kind: NDArray[np.intp]) -> None:
        builds = list(dict.fromkeys((each.body, each.bill) for each in species))
        self.poses = tuple(pose for build in builds for pose in fish.poses(*build))
        first = [fish.POSES * builds.index((each.body, each.bill)) for each in species]
        self.first_pose = np.array(first, dtype=np.int32)[kind]
        self._colors = [(each.name, v.color(each.color)) for each in species]

    def palette(self, colors: Colors | None) -> tuple[v.Color, ...]:
        """A colour for each species."""
        if colors is not None and not isinstance(colors, Mapping):
            return (v.color(colors),) * len(self._colors)
        chosen, names = colors or {}, [name for name, _ in self._colors]
        if strays := chosen.keys() - names:
            known = ", ".join(names)
            raise v.VivantError(f"This shoal has no {min(strays)!r}. Its species are: {known}.")
        return tuple(v.color(chosen.get(name, usual)) for name, usual in self._colors)


def draw(
    stock: Stock,
    motion: Motion,
    wardrobe: Wardrobe,
    since_step: float,
    colors: Colors | None,
    haze: v.ColorLike | None,
) -> v.Picture:
    """How a fish faces follows from its velocity alone, so none can swim backwards."""
    at, velocity, beat = motion.at, motion.velocity, motion.beat
    if since_step:
        velocity = velocity + motion.acceleration * since_step
        at = at + velocity * since_step
        beat = beat + motion.beats_a_second(stock, velocity) * since_step
    across, down = velocity.T / motion.speed
    facing = np.clip(across / _BROADSIDE, -1, 1)
    pitch = np.arctan(down / np.maximum(np.abs(across), _BROADSIDE))
    angle = np.clip(pitch, -MOST_PITCH, MOST_PITCH) * facing
    shrink = nearness(motion.depth)
    size = stock.length * shrink / fish.SPAN
    width = size * np.copysign(np.maximum(np.abs(facing), NARROWEST), facing)
    # The pulse in speed, summed over the distance swum, is a small surge to and fro.
    surge = np.sin((beat * (2 * math.tau)).astype(np.float32)) * (PULSE / (2 * math.tau))
    # It dies away through a turn, where it would otherwise outweigh the fish's own headway.
    full = np.maximum(steering.lengths(velocity), 0.85 * stock.cruise)
    x, y = at.T + velocity.T * (
        surge * stock.stride * shrink * np.abs(velocity[:, 0]) / (full * full)
    )
    pose = (beat * fish.POSES + 0.5).astype(np.int32) % fish.POSES + wardrobe.first_pose
    ink = stock.kind * _INK_LEVELS + (motion.depth * (_INK_LEVELS - 1)).astype(np.intp)

    # The stock is listed from far to near, and only a dive upsets that.
    keys = np.arange(len(at), dtype=np.intp)
    if not motion.is_calm:
        keys = (motion.depth * 65_535).astype(np.uint16).argsort(kind="stable")
        x, y, angle, width, size = (each.take(keys) for each in (x, y, angle, width, size))
        pose, ink = pose.take(keys), ink.take(keys)
    inks = _inks(wardrobe.palette(colors), None if haze is None else v.color(haze))
    places, scale = np.stack([x, y], axis=1), np.stack([width, size], axis=1)
    return v.crowd(wardrobe.poses, places, angle, scale, pose, inks.take(ink, axis=0), keys)


@lru_cache(maxsize=16)
def _inks(colors: tuple[v.Color, ...], haze: v.Color | None) -> v.Floats:
    """Each colour at every level of depth, from far to near.

    Haze takes over across a narrow band: halfway between a warm colour and water lies mud.
    """
    depth = np.linspace(0, 1, _INK_LEVELS)
    inks = []
    for color in colors:
        rgba = v.mix(color, (haze or color)._replace(a=color.a), v.ease(depth, 0.62, 0.36))
        rgba[:, 3] *= 0.26 + 0.74 * v.ease(depth, 0.0, 0.85)
        inks.append(rgba)
    return np.concatenate(inks)
