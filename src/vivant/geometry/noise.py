"""Smooth gradient noise. It uses arithmetic alone, so every platform agrees bit for bit."""

import math
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias, cast, overload

import numpy as np

from vivant.errors import VivantError
from vivant.geometry.arrays import Floats, Symbolic

# Large odd numbers, which spread neighbouring cells over all 32 bits.
_AXIS_SALTS = (0x9E3779B1, 0x85EBCA77, 0xC2B2AE3D)
_BITS = 0xFFFFFFFF
_SEED_SALT = 0x27D4EB2F
# Gradient noise is 0 on its lattice. Shifting the lattice keeps whole numbers interesting.
_LATTICE_SHIFT = (0.3183, 0.5772, 0.4142)
# The sum reaches at most half the number of axes, but seldom comes near that.
_GAIN = (1.45, 1.5, 1.35)
# On one axis corners get heights too, or every curve would come back to 0 at the same moments.
_LONE_HEIGHT = 0.3
# From a place, its axis and its octave's scale, to its cell and its offsets from the two corners.
_Split: TypeAlias = Callable[[Any, int, int], tuple[Any, Any, Any]]


@overload
def noise(
    x: float, y: float | None = None, z: float | None = None, *, seed: int = 0, octaves: int = 1
) -> float: ...
@overload
def noise(
    x: float | Floats,
    y: float | Floats | None = None,
    z: float | Floats | None = None,
    *,
    seed: int = 0,
    octaves: int = 1,
) -> Floats: ...
def noise(
    x: float | Floats,
    y: float | Floats | None = None,
    z: float | Floats | None = None,
    *,
    seed: int = 0,
    octaves: int = 1,
) -> float | Floats:
    """Smooth noise in -1..1 with about one bump a unit, in one to three dimensions.

    Arrays broadcast. Each further octave adds detail of half the size and half the strength.
    """
    given: list[Any] = [axis for axis in (x, y, z) if axis is not None]
    if not 1 <= octaves <= 16:
        raise VivantError(f"`octaves` must be from 1 to 16, not {octaves}.")
    # A loop that asks for one value at a time would spend nearly all its time on NumPy's overhead.
    if all(isinstance(axis, int | float) for axis in given):
        _check(all(map(math.isfinite, given)))
        return min(max(float(octave_sum(given, int(seed), octaves, _split)), -1.0), 1.0)
    for axis in given:
        if isinstance(axis, Symbolic):
            return cast(Floats, cast(Any, axis).noise_of(given, int(seed), octaves))
    axes = [np.atleast_1d(np.asarray(axis, np.float64)) for axis in given]
    _check(all(np.isfinite(axis).all() for axis in axes))
    levels: Floats = np.clip(octave_sum(axes, int(seed), octaves, None), -1, 1)
    return levels if any(np.ndim(axis) for axis in given) else float(levels[0])


def _check(is_finite: bool) -> None:
    if not is_finite:
        raise VivantError("`noise` was given a NaN or infinite coordinate.")


def octave_sum(axes: list[Any], seed: Any, octaves: int, split: _Split | None) -> Any:
    """The noise before it is clamped: of arrays, or with `split` of any type with arithmetic."""
    total: Any = 0.0
    for n in range(octaves):
        shifted = [axis * 2.0**n + shift for axis, shift in zip(axes, _LATTICE_SHIFT, strict=False)]
        salt = (seed + 101 * n) * _SEED_SALT & _BITS
        if split is None:
            level = _all_cells(shifted, salt)
        else:
            level = _one_cell([split(at, k, 2**n) for k, at in enumerate(shifted)], salt)
        total = total + level / 2**n
    return total * (_GAIN[len(axes) - 1] / (2 - 2.0 ** (1 - octaves)))


def _split(place: float, axis: int, scale: int) -> tuple[int, float, float]:
    cell = math.floor(place)
    return cell, place - cell, place - (cell + 1)


def _one_cell(axes: list[Any], salt: Any, offsets: tuple[Any, ...] = ()) -> Any:
    """Splits the cell along its last axis, until a corner is reached."""
    if not axes:
        return _rise(salt, offsets)
    *rest, (cell, near, far) = axes
    factor = _AXIS_SALTS[len(rest)]
    low = _one_cell(rest, salt ^ cell * factor & _BITS, (near, *offsets))
    high = _one_cell(rest, salt ^ (cell + 1) * factor & _BITS, (far, *offsets))
    return _between(low, high, near)


def _all_cells(axes: list[Floats], salt: int) -> Floats:
    """All the corners of each cell go through NumPy together, on one leading axis each."""
    count, rank = len(axes), max(axis.ndim for axis in axes)
    hashes, offsets = np.array([salt], dtype=np.uint32), []
    for n, axis in enumerate(axes):
        side = np.arange(2, dtype=np.int64).reshape(2, *[1] * (count - n - 1 + rank))
        corner = np.floor(axis).astype(np.int64) + side
        hashes = hashes ^ corner.astype(np.uint32) * _AXIS_SALTS[n]
        offsets.append(axis - corner)
    value: Floats = _rise(hashes, offsets)
    for offset in offsets:
        value = _between(value[0], value[1], offset[0])
    return value


def _rise(corner: Any, offsets: Sequence[Any]) -> Any:
    """The height at these offsets of a corner's random plane. Ten bits give each axis its slope."""
    for shift, factor in ((16, 0x85EBCA6B), (13, 0xC2B2AE35)):
        corner = (corner ^ corner >> shift) * factor & _BITS
    corner, height = corner ^ corner >> 16, 0.0
    for n, offset in enumerate((*offsets, _LONE_HEIGHT) if len(offsets) == 1 else offsets):
        height = height + ((corner >> 10 * n & 1023) / 511.5 - 1) * offset
    return height


def _between(low: Any, high: Any, u: Any) -> Any:
    return low + (high - low) * (u * u * u * (u * (6 * u - 15) + 10))
