"""`decimal`. Python has a second implementation of it in plain Python, and that is compiled."""

import decimal
import importlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from vivant.export.web.library import js

_plain: Any = importlib.import_module("_pydecimal")
_SETTINGS = "prec", "rounding", "Emin", "Emax", "capitals", "clamp"


class _Current:
    """A page has one thread, and so one context. It starts as loading the scene left it."""

    def __init__(self, context: Any) -> None:
        self.context = context


_current = _Current(None)


def getcontext() -> Any:
    return _current.context


def setcontext(context: Any) -> None:
    _current.context = context


@contextmanager
def localcontext(ctx: Any = None, **settings: object) -> Iterator[Any]:
    before = _current.context
    _current.context = (before if ctx is None else ctx).copy()
    for name, value in settings.items():
        setattr(_current.context, name, value)
    try:
        yield _current.context
    finally:
        _current.context = before


def _itself(value: object) -> object:
    """The plain twin is made now, since its constructor reads globals that a page makes late."""
    return value


@js.freezes(_Current)
def _freeze_current(_: _Current) -> tuple[object, tuple[object, ...]]:
    return _Current, (decimal.getcontext(),)


@js.freezes(decimal.Context)
def _freeze_context(context: Any) -> tuple[object, tuple[object, ...]]:
    settings = [getattr(context, name) for name in _SETTINGS]
    flags, traps = (
        [getattr(_plain, key.__name__) for key in each if each[key]]
        for each in (context.flags, context.traps)
    )
    return _itself, (_plain.Context(*settings, flags, traps),)


@js.freezes(decimal.Decimal)
def _freeze_number(number: decimal.Decimal) -> tuple[object, tuple[object, ...]]:
    return _itself, (_plain.Decimal(str(number)),)


_OWN = {each.__name__: each for each in (getcontext, setcontext, localcontext)}
SUBSTITUTES = [
    *((getattr(module, name), _OWN[name]) for module in (decimal, _plain) for name in _OWN),
    *(
        (value, getattr(_plain, name))
        for name, value in vars(decimal).items()
        if isinstance(value, type) and name in _plain.__all__
    ),
]
