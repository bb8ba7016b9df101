"""Slack Water: tide tables for sea swimmers."""

from dataclasses import replace

import vivant as v
from vivant.kit import water
from vivant.kit.shoal import Shoal
from vivant.kit.species import CRUISER, DARTER, ESCORT

INK, CREAM = "#16324f", "#fdf6ec"
SPECIES = [
    replace(CRUISER, color="#ff8a70", school=2, share=4, depth=(0.6, 1)),
    replace(DARTER, color="#3fbdb4", school=7, share=7, depth=(0.7, 1)),
    replace(ESCORT, color="#ffc145"),
]


class Banner(v.Simulation, size=(880, 220), closes_loop=True):
    def start(self, box, rng):
        return Shoal(28, box, rng, SPECIES, loop=self.loop, scale=1)

    def step(self, shoal, tick):
        return shoal.step(tick)

    def view(self, shoal, f):
        picture = v.group(
            water.depths(f, shallow="#1d6280", deep=INK, light="#3fbdb4"),
            shoal.picture(f, haze=INK).move(170, 0),
            v.text("Slack Water", (44, 114), 64, CREAM, "Source Sans Pro Black"),
            v.text("Tide tables for sea swimmers", (46, 150), 23, CREAM),
        )
        yield picture.clip(v.rect(0, 0, *f.box, radius=18))
