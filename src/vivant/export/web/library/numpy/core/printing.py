"""Arrays as text, and the options for that."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from vivant.export.web.compiler.errors import Unsupported
from vivant.export.web.library import js
from vivant.picture.constructors.text import text

_DEFAULTS = {"precision": 8, "threshold": 1000, "edgeitems": 3, "linewidth": 75, "suppress": False}
_DEFAULTS |= {"floatmode": "maxprec", "sign": "-", "formatter": None}  # type: ignore[dict-item]
# The keys of a formatter for each kind of array, with the one that wins first.
_FORMATTERS = {"b": "bool", "c": "complexfloat complex_kind", "f": "float float_kind"}
_FORMATTERS |= {"i": "int int_kind", "u": "int int_kind", "U": "numpystr str_kind"}


class _Options(dict[str, Any]):
    """Those that differ from the defaults. A page starts with what loading the scene left."""


_options = _Options()


@js.freezes(_Options)
def _freeze(_: _Options) -> Any:
    now: Any = np.get_printoptions()
    if (now["nanstr"], now["infstr"], now["legacy"]) != ("nan", "inf", False):
        raise Unsupported("NumPy's print options nanstr, infstr and legacy")
    return dict, ({key: now[key] for key, usual in _DEFAULTS.items() if now[key] != usual},)


def _given(options: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in options.items() if value is not None}


def _text(a: Any, is_repr: bool, given: dict[str, Any]) -> Any:
    options = _options | _given(given)
    if formatter := options.get("formatter"):
        keys = [*_FORMATTERS[a.dtype.kind].split(), "all"]
        options["word"] = next((formatter[key] for key in keys if key in formatter), None)
    return js.arrayText(a, is_repr, options)


def set_printoptions(precision: int | None = None, **options: Any) -> None:
    if options.keys() - _DEFAULTS:
        raise js.unsupported("these print options")
    _options.update(_given(options | {"precision": precision}), formatter=options.get("formatter"))


@contextmanager
def printoptions(precision: int | None = None, **options: Any) -> Iterator[None]:
    before = dict(_options)
    set_printoptions(precision, **options)
    try:
        yield
    finally:
        _options.clear()
        _options.update(before)


def array2string(
    a: Any,
    max_line_width: int | None = None,
    precision: int | None = None,
    suppress_small: bool | None = None,
    separator: str = " ",
    prefix: str = "",
    *,
    formatter: Any = None,
    threshold: int | None = None,
    edgeitems: int | None = None,
    sign: str | None = None,
    floatmode: str | None = None,
) -> Any:
    options = {"linewidth": max_line_width, "precision": precision, "suppress": suppress_small}
    others = {"separator": separator, "prefix": prefix, "formatter": formatter, "sign": sign}
    others |= {"threshold": threshold, "edgeitems": edgeitems, "floatmode": floatmode}
    return _text(np.asarray(a), False, options | others)


def array_str(
    a: Any,
    max_line_width: int | None = None,
    precision: int | None = None,
    suppress_small: bool | None = None,
) -> Any:
    return array2string(a, max_line_width, precision, suppress_small) if a.ndim else str(a[()])


def array_repr(
    arr: Any,
    max_line_width: int | None = None,
    precision: int | None = None,
    suppress_small: bool | None = None,
) -> Any:
    options = {"linewidth": max_line_width, "precision": precision, "suppress": suppress_small}
    return _text(arr, True, options)


@js.extends(js.ndarrayType)
class _Printing:
    def _printed(self: Any, is_repr: bool) -> Any:
        return _text(self, is_repr, {}) if is_repr or self.ndim else str(self[()])


def _in_brief(self: Any, is_repr: bool) -> str:
    """Our own code prints an array only in an error's message."""
    return f"an array of shape {self.shape}" if self.shape else str(self[()])


js.ON_REQUEST[_Printing._printed] = (
    _in_brief,
    (
        ascii,
        format,
        repr,
        str,
        text,
        "format",
        "format_map",
        "__repr__",
        "__str__",
        re.compile("%"),
    ),
)
