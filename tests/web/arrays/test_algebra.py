"""Factorizations and polynomials agree with NumPy's, in their signs and their order too."""

import itertools

import numpy as np
from array_checks import check, expressions

_rng = np.random.default_rng(0)


def _matrices(shapes):
    real = [_rng.normal(size=shape) for shape in shapes]
    return real + [each + 1j * _rng.normal(size=each.shape) for each in real]


def _is_settled(a):
    """Whether NumPy's own eigenvectors stay when the last bits change, as between machines."""
    others = a * (1 + 2e-16 * np.random.default_rng(1).normal(size=(40, *a.shape)))
    return np.allclose(np.linalg.eig(others).eigenvectors, np.linalg.eig(a).eigenvectors)


SQUARE = _matrices([(1, 1), (2, 2), (2, 2), (3, 3), (3, 3), (4, 4), (2, 3, 3)])
SCOPE = {
    "la": np.linalg,
    "P": np.polynomial,
    "square": SQUARE,
    "settled": [*filter(_is_settled, SQUARE)],
    "hermitian": [each + each.conj().mT for each in [*SQUARE, *_matrices([(9, 9)])]],
    "oblong": _matrices([(3, 1), (1, 3), (3, 2), (2, 3), (4, 3), (3, 4), (12, 2), (3, 8), (7, 7)]),
    "plane": [[[a, b], [b, c]] for a, b, c in itertools.product((-2, 0, 1, 3), repeat=3)],
    "ties": [np.eye(3), np.zeros((3, 3)), np.diag([1.0, 2, 1, 3, 2]), np.triu(np.ones((3, 3)), 1)],
    "flat": np.outer([1.0, 2, 3, 4], [1, -1, 2]),
    "m": _rng.normal(size=(4, 5)),
    "q": _rng.normal(size=(3, 3)),
    "v": _rng.normal(size=7),
    "w": _rng.normal(size=7),
    "loaded": np.polynomial.Chebyshev([1, 2, 3], (0, 4)),
}
FACTORIZATIONS = """
    [tuple(la.eigh(x)) for x in hermitian + plane + ties[:3]]; la.eigh(q, "U").eigenvectors
    [la.eigvalsh(x) for x in hermitian]; [tuple(la.eig(x)) for x in settled + ties[:3]]
    [la.eigvals(x) for x in square + plane + ties]; tuple(la.eig([[0, -1], [1, 0]]))
    tuple(la.eig([[1, 1], [0, 2]])); tuple(la.eig([[2, 0], [1, 3]])); la.eigvals([[np.nan]])
    tuple(la.eig([[1, 900, 0], [0.01, 2, 0], [3, 4, 5]])); la.eig(m); la.svd(v)
    [tuple(la.svd(x)) for x in square + oblong + ties]; [la.svdvals(x) for x in oblong]
    [tuple(la.svd(x, full_matrices=False)) for x in oblong]; la.svd(m.astype("f4")).Vh
    [tuple(la.qr(x)) for x in square + oblong]; la.qr(m.T, "complete").Q; la.qr(m, mode="r")
    [la.pinv(x) for x in [flat, *square, *oblong]]; la.pinv(m, rcond=0.5); la.lstsq(flat, v[:4])
    la.lstsq(m.T, v[:5], rcond=None); la.lstsq(m.T, m.T[:, :2] + 1); la.lstsq(m, v[:4])
    [la.matrix_rank(x) for x in (flat, m, v, square[-1])]; la.cond(m); la.cond(q, 1)
    [la.norm(m, n) for n in (1, -1, 2, -2, np.inf, "nuc")]; la.matrix_norm(square[6], ord=2)
    la.vector_norm(m, ord=1); [tuple(la.slogdet(x)) for x in square]; la.outer(v, w)
    la.cholesky(square[-1] @ square[-1].conj().mT); la.cholesky(q @ q.T, upper=True)
    np.random.default_rng(1).multivariate_normal(v[:3], q @ q.T, 4)
    np.random.RandomState(1).multivariate_normal(v[:4], m @ m.T, 2)
"""
POLYNOMIALS = """
    np.roots([1, -3, 2]); np.roots(v[:5]); np.roots(v[:5] + 1j * w[:5]); np.roots([0, 2, 1, 0])
    np.roots([1, 0, 1]); np.roots([3]); np.roots([0]); np.poly([1, 2]); np.poly([1j, -1j])
    np.poly(q); np.polyadd([1, 2], v); np.polysub([1, 2], [3]); np.polymul(v, [0, 1, 2])
    np.polydiv(v, w[:3]); np.polydiv([1, 3, 2], [1, 1]); np.polyint(v, 2, k=[1, 2])
    np.polyfit(v, w, 2, w=abs(v)); np.poly1d([1, 2], r=True).r; np.poly1d(v).integ()(2)
    ((2 * np.poly1d(v) - 1) ** 2 / 3).c; np.poly1d(v)[1]; np.poly1d([1, 2])(np.poly1d([3, 1])).c
    P.polynomial.polyval(v, m); P.polynomial.polyfit(v, w, 2); P.polynomial.polyroots(v[:5])
    P.polynomial.polyfromroots([1, 2]); P.chebyshev.chebval(0.3, w); P.legendre.leggauss(4)
    P.hermite.hermgauss(2); P.laguerre.laggauss(3); P.chebyshev.cheb2poly(v); P.hermite.hermder(v)
    P.legendre.poly2leg(v); P.laguerre.lagval(v, [0, 0, 1]); P.hermite_e.hermeint(v, 2, k=[1])
    P.Legendre.basis(3)(v); P.Chebyshev.fit(v, w, 3).deriv()(w); P.Laguerre([1, 2, 3]).roots()
    P.Polynomial.fit(v, w, 2).convert().coef; loaded.convert(kind=P.Hermite).coef; loaded.roots()
    (v[0] * loaded * loaded - 1).integ().coef; (P.Polynomial.fromroots([1, 2]) ** 2 / 2).coef
    loaded + P.Polynomial([1])
"""


def test_factorizations():
    assert len(SCOPE["settled"]) >= 10
    check(expressions(FACTORIZATIONS), SCOPE, is_exact=False)


def test_signs_in_a_matrix_that_lapack_cuts_in_two():
    wide = _rng.normal(size=(27, 30))
    cases = ["la.eigh(wide[:, :27]).eigenvectors[0].round(9)", "la.svd(wide).U[0].round(9)"]
    check(cases, {"la": np.linalg, "wide": wide})


def test_polynomials():
    check(expressions(POLYNOMIALS), SCOPE, is_exact=False)
