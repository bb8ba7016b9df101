"""Many things as one node that holds arrays."""

from collections.abc import Sequence
from dataclasses import replace
from operator import length_hint
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vivant import limits
from vivant.errors import VivantError
from vivant.geometry.arrays import Floats, as_array, as_points, quick_copy, read_only
from vivant.geometry.path import Path
from vivant.picture.color import BLACK, WHITE, ColorsLike, as_colors
from vivant.picture.constructors.images import SourceLike, as_source
from vivant.picture.nodes import Crowd, Shape, Source
from vivant.picture.style import Cap, Join, as_stroke

_Scalar = TypeVar("_Scalar", bound=np.generic)

# A member scaled by (length, width) makes this a line that starts at the member's place.
UNIT_BAR = Path.rect(0, -0.5, 1, 1)


def crowd(
    poses: Path | Shape | SourceLike | Sequence[Path | Shape] | Sequence[SourceLike],
    at: ArrayLike,
    angle: ArrayLike = 0.0,
    scale: ArrayLike = 1.0,
    pose: ArrayLike = 0,
    color: ColorsLike | None = None,
    keys: ArrayLike | None = None,
    *,
    width: float | None = None,
    cap: Cap = "butt",
    join: Join = "miter",
) -> Crowd:
    """Copies of a few filled paths or images, painted in order, each blended on its own.

    `at` is (n, 2). `angle` is radians clockwise, `scale` is (n,) or (n, 2) and mirrors where
    negative, `pose` indexes `poses`, and `color` is (n, 4). A single value serves for all, and so
    does a tuple `scale=(across, down)`. Images are centred on their places and tinted by `color`.
    `keys` are whole numbers that identify members from frame to frame. With `width`, the paths
    are stroked and not filled.
    """
    places = _places("at", at)
    count = len(places)
    figures = _poses(poses)
    are_paths = isinstance(figures[0], Path)
    if width is not None and not are_paths:
        raise VivantError("`width` strokes paths, but these poses are images.")
    stroke = None if width is None else as_stroke(BLACK, width, cap, join)
    if color is None:
        color = BLACK if are_paths else WHITE
    colors = _per_member("color", _colors(color), count, 4)
    indices = _pose_numbers(pose, count, len(figures))
    return Crowd(
        figures,
        places,
        _per_member("angle", as_array("angle", angle, np.float64), count),
        _scales(0 if width is not None and stroke is None else scale, count),
        indices,
        colors,
        None if keys is None else _keys(keys, count),
        stroke,
    )


def circles(
    at: ArrayLike, r: ArrayLike, color: ColorsLike = BLACK, keys: ArrayLike | None = None
) -> Crowd:
    """A crowd of discs: centres (n, 2), with one radius and colour or n of each."""
    places = _places("at", at)
    radii = _per_member("r", as_array("r", r, np.float64), len(places))
    return crowd(_UNIT_CIRCLE, places, scale=np.maximum(radii, 0), color=color, keys=keys)


_UNIT_CIRCLE = Path.circle()


def lines(
    start: ArrayLike,
    end: ArrayLike,
    color: ColorsLike = BLACK,
    width: ArrayLike = 1.0,
    keys: ArrayLike | None = None,
) -> Crowd:
    """A crowd of straight lines with flat ends: (n, 2) each, with one colour and width or n."""
    starts, ends = _places("start", start), _places("end", end)
    if len(starts) == 1:
        starts = np.broadcast_to(starts, ends.shape)
    dx, dy = (_per_member("end", ends[0] if len(ends) == 1 else ends, len(starts), 2) - starts).T
    widths = _per_member("width", as_array("width", width, np.float64), len(starts))
    sizes = np.stack([np.sqrt(dx * dx + dy * dy), np.maximum(widths, 0)], axis=1)
    bars = crowd(UNIT_BAR, starts, np.arctan2(dy, dx), sizes, color=color, keys=keys)
    return replace(bars, segments=1)


