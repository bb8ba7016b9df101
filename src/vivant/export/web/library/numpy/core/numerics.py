"""Elementwise functions that are not ufuncs, differences and interpolation."""

import math
from typing import Any

import numpy as np

from vivant.export.web.library import js
from vivant.export.web.library.numpy.core.axes import along
from vivant.export.web.library.numpy.core.ufuncs import stored


def clip(
    a: Any,
    a_min: Any = None,
    a_max: Any = None,
    out: Any = None,
    *,
    min: Any = None,
    max: Any = None,
) -> Any:
    return stored(
        out, js.clipArray(a, min if a_min is None else a_min, max if a_max is None else a_max)
    )


def round(a: Any, decimals: int = 0, out: Any = None) -> Any:
    a = np.asarray(a)
    if a.dtype.kind in "iu" and decimals >= 0:
        return stored(out, a.copy()[()])
    scale = float(10 ** abs(int(decimals)))
    if a.dtype.kind == "c":
        return stored(out, round(a.real, decimals) + 1j * round(a.imag, decimals))
    if decimals < 0:
        return stored(out, (np.rint(a / scale) * scale).astype(a.dtype))
    return stored(out, np.rint(a * scale) / scale if decimals else np.rint(a))


around = round


def fix(x: Any) -> Any:
    return np.trunc(x)


def real(val: Any) -> Any:
    return (np.asarray(val) if js.hasAxes(val) else val).real


def imag(val: Any) -> Any:
    return (np.asarray(val) if js.hasAxes(val) else val).imag


def angle(z: Any, deg: bool = False) -> Any:
    z = np.asarray(z)
    turn = np.arctan2(z.imag, z.real) if z.dtype.kind == "c" else np.arctan2(0, z)
    return turn * (180 / math.pi) if deg else turn


def isreal(x: Any) -> Any:
    return imag(x) == 0


def iscomplex(x: Any) -> Any:
    return np.not_equal(imag(x), 0)


def real_if_close(a: Any, tol: float = 100) -> Any:
    a = np.asarray(a)
    if a.dtype.kind != "c":
        return a
    return a.real if (abs(a.imag) < (np.finfo(a.dtype).eps * tol if tol > 1 else tol)).all() else a


def isposinf(x: Any) -> Any:
    return np.equal(x, math.inf)


def isneginf(x: Any) -> Any:
    return np.equal(x, -math.inf)


def sinc(x: Any) -> Any:
    turn = np.multiply(math.pi, x)
    turn = np.where(turn, turn, 1e-20)
    return np.sin(turn) / turn


def nan_to_num(
    x: Any, copy: bool = True, nan: float = 0.0, posinf: Any = None, neginf: Any = None
) -> Any:
    a = np.array(x, copy=copy or None)
    if a.dtype.kind in "fc":
        most = np.finfo(a.dtype).max
        for part in [a.real, a.imag] if a.dtype.kind == "c" else [a]:
            masks = np.isnan(part), part == math.inf, part == -math.inf
            values = nan, most if posinf is None else posinf, -most if neginf is None else neginf
            for mask, value in zip(masks, values, strict=True):
                js.assignWhere(part, value, mask)
    return a if a.ndim else a[()]


def isclose(a: Any, b: Any, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False) -> Any:
    b = np.multiply(b, 1.0) if js.hasAxes(b) else b * 1.0
    close = (abs(np.subtract(a, b)) <= atol + rtol * abs(b)) & np.isfinite(b) | np.equal(a, b)
    return close | np.isnan(a) & np.isnan(b) if equal_nan else close


def allclose(
    a: Any, b: Any, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False
) -> bool:
    return bool(isclose(a, b, rtol, atol, equal_nan).all())


def array_equal(a1: Any, a2: Any, equal_nan: bool = False) -> bool:
    if a1 is None or a2 is None:
        return a1 is a2
    a, b = np.asarray(a1), np.asarray(a2)
    return a.shape == b.shape and bool(
        ((a == b) | (a != a) & (b != b) if equal_nan else a == b).all()
    )


def diff(a: Any, n: int = 1, axis: int = -1, prepend: Any = None, append: Any = None) -> Any:
    a = np.asarray(a)
    axis = js.toAxis(axis, a.ndim)
    if prepend is not None or append is not None:
        edge = (*a.shape[:axis], 1, *a.shape[axis + 1 :])
        parts = [each for each in (prepend, a, append) if each is not None]
        a = np.concatenate([x if np.ndim(x) else np.broadcast_to(x, edge) for x in parts], axis)
    for _ in range(n):
        count = max(a.shape[axis] - 1, 0)
        later, earlier = js.sliceAxis(a, axis, 1, count), js.sliceAxis(a, axis, 0, count)
        a = later != earlier if a.dtype.kind == "b" else later - earlier
    return a


