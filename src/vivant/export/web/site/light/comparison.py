"""Whether a compiled scene's frames are Python's."""

import json
import struct
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from vivant.paint.canvas.packed import Files, Packer

_HEAD = struct.Struct("<4I")
# As a share of a number, or of 1 if that is more: under a fiftieth of a pixel on any screen.
TOLERANCE = 1e-5
# How many times further apart one pair of roundings may lead than another.
_SPREAD = 100
_Layout: TypeAlias = list[tuple[int, int, np.dtype[Any]]]


class NotingPacker(Packer):
    """Notes where the arrays of its last message lie, and their types, which messages leave out."""

    def __init__(self, files: Files) -> None:
        super().__init__(files)
        self.layout: _Layout = []

    def pack(self, *arguments: Any) -> bytes:
        self.layout = []
        return super().pack(*arguments)

    def _array(self, values: NDArray[Any] | bytes) -> None:
        if isinstance(values, np.ndarray):
            self.layout.append((self._array_bytes, values.size, values.dtype))
        super()._array(values)


@dataclass(frozen=True)
class Message:
    status: dict[str, Any]
    numbers: NDArray[np.float64]
    arrays: bytes

    @classmethod
    def read(cls, data: bytes) -> "Message":
        _, text_bytes, count, _ = _HEAD.unpack_from(data)
        start = _HEAD.size + text_bytes
        numbers = np.frombuffer(data, np.float64, count, start)
        return cls(json.loads(data[_HEAD.size : start]), numbers, data[start + 8 * count :])


def error_between(true: Message, ours: Message, layout: _Layout) -> float:
    """The largest relative error in any number. It is infinite if anything else differs."""
    if len(true.numbers) != len(ours.numbers) or len(true.arrays) != len(ours.arrays):
        return np.inf
    errors = [_error(true.numbers, ours.numbers)]
    is_same = np.frombuffer(true.arrays, np.uint8) == np.frombuffer(ours.arrays, np.uint8)
    for start, count, dtype in layout:
        span = slice(start, start + count * dtype.itemsize)
        if is_same[span].all():
            continue
        a, b = (np.frombuffer(each.arrays, dtype, count, start) for each in (true, ours))
        if dtype.kind == "f":
            errors.append(_error(a, b))
            is_same[span] = True
        elif dtype == np.uint8 and _is_rounding_of_levels(a, b):
            is_same[span] = True
    return max(errors) if is_same.all() else np.inf


def is_rounding(error: float, sensitivity: float, is_simulation: bool) -> bool:
    """Whether an error is explained by `sensitivity`: the error that other rounding alone makes.

    Sines differ in the last bit from one library to the next, and a scene may amplify that until
    it shows. Once a simulation has, any of its decisions may go the other way.
    """
    return error <= _SPREAD * sensitivity or (is_simulation and sensitivity > TOLERANCE)


def _error(true: NDArray[Any], ours: NDArray[Any]) -> float:
    with np.errstate(all="ignore"):
        apart = np.abs(true.astype(np.float64) - ours) / np.maximum(np.abs(true), 1)
    apart[(true == ours) | (np.isnan(true) & np.isnan(ours))] = 0
    return float(np.nan_to_num(apart, nan=np.inf).max(initial=0))


def _is_rounding_of_levels(true: NDArray[np.uint8], ours: NDArray[np.uint8]) -> bool:
    """A level on the edge between two may fall either way, but only in a few pixels."""
    apart = np.abs(true.astype(np.int16) - ours)
    return bool(apart.max() <= 1 and apart.mean() < 0.01)
