"""`np.pad`"""

import re
from typing import Any

import numpy as np

from vivant.export.web.library import js

_STATISTICS = "maximum", "mean", "median", "minimum"


def pad(
    array: Any,
    pad_width: Any,
    mode: str = "constant",
    *,
    constant_values: Any = 0,
    end_values: Any = 0,
    reflect_type: str = "even",
) -> Any:
    a = np.asarray(array)
    values = np.broadcast_to(end_values if mode == "linear_ramp" else constant_values, (a.ndim, 2))
    for axis, (before, after) in enumerate(np.broadcast_to(pad_width, (a.ndim, 2)).tolist()):
        length = a.shape[axis]
        if mode in ("constant", "empty"):
            ends = [
                np.full((*a.shape[:axis], width, *a.shape[axis + 1 :]), value, a.dtype)
                for width, value in zip((before, after), values[axis], strict=True)
            ]
            a = np.concatenate([ends[0], a, ends[1]], axis)
        elif mode == "linear_ramp" or mode in _STATISTICS or reflect_type == "odd":
            rows = _extended(np.moveaxis(a, axis, 0), before, after, mode, values[axis])
            a = np.ascontiguousarray(np.moveaxis(rows, 0, axis))
        else:
            a = a.take(_padding_indices(np.arange(-before, length + after), length, mode), axis)
    return a


def _padding_indices(places: Any, length: int, mode: str) -> Any:
    if mode == "edge":
        return np.clip(places, 0, length - 1)
    if mode == "wrap":
        return places % length
    if mode not in ("reflect", "symmetric"):
        raise js.unsupported(f"np.pad in mode {mode!r}")
    repeats_edge = mode == "symmetric"
    period = 2 * (length - 1 + repeats_edge)
    return np.minimum(places % period, period - repeats_edge - places % period)


def _extended(rows: Any, before: int, after: int, mode: str, ends: Any) -> Any:
    """With new rows that are worked out, where the other modes only repeat rows."""

    def lead(inwards: Any, width: int, end: Any) -> Any:
        if mode == "linear_ramp":
            return np.linspace(end, inwards[0], width, endpoint=False, dtype=rows.dtype)
        if mode in _STATISTICS:
            value = (np.max, np.mean, np.median, np.min)[_STATISTICS.index(mode)](rows, 0)
            value = value.round() if rows.dtype.kind in "iu" else value
            return np.full((width, *rows.shape[1:]), value, rows.dtype)
        if width >= len(rows):
            raise js.unsupported("an odd reflection that is wider than its array")
        return 2 * inwards[0] - inwards[int(mode == "reflect") :][:width][::-1]

    return np.concatenate(
        [lead(rows, before, ends[0]), rows, lead(rows[::-1], after, ends[1])[::-1]]
    )


def _not_extended(rows: Any, before: int, after: int, mode: str, ends: Any) -> Any:
    return js.gap(f"np.pad in mode {mode!r}, which the scene's code does not spell")


js.ON_REQUEST[_extended] = (
    _not_extended,
    (re.compile(f"^(linear_ramp|odd|{'|'.join(_STATISTICS)})$"),),
)
