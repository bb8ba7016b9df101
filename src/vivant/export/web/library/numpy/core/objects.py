"""Arrays of objects, as a list and an array of places in it."""

import operator
from collections.abc import Callable, Iterator
from copy import deepcopy
from typing import Any

import numpy as np

from vivant.export.web.library import js

# These move elements about, whatever the elements are. The first argument holds the arrays.
_REARRANGING = """
    append array_split column_stack concatenate copy delete diagonal expand_dims flip fliplr flipud
    hstack moveaxis ravel repeat reshape roll rot90 squeeze stack swapaxes take tile transpose
    vstack
"""


class Objects:
    """A view shares the list, and its places are a view too."""

    def __init__(self, items: list[Any], places: Any) -> None:
        self._items, self._places = items, places
        self.shape, self.ndim, self.size = places.shape, places.ndim, places.size

    @classmethod
    def of(cls, items: list[Any], shape: Any) -> Any:
        return cls(items, np.arange(len(items)).reshape(shape))

    def _at(self, places: Any) -> Any:
        if not isinstance(places, np.ndarray):
            return self._items[places]
        part = type(self)(self._items, places)
        return part if js.haveOneMemory(places, self._places) else part.copy()

    @property
    def flat(self) -> Iterator[Any]:
        return (self._items[n] for n in self._places.ravel().tolist())

    @property
    def T(self) -> Any:
        return self._at(self._places.T)

    def copy(self) -> Any:
        return self.of(list(self.flat), self.shape)

    def flatten(self) -> Any:
        return self.of(list(self.flat), self.size)

    def ravel(self) -> Any:
        return self._at(self._places.ravel())

    def reshape(self, *shape: Any) -> Any:
        return self._at(self._places.reshape(*shape))

    def tolist(self) -> Any:
        if self.ndim > 1:
            return [row.tolist() for row in self]
        return list(self.flat) if self.ndim else self[()]

    def __len__(self) -> int:
        return len(self._places)

    def __iter__(self) -> Iterator[Any]:
        return map(self._at, self._places)

    def __contains__(self, item: object) -> bool:
        return item in list(self.flat)

    def __getitem__(self, key: Any) -> Any:
        return self._at(self._places[key])

    def __setitem__(self, key: Any, value: Any) -> None:
        places = self._places[key]
        if not isinstance(places, np.ndarray):
            self._items[places] = value
            return
        values = _spread(objects_of(value, places.ndim), places.shape)
        for place, each in zip(places.ravel().tolist(), values, strict=True):
            self._items[place] = each

    def __deepcopy__(self, memo: Any) -> Any:
        return self.of(deepcopy(list(self.flat), memo), self.shape)

    def __copy__(self) -> Any:
        return self.copy()

    def _refuse(self, *_: object) -> Any:
        return js.gap("this use of an array of objects")

    __array__ = __bool__ = __eq__ = __repr__ = _refuse

    def __getattr__(self, name: str) -> Any:
        return js.gap(f"the {name} of an array of objects")


def _elementwise(apply: Callable[[Any, Any], Any], dtype: type = object) -> Any:
    def method(a: Any, b: Any) -> Any:
        a, b = objects_of(a), objects_of(b)
        shape = np.broadcast_shapes(a.shape, b.shape)
        results = list(map(apply, _spread(a, shape), _spread(b, shape)))
        if dtype is bool:
            return np.array([bool(each) for each in results], bool).reshape(shape)
        return ObjectArray.of(results, shape)

    return method


class ObjectArray(Objects):
    """With operators and NumPy's functions, which only a scene that asks for objects carries."""

    __array_ufunc__ = None

    def __array_function__(self, function: Any, types: Any, args: Any, options: Any) -> Any:
        name = function.__name__
        if name in ("ndim", "shape", "size"):
            return function(self._places, *args[1:], **options)
        if name not in _REARRANGING.split():
            return js.gap(f"np.{name} of an array of objects")
        if args[0] is self and name != "append":
            moved = function(self._places, *args[1:], **options)
            return [self._at(each) for each in moved] if name == "array_split" else self._at(moved)
        items: list[Any] = []
        parts = []
        for each in map(objects_of, args[:2] if name == "append" else args[0]):
            parts.append(np.arange(each.size).reshape(each.shape) + len(items))
            items += each.flat
        given = [*parts, *args[2:]] if name == "append" else [parts, *args[1:]]
        return ObjectArray(items, function(*given, **options)).copy()

    def astype(self, dtype: Any) -> Any:
        return self.copy() if dtype is object else np.array(self.tolist(), dtype)

    def fill(self, value: object) -> None:
        for place in self._places.ravel().tolist():
            self._items[place] = value

    def sum(self) -> Any:
        items = list(self.flat) or [0]
        return sum(items[1:], items[0])

    def max(self) -> Any:
        return max(self.flat)

    def min(self) -> Any:
        return min(self.flat)


def define_operator(cls: type, name: str, method: Any) -> None:
    """Give a class of arrays an operator such as "add", reflected and in place too."""

    def reflected(self: Any, other: Any) -> Any:
        return method(other, self)

    def in_place(self: Any, other: Any) -> Any:
        self[...] = method(self, other)
        return self

    setattr(cls, f"__{name}__", method)
    setattr(cls, f"__r{name}__", reflected)
    setattr(cls, f"__i{name}__", in_place)


for _name in ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow"):
    define_operator(ObjectArray, _name, _elementwise(getattr(operator, _name)))
for _name in ("eq", "ne", "lt", "le", "gt", "ge"):
    setattr(ObjectArray, f"__{_name}__", _elementwise(getattr(operator, _name), bool))


def _spread(a: Objects, shape: Any) -> list[Any]:
    return [a._items[n] for n in np.broadcast_to(a._places, shape).ravel().tolist()]


def _cells(value: Any, most_axes: int) -> tuple[list[Any], list[int]]:
    """The elements and the shape. Sequences are opened for as long as their lengths agree."""
    items, shape = [value], list[int]()
    while items and len(shape) < most_axes and all(js.hasAxes(each) for each in items):
        if any(len(each) != len(items[0]) for each in items):
            break
        shape.append(len(items[0]))
        rows = [each.tolist() if isinstance(each, np.ndarray) else each for each in items]
        items = [item for row in rows for item in row]
    return items, shape


def is_object(value: object) -> bool:
    """Whether NumPy has no type of its own for it."""
    return not (js.hasAxes(value) or np.isscalar(value) or isinstance(value, np.ndarray))


def objects_of(value: Any, most_axes: int = 64) -> Objects:
    return value if isinstance(value, Objects) else Objects.of(*_cells(value, most_axes))


def filled(shape: Any, value: object) -> Any:
    shape = js.toIntegers(shape)
    return ObjectArray.of(_spread(objects_of(value), shape), shape)


def made_of(value: Any) -> Any:
    return ObjectArray.of(*_cells(value, 64))


def taken(a: Any, indices: Any, axis: int) -> Any:
    """`np.take`, from a sequence whose items may be any objects."""
    if isinstance(a, np.ndarray) or not len(a) or not is_object(a[0]):
        return np.take(a, indices, axis)
    return Objects.of([a[n] for n in indices.ravel().tolist()], indices.shape)


def _taken_numbers(a: Any, indices: Any, axis: int) -> Any:
    return np.take(a, indices, axis)


js.ON_REQUEST[taken] = _taken_numbers, ("choice", "permutation")
