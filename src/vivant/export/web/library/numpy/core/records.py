"""Arrays of records, as one plain array for each field."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from vivant.export.web.library import js
from vivant.export.web.library.numpy.core import creation, sorting


class Fields(list[tuple[str, Any, Any]]):
    """A dtype of records, as each field's name, type and shape."""

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for name, *_ in self)


class Records:
    """Each column has the array's axes, and then its field's. With no axes, it is one record."""

    def __init__(self, columns: dict[str, Any], ndim: int) -> None:
        self._columns, self.ndim = columns, ndim

    @property
    def shape(self) -> Any:
        return next(iter(self._columns.values())).shape[: self.ndim]

    @property
    def size(self) -> int:
        return int(np.prod(self.shape))

    @property
    def dtype(self) -> Fields:
        return Fields((name, a.dtype, a.shape[self.ndim :]) for name, a in self._columns.items())

    def __len__(self) -> int:
        return int(self.shape[0]) if self.ndim else len(self._columns)

    def __iter__(self) -> Iterator[Any]:
        return (self[n] for n in range(len(self)))

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str) or not self.ndim:
            column = self._column(key)
            return column if self.ndim else column[()]
        index, first = _index(key), next(iter(self._columns))
        columns = {name: each[index] for name, each in self._columns.items()}
        return Records(columns, self.ndim + columns[first].ndim - self._columns[first].ndim)

    def __setitem__(self, key: Any, value: Any) -> None:
        if isinstance(key, str) or not self.ndim:
            self._column(key)[...] = value
            return
        if isinstance(value, Records):
            value = tuple(value._columns.values())
        elif not isinstance(value, tuple):
            value = (float(value),) * len(self._columns)
        for column, each in zip(self._columns.values(), value, strict=True):
            column[_index(key)] = each

    def _column(self, key: Any) -> Any:
        if isinstance(key, str) and key not in self._columns:
            raise ValueError(f"no field of name {key}")
        return self._columns[key] if isinstance(key, str) else [*self._columns.values()][key]

    def copy(self) -> "Records":
        return Records({name: each.copy() for name, each in self._columns.items()}, self.ndim)

    def argsort(self, *, order: Any = ()) -> Any:
        """Fields that `order` leaves out decide between ties."""
        names = [*([order] if isinstance(order, str) else order), *self._columns]
        return np.lexsort([self._columns[name] for name in reversed(names)])

    def sort(self, *, order: Any = ()) -> None:
        self[:] = self[self.argsort(order=order)]

    def __array_function__(self, function: Any, types: Any, args: Any, options: Any) -> Any:
        name = function.__name__
        if name in ("empty_like", "zeros_like") and len(args) == 1 and not options:
            return zeros(self.shape, self.dtype)
        if name in ("argsort", "sort") and self.ndim == 1:
            return (sort if name == "sort" else argsort)(*args, **options)
        if options or self.ndim > 1 or name not in ("append", "concatenate", "delete"):
            return js.gap(f"np.{name} of an array of records")
        if name == "delete":
            return self[np.delete(np.arange(len(self)), args[1])]
        parts = args[:2] if name == "append" else args[0]
        columns = {
            key: np.concatenate([p._columns[key] if p.ndim else [p[key]] for p in parts])
            for key in self._columns
        }
        return Records(columns, 1)

    def _refuse(self, *_: object) -> Any:
        return js.gap("this use of an array of records")

    __array__ = __bool__ = __eq__ = __repr__ = _refuse

    def __getattr__(self, name: str) -> Any:
        return js.gap(f"the {name} of an array of records")


def _index(key: Any) -> Any:
    """It ends in `...`, so that one record is a view, as it is natively."""
    parts = key if isinstance(key, tuple) else (key,)
    if any(each is ... for each in parts):
        return js.gap("`...` in an index of an array of records")
    return (*parts, ...)


def zeros(shape: Any, dtype: Any = None, order: str = "C") -> Any:
    if not isinstance(dtype, list):
        return creation.zeros(shape, dtype, order)
    outer = creation.zeros(shape, bool).shape
    columns = {
        name: creation.zeros(outer + creation.zeros(inner[0] if inner else ()).shape, kind)
        for name, kind, *inner in dtype
    }
    return Records(columns, len(outer))


def array(
    object: Any, dtype: Any = None, *, copy: Any = True, order: Any = "K", ndmin: int = 0
) -> Any:
    if isinstance(object, Records) and dtype is None:
        return object.copy() if copy else object
    if not isinstance(dtype, list):
        return creation.array(object, dtype, copy=copy, order=order, ndmin=ndmin)
    if not isinstance(object, list) or not all(isinstance(each, tuple) for each in object):
        return js.gap("records from anything but a list of tuples")
    made = zeros(len(object), dtype)
    for n, each in enumerate(object):
        made[n] = each
    return made


def sort(
    a: Any, axis: int | None = -1, kind: Any = None, order: Any = (), *, stable: Any = None
) -> Any:
    return a[a.argsort(order=order)] if isinstance(a, Records) else sorting.sort(a, axis)


def argsort(
    a: Any, axis: int | None = -1, kind: Any = None, order: Any = (), *, stable: Any = None
) -> Any:
    return a.argsort(order=order) if isinstance(a, Records) else sorting.argsort(a, axis)


def _lists_fields(value: object) -> bool:
    match value:
        case np.dtype(names=names):
            return names is not None
        case np.ndarray():
            return value.dtype.names is not None
        case list([tuple([str(), type() | np.dtype(), *_]), *_]):
            return True
        case list([tuple([str(), str(code), *_]), *_]):
            return code.lstrip("<=").rstrip("0123456789") in ("f", "i", "u", "?", "float", "int")
    return False


_WAYS = (js.Like(_lists_fields),)
js.ON_REQUEST[zeros], js.ON_REQUEST[array] = (creation.zeros, _WAYS), (creation.array, _WAYS)
js.ON_REQUEST[sort], js.ON_REQUEST[argsort] = (sorting.sort, _WAYS), (sorting.argsort, _WAYS)
