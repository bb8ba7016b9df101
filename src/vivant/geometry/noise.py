"""Smooth gradient noise. It uses arithmetic alone, so every platform agrees bit for bit."""

from typing import overload

import numpy as np
from numpy.typing import NDArray

from vivant.errors import VivantError
from vivant.geometry.arrays import Floats

# Large odd numbers, which spread neighbouring cells over all 32 bits.
_AXIS_SALTS = (0x9E3779B1, 0x85EBCA77, 0xC2B2AE3D)
_SEED_SALT = 0x27D4EB2F
# Gradient noise is 0 on its lattice. Shifting the lattice keeps whole numbers interesting.
_LATTICE_SHIFT = (0.3183, 0.5772, 0.4142)
# The sum reaches at most half the number of axes, but seldom comes near that.
_GAIN = (2.0, 1.5, 1.35)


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
    axes = [np.asarray(axis, dtype=np.float64) for axis in (x, y, z) if axis is not None]
    if not all(np.isfinite(axis).all() for axis in axes):
        raise VivantError("`noise` was given a NaN or infinite coordinate.")
    if not 1 <= octaves <= 16:
        raise VivantError(f"`octaves` must be from 1 to 16, not {octaves}.")
    total = sum(
        _octave([np.atleast_1d(axis) * 2.0**n for axis in axes], int(seed) + 101 * n) / 2**n
        for n in range(octaves)
    )
    level: Floats = np.clip(total * (_GAIN[len(axes) - 1] / (2 - 2.0 ** (1 - octaves))), -1, 1)
    return level if any(axis.ndim for axis in axes) else float(level[0])


def _octave(axes: list[Floats], seed: int) -> Floats:
    """All the corners of each cell go through NumPy together, on one leading axis each."""
    count, rank = len(axes), max(axis.ndim for axis in axes)
    hashes = np.array([seed * _SEED_SALT % 2**32], dtype=np.uint32)
    offsets = []
    for n, axis in enumerate(axes):
        shifted = axis + _LATTICE_SHIFT[n]
        side = np.arange(2, dtype=np.int64).reshape(2, *[1] * (count - n - 1 + rank))
        corner = np.floor(shifted).astype(np.int64) + side
        hashes = hashes ^ corner.astype(np.uint32) * np.uint32(_AXIS_SALTS[n])
        offsets.append(shifted - corner)
    hashes = _scramble(hashes)
    # Ten bits of the hash give the slope along each axis.
    value: Floats = np.zeros(hashes.shape)
    for n, offset in enumerate(offsets):
        value += (((hashes >> np.uint32(10 * n)) & np.uint32(1023)) / 511.5 - 1) * offset
    for offset in offsets:
        u = offset[0]
        value = value[0] + (value[1] - value[0]) * (u * u * u * (u * (6 * u - 15) + 10))
    return value


def _scramble(bits: NDArray[np.uint32]) -> NDArray[np.uint32]:
    for shift, factor in ((16, 0x85EBCA6B), (13, 0xC2B2AE35)):
        bits = (bits ^ bits >> np.uint32(shift)) * np.uint32(factor)
    return bits ^ bits >> np.uint32(16)