def ediff1d(ary: Any, to_end: Any = None, to_begin: Any = None) -> Any:
    steps = diff(np.ravel(ary))
    parts = [each for each in (to_begin, steps, to_end) if each is not None]
    return np.concatenate(parts, None).astype(steps.dtype)


def gradient(f: Any, *varargs: Any, axis: Any = None, edge_order: int = 1) -> Any:
    f = np.asarray(f)
    f = f if f.dtype.kind in "fc" else f.astype(float)
    axes = js.toAxes(axis, f.ndim)
    spacings = varargs if len(varargs) == len(axes) else (varargs or (1.0,)) * len(axes)
    slopes = []
    for each, spacing in zip(axes, spacings, strict=True):
        slopes.append(np.empty_like(f))
        _fill_slopes(js.withAxisLast(slopes[-1], each), js.withAxisLast(f, each), spacing)
        if edge_order == 2:
            _fill_ends(js.withAxisLast(slopes[-1], each), js.withAxisLast(f, each), spacing)
    return slopes[0] if len(slopes) == 1 else tuple(slopes)


def _fill_slopes(slopes: Any, f: Any, spacing: Any) -> None:
    if f.shape[-1] < 2:
        raise ValueError("Shape of array too small to calculate a numerical gradient")
    gaps = diff(np.asarray(spacing, float)) if np.ndim(spacing) else [spacing]
    if np.all(np.equal(gaps, gaps[0])):
        slopes[..., 1:-1] = (f[..., 2:] - f[..., :-2]) / (2.0 * gaps[0])
    else:
        # The slope of the parabola through each point and its neighbours.
        back, ahead = np.asarray(gaps[:-1]), np.asarray(gaps[1:])
        slopes[..., 1:-1] = (
            -ahead / (back * (back + ahead)) * f[..., :-2]
            + (ahead - back) / (back * ahead) * f[..., 1:-1]
            + back / (ahead * (back + ahead)) * f[..., 2:]
        )
    slopes[..., 0] = (f[..., 1] - f[..., 0]) / gaps[0]
    slopes[..., -1] = (f[..., -1] - f[..., -2]) / gaps[-1]


def _fill_ends(slopes: Any, f: Any, spacing: Any) -> None:
    """From the parabola through the three points at each end."""
    gaps = diff(np.asarray(spacing, float)) if np.ndim(spacing) else [spacing] * 2
    for end, step in ((0, 1), (-1, -1)):
        near, far = gaps[end], gaps[end + step]
        slopes[..., end] = step * (
            -(2 * near + far) / (near * (near + far)) * f[..., end]
            + (near + far) / (near * far) * f[..., end + step]
            - near / (far * (near + far)) * f[..., end + 2 * step]
        )


def _no_ends(slopes: Any, f: Any, spacing: Any) -> None:
    js.gap("np.gradient with an edge_order that the scene's code does not spell")


js.ON_REQUEST[_fill_ends] = _no_ends, ("edge_order",)


def trapezoid(y: Any, x: Any = None, dx: float = 1.0, axis: int = -1) -> Any:
    y = js.withAxisLast(np.asarray(y), axis)
    gaps = dx if x is None else diff(x) if np.ndim(x) == 1 else diff(np.moveaxis(x, axis, -1))
    return (gaps * (y[..., 1:] + y[..., :-1]) / 2.0).sum(-1)


def unwrap(p: Any, discont: Any = None, axis: int = -1, *, period: float = math.tau) -> Any:
    p = np.asarray(p)
    steps, half = diff(p, axis=axis), period / 2
    wrapped = (steps + half) % period - half
    wrapped[(wrapped == -half) & (steps > 0)] = half
    added = np.where(abs(steps) < (half if discont is None else discont), 0, wrapped - steps)
    result = p.astype(np.result_type(steps, period))
    later = along(axis, p.ndim, slice(1, None))
    result[later] = p[later] + added.cumsum(axis)
    return result


def interp(
    x: Any, xp: Any, fp: Any, left: Any = None, right: Any = None, period: Any = None
) -> Any:
    x, xp, fp = np.asarray(x, float), np.asarray(xp, float), np.asarray(fp)
    if period is not None:
        x, xp = np.asarray(x % abs(period)), xp % abs(period)
        order = xp.argsort()
        order = np.concatenate([order[-1:], order, order[:1]])
        xp, fp, left, right = xp[order], fp[order], None, None
        xp[0] -= abs(period)
        xp[-1] += abs(period)
    return js.interpolateLinearly(x, xp, fp, left, right)


