"""How visitors stir shallow water, seen from above."""

import math
from dataclasses import dataclass, field

import numpy as np

import vivant as v
from vivant.kit import steering
from vivant.kit.water import cycles, lots, tinted

# Visitors begin to bunch at the first distance, and are fully bunched at the second.
_BUNCHING = 260.0, 120.0
# One who moves this fast stirs up all the silt there is.
_BRISK = 260.0
# Seconds in which a stir mostly builds up, and mostly settles.
_STIR_TIME, _SETTLE_TIME = 0.5, 1.8
_CLOUD_RADIUS, _BOIL_RADIUS, _BUBBLES = 230.0, 130.0, 44
_RING = v.Path.join(v.Path.circle(), v.Path.circle(r=0.88), even_odd=True)


@dataclass
class Stir:
    """What one visitor has done to the water round `at`. Both amounts are in 0..1."""

    at: v.Point
    murk: float = 0.0
    boil: float = 0.0


@dataclass
class Surface:
    """The water's memory of its visitors. Keep it in the state, and `step` it."""

    stirs: dict[int, Stir] = field(default_factory=dict)

    def step(self, tick: v.Tick) -> None:
        """Moving visitors darken the water and bunched ones boil it. Left alone, it settles."""
        wanted: dict[int, tuple[float, float]] = {}
        if tick.pointers:
            at = np.array([each.at for each in tick.pointers])
            presence = np.array([each.presence for each in tick.pointers])
            gaps = np.sqrt(np.square(at[:, None] - at).sum(axis=2))
            company = np.minimum(v.ramp(gaps, *_BUNCHING) @ presence - presence, 1.0)
            for each, bunched in zip(tick.pointers, company.tolist(), strict=True):
                stir = self.stirs.setdefault(each.id, Stir(each.at))
                # The cloud hangs back a little, as silt would.
                x, y = v.mix(stir.at, each.at, min(tick.dt / 0.25, 1.0)).tolist()
                stir.at, haste = (x, y), min(math.hypot(*each.velocity) / _BRISK, 1.0)
                wanted[each.id] = haste * each.presence, bunched * each.presence
        for visitor, stir in list(self.stirs.items()):
            murk, boil = wanted.get(visitor, (0.0, 0.0))
            stir.murk, stir.boil = (
                _chase(stir.murk, murk, tick.dt),
                _chase(stir.boil, boil, tick.dt),
            )
            if visitor not in wanted and stir.murk == stir.boil == 0:
                del self.stirs[visitor]

    def murk(self, color: v.ColorLike = "#075a94") -> v.Picture:
        """A dark cloud round each visitor who has been moving."""
        ink = v.color(color)

        def cloud(stir: Stir) -> v.Picture:
            inks = [ink.fade(0.6 * stir.murk * share) for share in (1, 0.85, 0.48, 0.13, 0)]
            glow = v.radial_gradient((0, 0), _CLOUD_RADIUS, inks)
            return v.circle((0, 0), _CLOUD_RADIUS, fill=glow).move(*stir.at)

        return v.group(cloud(stir).key(n) for n, stir in self.stirs.items() if stir.murk)

    def boiling(self, f: v.Frame, color: v.ColorLike = "white") -> v.Picture:
        """Rings that well up and burst round visitors who stand close together."""

        def rings(visitor: int, stir: Stir) -> v.Picture:
            far, turn, size, start, life = lots(f.seed, 20 + visitor % 16, _BUBBLES, 5)
            lives, age = np.divmod(cycles(f, 0.5 + 0.7 * life) + start, 1)
            offset = steering.directions(math.tau * turn + 2.4 * lives) * np.sqrt(far)[:, None]
            radius = (7 + 34 * size**2.5) * v.ease_out(age) * (1.15 - 0.6 * far)
            ink = tinted(color, stir.boil * (1 - age * age))
            keys = np.arange(_BUBBLES, dtype=np.int64)
            return v.crowd(_RING, offset * _BOIL_RADIUS + stir.at, 0, radius, 0, ink, keys)

        return v.group(rings(n, stir).key(n) for n, stir in self.stirs.items() if stir.boil)


def _chase(amount: float, wanted: float, dt: float) -> float:
    amount += (wanted - amount) * min(dt / (_STIR_TIME if wanted > amount else _SETTLE_TIME), 1.0)
    return amount if wanted or amount > 0.004 else 0.0
