"""A shoal with no water, of fish as large as those of the crowd benchmarks."""

import numpy as np

import vivant as v
from bench.harness import FULL_HD
from vivant.kit.shoal import Shoal
from vivant.kit.species import CRUISER


class Fish(v.Simulation[Shoal], size=FULL_HD, background="navy"):
    count: int = v.param(1_000, 1, 100_000)

    def start(self, box: v.Box, rng: np.random.Generator) -> Shoal:
        return Shoal(self.count, box, rng, CRUISER, scale=1.0)

    def step(self, shoal: Shoal, tick: v.Tick) -> Shoal:
        return shoal.step(tick)

    def view(self, shoal: Shoal, f: v.Frame) -> v.Pictures:
        return shoal.picture(f, "#9cf9")
