"""Kinds of fish: their build, their pace and their habits."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

import vivant as v
from vivant.kit import fish

# A fish of size 1 at the front of the tank is between these lengths.
SHORTEST, LONGEST = 34.0, 58.0
# Lengths a second, at pace 1.
CRUISING_SPEED = 1.05


@dataclass(frozen=True)
class Species:
    """Change one with `dataclasses.replace`, or make your own.

    `body` may be a silhouette or a vector picture that faces right. A picture has its own colours.
    `stride` is the body lengths swum in one beat of the tail. A `share` of 0 is rare: there is
    one among the first dozen fish, and another for each hundredfold more.
    """

    name: str
    color: v.ColorLike = "#ffbe55"
    body: fish.Body | v.Path | v.Picture = fish.FISH
    size: float = 1.0
    pace: float = 1.0
    stride: float = 0.7
    share: float = 5
    school: int = 20  # how many like to swim together; 1 is a loner
    spacing: float = 1.5  # the room that it keeps, in its own lengths
    depth: tuple[float, float] = (0.08, 0.97)  # the farthest and nearest that it swims, in 0..1
    nerves: float = 1.0  # scales the distance at which it bolts; at 0 it heeds nothing
    bursts: bool = False  # it darts and coasts
    escorts: str | None = None  # the species behind one of which it keeps station
    bill: bool = False
    feared: bool = False  # smaller fish make way
    parts: fish.Parts | None = field(init=False, compare=False, repr=False)  # None for a `Body`

    def __post_init__(self) -> None:
        for name in ("size", "pace", "stride", "school", "spacing"):
            if not 0 < getattr(self, name) < math.inf:
                raise v.VivantError(f"The {self.name}'s `{name}` must be above 0.")
        if not (self.share >= 0 and self.nerves >= 0):
            raise v.VivantError(f"The {self.name}'s `share` and `nerves` must be 0 or more.")
        if not 0 <= self.depth[0] <= self.depth[1] <= 1:
            raise v.VivantError(f"The {self.name}'s `depth` must be (far, near), within 0..1.")
        parts = None if isinstance(self.body, fish.Body) else fish.parts_of(self.body)
        object.__setattr__(self, "parts", parts)


CRUISER = Species("cruiser")
DARTER = Species(
    "darter", "#a6edf2", size=0.42, pace=1.5, stride=0.52, share=4,
    school=28, spacing=1.15, depth=(0.6, 0.92), nerves=1.25, bursts=True,
)  # fmt: skip
ESCORT = Species(
    "escort", "#ff7d5e", size=0.72, pace=1.1, stride=0.6, share=2, spacing=1.0, escorts="cruiser"
)
DRIFTER = Species(
    "drifter", "#05305a", size=2.1, pace=0.6, stride=0.95, share=1,
    school=1, depth=(0.0, 0.3), nerves=0,
)  # fmt: skip
SWORDFISH = Species(
    "swordfish", "#05305a", fish.SLENDER, size=1.85, pace=1.55, stride=0.9, share=0,
    school=1, depth=(0.65, 0.85), bill=True, feared=True,
)  # fmt: skip
EEL = Species("eel", "#c9d66b", fish.EEL, size=2.0, pace=0.45, stride=0.55, share=1, school=1)
REEF = (CRUISER, DARTER, ESCORT, DRIFTER, SWORDFISH)

_FIRST_RARE_AMONG, _RARE_AGAIN_EVERY = 12, 100


def census(species: Sequence[Species], count: int) -> NDArray[np.int64]:
    """How many of each there are among `count` fish."""
    shares = np.array([each.share for each in species], dtype=np.float64)
    if not shares.any():
        raise v.VivantError("A shoal needs at least one species with a `share` above 0.")
    rare = sum(count >= _FIRST_RARE_AMONG * _RARE_AGAIN_EVERY**n for n in range(3))
    numbers = np.where(shares == 0, min(rare, count // len(species)), 0).astype(np.int64)
    exact = (count - numbers.sum()) * shares / shares.sum()
    numbers += exact.astype(np.int64)
    numbers[np.argsort(-(exact % 1), kind="stable")[: count - numbers.sum()]] += 1
    return numbers
