"""A program as one LLVM function, which takes tiles of the target until none is left."""

import ctypes
import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir

from vivant import limits
from vivant.paint.kernels.fields import vectors
from vivant.paint.kernels.fields.schedule import COLUMN, ROW, UNIFORM, Memo, schedule
from vivant.paint.kernels.fields.vectors import FLOAT, FLOATS, INT, INTS, LANES, LONG, Code, Vector
from vivant.picture.fields.program import Program, operands_of

# A strip of columns is this tall, so that what it computes once serves many rows.
TILE_ROWS, TILE_COLUMNS = 32, 512
_POINTER, _SLOTS = ir.PointerType(), limits.FIELD_ARRAYS.most
# An alpha from here up rounds to opaque.
_OPAQUE = 1 - 2.0**-14


class Arguments(ctypes.Structure):
    """Pixels count from the top left of the painted box."""

    _fields_ = (
        ("target", ctypes.c_void_p),
        ("under", ctypes.c_void_p),  # at least 2 x 2
        ("inputs", ctypes.c_char_p),
        ("dither", ctypes.c_void_p),  # 4 rows of LANES
        ("arrays", ctypes.c_char_p * _SLOTS),
        ("last_elements", ctypes.c_int32 * _SLOTS),
        ("stride", ctypes.c_int32),
        ("size", ctypes.c_int32 * 2),
        ("under_size", ctypes.c_int32 * 2),
        ("to_units", ctypes.c_float * 6),  # from a pixel's column and row
        ("to_under", ctypes.c_float * 6),  # likewise, to a texel's
        ("edges", ctypes.c_float * 4),
        ("pixels_per_unit", ctypes.c_float * 2),
        ("alpha", ctypes.c_float),
        ("next_tile", ctypes.c_int32),
    )


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "add": operator.add, "sub": operator.sub, "mul": operator.mul, "div": operator.truediv,
    "neg": operator.neg, "abs": abs, "lt": operator.lt,
    "and": operator.and_, "or": operator.or_, "not": operator.invert,
    "uadd": operator.add, "umul": operator.mul, "uxor": operator.xor, "uand": operator.and_,
    "ushr": operator.rshift, "uint": Vector.to_ints, "float": Vector.to_floats,
    "channel": operator.getitem,
    "sin": vectors.sin, "exp2": vectors.exp2, "log2": vectors.log2, "atan2": vectors.atan2,
    "floor": lambda a: a.called("floor"),
    "sqrt": lambda a: a.called("sqrt"),
    "le": lambda a, b: a.compared("<=", b),
    "eq": lambda a, b: a.compared("==", b),
    "select": lambda test, a, b: a.where(test, b),
}  # fmt: skip


def emit(program: Program, is_upright: bool) -> Any:
    """A module with `void paint(Arguments *)`. Any number of threads may call it together."""
    module = ir.Module(context=ir.Context())
    function = ir.Function(module, ir.FunctionType(ir.VoidType(), [_POINTER]), "paint")
    function.attributes.add("nounwind")
    _Emitter(Code(function.append_basic_block()), program, is_upright).write()
    return module


