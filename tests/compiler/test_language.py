"""Each case is a function whose result must be the same natively and compiled.

PYTEST_DONT_REWRITE, since one case reads the message of an `assert`.
"""

import contextlib
import copy
import dataclasses
import enum
import functools
import itertools
import math
from abc import ABC, abstractmethod
from collections import namedtuple
from dataclasses import InitVar, dataclass, field
from types import SimpleNamespace
from typing import ClassVar, Generic, NamedTuple, TypeVar

import pytest
from compiling import same_calls

CASES = []


def case(function):
    CASES.append(function)
    return function


def kind_of_error(action):
    try:
        action()
    except Exception as error:
        return type(error).__name__


@case
def loops():
    out = []
    for i in range(10, 0, -3):
        for j, letter in enumerate("abc"):
            if j == i:
                break
            if letter == "b":
                continue
            out.append((i, letter))
            i += 100
        else:
            out.append("whole")
    n = 0
    while n < 3:
        n += 1
    else:
        out.append(n)
    growing = [1]
    for each in growing:
        if each < 5:
            growing.append(each + 1)
    return out, i, growing


@case
def assignment_order():
    log, grid = [], [0, 1, 2, 3]

    def note(value):
        log.append(value)
        return value

    grid[note(0)] = note(9)
    a, b = 1, 2
    a, b = b, a + b
    n = 1
    n, grid[n] = 2, 7
    grid[0], grid[1] = grid[1], grid[0]
    first = second = [note(5)]
    first += [6]
    grid[note(3)] += note(4)
    (p, [q, *rest]), last = (1, "xyz"), 2
    del grid[0]
    return log, grid, a, b, second, p, q, rest, last, note(1) in [note(2)], 1 < note(3) < note(2)


def signature(a, b=2.0, /, c=(), *rest, d, e=None, **others):
    return a, b, c, rest, d, e, others


def keywords_only(x, *, new=1, default=2, add=3):
    return x, new, default, add


def remembering(item, seen=[]):  # noqa: B006
    seen.append(item)
    return len(seen)


@case
def calls():
    numbers, named, anything = iter(range(9)), {"d": 1, "z": 2}, [keywords_only][0]
    return [
        signature(1, d=4),
        signature(1, 2, 3, 4, 5, d=6, f=7),
        signature(*"ab", c=3, **named),
        keywords_only(add=next(numbers), x=next(numbers), default=next(numbers)),
        anything(default=5, x=1),
        anything(1, **{"new": 3, "add": 4}),  # noqa: PIE804
        (lambda *a, **k: signature(*a, **k))(1, d=2, q=3),
        (remembering(1), remembering(2)),
        kind_of_error(lambda: anything(1, wrong=2)),
        kind_of_error(lambda: anything(1, x=2)),
        kind_of_error(lambda: anything()),
        kind_of_error(lambda: named()),
    ]


COUNT = 0


def make_counter():
    total = 10

    def up():
        nonlocal total
        total += 1

    return up, lambda: total


UP, READ = make_counter()
DOUBLE, TRIPLE = (lambda x: 2 * x), (lambda x: lambda y: 3 * x * y)
SIX_TIMES = TRIPLE(2)


@case
def closures():
    global COUNT
    COUNT += 2
    UP()
    late = [lambda: n for n in range(3)]  # noqa: B023
    early = [lambda n=n: n for n in range(3)]
    return COUNT, READ(), [f() for f in late + early], DOUBLE(1), TRIPLE(1)(2), SIX_TIMES(2)


@case
def comprehensions():
    x = [1, 2, 3]
    lazy = (x * 2 for x in x)
    squares = {x: x * x for x in x if x != 2}
    nested = [[a * b for a in x] for b in range(2)]
    last = [total := a + b for a in x for b in x if a < b]
    return list(lazy), squares, nested, last, total, {c % 2 for c in x}, x


