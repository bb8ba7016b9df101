"""A program as one LLVM function, which takes tiles of the target until none is left."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from vivant.paint.kernels.fields.blending import blend
from vivant.paint.kernels.fields.machine import Compiled, new_function
from vivant.paint.kernels.fields.operations import Arguments, Operations
from vivant.paint.kernels.fields.schedule import COLUMN, ROW, UNIFORM, Memo, Routine, schedule
from vivant.paint.kernels.fields.vectors import (
    FLOAT,
    FLOATS,
    INT,
    INTS,
    LANES,
    POINTER,
    Code,
    Vector,
)
from vivant.picture.fields.program import TYPES, Program

# A strip of columns is this tall, so that what it computes once serves many rows.
TILE_ROWS, TILE_COLUMNS = 64, 256


@lru_cache(maxsize=256)
def kernel_for(program: Program, is_upright: bool) -> Compiled:
    """It takes `Arguments`. Any number of threads may call it together."""
    emitter = _Emitter(new_function(1), program, is_upright)
    emitter.write()
    return Compiled(emitter.code, emitter.callees)


@lru_cache(maxsize=256)
def _compiled(routine: Routine) -> Compiled:
    """It takes `Arguments`, and room that holds its parameters and then gets its results.

    All octaves of noise share one, which also outlasts an edit. That halves the time to compile.
    """
    code, values = new_function(2), list[Any]()
    operations, room = Operations(code, False), code.function.args[1]
    for n, kind in enumerate(routine.parameters):
        values.append(_read(code, room, n * LANES, kind))
    for step in routine.steps:
        values.append(operations.computed(step, values.__getitem__))
    for n, result in enumerate(routine.results, len(routine.parameters)):
        _write(values[result], room, n * LANES)
    code.ret_void()
    return Compiled(code, [])


def _write(vector: Vector, room: Any, index: Any) -> None:
    """Bits take 32 each, as all else does."""
    code, value = vector.code, vector.value
    value = code.sext(value, INTS) if value.type.element.intrinsic_name == "i1" else value
    code.store(value, code.address(room, index), align=4)


def _read(code: Code, room: Any, index: Any, kind: str, is_splat: bool = False) -> Vector:
    if is_splat:
        vector = code.splat(code.read(room, index, FLOAT if kind == "float" else INT))
    else:
        vector = Vector(code, code.read(room, index, FLOATS if kind == "float" else INTS))
    return vector > 0 if kind == "bool" else vector


class _Emitter(Operations):
    def __init__(self, code: Code, program: Program, is_upright: bool) -> None:
        super().__init__(code, is_upright)
        self.outputs = program.outputs
        self.steps, self.rates, self.body, self.row_results = schedule(program, is_upright)
        self.callees: list[Compiled] = []
        self.values: dict[int, Any] = {}
        # Where a value is kept in memory. It is read at each use, which costs no register.
        self.readers: dict[int, Callable[[], Any]] = {}
        self.point: dict[str, Vector] = {}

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
        target, stride = self.argument("target", POINTER), self.argument("stride", INT)
        beneath, its_stride = self.argument("beneath", POINTER), self.argument("stride", INT, 1)
        dither, (alpha,) = self.argument("dither", POINTER), self.numbers("alpha", 1)
        room = code.variable(INT, TILE_ROWS * (len(self.row_results) + 1))
        if self.is_upright:
            self.write_rows(room, top, d, f, alpha)
        with code.loop(left, right, LANES) as column:
            columns = code.splat(column) + code.counting()
            x, y = columns.to_floats() * a + e, columns.to_floats() * b + f
            if self.is_upright:
                self.point["x"], across = x, self.coverage(x, 0)
                self.run(COLUMN)
            slots = {each.keys: self.forgotten(each) for each in self.body if type(each) is Memo}
            with code.loop(INT(0), rows) as row:
                line = code.add(top, row)
                index = code.add(code.mul(line, stride), column)
                place = code.address(target, index)
                # No processor guesses that the next strip comes after so many other rows.
                code.prefetch(code.address(place, 2 * LANES))
                if self.is_upright:
                    start = code.address(room, row)
                    for k, n in enumerate(self.row_results, 1):
                        self.keep(n, start, k * TILE_ROWS, is_splat=True)
                    cover = across * code.splat(code.read(start, 0, FLOAT))
                else:
                    down = code.splat(code.sitofp(line, FLOAT))
                    self.point = {"x": down * c + x, "y": down * d + y}
                    cover = self.coverage(self.point["x"], 0) * self.coverage(self.point["y"], 1)
                    cover *= alpha
                for part in self.body:
                    if isinstance(part, Memo):
                        self.write_memo(part, slots[part.keys])
                    else:
                        self.compute(part)
                bias = code.read(dither, code.mul(code.and_(row, INT(3)), INT(LANES)), FLOATS)
                count = code.least(code.sub(right, column), INT(LANES))
                source = code.address(beneath, code.add(code.mul(line, its_stride), column))
                blend(
                    place,
                    source,
                    count,
                    [*map(self.value, self.outputs)],
                    cover,
                    Vector(code, bias),
                )

    def write_rows(self, room: Any, top: Any, d: Vector, f: Vector, alpha: Vector) -> None:
        """With a row in each lane. The room gets coverage, and then each result, for every row."""
        code = self.code
        with code.loop(INT(0), INT(TILE_ROWS), LANES) as row:
            y = (code.splat(code.add(top, row)) + code.counting()).to_floats() * d + f
            self.point["y"] = y
            self.run(ROW)
            results = [self.coverage(y, 1) * alpha, *[self.values[n] for n in self.row_results]]
            for k, result in enumerate(results):
                _write(result, code.address(room, row), k * TILE_ROWS)

    def coverage(self, place: Vector, axis: int) -> Vector:
        low, high = self.numbers("edges", 4)[axis::2]
        scale = self.numbers("pixels_per_unit", 2)[axis]
        ends = [(gap * scale + 0.5).clamped(0, 1) for gap in (place - low, high - place)]
        return ends[0] + ends[1] - 1

    def run(self, rate: int) -> None:
        for n, its_rate in enumerate(self.rates):
            if its_rate == rate:
                self.compute(n)

    def compute(self, n: int) -> None:
        step = self.steps[n]
        self.values[n] = self.point.get(step[0]) or self.computed(step, self.value)

    def keep(self, n: int, room: Any, index: int, is_splat: bool = False) -> None:
        self.readers[n] = partial(_read, self.code, room, index, TYPES[self.steps[n][0]], is_splat)

    def value(self, n: int) -> Any:
        return self.readers[n]() if n in self.readers else self.values[n]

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
            self.callees.append(callee := _compiled(memo.routine))
            room = code.variable(FLOATS, len(memo.operands) + len(memo.results))
            for k, n in enumerate(memo.operands):
                _write(self.value(n), room, k * LANES)
            callee.call_from(code, code.function.args[0], room)
        for k, n in enumerate(memo.results, len(memo.operands)):
            self.keep(n, room, k * LANES)
