"""The sky, and what hangs in it. All of it is far, and placed by bearing and height."""

import math
from functools import cache, lru_cache

import numpy as np

import vivant as v
from vivant.kit.landscape.lens import OVERLAP, Lens
from vivant.kit.landscape.light import Light

_SKY_HEIGHT = 290.0  # above this the sky is its plain colour
_SUN_RADIUS, _MOON_RADIUS, _MOON_HEIGHT = 24.0, 20.0, 190.0
_MOON_BEARING = v.Bearing.degrees(165)
_STARS, _CLOUDS = 2200, 26
_WINGBEAT = 12  # poses
_HIGHEST = 900.0  # of stars: enough for an upright screen


def sky(lens: Lens, light: Light) -> v.Picture:
    """All that lies above the horizon. The glow climbs highest towards the sun."""
    glow = light.glow * (0.35 + 0.65 * light.facing(lens.heading))
    # Straight from blue to orange would pass through grey, so the way leads through rose.
    rose, amber = v.mix("#E9A48C", "#74487A", light.darkness), v.mix(light.horizon, "#F4884A", 0.5)
    colors = [
        light.horizon,
        v.mix(v.mix(light.horizon, light.sky, 0.35), amber, glow),
        v.mix(v.mix(light.horizon, light.sky, 0.75), rose, glow),
        light.sky,
    ]
    ends = (0, lens.horizon), (0, lens.y(_SKY_HEIGHT))
    left, top, right, _ = lens.bounds
    fill = v.linear_gradient(*ends, colors, [0, 0.3, 0.62, 1])
    return v.rect(left, top, right - left, max(lens.horizon + OVERLAP - top, 0), fill=fill).key(
        "sky"
    )


def sun(lens: Lens, light: Light) -> v.Picture:
    """The disc, in a halo that swells and reddens as it sinks."""
    at = lens.x(light.sun), lens.y(light.sun_height)
    warm = v.mix("#FFFBE0", "#FFB454", light.glow).fade(v.ease(light.sun_height, -90, 40))
    halo = _halo(lens, at, 130 + 170 * light.glow, warm.fade(0.85))
    if halo is None:
        return v.group()
    disc = v.circle(at, _SUN_RADIUS * lens.zoom, fill=v.mix("#FFFEF2", "#FFE9A8", light.glow))
    return v.group(halo, disc).key("sun")


def moon(lens: Lens, light: Light, bearing: v.Bearing = _MOON_BEARING) -> v.Picture:
    """A crescent that comes out with the dark."""
    at = lens.x(bearing), lens.y(_MOON_HEIGHT)
    shine = v.color("#F6F1D8").fade(v.ease(light.darkness, 0.4, 0.95))
    halo = _halo(lens, at, 120, v.color("#BFD4FF").fade(0.4 * shine.a))
    if halo is None:
        return v.group()
    crescent = v.shape(_crescent(), fill=shine).rotate(v.Turn.degrees(28))
    return v.group(halo, crescent.scale(_MOON_RADIUS * lens.zoom).move(*at)).key("moon")


def stars(lens: Lens, light: Light, phase: float = 0.0, seed: int = 0) -> v.Picture:
    """The brightest come out first. Their twinkling repeats as `phase` grows by 1."""
    if light.darkness <= 0.5:
        return v.group()
    bearing, height, size, offset = _scattered(seed, _STARS)
    heights, bright = 40 + _HIGHEST * height**1.5, size**4
    at = lens.place(math.tau * bearing, heights)
    alpha = v.ease(light.darkness + 0.25 * bright, 0.75, 1) * v.ramp(heights, 40, 170)
    alpha *= (0.55 + 0.45 * bright) * (1 - 0.4 * v.wave(20 * phase + offset))
    seen = np.flatnonzero(lens.sees(at, 2) & (alpha > 0))
    colors = v.mix("#CFE0FF", "#FFF1D6", offset[seen])
    colors[:, 3] = alpha[seen]
    return v.circles(at[seen], 0.6 + 1.1 * bright[seen], colors, keys=seen).key("stars")


