"""Stocking a tank: who each fish is, and whom it swims with."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

import vivant as v
from vivant.kit import routes
from vivant.kit.species import CRUISING_SPEED, LONGEST, SHORTEST, Species, census

# An escort's middle stays this many of its partner's lengths behind the partner's.
STATION = 1.3
# However many fish there are, a species forms no more schools than this: they grow instead.
_MOST_SCHOOLS = 4
# The depths within one school differ by up to this much either way.
_SCHOOL_DEPTH = 0.07


@dataclass
class Stock:
    """What never changes about each fish, listed from the farthest to the nearest."""

    kind: NDArray[np.intp]  # indexes the species
    school: NDArray[np.intp]
    length: v.Floats  # as it would look at the front of the tank
    depth: v.Floats  # where it swims when calm: 0 is far and 1 is near
    cruise: v.Floats  # units a second
    spacing: v.Floats
    escorts: NDArray[np.intp]  # those that keep station...
    partners: NDArray[np.intp]  # ...and whom each follows
    routes: routes.Routes


def nearness(depth: v.Floats) -> v.Floats:
    """The factor on a fish's size at each depth."""
    return 0.4 + 0.6 * depth


def stock(
    species: Sequence[Species],
    count: int,
    box: v.Box,
    rng: np.random.Generator,
    scale: float,
    pace: float,
    loop: float | None,
) -> Stock:
    numbers = census(species, count)
    names = [
        each.name if n and not each.escorts else ""
        for each, n in zip(species, numbers, strict=True)
    ]
    leads = [names.index(each.escorts) if each.escorts in names else -1 for each in species]
    free = [kind for kind, lead in enumerate(leads) if lead < 0 and numbers[kind]]

    formed = [_schools(species[kind], int(numbers[kind]), rng) for kind in free]
    school_kind = np.repeat(free, [len(sizes) for sizes, _ in formed])
    school_size, school_depth = (np.concatenate(each) for each in zip(*formed, strict=True))
    size, tempo, room, bursts, far, near, share = np.array(
        [(s.size, s.pace, s.spacing, s.bursts, *s.depth, s.share) for s in species]
    ).T
    # Rare fish shrink less in a crowd, and stay a sight among the rest.
    size *= np.where(share > 0, scale, max(scale, scale**0.4))
    # Fish school with others of their own size.
    build = rng.uniform(SHORTEST / 0.9, LONGEST / 1.1, len(school_kind))
    shown = build * size[school_kind] * nearness(school_depth)
    speed = CRUISING_SPEED * pace * tempo[school_kind] * shown
    school = np.repeat(np.arange(len(school_kind)), school_size)
    spacing = room[school_kind] * shown
    planned = routes.plan(school, speed, spacing, bursts[school_kind] > 0, box, rng, loop)

    kind = school_kind[school]
    depth = school_depth[school] + rng.uniform(-_SCHOOL_DEPTH, _SCHOOL_DEPTH, len(school))
    depth = np.clip(depth, far[kind], near[kind])
    build = build[school] * rng.uniform(0.9, 1.1, len(school))

    # Each fish takes the route of a `source`: its own, or its partner's a moment later.
    source, place_in_line, kinds = [np.arange(len(school))], [np.zeros(len(school))], [kind]
    for escort, lead in enumerate(leads):
        if lead >= 0:
            hosts = np.flatnonzero(kind == lead)[::-1]
            turn, host = np.divmod(np.arange(numbers[escort]), len(hosts))
            source.append(hosts[host])
            place_in_line.append(turn + 1.0)
            kinds.append(np.full(len(host), escort))
    whose, line = np.concatenate(source), np.concatenate(place_in_line)
    behind = line * STATION * (build * size[kind] * nearness(depth) / speed[school])[whose]

    order = np.argsort(depth[whose], kind="stable")
    whose, kind = whose[order], np.concatenate(kinds)[order]
    new_place = np.argsort(order, kind="stable")
    escorts = np.flatnonzero(line[order])
    length = build[whose] * size[kind]
    return Stock(
        kind,
        school[whose],
        length,
        depth[whose],
        speed[school[whose]],
        room[kind] * length * nearness(depth[whose]),
        escorts,
        new_place[whose[escorts]],
        planned.of(whose, behind[order]),
    )


def _schools(
    species: Species, count: int, rng: np.random.Generator
) -> tuple[NDArray[np.intp], v.Floats]:
    """The size and depth of each school, from far to near. Far ones are larger, as more fit."""
    far, near = species.depth
    if species.school == 1:
        return np.ones(count, dtype=np.intp), rng.uniform(far, near, count)
    schools = min(max(round(count / species.school), 1), _MOST_SCHOOLS)
    depths = np.linspace(near, far, schools)[::-1]
    weights = np.cumsum(1 / nearness(depths))
    ends = np.rint((count - schools) * weights / weights[-1]).astype(np.intp)
    return 1 + np.diff(ends, prepend=0), depths
