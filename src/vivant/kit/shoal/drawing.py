"""A shoal as one crowd."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import TypeAlias, cast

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


class Looks:
    """The poses and colours of a shoal's species. They are built once, and shared by all frames.

    A fish is one member of the crowd for each of its parts. Those are numbered species by species.
    """

    def __init__(self, species: Sequence[Species], kind: NDArray[np.intp]) -> None:
        starts: dict[object, int] = {}
        self.poses: tuple[v.Path, ...] = ()
        self._parts: list[tuple[str, v.Color, v.Color | None]] = []
        first_poses: list[int] = []
        counts = []
        for each in species:
            body, parts = cast(fish.Body, each.body), each.parts
            if (build := parts.paths if parts else (body, each.bill)) not in starts:
                starts[build] = len(self.poses)
                self.poses += parts.poses() if parts else fish.poses(body, each.bill)
            drawn = parts.colors if parts else ()
            usual = v.color("white" if drawn else each.color)
            for n, own in enumerate(drawn or [None]):
                self._parts.append((each.name, usual, own))
                first_poses.append(starts[build] + n * fish.POSES)
            counts.append(len(drawn) or 1)
        self.first_pose = np.array(first_poses, dtype=np.int32)  # of each part
        self.part_count = np.array(counts)[kind] if max(counts) > 1 else None
        self.first_part = (np.cumsum(counts) - counts)[kind]

    def palette(self, colors: Colors | None) -> tuple[tuple[v.Color, v.Color | None], ...]:
        """For each part, its species' colour, and its own if it is part of a drawing."""
        names = dict.fromkeys(name for name, _, _ in self._parts)
        chosen = colors if isinstance(colors, Mapping) else dict.fromkeys(names, colors)
        if strays := chosen.keys() - names.keys():
            known = ", ".join(names)
            raise v.VivantError(f"This shoal has no {min(strays)!r}. Its species are: {known}.")
        return tuple(
            (usual if chosen.get(name) is None else v.color(cast(str, chosen[name])), own)
            for name, usual, own in self._parts
        )


def draw(
    stock: Stock,
    motion: Motion,
    looks: Looks,
    since_step: float,
    colors: Colors | None,
    haze: v.ColorLike | None,
) -> v.Picture:
    """How a fish faces follows from its velocity alone, so none can swim backwards."""
    at, velocity, beat = motion.at, motion.velocity, motion.beat
    if since_step:
        velocity = velocity + motion.acceleration * since_step
        at = at + (velocity + motion.current) * since_step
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
    pose = (beat * fish.POSES + 0.5).astype(np.int32) % fish.POSES
    level, part = (motion.depth * (_INK_LEVELS - 1)).astype(np.intp), looks.first_part

    # The stock is listed from far to near, and only a dive upsets that.
    keys = listed = np.arange(len(at), dtype=np.intp)
    if not motion.is_calm:
        keys = (motion.depth * 65_535).astype(np.uint16).argsort(kind="stable")
        part = part.take(keys)
    if looks.part_count is not None:
        counts = looks.part_count.take(keys)
        keys = np.repeat(keys, counts)
        part = np.repeat(part + counts - np.cumsum(counts), counts) + np.arange(len(keys))
    if keys is not listed:
        x, y, angle, width, size = (each.take(keys) for each in (x, y, angle, width, size))
        pose, level = pose.take(keys), level.take(keys)
    inks = _inks(looks.palette(colors), None if haze is None else v.color(haze))
    places, scale = np.stack([x, y], axis=1), np.stack([width, size], axis=1)
    pose += looks.first_pose.take(part)
    color = inks.take(part * _INK_LEVELS + level, axis=0)
    return v.crowd(looks.poses, places, angle, scale, pose, color, keys)


@lru_cache(maxsize=16)
def _inks(palette: tuple[tuple[v.Color, v.Color | None], ...], haze: v.Color | None) -> v.Floats:
    """Each part's colour at every level of depth, from far to near.

    Haze takes over across a narrow band: halfway between a warm colour and water lies mud. A
    drawing keeps its stripes however far it is, and stays opaque, or its parts would show through.
    """
    depth = np.linspace(0, 1, _INK_LEVELS)
    ink, inks = 0.26 + 0.74 * v.ease(depth, 0.0, 0.85), []
    for color, own in palette:
        if own:
            color = v.color(np.multiply(color, own))
        hazed = 1 - ink if own else v.ease(depth, 0.62, 0.36)
        rgba = v.mix(color, (haze or color)._replace(a=color.a), hazed)
        rgba[:, 3] *= 1 if own else ink
        inks.append(rgba)
    return np.concatenate(inks)