def countdown(n):
    try:
        while n:
            n = (yield n) or n - 1
    finally:
        LOG.append("closed")
    return "done"


LOG = []


@case
def generators():
    def outer():
        result = yield from countdown(2)
        yield result

    resumed = countdown(5)
    for first in resumed:  # noqa: B007
        break
    sent = resumed.send(2)
    rest = list(resumed)
    return (
        list(outer()),
        first,
        sent,
        rest,
        next(resumed, "end"),
        kind_of_error(resumed.__next__),
        LOG,
    )


class Refused(ValueError):
    def __init__(self, code, *, why="none"):
        super().__init__(f"code {code}")
        self.code, self.why = code, why


@case
def exceptions():
    log = []
    for n in range(5):
        try:
            try:
                if n == 0:
                    raise Refused(3, why="late")
                if n == 1:
                    {}["key"]
                if n == 2:
                    continue
                assert n != 3, "three"
            except (KeyError, IndexError) as error:
                log.append(str(error))
                raise RuntimeError from error
            except Refused:
                raise
            else:
                log.append("else")
            finally:
                log.append(n)
        except ValueError as error:
            log.append((error.code, error.why, error.args, repr(error)))
        except Exception as error:
            log.append((repr(error), repr(error.__cause__)))

    def forever():
        return forever()

    nothing = [None][0]
    failing = [forever, lambda: nothing.x, lambda: log.size, lambda: 1 + nothing, lambda: log[99]]
    return log, [kind_of_error(each) for each in failing]


@contextlib.contextmanager
def logging(log, swallows):
    log.append("in")
    try:
        yield len(log)
    except KeyError:
        if not swallows:
            raise
    finally:
        log.append("out")


@case
def managers():
    log = []

    def leave():
        with logging(log, False) as depth:
            return depth

    with logging(log, True), contextlib.suppress(IndexError), logging(log, False):
        raise KeyError
    with contextlib.suppress(ZeroDivisionError):
        log.append(1 / 0)
    return leave(), log


class Shape(ABC):
    made = 0
    sides = (1, 2)

    def __init__(self, name):
        self.name = name
        self.__secret = len(name)
        Shape.made += 1

    @abstractmethod
    def area(self): ...

    def describe(self, prefix=""):
        return f"{prefix}{self.name} {self.area()} {self.__secret}"

    @classmethod
    def unit(cls):
        return cls(1)

    @staticmethod
    def twice(x):
        return 2 * x


class Loud:
    def describe(self, prefix=""):
        return super().describe(prefix=prefix).upper()


class Square(Loud, Shape):
    def __init__(self, side):
        super().__init__("square")
        self._side = side

    def area(self):
        return self.side**2

    @property
    def side(self):
        return self._side

    @side.setter
    def side(self, value):
        self._side = abs(value)

    @functools.cached_property
    def corners(self):
        Shape.made += 100
        return [self.side] * 4


@case
def classes():
    square, cls = Square(side=2), [Square][0]
    square.side = -3
    describe = square.describe
    square.late = describe
    return [
        describe("a "),
        square.late(prefix="b "),
        Shape.describe(square),
        cls.describe(cls.unit()),
        (square.unit().area(), square.twice(2), cls.twice(3), cls.sides, type(square).__name__),
        (square.corners is square.corners, square.made, cls.made),
        (isinstance(square, Loud | int), isinstance(square, (str, list)), issubclass(cls, Shape)),
        (hasattr(square, "late"), hasattr(square, "never"), getattr(square, "never", 5)),
        list(map(Square.area, [square])),
        sorted(vars(square)),
    ]


