"""`numpy.linalg`, for the small matrices that scenes use. The last bits differ from LAPACK's.

Either sign of an eigenvector or a singular vector is right, and a scene may draw it. So these take
the same steps as LAPACK does, and arrive at the same signs and the same order.
"""

from typing import Any

import numpy as np

from vivant.export.web.library.numpy.core import products
from vivant.export.web.library.numpy.linalg.eigen import eig, eigvals
from vivant.export.web.library.numpy.linalg.norms import cond, matrix_norm, norm, vector_norm
from vivant.export.web.library.numpy.linalg.orthogonal import qr
from vivant.export.web.library.numpy.linalg.singular import lstsq, matrix_rank, pinv, svd, svdvals
from vivant.export.web.library.numpy.linalg.stacks import LinAlgError
from vivant.export.web.library.numpy.linalg.symmetric import eigh, eigvalsh
from vivant.export.web.library.numpy.linalg.systems import (
    cholesky,
    det,
    inv,
    matrix_power,
    slogdet,
    solve,
)

__all__ = [
    "LinAlgError",
    "cholesky",
    "cond",
    "cross",
    "det",
    "eig",
    "eigh",
    "eigvals",
    "eigvalsh",
    "inv",
    "lstsq",
    "matrix_norm",
    "matrix_power",
    "matrix_rank",
    "multi_dot",
    "norm",
    "pinv",
    "qr",
    "slogdet",
    "solve",
    "svd",
    "svdvals",
    "vector_norm",
]

SUBSTITUTES = [
    (getattr(np.linalg, name), getattr(products, name)) for name in ("matmul", "outer", "vecdot")
]


def cross(x1: Any, x2: Any, *, axis: int = -1) -> Any:
    return np.cross(x1, x2, axis=axis)


def multi_dot(arrays: Any) -> Any:
    return np.dot(arrays[0], multi_dot(arrays[1:])) if len(arrays) > 1 else arrays[0]