def convolve(a: Any, v: Any, mode: str = "full") -> Any:
    a, v = np.atleast_1d(a), np.atleast_1d(v)
    long, short = (v, a) if len(v) > len(a) else (a, v)
    return _slide(long, short[::-1], mode)


def correlate(a: Any, v: Any, mode: str = "valid") -> Any:
    a, v = np.asarray(a), np.asarray(v)
    v = v.conj() if v.dtype.kind == "c" else v
    return _slide(v, a, mode)[::-1] if len(v) > len(a) else _slide(a, v, mode)


def _slide(long: Any, short: Any, mode: str) -> Any:
    size = len(short)
    before = {"full": size - 1, "same": size // 2, "valid": 0}[mode]
    after = size - 1 - before if mode == "same" else before
    padded = np.zeros(before + len(long) + after, long.dtype)
    padded[before : before + len(long)] = long
    shape = len(padded) - size + 1, size
    return js.viewInBytes(padded, long.dtype, shape, 0, padded.strides * 2, False) @ short


def _window_places(count: int) -> Any:
    """Places about the middle of a window, and the place of its end."""
    return np.arange(1.0 - count, count, 2), max(count - 1, 1)


def hanning(M: int) -> Any:
    places, last = _window_places(M)
    return 0.5 + 0.5 * np.cos(math.pi * places / last)


def hamming(M: int) -> Any:
    places, last = _window_places(M)
    return 0.54 + 0.46 * np.cos(math.pi * places / last)


def blackman(M: int) -> Any:
    places, last = _window_places(M)
    return 0.42 + 0.5 * np.cos(math.pi * places / last) + 0.08 * np.cos(math.tau * places / last)


def bartlett(M: int) -> Any:
    places, last = _window_places(M)
    return 1 - abs(places) / last


def i0(x: Any) -> Any:
    """Bessel's function, by its series, whose terms are all positive."""
    quarter = np.square(x, dtype=float) / 4
    total = np.ones_like(quarter)
    for k in range(int(np.max(np.abs(x), initial=0)) + 20, 0, -1):
        total = 1 + total * quarter / (k * k)
    return np.asarray(total)


def kaiser(M: int, beta: float) -> Any:
    places, last = _window_places(M)
    return i0(beta * np.sqrt(1 - (places / last) ** 2)) / i0(beta)


def packbits(a: Any, axis: int | None = None, bitorder: str = "big") -> Any:
    bits = js.withAxisLast(np.ravel(a) if axis is None else np.asarray(a), axis or 0) != 0
    padded = np.zeros((*bits.shape[:-1], -(-bits.shape[-1] // 8) * 8), np.uint8)
    padded[..., : bits.shape[-1]] = bits
    packed = (padded.reshape(*bits.shape[:-1], -1, 8) << _bit_places(bitorder)).sum(-1, np.uint8)
    return np.moveaxis(packed, -1, axis or 0)


def unpackbits(
    a: Any, axis: int | None = None, count: int | None = None, bitorder: str = "big"
) -> Any:
    packed = js.withAxisLast(np.ravel(a) if axis is None else np.asarray(a), axis or 0)
    bits = (packed[..., None] >> _bit_places(bitorder) & 1).reshape(*packed.shape[:-1], -1)
    bits = np.concatenate([bits, np.zeros((*bits.shape[:-1], max(count or 0, 0)), np.uint8)], -1)
    return np.moveaxis(bits[..., :count], -1, axis or 0)


def _bit_places(bitorder: str) -> Any:
    return np.arange(8, dtype=np.uint8)[:: -1 if bitorder == "big" else 1]


def binary_repr(num: int, width: int | None = None) -> str:
    return format(num % (1 << width) if width and num < 0 else num, f"0{width or 1}b")


def base_repr(number: int, base: int = 2, padding: int = 0) -> str:
    rest, digits = abs(int(number)), ""
    while rest:
        rest, digit = divmod(rest, base)
        digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[digit] + digits
    return "-" * bool(number < 0) + ("0" * padding + digits or "0")


def nextafter(x1: Any, x2: Any) -> Any:
    if np.result_type(x1, x2, 1.0) != np.float64:
        raise js.unsupported("np.nextafter of floats that are not 64 bits wide")
    return np.vectorize(math.nextafter, [float])(x1, x2)[()]
