"""Stocking a tank: who each fish is, and whom it swims with."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

import vivant as v
from vivant.kit import steering
from vivant.kit.shoal import routes
from vivant.kit.species import CRUISING_SPEED, LONGEST, SHORTEST, Species, census

# An escort's middle stays this many of its partner's lengths behind the partner's.
STATION = 1.3
# Far and near are this many units apart, when fish judge how close they are.
TANK_DEPTH = 200.0
# Seconds in which a fish mostly takes up a new velocity when calm, and when it darts or bolts.
CALM_RESPONSE, QUICK_RESPONSE = 0.42, 0.16
# How far back in its range a species' schools swim. More fish make these larger, not more.
_SCHOOL_DEPTHS = (0.0, 0.72, 1.0, 0.86)
# Within one school, depths differ by up to this much either way, and lengths by this share.
_DEPTH_SPREAD, _LENGTH_SPREAD = 0.05, 0.1
# Each feared fish costs a pass over the whole shoal, so only the nearest few are heeded.
_MOST_FEARED = 4
# Overlaps show only among large fish, so a crowd gets fewer of the passes that part them.
_MOST_PASSES, _FISH_TO_PART = 14, 6000


@dataclass
class Stock:
    """What never changes about each fish, listed from the farthest to the nearest."""

    kind: NDArray[np.intp]  # indexes the species
    school: NDArray[np.intp]
    length: v.Floats  # as it would look at the front of the tank
    stride: v.Floats  # likewise
    depth: v.Floats  # where it swims when calm: 0 is far and 1 is near
    cruise: v.Floats  # units a second
    spacing: v.Floats
    quickness: v.Floats  # the inverse of its response time
    nerves: v.Floats
    heeds: v.Floats  # 0 for one that holds its course whatever happens, or else 1
    gives_way: v.Floats  # (n, 2) how strongly it shuns a feared fish, across and down
    opening_beat: v.Floats
    feared: NDArray[np.intp]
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
    crowding: float,
    loop: float | None,
) -> Stock:
    """`count` fish in schools. `scale` multiplies their sizes.

    Fish that `crowding` has shrunk swim more lengths a second, or they would barely move, and
    close ranks, so that each school keeps a shape of its own.
    """
    numbers = census(species, count)

    def trait(name: str) -> v.Floats:
        return np.array([getattr(each, name) for each in species], dtype=np.float64)

    # Rare fish shrink less in a crowd, and stay a sight among the rest.
    size = trait("size") * np.where(trait("share") > 0, scale, max(scale, scale**0.4))
    leads = _leads(species, numbers)
    school_kind, school_size, school_depth = _schools(species, np.where(leads < 0, numbers, 0), rng)
    build = rng.uniform(
        SHORTEST / (1 - _LENGTH_SPREAD), LONGEST / (1 + _LENGTH_SPREAD), len(school_kind)
    )
    shown = build * size[school_kind] * nearness(school_depth)
    speed = CRUISING_SPEED * crowding**0.4 * trait("pace")[school_kind] * shown
    room = trait("spacing") / crowding**0.22
    spacing, bursts = room[school_kind] * shown, trait("bursts")[school_kind] > 0
    schools = routes.Schools(school_size, school_depth, speed, spacing, bursts)
    planned = routes.plan(schools, box, rng, loop)

    school = np.repeat(np.arange(len(school_kind)), school_size)
    own_kind, spread = school_kind[school], rng.uniform(-1, 1, (2, len(school)))
    depth = np.clip(school_depth[school] + _DEPTH_SPREAD * spread[0], *trait("depth")[own_kind].T)
    build = build[school] * (1 + _LENGTH_SPREAD * spread[1])
    station_time = STATION * build * size[own_kind] * nearness(depth) / speed[school]

    kind, whose, place_in_line = _with_escorts(own_kind, leads, numbers)
    order = np.argsort(depth[whose], kind="stable")
    kind, whose, place_in_line = kind[order], whose[order], place_in_line[order]
    length, escorts = build[whose] * size[kind], np.flatnonzero(place_in_line)
    heeds = (trait("nerves")[kind] > 0).astype(np.float64)
    feared = np.flatnonzero(trait("feared")[kind])[-_MOST_FEARED:]
    is_smaller = length < length[feared].min(initial=np.inf)
    stocked = Stock(
        kind=kind,
        school=school[whose],
        length=length,
        stride=trait("stride")[kind] * length,
        depth=depth[whose],
        cruise=speed[school[whose]],
        spacing=room[kind] * length * nearness(depth[whose]),
        quickness=1 / np.where(trait("bursts")[kind], QUICK_RESPONSE, CALM_RESPONSE),
        nerves=trait("nerves")[kind],
        heeds=heeds,
        # Mostly up and down: fish part round it, and do not race it.
        gives_way=(heeds * is_smaller * np.array([[0.5], [5.0]])).T,
        opening_beat=rng.random(count),
        feared=feared,
        escorts=escorts,
        partners=np.argsort(order, kind="stable")[whose[escorts]],
        routes=planned.of(whose, behind=place_in_line * station_time[whose]),
    )
    _part(stocked, whose)
    return stocked


def _leads(species: Sequence[Species], numbers: NDArray[np.int64]) -> NDArray[np.intp]:
    """The species that each escorts. It is -1 for one with nobody to escort, which schools."""
    hosts = {each.name: n for n, each in enumerate(species) if numbers[n] and not each.escorts}
    return np.array([hosts.get(each.escorts or "", -1) for each in species], dtype=np.intp)


def _schools(
    species: Sequence[Species], numbers: NDArray[np.int64], rng: np.random.Generator
) -> tuple[NDArray[np.intp], NDArray[np.intp], v.Floats]:
    """The kind, size and depth of each school."""
    sizes, depths = [], []
    for each, count in zip(species, numbers.tolist(), strict=True):
        far, near = each.depth
        if each.school == 1 or not count:
            sizes.append(np.ones(count, dtype=np.intp))
            depths.append(rng.uniform(far, near, count))
            continue
        schools = min(max(round(count / each.school), 1), len(_SCHOOL_DEPTHS))
        depths.append(near - (near - far) * np.array(_SCHOOL_DEPTHS[:schools]))
        sizes.append((count + np.arange(schools, dtype=np.intp)[::-1]) // schools)
    kinds = np.repeat(np.arange(len(species)), [len(each) for each in sizes])
    return kinds, np.concatenate(sizes), np.concatenate(depths)


def _with_escorts(
    kind: NDArray[np.intp], leads: NDArray[np.intp], numbers: NDArray[np.int64]
) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.intp]]:
    """Every fish's kind, whose route it takes, and its place in the line behind that one."""
    kinds, whose, places = [kind], [np.arange(len(kind))], [np.zeros_like(kind)]
    for escort in np.flatnonzero(leads >= 0):
        hosts = np.flatnonzero(kind == leads[escort])
        rank = np.arange(numbers[escort], dtype=np.intp)
        # Spread over the nearer hosts, so that they show, but not so thickly as to crowd them.
        pool = min(len(hosts), max(math.ceil(2.0 * len(rank)), 1))
        turn, host = np.divmod(rank * max(pool / max(len(rank), 1), 1.0), pool)
        kinds.append(np.full_like(rank, escort))
        whose.append(hosts[host.astype(np.intp)])
        places.append(turn.astype(np.intp) + 1)
    return np.concatenate(kinds), np.concatenate(whose), np.concatenate(places)


def _part(stocked: Stock, whose: NDArray[np.intp]) -> None:
    """Shift routes until fish open clear of one another. A pair shifts as one."""
    at, depth = stocked.routes.at(0.0), stocked.depth * TANK_DEPTH
    for n in range(min(_FISH_TO_PART // len(at), _MOST_PASSES)):
        push = steering.school(
            at, at, 0.9 * stocked.spacing, align=0, gather=0, depth=depth, step=n
        )
        push *= 0.25 * stocked.spacing[:, None]
        shift = np.array([np.bincount(whose, each)[whose] for each in push.T])
        stocked.routes.center += shift
        at += shift.T
