"""Vectors in LLVM's IR, with Python's operators, and the elementary functions on them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np
from llvmlite import binding, ir

# At least two registers, so that a processor has other work while it waits for each result.
LANES = 32 if binding.get_host_cpu_features().get("avx512f") else 16
BIT, INT, LONG, FLOAT = ir.IntType(1), ir.IntType(32), ir.IntType(64), ir.FloatType()
BITS, INTS, FLOATS = (ir.VectorType(each, LANES) for each in (BIT, INT, FLOAT))
DOUBLES = ir.VectorType(ir.DoubleType(), LANES)
POINTER = ir.PointerType()

# Adding this rounds a float to a whole number, which is then in its low bits.
_ROUNDER = 1.5 * 2**23


class Code(ir.IRBuilder):  # type: ignore[misc]
    """A builder that also has vectors, loops and intrinsics."""

    def splat(self, scalar: Any) -> Vector:
        empty = ir.VectorType(scalar.type, LANES)(ir.Undefined)
        first = self.insert_element(empty, scalar, INT(0))
        return Vector(self, self.shuffle_vector(first, empty, INTS(None)))

    def constant(self, number: float, kind: Any = FLOATS) -> Vector:
        return Vector(self, _constant(number, kind.element))

    def counting(self) -> Vector:
        return Vector(self, INTS(list(range(LANES))))

    def intrinsic(self, name: str, result: Any, *arguments: Any) -> Any:
        function = self.module.globals.get(name)
        if function is None:
            kind = ir.FunctionType(result, [each.type for each in arguments])
            function = ir.Function(self.module, kind, name)
        return self.call(function, arguments)

    def outlined(self, body: Callable[..., Vector], operands: list[Vector]) -> Vector:
        """`body(*operands)` on floats, as a call of a function that is written once."""
        name = f"vector_{body.__name__}"
        function = self.module.globals.get(name)
        if function is None:
            kind = ir.FunctionType(FLOATS, [FLOATS] * len(operands))
            function = ir.Function(self.module, kind, name)
            function.linkage = "internal"
            function.attributes.add("nounwind")
            code = Code(function.append_basic_block())
            code.ret(body(*[Vector(code, each) for each in function.args]).value)
        return Vector(self, self.call(function, [each.value for each in operands]))

    def read(self, start: Any, index: Any, kind: Any) -> Any:
        """From element `index` of an array of 32-bit numbers."""
        return self.load(self.address(start, index), typ=kind, align=4)

    def address(self, start: Any, index: Any) -> Any:
        return self.gep(start, [INT(index) if type(index) is int else index], source_etype=INT)

    def variable(self, kind: Any, count: int = 1) -> Any:
        """Room on the stack, made once however often this place is reached."""
        here, entry = self.block, self.function.entry_basic_block
        self.position_at_start(entry)
        room = self.alloca(kind, count)
        room.type = POINTER
        self.position_at_end(here)
        return room

    def prefetch(self, address: Any) -> None:
        self.intrinsic("llvm.prefetch.p0", ir.VoidType(), address, INT(0), INT(3), INT(1))

    def joined(self, parts: list[Any]) -> Any:
        """Vectors end to end. Their number is a power of two."""
        while len(parts) > 1:
            count = 2 * parts[0].type.count
            order = ir.VectorType(INT, count)(list(range(count)))
            parts = [self.shuffle_vector(*parts[n : n + 2], order) for n in range(0, len(parts), 2)]
        return parts[0]

    def least(self, a: Any, b: Any) -> Any:
        return self.select(self.icmp_signed("<", a, b), a, b)

    @contextmanager
    def loop(self, start: Any, stop: Any, step: int = 1) -> Iterator[Any]:
        """It runs at least once."""
        before, body = self.block, self.append_basic_block()
        self.branch(body)
        self.position_at_end(body)
        counter = self.phi(INT)
        counter.add_incoming(start, before)
        yield counter
        following, after = self.add(counter, INT(step)), self.append_basic_block()
        counter.add_incoming(following, self.block)
        self.cbranch(self.icmp_signed("<", following, stop), body, after)
        self.position_at_end(after)


@cache
def _constant(number: float, kind: Any) -> Any:
    """Each is spelt out only once."""
    return ir.VectorType(kind, LANES)([int(number) if kind == INT else float(number)] * LANES)


class Vector:
    """Floats, doubles, 32-bit integers or bits. A Python number beside one takes its type."""

    may_be_nan = True

    def __init__(self, code: Code, value: Any) -> None:
        self.code, self.value = code, value

    @property
    def is_float(self) -> bool:
        return not isinstance(self.value.type.element, ir.IntType)

    def like(self, other: Vector | float) -> Vector:
        if isinstance(other, Vector):
            return other
        return self.code.constant(other, self.value.type)

    def _joined(self, name: str, other: Vector | float) -> Vector:
        pair = self.value, self.like(other).value
        if self.is_float:
            # Doubles must round as NumPy's do, so only floats have sums fused with products.
            flags = ("contract",) if self.value.type.element is FLOAT else ()
            return Vector(self.code, getattr(self.code, f"f{name}")(*pair, flags=flags))
        return Vector(self.code, getattr(self.code, name)(*pair))

    def __add__(self, other: Vector | float) -> Vector:
        return self._joined("add", other)

    def __sub__(self, other: Vector | float) -> Vector:
        return self._joined("sub", other)

    def __rsub__(self, other: float) -> Vector:
        return self.like(other) - self

    def __mul__(self, other: Vector | float) -> Vector:
        return self._joined("mul", other)

    def __truediv__(self, other: Vector | float) -> Vector:
        """Integers give doubles, as in NumPy."""
        if self.is_float:
            return self._joined("div", other)
        return Vector(self.code, self.code.sitofp(self.value, DOUBLES)) / other

    __radd__, __rmul__ = __add__, __mul__

    def __and__(self, other: Vector | int) -> Vector:
        return self._joined("and_", other)

    def __or__(self, other: Vector | int) -> Vector:
        return self._joined("or_", other)

    def __xor__(self, other: Vector | int) -> Vector:
        return self._joined("xor", other)

    def __lshift__(self, count: int) -> Vector:
        return self._joined("shl", count) if count else self

    def __rshift__(self, count: int) -> Vector:
        return self._joined("lshr", count) if count else self

    def __invert__(self) -> Vector:
        return Vector(self.code, self.code.not_(self.value))

    def __neg__(self) -> Vector:
        return Vector(self.code, self.code.fneg(self.value))

    def __abs__(self) -> Vector:
        return self.called("fabs")

    def __lt__(self, other: Vector | float) -> Vector:
        return self.compared("<", other)

    def __gt__(self, other: Vector | float) -> Vector:
        return self.compared(">", other)

    def compared(self, relation: str, other: Vector | float) -> Vector:
        """Floats are false beside NaN, and integers are unsigned."""
        compare = self.code.fcmp_ordered if self.is_float else self.code.icmp_unsigned
        return Vector(self.code, compare(relation, self.value, self.like(other).value))

    def called(self, name: str) -> Vector:
        kind = self.value.type
        function = f"llvm.{name}.v{LANES}{kind.element.intrinsic_name}"
        return Vector(self.code, self.code.intrinsic(function, kind, self.value))

    def where(self, test: Vector, other: Vector | float) -> Vector:
        """This where the test holds, and the other elsewhere."""
        return Vector(self.code, self.code.select(test.value, self.value, self.like(other).value))

    def at_most(self, bound: Vector | float) -> Vector:
        """NaN gives the bound."""
        return self.where(self < bound, bound)

    def at_least(self, bound: Vector | float) -> Vector:
        return self.where(self > bound, bound)

    def clamped(self, low: float, high: float) -> Vector:
        """NaN stays."""
        return self.like(high).at_most(self.like(low).at_least(self))

    def to_floats(self) -> Vector:
        return Vector(self.code, self.code.sitofp(self.value, FLOATS))

    def to_ints(self) -> Vector:
        """Cut towards 0. What is out of range gives some integer, and never undefined behaviour."""
        cut = self.code.fptosi(self.value, INTS)
        frozen = ir.Instruction(self.code.block, INTS, "freeze", [cut])
        self.code._insert(frozen)
        return Vector(self.code, frozen)

    def viewed(self) -> Vector:
        """The same bits, as integers if they were floats, and the other way round."""
        return Vector(self.code, self.code.bitcast(self.value, INTS if self.is_float else FLOATS))

    def any(self) -> Any:
        bits = self.code.bitcast(self.value, ir.IntType(LANES))
        return self.code.icmp_unsigned("!=", bits, bits.type(0))

    def or_nan(self, other: Vector) -> Vector:
        """This, or NaN where the other is."""
        is_nan = other.compared("uno", other).value
        return (self.viewed() | Vector(self.code, self.code.sext(is_nan, INTS))).viewed()


def _fitted(fn: Callable[[Any], Any], low: float, high: float, degree: int) -> list[float]:
    """The polynomial through a function at Chebyshev's nodes, highest power first."""
    nodes = np.cos(np.pi * (np.arange(degree + 1) + 0.5) / (degree + 1))
    places = low + (high - low) * (nodes + 1) / 2
    return [float(each) for each in np.linalg.solve(np.vander(places), fn(places))]


