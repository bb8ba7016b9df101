"""Fish that are sent to places, such as the points of a word.

A fish cannot stop or rise straight up, so each has a current of its own. That makes up the
difference between how it swims and where it must go, and at its place it swims against it.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

import vivant as v
from vivant.kit import steering
from vivant.kit.shoal.motion import Before, Motion
from vivant.kit.shoal.reactions import Visit
from vivant.kit.shoal.stock import Stock

# A fish closes most of the gap to its place in this many seconds, and up to this many more.
_ARRIVAL_TIME, _ARRIVAL_SPREAD = 0.45, 0.4
# Seconds in which it would cross the box, at its fastest.
_CROSSING_TIME = 3.0
# Seconds in which it mostly takes up a new velocity, and in which a current that it has left dies.
_RESPONSE_TIME, _EBB_TIME = 0.14, 0.5
# A swell rocks the formation by this share of a fish's length. Its period and wavelength.
_SWELL, _SWELL_TIME, _SWELL_LENGTH = 0.14, 4.0, 330.0
# For this many seconds before a loop ends, or half of it, fish take up their opening places.
_CLOSING_TIME = 6.0


class _Posts(NamedTuple):
    who: NDArray[np.intp]
    shares: v.Floats  # (m, 2) of the box, so that places stretch with it


class Formation:
    def __init__(self, stock: Stock, box: v.Box) -> None:
        self._stock, self._box = stock, box
        self._sent = self._opening = _Posts(np.zeros(0, dtype=np.intp), np.zeros((0, 2)))
        self._who, self.holds_all = self._sent.who, False
        self._homeward = self._wish = self._velocity = self._sent.shares

    def assign(
        self, now: Motion, places: ArrayLike | None, who: ArrayLike | None, at_once: bool
    ) -> NDArray[np.intp]:
        count = len(now.at)
        points = _checked_places([] if places is None else places, count)
        if who is None:
            front = np.arange(count - len(points), count, dtype=np.intp)
            chosen = np.zeros_like(front)
            chosen[_in_columns(points)] = front[_in_columns(now.at[front])]
        else:
            chosen = _checked_fish(who, len(points), count)
        self._sent = _Posts(chosen, points / self._box)
        if at_once:
            self._opening, station = self._sent, self._station(chosen)
            now.current = now.current + np.zeros_like(now.at)
            now.at[chosen] = self._places(self._sent, 0.0, None)
            now.velocity[chosen], now.current[chosen], now.course[chosen] = station, -station, 1
        return chosen.copy()

    def reroute(self, now: Motion, before: Before, tick: v.Tick, loop: float | None) -> Before:
        """Let places stand in for the routes of the fish that are sent, for this step."""
        posts, self._box = self._sent, tick.box
        if loop and (tick.t - tick.dt / 2) % loop > loop - min(_CLOSING_TIME, loop / 2):
            posts = self._opening
        self._who = who = posts.who
        self._velocity = before.velocity[who]
        self.holds_all = len(who) == len(now.at)
        earlier = now.at.copy() if self.holds_all else self._stock.routes.at(tick.t - tick.dt)
        now.route_velocity = (now.route_at - earlier) / tick.dt
        now.route_velocity[who] = self._station(who)
        now.route_at[who] = self._places(posts, tick.t, loop)
        earlier[who] = self._places(posts, tick.t - tick.dt, loop)
        drift = now.velocity - now.route_velocity
        return Before(before.velocity, before.beat, now.at - earlier, drift)

    def steer(self, now: Motion, wish: v.Floats) -> None:
        """Head for the place, and once there face the same way as the rest."""
        own, who = self._stock, self._who
        time = _ARRIVAL_TIME + _ARRIVAL_SPREAD * own.opening_beat[who][:, None]
        homeward = (now.route_at[who] - now.at[who]) / time
        calm = 1 - now.fright[who][:, None]
        self._homeward = steering.limit(homeward, max(self._box) / _CROSSING_TIME) * calm
        wish[who] = self._wish = self._homeward / own.cruise[who][:, None] + calm * (1, 0)

    def carry(self, now: Motion, wish: v.Floats, tick: v.Tick, visits: dict[int, Visit]) -> None:
        """Move the fish with their currents. What has joined their wishes since, moves them too."""
        who, guests = self._who, np.zeros(len(wish), dtype=np.bool_)
        guests[[each.fish for each in visits.values()]] = True
        current = now.current + np.zeros_like(now.at)
        ground = self._velocity + current[who]
        wanted = self._homeward + (wish[who] - self._wish) * self._stock.cruise[who][:, None]
        ground += (wanted - ground) * min(tick.dt / _RESPONSE_TIME, 1.0)
        current *= math.exp(-tick.dt / _EBB_TIME)
        current[who] = np.where(guests[who][:, None], current[who], ground - now.velocity[who])
        now.at += current * tick.dt
        now.current = current

    def _station(self, who: NDArray[np.intp]) -> v.Floats:
        return self._stock.cruise[who][:, None] * (1, 0)

    def _places(self, posts: _Posts, t: float, loop: float | None) -> v.Floats:
        places: v.Floats = posts.shares * self._box
        period = loop / max(round(loop / _SWELL_TIME), 1) if loop else _SWELL_TIME
        phase = math.tau * (t / period + places[:, 0] / _SWELL_LENGTH)
        places[:, 1] += _SWELL * self._stock.length[posts.who] * np.sin(phase)
        return places


def _in_columns(points: v.Floats) -> NDArray[np.intp]:
    """An order that runs down one column after another. Equal ranks in two such orders are near."""
    column = np.argsort(np.argsort(points[:, 0], kind="stable"), kind="stable")
    column //= math.ceil(math.sqrt(len(points))) or 1
    downwards = np.argsort(points[:, 1], kind="stable")
    return downwards[np.argsort(column[downwards], kind="stable")]


def _checked_places(places: ArrayLike, count: int) -> v.Floats:
    try:
        points = np.array(places, dtype=np.float64)
    except (TypeError, ValueError):
        points = np.zeros(1)
    if (points.shape != (0,) and points.shape[1:] != (2,)) or not np.isfinite(points).all():
        raise v.VivantError(
            "`places` must be finite numbers with shape (m, 2), as from `path.scatter(m, rng)`."
        )
    if len(points) > count:
        raise v.VivantError(f"There are {len(points):,} places for {count:,} fish.")
    return points.reshape(-1, 2)


def _checked_fish(who: ArrayLike, places: int, count: int) -> NDArray[np.intp]:
    chosen = np.array(who)
    is_listed = chosen.shape == (places,) and (chosen.dtype.kind in "iu" or not places)
    if not (is_listed and len({n for n in chosen.tolist() if 0 <= n < count}) == places):
        raise v.VivantError(f"`who` must be {places:,} different fish, from 0 to {count - 1:,}.")
    return chosen.astype(np.intp)
