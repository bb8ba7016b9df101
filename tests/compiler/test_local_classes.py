"""Classes that are defined inside a running function."""

import math
from abc import ABC, abstractmethod
from dataclasses import astuple, dataclass, field, replace
from enum import Enum, auto
from functools import cache, cached_property
from typing import ClassVar, NamedTuple

from compiling import same


class Base:
    made = 0

    def __init__(self, size):
        self.size = size

    def area(self):
        return self.size**2


def test_each_run_of_the_statement_makes_a_class_with_its_own_variables():
    def make(scale):
        class Tile(Base):
            """A square."""

            count = 0
            twice = [scale * n for n in range(2)]  # noqa: RUF012
            sides = twice * 2

            def __init__(self, size, turn=scale):
                super().__init__(size * scale)
                self.__turn = turn
                Tile.count += 1

            def area(self):
                return super().area() + self.__offset()

            def __offset(self):
                return self.__turn

            def __mul__(self, factor):
                return Tile(self.size * factor, turn=1)

            __rmul__ = __mul__

        return Tile

    def run():
        small, large = make(1), make(10)
        tiles = [small(2), large(2), 3 * small(size=1)]
        Base.made += 1
        bound = tiles[0].area
        kinds = [(isinstance(each, small), isinstance(each, Base)) for each in tiles]
        areas = [each.area() for each in tiles]
        return areas, kinds, bound(), small.count, large.count, large.sides, tiles[0].made

    same(run)


def test_members_of_every_kind():
    def run():
        log = []

        class Shape(ABC):
            @abstractmethod
            def reach(self): ...

            @property
            def width(self):
                return 2 * self.reach()

            @width.setter
            def width(self, value):
                log.append(value)

        class Disc(Shape):
            def __init__(self, radius):
                self.radius = radius

            def reach(self):
                return self.radius

            @cached_property
            def area(self):
                log.append("area")
                return math.pi * self.radius**2

            @classmethod
            def unit(cls):
                return cls(cls.one())

            @staticmethod
            def one():
                return 1

            @cache  # noqa: B019
            def ring(self, n):
                log.append(n)
                return n

            def __iter__(self):
                yield from (self.radius, self.width)

        class Lost(ValueError):
            pass

        disc = Disc.unit()
        disc.width = 5
        try:
            raise Lost("away")
        except Lost as error:
            log.append(str(error))
        return [*disc], disc.area, disc.area, disc.ring(2), disc.ring(2), log, type(disc).__name__

    same(run)


def test_records_and_enums():
    def run(gravity=2.0):
        class Phase(Enum):
            RISING = auto()
            FALLING = auto()

            def other(self):
                return Phase(3 - self.value)

        class Point(NamedTuple):
            x: float
            y: float = 0.0

            def lower(self):
                return self._replace(y=self.y + gravity)

        @dataclass(order=True)
        class Spark:
            at: Point
            trail: list[Point] = field(default_factory=list)
            limit: ClassVar[float] = gravity * 2

            def __post_init__(self):
                self.trail.append(self.at.lower())

        @dataclass
        class Ember(Spark):
            heat: int = 3

        spark, ember = Spark(Point(1)), Ember(at=Point(y=1, x=2))
        match ember:
            case Spark(Point(x, _)):
                found = x
        moved = replace(spark, at=Point(2))
        shown = repr(Point(1).lower()), Phase.RISING.other().name, [each.name for each in Phase]
        return found, spark < moved, spark == moved, moved.trail, ember.heat, ember.limit, shown

    same(run)


def test_defaults_from_the_functions_variables():
    def make(width, draws):
        @dataclass
        class Drop:
            n: int
            x: float = width / 2
            y: float = field(default_factory=lambda: next(draws))

        return Drop

    def run():
        narrow, wide = make(2, iter([1, 2])), make(8, iter([3]))
        return [astuple(each) for each in (narrow(0), wide(1), narrow(2, 0), wide(3, y=9))]

    same(run)
