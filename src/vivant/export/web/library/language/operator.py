"""`operator`."""

import operator
from collections.abc import Callable
from functools import reduce
from typing import Any

from vivant.export.web.library import js

__all__ = [
    "attrgetter",
    "call",
    "countOf",
    "is_",
    "is_not",
    "itemgetter",
    "length_hint",
    "methodcaller",
    "not_",
    "setitem",
]

_SAME_NAME = """
    abs add contains eq floordiv ge getitem gt iadd iand ifloordiv ilshift imod imul invert ior ipow
    irshift isub itruediv ixor le lshift lt matmul mod mul ne neg pos pow rshift sub truediv xor
"""
SUBSTITUTES = [
    *((getattr(operator, name), getattr(js, name)) for name in _SAME_NAME.split()),
    (operator.and_, getattr(js, "and")),
    (operator.or_, getattr(js, "or")),
    (operator.concat, js.add),
    (operator.inv, js.invert),
    (operator.index, js.toInteger),
    (operator.truth, js.truthy),
]


def not_(a: object) -> bool:
    return not a


def is_(a: object, b: object) -> bool:
    return a is b


def is_not(a: object, b: object) -> bool:
    return a is not b


def call(obj: Callable[..., Any], /, *arguments: object, **keywords: object) -> Any:
    return obj(*arguments, **keywords)


def countOf(a: Any, b: object) -> int:
    return list(a).count(b)


def setitem(a: Any, b: object, c: object) -> None:
    a[b] = c


def length_hint(obj: Any, default: int = 0) -> int:
    return len(obj) if hasattr(obj, "__len__") else default


def itemgetter(*keys: object) -> Callable[[Any], Any]:
    if len(keys) > 1:
        return lambda obj: tuple(obj[key] for key in keys)
    (only,) = keys
    return lambda obj: obj[only]


def attrgetter(*names: str) -> Callable[[Any], Any]:
    paths = [name.split(".") for name in names]
    if len(paths) > 1:
        return lambda obj: tuple(reduce(getattr, path, obj) for path in paths)
    return lambda obj: reduce(getattr, paths[0], obj)


def methodcaller(name: str, /, *arguments: object, **keywords: object) -> Callable[[Any], Any]:
    return lambda obj: getattr(obj, name)(*arguments, **keywords)


@js.freezes(operator.itemgetter, operator.attrgetter, operator.methodcaller)
def _freeze_getter(getter: Any) -> tuple[object, tuple[object, ...]]:
    function, arguments = getter.__reduce__()
    return function, arguments
