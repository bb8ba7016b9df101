"""`numpy.lib.stride_tricks`"""

from typing import Any

import numpy as np

from vivant.export.web.library import js

__all__ = ["as_strided", "sliding_window_view"]


def as_strided(x: Any, shape: Any = None, strides: Any = None, *, writeable: bool = True) -> Any:
    shape, strides = x.shape if shape is None else shape, x.strides if strides is None else strides
    return js.viewInBytes(x, x.dtype, shape, 0, strides, writeable and x.flags.writeable)


def sliding_window_view(x: Any, window_shape: Any, axis: Any = None) -> Any:
    x, window = np.asarray(x), js.toIntegers(window_shape)
    axes, shape = js.toAxes(axis, x.ndim), list(x.shape)
    for each, length in zip(axes, window, strict=True):
        shape[each] -= length - 1
    strides = [*x.strides, *[x.strides[each] for each in axes]]
    return as_strided(x, shape + window, strides, writeable=False)