def clouds(lens: Lens, light: Light, phase: float = 0.0, seed: int = 0) -> v.Picture:
    """Long clouds, lit from below at sunset. Their drift repeats as `phase` grows by 1."""
    jitter, height, size, kind = _scattered(seed, _CLOUDS)
    drift = 0.1 * np.sin(math.tau * (phase + size))
    bearings = math.tau * (np.arange(_CLOUDS) + jitter) / _CLOUDS + drift
    at = lens.place(bearings, 115 + 230 * height**1.3)
    widths = (55 + 70 * height + 50 * size) * lens.zoom
    seen = np.flatnonzero(lens.sees(at, 1.2 * widths))
    alpha = 0.92 - 0.72 * light.darkness**3
    top = v.mix(v.mix("#FFFFFF", "#6078A4", light.darkness), "#8E5484", light.glow).fade(alpha)
    belly = v.mix(v.mix("#CFE4F2", "#48608C", light.darkness), "#FFB070", light.glow).fade(alpha)
    member = np.repeat(seen, 2)
    part = np.arange(len(member), dtype=np.int64) % 2
    return v.crowd(
        _cloud_poses(),
        at[member],
        scale=np.column_stack([widths * np.sign(jitter - 0.5), widths])[member],
        pose=2 * (kind * len(_cloud_poses()) / 2).astype(np.int64)[member] + part,
        color=np.array([top, belly])[part],
        keys=2 * member + part,
    ).key("clouds")


def birds(lens: Lens, light: Light, phase: float = 0.0) -> v.Picture:
    """A skein that flies home across the sunset. It repeats as `phase` grows by 1."""
    rank = np.arange(-4.0, 5.0)
    behind = np.abs(rank) + 0.3 * np.sin(5 * rank)
    bearings = light.sun.rad + math.tau * (0.36 - phase % 1) * 0.6 + 0.024 * behind
    heights = 190 + rank * np.where(rank > 0, 7, 4) + 3 * np.sin(math.tau * 9 * phase + rank)
    beat = (110 * phase - 0.17 * behind) % 1
    present = v.ease(phase % 1, 0.05, 0.15) * v.ease(phase % 1, 0.58, 0.5)
    if not present:
        return v.group()
    return v.crowd(
        _bird_poses(),
        lens.place(bearings, heights),
        scale=6.5 * lens.zoom,
        pose=(beat * _WINGBEAT).astype(np.int64) % _WINGBEAT,
        color=light.dim("#2C2C48").fade(present),
    ).key("birds")


def _halo(lens: Lens, at: v.Point, radius: float, color: v.Color) -> v.Picture | None:
    radius *= lens.zoom
    if not color.a or not lens.sees(np.array([at]), radius)[0]:
        return None
    colors = [color.fade(alpha) for alpha in (1, 0.55, 0.24, 0.07, 0)]
    fill = v.radial_gradient((0, 0), 1, colors, [0, 0.16, 0.4, 0.7, 1])
    return v.circle((0, 0), 1, fill=fill).scale(radius).move(*at)


@lru_cache(maxsize=8)
def _scattered(seed: int, count: int) -> v.Floats:
    """Four rows of `count` numbers in 0..1."""
    return np.random.default_rng([seed, count]).random((4, count))


@cache
def _crescent() -> v.Path:
    angles = np.linspace(0, math.pi, 33)
    limb = np.column_stack([np.sin(angles), -np.cos(angles)])
    return v.Path.polygon(np.vstack([limb, limb[-2:0:-1] * (0.35, 1)]))


@cache
def _bird_poses() -> tuple[v.Path, ...]:
    poses = []
    for beat in np.linspace(0, math.tau, _WINGBEAT, endpoint=False):
        elbow, tip = -0.15 - 0.25 * math.sin(beat), -0.1 - 0.55 * math.sin(beat - 0.7)
        wing = [(0.45, elbow - 0.1), (1, tip), (0.45, elbow + 0.12)]
        mirrored = [(-x, y) for x, y in reversed(wing)]
        poses.append(v.Path.polygon([(0, -0.05), *wing, (0, 0.25), *mirrored]))
    return tuple(poses)


@cache
def _cloud_poses() -> tuple[v.Path, ...]:
    """A body and a belly for each kind of cloud, which spans x from -1 to 1."""
    rng, x, poses = np.random.default_rng(3), np.linspace(-1, 1, 90), []
    taper = 1 - x * x
    for _ in range(4):
        middles = np.linspace(-0.62, 0.62, 7) + rng.uniform(-0.05, 0.05, 7)
        radii = 0.1 + 0.2 * (1 - np.abs(middles) / 0.7) * rng.uniform(0.4, 1, 7)
        puffs = np.sqrt(np.maximum(radii**2 - (x[:, None] - middles) ** 2, 0)).max(axis=1)
        under = np.column_stack([x, 0.035 * taper])[::-1]
        for rise in (np.maximum(0.75 * puffs, 0.06 * taper), 0.13 * np.roll(puffs, 5) * taper):
            poses.append(v.Path.polygon(np.vstack([np.column_stack([x, -rise]), under])))
    return tuple(poses)
