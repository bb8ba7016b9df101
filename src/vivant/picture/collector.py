"""Keeps Python's cycle collector out of the making of a frame.

A frame's thousands of nodes hold no cycles and soon die. But each collection that finds them alive
takes them for long-lived, and every few frames that sets off a search of the whole heap.
"""

import gc
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def uncollected(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Collections that fall due during `function` wait until it returns. Calls may nest."""

    @wraps(function)
    def paused(*arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> _Result:
        if not gc.isenabled():
            return function(*arguments, **keywords)
        gc.disable()
        try:
            return function(*arguments, **keywords)
        finally:
            gc.enable()

    return paused
