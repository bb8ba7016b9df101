"""The methods of arrays and scalars."""

from typing import Any

import numpy as np

from vivant.export.web.library import js
from vivant.export.web.library.numpy.core import (
    axes,
    numerics,
    products,
    selection,
    sorting,
    statistics,
)


@js.extends(js.numericType)
class _Methods:
    sum = statistics.sum
    prod = statistics.prod
    max = statistics.max
    min = statistics.min
    any = statistics.any
    all = statistics.all
    argmax = statistics.argmax
    argmin = statistics.argmin
    cumsum = statistics.cumsum
    cumprod = statistics.cumprod
    mean = statistics.mean
    var = statistics.var
    std = statistics.std
    ravel = axes.ravel
    swapaxes = axes.swapaxes
    squeeze = axes.squeeze
    repeat = axes.repeat
    nonzero = selection.nonzero
    take = selection.take
    put = selection.put
    choose = selection.choose
    diagonal = selection.diagonal
    argsort = sorting.argsort
    argpartition = sorting.argpartition
    searchsorted = sorting.searchsorted
    dot = products.dot
    trace = products.trace
    round = numerics.round

    @property
    def itemsize(self: Any) -> Any:
        return self.dtype.itemsize

    @property
    def nbytes(self: Any) -> Any:
        return self.size * self.dtype.itemsize

    @property
    def mT(self: Any) -> Any:
        return np.swapaxes(self, -1, -2)

    @property
    def flags(self: Any) -> Any:
        return _Flags(np.asarray(self))

    @property
    def flat(self: Any) -> Any:
        return _Flat(js.withLeadingAxes(self, 1))

    def __round__(self: Any, ndigits: int | None = None) -> Any:
        return int(np.rint(self.item())) if ndigits is None else np.round(self, ndigits)

    def astype(
        self: Any, dtype: Any, order: str = "K", casting: str = "unsafe", *, copy: bool = True
    ) -> Any:
        result = js.makeArray(self, dtype, copy, order)
        return result if isinstance(self, np.ndarray) else result[()]

    def copy(self: Any, order: str = "C") -> Any:
        return js.makeArray(self, None, True, order) if isinstance(self, np.ndarray) else self

    def reshape(self: Any, *shape: Any, order: str = "C") -> Any:
        return axes.reshape(self, shape[0] if len(shape) == 1 else shape, order)

    def transpose(self: Any, *order: Any) -> Any:
        return axes.transpose(self, order[0] if len(order) == 1 else order or None)

    def flatten(self: Any, order: str = "C") -> Any:
        return axes.ravel(self, order).copy()

    def item(self: Any, *index: Any) -> Any:
        if not index:
            return js.onlyItem(np.asarray(self))
        return (self.ravel() if isinstance(index[0], int) and len(index) == 1 else self)[
            index[0] if len(index) == 1 else index
        ].tolist()

    def as_integer_ratio(self: Any) -> Any:
        return self.item().as_integer_ratio()

    def bit_count(self: Any) -> Any:
        return self.item().bit_count()

    def fill(self: Any, value: Any) -> None:
        js.assignArray(self, value)

    def clip(self: Any, min: Any = None, max: Any = None, out: Any = None) -> Any:
        return numerics.clip(self, min, max, out)

    def conj(self: Any) -> Any:
        return np.conjugate(self) if self.dtype.kind == "c" else self

    def conjugate(self: Any) -> Any:
        return self.conj()

    def compress(self: Any, condition: Any, axis: int | None = None) -> Any:
        return np.compress(condition, self, axis)

    def sort(self: Any, axis: int = -1, kind: Any = None, *, stable: Any = None) -> None:
        js.assignArray(self, js.sortedArray(self, axis))

    def partition(self: Any, kth: Any, axis: int = -1) -> None:
        self.sort(axis)

    def setflags(self: Any, write: Any = None) -> None:
        if write is not None:
            js.setWriteable(self, bool(write))

    def tobytes(self: Any, order: str = "C") -> Any:
        return js.arrayToBytes(np.asarray(self if order == "C" else self.ravel(order)))

    def view(self: Any, dtype: Any = None) -> Any:
        return js.reinterpretArray(self, dtype or self.dtype)


class _Flags:
    def __init__(self, array: Any) -> None:
        self._array = array

    @property
    def writeable(self) -> Any:
        return js.isWriteableArray(self._array)

    @writeable.setter
    def writeable(self, value: Any) -> None:
        js.setWriteable(self._array, bool(value))

    @property
    def c_contiguous(self) -> Any:
        return js.isContiguous(self._array)

    @property
    def f_contiguous(self) -> Any:
        return js.isContiguous(self._array.T)

    def __getitem__(self, name: str) -> Any:
        known = {"W": self.writeable, "C": self.c_contiguous, "F": self.f_contiguous}
        if name not in ("W", "WRITEABLE", "C", "C_CONTIGUOUS", "F", "F_CONTIGUOUS"):
            raise js.unsupported(f"the flag {name!r}")
        return known[name[0]]


class _Flat:
    def __init__(self, array: Any) -> None:
        self._array = array

    def __array__(self) -> Any:
        return self._array.ravel()

    def __len__(self) -> Any:
        return self._array.size

    def __iter__(self) -> Any:
        return iter(self._array.ravel())

    def __getitem__(self, key: Any) -> Any:
        return self._array.ravel()[key].copy()

    def __setitem__(self, key: Any, value: Any) -> None:
        places = np.arange(len(self))[key]
        self._array[np.unravel_index(places, self._array.shape)] = np.resize(value, places.shape)
