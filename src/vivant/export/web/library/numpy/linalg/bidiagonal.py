"""Singular values of a bidiagonal matrix, by the QR method of Demmel and Kahan, 1990."""

import math

from vivant.export.web.library.numpy.linalg.orthogonal import Rows, rotate, rotation, sort_with
from vivant.export.web.library.numpy.linalg.stacks import MOST_SWEEPS, ROUNDING, TINY, LinAlgError

# The relative accuracy that is asked of each singular value.
_TOLERANCE = ROUNDING ** (7 / 8)


def diagonalize(d: list[float], e: list[float], left: Rows, right: Rows) -> None:
    """`d` is the diagonal and `e` is above it. `left` and `right` become the singular vectors."""
    count = len(d)
    floor = max(_TOLERANCE * min(_lower_bounds(d, e)) / math.sqrt(count), 6 * count**2 * TINY)
    end, swept, is_upwards = count, (-1, -1), False
    for _ in range(MOST_SWEEPS * count):
        start = end - 1
        while start > 0 and not abs(e[start - 1]) <= floor:
            start -= 1
        if start > 0:
            e[start - 1] = 0.0
        if end - start == 2:
            _solve_pair(d, e, start, left, right)
        if end - start <= 2:
            if not (end := start):
                return _put_in_order(d, left, right)
            continue
        if start >= swept[1] or end <= swept[0]:
            is_upwards = abs(d[start]) < abs(d[end - 1])
        # A sweep from the bottom is one from the top of the matrix that is turned about.
        step = -1 if is_upwards else 1
        block, above = d[start:end][::step], e[start : end - 1][::step]
        if not _split(block, above):
            swept = start, end
            sides = [each[start:end][::step] for each in (left, right)][::step]
            shift = _shift(block, above, count)
            (_sweep if shift else _sweep_unshifted)(block, above, shift, *sides)
        d[start:end], e[start : end - 1] = block[::step], above[::step]
    raise LinAlgError("SVD did not converge")


def _lower_bounds(d: list[float], e: list[float]) -> list[float]:
    """The least of these is near the least singular value."""
    bounds = [abs(d[0])]
    for n, above in enumerate(e):
        bounds.append(bounds[n] and abs(d[n + 1]) * (bounds[n] / (bounds[n] + abs(above))))
    return bounds


def _split(d: list[float], e: list[float]) -> bool:
    """Clears one negligible entry of `e`, if there is any."""
    for n, bound in [(-1, abs(d[-1])), *enumerate(_lower_bounds(d, e)[:-1])]:
        if abs(e[n]) <= _TOLERANCE * bound:
            e[n] = 0.0
            return True
    return False


def _shift(d: list[float], e: list[float], count: int) -> float:
    """The lesser singular value of the last two rows, or 0 if that would spoil a small one."""
    if count * _TOLERANCE * min(_lower_bounds(d, e)) <= ROUNDING * max(map(abs, d + e)):
        return 0.0
    f, g, h = abs(d[-2]), e[-1], abs(d[-1])
    least = 2 * f * h / (math.hypot(f + h, g) + math.hypot(f - h, g))
    return least if (least / d[0]) ** 2 >= ROUNDING else 0.0


def _sweep(d: list[float], e: list[float], shift: float, left: Rows, right: Rows) -> None:
    lead, bulge = (abs(d[0]) - shift) * (math.copysign(1, d[0]) + shift / d[0]), e[0]
    for n in range(len(e)):
        cos, sin, length = rotation(lead, bulge)
        rotate(right, n, n + 1, cos, sin)
        if n:
            e[n - 1] = length
        lead, above = cos * d[n] + sin * e[n], cos * e[n] - sin * d[n]
        bulge, below = sin * d[n + 1], cos * d[n + 1]
        cos, sin, d[n] = rotation(lead, bulge)
        rotate(left, n, n + 1, cos, sin)
        lead, d[n + 1] = cos * above + sin * below, cos * below - sin * above
        if n + 1 < len(e):
            bulge, e[n + 1] = sin * e[n + 1], cos * e[n + 1]
    e[-1] = lead


def _sweep_unshifted(d: list[float], e: list[float], _: float, left: Rows, right: Rows) -> None:
    """It subtracts nothing, so even the smallest value keeps its digits."""
    cos, left_cos, left_sin = 1.0, 1.0, 0.0
    for n in range(len(e)):
        cos, sin, length = rotation(d[n] * cos, e[n])
        if n:
            e[n - 1] = left_sin * length
        left_cos, left_sin, d[n] = rotation(left_cos * length, d[n + 1] * sin)
        rotate(right, n, n + 1, cos, sin)
        rotate(left, n, n + 1, left_cos, left_sin)
    d[-1], e[-1] = d[-1] * cos * left_cos, d[-1] * cos * left_sin


def _solve_pair(d: list[float], e: list[float], n: int, left: Rows, right: Rows) -> None:
    is_turned = abs(d[n + 1]) > abs(d[n])
    (f, h), g = d[n : n + 2][:: -1 if is_turned else 1], e[n]
    if abs(f) < ROUNDING * abs(g):
        x, y = f / g, 1.0
    else:
        turn = math.atan2(2 * f * g, (f - h) * (f + h) - g * g) / 2
        x, y = math.cos(turn), math.sin(turn)
    cos, sin, major = rotation(f * x + g * y, h * y)
    rotate(right, n, n + 1, *((sin, cos) if is_turned else (x, y)))
    rotate(left, n, n + 1, *((y, x) if is_turned else (cos, sin)))
    d[n], d[n + 1], e[n] = major, f * h / major, 0.0


def _put_in_order(d: list[float], left: Rows, right: Rows) -> None:
    """Positive, and from the largest down."""
    for n, value in enumerate(d):
        if value < 0 and right:
            right[n] = [-x for x in right[n]]
        d[n] = abs(value)
    # Each layer of LAPACK sorts them again, and that shows in the order of equal values.
    places = range(len(d))
    for order, choose in ((places[::-1], min), (places, min), (places, max)):
        sort_with(d, [left, right], order, choose)
