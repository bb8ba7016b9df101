"""A step of the shoal, against the same step with its neighbours found by SciPy's k-d tree."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.spatial import cKDTree

import vivant as v
from bench.harness import Row, race, seconds_each
from vivant.kit.shoal import FLOCKING, Shoal
from vivant.kit.shoal.stock import TANK_DEPTH
from vivant.kit.steering import SOCIAL_REACH, lengths

BOX = v.Box(960, 540)
# As many as each fish in a large shoal of ours heeds.
NEIGHBOURS = 6


class PairsShoal(Shoal):
    """Takes only the pairs within the usual spacing: the least that keeping apart needs."""

    def pairs(self, places: v.Floats) -> tuple[np.ndarray, np.ndarray]:
        tree = cKDTree(places, balanced_tree=False, compact_nodes=False)
        first, second = tree.query_pairs(np.median(self.stock.spacing), output_type="ndarray").T
        return np.r_[first, second], np.r_[second, first]

    def _flock(self, tick: v.Tick) -> v.Floats:
        own, now, count = self.stock, self.motion, len(self)
        places = np.c_[now.at, now.depth * TANK_DEPTH]
        who, other = self.pairs(places)
        gap = [axis.take(other) - axis.take(who) for axis in places.T]
        inverse = 1 / np.sqrt(gap[0] ** 2 + gap[1] ** 2 + gap[2] ** 2 + 1e-9)
        closeness = 1 / own.spacing.take(who)
        kin = (inverse > closeness / SOCIAL_REACH) & (own.school[who] == own.school[other])
        share = kin / np.maximum(np.bincount(who, kin, count), 1).take(who)
        apart, align, gather = FLOCKING
        pull = share * gather * closeness - apart * np.maximum(inverse - closeness, 0)
        share *= align / lengths(now.velocity).mean()
        force = [
            np.bincount(who, pull * offset + share * (speed[other] - speed[who]), count)
            for offset, speed in zip(gap, now.velocity.T, strict=False)
        ]
        return (np.array(force) * own.heeds).T


class NearestShoal(PairsShoal):
    def pairs(self, places: v.Floats) -> tuple[np.ndarray, np.ndarray]:
        tree = cKDTree(places, balanced_tree=False, compact_nodes=False)
        _, nearest = tree.query(places, NEIGHBOURS + 1, workers=-1)
        return np.arange(len(places)).repeat(NEIGHBOURS), nearest[:, 1:].reshape(-1)


class HeedlessShoal(Shoal):
    """What both sides do besides finding and heeding neighbours."""

    def _flock(self, tick: v.Tick) -> v.Floats:
        return np.zeros((len(self), 2))


def stepper(kind: type[Shoal], count: int, bunched: bool = False) -> Callable[[int], object]:
    shoal = kind(count, BOX, np.random.default_rng(7))

    def step(n: int) -> None:
        if bunched:
            shoal.motion.at[:] = BOX.center
        shoal.step(v.Tick(t=(n + 1) / 60, dt=1 / 60, step=n + 1, box=BOX))

    return step


def rows() -> Iterator[Row]:
    for count, target in ((1000, None), (10_000, 2)):
        peers = {
            "cKDTree, pairs in reach": stepper(PairsShoal, count),
            f"cKDTree, {NEIGHBOURS} nearest": stepper(NearestShoal, count),
        }
        yield race(f"A shoal step for {count:,}", stepper(Shoal, count), peers, target, rounds=21)
        if target is None:
            work = "Its limit: the same step with no neighbours at all"
            yield race(work, stepper(HeedlessShoal, count), peers, rounds=21)
    for bunched in (False, True):
        # Each runs alone, as it does in use: taking turns would empty the small one's cache.
        small, large = (
            seconds_each(stepper(Shoal, count, bunched), rounds=21)[0]
            for count in (10_000, 100_000)
        )
        yield Row(
            "A shoal step for 100,000" + (", all on one point" if bunched else ""),
            "our step for 10,000",
            large / small,
            15,
            at_most=True,
            detail=f"{large * 1e3:.3g} ms, {small * 1e3:.3g} ms",
        )
    run = v.Run(v.load("aquarium"), params={"count": 10_000}, pointer="wander")
    (frame,) = seconds_each(lambda n: run.view(n / 60), rounds=21)
    yield Row(
        "Step and view of the aquarium, 10,000 fish and a pointer", "", frame * 1e3, unit="ms"
    )
