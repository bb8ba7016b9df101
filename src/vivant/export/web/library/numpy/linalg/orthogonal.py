"""Householder's reflections and Givens's rotations, with LAPACK's signs, and the QR they give."""

import math
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from vivant.export.web.library import js
from vivant.export.web.library.numpy.linalg.stacks import for_each_matrix

Rows: TypeAlias = list[list[Any]]


class Reflection:
    """`1 - weight * axis * axis^H`, on the rows or columns from `start` on."""

    def __init__(self, vector: Any, start: int) -> None:
        """Its adjoint turns the vector from `start` on into `(length, 0, 0, ...)`."""
        self.start, self.axis = start, vector[start:].copy()
        first = self.axis[0].item()
        self.length, self.weight = first.real, 0.0
        if first.imag or self.axis[1:].any():
            self.length = -math.copysign(math.hypot(*abs(self.axis).tolist()), first.real)
            self.weight = (self.length - first) / self.length
            self.axis /= first - self.length
            self.axis[0] = 1

    def on_rows(self, a: Any) -> None:
        """Its adjoint, from the left."""
        part = a[self.start :]
        part -= (self.weight.conjugate() * self.axis)[:, None] * (self.axis.conj() @ part)

    def on_columns(self, a: Any) -> None:
        part = a[:, self.start :]
        part -= (part @ self.axis)[:, None] * (self.weight * self.axis.conj())


def product_of(reflections: list[Reflection], rows: int, columns: int, dtype: Any) -> Any:
    """The first columns of their product."""
    q = np.eye(rows, columns, dtype=dtype)
    for each in reversed(reflections):
        part = q[each.start :]
        part -= (each.weight * each.axis)[:, None] * (each.axis.conj() @ part)
    return q


def hessenberg(a: Any) -> Any:
    """Clears all below the subdiagonal, in place. It gives `q`, and `a` was `q @ a @ q^H`."""
    reflections = []
    for n in range(len(a) - 1):
        reflections.append(mirror := Reflection(a[:, n], n + 1))
        mirror.on_rows(a)
        mirror.on_columns(a)
        a[n + 1, n], a[n + 2 :, n] = mirror.length, 0
    return product_of(reflections, len(a), len(a), a.dtype)


def rotation(x: float, y: float) -> tuple[float, float, float]:
    """The cosine and sine that turn `(x, y)` into `(length, 0)`, and that length."""
    if not y:
        return 1.0, 0.0, x
    length = math.copysign(math.hypot(x, y), x or 1)
    return x / length, y / length, length


def rotate(rows: Rows, i: int, j: int, cos: Any, sin: Any) -> None:
    """With no rows, only values were asked for, and there are no vectors to turn."""
    if rows:
        first, second, back = rows[i], rows[j], sin.conjugate()
        for n, x in enumerate(first):
            first[n], second[n] = cos * x + sin * second[n], cos * second[n] - back * x


def sort_with(values: list[float], vectors: list[Rows], places: range, choose: Any = min) -> None:
    """A selection sort, which leaves equal values in LAPACK's order. Their vectors go with them."""
    for n, place in enumerate(places):
        chosen = choose(places[n:], key=values.__getitem__)
        lists: list[list[Any]] = [values, *filter(None, vectors)]
        for each in lists:
            each[place], each[chosen] = each[chosen], each[place]


def triangulate(a: Any, columns: int) -> tuple[Any, Any]:
    """This many columns of Q, and as many rows of R."""
    reflections = []
    for n in range(min(a.shape)):
        reflections.append(mirror := Reflection(a[:, n], n))
        mirror.on_rows(a)
        a[n, n] = mirror.length
    return product_of(reflections, len(a), columns, a.dtype), np.triu(a[:columns])


class QRResult(NamedTuple):
    Q: Any
    R: Any


def qr(a: Any, mode: str = "reduced") -> Any:
    if mode not in ("reduced", "complete", "r"):
        raise js.unsupported(f"np.linalg.qr in mode {mode!r}")
    q, r = for_each_matrix(
        lambda m: triangulate(m, len(m) if mode == "complete" else min(m.shape)), a
    )
    return r if mode == "r" else QRResult(q, r)
