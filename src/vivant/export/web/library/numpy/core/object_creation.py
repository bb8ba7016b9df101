"""The functions that make arrays, for a scene that names `object` and so may ask for objects."""

from typing import Any

import numpy as np

from vivant.export.web.library import js
from vivant.export.web.library.numpy.core import creation, objects, records

_OBJECT = object


def _first(value: Any) -> Any:
    return _first(value[0]) if isinstance(value, list | tuple) and value else value


def _as_arrays(value: Any) -> Any:
    return [*map(_as_arrays, value)] if isinstance(value, list | tuple) else np.asarray(value)


def array(
    object: Any, dtype: Any = None, *, copy: Any = True, order: Any = "K", ndmin: int = 0
) -> Any:
    if isinstance(object, objects.Objects) and dtype in (None, _OBJECT):
        return object.copy() if copy else object
    if dtype is _OBJECT:
        return objects.made_of(object)
    if dtype is None and objects.is_object(first := _first(object)):
        is_like_array = hasattr(first, "__array__")
        return creation.array(_as_arrays(object)) if is_like_array else objects.made_of(object)
    given = object.tolist() if isinstance(object, objects.Objects) else object
    return records.array(given, dtype, copy=copy, order=order, ndmin=ndmin)


def zeros(shape: Any, dtype: Any = None, order: str = "C") -> Any:
    return objects.filled(shape, 0) if dtype is object else records.zeros(shape, dtype, order)


def empty(shape: Any, dtype: Any = None, order: str = "C") -> Any:
    return objects.filled(shape, None) if dtype is object else records.zeros(shape, dtype, order)


def ones(shape: Any, dtype: Any = None, order: str = "C") -> Any:
    return objects.filled(shape, 1) if dtype is object else creation.ones(shape, dtype, order)


def full(shape: Any, fill_value: Any, dtype: Any = None, order: str = "C") -> Any:
    if dtype is object or (dtype is None and fill_value is None):
        return objects.filled(shape, fill_value)
    return creation.full(shape, fill_value, dtype, order)


def _holds_objects(value: object) -> bool:
    return isinstance(value, np.ndarray) and value.dtype == object


_WAYS = object, js.Like(_holds_objects)
js.ON_REQUEST[array] = records.array, _WAYS
js.ON_REQUEST[zeros] = js.ON_REQUEST[empty] = records.zeros, _WAYS
js.ON_REQUEST[ones] = creation.ones, _WAYS
js.ON_REQUEST[full] = creation.full, _WAYS
