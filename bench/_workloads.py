"""What the benchmarks of the GPU and of many cores paint. Each gives the picture of a frame."""

import vivant as v
from bench._swarms import swarms
from bench.harness import FULL_HD
from vivant.gallery import NAMES
from vivant.kit import fish

ROUNDS, WARM_UP = 15, 3
MILLION, TARGET_RATE = 1_000_000, 120
# How many, and how long in pixels. A million cover the frame about ten times over.
SHOALS = (10_000, (20, 56)), (100_000, (20, 56)), (MILLION, (6, 16))


class ScatteredFish:
    def __init__(self, count: int, lengths: tuple[int, int]) -> None:
        self.work = f"{count:,} fish of {lengths[0]} to {lengths[1]} px, built and painted"
        self.scales = [each / fish.SPAN for each in lengths]
        self.swarm = swarms(count, self.scales, fish.POSES)

    def crowd(self, frame: int) -> v.Picture:
        return v.crowd(fish.poses(), *self.swarm(frame))


def gallery():
    for name in NAMES:
        run = v.Run(v.load(name), size=FULL_HD)
        pictures = [run.picture(1 + n / 60) for n in range(WARM_UP + ROUNDS)]
        yield f"`{name}`, painting only", pictures.__getitem__
