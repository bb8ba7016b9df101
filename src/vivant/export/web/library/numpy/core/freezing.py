"""How arrays, scalars and dtypes that are in memory are rebuilt in a page. This runs natively."""

import re
from base64 import b64encode
from dataclasses import dataclass
from typing import Any
from weakref import WeakValueDictionary
from zlib import compress

import numpy as np

from vivant.export.web.compiler.errors import Unsupported
from vivant.export.web.library import js
from vivant.export.web.library.numpy.core.objects import ObjectArray
from vivant.export.web.library.numpy.core.records import Fields, Records

# An array is stored as the first of these that holds its values, since that is less to download.
_COMPACT_TYPES = ("u1", "i1", "u2", "i2", "i4", "f4")


@js.freezes(np.dtype)
def _dtype(dtype: Any) -> Any:
    if dtype.names:
        return Fields, ([(name, dtype[name].base, dtype[name].shape) for name in dtype.names],)
    return js.toDType, (_code(dtype),)


@js.freezes(np.generic)
def _scalar(scalar: Any) -> Any:
    if scalar.dtype.kind == "U":
        return str, (str(scalar),)
    return js.thawScalar, (scalar.item(), _code(scalar.dtype))


@dataclass(eq=False)
class _Call:
    """A value that a page makes by this call."""

    function: object
    arguments: tuple[object, ...]
    held: object = None


# By the identity of an array that owns memory, which each of these holds.
_MEMORIES: WeakValueDictionary[int, _Call] = WeakValueDictionary()


@js.freezes(_Call)
def _call(call: _Call) -> Any:
    return call.function, call.arguments


@js.freezes(np.ndarray)
def _array(array: Any) -> Any:
    """Arrays that share memory still do. Each brings only its own elements, and the rest is 0."""
    if type(array) is not np.ndarray:
        raise Unsupported(f"an array of the class {type(array).__name__}")
    if array.dtype == object and array.base is None:
        return ObjectArray.of, (list(array.flat), array.shape)
    if array.dtype.names and array.base is None:
        return Records, ({name: array[name].copy() for name in array.dtype.names}, array.ndim)
    owner, code = _owner(array), _code(array.dtype)
    is_writeable = bool(array.flags.writeable)
    if array.real.dtype != owner.real.dtype:
        if is_writeable or owner.flags.writeable:
            raise Unsupported(f"a view of {owner.dtype} as {array.dtype}")
        owner = array = np.copy(array)
    memory = _MEMORIES.setdefault(
        id(owner), _Call(js.makeZeros, (owner.size, _code(owner.dtype), "C"), owner)
    )
    layout = array.shape, array.ctypes.data - owner.ctypes.data, array.strides
    view = _Call(js.viewInBytes, (memory, code, *layout, True))
    distinct = array[(*(slice(None if stride else 1) for stride in array.strides), ...)]
    compact = _compact(distinct.ravel())
    return js.thawArray, (view, _stored(compact), compact.dtype.str, is_writeable)


def _stored(flat: Any) -> bytes | str:
    """Its bytes, or its numbers as text if that compresses better, as short decimals do."""
    data: bytes = flat.tobytes()
    if flat.dtype != np.float64 or not np.isfinite(flat).all():
        return data
    text = " ".join(re.sub(r"\.0$|(?<!\d)0(?=\.\d\d|\.[1-9])", "", repr(x)) for x in flat.tolist())
    return text if len(compress(text.encode())) < len(compress(b64encode(data))) else data


def _owner(array: Any) -> Any:
    """The array whose memory a view looks at. `as_strided` puts another object between them."""
    owner, base = array, array.base
    while base is not None:
        owner = base if type(base) is np.ndarray else owner
        base = getattr(base, "base", None)
    return owner


def _compact(flat: Any) -> Any:
    if flat.dtype.kind not in "cU":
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


@js.freezes(np.finfo, np.iinfo)
def _limits(limits: Any) -> Any:
    return type(limits), (limits.dtype,)


@js.freezes(np.vectorize)
def _vectorized(function: Any) -> Any:
    if function.signature:
        raise Unsupported("np.vectorize with `signature`")
    types = function.otypes and [object if each == "O" else each for each in function.otypes]
    return _vectorize, (function.pyfunc, types, function.excluded)


def _vectorize(function: Any, types: Any, excluded: Any) -> Any:
    return np.vectorize(function, types, excluded=excluded)


@js.freezes(np.poly1d)
def _polynomial(polynomial: Any) -> Any:
    return np.poly1d, (polynomial.coeffs,)