class _Emitter:
    def __init__(self, code: Code, program: Program, is_upright: bool) -> None:
        self.code, self.program, self.is_upright = code, program, is_upright
        self.rates, self.body, self.row_results = schedule(program, is_upright)
        self.values: dict[int, Any] = {}
        # Where a value is kept in memory. It is read at each use, which costs no register.
        self.readers: dict[int, Callable[[], Any]] = {}
        self.point: dict[str, Vector] = {}

    def argument(self, name: str, kind: Any, index: int = 0) -> Any:
        words = getattr(Arguments, name).offset // 4 + index * (2 if kind is _POINTER else 1)
        return self.code.read(self.code.function.args[0], words, kind)

    def numbers(self, name: str, count: int) -> list[Vector]:
        return [self.code.splat(self.argument(name, FLOAT, n)) for n in range(count)]

    def write(self) -> None:
        code = self.code
        self.run(UNIFORM)
        width, height = self.argument("size", INT), self.argument("size", INT, 1)
        across = code.udiv(code.add(width, INT(TILE_COLUMNS - 1)), INT(TILE_COLUMNS))
        take, work, finish = (code.append_basic_block() for _ in range(3))
        code.branch(take)
        code.position_at_end(take)
        counter = code.address(code.function.args[0], Arguments.next_tile.offset // 4)
        tile = code.atomic_rmw("add", counter, INT(1), "monotonic")
        top = code.mul(code.udiv(tile, across), INT(TILE_ROWS))
        left = code.mul(code.urem(tile, across), INT(TILE_COLUMNS))
        code.cbranch(code.icmp_signed("<", top, height), work, finish)
        code.position_at_end(work)
        rows = code.least(code.sub(height, top), INT(TILE_ROWS))
        self.write_tile(left, code.least(code.add(left, INT(TILE_COLUMNS)), width), top, rows)
        code.branch(take)
        code.position_at_end(finish)
        code.ret_void()

    def write_tile(self, left: Any, right: Any, top: Any, rows: Any) -> None:
        code, (a, b, c, d, e, f) = self.code, self.numbers("to_units", 6)
        target, stride = self.argument("target", _POINTER), self.argument("stride", INT)
        dither, (alpha,) = self.argument("dither", _POINTER), self.numbers("alpha", 1)
        room = code.variable(INT, TILE_ROWS * (len(self.row_results) + 1))
        kinds = self.write_rows(room, top, d, f, alpha) if self.is_upright else []
        with code.loop(left, right, LANES) as column:
            columns = code.splat(column) + code.counting()
            x, y = columns.to_floats() * a + e, columns.to_floats() * b + f
            if self.is_upright:
                self.point["x"], across = x, self.coverage(x, 0)
                self.run(COLUMN)
            slots = {n: self.forgotten(n) for n in self.body if isinstance(n, Memo)}
            with code.loop(INT(0), rows) as row:
                line = code.add(top, row)
                index = code.add(code.mul(line, stride), column)
                place = code.address(target, index)
                # No processor guesses that the next strip comes after so many other rows.
                ahead = code.address(place, 2 * LANES)
                code.intrinsic("llvm.prefetch.p0", ir.VoidType(), ahead, INT(1), INT(3), INT(1))
                if self.is_upright:
                    start = code.address(room, row)
                    for k, (n, kind) in enumerate(zip(self.row_results, kinds, strict=True)):
                        self.readers[n] = self.row_reader(start, (k + 1) * TILE_ROWS, kind)
                    cover = across * code.splat(code.read(start, 0, FLOAT))
                else:
                    down = code.splat(code.sitofp(line, FLOAT))
                    self.point = {"x": down * c + x, "y": down * d + y}
                    cover = self.coverage(self.point["x"], 0) * self.coverage(self.point["y"], 1)
                    cover *= alpha
                for part in self.body:
                    if isinstance(part, Memo):
                        self.write_memo(part, slots[part])
                    else:
                        self.values[part] = self.computed(part)
                bias = code.read(dither, code.mul(code.and_(row, INT(3)), INT(LANES)), FLOATS)
                is_whole = code.icmp_signed("<=", code.add(column, INT(LANES)), right)
                inside = columns < code.splat(right)
                self.write_pixels(place, cover, Vector(code, bias), is_whole, inside)

    def write_rows(self, room: Any, top: Any, d: Vector, f: Vector, alpha: Vector) -> list[Any]:
        """With a row in each lane. The room gets coverage, and then each result, for every row."""
        code = self.code
        with code.loop(INT(0), INT(TILE_ROWS), LANES) as row:
            y = (code.splat(code.add(top, row)) + code.counting()).to_floats() * d + f
            self.point["y"] = y
            self.run(ROW)
            results = [self.coverage(y, 1) * alpha, *[self.values[n] for n in self.row_results]]
            for k, result in enumerate(results):
                value = result.value
                value = code.sext(value, INTS) if value.type.element == vectors.BIT else value
                code.store(value, code.address(code.address(room, row), k * TILE_ROWS), align=4)
        return [result.value.type.element for result in results[1:]]

    def row_reader(self, start: Any, index: int, kind: Any) -> Callable[[], Vector]:
        if kind == vectors.BIT:
            return lambda: self.code.splat(self.code.read(start, index, INT)) > 0
        return lambda: self.code.splat(self.code.read(start, index, kind))

    def coverage(self, place: Vector, axis: int) -> Vector:
        low, high = self.numbers("edges", 4)[axis::2]
        scale = self.numbers("pixels_per_unit", 2)[axis]
        ends = [(gap * scale + 0.5).clamped(0, 1) for gap in (place - low, high - place)]
        return ends[0] + ends[1] - 1

    def run(self, rate: int) -> None:
        for n, its_rate in enumerate(self.rates):
            if its_rate == rate:
                self.values[n] = self.computed(n)

    def value(self, n: int) -> Any:
        return self.readers[n]() if n in self.readers else self.values[n]

    def computed(self, n: int) -> Any:
        code, step = self.code, self.program.steps[n]
        name, used = step[0], operands_of(step)
        given = [*map(self.value, used), *step[1 + len(used) :]]
        if name in _OPERATIONS:
            return _OPERATIONS[name](*given)
        if name in ("min", "max"):
            # The instruction gives its second operand for NaN, so the first is best the steadier.
            order = sorted(used, key=lambda k: (self.program.steps[k][0] != "const", self.rates[k]))
            a, b = map(self.value, order)
            picked = a.at_most(b) if name == "min" else a.at_least(b)
            return picked if self.program.steps[order[0]][0] == "const" else picked.or_nan(a)
        if name in ("const", "uconst"):
            return code.constant(step[1], FLOATS if name == "const" else INTS)
        if name == "input":
            return code.splat(code.read(self.argument("inputs", _POINTER), step[1], FLOAT))
        if name == "load":
            last = code.splat(self.argument("last_elements", INT, step[2]))
            start = self.argument("arrays", _POINTER, step[2])
            return Vector(code, self.gathered([start], given[0].at_most(last), FLOAT)[0])
        return self.sampled(*given) if name == "under" else self.point[name]

    def gathered(self, starts: list[Any], indices: Vector, kind: Any) -> list[Any]:
        """Lane by lane, which is no slower than the gather instructions of most processors."""
        code, room = self.code, self.code.variable(INTS)
        code.store(indices.value, room, align=4)
        found = [ir.VectorType(kind, LANES)(ir.Undefined) for _ in starts]
        for lane in range(LANES):
            # An atomic load stays a load, where a plain one would become a slower extraction.
            index = code.load_atomic(code.address(room, lane), "unordered", 4, typ=INT)
            for k, start in enumerate(starts):
                found[k] = code.insert_element(found[k], code.read(start, index, kind), INT(lane))
        return found

    def sampled(self, x: Vector, y: Vector) -> list[Vector]:
        code, (a, b, c, d, e, f) = self.code, self.numbers("to_under", 6)
        u, v = x * a + e, y * d + f
        if not self.is_upright:
            u, v = y * c + u, x * b + v
        firsts, weights = [], []
        for axis, place in enumerate((u, v)):
            most = code.splat(
                code.sitofp(code.sub(self.argument("under_size", INT, axis), INT(2)), FLOAT)
            )
            first = place.called("floor").at_least(0).at_most(most)
            # By distance, so that beyond the edge both texels fade out.
            gaps = place - first, place - first - 1
            weights.append([gap.like(0).at_least(1 - abs(gap)) for gap in gaps])
            firsts.append(first.to_ints())
        width, start = self.argument("under_size", INT), self.argument("under", _POINTER)
        index = firsts[1] * code.splat(width) + firsts[0]
        totals: list[Vector] = []
        for row, pairs in enumerate(
            self.gathered([start, code.address(start, width)], index, LONG)
        ):
            words = code.bitcast(pairs, ir.VectorType(INT, 2 * LANES))
            for side in range(2):
                lanes = INTS(list(range(side, 2 * LANES, 2)))
                texel = Vector(code, code.shuffle_vector(words, words, lanes))
                weight = weights[0][side] * weights[1][row]
                levels = texel & 0xFF, texel & 0xFF00, texel & 0xFF0000, texel >> 24
                parts = [level.to_floats() * weight for level in levels]
                totals = list(map(operator.add, parts, totals)) if totals else parts
        return [total * (1 / (255 << n)) for total, n in zip(totals, (0, 8, 16, 0), strict=True)]

    def forgotten(self, memo: Memo) -> list[Any]:
        """Room for the last values of its keys, which start as NaN and so equal nothing."""
        rooms = [self.code.variable(FLOATS) for _ in memo.keys]
        for room in rooms:
            self.code.store(self.code.constant(float("nan")).value, room)
        return rooms

    def write_memo(self, memo: Memo, rooms: list[Any]) -> None:
        code, changes = self.code, []
        keys = [self.value(n) for n in memo.keys]
        for n, key, room in zip(memo.keys, keys, rooms, strict=True):
            if self.rates[n] == ROW:
                now, last = code.extract_element(key.value, INT(0)), code.load(room, typ=FLOAT)
                changes.append(code.fcmp_unordered("!=", now, last))
            else:
                changes.append(
                    (~key.compared("==", Vector(code, code.load(room, typ=FLOATS)))).any()
                )
        while len(changes) > 1:
            changes.append(code.or_(changes.pop(), changes.pop()))
        with code.if_then(changes[0], likely=False):
            for key, room in zip(keys, rooms, strict=True):
                code.store(key.value, room)
            for n in memo.steps:
                self.values[n] = self.computed(n)
            for n in memo.results:
                self.readers[n] = self.stored(self.values[n])

    def stored(self, value: Any) -> Callable[[], Any]:
        if isinstance(value, list):
            readers = [self.stored(each) for each in value]
            return lambda: [read() for read in readers]
        code, kind = self.code, value.value.type
        code.store(value.value, room := code.variable(kind))
        return lambda: Vector(code, code.load(room, typ=kind))

    def write_pixels(
        self, place: Any, cover: Vector, bias: Vector, is_whole: Any, inside: Vector
    ) -> None:
        code, (r, g, b, a) = self.code, map(self.value, self.program.outputs)
        is_number = r.compared("ord", g) & b.compared("ord", b)
        share = (a.at_least(0).at_most(1) * cover).where(is_number, 0)
        colors = [each.at_least(0).at_most(1) for each in (r, g, b)]
        is_plain = code.and_(code.not_((share < _OPAQUE).any()), is_whole)
        with code.if_else(is_plain, likely=True) as (covering, blending):
            with covering:
                pixels = _packed([each * 255 + bias for each in colors]) | 0xFF000000
                code.store(pixels.value, place, align=4)
            with blending, code.if_then((share > 0).any()):
                # A masked store is slow on some processors, so the last strip goes by way of a copy.
                copy = code.variable(INTS)
                count = code.intrinsic(
                    f"llvm.ctpop.i{LANES}",
                    ir.IntType(LANES),
                    code.bitcast(inside.value, ir.IntType(LANES)),
                )
                count = code.zext(count, INT)
                with code.if_then(code.not_(is_whole), likely=False):
                    self.copy(place, copy, count)
                pixel = code.select(is_whole, place, copy)
                old, rest, share = Vector(code, code.read(pixel, 0, INTS)), 1 - share, share * 255
                added = [*[each * share + bias for each in colors], share + bias]
                levels = [(old >> 8 * n & 0xFF).to_floats() * rest + added[n] for n in range(4)]
                code.store(_packed(levels).value, pixel, align=4)
                with code.if_then(code.not_(is_whole), likely=False):
                    self.copy(copy, place, count)

    def copy(self, source: Any, target: Any, count: Any) -> None:
        code = self.code
        with code.loop(INT(0), count) as n:
            code.store(code.read(source, n, INT), code.address(target, n), align=4)


def _packed(levels: list[Vector]) -> Vector:
    pixels = levels[0].to_ints()
    for n in range(1, len(levels)):
        pixels |= levels[n].to_ints() << 8 * n
    return pixels
