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
# One octave, from its coordinates, its salt, and the scale that those coordinates have been given.
_Octave: TypeAlias = Callable[[list[Any], Any, int], Any]
# From this many values, machine code soon repays the tenth of a second that it takes to make.
_WORTH_COMPILING = 1 << 16
_compiled: list[Callable[[list[Floats], int, int], Floats]] = []


def install_compiled(noise_of: Callable[[list[Floats], int, int], Floats]) -> None:
    """Set what stands in for `noise_of_arrays` on large ones. It must give the very same values."""
    _compiled[:] = [noise_of]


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
        return min(max(float(octave_sum(given, int(seed), octaves, _of_numbers)), -1.0), 1.0)
    for axis in given:
        if isinstance(axis, Symbolic):
            return cast(Floats, cast(Any, axis).noise_of(given, int(seed), octaves))
    axes = [np.atleast_1d(np.asarray(axis, np.float64)) for axis in given]
    levels = by_size(axes, int(seed), octaves)
    return levels if any(np.ndim(axis) for axis in given) else float(levels[0])


def by_size(axes: list[Floats], seed: int, octaves: int) -> Floats:
    is_large = _compiled and np.broadcast(*axes).size >= _WORTH_COMPILING
    return (_compiled[0] if is_large else noise_of_arrays)(axes, seed, octaves)


def noise_of_arrays(axes: list[Floats], seed: int, octaves: int) -> Floats:
    _check(all(np.isfinite(axis).all() for axis in axes))
    levels: Floats = np.clip(octave_sum(axes, seed, octaves, _all_cells), -1, 1)
    return levels


def _check(is_finite: bool) -> None:
    if not is_finite:
        raise VivantError("`noise` was given a NaN or infinite coordinate.")


def octave_sum(axes: list[Any], seed: Any, octaves: int, octave: _Octave) -> Any:
    """The noise before it is clamped, for numbers of any type that has arithmetic."""
    total: Any = 0.0
    for n in range(octaves):
        shifted = [axis * 2.0**n + shift for axis, shift in zip(axes, _LATTICE_SHIFT, strict=False)]
        salt = (seed + 101 * n) * _SEED_SALT & _BITS
        total = total + octave(shifted, salt, 2**n) / 2**n
    return total * (_GAIN[len(axes) - 1] / (2 - 2.0 ** (1 - octaves)))


def _of_numbers(axes: list[float], salt: int, scale: int) -> Any:
    return one_cell([((cell := math.floor(at)), at - cell, at - (cell + 1)) for at in axes], salt)


def one_cell(axes: list[Any], salt: Any, offsets: tuple[Any, ...] = ()) -> Any:
    """Each axis has its cell, and offsets from the two ends. The last is split first."""
    if not axes:
        return _rise(salt, offsets)
    *rest, (cell, near, far) = axes
    factor = _AXIS_SALTS[len(rest)]
    low = one_cell(rest, salt ^ cell * factor & _BITS, (near, *offsets))
    high = one_cell(rest, salt ^ (cell + 1) * factor & _BITS, (far, *offsets))
    return _between(low, high, near)


def _all_cells(axes: list[Floats], salt: int, scale: int) -> Floats:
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
