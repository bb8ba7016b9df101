"""The aquarium, after the fish of CodinCod's *ornament*."""

import numpy as np

import vivant as v
from vivant.kit import seabed, water
from vivant.kit.shoal import Shoal


class Aquarium(v.Simulation[Shoal], size=(960, 540), fit="adapt", closes_loop=True):
    """Schools of fish in a sunlit kelp forest. Move the pointer to scatter them, or hold it still."""

    count: int = v.param(150, 1, 100_000, help="How many fish. They shrink in a crowd.")
    water: bool = v.param(True, help="Off leaves the fish alone, on a transparent background.")
    shallows: str = v.param("#1593a8", help="The water at the top.")
    deep: str = v.param("#04162e", help="The water at the bottom.")
    light: str = v.param("#d8fff0", help="Sunlight, bubbles and specks.")
    kelp: str = v.param("#12705c")
    cruisers: str = v.param("#ffb454")
    darters: str = v.param("#b4f1f0")
    escorts: str = v.param("#ff7a5c")
    giants: str = v.param("#06304f", help="Drifters and swordfish.")

    def start(self, box: v.Box, rng: np.random.Generator) -> Shoal:
        return Shoal(self.count, box, rng, loop=self.loop)

    def step(self, shoal: Shoal, tick: v.Tick) -> Shoal:
        return shoal.step(tick)

    def view(self, shoal: Shoal, f: v.Frame) -> v.Pictures:
        colors = {"cruiser": self.cruisers, "darter": self.darters, "escort": self.escorts}
        colors |= {"drifter": self.giants, "swordfish": self.giants}
        if not self.water:
            yield shoal.picture(f, colors)
            return
        distance, shadow = v.mix(self.deep, self.shallows, 0.2), v.mix(self.deep, "black", 0.35)

        yield water.depths(f, self.shallows, self.deep, self.light)
        yield seabed.rocks(f, distance, near=0)
        yield seabed.kelp(f, distance, v.mix(self.deep, self.shallows, 0.6), near=0.1, stalks=9)
        yield seabed.rocks(f, v.mix(distance, shadow, 0.55), near=0.5)
        yield water.rays(f, self.light)
        yield water.ripples(f, self.light)
        yield water.specks(f, self.light)
        yield shoal.picture(f, colors, haze=distance)
        yield water.bubbles(f, self.light)
        yield seabed.kelp(f, shadow, self.kelp, near=1)
        yield seabed.rocks(f, shadow, near=1)
