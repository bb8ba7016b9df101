"""A shoal of golden fish spells a word, and scatters from the pointer."""

from dataclasses import dataclass

import numpy as np

import vivant as v
from vivant.kit import seabed, steering, water
from vivant.kit.shoal import Reactions, Shoal
from vivant.kit.species import Species

SHALLOWS, DEEP, NIGHT, LIGHT = "#0a5f9e", "#0a1650", "#050a2b", "#bdf3ff"
COUNT = 1000
LEVEL = 0.42  # of the word's middle, as a share of the height

ANTHIAS = v.load_svg("art/anthias.svg").picture
SPELLERS = [
    Species(tint, body=ANTHIAS.tint(tint), size=0.4, pace=1.7, depth=(0.88, 1), school=100)
    for tint in ("#ffffff", "#ffd6c2", "#ffa8c0", "#ff80e0")
]
NEIGHBOURS = [
    Species(name, body=v.load_svg(f"art/{name}.svg"), size=1.5, pace=0.6, school=2, depth=(0.6, 1))
    for name in ("clownfish", "tang")
]
SHY = Reactions(repel_within=160, bolt_within=75, curious_within=90)


def outline(word, box):
    """The word as large as fits: on one line, or with a line for each of its parts."""
    best, scale = v.Path(), 0
    for lines in (word, "\n".join(word.split())):
        path = v.text(lines, size=100, align="center", weight=700, tracking=7).path
        if width := path.bounds.width:
            fit = min(0.84 * box.width / width, 0.46 * box.height / path.bounds.height)
            if fit > scale:
                best, scale = path, fit
    (x, y), middle = best.bounds.center, (box.width / 2, LEVEL * box.height)
    return best.transformed(v.Transform(scale, 0, 0, scale, *middle) @ v.Transform.move(-x, -y))


@dataclass
class Reef:
    spellers: Shoal
    neighbours: Shoal
    shown: tuple = ()

    def spell(self, word, box):
        letters, places, who = outline(word, box), None, None
        if letters.length:
            # With the same numbers each time, fish keep their places when only the box changes.
            rng = np.random.default_rng(0)
            places = letters.scatter(COUNT, rng)
            # Each species takes its own stretch of the word, so gold turns to pink along it.
            along = places[:, 0] / letters.bounds.width + rng.normal(0, 0.07, COUNT)
            places = places[np.argsort(along, kind="stable")]
            who = np.argsort(self.spellers.stock.kind, kind="stable")
        self.spellers.send_to(places, who, at_once=not self.shown)
        self.shown = word, box


class Hero(v.Simulation, size=(960, 540), fit="adapt", closes_loop=True):
    word: str = v.param("Hello", restarts=False, help="What the fish spell.")

    def start(self, box, rng):
        spellers = Shoal(COUNT, box, rng, SPELLERS, loop=self.loop, scale=1, reactions=SHY)
        reef = Reef(spellers, Shoal(8, box, rng, NEIGHBOURS, loop=self.loop))
        reef.spell(self.word, box)
        return reef

    def step(self, reef, tick):
        reef.spellers.step(tick)
        # The neighbours keep above or below the word, so that it stays easy to read.
        at = reef.neighbours.motion.at
        aside = steering.flee(at, at * (1, 0) + (0, LEVEL * tick.box.height), 170)
        reef.neighbours.step(tick, 5 * aside)
        if reef.shown != (self.word, tick.box):
            reef.spell(self.word, tick.box)
        return reef

    def view(self, reef, f):
        haze = v.mix(DEEP, SHALLOWS, 0.2)
        yield water.depths(f, SHALLOWS, DEEP, LIGHT)
        yield seabed.rocks(f, DEEP, haze, near=0)
        yield seabed.kelp(f, DEEP, haze, near=0.1, stalks=8)
        yield seabed.coral(f, DEEP, "#35308f", near=0.5, fans=6)
        yield seabed.rocks(f, v.mix(DEEP, NIGHT, 0.5), haze, near=0.5)
        yield water.rays(f, LIGHT)
        yield water.ripples(f, LIGHT)
        yield water.specks(f, LIGHT)
        yield reef.neighbours.picture(f, haze=haze)
        yield reef.spellers.picture(f)
        yield water.bubbles(f, LIGHT, vents=2)
        yield seabed.coral(f, NIGHT, "#c2458f", near=1)
        yield seabed.rocks(f, NIGHT, near=1)
