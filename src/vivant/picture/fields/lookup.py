"""Values and colours by look-up, for numbers, arrays and a field's stand-ins alike."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from vivant.errors import VivantError
from vivant.geometry.arrays import Symbolic, as_floats
from vivant.geometry.easing import ramp
from vivant.picture.color import ColorLike, as_color, as_colors
from vivant.picture.style import color_stops

# More evenly spaced colours than this are quicker to look up than to add up.
_MOST_RAMPS = 12


def sample(array: ArrayLike, u: Any, v: Any = 0.5) -> Any:
    """A bilinear look-up, from (0, 0) at the array's top left corner to (1, 1), as in an image.

    An array of shape (rows, columns) gives a number, and one of (rows, columns, n) gives n. Beyond
    its edges it holds still. Colours of `uint8` come in 0..1.
    """
    if hasattr(array, "shade"):
        raise VivantError("`sample` reads an array. To read a picture, write picture.shade(fn).")
    grid = np.asarray(array)
    if not (1 <= grid.ndim <= 3 and grid.size and grid.dtype.kind in "biuf"):
        raise VivantError(
            f"`sample` takes numbers with shape (rows, columns), not {grid.dtype} {grid.shape}."
        )
    rows, columns = (1, len(grid)) if grid.ndim == 1 else grid.shape[:2]
    depth, u, v = grid.size // (rows * columns), as_floats(u), as_floats(v)
    stand_in: Any = u if isinstance(u, Symbolic) else v if isinstance(v, Symbolic) else None
    (left, right, across), (top, bottom, down) = _neighbours(u, columns), _neighbours(v, rows)
    if grid.ndim == 3:
        across, down = across[..., None], down[..., None]

    def element(index: Any) -> Any:
        if stand_in is not None:
            return stand_in.looked_up(grid, index)
        flat = grid.reshape(-1, *grid.shape[2:])
        return flat[np.where(index >= 0, index, 0).astype(np.int64)].astype(np.float64)

    def in_row(start: Any) -> Any:
        low = element(start + left)
        return low + (element(start + right) - low) * across

    value = in_row(top * columns)
    if rows > 1:
        value = value + (in_row(bottom * columns) - value) * down
    if grid.dtype == np.uint8 and depth in (3, 4):
        value = value / 255
    return value if value.ndim else float(value)


def _neighbours(share: Any, count: int) -> tuple[Any, Any, Any]:
    place = np.clip(share * count - 0.5, 0, count - 1)
    first = np.floor(place)
    return first, np.minimum(first + 1, count - 1), place - first


def colormap(values: Any, colors: Sequence[ColorLike], stops: Sequence[float] | None = None) -> Any:
    """The colour of each value from 0 to 1, as in a gradient: evenly spaced, or at `stops`.

    A number gives a colour, and an array gives RGBA on a new last axis.
    """
    shares = as_floats(values)
    if stops is None and not isinstance(colors, str) and len(colors) > _MOST_RAMPS:
        table = as_colors("colors", colors)
        if table.ndim != 2:
            raise VivantError(f"`colors` must be a list of colours, not of shape {table.shape}.")
        made = sample(table[None], (shares * (len(table) - 1) + 0.5) / len(table))
    else:
        hues, places = color_stops(colors, stops)
        table, made = np.array(hues), np.array(hues[0])
        for n in range(1, len(hues)):
            share = as_floats(ramp(shares, places[n - 1], places[n]))
            made = made + (table[n] - table[n - 1]) * share[..., None]
    return made if made.ndim > 1 else as_color(made)
