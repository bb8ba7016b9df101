"""Python's own functions and loops, over the elements of arrays."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from vivant.export.web.library import js
from vivant.export.web.library.numpy.core.objects import ObjectArray, Objects


def apply_along_axis(func1d: Any, axis: int, arr: Any, *args: Any, **kwargs: Any) -> Any:
    rows = np.moveaxis(arr, axis, -1)
    results = [np.asarray(func1d(row, *args, **kwargs)) for row in rows.reshape(-1, rows.shape[-1])]
    joined = np.array(results, results[0].dtype).reshape(rows.shape[:-1] + results[0].shape)
    own = np.arange(results[0].ndim)
    return np.moveaxis(joined, own + rows.ndim - 1, own + js.toAxis(axis, rows.ndim))


def _operands(args: Any) -> tuple[list[Any], Any]:
    """Each as an array with one axis, once they are broadcast, and the shape that they had."""
    arrays = [each if isinstance(each, Objects) else np.asarray(each) for each in args]
    shape = np.broadcast_shapes(*[each.shape for each in arrays])

    def flat(a: Any) -> Any:
        if isinstance(a, Objects):
            return a.ravel()[flat(np.arange(a.size).reshape(a.shape))]
        return np.broadcast_to(a, shape).ravel()

    return [flat(each) for each in arrays], shape


class vectorize:
    def __init__(self, pyfunc: Any, otypes: Any = None, *, excluded: Any = None) -> None:
        self._function, self._types, self._excluded = pyfunc, otypes, excluded or ()

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        given: dict[Any, Any] = dict(enumerate(args)) | kwargs
        keys = [key for key in given if key not in self._excluded]

        def call(*values: Any) -> Any:
            named = given | dict(zip(keys, values, strict=True))
            return self._function(*[named.pop(n) for n in range(len(args))], **named)

        function = call if kwargs or self._excluded else self._function
        arrays, shape = _operands([given[key] for key in keys])
        types = self._types
        if types is None:
            first = function(*[each[0] for each in arrays])
            types = [np.asarray(x).dtype for x in (first if isinstance(first, tuple) else [first])]
        results = list(map(function, *[each.tolist() for each in arrays]))
        columns = [results] if len(types) == 1 else zip(*results, strict=True)
        made = [
            np.array(column, dtype if dtype is object or np.dtype(dtype).kind != "U" else str)
            for column, dtype in zip(columns, types, strict=True)
        ]
        return made[0].reshape(shape) if len(made) == 1 else tuple(x.reshape(shape) for x in made)


def _on_objects(function: Any, count: int, *args: Any) -> Any:
    arrays, shape = _operands(args)
    results = list(map(function, *[each.tolist() for each in arrays]))
    columns = [results] if count == 1 else zip(*results, strict=True)
    made = [ObjectArray.of(list(each), shape) if shape else each[0] for each in columns]
    return made[0] if count == 1 else tuple(made)


def frompyfunc(func: Any, nin: int, nout: int) -> Any:
    return partial(_on_objects, func, nout)


class broadcast:
    def __init__(self, *arrays: Any) -> None:
        self._arrays, self.shape = _operands(arrays)
        self.ndim, self.size = len(self.shape), self._arrays[0].size

    def __iter__(self) -> Iterator[Any]:
        return zip(*self._arrays, strict=True)


class nditer:
    """Only over arrays whose order in memory is C's, unless that order is asked for."""

    def __init__(self, op: Any, flags: Any = (), op_flags: Any = (), *, order: str = "K") -> None:
        arrays = [np.asarray(each) for each in (op if isinstance(op, list | tuple) else [op])]
        is_in_order = order == "C" or (order == "K" and all(x.flags.c_contiguous for x in arrays))
        if not is_in_order or any(each not in ("multi_index", "c_index") for each in flags):
            raise js.unsupported("np.nditer in this order, or with these flags")
        self._arrays: Any = np.broadcast_arrays(*arrays)
        self.shape, self.index = self._arrays[0].shape, 0

    @property
    def multi_index(self) -> tuple[int, ...]:
        return tuple(map(int, np.unravel_index(self.index, self.shape)))

    @property
    def finished(self) -> bool:
        return bool(self.index >= self._arrays[0].size)

    def iternext(self) -> bool:
        self.index += 1
        return not self.finished

    def __getitem__(self, n: int) -> Any:
        return self._arrays[n][(*self.multi_index, ...)]

    def __setitem__(self, n: int, value: Any) -> None:
        self[n][...] = value

    def __iter__(self) -> Iterator[Any]:
        while not self.finished:
            count = len(self._arrays)
            yield self[0] if count == 1 else tuple(self[n] for n in range(count))
            self.index += 1

    def __enter__(self) -> "nditer":
        return self

    def __exit__(self, *error: object) -> None:
        pass
