"""NumPy for the light page: Python that is compiled with the scene, on the runtime's arrays.

Each name here replaces NumPy's own, so these modules call one another through `np`.
"""

from typing import Any

import numpy as np

from vivant.export.web.library.numpy.core import (
    axes,
    creation,
    freezing,
    joining,
    mapping,
    methods,
    nan_reductions,
    numerics,
    object_creation,
    padding,
    polynomials,
    printing,
    products,
    records,
    selection,
    sorting,
    statistics,
    types,
    ufuncs,
)

# Of two that have one name, the later is the stand-in, and it calls the earlier.
_FUNCTIONS = (
    *(axes, creation, joining, mapping, numerics, padding, printing, products, selection),
    *(nan_reductions, sorting, statistics, records, object_creation, polynomials),
)
# These two give no names: they register with the compiler.
_REGISTERED = (freezing, methods)
_STAND_INS = {
    name: value
    for module in (*_FUNCTIONS, types, ufuncs)
    for name, value in vars(module).items()
    if name in np.__all__ and not name.startswith("_")
}

__all__ = sorted(_STAND_INS)
# C has two names for some widths of integer, and NumPy has a class for each.
SUBSTITUTES = [(each.type, _STAND_INS[each.name]) for each in map(np.dtype, "iIlLqQ")]


def __getattr__(name: str) -> Any:
    if name not in _STAND_INS:
        raise AttributeError(name)
    return _STAND_INS[name]
