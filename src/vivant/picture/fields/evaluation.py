"""A program run on NumPy arrays: the plainest statement of what each operation means."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vivant.picture.fields.program import operands_of
from vivant.picture.nodes import Field

_OPERATIONS: dict[str, Callable[..., Any]] = {
    "add": np.add, "sub": np.subtract, "mul": np.multiply, "div": np.divide,
    "min": np.minimum, "max": np.maximum, "atan2": np.arctan2, "neg": np.negative, "abs": np.abs,
    "floor": np.floor, "sqrt": np.sqrt, "sin": np.sin, "exp2": np.exp2, "log2": np.log2,
    "select": np.where, "lt": np.less, "le": np.less_equal, "eq": np.equal,
    "and": np.logical_and, "or": np.logical_or, "not": np.logical_not,
    "uadd": np.add, "umul": np.multiply, "uxor": np.bitwise_xor, "uand": np.bitwise_and,
    "ushr": np.right_shift, "const": np.float32, "uconst": np.uint32,
    "uint": lambda a: a.astype(np.int32).astype(np.uint32),
    "float": lambda a: a.astype(np.int32).astype(np.float32),
    "channel": lambda color, n: color[..., n],
}  # fmt: skip


def evaluate(
    field: Field, x: Any, y: Any, under: Callable[[Any, Any], Any] | None = None
) -> NDArray[np.float32]:
    """Straight RGBA on a new last axis, not yet clamped, at points in the program's units.

    `under(x, y)` gives premultiplied RGBA on a new last axis.
    """
    inputs = np.frombuffer(field.inputs, np.float32)
    arrays = [np.frombuffer(each, np.float32) for each in field.arrays]
    operations: dict[str, Callable[..., Any]] = _OPERATIONS | {
        "x": lambda: np.asarray(x, np.float32),
        "y": lambda: np.asarray(y, np.float32),
        "input": lambda n: inputs[n],
        "load": lambda index, slot: arrays[slot][np.minimum(index, len(arrays[slot]) - 1)],
        "under": lambda *point: np.float32(under(*point) if under else np.zeros(4)),
    }
    values: list[Any] = []
    with np.errstate(all="ignore"):
        for step in field.program.steps:
            used = [values[n] for n in operands_of(step)]
            values.append(operations[step[0]](*used, *step[1 + len(used) :]))
    channels = np.broadcast_arrays(x, y, *[values[n] for n in field.program.outputs])[2:]
    return np.stack(channels, axis=-1)
