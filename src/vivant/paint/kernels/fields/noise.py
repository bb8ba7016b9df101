"""Noise on large arrays: its own formula as machine code, in doubles, on every core."""

from functools import cache

import numpy as np
from llvmlite import ir

from vivant.geometry.arrays import Floats
from vivant.geometry.noise import noise_of_arrays, octave_sum, one_cell
from vivant.paint.kernels.fields.machine import Compiled, new_function
from vivant.paint.kernels.fields.vectors import DOUBLES, INT, INTS, LANES, LONG, Vector
from vivant.paint.kernels.threads import run_bands

# Points at a time, so that each pass over them finds them in the cache.
_BLOCK = 1 << 14
# Past this, at the sixteenth octave, NumPy's cells no longer fit in 64 bits.
_FURTHEST = 2.0**46


def compiled_noise(axes: list[Floats], seed: int, octaves: int) -> Floats:
    shape = np.broadcast(*axes).shape
    flat = [np.broadcast_to(axis, shape).reshape(-1) for axis in axes]
    levels, kernel = np.empty(len(flat[0])), _kernel(len(axes))

    def octave(shifted: list[Floats], salt: int, scale: int) -> Floats:
        numbers, result = np.array([len(shifted[0]), salt], np.uint32), np.empty(len(shifted[0]))
        kernel(numbers.ctypes.data, *[each.ctypes.data for each in (result, *shifted)])
        return result

    def fill(start: int, stop: int) -> None:
        parts = [each[start:stop] for each in flat]
        if (stop - start) % LANES or not all(abs(each).max() < _FURTHEST for each in parts):
            levels[start:stop] = noise_of_arrays(parts, seed, octaves)
        else:
            np.clip(octave_sum(parts, seed, octaves, octave), -1, 1, out=levels[start:stop])

    whole = len(levels) - len(levels) % LANES
    run_bands(fill, 0, whole, _BLOCK)
    run_bands(fill, whole, len(levels))
    return levels.reshape(shape)


@cache
def _kernel(dimensions: int) -> Compiled:
    """One octave. It takes a count and a salt, room for the result, and each axis's coordinates."""
    code = new_function(2 + dimensions)
    numbers, result, *starts = code.function.args
    salt = code.splat(code.read(numbers, 1, INT))
    with code.loop(INT(0), code.read(numbers, 0, INT), LANES) as index:
        words, axes = code.add(index, index), []
        for start in starts:
            place = Vector(code, code.read(start, words, DOUBLES))
            corner = place.called("floor")
            # Its remainder by 2**32 is then in the low bits of a double.
            low = corner - (corner * 2.0**-32).called("floor") * 2.0**32 + 2.0**52
            cell = code.trunc(code.bitcast(low.value, ir.VectorType(LONG, LANES)), INTS)
            axes.append((Vector(code, cell), place - corner, place - (corner + 1)))
        code.store(one_cell(axes, salt).value, code.address(result, words), align=4)
    code.ret_void()
    return Compiled(code, [])
