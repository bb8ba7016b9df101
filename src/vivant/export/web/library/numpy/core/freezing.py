"""How arrays, scalars and dtypes that are in memory are rebuilt in a page. This runs natively."""

from typing import Any

import numpy as np

from vivant.export.web.compiler.errors import Unsupported
from vivant.export.web.library import js

# An array is stored as the first of these that holds its values, since that is less to download.
_COMPACT_TYPES = ("u1", "i1", "u2", "i2", "i4", "f4")


@js.freezes(np.dtype)
def _dtype(dtype: Any) -> Any:
    return js.toDType, (_code(dtype),)


@js.freezes(np.generic)
def _scalar(scalar: Any) -> Any:
    if scalar.dtype.kind == "U":
        return str, (str(scalar),)
    return js.thawScalar, (scalar.item(), _code(scalar.dtype))


@js.freezes(np.ndarray)
def _array(array: Any) -> Any:
    if type(array) is not np.ndarray:
        raise Unsupported(f"an array of the class {type(array).__name__}")
    owner = _owner(array)
    if owner is array or not owner.flags.writeable:
        return _copy(array)
    # What is written through one of the two must show in the other.
    offset = array.ctypes.data - owner.ctypes.data
    parts = array.real.dtype, owner.real.dtype
    if parts[0] != parts[1]:
        if array.flags.writeable:
            raise Unsupported(f"a view of {owner.dtype} as {array.dtype}")
        return _copy(array)
    layout = array.shape, offset, array.strides, bool(array.flags.writeable)
    return js.viewInBytes, (owner, _code(array.dtype), *layout)


def _owner(array: Any) -> Any:
    """The array whose memory a view looks at. `as_strided` puts another object between them."""
    owner, base = array, array.base
    while base is not None:
        owner = base if type(base) is np.ndarray else owner
        base = getattr(base, "base", None)
    return owner


def _copy(array: Any) -> Any:
    code = _code(array.dtype)
    order = sorted(range(array.ndim), key=lambda axis: -abs(array.strides[axis]))
    flat = array.transpose(order).ravel()
    if array.dtype.kind == "U":
        values, stored = flat.tolist(), code
    else:
        compact = _compact(flat)
        values, stored = compact.tobytes(), compact.dtype.str
    return js.thawArray, (values, stored, code, array.shape, order, bool(array.flags.writeable))


def _compact(flat: Any) -> Any:
    if flat.dtype.kind != "c":
        with np.errstate(all="ignore"):
            for code in _COMPACT_TYPES:
                compact = flat.astype(code)
                is_smaller = compact.itemsize < flat.itemsize or flat.dtype == np.float16
                is_same = compact.astype(flat.dtype).tobytes() == flat.tobytes()
                if is_smaller and is_same and np.array_equal(compact, flat, equal_nan=True):
                    return compact
    return flat


def _code(dtype: Any) -> str:
    is_plain = dtype.kind in "biufc" and dtype.char not in "gG"
    if not (is_plain or dtype.kind == "U") or not dtype.isnative:
        raise Unsupported(f"NumPy's dtype {dtype}")
    return str(dtype.str)
