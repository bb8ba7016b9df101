"""Odd names from modules that a page has little use for."""

import abc
import functools
import gc
import os
import sys
import time
import types
import typing
import unicodedata
import warnings
import zlib
from contextlib import nullcontext
from typing import Any, NoReturn

from vivant.export.web.library import js


class SimpleNamespace:
    def __init__(self, /, **attributes: object) -> None:
        for name, value in attributes.items():
            setattr(self, name, value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SimpleNamespace) and vars(self) == vars(other)

    def __repr__(self) -> str:
        return f"namespace({', '.join(f'{key}={each!r}' for key, each in vars(self).items())})"


class Module:
    """A module as a value. The linker gives it its members."""

    def __getattr__(self, name: str) -> Any:
        return js.gap(f"a module's {name}, which no code or string of the scene spells")

    def __setattr__(self, name: str, value: object) -> None:
        js.gap("assignment to a module's attribute")


def _fspath(path: Any) -> Any:
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"expected str, bytes or os.PathLike object, not {type(path).__name__}")
    return path if isinstance(path, str) else path.__fspath__()


def _join(path: Any, *parts: Any) -> str:
    joined = _fspath(path)
    for part in map(_fspath, parts):
        if part.startswith("/") or not joined:
            joined = part
        else:
            joined += part if joined.endswith("/") else f"/{part}"
    return str(joined)


def _dirname(path: Any) -> str:
    head, slash, _ = _fspath(path).rpartition("/")
    return str(head.rstrip("/") or head + slash)


def _basename(path: Any) -> str:
    return str(_fspath(path).rpartition("/")[2])


def _assert_never(value: object) -> NoReturn:
    raise AssertionError(f"Expected code to be unreachable, but got: {value!r}")


def _do_nothing(*arguments: object, **keywords: object) -> None:
    return None


class _Warning(Exception):
    """A page gives no warnings, so their classes need not be told apart."""


def _filter_warnings(action: str, *arguments: object, **keywords: object) -> None:
    if action == "error":
        js.gap("warnings as errors")


def _no_warnings(*, action: str = "ignore", category: object = None) -> nullcontext[None]:
    _filter_warnings(action)
    return nullcontext()


@js.freezes(type(sys.float_info))
def _freeze_limits(limits: Any) -> tuple[object, tuple[object, ...]]:
    return _namespace, ({name: getattr(limits, name) for name in limits.__match_args__},)


def _namespace(attributes: dict[str, object]) -> SimpleNamespace:
    return SimpleNamespace(**attributes)


@js.freezes(typing.NewType)
def _freeze_new_type(_: object) -> tuple[object, tuple[object, ...]]:
    return functools.partial, (lambda x: x,)


@js.freezes(types.MappingProxyType)
def _freeze_view(view: Any) -> tuple[object, tuple[object, ...]]:
    return js.dictType, (dict(view),)


SUBSTITUTES = [
    (abc.abstractmethod, lambda funcobj: funcobj),
    (gc.collect, _do_nothing),
    (gc.disable, _do_nothing),
    (gc.enable, _do_nothing),
    (gc.isenabled, _do_nothing),
    (os.PathLike, js.PathLikeType),
    (os.fspath, _fspath),
    (os.path.basename, _basename),
    (os.path.dirname, _dirname),
    (os.path.join, _join),
    (sys.setrecursionlimit, _do_nothing),
    (time.monotonic, js.monotonicSeconds),
    (time.perf_counter, js.monotonicSeconds),
    (time.sleep, _do_nothing),
    (time.time, js.epochSeconds),
    (types.SimpleNamespace, SimpleNamespace),
    (typing.assert_never, _assert_never),
    (unicodedata.category, js.categoryOf),
    (unicodedata.normalize, js.normalizeText),
    (warnings.catch_warnings, _no_warnings),
    (warnings.filterwarnings, _filter_warnings),
    (warnings.simplefilter, _filter_warnings),
    *((each, _Warning) for each in (DeprecationWarning, RuntimeWarning, UserWarning, Warning)),
    (warnings.warn, _do_nothing),
    (zlib.crc32, js.crc32),
]