def polylines(points: ArrayLike, color: ColorsLike = BLACK, width: ArrayLike = 1.0) -> Crowd:
    """n open lines of k points each, from (n, k, 2), with one colour and width or n of each.

    They are drawn as a crowd of segments, which suits the fine lines of plots and flow fields.
    A thick line round sharp corners needs the joins of `polyline`.
    """
    if isinstance(points, np.ndarray):
        limits.CROWD_MEMBERS.check(points.size / 2)
    xy = as_array("points", points, np.float64)
    if xy.ndim != 3 or xy.shape[2] != 2:
        raise VivantError(f"`points` must have shape (n, k, 2), not {xy.shape}.")
    count, segments = len(xy), max(xy.shape[1] - 1, 0)
    colors = _per_member("color", as_colors("color", color), count, 4)
    widths = _per_member("width", as_array("width", width, np.float64), count)
    bars = lines(
        xy[:, :-1].reshape(-1, 2),
        xy[:, 1:].reshape(-1, 2),
        np.repeat(colors, segments, axis=0),
        np.repeat(widths, segments),
    )
    return replace(bars, segments=max(segments, 1))


def _places(name: str, at: ArrayLike) -> Floats:
    rows: Any = at
    is_one_point = np.iterable(at) and length_hint(rows) == 2 and np.ndim(rows[0]) == 0
    return as_points(name, [rows] if is_one_point else rows, limits.CROWD_MEMBERS)


def _poses(poses: Any) -> tuple[Path, ...] | tuple[Source, ...]:
    is_drawing = isinstance(poses, tuple) and len(poses) == 2 and isinstance(poses[1], tuple)
    listed = poses if isinstance(poses, list | tuple) and not is_drawing else [poses]
    figures = [each.path if type(each) is Shape else each for each in listed]
    paths = tuple([each for each in figures if isinstance(each, Path)])
    if not listed or 0 < len(paths) < len(listed):
        raise VivantError("`poses` must be one or more paths, or one or more images.")
    return paths or tuple(as_source(each) for each in listed)


def _per_member(name: str, array: NDArray[_Scalar], count: int, *row: int) -> NDArray[_Scalar]:
    if array.shape == (count, *row):
        return read_only(array)
    if array.shape != row:
        raise VivantError(
            f"`{name}` must be one value or have shape {(count, *row)}, not {array.shape}."
        )
    return read_only(np.repeat(array[None], count, axis=0))


def _pose_numbers(pose: ArrayLike, count: int, poses: int) -> NDArray[np.int32]:
    if (copy := quick_copy(pose, np.int32, (0, poses - 1))) is not None:
        return _per_member("pose", copy, count)
    indices = _per_member("pose", _whole_numbers("pose", pose), count)
    if count and not 0 <= indices.min() <= indices.max() < poses:
        stray = indices[(indices < 0) | (indices >= poses)][0]
        raise VivantError(f"`pose` must be from 0 to {poses - 1}, not {stray}.")
    return read_only(indices.astype(np.int32))


def _colors(color: ColorsLike) -> NDArray[np.float32]:
    """Good RGBA is checked in 32 bits, which halves the cost of a crowd."""
    if isinstance(color, np.ndarray) and color.dtype.kind == "f" and color.shape[1:] == (4,):
        if (copy := quick_copy(color, np.float32, (0, 1))) is not None:
            return copy
        with np.errstate(over="ignore"):
            rgba = np.array(color, dtype=np.float32, order="C")
        if rgba.min(initial=0) >= 0 and rgba.max(initial=0) <= 1:
            return rgba
    return as_colors("color", color).astype(np.float32)


def _scales(scale: ArrayLike, count: int) -> NDArray[np.float32]:
    if isinstance(scale, np.ndarray) and scale.shape == (count,):
        pairs = quick_copy(scale, np.float32, as_pairs=True)
        if pairs is not None:
            return pairs
    factors = as_array("scale", scale, np.float32)
    is_pair = factors.shape == (2,) and (count != 2 or isinstance(scale, tuple))
    if is_pair or factors.ndim == 2:
        return _per_member("scale", factors, count, 2)
    both = np.empty((count, 2), dtype=np.float32)
    both[:, 0] = both[:, 1] = _per_member("scale", factors, count)
    return read_only(both)


def _whole_numbers(name: str, value: ArrayLike) -> NDArray[np.int64]:
    if isinstance(value, np.ndarray) and value.dtype.kind in "iub":
        return np.asarray(value, dtype=np.int64)[...]  # A view, which may be made read-only.
    numbers = as_array(name, value, np.float64)
    if (numbers % 1).any():
        raise VivantError(f"`{name}` must hold whole numbers. Use `.astype(int)`.")
    return numbers.astype(np.int64)


def _keys(keys: ArrayLike, count: int) -> NDArray[np.int64]:
    numbers = _whole_numbers("keys", keys)
    if numbers.shape != (count,):
        raise VivantError(f"`keys` must have shape {(count,)}, not {numbers.shape}.")
    return read_only(numbers.copy())
