"""A tank of fish seen from the side, which school, startle and come to look at a pointer."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

import vivant as v
from vivant.kit import steering
from vivant.kit.shoal import drawing, reactions
from vivant.kit.shoal.formation import Formation
from vivant.kit.shoal.homing import Homing
from vivant.kit.shoal.motion import FASTEST, SLOWEST, Motion
from vivant.kit.shoal.reactions import Reactions, Visit
from vivant.kit.shoal.stock import TANK_DEPTH, Stock, nearness, stock
from vivant.kit.species import REEF, Species

__all__ = ["Reactions", "Shoal"]

MOST_FISH = 1_000_000
# Fish have their full size up to this many in a box of this area, and shrink in a denser crowd.
_FULL_SIZE_COUNT, _FULL_SIZE_AREA = 160, 960 * 540
# A stray fish aims to be back in its slot in this many seconds.
_REGROUP_TIME = 2.5
# One right in a feared fish's way adds this many times its cruising speed, to get out of it.
_DODGE = 1.2
# The weights on keeping apart, aligning and gathering. Routes do most of the last two.
FLOCKING = 1.1, 0.25, 0.1
_USUAL = Reactions()


class Shoal:
    """The whole state of a tank's fish. Make one in `start`, `step` it, and draw its `picture`.

    With `loop`, every fish is back where it began after that many seconds. `scale` multiplies
    sizes; by default it is 1 for up to 160 fish in 960 x 540, and less in a denser crowd.
    """

    def __init__(
        self,
        count: int,
        box: v.Box,
        rng: np.random.Generator,
        species: Species | Sequence[Species] = REEF,
        *,
        loop: float | None = None,
        scale: float | None = None,
        reactions: Reactions = _USUAL,
    ) -> None:
        if not 1 <= count <= MOST_FISH or count % 1:
            raise v.VivantError(f"A shoal has from 1 to {MOST_FISH:,} fish, not {count}.")
        if scale is not None and not 0 < scale < math.inf:
            raise v.VivantError(f"A shoal's `scale` must be above 0, not {scale}.")
        species = [species] if isinstance(species, Species) else species
        self.box, self.loop, self.reactions = v.Box(*box), loop, reactions
        crowding = 1.0 if scale else math.cbrt(max(count / _FULL_SIZE_COUNT, 1.0))
        scale = scale or math.cbrt(self.box.width * self.box.height / _FULL_SIZE_AREA) / crowding
        self.stock: Stock = stock(species, int(count), self.box, rng, scale, crowding, loop)
        self.motion = Motion.opening(self.stock)
        self.visits: dict[int, Visit] = {}  # by the pointer's id
        self._looks = drawing.Looks(species, self.stock.kind)
        self._formation: Formation | None = None

    def __len__(self) -> int:
        return len(self.stock.kind)

    def step(self, tick: v.Tick, force: v.Floats | None = None) -> "Shoal":
        """Swim on by `tick.dt`. It changes the shoal in place, and returns it.

        `force` is (n, 2), from `steering` say, and adds to the fish's own wishes.
        """
        if tick.box != self.box:
            self._resize(tick.box, tick.t - tick.dt)
        own, now, formation = self.stock, self.motion, self._formation
        before = now.follow_routes(own.routes.at(tick.t), tick.dt)
        if formation:
            before = formation.reroute(now, before, tick, self.loop)
        homing = Homing(own, before, tick, self.loop) if self.loop else None

        homeward, dodge = self._regroup(before.astray), self._make_way()
        # Flocking is most of a step's work, and fish that are sent take no part in it.
        flock = 0.0 if formation and formation.holds_all else self._flock(tick)
        wish = homeward * (1 - now.fright)[:, None] + flock + dodge
        if formation:
            formation.steer(now, wish)
        if force is not None:
            wish += self._checked(force)
        reactions.startle(own, now, wish, tick, self.reactions, homing.heed if homing else 1.0)
        effort = np.minimum(np.maximum(steering.lengths(wish), SLOWEST), FASTEST)
        effort += _DODGE * np.minimum(np.square(dodge[:, 1] / 3), 1.0)
        self.visits = reactions.visit(own, now, wish, effort, tick, self.reactions, self.visits)
        if not now.is_calm:
            effort += (self.reactions.bolt_speed - effort) * now.fright
        if homing:
            homing.hurry(now, wish, effort, homeward)
            homing.keep_up(now)

        now.swim(own, wish, effort, tick, self.loop)
        if formation:
            formation.carry(now, wish, tick, self.visits)
        if homing:
            homing.close(now)
        now.acceleration = (now.velocity - before.velocity) / tick.dt
        return self

    def send_to(
        self, places: ArrayLike | None, who: ArrayLike | None = None, *, at_once: bool = False
    ) -> NDArray[np.intp]:
        """Send one fish to each of (m, 2) places, to hover there. The rest school, as all do
        when `places` is None.

        `who` is the fish for each place, which is also what this gives. By default the m nearest
        the front go, each to a place on its own side. With `at_once` they are there already.
        """
        self._formation = self._formation or Formation(self.stock, self.box)
        return self._formation.assign(self.motion, places, who, at_once)

    def picture(
        self, f: v.Frame, colors: drawing.Colors | None = None, haze: v.ColorLike | None = None
    ) -> v.Picture:
        """The fish as one crowd, from far to near. Its keys index the shoal's arrays.

        `colors` is one colour for all, or colours by species name. It tints a drawing. Far fish
        take on the colour of `haze`, and but for drawings have thinner ink.
        """
        return drawing.draw(self.stock, self.motion, self._looks, f.since_step, colors, haze)

    def _regroup(self, astray: v.Floats) -> v.Floats:
        """The wish to go with the route, and to get back to it. Escorts stray with partners."""
        own, pull = self.stock, astray / -_REGROUP_TIME
        for row in pull.T:
            row[own.escorts] -= row[own.partners]
        pull = steering.limit(pull, FASTEST * own.cruise)
        return (self.motion.route_velocity + pull) / own.cruise[:, None]

    def _flock(self, tick: v.Tick) -> v.Floats:
        own, now = self.stock, self.motion
        apart, align, gather = FLOCKING
        force = steering.school(
            now.at, now.velocity, own.spacing, apart=apart, align=align, gather=gather,
            kind=own.school, depth=now.depth * TANK_DEPTH, step=tick.step,
        )  # fmt: skip
        return force * own.heeds[:, None]

    def _make_way(self) -> v.Floats:
        own, now = self.stock, self.motion
        force = np.zeros_like(now.at)
        for hunter in own.feared.tolist():
            reach = 1.5 * own.length[hunter] * nearness(now.depth[hunter])
            ahead = now.at[hunter] + 0.7 * now.velocity[hunter]
            force += steering.flee(now.at, ahead, reach)
        return force * own.gives_way

    def _checked(self, force: v.Floats) -> v.Floats:
        if np.shape(force) not in ((2,), (len(self), 2)) or not np.isfinite(force).all():
            raise v.VivantError(f"`force` must be finite numbers with shape {(len(self), 2)}.")
        return force

    def _resize(self, box: v.Box, t: float) -> None:
        across, down = box.width / self.box.width, box.height / self.box.height
        self.stock.routes.stretch(across, down, t)
        self.motion.at *= (across, down)
        self.motion.route_at, self.box = self.stock.routes.at(t), box
