"""A masked array, as two plain ones."""

import operator
from collections.abc import Iterator
from typing import Any

import numpy as np

from vivant.export.web.compiler.errors import Unsupported
from vivant.export.web.library import js
from vivant.export.web.library.numpy.core.objects import define_operator

_FILL_VALUES = {"b": True, "c": 1e20 + 0j, "f": 1e20, "i": 999_999, "u": 999_999}
# These mask what is outside their domain, and put this under the mask.
_DOMAINS = {"arccos": 0, "arcsin": 0, "divide": 1, "log": 1, "log10": 1, "log2": 1, "sqrt": 0}
# NumPy's functions that call the method of their name, and those that pass over a mask.
_BY_METHOD = "all any argmax argmin clip cumsum max mean min nonzero ravel round std sum var"
_JOINING = "column_stack concatenate dstack hstack stack vstack"
_BY_DATA = "argwhere interp ndim shape size where"


def getdata(a: Any) -> Any:
    return a.data if isinstance(a, MaskedArray) else np.asarray(a)


def getmaskarray(arr: Any) -> Any:
    return arr.hidden if isinstance(arr, MaskedArray) else np.zeros(np.shape(arr), bool)


def _operand(x: Any) -> Any:
    """A Python number stays one, so that it takes the other's type."""
    return x.data if isinstance(x, MaskedArray) else x


class MaskedArray:
    """`hidden` is always an array. `mask` is `nomask`, as in NumPy, until one has been given."""

    def __init__(
        self,
        data: Any,
        mask: Any = np.False_,
        dtype: Any = None,
        copy: bool = False,
        *,
        fill_value: Any = None,
    ) -> None:
        self.data: Any = np.array(getdata(data), dtype, copy=copy or None)
        self.shape, self.ndim, self.size = self.data.shape, self.data.ndim, self.data.size
        self.dtype, self._has_mask = self.data.dtype, mask is not np.False_
        self.hidden = np.full(self.shape, getdata(mask), bool)
        if isinstance(data, MaskedArray):
            self.hidden |= data.hidden
            self._has_mask |= data._has_mask
            fill_value = data.fill_value if fill_value is None else fill_value
        self.fill_value: Any = _FILL_VALUES[self.dtype.kind] if fill_value is None else fill_value

    @property
    def mask(self) -> Any:
        return self.hidden[()] if not self.ndim else self.hidden if self._is_set() else np.False_

    @mask.setter
    def mask(self, value: Any) -> None:
        self.hidden[...], self._has_mask = value, True

    def _is_set(self) -> bool:
        return bool(self._has_mask or self.hidden.any())

    def _rearranged(self, change: Any) -> Any:
        """The mask is a view wherever the values are."""
        data, hidden = change(self.data), change(self.hidden)
        if not isinstance(data, np.ndarray):
            return masked if hidden else data
        made = MaskedArray(data, fill_value=self.fill_value)
        made.hidden, made._has_mask = hidden, self._is_set()
        return made

    @property
    def T(self) -> Any:
        return self._rearranged(np.transpose)

    def copy(self) -> Any:
        return MaskedArray(self, copy=True)

    def astype(self, dtype: Any) -> Any:
        return MaskedArray(self.data.astype(dtype), self.mask)

    def ravel(self) -> Any:
        return self._rearranged(np.ravel)

    def flatten(self) -> Any:
        return self.ravel().copy()

    def reshape(self, *shape: Any) -> Any:
        return self._rearranged(lambda a: a.reshape(*shape))

    def filled(self, fill_value: Any = None) -> Any:
        data = self.data.copy()
        data[self.hidden] = np.asarray(self.fill_value if fill_value is None else fill_value)
        return data

    def compressed(self) -> Any:
        return self.data[~self.hidden]

    def tolist(self) -> Any:
        if self.ndim:
            return [self[n, ...].tolist() for n in range(len(self))]
        return None if self.hidden else self.data.item()

    def nonzero(self) -> Any:
        return self.filled(0).nonzero()

    def clip(self, min: Any = None, max: Any = None) -> Any:
        return MaskedArray(self.data.clip(min, max), self.mask)

    def round(self, decimals: int = 0) -> Any:
        return MaskedArray(self.data.round(decimals), self.mask)

    def count(self, axis: Any = None, keepdims: bool = False) -> Any:
        counts = (~self.hidden).sum(axis, keepdims=keepdims)
        return counts if counts.ndim or self._is_set() else int(counts)

    def reduced(self, result: Any, axis: Any, keepdims: bool) -> Any:
        """Masked where nothing went into it."""
        mask = self.hidden.all(axis, keepdims=keepdims) if self._is_set() else np.False_
        return MaskedArray(result, mask) if np.ndim(result) else masked if mask else result

    def sum(self, axis: Any = None, *, keepdims: bool = False) -> Any:
        return self.reduced(self.filled(0).sum(axis, keepdims=keepdims), axis, keepdims)

    def any(self, axis: Any = None) -> Any:
        return self.reduced(self.filled(0).any(axis), axis, False)

    def all(self, axis: Any = None) -> Any:
        return self.reduced(self.filled(1).all(axis), axis, False)

    def mean(self, axis: Any = None, *, keepdims: bool = False) -> Any:
        return self.sum(axis, keepdims=keepdims) / self.count(axis, keepdims)

    def var(self, axis: Any = None, *, ddof: int = 0, keepdims: bool = False) -> Any:
        off = self - self.mean(axis, keepdims=True)
        return (off * off).sum(axis, keepdims=keepdims) / (self.count(axis, keepdims) - ddof)

    def std(self, axis: Any = None, *, ddof: int = 0, keepdims: bool = False) -> Any:
        return self.var(axis, ddof=ddof, keepdims=keepdims) ** 0.5

    def _losing(self, sign: int) -> Any:
        """With the greatest or the least of all values under the mask."""
        if self.dtype.kind not in "iu":
            return self.filled(sign * np.inf if self.dtype.kind == "f" else sign > 0)
        return self.filled(np.iinfo(self.dtype).max if sign > 0 else np.iinfo(self.dtype).min)

    def min(self, axis: Any = None, *, keepdims: bool = False) -> Any:
        return self.reduced(self._losing(1).min(axis, keepdims=keepdims), axis, keepdims)

    def max(self, axis: Any = None, *, keepdims: bool = False) -> Any:
        return self.reduced(self._losing(-1).max(axis, keepdims=keepdims), axis, keepdims)

    def argmin(self, axis: Any = None) -> Any:
        return self._losing(1).argmin(axis)

    def argmax(self, axis: Any = None) -> Any:
        return self._losing(-1).argmax(axis)

    def cumsum(self, axis: Any = None) -> Any:
        return MaskedArray(
            self.filled(0).cumsum(axis), self.ravel().mask if axis is None else self.mask
        )

    def __len__(self) -> int:
        return len(self.data)

    def __iter__(self) -> Iterator[Any]:
        return (self[n] for n in range(len(self)))

    def __getitem__(self, key: Any) -> Any:
        return self._rearranged(lambda a: a[_operand(key)])

    def __setitem__(self, key: Any, value: Any) -> None:
        if value is not masked:
            self.data[_operand(key)] = _operand(value)
        self.hidden[_operand(key)] = value.hidden if isinstance(value, MaskedArray) else False

    def __array__(self) -> Any:
        return self.data

    def __bool__(self) -> bool:
        return bool(self.data)

    def __float__(self) -> float:
        return np.nan if self.hidden else float(self.data)

    def __neg__(self) -> Any:
        return MaskedArray(-self.data, self.mask)[()]

    def __abs__(self) -> Any:
        return MaskedArray(abs(self.data), self.mask)[()]

    def __invert__(self) -> Any:
        return MaskedArray(~self.data, self.mask)[()]

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any) -> Any:
        data, beyond = ufunc(*map(_operand, inputs)), _DOMAINS.get(ufunc.__name__)
        if beyond is None:
            return _result(data, inputs, np.False_)
        is_outside = ~np.isfinite(data)
        return _result(np.where(is_outside, beyond, data), inputs, np.asarray(is_outside))

    def __array_function__(self, function: Any, types: Any, args: Any, options: Any) -> Any:
        name = function.__name__
        if name in _BY_DATA.split():
            return function(*map(_operand, args), **options)
        if name in _JOINING.split():
            return MaskedArray(function([*map(_operand, args[0])], *args[1:], **options))
        if name in _BY_METHOD.split() and args[0] is self:
            return _METHODS[name](*args, **options)
        return js.gap(f"np.{name} of a masked array")

    def __repr__(self) -> Any:
        return "masked" if self is masked else js.gap("a masked array as text")

    def __format__(self, spec: str) -> Any:
        return str(self)

    def __str__(self) -> Any:
        return "--" if self is masked else repr(self)

    def __getattr__(self, name: str) -> Any:
        return js.gap(f"the {name} of a masked array")


