"""`numpy.fft`. The last bits differ from NumPy's."""

import math
from typing import Any

import numpy as np

from vivant.export.web.library import js

__all__ = [
    "fft",
    "fft2",
    "fftfreq",
    "fftn",
    "fftshift",
    "ifft",
    "ifft2",
    "ifftn",
    "ifftshift",
    "irfft",
    "irfft2",
    "irfftn",
    "rfft",
    "rfft2",
    "rfftfreq",
    "rfftn",
]


def _any_length(x: Any) -> Any:
    """Bluestein's method makes it a convolution, which may be of any greater length."""
    count = x.shape[-1]
    if not count & count - 1:
        return js.fourierRows(x)
    size = 2 << count.bit_length()
    chirp = np.exp(np.arange(count) ** 2 % (2 * count) * (-1j * math.pi / count))
    kernel = _fitted(chirp.conj(), size)
    kernel[:-count:-1] = kernel[1:count]
    product = js.fourierRows(_fitted(x * chirp, size)) * js.fourierRows(kernel)
    return js.fourierRows(product.conj())[..., :count].conj() * chirp / size


def _fitted(x: Any, count: int) -> Any:
    """Cut short or padded with zeros."""
    result = np.zeros((*x.shape[:-1], count), complex)
    result[..., : x.shape[-1]] = x[..., :count]
    return result


def _transform(a: Any, n: int | None, axis: int, norm: str | None, is_inverse: bool) -> Any:
    x = js.withAxisLast(np.asarray(a), axis)
    count = x.shape[-1] if n is None else int(n)
    if count < 1:
        raise ValueError(f"Invalid number of FFT data points ({count}) specified.")
    fitted = _fitted(x, count)
    result = _any_length(fitted.conj()).conj() if is_inverse else _any_length(fitted)
    if norm == "ortho":
        result /= math.sqrt(count)
    elif is_inverse != (norm == "forward"):
        result /= count
    return np.moveaxis(result.astype(np.result_type(x, 1j), copy=False), -1, axis)


def fft(a: Any, n: int | None = None, axis: int = -1, norm: str | None = None) -> Any:
    return _transform(a, n, axis, norm, False)


def ifft(a: Any, n: int | None = None, axis: int = -1, norm: str | None = None) -> Any:
    return _transform(a, n, axis, norm, True)


def rfft(a: Any, n: int | None = None, axis: int = -1, norm: str | None = None) -> Any:
    whole = fft(a, n, axis, norm)
    return whole.take(np.arange(whole.shape[axis] // 2 + 1), axis)


def irfft(a: Any, n: int | None = None, axis: int = -1, norm: str | None = None) -> Any:
    x = js.withAxisLast(np.asarray(a), axis)
    count = 2 * (x.shape[-1] - 1) if n is None else n
    half = _fitted(x, count // 2 + 1)
    whole = np.concatenate([half, half[..., (count - 1) // 2 : 0 : -1].conj()], -1)
    values = ifft(whole, None, -1, norm).real.astype(np.result_type(x.real, 0.0))
    return np.moveaxis(values, -1, axis)


def _over_axes(transform: Any, a: Any, s: Any, axes: Any, norm: str | None) -> Any:
    s, axes = _axes(a, s, axes)
    for n in reversed(range(len(axes))):
        a = transform(a, s[n], axes[n], norm)
    return a


def fftn(a: Any, s: Any = None, axes: Any = None, norm: str | None = None) -> Any:
    return _over_axes(fft, a, s, axes, norm)


def ifftn(a: Any, s: Any = None, axes: Any = None, norm: str | None = None) -> Any:
    return _over_axes(ifft, a, s, axes, norm)


def fft2(a: Any, s: Any = None, axes: Any = (-2, -1), norm: str | None = None) -> Any:
    return fftn(a, s, axes, norm)


def ifft2(a: Any, s: Any = None, axes: Any = (-2, -1), norm: str | None = None) -> Any:
    return ifftn(a, s, axes, norm)


def _axes(a: Any, s: Any, axes: Any) -> tuple[Any, Any]:
    axes = range(-(np.ndim(a) if s is None else len(s)), 0) if axes is None else axes
    return [None] * len(axes) if s is None else s, axes


def rfftn(a: Any, s: Any = None, axes: Any = None, norm: str | None = None) -> Any:
    s, axes = _axes(a, s, axes)
    return fftn(rfft(a, s[-1], axes[-1], norm), s[:-1], axes[:-1], norm)


def irfftn(a: Any, s: Any = None, axes: Any = None, norm: str | None = None) -> Any:
    s, axes = _axes(a, s, axes)
    return irfft(ifftn(a, s[:-1], axes[:-1], norm), s[-1], axes[-1], norm)


def rfft2(a: Any, s: Any = None, axes: Any = (-2, -1), norm: str | None = None) -> Any:
    return rfftn(a, s, axes, norm)


def irfft2(a: Any, s: Any = None, axes: Any = (-2, -1), norm: str | None = None) -> Any:
    return irfftn(a, s, axes, norm)


def fftfreq(n: int, d: float = 1.0) -> Any:
    return ((np.arange(n) + n // 2) % n - n // 2) * (1.0 / (n * d))


def rfftfreq(n: int, d: float = 1.0) -> Any:
    return np.arange(n // 2 + 1) * (1.0 / (n * d))


def fftshift(x: Any, axes: Any = None) -> Any:
    axes = js.toAxes(axes, np.ndim(x))
    return np.roll(x, [np.shape(x)[axis] // 2 for axis in axes], axes)


def ifftshift(x: Any, axes: Any = None) -> Any:
    axes = js.toAxes(axes, np.ndim(x))
    return np.roll(x, [-(np.shape(x)[axis] // 2) for axis in axes], axes)
