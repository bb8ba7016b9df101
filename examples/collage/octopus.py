import numpy as np

import vivant as v
from vivant.kit.eyes import Eye, blink
from vivant.kit.shoal import Shoal
from vivant.kit.species import Species
from vivant.kit.water import sway

ART = v.load_layers("octopus.ora")
OUTLINE = v.load_svg("sprat.svg").path()
SPRAT = Species("sprat", "#ffe08a", body=OUTLINE, size=1.1, depth=(0.4, 1))
JOINTS = np.linspace(0, 1, 14)


def arm(f, neck, side, spread):
    """Each link turns a little further than the last, and a wave runs down them."""
    ripple = sway(f, 4, side / 6 + 1.1 * spread - 0.8 * JOINTS)
    angle = 1.15 * spread + (0.5 + 2.6 * spread) * JOINTS**3 + 0.8 * JOINTS * ripple
    points = np.cumsum(np.stack([np.sin(angle), np.cos(angle)], axis=1) * 22, axis=0)
    rope = v.rope(ART["arm"], points + np.array([62 * spread, 0]), width=66)
    return rope.scale(side, 1).move(*neck)


def eye(f, white, pupil):
    at = white.bounds.center
    x, y = Eye(at, rx=31, ry=35, pupil=18).look(f)
    looking = v.group(white, pupil.move(x - at[0], y - at[1]))
    return looking.scale(1, 1 - 0.9 * blink(f), about=at)


class Octopus(v.Simulation, size=(1200, 720), fit="crop", closes_loop=True):
    """A paper octopus, who watches the pointer while sprats swim by."""

    sprats: int = v.param(60, 1, 500)

    def start(self, box, rng):
        return Shoal(self.sprats, box, rng, [SPRAT], loop=self.loop)

    def step(self, shoal, tick):
        return shoal.step(tick)

    def view(self, shoal, f):
        bob = 14 * sway(f, 4, 0)
        yield ART["sea"]
        yield shoal.picture(f)
        for spread in (0.1, 0.4, 0.72, 1.05):
            yield [arm(f, (600, 338 + bob), side, spread) for side in (-1, 1)]
        eyes = [eye(f, ART[f"{side} eye"], ART[f"{side} pupil"]) for side in ("left", "right")]
        yield v.group(ART["head"], eyes).move(0, bob)
        yield ART["reef"]