@functools.total_ordering
class Vector:
    __slots__ = "x", "y"

    def __init__(self, x, y):
        self.x, self.y = x, y

    def __add__(self, other):
        return Vector(self.x + other.x, self.y + other.y)

    def __radd__(self, other):
        return self if other == 0 else NotImplemented

    def __mul__(self, k):
        return Vector(self.x * k, self.y * k)

    __rmul__ = __mul__

    def __imul__(self, k):
        self.x *= k
        return self

    def __abs__(self):
        return math.hypot(*self)

    def __iter__(self):
        yield from (self.x, self.y)

    def __eq__(self, other):
        return isinstance(other, Vector) and tuple(self) == tuple(other)

    def __lt__(self, other):
        return abs(self) < abs(other)

    def __hash__(self):
        return hash(tuple(self))

    def __bool__(self):
        return bool(self.x or self.y)

    def __call__(self, k=1):
        return self.x * k

    def __repr__(self):
        return f"Vector({self.x}, {self.y})"


class Ticks:
    def __init__(self):
        self.left = 3

    def __iter__(self):
        return self

    def __next__(self):
        if not self.left:
            raise StopIteration
        self.left -= 1
        return self.left

    def __getattr__(self, name):
        return name * 2


NAMES = {Vector(1, 2): "frozen"}


@case
def special_methods():
    a, b = Vector(3, 4), Vector(1, 2)
    c = d = 2 * a + b * 0.5
    c *= 2
    order = a > b, a >= a, a <= b, a != b, b >= a, sorted([a, b])
    return (
        d,
        sum([a, b]),
        abs(a),
        order,
        NAMES[b],
        not Vector(0, 0),
        a(k=2),
        list(Ticks()),
        Ticks().ab,
    )


T = TypeVar("T")


@dataclass(order=True)
class Body(Generic[T]):
    mass: float
    name: str = field(default="rock", compare=False)
    trail: list = field(default_factory=list, repr=False)
    scale: InitVar[int] = 1
    weight: float = field(init=False)
    gravity: ClassVar[float] = 9.8

    def __post_init__(self, scale):
        self.weight = self.mass * self.gravity * scale


@dataclass(frozen=True, slots=True, kw_only=True)
class Cell:
    row: int
    column: int = 0


@case
def data_classes():
    a, b, cell = Body(2.0, scale=2), Body[int](1, "ice"), Cell(row=1)
    a.trail.append(cell)
    twin = copy.deepcopy(a)
    twin.trail.clear()
    return [
        (a, b.trail, a > b, a == copy.copy(a), a == twin, {cell: 1}[Cell(column=0, row=1)]),
        (dataclasses.replace(cell, column=5), dataclasses.asdict(a), dataclasses.astuple(cell)),
        [each.name for each in dataclasses.fields(a)],
        (kind_of_error(lambda: setattr(cell, "row", 2)), kind_of_error(lambda: hash(a))),
    ]


class Point(NamedTuple):
    x: float
    y: float = 0.5

    @property
    def size(self):
        return abs(self.x) + abs(self.y)


class Pair(namedtuple("Pair", "left right")):
    def swapped(self):
        return Pair(right=self.left, left=self.right)


@case
def named_tuples():
    p = Point(y=2, x=-1)
    x, y = p
    space = SimpleNamespace(a=1)
    space.b = repr(p._replace(x=3))
    return (
        x,
        y,
        p.size,
        p == (-1, 2),
        p + p,
        Point(1)._asdict(),
        Point._make("ab").y,
        repr(space),
        repr(Pair(1, 2).swapped()),
    )


class Mood(enum.Enum):
    CALM = enum.auto()
    WILD = "wild"

    def other(self):
        return Mood.WILD if self is Mood.CALM else Mood.CALM


class Level(enum.IntEnum):
    LOW = 1
    HIGH = 2


class Tone(enum.StrEnum):
    WARM = "gold"


class Wall(enum.Flag):
    NORTH = 1
    EAST = 2
    SOUTH = 4


