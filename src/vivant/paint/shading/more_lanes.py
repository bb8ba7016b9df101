"""Two more operations on `lanes`, which only shading needs."""

from typing import Any

from llvmlite import ir
from numba.core import types

from vivant.paint.crowds.lanes import _Call, _primitive, _rounding, _Vector

root = _rounding("sqrt")


@_primitive(lambda array, start, places: _Vector(types.int32, 2 * places.count))
def gather_pairs(call: _Call, array: Any, start: Any, places: Any) -> Any:
    """For each of `places`, the int32 that far from `start` and the one after it."""
    build, pair = call.ir, ir.IntType(64)
    pairs = ir.VectorType(pair, call.vector.count)(None)
    first = call.address(array, start, ir.IntType(32))
    for lane in map(ir.IntType(32), range(call.vector.count)):
        place = build.zext(build.extract_element(places, lane), pair)
        address = build.bitcast(build.gep(first, [place]), pair.as_pointer())
        pairs = build.insert_element(pairs, build.load(address, align=4), lane)
    return build.bitcast(pairs, call.result_ir)
