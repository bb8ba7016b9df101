"""What every routine takes: a matrix, or a stack of them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from vivant.export.web.library import js

# Half the gap between 1 and the next float.
ROUNDING = 2.0**-53
TINY = 2.0**-1022
# An iteration needs two or three sweeps for each row. Only NaN outlasts this many.
MOST_SWEEPS = 60
# LAPACK cuts a matrix of more rows in two, and joining the halves sets the signs.
MOST_UNDIVIDED = 25


class LinAlgError(ValueError):
    pass


def inexact(a: Any) -> Any:
    a = np.asarray(a)
    return a if a.dtype.kind in "fc" else a.astype(float)


def for_each_matrix(
    function: Callable[[Any], tuple[Any, ...]], given: Any, is_square: bool = False
) -> list[Any]:
    """`function` gets a copy in double precision. Its results go back to the given precision."""
    a = inexact(given)
    if a.ndim < 2 or (is_square and a.shape[-1] != a.shape[-2]):
        raise LinAlgError("Last 2 dimensions of the array must be a matrix of the right shape")
    if not a.size:
        raise js.unsupported("factorizing an empty array")
    matrices = a.astype(np.result_type(a, np.float64), "C").reshape(-1, *a.shape[-2:])
    results = []
    for parts in zip(*map(function, matrices), strict=True):
        joined = np.array(parts)
        dtype = np.result_type(a.real, 1j if joined.dtype.kind == "c" else 1.0)
        results.append(joined.astype(dtype).reshape(a.shape[:-2] + joined.shape[1:]))
    return results
