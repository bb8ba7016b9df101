"""Abstract types, for `isinstance`."""

import numbers
import typing
from collections import abc

from vivant.export.web.library import js

_SAME_NAME = "Callable Collection Container Hashable Iterable Iterator Mapping Sequence Sized"
SUBSTITUTES = [
    *(
        (getattr(module, name), getattr(js, f"{name}Type"))
        for module in (abc, typing)
        for name in _SAME_NAME.split()
    ),
    (abc.Generator, js.iteratorType),
    (abc.MutableMapping, js.MappingType),
    (abc.Set, js.AbstractSetType),
    (abc.MutableSequence, js.MutableSequenceType),
    (numbers.Complex, js.NumberType),
    (numbers.Integral, js.IntegralType),
    (numbers.Number, js.NumberType),
    (numbers.Rational, js.RationalType),
    (numbers.Real, js.RealType),
]
