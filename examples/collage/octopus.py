import numpy as np

import vivant as v
from vivant.kit.eyes import Eye, blink
from vivant.kit.shoal import Shoal
from vivant.kit.species import Species
from vivant.kit.water import sway

OUTLINE = v.load_svg("layers/sprat.svg").path()
SPRAT = Species("sprat", "#ffe08a", body=OUTLINE, size=1.1, depth=(0.4, 1))
JOINTS = np.linspace(0, 1, 14)


def arm(f, neck, side, spread):
    """Each link turns a little further than the last, and a wave runs down them."""
    ripple = sway(f, 4, side / 6 + 1.1 * spread - 0.8 * JOINTS)
    angle = 1.15 * spread + (0.5 + 2.6 * spread) * JOINTS**3 + 0.8 * JOINTS * ripple
    points = np.cumsum(np.stack([np.sin(angle), np.cos(angle)], axis=1) * 22, axis=0)
    rope = v.rope("layers/arm.png", points + np.array([62 * spread, 0]), width=66)
    return rope.scale(side, 1).move(*neck)


def eye(f, at):
    x, y = Eye(at, rx=31, ry=35, pupil=18).look(f)
    white = v.image("layers/eye.png", (at[0] - 36, at[1] - 40))
    pupil = v.image("layers/pupil.png", (x - 20, y - 20))
    return v.group(white, pupil).scale(1, 1 - 0.9 * blink(f), about=at)


class Octopus(v.Simulation, size=(1200, 720), fit="crop", closes_loop=True):
    """A paper octopus, who watches the pointer while sprats swim by."""

    sprats: int = v.param(60, 1, 500)

    def start(self, box, rng):
        return Shoal(self.sprats, box, rng, [SPRAT], loop=self.loop)

    def step(self, shoal, tick):
        return shoal.step(tick)

    def view(self, shoal, f):
        x, y = 600, 250 + 14 * sway(f, 4, 0)
        yield v.image("layers/sea.png")
        yield shoal.picture(f)
        for spread in (0.1, 0.4, 0.72, 1.05):
            yield [arm(f, (x, y + 88), side, spread) for side in (-1, 1)]
        yield v.image("layers/head.png", (x - 150, y - 150))
        yield eye(f, (x - 48, y + 20)), eye(f, (x + 48, y + 20))
        yield v.image("layers/reef.png")