def _result(data: Any, operands: Any, mask: Any) -> Any:
    for each in operands:
        if isinstance(each, MaskedArray) and each._is_set():
            mask = np.asarray(mask | each.hidden)
    return MaskedArray(data, mask)[()]


def _operator(apply: Any, has_domain: bool = False, keeps_first: bool = True) -> Any:
    """Arithmetic leaves its first operand under the mask."""

    def method(a: Any, b: Any) -> Any:
        data = apply(_operand(a), _operand(b))
        is_outside = np.asarray(~np.isfinite(data)) if has_domain else np.False_
        made = _result(data, (a, b), is_outside)
        if keeps_first and np.ndim(data):
            np.copyto(made.data, _operand(a), "unsafe", made.hidden)
        return made

    return method


for _name in ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "and", "or", "xor"):
    _method = _operator(
        getattr(operator, f"__{_name}__"),
        has_domain=_name in ("truediv", "floordiv", "mod", "pow"),
        keeps_first=_name not in ("mod", "and", "or", "xor"),
    )
    define_operator(MaskedArray, _name, _method)
for _name in ("eq", "ne", "lt", "le", "gt", "ge"):
    setattr(MaskedArray, f"__{_name}__", _operator(getattr(operator, _name), keeps_first=False))

_METHODS = {name: getattr(MaskedArray, name) for name in _BY_METHOD.split()}
masked = MaskedArray(0.0, True)


def _thaw(data: Any, mask: Any, fill_value: Any) -> MaskedArray:
    return MaskedArray(data, mask, fill_value=fill_value)


@js.freezes(np.ma.MaskedArray)
def _freeze(array: Any) -> Any:
    if array.hardmask:
        raise Unsupported("a masked array with a hard mask")
    return _thaw, (np.array(array.data), np.ma.getmask(array).copy(), array.fill_value)