@case
def enums():
    both = Wall.NORTH | Wall.SOUTH
    return [
        ([(m.name, m.value) for m in Mood], Mood("wild").other(), Mood["CALM"], len(Mood)),
        (f"{Mood.CALM} {Level.HIGH:02d} {Tone.WARM}", {Mood.WILD: 1}[Mood.WILD], Mood.CALM in Mood),
        (
            Level.LOW + 1,
            2 * Level.HIGH,
            "abc"[Level.HIGH],
            Level.LOW < Level.HIGH,
            {2: 0}[Level.HIGH],
        ),
        (Tone.WARM == "gold", Tone.WARM.upper(), {"gold": 1}[Tone.WARM], Level(2) is Level.HIGH),
        (isinstance(Level.LOW, int), isinstance(Tone.WARM, str), Level.HIGH * 0.25),
        (Wall.EAST in both, bool(both & Wall.NORTH), (~both).name, list(both), both.value),
        kind_of_error(lambda: Mood(7)),
    ]


def classify(value):
    match value:
        case None | True:
            return "constant"
        case 0 | "zero" | Mood.CALM:
            return "nothing"
        case int(n) | float(n) if n < 0:
            return "negative", n
        case Point(0, y) | Cell(row=y):
            return "placed", y
        case [first, *middle, (a, b) as last]:
            return first, middle, a, b, last
        case []:
            return "empty"
        case {"kind": str() as kind, **rest}:
            return kind, rest
        case _:
            return "other"


@case
def matching():
    values = None, 0.0, Mood.CALM, -2, -1.5, Point(0), Cell(row=3), [1, 2, 3, (4, 5)], (), "ab"
    return [classify(each) for each in (*values, {"kind": "k", "n": 1}, {"n": 1}, [1, "ab"])]


def traced(function):
    @functools.wraps(function)
    def wrapper(*arguments, **keywords):
        return "traced", function(*arguments, **keywords)

    return wrapper


@functools.cache
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


class Decorated:
    @traced
    def method(self, x=1):
        return x

    @functools.lru_cache(maxsize=2)  # noqa: B019
    def cached(self, x):
        return [x]


HALVE = functools.partial(keywords_only, new=0.5)


@case
def decorators():
    @traced
    def inner(x):
        return x

    d = Decorated()
    first = d.cached(1)
    kept = first is d.cached(1)
    d.cached(2), d.cached(3)
    return (
        inner(1),
        inner.__name__,
        d.method(x=2),
        fibonacci(90),
        HALVE(1),
        kept,
        first is d.cached(1),
    )


class Link:
    def __init__(self):
        self.next = self
        self.all = [self, SHARED]


SHARED = [1.0, -0.0, 2**70, b"\0\xff", 1j, range(3), {3, 1}, frozenset("a"), math.inf, "é😀"]
RING, TABLE = Link(), {"a": SHARED, (1, 2): SHARED}
TABLE["self"] = TABLE
ADD_TO_SHARED = SHARED.append


@case
def frozen_values():
    ADD_TO_SHARED(None)
    sharing = RING.next is RING, RING.all[0] is RING, TABLE["a"] is TABLE[1, 2] is RING.all[1]
    return SHARED, sharing, TABLE["self"] is TABLE


class Noting:
    def __init__(self, log):
        self.log = log
        log.append("made")

    def __radd__(self, total):
        self.log.append("added")
        return total + 1


@case
def a_generator_takes_turns_with_what_reads_it():
    log, add = [], 5
    totals = sum(Noting(log) for _ in "ab"), sum((Noting(log) for _ in "ab"), add)
    min((Noting(log) for _ in "ab"), key=lambda each: log.append("key") or 0)
    return log, totals, sum(add + sum(k for k in range(n)) for n in range(4))


@case
def local_imports():
    import cmath
    from itertools import pairwise as pairs

    return cmath.pi, list(pairs("abc")), list(itertools.chain.from_iterable(["ab", "c"]))


@pytest.mark.parametrize("function", CASES, ids=lambda function: function.__name__)
def test_it_means_the_same_compiled(function):
    (result,) = same_calls([function], [function.__name__], messages=True)
    assert result[0] != "raises", result
