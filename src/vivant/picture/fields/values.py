"""Stand-ins for arrays, which record what is done to them.

Painters compute in 32 bits, in which a time of a month has steps of a quarter of a second. So a
`Value` is a recorded step plus an `offset` in 64 bits. Sums and scalings carry the offset along,
and whatever repeats, such as a sine, first takes its whole periods out of it. A time that is a
factor, as in `speed * t`, is kept in `terms` for the same purpose.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any, NoReturn

import numpy as np

from vivant import limits
from vivant.errors import VivantError
from vivant.geometry.arrays import Symbolic
from vivant.picture.fields.functions import ARRAY_FUNCTIONS, UFUNCS, choose
from vivant.picture.fields.tape import ONE, ZERO, Tape

# Before a scaling, all of an offset but a multiple of this joins the step. So `(i + 1) * k` rounds
# as `i * k` does one cell on, which a hash of cells depends on.
_GRAIN = 512.0
# From here up, 32 bits round a product to steps that show in a sine.
_LARGE = 8192.0
_MOST_TERMS = 32
_NUMBERS = float, int, np.number, np.bool_
_NO_NUMBER = (
    "In a field, `x` and `y` stand for all points at once, so they are not one number. Write "
    "np.sin for math.sin, np.floor for int, and v.sample(array, u, v) for array[i]."
)


def _operator(name: str) -> tuple[Any, Any]:
    """The method and its reflection. Nearly all calls skip `apply`, since each frame has many."""
    function = UFUNCS[name]

    def forward(a: Any, b: Any) -> Any:
        kind = type(b)
        is_plain = kind is float or kind is int or (kind is Value and b.tape is a.tape)
        return function(a, b) if is_plain and type(a) is Value else apply(name, a, b)

    def reflected(b: Any, a: Any) -> Any:
        is_plain = (type(a) is float or type(a) is int) and type(b) is Value
        return function(a, b) if is_plain else apply(name, a, b)

    return forward, reflected


class _Operators(Symbolic):
    __slots__ = ()
    tape: Tape

    __add__, __radd__ = _operator("add")
    __sub__, __rsub__ = _operator("subtract")
    __mul__, __rmul__ = _operator("multiply")
    __truediv__, __rtruediv__ = _operator("divide")
    __floordiv__, __rfloordiv__ = _operator("floor_divide")
    __mod__, __rmod__ = _operator("remainder")
    __pow__, __rpow__ = _operator("power")
    __and__, __rand__ = _operator("bitwise_and")
    __or__, __ror__ = _operator("bitwise_or")
    __xor__, __rxor__ = _operator("bitwise_xor")
    __lshift__, __rlshift__ = _operator("left_shift")
    __rshift__, __rrshift__ = _operator("right_shift")
    __divmod__, __rdivmod__ = _operator("divmod")
    __lt__, __gt__ = _operator("less")
    __le__, __ge__ = _operator("less_equal")

    def __eq__(self, other: object) -> Any:
        return apply("equal", self, other)

    def __ne__(self, other: object) -> Any:
        return apply("not_equal", self, other)

    def __neg__(self) -> Any:
        return apply("negative", self)

    def __pos__(self) -> Any:
        return self

    def __abs__(self) -> Any:
        return apply("absolute", self)

    def __invert__(self) -> Any:
        return apply("invert", self)

    def __bool__(self) -> NoReturn:
        raise VivantError(
            "A field cannot branch on `x` or `y`. Write np.where(test, a, b) for `if`, & and | "
            "for `and` and `or`, and np.minimum and np.maximum for min and max."
        )

    def __float__(self) -> NoReturn:
        raise VivantError(_NO_NUMBER)

    def __int__(self) -> NoReturn:
        raise VivantError(_NO_NUMBER)

    def __round__(self, digits: int = 0) -> NoReturn:
        raise VivantError("In a field, write np.round for round.")

    def __array__(self, *_: Any, **__: Any) -> NoReturn:
        raise VivantError(
            "In a field, `x` and `y` cannot go into an array or index one. Write (r, g, b) for "
            "np.array([r, g, b]), np.minimum(a, b) for np.min([a, b], axis=0), and "
            "v.sample(array, u, v) for array[i]."
        )

    def __setitem__(self, key: Any, value: Any) -> NoReturn:
        raise VivantError("In a field, write a = np.where(test, b, a) for a[test] = b.")

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        # `array += x` only needs its name bound to the result.
        is_in_place = "out" in options and type(inputs[0]) is np.ndarray
        if is_in_place and options["out"][0] is inputs[0]:
            del options["out"]
        if method != "__call__" or options:
            raise unsupported(f"np.{ufunc.__name__} with `{min(options, default=method)}`")
        return apply(ufunc.__name__, *inputs)

    def __array_function__(self, function: Any, types: Any, args: Any, options: Any) -> Any:
        if function.__name__ not in ARRAY_FUNCTIONS:
            raise unsupported(f"np.{function.__name__}")
        return ARRAY_FUNCTIONS[function.__name__](self, *args, **options)

    @property
    def shape(self) -> NoReturn:
        """Any answer would give `rng.random(x.shape)` one number for all points."""
        raise VivantError(
            "In a field, `x` and `y` have no shape. Write np.zeros_like(x) for np.zeros(x.shape), "
            "and v.noise(x, y) for random numbers."
        )

    def copy(self) -> Any:
        return self

    def round(self, decimals: int = 0) -> Any:
        return ARRAY_FUNCTIONS["round"](self, self, decimals)

    def apply(self, name: str, *operands: Any) -> Any:
        return apply(name, *operands, tape=self.tape)

    def clip(self, min: Any = None, max: Any = None) -> Any:
        return ARRAY_FUNCTIONS["clip"](self, self, min, max)

    def astype(self, dtype: Any) -> Any:
        kind = np.dtype(dtype).kind
        return self != 0 if kind == "b" else apply("positive" if kind == "f" else "trunc", self)

    def filled(self, like: Any, value: Any) -> Any:
        """A number as a stand-in, with as many channels as `like`."""
        if isinstance(value, Symbolic):
            return value
        made = Value(self.tape, ZERO, float(value))
        return Channels(self.tape, [made] * len(like.parts)) if type(like) is Channels else made

    def stacked(self, parts: Sequence[Any]) -> Channels:
        """Numbers, stand-ins and short rows of them, side by side."""
        found = [as_operand(part) for part in parts]
        rows = [part if type(part) is list else [part] for part in found]
        return Channels(self.tape, [each for row in rows for each in row])

    def rgba(self) -> Channels:
        """As four channels in 0..1."""
        parts = as_operand(self)
        if type(parts) is not list or len(parts) not in (3, 4):
            raise VivantError("A colour has three or four channels. Use v.colormap for a number.")
        clamped = Channels(self.tape, parts).clip(0, 1).parts
        return Channels(self.tape, [*clamped, 1.0][:4])

    def looked_up(self, array: Any, index: Any) -> Any:
        """The element or the channels in a cell of a grid, counted row by row."""
        tape, depth = self.tape, array.shape[2] if array.ndim == 3 else 0
        slot = next((n for n, each in enumerate(tape.originals) if each is array), None)
        if slot is None:
            slot = len(tape.arrays)
            limits.FIELD_ARRAYS.check(slot + 1, " Join some with np.dstack.")
            limits.FIELD_ELEMENTS.check(array.size)
            tape.arrays.append(as_singles(array))
            tape.originals.append(array)
        first = tape.record(("uint", step_of(tape, index * depth if depth else index)))
        places = [tape.record(("uadd", first, tape.record(("uconst", n)))) for n in range(1, depth)]
        found = [Value(tape, tape.record(("load", each, slot))) for each in (first, *places)]
        return Channels(tape, found) if depth else found[0]

    def noise_of(self, axes: Sequence[Any], seed: int, octaves: int) -> Any:
        rows = _broadcast([as_operand(axis) for axis in axes])
        if rows is not None:
            return Channels(self.tape, [self.noise_of(row, seed, octaves) for row in rows])
        tape, places, words = self.tape, [], [seed]
        for axis in map(as_operand, axes):
            offset = (axis.offset or 0.0) if type(axis) is Value else axis
            cell = math.floor(offset) if math.isfinite(offset) else 0
            places.append(step_of(tape, axis - cell))
            words.append(cell)
        first = len(tape.inputs)
        for word in words:  # In halves, each of which 32-bit floats hold exactly.
            tape.inputs += word // 65536 % 65536, word % 65536
        return Value(tape, tape.record(("noise", octaves, first, *places)))


class Value(_Operators):
    """A number for each point. One that came from a comparison has that step as its `test`."""

    ndim = 1
    test: int | None = None
    # Only if it has a large factor: the values or numbers, and factors, whose sum it is.
    terms: list[tuple[Any, float]] | None = None

    def __init__(self, tape: Tape, step: int, offset: float | None = None) -> None:
        self.tape, self.step, self.offset = tape, step, offset
        self._sum = step if offset is None else None

    def __repr__(self) -> str:
        return "<a field's value at each point>"

    def __getitem__(self, key: Any) -> Any:
        if type(key) is tuple and len(key) == 1 and key[0] is Ellipsis:
            return self
        if type(key) is not tuple or key[-1] is not None:
            raise unsupported("indexing, other than x[..., None]")
        return Channels(self.tape, [self])

    def total(self) -> int:
        """The step that holds all of it, in 32 bits."""
        if self._sum is None:
            self._sum = self.tape.record(("add", self.step, self.tape.number(self.offset or 0.0)))
        return self._sum

    def truth(self) -> int:
        return self.test if self.test is not None else (self != 0).test

    def op(self, name: str, other: Any = None) -> Value:
        tape, step = self.tape, self.total()
        step = tape.record((name, step) if other is None else (name, step, step_of(tape, other)))
        return Value(tape, step)

    def tested(self, *step: Any) -> Value:
        test = self.tape.record(step)
        made = Value(self.tape, self.tape.record(("select", test, ONE, ZERO)))
        made.test = test
        return made

    def at(self, offset: float | None) -> Value:
        """The same step, with another offset."""
        return Value(self.tape, self.step, offset)

    def made(self, *step: Any) -> Value:
        return Value(self.tape, self.tape.record(step))

    def operand(self, other: Any) -> int:
        return step_of(self.tape, other)

    def plus(self, other: Any, sign: int = 1) -> Value:
        tape, own = self.tape, self.offset
        if type(other) is not Value:
            made, terms = Value(tape, self.step, (own or 0.0) + sign * other), None
        else:
            step, its = (
                tape.record(("add" if sign > 0 else "sub", self.step, other.step)),
                other.offset,
            )
            made = Value(tape, step, own if its is None else (own or 0.0) + sign * its)
            terms = other.terms
        if self.terms or terms:
            added = [(part, sign * k) for part, k in terms or [(other, 1.0)]]
            made.terms = (self.terms or [(self, 1.0)]) + added
            made.terms = made.terms if len(made.terms) < _MOST_TERMS else None
        return made

    def times(self, factor: Any) -> Value:
        if type(factor) is Value:
            made = self.op("mul", factor)
            for a, b in (self, factor), (factor, self):
                if a.offset and _LARGE < abs(a.offset) < math.inf:
                    made.terms = [(a.at(None).op("mul", b), 1.0), (b, a.offset)]
            return made
        return self.scaled("mul", factor, factor, _GRAIN)

    def over(self, divisor: float) -> Value:
        """A product is quicker, but `i * (1 / 41)` falls short of 1 at 41, which a floor shows."""
        if divisor and not self.tape.may_be_whole(self.step):
            return self.times(1 / divisor)
        grain = _GRAIN * max(abs(divisor), 1)
        return self.scaled("div", divisor, 1 / divisor if divisor else math.inf, grain)

    def scaled(self, name: str, operand: float, factor: float, grain: float) -> Value:
        tape, step, offset, rest = self.tape, self.step, self.offset, None
        if offset is not None:
            rest = (
                (offset + grain / 2) // grain * grain
                if math.isfinite(factor + offset + grain)
                else 0.0
            )
            step = tape.record(("add", step, tape.number(offset - rest)))
            rest = rest and (rest * operand if name == "mul" else rest / operand)
        made = Value(tape, tape.record((name, step, tape.number(operand))), rest)
        return made.scaled_from(self, factor)

    def scaled_from(self, other: Value, factor: float) -> Value:
        """Itself, having noted that it is this product."""
        if other.terms or _LARGE < abs(factor) < math.inf:
            self.terms = [(part, k * factor) for part, k in other.terms or [(other, 1.0)]]
        return self

    def wrapped(self, period: float) -> Value:
        """The same but for whole periods, which are taken out of each large product."""
        if not (self.terms and period):
            return self
        total: Any = 0.0
        for part, k in self.terms:
            if type(part) is Value:
                total, part = total + (part.offset or 0.0) * k, part.at(None)
                # Digit by digit, since each times a factor of under one period is exact enough.
                for n in range(3 if abs(k) > _LARGE else 0):
                    k, part = (k / 256, part * 256) if n else (k, part)
                    digit = part.op("floor")
                    total, part = total + digit * (k % period), part - digit
            total = total + part * k
        made: Value = total.at(total.offset)
        return made


class Channels(_Operators):
    """A few numbers for each point, such as a colour. It acts as an array of shape (..., n)."""

    __slots__ = ("parts", "tape")
    ndim = 2

    def __init__(self, tape: Tape, parts: list[Any]) -> None:
        self.tape, self.parts = tape, parts

    def __repr__(self) -> str:
        return f"<a field's {len(self.parts)} channels at each point>"

    def __iter__(self) -> Iterator[Any]:
        return iter(self.parts)

    def __getitem__(self, key: Any) -> Any:
        key = key[-1] if type(key) is tuple else key
        if isinstance(key, list):
            return Channels(self.tape, [self.parts[n] for n in key])
        return Channels(self.tape, self.parts[key]) if isinstance(key, slice) else self.parts[key]

    def __matmul__(self, weights: Any) -> Any:
        return ARRAY_FUNCTIONS["dot"](self, self, weights)

    def sum(self, axis: Any = None, keepdims: bool = False) -> Any:
        return ARRAY_FUNCTIONS["sum"](self, self, axis, keepdims)

    def mean(self, axis: Any = None, keepdims: bool = False) -> Any:
        return ARRAY_FUNCTIONS["mean"](self, self, axis, keepdims)

    def min(self, axis: Any = None, keepdims: bool = False) -> Any:
        return ARRAY_FUNCTIONS["min"](self, self, axis, keepdims)

    def max(self, axis: Any = None, keepdims: bool = False) -> Any:
        return ARRAY_FUNCTIONS["max"](self, self, axis, keepdims)

    @property
    def r(self) -> Any:
        return self.parts[0]

    @property
    def g(self) -> Any:
        return self.parts[1]

    @property
    def b(self) -> Any:
        return self.parts[2]

    @property
    def a(self) -> Any:
        return self.parts[3] if len(self.parts) > 3 else 1.0

    def fade(self, alpha: Any) -> Channels:
        """This colour with its alpha multiplied."""
        return self.stacked([*self.parts[:3], self.a * alpha])


def unsupported(what: str) -> VivantError:
    return VivantError(
        f"A field cannot use {what}. It works on each point alone: write it with arithmetic, "
        "ufuncs such as np.sin, np.where and np.clip, or work out an array and use v.sample."
    )


def as_operand(value: Any) -> Any:
    """A `Value`, a Python number, or a list of those with one for each channel."""
    kind = type(value)
    if kind is Value or kind is float or kind is int or kind is bool:
        return value
    if kind is Channels:
        return value.parts
    if isinstance(value, np.ndarray) and (value.ndim > 1 or value.size > _MOST_CHANNELS):
        raise VivantError("In a field, read an array with v.sample(array, u, v).")
    if isinstance(value, np.ndarray | np.generic):
        return as_operand(value.tolist())
    if isinstance(value, tuple | list):
        parts = [as_operand(part) for part in value]
        return [part[0] if type(part) is list and len(part) == 1 else part for part in parts]
    if isinstance(value, complex):
        raise VivantError("A field has no complex numbers. Keep their two parts in two variables.")
    if isinstance(value, str):
        raise VivantError(f"In a field's arithmetic, write v.color({value!r:.40}) for a colour.")
    if not isinstance(value, _NUMBERS):
        raise VivantError(f"A field works with numbers and colours, not {kind.__name__}.")
    return float(value)


def as_singles(array: Any) -> bytes:
    with np.errstate(over="ignore"):
        return np.asarray(array, np.float32).tobytes()


def step_of(tape: Tape, value: Any) -> int:
    return _own(tape, value).total() if type(value) is Value else tape.number(value)


def apply(name: str, *given: Any, tape: Tape | None = None) -> Any:
    """A ufunc, or `where`, by its name. Without `tape`, the first or last operand has one."""
    function = choose if name == "where" else UFUNCS.get(name)
    if function is None:
        raise unsupported(f"np.{name}")
    tape = tape or given[0 if isinstance(given[0], Symbolic) else -1].tape
    operands = [as_operand(each) for each in given]
    rows = _broadcast(operands)
    if rows is None:
        return _call(tape, function, operands)
    return Channels(tape, [_call(tape, function, row) for row in rows])


def _call(tape: Tape, function: Any, operands: list[Any]) -> Any:
    has_value = False
    for each in operands:
        if type(each) is Value:
            has_value = _own(tape, each) is each
    if not has_value:
        operands[0] = Value(tape, ZERO, float(operands[0]))
    return function(*operands)


def _own(tape: Tape, value: Value) -> Value:
    if value.tape is not tape:
        raise VivantError("This field uses the `x` or `y` of another. Use those that it is given.")
    return value


def _broadcast(operands: list[Any]) -> list[list[Any]] | None:
    """The operands for each channel, if any has channels."""
    counts = [len(each) for each in operands if type(each) is list]
    if not counts:
        return None
    most = max(counts)
    if any(1 != count != most for count in counts):
        raise VivantError(f"Cannot combine {min(counts)} channels with {most}. Take c[..., :3].")
    return [
        [each[n % len(each)] if type(each) is list else each for each in operands]
        for n in range(most)
    ]


_MOST_CHANNELS = 16
