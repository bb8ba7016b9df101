"""`scipy.signal`: convolution."""

from typing import Any

import numpy as np

from vivant.export.web.library import js
from vivant.export.web.library.scipy.ndimage import shifted

__all__ = ["convolve", "convolve2d", "fftconvolve"]


def _kept(first: Any, second: Any, mode: str) -> list[tuple[int, int]]:
    """Where the result starts in the full convolution, and its length, along each axis."""
    sizes = list(zip(first.shape, second.shape, strict=True))
    if mode == "valid":
        return [(min(a, b) - 1, abs(a - b) + 1) for a, b in sizes]
    return [((b - 1) // 2, a) if mode == "same" else (0, a + b - 1) for a, b in sizes]


def _direct(in1: Any, in2: Any, mode: str, padding: Any, value: Any) -> Any:
    dtype = np.result_type(np.asarray(in1), np.asarray(in2))
    a, kernel = np.asarray(in1, dtype), np.asarray(in2, dtype)
    padded = np.pad(a, [(n - 1, n - 1) for n in kernel.shape], padding, constant_values=value)
    kept = _kept(a, kernel, mode)
    spans = zip(kept, kernel.shape, strict=True)
    needed = padded[tuple(slice(start, start + length + n - 1) for (start, length), n in spans)]
    total = np.zeros([length for _, length in kept], dtype)
    for weight, part in shifted(needed, np.flip(kernel)):
        total += weight * part
    return total


def convolve2d(
    in1: Any, in2: Any, mode: str = "full", boundary: str = "fill", fillvalue: Any = 0
) -> Any:
    paddings = {"fill": "constant", "wrap": "wrap", "symm": "symmetric"}
    if boundary not in paddings:
        raise js.unsupported(f"the boundary {boundary!r}")
    return _direct(in1, in2, mode, paddings[boundary], fillvalue)


def convolve(in1: Any, in2: Any, mode: str = "full", method: str = "auto") -> Any:
    return _direct(in1, in2, mode, "constant", 0)


def fftconvolve(in1: Any, in2: Any, mode: str = "full") -> Any:
    a, b = np.asarray(in1), np.asarray(in2)
    shape, axes = (
        [1 << (length - 1).bit_length() for _, length in _kept(a, b, "full")],
        range(a.ndim),
    )
    full = np.fft.ifftn(np.fft.fftn(a, shape, axes) * np.fft.fftn(b, shape, axes))
    part = full[tuple(slice(start, start + length) for start, length in _kept(a, b, mode))]
    return (part if "c" in (a.dtype.kind, b.dtype.kind) else part.real).copy()
