from dataclasses import dataclass

import numpy as np

import vivant as v

BANDS, RIDGES, LOOP = 48, 36, 16
PACE = 10  # new ridges a second
SUN, HORIZON = (640, 300), 372
SKY = v.linear_gradient(
    (0, 0), (0, HORIZON + 20), ["#0d0b2b", "#3a1a5e", "#b5407c", "#ff9a6b"], [0, 0.4, 0.78, 1]
)
HAZE = {0: "#0b0820", 0.3: "#26134a", 0.62: "#74296f", 0.85: "#dd5f7a", 1: "#ffa678"}
# Across the valley, from its floor at 0. The treble lies near the floor, and the bass beyond.
ACROSS = np.sinh(np.linspace(-2, 2, 361)) / np.sinh(2)  # with more points where it comes nearest
BAND_AT = (BANDS - 1) * np.abs(np.abs(ACROSS) / 0.3 % 2 - 1)
SLOPE = v.ease(np.abs(ACROSS), 0, 0.3) * (1 + 0.8 * np.abs(ACROSS))


@dataclass
class Valley:
    bands: np.ndarray  # smoothed
    ridges: list  # the spectrum and the beat as each was left behind, the newest first
    count: int = 0


def skyline(bands, number):
    """Hills that repeat with the loop, which the spectrum raises into peaks."""
    turn = 2 * np.pi * number / (PACE * LOOP)
    hills = v.noise(7 * ACROSS, 4 * np.cos(turn), 4 * np.sin(turn), octaves=4)
    loudness = np.interp(BAND_AT, np.arange(BANDS), bands) ** 2
    return SLOPE * (170 + 170 * hills) + (0.3 + SLOPE) * (260 + 110 * hills) * loudness


class Visualiser(v.Simulation[Valley], size=(1280, 720), fit="crop", loop=LOOP, sound="tune.opus"):
    """A valley at dusk, whose ridges are the last few seconds of the music."""

    gain: float = v.param(1.0, 0.5, 2.0, help="Raise it for a quiet room")

    def start(self, box, rng):
        silence = np.zeros(BANDS)
        return Valley(silence, [(skyline(silence, -n), 0.0) for n in range(RIDGES)])

    def step(self, valley, tick):
        heard = np.minimum(self.gain * tick.sound.bands(BANDS), 1)
        heard = np.convolve(heard, [0.2, 0.6, 0.2], "same")
        valley.bands += (heard - valley.bands) * np.where(heard > valley.bands, 0.6, 0.15)
        if int(tick.t * PACE + 1e-6) > valley.count:
            valley.count += 1
            newest = skyline(valley.bands, valley.count), tick.sound.beat
            valley.ridges = [newest, *valley.ridges[:-1]]
        return valley

    def view(self, valley, f):
        yield v.rect(0, 0, 1280, HORIZON + 60, fill=SKY)
        yield stars(f, valley.bands[-12:].mean())
        yield sun(valley.bands, f.sound.level, f.sound.beat)
        moved = max(f.t * PACE - valley.count, 0)
        for n in reversed(range(RIDGES)):
            yield ridge(*valley.ridges[n], (n + moved) / RIDGES)
        yield ridge(skyline(valley.bands, f.t * PACE), f.sound.beat, 0)


def stars(f, treble):
    at = f.rng.uniform((0, 0), (1280, 280), (220, 2))
    twinkle = 0.5 + 0.5 * np.sin(2 * np.pi * (f.rng.random(220) + 6 * f.phase))
    size = (0.4 + f.rng.random(220) ** 4) * (1 + 3 * treble * twinkle)
    return v.circles(at, size, v.mix("#fff4e8dd", "#fff4e800", at[:, 1] / 280))


def sun(bands, level, beat):
    radius = 92 + 8 * beat + 30 * level
    glow = v.radial_gradient(SUN, 420, ["#ffb070", "#ff4f7a55", "#c0308000"], [0.15, 0.42, 1])
    yield v.circle(SUN, 420, fill=glow).fade(0.7 + 0.3 * beat)
    # The corona is the spectrum too, with the bass at the top.
    angle = np.linspace(-2.1, 2.1, 141)
    reach = np.interp(np.abs(angle), np.linspace(0, 2.1, BANDS), bands)[:, None] ** 2
    ray = np.stack([np.sin(angle), -np.cos(angle)], axis=1)
    inner = SUN + ray * (radius + 12)
    color = v.mix("#ffb59a88", "#fff3d6", reach[:, 0] * 2)
    yield v.lines(inner, inner + ray * (2 + 170 * reach), color, width=1.6)
    top, bottom = (0, SUN[1] - radius), (0, SUN[1] + radius)
    yield v.circle(SUN, radius, fill=v.linear_gradient(top, bottom, ["#fff8e0", "#ffc27e"]))


def ridge(heights, beat, depth):
    scale = 1 / (1 + 3.2 * depth)
    ground = HORIZON + 380 * (scale - 0.19)
    heights = heights * scale * v.ease(depth, 1, 0.8)
    crest = np.stack([640 + 2800 * scale * ACROSS, ground - heights], axis=1)
    crest = crest[np.abs(crest[:, 0] - 640) < 680]
    foot = ground + 90 * scale**2
    outline = np.concatenate([crest, [(1320, foot), (-40, foot)]])
    haze = v.tween(depth**0.8, HAZE)
    lit = v.mix(haze, "#ff6f91", 0.45 + 0.55 * beat)
    shade = v.mix(haze, "#9a6bff", 0.25 + 0.3 * beat)
    light = v.linear_gradient(
        (0, 0), (1280, 0), [shade, lit, "#ffe2b0", lit, shade], [0, 0.36, 0.5, 0.64, 1]
    )
    mist = v.mix(haze, v.tween(depth**0.8 + 0.16, HAZE), 1 - depth)
    yield v.polygon(
        outline, fill=v.linear_gradient((0, ground - 330 * scale), (0, ground), [mist, haze])
    )
    yield v.polyline(crest, stroke=light, width=(1.8 + 2.2 * beat) * scale**0.7)
