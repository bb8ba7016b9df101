"""A tank of fish seen from the side, which school, startle and come to look at a pointer."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

import vivant as v
from vivant.kit import fish, steering
from vivant.kit.species import REEF, Species
from vivant.kit.stock import nearness, stock

MOST_FISH = 1_000_000
MOST_PITCH = 0.6
# Speed pulses by this share, twice in each beat of the tail.
PULSE = 0.26
# A turning fish is never narrower than this share of its length: it has a thickness too.
NARROWEST = 0.14

# Fish have their full size up to this many in a box of this area, and shrink in a denser crowd.
_FULL_SIZE_COUNT, _FULL_SIZE_AREA = 160, 960 * 540
# Seconds in which a fish mostly takes up a new velocity when calm, and when it darts or bolts.
_CALM_RESPONSE, _QUICK_RESPONSE = 0.42, 0.16
# A stray fish aims to be back in its slot in this many seconds...
_REGROUP_TIME = 2.5
# ...and swims between these multiples of its cruising speed to do so.
_SLOWEST, _FASTEST = 0.55, 1.7
# It turns round once it wishes this strongly to, and then holds its course for this many seconds.
_RELUCTANCE, _COMMITMENT = 0.25, 1.4
# Depths are this many units apart, from far to near, when fish judge their distance.
_TANK_DEPTH = 260.0
_FRIGHT_TIME, _DIVE, _DIVE_TIME = 0.9, 0.3, 1.2
# A pointer counts as moving until it has rested this long.
_SETTLING_TIME = 0.3
# Seconds between one curious fish leaving and the next coming.
_BETWEEN_VISITS = 2.0
# A loop's last seconds, at most, are spent bringing every fish exactly back to its route.
_HOMING_TIME = 4.0
_INK_LEVELS = 256


@dataclass(frozen=True)
class Reactions:
    """How fish take to a pointer, in scene units and seconds."""

    repel_within: float = 340.0
    bolt_within: float = 210.0
    bolt_speed: float = 3.4  # times the cruising speed
    curious_after: float = 1.1
    curious_within: float = 320.0
    slow_within: float = 70.0
    longest_visit: float = 13.0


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
        crowding = 1.0 if scale else max(count / _FULL_SIZE_COUNT, 1.0) ** (1 / 3)
        scale = scale or (self.box.width * self.box.height / _FULL_SIZE_AREA) ** (1 / 3) / crowding
        # Small fish swim more lengths a second, or a crowd would barely move.
        self.stock = own = stock(species, int(count), self.box, rng, scale, crowding**0.4, loop)

        self.colors = {each.name: v.color(each.color) for each in species}
        self._names = [each.name for each in species]
        builds = list(dict.fromkeys((each.body, each.bill) for each in species))
        self._poses = tuple(pose for build in builds for pose in fish.poses(*build))
        first = [fish.POSES * builds.index((each.body, each.bill)) for each in species]
        self._first_pose = np.array(first, dtype=np.int32)[own.kind]
        stride, self._nerves, bursts, feared = np.array(
            [(each.stride, each.nerves, each.bursts, each.feared) for each in species]
        ).T[:, own.kind]
        self._stride = stride * own.length
        self._quickness = 1 / np.where(bursts, _QUICK_RESPONSE, _CALM_RESPONSE)
        self._heeds = np.minimum(np.ceil(self._nerves), 1.0)
        self._feared = np.flatnonzero(feared)[-4:]
        self._gives_way = self._heeds * (own.length < own.length[self._feared].min(initial=np.inf))

        self._home = own.routes.at(0.0)
        self.at = self._home.copy(order="F")
        self.velocity = (self._home - own.routes.at(-1 / 60)) * 60
        self._route_velocity = self.velocity.copy(order="F")
        self.depth = own.depth.copy()
        self.beat = rng.random(len(own.kind))  # beats of the tail, which wrap at 1
        self.fright = np.zeros(len(own.kind))  # 1 while it bolts
        self.visits: dict[int, tuple[int, float]] = {}  # by pointer: which fish came, and when
        self._opening_beat = self.beat.copy()
        self._acceleration = np.zeros_like(self.at)
        self._effort = own.cruise.copy()  # its speed, counting what a turn hides
        self._course = np.where(self.velocity[:, 0] < 0, -1.0, 1.0)
        self._may_turn_at = np.zeros(len(own.kind))
        self._is_calm = True

    def __len__(self) -> int:
        return len(self.at)

    def step(self, tick: v.Tick) -> "Shoal":
        """Swim on by `tick.dt`. It changes the shoal in place, and returns it."""
        if tick.box != self.box:
            self._resize(tick.box, tick.t - tick.dt)
        own, dt = self.stock, tick.dt
        home = own.routes.at(tick.t)
        route_velocity, astray = (home - self._home) / dt, self.at - self._home
        left = self._time_left(tick)

        wish = self._regroup(route_velocity, astray) + self._flock(tick) + self._make_way()
        effort = self._react(wish, tick, left)
        before = self.velocity
        self._swim(wish, effort, tick)
        self.at = self.at + self.velocity * dt
        self.beat += steering.lengths(self.velocity) * dt / (self._stride * nearness(self.depth))
        if self.loop and left < (homing := min(_HOMING_TIME, self.loop / 2)):
            urgency = v.ease(left, homing, 0.7 * homing)
            self._come_home(home, route_velocity, astray, before, left, urgency, dt)
        self.beat -= np.floor(self.beat)
        self._home, self._route_velocity = home, route_velocity
        self._acceleration = (self.velocity - before) / dt
        return self

    def picture(
        self,
        f: v.Frame,
        colors: v.ColorLike | Mapping[str, v.ColorLike] | None = None,
        haze: v.ColorLike | None = None,
    ) -> v.Picture:
        """The fish as one crowd, from far to near. `keys` index the shoal's arrays.

        `colors` is one colour for all, or colours by species name. Far fish have thinner ink,
        and also take on the colour of `haze`.
        """
        at, velocity, beat = self.at, self.velocity, self.beat
        shrink = nearness(self.depth)
        stride = self._stride * shrink
        if f.since_step:
            velocity = velocity + self._acceleration * f.since_step
            at = at + velocity * f.since_step
            beat = beat + steering.lengths(velocity) * f.since_step / stride
        across, down = bearing = velocity.T / self._effort
        facing = np.clip(2 * across, -1, 1)
        pitch = np.arctan(down / np.maximum(np.abs(across), 0.5))
        angle = np.clip(pitch, -MOST_PITCH, MOST_PITCH) * facing
        # The pulse in speed, integrated over the distance swum.
        surge = np.sin((beat * (2 * math.tau)).astype(np.float32)) * stride * (PULSE / 2 / math.tau)
        at = at + (bearing * (surge / np.maximum(steering.lengths(bearing.T), 0.5))).T
        size = self.stock.length * shrink / fish.SPAN
        width = np.copysign(np.maximum(np.abs(facing), NARROWEST), facing)
        pose = (beat * fish.POSES + 0.5).astype(np.int32) % fish.POSES + self._first_pose
        ink = self.stock.kind * _INK_LEVELS + (self.depth * (_INK_LEVELS - 1)).astype(np.intp)
        keys = np.arange(len(at), dtype=np.int64)
        members: list[NDArray[np.generic]] = [*at.T, angle, size * width, size, pose, ink, keys]
        if not self._is_calm:
            order = (self.depth * 65_535).astype(np.uint16).argsort(kind="stable")
            members = [each.take(order) for each in members]
        x, y, *rest = members
        inks = _inks(self._palette(colors), None if haze is None else v.color(haze))
        return v.crowd(
            self._poses,
            np.stack([x, y], axis=1),
            angle=rest[0],
            scale=np.stack(rest[1:3], axis=1),
            pose=rest[3],
            color=inks.take(rest[4], axis=0),
            keys=rest[5],
        )

    def _palette(
        self, colors: v.ColorLike | Mapping[str, v.ColorLike] | None
    ) -> tuple[v.Color, ...]:
        if colors is not None and not isinstance(colors, Mapping):
            return (v.color(colors),) * len(self._names)
        chosen = {**self.colors, **(colors or {})}
        if strays := chosen.keys() - self.colors.keys():
            known = ", ".join(self.colors)
            raise v.VivantError(f"This shoal has no {min(strays)!r}. Its species are {known}.")
        return tuple(v.color(chosen[name]) for name in self._names)

    def _regroup(self, route_velocity: v.Floats, astray: v.Floats) -> v.Floats:
        """The wish to go with the route, and to get back to it. Escorts stray with partners."""
        own, pull = self.stock, astray / -_REGROUP_TIME
        for row in pull.T:
            row[own.escorts] -= row[own.partners]
        cruise = own.cruise[:, None]
        return route_velocity / cruise + steering.limit(pull / cruise, _FASTEST)

    def _flock(self, tick: v.Tick) -> v.Floats:
        own = self.stock
        force = steering.school(
            self.at, self.velocity, own.spacing, apart=0.9, align=0.25, gather=0.1,
            kind=own.school, depth=self.depth * _TANK_DEPTH, step=tick.step,
        )  # fmt: skip
        return force * self._heeds[:, None]

    def _make_way(self) -> v.Floats | float:
        force: v.Floats | float = 0.0
        for hunter in self._feared.tolist():
            reach = 1.3 * self.stock.length[hunter] * nearness(self.depth[hunter])
            ahead = self.at[hunter] + 0.4 * self.velocity[hunter]
            # Mostly up and down: fish part round it, and do not race it.
            force = force + steering.flee(self.at, ahead, reach) * (0.5, 3.0)
        return force * self._gives_way[:, None] if len(self._feared) else force

    def _react(self, wish: v.Floats, tick: v.Tick, left: float) -> v.Floats:
        """Add the pointers' part to `wish`, and give each fish's speed over its cruising speed."""
        rules = self.reactions
        # Near a loop's end there is no time to get back from another fright.
        heed = v.ease(left, 0.0, min(_HOMING_TIME, self.loop / 2) * 2) ** 2 if self.loop else 1.0
        if not self._is_calm:
            self.fright = np.maximum(self.fright - tick.dt / _FRIGHT_TIME, 0.0)
            wish *= (1 - self.fright)[:, None]
        for pointer in tick.pointers:
            if alarm := pointer.presence * heed * v.ramp(pointer.still_for, _SETTLING_TIME, 0.1):
                self._is_calm = False
                away = steering.flee(self.at, pointer.at, rules.repel_within)
                near = steering.lengths(self.at - pointer.at) < rules.bolt_within * self._nerves
                self.fright = np.maximum(self.fright, near * alarm)
                wish += away * ((2.5 * alarm + 6 * self.fright) * self._heeds)[:, None]
        effort = np.clip(steering.lengths(wish), _SLOWEST, _FASTEST)
        self._visit(wish, effort, tick, welcome=left > 2 * _HOMING_TIME)
        if not self._is_calm:
            effort += (rules.bolt_speed - effort) * self.fright
            calm = self.stock.depth
            self.depth += (calm * (1 - _DIVE * self.fright) - self.depth) * (tick.dt / _DIVE_TIME)
            if not self.fright.any() and (calm - self.depth).max() < 1e-3:
                self.depth, self._is_calm = calm.copy(), True
        return effort

    def _visit(self, wish: v.Floats, effort: v.Floats, tick: v.Tick, welcome: bool) -> None:
        """Send one fish to each pointer that is at rest."""
        rules, earlier, self.visits = self.reactions, self.visits, {}
        for pointer in tick.pointers:
            if pointer.still_for < rules.curious_after or not welcome:
                continue
            guest, since = earlier.get(pointer.id, (-1, -math.inf))
            if tick.t - since > rules.longest_visit + _BETWEEN_VISITS:
                distance = steering.lengths(self.at - pointer.at)
                distance[self._heeds == 0] = np.inf
                distance[[who for who, _ in (*earlier.values(), *self.visits.values())]] = np.inf
                guest, since = int(distance.argmin()), tick.t
                if distance[guest] > rules.curious_within:
                    continue
            self.visits[pointer.id] = guest, since
            if tick.t - since < rules.longest_visit:
                gap = np.subtract(pointer.at, self.at[guest])
                distance = math.hypot(*gap)
                wish[guest] = gap / max(distance, self.stock.length[guest])
                effort[guest] = 0.2 + 1.1 * v.ramp(distance, 0.0, rules.slow_within) ** 2

    def _swim(self, wish: v.Floats, effort: v.Floats, tick: v.Tick) -> None:
        """Take up as much of `wish` as a fish can: forwards, at a limited pitch, in the tank."""
        across, down = wish.T
        onward = across * self._course
        turning = onward < -_RELUCTANCE
        turning &= (self._may_turn_at <= tick.t) | (self.fright > 0.9)
        self._course[turning] *= -1
        self._may_turn_at[turning] = tick.t + min(_COMMITMENT, (self.loop or math.inf) / 4)
        # Climbing and diving flatten out towards the top and the bottom.
        steepest, height = math.tan(MOST_PITCH), self.at[:, 1] / self.box.height
        slope = down / np.maximum(np.abs(across), _SLOWEST)
        slope = np.minimum(np.maximum(slope, (0.05 - height) * 8), (0.92 - height) * 8)
        slope = np.clip(slope, -steepest, steepest)
        speed = effort * self.stock.cruise
        level = speed / np.sqrt(1 + slope * slope)
        quickness = self._quickness
        if not self._is_calm:
            quickness = np.maximum(quickness, self.fright / _QUICK_RESPONSE)
        response = np.minimum(quickness * tick.dt, 1.0)
        wanted = np.array([level * self._course, level * slope]).T
        self.velocity = self.velocity + (wanted - self.velocity) * response[:, None]
        self._effort += (speed - self._effort) * response

    def _time_left(self, tick: v.Tick) -> float:
        """Seconds from the start of this step to the last whole step of the loop."""
        if not self.loop:
            return math.inf
        into = (tick.t - tick.dt * 0.999) % self.loop - tick.dt * 0.001
        return max(math.floor((self.loop - into) / tick.dt + 1e-4), 1) * tick.dt

    def _come_home(
        self,
        home: v.Floats,
        route_velocity: v.Floats,
        astray: v.Floats,
        before: v.Floats,
        left: float,
        urgency: float,
        dt: float,
    ) -> None:
        """Follow the cubic that meets the route, in place and velocity, when no time is `left`."""
        s = dt / left
        remains = (1 - s) ** 2 * (1 + 2 * s)
        drift = before - self._route_velocity
        place = home + astray * remains + drift * (dt * (1 - s) ** 2)
        velocity = (
            route_velocity + astray * (6 * s * (s - 1) / left) + drift * (1 - s) * (1 - 3 * s)
        )
        self.at += (place - self.at) * urgency
        self.velocity += (velocity - self.velocity) * urgency
        own, closing = self.stock, min(2 * s, 1.0) * urgency
        self.depth += (own.depth - self.depth) * closing
        self._effort += (own.cruise - self._effort) * closing
        self.fright *= 1 - closing
        self._course = np.where(self.velocity[:, 0] < 0, -1.0, 1.0)
        beats = (
            steering.lengths(route_velocity) * (left - dt) / (self._stride * nearness(own.depth))
        )
        late = self._opening_beat - beats - self.beat
        self.beat += (late - np.rint(late)) * s

    def _resize(self, box: v.Box, t: float) -> None:
        across, down = box.width / self.box.width, box.height / self.box.height
        self.stock.routes.stretch(across, down, t)
        self.at *= (across, down)
        self._home, self.box = self.stock.routes.at(t), box


@lru_cache(maxsize=16)
def _inks(colors: tuple[v.Color, ...], haze: v.Color | None) -> v.Floats:
    """Each colour at every level of depth, from far to near."""
    depth = np.linspace(0, 1, _INK_LEVELS)
    inks = []
    for color in colors:
        rgba = v.mix(color, (haze or color)._replace(a=color.a), v.ease(depth, 0.85, 0.1) * 0.9)
        rgba[:, 3] *= 0.25 + 0.75 * v.ease(depth, -0.1, 0.9)
        inks.append(rgba)
    return np.concatenate(inks)