# Each is within 3e-7, and leaves out a first term that is then exact.
_SINE = _fitted(lambda s: (np.sin(s**0.5) / s**0.5 - 1) / s, 0, (math.pi / 2) ** 2, 3)
_EXP2 = _fitted(lambda f: np.expm1(f * math.log(2)) / f, -0.5, 0.501, 4)
_LOG2 = _fitted(lambda t: np.log2(1 + t) / t, 0.5**0.5 - 1, 2**0.5 - 1, 7)
_ARCTAN = _fitted(lambda s: (np.arctan(s**0.5) / s**0.5 - 1) / s, 0, 1, 6)
_PI_HIGH = 3.140625  # Its few bits make its multiples exact.
_ROOT_HALF_BITS = 0x3F3504F3


def _polynomial(x: Vector, factors: Sequence[float]) -> Vector:
    total = x * factors[0] + factors[1]
    for factor in factors[2:]:
        total = total * x + factor
    return total


def sin(x: Vector) -> Vector:
    shifted = x * (1 / math.pi) + _ROUNDER
    halves = shifted - _ROUNDER
    rest = x - halves * _PI_HIGH - halves * (math.pi - _PI_HIGH)
    rest = (rest.viewed() ^ shifted.viewed() << 31).viewed()
    square = rest * rest
    return (_polynomial(square, _SINE) * (square * rest) + rest).clamped(-1, 1)


