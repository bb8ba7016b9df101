"""Short vectors for compiled code, which read like small NumPy arrays and live in registers.

They are plain LLVM vectors, so one source serves AVX-512, AVX2 and Arm. A number beside a vector
takes that vector's type in every lane. Counts must be constants. Arrays are indexed as if flat,
unchecked. None of this can be called from Python.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from llvmlite import ir
from numba.core import cgutils, config, types
from numba.core.codegen import get_host_cpu_features
from numba.core.datamodel import models, register_default
from numba.core.imputils import lower_builtin
from numba.core.typing.templates import AbstractTemplate, infer_global, signature

# Numba checks the lane types when it compiles. They have no counterpart in Python.
Lanes: TypeAlias = Any
_Emit: TypeAlias = Callable[..., Any]
_INT32 = ir.IntType(32)

_FEATURES = get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
# The most 32-bit lanes that `take` handles well. No result may depend on it.
WIDTH = 16 if "+avx512f" in _FEATURES else 8


class _Vector(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any, count: int) -> None:
        self.dtype, self.count = dtype, count
        super().__init__(f"{dtype}x{count}")


@register_default(_Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: _Vector) -> None:
        lane = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(lane, vector.count))


class _Call:
    """One use of a primitive: its types, and ways to write its instructions."""

    def __init__(self, context: Any, builder: Any, called: Any) -> None:
        self.context, self.ir = context, builder
        self.types, self.result = called.args, called.return_type
        self.result_ir = context.get_value_type(self.result)
        self.vector: Any = _first_vector(*self.types, self.result)

    def kind(self, floating: Any, signed: Any, unsigned: Any) -> Any:
        dtype = self.vector.dtype
        if isinstance(dtype, types.Float):
            return floating
        return signed if getattr(dtype, "signed", False) else unsigned

    def widen(self, value: Any, given: Any, vector: _Vector) -> Any:
        if isinstance(given, _Vector):
            return value
        lane = self.context.cast(self.ir, value, given, vector.dtype)
        blank = ir.Constant(self.context.get_value_type(vector), ir.Undefined)
        first = self.ir.insert_element(blank, lane, _INT32(0))
        return self.ir.shuffle_vector(first, blank, _integers([0] * vector.count))

    def address(self, array: Any, start: Any, pointee: Any) -> Any:
        data = self.context.make_array(self.types[0])(self.context, self.ir, array).data
        offset = self.context.cast(self.ir, start, self.types[1], types.intp)
        return self.ir.bitcast(self.ir.gep(data, [offset]), pointee.as_pointer())

    def intrinsic(self, name: str, result: Any, *values: Any) -> Any:
        shape = ir.FunctionType(result, [value.type for value in values])
        return self.ir.call(cgutils.get_or_insert_function(self.ir.module, shape, name), values)


def _suffix(vector: _Vector) -> str:
    letter = "f" if isinstance(vector.dtype, types.Float) else "i"
    return f"v{vector.count}{letter}{vector.dtype.bitwidth}"


def _integers(values: Sequence[int]) -> Any:
    return ir.Constant(ir.VectorType(_INT32, len(values)), list(values))


def _first_vector(*given: Any) -> Any:
    return next((each for each in given if isinstance(each, _Vector)), None)


def _primitive(result: _Emit, *names: Any, widens: bool = False) -> Callable[[_Emit], _Emit]:
    """Teach Numba a function, or the operators in `names`. `result` maps types to a type."""

    def register(emit: _Emit) -> _Emit:
        class Template(AbstractTemplate):  # type: ignore[misc]
            prefer_literal = True

            def generic(self, given: Any, keywords: Any) -> Any:
                answer = result(*given)
                return None if answer is None else signature(answer, *given)

        def lower(context: Any, builder: Any, called: Any, values: Any) -> Any:
            call = _Call(context, builder, called)
            if widens:
                pairs = zip(values, call.types, strict=True)
                values = [call.widen(value, given, call.vector) for value, given in pairs]
            return emit(call, *values)

        for name in names or [emit]:
            infer_global(name, types.Function(type("Template", (Template,), {"key": name})))
            for pattern in _OPERANDS if names else [(types.VarArg(types.Any),)]:
                lower_builtin(name, *pattern)(lower)
        return emit

    return register


_OPERANDS = [(_Vector, _Vector), (_Vector, types.Number), (types.Number, _Vector)]


def _flags(*given: Any) -> Any:
    vector = _first_vector(*given)
    return vector and _Vector(types.boolean, vector.count)


def _arithmetic(name: str, *instructions: str) -> None:
    @_primitive(_first_vector, getattr(operator, name), widens=True)
    def emit(call: _Call, a: Any, b: Any) -> Any:
        return getattr(call.ir, call.kind(*instructions))(a, b)


def _compare(call: _Call, symbol: str, a: Any, b: Any) -> Any:
    build = call.ir
    return call.kind(build.fcmp_ordered, build.icmp_signed, build.icmp_unsigned)(symbol, a, b)


def _comparison(name: str, symbol: str) -> None:
    @_primitive(_flags, getattr(operator, name), widens=True)
    def emit(call: _Call, a: Any, b: Any) -> Any:
        return _compare(call, symbol, a, b)


def _rounding(name: str) -> _Emit:
    @_primitive(_first_vector)
    def emit(call: _Call, a: Any) -> Any:
        return call.intrinsic(f"llvm.{name}.{_suffix(call.vector)}", a.type, a)

    return emit


_arithmetic("add", "fadd", "add", "add")
_arithmetic("sub", "fsub", "sub", "sub")
_arithmetic("mul", "fmul", "mul", "mul")
_arithmetic("truediv", "fdiv", "", "")
_arithmetic("and_", "", "and_", "and_")
_arithmetic("or_", "", "or_", "or_")
_arithmetic("lshift", "", "shl", "shl")
_arithmetic("rshift", "", "ashr", "lshr")
_comparison("lt", "<")
_comparison("gt", ">")
_comparison("le", "<=")
_comparison("ge", ">=")
floor, ceil, rint, magnitude, root = map(_rounding, ["floor", "ceil", "rint", "fabs", "sqrt"])


@_primitive(_first_vector, widens=True)
def at_most(call: _Call, value: Any, limit: Any) -> Any:
    """The smaller in each lane. A NaN value gives the limit."""
    return call.ir.select(_compare(call, "<", value, limit), value, limit)


@_primitive(_first_vector, widens=True)
def at_least(call: _Call, value: Any, limit: Any) -> Any:
    """The larger in each lane. A NaN value gives the limit."""
    return call.ir.select(_compare(call, ">", value, limit), value, limit)


@_primitive(_first_vector, widens=True)
def clamp(call: _Call, value: Any, low: Any, high: Any) -> Any:
    """A NaN value gives `low`."""
    return at_most(call, at_least(call, value, low), high)


@_primitive(lambda flags, yes, no: _first_vector(yes, no))
def where(call: _Call, flags: Any, yes: Any, no: Any) -> Any:
    yes, no = (
        call.widen(yes, call.types[1], call.result),
        call.widen(no, call.types[2], call.result),
    )
    return call.ir.select(flags, yes, no)


@_primitive(_first_vector, widens=True)
def multiply_add(call: _Call, a: Any, b: Any, c: Any) -> Any:
    """a * b + c on floats, in one instruction where there is one."""
    return call.intrinsic(f"llvm.fmuladd.{_suffix(call.vector)}", a.type, a, b, c)


@_primitive(_first_vector, widens=True)
def high_product(call: _Call, a: Any, b: Any) -> Any:
    """(a * b) >> 16 on uint16 lanes, without overflow."""
    return call.intrinsic(f"llvm.umul.fix.{_suffix(call.vector)}", a.type, a, b, _INT32(16))


@_primitive(lambda lanes, dtype: _Vector(dtype.instance_type, lanes.count))
def convert(call: _Call, lanes: Any, dtype: Any) -> Any:
    """As `astype`. Floats are cut towards zero, and must fit."""
    old, new, build = call.vector.dtype, call.result.dtype, call.ir
    grows = new.bitwidth > old.bitwidth
    if isinstance(new, types.Float):
        change = call.kind(build.fpext if grows else build.fptrunc, build.sitofp, build.uitofp)
    else:
        resize = (build.sext, build.zext) if grows else (build.trunc, build.trunc)
        change = call.kind(build.fptosi, *resize)
    return change(lanes, call.result_ir)


def _viewed(lanes: _Vector, dtype: Any) -> _Vector:
    new = dtype.instance_type
    return _Vector(new, lanes.count * lanes.dtype.bitwidth // new.bitwidth)


@_primitive(_viewed)
def view(call: _Call, lanes: Any, dtype: Any) -> Any:
    """The same bits as lanes of another type."""
    return call.ir.bitcast(lanes, call.result_ir)


def shuffle(order: Sequence[int]) -> _Emit:
    """Make a function that takes the lanes of a vector in this order."""

    @_primitive(lambda lanes: _Vector(lanes.dtype, len(order)))
    def emit(call: _Call, lanes: Any) -> Any:
        return call.ir.shuffle_vector(lanes, lanes, _integers(order))

    return emit


@_primitive(lambda lanes, indices: _Vector(lanes.dtype, indices.count))
def take(call: _Call, lanes: Any, indices: Any) -> Any:
    """`lanes[indices]`. Compilers know this pattern, and make one instruction of it."""
    taken = call.result_ir(ir.Undefined)
    for place in map(_INT32, range(call.result.count)):
        value = call.ir.extract_element(lanes, call.ir.extract_element(indices, place))
        taken = call.ir.insert_element(taken, value, place)
    return taken


@_primitive(_first_vector)
def running_total(call: _Call, lanes: Any) -> Any:
    """As `cumsum`, on whole numbers."""
    count = call.vector.count
    for power in range(count.bit_length() - 1):
        earlier = [lane - 2**power if lane >= 2**power else count for lane in range(count)]
        moved = call.ir.shuffle_vector(lanes, lanes.type(None), _integers(earlier))
        lanes = call.ir.add(lanes, moved)
    return lanes


@_primitive(lambda lanes, index: lanes.dtype)
def lane(call: _Call, lanes: Any, index: Any) -> Any:
    return call.ir.extract_element(lanes, index)


def _counted(dtype: Any, count: Any) -> Any:
    is_constant = isinstance(count, types.IntegerLiteral)
    return _Vector(types.unliteral(dtype), count.literal_value) if is_constant else None


@_primitive(_counted)
def repeat(call: _Call, value: Any, count: Any) -> Any:
    return call.widen(value, call.types[0], call.result)


@_primitive(lambda count: _counted(types.int32, count))
def counting(call: _Call, count: Any) -> Any:
    """0, 1, 2 and so on, as int32."""
    return _integers(range(call.result.count))


@_primitive(lambda array, start, count: _counted(array.dtype, count))
def load(call: _Call, array: Any, start: Any, count: Any) -> Any:
    return call.ir.load(call.address(array, start, call.result_ir), align=1)


@_primitive(lambda array, start, lanes: types.none if array.dtype == lanes.dtype else None)
def store(call: _Call, array: Any, start: Any, lanes: Any) -> Any:
    call.ir.store(lanes, call.address(array, start, lanes.type), align=1)
    return call.context.get_dummy_value()


@_primitive(lambda array, start, flags: _Vector(array.dtype, flags.count))
def load_some(call: _Call, array: Any, start: Any, flags: Any) -> Any:
    """Read only the flagged lanes. The others are 0."""
    address, zeros = call.address(array, start, call.result_ir), call.result_ir(None)
    name = f"llvm.masked.load.{_suffix(call.result)}.p0"
    return call.intrinsic(name, call.result_ir, address, _INT32(1), flags, zeros)


@_primitive(lambda array, start, lanes, flags: types.none)
def store_some(call: _Call, array: Any, start: Any, lanes: Any, flags: Any) -> Any:
    """Write only the flagged lanes."""
    name, address = (
        f"llvm.masked.store.{_suffix(call.vector)}.p0",
        call.address(array, start, lanes.type),
    )
    call.intrinsic(name, ir.VoidType(), lanes, address, _INT32(1), flags)
    return call.context.get_dummy_value()


def _run_addresses(call: _Call, array: Any, start: Any, offsets: Any, run: Any) -> list[Any]:
    first = call.address(array, start, run.element)
    steps = [call.ir.extract_element(offsets, _INT32(n)) for n in range(offsets.type.count)]
    return [call.ir.bitcast(call.ir.gep(first, [step]), run.as_pointer()) for step in steps]


def _runs(array: Any, start: Any, offsets: _Vector, length: Any) -> Any:
    run = _counted(array.dtype, length)
    return run and _Vector(array.dtype, run.count * offsets.count)


@_primitive(_runs)
def load_runs(call: _Call, array: Any, start: Any, offsets: Any, length: Any) -> Any:
    """Read `length` elements at each offset from `start`, as one vector."""
    run = ir.VectorType(call.result_ir.element, call.types[3].literal_value)
    parts = [call.ir.load(at, align=1) for at in _run_addresses(call, array, start, offsets, run)]
    while len(parts) > 1:
        both = _integers(range(2 * parts[0].type.count))
        parts = [call.ir.shuffle_vector(*parts[n : n + 2], both) for n in range(0, len(parts), 2)]
    return parts[0]


@_primitive(lambda array, start, offsets, lanes: types.none)
def store_runs(call: _Call, array: Any, start: Any, offsets: Any, lanes: Any) -> Any:
    """Undo `load_runs`."""
    run = ir.VectorType(lanes.type.element, lanes.type.count // offsets.type.count)
    for n, at in enumerate(_run_addresses(call, array, start, offsets, run)):
        part = _integers(range(n * run.count, (n + 1) * run.count))
        call.ir.store(call.ir.shuffle_vector(lanes, lanes, part), at, align=1)
    return call.context.get_dummy_value()


@_primitive(lambda flags: types.uint64)
def bits(call: _Call, flags: Any) -> Any:
    """The lanes of a comparison as the bits of a uint64, the first lane lowest."""
    return call.ir.zext(call.ir.bitcast(flags, ir.IntType(call.vector.count)), call.result_ir)


@_primitive(lambda word: types.int64)
def lowest_bit(call: _Call, word: Any) -> Any:
    """The place of a uint64's lowest set bit, or 64."""
    return call.intrinsic("llvm.cttz.i64", word.type, word, cgutils.false_bit)


@_primitive(lambda word: types.int64)
def bit_count(call: _Call, word: Any) -> Any:
    return call.intrinsic("llvm.ctpop.i64", word.type, word)


@_primitive(lambda word: types.int64)
def bit_length(call: _Call, word: Any) -> Any:
    zeros = call.intrinsic("llvm.ctlz.i64", word.type, word, cgutils.false_bit)
    return call.ir.sub(word.type(64), zeros)


@_primitive(lambda array, start: types.none)
def prefetch(call: _Call, array: Any, start: Any) -> Any:
    """Start fetching an element into the cache."""
    for_reading, keep, is_data = _INT32(0), _INT32(3), _INT32(1)
    address = call.address(array, start, ir.IntType(8))
    call.intrinsic("llvm.prefetch.p0", ir.VoidType(), address, for_reading, keep, is_data)
    return call.context.get_dummy_value()


@_primitive(lambda array, start: array.dtype)
def take_ticket(call: _Call, array: Any, start: Any) -> Any:
    """Add 1 to an element and give its old value. No two threads get the same."""
    counter = call.address(array, start, call.result_ir)
    return call.ir.atomic_rmw("add", counter, call.result_ir(1), "monotonic")
