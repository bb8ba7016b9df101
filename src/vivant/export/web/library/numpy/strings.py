"""`numpy.strings` and `numpy.char`, as Python's own methods on each element."""

import operator
from typing import Any

import numpy as np

from vivant.export.web.library import js

_METHODS = """
    capitalize center count endswith find isalnum isalpha isdigit islower isspace isupper ljust
    lower lstrip replace rfind rjust rstrip startswith strip swapcase title upper zfill
"""


def _on_each(function: Any) -> Any:
    def apply(*arguments: Any) -> Any:
        arrays = np.broadcast_arrays(*arguments)
        results = list(map(function, *[each.ravel().tolist() for each in arrays]))
        return np.array(results).reshape(arrays[0].shape)

    return apply


_FUNCTIONS = {name: getattr(str, name) for name in _METHODS.split()}
_FUNCTIONS |= {"mod": lambda a, b: js.percentFormat(a, b), "str_len": len}
_FUNCTIONS |= {"multiply": operator.mul}
SUBSTITUTES = [
    (getattr(module, name), _on_each(function))
    for name, function in _FUNCTIONS.items()
    for module in (np.char, np.strings)
]