def exp2(x: Vector) -> Vector:
    x = x.clamped(-127, 128)
    shifted = x + (_ROUNDER + 127)
    rest = x - (shifted - (_ROUNDER + 127))
    return (_polynomial(rest, _EXP2) * rest + 1) * (shifted.viewed() << 23).viewed()


def log2(x: Vector) -> Vector:
    bits = x.viewed() + (0x3F800000 - _ROOT_HALF_BITS)
    rest = ((bits & 0x7FFFFF) + _ROOT_HALF_BITS).viewed() - 1
    usual = _polynomial(rest, _LOG2) * rest + ((bits >> 23) - 127).to_floats()
    special = x.like(-math.inf).where(x.compared("==", 0), math.nan)
    return usual.where(x < math.inf, x).where(x > 0, special)


def atan2(y: Vector, x: Vector) -> Vector:
    across, down = abs(x), abs(y)
    ratio = across.at_most(down) / down.at_least(across.like(1e-37).at_least(across))
    square = ratio * ratio
    angle = _polynomial(square, _ARCTAN) * (square * ratio) + ratio
    angle = (math.pi / 2 - angle).where(down > across, angle)
    angle = (math.pi - angle).where(x < 0, angle)
    return (angle.viewed() | y.viewed() & 0x80000000).viewed()
