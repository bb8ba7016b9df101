"""What a page runs in place of native objects, matched by identity."""

import importlib
import sys
from collections.abc import Hashable, Iterable
from functools import cache
from types import BuiltinMethodType, ModuleType
from typing import Any

from vivant.export.web import library

# Each name in a stand-in module's `__all__` replaces the real module's object of that name.
MODULES = {
    "array": "containers.array",
    "bisect": "containers.sorting",
    "builtins": "language.builtins",
    "calendar": "text.calendar",
    "cmath": "numeric.cmath",
    "collections": "containers.collections",
    "contextlib": "language.contextlib",
    "copy": "containers.copy",
    "dataclasses": "language.dataclasses",
    "datetime": "text.datetime",
    "enum": "language.enum",
    "fractions": "numeric.fractions",
    "functools": "language.functools",
    "hashlib": "numeric.hashlib",
    "heapq": "containers.sorting",
    "itertools": "containers.itertools",
    "json": "text.json",
    "math": "numeric.math",
    "numpy": "numpy",
    "numpy.fft": "numpy.fft",
    "numpy.lib.scimath": "numpy.emath",
    "numpy.lib.stride_tricks": "numpy.stride_tricks",
    "numpy.linalg": "numpy.linalg",
    "numpy.ma": "numpy.ma",
    "numpy.polynomial": "numpy.polynomial",
    "numpy.random": "numpy.random",
    "operator": "language.operator",
    "queue": "containers.queue",
    "re": "text.re",
    "statistics": "numeric.statistics",
    "struct": "text.struct",
}
# These are slow to import and may be absent, so they count only once a scene has imported them.
_IF_LOADED = [
    f"scipy.{name}" for name in ("interpolate", "ndimage", "signal", "spatial", "special")
]
# These, and any of the above, may also register freezers, and list pairs of a real object and its
# stand-in.
_WITH_PAIRS = [
    *("containers.abstract", "containers.iterators", "engine", "language.system", "numeric.random"),
    "numeric.decimal",
    "numpy.strings",
    "text.streams",
]


class Substitutes:
    def __init__(self, extra: Iterable[tuple[object, object]] = ()) -> None:
        self._pairs = _standard(*(name for name in _IF_LOADED if name in sys.modules))
        self._pairs = self._pairs | {_key(real): (real, self(other)) for real, other in extra}

    def __call__(self, value: object) -> Any:
        """The stand-in, or else the value itself."""
        pair = self._pairs.get(_key(value))
        return value if pair is None else pair[1]


def _key(value: object) -> Hashable:
    # Each look-up of a built-in class's method, such as `dict.fromkeys`, makes a new object.
    if isinstance(value, BuiltinMethodType) and isinstance(value.__self__, type):
        return id(value.__self__), value.__name__
    return id(value)


@cache
def _standard(*loaded: str) -> dict[Hashable, tuple[object, object]]:
    replaced = MODULES | {name: name for name in loaded}
    modules = map(_stand_in, [*_WITH_PAIRS, *replaced.values()])
    pairs = [pair for module in modules for pair in getattr(module, "SUBSTITUTES", ())]
    for name, other in replaced.items():
        real, stand_in = importlib.import_module(name), _stand_in(other)
        # Some names are newer than the oldest Python that Vivant runs on.
        known = [each for each in stand_in.__all__ if hasattr(real, each)]
        pairs += [(getattr(real, each), getattr(stand_in, each)) for each in known]
    return {_key(real): (real, other) for real, other in pairs}


def _stand_in(name: str) -> ModuleType:
    return importlib.import_module(f"{library.__name__}.{name}")
