"""How Vivant compiles its inner loops with Numba.

``@kernel`` marks a function that Python calls. ``@stage`` marks a helper that only
compiled code calls. Neither checks bounds, and division by zero gives infinity or NaN.
"""

import hashlib
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from pickle import UnpicklingError
from typing import Any, ParamSpec, TypeVar

import numba
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.runtime.nrt import rtsys

from vivant.paint.kernels.inlining import Inlined

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

# Numba's own annotations leave out most of its options.
_compile: Any = numba.njit
_KERNELS = Path(__file__).parent
_IMPORT = re.compile(r"^from ([\w.]+) import (\([^)]*|.*)", re.MULTILINE)


def kernel(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Compile `function` at its first call and keep it on disk. It runs without the GIL.

    Each new mix of argument types compiles again, and a read-only array is a type of its
    own. Where no folder can be written, every process compiles afresh.
    """
    dispatcher = _compile(function, nogil=True, error_model="numpy", no_cfunc_wrapper=True)
    with suppress(RuntimeError):  # Numba found no folder that it may write to.
        dispatcher._cache = _KernelCache(function)
    compiled: Callable[_Arguments, _Result] = dispatcher
    return compiled


def stage(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Inline `function` into the kernels that call it.

    It counts no references, so arrays are free to pass, but it cannot make or return one.
    """
    compiled: Callable[_Arguments, _Result] = Inlined(function, error_model="numpy", _nrt=False)
    return compiled


class _KernelCache(FunctionCache):  # type: ignore[misc]
    """Numba's disk cache, made quick to load and aware of stages in other files."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = _digest_of_sources(Path(function.__code__.co_filename))
        self._cache_file = IndexDataCacheFile(self.cache_path, self._impl.filename_base, stamp)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # Numba would first import its whole compiler, and SciPy. Cached code needs only this.
        rtsys.initialize(target_context)
        try:
            loaded = self._load_overload(sig, target_context)
        except (OSError, EOFError, UnpicklingError, AttributeError, ImportError):
            # Cut short by a power cut, or naming a class that an upgrade has moved: start afresh.
            with suppress(OSError):
                self.flush()
            loaded = None
        if loaded is None:
            _say_compiling()
        return loaded

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):  # A full disk costs the next process a compile, no more.
            super().save_overload(sig, data)


@cache
def _say_compiling() -> None:
    """Once, so that the wait is not taken for a hang."""
    if sys.stderr and sys.stderr.isatty():
        print("Compiling Vivant's painter. Later runs will not wait for this.", file=sys.stderr)


@cache
def _digest_of_sources(file: Path) -> str:
    """Hash a module and all that it imports from, where its stages and constants may live."""
    files = [file]
    for each in files:
        files += [new for new in _imports_of(each) if new not in files]
    return hashlib.sha256(b"".join(each.read_bytes() for each in files)).hexdigest()


@cache
def _imports_of(file: Path) -> list[Path]:
    """Those among the kernels, or beside the file. An imported name may be a module too."""
    found: list[Path] = []
    for dotted, names in _IMPORT.findall(file.read_text("utf-8")):
        root = _KERNELS.parents[2] if dotted.startswith("vivant.") else file.parent
        module = root.joinpath(*dotted.split("."))
        if module.is_relative_to(_KERNELS) or file.parent in (module, module.parent):
            inner = re.findall(r"\w+", names) if module.is_dir() else []
            found += [module.with_suffix(".py"), *(module / f"{name}.py" for name in inner)]
    return [each for each in dict.fromkeys(found) if each.is_file()]
