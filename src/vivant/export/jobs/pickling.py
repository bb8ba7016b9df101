"""A user's code and state by value, for processes that cannot import them."""

import functools
import hashlib
import pickle
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, TypeAlias

import cloudpickle

from vivant.errors import is_users_file
from vivant.picture.assets import File

UNPICKLABLE = (TypeError, ValueError, AttributeError, pickle.PicklingError, RecursionError)
_CACHED_FUNCTION = type(functools.cache(len))
_NATIVE_PATH = type(Path())
# A path as each of its beginnings, longest first and as the sender spells it, with the rest.
_SentPath: TypeAlias = list[tuple[str, str]]
# What Python puts in every class, and which tells nothing of it.
_CLASS_MACHINERY = {"__dict__", "__weakref__", "__slotnames__", "_abc_impl"}
# cloudpickle's list of modules to send by value is one for the whole process.
_registering = threading.Lock()


def dumps(value: object, by_value: list[ModuleType], handles: set[Path]) -> bytes:
    """The paths of the file handles in `value` are added to `handles`."""
    buffer = BytesIO()
    with _by_value(by_value):
        _Pickler(buffer, handles).dump(value)
    return buffer.getvalue()


def loads(data: bytes, moved: Mapping[str, Path]) -> Any:
    """Undo `dumps`. Paths and file handles point to where those files and folders now are."""

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, saved: tuple[_SentPath, tuple[int, int] | None]) -> File | Path:
            sent, stamp = saved
            places = (moved[start] / rest for start, rest in sent if start in moved)
            path = next(places, Path(sent[-1][1]))
            return path if stamp is None else File(path, stamp)

    return Unpickler(BytesIO(data)).load()


def code_digest(code: object) -> bytes | None:
    """Of a function or class with the globals that it uses, if they all pickle."""
    buffer = BytesIO()
    try:
        with _by_value(users_modules()):
            _CodePickler(buffer, set()).dump(code)
    except UNPICKLABLE:
        return None
    return hashlib.sha256(buffer.getvalue()).digest()


def users_modules() -> list[ModuleType]:
    return [
        module
        for name, module in list(sys.modules.items())
        if isinstance(module, ModuleType) and _is_users(name) and module.__name__ == name
    ]


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, buffer: BytesIO, handles: set[Path]) -> None:
        super().__init__(buffer)
        self._handles = handles

    def persistent_id(self, value: object) -> object:
        if isinstance(value, File):
            self._handles.add(value.path)
            return _sent(value.path), value.stamp
        # As itself, a path of Windows could not be loaded on Linux, nor the other way round.
        return (_sent(value), None) if type(value) is _NATIVE_PATH else None

    def reducer_override(self, value: Any) -> Any:
        # These pickle by name, which means nothing outside the script that holds them.
        if isinstance(value, _CACHED_FUNCTION) and _is_users(value.__wrapped__.__module__):
            return _cached, (value.__wrapped__, value.cache_parameters())
        return super().reducer_override(value)


class _CodePickler(_Pickler):
    """Gives the same bytes in every process. They are never loaded."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):
            # Without the file's name: a notebook's cells get new ones at every start.
            return tuple, ((value.co_code, value.co_consts, value.co_names, value.co_varnames),)
        if isinstance(value, type) and _is_users(value.__module__):
            # cloudpickle would add a random tag. As a list's items, members may refer back.
            members = [item for item in vars(value).items() if item[0] not in _CLASS_MACHINERY]
            return list, (), None, iter([value.__qualname__, value.__bases__, *members])
        return super().reducer_override(value)


def _sent(path: Path) -> _SentPath:
    starts = [(str(each), path.relative_to(each).as_posix()) for each in (path, *path.parents)]
    return [*starts, ("", path.as_posix())]


def _cached(function: Any, parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


def _is_users(module: str) -> bool:
    file = getattr(sys.modules.get(module), "__dict__", {}).get("__file__")
    return module == "__main__" or (isinstance(file, str) and is_users_file(file))


@contextmanager
def _by_value(modules: list[ModuleType]) -> Iterator[None]:
    with _registering:
        known = cloudpickle.list_registry_pickle_by_value()
        added = [m for m in modules if m.__name__ not in known and m.__name__ in sys.modules]
        for module in added:
            cloudpickle.register_pickle_by_value(module)
        try:
            yield
        finally:
            for module in added:
                cloudpickle.unregister_pickle_by_value(module)
