"""The aquarium, after the fish of CodinCod's *ornament*."""

import numpy as np

import vivant as v
from vivant.kit import seabed, water
from vivant.kit.shoal import Shoal


class Aquarium(v.Simulation[Shoal], size=(960, 540), fit="adapt", closes_loop=True):
    """Schools of fish in sunlit kelp. They flee a moving pointer, and visit a still one."""

    count: int = v.param(160, 1, 100_000, help="How many fish. They shrink in a crowd.")
    water: bool = v.param(True, help="Off leaves the fish alone, on a transparent background.")
    shallows: str = v.param("#0fa3b5", help="The water at the top.")
    deep: str = v.param("#07295a", help="The water at the bottom.")
    light: str = v.param("#d2ffec", help="Sunlight, bubbles and specks.")
    kelp: str = v.param("#0b6b5d")
    coral: str = v.param("#9a4784")
    cruisers: str = v.param("#ffbe55")
    darters: str = v.param("#a6edf2")
    escorts: str = v.param("#ff7d5e")
    giants: str = v.param("#05305a", help="Drifters and swordfish.")

    def start(self, box: v.Box, rng: np.random.Generator) -> Shoal:
        return Shoal(self.count, box, rng, loop=self.loop)

    def step(self, shoal: Shoal, tick: v.Tick) -> Shoal:
        return shoal.step(tick)

    def view(self, shoal: Shoal, f: v.Frame) -> v.Pictures:
        colors = {"cruiser": self.cruisers, "darter": self.darters, "escort": self.escorts}
        colors |= {"drifter": self.giants, "swordfish": self.giants}
        if f.transparent or not self.water:
            yield shoal.picture(f, colors)
            return
        haze, shadow = v.mix(self.deep, self.shallows, 0.06), v.mix(self.deep, "black", 0.62)
        dusk, sunlit = v.mix(self.deep, shadow, 0.4), v.mix(self.deep, self.shallows, 0.24)

        yield water.depths(f, self.shallows, self.deep, self.light)
        yield seabed.rocks(f, self.deep, haze, near=0)
        yield seabed.kelp(f, self.deep, v.mix(haze, self.shallows, 0.4), near=0.1, stalks=10)
        yield seabed.coral(f, dusk, v.mix(haze, self.coral, 0.4), near=0.5)
        yield seabed.rocks(f, dusk, sunlit, near=0.5)
        yield water.rays(f, self.light)
        yield water.ripples(f, self.light)
        yield water.specks(f, self.light)
        yield shoal.picture(f, colors, haze)
        yield water.bubbles(f, self.light)
        yield seabed.coral(f, shadow, self.coral, near=1)
        yield seabed.kelp(f, shadow, self.kelp, near=1)
        yield seabed.rocks(f, shadow, near=1)
